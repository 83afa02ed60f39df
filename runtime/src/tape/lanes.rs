use std::cell::Cell;

use super::{LANES, NARROW};
use crate::graph::Motion;
use crate::simd::{CHUNK, Chunk, HAS_VECTORS, Isa, bits_where, first_bits, keep_rounds_apart, unrolled};

/// A register: one number for each lane.
///
/// In a wide block it knows when all its lanes are alike, as they are for a param or a constant. It then holds only its
/// first [`GROUP`], and work on it is done once. A narrow block has less than that anyway, and does not keep track.
#[repr(C, align(64))]
pub(crate) struct Lanes {
    numbers: [Cell<f32>; LANES],
    /// A lane's number is masked with this to find its place.
    mask: Cell<u8>,
}

/// Wide columns are worked on this many lanes at a time, to spread the cost of the loop.
pub(super) const GROUP: usize = if HAS_VECTORS { 4 * CHUNK } else { CHUNK };

pub(super) const ALIKE: u8 = GROUP as u8 - 1;
pub(super) const VARYING: u8 = u8::MAX;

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

/// Calls `work` with the first lane of each chunk that has some of the first `count` lanes, and with the first in any case.
#[inline(always)]
pub(super) fn each_chunk(count: usize, mut work: impl FnMut(usize)) {
    let mut at = 0;
    loop {
        work(at);
        keep_rounds_apart();
        at += CHUNK;
        if at >= count {
            return;
        }
    }
}

impl Default for Lanes {
    fn default() -> Self {
        Self { numbers: [const { Cell::new(0.0) }; LANES], mask: Cell::new(ALIKE) }
    }
}

impl Lanes {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> f32 {
        self.numbers[usize::from(lane as u8 & self.mask.get())].get()
    }

    /// The number in each of a block's `count` lanes, if they are known to be alike.
    #[inline(always)]
    pub fn uniform(&self, count: usize) -> Option<f32> {
        let first = self.numbers[0].get();
        let is_alike = match count <= NARROW {
            true => self.numbers[..count].iter().all(|lane| lane.get().to_bits() == first.to_bits()),
            false => self.mask.get() == ALIKE,
        };
        is_alike.then_some(first)
    }

    #[inline(always)]
    pub fn any_positive(&self, count: usize) -> bool {
        let mut any = 0;
        each_chunk(
            if self.mask.get() == ALIKE { 0 } else { count },
            #[inline(always)]
            |at| any |= bits_where(&self.chunk(at), |number| number > 0.0) & first_bits(count - at),
        );
        any != 0
    }

    /// A bit for each of the first `count` lanes, set if it passes.
    #[inline(always)]
    pub fn bits_where(&self, count: usize, passes: impl Fn(f32) -> bool) -> [u64; LANES / 64] {
        let mut words = [0; LANES / 64];
        each_chunk(
            count,
            #[inline(always)]
            |at| {
                let bits = bits_where(&self.chunk_for(at), &passes) & first_bits(count - at);
                words[at % LANES / 64] |= u64::from(bits) << (at % 64);
            },
        );
        words
    }

    /// A bit for each lane of a chunk that is below `end`, and is not zero.
    #[inline(always)]
    pub(super) fn nonzero_from(&self, at: usize, end: usize) -> u16 {
        bits_where(&self.chunk_for(at), |number| number != 0.0) & first_bits(end - at)
    }

    pub fn append_to(&self, count: usize, out: &mut Vec<f32>) {
        match self.uniform(count) {
            Some(number) => out.resize(out.len() + count, number),
            None => out.extend(self.numbers[..count].iter().map(Cell::get)),
        }
    }

    /// Sets as many whole chunks as `count` lanes take.
    #[inline(always)]
    pub fn copy_to(&self, count: usize, out: &mut [Chunk]) {
        each_chunk(
            count,
            #[inline(always)]
            |at| out[at / CHUNK] = self.chunk_for(at),
        );
    }

    #[inline(always)]
    pub fn fill(&self, number: f32) {
        self.mask.set(ALIKE);
        unrolled!(lane < GROUP, self.numbers[lane].set(number));
    }

    #[inline(always)]
    pub(super) fn fill_within<const WIDTH: usize>(&self, number: f32) {
        if WIDTH <= NARROW { self.set_chunk(0, [number; CHUNK]) } else { self.fill(number) }
    }

    /// For writing lanes one by one.
    #[inline(always)]
    pub fn varying(&self) -> &[Cell<f32>; LANES] {
        self.mask.set(VARYING);
        &self.numbers
    }

    /// Takes the first `count` of some numbers, and notices if they are alike. It is quickest if they have whole chunks.
    #[inline(always)]
    pub(super) fn load(&self, numbers: &[f32], count: usize) {
        let (first, mut differs) = (numbers[0].to_bits(), 0);
        each_chunk(
            count,
            #[inline(always)]
            |at| {
                let chunk = numbers[at..].first_chunk().copied().unwrap_or_else(|| padded(&numbers[at..]));
                differs |= bits_where(&chunk, |number| number.to_bits() != first) & first_bits(count - at);
                self.set_chunk(at, chunk);
            },
        );
        self.mask.set(VARYING);
        if differs == 0 && count > NARROW {
            self.fill(numbers[0]);
        }
    }

