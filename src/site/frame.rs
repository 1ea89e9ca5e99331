//! The header and footer, rendered once for all the pages that have the same.

use std::sync::RwLock;

use foldhash::HashMap;
use tera::Value;

use super::scope::Scope;
use super::{Site, context_of};
use crate::diagnostic::Result;

/// By the path of the section, such as `cli/releases`.
#[derive(Default)]
pub struct Frames(RwLock<HashMap<String, [Value; 2]>>);

impl Site {
    /// `section` is the page's first folder within its project, and empty for a home.
    pub(super) fn frame(&self, scope: Option<&Scope>, section: &str) -> Result<[Value; 2]> {
        let key = [scope.map_or("/", |scope| &scope.prefix), section].concat();
        if let Some(done) = self.frames.0.read().expect("nothing panics under the lock").get(&key) {
            return Ok(done.clone());
        }
        let context = context_of(&view! { project: scope.map(|scope| &scope.value), section });
        let frame = [self.theme.fragment("header.html", &context)?, self.theme.fragment("footer.html", &context)?];
        self.frames.0.write().expect("nothing panics under the lock").insert(key, frame.clone());
        Ok(frame)
    }
}
