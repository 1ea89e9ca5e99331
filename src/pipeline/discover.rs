//! Decides which files are changelogs and which projects they make. That takes both their names and,
//! as a changelog must have a release, their parsed text.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::reader::Reader;
use crate::config::{Config, Source};
use crate::diagnostic::{Diagnostic, Origin, Result};
use crate::model::Changelog;
use crate::source::{self, Boundary, Checkout, Customisation, Listing, Naming};
use crate::text::stem_and_extension;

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
type Packages = BTreeMap<PathBuf, Vec<FoundFile>>;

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
            let names = package_names(&packages);
            let is_package = packages.len() > 1;
            for (files, name) in packages.into_values().zip(names) {
                let folder = name.filter(|_| is_package).unwrap_or_else(|| project_folder(&files[0].real_path));
                found.push(Found { config: index, folder, is_package, files: self.distinct(files) });
            }
        }
        Ok(found)
    }

    fn usual_places(&mut self) -> Result<Packages> {
        let home = self.config.root.clone().unwrap_or_default();
        let content = home.join("content");
        if content.is_dir() {
            let packages = self.folder(&content, &self.local_place(&content)?)?;
            if !packages.is_empty() {
                return Ok(packages);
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
        let packages = self.folder(folder, &place)?;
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

    fn folder(&mut self, folder: &Path, place: &Arc<Place>) -> Result<Packages> {
        let listing = Listing::of_sources(or_current(folder), &place.boundary);
        let real = or_current(folder).canonicalize().map_err(Diagnostic::cannot("read", folder))?;
        let naming = |path: &Path| Naming::of(path, source::is_changelog_folder(&real));
        let home = self.config.root.as_ref().and_then(|_| self.config.home().canonicalize().ok());
        let own_folders: Vec<PathBuf> = home
            .iter()
            .flat_map(|home| Customisation::FOLDERS.map(|own| home.join(own)))
            .filter(|own| !real.starts_with(own))
            .collect();
        let (mut top, mut deeper, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for path in listing.files.iter().filter(|path| !own_folders.iter().any(|own| real.join(path).starts_with(own)))
        {
            match naming(path) {
                Naming::Changelog(home) if home.as_os_str().is_empty() => top.push((home, path)),
                Naming::Changelog(home) => deeper.push((home, path)),
                Naming::Other => others.push((PathBuf::new(), path)),
                Naming::Never => {}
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
                // A file with no extension may be a program.
                Err(error) if is_named || !stem_and_extension(path).1.is_empty() => return Err(error),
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

    /// Each real file once, and of a changelog's translations only the original.
    fn distinct(&mut self, mut files: Vec<FoundFile>) -> Vec<FoundFile> {
        let mut seen = HashSet::default();
        // Of a link and its target, the target's name says more.
        files.sort_by_cached_key(|file| {
            (file.changelog.file.path.is_symlink(), source::translation_key(&file.real_path).1)
        });
        files.retain(|file| seen.insert(file.real_path.clone()));
        let mut originals: HashMap<String, Arc<Changelog>> = HashMap::default();
        files.retain(|file| {
            let original = originals
                .entry(source::translation_key(&file.real_path).0)
                .or_insert_with(|| Arc::clone(&file.changelog));
            let is_translation = !Arc::ptr_eq(original, &file.changelog) && {
                let versions: HashSet<_> = original.releases.iter().map(|release| &release.version).collect();
                file.changelog.releases.iter().any(|release| versions.contains(&release.version))
            };
            if is_translation {
                self.hints
                    .push(format!("not built: {}, a translation of {}", file.changelog.file.name, original.file.name));
            }
            !is_translation
        });
        files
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

/// The nearest folder around a changelog whose name says something of the project.
fn project_folder(changelog: &Path) -> String {
    let is_telling = |folder: &&Path| {
        !source::is_changelog_folder(folder) && !["content", "docs", "doc"].iter().any(|name| folder.ends_with(name))
    };
    let folder = changelog.ancestors().skip(1).find(is_telling).and_then(Path::file_name);
    folder.map_or("project".to_owned(), |name| crate::text::printable(&name.to_string_lossy()).into_owned())
}

/// A package is called after its folder, or its whole path where two folders have one name.
fn package_names(packages: &Packages) -> Vec<Option<String>> {
    let mut uses: HashMap<_, usize> = HashMap::default();
    packages.keys().for_each(|folder| *uses.entry(folder.file_name()).or_default() += 1);
    let name = |folder: &PathBuf| {
        let names: Vec<_> = folder.iter().map(|name| name.to_string_lossy()).collect();
        let name = if uses[&folder.file_name()] > 1 { names.join("/") } else { names.last()?.to_string() };
        Some(crate::text::printable(&name).into_owned())
    };
    packages.keys().map(name).collect()
}
