//! Game-bot behaviour from RON files: steering vectors, weighted states and influence fields.
//!
//! The game owns its world and its physics. It tells a [`World`] what it knows, calls
//! [`World::step`], and reads an [`Intent`] for each bot.
//!
//! ```
//! use tropism::{Behaviour, Spawn, World};
//!
//! let chaser = Behaviour::parse(
//!     "chaser.ron",
//!     r#"Behaviour(
//!         senses: { "prey": Nearest(tag: "player") },
//!         steering: { "chase": Seek(target: "prey") },
//!         motion: Heading(speed: 120),
//!     )"#,
//! )?;
//! let mut world = World::new(7);
//! let behaviour = Some(world.add_behaviour(&chaser));
//! world.spawn(1, Spawn { tags: &["player"], position: [0.0, 50.0], ..Spawn::default() })?;
//! world.spawn(2, Spawn { behaviour, ..Spawn::default() })?;
//!
//! world.step(1.0 / 60.0)?;
//! assert_eq!(world.intent(2).unwrap().velocity(), [0.0, 120.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The same inputs give the same bits on every platform, within one [`SEMANTICS_VERSION`].

#![warn(missing_docs)]

mod behaviour;
mod bundle;
mod clock;
mod compile;
pub mod contract;
mod debug_lines;
mod error;
mod eval;
mod explain;
mod expr;
mod format;
mod graph;
mod input;
pub mod library;
mod luck;
mod program;
pub mod record;
mod simd;
mod space;
mod tape;
pub mod trace;
mod value;
#[cfg(feature = "watch")]
mod watcher;
mod world;

pub use behaviour::{Behaviour, Param};
pub use bundle::Bundle;
pub use debug_lines::DebugLine;
pub use error::{Error, Notice, NoticeKind};
pub use explain::{Inspector, Query};
pub use input::{Bounds, Event, Grid, Spawn, Wall};
pub use tropism_text::{Disk, Files, Place, Problem, Problems, Severity};
pub use value::Value;
#[cfg(feature = "watch")]
pub use watcher::Watcher;
pub use world::{Attribute, BehaviourId, FiredAction, Intent, World};

/// Rises whenever a release changes any result.
pub const SEMANTICS_VERSION: u32 = 1;
