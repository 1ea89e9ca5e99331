//! Matches git tags to a project's releases.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::discover::Found;
use crate::config::ProjectConfig;
use crate::diagnostic::Diagnostic;
use crate::git::Git;
use crate::link::Project;
use crate::model::{Date, Repository, Version};
use crate::parse::versions_in;
use crate::source::{self, Tracking};
use crate::text::slug;

/// Tags by the name before their version, which is empty for `v1.2.0` and `release-1.2.0`.
type Tags = HashMap<String, Vec<(Version, Date)>>;

/// The git repositories that hold the changelogs, each asked once.
pub struct Repositories(Vec<(Tracking, Tags)>);

impl Repositories {
    pub fn around(projects: &[Found]) -> Self {
        let mut files: BTreeMap<&Path, Vec<&Path>> = BTreeMap::new();
        for path in projects.iter().flat_map(|project| &project.files).map(|file| file.real_path.as_path()) {
            if let Some(top) = path.parent().and_then(Git::work_tree_of) {
                files.entry(top).or_default().push(path);
            }
        }
        let ask = |(top, files): (&Path, Vec<&Path>)| {
            let tracking = Tracking::of(top, &files);
            let tags = by_name(&tracking.tags);
            (tracking, tags)
        };
        Self(files.into_iter().map(ask).collect())
    }

    /// The remote of a work tree, which need not hold a changelog.
    pub fn remote_of(&self, top: &Path) -> Option<Repository> {
        match self.0.iter().find(|(tracking, _)| tracking.top == top) {
            Some((tracking, _)) => tracking.remote.clone(),
            None => source::remote_of(&Git::new(top), None),
        }
    }

    /// The dates of a project's tags, and its remote. A package of a monorepo has only the tags that name it.
    pub fn facts(&self, found: &Found, config: &ProjectConfig) -> (HashMap<Version, Date>, Option<Repository>) {
        let of_checkout = found.files.iter().find_map(|file| file.place.checkout.as_ref()?.repository());
        let tracked = |tracking: &Tracking| found.files.iter().any(|file| tracking.tracked.contains(&file.real_path));
        let Some((tracking, tags)) = self.0.iter().find(|(tracking, _)| tracked(tracking)) else {
            return (HashMap::default(), of_checkout);
        };
        let remote = of_checkout.or(tracking.remote.clone());
        let is_at_top = found.files.iter().any(|file| source::project_folder(&file.real_path) == Some(&tracking.top));
        let is_whole = is_at_top || (!found.is_package && tags.contains_key("") && !tracking.is_monorepo());

        let titles = found.files.iter().filter_map(|file| file.changelog.title.as_deref());
        let of_repository = remote.as_ref().filter(|_| is_whole).map(Repository::name);
        let names = titles.chain([found.folder.as_str()]).chain(config.name.as_deref()).chain(of_repository);
        let named = names.map(slug).filter(|name| !name.is_empty()).find_map(|name| tags.get(&name));
        // A project may have changed from one style of tag to the other. The later entry wins.
        let dates = named.into_iter().chain(tags.get("").filter(|_| is_whole)).flatten().cloned();
        (numbered_tags(found, tracking).filter(|_| is_whole).chain(dates).collect(), remote)
    }
}

/// Tags such as `v7`, where a release is called so. Elsewhere such a tag moves on with each `7.x`.
fn numbered_tags(found: &Found, tracking: &Tracking) -> impl Iterator<Item = (Version, Date)> {
    let releases = found.files.iter().flat_map(|file| &file.changelog.releases);
    let numbers: foldhash::HashSet<&Version> =
        releases.map(|release| &release.version).filter(|version| version.number_count() == 1).collect();
    tracking
        .tags
        .iter()
        .filter_map(move |(tag, date)| Some((Version::number(tag).filter(|number| numbers.contains(number))?, *date)))
}

/// What changes when a tag is made or removed.
pub fn tag_stores(projects: &[Found]) -> BTreeSet<PathBuf> {
    let local =
        projects.iter().filter_map(|project| project.files.first()).filter(|file| file.place.checkout.is_none());
    let tops = local.filter_map(|file| Git::work_tree_of(file.real_path.parent()?));
    tops.flat_map(|top| [top.join(".git/refs/tags"), top.join(".git/packed-refs")]).collect()
}

/// A configured date that nothing uses is most likely a slip.
pub fn unused_dates(config: &ProjectConfig, found: &Found, project: &Project) -> Vec<Diagnostic> {
    let has_line = |key| project.lines.iter().any(|line| project.version(line.releases.start).line_key() == key);
    let dates = config.dates.iter().map(|(version, date)| (project.release_of(version).is_some(), date));
    let all = dates.chain(config.end_of_life.iter().map(|(&line, date)| (has_line(line), date)));
    let mut unused: Vec<_> =
        all.filter(|(is_used, _)| !is_used || found.is_package).map(|(_, date)| &date.origin).collect();
    unused.sort_by_key(|origin| origin.span.start);
    let help = if found.is_package {
        "give each package a [[project]] of its own"
    } else {
        "the changelogs have no such version"
    };
    unused
        .into_iter()
        .map(|origin| Diagnostic::warning("this date is not used").at(origin.clone()).help(help))
        .collect()
}

fn by_name(tags: &[(String, Date)]) -> Tags {
    let mut by_name = Tags::default();
    for (tag, date) in tags {
        let Some((version, span)) = versions_in(tag).last().filter(|(_, span)| span.end == tag.len()) else { continue };
        let whole = slug(&tag[..span.start]);
        // `@scope/cli@1.0.0` and `packages/cli/v1.0.0` both name `cli`.
        let last = tag[..span.start]
            .trim_end_matches(['/', '@', '-', '_'])
            .rsplit('/')
            .next()
            .map(slug)
            .filter(|last| *last != whole);
        let whole =
            if ["release", "releases", "rel", "version"].contains(&whole.as_str()) { String::new() } else { whole };
        for name in [whole].into_iter().chain(last) {
            by_name.entry(name).or_default().push((version.clone(), *date));
        }
    }
    by_name
}
