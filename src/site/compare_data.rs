//! The data behind `compare/`: an index of the releases, and a file for each that has anything to show.
//! Everything is decided here; the browser only walks `previous` and subtracts.

use super::scope::Scope;
use super::{Site, api, paths};
use crate::diagnostic::Result;
use crate::link::{NoteId, Project, ReleaseId};
use crate::model::Kind;
use crate::text::stable_hash;

/// A release, and then the pre-releases of a final one.
fn with_prereleases(project: &Project, release: ReleaseId) -> impl Iterator<Item = ReleaseId> {
    (0..=release).rev().take_while(move |&id| {
        id == release || (project.releases[id].cycle == release && project.version(release).is_final())
    })
}

pub fn has_data(scope: &Scope, release: ReleaseId) -> bool {
    let mut bodies = with_prereleases(&scope.project, release).map(|id| scope.project.body(Some(id)));
    bodies.any(|body| !body.notes.is_empty() || body.dependencies().next().is_some())
}

pub fn index(site: &Site, scope: &Scope, out: &mut Vec<u8>) {
    let project = &scope.project;
    let count = project.releases.len();
    let releases = project.releases.iter().enumerate().map(|(id, release)| {
        view! {
            version: release.version().as_str(),
            slug: &scope.releases[id].slug,
            previous: project.history.previous(id),
            line: release.line,
            cycle: release.cycle,
            prerelease: release.version().is_prerelease(),
            has_data: has_data(scope, id),
        }
    });
    let lines = project.lines.iter().map(|line| view! { name: &line.name, means: project.find_release(&line.name) });
    let cves = project.cves.iter().map(|cve| {
        let facts = cve.facts();
        let lines_with_fix = facts.iter().flat_map(|facts| &facts.fixed).map(|fixed| (fixed.line(), fixed.as_str()));
        view! {
            id: &cve.id,
            title: facts.map(|facts| &facts.title),
            severity: facts.and_then(|facts| facts.severity),
            coverage: &cve.coverage,
            mentioned: cve.mentions.iter().filter_map(|mention| mention.release).collect::<Vec<_>>(),
            fixes: lines_with_fix.collect::<Vec<_>>(),
        }
    });
    let index = view! {
        stamp: format!("{:x}", site.stamp),
        project: &project.name,
        latest: project.newest(0..count),
        releases: releases.collect::<Vec<_>>(),
        lines: lines.collect::<Vec<_>>(),
        cves: cves.collect::<Vec<_>>(),
        groups: project.groups.iter().map(|group| (&group.key, &group.name)).collect::<Vec<_>>(),
        kinds: Kind::ALL.map(|kind| (kind.slug(), kind.plural())),
    };
    api::write(out, &index);
}

/// A line of JSON, then each note's HTML. Releases go by name, so that adding one changes no other's file.
///
/// A final release's file also has what only its pre-releases list, so a range that passes it needs none of theirs.
pub fn release(site: &Site, scope: &Scope, release: ReleaseId, out: &mut Vec<u8>) -> Result<()> {
    let project = &scope.project;
    let own = &project.releases[release].notes;
    let is_repeated = |note: &NoteId| project.change_of(*note).notes.iter().any(|copy| own.contains(copy));
    let notes_of = |id: ReleaseId| {
        let has_more = id == release || !project.releases[id].notes.clone().all(|note| is_repeated(&note));
        let mut notes = if has_more { project.notes_for_ranges(id) } else { Vec::new() };
        notes.retain(|note| id == release || !is_repeated(note));
        (id, notes)
    };
    let parts: Vec<(ReleaseId, Vec<NoteId>)> = with_prereleases(project, release).map(notes_of).collect();
    let header = parts.iter().map(|(id, notes)| {
        let modules = project.body(Some(*id)).dependencies().map(|change| {
            (
                &change.module,
                project.module_named(&change.module).map(|id| &scope.modules[id].slug),
                &change.from,
                &change.to,
            )
        });
        view! {
            version: project.version(*id).as_str(),
            notes: notes.iter().map(|&note| facts(project, note)).collect::<Vec<_>>(),
            modules: modules.collect::<Vec<_>>(),
        }
    });
    api::write(out, &header.collect::<Vec<_>>());
    for &note in parts.iter().flat_map(|(_, notes)| notes) {
        out.extend_from_slice(paths::SEPARATOR.as_bytes());
        out.extend_from_slice(scope.fragment(site, note)?.as_str().unwrap_or_default().as_bytes());
    }
    Ok(())
}

/// A note's change, kind and groups, whether the change requires action, and the releases that list it.
fn facts(project: &Project, id: NoteId) -> (u64, Kind, Vec<&str>, u8, Vec<&str>) {
    let (note, change) = (&project.notes[id], project.change_of(id));
    let releases = change.notes.iter().filter_map(|&copy| project.notes[copy].release);
    let mut listed_in: Vec<&str> = releases.map(|release| project.version(release).as_str()).collect();
    listed_in.dedup();
    // A script's numbers are exact to 53 bits.
    let change_id =
        (stable_hash(&project.notes[change.notes[0]].anchor) ^ stable_hash(listed_in[0]).rotate_left(1)) >> 12;
    let groups = note.groups.iter().map(|&group| project.groups[group].key.as_str()).collect();
    (change_id, note.kind, groups, u8::from(change.action_required), listed_in)
}
