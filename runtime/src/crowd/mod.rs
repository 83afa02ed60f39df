//! Avoidance: turns the velocity that a bot wants into one that keeps it clear of bodies and walls.
//!
//! Safety and progress are kept apart. [`limits`] on how fast it may close with anything can always be met, by
//! standing still, so no crowd can squeeze a bot into another or into a wall. Within them it [veers](veering) round what
//! is ahead, [gives way](yielding) to those who have the right of way, and [settles](resting) behind those who got there first.

mod lanes;
mod limits;
mod resting;
mod stance;
mod veering;
mod yielding;

use glam::Vec2;

use self::limits::{Limit, nearest_within};
pub(crate) use self::stance::{Habit, Stance};
use crate::graph::{greater, lesser};
use crate::space::Contact;

/// More than fit round a body, and as many as [`Passage::in_the_way`] has bits for.
pub(crate) const MOST_OTHERS: usize = 48;
pub(crate) const MOST_WALLS: usize = 16;
/// How many it tries to have in sight.
const USUAL_OTHERS: f32 = 10.0;
/// The share of its acceleration that it counts on for braking.
const BRAKING: f32 = 0.6;
/// Of their two radii: the most by which two may overlap to save one from stopping short.
const BRUSHING: f32 = 0.04;
/// Seconds over which a change of course is smoothed.
const SMOOTHING: f32 = 0.1;

/// A bot, about to move.
#[derive(Clone, Copy)]
pub(crate) struct Mover {
    pub at: Vec2,
    pub radius: f32,
    pub velocity: Vec2,
    /// What its motion gives for this step.
    pub wanted: Vec2,
    /// What that is accelerating toward.
    pub desired: Vec2,
    pub top_speed: f32,
    pub acceleration: f32,
    pub look_ahead: f32,
    pub margin: f32,
    pub priority: f32,
    /// Its destination, and the length of the way there.
    pub goal: Option<(Vec2, f32)>,
    /// Whether it only stands until its turn in a file comes.
    pub is_waiting: bool,
    /// From 0 to 1, and drawn anew every few seconds.
    pub temper: f32,
    pub dt: f32,
    /// If it is a vehicle, which then has its own limits on turning and braking.
    pub nose: Option<Vec2>,
}

/// A body near the mover.
#[derive(Clone, Copy)]
pub(crate) struct Other {
    pub id: u64,
    /// A unit vector from the mover.
    pub toward: Vec2,
    pub distance: f32,
    /// From skin to skin.
    pub gap: f32,
    pub radius: f32,
    pub velocity: Vec2,
    pub stance: Stance,
}

/// What is round a mover, and room to work in.
#[derive(Default)]
pub(crate) struct Vicinity {
    pub others: Vec<Other>,
    /// From the mover's middle.
    pub walls: Vec<Contact>,
    hazards: Vec<veering::Hazard>,
    limits: Vec<Limit>,
    hard_limits: Vec<Limit>,
    courtesies: Vec<yielding::Courtesy>,
}

/// What a mover is to do.
pub(crate) struct Passage {
    pub allowed: Vec2,
    /// How fast a vehicle may go forward, and backward.
    pub room: Vec2,
    /// A bit for each of the others that changed its course, and one for each to which it gives way.
    pub in_the_way: u64,
    pub given_way: u64,
    pub is_walled: bool,
}

impl Mover {
    /// The gap within which something could be hit before the bot has stopped.
    pub fn stopping_gap(&self) -> f32 {
        let speed = self.velocity.length();
        2.0 * greater(self.top_speed, speed) * self.dt + speed * speed / (2.0 * BRAKING * self.acceleration)
    }

    /// The gap within which it heeds others. In a crowd that is less than it could see, which keeps the cost level.
    pub fn sight(&self, habit: &Habit) -> f32 {
        greater(self.radius + 2.0 * self.stopping_gap(), lesser(habit.sight, 2.0 * self.top_speed * self.look_ahead))
    }

    /// The fastest that it may close a gap to something that moves off at `receding`.
    fn limit(&self, toward: Vec2, gap: f32, receding: f32) -> Limit {
        let (gap, receding) = (greater(0.0, gap), greater(0.0, receding - self.acceleration * self.dt));
        Limit::new(
            toward,
            lesser(gap / self.dt, (receding * receding + 2.0 * BRAKING * self.acceleration * gap).sqrt()),
        )
    }

    fn limit_toward(&self, other: &Other) -> Limit {
        let share = if other.stance.makes_way() { 0.5 } else { 1.0 };
        let gap = if self.is_tangled_with(other) { f32::MAX } else { other.gap * share };
        let limit = self.limit(other.toward, gap, other.velocity.dot(other.toward));
        if self.nose.is_none() || limit.allows(self.desired) {
            return limit;
        }
        // A vehicle need not slow for one in the next lane, so long as it keeps to its own. Lanes bend with where both are going.
        let theirs = if other.stance.makes_way() { other.stance.wish } else { other.velocity };
        let ways = [self.desired, theirs, self.velocity, other.velocity].map(Vec2::normalize_or_zero);
        let along = (ways[0] + ways[1]).normalize_or_zero();
        let (aside, touching) = (along.perp_dot(other.toward) * other.distance, self.radius + other.radius);
        if aside.abs() < touching || ways.iter().any(|way| way.dot(along) < 0.8) {
            return limit;
        }
        Limit { is_lane: true, ..self.limit(along.perp() * aside.signum(), (aside.abs() - touching) * share, 0.0) }
    }

