//! Picks the notes that stand for a change, so that a list shows each change once.

use foldhash::{HashSet, HashSetExt};

use super::marks::Marks;
use super::{NoteId, Project, ReleaseId};

impl Project {
    /// Lower is better: a final release's edited wording, on the highest line, where it first came out.
    fn rank(&self, release: Option<ReleaseId>) -> (bool, isize, isize) {
        let Some(id) = release else { return (true, 1, 0) };
        let is_prerelease = self.releases[id].is_prerelease;
        let line = self.releases[id].line.map_or(0, |line| -1 - line as isize);
        (is_prerelease, line, if is_prerelease { -(id as isize) } else { id as isize })
    }

    /// The note that speaks for its whole change.
    pub fn representative(&self, change: usize) -> NoteId {
        let notes = self.changes[change].notes.iter().copied();
        notes.min_by_key(|&note| self.rank(self.notes[note].release)).expect("a change has a note")
    }

    /// How many changes some notes describe.
    pub fn count_changes(&self, notes: impl IntoIterator<Item = NoteId>) -> usize {
        Marks::with(self.changes.len(), |firsts| {
            let notes = notes.into_iter().enumerate();
            notes.filter(|&(at, note)| *firsts.or_insert(self.change_ids[note], at) == at).count()
        })
    }

    /// Of each change among `notes`, those of its best release. Keeps their order.
    pub fn once_each(&self, notes: &[NoteId]) -> Vec<NoteId> {
        let release = |note: NoteId| self.notes[note].release;
        let mut chosen = notes.to_vec();
        Marks::with(self.changes.len(), |bests| {
            for &note in notes {
                let best = bests.or_insert(self.change_ids[note], note);
                if *best != note && self.rank(release(note)) < self.rank(release(*best)) {
                    *best = note;
                }
            }
            chosen.retain(|&note| release(bests.get(self.change_ids[note])) == release(note));
        });
        self.without_repeats(chosen)
    }

    /// Drops a note that says just what an earlier one of its change does, as under a second kind.
    fn without_repeats(&self, mut notes: Vec<NoteId>) -> Vec<NoteId> {
        let statement = |note: NoteId| self.notes[note].statement;
        let mut others = HashSet::default();
        Marks::with(self.changes.len(), |firsts| {
            notes.retain(|&note| {
                let change = self.change_ids[note];
                let first = *firsts.or_insert(change, note);
                first == note || (statement(note) != statement(first) && others.insert((change, statement(note))))
            });
        });
        notes
    }

    /// Adds, where only another copy says that action is required, that copy.
    pub fn with_action_wording(&self, notes: Vec<NoteId>) -> Vec<NoteId> {
        let marked =
            notes.iter().filter(|&&note| self.change_of(note).action_required && self.source(note).action_required);
        let mut told: HashSet<usize> = marked.map(|&note| self.change_ids[note]).collect();
        let mut all = Vec::with_capacity(notes.len());
        for note in notes {
            all.push(note);
            if self.change_of(note).action_required && told.insert(self.change_ids[note]) {
                let marked =
                    self.change_of(note).notes.iter().copied().filter(|&copy| self.source(copy).action_required);
                let other = marked.min_by_key(|&copy| copy.abs_diff(note));
                all.extend(other.filter(|&copy| self.source(copy).text != self.source(note).text));
            }
        }
        all
    }

    /// What a range shows for the changes that a release lists: its own distinct notes, and the
    /// copies that alone ask for action or, among its pre-releases, alone name a PR.
    pub fn notes_for_ranges(&self, release: ReleaseId) -> Vec<NoteId> {
        let own = self.releases[release].notes.clone();
        let numbers = |note: NoteId| self.source(note).credits.prs.iter().map(|pr| pr.number);
        let (mut named, mut visited) = (HashSet::with_capacity(own.len()), HashSet::with_capacity(own.len()));
        named.extend(own.clone().flat_map(numbers));
        let mut notes = Vec::with_capacity(own.len());
        for note in self.without_repeats(own.clone().collect()) {
            notes.push(note);
            if visited.insert(self.change_ids[note]) {
                let copies = &self.change_of(note).notes;
                let earlier = copies[..copies.partition_point(|&copy| copy < own.start)].iter().rev();
                let in_cycle = |copy: &&NoteId| {
                    self.notes[**copy].release.is_some_and(|id| self.releases[id].cycle == self.releases[release].cycle)
                };
                notes.extend(
                    earlier
                        .take_while(in_cycle)
                        .filter(|&&copy| numbers(copy).filter(|&number| named.insert(number)).count() > 0),
                );
            }
        }
        self.with_action_wording(notes)
    }

    /// The other releases that have a note's change, each by its first copy there, highest last.
    pub fn also_in(&self, note: NoteId) -> impl Iterator<Item = (ReleaseId, NoteId)> {
        let own = self.notes[note].release;
        let copies = &self.change_of(note).notes;
        let mut at = 0;
        std::iter::from_fn(move || {
            let copy = *copies.get(at)?;
            let release = self.notes[copy].release;
            at += copies[at..].partition_point(|&same| self.notes[same].release == release);
            Some((release?, copy))
        })
        .filter(move |&(release, _)| Some(release) != own)
    }
}
