//! One step of those who march together.

use glam::Vec2;

use super::{Member, dealing, filing};
use crate::clock::Moment;
use crate::graph::{Column, flag, greater, lesser};
use crate::program::marching::*;
use crate::store::{Row, Shared};
use crate::tape::row_of;

/// Shares of the slowest member's top speed: the band's own, which leaves some for catching up, and that of a wing as it wheels.
const MARCHING: f32 = 0.9;
const WHEELING: f32 = 0.5;
/// It never waits altogether, as a member may be stuck for good.
const LEAST_PACE: f32 = 0.2;
/// The cosine of the sharpest turn that it wheels through. For a sharper one, it faces about and deals its places again.
const ABOUT_TURN: f32 = -0.4;
/// Seconds at rest, or else all but in place.
const FORMED_AFTER: f32 = 0.3;
const NEAR_ENOUGH_AFTER: f32 = 6.0;

pub(super) struct Band<'a> {
    /// In the order of their places.
    members: &'a mut [Member],
    shared: &'a Shared,
    dt: f32,
    /// Where it will be, and its velocity.
    leader: Option<(Vec2, Vec2)>,
    anchor: Vec2,
    ahead: Vec2,
    spacing: f32,
    slowest: f32,
    /// How far the shape reaches to either side.
    breadth: f32,
}

/// A unit vector, turned toward another by at most a small angle.
fn turned(from: Vec2, to: Vec2, most: f32) -> Vec2 {
    if from.distance(to) <= most {
        to
    } else {
        (from + from.perp() * most.copysign(from.perp_dot(to))).normalize_or(to)
    }
}

impl<'a> Band<'a> {
    pub fn step(members: &'a mut [Member], shared: &'a Shared, moment: Moment) {
        let spacing = members.iter().map(|it| greater(it.get(SPACING), 2.0 * it.radius)).fold(0.0, greater);
        members.iter_mut().for_each(|member| member.set(COMMON_SPACING, spacing));
        if renumber(members) {
            return;
        }
        let (entities, first, dt) = (&shared.entities, &members[0], moment.dt);
        let leader = Some(row_of(first.get(LEADER)) as Row).filter(|&row| entities.is_alive(row));
        let facing = leader.map_or(Vec2::X, |row| entities.pair(Column::FACING, row).into());
        let mut band = Self {
            leader: leader.map(|row| (entities.position(row) + entities.velocity(row) * dt, entities.velocity(row))),
            anchor: first.pair(ANCHOR),
            ahead: first.pair(AHEAD),
            spacing,
            slowest: members.iter().map(|it| it.get(TOP_SPEED)).fold(f32::MAX, lesser),
            breadth: members.iter().map(|it| it.get(OFFSET + 1).abs()).fold(0.0, greater),
            members,
            shared,
            dt,
        };
        band.arrange(facing, moment.tick as usize);
        band.advance();
    }

    /// The end of the way, once the guide is so near it that the shape is better moved there directly.
    fn end_in_sight(&self) -> Option<Vec2> {
        let guide = &self.members[0];
        let (end, left, near) = (guide.pair(END), guide.get(LEFT), 2.0 * self.spacing + guide.pair(OFFSET).length());
        (self.leader.is_none() && left < near && left < guide.at.distance(end) + 0.5 * self.spacing).then_some(end)
    }

    /// `None` while it is to keep the way that it faces.
    fn way(&self) -> Option<Vec2> {
        match (self.leader, self.end_in_sight()) {
            (Some((_, velocity)), _) => (velocity.length() > 0.2 * self.slowest).then(|| velocity.normalize()),
            (None, Some(_)) => None,
            (None, None) => self.members[0].pair(ONWARD).try_normalize(),
        }
    }

    fn fixed_anchor(&self) -> Vec2 {
        let guide = &self.members[0];
        self.leader.map_or(guide.at - self.ahead.rotate(guide.pair(OFFSET)), |(at, _)| at)
    }

    /// Hands out the places when that is due. Otherwise one member in each step looks for a better one.
    fn arrange(&mut self, facing: Vec2, tick: usize) {
        let is_new = self.ahead == Vec2::ZERO || self.way().is_some_and(|way| way.dot(self.ahead) < ABOUT_TURN);
        if is_new {
            let front = self.members.iter().reduce(|a, b| if b.get(LEFT) < a.get(LEFT) { b } else { a });
            let onward = front.filter(|_| self.leader.is_none()).and_then(|it| it.pair(ONWARD).try_normalize());
            let straight =
                (self.members[0].pair(GOAL) - self.members[0].at).try_normalize().filter(|_| self.leader.is_none());
            self.ahead = onward.or(self.way()).or(straight).unwrap_or(facing);
        }
        let (ahead, is_due) = (self.ahead, is_new || self.members.iter().any(|it| it.get(IS_DEALT) == 0.0));
        if is_due {
            // The least sum of squares keeps their order, wherever the shape is.
            let from = self.members[0].at;
            dealing::deal(self.members, 1e-3 * self.spacing * self.spacing, &|at, offset| {
                (at - from).distance_squared(ahead.rotate(offset))
            });
        } else if self.leader.is_none() && self.end_in_sight().is_none() {
            // One that has got ahead in the file would otherwise have to wait for the guide, in the guide's way.
            let bar = self.members[0].get(LEFT) - 0.5 * self.spacing;
            if let Some(ahead) = self.members.iter().position(|it| it.get(HAS_POST) == 0.0 && it.get(LEFT) < bar) {
                dealing::exchange(self.members, 0, ahead);
            }
        }
        if is_new || self.end_in_sight().is_none() {
            self.anchor = self.fixed_anchor();
        }
        let anchor = self.anchor;
        // Two ways that cross are longer than the same two uncrossed.
        let length = |at: Vec2, offset: Vec2| at.distance(anchor + ahead.rotate(offset));
        if is_due {
            dealing::deal(self.members, 1e-3 * self.spacing, &length);
            self.members.iter_mut().for_each(|member| member.set_pair(OWN_AHEAD, ahead));
        } else if self.members.iter().all(|it| it.pair(OWN_AHEAD).dot(ahead) > 0.98) {
            dealing::improve(self.members, tick % self.members.len(), 0.5 * self.spacing, &length);
        }
    }

