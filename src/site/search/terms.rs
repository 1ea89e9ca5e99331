//! The inverted index, cut into shards by term so that a prefix lies in one or a few.

use foldhash::{HashMap, HashMapExt};

use super::documents::Document;
use super::postings::Places;
use super::tokens::Tokeniser;
use crate::model::Name;
use crate::site::api;
use crate::text::stable_hash;

const SHARD_BYTES: usize = 10_000;

/// Each shard's first term, and its JSON.
pub fn shards(documents: &[Document]) -> Vec<(String, Vec<u8>)> {
    // The table is keyed by hash and holds only numbers, so that it stays in the processor's cache.
    let mut ids: HashMap<u64, usize> = HashMap::with_capacity(documents.len());
    let (mut names, mut places): (Vec<Name>, Vec<Places>) = Default::default();
    for (id, document) in documents.iter().enumerate() {
        document.terms(&mut Tokeniser::new(|term: &str, position| {
            let known = *ids.entry(stable_hash(term)).or_insert(names.len());
            if known == names.len() {
                names.push(term.into());
                places.push(Places::default());
            }
            places[known].push(id, position);
        }));
    }
    let mut terms: Vec<(&str, &str)> =
        names.iter().zip(&places).map(|(term, places)| (&**term, places.text())).collect();
    // The browser compares strings by UTF-16 units, which differs from this order only for characters that take two.
    terms.sort_by_cached_key(|&(term, _)| (leading_bytes(term), term));
    if terms.iter().any(|(term, _)| !term.is_ascii() && term.chars().any(|c| c.len_utf16() > 1)) {
        terms.sort_by(|(a, _), (b, _)| a.encode_utf16().cmp(b.encode_utf16()));
    }

    let mut size = 0;
    let shards = terms.chunk_by(|(term, places), (_, next)| {
        size += term.len() + places.len() + 8;
        // A common word starts a shard, so that its rarer neighbours do not have to load it.
        size + next.len() < SHARD_BYTES || std::mem::take(&mut size) == 0
    });
    let mut last = "";
    let shard = |terms: &[(&'_ str, &str)], last: &str| {
        let mut json = Vec::new();
        api::write(&mut json, &terms);
        (shortest_between(last, terms[0].0), json)
    };
    shards.map(|terms| shard(terms, std::mem::replace(&mut last, terms[terms.len() - 1].0))).collect()
}

/// Sorts as the text does, and spares most comparisons a look at it.
fn leading_bytes(text: &str) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|at| text.as_bytes().get(at).copied().unwrap_or(0)))
}

/// The shortest start of `first` that sorts after `last`.
fn shortest_between(last: &str, first: &str) -> String {
    let shared = last.chars().zip(first.chars()).take_while(|(a, b)| a == b).count();
    first.chars().take(shared + 1).collect()
}
