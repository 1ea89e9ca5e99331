//! The list of CVEs, and each one's page.

use tera::Value;

use super::{Scope, Site, View, body, feed_url, percent};
use crate::diagnostic::Result;
use crate::link::Mention;
use crate::model::Version;
use crate::text::counted;

/// How many releases a line's picture shows on each side of the fix.
const STRIP_REACH: usize = 24;

/// `url` is none for a version that the changelogs do not have.
fn version_link(scope: &Scope, version: &Version) -> Value {
    let known = scope.project.release_of(version).map(|id| scope.releases[id].link().clone());
    known.unwrap_or_else(|| Value::from_serializable(&view! { name: version.as_str(), url: None::<&str> }))
}

/// A CVE as lists show it, with its fixed releases: all, or that of one version's line.
pub fn row(scope: &Scope, id: usize, line_of: Option<&Version>) -> Value {
    let cve = &scope.project.cves[id];
    let fixed = cve
        .facts()
        .into_iter()
        .flat_map(|facts| facts.fixed.iter().rev())
        .filter(|fixed| line_of.is_none_or(|version| version.line_key() == fixed.line_key()));
    Value::from_serializable(&view! {
        name: &cve.id,
        url: &scope.cves[id].url,
        title: cve.facts().map(|facts| &facts.title),
        severity: cve.facts().and_then(|facts| facts.severity),
        score: cve.facts().and_then(|facts| facts.score).map(|score| format!("{score:.1}")),
        fixed: fixed.map(|version| version_link(scope, version)).collect::<Vec<_>>(),
    })
}

pub fn index(site: &Site, scope: &Scope) -> View {
    let project = &scope.project;
    let (advised, mentioned): (Vec<usize>, Vec<usize>) =
        (0..project.cves.len()).rev().partition(|&id| project.cves[id].advisory.is_some());
    let description = format!(
        "{} in the release notes of {}, {} with an advisory.",
        counted(project.cves.len(), "CVE"),
        project.name,
        advised.len()
    );
    let mentioned = mentioned.into_iter().map(|id| {
        let mut releases: Vec<_> = project.cves[id].mentions.iter().rev().filter_map(|mention| mention.release).collect();
        releases.dedup_by_key(|release| project.releases[*release].cycle);
        view! { name: &scope.cves[id].name, url: &scope.cves[id].url, releases: releases.into_iter().map(|id| scope.releases[id].link()).collect::<Vec<_>>() }
    });
    let fields = view! {
        feed: feed_url(site, &format!("{}security/", scope.prefix)),
        advisories: advised.into_iter().map(|id| row(scope, id, None)).collect::<Vec<_>>(),
        mentioned: mentioned.collect::<Vec<_>>(),
    };
    View::new("security.html", "Security", description, &fields)
}

pub fn cve(site: &Site, scope: &Scope, id: usize) -> Result<View> {
    let cve = &scope.project.cves[id];
    let mut advisory = match &cve.advisory {
        Some((facts, release)) => body::sections(site, scope, *release, facts.sections.clone())?,
        None => Vec::new(),
    };
    // The page's title is the advisory's heading, and the rest come under the page's own.
    advisory.iter_mut().take(1).for_each(|first| first.heading = None);
    advisory.iter_mut().for_each(|section| section.level = 3);
    let (in_notes, in_prose): (Vec<&Mention>, Vec<&Mention>) =
        cve.mentions.iter().rev().partition(|mention| mention.note.is_some());
    let places = in_prose.chunk_by(|a, b| a.release == b.release).filter_map(|same| same.last()).map(|mention| {
        view! { name: mention.release.map_or("Before any release", |id| &scope.releases[id].name), url: scope.section_url(mention.release, mention.section) }
    });
    let fields = view! {
        cve: row(scope, id, None),
        vector: cve.facts().and_then(|facts| facts.vector.as_ref()),
        affected: cve.facts().iter().flat_map(|facts| &facts.affected).map(|range| &range.text).collect::<Vec<_>>(),
        lines: strips(scope, id),
        advisory,
        notes: scope.fragments(site, in_notes.iter().filter_map(|mention| mention.note))?,
        places: places.collect::<Vec<_>>(),
    };
    Ok(View::new("cve.html", &cve.id, scope.cve_title(id), &fields))
}

/// For each line with a fix, its final releases and where each stands.
fn strips(scope: &Scope, cve: usize) -> Vec<Value> {
    let project = &scope.project;
    let fixes: Vec<_> = project.cves[cve]
        .facts()
        .iter()
        .flat_map(|facts| facts.fixed.iter().rev())
        .map(|fixed| (fixed, project.line_of(fixed)))
        .collect();
    let finals = |fixed: &Version, line: Option<usize>| {
        let all = line.map_or(0..0, |line| project.lines[line].releases.clone());
        let at = all.start + project.releases[all.clone()].partition_point(|release| release.version() < fixed);
        (at.saturating_sub(STRIP_REACH).max(all.start)..all.end.min(at + STRIP_REACH))
            .filter(|&id| project.version(id).is_final())
    };
    let longest = fixes.iter().map(|&(fixed, line)| finals(fixed, line).count()).max().unwrap_or(0).max(12);
    let strip = |&(fixed, line): &(&Version, Option<usize>)| {
        let cells = finals(fixed, line).enumerate().map(|(column, id)| {
            view! { name: &scope.releases[id].name, url: &scope.releases[id].url, x: percent(column, longest), has_fix: project.has_fix(id, cve) }
        });
        Value::from_serializable(&view! {
            name: fixed.line(),
            url: line.map(|line| &scope.lines[line].url),
            fixed: version_link(scope, fixed),
            cell_width: percent(1, longest),
            cells: cells.collect::<Vec<_>>(),
        })
    };
    fixes.iter().map(strip).collect()
}
