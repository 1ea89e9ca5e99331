//! The words that announce a list as reverted. Shown without them, its notes would say the opposite.

use super::lines::{Line, Shape};
use super::markdown::outside_code;
use crate::text::{is_one_of, words};

const LONGEST_LEAD_IN: usize = 200;
/// Before the verb, these make it advice or a denial. `t` is what is left of "can't".
const DOUBTS: &[&str] = &["not", "cannot", "never", "t", "can", "may", "how", "if"];

/// Where the verb is among the words.
fn verb(words: &[&str]) -> Option<usize> {
    (0..words.len()).find(|&at| {
        is_one_of(words[at], &["revert", "reverts", "reverted", "reverting", "rollbacks"])
            || (is_one_of(words[at], &["roll", "rolls", "rolled"])
                && words.get(at + 1).is_some_and(|next| next.eq_ignore_ascii_case("back")))
    })
}

/// "Reverts" and "Reverted changes", but not "Fixes and reverts".
pub fn is_heading(heading: &str) -> bool {
    let mut all: Vec<&str> = words(super::vocabulary::without_shortcode(heading)).take(4).collect();
    all.pop_if(|last| is_one_of(last, &["change", "changes", "commits", "features", "prs"]));
    verb(&all) == Some(0) && all[1..].iter().all(|word| word.eq_ignore_ascii_case("back"))
}

/// "This release reverts:" and "The following were rolled back."
pub fn announces(sentence: &str) -> bool {
    let all: Vec<&str> = outside_code(sentence).flat_map(words).collect();
    let points_down =
        sentence.trim_end_matches(['*', '_']).ends_with(':') || sentence.to_ascii_lowercase().contains("the following");
    let is_stated =
        |at: usize| !all[0].eq_ignore_ascii_case("to") && !all[..at].iter().any(|word| is_one_of(word, DOUBTS));
    points_down && verb(&all).is_some_and(is_stated)
}

/// A paragraph's last sentence, if it announces reverts.
pub fn lead_in(paragraph: &[Line]) -> Option<String> {
    paragraph.last().filter(|last| last.shape == Shape::Text)?;
    let text = paragraph.iter().map(|line| line.text).collect::<Vec<_>>().join(" ");
    let ends_sentence = |&(at, _): &(usize, &str)| !text[..at].ends_with("e.g") && !text[..at].ends_with("i.e");
    let sentence = &text[text.rmatch_indices(". ").find(ends_sentence).map_or(0, |(at, _)| at + 2)..];
    (sentence.len() <= LONGEST_LEAD_IN && announces(sentence)).then(|| sentence.to_owned())
}
