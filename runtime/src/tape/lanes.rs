use std::cell::Cell;

use super::{LANES, NARROW};
use crate::graph::Motion;
use crate::simd::{CHUNK, Chunk, Isa, keep_rounds_apart, vectorised};

/// A register: one number for each lane.
///
/// It knows when all its lanes are alike, as they are for a param or a constant. It then holds only
/// its first chunk, or as much of that as its block has lanes, and work on it is done once.
#[repr(C, align(64))]
pub(crate) struct Lanes {
    chunks: [[Cell<f32>; CHUNK]; LANES / CHUNK],
    /// Lanes' numbers are masked with this: all ones, or 0 if the lanes are alike.
    mask: Cell<u8>,
}

/// The row that an entity's number stands for. NaN gives a row past any table's end.
#[inline(always)]
pub(crate) fn row_of(entity: f32) -> usize {
    ((entity + 8_388_608.0).to_bits() & 0x7F_FFFF) as usize
}

/// The lanes whose bits are set, in order.
#[inline(always)]
pub(crate) fn set_bits(words: [u64; LANES / 64]) -> impl Iterator<Item = u8> {
    // Most batches are small, and there is then no other word to look at.
    let (mut word, mut bits) = (if words[1] | words[2] | words[3] == 0 { words.len() } else { 0 }, words[0]);
    std::iter::from_fn(move || {
        while bits == 0 {
            word += 1;
            bits = *words.get(word)?;
        }
        // Past the last word, the count wraps round to the first.
        let lane = word as u32 * 64 + bits.trailing_zeros();
        bits &= bits - 1;
        Some(lane as u8)
    })
}

impl Default for Lanes {
    fn default() -> Self {
        Self { chunks: Default::default(), mask: Cell::new(0) }
    }
}

impl Lanes {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> f32 {
        self.chunks.as_flattened()[usize::from(lane as u8 & self.mask.get())].get()
    }

    /// The number in every lane, if they are known to be alike.
    #[inline(always)]
    pub fn uniform(&self) -> Option<f32> {
        (self.mask.get() == 0).then(|| self.get(0))
    }

    #[inline(always)]
    pub fn any_positive(&self, count: usize) -> bool {
        let lanes = &self.chunks.as_flattened()[..if self.mask.get() == 0 { 1 } else { count }];
        lanes.iter().fold(false, |any, lane| any | (lane.get() > 0.0))
    }

    /// A bit for each of the first `count` lanes, set if it is not zero.
    #[inline(never)]
    pub(super) fn nonzero_bits(&self, count: usize) -> [u64; LANES / 64] {
        let mut words = [0; LANES / 64];
        if count <= NARROW {
            words[0] = (0..count).fold(0, |bits, lane| bits | u64::from(self.get(lane) != 0.0) << lane);
            return words;
        }
        vectorised(
            #[inline(always)]
            |isa| {
                for index in 0..count.div_ceil(CHUNK).min(LANES / CHUNK) {
                    let counted = (1 << (count - index * CHUNK).min(CHUNK)) - 1;
                    let bits = u64::from(isa.nonzero_bits(self.chunk(index & usize::from(self.mask.get()))));
                    words[index / 4] |= (bits & counted) << (index % 4 * CHUNK);
                }
            },
        );
        words
    }

    pub fn append_to(&self, count: usize, out: &mut Vec<f32>) {
        match self.uniform() {
            Some(number) => out.resize(out.len() + count, number),
            None => out.extend(self.chunks.as_flattened()[..count].iter().map(Cell::get)),
        }
    }

    #[inline(always)]
    pub fn copy_to(&self, out: &mut [f32]) {
        match self.uniform() {
            Some(number) => out.fill(number),
            None => out.iter_mut().zip(self.chunks.as_flattened()).for_each(|(out, lane)| *out = lane.get()),
        }
    }

    #[inline(always)]
    pub fn fill(&self, number: f32) {
        self.mask.set(0);
        self.set_chunk(0, [number; CHUNK]);
    }

    /// For writing lanes one by one.
    #[inline(always)]
    pub fn varying(&self) -> &[Cell<f32>] {
        self.mask.set(u8::MAX);
        self.chunks.as_flattened()
    }

    #[inline(always)]
    pub fn load(&self, numbers: &[f32]) {
        let first = numbers.first().copied().unwrap_or_default();
        if numbers.iter().fold(0, |differs, number| differs | (number.to_bits() ^ first.to_bits())) == 0 {
            return self.fill(first);
        }
        self.varying().iter().zip(numbers).for_each(|(lane, &number)| lane.set(number));
    }

