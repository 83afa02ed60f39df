use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::capsule::Contact;
use super::{Capsule, Edge, greater};

/// A point against a wall of no thickness still needs a gap to tell which side it is on.
const SMALLEST_RADIUS: f32 = 0.05;
const MAX_SLIDES: usize = 3;

/// All that stops movement: the bounds, walls and obstacles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terrain {
    pub edge: Edge,
    pub walls: Vec<Capsule>,
}

/// Where a move ended.
pub struct Moved {
    pub to: Vec2,
    /// The way that the surface faces, if it met one.
    pub met: Option<Vec2>,
}

impl Terrain {
    fn first_contact(&self, start: Vec2, travel: Vec2, radius: f32) -> Option<Contact> {
        let (min, max) = (start.min(start + travel), start.max(start + travel));
        let near = self.walls.iter().filter(|wall| !wall.is_clear_of(min, max, radius));
        near.filter_map(|wall| wall.widened(radius).sweep(start, travel)).min_by(|a, b| a.at.total_cmp(&b.at))
    }

    pub fn can_see(&self, from: Vec2, to: Vec2) -> bool {
        // An obstacle does not hide itself.
        let blocks = |wall: &&Capsule| wall.from != wall.to || (wall.from != from && wall.from != to);
        let mut walls = self.walls.iter().filter(blocks);
        !walls.any(|wall| wall.widened(SMALLEST_RADIUS).sweep(from, to - from).is_some())
    }

    pub fn has_room(&self, at: Vec2, radius: f32) -> bool {
        self.edge.confine(at, radius) == at && self.deepest_overlap(at, radius).is_none()
    }

    fn deepest_overlap(&self, at: Vec2, radius: f32) -> Option<(Vec2, f32)> {
        let near = self.walls.iter().filter(|wall| !wall.is_clear_of(at, at, radius));
        near.filter_map(|wall| wall.widened(radius).overlap(at)).max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Moves a disc straight until it meets something.
    pub fn fly(&self, start: Vec2, travel: Vec2, radius: f32) -> Moved {
        let radius = greater(radius, SMALLEST_RADIUS);
        let (wanted, inside) = (start + travel, self.edge.confine(start + travel, radius));
        match self.first_contact(start, inside - start, radius) {
            Some(contact) => Moved { to: start + (inside - start) * contact.at, met: Some(contact.normal) },
            None => Moved { to: inside, met: (inside - wanted).try_normalize() },
        }
    }

    /// Moves a disc, sliding along what it meets, and frees it from what it is in. Every part of
    /// the way is swept, so it never ends beyond a wall.
    pub fn slide(&self, start: Vec2, travel: Vec2, radius: f32) -> Vec2 {
        if self.walls.is_empty() {
            return self.edge.confine(start + travel, radius);
        }
        let radius = greater(radius, SMALLEST_RADIUS);
        let at = self.sweep_along(start, travel, radius);
        match self.deepest_overlap(at, radius) {
            Some((outward, depth)) => self.sweep_along(at, outward * depth, radius),
            None => at,
        }
    }

    fn sweep_along(&self, mut at: Vec2, mut travel: Vec2, radius: f32) -> Vec2 {
        for _ in 0..MAX_SLIDES {
            let end = self.edge.confine(at + travel, radius);
            let Some(contact) = self.first_contact(at, end - at, radius) else { return end };
            let left = (end - at) * (1.0 - contact.at);
            at += (end - at) * contact.at;
            // Leaning away a little keeps rounding from turning the slide back into the wall.
            travel = left - contact.normal * (left.dot(contact.normal) - 1e-3);
        }
        at
    }
}
