//! Keeps each real file once, and of a changelog's translations only the original.

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};

use super::discover::{FoundFile, Packages};
use crate::source::Language;

pub fn leave_out(packages: &mut Packages, hints: &mut Vec<String>) {
    for files in packages.values_mut() {
        let mut seen = HashSet::default();
        // Of a link and its target, the target's name says more.
        files.sort_by_cached_key(|file| file.changelog.file.path.is_symlink());
        files.retain(|file| seen.insert(file.real_path.clone()));
    }
    let mut all: Vec<(Language, &FoundFile)> =
        packages.values().flatten().map(|file| (Language::of(&file.real_path), file)).collect();
    all.sort_by_key(|(language, _)| language.rank);
    let mut originals: HashMap<&str, (&Language, &FoundFile)> = HashMap::default();
    let mut translations: HashSet<PathBuf> = HashSet::default();
    for (language, file) in &all {
        let (own, original) = *originals.entry(&language.key).or_insert((language, file));
        // A folder called `it` or `id` may be a package. Beside one called `en`, it is a language.
        let is_parallel = own.is_english || original.real_path.parent() == file.real_path.parent();
        if original.real_path != file.real_path && is_parallel && share_a_version(original, file) {
            hints.push(format!(
                "not built: {}, a translation of {}",
                file.changelog.file.name, original.changelog.file.name
            ));
            translations.insert(file.real_path.clone());
        }
    }
    packages.values_mut().for_each(|files| files.retain(|file| !translations.contains(&file.real_path)));
    packages.retain(|_, files| !files.is_empty());
}

fn share_a_version(a: &FoundFile, b: &FoundFile) -> bool {
    let versions: HashSet<_> = a.changelog.releases.iter().map(|release| &release.version).collect();
    b.changelog.releases.iter().any(|release| versions.contains(&release.version))
}
