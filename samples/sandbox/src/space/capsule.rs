use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A wall with round ends, or a disc if they are at one point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Capsule {
    pub from: Vec2,
    pub to: Vec2,
    pub radius: f32,
}

/// Where a moving point first meets something.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// The share of the move made by then.
    pub at: f32,
    pub normal: Vec2,
}

/// A move this nearly along a surface is not into it. Rounding would otherwise stop every slide.
const GRAZE: f32 = 1e-4;

impl Capsule {
    pub fn disc(center: Vec2, radius: f32) -> Self {
        Self { from: center, to: center, radius }
    }

    pub fn widened(self, by: f32) -> Self {
        Self { radius: self.radius + by, ..self }
    }

    fn nearest(&self, point: Vec2) -> Vec2 {
        let along = self.to - self.from;
        let share = (point - self.from).dot(along) / along.length_squared();
        if share.is_finite() { self.from + along * share.clamp(0.0, 1.0) } else { self.from }
    }

    /// The way out for a point that is inside, and how far it has to go.
    pub fn overlap(&self, point: Vec2) -> Option<(Vec2, f32)> {
        let offset = point - self.nearest(point);
        let outward = || offset.try_normalize().unwrap_or((self.to - self.from).perp().normalize_or(Vec2::X));
        (offset.length_squared() <= self.radius * self.radius).then(|| (outward(), self.radius - offset.length()))
    }

    /// Follows the whole move, so that no speed carries a point through. A point that starts
    /// inside may leave, but not go deeper.
    pub fn sweep(&self, start: Vec2, travel: Vec2) -> Option<Contact> {
        if let Some((normal, _)) = self.overlap(start) {
            return (normal.dot(travel) < -GRAZE * travel.length()).then_some(Contact { at: 0.0, normal });
        }
        self.sweep_side(start, travel).or_else(|| {
            let ends = [self.from, self.to].into_iter().filter_map(|end| self.sweep_end(end, start, travel));
            ends.min_by(|a, b| a.at.total_cmp(&b.at))
        })
    }

    fn sweep_side(&self, start: Vec2, travel: Vec2) -> Option<Contact> {
        let along = (self.to - self.from).try_normalize()?;
        let height = (start - self.from).dot(along.perp());
        let normal = if height < 0.0 { -along.perp() } else { along.perp() };
        let closing = -travel.dot(normal);
        if closing <= GRAZE * travel.length() && height.abs() - closing >= self.radius / 2.0 {
            return None;
        }
        let at = super::greater((height.abs() - self.radius) / closing, 0.0);
        let reached = (start + travel * at - self.from).dot(along);
        let is_beside = (0.0..=self.from.distance(self.to)).contains(&reached);
        (closing > 0.0 && at <= 1.0 && is_beside).then_some(Contact { at, normal })
    }

    fn sweep_end(&self, center: Vec2, start: Vec2, travel: Vec2) -> Option<Contact> {
        let (direction, offset) = (travel.try_normalize()?, center - start);
        let (ahead, aside) = (offset.dot(direction), offset.perp_dot(direction));
        let depth = self.radius * self.radius - aside * aside;
        if ahead <= 0.0 || depth <= 0.0 {
            return None;
        }
        let at = super::greater(ahead - depth.sqrt(), 0.0) / travel.length();
        (at <= 1.0).then(|| Contact { at, normal: (start + travel * at - center).normalize_or(-direction) })
    }
}

impl From<Capsule> for tropism::Wall {
    fn from(capsule: Capsule) -> Self {
        Self { from: capsule.from.into(), to: capsule.to.into(), radius: capsule.radius }
    }
}

impl From<tropism::Wall> for Capsule {
    fn from(wall: tropism::Wall) -> Self {
        Self { from: wall.from.into(), to: wall.to.into(), radius: wall.radius }
    }
}
