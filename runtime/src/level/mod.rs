//! The ground that bots walk on: what blocks them, what it costs to cross, and what joins places.

mod piece;

pub use piece::{Blocks, Piece, Shape, Tiles};
