//! Geometry. Nothing here knows about bodies or rules.

mod capsule;
mod edge;
mod floor;
mod grid;
mod terrain;

pub use capsule::Capsule;
pub use edge::Edge;
pub use floor::Floor;
pub use grid::Grid;
pub use terrain::Terrain;

use glam::Vec2;

/// No coordinate, length or speed goes beyond this, so squares and sums stay finite.
pub const FARTHEST: f32 = 1e6;

/// `f32::min`, with the same signed zero on every processor.
pub fn lesser(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

/// `f32::max`, with the same signed zero on every processor.
pub fn greater(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

pub fn unit_at(angle: f32) -> Vec2 {
    Vec2::new(libm::cosf(angle), libm::sinf(angle))
}
