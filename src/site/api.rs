//! The JSON that other programs read. Its fields are a promise: add to them, but change none.

use serde::Serialize;

use super::scope::Scope;
use crate::link::{Comparison, NoteId, Project, ReleaseId};
use crate::model::{DependencyChange, Version};

const FORMAT: u32 = 1;

pub(super) fn write(out: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(out, value).expect("our records have only string keys");
}

/// Serialises what an iterator yields, without gathering it first.
struct Each<F>(F);

impl<I: IntoIterator<Item: Serialize>, F: Fn() -> I> Serialize for Each<F> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((self.0)())
    }
}

/// The fields of two records as one.
#[derive(Serialize)]
struct Both<A, B> {
    #[serde(flatten)]
    first: A,
    #[serde(flatten)]
    second: B,
}

fn summary(scope: &Scope, id: ReleaseId) -> impl Serialize {
    let (project, release) = (&scope.project, &scope.project.releases[id]);
    view! {
        version: release.version().as_str(),
        line: release.line.map(|line| &project.lines[line].name),
        previous: project.history.previous(id).map(|previous| project.version(previous).as_str()),
        date: release.date,
        prerelease: release.version().is_prerelease(),
        yanked: release.source.yanked,
        path: &scope.releases[id].path[scope.prefix.len()..],
    }
}

fn note(project: &Project, id: NoteId, action_required: bool) -> impl Serialize {
    let (linked, source) = (&project.notes[id], project.source(id));
    let (areas, documentation) = project.details(id);
    view! {
        id: &linked.anchor,
        text: &source.text,
        label: &source.label,
        kind: linked.kind,
        action_required,
        groups: Each(move || linked.groups.iter().map(|&group| &project.groups[group].key)),
        prs: Each(move || source.credits.prs.iter().map(|pr| view! { number: pr.number, url: pr.url(project.repository.as_ref()) })),
        authors: &source.credits.authors,
        also_in: Each(move || project.also_in(id).map(|(release, _)| project.version(release).as_str()).collect::<Vec<_>>().into_iter().rev()),
        areas,
        documentation: Each(move || documentation.iter().map(|link| view! { r#type: &link.sort, description: &link.description, url: &link.url })),
    }
}

fn dependency(change: &DependencyChange) -> impl Serialize {
    view! { module: &change.module, from: &change.from, to: &change.to }
}

pub(super) fn releases(scope: &Scope, out: &mut Vec<u8>) {
    let releases = Each(|| (0..scope.releases.len()).rev().map(|id| summary(scope, id)));
    write(out, &view! { format: FORMAT, project: &scope.project.name, releases });
}

pub(super) fn release(scope: &Scope, id: ReleaseId, out: &mut Vec<u8>) {
    let project = &scope.project;
    let body = project.body(Some(id));
    let rows = |images: bool| {
        body.download_tables().filter(move |table| table.holds_images == images).flat_map(|table| &table.rows)
    };
    let advisories = || {
        body.advisories.iter().map(|advisory| {
            let fixed = project
                .cve_named(&advisory.id)
                .and_then(|cve| project.cves[cve].facts())
                .map_or(&advisory.fixed, |all| &all.fixed);
            view! {
                id: &advisory.id,
                title: &advisory.title,
                severity: advisory.severity,
                score: advisory.score,
                fixed: Each(move || fixed.iter().map(Version::as_str)),
                affected: Each(|| advisory.affected.iter().map(|range| &range.text)),
                vector: &advisory.vector,
            }
        })
    };
    let content = view! {
        notes: Each(|| project.releases[id].notes.clone().map(|id| note(project, id, project.source(id).action_required))),
        advisories: Each(advisories),
        dependencies: Each(|| body.dependencies().map(dependency)),
        downloads: Each(|| rows(false).map(|row| view! { name: &row.name, url: &row.url, hash: row.hashes.first().filter(|hash| !hash.is_empty()) })),
        images: Each(|| rows(true).map(|row| view! { name: &row.name, url: &row.url, architectures: Each(|| row.architectures.iter().map(|one| &one.name)) })),
    };
    let first = Both { first: view! { format: FORMAT, project: &project.name }, second: summary(scope, id) };
    write(out, &Both { first, second: content });
}

/// What `relsite diff --format json` prints.
pub fn comparison(project: &Project, comparison: &Comparison) -> String {
    let version = |id| project.version(id).as_str();
    let of_change = |id| note(project, id, project.change_of(id).action_required);
    let cves = |ids: &[usize]| ids.iter().map(|&id| &project.cves[id].id).collect::<Vec<_>>();
    let notes = comparison.notes.iter().map(|passed| Both {
        first: of_change(passed.note),
        second: view! {
            release: version(passed.release),
            already_have: passed.already_have,
            listed_in: project.notes[passed.note].release.map(version),
            only_in_prerelease: passed.only_in_prerelease,
        },
    });
    let lost = comparison.lost.iter().map(|lost| Both {
        first: of_change(lost.note),
        second: view! { release: project.notes[lost.note].release.map(version), restored_in: version(lost.restored_in) },
    });
    let whole = view! {
        format: FORMAT,
        from: version(comparison.from),
        to: version(comparison.to),
        releases: Each(|| comparison.releases.iter().map(|&id| version(id))),
        notes: notes.collect::<Vec<_>>(),
        lost: lost.collect::<Vec<_>>(),
        cves_fixed: cves(&comparison.cves_fixed),
        cves_open: cves(&comparison.cves_open),
        cves_mentioned: cves(&comparison.cves_mentioned),
        dependencies: Each(|| comparison.dependencies.iter().map(dependency)),
    };
    serde_json::to_string_pretty(&whole).expect("our records have only string keys") + "\n"
}
