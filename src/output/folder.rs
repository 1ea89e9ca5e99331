//! Writes a site into a folder.
//!
//! New and changed files first go to a staging folder inside it, so a failure leaves the old site as it
//! was. Then the manifest names them, and only then are they renamed into place. Whenever the process
//! dies, every file is whole and the manifest covers all that is ours.

use std::collections::BTreeSet;
use std::fs;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use foldhash::HashSet;
use rayon::prelude::*;
use walkdir::WalkDir;

use super::manifest::{self, Manifest};
use super::staging::{self, Staging};
use super::{Changes, ignoring};
use crate::diagnostic::{Diagnostic, Result};
use crate::site::Site;
use crate::source::{MANIFEST, Occupied};
use crate::text::{folders_above, paths_below, with_slashes};

const LOCK: &str = ".relsite-lock";

pub fn write_folder(site: &Site, folder: &Path, sources: &Occupied) -> Result<Changes> {
    let existed = folder.exists();
    check_is_clear_of(sources, folder)?;
    if existed {
        check_is_ours(folder)?;
    }
    fs::create_dir_all(folder).map_err(Diagnostic::cannot("create", folder))?;
    let _lock = lock(folder)?;
    let old = read_manifest(folder)?;
    let present = names_in(folder)?.filter(|name| name != LOCK).map(|name| name.to_lowercase()).collect();
    let output = Output { folder, staging: Staging::create(folder)?, old: &old.files, present };
    let result = output.stage(site).and_then(|staged| output.commit(staged));
    let removed = output.staging.remove();
    if result.is_err() && !existed && !folder.join(MANIFEST).exists() {
        fs::remove_file(folder.join(LOCK)).and_then(|()| fs::remove_dir(folder)).ok();
    }
    result.and_then(|changes| removed.map(|()| changes))
}

const ELSEWHERE: &str = "choose another output folder with -o";

fn check_is_clear_of(sources: &Occupied, folder: &Path) -> Result<()> {
    let absolute = std::path::absolute(folder).map_err(Diagnostic::cannot("read", folder))?;
    let resolved = |outer: &Path| Some(outer.canonicalize().ok()?.join(absolute.strip_prefix(outer).ok()?));
    let real = absolute.ancestors().find_map(resolved).unwrap_or_default();
    let held = sources
        .files
        .iter()
        .find(|source| source.starts_with(&real))
        .map(|source| format!("holds the source {}", source.display()));
    let around = sources
        .folders
        .iter()
        .find(|outer| real.starts_with(outer))
        .map(|outer| format!("lies in {}, a source of the site", outer.display()));
    held.or(around).map_or(Ok(()), |fault| {
        Err(Diagnostic::error(format!("the output folder {} {fault}", folder.display())).help(ELSEWHERE))
    })
}

fn names_in(folder: &Path) -> Result<impl Iterator<Item = String>> {
    let entries = fs::read_dir(folder).map_err(Diagnostic::cannot("read", folder))?;
    Ok(entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned()))
}

fn check_is_ours(folder: &Path) -> Result<()> {
    let is_welcome = |name: &str| {
        [".git", LOCK, staging::NAME].contains(&name) || (manifest::is_welcome(name) && folder.join(name).is_file())
    };
    match names_in(folder)?.filter(|name| !is_welcome(name)).min() {
        Some(name) if !folder.join(MANIFEST).exists() => {
            let message = format!(
                "the output folder {} holds files that relsite did not write, such as {name}",
                folder.display()
            );
            Err(Diagnostic::error(message).help(format!("empty it, or {ELSEWHERE}")))
        }
        _ => Ok(()),
    }
}

/// A second build waits here. The system lets go of the lock when the process ends, however it ends.
fn lock(folder: &Path) -> Result<fs::File> {
    let path = folder.join(LOCK);
    refuse_link(&path)?;
    let file = fs::File::options().create(true).write(true).truncate(false).open(&path);
    file.and_then(|file| file.lock().map(|()| file)).map_err(Diagnostic::cannot("write to", folder))
}

