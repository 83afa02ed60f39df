//! Right of way. Of two that are close, just one keeps a space between them, so that neither a queue nor a doorway locks.

use glam::Vec2;

use super::limits::Limit;
use super::{Habit, Mover, Other, Stance};
use crate::graph::{greater, lesser};
use crate::space::Contact;

/// Of the smaller radius: the space that is kept. Then the seconds in which it is won back.
const SPACE: f32 = 0.4;
const HASTE: f32 = 0.12;
/// Between equals who meet head on, the one that is going more this way goes first. No level is laid out along it.
const TIE_BREAK: Vec2 = Vec2::new(0.08716, 0.04902);

/// A limit that may be passed, at a cost.
pub(super) struct Courtesy {
    limit: Limit,
    weight: f32,
}

/// Whether it could have to give way to this one, or escape from it.
#[inline]
pub(super) fn is_concerned(mover: &Mover, other: &Other) -> bool {
    let closing = greater(0.0, -other.velocity.dot(other.toward));
    !other.stance.makes_way() | (other.gap < SPACE * mover.radius + HASTE * (mover.top_speed + 0.5 * closing))
}

/// The velocity nearest to `aim` that makes way for all to whom it should, and a bit for each of those.
pub(super) fn give_way(
    mover: &Mover,
    aim: Vec2,
    others: &[Other],
    walls: &[Contact],
    stance: &Stance,
    habit: &Habit,
    courtesies: &mut Vec<Courtesy>,
) -> (Vec2, u64) {
    let (rank, top, ahead) = (habit.rank(mover), mover.top_speed, stance.wish.normalize_or_zero());
    let (jam, mut given) = (stance.opposition * habit.stuck, 0);
    courtesies.clear();
    for (other, bit) in others.iter().zip(0..) {
        let (theirs, toward, receding) = (&other.stance, other.toward, other.velocity.dot(other.toward));
        let space = SPACE * lesser(mover.radius, other.radius);
        // One that will not stop needs the time that it takes to step aside.
        let is_bearing_down = !theirs.makes_way() && receding < 0.0;
        let sidestep =
            || lesser(mover.look_ahead, (mover.radius + other.radius) / top * 1.5 + top / mover.acceleration);
        let notice = if is_bearing_down { -receding * sidestep() } else { 0.0 };
        let most = (other.gap - space) / HASTE + 0.5 * receding;
        if most > top && other.gap > notice {
            continue;
        }
        // One that is itself being pushed passes the push on.
        let push = match theirs.makes_way() {
            true if theirs.is_busy() && (stance.is_busy() || theirs.wish.dot(toward) < theirs.push.dot(toward)) => {
                theirs.wish
            }
            true => (theirs.push * 0.85).clamp_length_max(1.0),
            false => (other.velocity / top).clamp_length_max(1.0),
        };
        let is_pushed = push.dot(toward) < -0.1;
        let is_arriving_with = stance.is_bound_with(other, mover.radius) && stance.left < 8.0 * mover.radius;
        let gives = match (stance.is_busy(), theirs.makes_way()) {
            (_, false) => is_bearing_down,
            (false, true) => {
                is_pushed && (theirs.presses || !theirs.is_busy() || !stance.is_bound_with(other, mover.radius))
            }
            (true, true) if theirs.is_busy() && is_arriving_with => theirs.left < stance.left,
            // A slow one that cannot be shifted is the keystone of an arch, and needs room to get on.
            (true, true) if habit.stuck > 0.15 && !theirs.is_busy() && theirs.wish.dot(ahead) > 0.02 => true,
            (true, true) => {
                // Head on, the one that has begun to back off keeps on, or they would take turns for ever.
                let is_head_on = stance.wish.dot(theirs.wish) < -0.5;
                let begun =
                    if is_head_on { 0.5 * (theirs.push.dot(theirs.wish) - stance.push.dot(stance.wish)) } else { 0.0 };
                let precedence =
                    (stance.wish + theirs.wish).dot(toward) + (theirs.wish - stance.wish).dot(TIE_BREAK) + begun;
                precedence + 4.0 * (theirs.rank - rank) / (theirs.rank + rank) > 0.0
            }
        };
        let first = courtesies.len();
        let mut add = |toward, most, weight| courtesies.push(Courtesy { limit: Limit::new(toward, most), weight });
        // In a jam, those who go abreast fall into file, which opens a lane.
        let lead = toward.dot(ahead) * other.distance;
        if jam > 0.0 && theirs.wish.dot(ahead) > 0.5 && lead > 0.0 && theirs.makes_way() {
            add(ahead, greater(-top, (lead - mover.radius - other.radius - space) / 0.5), 4.0 * jam);
            given |= 1 << bit;
        }
        if !gives {
            continue;
        }
        // A push that is passed on weakens, so that it dies out.
        let retreat =
            if theirs.makes_way() && !theirs.is_busy() && !stance.is_busy() { push.dot(toward) } else { -1.0 };
        add(toward, greater(retreat * top, most), 8.0);
        // Two that are wedged abreast can only part if one backs out.
        if habit.stuck > 0.8 && theirs.makes_way() && theirs.wish.dot(ahead) < -0.7 && other.gap < space {
            add(ahead, -0.5 * top, 4.0);
        }
        let across = push.perp().normalize_or_zero();
        let aside = -across.dot(toward) * other.distance;
        let is_in_its_path = aside.abs() < mover.radius + other.radius + if is_bearing_down { space } else { 0.0 };
        if is_pushed && is_in_its_path && push.dot(stance.wish) <= 0.0 && other.gap < greater(notice, 2.0 * space) {
            let pace = if is_bearing_down { top } else { 0.85 * top * push.length() };
            add(if aside > 0.05 * mover.radius { -across } else { across }, -pace, 3.0);
        }
        given |= u64::from(courtesies[first..].iter().any(|it| !it.limit.allows(aim))) << bit;
    }
    if given == 0 {
        return (aim, 0);
    }
    // One that cannot step aside for a wall backs off along it.
    for wall in walls {
        let most = greater(greater(0.0, wall.gap - mover.radius) / HASTE, -mover.desired.dot(wall.normal));
        courtesies.push(Courtesy { limit: Limit::new(-wall.normal, most), weight: 16.0 * habit.stuck });
    }
    (compromise(aim, courtesies), given)
}

