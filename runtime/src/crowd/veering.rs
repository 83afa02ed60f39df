//! Looks along a fan of directions, and takes the one that would get the bot furthest.

use glam::Vec2;

use super::{Habit, Mover, Other, Stance};
use crate::graph::{flag, greater, lesser};
use crate::space::Contact;

/// Of 0, 10, 22, 36, 55 and 75 degrees to each side, and 90 to the side that everyone keeps to.
const COSINES: [f32; 12] = [1.0, 0.9848, 0.9848, 0.9272, 0.9272, 0.809, 0.809, 0.5736, 0.5736, 0.2588, 0.2588, 0.0];
const SINES: [f32; 12] =
    [0.0, 0.1736, -0.1736, 0.3746, -0.3746, 0.5878, -0.5878, 0.8192, -0.8192, 0.9659, -0.9659, 1.0];

/// Another body, with x along the way that the mover wants to go.
#[derive(Clone, Copy, Default)]
pub(super) struct Hazard {
    offset: Vec2,
    velocity: Vec2,
    /// The square of its distance, less that of the distance that is to be kept.
    excess: f32,
}

impl Hazard {
    /// Seconds until they meet, if the mover has this velocity.
    #[inline(always)]
    fn time(&self, x: f32, y: f32) -> f32 {
        let (x, y) = (x - self.velocity.x, y - self.velocity.y);
        let closing = x * self.offset.x + y * self.offset.y;
        let depth = closing * closing - (x * x + y * y) * self.excess;
        let time = self.excess / (closing + greater(0.0, depth).sqrt());
        if (closing > 0.0) & (depth > 0.0) { time } else { f32::MAX }
    }
}

/// The velocity to aim for, and a bit for each of the others that blocks the straight way.
pub(super) fn veer(
    mover: &Mover,
    desired: Vec2,
    others: &[Other],
    walls: &[Contact],
    stance: &Stance,
    habit: &mut Habit,
    hazards: &mut Vec<Hazard>,
) -> (Vec2, u64) {
    let (speed, before) = (desired.length(), std::mem::take(&mut habit.side));
    if speed == 0.0 {
        return (desired, 0);
    }
    let (ahead, rank, left) = (desired / speed, habit.rank(mover), mover.goal.map_or(f32::MAX, |(_, left)| left));
    // A vehicle is slow to gain speed, and at speed it cannot swerve far.
    let pace = mover.velocity.length();
    let (speed, sharpest) = match mover.nose {
        Some(_) => (lesser(speed, pace + 0.25 * mover.acceleration), greater(0.2, 0.3 * mover.acceleration / pace)),
        None => (speed, 1.0),
    };
    let (local, horizon) =
        (|vector: Vec2| Vec2::new(ahead.dot(vector), ahead.perp_dot(vector)), lesser(mover.look_ahead, left / speed));
    // Whether one counts is as good as random, so nothing here branches on it.
    let (mut count, mut blockers, mut oncoming) = (0, 0, 0.0);
    hazards.resize(hazards.len().max(others.len()), Hazard::default());
    for (other, bit) in others.iter().zip(0..) {
        let (theirs, offset) = (&other.stance, local(other.toward) * other.distance);
        // It leaves most of the work to one that ranks lower, unless that one rests where both are going.
        let stands_firm = !theirs.makes_way() | (!theirs.is_busy() && stance.is_bound_with(other, mover.radius));
        let share = lesser(1.0, 2.0 * theirs.rank / (rank + theirs.rank) + flag(stands_firm));
        let room = (mover.radius + other.radius + mover.margin) * share;
        let kept = lesser(room, other.distance - greater(0.5 * other.gap, 0.0));
        let excess = other.distance * other.distance - kept * kept;
        let hazard = Hazard { offset, velocity: local(other.velocity), excess };
        let counts = (offset.x > 0.0) & (other.distance < left);
        let blocks = counts & (hazard.time(speed, 0.0) < horizon);
        let against = if theirs.makes_way() { -theirs.wish.dot(ahead) } else { -hazard.velocity.x / speed };
        (blockers, oncoming) = (blockers | u64::from(blocks) << bit, greater(oncoming, lesser(flag(blocks), against)));
        hazards[count] = hazard;
        count += usize::from(counts);
    }
    if blockers == 0 {
        return (desired, 0);
    }
    let mut times = [horizon; 12];
    for hazard in &hazards[..count] {
        for way in 0..times.len() {
            times[way] = lesser(times[way], hazard.time(COSINES[way] * speed, SINES[way] * speed));
        }
    }
    for wall in walls {
        let (into, gap) = (local(-wall.normal) * speed, greater(0.0, wall.gap - mover.radius));
        for way in 1..times.len() {
            // The straight way may lead round the end of it.
            let closing = COSINES[way] * into.x + SINES[way] * into.y - greater(0.0, into.x);
            times[way] = lesser(times[way], if closing > 0.0 { gap / closing } else { f32::MAX });
        }
    }
    // All keep to one hand when they meet, which sorts them into lanes. Each also keeps to the side that it has chosen.
    let lean = 0.02 + 0.5 * oncoming + 0.1 * before.clamp(-0.3, 0.3);
    let score = |way: usize| {
        let free = times[way] / horizon;
        free * (2.0 * COSINES[way] - free) + (0.1 + habit.stuck) * COSINES[way] + lean * SINES[way]
    };
    let scores: [f32; 12] = std::array::from_fn(|way| if SINES[way].abs() <= sharpest { score(way) } else { f32::MIN });
    let (best, _) = (1..scores.len())
        .fold((0, scores[0]), |best, way| if scores[way] > best.1 { (way, scores[way]) } else { best });
    habit.side = SINES[best];
    // One that has long been stuck tries to either side in turn, which breaks an arch in a doorway.
    let jostle = 1.5 * greater(0.0, 2.0 * habit.stuck - 1.0) * (2.0 * mover.temper - 1.0);
    (Vec2::new(COSINES[best], SINES[best] + jostle).rotate(desired), blockers)
}
