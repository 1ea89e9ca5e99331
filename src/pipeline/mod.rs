//! Runs the stages in order: configuration, sources, parsing, linking, and the site.

mod dates;
mod discover;
mod images;
mod reader;
mod translations;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use crate::config::{BaseUrl, Config, Flags, Source};
use crate::diagnostic::{Diagnostic, Result};
use crate::git::{Git, Progress, Step};
use crate::link::{self, Project};
use crate::parse;
use crate::site::{self, Site};
use crate::source::{Checkout, Customisation, Occupied};
use crate::text::stable_hash;
use discover::{Finder, Found};
use reader::Reader;

/// Remembers parsed files and fetched repositories, so that a second run does only what is new.
#[derive(Default)]
pub struct Pipeline {
    reader: Reader,
    checkouts: Vec<(Source, Checkout)>,
    /// The folders and files where a change could change the last run's result, whether or not that failed.
    pub watched: Vec<PathBuf>,
}

/// All the input, read and parsed.
pub struct Inputs {
    pub config: Config,
    found: Vec<Found>,
    customisation: Customisation,
    /// A fault in it matters only to the commands that render.
    theme: Result<site::Theme>,
    pages: Vec<parse::Page>,
    local_files: site::LocalFiles,
    /// Asking git takes as long as parsing a small changelog, so it is done once, when first needed.
    repositories: OnceLock<dates::Repositories>,
    pub warnings: Vec<Diagnostic>,
    /// Worth knowing, but nothing wrong.
    pub hints: Vec<String>,
}

impl Pipeline {
    pub fn read(&mut self, flags: &Flags, progress: Progress) -> Result<Inputs> {
        let config_folder = flags.config_path().parent().filter(|folder| !folder.as_os_str().is_empty());
        self.watched = vec![config_folder.unwrap_or(Path::new(".")).to_owned()];
        self.watched.extend(flags.config_path().canonicalize().ok());
        let config = Config::load(flags)?;
        let mut customisation = Customisation::list(&config)?;
        self.watched.append(&mut customisation.folders);
        let mut warnings = std::mem::take(&mut customisation.warnings);
        for source in config.projects.iter().flat_map(|project| &project.sources) {
            if let (Source::Git { url, reference }, false) =
                (source, self.checkouts.iter().any(|(known, _)| known == source))
            {
                self.checkouts.push((source.clone(), Checkout::refresh(url, reference.as_deref(), progress)?));
            }
        }
        warnings.extend(self.checkouts.iter().filter_map(|(_, checkout)| checkout.warning.clone()));

        progress(Step::Working("Reading changelogs"));
        let mut finder = Finder {
            config: &config,
            reader: &self.reader,
            checkouts: &self.checkouts,
            watched: &mut self.watched,
            warnings: &mut warnings,
            hints: Vec::new(),
        };
        let (found, theme) = rayon::join(|| finder.projects(), || site::Theme::load(&config, &customisation));
        let found = found?;
        let hints = finder.hints;
        self.reader.forget_unused();
        self.watched.extend(dates::tag_stores(&found));
        let pages: Vec<parse::Page> =
            customisation.pages.iter().map(|page| Ok(parse::page(&page.text()?))).collect::<Result<_>>()?;

        let of_changelogs =
            found.iter().flat_map(|project| &project.files).flat_map(|file| &file.changelog.diagnostics);
        warnings.extend(of_changelogs.chain(pages.iter().flat_map(|page| &page.diagnostics)).cloned());
        if let Some(error) = warnings.iter().find(|diagnostic| diagnostic.is_error()) {
            return Err(error.clone());
        }
        let local_files = images::local_files(&found, &pages, &config, &mut self.watched)?;
        Ok(Inputs {
            config,
            found,
            customisation,
            theme,
            pages,
            local_files,
            repositories: OnceLock::new(),
            warnings,
            hints,
        })
    }
}

