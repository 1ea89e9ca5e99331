//! Waits for a change in the folders that the site is made from. It watches folders, never files,
//! since an editor that saves by rename would end a file's watch.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use notify::{Config, EventKind, EventKindMask, PollWatcher, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::{Event, Report};

/// One save is several events, well within this of each other.
const QUIET: Duration = Duration::from_millis(15);
/// A log file that never rests must not hold a rebuild back for ever.
const LONGEST_WAIT: Duration = Duration::from_millis(500);
const POLL_INTERVAL: Duration = Duration::from_millis(250);

type Notice = notify::Result<notify::Event>;

pub struct Watcher<'a> {
    /// None until the first folders are known, and once native watching has failed.
    backend: Option<Box<dyn notify::Watcher>>,
    polls: bool,
    folders: BTreeSet<PathBuf>,
    /// A folder may have changed between being read and being watched.
    is_behind: bool,
    channel: (Sender<Notice>, Receiver<Notice>),
    report: Report<'a>,
}

impl<'a> Watcher<'a> {
    pub fn new(polls: bool, report: Report<'a>) -> Self {
        Self { backend: None, polls, folders: BTreeSet::new(), is_behind: false, channel: mpsc::channel(), report }
    }

    /// Watches these places and no others. For a file, or a folder that is missing, it watches the folder around it.
    pub fn watch(&mut self, folders: &[PathBuf]) {
        let nearest = |folder: &PathBuf| {
            std::path::absolute(folder)
                .ok()?
                .ancestors()
                .find_map(|outer| outer.canonicalize().ok().filter(|real| real.is_dir()))
        };
        let wanted: BTreeSet<PathBuf> =
            folders.iter().collect::<BTreeSet<_>>().into_iter().filter_map(nearest).collect();
        // A folder above one of these may be swapped for another.
        let here = std::env::current_dir().and_then(|here| here.canonicalize()).unwrap_or_default();
        let above = wanted.iter().flat_map(|folder| folder.ancestors().take_while(|outer| outer.starts_with(&here)));
        let wanted = above.chain(wanted.iter().map(PathBuf::as_path)).map(PathBuf::from).collect();
        if let Err(cause) = self.update(&wanted)
            && !self.polls
        {
            (self.report)(Event::Polling { cause: &cause.to_string() });
            (self.backend, self.polls, self.folders) = (None, true, BTreeSet::new());
            self.update(&wanted).ok();
        }
    }

    fn update(&mut self, wanted: &BTreeSet<PathBuf>) -> notify::Result<()> {
        // The default mask includes opening a file, so that reading the sources would start a rebuild.
        let config = Config::default().with_event_kinds(EventKindMask::CORE).with_poll_interval(POLL_INTERVAL);
        let backend = match &mut self.backend {
            Some(backend) => backend,
            None if self.polls => self.backend.insert(Box::new(PollWatcher::new(self.channel.0.clone(), config)?)),
            None => self.backend.insert(Box::new(RecommendedWatcher::new(self.channel.0.clone(), config)?)),
        };
        for gone in self.folders.difference(wanted) {
            backend.unwatch(gone).ok();
        }
        self.folders.retain(|folder| wanted.contains(folder));
        for folder in wanted.difference(&self.folders.clone()) {
            self.is_behind = true;
            match backend.watch(folder, RecursiveMode::NonRecursive) {
                Ok(()) => drop(self.folders.insert(folder.clone())),
                Err(cause) if folder.is_dir() => return Err(cause),
                Err(_) => {}
            }
        }
        Ok(())
    }

    /// Returns once something may have changed and things are quiet again.
    pub fn wait(&mut self) {
        if !std::mem::take(&mut self.is_behind) {
            let first = self.channel.1.recv().expect("we hold a sender");
            self.note(first);
        }
        let started = Instant::now();
        while let (Ok(notice), true) = (self.channel.1.recv_timeout(QUIET), started.elapsed() < LONGEST_WAIT) {
            self.note(notice);
        }
    }

    /// A folder that is removed or renamed takes its watch with it, even if another takes its name.
    fn note(&mut self, notice: Notice) {
        let Ok(event) = notice else { return };
        if matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(notify::event::ModifyKind::Name(_))) {
            for gone in self.folders.extract_if(.., |folder| event.paths.iter().any(|path| folder.starts_with(path))) {
                self.backend.as_mut().map(|backend| backend.unwatch(&gone));
            }
        }
    }
}
