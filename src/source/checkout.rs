//! A git source, kept in the user's cache: one commit, and of its files only the changelogs.

use std::fs;
use std::path::{Path, PathBuf};

use super::names::{Naming, is_passed_over};
use crate::diagnostic::{Diagnostic, Result};
use crate::git::{Git, Progress, Step};
use crate::model::Repository;
use crate::text::{join_relative, short_hash, slug, with_slashes, without_credentials};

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
        progress(Step::Fetching(&checkout.label));
        if let Err(fault) = checkout.fetch(reference, progress) {
            let message = format!("cannot fetch {}: {}", checkout.label, fault.message);
            if fault.message.contains("couldn't find remote ref") {
                return Err(
                    Diagnostic::error(message).help("after the `#`, name a branch, a tag or a commit's full hash")
                );
            }
            if !checkout.is_started() || checkout.git.run(&["rev-parse", "--verify", "--quiet", "HEAD"]).is_err() {
                return Err(Diagnostic::error(message));
            }
            checkout.warning = Some(Diagnostic::warning(message).help("the cached copy is used instead"));
        }
        Ok(checkout)
    }

    fn is_started(&self) -> bool {
        self.folder.join(".git/HEAD").exists()
    }

    fn fetch(&self, reference: &str, progress: Progress) -> Result<()> {
        if !self.is_started() {
            let head = self.git.run(&["ls-remote", "origin", "HEAD"])?;
            let hash = if head.find('\t') == Some(64) { "--object-format=sha256" } else { "--object-format=sha1" };
            self.git.run(&["init", "--quiet", hash])?;
        }
        let fetch = |arguments: &[&str]| {
            let common = ["fetch", "--progress", "--depth=1", "--no-tags", "--no-recurse-submodules", "--no-auto-gc"];
            self.git.run_with(&[&common, arguments].concat(), |_| Ok(()), progress).map(drop)
        };
        fetch(&["--filter=blob:none", "origin", &format!("+{reference}:refs/relsite/source")])?;
        let tree = self.git.run(&["ls-tree", "-r", "-z", "--name-only", "refs/relsite/source"])?;
        let is_wanted =
            |path: &&str| !path.split('/').any(is_passed_over) && Naming::of(Path::new(path), false) != Naming::Never;
        let wanted: Vec<&str> = tree.split_terminator('\0').filter(is_wanted).collect();
        self.select("set", wanted.iter().copied())?;
        self.git.run_with(
            &["checkout", "--force", "--progress", "--detach", "refs/relsite/source"],
            |_| Ok(()),
            progress,
        )?;
        let target_of = |path: &&str| {
            let target = fs::read_link(self.folder.join(path)).ok()?;
            join_relative(path.rsplit_once('/').map_or("", |(folder, _)| folder), &with_slashes(&target))
        };
        self.add(&wanted.iter().filter_map(target_of).collect::<Vec<_>>())?;
        // Only the tags' dates are wanted, so not even their trees are fetched. Git counts having none as a failure.
        fetch(&["--filter=tree:0", "--prune", "origin", "+refs/tags/*:refs/tags/*"]).or_else(|fault| {
            if self.git.run(&["ls-remote", "--tags", "origin"])?.is_empty() { Ok(()) } else { Err(fault) }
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
        if paths.is_empty() { Ok(()) } else { self.select("add", paths.iter().map(String::as_str)) }
    }

    pub fn repository(&self) -> Option<Repository> {
        Repository::parse(&self.label)
    }
}
