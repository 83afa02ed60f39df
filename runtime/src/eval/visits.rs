//! What entering a state does, and leaving it.

use super::{Batch, Bots};
use crate::clock::NEVER;
use crate::program::{DecisionPlan, claim, finished, order, slot, status};

/// Some bots have entered a state in this step, or left it.
pub(super) struct Visit {
    pub state: usize,
    pub is_entry: bool,
    pub bots: Bots,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Succeeded,
    Failed,
    /// Its claim or its order is gone.
    Broken,
    /// `is_resumable` says whether a state outside it may come back to it.
    Interrupted {
        is_resumable: bool,
    },
}

impl Batch<'_> {
    /// For those for which it has succeeded, has failed, and is broken. They stay in it until they have chosen another.
    pub(super) fn finish(&mut self, index: usize, bots: [Bots; 3]) {
        let plan = &self.program.levels[self.program.states[index].level];
        let endings = [
            (Ending::Succeeded, finished::ENDED),
            (Ending::Failed, finished::FAILED),
            (Ending::Broken, finished::BROKEN),
        ];
        for (bots, (ending, code)) in bots.into_iter().zip(endings).filter(|(bots, _)| !bots.is_empty()) {
            self.leave(index, bots, ending);
            self.around.kept.fill(bots, plan.finished, code);
            if self.program.levels.len() > 1 {
                self.around.kept.fill(bots, plan.must_decide, 1.0);
            }
        }
    }

    /// Once for each visit, from the inside out.
    pub(super) fn leave(&mut self, index: usize, bots: Bots, ending: Ending) {
        let (state, moment) = (&self.program.states[index], self.around.moment);
        let plan = &self.program.levels[state.level];
        let is_resumable = matches!(ending, Ending::Interrupted { is_resumable } if is_resumable || state.resumes);
        for &level in &state.inner {
            self.leave_level(&self.program.levels[level], bots, is_resumable);
        }
        if plan.steers && !state.inner.is_empty() {
            self.steer_by(Some(index), bots);
        }
        let mut is_last_run = bots;
        for bot in bots.iter() {
            let kept = &mut self.around.kept;
            kept.set_clock(bot, state.ready, moment.after(kept[(bot, plan.coming_cooldown)]));
            if let Some(slot) = state.runs_left.filter(|_| !is_resumable) {
                kept[(bot, slot)] = if ending == Ending::Succeeded { kept[(bot, slot)] - 1.0 } else { 0.0 };
            }
        }
        if let Some(slot) = state.runs_left {
            is_last_run = bots.filter(|bot| self.around.kept[(bot, slot)] < 1.0);
        }
        let outcome = if ending == Ending::Succeeded { status::SUCCEEDED } else { status::FAILED };
        state.outcome.into_iter().for_each(|slot| self.around.kept.fill(bots, slot, outcome));
        state.cancels.iter().for_each(|&group| self.cancel(&self.program.action_groups[group], bots));
        if let Some((stage, assignments)) = &state.exit {
            self.mark_stale(bots);
            self.run(*stage, bots);
            self.assign(assignments, bots, bots);
            self.settle(assignments, bots);
        }
        if state.obeyed.is_some() && matches!(ending, Ending::Succeeded | Ending::Failed) {
            is_last_run.iter().for_each(|bot| self.report_order(bot, outcome));
        }
        self.progress.visits.push(Visit { state: index, is_entry: false, bots });
    }

    fn leave_level(&mut self, plan: &DecisionPlan, bots: Bots, is_resumable: bool) {
        let (mut rest, moment) = (bots, self.around.moment);
        while let Some((index, inside)) = self.next_state(plan.state, &mut rest) {
            let unfinished = inside & self.around.kept.with(plan.finished, finished::NO);
            if let Some(index) = index.filter(|_| !unfinished.is_empty()) {
                self.leave(index, unfinished, Ending::Interrupted { is_resumable });
            }
            let runs_left = index.and_then(|index| self.program.states[index].runs_left).filter(|_| !is_resumable);
            runs_left.into_iter().for_each(|slot| self.around.kept.fill(inside, slot, 0.0));
        }
        let kept = &mut self.around.kept;
        for bot in bots.iter() {
            plan.left_at
                .into_iter()
                .for_each(|slot| kept[(bot, slot)] = if is_resumable { kept[(bot, plan.code)] } else { 0.0 });
            [plan.state, plan.code, plan.finished, plan.must_decide, plan.forced]
                .into_iter()
                .for_each(|slot| kept[(bot, slot)] = 0.0);
            plan.timer.iter().for_each(|(_, timer)| kept.set_clock(bot, timer.deadline, NEVER));
            if let Some(claims) = plan.claims {
                let held = self.program.claims.iter().find(|it| it.code == kept[(bot, claims.held)]);
                held.into_iter().for_each(|claim| kept.set_clock(bot, claim.last_held, moment.now));
                [claims.held, claims.granted, claims.wanted]
                    .into_iter()
                    .for_each(|first| kept.write(bot, first, [0.0; claim::WIDTH]));
            }
        }
    }

    /// Makes it their innermost state.
    fn steer_by(&mut self, index: Option<usize>, bots: Bots) {
        let (kept, number) = (&mut self.around.kept, index.map_or(0, |index| index + 1));
        kept.fill(bots, slot::STATE, number as f32);
        kept.fill(bots, slot::STATE_CODE, index.map_or(0.0, |index| self.program.states[index].code));
        for bot in bots.iter() {
            self.program.innermost_entered.into_iter().for_each(|stamp| kept.stamp(bot, stamp, self.around.moment));
            self.program.moves[number]
                .commit
                .iter()
                .for_each(|commit| kept.set_clock(bot, commit.timer.deadline, NEVER));
        }
    }

    pub(super) fn enter(&mut self, plan: &DecisionPlan, index: Option<usize>, bots: Bots) {
        let (state, moment) = (index.map(|index| &self.program.states[index]), self.around.moment);
        for bot in bots.iter() {
            let kept = &mut self.around.kept;
            let (old, ends, ending) =
                (plan.current(kept.view(bot)), kept.clock(bot, plan.ends), kept[(bot, plan.finished)]);
            let cut_short = old
                .filter(|_| old != index && ending != finished::NO)
                .and_then(|old| self.program.states[old].runs_left);
            cut_short.into_iter().chain(plan.left_at).chain([plan.forced]).for_each(|slot| kept[(bot, slot)] = 0.0);
            kept[(bot, plan.state)] = index.map_or(0.0, |index| index as f32 + 1.0);
            kept[(bot, plan.code)] = state.map_or(0.0, |state| state.code);
            // What follows a timed state starts from the moment that one ended, so a sequence keeps its pace.
            let ran_out = ending == finished::ENDED
                && old.is_some_and(|old| self.program.states[old].lasts)
                && moment.is_due(ends);
            kept.set_clock(bot, plan.ends, if ran_out { ends } else { NEVER });
            kept[(bot, plan.finished)] = finished::NO;
            kept.stamp(bot, plan.entered, moment);
        }
        if plan.steers {
            self.steer_by(index.or(plan.owner), bots);
        }
        self.mark_stale(bots);
        let Some((index, state)) = index.zip(state) else { return };
        self.around.kept.count(bots, state.entries);
        self.run(state.enter, bots);
        for (lane, bot) in bots.iter().enumerate() {
            let [lasts, min_time, cooldown, repeat] = self.outputs(0, lane);
            let kept = &mut self.around.kept;
            kept.set_clock(bot, plan.ends, moment.next_deadline(kept.clock(bot, plan.ends), lasts));
            kept.set_clock(bot, plan.held_until, moment.after(min_time));
            kept[(bot, plan.coming_cooldown)] = cooldown;
            if let Some(slot) = state.runs_left.filter(|&slot| kept[(bot, slot)] < 1.0) {
                kept[(bot, slot)] = repeat;
            }
            if let Some((slot, orders)) = state.obeyed.zip(self.program.orders.as_ref()) {
                kept[(bot, slot)] = kept[(bot, orders.first + order::NUMBER)];
            }
        }
        self.assign(&state.assignments, bots, bots);
        self.settle(&state.assignments, bots);
        if let Some(slot) = state.outcome {
            self.around.kept.fill(bots, slot, status::RUNNING);
            self.mark_stale(bots);
        }
        self.progress.visits.push(Visit { state: index, is_entry: true, bots });
    }

    /// The next in its queue takes its place.
    fn report_order(&mut self, bot: u8, outcome: f32) {
        let (Some(orders), kept) = (&self.program.orders, &mut self.around.kept) else { return };
        let [number, giver, errand] =
            [order::NUMBER, order::GIVER, order::ERRAND].map(|part| kept[(bot, orders.first + part)]);
        (kept[(bot, orders.reported)], kept[(bot, orders.outcome)]) = (number, outcome);
        if errand != 0.0 && outcome == status::SUCCEEDED {
            self.outbox.errands_done.push((giver, errand));
        }
        let (width, end) = (orders.width as u32, orders.first + (orders.width * order::MAX_QUEUED) as u32);
        (orders.first..end)
            .for_each(|slot| kept[(bot, slot)] = if slot + width < end { kept[(bot, slot + width)] } else { 0.0 });
        self.program.levels.iter().for_each(|level| kept[(bot, level.must_decide)] = 1.0);
    }
}