    /// Takes `table[pick]` for each pick, and notices if they are alike.
    #[inline(always)]
    pub(super) fn load_picked<const WIDTH: usize>(&self, picks: &[u8], table: impl Fn(usize) -> f32) {
        let (mut all, mut any) = (u32::MAX, 0);
        for (lane, &pick) in self.varying().iter().zip(picks) {
            let number = table(pick.into());
            lane.set(number);
            (all, any) = (all & number.to_bits(), any | number.to_bits());
            keep_rounds_apart();
        }
        if WIDTH > NARROW && all == any {
            self.fill(f32::from_bits(all));
        }
    }

    /// Takes the lanes of a register of a block with `count` lanes, in another order.
    #[inline(never)]
    pub(super) fn spread(&self, from: &Self, count: usize, picks: &[u8]) {
        match from.uniform(count) {
            Some(number) => self.fill(number),
            None => {
                let lanes = self.varying().iter().zip(picks);
                lanes.for_each(|(lane, &pick)| lane.set(from.numbers[usize::from(pick)].get()));
            }
        }
    }

    /// Undoes [`Lanes::spread`], for registers that vary.
    #[inline(never)]
    pub(super) fn scatter(&self, from: &Self, picks: &[u8]) {
        picks.iter().zip(&from.numbers).for_each(|(&pick, lane)| self.numbers[usize::from(pick)].set(lane.get()));
    }

    /// Looks each lane's entity up in a column. One that is not in it gives 0.
    #[inline(always)]
    pub(super) fn gather(&self, table: &[f32], entities: &Self, count: usize) {
        if count > NARROW && entities.mask.get() == ALIKE {
            return self.fill(table.get(row_of(entities.get(0))).copied().unwrap_or(0.0));
        }
        // One by one is quicker than the processor's own gathers, and than AMD's by far.
        let outs = self.varying();
        each_chunk(
            count,
            #[inline(always)]
            |at| {
                let (rows, mut bits) = (entities.rows(at, 1), [0.0; CHUNK]);
                unrolled!(lane < CHUNK, bits[lane] = f32::from_bits(rows[lane]));
                self.set_chunk(at, bits);
            },
        );
        for out in &outs[..count] {
            out.set(table.get(out.get().to_bits() as usize).copied().unwrap_or(0.0));
            keep_rounds_apart();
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
        if count == 1 || count > NARROW && entities.mask.get() == ALIKE {
            let motion = table.get(row_of(entities.get(0))).unwrap_or(&[0.0; 4]);
            unrolled!(part < 4, {
                outs[part].fill(motion[part]);
                keep_rounds_apart();
            });
            return;
        }
        unrolled!(part < 4, outs[part].mask.set(VARYING));
        isa.gather_fours::<WIDTH>(
            table.as_flattened(),
            count,
            #[inline(always)]
            |at| entities.rows(at, 4),
            #[inline(always)]
            |at, parts| Self::set_chunks(outs, at, parts),
        );
    }

    #[inline(always)]
    pub(super) fn set_chunks(outs: [&Self; 4], at: usize, chunks: [Chunk; 4]) {
        unrolled!(part < 4, outs[part].set_chunk(at, chunks[part]));
    }

    /// Where each entity of a chunk is, in a table with `width` numbers to a row.
    #[inline(always)]
    fn rows(&self, at: usize, width: u32) -> [u32; CHUNK] {
        let (entities, mut rows) = (self.chunk(at), [0; CHUNK]);
        unrolled!(lane < CHUNK, rows[lane] = row_of(entities[lane]) as u32 * width);
        rows
    }

    /// Sets the first `count` lanes, so that they can go on to differ.
    #[inline(always)]
    pub(super) fn fill_each(&self, count: usize, number: f32) {
        self.mask.set(VARYING);
        each_chunk(
            count,
            #[inline(always)]
            |at| self.set_chunk(at, [number; CHUNK]),
        );
    }

    /// What is stored from a lane on. That is the first of a chunk.
    #[inline(always)]
    pub(super) fn chunk(&self, at: usize) -> Chunk {
        let mut chunk = [0.0; CHUNK];
        unrolled!(lane < CHUNK, chunk[lane] = self.stored(at, lane));
        chunk
    }

    /// One lane of that.
    #[inline(always)]
    pub(super) fn stored(&self, at: usize, lane: usize) -> f32 {
        self.numbers[at.min(LANES - CHUNK) + lane].get()
    }

    /// What those lanes stand for.
    #[inline(always)]
    pub fn chunk_for(&self, at: usize) -> Chunk {
        self.chunk(at & usize::from(self.mask.get()))
    }

    #[inline(always)]
    pub(super) fn set_chunk(&self, at: usize, chunk: Chunk) {
        let at = at.min(LANES - CHUNK);
        unrolled!(lane < CHUNK, self.numbers[at + lane].set(chunk[lane]));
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

#[cold]
fn padded(numbers: &[f32]) -> Chunk {
    std::array::from_fn(|lane| numbers.get(lane).copied().unwrap_or(0.0))
}