impl Inputs {
    /// Changes whenever a file that the site is made from does.
    pub fn fingerprint(&self, flags: &Flags) -> u64 {
        let stamp = |path: &Path| {
            format!("{path:?} {:?}", path.metadata().map(|facts| (facts.len(), facts.modified().ok())).ok())
        };
        let changelogs = self
            .found
            .iter()
            .flat_map(|project| &project.files)
            .map(|file| format!("{:?} {}", file.real_path, file.hash));
        let images = self.local_files.images.values().map(|image| stamp(&image.path));
        let mut all: Vec<String> =
            self.customisation.files().map(|file| stamp(&file.path)).chain(images).chain(changelogs).collect();
        all.extend(dates::tag_stores(&self.found).iter().map(PathBuf::as_path).chain([flags.config_path()]).map(stamp));
        all.sort_unstable();
        stable_hash(all.concat())
    }

    /// What an output folder must keep clear of.
    pub fn occupied(&self) -> Occupied {
        let changelogs = self.found.iter().flat_map(|project| &project.files).map(|file| file.real_path.clone());
        Occupied {
            files: changelogs
                .chain(self.customisation.files().filter_map(|file| file.path.canonicalize().ok()))
                .collect(),
            folders: Customisation::own_folders(&self.config),
        }
    }

    fn repositories(&self) -> &dates::Repositories {
        self.repositories.get_or_init(|| dates::Repositories::around(&self.found))
    }

    /// Where GitHub Pages would serve the repository around the site.
    pub fn github_pages_url(&self) -> Option<BaseUrl> {
        let home = self.config.home().canonicalize().ok()?;
        BaseUrl::of_github_pages(&self.repositories().remote_of(Git::work_tree_of(&home)?)?)
    }

    /// Adds what linking finds to the warnings.
    pub fn link(&mut self) -> Result<Vec<Project>> {
        let repositories = self.repositories();
        let link = |found: &Found| {
            let changelogs: Vec<_> = found.files.iter().map(|file| Arc::clone(&file.changelog)).collect();
            let config = &self.config.projects[found.config];
            let (tag_dates, remote) = repositories.facts(found, config);
            let input = link::Input {
                config,
                changelogs: &changelogs,
                folder: &found.folder,
                is_package: found.is_package,
                remote,
                tag_dates,
            };
            let mut warnings = Vec::new();
            (link::project(&input, &mut warnings), warnings)
        };
        let (projects, warnings): (Vec<_>, Vec<_>) = self.found.par_iter().map(link).unzip();
        let projects: Vec<Project> = projects.into_iter().collect::<Result<_>>()?;
        self.warnings.extend(warnings.into_iter().flatten());
        let mut last = None;
        for (found, project) in
            self.found.iter().zip(&projects).filter(|(found, _)| last.replace(found.config) != Some(found.config))
        {
            self.warnings.extend(dates::unused_dates(&self.config.projects[found.config], found, project));
        }
        Ok(projects)
    }

    /// Whether the site has templates of its own, whose faults show only when pages are rendered.
    pub fn has_overrides(&self) -> bool {
        !self.customisation.templates.is_empty() || !self.customisation.theme.is_empty()
    }

    /// Where no base URL is given, takes it from a `CNAME` among the static files, or else asks `host`.
    pub fn settle_base_url(&mut self, host: impl FnOnce(&Self) -> Option<BaseUrl>) {
        let cname = self.customisation.static_files.iter().find(|file| file.name == "CNAME");
        let own_domain = || BaseUrl::of_domain(&cname?.text().ok()?.text);
        self.config.base_url = self.config.base_url.clone().or_else(own_domain).or_else(|| host(self));
    }

    /// The site, and all warnings.
    pub fn into_site(mut self) -> Result<(Site, Vec<Diagnostic>)> {
        let projects = self.link();
        let hashes = self.found.iter().flat_map(|project| &project.files).flat_map(|file| file.hash.to_le_bytes());
        let input = site::Input {
            stamp: stable_hash(hashes.collect::<Vec<u8>>()),
            theme: self.theme?,
            config: self.config,
            projects: projects?,
            pages: self.pages,
            static_files: self.customisation.static_files,
            local_files: self.local_files,
        };
        Ok((Site::new(input)?, self.warnings))
    }
}
