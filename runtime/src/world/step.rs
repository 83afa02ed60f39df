use std::hint::black_box;

use super::World;
use crate::clock::{Moment, Nanos, nanos};
use crate::eval::{Batch, Outbox, is_small, step_small_groups};
use crate::graph::{Column, Slot};
use crate::program::slot;
use crate::store::{Group, Shared};
use crate::tape::{LANES, NARROW};
use crate::world::recording::Command;
use crate::{Error, Notice, NoticeKind, formation, sorting};

/// Working space for the end of a step.
#[derive(Default)]
pub(super) struct Chores {
    outbox: Outbox,
    crowds: Vec<sorting::Key>,
    members: Vec<formation::Member>,
    requests: Vec<super::claims::Request>,
    errands: super::orders::Errands,
    turns: Vec<super::asking::Turn>,
    cells: Vec<f32>,
}

/// What others can read of a bot. One with no states has no need of the last.
const SHOWN: [(Column, Slot); 5] = [
    (Column::HEADING, slot::HEADING),
    (Column::HEADING.next(), slot::HEADING + 1),
    (Column::FACING, slot::FACING),
    (Column::FACING.next(), slot::FACING + 1),
    (Column::STATE, slot::STATE_CODE),
];

/// More than a busy tick's events.
const MOST_SPARE_NAMES: usize = 4096;

/// Gives notice if this thread does its arithmetic in an unusual way.
fn check_arithmetic(outbox: &mut Outbox) {
    let mut notice = |kind| outbox.notices.push(Notice { bot: None, kind, subject: "this thread".into() });
    if (black_box(f32::MIN_POSITIVE) * 0.5) * black_box(2.0) == 0.0 {
        notice(NoticeKind::FlushToZero);
    }
    // Only rounding to the nearest sends these two different ways.
    if black_box(1.0) + f32::EPSILON * 0.25 == black_box(1.0) + f32::EPSILON * 0.75 {
        notice(NoticeKind::RoundingMode);
    }
}

impl World {
    /// Lets every bot sense, decide and act, then moves time on by `dt` seconds.
    ///
    /// A `dt` of 0 changes nothing and fires nothing. A negative or non-finite one is an error.
    pub fn step(&mut self, dt: f32) -> Result<(), Error> {
        let Some(moment) = self.begin_step(dt)? else { return Ok(()) };
        let mut chores = self.chores.0.take().unwrap_or_default();
        check_arithmetic(&mut chores.outbox);
        step_small_groups(&mut self.groups, &self.shared, moment, self.scratch.get(), &mut chores.outbox);
        for Group { binding, rows, pages, .. } in self.groups.iter_mut().filter(|group| !is_small(group)) {
            for (rows, page) in rows.chunks(LANES).zip(pages) {
                Batch::new(&self.shared, binding, moment, rows, page, self.scratch.get(), &mut chores.outbox).step();
            }
        }
        self.end_step(moment, chores);
        Ok(())
    }

    /// Like [`World::step`], with the same results, on the caller's rayon pool.
    #[cfg(feature = "parallel")]
    pub fn step_in_parallel(&mut self, dt: f32) -> Result<(), Error> {
        use rayon::prelude::*;

        use crate::eval::Scratch;

        const GROUPS_OF_A_THREAD: usize = 8;
        thread_local!(static SCRATCH: std::cell::RefCell<(Scratch, Outbox)> = Default::default());
        if self.groups.iter().map(|group| group.rows.len()).sum::<usize>() <= LANES {
            return self.step(dt);
        }
        let Some(moment) = self.begin_step(dt)? else { return Ok(()) };
        let mut chores = self.chores.0.take().unwrap_or_default();
        let (shared, joint) = (&self.shared, std::sync::Mutex::new(&mut chores.outbox));
        let on_this_thread = |work: &mut dyn FnMut(&mut Scratch, &mut Outbox)| {
            SCRATCH.with_borrow_mut(|(scratch, outbox)| {
                check_arithmetic(outbox);
                work(scratch, outbox);
                joint.lock().unwrap_or_else(std::sync::PoisonError::into_inner).take_from(outbox);
            });
        };
        self.groups.par_chunks_mut(GROUPS_OF_A_THREAD).for_each(|groups| {
            on_this_thread(&mut |scratch, outbox| step_small_groups(groups, shared, moment, scratch, outbox));
            groups.par_iter_mut().filter(|group| !is_small(group)).for_each(
                |Group { binding, rows, pages, .. }| {
                    rows.par_chunks(LANES).zip(pages).for_each(|(rows, page)| {
                        on_this_thread(&mut |scratch, outbox| {
                            Batch::new(shared, binding, moment, rows, page, scratch, outbox).step();
                        });
                    });
                },
            );
        });
        self.end_step(moment, chores);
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
            for page in &mut group.pages {
                page.forget_the_dead(&program.layout, entities);
                if dt == 0.0 {
                    page.clear_one_step_flags(program);
                }
            }
        }
        if dt == 0.0 {
            self.record(|| Command::Pause);
            return Ok(None);
        }
        attributes.forget_the_dead(entities);
        entities.recycle();
        entities.look_for_far();
        self.reorder();
        self.groups.iter_mut().for_each(|group| group.binding.most_neighbours = group.most_neighbours());
        Ok(Some(moment))
    }

    fn end_step(&mut self, moment: Moment, mut chores: Box<Chores>) {
        let Chores { outbox, crowds, members, requests, errands, turns, cells } = &mut *chores;
        let entities = &mut self.shared.entities;
        for group in &self.groups {
            let shown = &SHOWN[..SHOWN.len() - usize::from(group.program().states.is_empty())];
            for (rows, page) in group.rows.chunks(LANES).zip(&group.pages) {
                let is_a_run = rows.len() > NARROW
                    && rows.iter().zip(rows[0]..).fold(true, |all, (&row, next)| all & (row == next));
                for &(column, slot) in shown {
                    let (column, values) = (&mut entities.columns[column.0 as usize], &page.column(slot)[..rows.len()]);
                    if is_a_run {
                        column[rows[0] as usize..][..rows.len()].copy_from_slice(values);
                    } else {
                        rows.iter().zip(values).for_each(|(&row, &value)| column[row as usize] = value);
                    }
                }
            }
        }
        super::stances::show(&mut self.groups, &mut self.shared, crowds);
        formation::march(&mut self.groups, &self.shared, moment, members);
        self.grant_claims(moment, requests);
        self.pass_on_orders(outbox, errands);
        self.plan_routes(moment);
        self.list_questions(outbox, moment, turns);
        outbox.inquiries.clear();
        outbox.waiting.clear();
        let room = MOST_SPARE_NAMES.saturating_sub(outbox.spare_names.len());
        outbox.spare_names.extend(self.shared.events.drain(..).take(room).map(|(_, event)| event.name));
        self.shared.add_events(outbox.shouts.drain(..));

        let plans = || self.behaviours.iter().flat_map(|registered| &registered.behaviour.program().layers);
        let declared = |name: &str| plans().filter(|plan| &*plan.name == name).find_map(|plan| plan.settings);
        self.shared.layers.advance(moment.dt, &mut outbox.marks, cells, &self.shared.level, declared);

        self.notices.extend(self.early_notices.drain(..).chain(outbox.notices.drain(..)));
        self.chores.0 = Some(chores);
        sorting::sort(&mut self.notices);
        self.notices.dedup();
        self.now = self.now.saturating_add(nanos(moment.dt));
        self.tick = self.tick.wrapping_add(1);
        self.record_step(moment.dt);
    }
}
