//! Gives each line a shape. Changelogs are too ragged for CommonMark's block structure to say where
//! a note ends, so that is decided on lines, and CommonMark renders the pieces.

use std::ops::Range;

use super::html_heading::HtmlHeadings;
use super::{Context, versions_in};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::text::split_at_byte;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Blank,
    Text,
    Bullet {
        numbered: bool,
    },
    /// Its `text` is the title alone.
    Heading(u8),
    Rule,
    /// In a code fence, or in a comment that shares a line with text.
    Verbatim,
    /// A comment, link definition, anchor or underline: shown nowhere.
    Hidden,
}

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Without the space around it.
    pub text: &'a str,
    pub start: usize,
    /// In columns, with a tab stop every four.
    pub indent: usize,
    pub shape: Shape,
}

impl<'a> Line<'a> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_bullet(&self) -> bool {
        matches!(self.shape, Shape::Bullet { .. })
    }

    pub fn is_empty(&self) -> bool {
        matches!(self.shape, Shape::Blank | Shape::Hidden)
    }

    /// The text after the bullet, if there is one.
    pub fn content(&self) -> &'a str {
        if self.is_bullet() { bullet(self.text).map_or(self.text, |(_, rest)| rest) } else { self.text }
    }
}

/// Whether the bullet is a number, and the text after it.
pub fn bullet(text: &str) -> Option<(bool, &str)> {
    let digits = text.bytes().take(4).take_while(u8::is_ascii_digit).count();
    let rest = match digits {
        0 => text.strip_prefix(['-', '*', '+', '•'])?,
        1..=3 => text[digits..].strip_prefix(['.', ')'])?,
        _ => return None,
    };
    (rest.starts_with([' ', '\t']) || (rest.is_empty() && digits == 0)).then(|| (digits > 0, rest.trim_start()))
}

pub fn definition_key(label: &str) -> String {
    label.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

pub fn scan<'a>(from: usize, context: &mut Context<'a>) -> Vec<Line<'a>> {
    let mut lines = split(&context.file.text, from);
    let mut unclosed = Unclosed::default();
    let mut html_headings = HtmlHeadings::new(context.file.stem());
    let (mut at, mut in_item) = (0, false);
    while at < lines.len() {
        let line = lines[at];
        if line.shape == Shape::Blank {
            at += 1;
            continue;
        }
        let after_blank = at == 0 || lines[at - 1].is_empty();
        lines[at].shape = shape(&line, in_item);
        match lines[at].shape {
            Shape::Bullet { .. } => in_item = true,
            Shape::Heading(_) => {
                lines[at] = title_of(line, lines[at].shape);
                in_item = false;
            }
            _ if line.indent == 0 && after_blank => in_item = false,
            _ => {}
        }
        if let Some(heading) = html_headings.read(&lines[at]) {
            (lines[at], in_item) = (heading, false);
        }
        let nested = lines[at].is_bullet() || (in_item && line.indent > 0);
        at += match lines[at].shape {
            Shape::Text | Shape::Bullet { .. } => underlined(&mut lines, at)
                .inspect(|_| in_item = false)
                .or_else(|| enclosed(&mut lines[at..], at, nested, &mut unclosed, context))
                .or_else(|| definition(&mut lines[at..], context))
                .unwrap_or(1),
            _ => 1,
        };
    }
    lines
}

fn split(text: &str, from: usize) -> Vec<Line<'_>> {
    let mut start = from;
    let ends = memchr::memchr_iter(b'\n', &text.as_bytes()[from..]).map(|end| from + end);
    let mut lines = Vec::with_capacity(memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1);
    lines.extend(ends.chain([text.len()]).map(|end| {
        let raw = &text[start..end];
        let body = raw.trim_start_matches([' ', '\t']);
        let margin = &raw.as_bytes()[..raw.len() - body.len()];
        let indent = margin.iter().fold(0, |at, &b| if b == b'\t' { at / 4 * 4 + 4 } else { at + 1 });
        let text = body.trim_end();
        let shape = if text.is_empty() { Shape::Blank } else { Shape::Text };
        let line = Line { text, start: start + margin.len(), indent, shape };
        start = end + 1;
        line
    }));
    lines
}

fn shape(line: &Line, in_item: bool) -> Shape {
    let text = line.text;
    let hashes = text.bytes().take_while(|&b| b == b'#').count();
    if (1..=6).contains(&hashes) && line.indent < if in_item { 2 } else { 4 } {
        let rest = &text[hashes..];
        // `#123` is an issue, but `##1.2.0` can only be a heading without its space.
        if rest.starts_with([' ', '\t']) || (hashes > 1 && !rest.is_empty()) {
            return Shape::Heading(hashes as u8);
        }
    }
    let mark = text.as_bytes()[0];
    if b"-*_=".contains(&mark) && text.len() >= 3 && text.bytes().all(|b| b == mark || b == b' ') {
        return Shape::Rule;
    }
    if is_bare_anchor(text) {
        return Shape::Hidden;
    }
    bullet(text).map_or(Shape::Text, |(numbered, _)| Shape::Bullet { numbered })
}

fn is_bare_anchor(text: &str) -> bool {
    (text.starts_with("<a name=") || text.starts_with("<a id="))
        && text.split_once('>').is_some_and(|(_, rest)| rest.is_empty() || rest.trim() == "</a>")
}

