//! Fills the slots of parsed HTML: with our own page, else the repository's, else plain text.

use std::ffi::{OsStr, OsString};
use std::sync::OnceLock;

use foldhash::HashMap;
use tera::Value;

use super::scope::Scope;
use super::{Site, paths};
use crate::link::ReleaseId;
use crate::model::{Html, Piece, Slot, Version};
use crate::parse::Address;
use crate::text::{SourceFile, first_bytes, join_relative, push_escaped, push_href, slug};

/// The ids of headings, and how GitHub's anchors map to releases. Each is worked out when first needed.
pub struct Anchors {
    /// For each release, and last for what stands before any.
    sections: Vec<OnceLock<Vec<String>>>,
    headings: Vec<OnceLock<HashMap<String, usize>>>,
    releases: OnceLock<HashMap<String, Vec<ReleaseId>>>,
    /// By a changelog's file name, its line if it has only one.
    files: OnceLock<HashMap<OsString, Option<usize>>>,
}

impl Anchors {
    pub fn new(releases: usize) -> Self {
        Self {
            sections: std::iter::repeat_with(OnceLock::new).take(releases + 1).collect(),
            headings: std::iter::repeat_with(OnceLock::new).take(releases + 1).collect(),
            releases: OnceLock::new(),
            files: OnceLock::new(),
        }
    }
}

/// Anchors are compared by their letters and digits, as every host drops other punctuation.
fn squashed(anchor: &str) -> String {
    let letters: String = anchor.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    letters.trim_start_matches("version").trim_start_matches('v').to_owned()
}

impl Scope {
    /// An id for each section, distinct from the ids of notes and of the page's own parts.
    pub fn section_ids(&self, release: Option<ReleaseId>) -> &[String] {
        self.anchors.sections[release.unwrap_or(self.releases.len())].get_or_init(|| {
            let mut uses: HashMap<String, usize> = HashMap::default();
            let id = |text: &str| {
                let base = slug(first_bytes(text, 100));
                let is_taken =
                    base.is_empty() || ["pr-", "note-", "page-", "line-"].iter().any(|own| base.starts_with(own));
                let base = if is_taken { format!("section-{base}") } else { base };
                let count = *uses.entry(base.clone()).and_modify(|count| *count += 1).or_insert(1);
                if count == 1 { base } else { format!("{base}_{count}") }
            };
            self.project
                .body(release)
                .sections
                .iter()
                .map(|section| section.heading.as_ref().map_or("", |heading| &heading.text))
                .map(id)
                .collect()
        })
    }

    /// The first section that each anchor could mean.
    fn sections_by_anchor(&self, release: Option<ReleaseId>) -> &HashMap<String, usize> {
        self.anchors.headings[release.unwrap_or(self.releases.len())].get_or_init(|| {
            let sections = self.project.body(release).sections.iter().enumerate().rev();
            sections.filter_map(|(at, section)| Some((squashed(&section.heading.as_ref()?.text), at))).collect()
        })
    }

    pub fn section_url(&self, release: Option<ReleaseId>, section: usize) -> String {
        let has_heading = self.project.body(release).sections[section].heading.is_some();
        let id = has_heading.then(|| ["#"].into_iter().chain(paths::encoded(&self.section_ids(release)[section])));
        self.page_url(release) + &id.into_iter().flatten().collect::<String>()
    }

    fn page_of_file(&self, name: &str) -> Option<String> {
        let files = self.anchors.files.get_or_init(|| {
            let mut files: HashMap<OsString, Option<usize>> = HashMap::default();
            for release in &self.project.releases {
                let name = release.source.origin.file.path.file_name().unwrap_or_default();
                let line = files.entry(name.to_owned()).or_insert(release.line);
                *line = line.filter(|&line| Some(line) == release.line);
            }
            files
        });
        Some(files.get(OsStr::new(name))?.map_or_else(|| self.url("releases/"), |line| self.lines[line].url.clone()))
    }

    /// `#v1160-rc2` is a version without its dots, perhaps with its date after it.
    fn release_by_anchor(&self, anchor: &str, file: &SourceFile) -> Option<ReleaseId> {
        let known = self.anchors.releases.get_or_init(|| {
            let mut known: HashMap<String, Vec<ReleaseId>> = HashMap::default();
            for (id, release) in self.project.releases.iter().enumerate() {
                let dated = release.source.date.map(|date| format!("{}{date}", release.version()));
                [release.version().to_string()]
                    .into_iter()
                    .chain(dated)
                    .for_each(|name| known.entry(squashed(&name)).or_default().push(id));
            }
            known
        });
        let found = known.get(&squashed(anchor))?;
        let in_file: Vec<_> =
            found.iter().filter(|&&id| self.project.releases[id].source.origin.file.path == file.path).collect();
        match (&found[..], &in_file[..]) {
            (&[only], _) | (_, &[&only]) => Some(only),
            _ => None,
        }
    }
}

/// Where a piece of HTML stands.
#[derive(Clone, Copy)]
pub struct Linker<'a> {
    site: &'a Site,
    scope: Option<&'a Scope>,
    release: Option<ReleaseId>,
    file: &'a SourceFile,
}

impl<'a> Linker<'a> {
    pub fn for_section(site: &'a Site, scope: &'a Scope, release: Option<ReleaseId>, section: usize) -> Self {
        Self { site, scope: Some(scope), release, file: &scope.project.body(release).sections[section].origin.file }
    }

    pub fn for_file(
        site: &'a Site,
        scope: Option<&'a Scope>,
        release: Option<ReleaseId>,
        file: &'a SourceFile,
    ) -> Self {
        Self { site, scope, release, file }
    }

