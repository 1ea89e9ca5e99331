//! Which repositories a file's own links lead into.

use foldhash::HashMap;

use crate::model::Repository;

/// Enough links to show which repository is the project's own.
const SAMPLE: usize = 200;
const SECTIONS: [&str; 6] = ["/pull/", "/issues/", "/commit/", "/compare/", "/merge_requests/", "/releases/tag/"];

pub fn linked_from(text: &str) -> Vec<(Repository, usize)> {
    let mut counts: HashMap<&str, usize> = HashMap::default();
    let prefixes = memchr::memmem::find_iter(text.as_bytes(), b"http").filter_map(|start| {
        let rest = &text.as_bytes()[start..text.len().min(start + 300)];
        let url = text.get(start..start + memchr::memchr3(b' ', b')', b'\n', rest).unwrap_or(rest.len()))?;
        let is_section = |&at: &usize| SECTIONS.iter().any(|section| url[at..].starts_with(section));
        let end = memchr::memchr_iter(b'/', url.as_bytes()).skip(4).find(is_section)?;
        // A dependency's link compares two tags too, but its label shows an arrow.
        let label = &text[text.floor_char_boundary(start.saturating_sub(60))..start];
        let is_dependency = label.ends_with("](") && label.rsplit('[').next().is_some_and(|label| label.contains('→'));
        (!is_dependency).then(|| &url[..end])
    });
    prefixes.take(SAMPLE).for_each(|prefix| *counts.entry(prefix).or_default() += 1);
    let mut found: Vec<_> =
        counts.into_iter().filter_map(|(prefix, count)| Some((Repository::from_link_prefix(prefix)?, count))).collect();
    found.sort();
    found
}
