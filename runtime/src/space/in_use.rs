use std::sync::{Arc, Mutex, PoisonError, Weak};

/// What some world of this process has built and still holds. A restored or a second world finds its
/// level and behaviours here rather than building it again. It changes no result.
pub(crate) struct InUse<T>(Mutex<Vec<Weak<T>>>);

impl<T> InUse<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    pub fn find(&self, is_it: impl Fn(&T) -> bool) -> Option<Arc<T>> {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.iter().rev().filter_map(Weak::upgrade).find(|held| is_it(held))
    }

    pub fn add(&self, built: T) -> Arc<T> {
        let (built, mut all) = (Arc::new(built), self.0.lock().unwrap_or_else(PoisonError::into_inner));
        all.retain(|held| held.strong_count() > 0);
        all.push(Arc::downgrade(&built));
        built
    }
}
