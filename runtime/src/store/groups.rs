//! Bots whose programs are alike are stored together, so that they run in the same batches.

use std::sync::Arc;

use super::entities::{Entities, Row, UNSET};
use super::{GLOBALS_ROW, Shared};
use crate::BehaviourId;
use crate::clock::{NEVER, Nanos};
use crate::graph::{Column, MAX_ITEMS, Slot};
use crate::hashing::mix_text;
use crate::nav::Journey;
use crate::program::{BotSlots, Layout, Program, slot, status};
use crate::sorting;
use crate::tape::{LANES, row_of};

/// How many bots a page has room for, as it grows. The last is a little over a batch, so that one
/// bot's slots do not all fall in the same few lines of the cache.
const STRIDES: [usize; 3] = [16, 80, LANES + 16];

/// A group's bots share this many neighbours for each search, so that a pile of them cannot stall a game.
const NEIGHBOURS_OF_ALL: usize = 1 << 24;
const NEIGHBOURS_OF_ANY: usize = 256;

/// A program, and what its names mean in one world.
#[derive(Clone)]
pub(crate) struct Binding {
    pub program: Arc<Program>,
    /// For each of the program's attributes.
    pub columns: Vec<Column>,
    /// For each of the program's tag sets, a hash that names it in every program.
    pub tag_sets: Vec<u64>,
    /// The most that one bot finds within a range.
    pub most_neighbours: usize,
    /// Whether any of its bots has ever had a term muted, or has sat out steps. If not, those slots need no looking at.
    pub has_exceptions: bool,
}

