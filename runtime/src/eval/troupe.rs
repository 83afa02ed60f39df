//! Steps small groups side by side, and runs the stages that they have in common together.

use super::joint::{Joint, MOST_JOINED};
use super::phases::{Job, Phase, Task};
use super::{Batch, Bots, Outbox, Progress, Scratch, Seats, Tools};
use crate::clock::Moment;
use crate::program::Cell;
use crate::store::{Group, Shared};
use crate::tape::{IN_ORDER, LANES};

/// A bigger group fills columns well enough by itself.
const MOST_IN_GROUP: usize = 64;
/// Copying more bots than this to a joint batch costs more than it saves.
const MOST_IN_JOB: usize = 16;
/// Finding the jobs that are alike takes time by the square of this.
const MOST_MEMBERS: usize = 32;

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
    count: usize,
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
            progress.begin(self.shared, binding, &pages[0], rows.len());
            if count > 1 {
                joint.make_room(&binding.program);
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
        let seats = Seats { binding, rows, page: &mut pages[0], numbers: &IN_ORDER[first_seat..] };
        Batch::among_others(self.shared, self.moment, seats, self.tools, &mut self.cast.progress[member], self.outbox)
    }

    /// Does the jobs from here to the top of the stack, and takes them off it.
    fn perform_from(&mut self, first: usize) {
        while let Some(&Pending { member, key, job, count }) = self.cast.pending[first..].last() {
            let (pending, mut lanes) = (&mut self.cast.pending, count);
            let mut start = pending.len() - 1;
            for index in (first..start).rev() {
                if pending[index].key == key && lanes + pending[index].count <= MOST_JOINED {
                    (lanes, start) = (lanes + pending[index].count, start - 1);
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
        let binding = &self.groups[members[leader].group].binding;
        joint.begin(&binding.program, lead);
        for &Pending { member, job, .. } in alike {
            joint.take_in(&self.groups[members[member].group], members[member].first_seat, job);
            joint.progress.is_unusual |= progress[member].is_unusual;
        }
        let (seats, tools) =
            (Seats { binding, rows: &joint.rows, page: &mut joint.page, numbers: &joint.seats }, &mut *self.tools);
        Batch::among_others(self.shared, self.moment, seats, tools, &mut joint.progress, self.outbox)
            .perform(Job { bots: Bots::first(joint.rows.len()), ..lead });
        let mut lane = 0;
        for &Pending { member, job, count, .. } in alike {
            joint.give_back(lane, &mut self.groups[members[member].group], job);
            match job.task {
                Task::Move => {}
                Task::Luck => progress[member].lucky = job.bots.in_lanes(joint.progress.lucky, lane),
                Task::Cell(cell) => progress[member].fresh[cell] = progress[member].fresh[cell] | job.bots,
            }
            lane += count;
        }
    }
}

impl Batch<'_> {
    /// Does the job at once, unless there may be others like it.
    fn put_by(&mut self, member: usize, job: Job, has_company: bool) -> Option<Pending> {
        let count = job.bots.len();
        let may_join = has_company && count <= MOST_IN_JOB;
        let key = if may_join { self.program.outline(job.stage).map(|it| it.key) } else { None };
        if key.is_none() {
            self.perform(job);
        }
        key.map(|key| Pending { member, key, job, count })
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
