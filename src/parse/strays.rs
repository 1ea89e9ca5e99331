//! Starts of releases that are unlike the file's others. Missed, their notes would count for the release above.

use super::boundaries::{self, Candidate};
use super::lines::{Line, Shape};
use super::{Context, heading, vocabulary};
use crate::text::first_bytes;

/// Adds the plain or bold lines that are only a version, stand over a list, and fit the order of the headings around them.
pub fn with_version_lines(headings: Vec<Candidate>, lines: &[Line], context: &Context) -> Vec<Candidate> {
    // Under a date, a version says more of that release.
    if headings.iter().any(|one| one.heading.is_date_only) {
        return headings;
    }
    let may_be_version = |line: &Line| {
        line.shape == Shape::Text
            && line.indent == 0
            && line.text.len() < 100
            && heading::versions_in(first_bytes(line.text, 20)).next().is_some()
    };
    let mut found = boundaries::candidates(lines, may_be_version, context).into_iter().peekable();
    let is_ascending =
        headings.first().map(|one| &one.heading.version) < headings.last().map(|one| &one.heading.version);
    let is_in_order = |upper: &Candidate, lower: &Candidate| {
        let (upper, lower) = (&upper.heading.version, &lower.heading.version);
        if is_ascending { upper < lower } else { upper > lower }
    };
    let mut all: Vec<Candidate> = Vec::with_capacity(headings.len());
    for below in headings.into_iter().map(Some).chain([None]) {
        while let Some(mut one) = found.next_if(|one| below.as_ref().is_none_or(|below| one.line < below.line)) {
            let follows = |above: &Candidate| is_in_order(above, &one) && has_ended(&lines[above.line + 1..one.line]);
            if stands_as_heading(&one, lines, context)
                && all.last().is_none_or(follows)
                && below.as_ref().is_none_or(|below| is_in_order(&one, below))
            {
                // It ranks with the headings beside it.
                one.level = all.last().or(below.as_ref()).map_or(1, |beside| beside.level);
                all.push(one);
            }
        }
        all.extend(below);
    }
    all
}

/// Whether a release may end after these lines: it has said something, and is in no section on another subject.
fn has_ended(own: &[Line]) -> bool {
    let nearest = || own.iter().rev().take(500);
    let section = nearest().find(|line| matches!(line.shape, Shape::Heading(_)));
    !nearest().all(Line::is_empty) && section.is_none_or(|line| vocabulary::kind_of_heading(line.text).is_some())
}

fn stands_as_heading(candidate: &Candidate, lines: &[Line], context: &Context) -> bool {
    let (heading, at) = (&candidate.heading, candidate.line);
    let says_no_more = heading.name.is_none() && heading.remark.is_none() && !heading.is_date_only;
    let introduces = |line: &Line| line.text.trim_end_matches(['*', '_']).ends_with(':');
    let leads_on = |line: &Line| {
        introduces(line) || (line.shape == Shape::Text && line.indent == 0 && line.text.ends_with(char::is_alphabetic))
    };
    let starts_notes = |next: &Line| {
        next.is_bullet() || (matches!(next.shape, Shape::Heading(3..)) && !context.titles[next.text].names_release)
    };
    says_no_more
        && lines[..at].last().is_none_or(Line::is_empty)
        && !introduces(&lines[at])
        && !lines[..at].iter().rfind(|line| !line.is_empty()).is_some_and(leads_on)
        && lines[at + 1..].iter().find(|next| !next.is_empty()).is_some_and(starts_notes)
}
