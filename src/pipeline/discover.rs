//! Decides which files are changelogs and which projects they make. That takes both their names and,
//! as a changelog must have a release, their parsed text.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::reader::Reader;
use super::translations;
use crate::config::{Config, Source};
use crate::diagnostic::{Diagnostic, Origin, Result, Severity};
use crate::model::Changelog;
use crate::source::{self, Boundary, Checkout, Customisation, Listing, Naming};
use crate::text::{is_one_of, printable, stem_and_extension, with_slashes};

/// A project before linking.
pub struct Found {
    /// An index into the configuration's projects.
    pub config: usize,
    pub folder: String,
    pub is_package: bool,
    pub files: Vec<FoundFile>,
}

pub struct FoundFile {
    pub changelog: Arc<Changelog>,
    pub hash: u64,
    pub real_path: PathBuf,
    pub place: Arc<Place>,
}

/// Where a source lies.
pub struct Place {
    pub boundary: Boundary,
    pub checkout: Option<Checkout>,
}

pub struct Finder<'a> {
    pub config: &'a Config,
    pub reader: &'a Reader,
    pub checkouts: &'a [(Source, Checkout)],
    pub watched: &'a mut Vec<PathBuf>,
    pub warnings: &'a mut Vec<Diagnostic>,
    pub hints: Vec<String>,
}

/// Changelogs by the folder of their project, relative to the source.
pub type Packages = BTreeMap<PathBuf, Vec<FoundFile>>;

/// What counts in a folder where nothing is named as a changelog.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fallback {
    None,
    OtherFiles,
}

const HEADING_HELP: &str = "a release starts with a heading such as `## 1.2.0`";

