//! The ground that bots walk on: what blocks them, what it costs to cross, and what joins places.
//!
//! ```
//! use tropism::level::{Level, Piece, Shape};
//!
//! let door = Shape::Polygon(vec![vec![[4.0, 0.0], [5.0, 0.0], [5.0, 9.0], [4.0, 9.0]]]);
//! let bounds = Some(tropism::Bounds::Box { min: [0.0, 0.0], max: [9.0, 9.0] });
//! let pieces = vec![Piece { name: "gate".to_owned(), shape: door, ..Piece::default() }];
//!
//! let mut world = tropism::World::new(0);
//! world.set_level(&Level { bounds, pieces, ..Level::default() })?;
//! assert!(world.ground().route([1.0, 1.0], [8.0, 1.0], 0.4).is_none());
//! world.switch_piece("gate", false)?;
//! assert!(world.ground().route([1.0, 1.0], [8.0, 1.0], 0.4).is_some());
//! # Ok::<(), tropism::Error>(())
//! ```

mod file;
mod piece;
mod survey;

pub use file::Level;
pub use piece::{Blocks, Piece, Shape, Tiles};
pub use survey::{Ground, Hindrance, Route};
