//! One project's part of the site: where its pages are, and the values that they share.

use std::sync::OnceLock;

use tera::Value;

use super::links::Anchors;
use super::memo::Memo;
use super::paths::{self, Names};
use crate::link::{NoteId, Project, ReleaseId, Topic, Upgrade};
use crate::model::Kind;
use crate::text::slug;

/// A page that others link to.
pub struct Place {
    pub name: String,
    /// Its own folder's name.
    pub slug: String,
    /// From the site's root, ending in a slash.
    pub path: String,
    pub url: String,
    link: OnceLock<Value>,
}

impl Place {
    fn new(name: &str, folder: &str, slug: String) -> Self {
        let path = [folder, &slug, "/"].concat();
        Self { name: name.to_owned(), slug, url: paths::url(&path), path, link: OnceLock::new() }
    }

    /// `{name, url}`, made once.
    pub fn link(&self) -> &Value {
        self.link.get_or_init(|| Value::from_serializable(&view! { name: &self.name, url: &self.url }))
    }
}

pub struct Scope {
    pub project: Project,
    /// Empty, or the project's folder with a slash.
    pub prefix: String,
    pub releases: Vec<Place>,
    pub lines: Vec<Place>,
    pub groups: Vec<Place>,
    /// In the order of [`Kind::ALL`].
    pub kinds: Vec<Place>,
    pub action: Place,
    pub contributors: Vec<Place>,
    pub cves: Vec<Place>,
    pub modules: Vec<Place>,
    pub gates: Vec<Place>,
    pub kind_notes: Vec<Vec<NoteId>>,
    /// All notes of the changes that require action.
    pub action_notes: Vec<NoteId>,
    /// For each line, the range that its upgrade page shows.
    pub upgrades: Vec<Option<Upgrade>>,
    pub newest_in_line: Vec<Option<ReleaseId>>,
    /// What templates know as `project`.
    pub value: Value,
    pub(super) fragments: Vec<OnceLock<Value>>,
    pub(super) release_rows: Vec<OnceLock<Value>>,
    pub(super) tags: Memo<u64, Value>,
    pub(super) anchors: Anchors,
}

/// Names are claimed oldest first, so that a newcomer never takes an older one's URL.
fn places<'a>(
    folder: String,
    count: usize,
    age: impl Fn(usize) -> usize,
    names: impl Fn(usize) -> (&'a str, &'a str),
) -> Vec<Place> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by_key(|&id| age(id));
    let mut taken = Names::default();
    let mut slugs = vec![String::new(); count];
    order.into_iter().for_each(|id| slugs[id] = taken.claim(names(id).1));
    slugs.into_iter().enumerate().map(|(id, slug)| Place::new(names(id).0, &folder, slug)).collect()
}

impl Scope {
    pub fn new(project: Project, prefix: String, has_feeds: bool) -> Self {
        let folder = |name: &str| format!("{prefix}{name}/");
        let topics = |name: &str, topics: &[Topic], by_key: bool| {
            places(
                folder(name),
                topics.len(),
                |id| topics[id].notes[0],
                |id| (&topics[id].name, if by_key { &topics[id].key } else { &topics[id].name }),
            )
        };
        let release_names = |id| {
            let version = project.version(id);
            (if version.is_unreleased() { "Unreleased" } else { version.as_str() }, version.as_str())
        };
        let (lines, cves, modules) = (&project.lines, &project.cves, &project.modules);
        let mut kind_notes = vec![Vec::new(); Kind::ALL.len()];
        project.notes.iter().enumerate().for_each(|(id, note)| kind_notes[note.kind as usize].push(id));
        let mut scope = Self {
            releases: places(folder("releases"), project.releases.len(), |id| id, release_names),
            lines: places(folder("lines"), lines.len(), |id| id, |id| (&lines[id].name, &lines[id].name)),
            groups: topics(if project.groups_are_sigs { "sigs" } else { "groups" }, &project.groups, true),
            kinds: Kind::ALL
                .iter()
                .map(|kind| Place::new(kind.singular(), &folder("kinds"), kind.slug().to_owned()))
                .collect(),
            action: Place::new("Action required", &prefix, slug("Action required")),
            contributors: topics("contributors", &project.contributors, true),
            cves: places(folder("security"), cves.len(), |id| id, |id| (&cves[id].id, &cves[id].id)),
            modules: places(
                folder("dependencies"),
                modules.len(),
                |id| modules[id].releases[0],
                |id| (&modules[id].name, &modules[id].name),
            ),
            gates: topics("feature-gates", &project.gates, false),
            action_notes: (0..project.notes.len()).filter(|&note| project.change_of(note).action_required).collect(),
            upgrades: project.upgrades(),
            newest_in_line: lines.iter().map(|line| project.newest(line.releases.clone())).collect(),
            value: Value::none(),
            fragments: std::iter::repeat_with(OnceLock::new).take(project.notes.len()).collect(),
            release_rows: std::iter::repeat_with(OnceLock::new).take(project.releases.len()).collect(),
            tags: Memo::new(),
            anchors: Anchors::new(project.releases.len()),
            kind_notes,
            prefix,
            project,
        };
        scope.value = scope.describe(has_feeds);
        scope
    }

