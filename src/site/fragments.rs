//! A note's HTML, rendered once through `note.html` and shared by every page that shows it.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use tera::{Context, Value};

use super::Site;
use super::links::Linker;
use super::scope::{Place, Scope};
use crate::diagnostic::Result;
use crate::link::{NoteId, ReleaseId};
use crate::model::Kind;
use crate::prefetch::prefetch;
use crate::text::{excerpt, push_escaped};

/// More groups than this fold to "+N".
const GROUPS_SHOWN: usize = 3;
const START_BYTES: usize = 240;

fn link(name: &str, url: Option<&str>) -> Value {
    Value::from_serializable(&view! { name, url })
}

/// A note's context. Most notes lack most things, and leaving those out is much of what makes a build fast.
struct Fields(Context);

impl Fields {
    fn set(&mut self, name: &'static str, value: Option<impl Into<Value>>) {
        if let Some(value) = value {
            self.0.insert_value(name, value.into());
        }
    }

    fn list(&mut self, name: &'static str, values: impl Iterator<Item = Value>) {
        self.set(name, Some(values.collect::<Vec<_>>()).filter(|values| !values.is_empty()));
    }

    fn links(&mut self, name: &'static str, places: &[Place], ids: &[usize]) {
        self.list(name, ids.iter().map(|&id| places[id].link().clone()));
    }
}

impl Scope {
    pub fn fragment(&self, site: &Site, note: NoteId) -> Result<&Value> {
        if let Some(done) = self.fragments[note].get() {
            return Ok(done);
        }
        let html = site.theme.fragment("note.html", &self.note_context(site, note)?)?;
        Ok(self.fragments[note].get_or_init(|| html))
    }

    /// For notes that are far apart, and were rendered long ago.
    pub fn prefetch_fragments(&self, notes: impl IntoIterator<Item = NoteId>) {
        notes.into_iter().filter_map(|note| self.fragments[note].get()?.as_str()).for_each(prefetch);
    }

    /// Notes for a list that is not their release's.
    pub fn fragments(&self, site: &Site, notes: impl IntoIterator<Item = NoteId>) -> Result<Value> {
        let listed = |note: NoteId| match self.project.crowded.contains(&note) {
            true => site.theme.fragment("note.html", &self.start_of(note)),
            false => self.fragment(site, note).cloned(),
        };
        Ok(notes.into_iter().map(listed).collect::<Result<Vec<Value>>>()?.into())
    }

    /// What every rendering of a note has.
    fn basic_fields(&self, id: NoteId, text: Value, tags: Value) -> Fields {
        let project = &self.project;
        let mut fields = Fields(Context::new());
        fields.set("text", Some(text));
        fields.set("tags", Some(tags));
        fields.set("url", Some(self.permalink(id)));
        fields.set("release", project.notes[id].release.map(|id| self.releases[id].name.as_str()));
        fields.set("label", project.source(id).label.as_deref());
        fields.set("action_required", project.change_of(id).action_required.then_some(true));
        fields
    }

    /// The first words of a note, and the way to the rest.
    fn start_of(&self, id: NoteId) -> Context {
        let mut html = String::new();
        push_escaped(&mut html, &excerpt(&self.project.source(id).text, START_BYTES));
        self.basic_fields(id, Value::safe_string(&html), Value::safe_string("")).0
    }

    fn note_context(&self, site: &Site, id: NoteId) -> Result<Context> {
        let project = &self.project;
        let (note, source, repository) = (&project.notes[id], project.source(id), project.repository.as_ref());
        let prs = source.credits.prs.iter().map(|pr| link(&pr.label(), pr.url(repository).as_deref()));
        let commits = source
            .credits
            .commits
            .iter()
            .map(|commit| link(&commit.hash[..commit.hash.len().min(7)], commit.url(repository).as_deref()));
        let copies = self.copies_worth_naming(id);
        let copies = |is_certain: bool| {
            let wanted =
                copies.iter().filter(move |&&(_, copy)| (project.notes[copy].cluster == note.cluster) == is_certain);
            wanted.map(|&(release, copy)| link(&self.releases[release].name, Some(&self.permalink(copy))))
        };

        let text = Linker::for_section(site, self, note.release, source.section).value(&source.html);
        let mut fields = self.basic_fields(id, text, self.tags(site, id)?);
        fields.list("references", prs.chain(commits));
        fields.list("also_in", copies(true));
        fields.list("also_in_by_text", copies(false));
        Ok(fields.0)
    }

    /// Who wrote and owns a note, through `note-tags.html`. Many notes have the same, and share one rendering.
    fn tags(&self, site: &Site, id: NoteId) -> Result<Value> {
        let note = &self.project.notes[id];
        let (areas, documentation) = self.project.details(id);
        let own_details = (!areas.is_empty() || !documentation.is_empty()).then_some(id);
        let key = FixedState::default().hash_one((&note.authors, note.kind, &note.groups, &note.gates, own_details));
        self.tags.get_or_render(key, || site.theme.fragment("note-tags.html", &self.tags_context(id)))
    }

    fn tags_context(&self, id: NoteId) -> Context {
        let note = &self.project.notes[id];
        let (areas, documentation) = self.project.details(id);
        let areas = areas.iter().map(|area| {
            let value: String =
                percent_encoding::utf8_percent_encode(area, percent_encoding::NON_ALPHANUMERIC).collect();
            link(area, Some(&format!("{}?areas={value}", self.url("search/"))))
        });
        let documentation = documentation.iter().map(|found| {
            let name = if found.sort == "KEP" { "KEP" } else { "Docs" };
            Value::from_serializable(&view! { name, url: &found.url, title: &found.description })
        });
        let (groups, more_groups) = note.groups.split_at(note.groups.len().min(GROUPS_SHOWN));
        let mut fields = Fields(Context::new());
        fields.set("kind", (note.kind != Kind::Other).then(|| self.kinds[note.kind as usize].link().clone()));
        fields.links("authors", &self.contributors, &note.authors);
        fields.links("groups", &self.groups, groups);
        fields.links("more_groups", &self.groups, more_groups);
        fields.links("gates", &self.gates, &note.gates);
        fields.list("areas", areas);
        fields.list("documentation", documentation);
        fields.0
    }

    /// A pre-release is not worth naming beside its own final release.
    fn copies_worth_naming(&self, note: NoteId) -> Vec<(ReleaseId, NoteId)> {
        let project = &self.project;
        let mut copies: Vec<_> = project.also_in(note).collect();
        let own = project.notes[note].release;
        let mut last_cycle = None;
        copies.reverse();
        copies.retain(|&(release, _)| {
            let cycle = project.releases[release].cycle;
            last_cycle.replace(cycle) != Some(cycle) && Some(cycle) != own
        });
        copies
    }
}
