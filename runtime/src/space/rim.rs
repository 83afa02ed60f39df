//! The edge of the world.

use glam::Vec2;

use super::geometry::{Hit, unit_or};
use super::{Contact, Extent};
use crate::Bounds;
use crate::graph::{greater, lesser};

/// Barriers are numbered with the sides of the bounds first, then the edges from here on.
pub(crate) const SIDES: usize = 4;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Rim(pub Option<Bounds>);

impl Rim {
    /// The lowest and highest corners.
    pub fn corners(self) -> Option<[Vec2; 2]> {
        Some(self.0?.corners().map(Vec2::from))
    }

    pub fn extent(self) -> Extent {
        self.corners().map_or(Extent::ALL, |[min, max]| Extent { min, max })
    }

    pub fn sides(self) -> std::ops::Range<usize> {
        match self.0 {
            None => 0..0,
            Some(Bounds::Box { .. }) => 0..SIDES,
            Some(Bounds::Circle { .. }) => 0..1,
        }
    }

    #[inline]
    pub fn contact(self, side: usize, point: Vec2) -> Contact {
        match self.0 {
            None => Contact::default(),
            Some(Bounds::Box { min, max }) => {
                let ([x, y], inward) = if side < 2 { (min, 1.0) } else { (max, -1.0) };
                let inside = |axis: usize| lesser(max[axis], greater(min[axis], point[axis]));
                if side.is_multiple_of(2) {
                    Contact {
                        point: Vec2::new(x, inside(1)),
                        normal: Vec2::new(inward, 0.0),
                        gap: (point.x - x) * inward,
                    }
                } else {
                    Contact {
                        point: Vec2::new(inside(0), y),
                        normal: Vec2::new(0.0, inward),
                        gap: (point.y - y) * inward,
                    }
                }
            }
            Some(Bounds::Circle { center, radius }) => {
                let center = Vec2::from(center);
                let outward = unit_or(point - center, Vec2::X);
                Contact { point: center + outward * radius, normal: -outward, gap: radius - point.distance(center) }
            }
        }
    }

    #[inline]
    pub fn is_inside(self, point: Vec2, margin: f32) -> bool {
        self.is_well_inside(point, margin) || self.sides().all(|side| self.contact(side, point).gap >= margin)
    }

    /// A quick test that no side is nearer than `margin`. It may say no wrongly.
    #[inline]
    pub fn is_well_inside(self, point: Vec2, margin: f32) -> bool {
        let Some(Bounds::Box { min, max }) = self.0 else { return false };
        lesser(lesser(point.x - min[0], max[0] - point.x), lesser(point.y - min[1], max[1] - point.y)) >= margin
            && point.is_finite()
    }

    /// Whether all of the other is inside this one.
    pub fn surrounds(self, other: Self) -> bool {
        match other.0 {
            None => self.0.is_none(),
            Some(Bounds::Circle { center, radius }) => self.is_inside(center.into(), radius),
            Some(Bounds::Box { min, max }) => {
                [min, max, [min[0], max[1]], [max[0], min[1]]].into_iter().all(|at| self.is_inside(at.into(), 0.0))
            }
        }
    }

    pub(super) fn cast_at_side(self, side: usize, from: Vec2, direction: Vec2, margin: f32) -> Option<Hit> {
        if let Some(Bounds::Circle { center, radius }) = self.0 {
            let (offset, reach) = (Vec2::from(center) - from, radius - margin);
            let aside = offset.perp_dot(direction);
            let distance = greater(0.0, offset.dot(direction) + (reach * reach - aside * aside).sqrt());
            return Some(Hit { distance, normal: unit_or(offset - direction * distance, -direction) });
        }
        let Contact { normal, gap, .. } = self.contact(side, from);
        let closing = -direction.dot(normal);
        (closing > 0.0).then(|| Hit { distance: greater(0.0, (gap - margin) / closing), normal })
    }
}
