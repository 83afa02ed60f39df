use std::ops::{Index, IndexMut};

use super::Bots;
use crate::clock::{Moment, Nanos};
use crate::graph::{Clock, Slot, greater};
use crate::nav::Journey;
use crate::program::{BotSlots, Out, Stamp, Timer};
use crate::simd::{CHUNK, Chunk, chunk_at, overwrite, vectorised};
use crate::store::Page;
use crate::tape::{Machine, Packing, Tape};

/// The slots and clocks of a batch of bots. Index it by bot and slot.
pub(crate) struct BatchSlots<'a> {
    slots: &'a mut [f32],
    clocks: &'a mut [Nanos],
    journeys: &'a mut [Journey],
    stride: usize,
    count: usize,
}

impl<'a> BatchSlots<'a> {
    pub fn new(page: &'a mut Page, count: usize) -> Self {
        Self {
            stride: page.stride,
            slots: &mut page.slots,
            clocks: &mut page.clocks,
            journeys: &mut page.journeys,
            count,
        }
    }

    pub fn view(&self, bot: u8) -> BotSlots<'_> {
        BotSlots::new(self.slots, self.clocks, self.stride, bot.into())
    }

    #[inline(always)]
    pub fn column_mut(&mut self, slot: Slot) -> &mut [f32] {
        &mut self.slots[slot as usize * self.stride..][..self.count]
    }

    /// With the seats that are empty.
    #[inline(always)]
    pub fn whole_column(&self, slot: Slot) -> &[f32] {
        &self.slots[slot as usize * self.stride..][..self.stride]
    }

    /// Takes some outputs of a tape that has just run for these bots. What empty seats hold does not matter.
    #[inline(never)]
    pub fn store(&mut self, bots: Bots, machine: &Machine, tape: &Tape, stores: &[(Slot, Out)]) {
        let (count, stride) = (self.count, self.stride);
        let each = stores.iter().map(|&(slot, out)| (slot as usize * stride, machine.output(tape, out)));
        vectorised(
            #[inline(always)]
            |isa| {
                if bots == Bots::first(count) && stride >= CHUNK {
                    for (start, values) in each {
                        values.copy_to(count, self.slots[start..].as_chunks_mut().0);
                    }
                } else if stride == CHUNK {
                    let packing = Packing::new(bots.chunks().next().map_or(0, |it| it.1));
                    for (start, values) in each {
                        packing.unpack(isa, &values.chunk_for(0), chunk_at(self.slots, start));
                    }
                } else {
                    for (start, values) in each {
                        let column = &mut self.slots[start..][..count];
                        bots.iter().enumerate().for_each(|(lane, bot)| column[usize::from(bot)] = values.get(lane));
                    }
                }
            },
        );
    }

    /// Sets a slot for those of a chunk of bots whose bits are set.
    #[inline(always)]
    pub fn write_chunk(&mut self, slot: Slot, index: usize, bits: u16, numbers: Chunk) {
        let column = &mut self.slots[slot as usize * self.stride..][..self.stride];
        match column.as_chunks_mut().0.get_mut(index) {
            Some(chunk) => overwrite(chunk, bits, numbers),
            None => column[0] = numbers[0],
        }
    }

    #[inline]
    pub fn fill_all(&mut self, slot: Slot, number: f32) {
        let column = &mut self.slots[slot as usize * self.stride..][..self.stride];
        match <&mut Chunk>::try_from(&mut *column) {
            Ok(chunk) => chunk.fill(number),
            Err(_) => column[..self.count].fill(number),
        }
    }

    pub fn fill(&mut self, bots: Bots, slot: Slot, number: f32) {
        let column = self.column_mut(slot);
        if bots == Bots::first(column.len()) {
            column.fill(number);
        } else {
            bots.iter().for_each(|bot| column[usize::from(bot)] = number);
        }
    }

    /// Writes neighbouring slots of one bot.
    pub fn write(&mut self, bot: u8, first: Slot, numbers: impl IntoIterator<Item = f32>) {
        (first..).zip(numbers).for_each(|(slot, number)| self[(bot, slot)] = number);
    }

    /// The bots of the batch whose slot has this value.
    #[inline(never)]
    pub fn with(&self, slot: Slot, value: f32) -> Bots {
        Bots::passing(self.whole_column(slot), self.count, |own| own == value)
    }

    /// Those for which it is above zero.
    #[inline(never)]
    pub fn having(&self, slot: Slot) -> Bots {
        Bots::passing(self.whole_column(slot), self.count, |own| own > 0.0)
    }

    /// The bots of the batch for which two slots differ.
    pub fn differing(&self, one: Slot, other: Slot) -> Bots {
        let [one, other] = [one, other].map(|slot| &self.whole_column(slot)[..self.count]);
        Bots::of(self.count, |bot| one[bot] != other[bot])
    }

    /// The bots of the batch whose clock passes a test.
    #[inline(always)]
    pub fn whose_clock(&self, clock: Clock, passes: impl Fn(Nanos) -> bool) -> Bots {
        let column = &self.clocks[clock as usize * self.stride..][..self.count];
        Bots::of(self.count, |bot| passes(column[bot]))
    }

    pub fn due(&self, timer: &Timer, moment: Moment) -> Bots {
        self.past(timer.deadline, moment)
    }

    /// The bots whose deadline has come.
    pub fn past(&self, deadline: Clock, moment: Moment) -> Bots {
        self.whose_clock(deadline, |deadline| moment.is_due(deadline))
    }

    pub fn clock(&self, bot: u8, clock: Clock) -> Nanos {
        self.clocks[clock as usize * self.stride + usize::from(bot)]
    }

    pub fn set_clock(&mut self, bot: u8, clock: Clock, value: Nanos) {
        self.clocks[clock as usize * self.stride + usize::from(bot)] = value;
    }

    pub fn stamp(&mut self, bot: u8, stamp: Stamp, moment: Moment) {
        self.set_clock(bot, stamp.0, moment.now);
        self.set_clock(bot, stamp.0 + 1, moment.tick as Nanos);
    }

    /// Counts wrap before an `f32` would stop telling them apart.
    #[inline]
    pub fn count(&mut self, bots: Bots, slot: Slot) {
        if bots.is_empty() {
            return;
        }
        let (column, next) = (self.column_mut(slot), |count: f32| if count < 16_777_215.0 { count + 1.0 } else { 0.0 });
        if bots == Bots::first(column.len()) {
            column.iter_mut().for_each(|count| *count = next(*count));
        } else {
            bots.iter().map(usize::from).for_each(|bot| column[bot] = next(column[bot]));
        }
    }

    /// Takes back a count, so that what was put off is tried again with the same luck.
    pub fn uncount(&mut self, bots: Bots, slot: Slot) {
        bots.iter().for_each(|bot| self[(bot, slot)] = greater(0.0, self[(bot, slot)] - 1.0));
    }

    pub fn journey(&mut self, bot: u8, index: usize) -> &mut Journey {
        &mut self.journeys[index * self.stride + usize::from(bot)]
    }
}

impl Index<(u8, Slot)> for BatchSlots<'_> {
    type Output = f32;

    fn index(&self, (bot, slot): (u8, Slot)) -> &f32 {
        &self.slots[slot as usize * self.stride + usize::from(bot)]
    }
}

impl IndexMut<(u8, Slot)> for BatchSlots<'_> {
    fn index_mut(&mut self, (bot, slot): (u8, Slot)) -> &mut f32 {
        &mut self.slots[slot as usize * self.stride + usize::from(bot)]
    }
}
