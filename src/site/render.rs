//! Routes to bytes.

use std::cell::Cell;

use rayon::prelude::*;

use super::pages::Page;
use super::routes::{Content, Route};
use super::{Site, api, compare_data, feeds, pages, paths, search};
use crate::config::BaseUrl;
use crate::diagnostic::Result;

/// A file as it is rendered, and again with the way to the root filled in.
#[derive(Default)]
pub(super) struct Buffers {
    pub draft: Vec<u8>,
    pub finished: Vec<u8>,
}

impl Buffers {
    /// Lends the thread's own, so that they grow once and not for each file.
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static SPARE: Cell<Buffers> = Cell::default());
        let mut buffers = SPARE.take();
        buffers.draft.clear();
        let result = work(&mut buffers);
        SPARE.set(buffers);
        result
    }
}

impl Site {
    /// Renders every file, on all cores, and hands each to `take` with its path.
    pub fn for_each_file(&self, take: impl Fn(&str, &[u8]) -> Result<()> + Sync) -> Result<()> {
        let render = |routes: &[&Route]| {
            let each = routes.par_iter().with_max_len(4);
            each.try_for_each(|route| Buffers::with(|buffers| take(&route.path, self.render(route, buffers)?)))
        };
        // One line's files show the same notes, so they are made together, while those are in the processor's cache.
        let line_of = |route: &Route| route.line(&self.scopes[route.scope?]);
        let (mut of_lines, others): (Vec<_>, Vec<_>) = self.routes.iter().partition(|route| line_of(route).is_some());
        of_lines.sort_by_key(|route| (route.scope, line_of(route)));
        // Indexing is one long job, so it runs beside them. The second round reuses the notes that the first rendered.
        let (index, first) = rayon::join(|| search::Index::write(self, &take), || render(&of_lines));
        let index = first.and(index)?;
        let (results, second) = rayon::join(|| index.write_results(self, &take), || render(&others));
        second.and(results)
    }

    /// Renders one file, if the site has it.
    pub fn file(&self, path: &str) -> Result<Option<Vec<u8>>> {
        match self.route(path) {
            Some(route) => Ok(Some(self.render(route, &mut Buffers::default())?.to_vec())),
            None if path.starts_with(search::FOLDER) => {
                let files = self.search_files.get_or_init(|| search::files(self));
                Ok(files.as_ref().map_err(Clone::clone)?.get(path).cloned())
            }
            None => Ok(None),
        }
    }

    fn render<'b>(&self, route: &Route, buffers: &'b mut Buffers) -> Result<&'b [u8]> {
        let Buffers { draft, finished } = buffers;
        let scope = route.scope.map(|scope| &self.scopes[scope]);
        let own = || scope.expect("such routes belong to a project");
        let base_url = self.base_url();
        let root = match &route.content {
            Content::Page(page) => {
                let (template, context) = pages::context(self, scope, *page, &route.path)?;
                self.theme.render(template, &context, draft)?;
                match page {
                    // It is shown at any depth.
                    Page::NotFound => base_url.map_or("/", BaseUrl::path).to_owned(),
                    _ => paths::to_root(&route.path),
                }
            }
            Content::Feed(feed) => {
                self.theme.render("feed.xml", &feeds::feed(self, scope, *feed, &route.path), draft)?;
                base_url.map_or("", BaseUrl::as_str).to_owned()
            }
            Content::Sitemap(part) => {
                self.theme.render("sitemap.xml", &feeds::sitemap(self, *part), draft)?;
                base_url.map_or("", BaseUrl::as_str).to_owned()
            }
            Content::CompareIndex => {
                compare_data::index(self, own(), draft);
                return Ok(draft);
            }
            Content::CompareRelease(release) => {
                compare_data::release(self, own(), *release, draft)?;
                paths::ROOT_IN_DATA.to_owned()
            }
            Content::ReleasesJson => {
                api::releases(own(), draft);
                return Ok(draft);
            }
            Content::ReleaseJson(release) => {
                api::release(own(), *release, draft);
                return Ok(draft);
            }
            Content::Asset(index) => {
                draft.extend_from_slice(self.theme.asset(*index));
                return Ok(draft);
            }
            Content::Copy(file) => {
                *draft = file.bytes()?;
                return Ok(draft);
            }
            Content::Empty => return Ok(draft),
        };
        paths::fill_root(draft, &root, finished);
        Ok(finished)
    }
}
