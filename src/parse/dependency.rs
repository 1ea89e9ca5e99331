//! Lines such as `- golang.org/x/net: v0.30.0 → v0.38.0`.

use super::lines::Line;
use crate::model::{DependencyChange, Heading};
use crate::text::{SourceFile, after_web_scheme};

/// The run of dependency lines that `lines` start with, and how many lines it takes.
pub fn list(lines: &[Line], heading: Option<&Heading>, file: &SourceFile) -> Option<(Vec<DependencyChange>, usize)> {
    let title = heading.map_or("", |heading| heading.text.as_str());
    let mut changes = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let has_more = || {
            lines.get(at + 1).is_some_and(|next| !next.is_empty() && (!next.is_bullet() || next.indent > line.indent))
        };
        match line.is_bullet().then(|| change(line.content(), title, file)).flatten() {
            Some(found) if !has_more() => changes.push(found),
            _ => break,
        }
    }
    let taken = changes.len();
    (taken > 0).then_some((changes, taken))
}

fn change(text: &str, heading: &str, file: &SourceFile) -> Option<DependencyChange> {
    let (module, rest) = text.split_at(text.bytes().position(|b| b == b' ')?);
    let module = module
        .strip_suffix(':')
        .filter(|name| name.bytes().all(|b| b.is_ascii_alphanumeric() || b"./-_@~".contains(&b)))?;
    let rest = rest.trim_start();
    let (versions, url) = match rest.strip_prefix('[') {
        Some(link) => link.strip_suffix(')')?.split_once("](").map(|(versions, url)| (versions, Some(url)))?,
        None => (rest, None),
    };
    let is_path = module.contains(['.', '/']);
    let (from, to) = match versions.split_once('→').or(versions.split_once("->")) {
        Some((from, to)) => (Some(from.trim()), Some(to.trim())),
        None if is_path && heading.eq_ignore_ascii_case("added") => (None, Some(versions)),
        None if is_path && heading.eq_ignore_ascii_case("removed") => (Some(versions), None),
        None => return None,
    };
    let is_web = |url: &&str| url.starts_with("http") && !url.contains([' ', ')']);
    (from.iter().chain(&to).all(|version| is_version(version)) && url.is_none_or(|url| is_web(&url))).then(|| {
        DependencyChange {
            module: file.share(module),
            from: from.map(|version| file.share(version)),
            to: to.map(|version| file.share(version)),
            url: url.filter(|url| after_web_scheme(url).is_some()).map(|url| file.share(url)),
        }
    })
}

/// A tag or a short commit hash.
fn is_version(text: &str) -> bool {
    let is_tag = text.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit()) && text.contains('.');
    let is_commit = text.len() >= 7 && text.bytes().all(|b| b.is_ascii_hexdigit());
    (is_tag || is_commit) && text.bytes().all(|b| b.is_ascii_alphanumeric() || b".-+_".contains(&b))
}
