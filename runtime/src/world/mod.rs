//! What a game talks to. Each file adds one side of [`World`].

mod asking;
mod behaviours;
mod bots;
mod claims;
mod inputs;
mod intent;
mod level;
mod orders;
mod outcomes;
mod planning;
mod profile;
mod reading;
pub(crate) mod recording;
mod reordering;
mod saved_level;
mod snapshot;
mod stances;
mod step;

pub use intent::{Crossing, FiredAction, Intent};
pub use orders::{Order, OrderReport};
pub use outcomes::Attempt;

use rustc_hash::FxHashMap;

use self::behaviours::Registered;
pub(crate) use self::behaviours::check_param;
use crate::Notice;
use crate::clock::Nanos;
use crate::eval::ScratchSlot;
use crate::sorted_map::SortedMap;
use crate::spare::Spare;
use crate::store::{Group, Mind, Seat, Shared};
use crate::world::recording::RecorderSlot;

/// Bots, and what the game has told them of their surroundings.
///
/// Write what has changed, call [`World::step`], then read each bot's [`Intent`]. The order of
/// writes between two steps makes no difference.
#[derive(Clone, Default)]
pub struct World {
    pub(crate) shared: Shared,
    behaviours: Vec<Registered>,
    groups: Vec<Group>,
    /// For each row.
    seats: Vec<Option<Seat>>,
    /// By bot and name.
    bot_params: FxHashMap<u64, SortedMap<String, f32>>,
    preset: Option<String>,
    pub(crate) now: Nanos,
    tick: u64,
    notices: Vec<Notice>,
    /// Raised between steps, and reported with the next.
    early_notices: Vec<Notice>,
    /// The search that is under way.
    job: Option<planning::Job>,
    scratch: ScratchSlot,
    spare_mind: Spare<Mind>,
    chores: Spare<Option<Box<step::Chores>>>,
    /// What [`World::scatter`] gave just after bots were last sorted.
    tidy_scatter: f32,
    pub(crate) recorder: RecorderSlot,
}

impl World {
    /// An empty world. The seed decides every random draw.
    pub fn new(seed: u64) -> Self {
        Self { shared: Shared::new(seed), ..Self::default() }
    }

    /// Becomes a copy of another world, to keep a moment or to roll back to one. It shares the behaviours and the level,
    /// so it is far quicker than a snapshot. If it was recording, it begins a new recording from here.
    pub fn copy_from(&mut self, other: &Self) {
        let (scratch, options) = (std::mem::take(&mut self.scratch), self.recorder.options());
        *self = Self { scratch, chores: std::mem::take(&mut self.chores), ..other.clone() };
        options.into_iter().for_each(|options| self.start_recording(options));
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World").field("seed", &self.shared.seed).field("tick", &self.tick).finish_non_exhaustive()
    }
}
