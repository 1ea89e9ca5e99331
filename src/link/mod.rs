//! What holds across releases: history, changes, groups, advisories, modules, gates and ranges.
//! Nothing here knows of files on disk or of URLs on the site.

mod ahead;
mod changes;
mod coverage;
mod gates;
mod groups;
mod history;
mod identity;
mod listing;
mod lookup;
mod marks;
mod merge;
mod modules;
mod range;
mod security;
mod upgrades;

use std::ops::Range;
use std::sync::Arc;

use compact_str::{ToCompactString, format_compact};
use foldhash::{HashMap, HashMapExt, HashSet};

use crate::config::ProjectConfig;
use crate::diagnostic::{Diagnostic, Result};
use crate::limits;
use crate::model::{Body, Changelog, Date, DocumentationLink, Few, Kind, Name, Note, Release, Repository, Version};
use crate::text::{short_hash, slug, stable_hash};
pub use changes::Change;
pub use coverage::Coverage;
pub use history::History;
pub use modules::Module;
pub use range::{Comparison, Filter, Lost, Passed};
pub use security::{Cve, Mention};
pub use upgrades::Upgrade;

/// Releases are numbered from the lowest version up, and notes in that order and then the source's.
pub type ReleaseId = usize;
pub type NoteId = usize;

pub struct Input<'a> {
    pub config: &'a ProjectConfig,
    pub changelogs: &'a [Arc<Changelog>],
    /// The name of the project's folder, and whether it is one package of several.
    pub folder: &'a str,
    pub is_package: bool,
    pub remote: Option<Repository>,
    pub tag_dates: HashMap<Version, Date>,
}

pub struct Project {
    pub name: String,
    pub repository: Option<Repository>,
    pub releases: Vec<LinkedRelease>,
    /// What stands before the first release of each file. Its notes are numbered last.
    pub preamble: Body,
    pub lines: Vec<Line>,
    pub history: History,
    pub notes: Vec<LinkedNote>,
    pub changes: Vec<Change>,
    /// Each note's change. Most counts need nothing else of a note, and this list fits the processor's cache.
    pub change_ids: Vec<usize>,
    pub groups: Vec<Topic>,
    pub groups_are_sigs: bool,
    pub contributors: Vec<Topic>,
    pub gates: Vec<Topic>,
    pub cves: Vec<Cve>,
    pub modules: Vec<Module>,
    /// The notes that name too many things to be shown whole on the page of each.
    pub crowded: HashSet<NoteId>,
    module_ids: HashMap<String, usize>,
    fixes: Vec<(Version, usize)>,
    mentions: Vec<(ReleaseId, usize)>,
    /// What `release-notes.json` adds to the Markdown, by PR.
    details: HashMap<u64, (Arc<Release>, usize)>,
    has_details: bool,
}

pub struct LinkedRelease {
    pub source: Arc<Release>,
    pub date: Option<Date>,
    /// For sorting only: its date, or else the nearest lower version's.
    pub earliest_date: Option<Date>,
    pub line: Option<usize>,
    pub notes: Range<NoteId>,
    is_prerelease: bool,
    /// The same for a final release and its pre-releases: the highest of them.
    pub cycle: ReleaseId,
}

impl LinkedRelease {
    pub fn version(&self) -> &Version {
        &self.source.version
    }

    /// Final, out, and not withdrawn.
    pub fn is_recommendable(&self) -> bool {
        self.version().is_final() && !self.source.yanked && !self.source.upcoming
    }
}

pub struct Line {
    pub name: String,
    pub releases: Range<ReleaseId>,
    pub end_of_life: Option<Date>,
}

pub struct LinkedNote {
    /// None before a file's first release.
    pub release: Option<ReleaseId>,
    index: usize,
    /// Unique within its release.
    pub anchor: Name,
    pub kind: Kind,
    /// The same for notes with the same words.
    pub wording: u64,
    /// The same for notes with the same words and PRs.
    pub statement: u64,
    /// Shared by the notes of a change that PR numbers tie together. Any other tie is an inference.
    pub cluster: NoteId,
    pub groups: Few<usize>,
    pub authors: Few<usize>,
    pub gates: Few<usize>,
}

/// A group, contributor or feature gate, with its notes in ascending order.
pub struct Topic {
    pub name: String,
    /// The name in one form, whatever the spelling. Topics are sorted by it.
    pub key: String,
    pub notes: Vec<NoteId>,
}

/// Of ascending notes, those in a range.
pub fn within<'a>(notes: &'a [NoteId], range: &Range<NoteId>) -> &'a [NoteId] {
    &notes[notes.partition_point(|&note| note < range.start)..notes.partition_point(|&note| note < range.end)]
}

