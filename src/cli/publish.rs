//! `relsite publish`

use std::path::PathBuf;

use super::{Address, Sources, Terminal};
use crate::config::Flags;
use crate::diagnostic::Result;
use crate::output::{Branch, Published};
use crate::pipeline::Pipeline;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  relsite publish --dry-run\n  relsite publish --remote upstream --branch pages")]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// The git remote to push to
    #[arg(long, value_name = "NAME", default_value = "origin")]
    remote: String,
    /// The branch to commit to
    #[arg(long, value_name = "NAME", default_value = "gh-pages")]
    branch: String,
    /// List what would change, and push nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    address: Address,
}

pub fn run(arguments: Arguments, config: Option<PathBuf>, terminal: &Terminal) -> Result<()> {
    let progress = |step: crate::git::Step| terminal.progress(step);
    let flags = Flags { base_url: arguments.address.base_url, ..arguments.sources.flags(config) };
    let mut inputs = Pipeline::default().read(&flags, &progress)?;
    terminal.hints(&inputs.hints);
    let branch = Branch::open(inputs.config.home(), &arguments.remote, &arguments.branch, &progress)?;
    let of_branch = branch.base_url()?;
    inputs.settle_base_url(|_| of_branch);
    let (site, warnings) = inputs.into_site()?;
    terminal.some_warnings(&warnings);
    let Published { changes, commit } = branch.publish(&site, arguments.dry_run, &progress)?;

    let counts =
        format!("{} added, {} changed, {} removed", changes.added.len(), changes.changed.len(), changes.removed.len());
    let mut report = String::new();
    match commit {
        Some(commit) => report += &format!("Published {commit:.10} to {}: {counts}\n", branch.label()),
        None if changes.is_empty() => report += &format!("Nothing changed; {} is up to date\n", branch.label()),
        None => {
            for (verb, paths) in
                [("add   ", &changes.added), ("change", &changes.changed), ("remove", &changes.removed)]
            {
                report.extend(paths.iter().map(|path| format!("{verb} {path}\n")));
            }
            report += &format!("Dry run for {}: {counts}\n", branch.label());
        }
    }
    match site.base_url() {
        Some(address) => report += &format!("Address: {address}\n"),
        None => terminal.note(super::build::NO_BASE_URL),
    }
    report += &format!(
        "On GitHub, once: Settings > Pages > Source: \"Deploy from a branch\", with {} and / (root)\n",
        arguments.branch
    );
    std::mem::forget(site);
    terminal.result(&report)
}
