//! The list of the files that we wrote. Only those are ever replaced or deleted.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};
use crate::source::MANIFEST;
use crate::text::{is_one_of, stem_and_extension};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    pub files: BTreeSet<String>,
}

impl Manifest {
    pub fn new(files: impl IntoIterator<Item = String>) -> Self {
        Self { format: FORMAT, files: files.into_iter().collect() }
    }

    /// `place` names the folder or branch.
    pub fn parse(bytes: &[u8], place: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let damaged = |cause: String| {
            Diagnostic::error(format!("{MANIFEST} in {place} is damaged: {cause}"))
                .help("without it relsite cannot tell its files from yours; remove the old site's files, with the manifest, and run again")
        };
        let Header { format } = serde_json::from_slice(bytes).map_err(|cause| damaged(cause.to_string()))?;
        if format != FORMAT {
            return Err(Diagnostic::error(format!(
                "{MANIFEST} in {place} has format {format}, which this relsite does not know"
            ))
            .help("use a newer relsite"));
        }
        let manifest: Self = serde_json::from_slice(bytes).map_err(|cause| damaged(cause.to_string()))?;
        match manifest.files.iter().find(|path| !stays_inside(path)) {
            Some(path) => Err(damaged(format!("`{path}` is not a path inside the site"))),
            None => Ok(manifest),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = serde_json::to_vec_pretty(self).expect("strings always serialise");
        bytes.push(b'\n');
        bytes
    }
}

fn stays_inside(path: &str) -> bool {
    let is_plain =
        |name: &str| !(is_one_of(name, &["", ".", "..", ".git"]) || (cfg!(windows) && name.contains(['\\', ':'])));
    path.split('/').all(is_plain)
}

/// What may already be in a folder or on a branch that we take over.
pub fn is_welcome(name: &str) -> bool {
    let stem = stem_and_extension(name.as_ref()).0.split(['-', '_']).next().unwrap_or_default();
    ["CNAME", ".nojekyll"].contains(&name) || is_one_of(stem, &["readme", "license", "licence", "copying"])
}

/// A file that is not ours stands where one of ours would go.
pub fn in_the_way(path: &str, place: &str) -> Diagnostic {
    Diagnostic::error(format!("{path} in {place} was not written by relsite, and the site needs its place"))
        .help("move or remove it, and run again")
}
