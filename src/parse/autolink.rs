//! Finds URLs, `#123`, `@user`, commit hashes, CVE ids and versions in plain text.

use std::ops::Range;

use crate::model::{Slot, Version};
use crate::text::{find_byte, first_bytes, is_one_of};

pub enum Found {
    Url,
    /// The slot, and how many leading bytes, such as `#`, are not part of its target.
    Slot(Slot, usize),
}

/// `@` also starts decorators, annotations and CSS rules.
#[rustfmt::skip]
const CODE_NAMES: &[&str] = &[
    "media", "import", "param", "property", "deprecated", "override", "overload", "staticmethod", "classmethod", "dataclass", "decorator",
    "return", "returns", "type", "types", "supports", "keyframes", "font-face", "latest", "next", "since", "throws", "ts-ignore", "apply",
];
const CODE_NOUNS: &[&str] = &[
    "decorator",
    "decorators",
    "annotation",
    "annotations",
    "directive",
    "tag",
    "tags",
    "rule",
    "rules",
    "attribute",
    "syntax",
];

pub fn is_handle(text: &str) -> bool {
    let name = text.strip_suffix("[bot]").unwrap_or(text);
    (1..=64).contains(&name.len())
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_.".contains(&b))
}

pub fn is_commit_hash(word: &str) -> bool {
    matches!(word.len(), 7..=12 | 40)
        && word.bytes().all(|b| matches!(b, b'0'..=b'9' | b'a'..=b'f'))
        && word.bytes().any(|b| b.is_ascii_digit())
        && word.bytes().any(|b| b.is_ascii_lowercase())
        && word != "ed25519"
}

fn cve_length(text: &str) -> Option<usize> {
    let rest = text.strip_prefix("CVE-")?.as_bytes();
    let digits = |bytes: &[u8]| bytes.iter().take_while(|b| b.is_ascii_digit()).count();
    (digits(rest) == 4 && rest.get(4) == Some(&b'-')).then_some(())?;
    Some(digits(&rest[5..])).filter(|count| (4..=12).contains(count)).map(|count| 9 + count)
}

pub fn cve_ids(text: &str) -> impl Iterator<Item = &str> {
    let starts = memchr::memchr_iter(b'V', text.as_bytes()).filter_map(|at| at.checked_sub(1));
    starts.filter_map(|at| Some(&text[at..at + cve_length(text.get(at..)?)?]))
}

/// Leaves out the punctuation of the sentence around a URL, as GitHub does.
fn url_length(text: &str) -> Option<usize> {
    let scheme = ["https://", "http://"].iter().find(|scheme| text.starts_with(**scheme))?;
    let is_outside = |c: char| c.is_whitespace() || "<>\"`，。、；（）".contains(c);
    let mut url = &text[..text.find(is_outside).unwrap_or(text.len())];
    let mut unopened = url.matches([')', ']']).count().saturating_sub(url.matches(['(', '[']).count());
    loop {
        url = url.trim_end_matches(['.', ',', ':', ';', '!', '?', '*', '\'']);
        match url.strip_suffix([')', ']']) {
            Some(shorter) if unopened > 0 => (url, unopened) = (shorter, unopened - 1),
            _ => return (url.len() > scheme.len()).then_some(url.len()),
        }
    }
}

fn is_joined(b: u8) -> bool {
    b.is_ascii_alphanumeric() || matches!(b, b'_' | b'-' | b'/' | b'.')
}

/// What the word at the start of `text` refers to, and its length.
fn reference(text: &str, word: &str, with_releases: bool) -> Option<(Found, usize)> {
    let name = &word[..word.len() - word.bytes().rev().take_while(|b| matches!(b, b'.' | b'-')).count()];
    let is_number = |digits: &str| {
        (1..=7).contains(&digits.len()) && !digits.starts_with('0') && digits.bytes().all(|b| b.is_ascii_digit())
    };
    let slot = |slot, skip| Some((Found::Slot(slot, skip), name.len()));
    match text.as_bytes()[0] {
        b'h' => url_length(text).map(|length| (Found::Url, length)),
        b'#' if is_number(&name[1..]) => slot(Slot::Issue, 1),
        b'!' if is_number(&name[1..]) => slot(Slot::MergeRequest, 1),
        b'@' => {
            let (handle, after) = (&name[1..], &text[name.len()..]);
            let noun = first_bytes(after, 64).split([' ', '.', ',']).nth(1).unwrap_or_default();
            let is_code = handle.contains(['_', '.'])
                || after.starts_with('(')
                || is_one_of(handle, CODE_NAMES)
                || is_one_of(noun, CODE_NOUNS);
            if is_handle(handle) && !is_code { slot(Slot::User, 1) } else { None }
        }
        b'0'..=b'9' | b'a'..=b'f' if is_commit_hash(name) => slot(Slot::Commit, 0),
        b'0'..=b'9' | b'v'
            if with_releases && Version::parse(name).is_some_and(|version| version.number_count() > 2) =>
        {
            slot(Slot::Release, 0)
        }
        _ => None,
    }
}

pub fn find(text: &str, with_releases: bool) -> impl Iterator<Item = (Found, Range<usize>)> {
    let bytes = text.as_bytes();
    let (mut at, mut worth_reading) = (0, 0);
    std::iter::from_fn(move || {
        while at < bytes.len() {
            if at >= worth_reading {
                // All that is found has one of these, and no space. Most words have none.
                let clue = at + find_byte(&bytes[at..], |b| b.is_ascii_digit() | (b == b'/') | (b == b'@'))?;
                at += bytes[at..clue].iter().rposition(|&b| b == b' ').map_or(0, |space| space + 1);
                worth_reading = clue + 1;
            }
            let start = at;
            let first = bytes[start];
            at += 1;
            // A sign directly after a word, as in `owner/repo#1` or an email address, refers to nothing of ours.
            let is_sign = matches!(first, b'#' | b'@' | b'!') && (start == 0 || !is_joined(bytes[start - 1]));
            if !is_sign && !first.is_ascii_alphanumeric() {
                continue;
            }
            // An id ends within its word, so many in a row would each be read to the word's end.
            if let Some(length) = cve_length(&text[start..]) {
                at = start + length;
                return Some((Found::Slot(Slot::Cve, 0), start..at));
            }
            at += bytes[at..].iter().take_while(|&&b| is_joined(b)).count();
            let is_after_sign = start > 0 && matches!(bytes[start - 1], b'#' | b'@' | b':' | b'=') && first != b'h';
            if let Some((found, length)) =
                reference(&text[start..], &text[start..at], with_releases).filter(|_| !is_after_sign)
            {
                at = start + length;
                return Some((found, start..at));
            }
        }
        None
    })
}