    /// How far the worst straggler is from where it should be.
    fn lag(&self, lead: f32) -> f32 {
        let in_file = self.members.iter().filter(|it| it.get(HAS_POST) == 0.0).count() as f32;
        let lag = |member: &Member| match member.get(HAS_POST) > 0.0 {
            true => {
                member.at.distance(member.pair(POST)) - greater(0.0, (member.at - member.pair(POST)).dot(self.ahead))
            }
            false => member.get(LEFT) - lead - member.pair(OFFSET).length() - in_file * self.spacing,
        };
        self.members.iter().map(lag).fold(0.0, greater)
    }

    fn advance(&mut self) {
        let (dt, before, end) = (self.dt, self.ahead, self.end_in_sight());
        let swing = WHEELING * self.slowest * dt;
        // Wings that have fallen into file do not hold up a turn.
        let wings = self.members.iter().map(|it| it.get(HAS_POST) * it.get(OFFSET + 1).abs()).fold(0.0, greater);
        self.ahead = self.way().map_or(before, |way| turned(before, way, swing / greater(wings, self.spacing)));
        let lead = if self.leader.is_some() {
            0.0
        } else {
            end.map_or(self.members[0].get(LEFT), |end| end.distance(self.anchor))
        };
        let lag = self.lag(lead) / self.spacing;
        let waiting = lesser(1.0, 1.0 - (lag - 0.4) / 2.0);
        let spare = MARCHING * self.slowest - before.distance(self.ahead) / dt * wings;
        let mut pace = greater(LEAST_PACE * self.slowest, spare * waiting);
        let (velocity, onward) = match (self.leader, end) {
            (Some((_, velocity)), _) => (velocity, velocity),
            (None, Some(end)) => {
                let stride =
                    (end - self.anchor).clamp_length_max(lesser(pace, greater(1.5 * lead, 0.1 * self.slowest)) * dt);
                self.anchor = if stride == end - self.anchor { end } else { self.anchor + stride };
                (stride / dt, end - self.anchor)
            }
            (None, None) => (self.members[0].velocity, self.ahead * lead),
        };
        let is_guided = self.leader.is_none() && end.is_none();
        pace = if is_guided { pace } else { velocity.length() };
        let is_at_rest = self.members.iter().all(|it| it.velocity.length() <= 0.02 * it.get(TOP_SPEED));
        let calm = match !is_guided && velocity == Vec2::ZERO {
            true if is_at_rest => self.members[0].get(CALM) + dt,
            true if lag < 1.0 => self.members[0].get(CALM) + dt * FORMED_AFTER / NEAR_ENOUGH_AFTER,
            _ => 0.0,
        };
        for (index, member) in self.members.iter_mut().enumerate() {
            // Those far back turn later, and so trail round a bend where a rod would sweep it.
            let (offset, was) = (member.pair(OFFSET), member.pair(OWN_AHEAD));
            let own = turned(was, self.ahead, swing / greater(greater(wings, self.spacing), offset.x.abs()));
            let (post, is_guide) = (self.anchor + own.rotate(offset), is_guided && index == 0);
            let has_post = !is_guide
                && filing::is_worth_joining(member, self.anchor, lead)
                && filing::has_room(&self.shared.level, member, self.anchor, post, onward);
            let post_velocity = velocity + (own - was).rotate(offset) / dt;
            for (slot, pair) in [
                (POST, post),
                (POST_VELOCITY, post_velocity),
                (ANCHOR, self.anchor),
                (AHEAD, self.ahead),
                (OWN_AHEAD, own),
            ] {
                member.set_pair(slot, pair);
            }
            let berth =
                if is_guide && self.breadth > 0.0 { lesser(self.breadth + self.spacing, lead / 2.0) } else { 0.0 };
            let numbers = [
                (HAS_POST, flag(has_post)),
                (PACE, pace),
                (BERTH, berth),
                (CALM, calm),
                (IS_FORMED, flag(calm >= FORMED_AFTER)),
                (IS_DEALT, 1.0),
            ];
            numbers.into_iter().for_each(|(slot, number)| member.set(slot, number));
        }
        filing::keep_distance(self.members, usize::from(is_guided), pace, lead);
    }
}

/// Whether the members have changed. If so, each gets a new number, and works out where that is in its next step.
fn renumber(members: &mut [Member]) -> bool {
    let (count, ahead, anchor) = (members.len() as f32, members[0].pair(AHEAD), members[0].pair(ANCHOR));
    if members.iter().zip(0..).all(|(it, number)| it.get(COUNT) == count && it.get(NUMBER) == number as f32) {
        return false;
    }
    for (member, number) in members.iter_mut().zip(0..) {
        let pace = if member.get(COUNT) == 0.0 { member.velocity.length() } else { member.get(PACE) };
        let numbers =
            [(NUMBER, number as f32), (COUNT, count), (PACE, pace), (IS_DEALT, 0.0), (IS_FORMED, 0.0), (CALM, 0.0)];
        numbers.into_iter().for_each(|(slot, number)| member.set(slot, number));
        member.set_pair(AHEAD, ahead);
        member.set_pair(ANCHOR, anchor);
    }
    true
}
