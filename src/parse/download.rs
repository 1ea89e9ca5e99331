//! Tables of files with their hashes, and of images with their architectures.

use super::lines::{Line, Shape};
use crate::limits;
use crate::model::{Architecture, Download, DownloadTable, MostlyOne, Quoted};
use crate::text::{SourceFile, after_web_scheme, split_at_byte};

pub fn starts_table(lines: &[Line]) -> bool {
    let is_rule = |text: &str| text.bytes().all(|b| b"-|: ".contains(&b)) && text.contains('|');
    matches!(lines, [header, rule, ..] if header.shape == Shape::Text && is_rule(rule.text))
}

/// The table that `lines` start with, and how many lines it takes. Any other table is prose.
pub fn table(lines: &[Line], file: &SourceFile) -> Option<(DownloadTable, usize)> {
    let header = lines.first().filter(|_| starts_table(lines))?;
    let columns: Vec<Quoted> = cells(header.text).map(|name| file.share(name)).collect();
    let second = columns.get(1).filter(|_| columns.len() <= limits::DOWNLOAD_COLUMNS)?.to_ascii_lowercase();
    let holds_images = second.starts_with("architecture");
    (holds_images || ["hash", "sha", "checksum", "md5"].iter().any(|word| second.contains(word))).then_some(())?;

    let body = lines[2..].iter().take_while(|line| line.shape == Shape::Text && line.text.contains('|'));
    let rows: Vec<Download> =
        body.map(|line| row(line.text, columns.len(), holds_images, file)).collect::<Option<_>>()?;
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
fn link(cell: &str, file: &SourceFile) -> Option<(Quoted, Option<Quoted>)> {
    let Some(link) = cell.strip_prefix('[') else {
        let name = cell.trim_matches('`');
        return (!name.is_empty() && !name.contains([' ', '[', '<', '*'])).then(|| (file.share(name), None));
    };
    let (name, url) = split_at_byte(link.strip_suffix(')')?, b']')?;
    let url = url.strip_prefix('(')?;
    let is_web = after_web_scheme(url).is_some() && split_at_byte(url, b' ').is_none();
    is_web.then(|| (file.share(name.trim_matches('`')), Some(file.share(url))))
}

fn row(text: &str, width: usize, holds_images: bool, file: &SourceFile) -> Option<Download> {
    let mut cells = cells(text);
    let (name, url) = link(cells.next()?, file)?;
    let mut download = Download { name, url, hashes: MostlyOne::new(), architectures: Vec::new() };
    for cell in cells {
        if holds_images {
            for entry in cell.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
                let (name, url) = link(entry, file)?;
                download.architectures.push(Architecture { name, url });
            }
        } else {
            let hash = cell.trim_matches('`');
            hash.bytes().fold(true, |is_hex, b| is_hex & b.is_ascii_hexdigit()).then_some(())?;
            download.hashes.push(file.share(hash));
        }
    }
    if !holds_images && download.hashes.len() < width {
        download.hashes.resize(width - 1, Quoted::new());
    }
    Some(download)
}
