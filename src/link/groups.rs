//! Who owns each note, and who wrote it.

use foldhash::HashMap;

use super::{Change, LinkedNote, NoteId, ReleaseId, Topic};
use crate::config::ProjectConfig;
use crate::limits;
use crate::model::{Body, Few, Name, Note};
use crate::text::{excerpt, slug, strip_prefix_ignore_case};

/// Gathers the spellings of names under their keys, and calls each by its commonest.
pub struct Names<'a> {
    spellings: HashMap<&'a str, (usize, usize)>,
    pub topics: Vec<Topic>,
    by_key: HashMap<String, usize>,
}

impl<'a> Names<'a> {
    pub fn new(all: impl Iterator<Item = &'a str>, key_of: impl Fn(&str) -> String) -> Self {
        let mut spellings: HashMap<&str, (usize, usize)> = HashMap::default();
        all.for_each(|name| spellings.entry(name).or_default().0 += 1);
        let mut ranked: Vec<_> =
            spellings.iter().map(|(&name, &(count, _))| (key_of(name), std::cmp::Reverse(count), name)).collect();
        ranked.sort_unstable();
        let mut topics: Vec<Topic> = Vec::new();
        for (key, _, name) in ranked {
            if topics.last().is_none_or(|last| last.key != key) {
                topics.push(Topic { name: excerpt(name, limits::HEADING_BYTES).into_owned(), key, notes: Vec::new() });
            }
            spellings.entry(name).or_default().1 = topics.len() - 1;
        }
        let by_key = topics.iter().enumerate().map(|(id, topic)| (topic.key.clone(), id)).collect();
        Self { spellings, topics, by_key }
    }

    pub fn id(&self, spelling: &str) -> Option<usize> {
        self.spellings.get(spelling).map(|&(_, id)| id)
    }

    fn ids(&self, spellings: &[Name]) -> Few<usize> {
        distinct(spellings.iter().filter_map(|name| self.id(name)))
    }
}

fn distinct(ids: impl Iterator<Item = usize>) -> Few<usize> {
    let mut all: Few<usize> = ids.collect();
    if all.len() > 1 && !all.is_sorted_by(|a, b| a < b) {
        let mut seen = foldhash::HashSet::default();
        all.retain(|&mut id| seen.insert(id));
    }
    all
}

/// The name in a heading such as `SIG Node`. "SIG CLI introduces kubectl debug" is a theme.
fn sig_heading(heading: &str) -> Option<&str> {
    let name = strip_prefix_ignore_case(heading, "SIG")?.strip_prefix([' ', '-'])?.trim_end_matches(':');
    (name.split(' ').count() <= 2 && name.contains(char::is_alphanumeric)).then_some(name)
}

fn headings_over(body: &Body, section: usize) -> impl Iterator<Item = &str> {
    body.enclosing(section).filter_map(|section| Some(section.heading.as_ref()?.text.as_str()))
}

