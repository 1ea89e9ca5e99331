//! A release's page, and the way to the latest.

use foldhash::HashSet;

use super::{Linker, Scope, Site, View, body, date, security};
use crate::diagnostic::Result;
use crate::link::ReleaseId;
use crate::model::Role;
use crate::text::{counted, excerpt};

/// A longer list of dependencies is folded away.
const DEPENDENCIES_SHOWN: usize = 24;
const LATER_FIXES_SHOWN: usize = 12;

pub fn release(site: &Site, scope: &Scope, id: ReleaseId) -> Result<View> {
    let (project, release) = (&scope.project, &scope.project.releases[id]);
    let (source, version) = (&release.source, release.version());
    let mut sections = body::sections(site, scope, Some(id), 0..source.body.sections.len())?;
    sections.sort_by_key(|section| section.role);
    let of = |role: Role| sections.iter().filter(|section| section.role == role).collect::<Vec<_>>();
    let outline = sections.iter().filter(|section| section.role <= Role::Body && section.level <= 3).filter_map(|section| {
        Some(view! { id: section.id, name: excerpt(section.text?, 60), level: section.level, count: section.note_count, role: section.role })
    });

    // Marked notes stay under their own headings, and the top of the page points to them.
    let is_elsewhere = |&note: &usize| {
        project.change_of(note).action_required
            && source.body.sections[project.source(note).section].role != Role::Action
    };
    let pointers = release
        .notes
        .clone()
        .filter(is_elsewhere)
        .map(|note| view! { id: &project.notes[note].anchor, text: project.source(note).excerpt(200) });
    let groups = scope.group_counts(release.notes.clone()).into_iter().map(|(group, count)| {
        view! { name: &scope.groups[group].name, key: &scope.groups[group].slug, url: scope.group_in_release(group, id), count }
    });
    let later_fixes = project.cves_fixed_later_in_line(id);
    let more_fixes = later_fixes.len().saturating_sub(LATER_FIXES_SHOWN);
    let told: HashSet<&String> = source.body.advisories.iter().map(|advisory| &advisory.id).collect();
    let previous = project.history.previous(id);
    let newest = release.line.and_then(|line| scope.newest_in_line[line]).filter(|&newest| newest > id);
    let linker = Linker::for_file(site, Some(scope), Some(id), &source.origin.file);
    let dependency_count = source.body.dependency_lines().count();

    let changes = project.count_changes(release.notes.clone());
    let description = format!("{} {}: {}.", project.name, scope.releases[id].name, counted(changes, "change"));
    let fields = view! {
        release: scope.release_row(id),
        date: date(release.date),
        line: release.line.map(|line| scope.lines[line].link()),
        end_of_life: date(release.line.and_then(|line| project.lines[line].end_of_life)),
        previous: previous.map(|previous| scope.releases[previous].link()),
        next: (id + 1 < scope.releases.len() && project.history.previous(id + 1) == Some(id)).then(|| scope.releases[id + 1].link()),
        newest: newest.map(|newest| view! { name: &scope.releases[newest].name, url: &scope.releases[newest].url, compare: scope.compare_url(id, newest) }),
        remarks: source.remarks.iter().map(|remark| linker.value(remark)).collect::<Vec<_>>(),
        source_link: &source.link,
        json: scope.url(&format!("api/releases/{}.json", scope.releases[id].slug)),
        more_fixes,
        later_fixes: later_fixes.rev().take(LATER_FIXES_SHOWN).map(|cve| security::row(scope, cve, Some(version))).collect::<Vec<_>>(),
        untold_fixes: project.cves_fixed_by(id).filter(|&cve| !told.contains(&project.cves[cve].id)).map(|cve| security::row(scope, cve, None)).collect::<Vec<_>>(),
        groups: groups.collect::<Vec<_>>(),
        outline: outline.collect::<Vec<_>>(),
        security: of(Role::Security),
        action: of(Role::Action),
        action_elsewhere: pointers.collect::<Vec<_>>(),
        body: of(Role::Body),
        dependencies: of(Role::Dependencies),
        dependency_count,
        folds_dependencies: dependency_count > DEPENDENCIES_SHOWN || (dependency_count == 0 && source.body.sections.iter().any(|section| section.role == Role::Downloads)),
        downloads: of(Role::Downloads),
        download_count: source.body.download_tables().map(|table| table.rows.len()).sum::<usize>(),
    };
    Ok(View::new("release.html", &scope.releases[id].name, description, &fields))
}

pub fn latest(scope: &Scope) -> View {
    let newest = &scope.releases[scope.project.newest(0..scope.releases.len()).expect("a project has a release")];
    View::new(
        "latest.html",
        "Latest release",
        format!("The latest release is {}.", newest.name),
        &view! { release: newest.link() },
    )
}
