//! What lies beside `relsite.toml`: templates, a theme, plain pages, static files and a logo.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Boundary, Listing};
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Result};
use crate::text::{SourceFile, stem_and_extension, with_slashes};

/// A file that is read only when it is needed.
#[derive(Clone, Debug)]
pub struct File {
    /// Relative to the folder that gives it its meaning, with `/` between names.
    pub name: String,
    pub path: PathBuf,
}

impl File {
    pub fn bytes(&self) -> Result<Vec<u8>> {
        std::fs::read(&self.path).map_err(Diagnostic::cannot("read", &self.path))
    }

    pub fn text(&self) -> Result<Arc<SourceFile>> {
        SourceFile::read(&self.path, self.path.display().to_string())
    }
}

#[derive(Default)]
pub struct Customisation {
    pub templates: Vec<File>,
    pub theme: Vec<File>,
    pub pages: Vec<File>,
    pub static_files: Vec<File>,
    pub logo: Option<File>,
    /// Where a change to any of them would show.
    pub folders: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

impl Customisation {
    /// The folders that are ours to read, relative to `relsite.toml`.
    const FOLDERS: [&str; 4] = ["templates", "themes", "content/pages", "static"];

    /// Those folders under the real path of the site's home. A site with no `relsite.toml` has none.
    pub fn own_folders(config: &Config) -> Vec<PathBuf> {
        let home = config.root.as_ref().and_then(|_| config.home().canonicalize().ok());
        home.iter().flat_map(|home| Self::FOLDERS.map(|folder| home.join(folder))).collect()
    }

    pub fn list(config: &Config) -> Result<Self> {
        let mut found = Self::default();
        let Some(root) = &config.root else { return Ok(found) };
        let boundary = Boundary::new(config.home())?;
        let [templates, themes, pages, static_files] = Self::FOLDERS.map(|folder| root.join(folder));
        let theme = config.theme.as_ref().map_or("default", |theme| &theme.value);
        found.folders.extend([config.home().to_owned(), themes.clone(), root.join("content")]);
        found.templates = found.files_in(&templates, &boundary);
        found.theme = found.files_in(&themes.join(theme), &boundary);
        found.pages = found.files_in(&pages, &boundary);
        found.pages.retain(|page| stem_and_extension(&page.path).1 == "md" && !page.name.contains('/'));
        found.static_files = found.files_in(&static_files, &boundary);
        if let Some(logo) = &config.logo {
            let missing = || Diagnostic::error("this is not a file in the project").at(logo.origin.clone());
            let path = boundary.admit(&logo.value).filter(|path| path.is_file()).ok_or_else(missing)?;
            found.folders.extend(path.parent().map(Path::to_owned));
            found.logo = Some(File { name: format!("logo.{}", stem_and_extension(&path).1), path });
        }
        Ok(found)
    }

    fn files_in(&mut self, folder: &Path, boundary: &Boundary) -> Vec<File> {
        if !folder.is_dir() {
            return Vec::new();
        }
        let skipped = |path: &Path, why: &str| Diagnostic::warning(format!("{} is left out: {why}", path.display()));
        if boundary.admit(folder).is_none() {
            self.warnings.push(skipped(folder, "it leads out of the project"));
            return Vec::new();
        }
        let listing = Listing::of(folder, boundary);
        self.warnings.extend(listing.skipped.iter().map(|(path, why)| skipped(&folder.join(path), why)));
        self.folders.extend(listing.folders.iter().map(|inner| folder.join(inner)));
        // Editors keep backups beside the files.
        let files = listing.files.iter().filter(|path| !path.to_string_lossy().ends_with('~'));
        files.map(|path| File { name: with_slashes(path), path: folder.join(path) }).collect()
    }

    pub fn files(&self) -> impl Iterator<Item = &File> {
        [&self.templates, &self.theme, &self.pages, &self.static_files].into_iter().flatten().chain(&self.logo)
    }
}
