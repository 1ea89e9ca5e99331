//! Cuts a release into sections at its headings, and fills each with prose, notes and tables.

use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use super::lines::{Line, Shape};
use super::list::{self, Block, Bullets};
use super::markdown::{self, Style};
use super::vocabulary::{self, Topic};
use super::{Context, advisory, heading, note, paragraphs, revert, trailer};
use crate::limits;
use crate::model::{Body, Heading, Html, Item, Kind, Note, Role, Section, Version};

#[derive(Clone, Copy)]
pub enum Place<'a> {
    Preamble,
    Release(&'a Version),
}

#[derive(Default)]
pub struct Read {
    pub body: Body,
    pub since: Option<Version>,
    pub since_line: Option<Html>,
}

/// A section before its lines are read.
pub struct Part {
    pub heading: Option<Heading>,
    pub level: u8,
    pub parent: Option<usize>,
    pub lines: Range<usize>,
    pub in_advisory: bool,
    span: Range<usize>,
    kind: Option<Kind>,
    topic: Option<Topic>,
    lists_reverts: bool,
}

impl Part {
    pub fn has_kind(&self) -> bool {
        self.kind.is_some()
    }
}

/// What a heading says.
#[derive(Clone)]
pub struct Title {
    pub heading: Heading,
    pub link: Option<String>,
    /// Whether it could start a release at all.
    pub names_release: bool,
    since: Option<Version>,
    kind: Option<Kind>,
    topic: Option<Topic>,
}

impl Title {
    pub fn read(source: &str, span: Range<usize>, context: &Context) -> Self {
        let markdown::Rendered { html, mut text, first_link, .. } = markdown::inline(source, true, span, context);
        let is_short = text.len() <= limits::HEADING_BYTES;
        text.truncate(text.floor_char_boundary(limits::HEADING_BYTES));
        Self {
            names_release: is_short && heading::read(&text, None).is_some(),
            since: is_short.then(|| heading::since(&text)).flatten(),
            kind: is_short.then(|| vocabulary::kind_of_heading(&text)).flatten(),
            topic: is_short.then(|| vocabulary::topic_of_heading(&text)).flatten(),
            link: first_link,
            heading: Heading { html, text },
        }
    }
}

pub fn titles<'a>(lines: &[Line<'a>], context: &Context) -> HashMap<&'a str, Title> {
    let headings = lines.iter().rev().filter(|line| matches!(line.shape, Shape::Heading(_)));
    let distinct: Vec<_> =
        headings.map(|line| (line.text, line.span())).collect::<HashMap<_, _>>().into_iter().collect();
    distinct.into_par_iter().with_min_len(64).map(|(text, span)| (text, Title::read(text, span, context))).collect()
}

/// A paragraph such as `BUG FIXES:` ranks below every real heading.
const LABEL_LEVEL: u8 = 7;
/// With this many trailers, a release evidently marks its notes with them.
const SIGNED_RELEASE: usize = 10;

pub fn read(lines: &[Line], place: Place, context: &Context) -> Read {
    let mut read = Read::default();
    let mut parts = outline(lines, place, &mut read, context);
    let advisories = advisory::find(&mut parts, lines, context);
    let is_signed = lines.iter().filter(|line| trailer::looks_signed(line.text)).nth(SIGNED_RELEASE).is_some();
    read.body.sections.reserve_exact(parts.len());

    let cut = |part: &Part| {
        let lines = &lines[part.lines.clone()];
        let blocks = list::blocks(lines, bullets_of(part, lines, place, is_signed), part.heading.as_ref(), context);
        match place {
            Place::Release(_) if !part.in_advisory => {
                paragraphs::urgent(blocks, lines, part.topic == Some(Topic::Action))
            }
            _ => blocks,
        }
    };
    let blocks: Vec<Vec<Block>> = parts.iter().map(cut).collect();
    read.body.notes.reserve_exact(blocks.iter().flatten().filter(|block| matches!(block, Block::Note(..))).count());

    for (index, (part, blocks)) in parts.into_iter().zip(blocks).enumerate() {
        let lines = &lines[part.lines.clone()];
        let built: Vec<_> =
            blocks.into_par_iter().with_min_len(32).map(|block| build(block, lines, &part, context)).collect();
        let mut items = Vec::with_capacity(built.len());
        for one in built.into_iter().flatten() {
            items.push(one.unwrap_or_else(|note| {
                read.body.notes.push(Note { section: index, ..*note });
                Item::Note(read.body.notes.len() - 1)
            }));
        }
        let role = role_of(&part, &items);
        let Part { heading, parent, kind, span, .. } = part;
        read.body.sections.push(Section { origin: context.origin(span), heading, parent, role, kind, items });
    }
    read.body.advisories = advisories;
    adopt_roles_of_children(&mut read.body.sections);
    note::settle_disputed_numbers(&mut read.body.notes);
    read
}

