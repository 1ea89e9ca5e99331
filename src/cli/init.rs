//! `relsite init`

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::Terminal;
use crate::config::{FILE_NAME, Source};
use crate::diagnostic::{Diagnostic, Result};
use crate::git::Git;
use crate::model::Repository;
use crate::text::{with_slashes, without_credentials};

const CONFIGURATION: &str = include_str!("init/relsite.toml");
const WORKFLOW: &str = include_str!("init/pages.yml");
const WORKFLOW_PATH: &str = ".github/workflows/relsite-pages.yml";

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  relsite init\n  relsite init --github-pages --install-from https://git.example.com/relsite.git#v0.1.0"
)]
pub struct Arguments {
    /// Also write a workflow that publishes the site with GitHub Actions
    #[arg(long)]
    github_pages: bool,
    /// Where the workflow installs relsite from: a git URL (URL#tag), or a folder of this repository
    /// [default: the git URL in the repository variable RELSITE_GIT]
    #[arg(long, value_name = "SOURCE", requires = "github_pages")]
    install_from: Option<String>,
}

pub fn run(arguments: Arguments, config: Option<PathBuf>, terminal: &Terminal) -> Result<()> {
    let config = config.unwrap_or(FILE_NAME.into());
    let workflow = arguments.github_pages.then(|| workflow(&config, arguments.install_from.as_deref())).transpose()?;
    let mut report = create(&config, CONFIGURATION)?;
    if let Some((path, text)) = workflow {
        report += &create(&path, &text)?;
        report += "On GitHub, once: Settings > Pages > Source: \"GitHub Actions\"\n";
        if arguments.install_from.is_none() {
            report += "The workflow needs relsite's git URL: set the repository variable RELSITE_GIT, or write it anew with --install-from\n";
        }
    }
    terminal.result(&report)
}

/// Its path, at the top of the repository, and its text.
fn workflow(config: &Path, install_from: Option<&str>) -> Result<(PathBuf, String)> {
    let here = std::env::current_dir().map_err(Diagnostic::cannot("read", Path::new(".")))?;
    let top = Git::work_tree_of(&here).unwrap_or(&here);
    let config = here.join(config);
    let config = with_slashes(config.strip_prefix(top).unwrap_or(&config));
    let config_option = if config == FILE_NAME { String::new() } else { format!(" --config {}", quoted(&config)?) };
    let text = WORKFLOW.replace("@INSTALL@", &install_options(install_from)?).replace("@CONFIG@", &config_option);
    Ok((if top == here { WORKFLOW_PATH.into() } else { top.join(WORKFLOW_PATH) }, text))
}

fn install_options(source: Option<&str>) -> Result<String> {
    let (url, tag) = match source.map(|source| Source::parse(source, Path::new(""))) {
        None => {
            return Ok(
                "--git \"${RELSITE_GIT:?set this repository variable to the git URL of relsite}\" relsite".to_owned()
            );
        }
        Some(Source::Local(folder)) => {
            return Ok(format!("--path {}", quoted(&folder.to_string_lossy().replace('\\', "/"))?));
        }
        Some(Source::Git { url, reference }) => (url, reference),
    };
    // A workflow has no SSH key, so it goes to the same repository's web address.
    let is_web = url.starts_with("http");
    let url = Repository::parse(&url)
        .filter(|_| !is_web)
        .map_or(without_credentials(&url), |repository| repository.url().to_owned());
    let tag = tag.map(|tag| quoted(&tag)).transpose()?.map(|tag| format!(" --tag {tag}"));
    Ok(format!("--git {}{} relsite", quoted(&url)?, tag.unwrap_or_default()))
}

/// For a shell line inside YAML inside GitHub's expressions, where no one quoting serves all three.
fn quoted(text: &str) -> Result<String> {
    if text.starts_with('-') || !text.chars().all(|c| c.is_alphanumeric() || "-._~/:@+% ".contains(c)) {
        return Err(Diagnostic::error(format!("`{text}` has characters that cannot stand in a workflow")));
    }
    Ok(format!("'{text}'"))
}

fn create(path: &Path, text: &str) -> Result<String> {
    let written = path
        .parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::File::create_new(path)?.write_all(text.as_bytes()));
    match written {
        Ok(()) => Ok(format!("Wrote {}\n", path.display())),
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists && path.is_file() => {
            Ok(format!("Kept {}, which already exists\n", path.display()))
        }
        Err(cause) => Err(Diagnostic::cannot("write", path)(cause)),
    }
}
