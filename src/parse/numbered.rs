//! Releases that are called by one number, as `v7` is. So are years, days and steps, so the rest of the file decides.

use foldhash::{HashMap, HashSet};

use super::boundaries::Candidate;
use super::heading::{self, ReleaseHeading};
use super::lines::{Line, Shape};
use super::{Context, date};
use crate::diagnostic::Diagnostic;
use crate::model::Version;
use crate::text::{is_one_of, words};

/// After any other word, as in "Changelog v3" or "Hotfix 2", a number names a series or a part.
const LEADING_WORDS: &[&str] = &[
    "version",
    "release",
    "versión",
    "versão",
    "versione",
    "versie",
    "wersja",
    "Версия",
    "版本",
    "バージョン",
    "버전",
];
const YEARS: std::ops::Range<u64> = 1970..2100;

/// Reads a heading without markup.
pub fn read(text: &str, link: Option<String>) -> Option<ReleaseHeading> {
    let (version, span) =
        heading::runs(text).next().and_then(|span| Some((Version::number(&text[span.clone()])?, span)))?;
    heading::versions_in(text).all(|(version, _)| heading::is_date(&version)).then_some(())?;
    date::find(text).is_none_or(|(_, date)| date.start >= span.end).then_some(())?;
    let lead = &text[..span.start];
    let is_led_well = words(lead).all(|word| is_one_of(word, LEADING_WORDS)) && !lead.ends_with('#');
    // `3D` would be a patch.
    let is_whole = version.is_prerelease() || version.as_str().ends_with(|c: char| c.is_ascii_digit());
    let heading = heading::around(text, version, span, link)?;
    // Unlike `v7`, "7. Install it" names no release.
    let stands_alone = !heading.runs_on && (heading.remark.is_none() || heading.date.is_some());
    (is_led_well && is_whole && (is_marked(&heading) || stands_alone)).then_some(heading)
}

/// Whether a `v`, or a word such as "Version", says that the number is one.
pub fn is_marked(heading: &ReleaseHeading) -> bool {
    heading.version.bare() != heading.version.as_str() || !heading.is_bare
}

/// Adds them to the releases that were `chosen` by a version or a date.
pub fn with_numbered(mut chosen: Vec<Candidate>, lines: &[Line], context: &Context) -> Vec<Candidate> {
    let candidate = |(at, line): (usize, &Line)| {
        let Shape::Heading(level) = line.shape else { return None };
        let title = &context.titles[line.text];
        Some(Candidate::new(read(&title.heading.text, title.link.clone())?, at, level, line))
    };
    let (taken, mut found): (Vec<_>, Vec<_>) =
        lines.iter().enumerate().filter_map(candidate).partition(|one| place_of(one, &chosen).is_ok());
    rename_dates(&mut chosen, taken);
    if found.is_empty() {
        return chosen;
    }
    // "v2 migration", beside `v2`.
    let plain = found.iter().chain(&chosen).filter(|one| !one.heading.runs_on);
    let plain: HashSet<Version> = plain.map(|one| one.heading.version.clone()).collect();
    found.retain(|one| !one.heading.runs_on || !plain.contains(&one.heading.version));

    let mut admitted = as_only_releases(&found, &chosen, lines);
    if admitted.is_empty() {
        admitted = among_versions(&found, &chosen, lines, context);
    } else {
        chosen.retain(|one| one.heading.version.is_unreleased());
    }
    let admitted: HashSet<usize> = admitted.iter().map(|one| one.line).collect();
    chosen.extend(found.into_iter().filter(|one| admitted.contains(&one.line)));
    chosen.sort_by_key(|one| one.line);
    chosen
}

fn place_of(candidate: &Candidate, chosen: &[Candidate]) -> Result<usize, usize> {
    chosen.binary_search_by_key(&candidate.line, |one| one.line)
}

/// `v7 - 2020-01-02` is release 7, if all such releases have numbers and those sort as the dates do.
fn rename_dates(chosen: &mut [Candidate], mut numbered: Vec<Candidate>) {
    numbered.retain(|one| place_of(one, chosen).is_ok_and(|at| chosen[at].heading.is_date_only));
    let dates: Vec<&mut Candidate> = chosen.iter_mut().filter(|one| one.heading.is_date_only).collect();
    let agree = |(numbers, dates): (&[Candidate], &[&mut Candidate])| {
        let by_number = numbers[0].heading.version.cmp(&numbers[1].heading.version);
        by_number.is_ne() && dates[0].heading.version.cmp(&dates[1].heading.version) != by_number.reverse()
    };
    if numbered.len() == dates.len() && numbered.windows(2).zip(dates.windows(2)).all(agree) {
        dates.into_iter().zip(numbered).for_each(|(date, one)| *date = one);
    }
}

