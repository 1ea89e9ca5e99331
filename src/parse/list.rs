//! Says where each note, table and stretch of prose in a section starts and ends.
//!
//! A trailer is a better boundary than list structure: a note runs from a bullet to the line that
//! ends in a trailer, and the next bullet that leads to a trailer starts the next, whatever its indent.

use std::ops::Range;

use super::lines::{Line, Shape};
use super::{Context, dependency, download, markdown, paragraphs, revert, tags, trailer};
use crate::limits;
use crate::model::{Heading, Item};
use crate::text::strip_prefix_ignore_case;

pub enum Block {
    Prose(Range<usize>),
    Note(Range<usize>, Over),
    Ready(Item),
}

impl Block {
    pub fn note(lines: Range<usize>) -> Self {
        Self::Note(lines, Over::default())
    }
}

/// The Markdown above a note that it cannot be understood without.
#[derive(Default)]
pub struct Over {
    /// A bare bullet that it is nested under.
    pub label: Option<String>,
    /// The words that announce its list as reverted.
    pub revert: Option<String>,
}

/// What a section's bullets are when they have no trailer. With one, they are notes anywhere.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bullets {
    Prose,
    Notes,
    /// Notes; and if there are no bullets, the paragraphs are one note.
    NotesOrParagraphs,
}

const LONGEST_LABEL_WORDS: usize = 3;

struct Cutter<'a> {
    lines: &'a [Line<'a>],
    bullets: Bullets,
    context: &'a Context<'a>,
    /// What announces the list at hand as reverted.
    revert: Option<String>,
    blocks: Vec<Block>,
}

pub fn blocks(lines: &[Line], bullets: Bullets, heading: Option<&Heading>, context: &Context) -> Vec<Block> {
    let mut cutter = Cutter { lines, bullets, context, revert: None, blocks: Vec::new() };
    let has_dashes = lines.iter().any(|line| line.shape == Shape::Bullet { numbered: false });
    let mut fold_ends = fold_ends(lines).into_iter().peekable();
    let mut open_fold = None;
    let mut at = 0;
    while at < lines.len() {
        let line = &lines[at];
        while fold_ends.next_if(|fold| fold.start < at).is_some() {}
        let limit = open_fold.unwrap_or(lines.len());
        at = if open_fold == Some(at) {
            cutter.blocks.push(Block::Ready(Item::FoldEnd));
            open_fold = None;
            at + 1
        } else if let Some(fold) = fold_ends.next_if(|fold| fold.start == at) {
            open_fold = Some(fold.end);
            cutter.fold_start(fold)
        } else if line.is_empty() || (line.shape == Shape::Rule && !cutter.is_between_prose(at)) {
            at + 1
        } else if let Some((table, taken)) = download::table(&lines[at..limit], context.file) {
            cutter.blocks.push(Block::Ready(Item::Downloads(table)));
            at + taken
        } else if let Some((changes, taken)) = dependency::list(&lines[at..limit], heading, context.file) {
            cutter.blocks.push(Block::Ready(Item::Dependencies(changes)));
            at + taken
        } else if line.is_bullet() {
            let end = item_end(&lines[..limit], at);
            // Beside dashes or after a paragraph, a numbered list is a list of steps.
            let is_step = line.shape == Shape::Bullet { numbered: true }
                && (has_dashes || matches!(cutter.blocks.last(), Some(Block::Prose(_))));
            if is_step && !cutter.is_signed(at..end) {
                cutter.prose(at..end)
            } else {
                cutter.item(at..end, None, 0)
            }
            end
        } else {
            let is_over = |next: usize| {
                lines[next].shape == Shape::Blank
                    || lines[next].is_bullet()
                    || is_fold_tag(&lines[next])
                    || download::starts_table(&lines[next..])
            };
            let end = (at + 1..limit).find(|&next| is_over(next)).unwrap_or(limit);
            cutter.revert = None;
            if trailer::closes_with_author(lines[end - 1].text) && lines[end - 1].shape == Shape::Text {
                cutter.blocks.push(Block::note(at..end));
            } else {
                cutter.revert = revert::lead_in(&lines[at..end]);
                cutter.prose(at..end);
            }
            end
        };
    }
    if bullets == Bullets::NotesOrParagraphs {
        paragraphs::sole(&mut cutter.blocks, lines);
    }
    cutter.blocks
}

