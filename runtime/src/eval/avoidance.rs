//! Gathers what is round each bot that avoids, and writes back what it is allowed.

use glam::Vec2;

use super::{Batch, Bots};
use crate::clock::seconds;
use crate::crowd::{Habit, MOST_OTHERS, MOST_WALLS, Mover, Other, Passage, Stance, Vicinity};
use crate::graph::{Column, Slot, greater, lesser};
use crate::hashing::{mix, unit};
use crate::program::{AvoidancePlan, avoiding, marching, slot};
use crate::space::{Contact, Level, WALKING};
use crate::store::Row;
use crate::tape::{Emitted, LANES, Sink, row_of};
use crate::trace::Avoidance;

#[derive(Default)]
pub(super) struct Crowding {
    /// What each bot's sense found.
    found: Vec<Vec<Row>>,
    movers: Vec<(u8, Mover)>,
    round: Vicinity,
}

impl Sink for Crowding {
    fn start_again(&mut self) {
        self.found.iter_mut().for_each(Vec::clear);
    }

    fn take(&mut self, emitted: &Emitted) {
        let entities = emitted.column(0);
        emitted.lanes().for_each(|(lane, bot)| self.found[usize::from(bot)].push(row_of(entities.get(lane)) as Row));
    }
}

/// Once there are `most`, a new one takes the place of the furthest.
#[inline]
fn keep_nearest<T>(kept: &mut Vec<T>, most: usize, new: T, gap: impl Fn(&T) -> f32) {
    if kept.len() < most {
        return kept.push(new);
    }
    let furthest = kept.iter_mut().reduce(|a, b| if gap(b) > gap(a) { b } else { a });
    if let Some(furthest) = furthest.filter(|it| gap(&new) < gap(it)) {
        *furthest = new;
    }
}

