//! What a world holds: the things that every bot sees, and each bot's own slots and clocks.

mod answers;
mod attributes;
mod claims;
mod entities;
mod events;
mod groups;
mod indexes;
mod layers;

use std::sync::{Mutex, OnceLock};

pub(crate) use answers::{Answers, Inquiry, Known, key as question_key};
pub use attributes::Attribute;
pub(crate) use claims::ClaimKey;
pub(crate) use entities::{Entities, Row};
pub(crate) use groups::{Binding, Group, Mind, Page, Seat};
pub(crate) use indexes::Indexed;
pub(crate) use layers::{Layers, Mark};

use rustc_hash::FxHashMap;

use self::attributes::Attributes;
use self::claims::Claims;
use self::indexes::Indexes;
use crate::Event;
pub(crate) use crate::graph::GLOBALS_ROW;
use crate::nav::{Ground, Work};
use crate::sorted_map::SortedMap;
use crate::space::Overlaps;
use crate::spare::Spare;

const PLANNING_BUDGET: u32 = 30_000;

/// What every bot sees alike. It does not change during a step.
#[derive(Clone, Default)]
pub(crate) struct Shared {
    pub seed: u64,
    pub entities: Entities,
    pub attributes: Attributes,
    pub level: Ground,
    /// `None` for the usual one.
    pub planning_budget: Option<u32>,
    pub answers: Answers,
    /// How many bots have a term that keeps a route.
    pub travellers: usize,
    /// With the code of each one's name, in an order that does not depend on how they arrived.
    pub events: Vec<(u32, Event)>,
    /// Where each of them carries to. It is made when a bot first listens.
    earshots: OnceLock<Overlaps>,
    spare_earshots: Spare<Mutex<Overlaps>>,
    /// By bot and the list's name. Each is sorted.
    pub supplied: SortedMap<u64, SortedMap<String, Vec<u64>>>,
    pub layers: Layers,
    pub written: crate::signature::Written,
    pub claims: Claims,
    /// Of every behaviour, since a bot can read the state of any other.
    pub state_names: SortedMap<String, ()>,
    /// By the code of each inner one of those, that of the state that it is in.
    pub outer_states: FxHashMap<u32, u32>,
    indexes: Indexes,
}

impl Shared {
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    pub fn planning_budget(&self) -> Work {
        self.planning_budget.unwrap_or(PLANNING_BUDGET).into()
    }
}
