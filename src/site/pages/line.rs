//! The list of all releases, and a line's page.

use serde::Serialize;

use super::listing::Subject;
use super::{Scope, Site, View, body, date, feed_url, paths, percent, security};
use crate::diagnostic::Result;
use crate::link::within;
use crate::model::Kind;
use crate::text::counted;

/// A line as lists show it.
pub fn row(scope: &Scope, id: usize) -> impl Serialize {
    let line = &scope.project.lines[id];
    view! {
        name: &line.name,
        id: format!("line-{}", scope.lines[id].slug),
        url: &scope.lines[id].url,
        newest: scope.newest_in_line[id].map(|newest| scope.release_row(newest)),
        end_of_life: date(line.end_of_life),
        upgrade: scope.upgrade_path(id).map(|path| paths::url(&path)),
    }
}

pub fn releases(site: &Site, scope: &Scope) -> Result<View> {
    let project = &scope.project;
    let lines = project.lines.iter().enumerate().rev().map(|(id, line)| {
        let (prereleases, finals): (Vec<_>, Vec<_>) =
            line.releases.clone().rev().partition(|&release| project.version(release).is_prerelease());
        view! {
            line: row(scope, id),
            releases: finals.into_iter().map(|release| scope.release_row(release)).collect::<Vec<_>>(),
            prereleases: prereleases.into_iter().map(|release| scope.releases[release].link()).collect::<Vec<_>>(),
        }
    });
    let last = project.releases.len() - 1;
    let fields = view! {
        unreleased: project.version(last).is_unreleased().then(|| scope.release_row(last)),
        lines: lines.collect::<Vec<_>>(),
        preamble: body::sections(site, scope, None, 0..project.preamble.sections.len())?,
    };
    let description = format!(
        "{} of {} in {}.",
        counted(project.release_count(), "release"),
        project.name,
        counted(project.lines.len(), "line")
    );
    Ok(View::new("releases.html", "Releases", description, &fields))
}

pub fn line(site: &Site, scope: &Scope, id: usize) -> View {
    let (project, line) = (&scope.project, &scope.project.lines[id]);
    let notes = project.notes_of_line(id);
    let count_of = |subject: Subject| project.count_changes(within(subject.of(scope).1, &notes).iter().copied());
    let counts: Vec<(Kind, usize)> = Kind::ALL
        .into_iter()
        .map(|kind| (kind, count_of(Subject::Kind(kind))))
        .filter(|&(_, count)| count > 0)
        .collect();
    let most = counts.iter().map(|&(_, count)| count).max().unwrap_or(0);
    let kinds = counts.iter().map(|&(kind, count)| view! { name: kind.plural(), url: Subject::Kind(kind).url_in_line(scope, id), count, percent: percent(count, most) });
    let groups = scope.group_counts(notes.clone()).into_iter().map(|(group, count)| {
        view! { name: &scope.groups[group].name, url: scope.by_line(&scope.groups[group], id), count }
    });
    let actions = count_of(Subject::Action);
    let version = project.version(line.releases.start);
    let fields = view! {
        line: row(scope, id),
        older: id.checked_sub(1).map(|older| scope.lines[older].link()),
        newer: scope.lines.get(id + 1).map(|newer| newer.link()),
        feed: feed_url(site, &scope.lines[id].path),
        actions: (actions > 0).then(|| view! { count: actions, url: Subject::Action.url_in_line(scope, id) }),
        releases: line.releases.clone().rev().map(|release| scope.release_row(release)).collect::<Vec<_>>(),
        cves: project.cves_fixed_in_line(id).rev().map(|cve| security::row(scope, cve, Some(version))).collect::<Vec<_>>(),
        kinds: kinds.collect::<Vec<_>>(),
        groups: groups.collect::<Vec<_>>(),
    };
    let description = format!(
        "{} in {}.",
        counted(project.count_changes(notes.clone()), "change"),
        counted(line.releases.len(), "release")
    );
    View::new("line.html", format!("{} {}", project.name, line.name), description, &fields)
}
