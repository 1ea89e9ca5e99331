//! Dates as people write them. What is broken, partial or ambiguous gives no date.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;

use crate::model::Date;
use crate::text::is_one_of;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Exact(Date),
    /// `03/04/2020`: day first, month first, or, where both are given, either.
    Numeric {
        day_first: Option<Date>,
        month_first: Option<Date>,
    },
    Partial,
    Impossible,
}

/// Which of day and month comes first in a file, as far as its own dates prove it.
#[derive(Clone, Copy, Default)]
pub struct Order {
    day_first: bool,
    month_first: bool,
}

impl Order {
    pub fn of(readings: impl Iterator<Item = Reading>) -> Self {
        readings.fold(Self::default(), |order, reading| match reading {
            Reading::Numeric { day_first: Some(_), month_first: None } => Self { day_first: true, ..order },
            Reading::Numeric { day_first: None, month_first: Some(_) } => Self { month_first: true, ..order },
            _ => order,
        })
    }

    /// The date, or why there is none.
    pub fn settle(self, reading: Reading) -> Result<Date, &'static str> {
        match reading {
            Reading::Exact(date) => Ok(date),
            Reading::Partial => Err("is incomplete"),
            Reading::Numeric { day_first: Some(day), month_first: Some(month) } => {
                match (self.day_first, self.month_first) {
                    _ if day == month => Ok(day),
                    (true, false) => Ok(day),
                    (false, true) => Ok(month),
                    _ => Err("is ambiguous: nothing in the file shows whether day or month comes first"),
                }
            }
            Reading::Numeric { day_first, month_first } => day_first.or(month_first).ok_or("is not a real date"),
            Reading::Impossible => Err("is not a real date"),
        }
    }
}

/// English first, then German, French, Spanish, Portuguese, Italian, Dutch, Russian and Polish.
const MONTHS: [&str; 12] = [
    "january januar janvier enero janeiro gennaio januari января stycznia",
    "february februar février febrero fevereiro febbraio februari февраля lutego",
    "march märz mars marzo março maart марта marca",
    "april avril abril aprile апреля kwietnia",
    "may mai mayo maio maggio mei мая maja",
    "june juni juin junio junho giugno июня czerwca",
    "july juli juillet julio julho luglio июля lipca",
    "august août agosto augustus августа sierpnia",
    "september septembre septiembre setembro settembre сентября września",
    "october oktober octobre octubre outubro ottobre октября października",
    "november novembre noviembre novembro ноября listopada",
    "december dezember décembre diciembre dezembro dicembre декабря grudnia",
];
const YEARS: Range<i16> = 1970..2200;
const JOINING_WORDS: &[&str] = &["st", "nd", "rd", "th", "er", "of", "de", "年", "月", "日", "년", "월", "일"];

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Year(i16),
    Small(i8),
    Month(i8),
    /// `20200314`.
    Compact(Date),
    /// `??`, `xx` and the like.
    Unknown,
    Other,
}

/// A whole name, or its first three or four letters where no other month starts so.
fn month(word: &str) -> Option<i8> {
    static NAMES: LazyLock<HashMap<&str, Option<i8>>> = LazyLock::new(|| {
        let mut names = HashMap::default();
        for (number, name) in
            (1..).zip(MONTHS).flat_map(|(number, names)| names.split(' ').map(move |name| (number, name)))
        {
            for end in name.char_indices().map(|(at, _)| at).skip(3).take(2).chain([name.len()]) {
                let known = names.entry(&name[..end]).or_insert(Some(number));
                *known = known.filter(|&known| known == number);
            }
        }
        names
    });
    *NAMES.get(word)?
}

/// Eight digits are a date only on their own: not in a hash, a build number or a PR's number.
fn compact(text: &str, span: Range<usize>) -> Option<Date> {
    let (before, digits, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    let is_apart = before.ends_with([' ', '(', '[']) && !after.starts_with(char::is_alphanumeric);
    let year = digits[..4].parse().ok().filter(|year| is_apart && YEARS.contains(year))?;
    Date::new(year, digits[4..6].parse().ok()?, digits[6..].parse().ok()?).ok()
}

fn tokens(text: &str) -> Vec<(Token, Range<usize>)> {
    let class = |c: char| (c.is_ascii_digit(), c.is_alphabetic() || c == '?');
    let mut found = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let end = text[start..].find(|c| class(c) != class(first)).map_or(text.len(), |at| start + at);
        let word = text[start..end].to_lowercase();
        let token = match (class(first), word.len()) {
            ((true, _), 1 | 2) => word.parse().ok().map(Token::Small),
            ((true, _), 4) => {
                Some(word.parse().ok().filter(|year| YEARS.contains(year)).map_or(Token::Other, Token::Year))
            }
            ((true, _), 8) => Some(compact(text, start..end).map_or(Token::Other, Token::Compact)),
            ((false, false), _) if word.chars().all(|c| " \t-‐‑–−/.,".contains(c)) => None,
            _ if JOINING_WORDS.contains(&word.as_str()) => {
                // `日` belongs to the date before it.
                if let Some((_, Range { end: last, .. })) =
                    found.last_mut().filter(|(_, span): &&mut (Token, Range<usize>)| span.end == start)
                {
                    *last = end;
                }
                None
            }
            _ if ["??", "xx", "dd", "mm", "?"].contains(&word.as_str()) => Some(Token::Unknown),
            _ => Some(month(&word).map_or(Token::Other, Token::Month)),
        };
        found.extend(token.map(|token| (token, start..end)));
        start = end;
    }
    found
}

