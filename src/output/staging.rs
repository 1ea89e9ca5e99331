//! The folder inside the output where files wait until all of them are written.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128;

use super::ignoring;
use crate::diagnostic::{Diagnostic, Result};

pub const NAME: &str = ".relsite-staging";
/// So many renames are worth waking another thread.
const RENAMES_TO_SHARE: usize = 32;

pub struct Staging<'a> {
    output: &'a Path,
    /// New files lie here as they will in the output, so that a new folder moves whole.
    additions: PathBuf,
    /// Changed files lie here in one heap, as making and removing their folders would cost more than they do.
    replacements: PathBuf,
}

impl<'a> Staging<'a> {
    /// Clears away what an interrupted build left.
    pub fn create(output: &'a Path) -> Result<Self> {
        let additions = output.join(NAME);
        // No site has a file of this name at its top.
        let staging = Self { output, replacements: additions.join(NAME), additions };
        staging.remove()?;
        fs::create_dir(&staging.additions).map_err(Diagnostic::cannot("write to", output))?;
        Ok(staging)
    }

    pub fn remove(&self) -> Result<()> {
        ignoring(ErrorKind::NotFound, fs::remove_dir_all(&self.additions))
            .map_err(Diagnostic::cannot("remove", &self.additions))
    }

    /// Only saves time: adding a file makes a folder that is missing, and reports any fault.
    pub fn prepare_folder(&self, folder: &str) {
        fs::create_dir_all(self.additions.join(folder)).ok();
    }

    pub fn add(&self, path: &str, bytes: &[u8]) -> Result<()> {
        write(&self.additions.join(path), bytes).map_err(|cause| self.cannot_write(path, cause))
    }

    pub fn add_replacement(&self, path: &str, bytes: &[u8]) -> Result<()> {
        write(&self.replacement(path), bytes).map_err(|cause| self.cannot_write(path, cause))
    }

    /// Puts one file into the output at once, and whole.
    pub fn pass_through(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.add(name, bytes)?;
        self.rename(&self.additions.join(name), name)
    }

    /// New files go first, as the changed ones link to them.
    pub fn move_all(&self, replaced: &[String]) -> Result<()> {
        self.merge(&self.additions, self.output)?;
        let replaced = replaced.par_iter().with_min_len(RENAMES_TO_SHARE);
        replaced.try_for_each(|path| self.rename(&self.replacement(path), path))
    }

    fn replacement(&self, path: &str) -> PathBuf {
        self.replacements.join(format!("{:x}", xxh3_128(path.as_bytes())))
    }

    fn rename(&self, staged: &Path, path: &str) -> Result<()> {
        fs::rename(staged, self.output.join(path)).map_err(|cause| self.cannot_write(path, cause))
    }

    fn cannot_write(&self, path: &str, cause: io::Error) -> Diagnostic {
        Diagnostic::cannot("write", &self.output.join(path))(cause)
    }

    /// Renames a whole folder where there is none yet, and else each thing in it. Assets go before the pages that need them.
    fn merge(&self, from: &Path, to: &Path) -> Result<()> {
        let mut entries = fs::read_dir(from)
            .and_then(Iterator::collect::<io::Result<Vec<_>>>)
            .map_err(Diagnostic::cannot("read", from))?;
        entries.retain(|entry| entry.path() != self.replacements);
        let assets: Vec<_> = entries.extract_if(.., |entry| entry.file_name() == "assets").collect();
        let move_one = |entry: fs::DirEntry| {
            let target = to.join(entry.file_name());
            let is_folder = target.symlink_metadata().is_ok_and(|facts| facts.is_dir());
            if is_folder && entry.file_type().is_ok_and(|sort| sort.is_dir()) {
                return self.merge(&entry.path(), &target);
            }
            // By now a folder in a file's place holds only empty folders.
            let cleared = if is_folder { fs::remove_dir_all(&target) } else { Ok(()) };
            cleared.and_then(|()| fs::rename(entry.path(), &target)).map_err(Diagnostic::cannot("write", &target))
        };
        assets.into_iter().try_for_each(move_one)?;
        entries.into_par_iter().with_min_len(RENAMES_TO_SHARE).try_for_each(move_one)
    }
}

fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match fs::write(path, bytes) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            fs::create_dir_all(path.parent().expect("it is in the staging folder"))?;
            fs::write(path, bytes)
        }
        result => result,
    }
}
