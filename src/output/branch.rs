//! Commits a site to a branch of a remote. It works on git's objects alone, so the work tree, the index
//! and the local branches stay as they are.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Mutex;

use sha1::Digest;

use super::Changes;
use super::manifest::{self, Manifest};
use crate::config::BaseUrl;
use crate::diagnostic::{Diagnostic, Result};
use crate::git::{Git, Progress, Step};
use crate::model::Repository;
use crate::site::Site;
use crate::source::{self, MANIFEST};
use crate::text::{folders_above, paths_below};

/// A remote branch, as it is now.
pub struct Branch {
    git: Git,
    remote: String,
    name: String,
    /// None if the branch is still to be made.
    tip: Option<String>,
    /// Object ids by path.
    files: BTreeMap<String, String>,
    manifest: Manifest,
}

pub struct Published {
    pub changes: Changes,
    /// None if nothing changed, or on a dry run.
    pub commit: Option<String>,
}

/// Each file of the site that is ours, with its bytes if the branch lacks them.
type Contents = BTreeMap<String, Option<Vec<u8>>>;

impl Branch {
    /// Fetches the branch, and refuses one that holds someone else's work.
    pub fn open(folder: &Path, remote: &str, name: &str, progress: Progress) -> Result<Self> {
        let git = Git::new(folder);
        git.run(&["rev-parse", "--git-dir"])
            .map_err(|fault| fault.help("publish works from inside a git repository"))?;
        let reference = format!("refs/heads/{name}");
        if name.starts_with('-') || name == "HEAD" || git.run(&["check-ref-format", &reference]).is_err() {
            return Err(Diagnostic::error(format!("`{name}` is not a branch name")));
        }
        let url = |options: &[&str]| git.run(&[&["remote", "get-url"], options, &["--", remote]].concat());
        let Ok(push_url) = url(&["--push"]) else {
            let error = Diagnostic::error(format!("this repository has no remote called `{remote}`"));
            return Err(error.help("add one with `git remote add`, or name another with --remote"));
        };
        // The commit must follow what is at the address that it is pushed to.
        let address = if url(&[])? == push_url { remote } else { &push_url };
        let mut branch = Self {
            git,
            remote: remote.to_owned(),
            name: name.to_owned(),
            tip: None,
            files: BTreeMap::new(),
            manifest: Manifest::new([]),
        };
        progress(Step::Fetching(&branch.label()));
        let unreachable =
            |fault: Diagnostic| Diagnostic::error(format!("cannot reach the remote `{remote}`: {}", fault.message));
        let heads = branch.git.run(&["ls-remote", "--", address, &reference]).map_err(unreachable)?;
        let tip = heads.lines().filter_map(|line| line.split_once('\t')).find(|(_, found)| *found == reference);
        if let Some((tip, _)) = tip {
            if branch.git.run(&["cat-file", "-e", tip]).is_err() {
                let fetch = [
                    "fetch",
                    "--progress",
                    "--no-tags",
                    "--no-write-fetch-head",
                    "--no-recurse-submodules",
                    "--",
                    address,
                    &reference,
                ];
                branch.git.run_with(&fetch, |_| Ok(()), progress).map_err(unreachable)?;
            }
            branch.read_tip(tip)?;
        } else if branch.git.run(&["symbolic-ref", "--quiet", "HEAD"]).is_ok_and(|current| current == reference) {
            let error = Diagnostic::error(format!("`{name}` is the branch that you are working on"));
            return Err(error.help("publish to another branch with --branch"));
        }
        Ok(branch)
    }

    pub fn label(&self) -> String {
        format!("{}/{}", self.remote, self.name)
    }

    fn read_tip(&mut self, tip: &str) -> Result<()> {
        let listed = self.git.run(&["ls-tree", "-r", "-z", "--full-tree", tip])?;
        let entries = listed.split('\0').filter_map(|entry| entry.split_once('\t'));
        self.files =
            entries.filter_map(|(facts, path)| Some((path.to_owned(), facts.rsplit(' ').next()?.to_owned()))).collect();
        self.tip = Some(tip.to_owned());
        if let Some(text) = self.read(MANIFEST)? {
            self.manifest = Manifest::parse(text.as_bytes(), &self.label())?;
        } else if let Some(path) = self.files.keys().find(|path| path.contains('/') || !manifest::is_welcome(path)) {
            let message = format!("{} holds files that relsite did not write, such as {path}", self.label());
            return Err(Diagnostic::error(message)
                .help("publish to another branch with --branch, or first remove that branch's files yourself"));
        }
        Ok(())
    }

    fn read(&self, path: &str) -> Result<Option<String>> {
        self.files.get(path).map(|id| self.git.run(&["cat-file", "blob", id])).transpose()
    }

    pub fn repository(&self) -> Option<Repository> {
        source::remote_of(&self.git, Some(&self.remote))
    }

    /// From the branch's `CNAME`, else from a GitHub remote.
    pub fn base_url(&self) -> Result<Option<BaseUrl>> {
        let of_domain = self.read("CNAME")?.and_then(|cname| BaseUrl::of_domain(&cname));
        Ok(of_domain.or_else(|| BaseUrl::of_github_pages(&self.repository()?)))
    }

