//! What a game talks to. Each file adds one side of [`World`].

mod attributes;
mod behaviours;
mod bots;
mod claims;
mod entities;
mod groups;
mod indexes;
mod inputs;
mod intent;
mod layers;
mod profile;
mod reading;
mod snapshot;
mod step;
mod tidying;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

pub use attributes::Attribute;
pub use behaviours::BehaviourId;
pub(crate) use claims::{ClaimKey, Claims};
pub(crate) use entities::{GLOBALS_ROW, Row};
pub(crate) use groups::{Binding, Mind, Page};
pub(crate) use indexes::Indexed;
pub use intent::{FiredAction, Intent};
pub(crate) use layers::Mark;

use self::attributes::Attributes;
use self::behaviours::Registered;
pub(crate) use self::behaviours::check_param;
use self::entities::Entities;
use self::groups::{Group, Seat};
use self::indexes::Indexes;
use self::layers::Layers;
use crate::clock::Nanos;
use crate::eval::ScratchSlot;
use crate::record::RecorderSlot;
use crate::space::{Level, Overlaps};
use crate::{Event, Notice};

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
    bot_params: BTreeMap<u64, BTreeMap<String, f32>>,
    pub(crate) now: Nanos,
    tick: u64,
    notices: Vec<Notice>,
    /// Raised between steps, and reported with the next.
    early_notices: Vec<Notice>,
    scratch: ScratchSlot,
    /// What [`World::scatter`] gave just after bots were last sorted.
    tidy_scatter: f32,
    pub(crate) recorder: RecorderSlot,
}

/// What every bot sees alike. It does not change during a step.
#[derive(Clone, Default)]
pub(crate) struct Shared {
    pub seed: u64,
    pub entities: Entities,
    pub attributes: Attributes,
    pub level: Level,
    /// With the code of each one's name, in an order that does not depend on how they arrived.
    pub events: Vec<(u32, Event)>,
    /// Where each of them carries to. It is made when a bot first listens.
    earshots: OnceLock<Overlaps>,
    /// By bot and the list's name. Each is sorted.
    pub supplied: BTreeMap<u64, BTreeMap<String, Vec<u64>>>,
    pub layers: Layers,
    pub written: crate::contract::Written,
    pub claims: Claims,
    /// Of every behaviour, since a bot can read the state of any other.
    pub state_names: BTreeSet<String>,
    indexes: Indexes,
}

impl World {
    /// An empty world. The seed decides every random draw.
    pub fn new(seed: u64) -> Self {
        Self { shared: Shared { seed, ..Shared::default() }, ..Self::default() }
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World").field("seed", &self.shared.seed).field("tick", &self.tick).finish_non_exhaustive()
    }
}