/// The releases of a file that has no better ones than "Python 3.12" or a line of plain text.
fn as_only_releases<'a>(found: &'a [Candidate], chosen: &[Candidate], lines: &[Line]) -> Vec<&'a Candidate> {
    let has_marks = found.iter().any(|one| is_marked(&one.heading));
    let mut all: Vec<_> = found.iter().filter(|one| is_marked(&one.heading) == has_marks && !is_year(one)).collect();
    let mut uses: HashMap<u8, usize> = HashMap::default();
    all.iter().for_each(|one| *uses.entry(one.level).or_default() += 1);
    let usual =
        uses.into_iter().max_by_key(|&(level, count)| (count, std::cmp::Reverse(level))).map(|(level, _)| level);
    all.retain(|one| Some(one.level) <= usual);

    let (unreleased, rivals): (Vec<_>, Vec<_>) = chosen.iter().partition(|one| one.heading.version.is_unreleased());
    let is_plain_text = |one: &Candidate| !matches!(lines[one.line].shape, Shape::Heading(_));
    // A line that is only a date may be that of the heading above it.
    let outnumbers_rivals = rivals.iter().all(|one| one.heading.name.is_some() || is_plain_text(one))
        && all.len() + usize::from(rivals.iter().all(|one| one.heading.is_date_only)) > rivals.len();
    let follows_unreleased = unreleased.iter().any(|one| one.heading.is_bare && Some(one.level) == usual);
    let is_series = has_marks || all.iter().any(|one| one.heading.date.is_some()) || counts_up(&all);
    let are_steps = !has_marks && unreleased.iter().any(|one| Some(one.level) < usual);
    let is_sure = follows_unreleased || (is_series && !are_steps && have_notes(&all, lines));
    if outnumbers_rivals && is_sure { all } else { Vec::new() }
}

/// Whether bare numbers are in order, and follow on from each other or are days such as `20150901`.
fn counts_up(all: &[&Candidate]) -> bool {
    let is_day = |one: &Candidate| YEARS.contains(&(number(one) / 10_000));
    is_in_order(all) && all.windows(2).any(|pair| number(pair[0]).abs_diff(number(pair[1])) == 1 || is_day(pair[0]))
}

/// Each run of numbers between two releases that fits their order. Warns of one that has notes and does not.
fn among_versions<'a>(
    found: &'a [Candidate],
    chosen: &[Candidate],
    lines: &[Line],
    context: &Context,
) -> Vec<&'a Candidate> {
    let mut admitted = Vec::new();
    for run in found.chunk_by(|a, b| place_of(a, chosen) == place_of(b, chosen)) {
        let (before, after) = chosen.split_at(place_of(&run[0], chosen).unwrap_or_else(|at| at));
        let (above, below) = (before.last(), after.first());
        // A heading above the releases' level gathers them, as a year or a major version does.
        let is_peer = |one: &&Candidate| {
            above.into_iter().chain(below).any(|beside| lines[beside.line].shape == Shape::Heading(one.level))
        };
        let run: Vec<&Candidate> = run.iter().filter(is_peer).collect();
        let lines = &lines[..below.map_or(lines.len(), |below| below.line)];
        if !have_notes(&run, lines) {
            continue;
        }
        let mut all: Vec<&Candidate> = above.into_iter().chain(run.iter().copied()).chain(below).collect();
        all.retain(|one| !one.heading.version.is_unreleased());
        if fit_together(&all) && (above.is_some() && below.is_some() || goes_the_same_way(&all, chosen)) {
            admitted.extend(run);
        } else if let Some(above) = above {
            for one in run.into_iter().filter(|one| have_notes(&[one], lines)) {
                context.report(unsortable(&one.heading.version, &above.heading.version), lines[one.line].span());
            }
        }
    }
    admitted
}

/// Between a number and a longer version no major version is skipped, or `20150901` would follow `1.0.0`.
fn fit_together(all: &[&Candidate]) -> bool {
    let is_numbered = |one: &Candidate| one.heading.version.number_count() == 1;
    let leaps = |pair: &[&Candidate]| {
        is_numbered(pair[0]) != is_numbered(pair[1]) && number(pair[0]).abs_diff(number(pair[1])) > 1
    };
    is_in_order(all) && !all.windows(2).any(leaps) && !all.iter().any(|one| is_year(one))
}

fn goes_the_same_way(part: &[&Candidate], chosen: &[Candidate]) -> bool {
    let way =
        |first: Option<&Candidate>, last: Option<&Candidate>| Some(first?.heading.version.cmp(&last?.heading.version));
    let whole = way(chosen.first(), chosen.last()).filter(|way| way.is_ne());
    whole.is_none() || whole == way(part.first().copied(), part.last().copied())
}

fn is_in_order(all: &[&Candidate]) -> bool {
    all.is_sorted_by(|a, b| a.heading.version < b.heading.version)
        || all.is_sorted_by(|a, b| a.heading.version > b.heading.version)
}

fn number(candidate: &Candidate) -> u64 {
    candidate.heading.version.numbers()[0]
}

/// `v2024` is none.
fn is_year(candidate: &Candidate) -> bool {
    let heading = &candidate.heading;
    heading.date.is_none() && heading.version.as_str().parse().is_ok_and(|number| YEARS.contains(&number))
}

/// Whether any that is no start of a sentence stands over a list. Bare links only point to changelogs elsewhere.
fn have_notes(candidates: &[&Candidate], lines: &[Line]) -> bool {
    let is_link = |text: &str| {
        let parts = text.strip_prefix('[').and_then(|text| text.split_once(']'));
        parts.is_some_and(|(_, address)| address.starts_with('(') && !address.contains(' '))
    };
    candidates.iter().filter(|one| !one.heading.runs_on).any(|one| {
        let is_inside = |line: &&Line| !matches!(line.shape, Shape::Heading(level) if level <= one.level);
        lines[one.line + 1..].iter().take_while(is_inside).any(|line| line.is_bullet() && !is_link(line.content()))
    })
}

fn unsortable(number: &Version, above: &Version) -> Diagnostic {
    let advice = format!("if it is a release, write it like {above}, and if a section, give it a deeper level");
    Diagnostic::warning(format!("`{number}` cannot be sorted among this file's versions"))
        .help(format!("its notes are shown under {above}; {advice}"))
}
