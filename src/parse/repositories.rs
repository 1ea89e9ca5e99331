//! Which repositories a file's own links lead into.

use foldhash::HashMap;

use crate::model::Repository;

/// Enough links to show which repository is the project's own.
const SAMPLE: usize = 200;

pub fn linked_from(text: &str) -> Vec<(Repository, usize)> {
    let mut counts: HashMap<&str, usize> = HashMap::default();
    let prefixes = memchr::memmem::find_iter(text.as_bytes(), b"http").filter_map(|start| {
        let window = &text[start..text.floor_char_boundary(start + 200)];
        let url = window.split([' ', ')', '>', '\n', '"', ']']).next()?;
        // A dependency's link compares two tags too, but its label shows an arrow.
        let label = &text[text.floor_char_boundary(start.saturating_sub(60))..start];
        if label.ends_with("](") && label.rsplit('[').next().is_some_and(|label| label.contains('→')) {
            return None;
        }
        let mut sections = url.match_indices('/').skip(4);
        let (end, _) = sections.find(|&(at, _)| {
            ["/pull/", "/issues/", "/commit/", "/compare/", "/merge_requests/", "/releases/tag/"]
                .iter()
                .any(|section| url[at..].starts_with(section))
        })?;
        Some(&url[..end])
    });
    prefixes.take(SAMPLE).for_each(|prefix| *counts.entry(prefix).or_default() += 1);
    let mut found: Vec<_> =
        counts.into_iter().filter_map(|(prefix, count)| Some((Repository::from_link_prefix(prefix)?, count))).collect();
    found.sort();
    found
}
