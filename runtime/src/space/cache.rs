use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

/// Things that are built when first wanted, and kept until their version changes. What is in it
/// never affects a result, so a copy starts empty.
pub(crate) struct Cache<K, V>(Mutex<FxHashMap<K, Versioned<V>>>);

type Versioned<V> = (Option<u64>, Arc<V>);

/// Keys come from formulas, so there could be any number of them.
const MAX_ENTRIES: usize = 256;

impl<K: Eq + Hash, V: Default> Cache<K, V> {
    /// `rebuild` is given the old version to reuse, if nothing else still holds it.
    pub fn get(&self, key: K, version: u64, rebuild: impl FnOnce(&mut V)) -> Arc<V> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if entries.len() > MAX_ENTRIES {
            entries.clear();
        }
        let (built, value) = entries.entry(key).or_default();
        if built.replace(version) != Some(version) {
            if Arc::get_mut(value).is_none() {
                *value = Arc::default();
            }
            Arc::get_mut(value).map(rebuild);
        }
        value.clone()
    }
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K, V> Clone for Cache<K, V> {
    fn clone(&self) -> Self {
        Self::default()
    }
}
