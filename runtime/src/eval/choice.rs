//! Which state one bot takes, given what the weights stage has just found.

use super::{Batch, Bots};
use crate::program::{ClaimOuts, ClaimSlots, DecisionPlan, claim, finished};
use crate::store::ClaimKey;
use crate::trace::Reason;

/// A claim's index, and where its level's weights stage has it.
type Needed = (usize, ClaimOuts);

pub(super) struct Choice {
    pub state: Option<usize>,
    pub reason: Reason,
    /// The claim to ask for.
    pub wanted: Option<Needed>,
}

/// How a state stands with its claim.
#[derive(Clone, Copy)]
enum Access {
    /// It needs none, or the bot has it.
    Open,
    MustAsk(Needed),
    Full(Needed),
    NoSubject,
}

struct Chooser<'b, 'a> {
    batch: &'b Batch<'a>,
    plan: &'b DecisionPlan,
    bot: u8,
    lane: usize,
    /// The state that the bot is in, unless that is over.
    current: Option<usize>,
}

impl Batch<'_> {
    /// `None` if the bot is not `is_free` to decide, and nothing interrupts it after all.
    pub(super) fn choose(
        &self,
        plan: &DecisionPlan,
        bot: u8,
        lane: usize,
        is_free: bool,
        interrupting: &[Bots],
    ) -> Option<Choice> {
        let (states, kept) = (&self.program.states, &self.around.kept);
        let (state, ending) = (plan.current(kept.view(bot)), kept[(bot, plan.finished)]);
        let chooser = Chooser { batch: self, plan, bot, lane, current: state.filter(|_| ending == finished::NO) };
        let can_take =
            |index: usize, follows| matches!(chooser.access(index, follows), Access::Open | Access::MustAsk(_));
        let can_interrupt = |index: &usize| {
            plan.states.binary_search(index).is_ok_and(|at| interrupting.get(at).is_some_and(|bots| bots.contains(bot)))
                && chooser.is_eligible(*index)
                && can_take(*index, false)
        };
        let interrupts = |by: usize, other: usize| by != other && states[by].interrupts(other);
        let is_blocked = |index: usize| {
            let rivals = &plan.states[..interrupting.len()];
            rivals.iter().any(|&by| interrupts(by, index) && !interrupts(index, by) && can_interrupt(&by))
        };

        if let Some(current) = chooser.current {
            let outranks = |by: usize| {
                !(can_interrupt(&current) && interrupts(current, by)) || chooser.weight(by) > chooser.weight(current)
            };
            let cutting_in = |index: usize| can_interrupt(&index) && interrupts(index, current) && outranks(index);
            if let Some(winner) = chooser.highest(cutting_in) {
                return Some(chooser.take(winner, Reason::Interrupted, false));
            }
        }
        if !is_free {
            return None;
        }
        let is_open = |next: &usize| !is_blocked(*next) && can_take(*next, true);
        let has_runs_left = |&it: &usize| {
            ending == finished::ENDED && states[it].runs_left.is_some_and(|slot| kept[(bot, slot)] >= 1.0)
        };
        if let Some(again) = state.filter(has_runs_left).filter(is_open) {
            return Some(chooser.take(again, Reason::Repeated, true));
        }
        let left_at = plan.left_at.map(|slot| kept[(bot, slot)]).filter(|&code| code != 0.0 && state.is_none());
        let left_at = left_at.and_then(|code| plan.states.iter().copied().find(|&it| states[it].code == code));
        if let Some(old) =
            left_at.filter(|&it| plan.is_sequence || chooser.output(states[it].outs) != 0.0).filter(is_open)
        {
            return Some(chooser.take(old, Reason::Resumed, false));
        }
        let followers = state
            .filter(|_| ending == finished::ENDED || ending == finished::FAILED)
            .map_or(&[][..], |it| &states[it].then);
        let mut followers =
            followers.iter().filter(|(_, holds)| holds.is_none_or(|out| chooser.output(out) != 0.0)).map(|it| it.0);
        let can_follow = |next: &usize| chooser.is_allowed(*next) && is_open(next);
        if let Some(next) = followers.find(can_follow) {
            return Some(chooser.take(next, Reason::Followed, true));
        } else if plan.is_sequence {
            let mut later = plan
                .states
                .iter()
                .copied()
                .filter(|&it| state.is_none() || Some(it) > state && ending == finished::ENDED);
            let none = Choice { state: None, reason: Reason::NoneAllowed, wanted: None };
            return Some(later.find(can_follow).map_or(none, |next| chooser.take(next, Reason::Followed, true)));
        }
        let is_candidate = |index: usize| chooser.is_eligible(index) && !is_blocked(index);
        let queued = chooser.pick(is_candidate).and_then(|(first, _)| {
            if let Access::Full(claim) = chooser.access(first, false) { Some(claim) } else { None }
        });
        let choice = match chooser
            .pick(|index| is_candidate(index) && !matches!(chooser.access(index, false), Access::Full(_)))
        {
            Some((winner, reason)) => chooser.take(winner, reason, false),
            None => Choice { state: None, reason: Reason::NoneAllowed, wanted: None },
        };
        Some(Choice { wanted: choice.wanted.or(queued), ..choice })
    }

    /// Whether the subject is there, its key, how many slots there are, and the bot's priority.
    fn claim_outputs(&self, (index, outs): Needed, lane: usize) -> (bool, [f32; claim::WIDTH], f32, f32) {
        let [is_there, entity, x, y, team, slots, priority] = self.outputs(outs.first, lane);
        (is_there != 0.0, [self.program.claims[index].code, entity, x, y, team, outs.subject], slots, priority)
    }

    /// `is_leaving` says whether the state that the bot was in is over.
    pub(super) fn settle_claims(
        &mut self,
        claims: ClaimSlots,
        bot: u8,
        lane: usize,
        choice: &Choice,
        is_leaving: bool,
    ) {
        let request = choice.wanted.map(|index| self.claim_outputs(index, lane));
        let kept = &mut self.around.kept;
        let (_, key, slots, priority) = request.unwrap_or_default();
        kept.write(bot, claims.wanted, key);
        (kept[(bot, claims.wanted_slots)], kept[(bot, claims.wanted_priority)]) = (slots, priority);

        let is_waiting = choice.reason == Reason::AwaitingClaim;
        let needed = choice
            .state
            .and_then(|state| self.program.states[state].claim)
            .map(|(index, _)| self.program.claims[index].code);
        if is_waiting && !is_leaving {
            return;
        }
        let held = kept[(bot, claims.held)];
        if let Some(released) = self.program.claims.iter().find(|other| other.code == held) {
            kept.set_clock(bot, released.last_held, self.around.moment.now);
        }
        if !is_waiting && needed == Some(kept[(bot, claims.granted)]) {
            kept.write(bot, claims.held, kept.view(bot).slots::<{ claim::WIDTH }>(claims.granted));
        } else if is_waiting || needed != Some(held) {
            kept.write(bot, claims.held, [0.0; claim::WIDTH]);
        }
    }
}

