//! Running many matches at once, where they can be watched and stopped.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread::{self, JoinHandle};

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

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

    /// The runs that are done, and the most that there will be, or 0 if nobody knows.
    pub fn progress(&self) -> (usize, usize) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }

    pub(crate) fn expect(&self, runs: usize) {
        self.done.store(0, Relaxed);
        self.total.store(runs, Relaxed);
    }

    pub(crate) fn count_done(&self, runs: usize) {
        self.done.fetch_add(runs, Relaxed);
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// The results in the order of the items, however the threads share them. `None` if cancelled.
    pub(crate) fn map<T: Sync, R: Send>(&self, items: &[T], run: impl Fn(&T) -> Option<R> + Sync) -> Option<Vec<R>> {
        let run = |item| (!self.is_cancelled()).then(|| run(item)).flatten().inspect(|_| self.count_done(1));
        // If the system will not give more threads, this one does it all.
        match ThreadPoolBuilder::new().num_threads(self.threads.min(items.len()).max(1)).build() {
            Ok(pool) => pool.install(|| items.par_iter().with_max_len(1).map(run).collect()),
            Err(_) => items.iter().map(run).collect(),
        }
    }
}

/// What work says when its crew gives nothing back.
pub(crate) fn stopped() -> String {
    "it was stopped".to_owned()
}

/// Work on another thread. Dropping it cancels it.
pub struct Job<T> {
    crew: Arc<Crew>,
    thread: Option<JoinHandle<Result<T, String>>>,
}

impl<T: Send + 'static> Job<T> {
    pub(crate) fn start(work: impl FnOnce(&Crew) -> Result<T, String> + Send + 'static) -> Self {
        let crew = Arc::new(Crew::new(None));
        let theirs = crew.clone();
        Self { crew, thread: thread::Builder::new().spawn(move || work(&theirs)).ok() }
    }

    pub fn crew(&self) -> &Crew {
        &self.crew
    }

    /// Empties the slot if its job is over, and gives the result.
    pub(crate) fn finish(slot: &mut Option<Self>) -> Option<Result<T, String>> {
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
