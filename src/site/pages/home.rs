//! A project's home, and the index above several projects.

use super::{Scope, Site, View, line, security};
use crate::diagnostic::Result;
use crate::model::Item;
use crate::text::{counted, excerpt};

const LINES: usize = 6;
const ADVISORIES: usize = 4;
const RECENT_RELEASES: usize = 4;
const NOTES_OF_EACH: usize = 8;
/// With more notes than this, the newest few say little, and the home leads with the lines.
const SMALL_PROJECT: usize = 10_000;

pub fn home(site: &Site, scope: &Scope) -> Result<View> {
    let project = &scope.project;
    let all = 0..project.releases.len();
    let latest = project.newest(all.clone()).expect("a project has a release");
    let has_content =
        |&id: &usize| project.body(Some(id)).items().next().is_some() || !project.version(id).is_unreleased();
    let recent =
        all.rev().filter(has_content).take(if project.notes.len() <= SMALL_PROJECT { RECENT_RELEASES } else { 0 }).map(
            |id| {
                let mut notes = project.once_each(&Vec::from_iter(project.releases[id].notes.clone()));
                notes.sort_by_key(|&note| !project.change_of(note).action_required);
                let prose = project
                    .body(Some(id))
                    .items()
                    .find_map(|item| if let Item::Prose { text, .. } = item { Some(excerpt(text, 300)) } else { None });
                Ok(view! {
                    release: scope.release_row(id),
                    summary: prose.filter(|_| notes.is_empty()),
                    has_more: notes.len() > NOTES_OF_EACH,
                    notes: scope.fragments(site, notes.into_iter().take(NOTES_OF_EACH))?,
                })
            },
        );
    let advisories = (0..project.cves.len()).rev().filter(|&cve| project.cves[cve].advisory.is_some()).take(ADVISORIES);
    let older_line = project.releases[latest].line.and_then(|line| line.checked_sub(1));
    let example = older_line.and_then(|line| scope.newest_in_line[line]).unwrap_or(0);
    let fields = view! {
        latest: scope.release_row(latest),
        example_from: project.version(example).as_str(),
        recent: recent.collect::<Result<Vec<_>>>()?,
        lines: (0..project.lines.len()).rev().take(LINES).map(|id| line::row(scope, id)).collect::<Vec<_>>(),
        advisories: advisories.map(|cve| security::row(scope, cve, None)).collect::<Vec<_>>(),
    };
    let counts = format!("What changed in {}, and what to do about it.", counted(project.release_count(), "release"));
    let is_whole_site = scope.prefix.is_empty();
    let description = site.config.description.clone().filter(|_| is_whole_site).unwrap_or(counts);
    Ok(View::new("home.html", if is_whole_site { &site.title } else { &project.name }, description, &fields))
}

pub fn projects(site: &Site) -> View {
    let projects = site.scopes.iter().map(|scope| {
        let latest = scope.project.newest(0..scope.releases.len()).map(|id| scope.release_row(id));
        view! { name: &scope.project.name, url: scope.url(""), latest, release_count: scope.project.release_count() }
    });
    let description = site
        .config
        .description
        .clone()
        .unwrap_or_else(|| format!("Release notes of {}.", counted(site.scopes.len(), "project")));
    View::new("projects.html", &site.title, description, &view! { projects: projects.collect::<Vec<_>>() })
}
