//! Gathers the places where each term stands.

use foldhash::{HashMap, HashMapExt};

use super::postings::Places;
use crate::model::Name;
use crate::prefetch::prefetch;
use crate::text::stable_hash;

/// So many terms are looked up in one go, so that the processor can wait for all their entries at once.
const BATCH: usize = 64;

#[derive(Default)]
pub struct Inverted {
    /// By a term's hash, so that a look-up need not fetch the term to compare it.
    ids: HashMap<u64, usize>,
    names: Vec<Name>,
    places: Vec<Places>,
    waiting: Vec<Occurrence>,
}

struct Occurrence {
    hash: u64,
    term: Name,
    document: usize,
    position: usize,
}

impl Inverted {
    pub fn expecting(terms: usize) -> Self {
        Self { ids: HashMap::with_capacity(terms), ..Self::default() }
    }

    /// Documents, and the positions within one, must come in ascending order.
    pub fn add(&mut self, term: &str, document: usize, position: usize) {
        self.waiting.push(Occurrence { hash: stable_hash(term), term: term.into(), document, position });
        if self.waiting.len() == BATCH {
            self.record_waiting();
        }
    }

    /// Each term with its places, in no order.
    pub fn terms(&mut self) -> impl Iterator<Item = (&str, &str)> {
        self.record_waiting();
        self.names.iter().zip(&self.places).map(|(term, places)| (term.as_str(), places.text()))
    }

    fn record_waiting(&mut self) {
        let mut ids = [0; BATCH];
        for (id, found) in ids.iter_mut().zip(&self.waiting) {
            *id = *self.ids.entry(found.hash).or_insert(self.names.len());
            if *id == self.names.len() {
                self.names.push(found.term.clone());
                self.places.push(Places::default());
            }
            prefetch(&self.places[*id]);
        }
        for (id, found) in ids.into_iter().zip(self.waiting.drain(..)) {
            self.places[id].push(found.document, found.position);
        }
    }
}
