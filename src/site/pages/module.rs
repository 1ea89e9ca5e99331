//! A dependency's page.

use super::{Scope, View};
use crate::text::counted;

pub fn module(scope: &Scope, id: usize) -> View {
    let (project, module) = (&scope.project, &scope.project.modules[id]);
    let bumps = module.releases.iter().zip(&module.changes).rev().map(|(&release, change)| {
        view! {
            release: scope.releases[release].link(),
            prerelease: project.version(release).is_prerelease(),
            from: &change.from,
            to: &change.to,
            source: &change.url,
        }
    });
    let description = format!("{} in {}.", counted(project.count_bumps(module), "bump"), project.name);
    View::new("module.html", &module.name, description, &view! { bumps: bumps.collect::<Vec<_>>() })
}
