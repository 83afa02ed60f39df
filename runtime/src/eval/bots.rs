use std::ops::{BitAnd, BitOr, Sub};

use crate::simd::{CHUNK, bits_where, vectorised};
use crate::tape::{LANES, Lanes, set_bits};

/// Some of the bots of a batch, by their places in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bots([u64; LANES / 64]);

impl Bots {
    pub fn first(count: usize) -> Self {
        Self(std::array::from_fn(|word| match count.saturating_sub(word * 64) {
            64.. => u64::MAX,
            bits => (1 << bits) - 1,
        }))
    }

    /// From whether each bot of the batch is among them.
    #[inline(always)]
    pub fn of(are_in: impl Iterator<Item = bool>) -> Self {
        let mut bots = Self::default();
        are_in.enumerate().filter(|it| it.1).for_each(|(bot, _)| bots.insert(bot as u8));
        bots
    }

    /// Those of the first `count` whose entry passes a test. It is quickest if the column has whole chunks.
    #[inline(always)]
    pub fn passing<T: Copy>(column: &[T], count: usize, passes: impl Fn(T) -> bool) -> Self {
        match column.first_chunk() {
            Some(chunk) if count <= CHUNK && size_of::<T>() <= 4 => {
                Self([u64::from(bits_where(chunk, passes)) & ((1 << count) - 1), 0, 0, 0])
            }
            _ if count <= CHUNK => Self([
                column[..count].iter().rev().fold(0, |bits, &entry| bits << 1 | u64::from(passes(entry))),
                0,
                0,
                0,
            ]),
            _ => vectorised(
                #[inline(always)]
                |_| {
                    let mut bots = Self::default();
                    for (index, chunk) in column.as_chunks().0[..count.div_ceil(CHUNK)].iter().enumerate() {
                        bots.0[index / 4 % 4] |= u64::from(bits_where(chunk, &passes)) << (index % 4 * CHUNK);
                    }
                    bots & Self::first(count)
                },
            ),
        }
    }

    #[inline(always)]
    /// Adds the bot if `is_in`, without a branch.
    pub fn insert_if(&mut self, bot: u8, is_in: bool) {
        self.0[usize::from(bot / 64)] |= u64::from(is_in) << (bot % 64);
    }

    pub fn is_empty(self) -> bool {
        self.0.into_iter().fold(0, BitOr::bitor) == 0
    }

    pub fn len(self) -> usize {
        let words = if self.0[1] | self.0[2] | self.0[3] == 0 { &self.0[..1] } else { &self.0 };
        words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn contains(self, bot: u8) -> bool {
        self.0[usize::from(bot / 64)] >> (bot % 64) & 1 == 1
    }

    pub fn insert(&mut self, bot: u8) {
        self.insert_if(bot, true);
    }

    /// In order, which is also that of their lanes when a tape runs for them.
    pub fn iter(self) -> impl Iterator<Item = u8> {
        set_bits(self.0)
    }

    /// Each chunk of the batch that has some of them, and a bit for each of those.
    #[inline(always)]
    pub fn chunks(self) -> impl Iterator<Item = (usize, u16)> {
        let words = if self.0[1] | self.0[2] | self.0[3] == 0 { 1 } else { self.0.len() };
        let end = (64 * words - self.0[words - 1].leading_zeros() as usize).div_ceil(CHUNK);
        (0..end).map(move |index| (index, (self.0[index / 4] >> (index % 4 * CHUNK)) as u16)).filter(|it| it.1 != 0)
    }

    pub fn filter(self, mut keep: impl FnMut(u8) -> bool) -> Self {
        let mut kept = Self::default();
        self.iter().for_each(|bot| kept.insert_if(bot, keep(bot)));
        kept
    }

    /// Those whose lane is true, in a column of a tape that ran for these bots.
    pub fn selected(self, column: &Lanes) -> Self {
        let count = self.len();
        let lanes = Self(column.bits_where(count, |value| value > 0.0));
        if lanes.is_empty() || self == Self::first(count) {
            return lanes;
        }
        let mut places = 0..;
        self.filter(|_| places.next().is_some_and(|lane: usize| lanes.contains(lane as u8)))
    }
}

impl BitOr for Bots {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitAnd for Bots {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl Sub for Bots {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}
