//! `relsite check`

use std::path::PathBuf;

use super::{Sources, Terminal};
use crate::diagnostic::Result;
use crate::link::Project;
use crate::pipeline::Pipeline;
use crate::text::counted;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  relsite check --strict")]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// Fail on any warning
    #[arg(long)]
    strict: bool,
}

pub fn run(arguments: Arguments, config: Option<PathBuf>, terminal: &Terminal) -> Result<()> {
    let inputs = Pipeline::default().read(&arguments.sources.flags(config), &|step| terminal.progress(step))?;
    terminal.hints(&inputs.hints);
    let has_overrides = inputs.has_overrides();
    let (site, warnings) = inputs.into_site()?;
    if has_overrides {
        site.for_each_file(|_, _| Ok(()))?;
    }
    let mut report: String = site.projects().map(describe).collect();
    report += &format!("{}, {}\n", counted(site.projects().count(), "project"), counted(warnings.len(), "warning"));
    std::mem::forget(site);
    let verdict = terminal.all_warnings(&warnings, arguments.strict);
    terminal.result(&report).and(verdict)
}

fn describe(project: &Project) -> String {
    let (lowest, highest) = (project.version(0), project.version(project.releases.len() - 1));
    let dated = project.releases.iter().filter(|release| release.date.is_some()).count();
    let actions = project.changes.iter().filter(|change| change.action_required).count();
    let topics = [
        (project.groups.len(), if project.groups_are_sigs { "SIG" } else { "group" }),
        (project.contributors.len(), "contributor"),
        (project.cves.len(), "CVE"),
        (project.modules.len(), "module"),
        (project.gates.len(), "feature gate"),
    ];
    let topics: Vec<String> =
        topics.into_iter().filter(|&(count, _)| count > 0).map(|(count, noun)| counted(count, noun)).collect();
    let lines = [
        format!(
            "{} in {}, {lowest} to {highest}, {dated} dated",
            counted(project.release_count(), "release"),
            counted(project.lines.len(), "line")
        ),
        format!(
            "{} on {}, {actions} requiring action",
            counted(project.notes.len(), "note"),
            counted(project.changes.len(), "change")
        ),
        topics.join(", "),
        project.repository.as_ref().map(|repository| format!("repository {}", repository.url())).unwrap_or_default(),
    ];
    lines
        .iter()
        .filter(|line| !line.is_empty())
        .fold(format!("{}\n", project.name), |all, line| format!("{all}  {line}\n"))
}
