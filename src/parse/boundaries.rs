//! Decides, with the whole file in view, which headings start releases, and dates them.

use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use super::date::{self, Order};
use super::front_matter::FrontMatter;
use super::heading::{self, ReleaseHeading};
use super::lines::{Line, Shape};
use super::sections::Title;
use super::{Context, markdown, numbered, strays, vocabulary};
use crate::diagnostic::Diagnostic;
use crate::model::{Date, Version};
use crate::text::slug;

pub struct Boundary {
    pub heading: ReleaseHeading,
    pub date: Option<Date>,
    /// Where the release starts. Its heading there is hidden by now.
    pub line: usize,
    pub span: Range<usize>,
}

pub struct Candidate {
    pub heading: ReleaseHeading,
    pub line: usize,
    pub level: u8,
    span: Range<usize>,
    date_span: Range<usize>,
}

impl Candidate {
    pub fn new(heading: ReleaseHeading, at: usize, level: u8, line: &Line) -> Self {
        Self { heading, line: at, level, span: line.span(), date_span: line.span() }
    }
}

/// Returns the lines with the title and release headings hidden, the title, and the boundaries.
pub fn find<'a>(
    mut lines: Vec<Line<'a>>,
    front: &FrontMatter,
    context: &Context,
) -> (Vec<Line<'a>>, Option<String>, Vec<Boundary>) {
    let is_heading = |line: &Line| matches!(line.shape, Shape::Heading(_));
    let title_line = lines.iter().position(is_heading);
    let title = title_line.map(|at| context.titles[lines[at].text].heading.text.clone());

    let mut chosen = choose(
        candidates(&lines, |line| is_heading(line) && context.titles[line.text].names_release, context),
        &lines,
        title.as_deref(),
    );
    // In a file that is named as one release, "Go 1.20" and "Next" are sections.
    if chosen.iter().all(|one| one.heading.name.is_some() || one.heading.version.is_unreleased())
        && let Some(whole) = whole_file(&lines, front, heading::read, context)
        && chosen.iter().all(|one| one.heading.version.line_key() != whole.heading.version.line_key())
        && chosen.iter().all(|one| one.heading.date.is_none())
    {
        chosen = vec![whole];
    }
    if chosen.is_empty() {
        chosen = without_headings(&lines, context);
    } else if chosen[0].level > 0 {
        chosen = strays::with_version_lines(chosen, &lines, context);
    }
    if chosen.iter().all(|one| one.level > 0) {
        chosen = numbered::with_numbered(chosen, &lines, context);
    }
    if chosen.is_empty() {
        chosen.extend(whole_file(&lines, front, numbered::read, context));
    }
    for candidate in chosen.iter().filter(|candidate| candidate.level > 0) {
        lines[candidate.line].shape = Shape::Hidden;
    }
    if let ([only], Some((text, span))) = (&mut chosen[..], &front.date)
        && only.heading.date.is_none()
    {
        only.heading.date = date::find(text).map(|(reading, _)| (reading, (*text).to_owned()));
        only.date_span = span.clone();
    }
    let boundaries = dated(chosen, &mut lines, context);

    let preamble_end = boundaries.first().map_or(lines.len(), |first| first.line);
    let title = title.zip(title_line).filter(|(text, at)| {
        let names_the_file = lines[*at].shape == Shape::Heading(1) || vocabulary::is_changelog_name(text);
        *at < preamble_end && names_the_file
    });
    let title = title.map(|(text, at)| {
        lines[at].shape = Shape::Hidden;
        text
    });
    (lines, title, boundaries)
}

pub fn candidates(lines: &[Line], wanted: impl Fn(&Line) -> bool + Sync, context: &Context) -> Vec<Candidate> {
    let wanted: Vec<usize> = (0..lines.len()).filter(|&at| wanted(&lines[at])).collect();
    let read = |at: usize| {
        let line = &lines[at];
        let (level, title) = match line.shape {
            Shape::Heading(level) => (level, context.titles[line.text].clone()),
            _ => (1, Title::read(line.content(), line.span(), context)),
        };
        let heading = heading::read(&title.heading.text, title.link)?;
        Some(Candidate::new(heading, at, level, line))
    };
    wanted.into_par_iter().with_min_len(64).filter_map(read).collect()
}

