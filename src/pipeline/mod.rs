//! Runs the stages in order: configuration, sources, parsing, linking, and the site.

mod dates;
mod discover;
mod images;
mod reader;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::config::{BaseUrl, Config, Flags, Source};
use crate::diagnostic::{Diagnostic, Result};
use crate::git::{Git, Progress};
use crate::link::{self, Project};
use crate::parse;
use crate::site::{self, Site};
use crate::source::{self, Checkout, Customisation};
use crate::text::stable_hash;
use discover::{Finder, Found};
use reader::Reader;

/// Remembers parsed files and fetched repositories, so that a second run does only what is new.
#[derive(Default)]
pub struct Pipeline {
    reader: Reader,
    checkouts: Vec<(Source, Checkout)>,
    /// The folders where a change could change the last run's result, whether or not that failed.
    pub watched: Vec<PathBuf>,
}

/// All the input, read and parsed.
pub struct Inputs {
    pub config: Config,
    found: Vec<Found>,
    customisation: Customisation,
    pages: Vec<parse::Page>,
    local_files: site::LocalFiles,
    pub warnings: Vec<Diagnostic>,
    /// Worth knowing, but nothing wrong.
    pub hints: Vec<String>,
}

impl Pipeline {
    pub fn read(&mut self, flags: &Flags, progress: Progress) -> Result<Inputs> {
        let config_folder = flags.config_path().parent().filter(|folder| !folder.as_os_str().is_empty());
        self.watched = vec![config_folder.unwrap_or(Path::new(".")).to_owned()];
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

        progress("Reading changelogs");
        let mut finder = Finder {
            config: &config,
            reader: &self.reader,
            checkouts: &self.checkouts,
            watched: &mut self.watched,
            warnings: &mut warnings,
            hints: Vec::new(),
        };
        let found = finder.projects()?;
        let hints = finder.hints;
        self.reader.forget_unused();
        let pages: Vec<parse::Page> =
            customisation.pages.iter().map(|page| Ok(parse::page(&page.text()?))).collect::<Result<_>>()?;

        let of_changelogs =
            found.iter().flat_map(|project| &project.files).flat_map(|file| &file.changelog.diagnostics);
        warnings.extend(of_changelogs.chain(pages.iter().flat_map(|page| &page.diagnostics)).cloned());
        if let Some(error) = warnings.iter().find(|diagnostic| diagnostic.is_error()) {
            return Err(error.clone());
        }
        let local_files = images::local_files(&found, &pages, &config, &mut self.watched)?;
        Ok(Inputs { config, found, customisation, pages, local_files, warnings, hints })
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
        all.push(stamp(flags.config_path()));
        all.sort_unstable();
        stable_hash(all.concat())
    }

    /// What an output folder must not hold.
    pub fn sources(&self) -> Vec<PathBuf> {
        let changelogs = self.found.iter().flat_map(|project| &project.files).map(|file| file.real_path.clone());
        changelogs.chain(self.customisation.files().filter_map(|file| file.path.canonicalize().ok())).collect()
    }

    /// Adds what linking finds to the warnings.
    pub fn link(&mut self) -> Vec<Project> {
        let is_several = self.found.len() > 1;
        let repositories = dates::Repositories::around(&self.found);
        let link = |found: &Found| {
            let changelogs: Vec<_> = found.files.iter().map(|file| std::sync::Arc::clone(&file.changelog)).collect();
            let config = &self.config.projects[found.config];
            let (tag_dates, remote) = repositories.facts(found, config, is_several);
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
        self.warnings.extend(warnings.into_iter().flatten());
        projects
    }

    /// The next build would read an output folder inside one of our own as input.
    pub fn check_output(&self) -> Result<()> {
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or_default();
        let mut own = self.config.root.iter().flat_map(|root| Customisation::FOLDERS.map(|folder| root.join(folder)));
        own.find(|folder| absolute(&self.config.output).starts_with(absolute(folder))).map_or(Ok(()), |folder| {
            let message = format!("the output folder lies in {}, which is a source of the site", folder.display());
            Err(Diagnostic::error(message).help("choose another output folder with -o"))
        })
    }

    /// From a `CNAME` among the static files.
    pub fn own_domain(&self) -> Option<BaseUrl> {
        BaseUrl::of_domain(&self.customisation.static_files.iter().find(|file| file.name == "CNAME")?.text().ok()?.text)
    }

    /// Takes the base URL from a `CNAME` or a GitHub remote if nothing else gives one.
    pub fn infer_base_url(&mut self) {
        self.config.base_url = self.config.base_url.take().or_else(|| self.own_domain());
        let home = self.config.home().canonicalize().unwrap_or_default();
        if self.config.base_url.is_none() && Git::work_tree_of(&home).is_some() {
            self.config.base_url =
                source::remote_of(&Git::new(&home), None).as_ref().and_then(BaseUrl::of_github_pages);
        }
    }

    /// The site, and all warnings.
    pub fn into_site(mut self) -> Result<(Site, Vec<Diagnostic>)> {
        let (config, customisation) = (self.config.clone(), std::mem::take(&mut self.customisation));
        let (theme, projects) = rayon::join(|| site::Theme::load(&config, &customisation), || self.link());
        let hashes = self.found.iter().flat_map(|project| &project.files).flat_map(|file| file.hash.to_le_bytes());
        let input = site::Input {
            stamp: stable_hash(hashes.collect::<Vec<u8>>()),
            theme: theme?,
            config,
            projects,
            pages: self.pages,
            static_files: customisation.static_files,
            local_files: self.local_files,
        };
        Ok((Site::new(input)?, self.warnings))
    }
}
