//! A project's repository and name, where the configuration does not give them.

use std::collections::BTreeMap;

use super::Input;
use crate::limits;
use crate::model::{Note, Repository};

pub fn repository(input: &Input) -> Option<Repository> {
    let mut links: BTreeMap<&Repository, usize> = BTreeMap::new();
    for (repository, count) in input.changelogs.iter().flat_map(|file| &file.repositories) {
        *links.entry(repository).or_default() += count;
    }
    // A stray link to another project's issue does not outweigh the remote.
    if let Some(remote) = &input.remote {
        *links.entry(remote).or_default() += 2;
    }
    let commonest =
        links.into_iter().max_by_key(|&(repository, count)| (count, Some(repository) == input.remote.as_ref()));
    input.config.repository.clone().or(commonest.map(|(repository, _)| repository.clone()))
}

pub fn name(input: &Input, repository: Option<&Repository>, notes: &[&Note]) -> String {
    match &input.config.name {
        _ if input.is_package => input.folder.to_owned(),
        Some(name) => name.clone(),
        None => package_title(input)
            .unwrap_or_else(|| as_the_notes_spell(repository.map_or(input.folder, Repository::name), notes)),
    }
}

/// Changesets titles each file with its package's name.
fn package_title(input: &Input) -> Option<String> {
    input
        .changelogs
        .first()?
        .title
        .clone()
        .filter(|title| title.starts_with('@') && !title.contains(' ') && title.len() <= limits::HEADING_BYTES)
}

/// Repositories and folders are named in lower case, even when the project is not.
fn as_the_notes_spell(name: &str, notes: &[&Note]) -> String {
    let mut spellings: BTreeMap<&str, usize> = BTreeMap::new();
    // The first word of a note has a capital anyway, and a word in code has its tag attached.
    let markup = notes.iter().rev().take(300).filter_map(|note| note.html.without_slots());
    let words = markup.flat_map(|markup| markup.split(' ').skip(1));
    words.filter(|word| word.eq_ignore_ascii_case(name)).for_each(|word| *spellings.entry(word).or_default() += 1);
    spellings
        .into_iter()
        .max_by_key(|&(_, count)| count)
        .filter(|&(_, count)| count > 1)
        .map_or(name, |(word, _)| word)
        .to_owned()
}
