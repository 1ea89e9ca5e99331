//! Starts of releases that are unlike the file's others. Missed, their notes would count for the release above.

use super::boundaries::{self, Candidate};
use super::lines::{Line, Shape};
use super::{Context, date, heading};
use crate::diagnostic::Diagnostic;
use crate::text::{first_bytes, is_one_of};

/// Adds the plain or bold lines that are only a version, stand over a list, and fit the order of the headings around them.
pub fn with_version_lines(headings: Vec<Candidate>, lines: &[Line], context: &Context) -> Vec<Candidate> {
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
            // Any heading may enclose a line.
            one.level = u8::MAX;
            let follows =
                |above: &Candidate| is_in_order(above, &one) && !boundaries::is_in_section(&one, above, lines);
            if stands_as_heading(&one, lines)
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

fn stands_as_heading(candidate: &Candidate, lines: &[Line]) -> bool {
    let (heading, at) = (&candidate.heading, candidate.line);
    let says_no_more = heading.name.is_none() && heading.remark.is_none() && !heading.is_date_only;
    let is_over_list = |next: &Line| next.is_bullet() || matches!(next.shape, Shape::Heading(3..));
    says_no_more
        && !lines[at].text.trim_end_matches(['*', '_']).ends_with(':')
        && lines[..at].last().is_none_or(Line::is_empty)
        && lines[at + 1..].iter().find(|next| !next.is_empty()).is_some_and(is_over_list)
}

/// Warns of `## 20150901` or `## 1!2.0` over notes. Nothing says where such a version sorts among the others.
pub fn report_unsortable(chosen: &[Candidate], lines: &[Line], context: &Context) {
    let ends = chosen.iter().skip(1).map(|next| next.line).chain([lines.len()]);
    for (release, end) in chosen.iter().zip(ends) {
        let own = &lines[release.line + 1..end];
        let last_bullet = own.iter().rposition(Line::is_bullet).unwrap_or(0);
        let is_peer = |line: &&Line| matches!(line.shape, Shape::Heading(level) if level <= release.level);
        for line in own[..last_bullet].iter().filter(is_peer) {
            if let Some(written) = unsortable_version(&context.titles[line.text].heading.text) {
                let warning = Diagnostic::warning(format!("`{written}` cannot be sorted among this file's versions"));
                let version = &release.heading.version;
                let help = format!(
                    "its notes are shown under {version}; if it is a release, write it like {version}, and if a section, give it a deeper level"
                );
                context.report(warning.help(help), line.span());
            }
        }
    }
}

/// The one word of a heading that is a lone number or has an epoch, if the rest is only a date and stock words.
fn unsortable_version(title: &str) -> Option<&str> {
    let is_filler = |word: &&str| heading::is_stock(word) || is_one_of(word, &["build", "revision"]);
    let (word, rest) = {
        let word = title.split_whitespace().find(|word| !is_filler(word))?;
        (word.trim_matches(['[', ']', ':']), title.split_once(word)?.1)
    };
    let bare = word.trim_start_matches(['v', 'V']);
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    let is_unsortable = is_number(bare.split_once('!').map_or(bare, |(epoch, _)| epoch));
    (is_unsortable && (heading::is_stock(rest) || date::find(rest).is_some())).then_some(word)
}