fn choose(mut all: Vec<Candidate>, lines: &[Line], title: Option<&str>) -> Vec<Candidate> {
    let is_version = |one: &Candidate| !one.heading.is_date_only && !one.heading.version.is_unreleased();
    if let Some(top) = all.iter().filter(|one| is_version(one) && one.heading.name.is_none()).map(|one| one.level).min()
    {
        all.retain(|one| !one.heading.is_date_only || one.level <= top);
    }
    let mut umbrellas =
        all.windows(2).map(|pair| is_umbrella(&pair[0], &pair[1], lines)).collect::<Vec<_>>().into_iter();
    all.retain(|_| !umbrellas.next().unwrap_or(false));

    let is_sure =
        |one: &&Candidate| one.heading.name.is_none() && !one.heading.runs_on && !one.heading.version.is_unreleased();
    let sure_level = all.iter().filter(is_sure).map(|one| one.level).min();
    let names = project_names(&all, sure_level, title);
    let mut chosen: Vec<Candidate> = Vec::new();
    for candidate in all {
        let heading = &candidate.heading;
        let current = chosen.last();
        let is_inside = current.is_some_and(|current| candidate.level > current.level);
        let repeats = current.is_some_and(|current| current.heading.version == heading.version);
        let is_dated = heading.date.is_some();
        let is_ours = heading.name.as_ref().is_none_or(|name| names.contains(name));
        let is_unmistakable = heading.version.number_count() > 2 || heading.version.bare() != heading.version.as_str();
        let starts_release = if heading.version.is_unreleased() {
            heading.is_bare || (current.is_none() && sure_level.is_none_or(|level| candidate.level <= level))
        } else if repeats && (!heading.is_bare || heading.runs_on || (is_inside && !is_dated)) {
            // "Kubernetes v1.14 Release Notes", inside v1.14.0.
            false
        } else if !is_dated && current.is_some_and(|current| is_in_section(&candidate, current, lines)) {
            // "1.9.1" under "Docker known issues".
            false
        } else if !is_ours {
            (is_dated || heading.is_tag) && !is_inside
        } else if heading.runs_on {
            is_dated || (!is_inside && (heading.version.number_count() > 2 || sure_level == Some(candidate.level)))
        } else {
            heading.is_bare || is_dated || !is_inside || is_unmistakable
        };
        if starts_release {
            chosen.push(candidate);
        }
    }
    // Alone, "Development" or "Next" does not make a file a changelog.
    chosen.retain({
        let has_version = chosen.iter().any(|one| !one.heading.version.is_unreleased());
        move |one| has_version || one.heading.is_bare
    });
    chosen
}

/// Whether a section of the current release encloses a candidate. "Fixed" has no versions as its subjects.
fn is_in_section(candidate: &Candidate, current: &Candidate, lines: &[Line]) -> bool {
    let mut above = lines[current.line..candidate.line].iter().rev().take(500);
    let outer = above.find(|line| matches!(line.shape, Shape::Heading(level) if level < candidate.level));
    outer.is_some_and(|line| {
        matches!(line.shape, Shape::Heading(level) if level > current.level)
            && vocabulary::kind_of_heading(line.text).is_none()
    })
}

/// A heading such as `# 1.2` or "Release notes for 1.2" that only gathers the releases under it.
fn is_umbrella(outer: &Candidate, inner: &Candidate, lines: &[Line]) -> bool {
    let (line, first) = (&outer.heading.version, &inner.heading.version);
    let is_vaguer = line.number_count() < first.number_count() && line.line_key() == first.line_key();
    let titles_a_file = !outer.heading.is_bare && (first.is_unreleased() || (line == first && inner.heading.is_bare));
    // A list of links, and a bullet over one, are only navigation.
    let is_link = |line: &Line| line.is_bullet() && line.content().starts_with('[') && line.text.ends_with([')', ']']);
    let is_note =
        |line: &Line, next: &Line| line.is_bullet() && !is_link(line) && !(is_link(next) && next.indent > line.indent);
    let names_the_file = is_vaguer && vocabulary::is_changelog_name(lines[outer.line].text);
    (outer.level < inner.level || names_the_file)
        && outer.heading.date.is_none()
        && !line.is_unreleased()
        && (is_vaguer || titles_a_file)
        && !lines[outer.line..=inner.line].windows(2).any(|pair| is_note(&pair[0], &pair[1]))
}

/// The names before versions that are the project's own, as opposed to "Python" or "Go".
fn project_names(all: &[Candidate], sure_level: Option<u8>, title: Option<&str>) -> foldhash::HashSet<String> {
    let mut uses: HashMap<&str, (usize, u8)> = HashMap::default();
    for one in all.iter().filter(|one| !one.heading.runs_on || one.heading.date.is_some()) {
        if let Some(name) = &one.heading.name {
            let (count, level) = uses.entry(name).or_insert((0, one.level));
            (*count, *level) = (*count + 1, one.level.min(*level));
        }
    }
    let top = sure_level.or(uses.values().map(|&(_, level)| level).min()).unwrap_or(0);
    let sure = all.iter().filter(|one| one.heading.name.is_none() && one.level == top).count();
    let most = uses.values().filter(|&&(_, level)| level <= top).map(|&(count, _)| count).max().unwrap_or(0);
    let title = format!("-{}-", slug(title.unwrap_or_default()));
    uses.into_iter()
        .filter(|&(name, (count, level))| {
            let is_commonest = count == most && (sure_level.is_none() || count > sure);
            level <= top && (is_commonest || count > 2 || title.contains(&format!("-{name}-")))
        })
        .map(|(name, _)| name.to_owned())
        .collect()
}

