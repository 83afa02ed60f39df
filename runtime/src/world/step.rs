use std::hint::black_box;

use super::groups::Group;
use super::{Binding, Row, Shared, World, forget_the_dead};
use crate::clock::{Moment, Nanos, nanos};
use crate::eval::{Batch, Outbox, Scratch};
use crate::graph::Column;
use crate::program::slot;
use crate::record::Command;
use crate::tape::LANES;
use crate::{Error, Notice, NoticeKind};

/// Some bots of one group, which can be stepped without regard to any others.
struct Work<'w> {
    binding: &'w Binding,
    rows: &'w [Row],
    slots: &'w mut [f32],
    clocks: &'w mut [Nanos],
}

impl Work<'_> {
    fn run(self, shared: &Shared, moment: Moment, scratch: &mut Scratch, outbox: &mut Outbox) {
        if flushes_to_zero() {
            outbox.notices.push(Notice { bot: None, kind: NoticeKind::FlushToZero, subject: "this thread".into() });
        }
        Batch::new(shared, self.binding, moment, self.rows, (self.slots, self.clocks), scratch, outbox).step();
    }
}

fn batches(groups: &mut [Group]) -> impl Iterator<Item = Work<'_>> {
    groups.iter_mut().flat_map(|group| {
        let (slot_count, clock_count) = group.widths();
        let Group { binding, rows, slots, clocks, .. } = group;
        let minds = slots.chunks_mut(LANES * slot_count).zip(clocks.chunks_mut(LANES * clock_count));
        rows.chunks(LANES).zip(minds).map(|(rows, (slots, clocks))| Work { binding, rows, slots, clocks })
    })
}

fn flushes_to_zero() -> bool {
    (black_box(f32::MIN_POSITIVE) * 0.5) * black_box(2.0) == 0.0
}

impl World {
    /// Lets every bot sense, decide and act, then moves time on by `dt` seconds.
    ///
    /// A `dt` of 0 changes nothing and fires nothing. A negative or non-finite one is an error.
    pub fn step(&mut self, dt: f32) -> Result<(), Error> {
        let Some(moment) = self.begin_step(dt)? else { return Ok(()) };
        let mut outbox = Outbox::default();
        batches(&mut self.groups).for_each(|work| work.run(&self.shared, moment, &mut self.scratch, &mut outbox));
        self.end_step(moment, outbox);
        Ok(())
    }

    /// Like [`World::step`], with the same results, on the caller's rayon pool.
    #[cfg(feature = "parallel")]
    pub fn step_in_parallel(&mut self, dt: f32) -> Result<(), Error> {
        use rayon::prelude::*;

        thread_local!(static SCRATCH: std::cell::RefCell<Scratch> = Default::default());
        if self.groups.iter().map(|group| group.rows.len()).sum::<usize>() <= LANES {
            return self.step(dt);
        }
        let Some(moment) = self.begin_step(dt)? else { return Ok(()) };
        let run = |mut outbox: Outbox, work: Work| {
            SCRATCH.with_borrow_mut(|scratch| work.run(&self.shared, moment, scratch, &mut outbox));
            outbox
        };
        let work: Vec<Work> = batches(&mut self.groups).collect();
        let outbox = work.into_par_iter().fold(Outbox::default, run).reduce(Outbox::default, Outbox::joined);
        self.end_step(moment, outbox);
        Ok(())
    }

    /// Lets time pass without a step, as for a scene that begins part way through a game.
    pub fn skip(&mut self, seconds: f64) -> Result<(), Error> {
        if !(0.0..=1e9).contains(&seconds) {
            return Err(Error::InvalidInput(format!(
                "the time to skip must be from 0 to 1e9 seconds, but is {seconds}"
            )));
        }
        self.now = self.now.saturating_add(libm::round(seconds * 1e9) as Nanos);
        self.record(|| Command::Skip(seconds));
        Ok(())
    }

    pub(crate) fn next_moment(&self, dt: f32) -> Result<Moment, Error> {
        if !(dt >= 0.0 && dt.is_finite()) {
            return Err(Error::InvalidInput(format!("dt must be finite and not negative, but is {dt}")));
        }
        Ok(Moment { now: self.now, tick: self.tick, dt })
    }

    /// `None` if there is nothing more to do.
    fn begin_step(&mut self, dt: f32) -> Result<Option<Moment>, Error> {
        let moment = self.next_moment(dt)?;
        self.notices.clear();
        let Shared { entities, attributes, .. } = &mut self.shared;
        for group in self.groups.iter_mut().filter(|_| dt == 0.0 || !entities.dead.is_empty()) {
            let program = &group.binding.program;
            for slots in group.slots.chunks_mut(program.layout.slots.len()) {
                forget_the_dead(slots, &program.layout.entity_slots, entities);
                program.clear_one_step_flags(slots);
            }
        }
        if dt == 0.0 {
            self.record(|| Command::Pause);
            return Ok(None);
        }
        attributes.forget_the_dead(entities);
        entities.recycle();
        Ok(Some(moment))
    }

    fn end_step(&mut self, moment: Moment, outbox: Outbox) {
        let entities = &mut self.shared.entities;
        for group in &self.groups {
            for (slots, &row) in group.slots.chunks(group.widths().0).zip(&group.rows) {
                let pair = |first: u32| [slots[first as usize], slots[first as usize + 1]];
                entities.set_pair(Column::HEADING, row, pair(slot::HEADING));
                entities.set_pair(Column::FACING, row, pair(slot::FACING));
                entities.set(Column::STATE, row, slots[slot::STATE_CODE as usize]);
            }
        }
        self.grant_claims(moment);
        self.shared.events.clear();
        outbox.shouts.into_iter().for_each(|shout| self.shared.add_event(shout));

        let plans = || self.behaviours.iter().flat_map(|registered| &registered.behaviour.program().layers);
        let declared = |name: &str| plans().filter(|plan| plan.name == name).find_map(|plan| plan.settings);
        self.shared.layers.advance(moment.dt, outbox.marks, &self.shared.level, declared);

        self.notices.extend(self.early_notices.drain(..).chain(outbox.notices));
        self.notices.sort();
        self.notices.dedup();
        self.now = self.now.saturating_add(nanos(moment.dt));
        self.tick = self.tick.wrapping_add(1);
        self.record_step(moment.dt);
    }
}
