//! What a git repository knows of its changelogs: the dates of its tags, and its remote.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use crate::git::Git;
use crate::model::{Date, Repository};

#[derive(Default)]
pub struct Tracking {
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
        let (tracked, (tags, remote)) = rayon::join(tracked, || (tags(), remote_of(&git, None)));
        Self { tracked, tags, remote }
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
