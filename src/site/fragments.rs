//! A note's HTML, rendered once through `note.html` and shared by every page that shows it.

use tera::{Context, Value};

use super::Site;
use super::links::Linker;
use super::scope::{Place, Scope};
use crate::diagnostic::Result;
use crate::link::{NoteId, ReleaseId};
use crate::model::Kind;

/// More groups than this fold to "+N".
const GROUPS_SHOWN: usize = 3;

/// Most of a note's lists are empty, and those share one value.
fn list(values: impl Iterator<Item = Value>) -> Value {
    let values: Vec<Value> = values.collect();
    if values.is_empty() { EMPTY.with(Value::clone) } else { values.into() }
}

thread_local! {
    static EMPTY: Value = Vec::<Value>::new().into();
}

fn link(name: &str, url: Option<&str>) -> Value {
    Value::from_serializable(&view! { name, url })
}

impl Scope {
    pub fn fragment(&self, site: &Site, note: NoteId) -> Result<&Value> {
        if let Some(done) = self.fragments[note].get() {
            return Ok(done);
        }
        let mut html = Vec::with_capacity(2048);
        site.theme.render("note.html", &self.note_context(site, note), &mut html)?;
        Ok(self.fragments[note].get_or_init(|| Value::safe_string(String::from_utf8_lossy(&html).trim_end())))
    }

    pub fn fragments(&self, site: &Site, notes: impl IntoIterator<Item = NoteId>) -> Result<Value> {
        Ok(notes.into_iter().map(|note| self.fragment(site, note).cloned()).collect::<Result<Vec<Value>>>()?.into())
    }

    fn note_context(&self, site: &Site, id: NoteId) -> Context {
        let project = &self.project;
        let (note, source, repository) = (&project.notes[id], project.source(id), project.repository.as_ref());
        let links = |places: &[Place], ids: &[usize]| list(ids.iter().map(|&id| places[id].link().clone()));
        let prs = source.credits.prs.iter().map(|pr| link(&pr.label(), pr.url(repository).as_deref()));
        let commits = source.credits.commits.iter().map(|commit| {
            link(
                &commit.hash[..commit.hash.len().min(7)],
                commit.url.clone().or_else(|| Some(repository?.commit(&commit.hash))).as_deref(),
            )
        });
        let (areas, documentation) = project.details(id);
        let areas = areas.iter().map(|area| {
            let value: String =
                percent_encoding::utf8_percent_encode(area, percent_encoding::NON_ALPHANUMERIC).collect();
            link(area, Some(&format!("{}?areas={value}", self.url("search/"))))
        });
        let documentation = documentation.iter().map(|found| {
            Value::from_serializable(&view! { name: if found.sort == "KEP" { "KEP" } else { "Docs" }, url: &found.url, title: &found.description })
        });
        let (groups, more_groups) = note.groups.split_at(note.groups.len().min(GROUPS_SHOWN));
        let copies = self.copies_worth_naming(id);
        let copies = |is_certain: bool| {
            let wanted =
                copies.iter().filter(|&&(_, copy)| (project.notes[copy].cluster == note.cluster) == is_certain);
            list(wanted.map(|&(release, copy)| link(&self.releases[release].name, Some(&self.permalink(copy)))))
        };

        let mut context = Context::new();
        let fields = [
            ("text", Linker::for_section(site, self, note.release, source.section).value(&source.html)),
            ("label", source.label.as_deref().into()),
            ("action_required", project.change_of(id).action_required.into()),
            ("references", list(prs.chain(commits))),
            ("authors", links(&self.contributors, &note.authors)),
            ("kind", (note.kind != Kind::Other).then(|| self.kinds[note.kind as usize].link().clone()).into()),
            ("groups", links(&self.groups, groups)),
            ("more_groups", links(&self.groups, more_groups)),
            ("gates", links(&self.gates, &note.gates)),
            ("areas", list(areas)),
            ("documentation", list(documentation)),
            ("also_in", copies(true)),
            ("also_in_by_text", copies(false)),
            ("release", note.release.map(|id| self.releases[id].name.as_str()).into()),
            ("url", self.permalink(id).into()),
        ];
        fields.into_iter().for_each(|(name, value)| context.insert_value(name, value));
        context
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
