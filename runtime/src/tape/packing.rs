use crate::simd::{CHUNK, Chunk, Isa, overwrite};

/// Moves the numbers of some of a chunk's bots to lanes that are side by side, and back.
pub(crate) struct Packing {
    bits: u16,
    pub count: usize,
    /// The bot of each lane, and the lane of each bot.
    pub bots: [u8; CHUNK],
    lanes: [u8; CHUNK],
}

impl Packing {
    #[inline(always)]
    pub fn new(bits: u16) -> Self {
        let (mut bots, mut lanes, mut count, mut left) = ([0; CHUNK], [0; CHUNK], 0, bits);
        while left != 0 {
            let bot = left.trailing_zeros() as usize;
            (bots[count % CHUNK], lanes[bot % CHUNK]) = (bot as u8, count as u8);
            (count, left) = (count + 1, left & (left - 1));
        }
        Self { bits, count, bots, lanes }
    }

    #[inline(always)]
    pub fn pack(&self, isa: Isa, of_bots: &Chunk) -> Chunk {
        isa.permute(of_bots, &self.bots)
    }

    #[inline(always)]
    pub fn unpack(&self, isa: Isa, of_lanes: &Chunk, of_bots: &mut Chunk) {
        overwrite(of_bots, self.bits, isa.permute(of_lanes, &self.lanes));
    }
}
