//! Which paragraphs are notes, although they have no bullet and no trailer.

use std::ops::Range;

use super::lines::{Line, Shape};
use super::list::{self, Block};
use super::{revert, tags, vocabulary};
use crate::text::{is_one_of, is_unspaced, strip_prefix_ignore_case, words};

/// A shorter paragraph beside a list is a caption.
const FEWEST_WORDS: usize = 4;
const ANNOUNCING: &[&str] = &["changes", "breaking", "mind", "aware"];

/// Makes a note of a section's whole text.
pub fn sole(blocks: &mut [Block], lines: &[Line]) {
    if let [Block::Prose(range)] = blocks
        && says_something(&lines[range.clone()])
    {
        blocks[0] = Block::note(range.clone());
    }
}

/// Makes notes of the prose that asks for action, since comparisons show only notes.
pub fn urgent(blocks: Vec<Block>, lines: &[Line], in_urgent_section: bool) -> Vec<Block> {
    let mut all = Vec::with_capacity(blocks.len());
    for block in blocks {
        let Block::Prose(range) = block else {
            all.push(block);
            continue;
        };
        let asking =
            if in_urgent_section { under_urgent_heading(range.clone(), lines) } else { marked(range.clone(), lines) };
        let prose =
            |range: Range<usize>| Some(Block::Prose(range.clone().find(|&at| !lines[at].is_empty())?..range.end));
        let mut done = range.start;
        for note in asking {
            all.extend(prose(done..note.start));
            done = note.end;
            all.push(Block::note(note));
        }
        all.extend(prose(done..range.end));
    }
    all
}

/// Where each paragraph, list or block of code at the margin starts.
fn starts(range: Range<usize>, lines: &[Line]) -> impl DoubleEndedIterator<Item = usize> {
    range.clone().filter(move |&at| {
        let line = &lines[at];
        let follows_blank = at == range.start || lines[at - 1].shape == Shape::Blank;
        !line.is_empty() && line.indent < 2 && (follows_blank || line.is_bullet())
    })
}

/// The text, and apart from it each closing paragraph that leads in to the notes below. Bullets that are labels are left.
fn under_urgent_heading(range: Range<usize>, lines: &[Line]) -> Vec<Range<usize>> {
    let (mut found, mut end) = (Vec::new(), range.end);
    for start in starts(range.clone(), lines).rev() {
        let last = lines[start..end].iter().rfind(|line| !line.is_empty());
        let has_colon = last.is_some_and(|last| last.text.trim_end_matches(['*', '_']).ends_with([':', '：']));
        if !has_colon && lines[start].shape != (Shape::Bullet { numbered: false }) {
            break;
        }
        if lines[start].shape == Shape::Text && !only_announces(&list::source(&lines[start..end])) {
            found.push(start..end);
        }
        end = start;
    }
    found.push(range.start..end);
    found.retain(|kept| has_words(&lines[kept.clone()]) && says_something(&lines[kept.clone()]));
    found.reverse();
    found
}

/// "Keep these in mind:" adds nothing to its list, but "These flags are gone:" does. Reverted notes get a label instead.
fn only_announces(lead_in: &str) -> bool {
    let is_one_sentence = ![". ", ".\n", "! ", "!\n"].iter().any(|stop| lead_in.contains(stop));
    is_one_sentence && (words(lead_in).any(|word| is_one_of(word, ANNOUNCING)) || revert::announces(lead_in.trim_end()))
}

/// Each paragraph that opens with a mark such as `**BREAKING:**`, with the code and steps that follow it.
fn marked(range: Range<usize>, lines: &[Line]) -> Vec<Range<usize>> {
    let is_marked = |start: usize| {
        let opening = list::source(&lines[start..range.end.min(start + 2)]);
        let bare = tags::unquoted(&opening).trim_start_matches(|c: char| !c.is_alphanumeric());
        let opens_so = bare.starts_with("BREAKING")
            || ["action required", "semver-major)"].iter().any(|mark| strip_prefix_ignore_case(bare, mark).is_some());
        opens_so || tags::read(&opening).is_breaking
    };
    let mut paragraphs = starts(range.clone(), lines).filter(|&at| lines[at].shape == Shape::Text).peekable();
    let mut found = Vec::new();
    while let Some(start) = paragraphs.find(|&start| is_marked(start)) {
        // A mark that stands alone speaks of the next paragraph.
        paragraphs.next_if(|&next| !has_words(&lines[start..next]));
        found.push(start..paragraphs.peek().copied().unwrap_or(range.end));
    }
    found
}

fn has_words(lines: &[Line]) -> bool {
    // A word of Chinese or Japanese is about two characters.
    let half_words = |word: &str| word.chars().filter(|&c| is_unspaced(c)).count().max(2);
    lines.iter().flat_map(|line| line.text.split_whitespace()).map(half_words).sum::<usize>() >= 2 * FEWEST_WORDS
}

fn says_something(lines: &[Line]) -> bool {
    // An address alone under "Upgrading" or "Documentation" points to a guide, and describes no change.
    let is_address = |text: &str| text.trim_start_matches('<').starts_with("http") && !text.contains(' ');
    !vocabulary::says_nothing(lines[0].text) && !matches!(lines, [line] if is_address(line.text))
}
