//! The command line: one file a command. Only this module prints.

mod build;
mod check;
mod checklist;
mod diff;
mod init;
mod publish;
mod serve;
mod terminal;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::config::{BaseUrl, Flags};
use crate::text::without_credentials;
use terminal::Terminal;

const EXAMPLES: &str = "\
Examples:
  relsite serve --watch                    Preview this repository's changelog
  relsite build CHANGELOG.md -o site       Build a site from one file
  relsite diff 1.29.4 1.33                 List what changes in an upgrade
  relsite publish                          Commit the site to gh-pages";

/// Turns changelogs into a site that says what changes when you upgrade.
#[derive(Parser)]
#[command(name = "relsite", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The configuration file [default: relsite.toml, if there is one]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Build the site into a folder
    Build(build::Arguments),
    /// Preview the site, without writing anything
    Serve(serve::Arguments),
    /// Commit the site to a branch for GitHub Pages, and push it
    Publish(publish::Arguments),
    /// List what changes between two versions
    Diff(diff::Arguments),
    /// Show what was understood, and every warning
    Check(check::Arguments),
    /// Write a commented relsite.toml
    Init(init::Arguments),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  relsite completions bash > ~/.local/share/bash-completion/completions/relsite")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
struct Sources {
    /// Files, folders or git URLs (URL#ref) [default: those in relsite.toml, else content/, else this folder]
    #[arg(value_name = "SOURCE", value_hint = clap::ValueHint::AnyPath)]
    sources: Vec<String>,
}

#[derive(Args)]
struct Address {
    /// Where the site is published [default: from relsite.toml or a GitHub remote]
    #[arg(long, value_name = "URL")]
    base_url: Option<BaseUrl>,
}

impl Sources {
    fn flags(self, config: Option<PathBuf>) -> Flags {
        Flags { config, sources: self.sources, ..Flags::default() }
    }
}

pub fn main() -> ExitCode {
    // clap repeats a value that it refuses, which may be a URL with a password.
    let Cli { command, config } = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(refusal) if refusal.use_stderr() => {
            Terminal::new().note(without_credentials(refusal.to_string().trim_end()).as_str());
            return ExitCode::from(2);
        }
        Err(help) => help.exit(),
    };
    if matches!(command, Command::Build(_) | Command::Publish(_) | Command::Diff(_) | Command::Check(_)) {
        // This thread would only wait for the others. A server's has other things to do.
        rayon::ThreadPoolBuilder::new().use_current_thread().build_global().ok();
    }
    let terminal = Terminal::new();
    let result = match command {
        Command::Build(arguments) => build::run(arguments, config, &terminal),
        Command::Serve(arguments) => serve::run(arguments, config, &terminal),
        Command::Publish(arguments) => publish::run(arguments, config, &terminal),
        Command::Diff(arguments) => diff::run(arguments, config, &terminal),
        Command::Check(arguments) => check::run(arguments, config, &terminal),
        Command::Init(arguments) => init::run(arguments, config, &terminal),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "relsite", &mut script);
            terminal.result(&String::from_utf8_lossy(&script))
        }
    };
    result.map_or_else(
        |error| {
            terminal.diagnostic(&error);
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
