//! Each dependency's history, and the net change over a range.

use std::collections::BTreeMap;

use super::{LinkedRelease, Project, ReleaseId};
use crate::model::{DependencyChange, Quoted};

pub struct Module {
    pub name: String,
    /// The releases that change it, ascending.
    pub releases: Vec<ReleaseId>,
    /// What each of those says.
    pub changes: Vec<DependencyChange>,
}

/// Sorted by name.
pub fn collect(releases: &[LinkedRelease]) -> Vec<Module> {
    let mut by_name: foldhash::HashMap<&str, Module> = foldhash::HashMap::default();
    for (id, release) in releases.iter().enumerate() {
        for change in release.source.body.dependencies() {
            let module = by_name.entry(&change.module).or_insert_with(|| Module {
                name: change.module.to_string(),
                releases: Vec::new(),
                changes: Vec::new(),
            });
            module.releases.push(id);
            module.changes.push(change.clone());
        }
    }
    let mut modules: Vec<Module> = by_name.into_values().collect();
    modules.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    modules
}

impl Project {
    pub fn module_named(&self, name: &str) -> Option<usize> {
        self.module_ids.get(name).copied()
    }

    /// A final release repeats the bumps of its pre-releases, so they count as one.
    pub fn count_bumps(&self, module: &Module) -> usize {
        module.releases.chunk_by(|&a, &b| self.releases[a].cycle == self.releases[b].cycle).count()
    }

    /// Replaying all of history would go wrong, as some releases list no modules. So a module starts
    /// at its last version in `own`, FROM's own releases, or else at the range's first `from`.
    pub(super) fn net_dependencies(&self, own: &[ReleaseId], range: &[ReleaseId]) -> Vec<DependencyChange> {
        let lines = |releases: &[ReleaseId]| {
            releases.iter().flat_map(|&id| self.releases[id].source.body.dependencies()).collect::<Vec<_>>()
        };
        let mut net: BTreeMap<&Quoted, (&Option<Quoted>, &Option<Quoted>)> = BTreeMap::new();
        for change in lines(range) {
            net.entry(&change.module).or_insert((&change.from, &change.to)).1 = &change.to;
        }
        for change in lines(own) {
            net.entry(&change.module).and_modify(|(from, _)| *from = &change.to);
        }
        let changed = net.into_iter().filter(|(_, (from, to))| from != to);
        changed
            .map(|(module, (from, to))| DependencyChange {
                module: module.clone(),
                from: from.clone(),
                to: to.clone(),
                url: None,
            })
            .collect()
    }
}
