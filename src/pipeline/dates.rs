//! Matches git tags to a project's releases.

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::HashMap;

use super::discover::Found;
use crate::config::ProjectConfig;
use crate::git::Git;
use crate::model::{Date, Repository, Version};
use crate::parse::versions_in;
use crate::source::Tracking;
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

    /// The dates of a project's tags, and its remote. Among several projects, only tags that name it count.
    pub fn facts(
        &self,
        found: &Found,
        config: &ProjectConfig,
        is_one_of_several: bool,
    ) -> (HashMap<Version, Date>, Option<Repository>) {
        let of_checkout = found.files.iter().find_map(|file| file.place.checkout.as_ref()?.repository());
        let tracks =
            |tracking: &Tracking| found.files.iter().filter(|file| tracking.tracked.contains(&file.real_path)).count();
        let Some((tracking, tags)) = self.0.iter().find(|(tracking, _)| tracks(tracking) > 0) else {
            return (HashMap::default(), of_checkout);
        };
        let remote = of_checkout.or(tracking.remote.clone());
        let shares_repository = is_one_of_several && tracking.tracked.len() > tracks(tracking);
        let titles = found.files.iter().filter_map(|file| file.changelog.title.as_deref());
        let of_repository = remote.as_ref().filter(|_| !shares_repository).map(Repository::name);
        let names = titles.chain([found.folder.as_str()]).chain(config.name.as_deref()).chain(of_repository);
        let named = names.map(slug).filter(|name| !name.is_empty()).find_map(|name| tags.get(&name));
        // At the top of its repository, a project may have changed from one style of tag to the other.
        let is_at_top = |file: &super::discover::FoundFile| {
            file.real_path.ancestors().skip(1).take(2).any(|folder| folder.join(".git").exists())
        };
        let plain =
            tags.get("").filter(|_| !shares_repository && (named.is_none() || found.files.iter().any(is_at_top)));
        (plain.into_iter().chain(named).flatten().cloned().collect(), remote)
    }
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
