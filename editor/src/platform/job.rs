//! Running many matches at once, where they can be watched and stopped.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::machine::{Worker, cores, share_out};

/// Shared between some work and whoever waits for it.
#[derive(Default)]
pub struct Crew {
    threads: usize,
    done: AtomicUsize,
    total: AtomicUsize,
    is_cancelled: AtomicBool,
    /// For one who waits, but shares no memory with the work.
    pub(super) on_progress: Option<fn((usize, usize))>,
}

impl Crew {
    /// With `None`, it has a thread for each core.
    pub fn new(threads: Option<usize>) -> Self {
        Self { threads: threads.unwrap_or_else(cores), ..Self::default() }
    }

    /// The runs that are done, and the most that there will be, or 0 if nobody knows.
    pub fn progress(&self) -> (usize, usize) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }

    pub(crate) fn expect(&self, runs: usize) {
        self.done.store(0, Relaxed);
        self.total.store(runs, Relaxed);
        self.on_progress.inspect(|tell| tell(self.progress()));
    }

    pub(crate) fn count_done(&self, runs: usize) {
        self.done.fetch_add(runs, Relaxed);
        self.on_progress.inspect(|tell| tell(self.progress()));
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// The results in the order of the items, however the threads share them. `None` if cancelled.
    pub(crate) fn map<T: Sync, R: Send>(&self, items: &[T], run: impl Fn(&T) -> Option<R> + Sync) -> Option<Vec<R>> {
        let run = |item: &T| (!self.is_cancelled()).then(|| run(item)).flatten().inspect(|_| self.count_done(1));
        share_out(self.threads, items, run)
    }
}

/// What work says when its crew gives nothing back.
pub(crate) fn stopped() -> String {
    "it was stopped".to_owned()
}

/// All that a job needs to know. It is data, as a browser's workers can be sent nothing else.
pub(crate) trait Work: Serialize + DeserializeOwned + Send + 'static {
    type Report: Serialize + DeserializeOwned + Send + 'static;

    /// The files that it will open.
    #[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "threads share the disk"))]
    fn reads(&self) -> Vec<PathBuf>;

    fn run(self, crew: &Crew, report: &(dyn Fn(Self::Report) + Sync)) -> Result<(), String>;
}

/// Work that goes on beside the window. Dropping it cancels it.
pub(crate) struct Job<W: Work> {
    crew: Arc<Crew>,
    worker: Worker<W>,
}

impl<W: Work> Job<W> {
    pub fn start(work: W) -> Self {
        let crew = Arc::new(Crew::new(None));
        Self { worker: Worker::start(work, crew.clone()), crew }
    }

    pub fn crew(&self) -> &Crew {
        &self.crew
    }

    /// Hands over what the job in this slot has reported. Once it is over, it empties the slot and says how it went.
    pub fn collect(slot: &mut Option<Self>, take: impl FnMut(W::Report)) -> Option<Result<(), String>> {
        slot.as_mut()?.worker.hear(take).inspect(|_| *slot = None)
    }
}

impl<W: Work> Drop for Job<W> {
    fn drop(&mut self) {
        self.crew.cancel();
    }
}
