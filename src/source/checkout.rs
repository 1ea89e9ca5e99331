//! A git source, kept in the user's cache: one commit, and of its files only the changelogs.

use std::fs;
use std::path::{Path, PathBuf};

use super::Naming;
use crate::diagnostic::{Diagnostic, Result};
use crate::git::{Git, Progress};
use crate::model::Repository;
use crate::text::{short_hash, slug, without_credentials};

#[derive(Clone)]
pub struct Checkout {
    pub folder: PathBuf,
    /// The URL without its credentials.
    pub label: String,
    /// Why the cached copy is being used, if it is.
    pub warning: Option<Diagnostic>,
    git: Git,
}

impl Checkout {
    pub fn refresh(url: &str, reference: Option<&str>, progress: Progress) -> Result<Self> {
        let label = without_credentials(url);
        let reference = reference.unwrap_or("HEAD");
        if reference.starts_with(['-', '+']) || reference.contains([':', '*']) {
            return Err(Diagnostic::error(format!("`{reference}` is not the name of a branch, tag or commit")));
        }
        let cache = dirs::cache_dir().ok_or_else(|| Diagnostic::error("cannot find a cache folder for git sources"))?;
        let name =
            slug(label.trim_end_matches('/').trim_end_matches(".git").rsplit(['/', ':']).next().unwrap_or_default());
        let entry = cache.join("relsite").join(short_hash(format!("{label}#{reference}")));
        let folder = entry.join(if name.is_empty() { "repository" } else { &name });
        fs::create_dir_all(&folder).map_err(Diagnostic::cannot("create", &folder))?;
        let lock = fs::File::create(entry.join(".lock")).and_then(|file| file.lock().map(|()| file));
        let _lock = lock.map_err(Diagnostic::cannot("lock", &entry))?;

        let mut checkout = Self { git: Git::new(&folder).with_origin(url), folder, label, warning: None };
        checkout.git.run(&["init", "--quiet"])?;
        progress(&format!("Fetching {}", checkout.label));
        if let Err(fault) = checkout.fetch(reference, progress) {
            let message = format!("cannot fetch {}: {}", checkout.label, fault.message);
            if checkout.git.run(&["rev-parse", "--verify", "--quiet", "HEAD"]).is_err() {
                return Err(Diagnostic::error(message));
            }
            checkout.warning = Some(Diagnostic::warning(message).help("the cached copy is used instead"));
        }
        Ok(checkout)
    }

    fn fetch(&self, reference: &str, progress: Progress) -> Result<()> {
        let fetch = |arguments: &[&str]| {
            let common = ["fetch", "--progress", "--depth=1", "--no-tags", "--no-recurse-submodules", "--no-auto-gc"];
            self.git.run_with(&[&common, arguments].concat(), |_| Ok(()), progress)
        };
        fetch(&["--filter=blob:none", "origin", &format!("+{reference}:refs/relsite/source")])?;
        let tree = self.git.run(&["ls-tree", "-r", "-z", "--name-only", "refs/relsite/source"])?;
        let is_wanted = |path: &&str| {
            let is_foreign =
                path.split('/').any(|name| name.starts_with('.') || ["vendor", "node_modules"].contains(&name));
            !is_foreign && !path.is_empty() && Naming::of(Path::new(path), false) != Naming::Never
        };
        self.select("set", tree.split('\0').filter(is_wanted))?;
        self.git.run_with(
            &["checkout", "--force", "--progress", "--detach", "refs/relsite/source"],
            |_| Ok(()),
            progress,
        )?;
        // Only the tags' dates are wanted, so not even their trees are fetched.
        fetch(&["--filter=tree:0", "--prune", "origin", "+refs/tags/*:refs/tags/*"]).map(drop).or_else(|fault| {
            // Fetching no tags at all fails without a word.
            if fault.message.is_empty() { Ok(()) } else { Err(fault) }
        })
    }

    fn select<'a>(&self, verb: &str, paths: impl Iterator<Item = &'a str>) -> Result<()> {
        let escaped = |c: char| "\\*?[ ".contains(c).then_some('\\').into_iter().chain([c]);
        let patterns: String = paths
            .filter(|path| !path.contains('\n'))
            .flat_map(|path| "/".chars().chain(path.chars().flat_map(escaped)).chain(['\n']))
            .collect();
        let arguments: &[&str] = if verb == "set" {
            &["sparse-checkout", "set", "--no-cone", "--stdin"]
        } else {
            &["sparse-checkout", verb, "--stdin"]
        };
        self.git.run_with(arguments, |input| input.write_all(patterns.as_bytes()), &|_| {}).map(drop)
    }

    /// Fetches more files, such as images, by their paths in the repository.
    pub fn add(&self, paths: &[String]) -> Result<()> {
        self.select("add", paths.iter().map(String::as_str))
    }

    pub fn repository(&self) -> Option<Repository> {
        Repository::parse(&self.label)
    }
}
