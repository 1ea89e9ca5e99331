//! The search index, as static files that `templates/assets/search-index.js` reads.
//!
//! `index.json` names all the others, which are named by their content: shards of terms in
//! alphabetical order, shards of ready-made results in the documents' order, and the filters' lists.

mod documents;
mod facets;
mod inverted;
mod postings;
mod terms;
mod tokens;

use std::sync::Mutex;

use foldhash::HashMap;
use rayon::prelude::*;

use super::render::Buffers;
use super::{Site, api, paths};
use crate::diagnostic::Result;
use crate::text::stable_hash;
use documents::Document;

pub const FOLDER: &str = "search/data/";
/// A first query fetches up to ten shards of results, so they are small: about sixteen notes.
const SHARD_WEIGHT: usize = 64;
/// With fewer documents, the rest of a search weighs so little that the shards can be fewer and larger.
const SMALL_INDEX: usize = 3000;

pub fn files(site: &Site) -> Result<HashMap<String, Vec<u8>>> {
    let files = Mutex::new(HashMap::default());
    let keep = |path: &str, bytes: &[u8]| {
        files.lock().expect("nothing panics under the lock").insert(path.to_owned(), bytes.to_vec());
        Ok(())
    };
    Index::write(site, &keep)?.write_results(site, &keep)?;
    Ok(files.into_inner().expect("nothing panics under the lock"))
}

/// Hands out files under the hash of their content. Two with one content are one file.
#[derive(Default)]
struct Shelf(Mutex<foldhash::HashSet<u64>>);

impl Shelf {
    fn put(&self, extension: &str, bytes: &[u8], take: &impl Fn(&str, &[u8]) -> Result<()>) -> Result<String> {
        let hash = stable_hash(bytes) >> 16;
        let name = format!("{hash:012x}");
        if self.0.lock().expect("nothing panics under the lock").insert(hash) {
            take(&format!("{FOLDER}{name}.{extension}"), bytes)?;
        }
        Ok(name)
    }
}

/// An index whose terms and filters are written, and whose results are still to come.
pub struct Index<'a> {
    documents: Vec<Document<'a>>,
    shelf: Shelf,
    terms: Vec<(String, String)>,
    facets: Vec<(Vec<facets::Facet>, String)>,
}

impl<'a> Index<'a> {
    pub fn write(site: &'a Site, take: &(impl Fn(&str, &[u8]) -> Result<()> + Sync)) -> Result<Self> {
        let (documents, shelf) = (documents::all(site), Shelf::default());
        let terms =
            terms::shards(&documents).into_iter().map(|(first, json)| Ok((first, shelf.put("json", &json, take)?)));
        let facets = facets::files(site, &documents)
            .into_iter()
            .map(|(names, json)| Ok((names, shelf.put("json", &json, take)?)));
        let (terms, facets) = (terms.collect::<Result<_>>()?, facets.collect::<Result<_>>()?);
        Ok(Self { documents, shelf, terms, facets })
    }

    pub fn write_results(self, site: &Site, take: &(impl Fn(&str, &[u8]) -> Result<()> + Sync)) -> Result<()> {
        let full = if self.documents.len() < SMALL_INDEX { 4 * SHARD_WEIGHT } else { SHARD_WEIGHT };
        let mut weight = 0;
        // Cutting between releases lets a new one change a few shards, and not shift all that follow.
        let stays = |document: &Document, next: &Document| {
            weight += document.weight();
            let limit = if document.run() == next.run() { full } else { full * 2 / 3 };
            weight < limit || std::mem::take(&mut weight) == 0
        };
        let shards: Vec<&[Document]> = self.documents.chunk_by(stays).collect();
        let write = |shard: &[Document], Buffers { draft, finished }: &mut Buffers| {
            shard.iter().for_each(|document| document.scope.prefetch_fragments(document.note()));
            for document in shard {
                document.render(site, draft)?;
                draft.extend_from_slice(paths::SEPARATOR.as_bytes());
            }
            paths::fill_root(draft, paths::ROOT_IN_DATA, finished);
            Ok((shard.len(), self.shelf.put("txt", finished, take)?))
        };
        let results =
            shards.into_par_iter().with_max_len(16).map(|shard| Buffers::with(|buffers| write(shard, buffers)));
        let index = view! {
            first_change: self.documents.partition_point(|document| document.note().is_none()),
            results: results.collect::<Result<Vec<_>>>()?,
            terms: &self.terms,
            facets: &self.facets,
        };
        let mut json = Vec::new();
        api::write(&mut json, &index);
        take(&format!("{FOLDER}index.json"), &json)
    }
}
