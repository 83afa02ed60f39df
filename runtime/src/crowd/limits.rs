//! Limits on a velocity, each of which allows standing still.

use glam::Vec2;

use crate::graph::{greater, lesser};

#[derive(Clone, Copy)]
pub(super) struct Limit {
    /// A unit vector.
    pub toward: Vec2,
    /// The top speed that way.
    pub most: f32,
    /// A vehicle keeps this one by steering.
    pub is_lane: bool,
}

impl Limit {
    #[inline]
    pub fn new(toward: Vec2, most: f32) -> Self {
        Self { toward, most, is_lane: false }
    }

    #[inline]
    pub fn allows(&self, velocity: Vec2) -> bool {
        velocity.dot(self.toward) <= self.most
    }
}

/// The allowed velocity that is nearest to the target. If one more limit rules the best so far out, the new best is on its edge.
pub(super) fn nearest_within(limits: &[Limit], target: Vec2) -> Vec2 {
    let mut best = target;
    for (index, limit) in limits.iter().enumerate() {
        if limit.allows(best) {
            continue;
        }
        let (base, along) = (limit.toward * limit.most, limit.toward.perp());
        let (mut low, mut high) = (f32::MIN, f32::MAX);
        for earlier in &limits[..index] {
            let (rate, slack) = (earlier.toward.dot(along), earlier.most - earlier.toward.dot(base));
            if rate > 1e-4 {
                high = lesser(high, slack / rate);
            } else if rate < -1e-4 {
                low = greater(low, slack / rate);
            }
        }
        // Only rounding can leave no room.
        best = if low <= high { base + along * lesser(high, greater(low, target.dot(along))) } else { Vec2::ZERO };
    }
    best
}

/// The top speed along a unit vector.
pub(super) fn room(limits: &[Limit], way: Vec2) -> f32 {
    // One that it barely closes with is steered along, and not braked for.
    limits
        .iter()
        .filter(|it| !it.is_lane && it.toward.dot(way) > 0.1)
        .map(|it| it.most / it.toward.dot(way))
        .fold(f32::MAX, lesser)
}
