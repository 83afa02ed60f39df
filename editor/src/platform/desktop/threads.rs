//! Jobs on threads.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::thread::{self, JoinHandle};

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use crate::platform::job::{Crew, Work};

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

pub fn share_out<T: Sync, R: Send>(
    threads: usize,
    items: &[T],
    run: impl Fn(&T) -> Option<R> + Sync,
) -> Option<Vec<R>> {
    // If the system will not give more threads, this one does it all.
    match ThreadPoolBuilder::new().num_threads(threads.min(items.len()).max(1)).build() {
        Ok(pool) => pool.install(|| items.par_iter().with_max_len(1).map(&run).collect()),
        Err(_) => items.iter().map(run).collect(),
    }
}

pub(crate) struct Worker<W: Work> {
    thread: Option<JoinHandle<Result<(), String>>>,
    reports: Receiver<W::Report>,
}

impl<W: Work> Worker<W> {
    pub fn start(work: W, crew: Arc<Crew>) -> Self {
        let (sender, reports) = channel();
        let thread = thread::Builder::new().spawn(move || work.run(&crew, &|report| drop(sender.send(report))));
        Self { thread: thread.ok(), reports }
    }

    /// `Some` once it is over.
    pub fn hear(&mut self, take: impl FnMut(W::Report)) -> Option<Result<(), String>> {
        let is_over = self.thread.as_ref().is_none_or(JoinHandle::is_finished);
        self.reports.try_iter().for_each(take);
        let outcome = is_over.then(|| self.thread.take()?.join().ok())?;
        Some(outcome.unwrap_or_else(|| Err("its thread failed".to_owned())))
    }
}
