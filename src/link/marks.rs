//! A number for each change that a walk over some notes has met. Pages make many short walks, so the table is kept.

use std::cell::RefCell;

#[derive(Default)]
pub struct Marks {
    /// By change: the walk that last met it, and its number.
    table: Vec<(usize, usize)>,
    walk: usize,
}

impl Marks {
    /// Lends the thread's own, with no change met yet. Walks do not nest.
    pub fn with<T>(changes: usize, walk: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static MARKS: RefCell<Marks> = RefCell::default());
        MARKS.with_borrow_mut(|marks| {
            marks.table.resize(marks.table.len().max(changes), (0, 0));
            marks.walk += 1;
            walk(marks)
        })
    }

    /// The number of a change that was met.
    pub fn get(&self, change: usize) -> usize {
        self.table[change].1
    }

    /// A change's number, which is `first` if it has none yet.
    pub fn or_insert(&mut self, change: usize, first: usize) -> &mut usize {
        let (walk, number) = &mut self.table[change];
        if std::mem::replace(walk, self.walk) != self.walk {
            *number = first;
        }
        number
    }
}
