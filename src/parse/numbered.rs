//! Releases that are called by one number, as `v7` is. So are years and steps, which makes the rest of the file decide.

use super::boundaries::Candidate;
use super::heading::{self, ReleaseHeading};
use super::lines::{Line, Shape};
use super::{Context, date, strays};
use crate::diagnostic::Diagnostic;
use crate::model::Version;
use crate::text::{is_one_of, words};

/// After one of these, a number counts parts of a release.
const COUNTED: &[&str] = &["patch", "hotfix", "note", "change"];
const YEARS: std::ops::Range<u64> = 1970..2100;

/// Adds them to the releases that were `chosen` by a version or a date.
pub fn with_numbered(mut chosen: Vec<Candidate>, lines: &[Line], context: &Context) -> Vec<Candidate> {
    let candidate = |(at, line): (usize, &Line)| {
        let Shape::Heading(level) = line.shape else { return None };
        line.text.contains(|c: char| c.is_ascii_digit()).then_some(())?;
        let title = &context.titles[line.text];
        Some(Candidate::new(read(&title.heading.text, title.link.clone())?, at, level, line))
    };
    let (taken, mut found): (Vec<_>, Vec<_>) =
        lines.iter().enumerate().filter_map(candidate).partition(|one| place_of(one, &chosen).is_some());
    rename_dates(&mut chosen, taken);

    if chosen.iter().all(|one| one.heading.version.is_unreleased()) {
        found.retain(|one| !is_year(&one.heading));
        let top = found.iter().chain(&chosen).map(|one| one.level).min();
        found.retain(|one| Some(one.level) == top);
        let is_sure = (found.len() > 1
            || found.iter().any(|one| is_marked(&one.heading) || one.heading.date.is_some()))
            && found.iter().any(|one| has_notes(one, lines));
        return strays::insert(chosen, found, |_, _| is_sure);
    }
    strays::insert(chosen, found, |one, beside| {
        // A heading above the releases' level gathers them, as a year or a major version does.
        let Some(peer) = beside.above.into_iter().chain(beside.below).find(|peer| peer.level == one.level) else {
            return false;
        };
        let lines = &lines[..beside.below.map_or(lines.len(), |below| below.line)];
        if beside.is_in_order && !is_year(&one.heading) && !peer.heading.is_date_only {
            return under(one, lines).any(|line| !line.is_empty());
        }
        if let Some(above) = beside.above.filter(|_| has_notes(one, lines)) {
            context.report(unsortable(&one.heading.version, &above.heading.version), lines[one.line].span());
        }
        false
    })
}

fn under<'a>(candidate: &Candidate, lines: &'a [Line<'a>]) -> impl Iterator<Item = &'a Line<'a>> {
    let is_outside = |line: &Line| matches!(line.shape, Shape::Heading(level) if level <= candidate.level);
    lines[candidate.line + 1..].iter().take_while(move |line| !is_outside(line))
}

/// A list of links only points to changelogs elsewhere.
fn has_notes(candidate: &Candidate, lines: &[Line]) -> bool {
    under(candidate, lines).any(|line| line.is_bullet() && !line.is_listed_link())
}

fn place_of(candidate: &Candidate, chosen: &[Candidate]) -> Option<usize> {
    chosen.binary_search_by_key(&candidate.line, |one| one.line).ok()
}

/// `v7 - 2020-01-02` is release 7, unless the numbers repeat or some releases have only their date to sort by.
fn rename_dates(chosen: &mut [Candidate], mut numbered: Vec<Candidate>) {
    numbered.retain(|one| place_of(one, chosen).is_some_and(|at| chosen[at].heading.is_date_only));
    let numbers: foldhash::HashSet<&Version> = numbered.iter().map(|one| &one.heading.version).collect();
    if numbers.len() == chosen.iter().filter(|one| one.heading.is_date_only).count() {
        for (slot, one) in chosen.iter_mut().filter(|one| one.heading.is_date_only).zip(numbered) {
            *slot = one;
        }
    }
}

fn unsortable(number: &Version, above: &Version) -> Diagnostic {
    let advice = format!("if it is a release, write it like {above}, and if a section, give it a deeper level");
    Diagnostic::warning(format!("`{number}` cannot be sorted among this file's versions"))
        .help(format!("its notes are shown under {above}; {advice}"))
}

/// Whether a `v`, or a word such as "Version", says that the number is one.
fn is_marked(heading: &ReleaseHeading) -> bool {
    heading.version.bare() != heading.version.as_str() || !heading.is_bare
}

fn is_year(heading: &ReleaseHeading) -> bool {
    heading.version.as_str().parse().is_ok_and(|number| YEARS.contains(&number)) && heading.date.is_none()
}

/// Reads a heading without markup, and without any longer version than a date.
fn read(text: &str, link: Option<String>) -> Option<ReleaseHeading> {
    heading::versions_in(text).all(|(version, _)| heading::is_date(&version)).then_some(())?;
    let date = date::find(text).map_or(text.len()..text.len(), |(_, span)| span);
    let mut outside_date = heading::runs(text).filter(|span| !date.contains(&span.start));
    let (version, span) = outside_date.find_map(|span| Some((Version::number(&text[span.clone()])?, span)))?;
    let is_counted = words(&text[..span.start]).last().is_some_and(|word| is_one_of(word, COUNTED));
    // Unlike `v7`, "7: Install it" and "2020-01-02 (2)" name no release.
    let is_alone = span.start < date.start && version.as_str().bytes().all(|b| b.is_ascii_digit());
    let heading = heading::around(text, version, span, link)?;
    let is_named = is_marked(&heading) || (is_alone && (heading.remark.is_none() || heading.date.is_some()));
    (is_named && !is_counted && heading.name.is_none() && !heading.runs_on).then_some(heading)
}
