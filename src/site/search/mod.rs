//! The search index, as static files that `templates/assets/search-index.js` reads.
//!
//! `index.json` names all the others, which are named by their content: shards of terms in
//! alphabetical order, shards of ready-made results in the documents' order, and the filters' lists.

mod documents;
mod facets;
mod postings;
mod terms;
mod tokens;

use std::sync::Mutex;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Site, api, paths};
use crate::diagnostic::Result;
use crate::text::stable_hash;
use documents::Document;

pub const FOLDER: &str = "search/data/";
/// A first query fetches up to ten shards of results, so they are small: about sixteen notes.
const SHARD_WEIGHT: usize = 64;

pub fn files(site: &Site) -> Result<HashMap<String, Vec<u8>>> {
    let files = Mutex::new(HashMap::default());
    for_each_file(site, &|path, bytes| {
        files.lock().expect("nothing panics under the lock").insert(path.to_owned(), bytes.to_vec());
        Ok(())
    })?;
    Ok(files.into_inner().expect("nothing panics under the lock"))
}

/// Hands out files under the hash of their content.
struct Shelf<'a, F> {
    take: &'a F,
    /// Two files with one content are one file.
    shelved: Mutex<foldhash::HashSet<u64>>,
}

impl<F: Fn(&str, &[u8]) -> Result<()>> Shelf<'_, F> {
    fn put(&self, extension: &str, bytes: &[u8]) -> Result<String> {
        let hash = stable_hash(bytes) >> 16;
        let name = format!("{hash:012x}");
        if self.shelved.lock().expect("nothing panics under the lock").insert(hash) {
            (self.take)(&format!("{FOLDER}{name}.{extension}"), bytes)?;
        }
        Ok(name)
    }
}

pub fn for_each_file(site: &Site, take: &(impl Fn(&str, &[u8]) -> Result<()> + Sync)) -> Result<()> {
    let documents = documents::all(site);
    let shelf = Shelf { take, shelved: Mutex::default() };
    let terms = terms::shards(&documents)
        .into_par_iter()
        .map(|(first, json)| Ok((first, shelf.put("json", &json)?)))
        .collect::<Result<Vec<_>>>()?;
    let facets = facets::files(site, &documents)
        .into_iter()
        .map(|(names, json)| Ok((names, shelf.put("json", &json)?)))
        .collect::<Result<Vec<_>>>()?;

    let mut weight = 0;
    let shards: Vec<&[Document]> = documents
        .split_inclusive(|document| {
            weight += document.weight();
            weight >= SHARD_WEIGHT && std::mem::take(&mut weight) > 0
        })
        .collect();
    let results = shards.into_par_iter().map(|shard| {
        let (mut draft, mut finished) = (Vec::new(), Vec::new());
        for document in shard {
            document.render(site, &mut draft)?;
            draft.extend_from_slice(paths::SEPARATOR.as_bytes());
        }
        paths::fill_root(&draft, paths::ROOT_IN_DATA, &mut finished);
        Ok((shard.len(), shelf.put("txt", &finished)?))
    });
    let index = view! {
        first_change: documents.partition_point(|document| !document.is_change()),
        results: results.collect::<Result<Vec<_>>>()?,
        terms,
        facets,
    };
    let mut json = Vec::new();
    api::write(&mut json, &index);
    take(&format!("{FOLDER}index.json"), &json)
}