    pub fn publish(&self, site: &Site, dry_run: bool, progress: Progress) -> Result<Published> {
        let mut contents = self.contents(site, dry_run)?;
        let mut changes = Changes::default();
        for (path, bytes) in &contents {
            match (bytes, self.files.contains_key(path)) {
                (None, _) => changes.unchanged += 1,
                (Some(_), true) => changes.changed.push(path.clone()),
                (Some(_), false) => changes.added.push(path.clone()),
            }
        }
        // A domain outlives the `static/CNAME` that first set it.
        let is_stale =
            |path: &&String| !contents.contains_key(*path) && self.files.contains_key(*path) && *path != "CNAME";
        changes.removed = self.manifest.files.iter().filter(is_stale).cloned().collect();
        self.check_nothing_is_displaced(&changes.added)?;
        if dry_run || changes.is_empty() {
            return Ok(Published { changes, commit: None });
        }
        contents.insert(MANIFEST.to_owned(), Some(Manifest::new(contents.keys().cloned()).to_bytes()));
        progress(Step::Working("Committing"));
        let commit = self.commit(&contents, &changes.removed)?;
        let push = [
            "push",
            "--progress",
            "--no-follow-tags",
            "--",
            &self.remote,
            &format!("{commit}:refs/heads/{}", self.name),
        ];
        self.git.run_with(&push, |_| Ok(()), progress).map_err(|fault| {
            let error = Diagnostic::error(format!("the push to {} was rejected:\n{}", self.label(), fault.message));
            error.help(
                "nothing was changed; mend what git says above, or if someone else has just pushed, run publish again",
            )
        })?;
        Ok(Published { changes, commit: Some(commit) })
    }

    fn contents(&self, site: &Site, dry_run: bool) -> Result<Contents> {
        let contents = Mutex::new(Contents::new());
        site.for_each_file(|path, bytes| {
            let old = self.files.get(path);
            let is_same = old.is_some_and(|id| is_id_of(id, bytes));
            if old.is_some() && !self.manifest.files.contains(path) {
                return if is_same || path == ".nojekyll" {
                    Ok(())
                } else {
                    Err(manifest::in_the_way(path, &self.label()))
                };
            }
            let kept = (!is_same).then(|| if dry_run { Vec::new() } else { bytes.to_vec() });
            contents.lock().expect("nothing panics under the lock").insert(path.to_owned(), kept);
            Ok(())
        })?;
        Ok(contents.into_inner().expect("nothing panics under the lock"))
    }

    /// Git would silently replace a file with a folder of that name, or a folder with a file.
    fn check_nothing_is_displaced(&self, added: &[String]) -> Result<()> {
        for path in added {
            let above = folders_above(path).filter_map(|folder| self.files.get_key_value(folder));
            let below = self.files.range(paths_below(path));
            if let Some((theirs, _)) = above.chain(below).find(|(other, _)| !self.manifest.files.contains(*other)) {
                return Err(manifest::in_the_way(theirs, &self.label()));
            }
        }
        Ok(())
    }

    fn commit(&self, contents: &Contents, removed: &[String]) -> Result<String> {
        const MESSAGE: &str = "Publish release notes\n";
        let committer = self.git.run(&["var", "GIT_COMMITTER_IDENT"])?;
        let scratch = format!("refs/relsite/publish-{}", std::process::id());
        let feed = |input: &mut dyn Write| -> io::Result<()> {
            write!(input, "commit {scratch}\nmark :1\ncommitter {committer}\ndata {}\n{MESSAGE}", MESSAGE.len())?;
            self.tip.iter().try_for_each(|tip| writeln!(input, "from {tip}"))?;
            removed.iter().try_for_each(|path| writeln!(input, "D {}", quoted(path)))?;
            for (path, bytes) in contents.iter().filter_map(|(path, bytes)| Some((path, bytes.as_ref()?))) {
                writeln!(input, "M 100644 inline {}\ndata {}", quoted(path), bytes.len())?;
                input.write_all(bytes)?;
            }
            // Resetting the ref to nothing leaves none behind.
            write!(input, "\nget-mark :1\nreset {scratch}\n\ndone\n")
        };
        self.git.run_with(&["-c", "pack.compression=1", "fast-import", "--quiet", "--done", "--depth=0"], feed, &|_| {})
    }
}

fn quoted(path: &str) -> String {
    format!("\"{}\"", path.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

/// Hashing here, on all cores, spares handing git the many files that have not changed.
fn is_id_of(id: &str, bytes: &[u8]) -> bool {
    fn hash<H: Digest>(bytes: &[u8]) -> String {
        let digest = H::new().chain_update(format!("blob {}\0", bytes.len())).chain_update(bytes).finalize();
        digest
            .iter()
            .flat_map(|byte| [byte >> 4, byte & 15])
            .filter_map(|digit| char::from_digit(digit.into(), 16))
            .collect()
    }
    id == if id.len() == 40 { hash::<sha1::Sha1>(bytes) } else { hash::<sha2::Sha256>(bytes) }
}
