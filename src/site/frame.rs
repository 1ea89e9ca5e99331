//! The header and footer, rendered once for all the pages that have the same.

use tera::{Context, Value};

use super::Site;
use super::scope::Scope;
use crate::diagnostic::Result;

impl Site {
    /// `section` is the page's first folder within its project, and empty for a home.
    pub(super) fn frame(&self, scope: Option<&Scope>, section: &str) -> Result<[Value; 2]> {
        let key = [scope.map_or("/", |scope| &scope.prefix), section].concat();
        self.frames.get_or_render(key, || {
            let context = Context::from(&view! { project: scope.map(|scope| &scope.value), section });
            Ok([self.theme.fragment("header.html", &context)?, self.theme.fragment("footer.html", &context)?])
        })
    }
}
