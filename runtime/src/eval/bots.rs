use std::ops::{BitAnd, BitOr, Sub};

use crate::simd::vectorised;
use crate::tape::{LANES, Lanes, NARROW, set_bits};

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

    /// Those whose entry passes a test.
    #[inline(always)]
    pub fn passing<T: Copy>(column: &[T], passes: impl Fn(T) -> bool) -> Self {
        let mut bots = Self::default();
        if column.len() <= 2 * NARROW {
            bots.0[0] = column.iter().rev().fold(0, |bits, &entry| bits << 1 | u64::from(passes(entry)));
            return bots;
        }
        vectorised(
            #[inline(always)]
            |_| {
                for (word, entries) in bots.0.iter_mut().zip(column.chunks(64)) {
                    *word = entries
                        .iter()
                        .zip(0..)
                        .fold(0, |bits, (&entry, bit): (_, u64)| bits | u64::from(passes(entry)) << bit);
                }
            },
        );
        bots
    }

    #[inline(always)]
    /// Adds the bot if `is_in`, without a branch.
    pub fn insert_if(&mut self, bot: u8, is_in: bool) {
        self.0[usize::from(bot / 64)] |= u64::from(is_in) << (bot % 64);
    }

    pub fn is_empty(self) -> bool {
        self.0.into_iter().fold(0, BitOr::bitor) == 0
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

    pub fn filter(self, mut keep: impl FnMut(u8) -> bool) -> Self {
        let mut kept = Self::default();
        self.iter().for_each(|bot| kept.insert_if(bot, keep(bot)));
        kept
    }

    /// Those whose lane is true, in a column of a tape that ran for these bots.
    pub fn selected(self, column: &Lanes) -> Self {
        if let Some(value) = column.uniform() {
            return if value > 0.0 { self } else { Self::default() };
        }
        let mut values = (0..).map(|lane| column.get(lane));
        self.filter(|_| values.next().is_some_and(|value| value > 0.0))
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
