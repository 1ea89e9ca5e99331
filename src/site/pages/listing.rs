//! Pages that list the notes of one subject across releases, each change once.

use serde::Serialize;
use tera::Value;

use super::{Scope, Site, View, date, feed_url};
use crate::diagnostic::Result;
use crate::link::NoteId;
use crate::model::{Kind, Name};
use crate::site::scope::Place;
use crate::text::counted;

/// A kind with more notes than this is split by line.
const LONG: usize = 300;
/// How many changes the front page of a split subject shows.
const NEWEST: usize = 25;

#[derive(Clone, Copy)]
pub enum Subject {
    Group(usize),
    Kind(Kind),
    Action,
    Contributor(usize),
    Gate(usize),
}

impl Subject {
    pub fn of(self, scope: &Scope) -> (&Place, &[NoteId]) {
        let project = &scope.project;
        match self {
            Self::Group(id) => (&scope.groups[id], &project.groups[id].notes),
            Self::Kind(kind) => (&scope.kinds[kind as usize], &scope.kind_notes[kind as usize]),
            Self::Action => (&scope.action, &scope.action_notes),
            Self::Contributor(id) => (&scope.contributors[id], &project.contributors[id].notes),
            Self::Gate(id) => (&scope.gates[id], &project.gates[id].notes),
        }
    }

    fn is_split(self, scope: &Scope) -> bool {
        matches!(self, Self::Group(_) | Self::Kind(_) | Self::Action) && self.of(scope).1.len() > LONG
    }

    pub fn has_line_pages(self, scope: &Scope) -> bool {
        matches!(self, Self::Group(_)) || self.is_split(scope)
    }

    /// The subject must have notes in the line.
    pub fn url_in_line(self, scope: &Scope, line: usize) -> String {
        let place = self.of(scope).0;
        if self.has_line_pages(scope) {
            scope.by_line(place, line)
        } else {
            format!("{}#line-{}", place.url, scope.lines[line].slug)
        }
    }

    fn title(self, scope: &Scope) -> String {
        match self {
            Self::Group(id) => scope.group_title(id),
            Self::Kind(kind) => kind.plural().to_owned(),
            Self::Contributor(id) => format!("@{}", scope.contributors[id].name),
            Self::Action | Self::Gate(_) => self.of(scope).0.name.clone(),
        }
    }

    fn word(self) -> &'static str {
        match self {
            Self::Group(_) => "group",
            Self::Kind(_) => "kind",
            Self::Action => "action",
            Self::Contributor(_) => "contributor",
            Self::Gate(_) => "gate",
        }
    }

    fn once_each(self, scope: &Scope, notes: &[NoteId]) -> Vec<NoteId> {
        let chosen = scope.project.once_each(notes);
        if matches!(self, Self::Action) { scope.project.with_action_wording(chosen) } else { chosen }
    }
}

#[derive(Serialize)]
struct Part<'a> {
    id: Option<Name>,
    name: &'a str,
    url: Option<&'a str>,
    date: Option<Value>,
    notes: Value,
    /// Notes whose changes are shown under another release: `{url, text}`.
    repeats: Vec<Value>,
}

/// Newest release first, and within one in the source's order.
fn newest_first(scope: &Scope, notes: &[NoteId]) -> Vec<NoteId> {
    let release_of = |note: &NoteId| scope.project.notes[*note].release;
    notes.chunk_by(|a, b| release_of(a) == release_of(b)).rev().flatten().copied().collect()
}

