//! Every file of the site, by path. A section with nothing to show is absent.

use super::Site;
use super::feeds::{self, Feed};
use super::pages::{Index, Page, Subject};
use super::scope::{Place, Scope};
use crate::diagnostic::{Diagnostic, Result};
use crate::link::ReleaseId;
use crate::model::Kind;
use crate::source::File;
use crate::text::{folders_above, paths_below};

/// No plain page may take one of these names.
#[rustfmt::skip]
pub const TOP_FOLDERS: &[&str] = &[
    "releases", "lines", "latest", "sigs", "groups", "kinds", "action-required", "contributors", "security", "dependencies",
    "feature-gates", "compare", "upgrade", "search", "api", "assets", "images", "404.html", "sitemap.xml",
];
/// Where there are several projects, their sections are not at the top.
pub const SHARED_FOLDERS: &[&str] = &["search", "assets", "images", "404.html", "sitemap.xml"];

pub struct Route {
    pub path: String,
    /// An index into the site's projects.
    pub scope: Option<usize>,
    pub content: Content,
}

impl Route {
    /// The line that all its notes are from, if there is one.
    pub fn line(&self, scope: &Scope) -> Option<usize> {
        match self.content {
            Content::Page(Page::Release(id)) | Content::ReleaseJson(id) | Content::CompareRelease(id) => {
                scope.project.releases[id].line
            }
            Content::Page(Page::Line(line) | Page::Upgrade(line) | Page::ListingOfLine(_, line))
            | Content::Feed(Feed::Line(line)) => Some(line),
            _ => None,
        }
    }
}

pub enum Content {
    Page(Page),
    Feed(Feed),
    /// The whole sitemap, or one part of one that is too long.
    Sitemap(Option<usize>),
    ReleasesJson,
    ReleaseJson(ReleaseId),
    CompareIndex,
    CompareRelease(ReleaseId),
    Asset(usize),
    Copy(File),
    Empty,
}

struct Routes {
    all: Vec<Route>,
    scope: Option<usize>,
    has_feeds: bool,
}

impl Routes {
    fn file(&mut self, path: String, content: Content) {
        self.all.push(Route { path, scope: self.scope, content });
    }

    fn page(&mut self, folder: &str, page: Page) {
        self.file(format!("{folder}index.html"), Content::Page(page));
    }

    fn pages(&mut self, places: &[Place], page: impl Fn(usize) -> Page) {
        places.iter().enumerate().for_each(|(id, place)| self.page(&place.path, page(id)));
    }

    fn feed(&mut self, folder: &str, feed: Feed) {
        if self.has_feeds {
            self.file(format!("{folder}feed.xml"), Content::Feed(feed));
        }
    }

    fn subject(&mut self, scope: &Scope, subject: Subject) {
        let (place, notes) = subject.of(scope);
        if notes.is_empty() {
            return;
        }
        self.page(&place.path, Page::Listing(subject));
        if subject.has_line_pages(scope) {
            for line in scope.split_by_line(notes).filter_map(|(line, _)| line) {
                self.page(&format!("{}{}/", place.path, scope.lines[line].slug), Page::ListingOfLine(subject, line));
            }
        }
    }

