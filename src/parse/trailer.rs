//! The credits that close or open a note: PRs, commits, authors and SIGs.

use std::ops::Range;

use super::{Context, autolink};
use crate::limits;
use crate::model::{Commit, Credits, PullRequest};
use crate::text::{is_one_of, strip_prefix_ignore_case, strip_suffix_ignore_case};

/// Credits, and the bytes of the line that they take up.
pub struct Trailer {
    pub credits: Credits,
    pub span: Range<usize>,
}

/// Words that may stand between credits.
const CONNECTIVES: &[&str] = &[
    "and",
    "both",
    "by",
    "in",
    "via",
    "pr",
    "prs",
    "mr",
    "pull",
    "request",
    "thanks",
    "thank",
    "you",
    "to",
    "contributed",
    "commit",
];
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
    line.starts_with(|c: char| c == '[' || c == '#' || c.is_ascii_hexdigit()).then_some(())?;
    let (credits, text) =
        before_separator(line, context).or_else(|| link_before_sentence(line, context)).or_else(|| digit_hash(line))?;
    Some(Trailer { credits, span: 0..line.len() - text.len() })
}

fn before_separator<'a>(line: &'a str, context: &'a Context) -> Option<(Credits, &'a str)> {
    let wrapped = line.strip_prefix('[').filter(|inner| inner.starts_with('['));
    let mut cursor = Cursor::new(wrapped.unwrap_or(line), Some(context));
    cursor.credit().then_some(())?;
    if wrapped.is_some() {
        cursor.rest = cursor.rest.strip_prefix(']')?;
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
    Some((Credits { commits: vec![Commit { hash: hash.to_owned(), url: None }], ..Credits::default() }, text))
}

/// A PR that the text links to, as in `[Add X](…/pull/12)`.
pub fn linked_pr(url: &str) -> Option<PullRequest> {
    let (number, is_merge_request) = number_in_url(url).filter(|_| !url.contains("/issues/"))?;
    Some(PullRequest { number, disputed: None, url: Some(url.to_owned()), is_merge_request })
}

pub fn join(mut first: Credits, second: Credits) -> Credits {
    fn add<T>(to: &mut Vec<T>, more: Vec<T>, same: impl Fn(&T, &T) -> bool) {
        if to.is_empty() {
            return *to = more;
        }
        for one in more {
            // Only the nearest are compared, so that an absurdly long list stays linear.
            if !to.iter().rev().take(64).any(|kept| same(kept, &one)) {
                to.push(one);
            }
        }
    }
    add(&mut first.prs, second.prs, |a, b| a.number == b.number);
    add(&mut first.commits, second.commits, |a, b| a.hash == b.hash);
    add(&mut first.authors, second.authors, |a, b| a.eq_ignore_ascii_case(b));
    add(&mut first.sigs, second.sigs, |a, b| a == b);
    first
}

fn without_sigs(text: &str) -> (&str, Vec<String>) {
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
    bracketed().or_else(courtesy).map_or((text, Vec::new()), |(before, list)| (before, sig_names(list)))
}

fn sig_names(list: &str) -> Vec<String> {
    let mut names = Vec::new();
    for part in list.split(',') {
        let mut name = String::new();
        for word in part.split(' ').map(|word| word.trim_end_matches('.')).chain(["and"]) {
            match word {
                "and" => {
                    names.extend(Some(std::mem::take(&mut name)).filter(|name| name.contains(char::is_alphanumeric)))
                }
                // Whatever stands before a repeated "SIG" is a slip.
                "SIG" => name.clear(),
                "" => {}
                _ if name.is_empty() => name.push_str(word),
                _ => name.extend([" ", word]),
            }
        }
    }
    names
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

/// The number at the end of a PR's or issue's address, and whether it is a merge request's.
fn number_in_url(url: &str) -> Option<(u64, bool)> {
    let path = url.strip_prefix("http")?;
    let path = path[..memchr::memchr2(b'#', b'?', path.as_bytes()).unwrap_or(path.len())].trim_end_matches('/');
    let path = ["/files", "/commits"].iter().find_map(|tab| path.strip_suffix(tab)).unwrap_or(path);
    let (section, number) = path.rsplit_once('/')?;
    let section = section.rsplit('/').next()?;
    ["pull", "pulls", "issues", "merge_requests", "pull-requests"].contains(&section).then_some(())?;
    Some((number.parse().ok()?, section == "merge_requests"))
}

/// Reads credits forwards.
struct Cursor<'a> {
    rest: &'a str,
    credits: Credits,
    /// A PR stands just before the text, so that a link to a profile is an author even without its `@`.
    follows_pr: bool,
    context: Option<&'a Context<'a>>,
}

impl<'a> Cursor<'a> {
    fn new(rest: &'a str, context: Option<&'a Context<'a>>) -> Self {
        Self { rest, credits: Credits::default(), follows_pr: false, context }
    }

    fn has_reference(&self) -> bool {
        !self.credits.prs.is_empty() || !self.credits.commits.is_empty()
    }

    /// Reads credits and what joins them for as long as there are any.
    fn credits_run(&mut self) {
        for _ in 0..256 {
            self.rest = self.rest.trim_start_matches([' ', ',', ';', '&', '，', '、']);
            if self.credit() {
                continue;
            }
            let (word, after) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_alphabetic).count());
            self.rest = match self.rest.strip_prefix('!') {
                Some(after) => after,
                None if is_one_of(word, CONNECTIVES) => after,
                None => return,
            };
        }
    }

    /// The label, address and following text of a link, or of a bare word.
    fn token(&self) -> Option<(&'a str, Option<&'a str>, &'a str)> {
        let Some(inner) = self.rest.strip_prefix('[') else {
            let end = self.rest.find([' ', ',', ';', ')', '，', '、']).unwrap_or(self.rest.len());
            let word = self.rest[..end].trim_end_matches(['!', ':', '.']);
            let bare = word.trim_matches(['<', '>']);
            return Some((bare, bare.starts_with("http").then_some(bare), &self.rest[word.len()..]));
        };
        let close = inner.find(']')?;
        let close = if inner[..close].ends_with("[bot") { close + inner[close + 1..].find(']')? + 1 } else { close };
        let (label, after) = (&inner[..close], &inner[close + 1..]);
        if let Some(address) = after.strip_prefix('(') {
            let (url, after) = address.split_once(')')?;
            return Some((label, url.split_whitespace().next(), after));
        }
        let (reference, after) = after.strip_prefix('[').and_then(|rest| rest.split_once(']')).unwrap_or(("", after));
        let reference = if reference.is_empty() { label } else { reference };
        Some((label, self.context.and_then(|context| context.definition(reference)), after))
    }

    fn credit(&mut self) -> bool {
        let Some((label, url, after)) = self.token() else { return false };
        let label = label.trim_matches([' ', '*', '\\']);
        let url = url.filter(|url| url.starts_with("https://") || url.starts_with("http://"));
        let code = label.trim_matches('`');
        let number = match url {
            // Without an author, `acme/wick#12` is a reference to another repository, and stays in the text.
            Some(url) if !code.starts_with('#') && after.starts_with(", [@") && url.contains("/pull/") => {
                code.find('#').map_or(code, |at| &code[at..])
            }
            Some(_) => code,
            None => label,
        };
        let credits = &mut self.credits;
        if let Some(pr) = pull_request(number, url) {
            if credits.prs.iter().all(|known| known.number != pr.number) {
                credits.prs.reserve_exact(1);
                credits.prs.push(pr);
            }
        } else if let Some(handle) = author(label, url, self.follows_pr || !credits.prs.is_empty()) {
            if !credits.authors.iter().any(|known| known.eq_ignore_ascii_case(handle)) {
                credits.authors.reserve_exact(1);
                credits.authors.push(handle.to_owned());
            }
        } else if autolink::is_commit_hash(code)
            || (code.len() >= 6
                && code.bytes().all(|b| b.is_ascii_hexdigit())
                && url.is_some_and(|url| url.contains("/commit")))
        {
            credits.commits.push(Commit { hash: code.to_owned(), url: url.map(str::to_owned) });
        } else if let Some(list) = label.strip_prefix("SIG ").filter(|_| url.is_none()) {
            credits.sigs.extend(sig_names(list));
        } else {
            return false;
        }
        self.rest = after;
        true
    }
}