fn title_of(line: Line<'_>, shape: Shape) -> Line<'_> {
    let title = line.text.trim_start_matches('#').trim_start();
    let start = line.start + line.text.len() - title.len();
    let closed = title.trim_end_matches('#');
    let title = if closed.ends_with([' ', '\t']) { closed.trim_end() } else { title };
    // An explicit id, `{#name}`, is markup.
    let title = title.rsplit_once(" {#").filter(|(_, id)| id.ends_with('}')).map_or(title, |(title, _)| title);
    Line { text: title, start, shape, ..line }
}

/// Makes a heading of a line with an underline. Returns how many lines that took.
fn underlined(lines: &mut [Line], at: usize) -> Option<usize> {
    let (line, under) = (lines[at], *lines.get(at + 1)?);
    let mark = *under.text.as_bytes().first()?;
    if under.text.bytes().any(|b| b != mark) {
        return None;
    }
    let spans_title = || under.text.len() > 3 && under.text.len() >= line.text.chars().count();
    let level = match mark {
        b'=' => 1,
        b'-' => 2,
        // Shorter than the title, tildes open a code fence.
        b'~' | b'^' | b'+' if spans_title() => 3,
        // These are mostly rules and fences, so they only underline a version.
        b'*' | b'`' | b'#' if spans_title() && versions_in(line.text).next().is_some() => 3,
        _ => return None,
    };
    let continues_text = at > 0 && lines[at - 1].shape == Shape::Text && lines[at - 1].indent == 0;
    let is_heading = line.shape == Shape::Text
        && line.indent < 2
        && under.indent < 2
        && under.text.len() >= 2
        && !line.text.starts_with(['`', '<', '|', '>'])
        && !line.text.contains("]: ")
        // Under a longer paragraph, a short run of dashes is meant as a rule.
        && (!continues_text || under.text.len() > 3);
    is_heading.then(|| {
        lines[at].shape = Shape::Heading(level);
        lines[at + 1].shape = Shape::Hidden;
        2
    })
}

/// Remembers where a search for a closer failed, so that many openers do not make it quadratic.
#[derive(Default)]
struct Unclosed {
    /// For backticks, tildes and comments: the opener's length, and the line that the search reached.
    failed: [(usize, usize); 3],
}

/// Marks a code fence or comment that opens on the first line. Returns how many lines it took.
fn enclosed(lines: &mut [Line], at: usize, nested: bool, unclosed: &mut Unclosed, context: &Context) -> Option<usize> {
    let opener = lines[0].content();
    let mark = *opener.as_bytes().first()?;
    let run = |text: &str| text.bytes().take_while(|&b| b == mark).count();
    let (sort, length) = match mark {
        b'`' | b'~' => {
            let info = opener[run(opener)..].trim_start();
            (run(opener) >= 3 && !info.contains('`') && !info.starts_with('(')).then_some(())?;
            (usize::from(mark == b'~'), run(opener))
        }
        _ if opener.starts_with("<!--") && lines[0].shape == Shape::Text => (2, 0),
        _ => return None,
    };
    let (failed_length, failed_until) = unclosed.failed[sort];
    if length >= failed_length && at < failed_until {
        return None;
    }
    // What follows the closer on its line: at most a trailer, for a fence.
    let remainder = |index: usize| {
        let text = lines[index].text;
        if sort == 2 {
            return text.split_once("-->").map(|(_, rest)| rest.len());
        }
        let rest = text[run(text)..].trim_start();
        (index > 0 && run(text) >= length && (rest.is_empty() || rest.starts_with('('))).then_some(rest.len())
    };
    // Inside a note, an open fence or comment ends with the note.
    let leaves_note = |line: &Line| {
        nested
            && line.indent == 0
            && line.shape != Shape::Blank
            && matches!(shape(line, true), Shape::Bullet { numbered: false } | Shape::Heading(_))
    };
    let stop = (0..lines.len()).find(|&index| remainder(index).is_some() || (index > 0 && leaves_note(&lines[index])));
    let Some((end, rest)) = stop.and_then(|end| Some((end, remainder(end)?))) else {
        unclosed.failed[sort] = (length, at + stop.unwrap_or(lines.len()));
        if !nested {
            let what = if sort == 2 { "comment" } else { "code fence" };
            let warning = Diagnostic::warning(format!("this {what} is never closed"));
            context.report(warning.help("what follows it is read as usual"), lines[0].span());
        }
        return None;
    };
    let inside = if sort == 2 && rest == 0 { Shape::Hidden } else { Shape::Verbatim };
    let first = usize::from(lines[0].is_bullet());
    lines[first..=end].iter_mut().for_each(|line| line.shape = inside);
    if rest > 0 {
        lines[end].shape = Shape::Text;
    }
    Some(end + 1)
}

/// Records and hides `[label]: url "title"`. Returns how many lines it took.
fn definition<'a>(lines: &mut [Line<'a>], context: &mut Context<'a>) -> Option<usize> {
    let (label, rest) = split_at_byte(lines[0].text.strip_prefix('[')?, b']')?;
    let rest = rest.strip_prefix(':')?;
    let (rest, taken) = match rest.trim_start() {
        "" => (lines.get(1).filter(|next| next.text.contains("://"))?.text, 2),
        rest => (rest, 1),
    };
    let (url, title) = rest.split_once([' ', '\t']).unwrap_or((rest, ""));
    let is_title = title.is_empty() || title.trim_start().starts_with(['"', '\'', '(']);
    // `[BREAKING]: Removed` is a sentence, whatever CommonMark says.
    let is_url = url.contains(['/', '.', '#', '<']);
    if label.starts_with('^') || !is_title || !is_url {
        return None;
    }
    // A link to a `data:` address leaves only its text.
    let url = if url.len() <= limits::DEFINITION_BYTES { url.trim_matches(['<', '>']) } else { "data:" };
    context.definitions.entry(definition_key(label)).or_insert(url);
    lines[..taken].iter_mut().for_each(|line| line.shape = Shape::Hidden);
    Some(taken)
}