impl Shared {
    pub fn bind(&self, program: &Arc<Program>) -> Binding {
        let columns = program
            .attributes
            .iter()
            .map(|(name, channel)| self.attributes.find_column(name, *channel).unwrap_or(UNSET));
        let tag_sets = program.tag_sets.iter().map(|tags| tags.iter().fold(0, |hash, tag| mix_text(hash, tag)));
        Binding {
            program: program.clone(),
            columns: columns.collect(),
            tag_sets: tag_sets.collect(),
            most_neighbours: MAX_ITEMS,
            has_exceptions: false,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Group {
    pub binding: Binding,
    pub rows: Vec<Row>,
    pub behaviours: Vec<BehaviourId>,
    /// One for each batch.
    pub pages: Vec<Page>,
}

#[derive(Clone, Copy)]
pub(crate) struct Seat {
    pub group: u32,
    pub index: u32,
}

/// All that some bots know, with a column of `stride` entries for each slot, clock and journey.
#[derive(Clone, Default)]
pub(crate) struct Page {
    pub slots: Vec<f32>,
    pub clocks: Vec<Nanos>,
    pub journeys: Vec<Journey>,
    pub stride: usize,
}

/// A page of one bot, apart from any group.
pub(crate) type Mind = Page;

impl Page {
    pub fn blank(layout: &Layout) -> Mind {
        Self::with_room(layout, 1)
    }

    fn with_room(layout: &Layout, stride: usize) -> Self {
        Self {
            slots: vec![0.0; layout.slots.len() * stride],
            clocks: vec![NEVER; layout.clocks.len() * stride],
            journeys: vec![Journey::default(); layout.journeys.len() * stride],
            stride,
        }
    }

    /// For a page that is used with one layout after another, and has no journeys.
    pub fn make_room(&mut self, layout: &Layout, stride: usize) {
        self.slots.resize(self.slots.len().max(layout.slots.len() * stride), 0.0);
        self.clocks.resize(self.clocks.len().max(layout.clocks.len() * stride), NEVER);
        self.stride = stride;
    }

    #[inline]
    pub fn view(&self, bot: usize) -> BotSlots<'_> {
        BotSlots::new(&self.slots, &self.clocks, self.stride, bot)
    }

    pub fn column(&self, slot: Slot) -> &[f32] {
        &self.slots[slot as usize * self.stride..][..self.stride]
    }

    pub fn column_mut(&mut self, slot: Slot) -> &mut [f32] {
        &mut self.slots[slot as usize * self.stride..][..self.stride]
    }

    fn put(&mut self, bot: usize, from: &Self, other: usize) {
        fn copy<T: Clone>(to: &mut [T], to_stride: usize, from: &[T], from_stride: usize) {
            to.iter_mut()
                .step_by(to_stride)
                .zip(from.iter().step_by(from_stride))
                .for_each(|(to, from)| to.clone_from(from));
        }
        copy(&mut self.slots[bot..], self.stride, &from.slots[other..], from.stride);
        copy(&mut self.clocks[bot..], self.stride, &from.clocks[other..], from.stride);
        if !self.journeys.is_empty() {
            copy(&mut self.journeys[bot..], self.stride, &from.journeys[other..], from.stride);
        }
    }

    pub fn forget_the_dead(&mut self, layout: &Layout, entities: &Entities) {
        for &slot in &layout.entity_slots {
            for entity in self.column_mut(slot) {
                let row = row_of(*entity) as Row;
                *entity = if row == GLOBALS_ROW || entities.is_alive(row) { *entity } else { 0.0 };
            }
        }
    }

    pub fn clear_one_step_flags(&mut self, program: &Program) {
        program.one_step_slots.iter().for_each(|&slot| self.column_mut(slot).fill(0.0));
    }

    /// Carries one bot's slots, clocks and journeys over by name, where the new program also has them. Also
    /// says whether its state is gone.
    pub fn migrate(&self, [slots, clocks, journeys]: [&[String]; 3], to: &Program) -> (Mind, bool) {
        let mut new = Self::blank(&to.layout);
        for (index, (name, &value)) in slots.iter().zip(&self.slots).enumerate() {
            // Most have not moved, and comparing a name is quicker than looking it up.
            let unmoved = (to.layout.slots.get(index) == Some(name)).then_some(index as Slot);
            if let Some(slot) = unmoved.or_else(|| to.layout.find_slot(name)) {
                new.slots[slot as usize] = value;
            }
        }
        for (name, &value) in clocks.iter().zip(&self.clocks) {
            if let Some(clock) = to.layout.find_clock(name) {
                new.clocks[clock as usize] = value;
            }
        }
        let leading = std::mem::take(&mut new.slots[slot::JOURNEY as usize]);
        for ((name, journey), number) in journeys.iter().zip(&self.journeys).zip(1_u32..) {
            if let Some(index) = to.layout.journeys.iter().position(|other| other == name) {
                new.journeys[index] = journey.clone();
                new.slots[slot::JOURNEY as usize] += if leading == number as f32 { index as f32 + 1.0 } else { 0.0 };
            }
        }
        let code = new.slots[slot::STATE_CODE as usize];
        new.find_states(to);
        let is_lost = code != 0.0 && to.states.iter().all(|state| state.code != code);
        (new, is_lost)
    }

    /// Goes by their codes. A state stays only as long as the one that it is in does.
    fn find_states(&mut self, program: &Program) {
        let innermost = program.states.iter().position(|state| state.code == self.slots[slot::STATE_CODE as usize]);
        let outward = std::iter::successors(innermost, |&state| program.levels[program.states[state].level].owner);
        let (outward, mut steering) = (Vec::from_iter(outward), None);
        for level in &program.levels {
            let is_it = |state: &&usize| match level.steers && innermost.is_some() {
                true => outward.contains(state),
                false => program.states[**state].code == self.slots[level.code as usize],
            };
            let is_active = level.owner.is_none_or(|owner| program.is_in(owner, self.view(0)));
            let state = level.states.iter().find(is_it).copied().filter(|_| is_active);
            self.slots[level.state as usize] = state.map_or(0.0, |index| index as f32 + 1.0);
            self.slots[level.code as usize] = state.map_or(0.0, |index| program.states[index].code);
            steering = state.filter(|_| level.steers).or(steering);
            if let Some(claims) = level.claims.filter(|_| !is_active) {
                [claims.held, claims.granted, claims.wanted]
                    .into_iter()
                    .for_each(|slot| self.slots[slot as usize] = 0.0);
            }
        }
        self.slots[slot::STATE as usize] = steering.map_or(0.0, |index| index as f32 + 1.0);
        self.slots[slot::STATE_CODE as usize] = steering.map_or(0.0, |index| program.states[index].code);
        // Nobody would report on an action that no longer takes time.
        for (group, progress) in program.action_groups.iter().filter_map(|group| Some((group, group.progress?))) {
            if !group.takes_time && self.slots[progress.status as usize] == status::RUNNING {
                self.slots[progress.status as usize] = status::SUCCEEDED;
            }
        }
    }
}

impl Group {
    pub fn most_neighbours(&self) -> usize {
        (NEIGHBOURS_OF_ALL / self.rows.len().max(1)).clamp(NEIGHBOURS_OF_ANY, MAX_ITEMS)
    }

    pub fn new(binding: Binding) -> Self {
        Self { binding, rows: Vec::new(), behaviours: Vec::new(), pages: Vec::new() }
    }

    pub fn program(&self) -> &Program {
        &self.binding.program
    }

    #[inline]
    pub fn view(&self, index: usize) -> BotSlots<'_> {
        self.pages[index / LANES].view(index % LANES)
    }

    pub fn journey(&self, index: usize, journey: usize) -> Option<&Journey> {
        let page = &self.pages[index / LANES];
        page.journeys.get(journey.checked_mul(page.stride)?..)?.get(index % LANES)
    }

    pub fn journey_mut(&mut self, index: usize, journey: usize) -> Option<&mut Journey> {
        let page = &mut self.pages[index / LANES];
        page.journeys.get_mut(journey.checked_mul(page.stride)?..)?.get_mut(index % LANES)
    }

    /// Each with its bot's row, and its place among that bot's.
    pub fn journeys_mut(&mut self) -> impl Iterator<Item = (Row, usize, &mut Journey)> {
        self.rows.chunks(LANES).zip(&mut self.pages).flat_map(|(rows, page)| {
            let columns = page.journeys.chunks_mut(page.stride).enumerate();
            columns.flat_map(move |(index, column)| rows.iter().zip(column).map(move |(&row, it)| (row, index, it)))
        })
    }

    pub fn mind(&self, index: usize) -> Mind {
        let mut mind = Mind::default();
        self.copy_mind(index, &mut mind);
        mind
    }

    /// Over one of any layout.
    pub fn copy_mind(&self, index: usize, mind: &mut Mind) {
        let layout = &self.program().layout;
        mind.slots.resize(layout.slots.len(), 0.0);
        mind.clocks.resize(layout.clocks.len(), NEVER);
        mind.journeys.resize(layout.journeys.len(), Journey::default());
        mind.stride = 1;
        mind.put(0, &self.pages[index / LANES], index % LANES);
    }

    pub fn set_mind(&mut self, index: usize, mind: &Mind) {
        let mut rare = self.program().mutes.iter().map(|it| it.1).chain([slot::RESTS, slot::RESTED]);
        self.binding.has_exceptions |= rare.any(|slot| mind.slots[slot as usize] != 0.0);
        self.pages[index / LANES].put(index % LANES, mind, 0);
    }

    pub fn set_slot(&mut self, index: usize, slot: Slot, value: f32) {
        self.binding.has_exceptions |= slot == slot::RESTS;
        self.pages[index / LANES].column_mut(slot)[index % LANES] = value;
    }

    pub fn push(&mut self, row: Row, behaviour: BehaviourId, mind: &Mind) -> usize {
        let (index, layout) = (self.rows.len(), &self.binding.program.layout);
        let stride = STRIDES.into_iter().find(|&stride| stride > index).unwrap_or(STRIDES[2]);
        match self.pages.get_mut(index / LANES) {
            None => self.pages.push(Page::with_room(layout, stride)),
            Some(page) if page.stride < stride => {
                let old = std::mem::replace(page, Page::with_room(layout, stride));
                (0..index).for_each(|bot| page.put(bot, &old, bot));
            }
            Some(_) => {}
        }
        self.rows.push(row);
        self.behaviours.push(behaviour);
        self.set_mind(index, mind);
        index
    }

    /// The last bot takes the place. Gives its row, unless it was the one removed.
    pub fn remove(&mut self, index: usize) -> Option<Row> {
        let last = self.mind(self.rows.len() - 1);
        self.set_mind(index, &last);
        self.rows.swap_remove(index);
        self.behaviours.swap_remove(index);
        self.pages.truncate(self.rows.len() / LANES + 1);
        self.rows.get(index).copied()
    }

    /// Puts the bots in the order of their rows, and those with the same params together.
    pub fn sort_by_row(&mut self) {
        let mut order: Vec<usize> = (0..self.rows.len()).collect();
        sorting::sort_by_key(&mut order, |&index| (self.behaviours[index], self.rows[index]));
        let (old, layout) = (std::mem::take(&mut self.pages), &self.binding.program.layout);
        for (bots, like) in order.chunks(LANES).zip(&old) {
            let mut page = Page::with_room(layout, like.stride);
            bots.iter().enumerate().for_each(|(bot, index)| page.put(bot, &old[index / LANES], index % LANES));
            self.pages.push(page);
        }
        self.rows = order.iter().map(|&index| self.rows[index]).collect();
        self.behaviours = order.iter().map(|&index| self.behaviours[index]).collect();
    }
}
