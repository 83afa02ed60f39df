use glam::Vec2;

use crate::graph::{greater, lesser};

/// All that is within `radius` of a line: a wall, or a disc if the line has no length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Capsule {
    pub from: Vec2,
    pub to: Vec2,
    pub radius: f32,
}

/// The part of a barrier that is nearest to some point.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Contact {
    pub point: Vec2,
    /// Toward the open side.
    pub normal: Vec2,
    /// Negative if the point is inside the barrier.
    pub gap: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub distance: f32,
    pub normal: Vec2,
}

pub(crate) fn unit_or(vector: Vec2, fallback: Vec2) -> Vec2 {
    let length = vector.length();
    if length > 0.0 && length.is_finite() { vector / length } else { fallback }
}

pub(crate) fn nearest_on_line(point: Vec2, from: Vec2, to: Vec2) -> Vec2 {
    let along = to - from;
    let share = (point - from).dot(along) / greater(along.length_squared(), 1e-30);
    from + along * lesser(1.0, greater(0.0, share))
}

/// Touching counts, so that nothing slips through where two walls meet.
pub(crate) fn lines_cross(a: [Vec2; 2], b: [Vec2; 2]) -> bool {
    let straddles = |line: [Vec2; 2], ends: [Vec2; 2]| {
        let [first, second] = ends.map(|end| (line[1] - line[0]).perp_dot(end - line[0]));
        first != second && lesser(first, second) <= 0.0 && greater(first, second) >= 0.0
    };
    straddles(a, b) && straddles(b, a)
}

impl Capsule {
    pub fn contact(&self, point: Vec2) -> Contact {
        let axis = nearest_on_line(point, self.from, self.to);
        let normal = unit_or(point - axis, unit_or((self.to - self.from).perp(), Vec2::X));
        Contact { point: axis + normal * self.radius, normal, gap: point.distance(axis) - self.radius }
    }

    /// Whether the stretch between two points crosses it, or comes nearer to it than `margin`.
    pub fn blocks(&self, from: Vec2, to: Vec2, margin: f32) -> bool {
        let reach = self.radius + margin;
        let is_apart = |axis: usize| {
            let (own, other) = ([self.from[axis], self.to[axis]], [from[axis], to[axis]]);
            lesser(own[0], own[1]) - reach > greater(other[0], other[1])
                || greater(own[0], own[1]) + reach < lesser(other[0], other[1])
        };
        if is_apart(0) || is_apart(1) {
            return false;
        }
        let is_near =
            |point: Vec2, a, b| reach > 0.0 && point.distance_squared(nearest_on_line(point, a, b)) < reach * reach;
        lines_cross([self.from, self.to], [from, to])
            || [from, to].into_iter().any(|end| is_near(end, self.from, self.to))
            || [self.from, self.to].into_iter().any(|end| is_near(end, from, to))
    }

    /// Where a disc of radius `margin` that moves along a unit vector first touches it. One that
    /// already overlaps is stopped only if it is moving further in.
    pub fn cast(&self, from: Vec2, direction: Vec2, margin: f32) -> Option<Hit> {
        let contact = self.contact(from);
        if contact.gap <= margin {
            return (direction.dot(contact.normal) < 0.0).then_some(Hit { distance: 0.0, normal: contact.normal });
        }
        let (reach, axis) = (self.radius + margin, self.to - self.from);
        let end = |center: Vec2| {
            let (ahead, aside) = ((center - from).dot(direction), (center - from).perp_dot(direction));
            let distance = ahead - (reach * reach - aside * aside).sqrt();
            (distance >= 0.0)
                .then(|| Hit { distance, normal: unit_or(from + direction * distance - center, -direction) })
        };
        let across = unit_or(axis.perp(), Vec2::ZERO);
        let normal = if across.dot(from - self.from) < 0.0 { -across } else { across };
        let distance = (normal.dot(from - self.from) - reach) / -normal.dot(direction);
        let along = (from + direction * distance - self.from).dot(axis);
        let is_on_side =
            normal.dot(direction) < 0.0 && distance >= 0.0 && (0.0..=axis.length_squared()).contains(&along);
        first_hit([is_on_side.then_some(Hit { distance, normal }), end(self.from), end(self.to)].into_iter().flatten())
    }
}

pub(super) fn first_hit(hits: impl Iterator<Item = Hit>) -> Option<Hit> {
    hits.reduce(|first, other| if other.distance < first.distance { other } else { first })
}
