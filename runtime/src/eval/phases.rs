//! The order of a step. It stops at each stage that other behaviours may have too, so that a [troupe](super::troupe) can run
//! those together.

use super::{Batch, Bots};
use crate::clock::Moment;
use crate::graph::lesser;
use crate::hashing::mix;
use crate::program::{CellId, StageId, slot};

/// What a step does when it goes on.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Phase {
    #[default]
    Think,
    Avoid,
    /// This group of actions has had its luck drawn.
    Attempt(usize),
    Done,
}

/// A stage that is to run for some bots.
#[derive(Clone, Copy)]
pub(super) struct Job {
    pub task: Task,
    pub stage: StageId,
    pub bots: Bots,
}

#[derive(Clone, Copy)]
pub(super) enum Task {
    Move,
    Luck,
    Cell(CellId),
}

impl Batch<'_> {
    /// The whole of it, for a batch that is in no troupe.
    pub fn step(&mut self) {
        self.progress.next = Phase::Think;
        while self.progress.next != Phase::Done {
            self.advance(&mut Self::perform);
        }
    }

    /// Goes on until it has handed out some jobs. They are for different bots, and must be done before it goes further.
    pub(super) fn advance(&mut self, hand_out: &mut dyn FnMut(&mut Self, Job)) {
        let first = match self.progress.next {
            Phase::Think => return self.think(hand_out),
            Phase::Avoid => {
                self.avoid_all(self.progress.awake);
                0
            }
            Phase::Attempt(group) => {
                self.attempt(group, self.progress.lucky);
                group + 1
            }
            Phase::Done => return,
        };
        for (index, group) in self.program.action_groups.iter().enumerate().skip(first) {
            let bots = self.able_to_act(index, self.progress.awake);
            if let Some(stage) = group.luck.filter(|_| !bots.is_empty()) {
                self.progress.next = Phase::Attempt(index);
                return hand_out(self, Job { task: Task::Luck, stage, bots });
            }
            self.attempt(index, bots);
        }
        self.mark_layers(self.progress.awake);
        if !self.around.searches.inquiries.is_empty() {
            self.outbox.inquiries.append(&mut self.around.searches.inquiries);
        }
        self.progress.next = Phase::Done;
    }

    pub(super) fn perform(&mut self, Job { task, stage, bots }: Job) {
        match task {
            Task::Move => self.run(stage, bots),
            Task::Luck => {
                self.run(stage, bots);
                self.progress.lucky = bots.selected(self.output(0));
            }
            Task::Cell(cell) => self.ensure(cell, bots),
        }
    }

    fn think(&mut self, hand_out: &mut dyn FnMut(&mut Self, Job)) {
        let all = self.wake();
        self.program.one_step_slots.iter().for_each(|&slot| self.around.kept.fill_all(slot, 0.0));
        self.mark_all_stale();
        (self.progress.awake, self.progress.next) = (all, if all.is_empty() { Phase::Done } else { Phase::Avoid });
        if all.is_empty() {
            return;
        }
        self.begin_memories(all);
        let due = self.due_to_decide(0, all);
        for memory in self.program.memories.iter().filter(|memory| memory.is_declared) {
            self.ensure(memory.cell, all);
        }
        self.decide(all, due);
        self.travel(all, hand_out);
    }

    /// The bots that think in this step. Those that do so less often take turns by id.
    fn wake(&mut self) -> Bots {
        let (all, around) = (Bots::first(self.around.rows.len()), &mut self.around);
        let (Moment { tick, dt, .. }, mut resting) = (around.moment, Bots::default());
        around.kept.fill_all(slot::DT, dt);
        if !around.binding.has_exceptions {
            return all;
        }
        for bot in (around.kept.having(slot::RESTS) | around.kept.having(slot::RESTED)).iter() {
            let (turn, kept) = ((tick as u32).wrapping_add(mix(0, around.id(bot)) as u32), &mut around.kept);
            let (elapsed, rests) =
                (kept[(bot, slot::RESTED)] + dt, turn % (kept[(bot, slot::RESTS)] as u32).saturating_add(1) != 0);
            (kept[(bot, slot::DT)], kept[(bot, slot::RESTED)]) =
                (elapsed, if rests { lesser(elapsed, f32::MAX) } else { 0.0 });
            resting.insert_if(bot, rests);
        }
        all - resting
    }
}