fn outline(lines: &[Line], place: Place, read: &mut Read, context: &Context) -> Vec<Part> {
    let untitled = |at: usize| {
        let span = lines[at..].iter().find(|line| !line.is_empty()).map_or(0..0, Line::span);
        Part {
            heading: None,
            level: LABEL_LEVEL,
            parent: None,
            lines: at..lines.len(),
            in_advisory: false,
            span,
            kind: None,
            topic: None,
            lists_reverts: false,
        }
    };
    let mut parts = vec![untitled(0)];
    let mut open: Vec<usize> = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let level = match line.shape {
            Shape::Heading(level) => level,
            Shape::Text if is_label(lines, at) => LABEL_LEVEL,
            _ => continue,
        };
        let title = match level {
            LABEL_LEVEL => Title::read(line.text.trim_matches(['*', '_', ':', '：']), line.span(), context),
            _ => context.titles[line.text].clone(),
        };
        if title.heading.text.is_empty() || (level == LABEL_LEVEL && !is_meant_as_heading(line.text, &title)) {
            continue;
        }
        let Title { heading, since, kind, topic, .. } = title;
        let since = since.filter(|_| matches!(place, Place::Release(_)));
        let topic = if is_major_changes(&heading.text, place) { Some(Topic::Action) } else { topic };
        parts.last_mut().expect("starts with one").lines.end = at;
        open.truncate(open.partition_point(|&outer| parts[outer].level < level));
        if since.is_some() && read.since.is_none() {
            (read.since, read.since_line) = (since, Some(heading.html));
            parts.push(Part { parent: open.last().copied(), ..untitled(at + 1) });
            continue;
        }
        open.pop_if(|&mut outer| is_misplaced(level, kind, &parts[outer], lines));
        let parent = open.last().copied();
        let outer = parent.map(|parent| &parts[parent]);
        // "Changed" under "Dependencies" and "Features" under "Major themes" stay what they are in.
        let outer_topic = outer.and_then(|outer| outer.topic).filter(|&topic| match topic {
            Topic::Downloads | Topic::Contents => kind.is_none(),
            _ => true,
        });
        open.push(parts.len());
        parts.push(Part {
            lists_reverts: revert::is_heading(&heading.text) || outer.is_some_and(|outer| outer.lists_reverts),
            heading: Some(heading),
            level,
            parent,
            lines: at + 1..lines.len(),
            in_advisory: false,
            span: line.span(),
            kind: kind.or(outer.and_then(|outer| outer.kind)),
            topic: topic.or(outer_topic),
        });
    }
    for part in parts.iter_mut().filter(|part| part.topic == Some(Topic::Contents)) {
        part.heading = None;
    }
    parts
}

/// Whether a heading is under an urgent section only by a slip: that section has its own list, a level is
/// skipped, and the heading names a kind that asks for no action.
fn is_misplaced(level: u8, kind: Option<Kind>, outer: &Part, lines: &[Line]) -> bool {
    outer.topic == Some(Topic::Action)
        && level > outer.level + 1
        && matches!(kind, Some(Kind::Feature | Kind::Bug | Kind::Deprecation | Kind::Documentation))
        && lines[outer.lines.clone()].iter().take(50).any(Line::is_bullet)
}

/// Changesets call breaking changes "Major Changes". Outside a major release the words mean less.
fn is_major_changes(heading: &str, place: Place) -> bool {
    heading.eq_ignore_ascii_case("major changes")
        && matches!(place, Place::Release(version) if version.numbers()[1..] == [0; 3])
}

/// Of the lines that stand over a list, these are headings and the rest introduce it as prose.
fn is_meant_as_heading(line: &str, title: &Title) -> bool {
    let text = &title.heading.text;
    let is_bold = (line.starts_with("**") || line.starts_with("__")) && !line.ends_with(':');
    let is_shouted = text.contains(char::is_uppercase) && !text.contains(char::is_lowercase);
    let is_known = title.kind.is_some() || title.topic.is_some() || title.since.is_some();
    (is_known || is_shouted || is_bold) && !advisory::is_list_label(text)
}

