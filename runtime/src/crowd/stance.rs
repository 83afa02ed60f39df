//! What avoidance carries from one step to the next. It is kept in a bot's slots, so saves and reloads have it.

use glam::Vec2;

use super::Mover;
use crate::graph::{flag, greater, lesser};

/// With less effort than this, a bot counts as idle.
const BUSY: f32 = 0.3;

/// What others can see of a bot's mind.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stance {
    /// The lower gives way to the higher. It is 0 for one that makes way for nobody.
    pub rank: f32,
    pub allowed: Vec2,
    /// The velocity that it desires, as a share of its top speed.
    pub wish: Vec2,
    /// The same for the one that it tries for, having made way.
    pub push: Vec2,
    /// Its last destination, and the length of the way there. That is 0 if it has never had one.
    pub goal: Vec2,
    pub left: f32,
    /// See [`opposition`](super::lanes::opposition).
    pub opposition: f32,
    /// Whether those who rest at its goal are to let it push them.
    pub presses: bool,
}

/// What a bot keeps to itself.
#[derive(Clone, Copy, Default)]
pub(crate) struct Habit {
    pub is_settled: bool,
    /// Rises to 1 while it is busy, so that one that has only just set off does not push through a queue.
    pub vigour: f32,
    /// Rises to 1 while it gets nowhere.
    pub stuck: f32,
    /// Seconds since it got nearer to its goal than ever, and how near that was. Once it has settled, they count down.
    pub stalled: f32,
    pub nearest: f32,
    /// The sine of the angle by which it last veered.
    pub side: f32,
    pub correction: Vec2,
    pub sight: f32,
}

impl Stance {
    pub const WIDTH: usize = 12;

    pub fn read(numbers: [f32; Self::WIDTH]) -> Self {
        let [allowed, wish, push, goal] = [1, 3, 5, 7].map(|first| Vec2::new(numbers[first], numbers[first + 1]));
        Self {
            rank: numbers[0],
            allowed,
            wish,
            push,
            goal,
            left: numbers[9],
            opposition: numbers[10],
            presses: numbers[11] > 0.0,
        }
    }

    pub fn numbers(&self) -> [f32; Self::WIDTH] {
        let Self { rank, allowed, wish, push, goal, left, opposition, presses } = *self;
        [rank, allowed.x, allowed.y, wish.x, wish.y, push.x, push.y, goal.x, goal.y, left, opposition, flag(presses)]
    }

    /// A body that does not move as it was allowed to, such as one that a person has taken over, cannot be counted on.
    pub fn as_borne_out(self, velocity: Vec2, radius: f32) -> Self {
        let slack = 0.25 * greater(self.allowed.length_squared(), velocity.length_squared()) + 0.25 * radius * radius;
        if velocity.distance_squared(self.allowed) > slack { Self { rank: 0.0, ..self } } else { self }
    }

    #[inline]
    pub fn makes_way(&self) -> bool {
        self.rank > 0.0
    }

    #[inline]
    pub fn is_busy(&self) -> bool {
        self.wish.length_squared() >= BUSY * BUSY
    }
}

impl Habit {
    pub const WIDTH: usize = 9;

    pub fn read([settled, vigour, stuck, stalled, nearest, side, x, y, sight]: [f32; Self::WIDTH]) -> Self {
        Self { is_settled: settled > 0.0, vigour, stuck, stalled, nearest, side, correction: Vec2::new(x, y), sight }
    }

    pub fn numbers(&self) -> [f32; Self::WIDTH] {
        let Self { is_settled, vigour, stuck, stalled, nearest, side, correction, sight } = *self;
        [flag(is_settled), vigour, stuck, stalled, nearest, side, correction.x, correction.y, sight]
    }

    pub(super) fn rank(&self, mover: &Mover) -> f32 {
        // One that is all but there can afford to step aside.
        let far = mover.goal.map_or(1.0, |(_, left)| lesser(1.0, 0.3 + left / (8.0 * mover.radius)));
        greater(f32::MIN_POSITIVE, far * mover.priority * mover.radius * mover.radius * (0.1 + 0.9 * self.vigour))
    }

    pub(super) fn note_progress(&mut self, mover: &Mover, desired: Vec2, allowed: Vec2) {
        let is_busy = desired.length() >= BUSY * mover.top_speed;
        let is_stuck = is_busy && allowed.dot(desired) < 0.2 * desired.length_squared();
        let toward = |level: f32, rate: f32| lesser(1.0, greater(0.0, level + rate * mover.dt));
        self.vigour = toward(self.vigour, if is_busy { 0.2 } else { -1.0 });
        self.stuck = toward(self.stuck, if is_stuck { 0.2 } else { -0.3 });
    }
}
