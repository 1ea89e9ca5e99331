//! The YAML or TOML block that may open a file. Only three flat keys matter.

use std::ops::Range;

#[derive(Default)]
pub struct FrontMatter<'a> {
    /// Where the Markdown starts.
    pub end: usize,
    pub title: Option<&'a str>,
    pub version: Option<&'a str>,
    pub date: Option<(&'a str, Range<usize>)>,
}

pub fn read(text: &str) -> FrontMatter<'_> {
    let mut lines = text.split_inclusive('\n');
    let first = lines.next().unwrap_or_default();
    let fence = first.trim_end();
    if fence != "---" && fence != "+++" {
        return FrontMatter::default();
    }
    let mut front = FrontMatter { end: first.len(), ..FrontMatter::default() };
    for line in lines {
        let span = front.end..front.end + line.trim_end().len();
        let is_first = front.end == first.len();
        front.end += line.len();
        if line.trim_end() == fence {
            return front;
        }
        let is_key = |key: &str| key.trim_end().chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
        match line.split_once([':', '=']).filter(|(key, _)| is_key(key)) {
            Some((key, value)) => {
                let value = value.trim().trim_matches(['"', '\'']);
                match key.trim_end().to_ascii_lowercase().replace(['_', '-'], "").as_str() {
                    "title" => front.title = Some(value),
                    "version" | "release" | "tag" => front.version = Some(value),
                    "date" | "released" | "releasedate" | "pubdate" | "publishdate" | "publishedat" => {
                        front.date = Some((value, span))
                    }
                    _ => {}
                }
            }
            // A file may also open with a rule.
            None if is_first => break,
            None => {}
        }
    }
    FrontMatter::default()
}
