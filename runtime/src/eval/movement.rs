use glam::Vec2;

use super::phases::{Job, Task};
use super::{Batch, Bots};
use crate::program::slot;
use crate::store::Mark;

impl Batch<'_> {
    pub(super) fn travel(&mut self, all: Bots, hand_out: &mut dyn FnMut(&mut Self, Job)) {
        let (moment, mut rest) = (self.around.moment, all);
        while let Some((state, bots)) = self.next_state(slot::STATE, &mut rest) {
            let plan = &self.program.moves[state.map_or(0, |index| index + 1)];
            if let Some(commit) = &plan.commit {
                let due = bots & self.around.kept.due(&commit.timer, moment);
                self.around.kept.count(due, commit.timer.count);
                due.iter().for_each(|bot| self.around.kept.stamp(bot, commit.committed, moment));
                if !due.is_empty() {
                    self.run(commit.stage, due);
                    let waiting = self.put_off(due);
                    self.around.kept.uncount(waiting, commit.timer.count);
                    self.restart(&commit.timer, due, due - waiting);
                }
            }
            hand_out(self, Job { task: Task::Move, stage: plan.stage, bots });
        }
    }

    pub(super) fn avoid_all(&mut self, mut rest: Bots) {
        let Some(first) = self.program.avoidance else { return };
        while let Some((state, bots)) = self.next_state(slot::STATE, &mut rest) {
            match &self.program.moves[state.map_or(0, |index| index + 1)].avoidance {
                Some(avoidance) => self.avoid(avoidance, first, bots),
                None => bots.iter().for_each(|bot| self.stand_firm(first, bot)),
            }
        }
    }

    pub(super) fn mark_layers(&mut self, all: Bots) {
        let Some(plan) = &self.program.marks else { return };
        self.run(plan.stage, all);
        for mark in &plan.marks {
            let layer = &self.program.layers[mark.layer];
            for (lane, bot) in all.iter().enumerate() {
                let [applies, x, y, value, radius, cone] = self.outputs(mark.outs, lane);
                let Some(settings) = layer.settings.filter(|_| applies != 0.0) else { continue };
                let around = &self.around;
                self.outbox.marks.push(Mark {
                    erases: mark.erases,
                    bot: around.id(bot),
                    name: layer.name.clone(),
                    settings,
                    team: around.shared.entities.team(around.row(bot)),
                    at: Vec2::new(x, y),
                    facing: Vec2::new(around.kept[(bot, slot::FACING)], around.kept[(bot, slot::FACING + 1)]),
                    value,
                    radius,
                    cone,
                });
            }
        }
    }
}
