//! Puts a site's files into a folder or a git branch, and touches nothing there that is not ours.

mod branch;
mod folder;
mod manifest;
mod staging;

use std::io;

pub use branch::{Branch, Published};
pub use folder::write_folder;

/// How a site differs from what was there. Paths are sorted.
#[derive(Default)]
pub struct Changes {
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub removed: Vec<String>,
    pub unchanged: usize,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.changed.is_empty() && self.removed.is_empty()
    }
}

fn ignoring(harmless: io::ErrorKind, result: io::Result<()>) -> io::Result<()> {
    result.or_else(|cause| if cause.kind() == harmless { Ok(()) } else { Err(cause) })
}
