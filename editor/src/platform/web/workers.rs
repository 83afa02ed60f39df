//! Jobs in workers, each of which has a copy of the program.

use std::marker::PhantomData;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{disk, host};
use crate::platform::job::{Crew, Work};

pub fn cores() -> usize {
    1
}

pub fn share_out<T, R>(_threads: usize, items: &[T], run: impl Fn(&T) -> Option<R>) -> Option<Vec<R>> {
    items.iter().map(run).collect()
}

#[derive(Serialize, Deserialize)]
enum Message<R> {
    Progress((usize, usize)),
    Report(R),
    Over(Result<(), String>),
}

fn tell<R: Serialize>(message: &Message<R>) {
    host::tell(&postcard::to_stdvec(message).unwrap_or_default());
}

/// The worker's end.
pub(crate) fn work_as_asked<W: Work>(order: &[u8]) {
    let mut crew = Crew::new(None);
    crew.on_progress = Some(|progress| tell::<()>(&Message::Progress(progress)));
    let work = postcard::from_bytes::<W>(order).map_err(|error| error.to_string());
    tell::<()>(&Message::Over(work.and_then(|work| work.run(&crew, &|report| tell(&Message::Report(report))))));
}

pub(crate) struct Worker<W> {
    number: u32,
    crew: Arc<Crew>,
    work: PhantomData<W>,
}

impl<W: Work> Worker<W> {
    pub fn start(work: W, crew: Arc<Crew>) -> Self {
        let paths = work.reads().iter().map(|path| disk::key(path)).collect();
        Self {
            number: host::start_job(&postcard::to_stdvec(&work).unwrap_or_default(), paths),
            crew,
            work: PhantomData,
        }
    }

    /// `Some` once it is over.
    pub fn hear(&mut self, mut take: impl FnMut(W::Report)) -> Option<Result<(), String>> {
        loop {
            let message = host::hear_from_job(self.number).transpose()?;
            match message.ok().and_then(|bytes| postcard::from_bytes(&bytes).ok()) {
                Some(Message::Progress((done, total))) => {
                    self.crew.expect(total);
                    self.crew.count_done(done);
                }
                Some(Message::Report(report)) => take(report),
                Some(Message::Over(outcome)) => return Some(outcome),
                None => return Some(Err("its worker failed, perhaps for want of memory".to_owned())),
            }
        }
    }
}

impl<W> Drop for Worker<W> {
    fn drop(&mut self) {
        host::stop_job(self.number);
    }
}
