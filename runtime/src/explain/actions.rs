use super::Reader;
use crate::program::{ActionGroupPlan, ActionPlan, status};
use crate::trace::{Action, Outcome};

impl Reader<'_> {
    pub(super) fn actions(&self, index: usize) -> Vec<Action> {
        let (group, is_in_season) = (&self.program.action_groups[index], self.tracer.in_season.contains(&index));
        group.actions.iter().enumerate().map(|(index, plan)| self.action(group, plan, index, is_in_season)).collect()
    }

    fn action(&self, group: &ActionGroupPlan, plan: &ActionPlan, index: usize, is_in_season: bool) -> Action {
        let conditions =
            [self.formulas(group.stage, &group.conditions), self.formulas(group.stage, &plan.conditions)].concat();
        let cooldown = self.moment.until(self.before.clocks[group.ready as usize]);
        let is_during =
            group.during.is_empty() || group.during.iter().any(|&state| self.program.is_in(state, self.after.view(0)));
        let is_on_visits = !group.on_enter.is_empty() || !group.on_exit.is_empty();
        let progress = group.progress.filter(|it| group.takes_time && self.slot(it.member) as usize == index + 1);
        let names = |states: &[usize]| states.iter().map(|&state| self.program.states[state].name.clone()).collect();
        let stops = [
            (self.slot(group.fired) as usize == index + 1, Outcome::Fired),
            (progress.is_some_and(|it| self.slot(it.status) == status::RUNNING), Outcome::Running),
            (progress.is_some_and(|it| self.slot(it.cancelled) != 0.0), Outcome::Cancelled),
            (!is_during, Outcome::WrongState),
            (is_on_visits && !is_in_season, Outcome::NotCalledFor),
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
            on_enter: names(&group.on_enter),
            on_exit: names(&group.on_exit),
            chance: self.value(group.stage, &group.chance).number(),
            cooldown,
            fired_at: self.tick_of(plan.fired),
            payload: plan.payload.iter().map(|(note, _)| self.formula(group.stage, note)).collect(),
        }
    }
}
