//! When bots decide, and what leaving and entering a state does. `choice` says which state wins.

use super::choice::Choice;
use super::{Batch, Bots};
use crate::clock::NEVER;
use crate::program::{DecisionPlan, claim, slot};
use crate::trace::Reason;

/// The values of [`DecisionPlan::finished`].
pub(super) mod finished {
    pub const NO: f32 = 0.0;
    /// It ran to its end, so its `then` may follow.
    pub const ENDED: f32 = 1.0;
    /// What its claim was on is gone.
    pub const BROKEN: f32 = 2.0;
}

impl Batch<'_> {
    /// Those whose time to decide has come. This is counted first of all, so that senses that are
    /// held until a decision choose again before anything reads them.
    pub(super) fn due_to_decide(&mut self, all: Bots) -> Bots {
        let mut due = all;
        if let Some(plan) = &self.program.decision {
            let (kept, moment) = (&self.around.kept, self.around.moment);
            let is_time = plan.timer.as_ref().map_or(all, |(_, timer)| kept.due(timer, moment));
            let is_stateless = self.in_state(0).filter(|bot| kept.clock(bot, plan.entered.0) != NEVER);
            due = (all & (is_time | is_stateless))
                .filter(|bot| plan.lock(self.program, kept.view(bot), moment).is_none());
        }
        self.around.kept.count(due, slot::DECISIONS);
        due
    }

    pub(super) fn decide(&mut self, all: Bots, due: Bots) {
        let Some(plan) = &self.program.decision else { return };
        let moment = self.around.moment;
        let ended = self.finish_states(plan, all);
        if !ended.is_empty() {
            self.around.kept.count(ended - due, slot::DECISIONS);
            self.mark_stale(ended);
        }
        let mut answered = Bots::default();
        if let Some(claims) = plan.claims {
            let (kept, is_set) = (&self.around.kept, |slot: f32| slot != 0.0);
            let has_news = kept.whose(slot::MUST_DECIDE, is_set) | kept.whose(claims.granted, is_set);
            answered = (all & has_news).filter(|bot| plan.lock(self.program, kept.view(bot), moment).is_none());
        }
        let free = due | ended | answered;
        let [mut interrupting, mut entering] = std::mem::take(self.states);
        let threatened = self.interruptions(plan, all, free, &mut interrupting);

        let weighed = free | threatened;

        if !weighed.is_empty() {
            self.run(plan.weights, weighed);
        }
        let mut decided = Bots::default();
        for (lane, bot) in weighed.iter().enumerate() {
            let Some(choice) = self.choose(plan, bot, lane, free.contains(bot), &interrupting) else { continue };
            decided.insert(bot);
            if self.apply(plan, bot, lane, &choice) {
                entering.resize(self.program.states.len() + 1, Bots::default());
                entering[choice.state.map_or(0, |state| state + 1)].insert(bot);
            }
        }
        if let Some(claims) = plan.claims {
            (claims.granted..).take(claim::WIDTH).for_each(|slot| self.around.kept.fill(all, slot, 0.0));
        }
        self.around.kept.count(decided - free, slot::DECISIONS);
        for (index, bots) in entering.drain(..).enumerate().filter(|(_, bots)| !bots.is_empty()) {
            self.enter(plan, index.checked_sub(1), bots);
        }
        *self.states = [interrupting, entering];
        if let Some((stage, timer)) = plan.timer.as_ref().filter(|_| !decided.is_empty()) {
            let timed = decided & self.around.kept.due(timer, moment);
            self.around.kept.count(timed, timer.count);
            if !timed.is_empty() {
                self.run(*stage, timed);
                self.restart(timer, *stage, timed, timed);
            }
        }
    }

    /// Gives the bots whose state is over as of this step.
    fn finish_states(&mut self, plan: &DecisionPlan, all: Bots) -> Bots {
        let (mut ended, moment) = (Bots::default(), self.around.moment);
        if !self.program.states.iter().any(|state| state.runs_to_an_end() || state.claim.is_some()) {
            return ended;
        }
        let running = all & self.around.kept.whose(plan.finished, |finished| finished == finished::NO);
        for (index, state) in self.program.states.iter().enumerate() {
            let bots = running & self.in_state(index + 1);
            let kept = &self.around.kept;
            let broken = state.claim.zip(plan.claims).map_or(Bots::default(), |(needed, claims)| {
                let is_held = |bot| kept[(bot, claims.held)] == self.program.claims[needed].code;
                bots.filter(|bot| !is_held(bot) || claim::has_lost_its_subject(kept.view(bot), claims.held))
            });
            let mut over = bots.filter(|bot| state.lasts && moment.is_due(kept.clock(bot, plan.ends)));
            let asked = (bots - over - broken).filter(|bot| moment.is_due(kept.clock(bot, plan.held_until)));
            if let Some(stage) = state.until.filter(|_| !asked.is_empty()) {
                self.run(stage, asked);
                over = over | asked.selected(self.output(stage, 0));
            }
            for bot in (over | broken).iter() {
                self.start_cooldown(plan, bot);
                self.around.kept[(bot, plan.finished)] =
                    if broken.contains(bot) { finished::BROKEN } else { finished::ENDED };
            }
            ended = ended | over | broken;
        }
        ended
    }

    /// Gives the bots that may be interrupted now, and lists for each state those for which it would do so.
    fn interruptions(&mut self, plan: &DecisionPlan, all: Bots, free: Bots, interrupting: &mut Vec<Bots>) -> Bots {
        interrupting.clear();
        let Some(stage) = plan.interrupts else { return Default::default() };
        self.run(stage, all);
        let mut threatened = Bots::default();
        interrupting.resize(self.program.states.len(), Bots::default());
        for (index, state) in self.program.states.iter().enumerate() {
            let Some((out, targets)) = &state.interrupts else { continue };
            interrupting[index] = all.selected(self.output(stage, *out));
            let is_target =
                |bot| self.around.kept.state(bot).is_some_and(|current| current != index && targets[current]);
            threatened = threatened | (interrupting[index] - free).filter(is_target);
        }
        threatened
    }

    fn start_cooldown(&mut self, plan: &DecisionPlan, bot: u8) {
        let kept = &mut self.around.kept;
        if let Some(state) = kept.state(bot).filter(|_| kept[(bot, plan.finished)] == finished::NO) {
            let ready = self.around.moment.after(kept[(bot, plan.coming_cooldown)]);
            kept.set_clock(bot, self.program.states[state].ready, ready);
        }
    }

    /// Records a choice, and says whether the bot has a state to enter.
    fn apply(&mut self, plan: &DecisionPlan, bot: u8, lane: usize, choice: &Choice) -> bool {
        for state in &self.program.states {
            self.around.kept[(bot, state.last_weight)] = self.output(plan.weights, state.outs + 1).get(lane);
        }
        if let Some(tracer) = &mut self.tracer {
            tracer.reason = Some(choice.reason);
        }
        let is_waiting = choice.reason == Reason::AwaitingClaim;
        let kept = &mut self.around.kept;
        let is_finished = kept[(bot, plan.finished)] != finished::NO;
        let changes = !is_waiting && (choice.state != kept.state(bot) || is_finished);
        kept[(bot, slot::DECIDED)] = 1.0;
        kept[(bot, slot::MUST_DECIDE)] = is_waiting.into();
        kept.stamp(bot, plan.decided, self.around.moment);
        if let Some(claims) = plan.claims {
            self.settle_claims(plan, claims, bot, lane, choice, changes || is_finished);
        }
        if changes {
            self.start_cooldown(plan, bot);
        }
        changes
    }

    fn enter(&mut self, plan: &DecisionPlan, index: Option<usize>, bots: Bots) {
        let (state, moment) = (index.map(|index| &self.program.states[index]), self.around.moment);
        for bot in bots.iter() {
            let kept = &mut self.around.kept;
            let lasted = kept.state(bot).is_some_and(|old| self.program.states[old].lasts);
            kept[(bot, slot::STATE)] = index.map_or(0.0, |index| index as f32 + 1.0);
            kept[(bot, slot::STATE_CODE)] = state.map_or(0.0, |state| state.code);
            // What follows a timed state starts from the moment that one ended, so a sequence keeps its pace.
            let ends = kept.clock(bot, plan.ends);
            let ran_out = kept[(bot, plan.finished)] == finished::ENDED && lasted && moment.is_due(ends);
            kept.set_clock(bot, plan.ends, if ran_out { ends } else { NEVER });
            kept[(bot, plan.finished)] = finished::NO;
            kept.stamp(bot, plan.entered, moment);

            if let Some(commit) = &self.program.moves[index.map_or(0, |index| index + 1)].commit {
                kept.set_clock(bot, commit.timer.deadline, NEVER);
            }
        }
        self.mark_stale(bots);
        let Some(state) = state else { return };
        self.around.kept.count(bots, state.entries);
        self.run(state.enter, bots);
        for (lane, bot) in bots.iter().enumerate() {
            let [lasts, min_time, cooldown] = self.outputs(state.enter, 0, lane);
            let kept = &mut self.around.kept;
            kept.set_clock(bot, plan.ends, moment.next_deadline(kept.clock(bot, plan.ends), lasts));
            kept.set_clock(bot, plan.held_until, moment.after(min_time));
            kept[(bot, plan.coming_cooldown)] = cooldown;
        }
        self.assign(&state.assignments, state.enter, bots, bots);
        self.settle(&state.assignments, bots);
    }
}
