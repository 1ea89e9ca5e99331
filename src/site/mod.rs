//! Linked projects to files. A site is a list of routes, and each can be rendered alone:
//! `build` and `publish` render them all in parallel, and `serve` renders the one asked for.

/// An anonymous record that serialises with these fields: what a template or a JSON file receives.
macro_rules! view {
    ($($field:ident $(: $value:expr)?),* $(,)?) => {{
        #[allow(non_camel_case_types, reason = "each field's type parameter is named after it")]
        mod record {
            #[derive(serde::Serialize)]
            pub struct View<$($field),*> {
                $(pub $field: $field),*
            }

            impl<$($field: serde::Serialize),*> From<&View<$($field),*>> for tera::Context {
                fn from(view: &View<$($field),*>) -> Self {
                    let mut context = Self::new();
                    $(context.insert(stringify!($field), &view.$field);)*
                    context
                }
            }
        }
        record::View { $($field $(: $value)?),* }
    }};
}

pub mod api;
mod compare_data;
mod feeds;
mod fragments;
mod frame;
mod links;
mod memo;
mod pages;
mod paths;
mod render;
mod routes;
mod scope;
mod search;
mod theme;

use std::path::PathBuf;
use std::sync::OnceLock;

use foldhash::HashMap;
use rayon::prelude::*;
use tera::Value;

use crate::config::{BaseUrl, Config};
use crate::diagnostic::Result;
use crate::link::Project;
use crate::parse;
use crate::source::File;
use memo::Memo;
use paths::{Names, ROOT};
use routes::Route;
use scope::Scope;
pub use theme::Theme;

/// What is known of the files around the changelogs, by each changelog's path.
#[derive(Default)]
pub struct LocalFiles {
    /// The changelog's folder within its repository.
    pub folders: HashMap<PathBuf, String>,
    /// By the address that the changelog uses.
    pub images: HashMap<(PathBuf, String), File>,
}

pub struct Input {
    pub config: Config,
    pub theme: Theme,
    pub projects: Vec<Project>,
    pub pages: Vec<parse::Page>,
    pub static_files: Vec<File>,
    pub local_files: LocalFiles,
    /// Changes with the changelogs, so that browsers fetch data files anew.
    pub stamp: u64,
}

pub struct Site {
    config: Config,
    theme: Theme,
    scopes: Vec<Scope>,
    /// Plain pages, each with its path.
    pages: Vec<(String, parse::Page)>,
    local_files: LocalFiles,
    title: String,
    stamp: u64,
    routes: Vec<Route>,
    /// The names of search shards depend on their content, so a preview makes them all when one is wanted.
    search_files: OnceLock<Result<HashMap<String, Vec<u8>>>>,
    /// Headers and footers by the path of their section, such as `cli/releases`.
    frames: Memo<String, [Value; 2]>,
}

impl Site {
    pub fn new(input: Input) -> Result<Self> {
        let Input { config, mut theme, projects, pages, static_files, local_files, stamp } = input;

        let is_several = projects.len() > 1;
        let mut top = Names::reserving(if is_several { routes::SHARED_FOLDERS } else { routes::TOP_FOLDERS });
        let prefixes: Vec<String> = projects
            .iter()
            .map(|project| if is_several { top.claim(&project.name) + "/" } else { String::new() })
            .collect();
        let pages: Vec<_> = pages.into_iter().map(|page| (top.claim(page.file.stem()) + "/", page)).collect();
        let scopes: Vec<Scope> = projects
            .into_par_iter()
            .zip(prefixes)
            .map(|(project, prefix)| Scope::new(project, prefix, config.base_url.is_some()))
            .collect();
        let title = config.title.clone().unwrap_or_else(|| default_title(&scopes));

        let site = view! {
            title: &title,
            description: &config.description,
            language: &config.language,
            url: ROOT,
            base_url: config.base_url.as_ref().map(BaseUrl::as_str),
            assets: paths::url(theme.folder()),
            logo: theme.logo().map(|name| paths::url(&[theme.folder(), name].concat())),
            feed: config.base_url.as_ref().map(|_| paths::url("feed.xml")),
            remote_images: config.remote_images,
            has_projects: is_several,
            pages: pages.iter().map(|(path, page)| view! { name: &page.title, url: paths::url(path) }).collect::<Vec<_>>(),
        };
        let site = Value::from_serializable(&site);
        theme.set_global("site", site);
        let mut site = Self {
            config,
            theme,
            scopes,
            pages,
            local_files,
            title,
            stamp,
            routes: Vec::new(),
            search_files: OnceLock::new(),
            frames: Memo::new(),
        };
        site.routes = routes::list(&site, static_files)?;
        Ok(site)
    }

    pub fn base_url(&self) -> Option<&BaseUrl> {
        self.config.base_url.as_ref()
    }

    pub fn projects(&self) -> impl Iterator<Item = &Project> {
        self.scopes.iter().map(|scope| &scope.project)
    }

    /// Of all files but the search index's.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.routes.iter().map(|route| route.path.as_str())
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.route(path).is_some()
    }

    fn route(&self, path: &str) -> Option<&Route> {
        self.routes.iter().find(|route| route.path == path)
    }
}

fn default_title(scopes: &[Scope]) -> String {
    let repository = scopes[0].project.repository.as_ref();
    match scopes {
        [only] => only.project.name.clone(),
        _ => repository
            .filter(|_| scopes.iter().all(|scope| scope.project.repository.as_ref() == repository))
            .map_or("Release notes", |shared| shared.name())
            .to_owned(),
    }
}
