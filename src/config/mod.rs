//! `relsite.toml` and the command line's flags, resolved once.

mod base_url;
mod file;

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::diagnostic::{Origin, Result};
use crate::model::{Date, Kind, LineKey, Repository, Version};
pub use base_url::BaseUrl;

pub const FILE_NAME: &str = "relsite.toml";

/// What the command line says. It wins over the file.
#[derive(Clone, Default)]
pub struct Flags {
    pub config: Option<PathBuf>,
    pub sources: Vec<String>,
    pub output: Option<PathBuf>,
    pub base_url: Option<BaseUrl>,
}

impl Flags {
    /// Where the configuration is, or would be.
    pub fn config_path(&self) -> &Path {
        self.config.as_deref().unwrap_or(Path::new(FILE_NAME))
    }
}

#[derive(Clone, Debug)]
pub struct Config {
    /// The folder of `relsite.toml`. Only here do templates, themes, pages and static files count.
    pub root: Option<PathBuf>,
    pub title: Option<String>,
    pub description: Option<String>,
    pub language: String,
    pub logo: Option<Setting<PathBuf>>,
    pub accent: Option<String>,
    pub theme: Option<Setting<String>>,
    pub base_url: Option<BaseUrl>,
    pub remote_images: bool,
    pub output: PathBuf,
    /// Never empty.
    pub projects: Vec<ProjectConfig>,
}

/// A value that a later stage may find fault with.
#[derive(Clone, Debug)]
pub struct Setting<T> {
    pub value: T,
    pub origin: Origin,
}

#[derive(Clone, Debug, Default)]
pub struct ProjectConfig {
    pub name: Option<String>,
    /// Empty to look in the usual places.
    pub sources: Vec<Source>,
    pub repository: Option<Repository>,
    pub dates: HashMap<Version, Setting<Date>>,
    /// By the line's [`Version::line_key`].
    pub end_of_life: HashMap<LineKey, Setting<Date>>,
    /// By the slug of the name that the changelog uses.
    pub group_aliases: HashMap<String, String>,
    /// By the slug of a heading.
    pub kind_aliases: HashMap<String, Kind>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Local(PathBuf),
    Git { url: String, reference: Option<String> },
}

impl Source {
    pub fn parse(text: &str, base: &Path) -> Self {
        let is_scp = text.split_once(':').is_some_and(|(login, _)| login.contains('@') && !login.contains(['/', '\\']));
        if !text.contains("://") && (!is_scp || base.join(text).exists()) {
            return Self::Local(base.join(text));
        }
        // A `#` before the path is in a password.
        let path = text.match_indices('/').nth(2).map_or(0, |(at, _)| at) * usize::from(!is_scp);
        let (url, reference) =
            text[path..].find('#').map_or((text, None), |at| (&text[..path + at], Some(&text[path + at + 1..])));
        Self::Git { url: url.to_owned(), reference: reference.filter(|name| !name.is_empty()).map(str::to_owned) }
    }
}

impl Config {
    pub fn load(flags: &Flags) -> Result<Self> {
        let path = flags.config_path();
        let mut config = if flags.config.is_some() || path.exists() { file::read(path)? } else { file::defaults() };
        config.output = flags.output.clone().unwrap_or(config.output);
        config.base_url = flags.base_url.clone().or(config.base_url);
        if !flags.sources.is_empty() {
            // Settings for one project still apply. Among several, none can be told to be meant.
            let only = config.projects.pop().filter(|_| config.projects.is_empty());
            let sources = flags.sources.iter().map(|text| Source::parse(text, Path::new(""))).collect();
            config.projects = vec![ProjectConfig { sources, ..only.unwrap_or_default() }];
        }
        Ok(config)
    }

    /// The folder that the site belongs to: that of `relsite.toml`, else the current one.
    pub fn home(&self) -> &Path {
        self.root.as_deref().filter(|root| !root.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }
}