    fn project(&mut self, scope: &Scope) {
        let at = |path: &str| [&scope.prefix, path].concat();
        self.page(&at(""), Page::Home);
        self.feed(&at(""), Feed::Releases);
        self.page(&at("releases/"), Page::Releases);
        self.page(&at("latest/"), Page::Latest);
        self.page(&at("search/"), Page::Search);
        self.pages(&scope.lines, Page::Line);
        self.pages(&scope.cves, Page::Cve);
        self.pages(&scope.modules, Page::Module);
        self.file(at("api/releases.json"), Content::ReleasesJson);
        for (id, release) in scope.releases.iter().enumerate() {
            self.page(&release.path, Page::Release(id));
            self.file(at(&format!("api/releases/{}.json", release.slug)), Content::ReleaseJson(id));
            if scope.can_compare() && super::compare_data::has_data(scope, id) {
                self.file(at(&format!("compare/data/{}.txt", release.slug)), Content::CompareRelease(id));
            }
        }
        for (id, line) in scope.lines.iter().enumerate() {
            self.feed(&line.path, Feed::Line(id));
            scope.upgrade_path(id).iter().for_each(|path| self.page(path, Page::Upgrade(id)));
        }
        scope.groups.iter().enumerate().for_each(|(id, group)| self.feed(&group.path, Feed::Group(id)));
        let subjects =
            (0..scope.groups.len()).map(Subject::Group).chain(Kind::ALL.map(Subject::Kind)).chain([Subject::Action]);
        let subjects = subjects
            .chain((0..scope.contributors.len()).map(Subject::Contributor))
            .chain((0..scope.gates.len()).map(Subject::Gate));
        subjects.for_each(|subject| self.subject(scope, subject));

        let indexes = [
            (scope.groups_folder(), Page::Groups, scope.groups.len()),
            ("security/", Page::Security, scope.cves.len()),
            ("kinds/", Page::Index(Index::Kinds), scope.project.notes.len()),
            ("contributors/", Page::Index(Index::Contributors), scope.contributors.len()),
            ("dependencies/", Page::Index(Index::Modules), scope.modules.len()),
            ("feature-gates/", Page::Index(Index::Gates), scope.gates.len()),
        ];
        indexes.into_iter().filter(|&(.., count)| count > 0).for_each(|(folder, page, _)| self.page(&at(folder), page));
        if !scope.cves.is_empty() {
            self.feed(&at("security/"), Feed::Security);
        }
        if scope.can_compare() {
            self.page(&at("compare/"), Page::Compare);
            self.file(at("compare/index.json"), Content::CompareIndex);
        }
    }
}

pub fn list(site: &Site, static_files: Vec<File>) -> Result<Vec<Route>> {
    let mut routes = Routes { all: Vec::new(), scope: None, has_feeds: site.base_url().is_some() };
    for (id, scope) in site.scopes.iter().enumerate() {
        routes.scope = Some(id);
        routes.project(scope);
    }
    if site.scopes.len() > 1 {
        routes.scope = None;
        routes.page("", Page::Projects);
        routes.page("search/", Page::Search);
        routes.feed("", Feed::Releases);
    }
    routes.file("404.html".to_owned(), Content::Page(Page::NotFound));
    site.pages.iter().enumerate().for_each(|(id, (path, _))| routes.page(path, Page::Plain(id)));
    routes.file(".nojekyll".to_owned(), Content::Empty);
    site.theme.asset_paths().enumerate().for_each(|(id, path)| routes.file(path, Content::Asset(id)));
    if routes.has_feeds {
        let parts =
            routes.all.iter().filter(|route| feeds::is_in_sitemap(route)).count().div_ceil(feeds::SITEMAP_LENGTH);
        routes.file("sitemap.xml".to_owned(), Content::Sitemap(None));
        (0..parts)
            .filter(|_| parts > 1)
            .for_each(|part| routes.file(feeds::sitemap_part(part), Content::Sitemap(Some(part))));
    }
    let images: std::collections::BTreeMap<&str, &File> =
        site.local_files.images.values().map(|file| (file.name.as_str(), file)).collect();
    images.into_values().for_each(|file| routes.file(file.name.clone(), Content::Copy(file.clone())));

    check_static_files(&routes.all, &static_files)?;
    static_files.into_iter().for_each(|file| routes.file(file.name.clone(), Content::Copy(file)));
    Ok(routes.all)
}

/// A static file may not take the place of a generated file or folder, nor lie in a folder named as such a file.
fn check_static_files(routes: &[Route], files: &[File]) -> Result<()> {
    if files.is_empty() {
        return Ok(());
    }
    let taken: std::collections::BTreeSet<String> = routes
        .iter()
        .map(|route| route.path.to_lowercase())
        .chain([format!("{}index.json", super::search::FOLDER)])
        .collect();
    let collides = |file: &&File| {
        let path = file.name.to_lowercase();
        let mut own_and_above = folders_above(&path).chain([path.as_str()]);
        own_and_above.any(|path| taken.contains(path)) || taken.range(paths_below(&path)).next().is_some()
    };
    files.iter().find(collides).map_or(Ok(()), |file| {
        let error =
            Diagnostic::error(format!("{} would take the place of a file that relsite makes", file.path.display()));
        Err(error.help("rename it, or change the page through its template"))
    })
}
