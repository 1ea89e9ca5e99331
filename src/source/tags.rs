//! What a git repository knows of its changelogs: the dates of its tags, and its remote.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use foldhash::HashSet;

use super::names::{Naming, is_passed_over};
use crate::git::Git;
use crate::model::{Date, Repository};

pub struct Tracking {
    pub top: PathBuf,
    changelog_folders: OnceLock<usize>,
    /// The changelogs that the repository tracks. Its tags say nothing of others that lie in its folder.
    pub tracked: HashSet<PathBuf>,
    pub tags: Vec<(String, Date)>,
    pub remote: Option<Repository>,
}

impl Tracking {
    /// `files` are absolute paths below `top`. Without git, or its consent, nothing is known.
    pub fn of(top: &Path, files: &[&Path]) -> Self {
        let git = Git::new(top);
        let tracked = || {
            // A command line holds only so many paths.
            let listed = files.chunks(200).filter_map(|files| {
                let options = ["--literal-pathspecs", "ls-files", "-z", "--"].map(Path::new);
                git.run(
                    &options
                        .into_iter()
                        .chain(files.iter().filter_map(|file| file.strip_prefix(top).ok()))
                        .collect::<Vec<_>>(),
                )
                .ok()
            });
            listed
                .flat_map(|names| names.split_terminator('\0').map(|name| top.join(name)).collect::<Vec<_>>())
                .collect()
        };
        let tags = || {
            let listed = git
                .run(&["for-each-ref", "--format=%(refname:strip=2) %(creatordate:short)", "refs/tags"])
                .unwrap_or_default();
            listed
                .lines()
                .filter_map(|line| {
                    line.split_once(' ').and_then(|(name, date)| Some((name.to_owned(), date.parse().ok()?)))
                })
                .collect()
        };
        // The tags take longest, as git reads each one's date.
        let (tags, (tracked, remote)) = rayon::join(tags, || rayon::join(tracked, || remote_of(&git, None)));
        Self { top: top.to_owned(), changelog_folders: OnceLock::new(), tracked, tags, remote }
    }

    /// Whether changelogs are tracked in several places, whichever of them are being built.
    pub fn is_monorepo(&self) -> bool {
        let count = || {
            let listed = Git::new(&self.top).run(&["ls-files", "-z"]).unwrap_or_default();
            let paths = listed.split('\0').filter(|path| !path.split('/').any(is_passed_over)).map(Path::new);
            let homes =
                paths.filter_map(
                    |path| if let Naming::Changelog(home) = Naming::of(path, false) { Some(home) } else { None },
                );
            homes.collect::<HashSet<_>>().len()
        };
        *self.changelog_folders.get_or_init(count) > 1
    }
}

/// The remote of that name; without one, `origin`, or else the first.
pub fn remote_of(git: &Git, name: Option<&str>) -> Option<Repository> {
    // The configured address, as `insteadOf` may turn it into a mirror's.
    let listed = git.run(&["config", "--get-regexp", r"^remote\..*\.url$"]).ok()?;
    let remotes = || listed.lines().filter_map(|line| line.strip_prefix("remote.")?.split_once(".url "));
    let named = remotes().find(|(remote, _)| *remote == name.unwrap_or("origin"));
    Repository::parse(named.or(remotes().next().filter(|_| name.is_none()))?.1)
}
