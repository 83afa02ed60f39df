//! What a batch's bots have found round themselves in this step, for the next sense that would search the same.

use std::ops::Range;

use super::Bots;
use crate::tape::{Items, LANES};

/// A pile of bots could fill any amount of memory.
const MOST_ITEMS: usize = 1 << 16;
const MOST_SEARCHES: usize = 4;

#[derive(Default)]
pub(super) struct Sightings {
    searches: Vec<Sighting>,
    in_use: usize,
}

pub(super) struct Sighting {
    /// The tag set and the range.
    key: (u32, f32),
    bots: Bots,
    spans: [Range<u32>; LANES],
    items: Vec<f32>,
}

impl Sightings {
    pub fn forget(&mut self) {
        self.in_use = 0;
    }

    /// `None` if there is no room for another.
    pub fn of(&mut self, set: u32, range: f32) -> Option<&mut Sighting> {
        let key = (set, range);
        if let Some(known) = self.searches[..self.in_use].iter().position(|search| search.key == key) {
            return self.searches.get_mut(known);
        }
        if self.in_use == self.searches.len() && self.in_use < MOST_SEARCHES {
            self.searches.push(Sighting {
                key,
                bots: Bots::default(),
                spans: [const { 0..0 }; LANES],
                items: Vec::new(),
            });
        }
        let new = self.searches.get_mut(self.in_use)?;
        (new.key, new.bots, self.in_use) = (key, Bots::default(), self.in_use + 1);
        new.items.clear();
        Some(new)
    }
}

impl Sighting {
    /// Appends each one's list and says where it ends, if all have one.
    pub fn recall(&self, bots: &[u8], items: &mut Items, ends: &mut [u32]) -> bool {
        let is_known = bots.iter().all(|&bot| self.bots.contains(bot));
        for (&bot, end) in bots.iter().zip(ends).filter(|_| is_known) {
            let Range { start, end: last } = self.spans[usize::from(bot)];
            items.append(&self.items[start as usize..last as usize]);
            *end = items.len as u32;
        }
        is_known
    }

    /// `found` are the lists of these bots, which are at `start` and up to `ends` in a longer one.
    pub fn keep(&mut self, bots: &[u8], found: &[f32], start: u32, ends: &[u32]) {
        if self.items.len() + found.len() > MOST_ITEMS {
            return;
        }
        let (first, mut from) = (self.items.len() as u32, self.items.len() as u32);
        for (&bot, &end) in bots.iter().zip(ends) {
            let to = first + end - start;
            self.spans[usize::from(bot)] = std::mem::replace(&mut from, to)..to;
            self.bots.insert(bot);
        }
        self.items.extend_from_slice(found);
    }
}
