//! What a level is made of, as a game hands it over.

mod file;
mod piece;

pub use file::Level;
pub use piece::{Blocks, Piece, Shape, Tiles};
