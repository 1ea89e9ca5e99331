//! Puts a project's files together as one list of releases in version order.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::model::{Body, Changelog, Release};

pub struct Merged {
    pub releases: Vec<Arc<Release>>,
    pub preamble: Body,
    pub details: HashMap<u64, (Arc<Release>, usize)>,
}

pub fn changelogs(files: &[Arc<Changelog>], diagnostics: &mut Vec<Diagnostic>) -> Merged {
    let of = |is_data: bool| files.iter().filter(move |file| file.is_data == is_data).flat_map(|file| &file.releases);
    let mut details = HashMap::default();
    for release in of(true) {
        for (index, note) in release.body.notes.iter().enumerate() {
            details.extend(note.credits.prs.first().map(|pr| (pr.number, (Arc::clone(release), index))));
        }
    }
    let in_markdown: HashSet<_> = of(false).map(|release| &release.version).collect();
    let mut all: Vec<&Arc<Release>> =
        of(false).chain(of(true).filter(|release| !in_markdown.contains(&release.version))).collect();
    all.sort_by(|a, b| a.version.cmp(&b.version));

    let mut releases: Vec<Arc<Release>> = Vec::with_capacity(all.len());
    for release in all {
        match releases.last_mut().filter(|last| last.version == release.version) {
            Some(first) => {
                diagnostics.push(repeated(first, release));
                let first = Arc::make_mut(first);
                first.date = first.date.or(release.date);
                first.yanked |= release.yanked;
                first.remarks.extend(release.remarks.iter().cloned());
                first.body.append(release.body.clone());
            }
            None => releases.push(Arc::clone(release)),
        }
    }
    if !details.is_empty() {
        let mut uses: HashMap<u64, usize> = HashMap::default();
        let notes = files
            .iter()
            .flat_map(|file| file.releases.iter().map(|one| &one.body).chain([&file.preamble]))
            .flat_map(|body| &body.notes);
        notes.flat_map(|note| &note.credits.prs).for_each(|pr| *uses.entry(pr.number).or_default() += 1);
        details.retain(|pr, _| uses[pr] <= limits::NOTES_IN_A_CHANGE);
    }
    let mut preamble = Body::default();
    files.iter().for_each(|file| preamble.append(file.preamble.clone()));
    Merged { releases, preamble, details }
}

fn repeated(first: &Release, second: &Release) -> Diagnostic {
    let version = &first.version;
    Diagnostic::warning(format!("version {version} appears twice: at {} and at {}", first.origin, second.origin))
        .at(second.origin.clone())
        .help(format!("the notes of both are shown under {version}; rename one if they are different releases"))
}
