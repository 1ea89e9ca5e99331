//! Names to paths, and paths to links.

use foldhash::HashSet;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::text::{first_bytes, is_one_of, short_hash};

/// Stands for the way to the site's root until a file is finished, so that pages at any depth can
/// share one rendered note. Source text holds no control characters, so it cannot forge this.
pub const ROOT: &str = "\u{1}";
/// The same in data files, for scripts to fill in. Escaped text and attributes hold no `<`.
pub const ROOT_IN_DATA: &str = "<root>";
/// Parts the HTML fragments of a data file. Rendered notes hold no comments.
pub const SEPARATOR: &str = "\n<!---->\n";

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'+');
const LONGEST_NAME: usize = 80;

pub fn encoded(path: &str) -> impl Iterator<Item = &str> {
    utf8_percent_encode(path, ESCAPED)
}

/// A link to a path within the site.
pub fn url(path: &str) -> String {
    let mut url = String::with_capacity(ROOT.len() + path.len());
    url.extend([ROOT].into_iter().chain(encoded(path)));
    url
}

pub fn to_root(path: &str) -> String {
    match path.matches('/').count() {
        0 => "./".to_owned(),
        depth => "../".repeat(depth),
    }
}

pub fn fill_root(draft: &[u8], root: &str, finished: &mut Vec<u8>) {
    finished.clear();
    finished.reserve(draft.len() + draft.len() / 8);
    let mut done = 0;
    for at in memchr::memchr_iter(ROOT.as_bytes()[0], draft) {
        finished.extend_from_slice(&draft[done..at]);
        finished.extend_from_slice(root.as_bytes());
        done = at + 1;
    }
    finished.extend_from_slice(&draft[done..]);
}

/// Hands out the names within one folder: safe on every system, and distinct even where letter case is not.
#[derive(Default)]
pub struct Names(HashSet<String>);

impl Names {
    pub fn reserving(names: &[&str]) -> Self {
        Self(names.iter().map(|&name| name.to_owned()).collect())
    }

    pub fn claim(&mut self, wanted: &str) -> String {
        let parts = wanted.split(|c: char| !c.is_alphanumeric() && !"._+-".contains(c)).filter(|part| !part.is_empty());
        let whole = parts.collect::<Vec<_>>().join("-");
        let plain = first_bytes(&whole, LONGEST_NAME).trim_matches(['.', '-']);
        let stem = plain.split('.').next().unwrap_or(plain);
        let is_device = is_one_of(stem, &["con", "prn", "aux", "nul"])
            || (stem.len() == 4 && is_one_of(stem.trim_end_matches(|c: char| c.is_ascii_digit()), &["com", "lpt"]));
        let is_usable = !plain.is_empty()
            && !is_device
            && !is_one_of(plain, &["index.html", "feed.xml"])
            && whole.len() <= LONGEST_NAME;
        if is_usable && self.0.insert(plain.to_lowercase()) {
            return plain.to_owned();
        }
        // A hash of the name, unlike a count, stays the same when more names come.
        let base = [plain.replace('.', "-"), short_hash(wanted)].join("-");
        let base = base.trim_start_matches('-');
        let mut tries = [base.to_owned()].into_iter().chain((self.0.len()..).map(|count| format!("{base}-{count}")));
        tries.find(|name| self.0.insert(name.to_lowercase())).expect("there is no end to the tries")
    }
}
