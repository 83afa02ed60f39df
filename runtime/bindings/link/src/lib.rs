//! Links a running game to the Tropism editor. Make it an optional dependency, so that a shipping
//! build has none of it. `docs/link.md` is the manual.
//!
//! ```
//! # let mut world = tropism::World::new(0);
//! // It does nothing unless TROPISM_LINK holds the key that the editor shows.
//! let mut link = tropism_link::Link::from_env("My game")?;
//! # for _ in 0..3 {
//! // In each frame:
//! if link.update(&mut world) {
//!     // Write, step and read.
//! }
//! # }
//! # Ok::<(), tropism_link::BadKey>(())
//! ```

#![deny(missing_docs)]

mod dialling;
mod game;
mod key;
#[cfg(feature = "listen")]
#[doc(hidden)]
pub mod listen;
#[doc(hidden)]
pub mod protocol;
mod wire;

pub use game::{Link, Status};
pub use key::{BadKey, DEFAULT_ADDRESS};
