//! The words within a note that say whether action is required.

use super::markdown::outside_code;
use crate::text::{first_bytes, is_one_of, last_bytes, slug, strip_prefix_ignore_case, strip_suffix_ignore_case};

/// Whether the text says "action required" or "BREAKING CHANGE", and does not deny it.
pub fn is_required(text: &str) -> bool {
    let marks_action = memchr::memchr2_iter(b'q', b'Q', text.as_bytes()).any(|at| {
        let marker = || {
            strip_prefix_ignore_case(&text[at..], "quired")?;
            let before = strip_suffix_ignore_case(&text[..at], "re")?.strip_suffix([' ', '_', '-'])?;
            let before = strip_suffix_ignore_case(before, "action").or(strip_suffix_ignore_case(before, "actions"))?;
            (!before.ends_with(char::is_alphanumeric)).then_some(before)
        };
        marker().is_some_and(|before| !is_denied(last_bytes(before, 40)))
    });
    let marks_break = memchr::memchr2_iter(b'K', b'k', text.as_bytes()).any(|at| {
        let (before, after) = text.split_at(at);
        let shouted = before.strip_suffix("BREA").filter(|_| after.starts_with("KING"));
        let bracketed = || {
            strip_suffix_ignore_case(before, "brea").filter(|before| {
                before.ends_with(['(', '['])
                    && ["king)", "king]", "king change)", "king change]"].iter().any(|end| after.starts_with(end))
            })
        };
        shouted.or_else(bracketed).is_some_and(|before| !is_denied(last_bytes(before, 12)))
    });
    marks_action || marks_break
}

/// "No action required" excuses a note in an urgent section only when it is said first, and so of everyone.
pub fn opens_with_no_action(text: &str) -> bool {
    let opening = slug(first_bytes(text, 24));
    ["no-action", "no-user-action"].iter().any(|phrase| opening.starts_with(phrase))
}

/// Whether a note's Markdown has a mark that counts only outside code.
pub fn is_marked(source: &str) -> bool {
    // One look at the whole text rules out nearly every note.
    (source.contains("reaking") || says_semver_major(source))
        && outside_code(source).any(|text| stresses_breaking(text) || says_semver_major(text))
}

fn says_semver_major(text: &str) -> bool {
    memchr::memchr2_iter(b'J', b'j', text.as_bytes()).any(|at| {
        let is_opened =
            strip_suffix_ignore_case(&text[..at], "semver-ma").is_some_and(|before| before.ends_with(['(', '[']));
        is_opened
            && strip_prefix_ignore_case(&text[at..], "jor").is_some_and(|after| after.starts_with([')', ']', '\\']))
    })
}

/// `**breaking**`, or "a _breaking change_".
fn stresses_breaking(source: &str) -> bool {
    let is_stressed = |(at, word): (usize, &str)| {
        let opened = source[..at].strip_suffix(['b', 'B'])?;
        let before = opened.strip_suffix(['*', '_'])?;
        let before = before.strip_suffix(['*', '_']).unwrap_or(before);
        let after = &source[at + word.len()..];
        let after = strip_prefix_ignore_case(after, " change").unwrap_or(after);
        let is_closed = after.strip_prefix([':', '!']).unwrap_or(after).starts_with(['*', '_']);
        (is_closed && !before.ends_with(char::is_alphanumeric) && !is_denied(last_bytes(before, 12))).then_some(())
    };
    source.match_indices("reaking").find_map(is_stressed).is_some()
}

fn is_denied(before: &str) -> bool {
    let clause = before.rsplit(['.', ';', ':', ',']).next().unwrap_or_default();
    let mut last_words = clause.split_whitespace().rev().take(3);
    last_words.any(|word| is_one_of(word.trim_matches(['(', '[', '"']), &["no", "not", "non-", "without", "see"]))
}
