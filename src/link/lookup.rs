//! Finds the release that a person means.

use super::{Project, ReleaseId};
use crate::model::Version;

impl Project {
    pub fn release_of(&self, version: &Version) -> Option<ReleaseId> {
        self.releases.binary_search_by(|release| release.version().cmp(version)).ok()
    }

    pub fn line_of(&self, version: &Version) -> Option<usize> {
        self.lines.binary_search_by_key(&version.line_key(), |line| self.version(line.releases.start).line_key()).ok()
    }

    /// The `v` is optional, `1.33` is that line's newest release, and `latest` the project's.
    pub fn find_release(&self, wanted: &str) -> Option<ReleaseId> {
        let wanted = wanted.trim();
        if wanted.eq_ignore_ascii_case("latest") {
            return self.newest(0..self.releases.len());
        }
        let is_unreleased = wanted.eq_ignore_ascii_case("unreleased");
        let version = if is_unreleased { Version::unreleased() } else { Version::of_any_length(wanted)? };
        let exact = self.release_of(&version);
        // Among longer versions, `2` could mean any `2.x`.
        if version.number_count() == 1 {
            return exact.filter(|&id| self.version(id).number_count() == 1);
        }
        // Where a release is itself called `1.33`, the name must still reach it.
        if version.line() != Some(version.bare()) || exact.is_some_and(|id| self.version(id).number_count() <= 2) {
            return exact;
        }
        self.newest(self.lines[self.line_of(&version)?].releases.clone())
    }

    /// The final releases on either side of where an unknown version would stand.
    pub fn nearest_releases(&self, wanted: &str) -> Vec<ReleaseId> {
        let at = Version::of_any_length(wanted.trim()).map_or(self.releases.len(), |version| {
            self.releases.partition_point(|release| *release.version() < version)
        });
        let has_finals = self.releases.iter().any(|release| release.version().is_final());
        let is_final = |id: &ReleaseId| self.version(*id).is_final() || !has_finals;
        let mut nearest: Vec<ReleaseId> = (0..at).rev().filter(is_final).take(2).collect();
        nearest.reverse();
        nearest.extend((at..self.releases.len()).find(is_final));
        nearest
    }
}
