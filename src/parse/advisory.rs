//! Advisories: a heading that starts with a CVE id, and the facts in the prose under it.

use super::lines::Line;
use super::sections::Part;
use super::{Context, autolink, heading, markdown};
use crate::model::{Advisory, Affected, Version};
use crate::text::{slug, words};

/// Marks the parts that belong to advisories, and reads those.
pub fn find(parts: &mut [Part], lines: &[Line], context: &Context) -> Vec<Advisory> {
    let mut found = Vec::new();
    for start in 0..parts.len() {
        let Some((id, title)) = identify(&parts[start]) else { continue };
        // Under a heading for all advisories, subheadings such as "Am I vulnerable?" may be of any level.
        let own = &parts[start];
        let outer = own
            .parent
            .map(|parent| &parts[parent])
            .filter(|outer| outer.heading.as_ref().is_some_and(|heading| slug(&heading.text).contains("security-")));
        let floor = outer.unwrap_or(own).level;
        let is_over = |part: &Part| {
            part.level <= floor || identify(part).is_some() || (part.level <= own.level && part.has_kind())
        };
        let end = (start + 1..parts.len()).find(|&next| is_over(&parts[next])).unwrap_or(parts.len());

        let mut advisory = Advisory {
            id,
            title,
            severity: None,
            score: None,
            vector: None,
            affected: Vec::new(),
            fixed: Vec::new(),
            sections: start..end,
        };
        for part in &mut parts[start..end] {
            part.in_advisory = true;
            let mut list = part.heading.as_ref().and_then(|heading| List::named(&heading.text));
            for line in lines[part.lines.clone()].iter().filter(|line| !line.is_empty()) {
                let text = markdown::inline(line.content(), false, line.span(), context).text;
                read_line(&mut advisory, &mut list, &text, line.is_bullet());
            }
        }
        found.push(advisory);
    }
    found
}

fn identify(part: &Part) -> Option<(String, String)> {
    let text = part.heading.as_ref()?.text.trim_start_matches('[');
    let id = autolink::cve_ids(text).next().filter(|id| text.starts_with(id))?;
    let title = text[id.len()..].trim_start_matches([':', ' ', '-', '–', '—', ']']);
    Some((id.to_owned(), title.to_owned()))
}

#[derive(Clone, Copy)]
enum List {
    Affected,
    Fixed,
}

impl List {
    fn named(label: &str) -> Option<Self> {
        match slug(label).trim_end_matches('s') {
            "affected-version" | "affected" | "versions-affected" => Some(Self::Affected),
            "fixed-version" | "patched-version" | "fixed-in" => Some(Self::Fixed),
            _ => None,
        }
    }
}

/// "Fixed versions" is not a kind of note.
pub fn is_list_label(text: &str) -> bool {
    List::named(text).is_some()
}

fn read_line(advisory: &mut Advisory, list: &mut Option<List>, text: &str, is_bullet: bool) {
    let (label, rest) = text.split_once(':').unwrap_or((text, ""));
    let entry = match List::named(label) {
        Some(named) => {
            *list = Some(named);
            rest.trim()
        }
        None if ["cvss", "severity"].iter().any(|word| slug(label).starts_with(word)) => {
            return read_rating(advisory, text);
        }
        None if is_bullet => text,
        None => return *list = None,
    };
    match list {
        Some(List::Fixed) => advisory.fixed.extend(heading::versions_in(entry).map(|(version, _)| version)),
        Some(List::Affected) if !entry.is_empty() => advisory.affected.push(affected(entry)),
        _ => {}
    }
}

fn read_rating(advisory: &mut Advisory, text: &str) {
    let rating = text.split_once(':').map_or(text, |(_, rating)| rating);
    let known = |word: &str| {
        ["low", "medium", "moderate", "high", "critical"].into_iter().find(|known| known.eq_ignore_ascii_case(word))
    };
    let score = |word: &str| word.parse::<f64>().ok().filter(|score| (0.0..=10.0).contains(score));
    advisory.severity = advisory.severity.or(words(rating).find_map(known));
    advisory.score = advisory.score.or(rating.split([' ', '(', ')']).find_map(score));
    let vector = text.split([' ', '(', ')']).find(|word| word.starts_with("CVSS:") && word.contains('/'));
    advisory.vector = advisory.vector.take().or(vector.map(str::to_owned));
}

fn affected(text: &str) -> Affected {
    // `v1.21.?` and `1.21.x` mean the whole line.
    let bounds = text.replace(".?", "").replace(".x", "");
    let mut versions = heading::versions_in(&bounds);
    let (first, second) = (versions.next(), versions.next());
    let operator = |found: &Option<(Version, std::ops::Range<usize>)>| {
        let before = found.as_ref().map_or("", |(_, span)| bounds[..span.start].trim_end());
        &before[before.trim_end_matches(['<', '>', '=', '≤', '≥']).len()..]
    };
    let excludes_highest = operator(if second.is_some() { &second } else { &first }) == "<";
    let lead = operator(&first);
    let (first, second) = (first.map(|(version, _)| version), second.map(|(version, _)| version));
    let (lowest, highest) = match second {
        Some(_) => (first, second),
        None if lead.starts_with(['<', '≤']) => (None, first),
        None if lead.starts_with(['>', '≥']) => (first, None),
        None => (first.clone(), first),
    };
    Affected { text: text.to_owned(), lowest, highest, excludes_highest }
}
