use std::ops::{Index, IndexMut};

use crate::clock::{Moment, Nanos};
use crate::graph::{Clock, Slot};
use crate::program::{Layout, Stamp, Timer, slot};

/// The slots and clocks of a batch of bots. Index it by bot and slot.
pub(crate) struct Minds<'a> {
    slots: &'a mut [f32],
    clocks: &'a mut [Nanos],
    slot_count: usize,
    clock_count: usize,
}

impl<'a> Minds<'a> {
    pub fn new(layout: &Layout, slots: &'a mut [f32], clocks: &'a mut [Nanos]) -> Self {
        Self { slots, clocks, slot_count: layout.slots.len(), clock_count: layout.clocks.len() }
    }

    pub fn slots(&self, bot: u8) -> &[f32] {
        &self.slots[usize::from(bot) * self.slot_count..][..self.slot_count]
    }

    pub fn slots_mut(&mut self, bot: u8) -> &mut [f32] {
        &mut self.slots[usize::from(bot) * self.slot_count..][..self.slot_count]
    }

    pub fn span_mut(&mut self, bot: u8, first: Slot, count: usize) -> &mut [f32] {
        &mut self.slots_mut(bot)[first as usize..][..count]
    }

    pub fn clocks(&self, bot: u8) -> &[Nanos] {
        &self.clocks[usize::from(bot) * self.clock_count..][..self.clock_count]
    }

    pub fn clock(&self, bot: u8, clock: Clock) -> Nanos {
        self.clocks(bot)[clock as usize]
    }

    pub fn set_clock(&mut self, bot: u8, clock: Clock, value: Nanos) {
        self.clocks[usize::from(bot) * self.clock_count + clock as usize] = value;
    }

    pub fn stamp(&mut self, bot: u8, stamp: Stamp, moment: Moment) {
        self.set_clock(bot, stamp.0, moment.now);
        self.set_clock(bot, stamp.0 + 1, moment.tick as Nanos);
    }

    pub fn is_due(&self, bot: u8, timer: &Timer, moment: Moment) -> bool {
        moment.is_due(self.clock(bot, timer.deadline))
    }

    /// Counts wrap before an `f32` would stop telling them apart.
    pub fn count(&mut self, bot: u8, slot: Slot) {
        let count = &mut self[(bot, slot)];
        *count = if *count < 16_777_215.0 { *count + 1.0 } else { 0.0 };
    }

    pub fn state(&self, bot: u8) -> Option<usize> {
        (self[(bot, slot::STATE)] as usize).checked_sub(1)
    }
}

impl Index<(u8, Slot)> for Minds<'_> {
    type Output = f32;

    fn index(&self, (bot, slot): (u8, Slot)) -> &f32 {
        &self.slots[usize::from(bot) * self.slot_count + slot as usize]
    }
}

impl IndexMut<(u8, Slot)> for Minds<'_> {
    fn index_mut(&mut self, (bot, slot): (u8, Slot)) -> &mut f32 {
        &mut self.slots[usize::from(bot) * self.slot_count + slot as usize]
    }
}