/// Least squares, by a few of Newton's steps.
fn compromise(aim: Vec2, courtesies: &[Courtesy]) -> Vec2 {
    (0..3).fold(aim, |velocity, _| {
        let (mut xx, mut xy, mut yy, mut sum) = (1.0, 0.0, 1.0, aim);
        for Courtesy { limit: limit @ Limit { toward, most, .. }, weight } in courtesies {
            let pull = toward * if limit.allows(velocity) { 0.0 } else { *weight };
            (xx, xy, yy, sum) =
                (xx + pull.x * toward.x, xy + pull.x * toward.y, yy + pull.y * toward.y, sum + pull * most);
        }
        Vec2::new(yy * sum.x - xy * sum.y, xx * sum.y - xy * sum.x) / (xx * yy - xy * xy)
    })
}

/// What cannot wait: getting out of what it is in, and away from what is about to run into it.
pub(super) fn escape(mover: &Mover, mut velocity: Vec2, others: &[Other], walls: &[Contact]) -> Vec2 {
    let haste = greater(HASTE, mover.dt);
    // Nothing limits it toward one that it is tangled with, so its own errand would only take it deeper.
    let tangled = others.iter().filter(|it| mover.is_tangled_with(it));
    velocity = tangled.map(|it| it.toward * (it.gap / haste)).reduce(|a, b| a + b).unwrap_or(velocity);
    let mut leave = |toward: Vec2, most: f32| velocity -= toward * greater(0.0, velocity.dot(toward) - most);
    for other in others.iter().filter(|it| !mover.is_tangled_with(it)) {
        let receding = other.velocity.dot(other.toward);
        if !other.stance.makes_way() && receding < 0.0 {
            leave(other.toward, receding + other.gap / greater(haste, -receding / mover.acceleration));
        } else if other.gap < -0.01 * (mover.radius + other.radius) {
            leave(other.toward, other.gap / haste);
        }
    }
    for wall in walls.iter().filter(|wall| wall.gap < 0.9 * mover.radius) {
        leave(-wall.normal, (wall.gap - mover.radius) / haste);
    }
    velocity
}
