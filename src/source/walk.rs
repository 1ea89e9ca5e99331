//! Lists the files under a folder, without leaving the project.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use ignore::gitignore::Gitignore;
use walkdir::WalkDir;

use super::names::is_passed_over;
use crate::diagnostic::{Diagnostic, Result};
use crate::git::Git;

/// The file that marks a folder or branch as our output.
pub const MANIFEST: &str = ".relsite-manifest.json";

/// The folder that a link or a relative path may not lead out of.
#[derive(Clone, Debug)]
pub struct Boundary(PathBuf);

impl Boundary {
    pub fn new(folder: &Path) -> Result<Self> {
        folder.canonicalize().map(Self).map_err(Diagnostic::cannot("read", folder))
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// The real path, if it is inside. Hidden files, such as `.git/config` and `.env`, are outside.
    pub fn admit(&self, path: &Path) -> Option<PathBuf> {
        let real = path.canonicalize().ok()?;
        let is_open = real
            .strip_prefix(&self.0)
            .ok()?
            .iter()
            .all(|name| name == ".github" || !is_hidden(&name.to_string_lossy()));
        is_open.then_some(real)
    }
}

fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && name != ".well-known"
}

/// Paths are relative to the folder that was listed, and sorted.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
    /// What could not be read, or leads outside.
    pub skipped: Vec<(PathBuf, String)>,
}

impl Listing {
    /// All but hidden files.
    pub fn of(folder: &Path, boundary: &Boundary) -> Self {
        Self::filtered(folder, boundary, |_, _, _| true)
    }

    /// Also leaves out what git ignores, other people's code and built sites.
    pub fn of_sources(folder: &Path, boundary: &Boundary) -> Self {
        let Ok(folder) = folder.canonicalize() else { return Self::default() };
        let mut rules = outer_rules(&folder);
        let outer = rules.len();
        Self::filtered(&folder, boundary, |path, depth, is_folder| {
            rules.truncate(outer + depth);
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_built = || is_folder && path.join(MANIFEST).exists();
            let is_wanted = depth == 0 || !(is_passed_over(&name) || is_built() || is_ignored(&rules, path, is_folder));
            if is_wanted && is_folder {
                rules.push(rules_in(path));
            }
            is_wanted
        })
    }

    fn filtered(folder: &Path, boundary: &Boundary, mut is_wanted: impl FnMut(&Path, usize, bool) -> bool) -> Self {
        let mut listing = Self::default();
        let mut followed = HashSet::default();
        let relative = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();
        let mut entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(fault) => {
                    listing.skipped.extend(
                        fault.path().zip(fault.io_error()).map(|(path, cause)| (relative(path), cause.to_string())),
                    );
                    continue;
                }
            };
            let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
            let is_visible = entry.depth() == 0 || !is_hidden(&entry.file_name().to_string_lossy());
            let mut is_kept = is_visible && is_wanted(path, entry.depth(), is_folder);
            if is_kept && entry.path_is_symlink() {
                let real = boundary.admit(path);
                if real.is_none() {
                    listing.skipped.push((relative(path), "it is a link that leads out of the project".to_owned()));
                }
                is_kept = real.is_some_and(|real| !is_folder || followed.insert(real));
            }
            match (is_kept, is_folder) {
                (true, true) => listing.folders.push(relative(path)),
                (true, false) if entry.file_type().is_file() => listing.files.push(relative(path)),
                (false, true) => entries.skip_current_dir(),
                _ => {}
            }
        }
        listing
    }
}

fn rules_in(folder: &Path) -> Gitignore {
    let file = folder.join(".gitignore");
    if file.is_file() { Gitignore::new(file).0 } else { Gitignore::empty() }
}

fn is_ignored(rules: &[Gitignore], path: &Path, is_folder: bool) -> bool {
    rules
        .iter()
        .rev()
        .map(|rules| rules.matched(path, is_folder))
        .find(|found| !found.is_none())
        .is_some_and(|found| found.is_ignore())
}

/// The repository's rules from above the folder. They lapse if they ignore the folder itself, which was asked for.
fn outer_rules(folder: &Path) -> Vec<Gitignore> {
    let Some(top) = Git::work_tree_of(folder) else { return Vec::new() };
    let mut local = ignore::gitignore::GitignoreBuilder::new(top);
    // A linked work tree has a file in the place of `.git`.
    let asked = top
        .join(".git")
        .is_file()
        .then(|| Git::new(top).run(&["rev-parse", "--git-path", "info/exclude"]).ok())
        .flatten();
    local.add(top.join(asked.as_deref().unwrap_or(".git/info/exclude")));
    let mut rules: Vec<Gitignore> =
        folder.ancestors().skip(1).take_while(|outer| outer.starts_with(top)).map(rules_in).collect();
    rules.extend(local.build());
    rules.push(ignore::gitignore::GitignoreBuilder::new(top).build_global().0);
    rules.reverse();
    let ignores_folder = |rules: &Gitignore| {
        !rules.is_empty() && folder != top && rules.matched_path_or_any_parents(folder, true).is_ignore()
    };
    if rules.iter().any(ignores_folder) { Vec::new() } else { rules }
}