/// The first thing in `text` that is meant as a date.
pub fn find(text: &str) -> Option<(Reading, Range<usize>)> {
    use Token::{Compact, Month, Other, Small, Unknown, Year};
    if !text.bytes().any(|b| b.is_ascii_digit()) {
        return None;
    }
    let (tokens, spans): (Vec<Token>, Vec<Range<usize>>) = tokens(text).into_iter().unzip();
    let exact = |year, month, day| Date::new(year, month, day).map_or(Reading::Impossible, Reading::Exact);
    (0..tokens.len()).find_map(|at| {
        let between = |index: usize| &text[spans[at + index].end..spans[at + index + 1].start];
        let is_word = |index: usize| text[spans[at + index].clone()].starts_with(char::is_alphabetic);
        let (reading, length) = match tokens[at..] {
            [Compact(date), ..] => (Reading::Exact(date), 1),
            // As `date` and `git log` print it, with the time before the year.
            [Month(month), Small(day), Small(_), Other, Small(_), Other, Small(_), Year(year), ..] => {
                (exact(year, month, day), 8)
            }
            [Year(year), Small(month) | Month(month), Small(day), ..]
            | [Month(month), Small(day), Year(year), ..]
            | [Small(day), Month(month), Year(year), ..] => (exact(year, month, day), 3),
            [Small(first), Small(second), Year(year), ..] if between(0) == between(1) => {
                let (day_first, month_first) =
                    (Date::new(year, second, first).ok(), Date::new(year, first, second).ok());
                (Reading::Numeric { day_first, month_first }, 3)
            }
            [Year(_), Small(_) | Unknown, Unknown, ..] => (Reading::Partial, 3),
            [Year(_), Small(_) | Other, Small(_) | Other, ..] if between(0) == between(1) && between(0) != " " => {
                (Reading::Impossible, 3)
            }
            // A misspelt month, unless the year starts a date of its own.
            [Other, Small(_), Year(_), ref rest @ ..] | [Small(_), Other, Year(_), ref rest @ ..]
                if (is_word(0) || is_word(1)) && !matches!(rest, [Small(_), Small(_), ..]) =>
            {
                (Reading::Impossible, 3)
            }
            // With two digits, a year could stand at either end.
            [Small(_), Small(_), Small(_), ..] if between(0) == between(1) && ["/", "-"].contains(&between(0)) => {
                (Reading::Partial, 3)
            }
            [Year(_), Small(_) | Month(_), ..] | [Month(_), Year(_) | Small(_), ..] => (Reading::Partial, 2),
            [Small(_), Month(_), ref rest @ ..] if !matches!(rest, [Small(_), Year(_), ..]) => (Reading::Partial, 2),
            [Year(_), ..] if text[..spans[at].start].ends_with('(') && text[spans[at].end..].starts_with(')') => {
                (Reading::Partial, 1)
            }
            _ => return None,
        };
        let end = spans[at + length - 1].end;
        Some((reading, spans[at].start..end + time_length(&text[end..])))
    })
}

/// The length of a time of day, such as `T10:30:00Z` or ` 9:30 PM PST`, that starts `text`.
fn time_length(text: &str) -> usize {
    let Some(time) = text.strip_prefix(['T', ' ']) else { return 0 };
    let length = time.bytes().take_while(|b| b.is_ascii_digit() || b":.+-Z".contains(b)).count();
    if !matches!(time[..length].find(':'), Some(1 | 2)) {
        return 0;
    }
    let is_zone = |word: &&str| {
        let is_offset =
            word.starts_with(['+', '-']) && word.len() == 5 && word[1..].bytes().all(|b| b.is_ascii_digit());
        let is_named =
            (3..=4).contains(&word.len()) && word.ends_with('T') && word.bytes().all(|b| b.is_ascii_uppercase());
        is_offset || is_named || is_one_of(word, &["am", "pm", "utc"])
    };
    let zones = time[length..].strip_prefix(' ').unwrap_or_default().split(' ').take_while(is_zone);
    1 + length + zones.map(|word| 1 + word.len()).sum::<usize>()
}
