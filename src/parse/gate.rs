//! The names that a note calls feature gates.

use crate::text::{first_bytes, is_one_of, last_bytes, strip_prefix_ignore_case};

// A text need not have spaces, so the search for a word's end has a bound of its own.
const LIST_BYTES: usize = 2048;
const WORD_BYTES: usize = 64;

/// `InPlacePodResize` is; `GA`, `APIs` and `Removed` are not.
fn is_camel_case(word: &str) -> bool {
    let capitals = word.bytes().filter(u8::is_ascii_uppercase).count();
    word.starts_with(|c: char| c.is_ascii_uppercase())
        && word.bytes().all(|b| b.is_ascii_alphanumeric())
        && capitals >= 2
        && word.bytes().filter(u8::is_ascii_lowercase).count() >= 3
}

/// Each "feature gate" or "feature flag" in the text, as what stands before and after it.
fn phrases(text: &str) -> impl Iterator<Item = (&str, &str)> {
    memchr::memchr2_iter(b'f', b'F', text.as_bytes()).filter_map(|at| {
        let rest = strip_prefix_ignore_case(&text[at..], "feature")?;
        let rest = rest.strip_prefix([' ', '-']).unwrap_or(rest);
        let rest = strip_prefix_ignore_case(rest, "gate").or(strip_prefix_ignore_case(rest, "flag"))?;
        let rest = rest.strip_prefix(['s', 'd']).unwrap_or(rest);
        let is_whole = !text[..at].ends_with(char::is_alphanumeric) && !rest.starts_with(char::is_alphanumeric);
        is_whole.then(|| (last_bytes(&text[..at], LIST_BYTES), first_bytes(rest, LIST_BYTES)))
    })
}

/// The names in a list such as `A, B and C`, read away from the phrase.
fn listed<'a>(words: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
    let mut has_name = false;
    let mut may_go_on = true;
    words
        .filter(|word| !word.is_empty())
        .take(64)
        .map_while(move |word| {
            let name = word
                .split('=')
                .find(|part| !part.is_empty())
                .unwrap_or_default()
                .trim_matches(|c: char| !c.is_alphanumeric());
            if is_camel_case(name) && may_go_on {
                has_name = true;
                may_go_on = !word.ends_with(['.', ':', ';']);
                return Some(Some(name));
            }
            let skippable: &[&str] =
                if has_name { &["and", "or", ""] } else { &["alpha", "beta", "named", "called", ""] };
            is_one_of(name, skippable).then_some(None)
        })
        .flatten()
}

/// Sorted.
pub fn declared(text: &str) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for (before, after) in phrases(text) {
        let ends_clause = |text: &str| text.trim_end().ends_with(['.', ':', ';', ',']);
        let known = names.len();
        if !ends_clause(before) {
            // Read backwards, a word that ends a sentence is outside the list.
            names.extend(
                listed(before.rsplit([' ', ',']).take_while(|word| !word.ends_with(['.', ':', ';'])))
                    .map(str::to_owned),
            );
        }
        if names.len() == known && !after.starts_with(['.', ',', ';', ')']) {
            names.extend(listed(after.split([' ', ','])).map(str::to_owned));
        }
    }
    names.sort_unstable();
    names.dedup();
    names
}

/// Whether the text around a name speaks of it as a gate or feature, and not as the type of that name.
pub fn speaks_of_gates(before: &str, after: &str) -> bool {
    let is_telling = |word: &str| {
        is_one_of(
            word.trim_matches(|c: char| !c.is_alphabetic()),
            &["feature", "features", "gate", "gates", "featuregate", "feature-gate"],
        )
    };
    after.starts_with("=true")
        || after.starts_with("=false")
        || first_bytes(after, WORD_BYTES).split_whitespace().take(1).any(is_telling)
        || last_bytes(before, WORD_BYTES).split_whitespace().rev().take(1).any(is_telling)
}
