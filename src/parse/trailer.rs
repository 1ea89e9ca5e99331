//! Finds the run of credits that closes or opens a line of a note.

use std::ops::Range;

use super::Context;
use super::credits::{Cursor, join, number_in_url, sig_names};
use crate::limits;
use crate::model::{Commit, Credits, Few, Name};
use crate::text::{is_one_of, strip_prefix_ignore_case, strip_suffix_ignore_case};

/// Credits, and the bytes of the line that they take up.
pub struct Trailer {
    pub credits: Credits,
    pub span: Range<usize>,
}

/// After one of these, `#12` is part of the sentence.
#[rustfmt::skip]
const LEADING_WORDS: &[&str] = &[
    "in", "from", "of", "by", "to", "with", "for", "on", "at", "see", "fix", "fixes", "fixed", "close", "closes", "closed", "resolves",
    "revert", "reverts", "reverted", "issue", "issues", "bug", "pr", "and", "or", "since", "after", "via", "ref", "refs", "commit", "is", "as",
];

/// A quick guess, for decisions about whole sections.
pub fn looks_signed(line: &str) -> bool {
    memchr::memrchr(b'@', line.as_bytes()).is_some_and(|at| {
        let before = line[..at].trim_end_matches([' ', '[']);
        before.strip_suffix(',').is_some_and(|before| before.ends_with(|c: char| c == ')' || c.is_ascii_digit()))
    })
}

/// Whether the line has a trailer too deliberate to be an aside: with an author, or a link to its PR.
pub fn is_signed(line: &str, context: &Context) -> bool {
    let is_deliberate = |found: &Trailer| {
        let credits = &found.credits;
        credits
            .prs
            .first()
            .is_some_and(|pr| !credits.authors.is_empty() || pr.url.as_ref().is_some_and(|url| url.contains("/pull/")))
    };
    let in_brackets =
        |found: &Trailer| !found.credits.authors.is_empty() || line[found.span.clone()].trim_start().starts_with('(');
    closing(line, Some(context)).is_some_and(|found| is_deliberate(&found) && in_brackets(&found))
        || inner(line, context).is_some_and(|found| !found.credits.authors.is_empty())
}

pub fn closes_with_author(line: &str) -> bool {
    looks_signed(line)
        && closing(line, None).is_some_and(|found| !found.credits.prs.is_empty() && !found.credits.authors.is_empty())
}

/// The trailer that ends a line. An earlier one of the same sort is part of the text.
pub fn closing(line: &str, context: Option<&Context>) -> Option<Trailer> {
    let floor = line.ceil_char_boundary(line.len().saturating_sub(limits::TRAILER_BYTES));
    let tail = &line[floor..];
    let (mut rest, sigs) = without_sigs(tail);
    let unpunctuated = rest.trim_end_matches(['.', '!', '。', ' ']);
    // A full stop after the trailer ends the sentence before it.
    let end = if sigs.is_empty() { floor + unpunctuated.len() } else { line.len() };
    rest = unpunctuated;

    let mut credits = Credits::default();
    while let Some((before, earlier)) = peel(rest, context) {
        let is_unlinked =
            earlier.prs.iter().any(|pr| pr.url.is_none()) && credits.prs.iter().any(|pr| pr.url.is_some());
        let is_complete = !credits.prs.is_empty() && !credits.authors.is_empty();
        let is_its_equal = !earlier.prs.is_empty() && !earlier.authors.is_empty() && !is_unlinked && sigs.is_empty();
        if is_complete && !is_its_equal {
            break;
        }
        credits = join(earlier, credits);
        // A bracket is left over where the trailer's own was never closed.
        rest = before.strip_suffix(" (").unwrap_or(before).trim_end_matches([' ', ',']);
        rest = [" -", " –", " —"].iter().find_map(|dash| rest.strip_suffix(dash)).unwrap_or(rest);
        // Only another bracketed trailer could stand before a whole one.
        if !credits.prs.is_empty() && !credits.authors.is_empty() && !rest.ends_with(')') {
            break;
        }
    }
    credits = join(credits, Credits { sigs, ..Credits::default() });
    let has_any = !(credits.prs.is_empty() && credits.commits.is_empty() && credits.authors.is_empty());
    has_any.then(|| Trailer { credits, span: floor + rest.len()..end })
}

