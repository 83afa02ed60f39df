use super::Reader;
use crate::program::{DecisionPlan, StatePlan, order};
use crate::store::ClaimKey;
use crate::trace::{Decision, Order, Reason, State};

impl Reader<'_> {
    pub(super) fn decision(&self, level: usize) -> Decision {
        let (plan, bot) = (&self.program.levels[level], self.after.view(0));
        let current = plan.current(bot);
        let lasts = current.is_some_and(|current| self.program.states[current].lasts);
        let is_active = plan.owner.is_none_or(|owner| self.program.is_in(owner, bot));
        let reason = self.tracer.reasons.get(&level).copied().or_else(|| plan.lock(self.program, bot, self.moment));
        Decision {
            name: plan.name.clone(),
            inside: plan.owner.map(|owner| self.program.states[owner].name.clone()),
            is_sequence: plan.is_sequence,
            is_track: !plan.steers,
            current: plan.states.iter().position(|&state| Some(state) == current),
            reason: if is_active { reason.unwrap_or(Reason::NotDue) } else { Reason::Outside },
            decided: self.slot(plan.decided) != 0.0,
            decided_at: self.tick_of(plan.decided_at),
            entered_at: self.tick_of(plan.entered),
            time_in_state: current.map_or(0.0, |_| self.moment.since(self.after.clocks[plan.entered.0 as usize])),
            ends_in: self.time_until(plan.ends).filter(|_| lasts),
            next_in: plan.timer.as_ref().and_then(|(_, timer)| self.time_until(timer.deadline)),
            margin: self.number(plan.weights, plan.margin_node),
            is_random: plan.roll.is_some(),
            states: plan.states.iter().map(|&state| self.state(plan, &self.program.states[state])).collect(),
        }
    }

    fn state(&self, plan: &DecisionPlan, state: &StatePlan) -> State {
        let claim = state.claim.map(|(index, outs)| (&self.program.claims[index], outs));
        let is_claim_full = claim.zip(plan.claims).is_some_and(|((claim, outs), slots)| {
            let [entity, x, y, team, room] = outs.watched.map(|node| self.number(plan.weights, node));
            let holders = self.shared.claims.holders(ClaimKey::new([claim.code, entity, x, y, team]), self.row);
            self.slot(slots.held) != claim.code && holders as f32 + 1.0 > room
        });
        let followers: Vec<String> =
            state.then.iter().map(|&(next, _)| self.program.states[next].name.clone()).collect();
        let [until, fails_when] =
            state.endings.each_ref().map(|notes| state.until.map_or(Vec::new(), |it| self.formulas(it, notes)));
        let awaited = state.awaits.iter().map(|&group| &self.program.action_groups[group]);
        State {
            name: state.name.clone(),
            place: state.span.place(),
            weight: self.slot(state.last_weight),
            live_weight: self.number(plan.weights, state.live_weight),
            formula: self.formula(plan.weights, &state.weight_note),
            conditions: self.formulas(plan.weights, &state.conditions),
            cooldown: self.time_until(state.ready).unwrap_or(0.0),
            claim: claim.map(|(claim, _)| claim.name.clone()),
            is_claim_full,
            only_follows: state.only_follows,
            then: followers.first().cloned(),
            followers,
            until,
            fails_when,
            awaits: awaited.flat_map(|group| &group.actions).map(|action| action.name.clone()).collect(),
            runs_left: state.runs_left.map(|slot| self.slot(slot) as u32),
        }
    }

    pub(super) fn orders(&self) -> Vec<Order> {
        let Some(plan) = &self.program.orders else { return Vec::new() };
        let order = |start| {
            let kind = plan.kinds.iter().find(|kind| kind.code == self.slot(start + order::CODE))?;
            let value = |(name, kind, at): &(String, _, _)| {
                (name.clone(), self.shared.decode(self.program, *kind, &self.after.slots[(start + at) as usize..]))
            };
            let (number, values) = (self.slot(start + order::NUMBER) as u32, kind.values.iter().map(value).collect());
            Some(Order { name: kind.name.clone(), number, values })
        };
        (plan.first..).step_by(plan.width).take(order::MAX_QUEUED).filter_map(order).collect()
    }
}