impl Chooser<'_, '_> {
    fn output(&self, out: usize) -> f32 {
        self.batch.output(out).get(self.lane)
    }

    fn weight(&self, index: usize) -> f32 {
        self.output(self.batch.program.states[index].outs + 1)
    }

    /// Whether its `when` holds and it is not cooling down.
    fn is_allowed(&self, index: usize) -> bool {
        let (state, around) = (&self.batch.program.states[index], &self.batch.around);
        self.output(state.outs) != 0.0 && around.moment.is_due(around.kept.clock(self.bot, state.ready))
    }

    fn is_eligible(&self, index: usize) -> bool {
        self.weight(index) > 0.0 && self.is_allowed(index) && !matches!(self.access(index, false), Access::NoSubject)
    }

    /// A claim passes from a state that is over only to the one that follows it.
    fn access(&self, index: usize, follows: bool) -> Access {
        let (batch, bot) = (self.batch, self.bot);
        let (Some(needed), Some(claims)) = (batch.program.states[index].claim, self.plan.claims) else {
            return Access::Open;
        };
        let (is_there, key, slots, _) = batch.claim_outputs(needed, self.lane);
        let own = batch.around.kept.view(bot);
        let has = |first| own.slot(first) == key[0] && !claim::has_lost_its_subject(own, first);
        if has(claims.granted) || (has(claims.held) && (follows || self.current.is_some())) {
            return Access::Open;
        }
        let Some(key) = ClaimKey::stored(key).filter(|_| is_there) else { return Access::NoSubject };
        let holders = batch.around.shared.claims.holders(key, batch.around.row(bot));
        if holders as f32 + 1.0 <= slots { Access::MustAsk(needed) } else { Access::Full(needed) }
    }

    fn take(&self, state: usize, reason: Reason, follows: bool) -> Choice {
        match self.access(state, follows) {
            Access::MustAsk(claim) => Choice { state: Some(state), reason: Reason::AwaitingClaim, wanted: Some(claim) },
            _ => Choice { state: Some(state), reason, wanted: None },
        }
    }

    /// A tie goes to the earlier.
    fn highest(&self, is_candidate: impl Fn(usize) -> bool) -> Option<usize> {
        let candidates = self.plan.states.iter().copied().filter(|&index| is_candidate(index));
        candidates.reduce(|best, other| if self.weight(other) > self.weight(best) { other } else { best })
    }

    fn pick(&self, is_candidate: impl Fn(usize) -> bool) -> Option<(usize, Reason)> {
        if let Some(roll) = self.plan.roll {
            let candidates = || self.plan.states.iter().copied().filter(|&index| is_candidate(index));
            let mut left = self.output(roll) * candidates().fold(0.0, |total, index| total + self.weight(index));
            let is_hit = |&index: &usize| {
                left -= self.weight(index);
                left < 0.0
            };
            return Some((candidates().find(is_hit).or_else(|| candidates().next_back())?, Reason::Won));
        }
        let (best, margin) = (self.highest(&is_candidate)?, self.output(self.plan.margin));
        let holds_on = |&current: &usize| {
            current != best
                && margin > 0.0
                && is_candidate(current)
                && self.weight(best) <= self.weight(current) + margin
        };
        Some(self.current.filter(holds_on).map_or((best, Reason::Won), |current| (current, Reason::KeptByMargin)))
    }
}
