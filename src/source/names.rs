//! What a path says of whether its file is a changelog.

use std::path::{Path, PathBuf};

use crate::text::{is_one_of, slug, stem_and_extension, words};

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
        let begins_with =
            |wanted: &&str| name.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'));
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

/// A path without the words that name a language, and a rank: unmarked, then English, then the rest.
pub fn translation_key(path: &Path) -> (String, u8) {
    let text = path.to_string_lossy().to_lowercase();
    let (languages, rest): (Vec<&str>, Vec<&str>) = words(&text).partition(|word| LANGUAGES.contains(word));
    let is_english = languages.iter().any(|language| ["en", "english"].contains(language));
    (rest.join("-"), u8::try_from(2 * languages.len().min(100)).unwrap_or(u8::MAX) - u8::from(is_english))
}
