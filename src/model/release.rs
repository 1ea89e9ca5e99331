//! A release as its changelog tells it.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use compact_str::ToCompactString;
use serde::Serialize;

use super::{Date, Few, Html, Kind, MostlyOne, Name, Quoted, Repository, Version};
use crate::diagnostic::{Diagnostic, Origin};
use crate::text::{SourceFile, excerpt};

/// All that one file says.
#[derive(Debug)]
pub struct Changelog {
    pub file: Arc<SourceFile>,
    pub title: Option<String>,
    /// What stands before the first release.
    pub preamble: Body,
    /// In the file's order.
    pub releases: Vec<Arc<Release>>,
    /// The repositories that the file's links lead into, and how often.
    pub repositories: Vec<(Repository, usize)>,
    /// The relative addresses of the images that it shows.
    pub images: Vec<String>,
    /// A `release-notes.json`, which yields to Markdown for the same release.
    pub is_data: bool,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct Release {
    pub version: Version,
    pub origin: Origin,
    /// The heading's own words, such as a code name, and its "since" line.
    pub remarks: Vec<Html>,
    /// Where the heading links to.
    pub link: Option<String>,
    pub date: Option<Date>,
    pub yanked: bool,
    /// Numbered, but marked as not out yet: `2.0.0 (Unreleased)`.
    pub upcoming: bool,
    /// What the "since" line or the compare link names.
    pub since: Option<Version>,
    pub body: Body,
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub sections: Vec<Section>,
    pub notes: Vec<Note>,
    pub advisories: Vec<Advisory>,
}

impl Body {
    pub fn append(&mut self, mut other: Self) {
        let (sections, notes) = (self.sections.len(), self.notes.len());
        for section in &mut other.sections {
            section.parent = section.parent.map(|parent| parent + sections);
            for item in &mut section.items {
                if let Item::Note(index) = item {
                    *index += notes;
                }
            }
        }
        other.notes.iter_mut().for_each(|note| note.section += sections);
        for advisory in &mut other.advisories {
            advisory.sections = advisory.sections.start + sections..advisory.sections.end + sections;
        }
        self.sections.append(&mut other.sections);
        self.notes.append(&mut other.notes);
        self.advisories.append(&mut other.advisories);
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.sections.iter().flat_map(|section| &section.items)
    }

    /// A section and those around it, innermost first.
    pub fn enclosing(&self, section: usize) -> impl Iterator<Item = &Section> {
        std::iter::successors(self.sections.get(section), |inner| Some(&self.sections[inner.parent?]))
    }

    /// Every line of every dependency section, in source order.
    pub fn dependency_lines(&self) -> impl Iterator<Item = &DependencyChange> {
        self.sections.iter().flat_map(Section::dependencies)
    }

    /// The dependency changes that count: where there are two dependency sections, the later one's.
    pub fn dependencies(&self) -> impl Iterator<Item = &DependencyChange> {
        let last = self.sections.iter().rfind(|section| section.dependencies().next().is_some());
        let parent = last.map(|section| section.parent);
        self.sections.iter().filter(move |section| Some(section.parent) == parent).flat_map(Section::dependencies)
    }

    pub fn download_tables(&self) -> impl Iterator<Item = &DownloadTable> {
        self.items().filter_map(|item| match item {
            Item::Downloads(table) => Some(table),
            _ => None,
        })
    }
}

/// A heading and what stands under it, up to the next heading of any level.
#[derive(Clone, Debug)]
pub struct Section {
    pub origin: Origin,
    pub heading: Option<Heading>,
    pub parent: Option<usize>,
    pub role: Role,
    /// The kind that this heading, or one around it, gives its notes.
    pub kind: Option<Kind>,
    pub items: Vec<Item>,
}

impl Section {
    pub fn dependencies(&self) -> impl Iterator<Item = &DependencyChange> {
        self.items.iter().flat_map(|item| match item {
            Item::Dependencies(changes) => changes.as_slice(),
            _ => &[],
        })
    }
}

#[derive(Clone, Debug)]
pub struct Heading {
    pub html: Html,
    /// Cut at [`crate::limits::HEADING_BYTES`], as all that stands under the heading may repeat it.
    pub text: String,
}

/// Declared in the order in which a release's page shows them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Security,
    Action,
    Body,
    Dependencies,
    Downloads,
}

#[derive(Clone, Debug)]
pub enum Item {
    Prose {
        html: Html,
        text: String,
    },
    /// An index into [`Body::notes`].
    Note(usize),
    Dependencies(Vec<DependencyChange>),
    Downloads(DownloadTable),
    /// A `<details>` around notes, with its summary. The same section holds its end.
    FoldStart(Html),
    FoldEnd,
}

