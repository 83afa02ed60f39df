//! What the bots of a batch or a troupe have found round themselves in this step, for the next sense that would search the same.

use std::ops::Range;

use crate::simd::CHUNK;
use crate::tape::{Askers, Items, LANES};

/// A pile of bots could fill any amount of memory.
const MOST_ITEMS: usize = 1 << 16;
const MOST_SEARCHES: usize = 8;

#[derive(Default)]
pub(super) struct Sightings {
    searches: Vec<Sighting>,
    in_use: usize,
}

pub(super) struct Sighting {
    /// The tag set and the range.
    key: (u64, f32),
    /// By their seats.
    is_known: [bool; LANES],
    spans: [Range<u32>; LANES],
    items: Vec<f32>,
}

impl Sightings {
    pub fn forget(&mut self) {
        self.in_use = 0;
    }

    /// `None` if there is no room for another.
    pub fn of(&mut self, set: u64, range: f32) -> Option<&mut Sighting> {
        let key = (set, range);
        if let Some(known) = self.searches[..self.in_use].iter().position(|search| search.key == key) {
            return self.searches.get_mut(known);
        }
        if self.in_use == self.searches.len() && self.in_use < MOST_SEARCHES {
            self.searches.push(Sighting {
                key,
                is_known: [false; LANES],
                spans: [const { 0..0 }; LANES],
                items: Vec::new(),
            });
        }
        let new = self.searches.get_mut(self.in_use)?;
        (new.key, new.is_known, self.in_use) = (key, [false; LANES], self.in_use + 1);
        new.items.clear();
        Some(new)
    }
}

impl Sighting {
    /// Appends each one's list and says where it ends, if all have one.
    pub fn recall(&self, askers: &Askers, seats: &[u8], items: &mut Items) -> Option<[u32; CHUNK]> {
        let seat = |lane: usize| seats[usize::from(askers.bots[lane])];
        if !askers.lanes().all(|lane| self.is_known[usize::from(seat(lane))]) {
            return None;
        }
        askers.ends(items.len, |lane, _| {
            let Range { start, end } = self.spans[usize::from(seat(lane))];
            items.append(&self.items[start as usize..end as usize]);
            Some(items.len)
        })
    }

    /// The lists of these bots are the last of `items`, from `start` on.
    pub fn keep(&mut self, askers: &Askers, seats: &[u8], items: &Items, start: u32, ends: &[u32; CHUNK]) {
        let found = &items.as_slice()[start as usize..];
        if self.items.len() + found.len() > MOST_ITEMS {
            return;
        }
        let (first, mut from) = (self.items.len() as u32, self.items.len() as u32);
        for lane in askers.lanes() {
            let (bot, to) = (seats[usize::from(askers.bots[lane])], first + ends[lane] - start);
            self.spans[usize::from(bot)] = std::mem::replace(&mut from, to)..to;
            self.is_known[usize::from(bot)] = true;
        }
        self.items.extend_from_slice(found);
    }
}
