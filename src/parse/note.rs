//! Reads the lines of one note.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use super::credits::join;
use super::lines::{self, Line, Shape};
use super::list::Over;
use super::markdown::{self, Style};
use super::{Context, action, gate, tags, trailer};
use crate::model::{Credits, Note};
use crate::text::{is_unspaced, stable_hash, strip_prefix_ignore_case};

/// With fewer words, such as "NONE" or "Update dependencies", a text does not identify a change.
const FEWEST_WORDS: usize = 4;

/// Each ASCII letter or digit in lower case, and 0 for any other byte.
static LOWER_LETTERS: LazyLock<[u8; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| Some(byte as u8).filter(u8::is_ascii_alphanumeric).map_or(0, |b| b.to_ascii_lowercase()))
});

/// An empty bullet is no note.
pub fn read(lines: &[Line], over: Over, in_urgent_section: bool, context: &Context) -> Option<Note> {
    let span = lines[0].span();
    let (source, mut credits) = without_trailers(lines, context);
    let rendered = markdown::render(&source, Style::Note, span.clone(), context);
    if credits.prs.is_empty() {
        credits = join(credits, Credits { prs: rendered.linked_prs, ..Credits::default() });
    }
    if rendered.html.is_empty() && credits.prs.is_empty() && credits.commits.is_empty() && credits.authors.is_empty() {
        return None;
    }
    let mut found = tags::read(&source);
    if let Some(label) = &over.label {
        found = found.or(tags::read_label(label));
    }
    let is_excused = in_urgent_section && action::opens_with_no_action(&rendered.text);
    Some(Note {
        action_required: (in_urgent_section && !is_excused)
            || found.is_breaking
            || action::is_required(&rendered.text)
            || action::is_marked(&source),
        wording: if rendered.is_lone_heading { None } else { wording(&rendered.text) },
        gates: gate::declared(&rendered.text).into(),
        label: label(&over, &rendered.text, span, context),
        is_revert: over.revert.is_some(),
        html: rendered.html,
        text: rendered.text,
        kind: found.kind,
        scopes: found.scopes.into(),
        credits,
        ..Note::default()
    })
}

fn label(over: &Over, text: &str, span: Range<usize>, context: &Context) -> Option<String> {
    let says_so_itself = || strip_prefix_ignore_case(text, "revert").is_some();
    let revert = over.revert.as_ref().filter(|_| over.revert != over.label && !says_so_itself());
    let plain = |markdown: &String| {
        markdown::inline(markdown, false, span.clone(), context).text.trim_end_matches([':', '.']).to_owned()
    };
    revert.into_iter().chain(&over.label).map(plain).reduce(|outer, inner| format!("{outer}: {inner}"))
}

/// A hash of the lower-case letters and digits, which is how copies of one text are compared.
pub fn wording(text: &str) -> Option<u64> {
    let mut letters;
    // Two Chinese or Japanese characters count as a word.
    let mut half_words = 0;
    if text.is_ascii() {
        letters = vec![0; text.len()];
        let lower = &*LOWER_LETTERS;
        // Without a branch for each byte, which the processor could not predict.
        let kept = text.bytes().map(|byte| lower[usize::from(byte)]).fold(0, |kept, letter| {
            letters[kept] = letter;
            kept + usize::from(letter != 0)
        });
        letters.truncate(kept);
    } else {
        letters =
            text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>().into_bytes();
        half_words = text.chars().filter(|&c| is_unspaced(c)).count();
    }
    let words =
        text.split_ascii_whitespace().filter(|word| word.contains(|c: char| c.is_alphanumeric() && !is_unspaced(c)));
    half_words += 2 * words.take(FEWEST_WORDS).count();
    (half_words >= 2 * FEWEST_WORDS).then(|| stable_hash(letters))
}

/// The note's Markdown as a document of its own, and what its trailers said.
fn without_trailers<'a>(lines: &[Line<'a>], context: &Context) -> (Cow<'a, str>, Credits) {
    let mut texts: Vec<(Line, Cow<str>)> = Vec::with_capacity(lines.len());
    for line in lines.iter().filter(|line| line.shape != Shape::Hidden) {
        match texts.last_mut() {
            Some((last, text)) if last.shape != Shape::Verbatim && continues_trailer(text, line) => {
                text.to_mut().extend([" ", line.text])
            }
            Some(_) => texts.push((*line, without_doubled_bullet(line))),
            None => texts.push((
                *line,
                lines::bullet(line.content())
                    .filter(|(numbered, _)| !numbered)
                    .map_or(line.content(), |(_, text)| text)
                    .into(),
            )),
        }
    }
    while texts.pop_if(|(line, _)| line.shape == Shape::Blank).is_some() {}
    let credits = take_credits(&mut texts, context);

    if texts.len() == 1 {
        return (texts.swap_remove(0).1, credits);
    }
    let head = &lines[0];
    let first_indented =
        texts.iter().skip(1).map(|(line, _)| line).find(|line| line.indent > 0 && line.shape != Shape::Blank);
    let margin = match first_indented {
        _ if !head.is_bullet() => head.indent,
        Some(line) if line.shape != Shape::Text => line.indent,
        Some(line) => line.indent.min(head.indent + 4),
        None => 0,
    };
    let mut source = String::with_capacity(texts.iter().map(|(_, text)| text.len() + 4).sum());
    for (index, (line, text)) in texts.iter().enumerate() {
        if index > 0 {
            // Unfenced YAML has rules that would turn the text above them into a heading.
            source.push_str(if line.shape == Shape::Rule { "\n\n" } else { "\n" });
            source.extend(std::iter::repeat_n(' ', line.indent.saturating_sub(margin)));
        }
        source.push_str(text);
    }
    (source.into(), credits)
}

