//! Source text in one normal form, and the small string helpers that every stage shares.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use arcstr::{ArcStr, Substr};

use crate::diagnostic::{Diagnostic, Origin, Result};
use crate::limits;

/// A file's text with `\n` line ends, plain spaces and no control characters.
#[derive(Debug)]
pub struct SourceFile {
    /// What diagnostics call the file.
    pub name: String,
    pub path: PathBuf,
    pub text: ArcStr,
    line_ends: OnceLock<Vec<usize>>,
}

impl SourceFile {
    pub fn new(name: impl Into<String>, path: impl Into<PathBuf>, text: &str) -> Arc<Self> {
        let text = if may_need_cleaning(text) {
            let lines = text.replace("\r\n", "\n").replace('\r', "\n");
            let spaced = lines.replace(['\u{a0}', '\u{202f}', '\u{c}'], " ").replace('\u{feff}', "");
            printable(&spaced).into()
        } else {
            text.into()
        };
        Arc::new(Self { name: name.into(), path: path.into(), text, line_ends: OnceLock::new() })
    }

    /// Keeps a text. One that is a stretch of this file is not copied.
    pub fn share(&self, text: &str) -> Substr {
        self.text.try_substr_from(text).unwrap_or_else(|| text.into())
    }

    pub fn read(path: &Path, name: String) -> Result<Arc<Self>> {
        let bytes = Self::read_bytes(path, &name)?;
        Self::decode(path, name, bytes)
    }

    pub fn read_bytes(path: &Path, name: &str) -> Result<Vec<u8>> {
        let unreadable = || Diagnostic::cannot::<std::io::Error>("read", Path::new(name));
        let file = File::open(path).map_err(unreadable())?;
        let size = file.metadata().map_err(unreadable())?.len();
        let mut bytes = Vec::new();
        if size <= limits::FILE_BYTES {
            bytes.reserve_exact(size as usize + 1);
            // A pipe or device has no size to go by.
            file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable())?;
        }
        if size.max(bytes.len() as u64) > limits::FILE_BYTES {
            return Err(Diagnostic::error(format!(
                "{name} is larger than the limit of {} MiB",
                limits::FILE_BYTES >> 20
            )));
        }
        Ok(bytes)
    }

    /// Reads UTF-8, or UTF-16 that has its byte-order mark.
    pub fn decode(path: &Path, name: String, bytes: Vec<u8>) -> Result<Arc<Self>> {
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        let is_text = !is_malformed && memchr::memchr(0, text.as_bytes()).is_none();
        let file = Self::new(name, path, &text);
        if is_text {
            return Ok(file);
        }
        // The text may rightly have such characters before the fault.
        let sound = bytes
            .split(|&b| b == 0)
            .next()
            .and_then(|head| head.utf8_chunks().next())
            .map_or("", |chunk| chunk.valid());
        let from = Self::new("", "", sound).text.len();
        let at = from + file.text[from..].find(['␀', char::REPLACEMENT_CHARACTER]).unwrap_or(0);
        let error = Diagnostic::error("these bytes are not UTF-8 text").help("save the file as UTF-8");
        Err(error.at(Origin::new(&file, at..file.text.ceil_char_boundary(at + 1))))
    }

    /// The line, counted from 1, that holds a byte offset.
    pub fn line_of(&self, offset: usize) -> usize {
        let ends = self.line_ends.get_or_init(|| memchr::memchr_iter(b'\n', self.text.as_bytes()).collect());
        ends.partition_point(|&end| end < offset) + 1
    }

    pub fn stem(&self) -> &str {
        stem_and_extension(&self.path).0
    }
}

/// A file's name, cut before its extension. `CHANGELOG-1.2` has none.
pub fn stem_and_extension(path: &Path) -> (&str, &str) {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    name.rsplit_once('.')
        .filter(|(_, extension)| extension.bytes().all(|b| b.is_ascii_alphabetic()))
        .unwrap_or((name, ""))
}

/// Whether any byte could start a control character or an unusual space. Branch-free, so it vectorises.
fn has_suspect_byte(bytes: &[u8]) -> bool {
    bytes.iter().fold(false, |found, &b| {
        found | ((b < 0x20) & (b != b'\n') & (b != b'\t')) | (b == 0x7f) | (b == 0xc2) | (b == 0xef)
    })
}

fn may_need_cleaning(text: &str) -> bool {
    let bytes = text.as_bytes();
    let suspect_block = |(index, block): (usize, &[u8])| {
        has_suspect_byte(block) && {
            let start = text.floor_char_boundary(index * 256);
            let end = text.ceil_char_boundary(index * 256 + block.len());
            text[start..end].contains(|c| stand_in(c).is_some() || matches!(c, '\u{a0}' | '\u{feff}'))
        }
    };
    bytes.chunks(256).enumerate().any(suspect_block) || memchr::memmem::find(bytes, "\u{202f}".as_bytes()).is_some()
}

fn stand_in(c: char) -> Option<char> {
    match c {
        '\n' | '\t' => None,
        '\0'..='\u{1f}' => char::from_u32(0x2400 + u32::from(c)),
        '\u{7f}' => Some('␡'),
        '\u{80}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => Some(char::REPLACEMENT_CHARACTER),
        _ => None,
    }
}

