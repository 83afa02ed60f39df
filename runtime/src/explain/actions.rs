use super::Reader;
use crate::program::{ActionGroupPlan, ActionPlan, slot};
use crate::trace::{Action, Outcome};

impl Reader<'_> {
    pub(super) fn actions(&self, group: &ActionGroupPlan) -> Vec<Action> {
        group.actions.iter().enumerate().map(|(index, plan)| self.action(group, plan, index)).collect()
    }

    fn action(&self, group: &ActionGroupPlan, plan: &ActionPlan, index: usize) -> Action {
        let conditions =
            [self.formulas(group.stage, &group.conditions), self.formulas(group.stage, &plan.conditions)].concat();
        let cooldown = self.moment.until(self.before.clocks[group.ready as usize]);
        let stops = [
            (self.slot(group.fired) as usize == index + 1, Outcome::Fired),
            (!group.during[self.slot(slot::STATE) as usize], Outcome::WrongState),
            (cooldown > 0.0, Outcome::CoolingDown),
            (conditions.iter().any(|condition| !condition.value.is_true()), Outcome::ConditionFailed),
            (self.number(group.stage, group.is_lucky) == 0.0, Outcome::Unlucky),
        ];
        Action {
            name: plan.name.clone(),
            place: plan.span.place(),
            group: group.name.clone(),
            outcome: stops.into_iter().find(|&(applies, _)| applies).map_or(Outcome::NotPicked, |(_, outcome)| outcome),
            conditions,
            chance: self.value(group.stage, &group.chance).number(),
            cooldown,
            fired_at: self.tick_of(plan.fired),
            payload: plan.payload.iter().map(|(note, _)| self.formula(group.stage, note)).collect(),
        }
    }
}
