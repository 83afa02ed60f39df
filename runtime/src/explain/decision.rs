use super::Reader;
use crate::program::{DecisionPlan, StatePlan, slot};
use crate::store::ClaimKey;
use crate::trace::{Decision, Reason, State};

impl Reader<'_> {
    pub(super) fn decision(&self, plan: &DecisionPlan) -> Decision {
        let current = (self.slot(slot::STATE) as usize).checked_sub(1);
        let lock = || plan.lock(self.program, self.after.view(0), self.moment);
        let lasts = current.is_some_and(|current| self.program.states[current].lasts);
        Decision {
            current,
            reason: self.tracer.reason.or_else(lock).unwrap_or(Reason::NotDue),
            decided: self.slot(slot::DECIDED) != 0.0,
            decided_at: self.tick_of(plan.decided),
            entered_at: self.tick_of(plan.entered),
            time_in_state: current.map_or(0.0, |_| self.moment.since(self.after.clocks[plan.entered.0 as usize])),
            ends_in: self.time_until(plan.ends).filter(|_| lasts),
            next_in: plan.timer.as_ref().and_then(|(_, timer)| self.time_until(timer.deadline)),
            margin: self.number(plan.weights, plan.margin_node),
            is_random: plan.roll.is_some(),
            states: self.program.states.iter().map(|state| self.state(plan, state)).collect(),
        }
    }

    fn state(&self, plan: &DecisionPlan, state: &StatePlan) -> State {
        let claim = state.claim.map(|index| &self.program.claims[index]);
        let is_claim_full = claim.zip(plan.claims).is_some_and(|(claim, slots)| {
            let [entity, x, y, team, room] = claim.watched.map(|node| self.number(plan.weights, node));
            let holders = self.shared.claims.holders(ClaimKey::new([claim.code, entity, x, y, team]), self.row);
            self.slot(slots.held) != claim.code && holders as f32 + 1.0 > room
        });
        State {
            name: state.name.clone(),
            place: state.span.place(),
            weight: self.slot(state.last_weight),
            live_weight: self.number(plan.weights, state.live_weight),
            formula: self.formula(plan.weights, &state.weight_note),
            conditions: self.formulas(plan.weights, &state.conditions),
            cooldown: self.time_until(state.ready).unwrap_or(0.0),
            claim: claim.map(|claim| claim.name.clone()),
            is_claim_full,
            only_follows: state.only_follows,
            then: state.then.map(|next| self.program.states[next].name.clone()),
        }
    }
}
