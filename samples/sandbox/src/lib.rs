//! A small deterministic 2D game for trying behaviours. An arena file says what is in it and
//! which rules are on; `docs/arenas.md` describes the format.
//!
//! It is internal to Tropism and has no stable API: what lasts is the format of arena files.
//!
//! ```no_run
//! use tropism_sandbox::{Arena, PlayerInput, Sandbox};
//!
//! let arena = Arena::load(&tropism::Disk, "samples/arenas/survival.ron")?;
//! let mut sandbox = Sandbox::new(&arena, arena.seed());
//! for _ in 0..600 {
//!     sandbox.step(&PlayerInput::default());
//! }
//! println!("{:?}", sandbox.stats());
//! # Ok::<(), tropism::Problems>(())
//! ```

mod arena;
mod error;
mod format;
mod game;
mod input;
mod mirror;
mod poke;
mod roster;
mod rules;
mod sandbox;
mod scene;
mod space;
mod stats;
mod view;

pub use arena::Arena;
pub use error::Error;
pub use format::schema::ARENA;
pub use format::{FUNCTIONS, PROPERTIES, WORDS};
pub use input::{Control, PlayerInput};
pub use poke::Poke;
pub use roster::BotKind;
pub use sandbox::Sandbox;
pub use scene::Scene;
pub use stats::{BehaviourStats, Stats};
pub use view::{BodyView, Colour, Flash, FlashShape, Route, Shape};

/// The attributes that mean something to the rules.
pub const RULE_ATTRIBUTES: [&str; 7] = format::AttributeId::BUILT_IN;
/// The actions that a `ball` answers.
pub const BALL_ACTIONS: [&str; 3] = format::Ball::ACTIONS;