/// Returns the groups, and whether they are SIGs. Where there are SIGs, a bold prefix is just text.
pub fn assign(
    bodies: &[(Option<ReleaseId>, &Body)],
    notes: &mut [LinkedNote],
    config: &ProjectConfig,
) -> (Vec<Topic>, bool) {
    let sources = || bodies.iter().flat_map(|(_, body)| &body.notes);
    let in_headings = || {
        bodies.iter().flat_map(|(_, body)| {
            let sections = body.notes.chunk_by(|a, b| a.section == b.section);
            sections.filter_map(|notes| headings_over(body, notes[0].section).find_map(sig_heading))
        })
    };
    let are_sigs = sources().any(|note| !note.credits.sigs.is_empty()) || in_headings().next().is_some();
    fn written(note: &Note, are_sigs: bool) -> &[Name] {
        if are_sigs { &note.credits.sigs } else { &note.scopes }
    }
    let key_of = |name: &str| {
        let key = slug(name);
        config.group_aliases.get(&key).map_or(key, |meant| slug(meant))
    };
    let aliased = config.group_aliases.values().map(String::as_str);
    let all = sources().flat_map(|note| written(note, are_sigs)).map(Name::as_str).chain(in_headings()).chain(aliased);
    let names = Names::new(all, key_of);

    let by_heading = |text: &str| names.by_key.get(&key_of(sig_heading(text).unwrap_or(text))).copied();
    let mut slots = notes.iter_mut();
    for (_, body) in bodies {
        for section in body.notes.chunk_by(|a, b| a.section == b.section) {
            let mut of_section = None;
            for (source, note) in section.iter().zip(&mut slots) {
                note.groups = names.ids(written(source, are_sigs));
                if note.groups.is_empty() && !names.topics.is_empty() {
                    let of_section =
                        *of_section.get_or_insert_with(|| headings_over(body, source.section).find_map(by_heading));
                    note.groups.extend(of_section.or_else(|| by_heading(source.label.as_deref()?)));
                }
            }
        }
    }

    let mut topics = names.topics;
    for topic in &mut topics {
        match config.group_aliases.values().filter(|meant| slug(meant) == topic.key).min() {
            Some(meant) => topic.name.clone_from(meant),
            None if are_sigs && topic.name == topic.key => topic.name = title_case(&topic.key),
            None => {}
        }
    }
    (topics, are_sigs)
}

/// Hands groups on within each change, and returns those that then have notes.
pub fn share(groups: Vec<Topic>, changes: &[Change], notes: &mut [LinkedNote]) -> Vec<Topic> {
    changes.iter().for_each(|change| inherit(change, notes));
    without_unused(groups, notes)
}

/// A note with no groups takes those of its change: of the copies with its own PR, if they have any.
fn inherit(change: &Change, notes: &mut [LinkedNote]) {
    if change.notes.len() == 1 || change.notes.iter().all(|&note| !notes[note].groups.is_empty()) {
        return;
    }
    let mut of_cluster: HashMap<NoteId, Few<usize>> = HashMap::default();
    for note in change.notes.iter().map(|&note| &notes[note]).filter(|note| !note.groups.is_empty()) {
        of_cluster.entry(note.cluster).or_default().extend_from_slice(&note.groups);
    }
    of_cluster.values_mut().for_each(|groups| *groups = distinct(groups.iter().copied()));
    let of_change = distinct(change.notes.iter().flat_map(|&note| notes[note].groups.iter().copied()));
    for &note in &change.notes {
        if notes[note].groups.is_empty() {
            notes[note].groups = of_cluster.get(&notes[note].cluster).unwrap_or(&of_change).clone();
        }
    }
}

fn without_unused(mut topics: Vec<Topic>, notes: &mut [LinkedNote]) -> Vec<Topic> {
    for (id, note) in notes.iter().enumerate() {
        note.groups.iter().for_each(|&group| topics[group].notes.push(id));
    }
    let used_before = topics
        .iter()
        .scan(0, |used, topic| Some(std::mem::replace(used, *used + usize::from(!topic.notes.is_empty()))));
    let new_ids: Vec<usize> = used_before.collect();
    notes.iter_mut().flat_map(|note| &mut note.groups).for_each(|group| *group = new_ids[*group]);
    topics.retain(|topic| !topic.notes.is_empty());
    topics
}

/// `api-machinery`, as JSON has it, to `API Machinery`.
fn title_case(key: &str) -> String {
    let word = |word: &str| {
        let capitals = if word.len() <= 3 { word.len() } else { word.ceil_char_boundary(1) };
        word[..capitals].to_uppercase() + &word[capitals..]
    };
    key.split('-').map(word).collect::<Vec<_>>().join(" ")
}

pub fn contributors(sources: &[&Note], notes: &mut [LinkedNote]) -> Vec<Topic> {
    let mut names =
        Names::new(sources.iter().flat_map(|note| &note.credits.authors).map(Name::as_str), str::to_lowercase);
    for (id, (source, note)) in sources.iter().zip(notes).enumerate() {
        note.authors = names.ids(&source.credits.authors);
        note.authors.iter().for_each(|&author| names.topics[author].notes.push(id));
    }
    names.topics
}
