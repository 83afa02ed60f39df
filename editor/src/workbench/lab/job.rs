//! Running many matches at once, where they can be watched and stopped.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread::{self, JoinHandle};

/// Shared between some work and whoever waits for it.
#[derive(Default)]
pub struct Crew {
    threads: usize,
    done: AtomicUsize,
    total: AtomicUsize,
    is_cancelled: AtomicBool,
}

impl Crew {
    /// With `None`, it has a thread for each core.
    pub fn new(threads: Option<usize>) -> Self {
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        Self { threads: threads.unwrap_or_else(cores), ..Self::default() }
    }

    /// The runs that are done, and the most that there will be.
    pub fn progress(&self) -> (usize, usize) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }

    pub(super) fn expect(&self, runs: usize) {
        self.done.store(0, Relaxed);
        self.total.store(runs, Relaxed);
    }

    pub(super) fn count_done(&self, runs: usize) {
        self.done.fetch_add(runs, Relaxed);
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// The results in the order of the items, however the threads share them. `None` if cancelled.
    pub(super) fn map<T: Sync, R: Send>(&self, items: &[T], run: impl Fn(&T) -> Option<R> + Sync) -> Option<Vec<R>> {
        let next = AtomicUsize::new(0);
        let work = || {
            let mut results = Vec::new();
            loop {
                let index = next.fetch_add(1, Relaxed);
                let Some(result) = items.get(index).filter(|_| !self.is_cancelled()).and_then(&run) else { break };
                results.push((index, result));
                self.count_done(1);
            }
            results
        };
        let mut results = thread::scope(|scope| {
            // If the system will not give another thread, those that there are do its share.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let helpers: Vec<_> = (1..self.threads.min(items.len())).filter_map(spawn).collect();
            let mut results = work();
            results.extend(helpers.into_iter().flat_map(|helper| helper.join().unwrap_or_default()));
            results
        });
        results.sort_by_key(|(index, _)| *index);
        (results.len() == items.len()).then(|| results.into_iter().map(|(_, result)| result).collect())
    }
}

/// What work says when its crew gives nothing back.
pub(super) fn stopped() -> String {
    "it was stopped".to_owned()
}

/// Work on another thread. Dropping it cancels it.
pub struct Job<T> {
    crew: Arc<Crew>,
    thread: Option<JoinHandle<Result<T, String>>>,
}

impl<T: Send + 'static> Job<T> {
    pub(super) fn start(work: impl FnOnce(&Crew) -> Result<T, String> + Send + 'static) -> Self {
        let crew = Arc::new(Crew::new(None));
        let theirs = crew.clone();
        Self { crew, thread: thread::Builder::new().spawn(move || work(&theirs)).ok() }
    }

    pub fn crew(&self) -> &Crew {
        &self.crew
    }

    /// Empties the slot if its job is over, and gives the result.
    pub(super) fn finish(slot: &mut Option<Self>) -> Option<Result<T, String>> {
        let mut job = slot.take_if(|job| job.thread.as_ref().is_none_or(JoinHandle::is_finished))?;
        let result = job.thread.take().and_then(|thread| thread.join().ok());
        Some(result.unwrap_or_else(|| Err("its thread failed".to_owned())))
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.crew.cancel();
    }
}
