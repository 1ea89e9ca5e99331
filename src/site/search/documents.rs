//! What can be found. A later document ranks above an earlier one that matches as well, so the
//! changes come last, from the oldest to the newest.

use compact_str::ToCompactString;
use foldhash::HashSet;
use tera::Context;

use super::tokens::{self, Tokeniser};
use crate::diagnostic::Result;
use crate::link::{NoteId, ReleaseId};
use crate::model::{Few, Item, Role};
use crate::site::Site;
use crate::site::scope::{Place, Scope};
use crate::text::{counted, first_bytes};

/// Prose is cut into passages of about this many bytes. Shorter prose is a link or a label.
const PASSAGE: std::ops::Range<usize> = 30..600;
/// Parts the wordings of one change. The browser shows the one that matches best.
const WORDING_SEPARATOR: &str = "<!--|-->";
/// Follows a term that is a thing's whole name.
const NAME_MARK: char = '=';

pub struct Document<'a> {
    pub scope: &'a Scope,
    pub subject: Subject<'a>,
}

pub enum Subject<'a> {
    Passage {
        release: ReleaseId,
        section: usize,
        text: &'a str,
    },
    Contributor(usize),
    Module(usize),
    Gate(usize),
    Release(ReleaseId),
    Cve(usize),
    /// By the note that speaks for it.
    Change(NoteId),
}

pub fn all(site: &Site) -> Vec<Document<'_>> {
    let (mut things, mut changes) = (Vec::new(), Vec::new());
    for scope in &site.scopes {
        let project = &scope.project;
        let subjects = passages(scope)
            .chain((0..scope.contributors.len()).map(Subject::Contributor))
            .chain((0..scope.modules.len()).map(Subject::Module))
            .chain((0..scope.gates.len()).map(Subject::Gate))
            .chain((0..scope.releases.len()).map(Subject::Release))
            .chain((0..scope.cves.len()).map(Subject::Cve));
        things.extend(subjects.map(|subject| Document { scope, subject }));
        changes.extend((0..project.changes.len()).map(|change| (scope, project.representative(change))));
    }
    let is_several = site.scopes.len() > 1;
    // Versions of different projects do not compare, but dates do. Within a release, the first note ranks first.
    changes.sort_by_cached_key(|&(scope, note)| {
        let release = scope.project.notes[note].release;
        (
            release.filter(|_| is_several).and_then(|id| scope.project.releases[id].earliest_date),
            release,
            std::cmp::Reverse(note),
        )
    });
    things.extend(changes.into_iter().map(|(scope, note)| Document { scope, subject: Subject::Change(note) }));
    things
}

/// An advisory is found as its CVE, and prose that every release repeats is found once.
fn passages(scope: &Scope) -> impl Iterator<Item = Subject<'_>> {
    let mut seen = HashSet::default();
    let mut found = Vec::new();
    for (release, linked) in scope.project.releases.iter().enumerate().rev() {
        let sections = linked.source.body.sections.iter().enumerate();
        for (section, source) in sections.filter(|(_, section)| {
            section.role != Role::Downloads
                && (section.role != Role::Security || linked.source.body.advisories.is_empty())
        }) {
            for item in &source.items {
                let Item::Prose { text, .. } = item else { continue };
                let mut rest = text.as_str();
                let is_wanted = (text.len() >= PASSAGE.start || linked.notes.is_empty()) && seen.insert(text);
                while is_wanted && !rest.is_empty() {
                    let head = first_bytes(rest, PASSAGE.end);
                    let end = head
                        .rfind(". ")
                        .or(head.rfind(' '))
                        .filter(|_| head.len() < rest.len())
                        .map_or(head.len(), |at| at + 1);
                    found.push(Subject::Passage { release, section, text: rest[..end].trim() });
                    rest = &rest[end..];
                }
            }
        }
    }
    found.into_iter().rev()
}