impl Cutter<'_> {
    fn prose(&mut self, range: Range<usize>) {
        match self.blocks.last_mut() {
            Some(Block::Prose(open)) if self.lines[open.end..range.start].iter().all(Line::is_empty) => {
                open.end = range.end
            }
            _ => self.blocks.push(Block::Prose(range)),
        }
    }

    /// A rule elsewhere only separates releases or lists.
    fn is_between_prose(&self, at: usize) -> bool {
        matches!(self.blocks.last(), Some(Block::Prose(_)))
            && self.lines[at + 1..].iter().find(|next| !next.is_empty()).is_some_and(|next| next.shape == Shape::Text)
    }

    fn is_signed(&self, range: Range<usize>) -> bool {
        self.lines[range]
            .iter()
            .any(|line| line.shape != Shape::Verbatim && trailer::is_signed(line.text, self.context))
    }

    /// Returns the line after the summary.
    fn fold_start(&mut self, fold: Range<usize>) -> usize {
        let opening = &self.lines[fold.start..fold.end.min(fold.start + 5)];
        let taken = opening.iter().position(|line| line.text.contains("</summary>")).map_or(1, |last| last + 1);
        let text = opening[..taken].iter().map(|line| line.text).collect::<Vec<_>>().join(" ");
        let inner = text.split_once("<summary").unwrap_or(("", &text)).1.split_once('>').map_or("", |(_, inner)| inner);
        let summary = inner.replace("</summary>", " ");
        let summary = if summary.trim().is_empty() { "Details" } else { summary.trim() };
        let html = markdown::inline(summary, false, opening[0].span(), self.context).html;
        self.blocks.push(Block::Ready(Item::FoldStart(html)));
        fold.start + taken
    }

    fn note_or_prose(&mut self, range: Range<usize>, label: Option<&str>) {
        if is_contents_entry(&self.lines[range.clone()]) {
            return;
        }
        if self.bullets != Bullets::Prose || self.is_signed(range.clone()) {
            self.blocks.push(Block::Note(range, Over { label: label.map(str::to_owned), revert: self.revert.clone() }));
        } else {
            self.prose(range);
        }
    }

    /// One bullet with all that is indented under it, which may be several notes.
    fn item(&mut self, range: Range<usize>, label: Option<&str>, depth: usize) {
        let lines = self.lines;
        let head = &lines[range.start];
        let Some(child) = (range.start + 1..range.end).find(|&at| lines[at].is_bullet()) else {
            return self.note_or_prose(range, label);
        };
        if depth == limits::NESTING {
            self.context.report(markdown::too_deep(), head.span());
            return;
        }
        let starts = self.run_starts(range.clone());
        let is_nested = |at: usize| lines[at].indent >= head.indent + 2;
        let head_is_signed = self.is_signed(range.start..child) || self.resumes_to_trailer(range.start, child, &starts);
        let is_category = self.bullets != Bullets::Prose
            && (tags::is_bare_label(head.content())
                || is_bold_name(head.content())
                || self.is_package_over_notes(head, &lines[child]))
            && lines[range.start + 1..child].iter().all(Line::is_empty);

        if is_category || (starts.len() > 1 && is_nested(starts[1]) && !head_is_signed) {
            // A label over notes.
            self.prose(range.start..child);
            let own = (child == range.start + 1 || lines[range.start + 1].is_empty())
                .then(|| head.content())
                .filter(|text| text.len() < 80);
            let outer = self.revert.clone();
            if let Some(own) = own.filter(|own| revert::is_heading(own) || revert::announces(own)) {
                self.revert = Some(own.to_owned());
            }
            self.siblings(child..range.end, own.or(label), depth);
            self.revert = outer;
        } else if starts.len() > 1 {
            for (index, &start) in starts.iter().enumerate() {
                let end = starts.get(index + 1).copied().unwrap_or(range.end);
                self.note_or_prose(start..end, label);
            }
        } else if !is_nested(child) && !self.is_signed(range.clone()) {
            // Siblings that are out of line by a space.
            let mut start = range.start;
            for next in (child..range.end).filter(|&at| lines[at].is_bullet() && !is_nested(at)).chain([range.end]) {
                self.note_or_prose(start..next, label);
                start = next;
            }
        } else {
            self.note_or_prose(range, label);
        }
    }

    /// Whether a sentence goes on after its sub-bullets, at their margin, and ends in the first trailer.
    fn resumes_to_trailer(&self, head: usize, child: usize, starts: &[usize]) -> bool {
        let lines = self.lines;
        let last = starts.get(1).and_then(|&next| lines[child..next].iter().rfind(|line| !line.is_empty()));
        lines[head].content().split(' ').count() > LONGEST_LABEL_WORDS
            && last.is_some_and(|last| {
                last.shape == Shape::Text
                    && last.indent == lines[child].indent
                    && trailer::closes_with_author(last.text)
            })
    }

    /// A bullet that only names packages, as code, over bullets that open with their PR.
    fn is_package_over_notes(&self, head: &Line, child: &Line) -> bool {
        head.content().split(", ").all(|name| name.starts_with('`') && name.ends_with('`') && !name.contains(' '))
            && trailer::opening(child.content(), self.context).is_some()
    }

    fn siblings(&mut self, range: Range<usize>, label: Option<&str>, depth: usize) {
        let mut start = range.start;
        while start < range.end {
            let is_sibling =
                |&at: &usize| self.lines[at].is_bullet() && self.lines[at].indent <= self.lines[start].indent;
            let end = (start + 1..range.end).find(is_sibling).unwrap_or(range.end);
            self.item(start..end, label, depth + 1);
            start = end;
        }
    }

    fn have_same_trailer(&self, first: &Line, second: &Line) -> bool {
        let number = |line: &Line| Some(trailer::closing(line.text, Some(self.context))?.credits.prs.first()?.number);
        trailer::looks_signed(first.text) && number(first).is_some_and(|first| Some(first) == number(second))
    }

    /// The bullets that start a note: the first, and after each trailer one that leads to another.
    fn run_starts(&self, range: Range<usize>) -> Vec<usize> {
        let lines = self.lines;
        let mut starts = vec![range.start];
        let (mut closed_at, mut pending): (Option<usize>, Option<usize>) = (None, None);
        let (mut last_bullet, mut closed_after_sub_bullets) = (range.start, false);
        for at in range {
            let line = &lines[at];
            if line.is_bullet() {
                last_bullet = at;
            }
            // Sub-bullets that follow their note's trailer are deeper than the next note.
            let is_properly_nested = line.indent >= lines[starts[0]].indent + 2;
            // A trailer that follows its note's sub-bullets leaves none to come.
            let may_have_sub_bullets = is_properly_nested && !closed_after_sub_bullets;
            if line.is_bullet()
                && closed_at.is_some()
                && pending.is_none_or(|first| {
                    line.indent < lines[first].indent || (may_have_sub_bullets && line.indent == lines[first].indent)
                })
            {
                pending = Some(at);
            }
            if line.shape != Shape::Verbatim && trailer::is_signed(line.text, self.context) {
                let signs_again = || closed_at.is_some_and(|earlier| self.have_same_trailer(&lines[earlier], line));
                // Sub-bullets that end in their note's own trailer once more are still that note.
                starts.extend(pending.take().filter(|_| !(starts.len() == 1 && is_properly_nested && signs_again())));
                closed_after_sub_bullets = starts.last() != Some(&last_bullet);
                closed_at = Some(at);
            }
        }
        starts
    }
}