    /// As when both were spawned on one spot. In a pile, every way out leads into somebody.
    fn is_tangled_with(&self, other: &Other) -> bool {
        other.gap < -0.12 * (self.radius + other.radius)
    }

    /// Puts first those that are near enough to limit it or to be given way to, and counts them. The rest only make it veer.
    fn sort_out(&self, others: &mut [Other]) -> usize {
        let speed = greater(self.top_speed * 1.001, self.velocity.length());
        let free_gap = 2.0 * greater(speed * self.dt, speed * speed / (2.0 * BRAKING * self.acceleration));
        (0..others.len()).fold(0, |close, index| {
            let is_close = (others[index].gap < free_gap) | yielding::is_concerned(self, &others[index]);
            others.swap(close, if is_close { index } else { close });
            close + usize::from(is_close)
        })
    }

    /// It updates what the mover shows to others, and what it keeps to itself.
    pub fn pass(&self, round: &mut Vicinity, stance: &mut Stance, habit: &mut Habit) -> Passage {
        let Vicinity { others, walls, hazards, limits, hard_limits, courtesies } = round;
        let close = self.sort_out(others);
        let close = &others[..close];
        let fullness = (USUAL_OTHERS / (others.len() as f32 + 0.5)).sqrt().clamp(0.7, 1.1);
        habit.sight = (self.sight(habit) + 2.0 * self.radius) * fullness - 2.0 * self.radius;
        let desired = resting::approach(self, others, stance, habit);
        stance.opposition = lanes::opposition(self, desired.normalize_or_zero(), others, stance);
        let (aim, ahead) = veering::veer(self, desired, others, walls, stance, habit, hazards);
        let aim = aim + desired.perp() * stance.opposition * (0.2 + habit.stuck);
        let (course, given_way) = yielding::give_way(self, aim, close, walls, stance, habit, courtesies);
        habit.correction += (course - desired - habit.correction) * lesser(1.0, self.dt / SMOOTHING);
        if course == desired && habit.correction.length() < 0.02 * self.top_speed {
            habit.correction = Vec2::ZERO;
        }
        let target =
            yielding::escape(self, desired + habit.correction, close, walls).clamp_length_max(self.top_speed * 1.001);

        limits.clear();
        // A route runs exactly a radius from corners, so a bot that is alone may graze them. Beside another it may not:
        // what the game's physics leaves of a step into a wall can lead into that one.
        let is_alone = target == self.desired && close.iter().all(|it| it.gap > 0.1 * self.radius);
        let kept = if is_alone { 0.99 } else { 1.002 };
        limits.extend(walls.iter().map(|wall| self.limit(-wall.normal, wall.gap - kept * self.radius, 0.0)));
        limits.extend(close.iter().map(|other| self.limit_toward(other)));

        let is_free = target == self.desired && limits.iter().all(|it| it.allows(target) && it.allows(self.wanted));
        let allowed = match (is_free, self.nose) {
            (true, None) => self.wanted,
            (true, Some(_)) => target,
            (false, _) => self.accelerate(target, limits, close, walls, hard_limits),
        };
        let binds = |limit: &Limit| !is_free && !limit.allows(target);
        let touched =
            limits[walls.len()..].iter().zip(0..).fold(0, |bits, (it, bit)| bits | u64::from(binds(it)) << bit);
        let room = self.nose.map_or(Vec2::ZERO, |nose| Vec2::from([nose, -nose].map(|way| limits::room(limits, way))));
        habit.note_progress(self, desired, allowed);
        (stance.rank, stance.allowed) = (habit.rank(self), allowed);
        (stance.wish, stance.push) = (desired / self.top_speed, target / self.top_speed);
        let is_walled = limits[..walls.len()].iter().any(binds);
        Passage { allowed, room, in_the_way: ahead | given_way | touched, given_way, is_walled }
    }

    /// What acceleration it has goes first to getting within its limits, and then toward the target.
    fn accelerate(
        &self,
        target: Vec2,
        limits: &[Limit],
        others: &[Other],
        walls: &[Contact],
        hard: &mut Vec<Limit>,
    ) -> Vec2 {
        let (best, most) = (nearest_within(limits, target), self.acceleration * self.dt);
        let best = if best.length() < 0.002 * self.top_speed { Vec2::ZERO } else { best };
        if self.nose.is_some() || best.distance(self.velocity) <= most {
            return best;
        }
        let safe = nearest_within(limits, self.velocity);
        let (spent, onward) = (safe - self.velocity, (best - safe).normalize_or_zero());
        let (left, along) = (most * most - spent.length_squared(), spent.dot(onward));
        if left > 0.0 {
            return safe + onward * ((along * along + left).sqrt() - along);
        }
        // Too late to brake, so it stops short as if it had bumped into them.
        let of_walls = walls.iter().map(|wall| (-wall.normal, wall.gap - self.radius));
        let bodies = others.iter().filter(|it| !self.is_tangled_with(it));
        let of_others = bodies.map(|it| (it.toward, 0.5 * (it.gap + BRUSHING * (self.radius + it.radius))));
        hard.clear();
        hard.extend(of_walls.chain(of_others).map(|(toward, gap)| Limit::new(toward, greater(0.0, gap) / self.dt)));
        nearest_within(hard, self.velocity + spent.clamp_length_max(most))
    }
}
