//! Versions in the SemVer, calendar and PEP 440 styles, under one total order.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use crate::text::{is_one_of, strip_prefix_ignore_case};

/// Equal versions may be written differently: `v1.2` and `1.2.0` are one.
#[derive(Clone, Debug)]
pub struct Version {
    written: Box<str>,
    number_count: usize,
    key: Key,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Key {
    unreleased: bool,
    /// PEP 440's `1!`, which starts the count anew.
    epoch: u64,
    numbers: [u64; 4],
    suffix: Vec<Part>,
    build: Vec<Part>,
}

/// Declared in sort order, so that `1.0a1.dev1 < 1.0a1 < 1.0a1.1 < 1.0 < 1.0.post1`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Part {
    Dev,
    End,
    Number(u64),
    Word(Box<str>),
    Final,
}

pub type LineKey = (bool, u64, u64, u64);

const LONGEST: usize = 100;
const FINAL_WORDS: &[&str] = &["final", "release", "ga", "stable", "lts"];
const POST_WORDS: &[&str] = &["post", "p", "pl", "patch", "hotfix", "sp", "rev"];
/// The words that may follow the numbers without a hyphen, as in `1.0b2` and `1.0.0.RC1`.
const STAGE_WORDS: &[&str] = &["a", "alpha", "b", "beta", "c", "rc", "cr", "dev", "pre", "preview", "m", "snapshot"];

impl Version {
    pub fn unreleased() -> Self {
        let key = Key { unreleased: true, ..Key::default() };
        Self { written: "unreleased".into(), number_count: 0, key }
    }

    /// Reads a text that is a version and nothing else.
    pub fn parse(written: &str) -> Option<Self> {
        Self::of_any_length(written).filter(|version| version.number_count > 1)
    }

    /// Reads one number, such as `v7`. Only its place can show that it is a version.
    pub fn number(written: &str) -> Option<Self> {
        Self::of_any_length(written).filter(|version| version.number_count == 1)
    }

    pub fn of_any_length(written: &str) -> Option<Self> {
        let allowed = |b: u8| b.is_ascii_alphanumeric() || b".-+_!".contains(&b);
        if written.len() > LONGEST
            || !written.bytes().all(allowed)
            || !written.ends_with(|c: char| c.is_ascii_alphanumeric())
        {
            return None;
        }
        let bare = without_v(written);
        let (epoch, bare) = bare.split_once('!').unwrap_or(("0", bare));
        (digit_count(epoch) == epoch.len() && !bare.contains('!')).then_some(())?;
        let (main, build) = bare.split_once('+').unwrap_or((bare, ""));
        let (numbers, number_count, rest) = leading_numbers(main)?;
        let key = Key {
            unreleased: false,
            epoch: epoch.parse().ok()?,
            numbers,
            suffix: suffix_parts(rest)?,
            build: parts(build)?,
        };
        Some(Self { written: written.into(), number_count, key })
    }

    pub fn as_str(&self) -> &str {
        &self.written
    }

    /// As written, less a leading `v`.
    pub fn bare(&self) -> &str {
        without_v(&self.written)
    }

    /// The name of the line, such as `1.33`. Unreleased work is in none.
    pub fn line(&self) -> Option<&str> {
        let bare = self.bare();
        let numbers = bare.rsplit('!').next().filter(|_| !self.key.unreleased)?;
        let first = bare.len() - numbers.len() + digit_count(numbers);
        Some(&bare[..if self.number_count == 1 { first } else { first + 1 + digit_count(&bare[first + 1..]) }])
    }

    /// Sorts lines, and is the same for all versions of one.
    pub fn line_key(&self) -> LineKey {
        (self.key.unreleased, self.key.epoch, self.key.numbers[0], self.key.numbers[1])
    }

    pub fn numbers(&self) -> [u64; 4] {
        self.key.numbers
    }

    /// How many numbers were written: two in `1.33`.
    pub fn number_count(&self) -> usize {
        self.number_count
    }

    pub fn is_unreleased(&self) -> bool {
        self.key.unreleased
    }

    pub fn is_prerelease(&self) -> bool {
        !self.key.unreleased && !self.is_final()
    }

    pub fn is_final(&self) -> bool {
        self.key.suffix.first() == Some(&Part::Final)
    }
}

fn without_v(written: &str) -> &str {
    strip_prefix_ignore_case(written, "v").map_or(written, |rest| rest.strip_prefix('.').unwrap_or(rest))
}

fn digit_count(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// One to four numbers joined by dots, or a date used as a version, and what follows them.
fn leading_numbers(text: &str) -> Option<([u64; 4], usize, &str)> {
    let is_date = text.get(..10).is_some_and(|day| day.as_bytes()[4] == b'-' && day.parse::<super::Date>().is_ok());
    let (separator, most) = if is_date { ('-', 3) } else { ('.', 4) };
    let (mut numbers, mut count, mut rest) = ([0; 4], 0, text);
    loop {
        let (digits, after) = rest.split_at(digit_count(rest));
        numbers[count] = digits.parse().ok()?;
        count += 1;
        match after.strip_prefix(separator) {
            Some(next) if count < most && digit_count(next) > 0 => rest = next,
            _ => return Some((numbers, count, after)),
        }
    }
}

fn suffix_parts(suffix: &str) -> Option<Vec<Part>> {
    let mut found = parts(suffix)?;
    match found.first() {
        None => found.push(Part::Final),
        Some(Part::Word(word)) if is_one_of(word, FINAL_WORDS) => found[0] = Part::Final,
        Some(Part::Word(word)) if is_one_of(word, POST_WORDS) => {
            found.splice(..1, [Part::Final, Part::Number(0)]);
        }
        // OpenSSL and tmux count patches by letter: 1.1.1w, 3.3a.
        Some(Part::Word(_)) if suffix.len() == 1 && suffix != "x" && suffix != "X" => {
            found = vec![Part::Final, Part::Word(suffix.to_ascii_lowercase().into())];
        }
        Some(Part::Word(word)) if &**word == "x" => return None,
        Some(Part::Word(word)) if is_one_of(word, STAGE_WORDS) => {}
        Some(Part::Dev) => {}
        Some(_) if suffix.starts_with('-') => {}
        Some(_) => return None,
    }
    found.push(Part::End);
    Some(found)
}

fn parts(text: &str) -> Option<Vec<Part>> {
    let runs = text.as_bytes().chunk_by(|a, b| {
        (a.is_ascii_digit(), a.is_ascii_alphabetic()) == (b.is_ascii_digit(), b.is_ascii_alphabetic())
    });
    runs.filter(|run| run[0].is_ascii_alphanumeric())
        .map(|run| {
            let run = str::from_utf8(run).ok()?.to_ascii_lowercase();
            Some(match run.as_str() {
                "dev" => Part::Dev,
                "a" => Part::Word("alpha".into()),
                "b" => Part::Word("beta".into()),
                "c" | "cr" => Part::Word("rc".into()),
                digits if digit_count(digits) > 0 => Part::Number(digits.parse().ok()?),
                word => Part::Word(word.into()),
            })
        })
        .collect()
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Version {}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key)
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Version {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.written)
    }
}