/// Where the list item that starts at `start` ends.
fn item_end(lines: &[Line], start: usize) -> usize {
    let head = &lines[start];
    let mut at = start + 1;
    while let Some(line) = lines.get(at) {
        let after_blank = lines[at - 1].is_empty();
        let stays = match line.shape {
            Shape::Blank | Shape::Hidden | Shape::Verbatim => true,
            Shape::Bullet { numbered } => {
                line.indent > head.indent || (numbered && line.shape != head.shape && !after_blank)
            }
            Shape::Rule => line.indent > 0,
            _ => line.indent > 0 || (!after_blank && !is_fold_tag(line)),
        };
        if stays {
            at += 1;
        } else if let Some(last) = stray_trailer(lines, start, at) {
            at = last + 1;
        } else {
            break;
        }
    }
    at
}

/// A note with no trailer yet keeps the unindented paragraphs that lead up to one.
fn stray_trailer(lines: &[Line], start: usize, from: usize) -> Option<usize> {
    let mut ahead = (from..lines.len()).take_while(|&at| !lines[at].is_bullet());
    let found = ahead.find(|&at| trailer::closes_with_author(lines[at].text))?;
    (!lines[start..from].iter().any(|line| trailer::looks_signed(line.text))).then_some(found)
}

/// A few words in bold and nothing else, such as `**Cluster Lifecycle**`.
fn is_bold_name(text: &str) -> bool {
    let name = text.strip_prefix("**").and_then(|rest| rest.strip_suffix("**"));
    name.is_some_and(|name| {
        name.split(' ').count() <= LONGEST_LABEL_WORDS && name.chars().all(|c| c.is_alphabetic() || " -/".contains(c))
    })
}

fn is_fold_tag(line: &Line) -> bool {
    line.shape == Shape::Text
        && line.indent == 0
        && (strip_prefix_ignore_case(line.text, "<details").is_some() || line.text.eq_ignore_ascii_case("</details>"))
}

/// The outermost `<details>` blocks that hold bullets, from opening line to closing line.
fn fold_ends(lines: &[Line]) -> Vec<Range<usize>> {
    let (mut folds, mut open) = (Vec::new(), Vec::new());
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| is_fold_tag(line)) {
        if !line.text.ends_with("</details>") {
            open.push(at);
        } else if let Some(start) = open.pop_if(|_| line.text.starts_with("</"))
            && open.is_empty()
            && lines[start..at].iter().any(Line::is_bullet)
        {
            folds.push(start..at);
        }
    }
    folds
}

/// Whether an item is nothing but links within the page.
fn is_contents_entry(lines: &[Line]) -> bool {
    let is_inner_link = |text: &str| {
        text.starts_with('[')
            && text.ends_with(')')
            && text.rsplit_once("](#").is_some_and(|(_, anchor)| anchor.ends_with(')') && !anchor.contains(' '))
    };
    lines.iter().all(|line| line.is_empty() || (line.is_bullet() && is_inner_link(line.content())))
}

/// The Markdown of some lines, moved left so that the first starts its own block.
pub fn source(lines: &[Line]) -> String {
    let margin = lines.first().filter(|first| first.indent < 4 || first.is_bullet()).map_or(0, |first| first.indent);
    let mut source = String::new();
    for line in lines.iter().filter(|line| line.shape != Shape::Hidden) {
        source.extend(std::iter::repeat_n(' ', line.indent.saturating_sub(margin)));
        source.extend([line.text, "\n"]);
    }
    source
}
