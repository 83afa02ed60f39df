//! The bots of several behaviours as one batch, for a stage that they have in common.
//!
//! What the stage reads of each bot is copied to one page, in the layout of one of the behaviours. It runs there as it would for
//! any batch, and what it wrote is copied back.

use super::phases::{Job, Task};
use super::{Bots, Progress};
use crate::graph::{Clock, Slot};
use crate::program::Program;
use crate::simd::{CHUNK, chunk_at, vectorised};
use crate::store::{Group, Page, Row};
use crate::tape::Packing;

pub(super) const MOST_JOINED: usize = 64;

/// Columns are copied a whole chunk at a time, from any lane.
const STRIDE: usize = MOST_JOINED + CHUNK;

#[derive(Default)]
pub(super) struct Joint {
    pub page: Page,
    pub rows: Vec<Row>,
    pub seats: Vec<u8>,
    pub progress: Progress,
    /// Where the page has each entry of the stage's outline.
    reads: Vec<Slot>,
    clocks: Vec<Clock>,
    writes: Vec<Slot>,
}

impl Joint {
    pub fn make_room(&mut self, program: &Program) {
        self.page.make_room(&program.layout, STRIDE);
    }

    /// With no bots yet. All that the job's stage needs will be up to date.
    pub fn begin(&mut self, program: &Program, job: Job) {
        self.rows.clear();
        self.seats.clear();
        self.progress.is_unusual = false;
        self.progress.fresh.clear();
        self.progress.fresh.resize(program.cells.len(), Bots::first(MOST_JOINED));
        if let Task::Cell(cell) = job.task {
            self.progress.fresh[cell] = Bots::default();
        }
        if let Some(outline) = program.outline(job.stage) {
            self.reads.clone_from(&outline.reads);
            self.clocks.clone_from(&outline.clocks);
            self.writes.clone_from(&outline.writes);
        }
    }

    pub fn take_in(&mut self, group: &Group, first_seat: usize, job: Job) {
        let (Some(outline), page) = (group.program().outline(job.stage), &group.pages[0]) else { return };
        vectorised(
            #[inline(always)]
            |isa| {
                for (index, bits) in job.bots.chunks() {
                    let (packing, first, lane) = (Packing::new(bits), index * CHUNK, self.rows.len());
                    let bots = || packing.bots[..packing.count].iter().map(|&bot| first + usize::from(bot));
                    for bot in bots() {
                        self.rows.push(group.rows[bot]);
                        self.seats.push((first_seat + bot) as u8);
                    }
                    for (&own, &joint) in outline.reads.iter().zip(&self.reads) {
                        let numbers = &page.slots[own as usize * page.stride + first..][..CHUNK].as_chunks().0[0];
                        *chunk_at(&mut self.page.slots, joint as usize * STRIDE + lane) = packing.pack(isa, numbers);
                    }
                    for (&own, &joint) in outline.clocks.iter().zip(&self.clocks) {
                        let (from, to) = (own as usize * page.stride, joint as usize * STRIDE + lane);
                        self.page.clocks[to..]
                            .iter_mut()
                            .zip(bots())
                            .for_each(|(to, bot)| *to = page.clocks[from + bot]);
                    }
                }
            },
        );
    }

    /// To the job whose bots were taken in from this lane on.
    pub fn give_back(&mut self, mut lane: usize, group: &mut Group, job: Job) {
        let (Some(outline), page) = (group.binding.program.outline(job.stage), &mut group.pages[0]) else { return };
        if self.writes.is_empty() {
            return;
        }
        vectorised(
            #[inline(always)]
            |isa| {
                for (index, bits) in job.bots.chunks() {
                    let packing = Packing::new(bits);
                    for (&own, &joint) in outline.writes.iter().zip(&self.writes) {
                        let numbers = chunk_at(&mut page.slots, own as usize * page.stride + index * CHUNK);
                        packing.unpack(isa, chunk_at(&mut self.page.slots, joint as usize * STRIDE + lane), numbers);
                    }
                    lane += packing.count;
                }
            },
        );
    }
}