    pub fn value(&self, html: &Html) -> Value {
        html.without_slots().map_or_else(|| Value::safe_string(&self.fill(html)), Value::safe_string)
    }

    fn fill(&self, html: &Html) -> String {
        let mut out = String::with_capacity(1024);
        for piece in html.pieces() {
            match piece {
                Piece::Markup(markup) => out.push_str(markup),
                Piece::Slot { slot: slot @ (Slot::Image | Slot::LinkedImage), target, label } => {
                    self.image(&mut out, target, label, slot == Slot::Image)
                }
                Piece::Slot { slot, target, label } => {
                    push_link(&mut out, self.address(slot, target).as_deref(), label)
                }
            }
        }
        out
    }

    fn image(&self, out: &mut String, target: &str, label: &str, may_link: bool) {
        let is_remote = Address::of(target) == Address::Web;
        let local = self
            .site
            .local_files
            .images
            .get(&(self.file.path.clone(), target.to_owned()))
            .map(|file| paths::url(&file.name));
        if let Some(source) = local.as_deref().or(Some(target).filter(|_| is_remote && self.site.config.remote_images))
        {
            out.push_str("<img src=\"");
            push_address(out, source);
            return out.extend(["\" alt=\"", &label.replace('"', "&quot;"), "\" loading=\"lazy\">"]);
        }
        let address = if is_remote { Some(target.to_owned()) } else { self.in_repository(target) };
        let mut name = label.to_owned();
        if name.trim().is_empty() {
            push_escaped(&mut name, target.rsplit('/').next().filter(|name| !name.is_empty()).unwrap_or("image"));
        }
        push_link(out, address.as_deref().filter(|_| may_link), &name);
    }

    fn address(&self, slot: Slot, target: &str) -> Option<String> {
        if slot == Slot::Link {
            return self.own_page(target).or_else(|| self.elsewhere(target));
        }
        let scope = self.scope?;
        let (project, repository) = (&scope.project, scope.project.repository.as_ref());
        match slot {
            Slot::Issue => Some(repository?.issue(target)),
            Slot::MergeRequest => repository?.merge_request(target),
            Slot::Commit => Some(repository?.commit(target)),
            Slot::User => Some(repository?.user(target)),
            Slot::Cve => Some(scope.cves[project.cve_named(target)?].url.clone()),
            Slot::Release => project.release_of(&Version::parse(target)?).map(|id| scope.releases[id].url.clone()),
            Slot::Link | Slot::Image | Slot::LinkedImage => None,
        }
    }

    fn is_plain_page(&self) -> bool {
        self.site.pages.iter().any(|(_, page)| std::ptr::eq(&*page.file, self.file))
    }

    fn own_page(&self, target: &str) -> Option<String> {
        let (path, anchor) = target.split_once('#').unwrap_or((target, ""));
        let name = path.rsplit('/').next().unwrap_or(path);
        let is_named = |file: &SourceFile| file.path.file_name().is_some_and(|own| own == name);
        if self.is_plain_page() {
            return self
                .site
                .pages
                .iter()
                .find(|(_, page)| name == path && is_named(&page.file))
                .map(|(path, _)| paths::url(path));
        }
        let scope = self.scope?;
        let project = &scope.project;
        let is_ours = match Address::of(target) {
            Address::Web => {
                scope.prefix.is_empty()
                    && project
                        .repository
                        .as_ref()
                        .is_some_and(|own| target.strip_prefix(own.url()).is_some_and(|rest| rest.starts_with('/')))
            }
            _ => path.is_empty() || (crate::parse::is_changelog_name(name) && path.trim_start_matches("./") == name),
        };
        is_ours.then_some(())?;
        if anchor.is_empty() {
            return scope.page_of_file(name);
        }
        let anchor = percent_encoding::percent_decode_str(anchor).decode_utf8_lossy();
        // GitHub numbers headings that recur in a file.
        let unnumbered =
            anchor.rsplit_once('-').filter(|(_, count)| count.parse::<u8>().is_ok()).map_or(&*anchor, |(name, _)| name);
        let here = || {
            let headings = path.is_empty().then(|| scope.sections_by_anchor(self.release))?;
            [&anchor, unnumbered].into_iter().filter_map(|name| headings.get(&squashed(name)).copied()).min()
        };
        let release = scope.release_by_anchor(&anchor, self.file).map(|id| scope.releases[id].url.clone());
        release.or_else(|| Some(scope.section_url(self.release, here()?)))
    }

    fn elsewhere(&self, target: &str) -> Option<String> {
        match target.strip_prefix('/') {
            _ if Address::of(target) == Address::Web => Some(target.to_owned()),
            _ if target.starts_with(['#', '(']) => None,
            // A plain page links within the site.
            Some(from_root) if self.is_plain_page() => Some([paths::ROOT, from_root].concat()),
            None if self.is_plain_page() => Some(target.to_owned()),
            _ => self.in_repository(target),
        }
    }

    fn in_repository(&self, target: &str) -> Option<String> {
        let folder = self.site.local_files.folders.get(&self.file.path)?;
        Some(self.scope?.project.repository.as_ref()?.file(&join_relative(folder, target)?))
    }
}

fn push_address(out: &mut String, address: &str) {
    let inner = address.strip_prefix(paths::ROOT);
    out.extend(inner.map(|_| paths::ROOT));
    push_href(out, inner.unwrap_or(address));
}

fn push_link(out: &mut String, address: Option<&str>, label: &str) {
    let Some(address) = address else { return out.push_str(label) };
    out.push_str("<a href=\"");
    push_address(out, address);
    out.extend(["\">", label, "</a>"]);
}
