use rustc_hash::FxHashMap;

use super::Row;
use crate::program::claim;

/// The claim's name code, then its subject's entity, x, y and team, as bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ClaimKey([u32; 5]);

impl ClaimKey {
    pub fn new(parts: [f32; 5]) -> Self {
        // Adding zero makes the two zeros one.
        Self(parts.map(|part| (part + 0.0).to_bits()))
    }

    /// `None` if the slots hold no claim.
    pub fn stored([code, entity, x, y, team, _]: [f32; claim::WIDTH]) -> Option<Self> {
        (code != 0.0).then(|| Self::new([code, entity, x, y, team]))
    }
}

/// Who holds, or has just been granted, what.
#[derive(Clone, Default)]
pub(crate) struct Claims {
    counts: FxHashMap<ClaimKey, u32>,
    /// What each held, what it was granted before this step, and what it was granted in it.
    by_holder: FxHashMap<Row, [Option<ClaimKey>; 3]>,
}

impl Claims {
    pub fn holders(&self, key: ClaimKey, except: Row) -> usize {
        let is_own = self.by_holder.get(&except).is_some_and(|keys| keys.contains(&Some(key)));
        self.counts.get(&key).map_or(0, |&count| count as usize - usize::from(is_own))
    }

    /// In no particular order.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        self.by_holder.keys().copied()
    }

    pub fn clear(&mut self) {
        self.counts.clear();
        self.by_holder.clear();
    }

    pub fn release(&mut self, row: Row) {
        for key in self.by_holder.remove(&row).into_iter().flatten().flatten() {
            self.counts.entry(key).and_modify(|count| *count -= 1);
        }
    }

    pub fn add(&mut self, key: ClaimKey, row: Row) {
        let keys = self.by_holder.entry(row).or_default();
        if let Some(free @ None) = keys.iter_mut().find(|held| held.is_none_or(|held| held == key)) {
            *free = Some(key);
            *self.counts.entry(key).or_default() += 1;
        }
    }
}
