//! Ties the notes that describe one change: pre-release copies and backports.

use rayon::prelude::*;

use super::{History, LinkedNote, LinkedRelease, NoteId, ReleaseId};
use crate::limits;
use crate::model::{Few, Note, PullRequest};
use crate::prefetch::prefetch;
use crate::text::{split_at_byte, stable_hash};

pub struct Change {
    /// Ascending.
    pub notes: Few<NoteId>,
    /// Whether any of its notes says so, since a `.0` often drops the mark.
    pub action_required: bool,
}

/// For each note, the first note of its change, and the first that PR numbers alone tie it to.
pub struct Ties {
    change: Vec<NoteId>,
    cluster: Vec<NoteId>,
}

/// How many neighbours in PR order a note's text is tried against: far more than a project has branches.
const NEAREST: usize = 24;

/// Union-find, with each set's members on a ring.
struct Sets {
    parent: Vec<NoteId>,
    next: Vec<NoteId>,
    size: Vec<usize>,
}

impl Sets {
    fn root(&mut self, mut note: NoteId) -> NoteId {
        while self.parent[note] != note {
            self.parent[note] = self.parent[self.parent[note]];
            note = self.parent[note];
        }
        note
    }

    fn join(&mut self, a: NoteId, b: NoteId) {
        let (a, b) = (self.root(a), self.root(b));
        let size = self.size[a] + self.size[b];
        if a != b && size <= limits::NOTES_IN_A_CHANGE {
            self.size[a.min(b)] = size;
            self.parent[a.max(b)] = a.min(b);
            self.next.swap(a, b);
        }
    }

    fn join_all(&mut self, copies: &[Keyed]) {
        copies.windows(2).for_each(|pair| self.join(pair[0].note, pair[1].note));
    }

    fn members(&self, first: NoteId) -> impl Iterator<Item = NoteId> + Clone {
        std::iter::successors(Some(first), move |&note| Some(self.next[note]).filter(|&next| next != first))
    }

    fn roots(&mut self) -> Vec<NoteId> {
        (0..self.parent.len()).map(|note| self.root(note)).collect()
    }
}

/// A note under a key that it may share with others. Sorts by key, then ancestors first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Keyed {
    key: u64,
    order: usize,
    note: NoteId,
    release: ReleaseId,
}

/// A PR of another repository is not ours of the same number.
fn pr_key(pr: &PullRequest, home: Option<&str>) -> u64 {
    let foreign = pr.url.as_deref().and_then(repository_in).filter(|&repository| Some(repository) != home);
    stable_hash(pr.number.to_le_bytes()) ^ u64::from(pr.is_merge_request) ^ foreign.map_or(0, stable_hash)
}

/// The `b` of `https://host/a/b`.
pub fn repository_in(url: &str) -> Option<&str> {
    let rest = &url[memchr::memchr_iter(b'/', url.as_bytes()).nth(3)? + 1..];
    Some(split_at_byte(rest, b'/').map_or(rest, |(name, _)| name))
}