/// Shows control characters as their pictures (`␛`), so that no terminal or XML reader acts on them.
pub fn printable(text: &str) -> Cow<'_, str> {
    if has_suspect_byte(text.as_bytes()) {
        Cow::Owned(text.chars().map(|c| stand_in(c).unwrap_or(c)).collect())
    } else {
        Cow::Borrowed(text)
    }
}

/// Runs of letters and digits.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Lower-case words joined by hyphens: `API Machinery` and `api-machinery` give the same.
pub fn slug(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    words(text).for_each(|word| joined.extend([if joined.is_empty() { "" } else { "-" }, word]));
    joined.to_lowercase()
}

/// By whole words: `news-2020` opens with `news`, and `newsletter` does not.
pub fn slug_opens_with(slug: &str, phrase: &str) -> bool {
    slug.strip_prefix(phrase).is_some_and(|after| after.is_empty() || after.starts_with('-'))
}

/// At most so many bytes from the start, in whole characters.
pub fn first_bytes(text: &str, most: usize) -> &str {
    &text[..text.floor_char_boundary(most)]
}

pub fn last_bytes(text: &str, most: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(most))..]
}

pub fn strip_prefix_ignore_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

pub fn strip_suffix_ignore_case<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (rest, tail) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    tail.eq_ignore_ascii_case(suffix).then_some(rest)
}

/// Whether `word` is in `list`, in any letter case.
pub fn is_one_of(word: &str, list: &[&str]) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Chinese and Japanese characters, which are written without spaces between words.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}')
}

/// At most about `limit` bytes of `text`, cut between words where it has any.
pub fn excerpt(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit {
        return Cow::Borrowed(text);
    }
    let head = first_bytes(text, limit);
    let cut = head.rfind(' ').filter(|&at| at > limit / 2).unwrap_or(head.len());
    Cow::Owned([head[..cut].trim_end_matches([',', '.', ':', ';']), "…"].concat())
}

/// `1 note`, `2 notes`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn push_escaped(out: &mut String, text: &str) {
    pulldown_cmark_escape::escape_html(out, text).expect("writing to a String cannot fail");
}

pub fn push_href(out: &mut String, url: &str) {
    pulldown_cmark_escape::escape_href(out, url).expect("writing to a String cannot fail");
}

/// A hash that is the same on every platform and in every release, as URLs depend on it.
pub fn stable_hash(bytes: impl AsRef<[u8]>) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes.as_ref())
}

/// Eight hexadecimal digits of [`stable_hash`].
pub fn short_hash(bytes: impl AsRef<[u8]>) -> String {
    format!("{:08x}", stable_hash(bytes) >> 32)
}

/// Puts something else in the place of what may be secret in every URL of `text`: `user:password@`,
/// and a query that names a token.
fn replace_credentials(text: &str, replacement: impl Fn(&str) -> String) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once("://") {
        let url;
        (url, rest) = after.split_at(after.find(char::is_whitespace).unwrap_or(after.len()));
        let (login, address) =
            url.split_at(url.split('/').next().and_then(|host| host.rfind('@')).map_or(0, |at| at + 1));
        let secret = address.find('?').filter(|&at| address[at..].to_ascii_lowercase().contains("token"));
        let (address, query) = address.split_at(secret.unwrap_or(address.len()));
        clean.extend([before, "://", &replacement(login), address, &replacement(query)]);
    }
    clean + rest
}

/// What follows `https://` or `http://`.
pub fn after_web_scheme(url: &str) -> Option<&str> {
    url.strip_prefix("https://").or(url.strip_prefix("http://"))
}

pub fn without_credentials(text: &str) -> String {
    replace_credentials(text, |_| String::new())
}

/// Keeps every byte in its place, for a line that a span points into.
pub fn with_masked_credentials(text: &str) -> String {
    replace_credentials(text, |credentials| "*".repeat(credentials.len()))
}

/// A relative path with `/` between its names, on any system.
pub fn with_slashes(path: &Path) -> String {
    path.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// The folders above a path that has `/` between its names, outermost first.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}

/// Among sorted paths, the range of those below a folder.
pub fn paths_below(folder: &str) -> std::ops::Range<String> {
    format!("{folder}/")..format!("{folder}0")
}

/// Resolves `..` in a path within a repository. None if it leads outside.
pub fn join_relative(folder: &str, relative: &str) -> Option<String> {
    let base = if relative.starts_with('/') { "" } else { folder };
    let mut names = Vec::new();
    for name in base.split('/').chain(relative.split('/')).filter(|name| !matches!(*name, "" | ".")) {
        if name == ".." {
            names.pop()?;
        } else {
            names.push(name);
        }
    }
    Some(names.join("/"))
}

/// `split_once` for an ASCII byte. On the long URLs that fill changelogs it is several times as fast.
pub fn split_at_byte(text: &str, byte: u8) -> Option<(&str, &str)> {
    memchr::memchr(byte, text.as_bytes()).map(|at| (&text[..at], &text[at + 1..]))
}

/// The first byte that passes a test. Whole blocks are ruled out at once, if the test has no branches.
pub fn find_byte(bytes: &[u8], is_wanted: impl Fn(u8) -> bool) -> Option<usize> {
    let holds_none = |block: &&[u8; 16]| !block.iter().fold(false, |found, &b| found | is_wanted(b));
    let skipped = 16 * bytes.as_chunks().0.iter().take_while(holds_none).count();
    Some(skipped + bytes[skipped..].iter().position(|&b| is_wanted(b))?)
}
