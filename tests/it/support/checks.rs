//! What must hold for any built site, checked without relsite's own parser.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::{BASE_URL, files_in};

fn pattern(text: &str) -> Regex {
    Regex::new(text).unwrap()
}

fn decoded(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// Checks that each link within the site leads to a file and an id, and that no id stands twice on a page.
pub fn assert_no_dead_links(folder: &Path) {
    let (id, link) = (pattern(r#" id="([^"]*)""#), pattern(r#" (?:href|src|action)="([^"]*)"|<(?:loc|link)>([^<]*)<"#));
    let files = files_in(folder);
    let pages = || {
        files
            .iter()
            .filter(|(path, _)| [".html", ".xml", ".txt"].iter().any(|end| path.ends_with(end)))
            .map(|(path, bytes)| (path, str::from_utf8(bytes).unwrap()))
    };
    let mut ids: HashMap<&str, HashSet<&str>> = HashMap::new();
    for (path, text) in pages() {
        let own = ids.entry(path).or_default();
        for found in id.captures_iter(text) {
            assert!(own.insert(found.get(1).unwrap().as_str()), "{path} has {} twice", &found[0]);
        }
    }
    let mut followed = 0;
    for (path, text) in pages() {
        let addresses: HashSet<&str> =
            link.captures_iter(text).map(|found| found.get(1).or(found.get(2)).unwrap().as_str()).collect();
        for address in addresses {
            let from_root = [BASE_URL, "<root>", "/notes/"].iter().find_map(|root| address.strip_prefix(root));
            if from_root.is_none() && (address.contains("://") || address.starts_with("mailto:")) {
                continue;
            }
            let (target, anchor) =
                from_root.unwrap_or(address).split_once('#').unwrap_or((from_root.unwrap_or(address), ""));
            let target = decoded(target.split('?').next().unwrap());
            let mut names: Vec<&str> = if from_root.is_some() { vec![""] } else { path.split('/').collect() };
            if !target.is_empty() || from_root.is_some() {
                names.pop();
                for name in target.split('/') {
                    match name {
                        "." => {}
                        ".." => assert!(names.pop().is_some(), "{path}: {address} leaves the site"),
                        "" => names.push("index.html"),
                        _ => names.push(name),
                    }
                }
            }
            let target = names.join("/");
            assert!(files.contains_key(&target), "{path}: {address} is dead");
            assert!(
                anchor.is_empty() || ids[target.as_str()].contains(&*decoded(anchor)),
                "{path}: the anchor of {address} is dead"
            );
            followed += 1;
        }
    }
    assert!(followed > 10, "the site has hardly any links");
}

pub fn words(text: &str) -> impl Iterator<Item = String> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\p{Han}|[\w&&[^_\p{Han}]]+"));
    WORD.find_iter(text).map(|word| word.as_str().to_lowercase())
}

fn unescaped(html: &str) -> String {
    static ENTITY: LazyLock<Regex> = LazyLock::new(|| pattern(r"&#?\w+;"));
    ENTITY.replace_all(html, " ").into_owned()
}

/// What a reader sees on a page. A tag may or may not part two words, so both readings count.
pub fn words_on_page(html: &str) -> HashSet<String> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"<[^>]*>"));
    static KEPT: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?:href|datetime|alt)="([^"]*)""#));
    let attributes: String = KEPT.captures_iter(html).map(|found| format!("{} ", &found[1])).collect();
    [TAG.replace_all(html, " ").into_owned(), TAG.replace_all(html, "").into_owned(), attributes]
        .iter()
        .flat_map(|text| words(&unescaped(text)).collect::<Vec<_>>())
        .collect()
}

/// The words of Markdown, less those that are markup: addresses, references, comments, tables of contents,
/// and the words that hold a trailer together.
pub fn words_in_markdown(markdown: &str) -> Vec<String> {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?ms)<!--.*?-->|^\s*[-*] \[[^\n]*\]\(#[^)\n]*\)\s*$|^\s*\[[^\]\n]+\]: *\S+[^\n]*$|\]\([^) \n]*\)|\]\[[^\]\n]*\]|<a [^>]*>|^\s*```\w*|^\s*\d+\. |\[SIG |Courtesy of|</?(?:a|code|br|details|summary)>"#,
        )
    });
    words(&unescaped(&MARKUP.replace_all(markdown, " ")))
        .filter(|word| !["and", "sig", "by", "in", "thanks", "pr"].contains(&word.as_str()))
        .collect()
}
