//! One file's text to releases and diagnostics. Parsing does no I/O and never fails.
//!
//! `lines` gives each line a shape, `boundaries` picks the headings that start releases, `sections`
//! and `list` cut a release into prose and notes, and `markdown` renders each piece. The other
//! modules are recognisers of one thing each.

mod action;
mod address;
mod advisory;
mod autolink;
mod boundaries;
mod credits;
mod date;
mod dependency;
mod download;
mod front_matter;
mod gate;
mod heading;
mod html_heading;
mod krel_json;
mod lines;
mod list;
mod markdown;
mod note;
mod numbered;
mod paragraphs;
mod raw_html;
mod repositories;
mod revert;
mod sections;
mod strays;
mod tags;
mod trailer;
mod vocabulary;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use rayon::prelude::*;

use crate::diagnostic::{Diagnostic, Origin};
use crate::model::{Changelog, Html, Release};
use crate::text::{SourceFile, counted};
use boundaries::Boundary;
use lines::Line;
use sections::Place;

pub use address::Address;
pub use autolink::cve_ids;
pub use gate::speaks_of_gates;
pub use heading::versions_in;
pub use vocabulary::is_changelog_name;

/// What every recogniser may know of the file.
struct Context<'a> {
    file: &'a Arc<SourceFile>,
    /// Link definitions by lower-case label, wherever in the file they stand.
    definitions: HashMap<String, &'a str>,
    /// Each distinct heading, read once: a long changelog has the same few in every release.
    titles: HashMap<&'a str, sections::Title>,
    diagnostics: Mutex<Vec<Diagnostic>>,
    images: Mutex<BTreeSet<String>>,
}

impl<'a> Context<'a> {
    fn new(file: &'a Arc<SourceFile>) -> Self {
        Self {
            file,
            definitions: HashMap::default(),
            titles: HashMap::default(),
            diagnostics: Mutex::default(),
            images: Mutex::default(),
        }
    }

    fn origin(&self, span: Range<usize>) -> Origin {
        Origin::new(self.file, span)
    }

    fn definition(&self, label: &str) -> Option<&'a str> {
        if self.definitions.is_empty() {
            return None;
        }
        self.definitions.get(&lines::definition_key(label)).copied()
    }

    fn report(&self, diagnostic: Diagnostic, span: Range<usize>) {
        self.diagnostics.lock().expect("no reporter panics").push(diagnostic.at(self.origin(span)));
    }

    fn images(&self) -> std::sync::MutexGuard<'_, BTreeSet<String>> {
        self.images.lock().expect("no reporter panics")
    }

    /// In the file's order, whichever thread found them first.
    fn into_diagnostics(self) -> Vec<Diagnostic> {
        let mut found = self.diagnostics.into_inner().expect("no reporter panics");
        found.sort_by_cached_key(|one| (one.origin.as_ref().map(|at| at.span.start), one.message.clone()));
        found
    }
}

pub fn changelog(file: &Arc<SourceFile>) -> Changelog {
    if file.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        return krel_json::parse(file);
    }
    let mut context = Context::new(file);
    let front = front_matter::read(&file.text);
    let lines = lines::scan(front.end, &mut context);
    context.titles = sections::titles(&lines, &context);
    let (lines, title, boundaries) = boundaries::find(lines, &front, &context);

    let preamble_end = boundaries.first().map_or(lines.len(), |first| first.line);
    let preamble = sections::read(&lines[..preamble_end], Place::Preamble, &context).body;
    if let (Some(note), false) = (preamble.notes.first(), boundaries.is_empty()) {
        let message = format!("{} before the first release", counted(preamble.notes.len(), "note"));
        let help = "they are shown on the list of releases, under no version";
        let span = preamble.sections[note.section].origin.span.clone();
        context.report(Diagnostic::warning(message).help(help), span);
    }

    let ends: Vec<usize> = boundaries.iter().skip(1).map(|next| next.line).chain([lines.len()]).collect();
    let (releases, repositories) = rayon::join(
        || {
            let pairs = boundaries.into_par_iter().zip(ends);
            pairs.map(|(boundary, end)| Arc::new(release(boundary, &lines[..end], &context))).collect()
        },
        || repositories::linked_from(&file.text),
    );
    let images = context.images().iter().cloned().collect();
    let diagnostics = context.into_diagnostics();
    Changelog { file: Arc::clone(file), title, preamble, releases, repositories, images, is_data: false, diagnostics }
}

/// `lines` end where the release does.
fn release(boundary: Boundary, lines: &[Line], context: &Context) -> Release {
    let Boundary { heading, date, line, span } = boundary;
    let read = sections::read(&lines[line..], Place::Release(&heading.version), context);
    let remark = heading.remark.as_deref().map(markdown::from_plain);
    // GitHub's generated notes have their compare link at the end.
    let full_changelog =
        lines[line..].iter().rev().take(4).map(|line| line.text).find(|text| text.starts_with("**Full Changelog"));
    let compared = heading.link.as_deref().or(full_changelog).and_then(heading::compared_from);
    Release {
        origin: context.origin(span),
        remarks: remark.into_iter().chain(read.since_line).collect(),
        since: read.since.or(compared),
        version: heading.version,
        link: heading.link,
        date,
        yanked: heading.yanked,
        upcoming: heading.upcoming,
        body: read.body,
    }
}

/// A plain page from `content/pages/`.
pub struct Page {
    pub title: String,
    pub html: Html,
    pub file: Arc<SourceFile>,
    pub images: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn page(file: &Arc<SourceFile>) -> Page {
    let context = Context::new(file);
    let front = front_matter::read(&file.text);
    let text = file.text[front.end..].trim_start_matches('\n');
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let (title, text) = match (front.title, first.strip_prefix("# ")) {
        (None, Some(title)) => (markdown::inline(title, false, 0..0, &context).text, rest),
        (title, _) => (title.unwrap_or(file.stem()).to_owned(), text),
    };
    let html = markdown::render(text, markdown::Style::Page, 0..0, &context).html;
    let images = context.images().iter().cloned().collect();
    Page { title, html, file: Arc::clone(file), images, diagnostics: context.into_diagnostics() }
}
