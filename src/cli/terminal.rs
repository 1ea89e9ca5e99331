//! Results to stdout; progress and diagnostics to stderr.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use annotate_snippets::Renderer;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::diagnostic::{Diagnostic, Result};
use crate::git::Step;
use crate::text::{counted, printable};

/// How many warnings a build shows in full before it only counts them.
const WARNINGS_SHOWN: usize = 3;
/// Work that ends sooner shows no progress line.
const LONG_WORK: Duration = Duration::from_millis(150);

pub struct Terminal {
    started: Instant,
    spinner: Mutex<Option<ProgressBar>>,
}

impl Terminal {
    pub fn new() -> Self {
        Self { started: Instant::now(), spinner: Mutex::default() }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    fn spinner(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.spinner.lock().expect("nothing panics under the lock")
    }

    fn clear(&self) {
        if let Some(spinner) = self.spinner().take() {
            spinner.finish_and_clear();
        }
    }

    /// A line that the next replaces. In a log, only the waits for a network are told.
    pub fn progress(&self, step: Step) {
        let (line, is_fetch) = match step {
            Step::Fetching(what) => (&*format!("Fetching {what}"), true),
            Step::Working(line) => (line, false),
        };
        if !io::stderr().is_terminal() {
            if is_fetch {
                self.note(line);
            }
        } else {
            let mut spinner = self.spinner();
            let delay = if is_fetch { Duration::ZERO } else { LONG_WORK.saturating_sub(self.elapsed()) };
            spinner.get_or_insert_with(|| spinner_after(delay)).set_message(printable(line).into_owned());
        }
    }

    /// A reader that has stopped reading, as `head` does, has all that it wants.
    pub fn result(&self, text: &str) -> Result<()> {
        self.clear();
        let mut out = io::stdout().lock();
        match out.write_all(printable(text).as_bytes()).and_then(|()| out.flush()) {
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                Err(Diagnostic::error(format!("cannot write the result: {cause}")))
            }
            _ => Ok(()),
        }
    }

    pub fn note(&self, line: &str) {
        self.clear();
        writeln!(io::stderr(), "{}", printable(line)).ok();
    }

    /// anstream drops the colours where `NO_COLOR` is set or stderr is no terminal.
    pub fn diagnostic(&self, diagnostic: &Diagnostic) {
        self.clear();
        writeln!(anstream::stderr(), "{}", diagnostic.render(&Renderer::styled())).ok();
    }

    pub fn hints(&self, hints: &[String]) {
        hints.iter().for_each(|hint| self.note(&format!("note: {hint}")));
    }

    /// The first few, and a count.
    pub fn some_warnings(&self, warnings: &[Diagnostic]) {
        for warning in warnings.iter().take(WARNINGS_SHOWN) {
            let place = warning.origin.as_ref().map(|origin| format!("{origin}: ")).unwrap_or_default();
            let help = warning.help.as_ref().filter(|_| warning.origin.is_none()).cloned();
            self.diagnostic(&Diagnostic { help, ..Diagnostic::warning(format!("{place}{}", warning.message)) });
        }
        if !warnings.is_empty() {
            self.note(&format!("{}; `relsite check` shows each in full", counted(warnings.len(), "warning")));
        }
    }

    /// All of them. With `strict`, any is a failure.
    pub fn all_warnings(&self, warnings: &[Diagnostic], strict: bool) -> Result<()> {
        warnings.iter().for_each(|warning| self.diagnostic(warning));
        if strict && !warnings.is_empty() {
            return Err(Diagnostic::error(format!("{}, and --strict allows none", counted(warnings.len(), "warning"))));
        }
        Ok(())
    }
}

/// It shows by itself, as the step at hand may be the long one.
fn spinner_after(delay: Duration) -> ProgressBar {
    let spinner = ProgressBar::hidden().with_style(ProgressStyle::default_spinner());
    let waiting = spinner.downgrade();
    std::thread::spawn(move || {
        std::thread::sleep(delay);
        if let Some(spinner) = waiting.upgrade() {
            spinner.set_draw_target(ProgressDrawTarget::stderr());
            spinner.enable_steady_tick(Duration::from_millis(100));
        }
    });
    spinner
}
