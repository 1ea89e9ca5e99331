//! Fetches the notes that a walk will come to, while it works on the one at hand.
//!
//! A walk names its next three notes with their distances. What is fetched at one distance holds the addresses for the next.

use super::{NoteId, Project};
use crate::prefetch::prefetch;

const COPIES: usize = 8;

impl Project {
    /// All that shows of a note.
    pub fn prefetch_note(&self, note: NoteId, distance: usize) {
        match distance {
            1 => {
                let source = self.source(note);
                prefetch(source.text.as_str());
                source.html.prefetch();
                source.credits.prs.iter().take(1).filter_map(|pr| pr.url.as_deref()).for_each(prefetch);
                self.first_copies(note).for_each(|copy| prefetch(&self.notes[copy]));
            }
            2 => {
                prefetch(self.source(note));
                prefetch(self.change_of(note));
            }
            _ => prefetch(&self.notes[note]),
        }
    }

    /// A note's text, and the credits of its copies.
    pub fn prefetch_change(&self, note: NoteId, distance: usize) {
        match distance {
            1 => prefetch(self.source(note).text.as_str()),
            2 => self.first_copies(note).for_each(|copy| prefetch(self.source(copy))),
            _ => self.first_copies(note).for_each(|copy| prefetch(&self.notes[copy])),
        }
    }

    fn first_copies(&self, note: NoteId) -> impl Iterator<Item = NoteId> {
        self.change_of(note).notes.iter().copied().take(COPIES)
    }
}