/// The last bracketed trailer that more text follows.
pub fn inner(line: &str, context: &Context) -> Option<Trailer> {
    let mut trailer: Option<Trailer> = None;
    for (open, _) in line.rmatch_indices('(').filter(|&(at, _)| !line[..at].ends_with(']')).take(16) {
        let mut cursor = Cursor::new(&line[open + 1..], Some(context));
        cursor.credits_run();
        let Some(after) = cursor.rest.strip_prefix(')').filter(|_| cursor.has_reference()) else { continue };
        let before = line[..open].trim_end();
        // Between two dashes, the trailer takes one with it.
        let before = before.strip_suffix(" -").filter(|_| after.starts_with(" - ")).unwrap_or(before);
        let (start, end) = (before.len(), line.len() - after.len());
        trailer = Some(match trailer {
            None => Trailer { credits: cursor.credits, span: start..end },
            Some(later) if later.span.start == end => {
                Trailer { credits: join(cursor.credits, later.credits), span: start..later.span.end }
            }
            Some(later) => return Some(later),
        });
    }
    trailer
}

/// Credits before the text, as changesets writes them: `#12 abc1234 Thanks @ana! - `.
pub fn opening(line: &str, context: &Context) -> Option<Trailer> {
    line.starts_with(|c: char| matches!(c, '[' | '#' | '\\') || c.is_ascii_hexdigit()).then_some(())?;
    let (credits, text) =
        before_separator(line, context).or_else(|| link_before_sentence(line, context)).or_else(|| digit_hash(line))?;
    Some(Trailer { credits, span: 0..line.len() - text.len() })
}

fn before_separator<'a>(line: &'a str, context: &'a Context) -> Option<(Credits, &'a str)> {
    let wrapped = line.strip_prefix('[').or(line.strip_prefix("\\[")).filter(|inner| inner.starts_with('['));
    let mut cursor = Cursor::new(wrapped.unwrap_or(line), Some(context));
    cursor.credit().then_some(())?;
    if wrapped.is_some() {
        cursor.rest = cursor.rest.strip_prefix(']').or(cursor.rest.strip_prefix("\\]"))?;
    }
    cursor.credits_run();
    let text = cursor.rest.strip_prefix([':', '-', '–'])?.strip_prefix(' ')?;
    cursor.has_reference().then_some((cursor.credits, text))
}

/// With no separator, a link is a credit if the sentence starts after it, and else that sentence's subject.
fn link_before_sentence<'a>(line: &'a str, context: &'a Context) -> Option<(Credits, &'a str)> {
    let mut cursor = Cursor::new(line, Some(context));
    (line.starts_with('[') && cursor.credit() && cursor.has_reference()).then_some(())?;
    let text = cursor.rest.strip_prefix(' ')?;
    let is_tagged = text.split(' ').next().is_some_and(|word| word.ends_with(':'));
    (is_tagged || text.starts_with(char::is_uppercase)).then_some((cursor.credits, text))
}

/// One short hash in 27 has no letter. Only its place before a colon tells it from a number.
fn digit_hash(line: &str) -> Option<(Credits, &str)> {
    let (hash, rest) = line.split_at_checked(7).filter(|(hash, _)| hash.bytes().all(|b| b.is_ascii_digit()))?;
    let text = rest.strip_prefix(": ")?;
    Some((Credits { commits: [Commit { hash: hash.into(), url: None }].into(), ..Credits::default() }, text))
}

fn without_sigs(text: &str) -> (&str, Few<Name>) {
    let bracketed = || {
        let (before, list) = text.trim_end_matches('.').strip_suffix(']')?.rsplit_once('[')?;
        Some((before, strip_prefix_ignore_case(list, "SIG ")?))
    };
    let courtesy = || {
        let at = text.rfind(')')? + 1;
        let words = text[at..].trim_start();
        let list = strip_prefix_ignore_case(words, "Courtesy of SIG ")
            .or(strip_prefix_ignore_case(words, "sig-").filter(|name| !name.contains(' ')))?;
        Some((&text[..at], list))
    };
    bracketed().or_else(courtesy).map_or((text, Few::new()), |(before, list)| (before, sig_names(list)))
}