#[derive(Clone, Debug, Default)]
pub struct Note {
    pub html: Html,
    /// Without markup or trailer.
    pub text: String,
    /// A hash of the text's letters and digits, unless it is too slight to identify a change.
    pub wording: Option<u64>,
    /// What stands over it and belongs to its sense: a bare bullet such as `kube-apiserver`, or "This reverts".
    pub label: Option<String>,
    /// It is listed as reverted, perhaps with the words and PR of the change that it undoes.
    pub is_revert: bool,
    pub section: usize,
    pub kind: Option<Kind>,
    pub action_required: bool,
    pub credits: Credits,
    /// From `**scope:**` and the like.
    pub scopes: Box<[Name]>,
    /// The names that the text calls feature gates, sorted.
    pub gates: Box<[String]>,
    pub details: Option<Box<Details>>,
}

/// What only `release-notes.json` says of a note.
#[derive(Clone, Debug)]
pub struct Details {
    pub areas: Vec<String>,
    pub documentation: Vec<DocumentationLink>,
}

impl Note {
    /// The start of the label and text, for where the note stands alone.
    pub fn excerpt(&self, limit: usize) -> Cow<'_, str> {
        let start = excerpt(&self.text, limit);
        if let Some(label) = &self.label { format!("{label}: {start}").into() } else { start }
    }
}

/// What a trailer says.
#[derive(Clone, Debug, Default)]
pub struct Credits {
    pub prs: MostlyOne<PullRequest>,
    pub commits: MostlyOne<Commit>,
    pub authors: MostlyOne<Name>,
    /// As written, less the word "SIG".
    pub sigs: Few<Name>,
}

#[derive(Clone, Debug)]
pub struct PullRequest {
    pub number: u64,
    /// The label's number, where it differs from the link's.
    pub disputed: Option<u64>,
    pub url: Option<Quoted>,
    /// Written `!12`, as on GitLab.
    pub is_merge_request: bool,
}

impl PullRequest {
    pub fn url(&self, repository: Option<&Repository>) -> Option<Cow<'_, str>> {
        let number = || self.number.to_compact_string();
        match &self.url {
            Some(url) => Some(url.as_str().into()),
            None if self.is_merge_request => Some(repository?.merge_request(&number())?.into()),
            None => Some(repository?.pull(&number()).into()),
        }
    }

    pub fn label(&self) -> Name {
        Name::const_new(if self.is_merge_request { "!" } else { "#" }) + &self.number.to_compact_string()
    }
}

#[derive(Clone, Debug)]
pub struct Commit {
    pub hash: Quoted,
    pub url: Option<Quoted>,
}

impl Commit {
    pub fn url(&self, repository: Option<&Repository>) -> Option<Cow<'_, str>> {
        self.url.as_deref().map(Cow::from).or_else(|| Some(repository?.commit(&self.hash).into()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct DocumentationLink {
    /// `KEP`, `official` or `external`.
    pub sort: String,
    pub description: String,
    pub url: String,
}

#[derive(Clone, Debug)]
pub struct Advisory {
    pub id: String,
    pub title: String,
    pub severity: Option<&'static str>,
    pub score: Option<f64>,
    pub vector: Option<String>,
    pub affected: Vec<Affected>,
    pub fixed: Vec<Version>,
    /// The sections that hold its prose.
    pub sections: Range<usize>,
}

/// One entry of an advisory's affected versions. A bound with two numbers means a whole line.
#[derive(Clone, Debug)]
pub struct Affected {
    pub text: String,
    pub lowest: Option<Version>,
    pub highest: Option<Version>,
    /// Written `< v1.2.3`.
    pub excludes_highest: bool,
}

impl Affected {
    /// Without any, it names no version.
    pub fn has_bounds(&self) -> bool {
        self.lowest.is_some() || self.highest.is_some()
    }

    pub fn starts_after(&self, version: &Version) -> bool {
        self.lowest.as_ref().is_some_and(|lowest| version < lowest)
    }

    pub fn ends_before(&self, version: &Version) -> bool {
        self.highest.as_ref().is_some_and(|highest| match (self.excludes_highest, highest.number_count()) {
            (true, _) => version >= highest,
            (false, 2) => version.line_key() > highest.line_key(),
            (false, _) => version > highest,
        })
    }
}

#[derive(Clone, Debug)]
pub struct DependencyChange {
    pub module: Quoted,
    /// None if the module was added.
    pub from: Option<Quoted>,
    /// None if the module was removed.
    pub to: Option<Quoted>,
    pub url: Option<Quoted>,
}

#[derive(Clone, Debug, Serialize)]
pub struct DownloadTable {
    pub columns: Vec<Quoted>,
    /// Container images have architectures where files have hashes.
    pub holds_images: bool,
    pub rows: Vec<Download>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Download {
    pub name: Quoted,
    pub url: Option<Quoted>,
    /// One for each column after the first; empty where the cell is.
    pub hashes: MostlyOne<Quoted>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub architectures: Vec<Architecture>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Architecture {
    pub name: Quoted,
    pub url: Option<Quoted>,
}
