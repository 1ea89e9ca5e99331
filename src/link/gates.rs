//! Which notes are about which feature gate.

use rayon::prelude::*;

use super::groups::Names;
use super::{NoteId, Topic};
use crate::model::Note;
use crate::parse::speaks_of_gates;
use crate::text::find_byte;

/// A name that is seldom called a gate is also a type or product, like `EndpointSlice`. Only from
/// this share upwards does a bare mention count.
const UNAMBIGUOUS_SHARE: f64 = 0.5;

pub fn collect(notes: &[&Note]) -> Vec<Topic> {
    let names = Names::new(notes.iter().flat_map(|note| &note.gates).map(String::as_str), str::to_lowercase);
    if names.topics.is_empty() {
        return Vec::new();
    }
    let mentions: Vec<(usize, NoteId, bool)> = notes
        .par_iter()
        .enumerate()
        .flat_map_iter(|(id, note)| {
            let names = &names;
            capitalised_words(&note.text).filter_map(move |(before, word, after)| {
                let gate = names.id(word)?;
                let is_declared = note.gates.binary_search_by(|declared| declared.as_str().cmp(word)).is_ok();
                Some((gate, id, is_declared || speaks_of_gates(before, after)))
            })
        })
        .collect();

    let mut by_gate: Vec<Vec<(NoteId, bool)>> = vec![Vec::new(); names.topics.len()];
    for (gate, note, is_explicit) in mentions {
        match by_gate[gate].last_mut().filter(|(last, _)| *last == note) {
            Some((_, was_explicit)) => *was_explicit |= is_explicit,
            None => by_gate[gate].push((note, is_explicit)),
        }
    }
    let mut gates = names.topics;
    for (gate, mentions) in gates.iter_mut().zip(by_gate) {
        let explicit = mentions.iter().filter(|(_, is_explicit)| *is_explicit).count();
        let is_unambiguous = explicit as f64 >= UNAMBIGUOUS_SHARE * mentions.len() as f64;
        gate.notes = mentions
            .into_iter()
            .filter(|&(_, is_explicit)| is_explicit || is_unambiguous)
            .map(|(note, _)| note)
            .collect();
    }
    gates.retain(|gate| !gate.notes.is_empty());
    gates
}

/// Each word that starts with a capital, with the text before and after it. `spec.Field` is no word.
fn capitalised_words(text: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    let bytes = text.as_bytes();
    let mut end = 0;
    let words = std::iter::from_fn(move || {
        let start = end + find_byte(&bytes[end..], |b| b.is_ascii_uppercase())?;
        end = start + bytes[start..].iter().take_while(|b| b.is_ascii_alphanumeric()).count();
        Some((&text[..start], &text[start..end], &text[end..]))
    });
    words.filter(|(before, ..)| !before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '.'))
}
