//! Steps small groups side by side, and runs the stages that they have in common together.
//!
//! For that, what a stage reads of each bot is copied to one page, in the layout of one of the behaviours. The stage runs there
//! as it would for any batch, and what it wrote is copied back.

use super::phases::{Job, Phase, Task};
use super::{Batch, Bots, Outbox, Progress, Scratch, Seats, Tools};
use crate::clock::Moment;
use crate::program::{Cell, Outline};
use crate::simd::CHUNK;
use crate::store::{Group, Page, Row, Shared};
use crate::tape::{LANES, NARROW};

/// A bigger group fills columns well enough by itself.
const MOST_IN_GROUP: usize = 64;
/// Finding the jobs that are alike takes time by the square of this.
const MOST_MEMBERS: usize = 32;
/// The most bots that one stage runs for at once, and the stride of their page.
const MOST_JOINED: usize = 64;
const STRIDE: usize = MOST_JOINED + CHUNK;

/// Working space.
#[derive(Default)]
pub(super) struct Cast {
    members: Vec<Member>,
    progress: Vec<Progress>,
    /// A stack: those of a stage's needs lie above its own.
    pending: Vec<Pending>,
    joint: Joint,
}

#[derive(Clone, Copy)]
struct Member {
    group: usize,
    first_seat: usize,
}

#[derive(Clone, Copy)]
struct Pending {
    member: usize,
    /// That of its stage's outline.
    key: u64,
    job: Job,
}

/// The bots of some jobs, as one batch.
#[derive(Default)]
struct Joint {
    page: Page,
    rows: Vec<Row>,
    seats: Vec<u8>,
    progress: Progress,
}

struct Troupe<'a> {
    groups: &'a mut [Group],
    shared: &'a Shared,
    moment: Moment,
    tools: &'a mut Tools,
    cast: &'a mut Cast,
    outbox: &'a mut Outbox,
}

/// Whether it is for [`step_small_groups`].
pub(crate) fn is_small(group: &Group) -> bool {
    group.rows.len() <= MOST_IN_GROUP
}

pub(crate) fn step_small_groups(
    groups: &mut [Group],
    shared: &Shared,
    moment: Moment,
    scratch: &mut Scratch,
    outbox: &mut Outbox,
) {
    let mut troupe = Troupe { groups, shared, moment, tools: &mut scratch.tools, cast: &mut scratch.cast, outbox };
    let mut seats = 0;
    for group in 0..troupe.groups.len() {
        let count = troupe.groups[group].rows.len();
        if count == 0 || !is_small(&troupe.groups[group]) {
            continue;
        } else if seats + count > LANES || troupe.cast.members.len() == MOST_MEMBERS {
            troupe.step();
            seats = 0;
        }
        troupe.cast.members.push(Member { group, first_seat: seats });
        seats += count;
    }
    troupe.step();
}

