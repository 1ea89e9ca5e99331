//! What changes between two releases. `templates/assets/range.js` repeats the walk in the browser,
//! on data made here, and a test holds the two equal.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::{NoteId, Project, ReleaseId};
use crate::model::{DependencyChange, Kind};

pub struct Comparison {
    pub from: ReleaseId,
    pub to: ReleaseId,
    /// The final releases passed, oldest first.
    pub releases: Vec<ReleaseId>,
    /// In order of release.
    pub notes: Vec<Passed>,
    pub lost: Vec<Lost>,
    /// Indexes into [`Project::cves`].
    pub cves_fixed: Vec<usize>,
    pub cves_open: Vec<usize>,
    pub cves_mentioned: Vec<usize>,
    pub dependencies: Vec<DependencyChange>,
}

pub struct Passed {
    pub note: NoteId,
    /// The release that it is shown under.
    pub release: ReleaseId,
    /// The final release does not repeat it, so it may have been reverted.
    pub only_in_prerelease: bool,
    pub already_have: bool,
}

pub struct Lost {
    pub note: NoteId,
    pub restored_in: ReleaseId,
}

/// Any of the groups, and any of the kinds. An empty list lets all through.
#[derive(Default)]
pub struct Filter {
    pub groups: Vec<usize>,
    pub kinds: Vec<Kind>,
}

/// A comparison's notes in the order in which they are shown.
pub struct Parts<'a> {
    /// Even those that FROM already has.
    pub action: Vec<&'a Passed>,
    pub by_kind: BTreeMap<Kind, Vec<&'a Passed>>,
    pub already_have: Vec<&'a Passed>,
}

impl Comparison {
    pub fn parts(&self, project: &Project) -> Parts<'_> {
        let mut parts = Parts { action: Vec::new(), by_kind: BTreeMap::new(), already_have: Vec::new() };
        for passed in &self.notes {
            match (project.change_of(passed.note).action_required, passed.already_have) {
                (true, _) => parts.action.push(passed),
                (false, true) => parts.already_have.push(passed),
                (false, false) => parts.by_kind.entry(project.notes[passed.note].kind).or_default().push(passed),
            }
        }
        parts
    }

    /// The patch that restores everything lost.
    pub fn restores_all(&self) -> Option<ReleaseId> {
        self.lost.iter().map(|lost| lost.restored_in).max()
    }

    pub fn narrow(&mut self, project: &Project, filter: &Filter) {
        let passes = |note: NoteId| {
            let note = &project.notes[note];
            (filter.groups.is_empty() || note.groups.iter().any(|group| filter.groups.contains(group)))
                && (filter.kinds.is_empty() || filter.kinds.contains(&note.kind))
        };
        self.notes.retain(|passed| passes(passed.note));
        self.lost.retain(|lost| passes(lost.note));
    }
}

impl Project {
    pub fn compare(&self, from: ReleaseId, to: ReleaseId) -> Comparison {
        self.compare_with_cves(from, to, &Vec::from_iter(0..self.cves.len()))
    }

    /// Only `cves` are tried for being fixed or open.
    pub fn compare_with_cves(&self, from: ReleaseId, to: ReleaseId, cves: &[usize]) -> Comparison {
        let (range, left_behind) = (self.history.only_in(to, from), self.history.only_in(from, to));
        let mentioned: BTreeSet<usize> = range.iter().flat_map(|&id| self.cves_named_by(id)).collect();
        // A final release counts its modules from the last final one, even when FROM is its pre-release.
        let own_prereleases = (0..=from).rev().take_while(|&id| {
            self.version(from).is_prerelease() && self.releases[id].cycle == self.releases[from].cycle
        });
        let mut own: Vec<ReleaseId> = own_prereleases.chain(left_behind.iter().copied()).collect();
        own.sort_unstable();
        Comparison {
            from,
            to,
            releases: range.iter().copied().filter(|&id| !self.version(id).is_prerelease()).collect(),
            notes: self.passed(from, to, &range),
            lost: self.lost(to, &left_behind),
            cves_fixed: cves.iter().copied().filter(|&cve| self.has_fix(to, cve) && !self.has_fix(from, cve)).collect(),
            cves_open: cves.iter().copied().filter(|&cve| self.is_open(to, cve)).collect(),
            cves_mentioned: mentioned
                .into_iter()
                .filter(|&cve| !self.has_fix(to, cve) && !self.is_open(to, cve))
                .collect(),
            dependencies: self.net_dependencies(&own, &range),
        }
    }

    fn releases_with(&self, note: NoteId) -> impl Iterator<Item = ReleaseId> {
        self.change_of(note).notes.iter().filter_map(|&copy| self.notes[copy].release)
    }

    fn passed(&self, from: ReleaseId, to: ReleaseId, range: &[ReleaseId]) -> Vec<Passed> {
        // A change goes to the first that lists it: the finals, then each one's pre-releases from the newest back.
        let (mut finals, mut prereleases) = (Vec::new(), Vec::new());
        for hop in range.split_inclusive(|&id| !self.version(id).is_prerelease()) {
            match hop.split_last().filter(|(last, _)| !self.version(**last).is_prerelease()) {
                Some((&last, before)) => {
                    finals.push((last, last));
                    prereleases.extend(before.iter().rev().map(|&listing| (listing, last)));
                }
                None => prereleases.extend(hop.iter().map(|&listing| (listing, listing))),
            }
        }
        let mut claimed: HashMap<usize, (ReleaseId, bool)> = HashMap::default();
        let mut passed = Vec::new();
        for (listing, release) in finals.into_iter().chain(prereleases) {
            let is_prerelease = self.version(listing).is_prerelease();
            for note in self.notes_for_ranges(listing) {
                let had = || {
                    self.releases_with(note)
                        .any(|other| self.history.has(from, other) && (is_prerelease || !self.history.has(to, other)))
                };
                let (owner, already_have) = *claimed.entry(self.change_ids[note]).or_insert_with(|| (listing, had()));
                if owner == listing {
                    passed.push(Passed { note, release, only_in_prerelease: listing != release, already_have });
                }
            }
        }
        passed.sort_by_key(|passed| passed.release);
        passed
    }

    fn lost(&self, to: ReleaseId, left_behind: &[ReleaseId]) -> Vec<Lost> {
        let mut seen = HashSet::default();
        let notes = left_behind.iter().flat_map(|&id| self.releases[id].notes.clone());
        let lost = notes.filter(|&note| seen.insert(self.change_ids[note])).filter_map(|note| {
            (!self.releases_with(note).any(|other| self.history.has(to, other))).then_some(())?;
            let later = self
                .releases_with(note)
                .find(|&other| other > to && self.releases[other].line == self.releases[to].line)?;
            Some(Lost { note, restored_in: self.releases[later].cycle })
        });
        lost.collect()
    }
}
