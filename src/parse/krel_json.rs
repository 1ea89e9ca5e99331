//! The `release-notes.json` of Kubernetes's release tool: one release, named by the file.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use serde::Deserialize;

use super::address::Address;
use super::markdown::{self, Style};
use super::{Context, action, gate, heading, note};
use crate::diagnostic::Diagnostic;
use crate::model::{
    Body, Changelog, Credits, Details, DocumentationLink, Heading, Item, Kind, MostlyOne, Name, Note, PullRequest,
    Release, Role, Section,
};
use crate::text::{SourceFile, printable, slug};

#[derive(Deserialize)]
struct Entry {
    text: String,
    pr_number: u64,
    pr_url: Option<String>,
    author: Option<String>,
    kinds: Option<Vec<String>>,
    sigs: Option<Vec<String>>,
    areas: Option<Vec<String>>,
    documentation: Option<Vec<Link>>,
    #[serde(default)]
    action_required: bool,
    #[serde(default)]
    do_not_publish: bool,
}

#[derive(Deserialize)]
struct Link {
    url: String,
    #[serde(default)]
    description: String,
    #[serde(default, rename = "type")]
    sort: String,
}

/// A note with several kinds is listed under the first of these, as in the tool's own Markdown.
const KINDS: &[(&str, Kind)] = &[
    ("deprecation", Kind::Deprecation),
    ("api-change", Kind::ApiChange),
    ("feature", Kind::Feature),
    ("design", Kind::Design),
    ("documentation", Kind::Documentation),
    ("failing-test", Kind::FailingTest),
    ("bug", Kind::Bug),
    ("regression", Kind::Bug),
];

pub fn parse(file: &Arc<SourceFile>) -> Changelog {
    let context = Context::new(file);
    let release = release(&context);
    let links = release.iter().flat_map(|release| &release.body.notes).flat_map(|note| &note.credits.prs);
    let addresses = links.filter_map(|pr| pr.url.as_deref()).collect::<Vec<_>>().join("\n");
    Changelog {
        file: Arc::clone(file),
        title: None,
        preamble: Body::default(),
        releases: release.map(Arc::new).into_iter().collect(),
        repositories: super::repositories::linked_from(&addresses),
        images: Vec::new(),
        is_data: true,
        diagnostics: context.into_diagnostics(),
    }
}

fn release(context: &Context) -> Option<Release> {
    let file = context.file;
    let Some((version, _)) = heading::versions_in(file.stem()).next() else {
        let error =
            Diagnostic::error("the file's name holds no version").help("name it like release-notes-1.27.0.json");
        context.report(error, 0..0);
        return None;
    };
    let entries: BTreeMap<String, Entry> = serde_json::from_str(&file.text)
        .map_err(|fault| {
            let line: usize = file.text.split_inclusive('\n').take(fault.line().saturating_sub(1)).map(str::len).sum();
            let at = file.text.floor_char_boundary(line + fault.column().saturating_sub(1));
            context.report(Diagnostic::error(format!("this is not a release-notes.json: {fault}")), at..at);
        })
        .ok()?;
    let mut notes: Vec<Note> = entries
        .into_par_iter()
        .filter(|(_, entry)| !entry.do_not_publish)
        .map(|(_, entry)| to_note(entry, context))
        .collect();
    notes.sort_by_key(|note| (!note.action_required, note.kind, note.credits.prs[0].number));

    let mut body = Body::default();
    for (index, mut note) in notes.into_iter().enumerate() {
        let (role, kind) = if note.action_required { (Role::Action, None) } else { (Role::Body, note.kind) };
        if body.sections.last().is_none_or(|last| (last.role, last.kind) != (role, kind)) {
            let text = kind.map_or("Action required", Kind::plural);
            let heading = Some(Heading { html: markdown::from_plain(text), text: text.to_owned() });
            body.sections.push(Section {
                origin: context.origin(0..0),
                heading,
                parent: None,
                role,
                kind,
                items: Vec::new(),
            });
        }
        note.section = body.sections.len() - 1;
        body.sections[note.section].items.push(Item::Note(index));
        body.notes.push(note);
    }
    Some(Release {
        version,
        origin: context.origin(0..0),
        remarks: Vec::new(),
        link: None,
        date: None,
        yanked: false,
        upcoming: false,
        since: None,
        body,
    })
}

fn to_note(entry: Entry, context: &Context) -> Note {
    // JSON escapes can spell any control character.
    let clean = |text: &str| printable(&text.replace('\r', "")).into_owned();
    let all_clean = |list: Option<Vec<String>>| {
        list.iter().flatten().map(|text| clean(text)).filter(|text| !text.is_empty()).collect::<Vec<_>>()
    };
    let is_web = |url: &str| Address::of(url) == Address::Web;
    let rendered = markdown::render(&clean(&entry.text), Style::Note, 0..0, context);
    let kinds = entry.kinds.unwrap_or_default();
    let links = entry.documentation.into_iter().flatten().filter(|link| is_web(&link.url));
    let url = entry.pr_url.as_deref().filter(|url| is_web(url)).map(|url| clean(url).into());
    Note {
        kind: Some(
            KINDS
                .iter()
                .find(|(name, _)| kinds.iter().any(|kind| slug(kind) == *name))
                .map_or(Kind::Other, |&(_, kind)| kind),
        ),
        action_required: entry.action_required || action::is_required(&rendered.text),
        wording: note::wording(&rendered.text),
        gates: gate::declared(&rendered.text).into(),
        credits: Credits {
            prs: [PullRequest { number: entry.pr_number, disputed: None, url, is_merge_request: false }].into(),
            commits: MostlyOne::new(),
            authors: all_clean(entry.author.map(|author| vec![author])).into_iter().map(Name::from).collect(),
            sigs: all_clean(entry.sigs).into_iter().map(Name::from).collect(),
        },
        details: Some(Box::new(Details {
            areas: all_clean(entry.areas),
            documentation: links
                .map(|link| DocumentationLink {
                    sort: clean(&link.sort),
                    description: clean(&link.description),
                    url: clean(&link.url),
                })
                .collect(),
        })),
        html: rendered.html,
        text: rendered.text,
        ..Note::default()
    }
}