    /// Takes `table[pick]` for each pick, and notices if they are alike.
    #[inline(always)]
    pub fn load_picked(&self, picks: &[u8], table: impl Fn(usize) -> f32) {
        let (first, mut differs) = (picks.first().map_or(0.0, |&pick| table(pick.into())), 0);
        for (lane, &pick) in self.varying().iter().zip(picks) {
            lane.set(table(pick.into()));
            differs |= lane.get().to_bits() ^ first.to_bits();
        }
        if differs == 0 {
            self.fill(first);
        }
    }

    /// Takes the lanes of another register in another order.
    #[inline(never)]
    pub(super) fn spread(&self, from: &Self, picks: &[u8]) {
        match from.uniform() {
            Some(number) => self.fill(number),
            None => {
                let from = from.chunks.as_flattened();
                self.varying().iter().zip(picks).for_each(|(lane, &pick)| lane.set(from[usize::from(pick)].get()));
            }
        }
    }

    /// Looks each lane's entity up in a column. One that is not in it gives 0.
    #[inline(always)]
    pub(super) fn gather<const WIDTH: usize>(&self, isa: Isa, table: &[f32], entities: &Self, count: usize) {
        if let Some(entity) = entities.uniform() {
            return self.fill(table.get(row_of(entity)).copied().unwrap_or(0.0));
        }
        self.mask.set(u8::MAX);
        if WIDTH < CHUNK {
            return self
                .set_first(entities.first::<WIDTH>().map(|entity| table.get(row_of(entity)).copied().unwrap_or(0.0)));
        }
        for index in 0..count.div_ceil(CHUNK) {
            self.set_chunk(index, isa.gather(table, &entities.rows(index), count - index * CHUNK));
        }
    }

    /// Like [`Lanes::gather`], with a register for each part of a motion.
    #[inline(always)]
    pub(super) fn gather_motions<const WIDTH: usize>(
        isa: Isa,
        outs: [&Self; 4],
        table: &[Motion],
        entities: &Self,
        count: usize,
    ) {
        if let Some(entity) = entities.uniform() {
            let motion = table.get(row_of(entity)).copied().unwrap_or_default();
            for part in 0..4 {
                outs[part].fill(motion[part]);
                keep_rounds_apart();
            }
            return;
        }
        if WIDTH < CHUNK {
            let motions = entities.first::<WIDTH>().map(|entity| table.get(row_of(entity)).unwrap_or(&[0.0; 4]));
            for part in 0..4 {
                outs[part].mask.set(u8::MAX);
                outs[part].set_first(motions.map(|motion| motion[part]));
            }
            return;
        }
        for index in 0..count.div_ceil(CHUNK) {
            let parts = isa.gather_fours(table, &entities.rows(index), count - index * CHUNK);
            for part in 0..4 {
                outs[part].mask.set(u8::MAX);
                outs[part].set_chunk(index, parts[part]);
            }
        }
    }

    #[inline(always)]
    fn rows(&self, index: usize) -> [u32; CHUNK] {
        let (entities, mut rows) = (self.chunk(index), [0; CHUNK]);
        for lane in 0..CHUNK {
            rows[lane] = row_of(entities[lane]) as u32;
        }
        rows
    }

    /// Sets the first `count` lanes, so that they can go on to differ.
    #[inline(always)]
    pub(super) fn fill_each(&self, count: usize, number: f32) {
        self.mask.set(u8::MAX);
        for index in 0..count.div_ceil(CHUNK) {
            self.set_chunk(index, [number; CHUNK]);
            keep_rounds_apart();
        }
    }

    #[inline(always)]
    pub(super) fn chunk(&self, index: usize) -> Chunk {
        let mut chunk = [0.0; CHUNK];
        chunk.iter_mut().zip(&self.chunks[index % (LANES / CHUNK)]).for_each(|(number, lane)| *number = lane.get());
        chunk
    }

    #[inline(always)]
    pub(super) fn set_chunk(&self, index: usize, chunk: Chunk) {
        self.chunks[index % (LANES / CHUNK)].iter().zip(chunk).for_each(|(lane, number)| lane.set(number));
    }

    #[inline(always)]
    pub(super) fn first<const WIDTH: usize>(&self) -> [f32; WIDTH] {
        let mut numbers = [0.0; WIDTH];
        numbers.iter_mut().zip(self.chunks.as_flattened()).for_each(|(number, lane)| *number = lane.get());
        numbers
    }

    #[inline(always)]
    pub(super) fn set_first<const WIDTH: usize>(&self, numbers: [f32; WIDTH]) {
        self.chunks.as_flattened().iter().zip(numbers).for_each(|(lane, number)| lane.set(number));
    }

    #[inline(always)]
    pub(super) fn mask(&self) -> u8 {
        self.mask.get()
    }

    #[inline(always)]
    pub(super) fn set_mask(&self, mask: u8) {
        self.mask.set(mask);
    }
}
