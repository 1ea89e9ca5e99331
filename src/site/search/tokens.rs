//! Cuts text into terms. `templates/assets/search-query.js` cuts queries by the same rules.
//!
//! An identifier such as `golang.org/x/net` is a term, and so is each of its parts. A version stays
//! whole and loses its `v`. Each Chinese or Japanese character is a word.

use crate::model::Name;
use crate::text::is_unspaced;

/// Follows a term that is only one hump of a word, which matches less well than a word.
const HUMP_MARK: &str = "^";
const LONGEST_TERM: usize = 100;

fn is_joiner(b: u8) -> bool {
    matches!(b, b'-' | b'_' | b'.' | b'/')
}

/// The length of the letter or digit at the start of `text`, unless it is a word by itself.
fn letter_length(text: &str) -> Option<usize> {
    match *text.as_bytes().first()? {
        b if b.is_ascii() => b.is_ascii_alphanumeric().then_some(1),
        _ => text.chars().next().filter(|&c| c.is_alphanumeric() && !is_unspaced(c)).map(char::len_utf8),
    }
}

enum Run {
    /// Only `a` to `z`, as most are.
    Plain,
    Word,
    /// It has parts.
    Identifier,
}

/// Words and identifiers, as written.
fn runs(text: &str) -> impl Iterator<Item = (&str, Run)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let small = rest.bytes().take_while(u8::is_ascii_lowercase).count();
        if small > 0 && rest.as_bytes().get(small) == Some(&b' ') {
            let run = &rest[..small];
            rest = &rest[small + 1..];
            return Some((run, Run::Plain));
        }
        rest = &rest[rest.bytes().take_while(|b| b.is_ascii() && !b.is_ascii_alphanumeric()).count()..];
        if rest.as_bytes().first().is_some_and(|b| !b.is_ascii()) {
            rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        }
        let (mut end, mut has_parts) = (0, false);
        loop {
            end += rest.as_bytes()[end..].iter().take_while(|b| b.is_ascii_alphanumeric()).count();
            if rest.as_bytes().get(end) == Some(&b' ') {
                break;
            } else if let Some(length) = letter_length(&rest[end..]) {
                end += length;
            } else if end > 0
                && rest.as_bytes().get(end).is_some_and(|&b| is_joiner(b))
                && letter_length(&rest[end + 1..]).is_some()
            {
                (end, has_parts) = (end + 1, true);
            } else {
                break;
            }
        }
        let run;
        (run, rest) = rest.split_at(if end > 0 { end } else { rest.chars().next()?.len_utf8() });
        rest = rest.strip_prefix(' ').unwrap_or(rest);
        Some((run, if has_parts { Run::Identifier } else { Run::Word }))
    })
}

fn is_version(text: &str) -> bool {
    text.contains('.') && text.bytes().all(|b| b.is_ascii_digit() || b == b'.')
}

fn without_v(text: &str) -> &str {
    text.strip_prefix(['v', 'V'])
        .filter(|rest| rest.split(['-', '_', '/']).next().is_some_and(is_version))
        .unwrap_or(text)
}

/// A whole name as the one term that a query for it gives.
pub fn name_term(name: &str) -> String {
    runs(name).map(|(run, _)| without_v(run)).collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Hands each term and its position to `emit`, and keeps count of positions across texts.
pub struct Tokeniser<F> {
    emit: F,
    position: usize,
    lower: String,
}

impl<F: FnMut(&str, usize)> Tokeniser<F> {
    pub fn new(emit: F) -> Self {
        Self { emit, position: 0, lower: String::new() }
    }

    pub fn term(&mut self, term: &str) {
        if term.len() > LONGEST_TERM {
            return;
        }
        if term.bytes().all(|b| b.is_ascii() && !b.is_ascii_uppercase()) {
            return (self.emit)(term, self.position);
        }
        self.lower.clear();
        if term.is_ascii() {
            self.lower.push_str(term);
            self.lower.make_ascii_lowercase();
        } else {
            self.lower = term.to_lowercase();
        }
        (self.emit)(&self.lower, self.position);
    }

    pub fn text(&mut self, text: &str) {
        for (run, sort) in runs(text) {
            match sort {
                Run::Plain if run.len() <= LONGEST_TERM => {
                    (self.emit)(run, self.position);
                    self.position += 1;
                }
                Run::Plain | Run::Word => self.word(run),
                Run::Identifier => self.identifier(run),
            }
        }
        // No phrase spans two texts.
        self.position += 1;
    }

    fn identifier(&mut self, run: &str) {
        self.term(without_v(run));
        for piece in run.split(['-', '_', '/']).map(without_v) {
            if is_version(piece) {
                self.word(piece);
                continue;
            }
            // `go1.22.3` is also found by its version.
            let tail = piece.trim_start_matches(|c: char| c.is_ascii_alphabetic());
            if is_version(tail) && !tail.starts_with('.') {
                self.term(tail);
            }
            piece.split('.').for_each(|part| self.word(part));
        }
    }

    /// A word, and the humps of one in camel case.
    fn word(&mut self, word: &str) {
        let bytes = word.as_bytes();
        self.term(word);
        let starts_hump = |at: usize| {
            bytes[at].is_ascii_uppercase()
                && (bytes[at - 1].is_ascii_lowercase()
                    || (bytes[at - 1].is_ascii_uppercase()
                        && bytes.get(at + 2).is_some()
                        && bytes[at + 1].is_ascii_lowercase()))
        };
        let mut start = 0;
        for at in (1..bytes.len()).filter(|&at| starts_hump(at)) {
            self.hump(&word[start..at]);
            start = at;
        }
        if start > 0 {
            self.hump(&word[start..]);
        }
        self.position += 1;
    }

    fn hump(&mut self, hump: &str) {
        if hump.len() > 2 {
            self.term(&(Name::from(hump) + HUMP_MARK));
        }
    }
}
