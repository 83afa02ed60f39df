//! Recordings: every write to a [`World`], every intent, and a snapshot now and then.
//!
//! Reasons are not stored. A [`Player`] rebuilds the world at any tick, and
//! [`World::explain`] works them out again there. The runtime does no I/O: a game takes the bytes
//! and puts them where it likes.
//!
//! ```
//! use tropism::record::{Options, Recording};
//!
//! let mut world = tropism::World::new(0);
//! world.start_recording(Options { max_seconds: 30.0, ..Options::default() });
//! world.step(1.0 / 60.0)?;
//!
//! let verdict = Recording::read(&world.recording())?.verify()?;
//! assert_eq!((verdict.ticks, verdict.differing.len()), (1, 0));
//! # Ok::<(), tropism::Error>(())
//! ```

mod player;
mod recording;

pub use player::{Note, Played, Player};
pub use recording::{Recording, Verdict};

use crate::World;
use crate::hashing::mix;
pub use crate::world::recording::Options;
pub use crate::world::recording::prediction::StoredIntent;

/// A digest of every intent of a run. It is the same on every platform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RunHash(pub u64);

impl RunHash {
    /// Call it after each step.
    pub fn add(&mut self, world: &World) {
        self.fold(world.intent_hash());
    }

    fn fold(&mut self, intent_hash: u64) {
        self.0 = mix(self.0, intent_hash);
    }
}

/// Sixteen hexadecimal digits.
impl std::fmt::Display for RunHash {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
