//! Tables of files with their hashes, and of images with their architectures.

use super::lines::{Line, Shape};
use crate::limits;
use crate::model::{Architecture, Download, DownloadTable};
use crate::text::{after_web_scheme, split_at_byte};

pub fn starts_table(lines: &[Line]) -> bool {
    let is_rule = |text: &str| text.bytes().all(|b| b"-|: ".contains(&b)) && text.contains('|');
    matches!(lines, [header, rule, ..] if header.shape == Shape::Text && is_rule(rule.text))
}

/// The table that `lines` start with, and how many lines it takes. Any other table is prose.
pub fn table(lines: &[Line]) -> Option<(DownloadTable, usize)> {
    let header = lines.first().filter(|_| starts_table(lines))?;
    let columns: Vec<String> = cells(header.text).map(str::to_owned).collect();
    let second = columns.get(1).filter(|_| columns.len() <= limits::DOWNLOAD_COLUMNS)?.to_ascii_lowercase();
    let holds_images = second.starts_with("architecture");
    (holds_images || ["hash", "sha", "checksum", "md5"].iter().any(|word| second.contains(word))).then_some(())?;

    let body = lines[2..].iter().take_while(|line| line.shape == Shape::Text && line.text.contains('|'));
    let rows: Vec<Download> = body.map(|line| row(line.text, columns.len(), holds_images)).collect::<Option<_>>()?;
    let taken = rows.len() + 2;
    Some((DownloadTable { columns, holds_images, rows }, taken))
}

fn cells(row: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(row.trim_matches('|'));
    std::iter::from_fn(move || {
        let (cell, after) = split_at_byte(rest?, b'|').map_or((rest?, None), |(cell, after)| (cell, Some(after)));
        rest = after;
        Some(cell.trim_ascii())
    })
}

/// A name, and its address if it is a link.
fn link(cell: &str) -> Option<(String, Option<String>)> {
    let Some(link) = cell.strip_prefix('[') else {
        let name = cell.trim_matches('`');
        return (!name.is_empty() && !name.contains([' ', '[', '<', '*'])).then(|| (name.to_owned(), None));
    };
    let (name, url) = split_at_byte(link.strip_suffix(')')?, b']')?;
    let url = url.strip_prefix('(')?;
    let is_web = after_web_scheme(url).is_some() && split_at_byte(url, b' ').is_none();
    is_web.then(|| (name.trim_matches('`').to_owned(), Some(url.to_owned())))
}

fn row(text: &str, width: usize, holds_images: bool) -> Option<Download> {
    let mut cells = cells(text);
    let (name, url) = link(cells.next()?)?;
    let mut download = Download { name, url, hashes: Vec::new(), architectures: Vec::new() };
    for cell in cells {
        if holds_images {
            for entry in cell.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
                let (name, url) = link(entry)?;
                download.architectures.push(Architecture { name, url });
            }
        } else {
            let hash = cell.trim_matches('`');
            hash.bytes().fold(true, |is_hex, b| is_hex & b.is_ascii_hexdigit()).then_some(())?;
            download.hashes.push(hash.to_owned());
        }
    }
    if !holds_images && download.hashes.len() < width {
        download.hashes.resize(width - 1, String::new());
    }
    Some(download)
}