    /// A link to a path within the project.
    pub fn url(&self, path: &str) -> String {
        paths::url(&[&self.prefix, path].concat())
    }

    pub fn group_word(&self) -> &'static str {
        if self.project.groups_are_sigs { "SIG" } else { "group" }
    }

    pub fn groups_folder(&self) -> &'static str {
        if self.project.groups_are_sigs { "sigs/" } else { "groups/" }
    }

    pub fn can_compare(&self) -> bool {
        self.releases.len() > 1
    }

    /// The page that shows a release, or what stands before any.
    pub fn page_url(&self, release: Option<ReleaseId>) -> String {
        release.map_or_else(|| self.url("releases/"), |id| self.releases[id].url.clone())
    }

    pub fn permalink(&self, note: NoteId) -> String {
        let note = &self.project.notes[note];
        match note.release {
            Some(id) => [&self.releases[id].url, "#", &note.anchor].concat(),
            None => [&self.page_url(None), "#", &note.anchor].concat(),
        }
    }

    /// The page of one line within a group's or kind's pages.
    pub fn by_line(&self, place: &Place, line: usize) -> String {
        // A line's slug is only digits, dots and dashes, so it needs no encoding.
        [&place.url, &self.lines[line].slug, "/"].concat()
    }

    pub fn upgrade_path(&self, line: usize) -> Option<String> {
        self.upgrades[line].as_ref().map(|_| format!("{}upgrade/{}/", self.prefix, self.lines[line].slug))
    }

    pub fn compare_url(&self, from: ReleaseId, to: ReleaseId) -> String {
        let name = |id| self.project.version(id).as_str().replace('+', "%2B");
        format!("{}?from={}&to={}", self.url("compare/"), name(from), name(to))
    }

    /// Ascending notes, cut by line. Unreleased notes, and those before any release, are in none.
    pub fn split_by_line<'a>(
        &self,
        notes: &'a [NoteId],
    ) -> impl DoubleEndedIterator<Item = (Option<usize>, &'a [NoteId])> {
        let line_of = |note: NoteId| self.project.notes[note].release.and_then(|id| self.project.releases[id].line);
        notes.chunk_by(move |&a, &b| line_of(a) == line_of(b)).map(move |notes| (line_of(notes[0]), notes))
    }

    fn describe(&self, has_feeds: bool) -> Value {
        let project = &self.project;
        let sections = [
            ("Releases", "releases/", true, true),
            ("Compare", "compare/", self.can_compare(), true),
            ("Action required", "action-required/", !self.action_notes.is_empty(), true),
            ("Security", "security/", !self.cves.is_empty(), true),
            (
                if project.groups_are_sigs { "SIGs" } else { "Groups" },
                self.groups_folder(),
                !self.groups.is_empty(),
                true,
            ),
            ("Kinds", "kinds/", !project.notes.is_empty(), false),
            ("Feature gates", "feature-gates/", !self.gates.is_empty(), false),
            ("Dependencies", "dependencies/", !self.modules.is_empty(), false),
            ("Contributors", "contributors/", !self.contributors.is_empty(), false),
        ];
        // A short menu has no need to fold.
        let is_short = sections.iter().filter(|(_, _, is_present, _)| *is_present).count() <= 6;
        let menu = |main: bool| {
            let listed =
                sections.iter().filter(|&&(_, _, is_present, is_main)| is_present && (is_main || is_short) == main);
            listed
                .map(|&(name, path, ..)| view! { name, url: self.url(path), key: path.trim_end_matches('/') })
                .collect::<Vec<_>>()
        };
        Value::from_serializable(&view! {
            name: &project.name,
            url: self.url(""),
            repository: project.repository.as_ref().map(|repository| repository.url()),
            group_word: self.group_word(),
            can_compare: self.can_compare(),
            feed: has_feeds.then(|| self.url("feed.xml")),
            menu: menu(true),
            more_menu: menu(false),
        })
    }
}
