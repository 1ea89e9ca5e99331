//! Any text must parse and link without a panic, and give no live script.
#![no_main]

use std::sync::Arc;

use relsite::model::{Item, Piece};
use relsite::text::SourceFile;
use relsite::{link, parse};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let name = if text.starts_with('{') { "release-notes-1.0.0.json" } else { "CHANGELOG.md" };
    let changelog = Arc::new(parse::changelog(&SourceFile::new(name, name, &text)));
    for body in changelog.releases.iter().map(|release| &release.body).chain([&changelog.preamble]) {
        let prose = body.items().filter_map(|item| if let Item::Prose { html, .. } = item { Some(html) } else { None });
        for piece in prose.chain(body.notes.iter().map(|note| &note.html)).flat_map(|html| html.pieces()) {
            let (Piece::Markup(html) | Piece::Slot { label: html, .. }) = piece;
            assert!(!html.contains("<script") && !html.contains("<a href=\"java"), "{html}");
            assert!(!html.contains(|c: char| c.is_control() && c != '\n' && c != '\t'), "{html:?}");
        }
    }
    let mut diagnostics = changelog.diagnostics.clone();
    let input = link::Input {
        config: &Default::default(),
        changelogs: &[changelog],
        folder: "fuzz",
        is_package: false,
        remote: None,
        tag_dates: Default::default(),
    };
    match link::project(&input, &mut diagnostics) {
        Ok(project) => (0..project.releases.len()).for_each(|to| drop(project.compare(to / 2, to))),
        Err(refusal) => diagnostics.push(refusal),
    }
    diagnostics.iter().for_each(|diagnostic| drop(diagnostic.to_string()));
});
