//! What a path says of whether its file is a changelog.

use std::path::{Path, PathBuf};

use crate::text::{is_one_of, slug, slug_opens_with, stem_and_extension, words};

pub const CHANGELOG_NAMES: &[&str] = &[
    "changelog",
    "changelogs",
    "change-log",
    "changes",
    "history",
    "news",
    "releases",
    "release-notes",
    "releasenotes",
    "relnotes",
];

const FOREIGN_FOLDERS: &[&str] = &["node_modules", "target", "vendor"];

#[rustfmt::skip]
const LANGUAGES: &[&str] = &[
    "en", "us", "gb", "zh", "cn", "tw", "hk", "hans", "hant", "zhcn", "chs", "cht", "ja", "jp", "ko", "kr", "de", "fr", "es", "pt", "br", "it", "ru",
    "uk", "ua", "pl", "nl", "sv", "da", "fi", "nb", "cs", "cz", "sk", "hu", "ro", "el", "tr", "ar", "fa", "he", "hi", "id", "th", "vi", "vn",
    "english", "chinese", "japanese", "korean", "german", "french", "spanish", "russian", "中文", "日本語",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Naming {
    /// Named as a changelog, or in a folder that is. Holds the folder of the project that it belongs to.
    Changelog(PathBuf),
    /// Some other text directly in the folder. It counts only where there is no changelog.
    Other,
    Never,
}

pub fn is_changelog_folder(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| CHANGELOG_NAMES.contains(&slug(&name.to_string_lossy()).as_str()))
}

/// Whether a file or folder is hidden, or holds other people's code or a build's.
pub fn is_passed_over(name: &str) -> bool {
    name.starts_with('.') || FOREIGN_FOLDERS.contains(&name)
}

/// The folder of a file such as `packages/history/CHANGELOG.md`: a package, whatever its name suggests.
pub fn misleading_package(path: &Path) -> Option<&Path> {
    let folder = path.parent().filter(|folder| is_changelog_folder(folder) && folder.components().count() > 1)?;
    let is_own_changelog = stem_and_extension(path).0.eq_ignore_ascii_case("changelog");
    (is_own_changelog && !slug(stem_and_extension(folder).0).starts_with("changelog")).then_some(folder)
}

/// The nearest folder around a changelog that is not just where a project keeps it.
pub fn project_folder(changelog: &Path) -> Option<&Path> {
    let is_shelf = |folder: &Path| {
        is_changelog_folder(folder) || ["content", "docs", "doc"].iter().any(|name| folder.ends_with(name))
    };
    changelog.ancestors().skip(1).find(|folder| !is_shelf(folder) || folder.join(".git").exists())
}

impl Naming {
    /// `path` is relative to the folder given, which may itself be named as a changelog.
    pub fn of(path: &Path, in_changelog_folder: bool) -> Self {
        let (stem, extension) = stem_and_extension(path);
        let is_text = is_one_of(extension, &["md", "markdown", "txt", ""]);
        if !is_text && !extension.eq_ignore_ascii_case("json") {
            return Self::Never;
        }
        let name = slug(stem);
        let is_data = name.starts_with("release-notes-") && name.contains(|c: char| c.is_ascii_digit());
        let begins_with = |wanted: &&str| slug_opens_with(&name, wanted);
        let parent = path.parent().unwrap_or(Path::new(""));
        match parent.ancestors().filter(|folder| is_changelog_folder(folder)).last() {
            _ if !is_text && !is_data => Self::Never,
            _ if in_changelog_folder => Self::Changelog(PathBuf::new()),
            Some(folder) => Self::Changelog(folder.parent().unwrap_or(Path::new("")).to_owned()),
            None if CHANGELOG_NAMES.iter().any(begins_with) || name.ends_with("-changelog") => {
                Self::Changelog(parent.to_owned())
            }
            None if parent.as_os_str().is_empty() => Self::Other,
            None => Self::Never,
        }
    }
}

/// What a path says of its language.
pub struct Language {
    /// The path without the words that name one: the same for all translations of a file.
    pub key: String,
    /// The original has the lowest: unmarked, then English, then the rest.
    pub rank: usize,
    pub is_english: bool,
}

impl Language {
    pub fn of(path: &Path) -> Self {
        let text = path.to_string_lossy().to_lowercase();
        let (languages, rest): (Vec<&str>, Vec<&str>) = words(&text).partition(|word| LANGUAGES.contains(word));
        let is_english = languages.iter().any(|language| ["en", "english"].contains(language));
        Self { key: rest.join("-"), rank: 2 * languages.len() - usize::from(is_english), is_english }
    }
}
