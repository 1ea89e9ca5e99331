//! Reads and parses a changelog, unless its text is what it was the last time.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use foldhash::HashMap;

use crate::diagnostic::Result;
use crate::model::Changelog;
use crate::parse;
use crate::text::{SourceFile, stable_hash};

#[derive(Default)]
pub struct Reader {
    known: Mutex<HashMap<PathBuf, Known>>,
}

struct Known {
    hash: u64,
    changelog: Arc<Changelog>,
    is_used: bool,
}

impl Reader {
    fn known(&self) -> MutexGuard<'_, HashMap<PathBuf, Known>> {
        self.known.lock().expect("nothing panics under the lock")
    }

    /// The changelog and a hash of its bytes. A file's time says too little: two saves can share one.
    pub fn read(&self, path: &Path, name: String) -> Result<(Arc<Changelog>, u64)> {
        let bytes = SourceFile::read_bytes(path, &name)?;
        let hash = stable_hash(&bytes);
        let unchanged =
            self.known().get(path).filter(|known| known.hash == hash).map(|known| Arc::clone(&known.changelog));
        let changelog = match unchanged {
            Some(changelog) => changelog,
            None => Arc::new(parse::changelog(&SourceFile::decode(path, name, bytes)?)),
        };
        self.known().insert(path.to_owned(), Known { hash, changelog: Arc::clone(&changelog), is_used: true });
        Ok((changelog, hash))
    }

    pub fn forget_unused(&self) {
        self.known().retain(|_, known| std::mem::take(&mut known.is_used));
    }
}
