//! Renderings that many pages share, made when first wanted.

use std::hash::Hash;
use std::sync::RwLock;

use foldhash::HashMap;

use crate::diagnostic::Result;

pub struct Memo<K, V>(RwLock<HashMap<K, V>>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub fn new() -> Self {
        Self(RwLock::default())
    }

    /// No lock is held while rendering, so two threads may both render. They get the same.
    pub fn get_or_render(&self, key: K, render: impl FnOnce() -> Result<V>) -> Result<V> {
        if let Some(done) = self.0.read().expect("nothing panics under the lock").get(&key) {
            return Ok(done.clone());
        }
        let value = render()?;
        self.0.write().expect("nothing panics under the lock").insert(key, value.clone());
        Ok(value)
    }
}