impl Finder<'_> {
    pub fn projects(&mut self) -> Result<Vec<Found>> {
        let mut found = Vec::new();
        for (index, project) in self.config.projects.iter().enumerate() {
            let mut packages = if project.sources.is_empty() { self.usual_places()? } else { Packages::new() };
            for source in &project.sources {
                for (folder, files) in self.source(source)? {
                    packages.entry(folder).or_default().extend(files);
                }
            }
            translations::leave_out(&mut packages, &mut self.hints);
            let names = package_names(&packages);
            let is_package = packages.len() > 1;
            for (files, name) in packages.into_values().zip(names) {
                let folder = name.filter(|_| is_package).unwrap_or_else(|| folder_name(&files[0].real_path));
                found.push(Found { config: index, folder, is_package, files });
            }
        }
        Ok(found)
    }

    fn usual_places(&mut self) -> Result<Packages> {
        let home = self.config.root.clone().unwrap_or_default();
        let content = home.join("content");
        if content.is_dir() {
            // A blog post in `content/` must not win over a real changelog beside it.
            for (folder, fallback) in
                [(&content, Fallback::None), (&home, Fallback::None), (&content, Fallback::OtherFiles)]
            {
                let warned = self.warnings.len();
                let packages = self.folder(folder, &self.local_place(folder)?, fallback)?;
                if !packages.is_empty() {
                    return Ok(packages);
                }
                self.warnings.truncate(warned);
            }
        }
        self.source(&Source::Local(home))
    }

    fn local_place(&self, folder: &Path) -> Result<Arc<Place>> {
        let own = Boundary::new(or_current(folder))?;
        let is_inner = source::is_changelog_folder(own.folder()) || own.folder().ends_with("content");
        let outer = own.folder().parent().filter(|_| is_inner).map(Boundary::new).transpose()?;
        let home = self.config.root.as_ref().map(|_| Boundary::new(self.config.home())).transpose()?;
        let boundary = home.filter(|home| own.folder().starts_with(home.folder())).or(outer).unwrap_or(own);
        Ok(Arc::new(Place { boundary, checkout: None }))
    }

    fn source(&mut self, source: &Source) -> Result<Packages> {
        let (folder, place) = match source {
            Source::Git { .. } => {
                let (_, checkout) = self.checkouts.iter().find(|(known, _)| known == source).expect("fetched before");
                (
                    checkout.folder.as_path(),
                    Arc::new(Place { boundary: Boundary::new(&checkout.folder)?, checkout: Some(checkout.clone()) }),
                )
            }
            Source::Local(folder) if or_current(folder).is_dir() => (folder.as_path(), self.local_place(folder)?),
            Source::Local(path) => return self.file(path),
        };
        let warned = self.warnings.len();
        let packages = self.folder(folder, &place, Fallback::OtherFiles)?;
        if !packages.is_empty() {
            return Ok(packages);
        }
        let real = or_current(folder).canonicalize().unwrap_or_default();
        let looked_in = place.checkout.as_ref().map_or(real.display().to_string(), |checkout| checkout.label.clone());
        let mut help =
            "looked for files with a release that are named like CHANGELOG, CHANGES, HISTORY, NEWS, RELEASES or \
            RELEASE-NOTES, or lie in a folder so named"
                .to_owned();
        self.warnings[warned..].iter().take(5).for_each(|warning| help.extend(["\n", &warning.message]));
        Err(Diagnostic::error(format!("no changelog found in {looked_in}")).help(format!("{help}\n{HEADING_HELP}")))
    }

    fn file(&mut self, path: &Path) -> Result<Packages> {
        let folder = path.parent().unwrap_or(Path::new(""));
        self.watched.push(or_current(folder).to_owned());
        path.metadata().map_err(Diagnostic::cannot("read", path))?;
        let file = read(self.reader, path, &self.local_place(folder)?)?;
        self.watched.extend(file.real_path.parent().map(Path::to_owned));
        if !has_release(&file) {
            return Err(Diagnostic::error(format!("no release found in {}", path.display())).help(HEADING_HELP));
        }
        Ok(Packages::from([(PathBuf::new(), vec![file])]))
    }

    fn folder(&mut self, folder: &Path, place: &Arc<Place>, fallback: Fallback) -> Result<Packages> {
        let listing = Listing::of_sources(or_current(folder), &place.boundary);
        let real = or_current(folder).canonicalize().map_err(Diagnostic::cannot("read", folder))?;
        let misleading: Vec<&Path> = listing.files.iter().filter_map(|path| source::misleading_package(path)).collect();
        let naming =
            |path: &Path| match misleading.iter().find_map(|package| Some((package, path.strip_prefix(package).ok()?)))
            {
                Some((package, inner)) => match Naming::of(inner, false) {
                    Naming::Changelog(home) => Naming::Changelog(package.join(home)),
                    _ => Naming::Never,
                },
                None => Naming::of(path, source::is_changelog_folder(&real)),
            };
        let mut own_folders = Customisation::own_folders(self.config);
        own_folders.retain(|own| !real.starts_with(own));
        let (mut top, mut deeper, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for path in listing.files.iter().filter(|path| !own_folders.iter().any(|own| real.join(path).starts_with(own)))
        {
            match naming(path) {
                Naming::Changelog(home) if home.as_os_str().is_empty() => top.push((home, path)),
                Naming::Changelog(home) => deeper.push((home, path)),
                Naming::Other if fallback == Fallback::OtherFiles => others.push((PathBuf::new(), path)),
                _ => {}
            }
        }
        for (path, why) in listing.skipped.iter().filter(|(path, _)| matches!(naming(path), Naming::Changelog(_))) {
            self.warnings.push(Diagnostic::warning(format!("{} is left out: {why}", folder.join(path).display())));
        }

        let is_near = |inner: &&PathBuf| {
            inner.as_os_str().is_empty() || naming(&inner.join("x")) == Naming::Changelog(PathBuf::new())
        };
        let (near, far): (Vec<_>, Vec<_>) =
            listing.folders.iter().filter(|_| place.checkout.is_none()).partition(is_near);
        self.watched.extend(near.iter().map(|inner| real.join(inner)));
        let packages = self.with_releases(folder, &top, place)?;
        if !packages.is_empty() {
            self.hint_at_deeper(folder, &deeper, place);
            return Ok(packages);
        }
        self.watched.extend(far.iter().map(|inner| real.join(inner)));
        let packages = self.with_releases(folder, &deeper, place)?;
        if packages.is_empty() { self.with_releases(folder, &others, place) } else { Ok(packages) }
    }

    fn with_releases(&mut self, folder: &Path, paths: &[(PathBuf, &PathBuf)], place: &Arc<Place>) -> Result<Packages> {
        let reader = self.reader;
        let files: Vec<_> =
            paths.par_iter().with_max_len(1).map(|(_, path)| read(reader, &folder.join(path), place)).collect();
        let mut packages = Packages::new();
        for ((home, path), file) in paths.iter().zip(files) {
            let is_named =
                matches!(Naming::of(Path::new(path.file_name().unwrap_or_default()), false), Naming::Changelog(_));
            let (stem, extension) = stem_and_extension(path);
            match file {
                Ok(file) if has_release(&file) => {
                    self.watched
                        .extend(file.real_path.parent().filter(|_| place.checkout.is_none()).map(Path::to_owned));
                    packages.entry(home.clone()).or_default().push(file);
                }
                // A file that only points elsewhere has no bullets to lose.
                Ok(file)
                    if is_named
                        && file
                            .changelog
                            .file
                            .text
                            .lines()
                            .any(|line| line.starts_with(['-', '*']) && !line.contains("](")) =>
                {
                    let source = &file.changelog.file;
                    let warning = Diagnostic::warning(format!("{} has no release and is left out", source.name));
                    self.warnings.push(warning.at(Origin::new(source, 0..0)).help(HEADING_HELP));
                }
                Err(error) if is_named || is_one_of(extension, &["md", "markdown", "json"]) => return Err(error),
                // Some other file may be a licence, a signature or a program.
                Err(error) if !extension.is_empty() && !stem.to_ascii_lowercase().starts_with("licen") => {
                    self.warnings.push(Diagnostic {
                        severity: Severity::Warning,
                        message: format!("{} is left out: {}", folder.join(path).display(), error.message),
                        ..error
                    });
                }
                _ => {}
            }
        }
        Ok(packages)
    }

    fn hint_at_deeper(&mut self, folder: &Path, deeper: &[(PathBuf, &PathBuf)], place: &Place) {
        let shown: Vec<String> =
            deeper.iter().take(3).map(|(_, path)| display_name(&folder.join(path), place)).collect();
        if !shown.is_empty() {
            let more = if deeper.len() > shown.len() {
                format!(" and {} more", deeper.len() - shown.len())
            } else {
                String::new()
            };
            self.hints.push(format!(
                "not built: {}{more}; to build one, name it under [[project]] in relsite.toml",
                shown.join(", ")
            ));
        }
    }
}