pub fn whole(site: &Site, scope: &Scope, subject: Subject) -> Result<View> {
    let (project, (place, notes)) = (&scope.project, subject.of(scope));
    let (is_split, is_gate) = (subject.is_split(scope), matches!(subject, Subject::Gate(_)));
    // A kind's or group's lines each stand alone, so a backport shows in each. A person's or gate's story is told once.
    let told_once =
        matches!(subject, Subject::Contributor(_) | Subject::Gate(_)).then(|| subject.once_each(scope, notes));
    scope.prefetch_fragments(told_once.iter().flatten().copied());
    let mut parts = Vec::new();
    let mut shown = foldhash::HashSet::default();
    let mut room = if is_split { NEWEST } else { usize::MAX };
    for (line, notes) in scope.split_by_line(told_once.as_deref().unwrap_or(notes)).rev() {
        if room == 0 {
            break;
        }
        let notes = if told_once.is_some() { notes.to_vec() } else { subject.once_each(scope, notes) };
        let (mut notes, repeats): (Vec<_>, Vec<_>) =
            notes.into_iter().partition(|&note| !shown.contains(&project.change_ids[note]));
        shown.extend(notes.iter().map(|&note| project.change_ids[note]));
        if !is_gate {
            notes = newest_first(scope, &notes);
        }
        // Notes in no line have no other page.
        if line.is_some() {
            notes.truncate(room);
            room -= notes.len();
        }
        let place = line.map(|line| &scope.lines[line]);
        parts.push(Part {
            id: place.map(|place| Name::const_new("line-") + &place.slug),
            name: place.map_or("Not in a release", |place| &place.name),
            url: place.map(|place| place.url.as_str()),
            date: None,
            notes: scope.fragments(site, notes)?,
            repeats: repeats.into_iter().filter(|_| !is_split).map(|note| repeat(scope, note)).collect(),
        });
    }
    if is_gate {
        parts.reverse();
    }
    let lines = scope.split_by_line(if subject.has_line_pages(scope) { notes } else { &[] }).rev().filter_map(|(line, notes)| {
        Some(view! { name: &scope.lines[line?].name, url: scope.by_line(place, line?), count: project.count_changes(notes.iter().copied()) })
    });
    let fields = view! {
        subject: subject.word(),
        parent: None::<Value>,
        profile: project.repository.as_ref().filter(|_| matches!(subject, Subject::Contributor(_))).map(|repository| repository.user(&place.name)),
        feed: matches!(subject, Subject::Group(_)).then(|| feed_url(site, &place.path)).flatten(),
        lines: lines.collect::<Vec<_>>(),
        older: None::<Value>,
        newer: None::<Value>,
        is_partial: is_split,
        parts,
    };
    let count = counted(project.count_changes(notes.iter().copied()), "change");
    Ok(View::new("listing.html", subject.title(scope), format!("{count} in {}.", project.name), &fields))
}

fn repeat(scope: &Scope, note: NoteId) -> Value {
    Value::from_serializable(&view! { url: scope.permalink(note), text: scope.project.source(note).excerpt(90) })
}

pub fn of_line(site: &Site, scope: &Scope, subject: Subject, line: usize) -> Result<View> {
    let (project, (place, all)) = (&scope.project, subject.of(scope));
    let range = project.notes_of_line(line);
    let (start, end) = (all.partition_point(|&note| note < range.start), all.partition_point(|&note| note < range.end));
    let notes = &all[start..end];
    let chosen = project.once_each(notes);
    let release_of = |note: &NoteId| project.notes[*note].release;
    let mut parts = Vec::new();
    for notes in notes.chunk_by(|a, b| release_of(a) == release_of(b)).rev() {
        let id = release_of(&notes[0]).expect("a line's notes are in releases");
        let (mut own, repeats): (Vec<_>, Vec<_>) = notes.iter().partition(|note| chosen.binary_search(note).is_ok());
        // A release's page links to its place on a group's page, so there every release has one.
        let repeats = if matches!(subject, Subject::Group(_)) && project.version(id).is_prerelease() || own.is_empty() {
            repeats
        } else {
            Vec::new()
        };
        if own.is_empty() && !matches!(subject, Subject::Group(_)) {
            continue;
        }
        if matches!(subject, Subject::Action) {
            own = project.with_action_wording(own);
        }
        parts.push(Part {
            id: Some(scope.releases[id].slug.as_str().into()),
            name: &scope.releases[id].name,
            url: Some(&scope.releases[id].url),
            date: date(project.releases[id].date).map(|date| Value::from_serializable(&date)),
            notes: scope.fragments(site, own)?,
            repeats: repeats.into_iter().map(|note| repeat(scope, note)).collect(),
        });
    }
    let neighbour = |note: Option<&NoteId>| {
        let line = project.releases[release_of(note?)?].line?;
        Some(view! { name: &scope.lines[line].name, url: scope.by_line(place, line) })
    };
    let fields = view! {
        subject: subject.word(),
        parent: view! { name: subject.title(scope), url: &place.url, line: scope.lines[line].link() },
        profile: None::<Value>,
        feed: matches!(subject, Subject::Group(_)).then(|| feed_url(site, &place.path)).flatten(),
        lines: Vec::<Value>::new(),
        older: neighbour(all[..start].last()),
        newer: neighbour(all.get(end)),
        is_partial: false,
        parts,
    };
    let (name, count) = (&scope.lines[line].name, counted(project.count_changes(notes.iter().copied()), "change"));
    Ok(View::new(
        "listing.html",
        format!("{} in {name}", subject.title(scope)),
        format!("{count} in {} {name}.", project.name),
        &fields,
    ))
}
