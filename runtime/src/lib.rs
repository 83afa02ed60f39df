#![doc = include_str!("../README.md")]
#![deny(missing_docs)]
#![warn(missing_debug_implementations, unnameable_types)]

mod behaviour;
mod bundle;
mod clock;
mod compile;
pub mod contract;
mod debug_lines;
mod error;
mod eval;
mod explain;
mod format;
mod graph;
mod input;
pub mod level;
#[doc(hidden)]
pub mod library;
mod luck;
mod nav;
mod program;
pub mod record;
mod simd;
mod sorting;
mod space;
mod store;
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
pub use store::{Attribute, BehaviourId};
pub use tropism_text::{Disk, Files, Place, Problem, Problems, Severity};
pub use value::Value;
#[cfg(feature = "watch")]
pub use watcher::Watcher;
pub use world::{Crossing, FiredAction, Intent, World};

/// Rises whenever a release changes any result.
pub const SEMANTICS_VERSION: u32 = 2;
