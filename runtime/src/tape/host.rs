//! What a tape asks of its surroundings, and what it hands back.

use glam::Vec2;

use super::{LANES, Lanes, Register, set_bits};
use crate::graph::{Clock, Column, Motion, Native, NodeId, Slot, Source, Uniform};
use crate::simd::{CHUNK, Chunk, Isa};

/// A bot is its place in the batch.
pub(crate) trait Host {
    fn uniform(&self, uniform: Uniform) -> f32;
    fn own(&self, bot: u8) -> f32;
    /// One number for each bot of the batch, and perhaps some that mean nothing.
    fn slot(&self, slot: Slot) -> &[f32];
    fn since(&self, bot: u8, clock: Clock) -> f32;
    fn column(&self, column: Column) -> &[f32];
    fn motions(&self) -> &[Motion];
    /// The points at which a field is being sampled.
    fn probes(&self) -> &[[f32; 2]];
    /// Appends the items. It may stop once it has passed `limit`.
    fn items(&mut self, isa: Isa, source: Source, bot: u8, args: [f32; 4], limit: usize, items: &mut Items);
    /// The same for a chunk of lanes. Gives where each one's items end, or `None` if they must be listed one by one.
    fn neighbours(&mut self, isa: Isa, source: Source, askers: &Askers, items: &mut Items) -> Option<[u32; CHUNK]>;
    fn call(&mut self, native: Native, bot: u8, args: &[f32], results: &mut [f32]);
    /// What [`Native::Random`] gives.
    fn draw(&self, bot: u8, key: u64, occurrence: f32, others: impl Iterator<Item = f32>) -> f32;
    /// What [`Native::Barrier`] gives.
    fn barrier(&self, index: f32, point: [f32; 2]) -> [f32; 5];
    /// What [`Native::HasTag`] gives.
    fn tag_test(&self, set: u32) -> impl FnMut(f32) -> f32;
    /// The most items of a list with this range.
    fn most_items(&self, source: Source, range: f32) -> usize;
    fn over_budget(&mut self, bot: u8);
}

/// A chunk of lanes whose loop's arguments differ only in the centre.
pub(crate) struct Askers<'a> {
    pub bots: &'a [u8; CHUNK],
    /// A bit for each lane that is to have a list.
    pub wanted: u16,
    pub centers: [Chunk; 2],
    pub range: f32,
    pub reach: f32,
}

impl Askers<'_> {
    /// Those that are wanted.
    #[inline(always)]
    pub fn lanes(&self) -> impl Iterator<Item = usize> + use<> {
        let mut bits = self.wanted;
        std::iter::from_fn(move || {
            let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % CHUNK);
            bits &= bits.wrapping_sub(1);
            lane
        })
    }

    #[inline(always)]
    pub fn center(&self, lane: usize) -> Vec2 {
        Vec2::new(self.centers[0][lane], self.centers[1][lane])
    }

    /// Gives where each lane's items end. `list` is given each wanted lane and where its items start, and says that.
    #[inline(always)]
    pub fn ends(&self, start: usize, mut list: impl FnMut(usize, usize) -> Option<usize>) -> Option<[u32; CHUNK]> {
        let (mut ends, mut end, count) = ([0; CHUNK], start, (u16::BITS - self.wanted.leading_zeros()) as usize);
        for (lane, own) in ends.iter_mut().enumerate().take(count) {
            if self.wanted >> lane & 1 == 1 {
                end = list(lane, end)?;
            }
            *own = end as u32;
        }
        for (lane, own) in ends.iter_mut().enumerate() {
            *own = if lane < count { *own } else { end as u32 };
        }
        Some(ends)
    }
}

/// A list that can be written a chunk at a time.
#[derive(Default)]
pub(crate) struct Items {
    buffer: Vec<f32>,
    pub len: usize,
}

impl Items {
    /// The chunk that starts at a place at or past the end. Raise `len` to keep some of it.
    #[inline(always)]
    pub fn room_at(&mut self, start: usize) -> &mut Chunk {
        if self.buffer.len() < start + CHUNK {
            self.grow(start);
        }
        &mut self.buffer[start..][..CHUNK].as_chunks_mut().0[0]
    }

    /// The whole list, with at least this much after its end.
    #[inline(always)]
    pub fn room_for(&mut self, more: usize) -> &mut [f32] {
        self.room_at(self.len + more);
        &mut self.buffer
    }

    #[cold]
    fn grow(&mut self, start: usize) {
        // Enough at once for a column of usual lists, as a game may play for long before it first fills one.
        self.buffer.resize((2 * start).max(64 * LANES) + CHUNK, 0.0);
    }

    #[inline(always)]
    pub fn push(&mut self, item: f32) {
        self.room_at(self.len)[0] = item;
        self.len += 1;
    }

    pub fn extend(&mut self, items: impl Iterator<Item = f32>) {
        items.for_each(|item| self.push(item));
    }

    pub fn append(&mut self, items: &[f32]) {
        let start = self.len;
        self.room_for(items.len())[start..][..items.len()].copy_from_slice(items);
        self.len += items.len();
    }

    /// The whole numbers from 0 up to `end`.
    pub fn count_to(&mut self, end: u32) {
        let start = self.len;
        self.room_for(end as usize)[start..]
            .iter_mut()
            .zip(0..end as i32)
            .for_each(|(item, index)| *item = index as f32);
        self.len += end as usize;
    }

    pub(super) fn repeat(&mut self, earlier: std::ops::Range<usize>) {
        let start = self.len;
        self.len += earlier.len();
        self.room_at(self.len);
        self.buffer.copy_within(earlier, start);
    }

    pub fn as_slice(&self) -> &[f32] {
        &self.buffer[..self.len]
    }
}

/// Takes what a tape emits. For each bot it comes in the order of the loops, whatever the batch.
pub(crate) trait Sink {
    fn take(&mut self, emitted: &Emitted);
    /// Drops what the last tape gave, as another is to run in its place.
    fn start_again(&mut self);
}

impl Sink for () {
    fn take(&mut self, _: &Emitted) {}
    fn start_again(&mut self) {}
}

/// One column's worth of an emitting node's values.
pub(crate) struct Emitted<'a> {
    pub node: NodeId,
    pub(super) registers: &'a [Lanes],
    /// One for each lane.
    pub bots: &'a [u8],
    /// Whether each lane's bot is the one of the same number.
    pub is_in_order: bool,
    pub(super) args: &'a [Register],
}

impl Emitted<'_> {
    /// Which lanes count.
    #[inline]
    pub fn counted(&self) -> &Lanes {
        &self.registers[self.args[0] as usize]
    }

    /// Each lane that counts, and its bot.
    #[inline]
    pub fn lanes(&self) -> impl Iterator<Item = (usize, u8)> {
        // Bits first, so that there is no branch to mispredict for each lane.
        let words = self.counted().bits_where(self.bots.len(), |counts| counts != 0.0);
        set_bits(words).map(|lane| (usize::from(lane), self.bots[usize::from(lane)]))
    }

    #[inline]
    pub fn column(&self, index: usize) -> &Lanes {
        &self.registers[self.args[index + 1] as usize]
    }

    #[inline]
    pub fn values(&self, lane: usize) -> impl Iterator<Item = f32> {
        self.args[1..].iter().map(move |&register| self.registers[register as usize].get(lane))
    }
}
