//! When bots decide, level by level. `choice` says which state wins, and `visits` what entering and leaving one does.

use super::choice::Choice;
use super::visits::Ending;
use super::{Batch, Bots};
use crate::clock::NEVER;
use crate::program::{DecisionPlan, HELD, StatePlan, claim, finished, order, status};
use crate::trace::Reason;

/// The bots for which a sequence has no step left, and those among them for which it has failed.
#[derive(Clone, Copy, Default)]
struct RunOut {
    all: Bots,
    failed: Bots,
}

impl Batch<'_> {
    /// Those whose time to decide has come. For the first level this is counted before all else, so that senses that are
    /// held until a decision choose again before anything reads them.
    pub(super) fn due_to_decide(&mut self, level: usize, all: Bots) -> Bots {
        let (plan, kept, moment) = (&self.program.levels[level], &self.around.kept, self.around.moment);
        let mut due = all;
        if !plan.states.is_empty() {
            let is_time = plan.timer.as_ref().map_or(all, |(_, timer)| kept.due(timer, moment));
            let is_stateless = kept.with(plan.state, 0.0).filter(|bot| kept.clock(bot, plan.entered.0) != NEVER);
            due = (all & (is_time | is_stateless))
                .filter(|bot| plan.lock(self.program, kept.view(bot), moment).is_none());
        }
        self.around.kept.count(due, plan.decisions);
        due
    }

    pub(super) fn decide(&mut self, all: Bots, due: Bots) {
        self.progress.visits.clear();
        self.decide_from(0, all, due);
        for track in (1..self.program.levels.len()).filter(|&level| self.program.levels[level].owner.is_none()) {
            let due = self.due_to_decide(track, all);
            self.decide_from(track, all, due);
        }
    }

    /// This level, and then those inside it.
    fn decide_from(&mut self, level: usize, all: Bots, due: Bots) -> RunOut {
        let plan = &self.program.levels[level];
        if plan.states.is_empty() {
            return RunOut::default();
        }
        let forced = all & self.around.kept.having(plan.forced);
        forced.iter().for_each(|bot| self.force(level, bot));
        let (due, ended) = (due - forced, self.finish_states(plan, all));
        let (run_out, entered) = self.decide_level(level, all, due, ended);
        // What follows a sequence starts in the same step. One that is over as soon as it starts waits for the next.
        let ended = self.decide_inside(plan, all) - entered;
        if ended.is_empty() {
            return run_out;
        }
        let (later, _) = self.decide_level(level, ended, Bots::default(), ended);
        self.decide_inside(plan, ended);
        RunOut { all: run_out.all | later.all, failed: run_out.failed | later.failed }
    }

    #[cold]
    fn force(&mut self, level: usize, bot: u8) {
        let (program, kept, mut bots) = (self.program, &self.around.kept, Bots::default());
        let plan = &program.levels[level];
        let state = plan.states.iter().copied().find(|&it| program.states[it].code == kept[(bot, plan.forced)]);
        let current = plan.current(kept.view(bot)).filter(|_| kept[(bot, plan.finished)] == finished::NO);
        bots.insert(bot);
        if state.is_some() && state != current {
            if let Some(claims) = plan.claims {
                self.settle_claims(claims, bot, 0, &Choice { state, reason: Reason::Forced, wanted: None }, true);
            }
            current.into_iter().for_each(|it| self.leave(it, bots, Ending::Interrupted { is_resumable: false }));
            self.enter(plan, state, bots);
        }
        self.around.kept[(bot, plan.forced)] = if state.is_some() { HELD } else { 0.0 };
    }

    /// Gives the bots whose state has ended with its steps.
    fn decide_inside(&mut self, plan: &DecisionPlan, all: Bots) -> Bots {
        let (mut ended, mut rest) = (Bots::default(), all);
        if self.program.levels.len() > 1 {
            rest = rest & self.around.kept.with(plan.finished, finished::NO);
            while let Some((index, mut bots)) = self.next_state(plan.state, &mut rest) {
                for &level in index.iter().flat_map(|&index| &self.program.states[index].inner) {
                    let due = self.due_to_decide(level, bots);
                    let RunOut { all: over, failed } = self.decide_from(level, bots, due);
                    index.into_iter().for_each(|index| self.finish(index, [over - failed, failed, Bots::default()]));
                    (ended, bots) = (ended | over, bots - over);
                }
            }
        }
        ended
    }

    /// Also gives the bots that have entered a state.
    fn decide_level(&mut self, level: usize, all: Bots, due: Bots, ended: Bots) -> (RunOut, Bots) {
        let (plan, moment) = (&self.program.levels[level], self.around.moment);
        if !ended.is_empty() {
            self.around.kept.count(ended - due, plan.decisions);
            self.mark_stale(ended);
        }
        let answers = &self.around.shared.answers;
        let (mut answered, is_asking) = (Bots::default(), (answers.lines, answers.ways) != (0, 0));
        if plan.claims.is_some() || self.program.orders.is_some() || self.program.levels.len() > 1 || is_asking {
            let kept = &self.around.kept;
            let is_granted = plan.claims.map_or(Bots::default(), |claims| kept.having(claims.granted));
            let has_news = kept.having(plan.must_decide) | is_granted;
            answered = (all & has_news).filter(|bot| plan.lock(self.program, kept.view(bot), moment).is_none());
        }
        let free = due | ended | answered;
        if free.is_empty() && plan.interrupts.is_none() && plan.claims.is_none() {
            return Default::default();
        }
        let [mut interrupting, mut entering] = std::mem::take(self.states);
        let weighed = free | self.interruptions(plan, all, free, &mut interrupting);
        let mut waiting = Bots::default();
        if !weighed.is_empty() {
            self.run(plan.weights, weighed);
            waiting = self.put_off(weighed);
            self.around.kept.uncount(waiting & (due | ended), plan.decisions);
            self.around.kept.fill(waiting & free, plan.must_decide, 1.0);
        }
        let (mut decided, mut changing, mut run_out) = (Bots::default(), Bots::default(), RunOut::default());
        for (lane, bot) in weighed.iter().enumerate().filter(|&(_, bot)| !waiting.contains(bot)) {
            let Some(choice) = self.choose(plan, bot, lane, free.contains(bot), &interrupting) else { continue };
            decided.insert(bot);
            if plan.is_sequence && choice.state.is_none() {
                let last = self.around.kept[(bot, plan.finished)];
                run_out.all.insert(bot);
                // With no step allowed at all, it has not done what it is for.
                run_out.failed.insert_if(bot, last != finished::ENDED);
            }
            if self.apply(level, bot, lane, &choice) {
                changing.insert(bot);
                entering.resize(plan.states.len() + 1, Bots::default());
                entering[choice.state.and_then(|state| plan.states.binary_search(&state).ok()).map_or(0, |at| at + 1)]
                    .insert(bot);
            }
        }
        if let Some(claims) = plan.claims {
            (claims.granted..).take(claim::WIDTH).for_each(|slot| self.around.kept.fill(all, slot, 0.0));
        }
        self.around.kept.count(decided - free, plan.decisions);
        let mut leaving = changing.filter(|bot| self.around.kept[(bot, plan.finished)] == finished::NO);
        while let Some((index, bots)) = self.next_state(plan.state, &mut leaving) {
            index.into_iter().for_each(|index| self.leave(index, bots, Ending::Interrupted { is_resumable: false }));
        }
        for (at, bots) in entering.drain(..).enumerate().filter(|(_, bots)| !bots.is_empty()) {
            self.enter(plan, at.checked_sub(1).map(|at| plan.states[at]), bots);
        }
        *self.states = [interrupting, entering];
        if let Some((stage, timer)) = plan.timer.as_ref().filter(|_| !decided.is_empty()) {
            let timed = decided & self.around.kept.due(timer, moment);
            self.around.kept.count(timed, timer.count);
            if !timed.is_empty() {
                self.run(*stage, timed);
                self.restart(timer, timed, timed);
            }
        }
        (run_out, changing)
    }

    /// Gives the bots whose state is over as of this step.
    fn finish_states(&mut self, plan: &DecisionPlan, all: Bots) -> Bots {
        let mut ended = Bots::default();
        if !plan.has_endings {
            return ended;
        }
        let mut rest = all & self.around.kept.with(plan.finished, finished::NO);
        while let Some((index, bots)) = self.next_state(plan.state, &mut rest) {
            let Some((index, state)) = index.map(|index| (index, &self.program.states[index])) else { continue };
            if state.can_end() {
                let endings = self.endings(plan, state, bots);
                self.finish(index, endings);
                ended = endings.into_iter().fold(ended, |all, some| all | some);
            }
        }
        ended
    }

    /// Those for which the state has succeeded, has failed, and has lost its point.
    fn endings(&mut self, plan: &DecisionPlan, state: &StatePlan, bots: Bots) -> [Bots; 3] {
        let (kept, moment, program) = (&self.around.kept, self.around.moment, self.program);
        let mut broken = state.claim.zip(plan.claims).map_or(Bots::default(), |((needed, _), claims)| {
            let is_held = |bot| kept[(bot, claims.held)] == program.claims[needed].code;
            bots.filter(|bot| !is_held(bot) || claim::has_lost_its_subject(kept.view(bot), claims.held))
        });
        if let Some((obeyed, orders)) = state.obeyed.zip(program.orders.as_ref()) {
            broken = broken | bots.filter(|bot| kept[(bot, obeyed)] != kept[(bot, orders.first + order::NUMBER)]);
        }
        broken = broken.filter(|bot| kept[(bot, plan.forced)] != HELD);
        let bots = bots - broken;
        let (mut over, mut failed) =
            (bots.filter(|bot| state.lasts && moment.is_due(kept.clock(bot, plan.ends))), Bots::default());
        if !state.awaits.is_empty() {
            let statuses =
                || state.awaits.iter().filter_map(|&group| program.action_groups[group].progress).map(|it| it.status);
            let done = statuses().fold(bots, |done, slot| done & kept.with(slot, status::SUCCEEDED));
            let refused = statuses().fold(Bots::default(), |any, slot| any | kept.with(slot, status::FAILED));
            (over, failed) = (done, (over | bots & refused) - done);
        }
        let asked = (bots - over - failed).filter(|bot| moment.is_due(kept.clock(bot, plan.held_until)));
        if let Some(stage) = state.until.filter(|_| !asked.is_empty()) {
            self.run(stage, asked);
            let [done, lost] = [0, 1].map(|out| asked.selected(self.output(out)));
            let waiting = self.put_off(done | lost);
            over = over | (done - waiting);
            failed = failed | (lost - waiting - over);
        }
        [over, failed, broken]
    }

    /// Gives the bots that may be interrupted now, and lists for each state of the level those for which it would do so.
    fn interruptions(&mut self, plan: &DecisionPlan, all: Bots, free: Bots, interrupting: &mut Vec<Bots>) -> Bots {
        interrupting.clear();
        let Some(stage) = plan.interrupts else { return Default::default() };
        self.run(stage, all);
        let mut threatened = Bots::default();
        interrupting.resize(plan.states.len(), Bots::default());
        for (bots, &index) in interrupting.iter_mut().zip(&plan.states) {
            let state = &self.program.states[index];
            let Some((out, _)) = &state.interrupts else { continue };
            *bots = all.selected(self.output(*out));
            *bots = *bots - self.put_off(*bots);
            let is_target =
                |bot| plan.current(self.around.kept.view(bot)).is_some_and(|it| it != index && state.interrupts(it));
            threatened = threatened | (*bots - free).filter(is_target);
        }
        threatened
    }

    /// Records a choice, and says whether the bot has a state to enter.
    fn apply(&mut self, level: usize, bot: u8, lane: usize, choice: &Choice) -> bool {
        let plan = &self.program.levels[level];
        for state in plan.states.iter().map(|&index| &self.program.states[index]) {
            self.around.kept[(bot, state.last_weight)] = self.output(state.outs + 1).get(lane);
        }
        if let Some(tracer) = &mut self.tracer {
            tracer.reasons.insert(level, choice.reason);
        }
        let is_waiting = choice.reason == Reason::AwaitingClaim;
        let kept = &mut self.around.kept;
        let is_finished = kept[(bot, plan.finished)] != finished::NO;
        let changes = !is_waiting && (choice.state != plan.current(kept.view(bot)) || is_finished);
        kept[(bot, plan.decided)] = 1.0;
        kept[(bot, plan.must_decide)] = is_waiting.into();
        kept.stamp(bot, plan.decided_at, self.around.moment);
        if let Some(claims) = plan.claims {
            self.settle_claims(claims, bot, lane, choice, changes || is_finished);
        }
        changes
    }
}
