//! RSS feeds and the sitemap.

use serde::Serialize;
use tera::Context;

use super::pages::Page;
use super::routes::{Content, Route};
use super::scope::Scope;
use super::{Site, paths};
use crate::link::{NoteId, ReleaseId, within};
use crate::model::{Date, Item};
use crate::text::{excerpt, push_escaped};

/// The most addresses that the sitemap protocol allows in one file.
pub const SITEMAP_LENGTH: usize = 50_000;
const ENTRIES: usize = 20;
const NOTES_IN_ENTRY: usize = 10;
const ITEM_BYTES: usize = 240;
const ADVISORIES_IN_ENTRY: usize = 50;
/// Without dates, a new patch of an older line ranks below many releases, but must still show.
const LINES_KEPT_IN_VIEW: usize = 6;

#[derive(Clone, Copy)]
pub enum Feed {
    Releases,
    Line(usize),
    Group(usize),
    Security,
}

#[derive(Serialize)]
struct Entry {
    title: String,
    /// Also the entry's id, since no URL changes when releases are added.
    url: String,
    date: Option<String>,
    /// HTML.
    summary: String,
    /// Where it sorts: by its own date, or else the nearest earlier one.
    #[serde(skip)]
    rank: (Option<Date>, ReleaseId),
}

pub fn feed(site: &Site, scope: Option<&Scope>, feed: Feed, path: &str) -> Context {
    let scopes = scope.map_or(&site.scopes[..], std::slice::from_ref);
    let mut entries: Vec<Entry> = scopes.iter().flat_map(|scope| entries(scope, feed)).collect();
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.rank));
    entries.truncate((5 * ENTRIES).max(scopes.len()));
    let name = scope.map_or(&site.title, |scope| &scope.project.name);
    let title = match (feed, scope) {
        (Feed::Line(line), Some(scope)) => format!("{name} {} releases", scope.lines[line].name),
        (Feed::Group(group), Some(scope)) => format!("{name}: {}", scope.group_title(group)),
        (Feed::Security, _) => format!("{name} security"),
        _ => format!("{name} releases"),
    };
    Context::from(
        &view! { title, url: paths::url(path), page_url: paths::url(path.trim_end_matches("feed.xml")), entries },
    )
}

fn entries(scope: &Scope, feed: Feed) -> Vec<Entry> {
    let project = &scope.project;
    let of_release = |id: ReleaseId, url: String, notes: &mut dyn Iterator<Item = NoteId>| {
        entry(scope, Some(id), format!("{} {}", project.name, scope.releases[id].name), url, summary(scope, id, notes))
    };
    let whole = |id: ReleaseId| of_release(id, scope.releases[id].url.clone(), &mut project.releases[id].notes.clone());
    match feed {
        Feed::Releases => recent(scope, 0..project.releases.len()).into_iter().map(whole).collect(),
        Feed::Line(line) => recent(scope, project.lines[line].releases.clone()).into_iter().map(whole).collect(),
        Feed::Group(group) => {
            let notes = &project.groups[group].notes;
            let mut releases: Vec<ReleaseId> = notes.iter().filter_map(|&note| project.notes[note].release).collect();
            releases.dedup();
            let of_group = |id: ReleaseId| {
                let own = within(notes, &project.releases[id].notes);
                of_release(id, scope.group_in_release(group, id), &mut own.iter().copied())
            };
            recent(scope, releases.into_iter()).into_iter().map(of_group).collect()
        }
        Feed::Security => {
            project.cves.iter().enumerate().rev().take(5 * ENTRIES).map(|(id, _)| of_cve(scope, id)).collect()
        }
    }
}

/// The newest by date and version, and the newest two of each recent line.
fn recent(scope: &Scope, releases: impl DoubleEndedIterator<Item = ReleaseId>) -> Vec<ReleaseId> {
    let project = &scope.project;
    let mut all: Vec<ReleaseId> = releases
        .rev()
        .filter(|&id| !project.version(id).is_unreleased() && !project.releases[id].source.upcoming)
        .collect();
    let lines = all.chunk_by(|&a, &b| project.releases[a].line == project.releases[b].line).take(LINES_KEPT_IN_VIEW);
    let mut chosen: Vec<ReleaseId> = lines.flat_map(|line| line.iter().take(2).copied()).collect();
    all.sort_by_key(|&id| std::cmp::Reverse((project.releases[id].earliest_date, id)));
    chosen.extend(all.into_iter().take(ENTRIES));
    chosen.sort_unstable();
    chosen.dedup();
    chosen
}