fn or_current(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// A file with an error counts, so that the error is reported.
fn has_release(file: &FoundFile) -> bool {
    !file.changelog.releases.is_empty() || file.changelog.diagnostics.iter().any(Diagnostic::is_error)
}

fn display_name(path: &Path, place: &Place) -> String {
    let in_checkout = place.checkout.as_ref().and_then(|checkout| path.strip_prefix(&checkout.folder).ok());
    in_checkout.or(path.strip_prefix(".").ok()).unwrap_or(path).display().to_string()
}

fn read(reader: &Reader, path: &Path, place: &Arc<Place>) -> Result<FoundFile> {
    let (changelog, hash) = reader.read(path, display_name(path, place))?;
    let real_path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    Ok(FoundFile { changelog, hash, real_path, place: Arc::clone(place) })
}

fn folder_name(changelog: &Path) -> String {
    let name = source::project_folder(changelog).and_then(Path::file_name);
    name.map_or("project".to_owned(), |name| printable(&name.to_string_lossy()).into_owned())
}

/// A package is called after its folder, or its whole path where two folders have one name.
fn package_names(packages: &Packages) -> Vec<Option<String>> {
    let mut uses: HashMap<_, usize> = HashMap::default();
    packages.keys().for_each(|folder| *uses.entry(folder.file_name()).or_default() += 1);
    let name = |folder: &PathBuf| {
        let own = Path::new(folder.file_name()?);
        Some(printable(&with_slashes(if uses[&folder.file_name()] > 1 { folder } else { own })).into_owned())
    };
    packages.keys().map(name).collect()
}