impl Troupe<'_> {
    fn step(&mut self) {
        let Cast { members, progress, joint, .. } = &mut *self.cast;
        let count = members.len();
        if progress.len() < count {
            progress.resize_with(count, Progress::default);
        }
        for (member, progress) in members.iter().zip(progress) {
            let Group { binding, rows, pages, .. } = &self.groups[member.group];
            progress.begin(self.shared, &binding.program, &pages[0], rows.len());
            if count > 1 {
                joint.page.make_room(&binding.program.layout, STRIDE);
            }
        }
        while self.cast.progress[..count].iter().any(|it| it.next != Phase::Done) {
            let mut pending = std::mem::take(&mut self.cast.pending);
            for member in 0..count {
                self.batch(member).advance(&mut |batch, job| pending.extend(batch.put_by(member, job, count > 1)));
            }
            self.cast.pending = pending;
            self.perform_from(0);
        }
        self.cast.members.clear();
        self.tools.searches.forget();
    }

    fn batch(&mut self, member: usize) -> Batch<'_> {
        let Member { group, first_seat } = self.cast.members[member];
        let Group { binding, rows, pages, .. } = &mut self.groups[group];
        let seats = Seats { binding, rows, page: &mut pages[0], numbers: &super::IN_ORDER[first_seat..] };
        Batch::among_others(self.shared, self.moment, seats, self.tools, &mut self.cast.progress[member], self.outbox)
    }

    /// Does the jobs from here to the top of the stack, and takes them off it.
    fn perform_from(&mut self, first: usize) {
        while let Some(&Pending { member, key, job }) = self.cast.pending[first..].last() {
            let (pending, mut lanes) = (&mut self.cast.pending, job.bots.len());
            let mut start = pending.len() - 1;
            for index in (first..start).rev() {
                if pending[index].key == key && lanes + pending[index].job.bots.len() <= MOST_JOINED {
                    (lanes, start) = (lanes + pending[index].job.bots.len(), start - 1);
                    pending.swap(index, start);
                }
            }
            if start + 1 == pending.len() {
                self.batch(member).perform(job);
            } else if self.meet_needs(start) {
                self.perform_jointly(start);
            } else {
                for index in start..self.cast.pending.len() {
                    let Pending { member, job, .. } = self.cast.pending[index];
                    self.batch(member).perform(job);
                }
            }
            self.cast.pending.truncate(start);
        }
    }

    /// Of the jobs from here up. False if something was worked out without an answer from the game.
    fn meet_needs(&mut self, start: usize) -> bool {
        let end = self.cast.pending.len();
        for place in 0.. {
            let (mut pending, mut has_more) = (std::mem::take(&mut self.cast.pending), false);
            for index in start..end {
                let Pending { member, job, .. } = pending[index];
                let count = self.groups[self.cast.members[member].group].program().stages[job.stage].needs.len();
                if place < count {
                    pending.extend(self.batch(member).meet_or_put_by(member, job, place));
                }
                has_more |= place + 1 < count;
            }
            self.cast.pending = pending;
            self.perform_from(end);
            if !has_more {
                break;
            }
        }
        self.cast.pending[start..].iter().all(|it| self.cast.progress[it.member].unsure.is_empty())
    }

    fn perform_jointly(&mut self, start: usize) {
        let Cast { members, progress, pending, joint } = &mut *self.cast;
        let (alike, Pending { member: leader, job: lead, .. }) = (&pending[start..], pending[start]);
        let leader = members[leader].group;
        joint.rows.clear();
        joint.seats.clear();
        for Pending { member, job, .. } in alike {
            let (Member { group, first_seat }, lane) = (members[*member], joint.rows.len());
            let ([own, led], group) = (outlines(self.groups, [(group, job), (leader, &lead)]), &self.groups[group]);
            for bot in job.bots.iter() {
                joint.rows.push(group.rows[usize::from(bot)]);
                joint.seats.push(first_seat as u8 + bot);
            }
            let page = &group.pages[0];
            let (bots, strides) = (&joint.seats[lane..], [page.stride, STRIDE]);
            let places = |at: usize| [usize::from(bots[at]) - first_seat, lane + at];
            copy(&page.slots, &mut joint.page.slots, [&own.reads, &led.reads], strides, bots.len(), places);
            copy(&page.clocks, &mut joint.page.clocks, [&own.clocks, &led.clocks], strides, bots.len(), places);
        }

        let (binding, all) = (&self.groups[leader].binding, Bots::first(joint.rows.len()));
        joint.progress.fresh.clear();
        joint.progress.fresh.resize(binding.program.cells.len(), all);
        if let Task::Cell(cell) = lead.task {
            joint.progress.fresh[cell] = Bots::default();
        }
        joint.progress.is_unusual = alike.iter().any(|it| progress[it.member].is_unusual);
        let seats = Seats { binding, rows: &joint.rows, page: &mut joint.page, numbers: &joint.seats };
        Batch::among_others(self.shared, self.moment, seats, self.tools, &mut joint.progress, self.outbox)
            .perform(Job { bots: all, ..lead });

        let mut lane = 0;
        for Pending { member, job, .. } in alike {
            let (Member { group, first_seat }, progress) = (members[*member], &mut progress[*member]);
            let mut page = std::mem::take(&mut self.groups[group].pages[0]);
            let ([own, led], bots) = (outlines(self.groups, [(group, job), (leader, &lead)]), &joint.seats[lane..]);
            let (places, count) = (|at: usize| [lane + at, usize::from(bots[at]) - first_seat], job.bots.len());
            copy(&joint.page.slots, &mut page.slots, [&led.writes, &own.writes], [STRIDE, page.stride], count, places);
            self.groups[group].pages[0] = page;
            match job.task {
                Task::Move => {}
                Task::Luck => {
                    let mut lanes = lane..;
                    let is_lucky = |lane: usize| joint.progress.lucky.contains(lane as u8);
                    progress.lucky = job.bots.filter(|_| lanes.next().is_some_and(is_lucky));
                }
                Task::Cell(cell) => progress.fresh[cell] = progress.fresh[cell] | job.bots,
            }
            lane += count;
        }
    }
}

fn outlines<'g>(groups: &'g [Group], jobs: [(usize, &Job); 2]) -> [&'g Outline; 2] {
    static NONE: Outline = Outline { key: 0, reads: Vec::new(), clocks: Vec::new(), writes: Vec::new() };
    jobs.map(|(group, job)| groups[group].program().outline(job.stage).unwrap_or(&NONE))
}

/// Each pair is for where it is copied from, and for where to.
#[inline(always)]
fn copy<T: Copy>(
    from: &[T],
    to: &mut [T],
    columns: [&[u32]; 2],
    strides: [usize; 2],
    count: usize,
    places: impl Fn(usize) -> [usize; 2],
) {
    for [source, target] in (0..count).map(places) {
        for (&read, &written) in columns[0].iter().zip(columns[1]) {
            to[written as usize * strides[1] + target] = from[read as usize * strides[0] + source];
        }
    }
}

impl Batch<'_> {
    /// Does the job at once, unless there may be others like it.
    fn put_by(&mut self, member: usize, job: Job, has_company: bool) -> Option<Pending> {
        let may_join = has_company && job.bots.len() <= NARROW;
        let key = if may_join { self.program.outline(job.stage).map(|it| it.key) } else { None };
        if key.is_none() {
            self.perform(job);
        }
        key.map(|key| Pending { member, key, job })
    }

    /// The same for one of the needs of a job's stage.
    fn meet_or_put_by(&mut self, member: usize, job: Job, place: usize) -> Option<Pending> {
        let need = &self.program.stages[job.stage].needs[place];
        let bots = self.wanting(need, job.bots) - self.progress.fresh[need.cell];
        let stage = match &self.program.cells[need.cell] {
            _ if bots.is_empty() => return None,
            Cell::Value(stage) => *stage,
            Cell::Sense(plan) => plan.stage,
            Cell::Memory(_) | Cell::Journey(_) => {
                self.ensure(need.cell, bots);
                return None;
            }
        };
        self.put_by(member, Job { task: Task::Cell(need.cell), stage, bots }, true)
    }
}