fn pull_request(label: &str, url: Option<&str>) -> Option<PullRequest> {
    let digits = |text: &str| text.bytes().all(|b| b.is_ascii_digit()).then(|| text.parse::<u64>().ok())?;
    let linked = url.and_then(number_in_url);
    let short = strip_prefix_ignore_case(label, "PR").map_or(label, |rest| rest.trim_start_matches([' ', '-']));
    let written = short
        .strip_prefix(['#', '!'])
        .or(strip_prefix_ignore_case(short, "GH-"))
        .or(linked.map(|_| short))
        .and_then(digits);
    let number = match (written, linked) {
        (_, Some((number, _))) if written.is_some() || url == Some(label) => number,
        (written, _) => written?,
    };
    let is_merge_request = linked.map_or(short.starts_with('!'), |(_, is_merge_request)| is_merge_request);
    Some(PullRequest {
        number,
        disputed: written.filter(|&written| written != number),
        url: url.map(str::to_owned),
        is_merge_request,
    })
}

/// The link's handle counts over the label's, which is typed by hand.
fn author<'a>(label: &'a str, url: Option<&'a str>, follows_pr: bool) -> Option<&'a str> {
    let profile = url
        .and_then(|url| url.split_once('/')?.1.strip_prefix('/')?.split_once('/'))
        .filter(|(host, _)| host.starts_with("git"));
    let linked = profile.map(|(_, path)| path.trim_end_matches('/')).filter(|path| autolink::is_handle(path));
    match label.strip_prefix('@') {
        Some(handle) => linked.or_else(|| {
            // A team has a slash, as a package does, but only a team is linked.
            let is_team = url.is_some() && follows_pr && handle.split('/').all(autolink::is_handle);
            (autolink::is_handle(handle) || is_team).then_some(handle)
        }),
        None => linked.filter(|handle| follows_pr && handle.eq_ignore_ascii_case(label)),
    }
}