impl Batch<'_> {
    /// `first` is that of the slots in [`avoiding`].
    pub(super) fn avoid(&mut self, plan: &AvoidancePlan, first: Slot, bots: Bots) {
        let mut crowding = std::mem::take(self.crowding);
        crowding.found.resize(LANES, Vec::new());
        crowding.movers.clear();
        let (widest, mut moving) = (greater(plan.body_radius, self.around.shared.entities.widest()), Bots::default());
        for bot in bots.iter() {
            let Some(mover) = self.mover(plan, first, bot) else {
                self.stand_firm(first, bot);
                continue;
            };
            let habit = Habit::read(self.around.kept.view(bot).slots(first + avoiding::HABIT));
            self.around.kept[(bot, first + avoiding::RANGE)] =
                lesser(f32::MAX, mover.radius + mover.sight(&habit) + widest);
            crowding.found[usize::from(bot)].clear();
            crowding.movers.push((bot, mover));
            moving.insert(bot);
        }
        if let Some(stage) = plan.others.filter(|_| !moving.is_empty()) {
            self.run_into(stage, moving, &mut crowding);
        }
        let Crowding { found, movers, round } = &mut crowding;
        for (bot, mover) in movers.iter() {
            let kept = self.around.kept.view(*bot);
            let (mut stance, mut habit) =
                (Stance::read(kept.slots(first)), Habit::read(kept.slots(first + avoiding::HABIT)));
            self.list_others(
                *bot,
                mover,
                (mover.sight(&habit), plan.body_radius),
                &found[usize::from(*bot)],
                &mut round.others,
            );
            list_walls(&self.around.shared.level, mover, &mut round.walls);
            let passage = mover.pass(round, &mut stance, &mut habit);
            let (shown, own) = (stance.numbers(), habit.numbers());
            if !(shown.iter().sum::<f32>() + own.iter().sum::<f32>()).is_finite() {
                self.stand_firm(first, *bot);
                continue;
            }
            self.around.kept.write(*bot, first, shown);
            self.around.kept.write(*bot, first + avoiding::HABIT, own);
            self.around.kept.write(*bot, first + avoiding::ROOM, passage.room.to_array());
            self.take_passage(*bot, plan, mover, passage.allowed);
            if let Some(tracer) = &mut self.tracer {
                tracer.avoidance = Some(account(mover, &passage, &round.others, &habit));
            }
        }
        *self.crowding = crowding;
        if let Some(stage) = plan.driving.filter(|_| !moving.is_empty()) {
            self.run(stage, moving);
            for bot in moving.iter() {
                let velocity: [f32; 2] = self.around.kept.view(bot).slots(slot::VELOCITY);
                self.around.kept.write(bot, first + avoiding::ALLOWED, velocity);
            }
        }
    }

    /// Tells others that this one will not make way.
    pub(super) fn stand_firm(&mut self, first: Slot, bot: u8) {
        self.around.kept.write(bot, first, [0.0; Stance::WIDTH + Habit::WIDTH]);
    }

    /// `None` for one that is not to avoid anything in this step.
    fn mover(&mut self, plan: &AvoidancePlan, first: Slot, bot: u8) -> Option<Mover> {
        let journey = (self.around.kept[(bot, slot::JOURNEY)] as usize).checked_sub(1);
        let is_crossing = journey.is_some_and(|index| self.around.kept.journey(bot, index).is_crossing());
        let (kept, entities, row) = (self.around.kept.view(bot), &self.around.shared.entities, self.around.row(bot));
        let [is_on, x, y, top_speed, acceleration, look_ahead, margin, priority] = kept.slots(first + avoiding::ASKED);
        if is_crossing || !(is_on > 0.0 && top_speed > 0.0) {
            return None;
        }
        let (at, radius) = (entities.position(row), entities.get(Column::RADIUS, row));
        let radius = if radius > 0.0 { radius } else { plan.body_radius };
        let [has_goal, goal_x, goal_y] = kept.slots(slot::DESTINATION);
        let (goal, route_left) = (Vec2::new(goal_x, goal_y), journey.map_or(0.0, |_| kept.slot(slot::JOURNEY + 1)));
        // A place in a formation moves on.
        let post = self.program.formation.filter(|first| kept.slot(first + marching::HAS_POST) > 0.0);
        let post_speed = post.map(|first| Vec2::from(kept.slots(first + marching::POST_VELOCITY)).length());
        let left = post_speed.map_or(greater(at.distance(goal), route_left), |speed| at.distance(goal) + 2.0 * speed);
        let is_held_in_file = |first: Slot| {
            let [wants, has_post, pace] =
                [marching::WANTS, marching::HAS_POST, marching::PACE].map(|it| kept.slot(first + it));
            wants > 0.0 && has_post == 0.0 && pace == 0.0
        };
        let luck = self.around.luck(bot);
        let spell = (seconds(self.around.moment.now) / 4.0 + unit(luck)) as u64;
        Some(Mover {
            at,
            radius,
            velocity: entities.velocity(row),
            wanted: kept.slots(slot::VELOCITY).into(),
            desired: Vec2::new(x, y),
            top_speed,
            acceleration: if acceleration > 0.0 { acceleration } else { 1e15 },
            look_ahead: if look_ahead > 0.0 { look_ahead } else { (7.0 * radius / top_speed).clamp(0.5, 2.0) },
            margin: if margin >= 0.0 { margin } else { 0.2 * radius },
            priority,
            goal: (has_goal > 0.0).then_some((goal, left)),
            is_waiting: self.program.formation.is_some_and(is_held_in_file),
            temper: unit(mix(luck, spell)),
            dt: kept.slot(slot::DT),
            nose: plan.driving.map(|_| entities.pair(Column::FACING, row).into()),
        })
    }

    fn list_others(&self, bot: u8, mover: &Mover, (sight, usual): (f32, f32), found: &[Row], others: &mut Vec<Other>) {
        let (entities, own) = (&self.around.shared.entities, self.around.row(bot));
        others.clear();
        for &row in found {
            let (offset, radius) = (entities.position(row) - mover.at, entities.get(Column::RADIUS, row));
            let (distance, radius) = (offset.length(), if radius > 0.0 { radius } else { usual });
            let gap = distance - mover.radius - radius;
            if gap < sight && row != own {
                let (id, velocity) = (entities.ids[row as usize], entities.velocity(row));
                let toward = if distance > 0.0 {
                    offset / distance
                } else {
                    -self.around.parting_direction(bot, Some(id)).normalize()
                };
                let stance = entities.stances[row as usize].as_borne_out(velocity, radius);
                keep_nearest(
                    others,
                    MOST_OTHERS,
                    Other { id, toward, distance, gap, radius, velocity, stance },
                    |it| it.gap,
                );
            }
        }
    }

    fn take_passage(&mut self, bot: u8, plan: &AvoidancePlan, mover: &Mover, allowed: Vec2) {
        if allowed == mover.wanted || plan.driving.is_some() {
            return;
        }
        let (entities, row, kept) = (&self.around.shared.entities, self.around.row(bot), &mut self.around.kept);
        let heading = allowed.normalize_or(entities.pair(Column::HEADING, row).into());
        kept.write(bot, slot::HEADING, [heading.x, heading.y, allowed.x, allowed.y]);
        if plan.faces_its_way {
            // Neither a nudge nor a step back turns it round.
            let way = if allowed.dot(mover.desired) > 0.0 { allowed + mover.desired } else { mover.desired };
            let is_clear = way.length() > 0.3 * mover.top_speed && allowed != Vec2::ZERO;
            kept.write(
                bot,
                slot::FACING,
                if is_clear { way.normalize().into() } else { entities.pair(Column::FACING, row) },
            );
        }
    }
}

fn list_walls(level: &Level, mover: &Mover, walls: &mut Vec<Contact>) {
    let (at, reach) = (mover.at, 2.0 * mover.radius + mover.stopping_gap());
    walls.clear();
    let mut add = |contact: Contact| {
        if contact.gap < reach {
            keep_nearest(walls, MOST_WALLS, contact, |it| it.gap);
        }
    };
    if !level.rim.is_well_inside(at, reach) {
        level.rim.sides().for_each(|side| add(level.rim.contact(side, at)));
    }
    level.each_edge_near(WALKING, [at; 2], reach, &mut |_, edge| {
        if edge.faces(at) {
            add(edge.capsule.contact(at));
        }
    });
}

#[cold]
fn account(mover: &Mover, passage: &Passage, others: &[Other], habit: &Habit) -> Avoidance {
    let ids = |bits: u64| others.iter().zip(0..).filter(|(_, bit)| bits >> bit & 1 == 1).map(|(it, _)| it.id).collect();
    Avoidance {
        wanted: mover.desired.into(),
        in_the_way: ids(passage.in_the_way),
        gives_way_to: ids(passage.given_way),
        is_held_by_wall: passage.is_walled,
        has_settled: habit.is_settled,
    }
}
