//! A comparison as a Markdown checklist.

use crate::link::{Comparison, NoteId, Passed, Project};
use crate::text::push_href;

pub fn render(project: &Project, comparison: &Comparison) -> String {
    let version = |id| project.version(id).as_str();
    let (from, to) = (project.version(comparison.from), project.version(comparison.to));
    let mut out = format!("# {}: {from} → {to}\n", escaped(&project.name));
    if !comparison.releases.is_empty() {
        out += &format!(
            "\nPasses {}.\n",
            comparison.releases.iter().map(|&id| version(id)).collect::<Vec<_>>().join(", ")
        );
    }
    let introduction = out.len();
    let mut section = |title: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            out += &format!("\n## {title}\n\n{}\n", lines.join("\n").trim_start());
        }
    };
    let parts = comparison.parts(project);

    let hops = parts.action.chunk_by(|a, b| a.release == b.release).flat_map(|hop| {
        [format!("\n### {}\n", version(hop[0].release))]
            .into_iter()
            .chain(hop.iter().map(|passed| passed_line(project, passed, "- [ ] ")))
    });
    section("Action required", hops.collect());
    let cves = |ids: &[usize], is_open: bool| -> Vec<String> {
        let line = |&id: &usize| {
            let cve = &project.cves[id];
            let title = cve.facts().map(|facts| {
                format!(
                    ": {}{}",
                    escaped(&facts.title),
                    facts.severity.map(|word| format!(" ({word})")).unwrap_or_default()
                )
            });
            let status = is_open.then(|| format!(". {}", project.status_of_open(id, comparison.from, comparison.to)));
            format!("- {}{}{}", cve.id, title.unwrap_or_default(), status.unwrap_or_default())
        };
        ids.iter().map(line).collect()
    };
    section("CVEs fixed", cves(&comparison.cves_fixed, false));
    section("CVEs still open", cves(&comparison.cves_open, true));
    section("CVEs mentioned", cves(&comparison.cves_mentioned, false));
    let advice = comparison
        .restores_all()
        .map(|patch| format!("{from} has these and {to} does not. {} restores all of them.\n", version(patch)));
    let lost = comparison
        .lost
        .iter()
        .map(|lost| note_line(project, lost.note, "- [ ] ", &format!("returns in {}", version(lost.restored_in))));
    section("Fixes that you would lose", advice.into_iter().chain(lost).collect());
    for (kind, notes) in &parts.by_kind {
        let bullet = if *kind <= crate::model::Kind::ApiChange { "- [ ] " } else { "- " };
        section(kind.plural(), notes.iter().map(|passed| passed_line(project, passed, bullet)).collect());
    }
    let dependencies = comparison.dependencies.iter().map(|change| {
        let versions = match (&change.from, &change.to) {
            (Some(from), Some(to)) => format!("{from} → {to}"),
            (None, added) => format!("added at {}", added.as_deref().unwrap_or_default()),
            (Some(removed), None) => format!("removed, was {removed}"),
        };
        format!("- {}: {}", escaped(&change.module), escaped(&versions))
    });
    section("Dependencies", dependencies.collect());
    section("Already have", parts.already_have.iter().map(|passed| passed_line(project, passed, "- ")).collect());
    if out.len() == introduction {
        out += "\nNo notes.\n";
    }
    out
}

fn passed_line(project: &Project, passed: &Passed, bullet: &str) -> String {
    let mut place = project.version(passed.release).to_string();
    place.extend(passed.only_in_prerelease.then_some(", listed only in a pre-release"));
    place.extend(passed.already_have.then_some(", already have"));
    note_line(project, passed.note, bullet, &place)
}

fn note_line(project: &Project, note: NoteId, bullet: &str, place: &str) -> String {
    let source = project.source(note);
    let mut line = bullet.to_owned();
    line.extend(source.label.iter().map(|label| format!("{}: ", escaped(label))));
    line.extend([&escaped(&source.text), " ("]);
    for pr in &source.credits.prs {
        match pr.url(project.repository.as_ref()) {
            Some(url) => {
                line += &format!("[{}](<", pr.label());
                push_href(&mut line, &url);
                line += ">), ";
            }
            None => line += &format!("{}, ", pr.label()),
        }
    }
    line + place + ")"
}

/// Keeps text from being read as Markdown or HTML, and leaves `snake_case` readable.
fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let lead = text.find(|c: char| !c.is_ascii_digit()).unwrap_or(0);
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '<' | '~' => true,
            '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            '&' => after.starts_with(|next: char| next.is_alphabetic() || next == '#'),
            '>' | '#' | '+' | '-' => at == 0 && (c == '>' || after.trim_start_matches(c).starts_with(' ')),
            '.' | ')' => at == lead && at > 0 && after.starts_with(' '),
            _ => false,
        };
        out.extend(is_markup.then_some('\\'));
        out.push(c);
    }
    out
}
