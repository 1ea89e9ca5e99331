//! Which release follows which. Each has one `previous`, so the releases form a tree.

use std::ops::Range;
use std::sync::Arc;

use super::{Line, LinkedRelease, ReleaseId};

pub struct History {
    previous: Vec<Option<ReleaseId>>,
    /// Each release's place in a depth-first walk, up to that of its last descendant.
    descendants: Vec<Range<usize>>,
}

impl History {
    pub(super) fn new(releases: &[LinkedRelease], lines: &[Line]) -> Self {
        let mut previous: Vec<Option<ReleaseId>> = (0..releases.len()).map(|id| id.checked_sub(1)).collect();
        let has_own_file = own_files(releases, lines);
        // The releases that no higher version is dated as early as. Their dates ascend.
        let mut earliest: Vec<ReleaseId> = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let first = &releases[line.releases.start];
            let named = || {
                let since = first.source.since.as_ref().filter(|since| since.is_final())?;
                releases[..line.releases.start].binary_search_by(|release| release.version().cmp(since)).ok()
            };
            let branched = || {
                let before = index.checked_sub(1).filter(|&before| has_own_file[before] && has_own_file[index])?;
                lines[before].releases.clone().find(|&id| releases[id].version().is_final())
            };
            let by_date = || {
                let count = earliest.partition_point(|&id| first.date.is_none() || releases[id].date <= first.date);
                // If all lower versions are dated later, the dates are wrong, not the versions.
                count.checked_sub(1).map(|at| earliest[at]).or(line.releases.start.checked_sub(1))
            };
            previous[line.releases.start] = named().or_else(branched).or_else(by_date);
            for id in line.releases.clone() {
                earliest.truncate(earliest.partition_point(|&lower| releases[lower].date < releases[id].date));
                earliest.push(id);
            }
        }
        Self { descendants: walk(&previous), previous }
    }

    pub fn previous(&self, release: ReleaseId) -> Option<ReleaseId> {
        self.previous[release]
    }

    /// Whether `earlier` is `release` or one of its ancestors.
    pub fn has(&self, release: ReleaseId, earlier: ReleaseId) -> bool {
        self.descendants[earlier].contains(&self.descendants[release].start)
    }

    /// Whether either of two releases descends from the other.
    pub fn is_one_history(&self, a: ReleaseId, b: ReleaseId) -> bool {
        self.has(a, b) || self.has(b, a)
    }

    /// Sorts every release before its descendants, and those next to each other.
    pub(super) fn order(&self, release: ReleaseId) -> usize {
        self.descendants[release].start
    }

    /// The history of `release` less that of `other`, newest first.
    pub(super) fn back_from(&self, release: ReleaseId, other: ReleaseId) -> impl Iterator<Item = ReleaseId> {
        std::iter::successors(Some(release), |&id| self.previous[id]).take_while(move |&id| !self.has(other, id))
    }

    /// The same, oldest first.
    pub fn only_in(&self, release: ReleaseId, other: ReleaseId) -> Vec<ReleaseId> {
        let mut path: Vec<ReleaseId> = self.back_from(release, other).collect();
        path.reverse();
        path
    }
}

/// For each line, whether one file holds all of it and nothing else, as with release branches.
fn own_files(releases: &[LinkedRelease], lines: &[Line]) -> Vec<bool> {
    let file_of = |release: &LinkedRelease| Arc::as_ptr(&release.source.origin.file);
    let mut sizes: foldhash::HashMap<_, usize> = foldhash::HashMap::default();
    releases
        .iter()
        .filter(|release| release.line.is_some())
        .for_each(|release| *sizes.entry(file_of(release)).or_default() += 1);
    let is_own = |line: &Line| {
        let own = &releases[line.releases.clone()];
        own.iter().all(|release| file_of(release) == file_of(&own[0])) && sizes[&file_of(&own[0])] == own.len()
    };
    lines.iter().map(is_own).collect()
}

/// `previous` always has a lower id, so two passes do the work of a recursive walk.
fn walk(previous: &[Option<ReleaseId>]) -> Vec<Range<usize>> {
    let mut sizes = vec![1; previous.len()];
    for (id, parent) in previous.iter().enumerate().rev() {
        if let Some(parent) = *parent {
            sizes[parent] += sizes[id];
        }
    }
    let (mut next_root, mut next_child) = (0, vec![0; previous.len()]);
    let place = |(id, parent): (usize, &Option<ReleaseId>)| {
        let free = parent.map_or(&mut next_root, |parent| &mut next_child[parent]);
        let start = std::mem::replace(free, *free + sizes[id]);
        next_child[id] = start + 1;
        start..start + sizes[id]
    };
    previous.iter().enumerate().map(place).collect()
}
