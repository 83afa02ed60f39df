use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

/// Things that are built when first wanted, and kept until their version changes. What is in it
/// never affects a result, so a copy starts empty.
pub(crate) struct Cache<K, V>(Mutex<BTreeMap<K, (u64, Arc<V>)>>);

/// Keys come from formulas, so there could be any number of them.
const MAX_ENTRIES: usize = 256;

impl<K: Ord, V> Cache<K, V> {
    pub fn get(&self, key: K, version: u64, build: impl FnOnce() -> V) -> Arc<V> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, found)) = entries.get(&key).filter(|(built, _)| *built == version) {
            return found.clone();
        }
        if entries.len() >= MAX_ENTRIES {
            entries.clear();
        }
        let built = Arc::new(build());
        entries.insert(key, (version, built.clone()));
        built
    }
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }
}

impl<K, V> Clone for Cache<K, V> {
    fn clone(&self) -> Self {
        Self::default()
    }
}
