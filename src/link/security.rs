//! CVEs: their advisories, their mentions, and which releases have the fix.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::{LinkedRelease, NoteId, Project, ReleaseId};
use crate::model::{Advisory, Body, Item, Version};
use crate::parse::cve_ids;

pub struct Cve {
    pub id: String,
    /// The copy in the highest release, and that release. Its `fixed` gathers all copies' lists.
    pub advisory: Option<(Advisory, Option<ReleaseId>)>,
    /// In ascending order of release.
    pub mentions: Vec<Mention>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Mention {
    pub release: Option<ReleaseId>,
    pub section: usize,
    /// None in prose or a heading.
    pub note: Option<NoteId>,
}

impl Cve {
    pub fn facts(&self) -> Option<&Advisory> {
        self.advisory.as_ref().map(|(advisory, _)| advisory)
    }

    /// The fixed release of a version's line.
    pub fn fix_in_line_of(&self, version: &Version) -> Option<&Version> {
        self.facts()?.fixed.iter().find(|fixed| fixed.line_key() == version.line_key())
    }

    pub fn is_fixed_in(&self, version: &Version) -> bool {
        let is_past_all = |highest: &Version| !version.is_prerelease() && version.line_key() > highest.line_key();
        self.fix_in_line_of(version).is_some_and(|fixed| fixed <= version)
            || self.facts().and_then(|facts| facts.fixed.last()).is_some_and(is_past_all)
    }

    /// What to say of a CVE that is open after an upgrade.
    pub fn status_in(&self, from: &Version, to: &Version) -> Option<String> {
        let lead = if self.is_fixed_in(from) { "Reopened by this upgrade" } else { "Open" };
        let end = self
            .fix_in_line_of(to)
            .map_or("; the advisory names no fix in this line".to_owned(), |fix| format!(" until {fix}"));
        self.is_open_in(to).then(|| format!("{lead}{end}."))
    }

    /// Not fixed and not open means unknown, never "not affected".
    pub fn is_open_in(&self, version: &Version) -> bool {
        let is_listed = self.facts().is_some_and(|facts| facts.affected.iter().any(|range| range.contains(version)));
        !self.is_fixed_in(version) && (is_listed || self.fix_in_line_of(version).is_some())
    }
}

fn sort_key(id: &str) -> (&str, usize, &str) {
    (id.get(..8).unwrap_or(id), id.len(), id)
}

/// Sorted by year and number.
pub fn collect(bodies: &[(Option<ReleaseId>, &Body)], releases: &[LinkedRelease]) -> Vec<Cve> {
    let mut by_id: HashMap<&str, Cve> = HashMap::default();
    let new = |id: &str| Cve { id: id.to_owned(), advisory: None, mentions: Vec::new() };
    let mut first_note = 0;
    for &(release, body) in bodies {
        for (index, section) in body.sections.iter().enumerate() {
            let heading = section.heading.iter().map(|heading| (heading.text.as_str(), None));
            let texts = section.items.iter().filter_map(|item| match item {
                Item::Prose { text, .. } => Some((text.as_str(), None)),
                Item::Note(note) => Some((body.notes[*note].text.as_str(), Some(first_note + note))),
                _ => None,
            });
            for (text, note) in heading.chain(texts) {
                for id in cve_ids(text) {
                    let mention = Mention { release, section: index, note };
                    let mentions = &mut by_id.entry(id).or_insert_with(|| new(id)).mentions;
                    if mentions.last() != Some(&mention) {
                        mentions.push(mention);
                    }
                }
            }
        }
        for advisory in &body.advisories {
            let cve = by_id.entry(&advisory.id).or_insert_with(|| new(&advisory.id));
            let mut merged = advisory.clone();
            merged.fixed.extend(release.filter(|_| advisory.fixed.is_empty()).map(|id| releases[id].version().clone()));
            // An advisory may leave out the `v` that the release has.
            for fixed in &mut merged.fixed {
                if let Ok(id) = releases.binary_search_by(|release| release.version().cmp(fixed)) {
                    fixed.clone_from(releases[id].version());
                }
            }
            if let Some((earlier, _)) = cve.advisory.take() {
                merged.fixed.extend(earlier.fixed);
                merged.severity = merged.severity.or(earlier.severity);
                merged.score = merged.score.or(earlier.score);
                if merged.affected.is_empty() {
                    merged.affected = earlier.affected;
                }
            }
            merged.fixed.sort();
            merged.fixed.dedup_by_key(|fixed| fixed.line_key());
            cve.advisory = Some((merged, release));
        }
        first_note += body.notes.len();
    }
    let mut cves: Vec<Cve> = by_id.into_values().collect();
    cves.sort_unstable_by(|a, b| sort_key(&a.id).cmp(&sort_key(&b.id)));
    cves
}

/// Each fixed release with its CVE, in version order.
pub fn fixes(cves: &[Cve]) -> Vec<(Version, usize)> {
    let of = |(id, cve): (usize, &Cve)| {
        cve.facts().iter().flat_map(|facts| &facts.fixed).map(|fixed| (fixed.clone(), id)).collect::<Vec<_>>()
    };
    let mut all: Vec<_> = cves.iter().enumerate().flat_map(of).collect();
    all.sort();
    all
}

impl Project {
    /// The CVEs whose fixed release is in a version's line and, compared with it, is `wanted`. In that release's order.
    fn cves_fixed(
        &self,
        version: &Version,
        wanted: RangeInclusive<Ordering>,
    ) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
        let place = |fixed: &Version| (fixed.line_key(), fixed.cmp(version));
        let start = self.fixes.partition_point(|(fixed, _)| place(fixed) < (version.line_key(), *wanted.start()));
        let end = self.fixes.partition_point(|(fixed, _)| place(fixed) <= (version.line_key(), *wanted.end()));
        self.fixes[start..end].iter().map(|&(_, cve)| cve)
    }

    pub fn cves_fixed_by(&self, release: ReleaseId) -> impl ExactSizeIterator<Item = usize> {
        self.cves_fixed(self.version(release), Ordering::Equal..=Ordering::Equal)
    }

    pub fn cves_fixed_later_in_line(
        &self,
        release: ReleaseId,
    ) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
        self.cves_fixed(self.version(release), Ordering::Greater..=Ordering::Greater)
    }

    pub fn cves_fixed_in_line(&self, line: usize) -> impl DoubleEndedIterator<Item = usize> {
        self.cves_fixed(self.version(self.lines[line].releases.start), Ordering::Less..=Ordering::Greater)
    }

    pub fn cve_named(&self, id: &str) -> Option<usize> {
        self.cves.binary_search_by(|cve| sort_key(&cve.id).cmp(&sort_key(id))).ok()
    }
}
