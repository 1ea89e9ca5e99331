//! CVEs: their advisories, their mentions, and the releases that fix them.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::{Coverage, LinkedRelease, NoteId, Project, ReleaseId};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits;
use crate::model::{Advisory, Body, Item, Version};
use crate::parse::cve_ids;
use crate::prefetch::prefetch;

pub struct Cve {
    pub id: String,
    /// The copy in the highest release, and that release. Its `fixed` gathers all copies' lists.
    pub advisory: Option<(Advisory, Option<ReleaseId>)>,
    /// In ascending order of release.
    pub mentions: Vec<Mention>,
    pub coverage: Coverage,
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
        let fixed = &self.facts()?.fixed;
        fixed.binary_search_by_key(&version.line_key(), Version::line_key).ok().map(|at| &fixed[at])
    }
}

fn sort_key(id: &str) -> (&str, usize, &str) {
    (id.get(..8).unwrap_or(id), id.len(), id)
}

/// Sorted by year and number.
pub fn collect(bodies: &[(Option<ReleaseId>, &Body)], releases: &[LinkedRelease]) -> Result<Vec<Cve>> {
    let mut by_id: HashMap<&str, Cve> = HashMap::default();
    let new = |id: &str| Cve {
        id: id.to_owned(),
        advisory: None,
        mentions: Vec::new(),
        coverage: Coverage::new(None, releases),
    };
    let mut first_note = 0;
    for &(release, body) in bodies {
        body.notes.iter().for_each(|note| prefetch(note.text.as_str()));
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
            if let Some((mut earlier, _)) = cve.advisory.take() {
                earlier.fixed.append(&mut merged.fixed);
                merged.fixed = earlier.fixed;
                merged.severity = merged.severity.or(earlier.severity);
                merged.score = merged.score.or(earlier.score);
                if merged.affected.is_empty() {
                    merged.affected = earlier.affected;
                }
            }
            cve.advisory = Some((merged, release));
        }
        first_note += body.notes.len();
    }
    let mut cves: Vec<Cve> = by_id.into_values().collect();
    cves.sort_unstable_by(|a, b| sort_key(&a.id).cmp(&sort_key(&b.id)));
    for cve in &mut cves {
        let Some((advisory, release)) = &mut cve.advisory else { continue };
        advisory.fixed.sort();
        advisory.fixed.dedup_by_key(|fixed| fixed.line_key());
        if advisory.fixed.len() > limits::LINES_WITH_A_FIX {
            let origin = bodies[release.unwrap_or(releases.len())].1.sections[advisory.sections.start].origin.clone();
            let message = format!("{} is fixed in more than {} lines", cve.id, limits::LINES_WITH_A_FIX);
            return Err(Diagnostic::error(message).at(origin).help("name only the lines that needed the fix"));
        }
        cve.coverage = Coverage::new(Some(advisory), releases);
    }
    Ok(cves)
}

/// Each release that names a CVE with that CVE, in order of release.
pub fn mentions(cves: &[Cve]) -> Vec<(ReleaseId, usize)> {
    let of =
        |(id, cve): (usize, &Cve)| cve.mentions.iter().filter_map(|one| Some((one.release?, id))).collect::<Vec<_>>();
    let mut all: Vec<_> = cves.iter().enumerate().flat_map(of).collect();
    all.sort_unstable();
    all.dedup();
    all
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

    pub(super) fn cves_named_by(&self, release: ReleaseId) -> impl Iterator<Item = usize> {
        let from = &self.mentions[self.mentions.partition_point(|&(other, _)| other < release)..];
        from.iter().take_while(move |&&(other, _)| other == release).map(|&(_, cve)| cve)
    }

    pub fn cves_fixed_in_line(&self, line: usize) -> impl DoubleEndedIterator<Item = usize> {
        self.cves_fixed(self.version(self.lines[line].releases.start), Ordering::Less..=Ordering::Greater)
    }

    /// What to say of a CVE that is open after an upgrade.
    pub fn status_of_open(&self, cve: usize, from: ReleaseId, to: ReleaseId) -> String {
        let lead = if self.has_fix(from, cve) { "Reopened by this upgrade" } else { "Open" };
        match self.cves[cve].fix_in_line_of(self.version(to)) {
            Some(fix) => format!("{lead} until {fix}."),
            None => format!("{lead}; the advisory names no fix in this line."),
        }
    }

    pub fn cve_named(&self, id: &str) -> Option<usize> {
        self.cves.binary_search_by(|cve| sort_key(&cve.id).cmp(&sort_key(id))).ok()
    }
}
