//! A bot that is held up by those who rest where it is going has got as near as it can, and rests too.

use glam::Vec2;

use super::{Habit, Mover, Other, Stance};
use crate::graph::greater;

/// Seconds without getting any nearer before it settles, and with nothing in its way before it sets off again.
const PATIENCE: f32 = 1.5;
const RELEASE: f32 = 0.5;

impl Stance {
    /// Whether both are for one place, or for two that leave no room for both.
    pub(super) fn is_bound_with(&self, other: &Other, radius: f32) -> bool {
        let (theirs, room) = (&other.stance, 0.9 * (radius + other.radius));
        self.left > 0.0 && theirs.left > 0.0 && self.goal.distance_squared(theirs.goal) < room * room
    }
}

/// The velocity that it now desires. This also keeps the stance's goal up to date.
pub(super) fn approach(mover: &Mover, others: &[Other], stance: &mut Stance, habit: &mut Habit) -> Vec2 {
    let Some((goal, left)) = mover.goal.filter(|_| !mover.is_waiting) else {
        // One that has arrived and stopped still holds its ground against those who follow, until it goes elsewhere.
        let is_staying = stance.left > 0.0 && !stance.is_busy() && !mover.is_waiting;
        stance.left = if is_staying { greater(f32::MIN_POSITIVE, mover.at.distance(stance.goal)) } else { 0.0 };
        (habit.is_settled, habit.stalled) = (false, 0.0);
        return mover.desired;
    };
    if goal.distance(stance.goal) > 0.5 * mover.radius || stance.left == 0.0 {
        (habit.is_settled, habit.stalled, habit.nearest) = (false, 0.0, left);
    }
    (stance.goal, stance.left) = (if habit.is_settled { stance.goal } else { goal }, greater(f32::MIN_POSITIVE, left));
    // Crowds for places that are close together would otherwise push each other off them for ever.
    let minds_strangers = left < 16.0 * mover.radius && (habit.is_settled || habit.stalled > 3.0 * PATIENCE);
    let holds_up = |other: &Other, reach: f32| {
        let (theirs, touching) = (&other.stance, mover.radius + other.radius);
        // One that makes way need only be pushed off the very spot.
        let covered = if theirs.makes_way() { other.radius } else { touching };
        let is_still =
            if theirs.makes_way() { !theirs.is_busy() } else { other.velocity.length() < 0.3 * mover.top_speed };
        let is_nearer = if stance.is_bound_with(other, mover.radius) {
            theirs.left < left || left < 0.5 * mover.radius
        } else {
            minds_strangers && theirs.wish == Vec2::ZERO && theirs.left > other.radius
        };
        other.gap < reach * touching
            && is_still
            && (is_nearer || (mover.at + other.toward * other.distance).distance(goal) < covered)
    };
    let is_held_up = |reach: f32| others.iter().any(|other| holds_up(other, reach));
    if habit.is_settled {
        habit.stalled = if is_held_up(0.8) { RELEASE } else { habit.stalled - mover.dt };
        (habit.is_settled, habit.nearest) = (habit.stalled > 0.0, left);
    } else if left < habit.nearest - 0.25 * mover.radius {
        (habit.stalled, habit.nearest) = (0.0, left);
    } else {
        habit.stalled += mover.dt;
        habit.is_settled = habit.stalled >= PATIENCE * (if stance.presses { 3.0 } else { 1.0 }) && is_held_up(0.15);
    }
    if habit.is_settled { Vec2::ZERO } else { mover.desired }
}