/// A file that is one release, named by its front matter or its own name.
fn whole_file(
    lines: &[Line],
    front: &FrontMatter,
    read: fn(&str, Option<String>) -> Option<ReleaseHeading>,
    context: &Context,
) -> Option<Candidate> {
    let from_name = || {
        // A blog's posts are named like `2020-03-14-v1.2.0.md`.
        let stem = context.file.stem();
        let post = stem.split_at_checked(10).filter(|(day, _)| day.parse::<Date>().is_ok());
        let name = post.map_or(stem.to_owned(), |(day, rest)| format!("{} {day}", rest.trim_start_matches(['-', '_'])));
        let heading = read(&name, None)?;
        // `CHANGELOG-1.3.md` is a line that has no release yet.
        let is_line = heading.version.number_count() == 2 && !heading.is_bare;
        // `123.md` is a note on a PR.
        let is_fragment = heading.version.number_count() == 1 && !numbered::is_marked(&heading);
        (!is_line && !is_fragment && heading.name.is_none() && !heading.is_date_only && !heading.runs_on)
            .then_some(heading)
    };
    let from_title = || read(front.title?, None).filter(|heading| !heading.runs_on);
    let mut heading = front.version.and_then(|text| read(text, None)).or_else(from_title).or_else(from_name)?;
    if heading.version.is_unreleased() && !heading.is_bare {
        return None;
    }
    let own_title = front.title.filter(|title| read(title, None).is_none());
    heading.remark = heading.remark.or(own_title.map(str::to_owned));
    Some(Candidate::new(heading, 0, 0, lines.first()?))
}

/// Plain-text changelogs start a release with a line, or a bullet, that is only a version and a date.
fn without_headings(lines: &[Line], context: &Context) -> Vec<Candidate> {
    let may_start =
        |line: &Line| line.indent == 0 && line.text.len() < 200 && (line.shape == Shape::Text || line.is_bullet());
    let mut found = candidates(lines, may_start, context);
    let has_own_lines = found.iter().any(|one| !lines[one.line].is_bullet() && one.heading.name.is_none());
    found.retain(|one| {
        let heading = &one.heading;
        let is_dated = heading.date.is_some();
        let is_named_well = if heading.version.is_unreleased() {
            heading.is_bare && heading.remark.is_none()
        } else {
            heading.name.is_none() || is_dated
        };
        is_named_well
            && (is_dated || !heading.runs_on)
            && (!lines[one.line].is_bullet() || (!has_own_lines && heading.name.is_none() && heading.remark.is_none()))
    });
    found
}

/// The line after each release's last.
fn ends(chosen: &[Candidate], lines: &[Line]) -> Vec<usize> {
    chosen.iter().skip(1).map(|next| next.line).chain([lines.len()]).collect()
}

fn dated(mut chosen: Vec<Candidate>, lines: &mut [Line], context: &Context) -> Vec<Boundary> {
    let ends = ends(&chosen, lines);
    let under: Vec<Option<usize>> =
        chosen.iter_mut().zip(ends).map(|(candidate, end)| date_under(candidate, &lines[..end], context)).collect();
    let order = Order::of(chosen.iter().filter_map(|one| Some(one.heading.date.as_ref()?.0)));
    let settle = |(candidate, under): (Candidate, Option<usize>)| {
        let Candidate { mut heading, line, span, date_span, .. } = candidate;
        let date = heading.date.take().and_then(|(reading, written)| match order.settle(reading) {
            Ok(date) => Some(date),
            Err(fault) => {
                let help = format!("{} is shown without a date; write it as YYYY-MM-DD", heading.version);
                context.report(Diagnostic::warning(format!("the date `{written}` {fault}")).help(help), date_span);
                if under.is_none() {
                    heading.remark =
                        Some(heading.remark.take().map_or(written.clone(), |remark| format!("{written} {remark}")));
                }
                None
            }
        });
        if let (Some(_), Some(at)) = (date, under) {
            lines[at].shape = Shape::Hidden;
        }
        Boundary { heading, date, line, span }
    };
    chosen.into_iter().zip(under).map(settle).collect()
}

fn is_compare_link(line: &Line) -> bool {
    line.shape == Shape::Text
        && line.text.starts_with('[')
        && line.text.split_once("](").is_some_and(|(label, url)| {
            !label.contains(|c: char| c.is_ascii_digit()) && url.contains("/compare/") && !url.contains(' ')
        })
}

/// Takes a date from just under the heading. Returns its line, if that says nothing else.
fn date_under(candidate: &mut Candidate, lines: &[Line], context: &Context) -> Option<usize> {
    if candidate.heading.date.is_some() || candidate.heading.version == Version::unreleased() {
        return None;
    }
    let at = (candidate.line..lines.len()).find(|&at| !lines[at].is_empty() && !is_compare_link(&lines[at]))?;
    let line = &lines[at];
    (line.text.len() < 200 && line.shape != Shape::Verbatim).then_some(())?;
    let text = markdown::inline(line.content(), false, line.span(), context).text;
    let (reading, span) = date::find(&text)?;
    let (before, after) = (&text[..span.start], &text[span.end..]);
    let is_alone = heading::is_stock(after);
    let is_announced = slug(before).contains("release");
    (heading::introduces_date(before) && (is_alone || is_announced)).then_some(())?;
    candidate.heading.date = Some((reading, text[span].to_owned()));
    candidate.date_span = line.span();
    is_alone.then_some(at)
}
