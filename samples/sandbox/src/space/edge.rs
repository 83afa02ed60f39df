use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::greater;

/// The outline of the arena.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edge {
    Box { min: Vec2, max: Vec2 },
    Circle { center: Vec2, radius: f32 },
}

impl Edge {
    /// The corners of the box around it.
    pub fn extent(&self) -> (Vec2, Vec2) {
        match *self {
            Self::Box { min, max } => (min, max),
            Self::Circle { center, radius } => (center - radius, center + radius),
        }
    }

    pub fn center(&self) -> Vec2 {
        let (min, max) = self.extent();
        (min + max) / 2.0
    }

    pub fn scaled(&self, factor: f32) -> Self {
        let center = self.center();
        match *self {
            Self::Box { min, max } => {
                let half = (max - min) * (factor / 2.0);
                Self::Box { min: center - half, max: center + half }
            }
            Self::Circle { center, radius } => Self::Circle { center, radius: radius * factor },
        }
    }

    /// The nearest point that is at least `margin` inside.
    pub fn confine(&self, point: Vec2, margin: f32) -> Vec2 {
        match *self {
            Self::Box { min, max } => {
                let center = self.center();
                point.max((min + margin).min(center)).min((max - margin).max(center))
            }
            Self::Circle { center, radius } => {
                let (room, distance) = (greater(radius - margin, 0.0), point.distance(center));
                if distance > room { center + (point - center) * (room / distance) } else { point }
            }
        }
    }

    /// How far inside a point is.
    pub fn depth(&self, point: Vec2) -> f32 {
        match *self {
            Self::Box { min, max } => (point - min).min(max - point).min_element(),
            Self::Circle { center, radius } => radius - point.distance(center),
        }
    }
}

impl From<Edge> for tropism::Bounds {
    fn from(edge: Edge) -> Self {
        match edge {
            Edge::Box { min, max } => Self::Box { min: min.into(), max: max.into() },
            Edge::Circle { center, radius } => Self::Circle { center: center.into(), radius },
        }
    }
}
