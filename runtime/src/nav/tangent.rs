//! Lines that touch circles, and the arcs between them.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_8, PI, TAU};

use glam::Vec2;

use super::spots::Spot;
use crate::graph::{greater, lesser};
use crate::space::{Capsule, Level, WALKING, nearest_on_line};

/// The most points that stand for one arc.
const MAX_BENDS: f32 = 64.0;

/// 1 if the way goes by on the side that angles grow toward, as seen along it, and else -1.
#[inline]
pub(super) fn hand_of(pass: u32) -> f32 {
    if pass & 1 == 0 { 1.0 } else { -1.0 }
}

/// A circle, with the sign of the radius as the hand that it is passed on. A point has none.
#[derive(Clone, Copy)]
pub(super) struct Circle {
    pub center: Vec2,
    pub radius: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Tangent {
    /// A quarter turn on from its direction.
    pub across: Vec2,
    pub length: f32,
}

impl Circle {
    #[inline]
    pub fn touched(self, across: Vec2) -> Vec2 {
        self.center + across * self.radius
    }

    #[inline]
    pub fn tangent_to(self, other: Self) -> Option<Tangent> {
        let (offset, shift) = (other.center - self.center, self.radius - other.radius);
        let (apart, square) = (offset.length_squared(), shift * shift);
        if apart > square {
            let length = (apart - square).sqrt();
            Some(Tangent { across: (offset.perp() * length + offset * shift) / apart, length })
        } else if shift == 0.0 {
            (self.radius == 0.0).then_some(Tangent { across: Vec2::Y, length: 0.0 })
        } else {
            // Rounding leaves a point that is on a circle just inside it.
            (apart > square * 0.99).then(|| Tangent { across: offset / apart.sqrt() * shift.signum(), length: 0.0 })
        }
    }

    /// How far a way round it turns between two tangents, from minus half a turn to half a turn.
    #[inline]
    pub fn turn(self, from: Vec2, to: Vec2) -> f32 {
        angle(from.perp_dot(to) * -self.radius.signum(), from.dot(to))
    }

    /// Whether a body can follow the arc that starts at a tangent, given that it can stand at both ends.
    /// `turn` may be negative.
    pub fn is_arc_free(self, level: &Level, from: Vec2, turn: f32, margin: f32) -> bool {
        let (center, radius) = (self.center, self.radius.abs());
        let spot_toward = |point: Vec2| {
            let outward = (point - center).try_normalize()?;
            let turned = self.turn(from, outward * self.radius.signum()) * turn.signum();
            (if turned < 0.0 { turned + TAU } else { turned } <= turn.abs()).then(|| center + outward * radius)
        };
        let blocks = |wall: &Capsule| {
            let (nearest, along) =
                (nearest_on_line(center, wall.from, wall.to), (wall.to - wall.from).normalize_or_zero());
            let reach = radius + margin + wall.radius;
            if nearest.distance_squared(center) >= reach * reach {
                return false;
            }
            // An arc comes nearest to a line opposite one of these, or where the two cross.
            let foot = wall.from + along * (center - wall.from).dot(along);
            let half_chord = along * greater(0.0, radius * radius - foot.distance_squared(center)).sqrt();
            let opposite = [nearest, wall.from, wall.to, foot + half_chord, foot - half_chord];
            opposite.into_iter().filter_map(spot_toward).any(|point| wall.contact(point).gap < margin)
        };
        let rim = level.rim;
        let is_outside = |side| {
            spot_toward(center - rim.contact(side, center).normal * radius).is_some_and(|at| !rim.is_inside(at, margin))
        };
        (rim.is_inside(center, radius + margin) || !rim.sides().any(is_outside))
            && !level.any_edge_near(WALKING, [center; 2], radius + margin, |edge| blocks(&edge.capsule))
    }

    /// Points just outside an arc, going back along it from the tangent at which it ends.
    pub fn trace_back(self, mut across: Vec2, turn: f32, clearance: f32, mut add: impl FnMut(Vec2)) {
        // This keeps them within 4% of the clearance of it, and the way 1.3% longer at most.
        let widest = lesser(FRAC_PI_8, (0.32 * clearance / self.radius.abs()).sqrt());
        let count = lesser(turn / widest, MAX_BENDS) as u32 + 1;
        let half = turn / (2 * count) as f32;
        let tan = half * (1.0 + half * half * (1.0 / 3.0 + half * half * (2.0 / 15.0))) * self.radius.signum();
        let step = Vec2::new(1.0 - tan * tan, 2.0 * tan) / (1.0 + tan * tan);
        for _ in 0..count {
            add(self.touched(across + across.perp() * tan));
            across = step.rotate(across);
        }
    }
}

/// `atan2`, to within 1e-5. The exact one would be a third of a search.
#[inline]
fn angle(y: f32, x: f32) -> f32 {
    let (high, low) = (greater(x.abs(), y.abs()), lesser(x.abs(), y.abs()));
    let (ratio, square) = (low / high, (low / high) * (low / high));
    let terms = [-0.085_133, 0.180_141, -0.330_299_5, 0.999_866];
    let eighth = ratio * terms.into_iter().fold(0.020_835_1, |sum, term| sum * square + term);
    let quarter = if y.abs() > x.abs() { FRAC_PI_2 - eighth } else { eighth };
    (if x < 0.0 { PI - quarter } else { quarter }).copysign(y)
}

/// For the tangent between two corners to leave the sides of both alone. `None` if it never does.
pub(super) fn least_clearance(from: &Spot, hand: f32, to: &Spot, other_hand: f32) -> Option<f32> {
    let (apart, ahead) = (from.at.distance(to.at), (to.at - from.at).try_normalize()?);
    let sides = from.wedge.map(|side| side * hand).into_iter().chain(to.wedge.map(|side| side * other_hand));
    let slack = |side: Vec2| 1e-3 * side.abs().element_sum();
    if hand == other_hand {
        let circle = |spot: &Spot| Circle { center: spot.at, radius: (spot.radius + apart) * hand };
        let across = circle(from).tangent_to(circle(to))?.across;
        return sides.into_iter().all(|side| across.dot(side) <= slack(side)).then_some(0.0);
    }
    // A tangent that crosses between the two leans further as the body grows. These are the lean's slopes.
    let (mut least, mut most) = (0.0, 1e9);
    for side in sides {
        let (cut, rate) = (ahead.perp_dot(side) - slack(side), ahead.dot(side) * hand);
        if rate > 0.0 {
            most = lesser(most, -cut / rate);
        } else if cut > 0.0 {
            least = greater(least, cut / rate.abs());
        }
    }
    let clearance = |slope: f32| (apart * slope / (1.0 + slope * slope).sqrt() - from.radius - to.radius) / 2.0;
    (least <= most && clearance(most) >= 0.0).then(|| greater(0.0, clearance(least)))
}