fn entry(scope: &Scope, release: Option<ReleaseId>, title: String, url: String, summary: String) -> Entry {
    let linked = release.map(|id| &scope.project.releases[id]);
    let date =
        linked.and_then(|release| release.date).map(|date| date.strftime("%a, %d %b %Y 00:00:00 +0000").to_string());
    Entry { title, url, date, summary, rank: (linked.and_then(|release| release.earliest_date), release.unwrap_or(0)) }
}

fn summary(scope: &Scope, release: ReleaseId, notes: &mut dyn Iterator<Item = NoteId>) -> String {
    let (project, body) = (&scope.project, scope.project.body(Some(release)));
    let mut notes: Vec<NoteId> = notes.collect();
    notes.sort_by_key(|&note| !project.change_of(note).action_required);
    let mut html = String::from("<ul>");
    let mut item = |lead: &str, text: &str| {
        html.extend(["<li>", lead]);
        push_escaped(&mut html, text);
        html.push_str("</li>");
    };
    body.advisories.iter().take(ADVISORIES_IN_ENTRY).for_each(|advisory| {
        item("<b>Security:</b> ", &excerpt(&format!("{} {}", advisory.id, advisory.title), ITEM_BYTES))
    });
    for &note in notes.iter().take(NOTES_IN_ENTRY) {
        item(
            if project.change_of(note).action_required { "<b>Action required:</b> " } else { "" },
            &project.source(note).excerpt(ITEM_BYTES),
        );
    }
    let more = notes.len().saturating_sub(NOTES_IN_ENTRY) + body.advisories.len().saturating_sub(ADVISORIES_IN_ENTRY);
    if more > 0 {
        item("", &format!("and {more} more"));
    }
    let prose = body.items().filter_map(|item| if let Item::Prose { text, .. } = item { Some(text) } else { None });
    prose.take(usize::from(notes.is_empty())).for_each(|text| item("", &excerpt(text, ITEM_BYTES)));
    html + "</ul>"
}

fn of_cve(scope: &Scope, id: usize) -> Entry {
    let (project, cve) = (&scope.project, &scope.project.cves[id]);
    let mut releases: Vec<ReleaseId> = cve.mentions.iter().filter_map(|mention| mention.release).collect();
    releases.dedup();
    let text = match cve.facts() {
        Some(facts) => {
            format!("Fixed in {}.", facts.fixed.iter().map(|version| version.as_str()).collect::<Vec<_>>().join(", "))
        }
        None => format!(
            "Mentioned in {}.",
            releases.iter().map(|&id| project.version(id).as_str()).collect::<Vec<_>>().join(", ")
        ),
    };
    let mut summary = String::new();
    push_escaped(&mut summary, &text);
    let first =
        releases.iter().copied().min_by_key(|&id| (project.releases[id].date.is_none(), project.releases[id].date));
    let mut entry = entry(scope, first, scope.cve_title(id), scope.cves[id].url.clone(), summary);
    entry.rank.1 = id;
    entry
}

pub fn is_in_sitemap(route: &Route) -> bool {
    matches!(route.content, Content::Page(page) if !matches!(page, Page::NotFound | Page::Latest))
}

pub fn sitemap_part(part: usize) -> String {
    format!("sitemap-{}.xml", part + 1)
}

pub fn sitemap(site: &Site, part: Option<usize>) -> Context {
    let pages = || site.routes.iter().filter(|route| is_in_sitemap(route));
    let parts = pages().count().div_ceil(SITEMAP_LENGTH);
    let is_index = part.is_none() && parts > 1;
    let urls: Vec<String> = if is_index {
        (0..parts).map(|part| paths::url(&sitemap_part(part))).collect()
    } else {
        pages()
            .skip(part.unwrap_or(0) * SITEMAP_LENGTH)
            .take(SITEMAP_LENGTH)
            .map(|route| paths::url(route.path.trim_end_matches("index.html")))
            .collect()
    };
    Context::from(&view! { is_index, urls })
}
