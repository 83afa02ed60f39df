use super::{Batch, Bots, GivenOrder};
use crate::Event;
use crate::clock::Nanos;
use crate::graph::greater;
use crate::program::{ActionGroupPlan, status};

impl Batch<'_> {
    /// Those that may try a group of actions, given luck.
    pub(super) fn able_to_act(&mut self, index: usize, all: Bots) -> Bots {
        let group = &self.program.action_groups[index];
        let in_season = self.in_season(group, all);
        if in_season.is_empty() {
            return in_season;
        } else if let Some(tracer) = &mut self.tracer {
            tracer.in_season.push(index);
        }
        let able = in_season & self.around.kept.past(group.ready, self.around.moment);
        group.progress.map_or(able, |progress| able - self.around.kept.with(progress.status, status::RUNNING))
    }

    pub(super) fn attempt(&mut self, index: usize, able: Bots) {
        if able.is_empty() {
            return;
        }
        let group = &self.program.action_groups[index];
        self.run(group.stage, able);
        let mut firing = able.selected(self.output(group.choice));
        if group.on_enter.is_empty() && group.on_exit.is_empty() {
            firing = firing - self.put_off(firing);
        }
        if firing.is_empty() {
            return;
        }
        for (lane, bot) in able.iter().enumerate().filter(|&(_, bot)| firing.contains(bot)) {
            let choice = self.output(group.choice).get(lane);
            self.around.kept[(bot, group.fired)] = choice;
            self.fire(index, choice as usize - 1, bot, lane);
        }
        self.around.kept.count(firing, group.count);
        let fired = |batch: &Self, index: usize| {
            firing.filter(|bot| batch.around.kept[(bot, group.fired)] as usize == index + 1)
        };
        for (index, action) in group.actions.iter().enumerate() {
            self.assign(&action.assignments, able, fired(self, index));
        }
        for (index, action) in group.actions.iter().enumerate() {
            self.settle(&action.assignments, fired(self, index));
        }
        if group.progress.is_some() {
            self.mark_stale(firing);
        }
    }

    /// The bots whose states let it fire in this step. An attempt whose state is over is cancelled.
    fn in_season(&mut self, group: &ActionGroupPlan, all: Bots) -> Bots {
        let during = group
            .during
            .iter()
            .map(|&state| self.in_state(state))
            .reduce(|one, other| one | other)
            .map_or(all, |it| it & all);
        if !group.during.is_empty() {
            self.cancel(group, all - during);
        }
        if group.on_enter.is_empty() && group.on_exit.is_empty() {
            return during;
        }
        let visits = self
            .progress
            .visits
            .iter()
            .filter(|it| if it.is_entry { &group.on_enter } else { &group.on_exit }.contains(&it.state));
        // A state that was left again within the step has nothing left to do.
        let visits = visits.map(|it| if it.is_entry { it.bots & self.in_state(it.state) } else { it.bots });
        let called = visits.fold(Bots::default(), |one, other| one | other);
        if let Some(progress) = group.progress.filter(|_| !called.is_empty()) {
            // Unless it fires, a state that waits for it must not take an earlier outcome for its own.
            self.cancel(group, called);
            self.around.kept.fill(called, progress.status, status::FAILED);
            self.mark_stale(called);
        }
        called & during
    }

    pub(super) fn cancel(&mut self, group: &ActionGroupPlan, bots: Bots) {
        let Some(progress) = group.progress else { return };
        let (running, kept) = (bots & self.around.kept.with(progress.status, status::RUNNING), &mut self.around.kept);
        for bot in running.iter() {
            (kept[(bot, progress.status)], kept[(bot, progress.cancelled)]) =
                (status::FAILED, kept[(bot, progress.member)]);
            kept.set_clock(bot, progress.cancelled_attempt, kept.clock(bot, progress.attempt));
        }
        self.mark_stale(running);
    }

    fn fire(&mut self, index: usize, member: usize, bot: u8, lane: usize) {
        let group = &self.program.action_groups[index];
        let action = &group.actions[member];
        let (moment, cooldown) = (self.around.moment, self.output(group.cooldown).get(lane));
        let kept = &mut self.around.kept;
        for part in 0..2 {
            kept.set_clock(bot, group.undo.0 + part, kept.clock(bot, action.fired.0 + part));
        }
        kept.stamp(bot, action.fired, moment);
        kept.set_clock(bot, group.ready, moment.next_deadline(kept.clock(bot, group.ready), cooldown));
        if let Some(progress) = group.progress {
            kept[(bot, progress.status)] = if group.takes_time { status::RUNNING } else { status::SUCCEEDED };
            kept[(bot, progress.member)] = member as f32 + 1.0;
            kept.set_clock(bot, progress.attempt, moment.tick as Nanos);
        }
        if let Some(order) = &action.order {
            let [to, within] = self.outputs(order.outs, lane);
            self.outbox.orders.push(GivenOrder {
                giver: self.around.id(bot),
                group: index,
                to: self.around.shared.entities.id_of(to),
                within,
            });
        }
        if let Some((name, first)) = &action.shout {
            let [range, value, has_place, x, y] = self.outputs(*first, lane);
            let (entities, row) = (&self.around.shared.entities, self.around.row(bot));
            let mut own_name = self.outbox.spare_names.pop().unwrap_or_default();
            own_name.clone_from(name);
            self.outbox.shouts.push(Event {
                name: own_name,
                position: entities.position(row).into(),
                range: greater(0.0, range),
                source: Some(self.around.id(bot)),
                team: entities.team(row),
                value,
                place: (has_place != 0.0).then_some([x, y]),
                ..Default::default()
            });
        }
    }
}
