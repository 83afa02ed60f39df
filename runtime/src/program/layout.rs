//! A bot is some numbers and some clocks. Each has a name, by which it survives reloads
//! and snapshots.

use rustc_hash::FxHashMap;

use crate::clock::Nanos;
use crate::graph::{Clock, Slot};

/// The slots that every program has.
pub(crate) mod slot {
    use super::Slot;

    pub const HEADING: Slot = 0;
    pub const VELOCITY: Slot = 2;
    pub const FACING: Slot = 4;
    /// Whether there is one, then its x and y.
    pub const DESTINATION: Slot = 6;
    /// The state's index plus one, or 0 for none.
    pub const STATE: Slot = 9;
    pub const STATE_CODE: Slot = 10;
    pub const DECIDED: Slot = 11;
    /// How many decisions have come due.
    pub const DECISIONS: Slot = 12;
    // 13 is the outermost level's `must_decide`. 14 is always zero, and only saves have a use for it.
    /// Seconds since the bot last thought, this step included.
    pub const DT: Slot = 15;
    /// How many steps it sits out after each one in which it thinks, and the seconds of those so far.
    pub const RESTS: Slot = 16;
    pub const RESTED: Slot = 17;
    /// The index plus one of the journey that leads it, or 0. Then that one's `LEFT` and `IS_SHORT`.
    pub const JOURNEY: Slot = 18;

    #[rustfmt::skip]
    pub(super) const NAMES: [&str; 21] = [
        "heading x", "heading y", "velocity x", "velocity y", "facing x", "facing y", "has destination", "destination x",
        "destination y", "state index", "state", "decided", "decisions", "must decide", "reach", "dt", "rests", "rested",
        "journey", "route left", "falls short",
    ];
}

/// What a journey tells its term, from the first of its slots.
pub(crate) mod way {
    use super::Slot;

    /// Whether there is a point to head for, then its x and y.
    pub const STEP: Slot = 0;
    /// Negative while there is no route.
    pub const LEFT: Slot = 3;
    pub const IS_SHORT: Slot = 4;
    /// The goal, or the end of the route if the goal cannot be stood on.
    pub const PLACE: Slot = 5;
    pub const GOAL: Slot = 7;
    pub const WIDTH: usize = 9;
}

/// A claim's key in a bot's row: its name code, its subject's entity, x, y and team, and the kind
/// of that subject.
pub(crate) mod claim {
    use super::Slot;

    pub const WIDTH: usize = 6;
    pub const SUBJECT: Slot = 5;
    pub const ON_NOTHING: f32 = 0.0;
    pub const ON_ENTITY: f32 = 1.0;
    pub const ON_POINT: f32 = 2.0;

    pub fn has_lost_its_subject(mind: super::BotSlots, first: Slot) -> bool {
        mind.slot(first + SUBJECT) == ON_ENTITY && mind.slot(first + 1) == 0.0
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ClaimSlots {
    pub held: Slot,
    /// Granted at the end of the last step, and not yet taken up.
    pub granted: Slot,
    pub wanted: Slot,
    pub wanted_slots: Slot,
    pub wanted_priority: Slot,
}

/// One bot's slots and clocks, among those of its batch.
#[derive(Clone, Copy)]
pub(crate) struct BotSlots<'a> {
    slots: &'a [f32],
    clocks: &'a [Nanos],
    stride: usize,
    bot: usize,
}

impl<'a> BotSlots<'a> {
    #[inline]
    pub fn new(slots: &'a [f32], clocks: &'a [Nanos], stride: usize, bot: usize) -> Self {
        Self { slots, clocks, stride, bot }
    }

    #[inline]
    pub fn slot(&self, slot: Slot) -> f32 {
        self.slots[slot as usize * self.stride + self.bot]
    }

    #[inline]
    pub fn slots<const N: usize>(&self, first: Slot) -> [f32; N] {
        std::array::from_fn(|index| self.slot(first + index as Slot))
    }

    pub fn clock(&self, clock: Clock) -> Nanos {
        self.clocks[clock as usize * self.stride + self.bot]
    }
}

pub(crate) const SPAWNED: Clock = 0;

/// Two clocks side by side: the time at which something happened, and the tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stamp(pub Clock);

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub slots: Vec<String>,
    pub clocks: Vec<String>,
    /// The terms that keep a route.
    pub journeys: Vec<String>,
    /// Slots that hold an entity's row, and so must be cleared when it is gone.
    pub entity_slots: Vec<Slot>,
    slot_by_name: FxHashMap<String, Slot>,
    clock_by_name: FxHashMap<String, Clock>,
}

impl Default for Layout {
    fn default() -> Self {
        let mut layout = Self {
            slots: Vec::new(),
            clocks: Vec::new(),
            journeys: Vec::new(),
            entity_slots: Vec::new(),
            slot_by_name: FxHashMap::default(),
            clock_by_name: FxHashMap::default(),
        };
        for name in slot::NAMES {
            layout.slot(name);
        }
        layout.clock("spawned");
        layout
    }
}

fn find_or_add(names: &mut Vec<String>, by_name: &mut FxHashMap<String, u32>, name: &str) -> u32 {
    *by_name.entry(name.to_owned()).or_insert_with(|| {
        names.push(name.to_owned());
        names.len() as u32 - 1
    })
}

impl Layout {
    /// Finds the slot of this name, or adds it after the last.
    pub fn slot(&mut self, name: &str) -> Slot {
        find_or_add(&mut self.slots, &mut self.slot_by_name, name)
    }

    pub fn entity_slot(&mut self, name: &str) -> Slot {
        let slot = self.slot(name);
        if !self.entity_slots.contains(&slot) {
            self.entity_slots.push(slot);
        }
        slot
    }

    /// The first of some slots that are side by side.
    pub fn block(&mut self, name: &str, width: usize) -> Slot {
        (0..width).map(|part| self.slot(&format!("{name} {part}"))).fold(Slot::MAX, Slot::min)
    }

    pub fn clock(&mut self, name: &str) -> Clock {
        find_or_add(&mut self.clocks, &mut self.clock_by_name, name)
    }

    pub fn stamp(&mut self, name: &str) -> Stamp {
        let time = self.clock(name);
        self.clock(&format!("{name} tick"));
        Stamp(time)
    }

    pub fn find_slot(&self, name: &str) -> Option<Slot> {
        self.slot_by_name.get(name).copied()
    }

    pub fn find_clock(&self, name: &str) -> Option<Clock> {
        self.clock_by_name.get(name).copied()
    }
}
