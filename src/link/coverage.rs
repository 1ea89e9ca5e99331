//! Which releases have a CVE's fix, and which are open to it.

use std::ops::Range;

use serde::Serialize;

use super::{LinkedRelease, Project, ReleaseId};
use crate::model::{Advisory, Version};

/// Runs of releases, so that its size is the advisory's and not the project's.
#[derive(Serialize)]
pub struct Coverage {
    /// In each line with a fix, the releases from that fix on.
    fixed: Vec<Range<ReleaseId>>,
    /// The first release after all those lines. From there on, the final ones have the fix.
    past_fixes: ReleaseId,
    /// Open, unless they have the fix: those lines, and what the advisory lists as affected.
    affected: Vec<Range<ReleaseId>>,
}

impl Coverage {
    pub(super) fn new(advisory: Option<&Advisory>, releases: &[LinkedRelease]) -> Self {
        let count = |is_before: &dyn Fn(&Version) -> bool| releases.partition_point(|one| is_before(one.version()));
        let (mut fixed, mut affected, mut past_fixes) = (Vec::new(), Vec::new(), releases.len());
        for fix in advisory.iter().flat_map(|advisory| &advisory.fixed) {
            past_fixes = count(&|version| version.line_key() <= fix.line_key());
            fixed.push(count(&|version| version < fix)..past_fixes);
            affected.push(count(&|version| version.line_key() < fix.line_key())..past_fixes);
        }
        let listed = advisory.iter().flat_map(|advisory| &advisory.affected).filter(|entry| entry.has_bounds());
        affected.extend(
            listed.map(|entry| {
                count(&|version| entry.starts_after(version))..count(&|version| !entry.ends_before(version))
            }),
        );
        Self { fixed: disjoint(fixed), past_fixes, affected: disjoint(affected) }
    }

    /// Between two final releases, the CVE stands alike unless one of these is above the lower and not above the higher.
    pub(super) fn edges(&self) -> impl Iterator<Item = ReleaseId> {
        self.fixed.iter().chain(&self.affected).flat_map(|run| [run.start, run.end]).chain([self.past_fixes])
    }
}

fn disjoint(mut runs: Vec<Range<ReleaseId>>) -> Vec<Range<ReleaseId>> {
    runs.retain(|run| !run.is_empty());
    runs.sort_unstable_by_key(|run| run.start);
    runs.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        kept.end = kept.end.max(if touches { next.end } else { 0 });
        touches
    });
    runs
}

fn is_in(runs: &[Range<ReleaseId>], release: ReleaseId) -> bool {
    runs.get(runs.partition_point(|run| run.end <= release)).is_some_and(|run| run.contains(&release))
}

impl Project {
    pub fn has_fix(&self, release: ReleaseId, cve: usize) -> bool {
        let Coverage { fixed, past_fixes, .. } = &self.cves[cve].coverage;
        is_in(fixed, release) || (release >= *past_fixes && !self.releases[release].is_prerelease)
    }

    /// Not fixed and not open means unknown, never "not affected".
    pub fn is_open(&self, release: ReleaseId, cve: usize) -> bool {
        !self.has_fix(release, cve) && is_in(&self.cves[cve].coverage.affected, release)
    }
}
