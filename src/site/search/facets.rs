//! Which changes each value of each filter covers. Filters have relnotes.k8s.io's names.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::Serialize;

use super::documents::{Document, Subject};
use super::postings::Documents;
use crate::model::Version;
use crate::site::{Site, api};
use Facet::*;

/// A value's label, its version if it is a release, and its documents.
type Values<'a> = HashMap<&'a str, (&'a str, Option<&'a Version>, Documents)>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Facet {
    Action,
    Areas,
    Authors,
    Documentation,
    Kinds,
    Projects,
    ReleaseVersions,
    Sigs,
}

/// The filters that the page shows at once share a file. The others load when they are opened.
const FILES: [&[Facet]; 3] = [&[Projects, ReleaseVersions, Kinds, Sigs, Action], &[Authors], &[Areas, Documentation]];

/// The filters in each file, and its JSON. A filter without values is left out.
pub fn files(site: &Site, documents: &[Document]) -> Vec<(Vec<Facet>, Vec<u8>)> {
    let mut facets: [Values; Sigs as usize + 1] = Default::default();
    for (id, Document { scope, subject }) in documents.iter().enumerate() {
        documents.get(id + 3).inspect(|next| next.prefetch(3));
        let project = &scope.project;
        let mut add = |facet: Facet, key, label, version| {
            facets[facet as usize].entry(key).or_insert_with(|| (label, version, Documents::default())).2.push(id);
        };
        if site.scopes.len() > 1 {
            add(Projects, scope.prefix.trim_end_matches('/'), &project.name, None);
        }
        let &Subject::Change(representative) = subject else { continue };
        let change = project.change_of(representative);
        if change.action_required {
            add(Action, "required", "Action required", None);
        }
        for &copy in &change.notes {
            let note = &project.notes[copy];
            if let Some(release) = note.release {
                let version = project.version(release);
                add(ReleaseVersions, version.bare(), version.as_str(), Some(version));
            }
            add(Kinds, note.kind.slug(), note.kind.singular(), None);
            note.groups
                .iter()
                .map(|&id| &project.groups[id])
                .for_each(|group| add(Sigs, &group.key, &group.name, None));
            note.authors
                .iter()
                .map(|&id| &project.contributors[id])
                .for_each(|author| add(Authors, &author.key, &author.name, None));
            let (areas, links) = project.details(copy);
            areas.iter().for_each(|area| add(Areas, area, area, None));
            links.iter().for_each(|link| add(Documentation, &link.sort, &link.sort, None));
        }
    }
    let file = |held: &[Facet]| {
        let mut present: BTreeMap<_, _> = held.iter().map(|&facet| (facet, rows(&facets[facet as usize]))).collect();
        present.retain(|_, rows| !rows.is_empty());
        let mut json = Vec::new();
        api::write(&mut json, &present);
        (!present.is_empty()).then(|| (present.into_keys().collect(), json))
    };
    FILES.into_iter().filter_map(file).collect()
}

/// `[key, documents, label]`, with releases from the newest. A label that is only the key is left empty.
fn rows<'a>(values: &'a Values) -> Vec<(&'a str, &'a str, &'a str)> {
    let mut sorted: Vec<_> = values.iter().collect();
    sorted.sort_unstable_by_key(|&(key, &(_, version, _))| (std::cmp::Reverse(version), key));
    let row = |(&key, (label, version, documents)): (&&'a str, &'a (&'a str, Option<&Version>, Documents))| {
        (key, documents.text(), if *label == key || version.is_some() { "" } else { *label })
    };
    sorted.into_iter().map(row).collect()
}