fn refuse_link(path: &Path) -> Result<()> {
    if path.is_symlink() {
        return Err(Diagnostic::error(format!(
            "{} is a link, and relsite does not write through links",
            path.display()
        ))
        .help("remove it, and run again"));
    }
    Ok(())
}

fn read_manifest(folder: &Path) -> Result<Manifest> {
    let path = folder.join(MANIFEST);
    refuse_link(&path)?;
    match fs::read(&path) {
        Ok(bytes) => Manifest::parse(&bytes, &folder.display().to_string()),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Manifest::new([])),
        Err(cause) => Err(Diagnostic::cannot("read", &path)(cause)),
    }
}

struct Output<'a> {
    folder: &'a Path,
    staging: Staging<'a>,
    old: &'a BTreeSet<String>,
    /// What was at the folder's top, in lower case.
    present: HashSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    Added,
    Changed,
    Unchanged,
    /// Someone else's file that does what ours would.
    Theirs,
}

impl Output<'_> {
    /// On a first build this saves looking for each file.
    fn may_exist(&self, path: &str) -> bool {
        !self.present.is_empty() && self.present.contains(&path.split('/').next().unwrap_or(path).to_lowercase())
    }

    fn stage(&self, site: &Site) -> Result<Vec<(String, State)>> {
        let staged = Mutex::new(Vec::new());
        let stage_file = |path: &str, bytes: &[u8]| {
            let state = if self.may_exist(path) { self.compare(path, bytes)? } else { State::Added };
            match state {
                State::Added => self.staging.add(path, bytes)?,
                State::Changed => self.staging.add_replacement(path, bytes)?,
                State::Unchanged | State::Theirs => {}
            }
            staged.lock().expect("nothing panics under the lock").push((path.to_owned(), state));
            Ok(())
        };
        // Threads that make folders side by side queue in the kernel, so one goes ahead and makes the pages'.
        let make_folders = || {
            let new =
                site.paths().filter_map(|path| path.strip_suffix("/index.html")).filter(|path| !self.may_exist(path));
            new.for_each(|folder| self.staging.prepare_folder(folder));
        };
        rayon::join(make_folders, || site.for_each_file(stage_file)).1?;
        let mut staged = staged.into_inner().expect("nothing panics under the lock");
        staged.par_sort_unstable();
        Ok(staged)
    }

    fn compare(&self, path: &str, bytes: &[u8]) -> Result<State> {
        let target = self.folder.join(path);
        let Ok(facts) = target.symlink_metadata() else { return Ok(State::Added) };
        let is_same = facts.is_file() && facts.len() == bytes.len() as u64 && has_content(&target, bytes);
        let is_ours = self.old.contains(path) && !facts.is_dir();
        let is_stale = || if facts.is_dir() { self.holds_only_ours(&target) } else { self.is_ours_in_other_case(path) };
        match (is_ours, is_same) {
            (true, true) => Ok(State::Unchanged),
            (true, false) => Ok(State::Changed),
            _ if is_stale() => Ok(State::Added),
            _ if is_same || path == ".nojekyll" => Ok(State::Theirs),
            _ => Err(manifest::in_the_way(path, &self.folder.display().to_string())),
        }
    }

    fn holds_only_ours(&self, folder: &Path) -> bool {
        let is_ours =
            |path: &Path| path.strip_prefix(self.folder).is_ok_and(|path| self.old.contains(&with_slashes(path)));
        WalkDir::new(folder)
            .into_iter()
            .all(|entry| entry.is_ok_and(|entry| entry.file_type().is_dir() || is_ours(entry.path())))
    }

    /// Where letter case makes no difference, an old file of ours answers to the new name.
    fn is_ours_in_other_case(&self, path: &str) -> bool {
        let real = |path: &str| self.folder.join(path).canonicalize().ok();
        self.old.iter().any(|old| old.eq_ignore_ascii_case(path) && real(old) == real(path))
    }

    fn commit(&self, staged: Vec<(String, State)>) -> Result<Changes> {
        let with =
            |wanted: State| staged.iter().filter(move |(_, state)| *state == wanted).map(|(path, _)| path.clone());
        let new =
            Manifest::new(staged.iter().filter(|(_, state)| *state != State::Theirs).map(|(path, _)| path.clone()));
        let changes = Changes {
            added: with(State::Added).collect(),
            changed: with(State::Changed).collect(),
            removed: self.old.difference(&new.files).cloned().collect(),
            unchanged: staged.iter().filter(|(_, state)| *state > State::Changed).count(),
        };
        self.check_folders(new.files.iter().filter(|path| self.may_exist(path)).chain(&changes.removed))?;
        self.check_writable(&changes)?;
        if !changes.added.is_empty() {
            self.write_manifest(&Manifest::new(self.old.union(&new.files).cloned()))?;
        }
        // Old pages need their old files for as long as any is left, so those go last, unless they are in the way.
        let added: BTreeSet<String> =
            changes.added.iter().filter(|_| !changes.removed.is_empty()).map(|path| path.to_lowercase()).collect();
        let is_in_the_way = |path: &&String| {
            let path = path.to_lowercase();
            folders_above(&path).chain([&*path]).any(|path| added.contains(path))
                || added.range(paths_below(&path)).next().is_some()
        };
        let (first, last): (Vec<_>, Vec<_>) = changes.removed.iter().partition(is_in_the_way);
        first.into_iter().try_for_each(|path| self.remove(path))?;
        self.staging.move_all(&changes.changed)?;
        last.into_iter().try_for_each(|path| self.remove(path))?;
        if !changes.removed.is_empty() {
            self.write_manifest(&new)?;
        }
        Ok(changes)
    }

    /// No folder on the way to a file may be a link, which could lead anywhere, or someone else's file.
    fn check_folders<'p>(&self, paths: impl Iterator<Item = &'p String>) -> Result<()> {
        let folders: HashSet<&str> = paths.flat_map(|path| folders_above(path)).collect();
        let folders = Vec::from_iter(folders);
        folders.into_par_iter().try_for_each(|folder| match self.folder.join(folder).symlink_metadata() {
            Ok(facts) if facts.is_symlink() => refuse_link(&self.folder.join(folder)),
            Ok(facts) if !facts.is_dir() && !self.old.contains(folder) => {
                Err(manifest::in_the_way(folder, &self.folder.display().to_string()))
            }
            _ => Ok(()),
        })
    }

    /// Finds a read-only folder before anything is moved, not halfway through.
    fn check_writable(&self, changes: &Changes) -> Result<()> {
        let paths =
            changes.added.iter().chain(&changes.changed).chain(&changes.removed).filter(|_| !self.old.is_empty());
        let folders: BTreeSet<PathBuf> = paths
            .filter_map(|path| {
                Some(self.folder.join(path).parent()?.ancestors().find(|outer| outer.is_dir())?.to_owned())
            })
            .collect();
        let read_only = folders
            .iter()
            .find(|folder| cfg!(unix) && folder.metadata().is_ok_and(|facts| facts.permissions().readonly()));
        read_only.map_or(Ok(()), |folder| Err(Diagnostic::cannot("write to", folder)("it is read-only")))
    }

    fn write_manifest(&self, manifest: &Manifest) -> Result<()> {
        self.staging.pass_through(MANIFEST, &manifest.to_bytes())
    }

    /// Removes a stale file, and the folders that this leaves empty.
    fn remove(&self, path: &str) -> Result<()> {
        let target = self.folder.join(path);
        if target.symlink_metadata().is_ok_and(|facts| !facts.is_dir()) {
            fs::remove_file(&target).map_err(Diagnostic::cannot("remove", &target))?;
        }
        let mut folders = target.ancestors().skip(1).take(path.matches('/').count());
        folders.try_for_each(|folder| ignoring(ErrorKind::NotFound, fs::remove_dir(folder))).ok();
        Ok(())
    }
}

fn has_content(path: &Path, mut expected: &[u8]) -> bool {
    let Ok(mut file) = fs::File::open(path) else { return false };
    let mut block = vec![0; expected.len().min(1 << 16)];
    while !expected.is_empty() {
        let (next, rest) = expected.split_at(block.len().min(expected.len()));
        if file.read_exact(&mut block[..next.len()]).is_err() || block[..next.len()] != *next {
            return false;
        }
        expected = rest;
    }
    true
}
