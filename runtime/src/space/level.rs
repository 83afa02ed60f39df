//! The bounds and the walls, and what they do to sight and to things that are thrown.

use glam::Vec2;

use super::geometry::{Hit, first_hit, unit_or};
use super::routes::RouteGraph;
use super::{Cache, Capsule, Contact, Overlaps, box_round};
use crate::graph::{MAX_PATH_POINTS, greater, lesser};
use crate::{Bounds, Wall};

/// Barriers are numbered with the sides of the bounds first, then the walls from here on.
pub(crate) const SIDES: usize = 4;

#[derive(Clone, Default)]
pub(crate) struct Level {
    bounds: Option<Bounds>,
    walls: Vec<Wall>,
    overlaps: Overlaps,
    /// Rises with every change of either.
    version: u64,
    /// Rises with every change of the walls.
    walls_version: u64,
    pub(super) graphs: Cache<u32, RouteGraph>,
}

impl From<&Wall> for Capsule {
    fn from(wall: &Wall) -> Self {
        Self { from: wall.from.into(), to: wall.to.into(), radius: wall.radius }
    }
}

impl Level {
    pub fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }

    pub fn walls(&self) -> &[Wall] {
        &self.walls
    }

    pub(super) fn version(&self) -> u64 {
        self.version
    }

    pub fn walls_version(&self) -> u64 {
        self.walls_version
    }

    pub fn set_bounds(&mut self, bounds: Option<Bounds>) {
        self.version += u64::from(bounds != self.bounds);
        self.bounds = bounds;
    }

    pub fn set_walls(&mut self, walls: &[Wall]) {
        if walls != self.walls {
            self.version += 1;
            self.walls_version += 1;
            self.walls = walls.to_vec();
            self.overlaps = Overlaps::new(walls.iter().map(|it| box_round(it.from.into(), it.to.into(), it.radius)));
        }
    }

    pub fn capsules(&self) -> impl Iterator<Item = Capsule> + Clone {
        self.walls.iter().map(Capsule::from)
    }

    /// The indexes of the walls that may be within `reach` of the stretch between two points.
    #[inline]
    pub fn walls_near(&self, from: Vec2, to: Vec2, reach: f32) -> impl Iterator<Item = usize> {
        self.overlaps.near(move || box_round(from, to, reach))
    }

    /// The lowest and highest corners of the bounds.
    pub fn corners(&self) -> Option<[Vec2; 2]> {
        Some(self.bounds?.corners().map(Vec2::from))
    }

    pub fn sides(&self) -> std::ops::Range<usize> {
        match self.bounds {
            None => 0..0,
            Some(Bounds::Box { .. }) => 0..SIDES,
            Some(Bounds::Circle { .. }) => 0..1,
        }
    }

    pub fn contact(&self, barrier: usize, point: Vec2) -> Contact {
        if let Some(wall) = barrier.checked_sub(SIDES) {
            return self.walls.get(wall).map(|wall| Capsule::from(wall).contact(point)).unwrap_or_default();
        }
        match self.bounds {
            None => Contact::default(),
            Some(Bounds::Box { min, max }) => {
                let axis = barrier % 2;
                let (edge, inward) = if barrier < 2 { (min[axis], 1.0) } else { (max[axis], -1.0) };
                let (mut nearest, mut normal) = (point, Vec2::ZERO);
                nearest[1 - axis] = lesser(max[1 - axis], greater(min[1 - axis], point[1 - axis]));
                (nearest[axis], normal[axis]) = (edge, inward);
                Contact { point: nearest, normal, gap: (point[axis] - edge) * inward }
            }
            Some(Bounds::Circle { center, radius }) => {
                let center = Vec2::from(center);
                let outward = unit_or(point - center, Vec2::X);
                Contact { point: center + outward * radius, normal: -outward, gap: radius - point.distance(center) }
            }
        }
    }

    pub(super) fn is_inside(&self, point: Vec2, margin: f32) -> bool {
        self.sides().all(|side| self.contact(side, point).gap >= margin)
    }

    /// A quick test that no side of the bounds is nearer than `margin`. It may say no wrongly.
    #[inline]
    pub fn is_well_inside(&self, point: Vec2, margin: f32) -> bool {
        let Some(Bounds::Box { min, max }) = self.bounds else { return false };
        lesser(lesser(point.x - min[0], max[0] - point.x), lesser(point.y - min[1], max[1] - point.y)) >= margin
            && point.is_finite()
    }

    /// A point that is in a wall or out of bounds moves to `clearance` from it. Others stay put.
    pub fn open_place(&self, mut point: Vec2, clearance: f32) -> Vec2 {
        // Leaving one barrier may mean entering another, as in a corner.
        for _ in 0..4 {
            let barriers = self.sides().chain(SIDES..SIDES + self.walls.len());
            let Some(contact) = barriers.map(|barrier| self.contact(barrier, point)).find(|contact| contact.gap < 0.0)
            else {
                break;
            };
            point += contact.normal * (greater(clearance, -0.01 * contact.gap) - contact.gap);
        }
        point
    }

    pub fn is_clear(&self, from: Vec2, to: Vec2, margin: f32) -> bool {
        !self.walls_near(from, to, margin).any(|wall| Capsule::from(&self.walls[wall]).blocks(from, to, margin))
    }

    /// The distance to the first wall within `length`, and its normal.
    pub fn cast(&self, from: Vec2, direction: Vec2, length: f32, margin: f32) -> Option<(f32, Vec2)> {
        let direction = direction.try_normalize()?;
        let near = self.walls_near(from, from + direction * length, margin);
        let hit = first_hit(near.filter_map(|wall| Capsule::from(&self.walls[wall]).cast(from, direction, margin)))?;
        (hit.distance <= length).then_some((hit.distance, hit.normal))
    }

    fn cast_at_side(&self, side: usize, from: Vec2, direction: Vec2, margin: f32) -> Option<Hit> {
        if let Some(Bounds::Circle { center, radius }) = self.bounds {
            let (offset, reach) = (Vec2::from(center) - from, radius - margin);
            let aside = offset.perp_dot(direction);
            let distance = greater(0.0, offset.dot(direction) + (reach * reach - aside * aside).sqrt());
            return Some(Hit { distance, normal: unit_or(offset - direction * distance, -direction) });
        }
        let Contact { normal, gap, .. } = self.contact(side, from);
        let closing = -direction.dot(normal);
        (closing > 0.0).then(|| Hit { distance: greater(0.0, (gap - margin) / closing), normal })
    }

    /// The corners of a ball's path, and how many there are.
    pub fn bounce(
        &self,
        throw: Throw,
        others: impl Iterator<Item = Capsule> + Clone,
    ) -> ([Vec2; MAX_PATH_POINTS], usize) {
        let Throw { mut from, direction, mut length, bounces, radius } = throw;
        let mut direction = unit_or(direction, Vec2::ZERO);
        let mut points = [Vec2::ZERO; MAX_PATH_POINTS];
        points[0] = from;
        let legs = bounces.min(MAX_PATH_POINTS - 2) + 1;
        for leg in 1..=legs {
            let sides = self.sides().filter_map(|side| self.cast_at_side(side, from, direction, radius));
            let solids = self.capsules().chain(others.clone()).filter_map(|solid| solid.cast(from, direction, radius));
            let Some(hit) = first_hit(sides.chain(solids)).filter(|hit| hit.distance < length) else {
                points[leg] = from + direction * greater(0.0, length);
                return (points, leg + 1);
            };
            from += direction * hit.distance;
            direction -= hit.normal * (2.0 * direction.dot(hit.normal));
            length -= hit.distance;
            points[leg] = from;
        }
        (points, legs + 1)
    }
}

pub(crate) struct Throw {
    pub from: Vec2,
    pub direction: Vec2,
    pub length: f32,
    pub bounces: usize,
    pub radius: f32,
}
