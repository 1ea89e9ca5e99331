//! The lists of all groups, kinds, contributors, modules and gates.

use serde::Serialize;

use super::listing::Subject;
use super::{Scope, View, percent};
use crate::link::Topic;
use crate::model::Kind;
use crate::site::scope::Place;
use crate::text::counted;

const HEAT_MAP_LINES: usize = 12;
const HEAT_LEVELS: f64 = 5.0;

#[derive(Clone, Copy)]
pub enum Index {
    Kinds,
    Contributors,
    Modules,
    Gates,
}

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    url: &'a str,
    count: usize,
}

fn topics<'a>(scope: &Scope, places: &'a [Place], topics: &[Topic]) -> Vec<Entry<'a>> {
    let count = |topic: &Topic| scope.project.count_changes(topic.notes.iter().copied());
    places
        .iter()
        .zip(topics)
        .map(|(place, topic)| Entry { name: &place.name, url: &place.url, count: count(topic) })
        .collect()
}

pub fn index(scope: &Scope, which: Index) -> View {
    let project = &scope.project;
    let (title, noun, unit, entries) = match which {
        Index::Contributors => {
            ("Contributors", "contributor", "changes", topics(scope, &scope.contributors, &project.contributors))
        }
        Index::Gates => ("Feature gates", "feature gate", "changes", topics(scope, &scope.gates, &project.gates)),
        Index::Modules => {
            let modules = scope.modules.iter().zip(&project.modules);
            (
                "Dependencies",
                "module",
                "bumps",
                modules
                    .map(|(place, module)| Entry {
                        name: &place.name,
                        url: &place.url,
                        count: project.count_bumps(module),
                    })
                    .collect(),
            )
        }
        Index::Kinds => {
            let kinds = Kind::ALL
                .into_iter()
                .map(|kind| (kind, Subject::Kind(kind).of(scope)))
                .filter(|(_, (_, notes))| !notes.is_empty());
            let entries = kinds.map(|(kind, (place, notes))| Entry {
                name: kind.plural(),
                url: &place.url,
                count: project.count_changes(notes.iter().copied()),
            });
            ("Kinds", "kind", "changes", entries.collect())
        }
    };
    // Kinds are few, so all get a bar. Of the others, the busiest do.
    let mut busiest: Vec<&Entry> = entries.iter().collect();
    busiest.sort_by_key(|entry| std::cmp::Reverse(entry.count));
    let is_short = entries.len() <= Kind::ALL.len();
    let bars = busiest.iter().take(if is_short { Kind::ALL.len() } else { 8 });
    let bars = bars.map(|entry| view! { name: entry.name, url: entry.url, count: entry.count, percent: percent(entry.count, busiest[0].count) });
    let description = format!("{} in the release notes of {}.", counted(entries.len(), noun), project.name);
    View::new(
        "index.html",
        title,
        description,
        &view! { unit, bars: bars.collect::<Vec<_>>(), entries: if is_short { &[] } else { &entries[..] } },
    )
}

pub fn groups(scope: &Scope) -> View {
    let project = &scope.project;
    let has_groups = |&line: &usize| project.notes_of_line(line).any(|note| !project.notes[note].groups.is_empty());
    let mut lines: Vec<usize> = (0..project.lines.len()).rev().filter(has_groups).take(HEAT_MAP_LINES).collect();
    lines.reverse();
    let counts: Vec<foldhash::HashMap<usize, usize>> =
        lines.iter().map(|&line| scope.group_counts(project.notes_of_line(line)).into_iter().collect()).collect();
    let most = counts.iter().flat_map(|line| line.values().copied()).max().unwrap_or(1);
    let x = |column: usize| percent(column, lines.len());
    let middle = |column: usize| percent(2 * column + 1, 2 * lines.len());

    let (mut rows, mut others) = (Vec::new(), Vec::new());
    for (group, entry) in topics(scope, &scope.groups, &project.groups).into_iter().enumerate() {
        let cells = lines.iter().zip(&counts).enumerate().filter_map(|(column, (&line, counts))| {
            let count = *counts.get(&group)?;
            // By the square root, so that one busy group does not pale all the others.
            let level = ((count as f64 / most as f64).sqrt() * HEAT_LEVELS).ceil() as u8;
            Some(view! { line: &scope.lines[line].name, url: scope.by_line(&scope.groups[group], line), count, level, x: x(column), middle: middle(column) })
        });
        let cells: Vec<_> = cells.collect();
        if cells.is_empty() {
            others.push(entry)
        } else {
            rows.push(view! { name: entry.name, url: entry.url, count: entry.count, cells })
        }
    }
    let columns = lines.iter().enumerate().map(
        |(column, &line)| view! { name: &scope.lines[line].name, url: &scope.lines[line].url, middle: middle(column) },
    );
    let fields = view! { columns: columns.collect::<Vec<_>>(), cell_width: x(1), rows, others };
    let description =
        format!("Changes by {} and line, for {}.", scope.group_word(), counted(scope.groups.len(), scope.group_word()));
    View::new("groups.html", if project.groups_are_sigs { "SIGs" } else { "Groups" }, description, &fields)
}