pub fn project(input: &Input, diagnostics: &mut Vec<Diagnostic>) -> Result<Project> {
    let merge::Merged { releases, preamble, details } = merge::changelogs(input.changelogs, diagnostics);
    let repository = identity::repository(input);
    let (releases, lines) = number(releases, input);
    let history = History::new(&releases, &lines);

    let bodies: Vec<(Option<ReleaseId>, &Body)> = releases
        .iter()
        .enumerate()
        .map(|(id, release)| (Some(id), &release.source.body))
        .chain([(None, &preamble)])
        .collect();
    let sources: Vec<&Note> = bodies.iter().flat_map(|(_, body)| &body.notes).collect();
    let release_of: Vec<Option<ReleaseId>> =
        bodies.iter().flat_map(|&(id, body)| body.notes.iter().map(move |_| id)).collect();
    let tie = || {
        let home = repository.as_ref().and_then(|own| changes::repository_in(own.url()));
        changes::tie(&sources, &release_of, &releases, &history, home)
    };
    let credit = || {
        let mut notes = Vec::with_capacity(sources.len());
        notes.extend(bodies.iter().flat_map(|&(id, body)| unlinked_notes(id, body)));
        let (groups, contributors) =
            (groups::assign(&bodies, &mut notes, input.config), groups::contributors(&sources, &mut notes));
        (notes, groups, contributors)
    };
    let ((mut notes, (groups, groups_are_sigs), contributors), ties) = rayon::join(credit, tie);
    let share = || {
        let (changes, change_ids) = changes::collect(&ties, &sources, &mut notes);
        share_kinds(&bodies, &changes, &mut notes, input.config);
        (groups::share(groups, &changes, &mut notes), changes, change_ids)
    };
    let find_topics = || (security::collect(&bodies, &releases), modules::collect(&releases), gates::collect(&sources));
    let ((groups, changes, change_ids), (cves, modules, gates)) = rayon::join(share, find_topics);
    let cves = cves?;
    for (id, gate) in gates.iter().enumerate() {
        gate.notes.iter().for_each(|&note| notes[note].gates.push(id));
    }
    let name = identity::name(input, repository.as_ref(), &sources);
    let crowded = crowded(&notes, &cves);
    Ok(Project {
        name,
        repository,
        releases,
        preamble,
        lines,
        history,
        notes,
        changes,
        change_ids,
        groups,
        groups_are_sigs,
        contributors,
        gates,
        fixes: security::fixes(&cves),
        mentions: security::mentions(&cves),
        cves,
        module_ids: modules.iter().enumerate().map(|(id, module)| (module.name.clone(), id)).collect(),
        modules,
        crowded,
        details,
        has_details: input.changelogs.iter().any(|file| file.is_data),
    })
}

fn crowded(notes: &[LinkedNote], cves: &[Cve]) -> HashSet<NoteId> {
    let mut names: Vec<usize> =
        notes.iter().map(|note| note.authors.len() + note.groups.len() + note.gates.len()).collect();
    cves.iter().flat_map(|cve| &cve.mentions).filter_map(|mention| mention.note).for_each(|note| names[note] += 1);
    (0..notes.len()).filter(|&note| names[note] > limits::NAMES_IN_A_NOTE).collect()
}

fn number(sources: Vec<Arc<Release>>, input: &Input) -> (Vec<LinkedRelease>, Vec<Line>) {
    let mut lines: Vec<Line> = Vec::new();
    let mut releases: Vec<LinkedRelease> = Vec::with_capacity(sources.len());
    for (id, source) in sources.into_iter().enumerate() {
        let version = &source.version;
        let line = version.line().map(|name| {
            match lines.last_mut().filter(|_| releases[id - 1].version().line_key() == version.line_key()) {
                Some(line) => line.releases.end = id + 1,
                None => {
                    let end_of_life = input
                        .config
                        .end_of_life
                        .get(&version.line_key())
                        .filter(|_| !input.is_package)
                        .map(|date| date.value);
                    lines.push(Line { name: name.to_owned(), releases: id..id + 1, end_of_life });
                }
            }
            lines.len() - 1
        });
        let date = input
            .config
            .dates
            .get(version)
            .filter(|_| !input.is_package)
            .map(|date| date.value)
            .or(source.date)
            .or(input.tag_dates.get(version).copied());
        let first_note = releases.last().map_or(0, |last| last.notes.end);
        releases.push(LinkedRelease {
            date,
            earliest_date: date.or(releases.last().and_then(|last| last.earliest_date)),
            line,
            notes: first_note..first_note + source.body.notes.len(),
            cycle: id,
            is_prerelease: version.is_prerelease(),
            source,
        });
    }
    for id in (1..releases.len()).rev() {
        let (lower, higher) = (releases[id - 1].version(), releases[id].version());
        if lower.is_prerelease() && lower.numbers() == higher.numbers() && lower.line_key() == higher.line_key() {
            releases[id - 1].cycle = releases[id].cycle;
        }
    }
    (releases, lines)
}

