//! Runs the user's own `git`, so that their credentials and settings apply.

use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use crate::diagnostic::{Diagnostic, Result};
use crate::text::without_credentials;

/// What long work is doing.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    /// Waiting for a network, for the thing named.
    Fetching(&'a str),
    Working(&'a str),
}

pub type Progress<'a> = &'a (dyn Fn(Step) + Sync);

#[derive(Clone)]
pub struct Git {
    folder: PathBuf,
    /// Given through the environment, so that credentials are neither stored nor listed by `ps`.
    origin: Option<String>,
}

impl Git {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), origin: None }
    }

    pub fn with_origin(self, url: &str) -> Self {
        Self { origin: Some(url.to_owned()), ..self }
    }

    /// The top of the work tree around an absolute path. Cheaper than asking git.
    pub fn work_tree_of(path: &Path) -> Option<&Path> {
        path.ancestors().find(|folder| folder.join(".git").exists())
    }

    /// Returns the standard output less its last line end.
    pub fn run(&self, arguments: &[impl AsRef<OsStr>]) -> Result<String> {
        let output = self.command(arguments).output().map_err(cannot_run)?;
        self.outcome(output.status, &output.stdout, &relay(&*output.stderr, &|_| {}))
    }

    /// `feed` writes the standard input.
    pub fn run_with(
        &self,
        arguments: &[impl AsRef<OsStr>],
        feed: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send,
        progress: Progress,
    ) -> Result<String> {
        let mut command = self.command(arguments);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(cannot_run)?;
        let (Some(input), Some(mut output), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are piped");
        };
        let mut printed = Vec::new();
        let complaint = std::thread::scope(|scope| {
            // If git stops reading, its own message says why.
            scope.spawn(move || feed(&mut io::BufWriter::with_capacity(1 << 16, input)).ok());
            scope.spawn(|| output.read_to_end(&mut printed));
            relay(errors, progress)
        });
        self.outcome(child.wait().map_err(cannot_run)?, &printed, &complaint)
    }

    fn command(&self, arguments: &[impl AsRef<OsStr>]) -> Command {
        let mut command = Command::new("git");
        command.current_dir(&self.folder).args(arguments);
        // Some of its messages are read here.
        command.env("LANGUAGE", "en");
        // A git hook sets these for its own repository.
        command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        if let Some(url) = &self.origin {
            let index: usize = std::env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok()).unwrap_or(0);
            command.env("GIT_CONFIG_COUNT", (index + 1).to_string());
            command
                .env(format!("GIT_CONFIG_KEY_{index}"), "remote.origin.url")
                .env(format!("GIT_CONFIG_VALUE_{index}"), url);
        }
        command
    }

    fn outcome(&self, status: ExitStatus, printed: &[u8], complaint: &str) -> Result<String> {
        if !status.success() {
            // Git may repeat a part of the URL, where it no longer looks like one.
            let query = self.origin.as_deref().and_then(|url| url.find('?').map(|at| &url[at..]));
            return Err(Diagnostic::error(
                query.map_or(complaint.to_owned(), |query| complaint.replace(query, "")).trim(),
            ));
        }
        Ok(String::from_utf8_lossy(printed).trim_end_matches('\n').to_owned())
    }
}

fn cannot_run(cause: io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot run git: {cause}"))
}

/// Passes on git's progress lines, which end in `\r`, and returns all else that it said.
fn relay(errors: impl Read, progress: Progress) -> String {
    let mut complaint = String::new();
    for chunk in BufReader::new(errors).split(b'\r').map_while(io::Result::ok) {
        let text = without_credentials(&String::from_utf8_lossy(&chunk));
        progress(Step::Working(text.lines().last().unwrap_or_default()));
        text.lines().filter(|line| !line.contains("% (")).for_each(|line| complaint.extend([line.trim_end(), "\n"]));
    }
    complaint
}
