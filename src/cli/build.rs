//! `relsite build`

use std::path::PathBuf;

use super::{Address, Sources, Terminal};
use crate::config::Flags;
use crate::diagnostic::Result;
use crate::git::Step;
use crate::link::Project;
use crate::output;
use crate::pipeline::{Inputs, Pipeline};
use crate::text::counted;

pub const NO_BASE_URL: &str =
    "note: with no base URL, the sitemap, feeds and canonical links are left out; give one with --base-url";

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  relsite build\n  relsite build CHANGELOG.md -o site --base-url https://example.com/notes/\n  relsite build https://github.com/kubernetes/kubernetes#master"
)]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// The folder to write [default: public]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    address: Address,
    /// Fail on any warning, before writing
    #[arg(long)]
    strict: bool,
}

pub fn run(arguments: Arguments, config: Option<PathBuf>, terminal: &Terminal) -> Result<()> {
    let flags =
        Flags { output: arguments.output, base_url: arguments.address.base_url, ..arguments.sources.flags(config) };
    let mut inputs = Pipeline::default().read(&flags, &|step| terminal.progress(step))?;
    inputs.settle_base_url(Inputs::github_pages_url);
    terminal.hints(&inputs.hints);
    let (folder, sources) = (inputs.config.output.clone(), inputs.occupied());
    let (site, warnings) = inputs.into_site()?;
    if arguments.strict {
        terminal.all_warnings(&warnings, true)?;
    }
    terminal.some_warnings(&warnings);
    terminal.progress(Step::Working(&format!("Writing {}", folder.display())));
    let changes = output::write_folder(&site, &folder, &sources)?;
    if site.base_url().is_none() {
        terminal.note(NO_BASE_URL);
    }
    let releases = counted(site.projects().map(Project::release_count).sum(), "release");
    let written = counted(changes.added.len() + changes.changed.len(), "file");
    let (unchanged, removed, seconds) = (changes.unchanged, changes.removed.len(), terminal.elapsed().as_secs_f64());
    // Freeing the site takes longer than the system needs to drop the whole process.
    std::mem::forget(site);
    terminal.result(&format!(
        "Built {releases} into {} in {seconds:.2} s: {written} written, {unchanged} unchanged, {removed} removed\n",
        folder.display()
    ))
}
