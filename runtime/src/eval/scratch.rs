use std::sync::{Mutex, PoisonError};

use super::Bots;
use super::avoidance::Crowding;
use super::phases::Phase;
use super::picks::Picker;
use super::surroundings::Searches;
use super::troupe::Cast;
use super::visits::Visit;
use crate::graph::Slot;
use crate::spare::Spare;
use crate::store::{Binding, Page, Shared};
use crate::tape::Machine;

/// Working space that is kept only to save allocating it again.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(super) tools: Tools,
    pub(super) progress: Progress,
    pub(super) cast: Cast,
}

/// What any batch may use while it runs.
#[derive(Default)]
pub(super) struct Tools {
    pub machine: Machine,
    pub spare_machine: Machine,
    pub picker: Option<Box<Picker>>,
    pub searches: Searches,
    /// For each state of a level: the bots for which it would interrupt, and those that are entering it.
    pub states: [Vec<Bots>; 2],
    pub crowding: Crowding,
}

/// How far one batch has come in its step.
#[derive(Default)]
pub(super) struct Progress {
    pub next: Phase,
    pub awake: Bots,
    /// Those that may go on to the next group of actions.
    pub lucky: Bots,
    /// Whether something is muted or far away, which quick tapes do not allow for.
    pub is_unusual: bool,
    /// For each cell, the bots that have it up to date.
    pub fresh: Vec<Bots>,
    /// For each cell, the bots that worked it out without an answer from the game. It is empty until one has.
    pub unsure: Vec<Bots>,
    pub visits: Vec<Visit>,
}

impl Progress {
    pub fn begin(&mut self, shared: &Shared, binding: &Binding, page: &Page, count: usize) {
        let is_muted =
            |&(_, slot): &(String, Slot)| page.column(slot)[..count].iter().fold(0, |any, it| any | it.to_bits()) != 0;
        self.next = Phase::Think;
        self.is_unusual =
            shared.entities.has_far || binding.has_exceptions && binding.program.mutes.iter().any(is_muted);
    }
}

/// Scratch that may be kept in something that threads share.
pub(crate) type ScratchSlot = Spare<Mutex<Scratch>>;

impl ScratchSlot {
    pub fn get(&mut self) -> &mut Scratch {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}