pub fn tie(
    notes: &[&Note],
    release_of: &[Option<ReleaseId>],
    releases: &[LinkedRelease],
    history: &History,
    home: Option<&str>,
) -> Ties {
    let (mut by_pr, mut by_text) = (Vec::with_capacity(notes.len()), Vec::with_capacity(notes.len()));
    for (note, (source, release)) in notes.iter().zip(release_of).enumerate() {
        notes.get(note + 4).and_then(|ahead| ahead.credits.prs.first()?.url.as_deref()).into_iter().for_each(prefetch);
        let Some(release) = *release else { continue };
        // A revert is never a copy of what it undoes.
        let copy = |key| Keyed {
            key: if source.is_revert { stable_hash(u64::to_le_bytes(key)) } else { key },
            order: history.order(release),
            note,
            release,
        };
        let credits = &source.credits;
        by_pr.extend(credits.prs.iter().map(|pr| copy(pr_key(pr, home))));
        by_pr.extend(
            credits
                .commits
                .iter()
                .filter(|_| credits.prs.is_empty())
                .map(|commit| copy(stable_hash(&commit.hash[..commit.hash.len().min(7)]))),
        );
        by_text.extend(source.wording.map(copy));
    }
    by_pr.par_sort_unstable();
    by_text.par_sort_unstable();

    let mut sets =
        Sets { parent: (0..notes.len()).collect(), next: (0..notes.len()).collect(), size: vec![1; notes.len()] };
    let same_cycle = |a: &Keyed, b: &Keyed| releases[a.release].cycle == releases[b.release].cycle;
    for copies in by_pr.chunk_by_mut(|a, b| a.key == b.key).filter(|copies| copies.len() > 1) {
        sets.join_all(on_branches(copies, history));
        copies.sort_unstable_by_key(|copy| copy.note);
        for cycle in copies.chunk_by(same_cycle).filter(|cycle| cycle[0].release != cycle[cycle.len() - 1].release) {
            sets.join_all(cycle);
        }
        let text = |copy: &Keyed| notes[copy.note].wording.ok_or(&notes[copy.note].text);
        copies.sort_by_key(text);
        copies.chunk_by(|a, b| text(a) == text(b)).for_each(|same| sets.join_all(same));
    }
    let cluster = sets.roots();

    let mut candidates: Vec<(u64, NoteId, NoteId)> = Vec::new();
    let number = |note: NoteId| notes[note].credits.prs.first().map(|pr| pr.number);
    for copies in by_text.chunk_by(|a, b| a.key == b.key).filter(|copies| copies.len() > 1) {
        // A project that cites no PRs still repeats its pre-releases in the final one.
        for pair in
            copies.windows(2).filter(|pair| same_cycle(&pair[0], &pair[1]) && pair[0].release != pair[1].release)
        {
            if pair.iter().any(|copy| number(copy.note).is_none()) {
                sets.join(pair[0].note, pair[1].note);
            }
        }
        let mut branched: Vec<_> =
            on_branches(copies, history).iter().map(|copy| (number(copy.note), cluster[copy.note])).collect();
        branched.sort_unstable();
        branched.dedup();
        for (at, &(own, a)) in branched.iter().enumerate() {
            let distance = |other: Option<u64>| own.zip(other).map_or(u64::MAX, |(a, b)| a.abs_diff(b));
            candidates.extend(branched[at + 1..].iter().take(NEAREST).map(|&(other, b)| (distance(other), a, b)));
        }
    }
    candidates.sort_unstable();
    for (_, a, b) in candidates {
        if sets.root(a) != sets.root(b) && are_parallel(&sets, a, b, release_of, history) {
            sets.join(a, b);
        }
    }
    Ties { change: sets.roots(), cluster }
}

/// Leaves out the leading copies that are ancestors of all the rest. Each one that remains has
/// another that is in no history with it, and those pairs connect them all.
fn on_branches<'a>(copies: &'a [Keyed], history: &History) -> &'a [Keyed] {
    let last = copies[copies.len() - 1].release;
    &copies[copies.iter().take_while(|copy| history.has(last, copy.release)).count()..]
}

/// A fix can land twice, so text alone never joins two notes of one history.
fn are_parallel(sets: &Sets, a: NoteId, b: NoteId, release_of: &[Option<ReleaseId>], history: &History) -> bool {
    let releases = |first| sets.members(first).filter_map(|note| release_of[note]);
    releases(a).all(|one| releases(b).all(|other| !history.is_one_history(one, other)))
}

/// The changes, and each note's.
pub fn collect(ties: &Ties, sources: &[&Note], notes: &mut [LinkedNote]) -> (Vec<Change>, Vec<usize>) {
    let (mut changes, mut change_ids) = (Vec::new(), vec![0; notes.len()]);
    for (id, (&first, source)) in ties.change.iter().zip(sources).enumerate() {
        if first == id {
            change_ids[id] = changes.len();
            changes.push(Change { notes: Few::new(), action_required: false });
        }
        (change_ids[id], notes[id].cluster) = (change_ids[first], ties.cluster[id]);
        let change = &mut changes[change_ids[id]];
        change.notes.push(id);
        change.action_required |= source.action_required;
    }
    (changes, change_ids)
}
