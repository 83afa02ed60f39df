use glam::Vec2;

use super::{Batch, Bots};
use crate::graph::flag;
use crate::nav::{Journey, Order, Outcome, Work};
use crate::program::{slot, way};

/// Within this, no length or its square overflows.
const FURTHEST: f32 = 1e15;
/// Seconds after which the game is asked for a route again, since its world may have changed.
const ASK_AGAIN: f32 = 1.0;

impl Batch<'_> {
    /// Takes each bot's journey a step on, and tells the term where it now leads.
    pub(super) fn follow(&mut self, index: usize, bots: Bots) {
        let plan = &self.program.journeys[index];
        self.run(plan.stage, bots);
        let (shared, moment, tape) = (self.around.shared, self.around.moment, self.tape);
        let allowance = shared.planning_budget() / shared.travellers.max(1) as Work;
        let [is_in_use, x, y, clearance, every] = [0, 1, 2, 3, 4].map(|out| self.machine.output(tape, out));
        for (lane, bot) in bots.iter().enumerate() {
            let (row, goal, kept) = (self.around.row(bot), Vec2::new(x.get(lane), y.get(lane)), &mut self.around.kept);
            let (at, clearance, dt) = (shared.entities.position(row), clearance.get(lane), kept[(bot, slot::DT)]);
            let (journey, mut told) = (kept.journey(bot, index), [0.0; way::WIDTH]);
            if is_in_use.get(lane) > 0.0
                && goal.length_squared() + at.length_squared() + clearance * clearance < FURTHEST * FURTHEST
            {
                let stride = shared.entities.velocity(row).length() * dt;
                let asks_game = shared.answers.ways > 0;
                let weighed_every = if asks_game { Some(ASK_AGAIN) } else { plan.cost.map(|_| every.get(lane)) };
                journey.follow(
                    &shared.level,
                    &Order { at, goal, clearance, stride, weighed_every, asks_game, moment, allowance },
                );
                let (step, left, outcome) = (journey.step(), journey.left(at).unwrap_or(-1.0), journey.outcome());
                let place = if outcome == Outcome::EndsBeside { journey.end().unwrap_or(goal) } else { goal };
                let (has_step, step, is_short) =
                    (flag(step.is_some()), step.unwrap_or(at), flag(outcome != Outcome::Arrives));
                told = [has_step, step.x, step.y, left, is_short, place.x, place.y, goal.x, goal.y];
            } else {
                (*journey, told[way::LEFT as usize]) = (Journey::default(), -1.0);
            }
            kept.write(bot, plan.slot, told);
        }
    }
}
