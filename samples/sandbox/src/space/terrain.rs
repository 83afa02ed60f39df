use glam::Vec2;
use serde::{Deserialize, Serialize};
use tropism::World;
use tropism::level::{Blocks, Ground};

use super::capsule::Contact;
use super::{Capsule, Edge, greater};

/// A point against a wall of no thickness still needs a gap to tell which side it is on.
const SMALLEST_RADIUS: f32 = 0.05;
const MAX_SLIDES: usize = 3;

/// The parts of the level that rules change, as the runtime was last told them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terrain {
    pub edge: Edge,
    /// The bodies that are obstacles.
    pub obstacles: Vec<Capsule>,
}

/// All that stops one sort of movement. It is the geometry that bots plan by.
#[derive(Clone, Copy)]
pub struct Solids<'w> {
    edge: Edge,
    ground: Ground<'w>,
    blocks: Blocks,
    is_empty: bool,
}

/// Where a move ended.
pub struct Moved {
    pub to: Vec2,
    /// The way that the surface faces, if it met one.
    pub met: Option<Vec2>,
}

impl Terrain {
    pub fn solids<'w>(&self, world: &'w World, blocks: Blocks) -> Solids<'w> {
        let level = world.level();
        let is_empty = level.walls.is_empty() && level.pieces.is_empty() && level.named.is_empty();
        Solids { edge: self.edge, ground: world.ground(), blocks, is_empty }
    }
}

impl Solids<'_> {
    /// Of the walls near a stretch, what `rate` gives for the one that it rates lowest, and of equals the first.
    fn lowest<T>(&self, ends: [Vec2; 2], reach: f32, rate: impl Fn(Capsule) -> Option<(f32, T)>) -> Option<T> {
        let mut best: Option<(f32, usize, T)> = None;
        self.ground.walls_near(ends.map(Into::into), reach, self.blocks, |number, wall| {
            let is_better =
                |(rating, _): &(f32, T)| best.as_ref().is_none_or(|best| (*rating, number) < (best.0, best.1));
            if let Some((rating, found)) = rate(wall.into()).filter(is_better) {
                best = Some((rating, number, found));
            }
        });
        best.map(|(.., found)| found)
    }

    fn first_contact(&self, start: Vec2, travel: Vec2, radius: f32) -> Option<Contact> {
        self.lowest([start, start + travel], radius, |wall| {
            wall.widened(radius).sweep(start, travel).map(|it| (it.at, it))
        })
    }

    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        // An obstacle does not hide itself.
        let counts = |wall: Capsule| wall.from != wall.to || (wall.from != from && wall.from != to);
        let blocks = |wall: Capsule| counts(wall) && wall.widened(SMALLEST_RADIUS).sweep(from, to - from).is_some();
        self.lowest([from, to], SMALLEST_RADIUS, |wall| blocks(wall).then_some((0.0, ()))).is_none()
    }

    pub fn has_room(&self, at: Vec2, radius: f32) -> bool {
        self.edge.confine(at, radius) == at && self.deepest_overlap(at, radius).is_none()
    }

    /// Whether a point is in a piece, from which no sliding would free a body.
    pub fn buries(&self, at: Vec2) -> bool {
        !self.is_empty && self.ground.is_solid(at.into(), self.blocks) && self.deepest_overlap(at, 0.0).is_none()
    }

    /// The point, or if it is buried, the nearest place for a body.
    pub fn surfaced(&self, at: Vec2, radius: f32) -> Vec2 {
        if self.buries(at) { self.ground.open_place(at.into(), radius).into() } else { at }
    }

    fn deepest_overlap(&self, at: Vec2, radius: f32) -> Option<(Vec2, f32)> {
        self.lowest([at; 2], radius, |wall| wall.widened(radius).overlap(at).map(|it| (-it.1, it)))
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
        if self.is_empty {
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
