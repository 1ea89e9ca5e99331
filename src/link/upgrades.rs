//! The step from each line's first final release to the next line's.

use std::collections::BTreeSet;

use super::{Project, ReleaseId};
use crate::limits;

pub struct Upgrade {
    pub from: ReleaseId,
    pub to: ReleaseId,
    /// Ascending: the CVEs that may stand otherwise after the step, and the newest that stay open.
    pub cves: Vec<usize>,
    pub open_count: usize,
}

impl Project {
    /// For each line, the step to it. One sweep finds all steps' CVEs, where trying each on each would be quadratic.
    pub fn upgrades(&self) -> Vec<Option<Upgrade>> {
        let edges = self.cves.iter().enumerate().flat_map(|(id, cve)| cve.coverage.edges().map(move |at| (at, id)));
        let mut edges: Vec<(ReleaseId, usize)> = edges.collect();
        edges.sort_unstable();
        let (mut ahead, mut open, mut last) = (&edges[..], BTreeSet::new(), None);
        let mut passes = vec![0; self.releases.len()];
        let step = |line: usize| {
            let to = self.first_final(line)?;
            let crossed;
            (crossed, ahead) = ahead.split_at(ahead.partition_point(|&(at, _)| at <= to));
            let mut cves: BTreeSet<usize> = crossed.iter().map(|&(_, cve)| cve).collect();
            for &cve in &cves {
                if self.is_open(to, cve) {
                    open.insert(cve)
                } else {
                    open.remove(&cve)
                };
            }
            let from = last.replace(to)?;
            // Where two histories alternate line by line, each step would repeat both of them whole.
            let mut between = self.history.back_from(to, from).chain(self.history.back_from(from, to));
            let is_bounded = between.all(|release| {
                passes[release] += 1;
                passes[release] <= limits::UPGRADES_PASSING_A_RELEASE
            });
            cves.extend(open.iter().rev().take(limits::OPEN_CVES_IN_AN_UPGRADE));
            is_bounded.then(|| Upgrade { from, to, cves: cves.into_iter().collect(), open_count: open.len() })
        };
        (0..self.lines.len()).map(step).collect()
    }
}
