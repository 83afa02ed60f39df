use super::Row;
use crate::program::claim;

/// The claim's name code, then its subject's entity, x, y and team, as bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

/// Who holds, or has just been granted, what. Sorted.
#[derive(Clone, Default)]
pub(crate) struct Claims(pub Vec<(ClaimKey, Row)>);

impl Claims {
    pub fn holders(&self, key: ClaimKey, except: Row) -> usize {
        let from_first = &self.0[self.0.partition_point(|&(other, _)| other < key)..];
        let holders = &from_first[..from_first.partition_point(|&(other, _)| other == key)];
        holders.len() - usize::from(holders.binary_search(&(key, except)).is_ok())
    }

    pub fn release(&mut self, row: Row) {
        self.0.retain(|&(_, holder)| holder != row);
    }

    pub fn add(&mut self, key: ClaimKey, row: Row) {
        if let Err(place) = self.0.binary_search(&(key, row)) {
            self.0.insert(place, (key, row));
        }
    }
}
