//! Those who meet head on keep to one hand. Word of it passes back through a group, so that the whole of it moves over.

use glam::Vec2;

use super::{Mover, Other, Stance};
use crate::graph::{flag, greater};

/// From 0 to 1: how directly the bot, or one that it follows, faces somebody who is not yet on its other hand.
pub(super) fn opposition(mover: &Mover, ahead: Vec2, others: &[Other], stance: &Stance) -> f32 {
    // Those who close in on one door from either side of it face each other too.
    let is_converging = |other: &Other, along: f32| {
        let theirs = &other.stance;
        let [own, its] = [stance.goal, theirs.goal].map(|goal| (goal - mover.at).normalize_or_zero());
        let is_the_same_way = stance.left > 0.0 && theirs.left > 0.0 && own.dot(its) > 0.0;
        stance.is_bound_with(other, mover.radius) || (is_the_same_way && along > -0.98)
    };
    others.iter().fold(0.0, |most, other| {
        let (theirs, along) = (&other.stance, other.stance.wish.dot(ahead));
        let aside = ahead.perp_dot(other.toward) * other.distance;
        let is_ahead = (other.toward.dot(ahead) > 0.0) & theirs.makes_way();
        let is_facing = is_ahead & (along < -0.5) & (aside > -0.8 * (mover.radius + other.radius));
        let passed_on = flag(is_ahead & (along > 0.5)) * 0.85 * theirs.opposition;
        if is_facing && !is_converging(other, along) { 1.0 } else { greater(most, passed_on) }
    })
}
