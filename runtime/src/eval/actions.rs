use super::{Batch, Bots};
use crate::Event;
use crate::graph::greater;
use crate::program::{ActionGroupPlan, ActionPlan, slot};

impl Batch<'_> {
    pub(super) fn act(&mut self, all: Bots) {
        for group in &self.program.action_groups {
            let (kept, moment) = (&self.around.kept, self.around.moment);
            let mut able =
                (all & kept.past(group.ready, moment)).filter(|bot| group.during[kept[(bot, slot::STATE)] as usize]);
            if let Some(stage) = group.luck.filter(|_| !able.is_empty()) {
                self.run(stage, able);
                able = able.selected(self.output(stage, 0));
            }
            if able.is_empty() {
                continue;
            }
            self.run(group.stage, able);
            let firing = able.selected(self.output(group.stage, group.choice));
            if firing.is_empty() {
                continue;
            }
            for (lane, bot) in able.iter().enumerate().filter(|&(_, bot)| firing.contains(bot)) {
                let choice = self.output(group.stage, group.choice).get(lane);
                self.around.kept[(bot, group.fired)] = choice;
                self.fire(group, &group.actions[choice as usize - 1], bot, lane);
            }
            self.around.kept.count(firing, group.count);
            let fired = |batch: &Self, index: usize| {
                firing.filter(|bot| batch.around.kept[(bot, group.fired)] as usize == index + 1)
            };
            for (index, action) in group.actions.iter().enumerate() {
                self.assign(&action.assignments, group.stage, able, fired(self, index));
            }
            for (index, action) in group.actions.iter().enumerate() {
                self.settle(&action.assignments, fired(self, index));
            }
        }
    }

    fn fire(&mut self, group: &ActionGroupPlan, action: &ActionPlan, bot: u8, lane: usize) {
        let (moment, cooldown) = (self.around.moment, self.output(group.stage, group.cooldown).get(lane));
        let kept = &mut self.around.kept;
        for part in 0..2 {
            kept.set_clock(bot, group.undo.0 + part, kept.clock(bot, action.fired.0 + part));
        }
        kept.stamp(bot, action.fired, moment);
        kept.set_clock(bot, group.ready, moment.next_deadline(kept.clock(bot, group.ready), cooldown));

        if let Some((name, first)) = &action.shout {
            let [range, value, has_place, x, y] = self.outputs(group.stage, *first, lane);
            let (entities, row) = (&self.around.shared.entities, self.around.row(bot));
            self.outbox.shouts.push(Event {
                name: name.clone(),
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