fn without_doubled_bullet<'a>(line: &Line<'a>) -> Cow<'a, str> {
    match lines::bullet(line.content()) {
        Some((false, _)) if line.is_bullet() => line.content().into(),
        _ => line.text.into(),
    }
}

/// Whether a trailer was broken after `(#12,`, or between two PRs.
fn continues_trailer(previous: &str, line: &Line) -> bool {
    line.shape == Shape::Text
        && previous.ends_with(',')
        && line.text.trim_start_matches(['[', ' ']).starts_with(['@', '#'])
}

fn take_credits(texts: &mut [(Line, Cow<str>)], context: &Context) -> Credits {
    let cut = |text: &mut Cow<str>, span: std::ops::Range<usize>| {
        let whole = std::mem::take(text);
        let (before, after) = (&whole[..span.start], &whole[span.end..]);
        let doubles_stop = after.len() == 1 && before.ends_with(['.', '!', '?']);
        let after = if doubles_stop || (before.is_empty() && after == ".") { "" } else { after };
        *text = match whole {
            Cow::Borrowed(whole) if after.is_empty() => whole[..span.start].into(),
            _ => [before, after].concat().into(),
        };
    };
    let mut credits = Credits::default();
    if let Some(found) = trailer::opening(&texts[0].1, context) {
        cut(&mut texts[0].1, found.span);
        credits = found.credits;
    }
    let opening_commits = credits.commits.len();
    let lacks_trailer = |credits: &Credits| credits.prs.is_empty() && credits.commits.len() == opening_commits;
    let (mut in_sublist, mut earlier, mut asides) = (false, Credits::default(), Credits::default());
    for at in 0..texts.len() {
        in_sublist |= at > 0 && texts[at].0.is_bullet();
        let ends_paragraph = texts.get(at + 1).is_none_or(|(next, text)| {
            next.shape != Shape::Text
                || trailer::closing(text, Some(context)).is_some_and(|found| found.span.start == 0)
        });
        let (line, text) = &mut texts[at];
        let Some(found) = (line.shape != Shape::Verbatim).then(|| trailer::closing(text, Some(context))).flatten()
        else {
            continue;
        };
        let is_signed = !found.credits.authors.is_empty() && !found.credits.prs.is_empty();
        // Mid-paragraph or in a sub-list, a bare reference belongs to its sentence and stays there.
        if is_signed || (ends_paragraph && !in_sublist && (at > 0 || found.span.start > 0)) {
            cut(text, found.span);
            // The last full trailer is the note's own, and so comes first.
            if is_signed && !credits.authors.is_empty() && !text.is_empty() {
                earlier = join(earlier, std::mem::take(&mut credits));
            }
            credits = join(credits, found.credits);
        } else if ends_paragraph {
            asides = join(asides, found.credits);
        }
    }
    credits = join(credits, earlier);
    if lacks_trailer(&credits) {
        credits = join(credits, asides);
    }
    if lacks_trailer(&credits) {
        let prose = texts.iter_mut().rev().filter(|(line, _)| line.shape != Shape::Verbatim);
        if let Some((text, found)) =
            prose.filter_map(|(_, text)| trailer::inner(text, context).map(|found| (text, found))).next()
        {
            if !found.credits.authors.is_empty() || !found.credits.commits.is_empty() {
                cut(text, found.span);
            }
            credits = join(found.credits, credits);
        }
    }
    credits
}

/// Where a PR's label and link disagree, believes the one whose length is usual in this release.
pub fn settle_disputed_numbers(notes: &mut [Note]) {
    if !notes.iter().flat_map(|note| &note.credits.prs).any(|pr| pr.disputed.is_some()) {
        return;
    }
    let length = |number: u64| number.checked_ilog10().unwrap_or(0);
    let mut lengths: Vec<u32> = notes.iter().flat_map(|note| &note.credits.prs).map(|pr| length(pr.number)).collect();
    lengths.sort_unstable();
    let usual = lengths[lengths.len() / 2];
    for pr in notes.iter_mut().flat_map(|note| &mut note.credits.prs) {
        if let Some(label) = pr.disputed.take().filter(|&label| length(label) == usual && length(pr.number) != usual) {
            let mended = pr.url.as_ref().and_then(|url| url.rsplit_once(&pr.number.to_string()));
            pr.url = mended.map(|(before, after)| format!("{before}{label}{after}").into());
            pr.number = label;
        }
    }
}