fn unlinked_notes(release: Option<ReleaseId>, body: &Body) -> impl Iterator<Item = LinkedNote> {
    let mut uses: HashMap<u64, usize> = HashMap::with_capacity(body.notes.len());
    body.notes.iter().enumerate().map(move |(index, note)| {
        let base = note.credits.prs.first().map_or_else(
            || format_compact!("note-{}", short_hash(&note.text)),
            |pr| Name::const_new("pr-") + &pr.number.to_compact_string(),
        );
        let count = uses.entry(stable_hash(&base)).and_modify(|count| *count += 1).or_insert(1);
        let anchor = if *count == 1 { base } else { format_compact!("{base}-{count}") };
        let wording = note.wording.unwrap_or_else(|| stable_hash(&note.text));
        LinkedNote {
            wording,
            statement: note.credits.prs.iter().fold(wording, |mixed, pr| mixed.rotate_left(20) ^ pr.number),
            release,
            index,
            anchor,
            kind: Kind::Other,
            cluster: 0,
            groups: Few::new(),
            authors: Few::new(),
            gates: Few::new(),
        }
    })
}

/// A note that names no kind takes one from its copies.
fn share_kinds(
    bodies: &[(Option<ReleaseId>, &Body)],
    changes: &[Change],
    notes: &mut [LinkedNote],
    config: &ProjectConfig,
) {
    let own_kinds: Vec<Option<Kind>> = bodies.iter().flat_map(|(_, body)| own_kinds(body, config)).collect();
    for change in changes {
        let shared = change.notes.iter().find_map(|&copy| own_kinds[copy]).unwrap_or(Kind::Other);
        change.notes.iter().for_each(|&note| notes[note].kind = own_kinds[note].unwrap_or(shared));
    }
}

fn own_kinds(body: &Body, config: &ProjectConfig) -> impl Iterator<Item = Option<Kind>> {
    let alias_of = |section: usize| {
        let mut headings = body
            .enclosing(section)
            .filter(|_| !config.kind_aliases.is_empty())
            .filter_map(|section| section.heading.as_ref());
        headings.find_map(|heading| config.kind_aliases.get(&slug(&heading.text)).copied())
    };
    let aliased: Vec<Option<Kind>> = (0..body.sections.len()).map(alias_of).collect();
    body.notes.iter().map(move |note| aliased[note.section].or(note.kind))
}

impl Project {
    pub fn version(&self, release: ReleaseId) -> &Version {
        self.releases[release].version()
    }

    /// Unreleased work is no release to count.
    pub fn release_count(&self) -> usize {
        self.lines.last().map_or(0, |line| line.releases.end)
    }

    pub fn body(&self, release: Option<ReleaseId>) -> &Body {
        release.map_or(&self.preamble, |id| &self.releases[id].source.body)
    }

    pub fn notes_of(&self, release: Option<ReleaseId>) -> Range<NoteId> {
        release.map_or(self.notes.len() - self.preamble.notes.len()..self.notes.len(), |id| {
            self.releases[id].notes.clone()
        })
    }

    pub fn notes_of_line(&self, line: usize) -> Range<NoteId> {
        let releases = &self.lines[line].releases;
        self.releases[releases.start].notes.start..self.releases[releases.end - 1].notes.end
    }

    /// The note as its changelog has it.
    pub fn source(&self, note: NoteId) -> &Note {
        &self.body(self.notes[note].release).notes[self.notes[note].index]
    }

    pub fn change_of(&self, note: NoteId) -> &Change {
        &self.changes[self.change_ids[note]]
    }

    /// The areas and documentation links of the note's PR.
    pub fn details(&self, note: NoteId) -> (&[String], &[DocumentationLink]) {
        if !self.has_details {
            return (&[], &[]);
        }
        let own = self.source(note);
        let added = own.credits.prs.iter().find_map(|pr| self.details.get(&pr.number));
        let note = added.map_or(own, |(release, index)| &release.body.notes[*index]);
        note.details.as_ref().map_or((&[], &[]), |details| (&details.areas, &details.documentation))
    }

    /// The newest final release among some, or failing that the newest of any sort.
    pub fn newest(&self, among: Range<ReleaseId>) -> Option<ReleaseId> {
        let newest = |wanted: fn(&LinkedRelease) -> bool| among.clone().rfind(|&id| wanted(&self.releases[id]));
        newest(LinkedRelease::is_recommendable)
            .or_else(|| newest(|release| !release.version().is_unreleased()))
            .or(among.clone().next_back())
    }

    /// The lowest final release of a line: its `.0`, as a rule.
    pub fn first_final(&self, line: usize) -> Option<ReleaseId> {
        self.lines[line].releases.clone().find(|&id| self.version(id).is_final())
    }
}