/// Takes one group of credits off the end of `text`.
fn peel<'a>(text: &'a str, context: Option<&Context>) -> Option<(&'a str, Credits)> {
    let start = last_token_start(text)?;
    let (before, token) = text.split_at(start);
    let brackets = [("(", ")"), ("（", "）"), ("[[", "]")];
    let inside = brackets.iter().find_map(|(open, close)| {
        token
            .strip_prefix(open)
            .and(token.strip_suffix(close))
            .map(|rest| &rest[open.chars().next().map_or(0, char::len_utf8)..])
    });
    let mut cursor = Cursor::new(inside.unwrap_or(token), context);
    cursor.follows_pr = inside.is_some() && ends_in_pr_link(before);
    cursor.credits_run();
    let is_credit = cursor.has_reference() || !cursor.credits.authors.is_empty();
    (cursor.rest.is_empty() && is_credit).then_some(())?;
    // `f(#1)` and `@cache(…)` are code.
    let is_apart = before.is_empty()
        || !before.ends_with(|c: char| c.is_ascii_alphanumeric())
        || !cursor.credits.authors.is_empty() && cursor.has_reference()
        || token.starts_with('（')
        || token.contains("](");
    is_apart.then_some(())?;
    if inside.is_some() {
        return Some((before, cursor.credits));
    }

    let before = before.trim_end();
    let lead = before.rsplit(' ').next().unwrap_or_default();
    if !cursor.has_reference() {
        // Only "by @ana" and "thanks @ana" make a handle an author; "support @property" does not.
        let thanked = ["thanks to", "thanks,", "thanks", "contributed by", "by"].iter().find_map(|word| {
            strip_suffix_ignore_case(before, word).filter(|rest| rest.ends_with([' ', '(']) || rest.is_empty())
        });
        return match thanked {
            Some(rest) if !rest.trim_end().ends_with("ed") || rest.ends_with(". ") => Some((rest, cursor.credits)),
            // "by @ana, @bo and @cy", or "#12 @ana".
            _ => {
                (text.matches('@').count() < 32).then_some(())?;
                let list =
                    before.strip_suffix(',').or(before.strip_suffix(" and")).map(|list| list.trim_end_matches(','));
                let (rest, first) = peel(list.unwrap_or(before.trim_end_matches([' ', '-', '–', '—'])), context)?;
                (list.is_some() || !first.prs.is_empty()).then(|| (rest, join(first, cursor.credits)))
            }
        };
    }
    if lead == "in" {
        // GitHub's generated notes: "by @ana in URL".
        let signed = before[..before.len() - 2].trim_end();
        let (rest, authors) =
            byline(signed, context).or_else(|| peel(signed, context)).filter(|(_, found)| !found.authors.is_empty())?;
        return Some((rest, join(authors, cursor.credits)));
    }
    // "PR #12" as a sentence of its own.
    if let Some(rest) = before.strip_suffix(" PR").filter(|rest| rest.ends_with(['.', '!', '?'])) {
        return Some((rest, cursor.credits));
    }
    let is_bare_hash = cursor.credits.commits.iter().any(|commit| commit.url.is_none());
    (!is_one_of(lead.trim_matches([':', '(']), LEADING_WORDS) && !is_bare_hash && !is_in_sentence_list(before))
        .then_some((before, cursor.credits))
}

/// Takes "by @ana" or "by @ana with @bo" off the end, whatever word stands before it.
fn byline<'a>(text: &'a str, context: Option<&Context>) -> Option<(&'a str, Credits)> {
    let (rest, names) = text.rsplit_once(" by ")?;
    let mut credits = Credits::default();
    for names in names.split(" with ") {
        let mut cursor = Cursor::new(names, context);
        cursor.credits_run();
        (cursor.rest.is_empty() && !cursor.has_reference()).then_some(())?;
        credits = join(credits, cursor.credits);
    }
    Some((rest, credits))
}

fn ends_in_pr_link(text: &str) -> bool {
    let link = text.trim_end().strip_suffix(')').and_then(|text| text.rsplit_once('('));
    link.is_some_and(|(_, url)| number_in_url(url).is_some())
}

/// Whether `before` ends like "closes #1, #2,", so that the next reference is one more of those.
fn is_in_sentence_list(before: &str) -> bool {
    let mut earlier = before.rsplit(' ').take(32).skip_while(|word| word.trim_start_matches('[').starts_with('#'));
    earlier.next().is_some_and(|word| is_one_of(word, LEADING_WORDS))
}

/// Where the last word, link or bracketed group of `text` starts.
fn last_token_start(text: &str) -> Option<usize> {
    let opener = |text: &str, open: u8, close: u8| {
        let mut depth = 0_usize;
        memchr::memrchr2_iter(open, close, text.as_bytes()).find(|&at| {
            depth = if text.as_bytes()[at] == close { depth + 1 } else { depth.saturating_sub(1) };
            depth == 0
        })
    };
    // A link's label comes before its address or its reference.
    let with_label = |at: usize| if text[..at].ends_with(']') { opener(&text[..at], b'[', b']') } else { Some(at) };
    match text.chars().next_back()? {
        ')' => {
            let at = opener(text, b'(', b')')?;
            if text[at + 1..].starts_with(['[', '#']) && text[at..].contains(' ') { Some(at) } else { with_label(at) }
        }
        ']' if !text.ends_with("[bot]") => with_label(opener(text, b'[', b']')?),
        '）' => text.rfind('（'),
        _ => Some(text.rfind([' ', '。']).map_or(0, |at| text.ceil_char_boundary(at + 1))),
    }
}
