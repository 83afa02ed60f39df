use std::ops::{BitAnd, BitOr, Sub};

use crate::simd::{CHUNK, bits_where, first_bits, keep_rounds_apart, vectorised};
use crate::tape::{LANES, Lanes, set_bits};

/// Some of the bots of a batch, by their places in it. Most batches are small, so all is quickest for those in the first word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bots([u64; LANES / 64]);

impl Bots {
    #[inline]
    pub fn first(count: usize) -> Self {
        if count < 64 { Self([(1 << count) - 1, 0, 0, 0]) } else { Self::first_of_many(count) }
    }

    #[inline(never)]
    fn first_of_many(count: usize) -> Self {
        Self(std::array::from_fn(|word| match count.saturating_sub(word * 64) {
            64.. => u64::MAX,
            bits => (1 << bits) - 1,
        }))
    }

    /// From whether each of the first `count` is among them.
    #[inline(always)]
    pub fn of(count: usize, is_in: impl Fn(usize) -> bool) -> Self {
        let word =
            |first: usize| (first..count.min(first + 64)).rev().fold(0, |bits, bot| bits << 1 | u64::from(is_in(bot)));
        if count <= CHUNK {
            return Self([word(0), 0, 0, 0]);
        }
        Self::by_words(&|first| {
            vectorised(
                #[inline(always)]
                |_| (first..count.min(first + 64)).fold(0, |bits, bot| bits | u64::from(is_in(bot)) << (bot % 64)),
            )
        })
    }

    #[inline(never)]
    fn by_words(word: &dyn Fn(usize) -> u64) -> Self {
        Self(std::array::from_fn(|index| word(index * 64)))
    }

    /// Those of the first `count` whose entry passes a test. The column has whole chunks, or one entry.
    #[inline(always)]
    pub fn passing<T: Copy>(column: &[T], count: usize, passes: impl Fn(T) -> bool) -> Self {
        let word = |first: usize| {
            let mut bits = u64::from(column.len() == 1 && passes(column[0]));
            for at in (first..count.min(first + 64)).step_by(CHUNK) {
                bits |=
                    column[at..].first_chunk().map_or(0, |chunk| u64::from(bits_where(chunk, &passes)) << (at % 64));
                keep_rounds_apart();
            }
            bits
        };
        if count < 64 {
            Self([word(0) & ((1 << count) - 1), 0, 0, 0])
        } else {
            Self::by_words(&word) & Self::first(count)
        }
    }

    /// Adds the bot if `is_in`, without a branch.
    #[inline(always)]
    pub fn insert_if(&mut self, bot: u8, is_in: bool) {
        self.0[usize::from(bot / 64)] |= u64::from(is_in) << (bot % 64);
    }

    pub fn is_empty(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }

    #[inline(never)]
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
        (0..end)
            .map(move |index| (index, (self.0[index * CHUNK / 64] >> (index * CHUNK % 64)) as u16 & first_bits(CHUNK)))
            .filter(|it| it.1 != 0)
    }

    pub fn filter(self, mut keep: impl FnMut(u8) -> bool) -> Self {
        let mut kept = Self::default();
        self.iter().for_each(|bot| kept.insert_if(bot, keep(bot)));
        kept
    }

    /// Those whose lane is true, in a column of a tape that ran for these bots.
    #[inline(never)]
    pub fn selected(self, column: &Lanes) -> Self {
        self.in_lanes(Self(column.bits_where(self.len(), |value| value > 0.0)), 0)
    }

    /// Those that have some lanes, if their own lanes start at `first`.
    pub fn in_lanes(self, lanes: Self, first: usize) -> Self {
        if lanes.is_empty() || first == 0 && self == Self::first(self.len()) {
            return self & lanes;
        }
        let mut own = first..;
        self.filter(|_| own.next().is_some_and(|lane| lanes.contains(lane as u8)))
    }

    pub fn bits(self) -> [u64; LANES / 64] {
        self.0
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
