//! What each page's template receives. Views are ordered and grouped here, so templates only print.
//! They are the theme API: `docs/themes.md` lists them.

mod body;
mod home;
mod index;
mod line;
mod listing;
mod module;
mod release;
mod security;
mod upgrade;

use serde::Serialize;
use tera::{Context, Value};

use super::links::Linker;
use super::scope::Scope;
use super::{Site, paths};
use crate::diagnostic::Result;
use crate::link::ReleaseId;
use crate::model::Date;
pub use index::Index;
pub use listing::Subject;

#[derive(Clone, Copy)]
pub enum Page {
    Projects,
    Home,
    Releases,
    Release(ReleaseId),
    Latest,
    Line(usize),
    Upgrade(usize),
    Compare,
    Groups,
    Index(Index),
    Listing(Subject),
    ListingOfLine(Subject, usize),
    Security,
    Cve(usize),
    Module(usize),
    Search,
    Plain(usize),
    NotFound,
}

struct View {
    template: &'static str,
    title: String,
    description: String,
    context: Context,
}

impl View {
    fn new(
        template: &'static str,
        title: impl Into<String>,
        description: impl Into<String>,
        fields: impl Into<Context>,
    ) -> Self {
        Self { template, title: title.into(), description: description.into(), context: fields.into() }
    }
}

pub fn context(site: &Site, scope: Option<&Scope>, page: Page, path: &str) -> Result<(&'static str, Context)> {
    let own = || scope.expect("this page belongs to a project");
    let name = scope.map_or(&site.title, |scope| &scope.project.name);
    let View { template, title, description, mut context } = match page {
        Page::Projects => home::projects(site),
        Page::Home => home::home(site, own())?,
        Page::Releases => line::releases(site, own())?,
        Page::Release(id) => release::release(site, own(), id)?,
        Page::Latest => release::latest(own()),
        Page::Line(id) => line::line(site, own(), id),
        Page::Upgrade(line) => upgrade::upgrade(site, own(), line)?,
        Page::Compare => upgrade::compare(own()),
        Page::Groups => index::groups(own()),
        Page::Index(which) => index::index(own(), which),
        Page::Listing(subject) => listing::whole(site, own(), subject)?,
        Page::ListingOfLine(subject, line) => listing::of_line(site, own(), subject, line)?,
        Page::Security => security::index(site, own()),
        Page::Cve(id) => security::cve(site, own(), id)?,
        Page::Module(id) => module::module(own(), id),
        Page::Search => View::new(
            "search.html",
            "Search",
            format!("Search the release notes of {name}."),
            &view! { group_word: scope.unwrap_or(&site.scopes[0]).group_word() },
        ),
        Page::Plain(id) => {
            let page = &site.pages[id].1;
            View::new(
                "page.html",
                &page.title,
                &page.title,
                &view! { html: Linker::for_file(site, scope, None, &page.file).value(&page.html) },
            )
        }
        Page::NotFound => View::new("404.html", "Page not found", "There is no such page.", Context::new()),
    };
    let folder = path.trim_end_matches("index.html");
    let within = scope.and_then(|scope| folder.strip_prefix(&scope.prefix)).unwrap_or(folder);
    let section = within.split('/').next().unwrap_or_default();
    let [header, footer] = site.frame(scope, section)?;
    context.insert_value("header", header);
    context.insert_value("footer", footer);
    let canonical = site.base_url().filter(|_| !matches!(page, Page::NotFound | Page::Latest));
    context.insert_value("project", scope.map(|scope| scope.value.clone()).into());
    context.insert_value("title", title.into());
    context.insert_value("description", description.into());
    context.insert_value("section", section.into());
    context.insert_value(
        "canonical",
        canonical.map(|base| [base.as_str()].into_iter().chain(paths::encoded(folder)).collect::<String>()).into(),
    );
    Ok((template, context))
}

fn date(date: Option<Date>) -> Option<impl Serialize> {
    date.map(|date| view! { iso: date.to_string(), text: date.strftime("%-d %b %Y").to_string() })
}

/// A bar or cell's size, as a percentage with one decimal.
fn percent(part: usize, whole: usize) -> f64 {
    (1000.0 * part as f64 / whole.max(1) as f64).round() / 10.0
}

fn feed_url(site: &Site, folder: &str) -> Option<String> {
    site.base_url().map(|_| paths::url(&format!("{folder}feed.xml")))
}

impl Scope {
    /// A release as lists show it.
    fn release_row(&self, id: ReleaseId) -> &Value {
        let (project, release) = (&self.project, &self.project.releases[id]);
        self.release_rows[id].get_or_init(|| Value::from_serializable(&view! {
            name: &self.releases[id].name,
            url: &self.releases[id].url,
            date: date(release.date),
            prerelease: release.version().is_prerelease(),
            yanked: release.source.yanked,
            upcoming: release.source.upcoming,
            changes: project.count_changes(release.notes.clone()),
            actions: project.count_changes(release.notes.clone().filter(|&note| project.change_of(note).action_required)),
            cves: project.cves_fixed_by(id).len(),
        }))
    }

    pub fn group_title(&self, group: usize) -> String {
        format!("{}{}", if self.project.groups_are_sigs { "SIG " } else { "" }, self.groups[group].name)
    }

    pub fn cve_title(&self, id: usize) -> String {
        let cve = &self.project.cves[id];
        cve.facts()
            .filter(|facts| !facts.title.is_empty())
            .map_or(cve.id.clone(), |facts| format!("{}: {}", cve.id, facts.title))
    }

    /// Where a group's notes for one release are.
    pub fn group_in_release(&self, group: usize, release: ReleaseId) -> String {
        let place = &self.groups[group];
        self.project.releases[release].line.map_or_else(
            || place.url.clone(),
            |line| [&self.by_line(place, line), "#", &self.releases[release].slug].concat(),
        )
    }

    /// The groups of some notes with their numbers of changes, largest first.
    fn group_counts(&self, notes: impl Iterator<Item = usize>) -> Vec<(usize, usize)> {
        let project = &self.project;
        let of_note =
            |note: usize| project.notes[note].groups.iter().map(move |&group| (group, project.change_ids[note]));
        let mut pairs: Vec<(usize, usize)> = notes.flat_map(of_note).collect();
        pairs.sort_unstable();
        pairs.dedup();
        let mut counts: Vec<_> = pairs.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.len())).collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts
    }
}
