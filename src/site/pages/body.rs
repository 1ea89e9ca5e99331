//! A release's sections, as its page and an advisory's page show them.

use compact_str::CompactStringExt;
use rayon::prelude::*;
use serde::Serialize;
use tera::Value;

use super::{Linker, Scope, Site};
use crate::diagnostic::Result;
use crate::link::{NoteId, ReleaseId};
use crate::model::{DependencyChange, Item, Role};

#[derive(Serialize)]
pub struct Section<'a> {
    pub id: &'a str,
    /// From 2, with none skipped.
    pub level: usize,
    pub heading: Option<Value>,
    pub text: Option<&'a str>,
    /// Whether the heading already says what kind its notes are.
    names_kind: bool,
    /// Nothing stands under the heading, not even another.
    is_empty: bool,
    pub note_count: usize,
    blocks: Vec<Value>,
    #[serde(skip)]
    pub role: Role,
}

pub fn sections<'a>(
    site: &Site,
    scope: &'a Scope,
    release: Option<ReleaseId>,
    which: impl Iterator<Item = usize>,
) -> Result<Vec<Section<'a>>> {
    let body = scope.project.body(release);
    let shown = which.filter(|&index| body.sections[index].heading.is_some() || !body.sections[index].items.is_empty());
    let section = |index: usize| {
        let source = &body.sections[index];
        let linker = Linker::for_section(site, scope, release, index);
        let outer =
            body.enclosing(index).skip(1).filter(|outer| outer.role == source.role && outer.heading.is_some()).count();
        let runs = source.items.chunk_by(|a, b| matches!((a, b), (Item::Note(_), Item::Note(_))));
        Ok(Section {
            id: &scope.section_ids(release)[index],
            level: (2 + outer).min(6),
            heading: source.heading.as_ref().map(|heading| linker.value(&heading.html)),
            text: source.heading.as_ref().map(|heading| heading.text.as_str()),
            names_kind: source.kind.is_some(),
            is_empty: source.items.is_empty()
                && body.sections.get(index + 1).is_none_or(|next| next.parent != Some(index)),
            note_count: source.items.iter().filter(|item| matches!(item, Item::Note(_))).count(),
            blocks: runs.map(|run| block(site, scope, release, run, &linker)).collect::<Result<_>>()?,
            role: source.role,
        })
    };
    shown.map(section).collect()
}

fn block(site: &Site, scope: &Scope, release: Option<ReleaseId>, run: &[Item], linker: &Linker) -> Result<Value> {
    Ok(match &run[0] {
        Item::Prose { html, .. } => Value::from_serializable(&view! { sort: "prose", html: linker.value(html) }),
        Item::FoldStart(summary) => {
            Value::from_serializable(&view! { sort: "fold-start", html: linker.value(summary) })
        }
        Item::FoldEnd => Value::from_serializable(&view! { sort: "fold-end" }),
        Item::Dependencies(changes) => {
            Value::from_serializable(&view! { sort: "dependencies", rows: dependency_rows(scope, changes) })
        }
        Item::Downloads(table) => Value::from_serializable(&view! { sort: "downloads", table }),
        Item::Note(first) => {
            let first = scope.project.notes_of(release).start + first;
            let notes = (first..first + run.len()).into_par_iter().with_min_len(256).map(|id| note(site, scope, id));
            let notes: Vec<Value> = notes.collect::<Result<_>>()?;
            Value::from_serializable(&view! { sort: "notes", notes: Value::from(notes) })
        }
    })
}

fn note(site: &Site, scope: &Scope, id: NoteId) -> Result<Value> {
    (id + 1..scope.project.notes.len())
        .zip(1..=3)
        .for_each(|(next, distance)| scope.project.prefetch_note(next, distance));
    let note = &scope.project.notes[id];
    let groups = note.groups.iter().map(|&group| scope.groups[group].slug.as_str()).join_compact(" ");
    Ok(Value::from_serializable(&view! { id: &note.anchor, groups, html: scope.fragment(site, id)? }))
}

pub fn dependency_rows<'a>(scope: &'a Scope, changes: &'a [DependencyChange]) -> Vec<impl Serialize> {
    let row = |change: &'a DependencyChange| {
        let url = scope.project.module_named(&change.module).map(|id| &scope.modules[id].url);
        view! { name: &change.module, url, from: &change.from, to: &change.to, source: &change.url }
    };
    changes.iter().map(row).collect()
}