impl Document<'_> {
    /// For a change, the note that speaks for it.
    pub fn note(&self) -> Option<NoteId> {
        if let Subject::Change(note) = self.subject { Some(note) } else { None }
    }

    /// Fetches ahead what [`Self::terms`] reads.
    pub fn prefetch(&self, distance: usize) {
        self.note().inspect(|&note| self.scope.project.prefetch_change(note, distance));
    }

    /// The same for the changes of one release.
    pub fn run(&self) -> Option<ReleaseId> {
        self.scope.project.notes[self.note()?].release
    }

    pub fn weight(&self) -> usize {
        if matches!(self.subject, Subject::Change(_) | Subject::Passage { .. }) { 4 } else { 1 }
    }

    /// The notes of a change that differ in their words, the representative first.
    fn wordings(&self, representative: NoteId) -> Few<NoteId> {
        let project = &self.scope.project;
        let wording = |note: NoteId| project.notes[note].wording;
        let mut notes = Few::from_slice(&[representative]);
        for &copy in &project.change_of(representative).notes {
            if notes.iter().all(|&kept| wording(kept) != wording(copy)) {
                notes.push(copy);
            }
        }
        notes
    }

    fn place(&self) -> &Place {
        let scope = self.scope;
        match self.subject {
            Subject::Contributor(id) => &scope.contributors[id],
            Subject::Module(id) => &scope.modules[id],
            Subject::Gate(id) => &scope.gates[id],
            Subject::Release(id) | Subject::Passage { release: id, .. } => &scope.releases[id],
            Subject::Cve(id) => &scope.cves[id],
            Subject::Change(_) => unreachable!("a change has no page"),
        }
    }

    pub fn terms(&self, tokeniser: &mut Tokeniser<impl FnMut(&str, usize)>) {
        let project = &self.scope.project;
        match self.subject {
            Subject::Change(note) => {
                for source in self.wordings(note).into_iter().map(|note| project.source(note)) {
                    source.label.iter().chain([&source.text]).for_each(|text| tokeniser.text(text));
                }
                let copies = project
                    .change_of(note)
                    .notes
                    .iter()
                    .map(|&copy| ((project.notes[copy].statement, &project.notes[copy].authors), copy));
                let mut last = None;
                for (_, copy) in copies.filter(|&(same, _)| last.replace(same) != Some(same)) {
                    let credits = &project.source(copy).credits;
                    credits.prs.iter().for_each(|pr| tokeniser.term(&pr.number.to_compact_string()));
                    credits.authors.iter().for_each(|author| tokeniser.term(author.trim_end_matches("[bot]")));
                    credits.commits.iter().for_each(|commit| tokeniser.term(&commit.hash));
                }
            }
            Subject::Passage { text, .. } => tokeniser.text(text),
            _ => {
                tokeniser
                    .term(&format!("{}{NAME_MARK}", tokens::name_term(self.place().name.trim_end_matches("[bot]"))));
                match self.subject {
                    Subject::Cve(id) => tokeniser.text(&self.scope.cve_title(id)),
                    _ => tokeniser.text(&self.place().name),
                }
            }
        }
    }

    pub fn render(&self, site: &Site, out: &mut Vec<u8>) -> Result<()> {
        let (scope, project) = (self.scope, &self.scope.project);
        let changes = |notes: &[NoteId]| counted(project.count_changes(notes.iter().copied()), "change");
        let mut fixed = Vec::new();
        let (sort, text) = match self.subject {
            Subject::Change(note) => {
                for (index, note) in self.wordings(note).into_iter().enumerate() {
                    out.extend_from_slice(if index > 0 { WORDING_SEPARATOR } else { "" }.as_bytes());
                    out.extend_from_slice(scope.fragment(site, note)?.as_str().unwrap_or_default().as_bytes());
                }
                return Ok(());
            }
            Subject::Passage { text, .. } => ("From the notes of", text.to_owned()),
            Subject::Contributor(id) => ("Contributor", changes(&project.contributors[id].notes)),
            Subject::Gate(id) => ("Feature gate", changes(&project.gates[id].notes)),
            Subject::Module(id) => ("Dependency", counted(project.count_bumps(&project.modules[id]), "bump")),
            Subject::Release(id) => {
                ("Release", counted(project.count_changes(project.releases[id].notes.clone()), "change"))
            }
            Subject::Cve(id) => {
                let facts = project.cves[id].facts();
                fixed.extend(
                    facts
                        .iter()
                        .flat_map(|facts| facts.fixed.iter().rev())
                        .filter_map(|version| project.release_of(version))
                        .map(|id| scope.releases[id].link()),
                );
                (
                    "Security",
                    facts.map_or("Mentioned in the notes, without an advisory".to_owned(), |facts| facts.title.clone()),
                )
            }
        };
        let url = match self.subject {
            Subject::Passage { release, section, .. } => scope.section_url(Some(release), section),
            _ => self.place().url.clone(),
        };
        site.theme.render(
            "result.html",
            &Context::from(&view! { sort, name: &self.place().name, url, text, fixed }),
            out,
        )
    }
}
