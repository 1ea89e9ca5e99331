//! The inverted index, cut into shards by term so that a prefix lies in one or a few.

use super::documents::Document;
use super::inverted::Inverted;
use super::tokens::Tokeniser;
use crate::site::api;

const SHARD_BYTES: usize = 10_000;

/// Each shard's first term, and its JSON.
pub fn shards(documents: &[Document]) -> Vec<(String, Vec<u8>)> {
    let mut index = Inverted::expecting(2 * documents.len());
    for (id, document) in documents.iter().enumerate() {
        documents[id + 1..].iter().zip(1..=3).for_each(|(next, distance)| next.prefetch(distance));
        document.terms(&mut Tokeniser::new(|term: &str, position| index.add(term, id, position)));
    }
    let mut terms: Vec<(&str, &str)> = index.terms().collect();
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