/// Whether a line stands alone over a list, as a heading would.
fn is_label(lines: &[Line], at: usize) -> bool {
    let line = &lines[at];
    let stands_apart = at == 0
        || lines[at - 1].shape != Shape::Text && !lines[at - 1].is_bullet()
        || !line.text.contains(char::is_lowercase) && line.text.ends_with(':');
    line.indent == 0
        && line.text.len() < 60
        && stands_apart
        && !line.text.trim_matches(['*', ':']).contains("**")
        && !line.text.ends_with('.')
        && !line.text.starts_with(['<', '[', '(', '>', '|'])
        && lines[at + 1..].iter().find(|next| !next.is_empty()).is_some_and(|next| {
            next.is_bullet() || (matches!(next.shape, Shape::Heading(_)) && heading::since(line.text).is_some())
        })
}

fn bullets_of(part: &Part, lines: &[Line], place: Place, is_signed: bool) -> Bullets {
    let has_signed_bullet = || lines.iter().any(|line| trailer::looks_signed(line.text));
    match (part.topic, place) {
        _ if part.in_advisory => Bullets::Prose,
        (Some(Topic::Commentary | Topic::Downloads | Topic::Contents), _) => Bullets::Prose,
        (Some(Topic::Dependencies), _) if is_signed || matches!(place, Place::Preamble) => Bullets::Prose,
        (Some(Topic::Dependencies), _) => Bullets::Notes,
        (Some(Topic::Action), Place::Release(_)) => Bullets::NotesOrParagraphs,
        (_, Place::Release(_)) if part.kind.is_some() && !is_signed => Bullets::NotesOrParagraphs,
        _ if part.kind.is_some() => Bullets::Notes,
        (_, Place::Preamble) => Bullets::Prose,
        _ if is_signed && !has_signed_bullet() => Bullets::Prose,
        _ => Bullets::Notes,
    }
}

/// An item, or a note that still needs its index.
fn build(block: Block, lines: &[Line], part: &Part, context: &Context) -> Option<Result<Item, Box<Note>>> {
    Some(Ok(match block {
        Block::Note(range, mut over) => {
            over.revert = over.revert.or_else(|| part.lists_reverts.then(|| "Reverted".to_owned()));
            let mut note = note::read(&lines[range], over, part.topic == Some(Topic::Action), context)?;
            note.kind = part.kind.or(note.kind);
            return Some(Err(Box::new(note)));
        }
        Block::Prose(range) => {
            let style = if part.in_advisory { Style::ProseWithReleases } else { Style::Prose };
            let source = list::source(&lines[range.clone()]);
            let rendered = markdown::render(&source, style, lines[range.start].span(), context);
            (!rendered.html.is_empty()).then_some(Item::Prose { html: rendered.html, text: rendered.text })?
        }
        Block::Ready(item) => item,
    }))
}

fn role_of(part: &Part, items: &[Item]) -> Role {
    let holds = |wanted: fn(&Item) -> bool| items.iter().any(wanted);
    let holds_notes = holds(|item| matches!(item, Item::Note(_)));
    match part.topic {
        _ if part.in_advisory => Role::Security,
        Some(Topic::Advisories) => Role::Security,
        Some(Topic::Action) => Role::Action,
        _ if part.kind == Some(Kind::Security) && part.parent.is_none() => Role::Security,
        Some(Topic::Dependencies) if !holds_notes => Role::Dependencies,
        _ if holds_notes => Role::Body,
        Some(Topic::Downloads) => Role::Downloads,
        _ if holds(|item| matches!(item, Item::Downloads(_))) => Role::Downloads,
        _ if holds(|item| matches!(item, Item::Dependencies(_))) => Role::Dependencies,
        _ => Role::Body,
    }
}

/// A heading with nothing of its own goes where its first subsection goes, unless it is urgent.
fn adopt_roles_of_children(sections: &mut [Section]) {
    for at in (1..sections.len()).rev() {
        let (child_role, is_first_child) = (sections[at].role, sections[at].parent == Some(at - 1));
        let outer = &mut sections[at - 1];
        if is_first_child && outer.items.is_empty() && outer.role > Role::Body {
            outer.role = child_role;
        }
    }
}
