//! A line's upgrade page, and the frame that the browser fills for any other range.

use super::{Scope, Site, View, body, paths, security};
use crate::diagnostic::Result;
use crate::link::{Passed, Upgrade};
use crate::text::counted;

pub fn upgrade(site: &Site, scope: &Scope, line: usize) -> Result<View> {
    let project = &scope.project;
    let &Upgrade { from, to, ref cves, open_count } =
        scope.upgrades[line].as_ref().expect("only these lines have the page");
    let comparison = project.compare_with_cves(from, to, cves);
    let parts = comparison.parts(project);
    let count = |notes: &[&Passed]| project.count_changes(notes.iter().map(|passed| passed.note));
    let notes = |notes: &[&Passed]| {
        let note = |passed: &&Passed| {
            Ok(
                view! { html: scope.fragment(site, passed.note)?, only_in_prerelease: passed.only_in_prerelease, already_have: passed.already_have },
            )
        };
        notes.iter().map(note).collect::<Result<Vec<_>>>()
    };
    let hops = parts
        .action
        .chunk_by(|a, b| a.release == b.release)
        .map(|hop| Ok(view! { release: scope.releases[hop[0].release].link(), notes: notes(hop)? }));
    let kinds = parts.by_kind.iter().map(|(kind, passed)| {
        Ok(view! { id: kind.slug(), name: kind.plural(), count: count(passed), notes: notes(passed)? })
    });
    let cves = |ids: &[usize]| {
        ids.iter().rev().map(|&id| security::row(scope, id, Some(project.version(to)))).collect::<Vec<_>>()
    };
    let fields = view! {
        from: scope.releases[from].link(),
        to: scope.releases[to].link(),
        compare: scope.compare_url(from, to),
        action_count: count(&parts.action),
        hops: hops.collect::<Result<Vec<_>>>()?,
        cves_fixed: cves(&comparison.cves_fixed),
        cves_open: cves(&comparison.cves_open),
        more_open: open_count - comparison.cves_open.len(),
        cves_mentioned: cves(&comparison.cves_mentioned),
        restores_all: comparison.restores_all().map(|id| scope.releases[id].link()),
        lost: scope.fragments(site, comparison.lost.iter().map(|lost| lost.note))?,
        kinds: kinds.collect::<Result<Vec<_>>>()?,
        dependencies: body::dependency_rows(scope, &comparison.dependencies),
        already_have: notes(&parts.already_have)?,
    };
    let changes = counted(project.count_changes(comparison.notes.iter().map(|passed| passed.note)), "change");
    let description = format!("{changes} from {} {} to {}.", project.name, project.version(from), project.version(to));
    Ok(View::new("upgrade.html", format!("Upgrade to {}", scope.lines[line].name), description, &fields))
}

pub fn compare(scope: &Scope) -> View {
    let upgrades = (0..scope.lines.len())
        .rev()
        .filter_map(|line| Some(view! { name: &scope.lines[line].name, url: paths::url(&scope.upgrade_path(line)?) }));
    let description = format!("What changes between any two versions of {}, and what you must do.", scope.project.name);
    View::new(
        "compare.html",
        "Compare versions",
        description,
        &view! { upgrades: upgrades.take(40).collect::<Vec<_>>() },
    )
}
