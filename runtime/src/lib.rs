#![doc = include_str!("../README.md")]
#![deny(missing_docs)]
#![warn(missing_debug_implementations, unnameable_types)]

mod behaviour;
mod bundle;
mod clock;
mod compile;
pub mod contract;
mod crowd;
mod debug_lines;
mod error;
mod eval;
mod explain;
mod format;
mod formation;
mod graph;
mod hashing;
mod input;
pub mod level;
pub mod library;
mod nav;
mod program;
pub mod questions;
pub mod record;
mod reused;
mod signature;
mod simd;
mod sorted_map;
mod sorting;
mod space;
mod spare;
mod store;
mod tape;
mod terrain;
pub mod trace;
mod value;
#[cfg(feature = "watch")]
mod watcher;
mod world;

pub use behaviour::Behaviour;
pub use bundle::Bundle;
pub use debug_lines::DebugLine;
pub use error::{Error, Notice, NoticeKind};
pub use explain::{Inspector, Query};
pub use format::Param;
pub use input::{BehaviourId, Bounds, Event, Grid, Spawn, Wall};
pub use store::Attribute;
pub use tropism_text::{Disk, Files, Place, Problem, Problems, Severity};
pub use value::Value;
#[cfg(feature = "watch")]
pub use watcher::Watcher;
pub use world::{Attempt, Crossing, FiredAction, Intent, Order, OrderReport, World};

/// For the editor, which is released with this crate. Its types are `tropism-text`'s, and as unstable.
#[doc(hidden)]
pub mod schema {
    pub use crate::format::read_param;
    pub use crate::format::schema::{BEHAVIOUR, PARAMS, PRESETS, RATES};
}

/// Rises whenever a release changes any result.
pub const SEMANTICS_VERSION: u32 = 3;
