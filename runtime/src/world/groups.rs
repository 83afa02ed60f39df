//! Bots whose programs are alike are stored together, so that they run in the same batches.

use std::sync::Arc;

use super::entities::{Entities, Row, UNSET};
use super::{BehaviourId, GLOBALS_ROW, Shared};
use crate::clock::{NEVER, Nanos};
use crate::graph::{Column, Slot};
use crate::luck::mix_text;
use crate::program::{Layout, Program, slot};
use crate::tape::row_of;

/// A program, and what its names mean in one world.
#[derive(Clone)]
pub(crate) struct Binding {
    pub program: Arc<Program>,
    /// For each of the program's attributes.
    pub columns: Vec<Column>,
    /// For each of the program's tag sets, a hash that names it in every program.
    pub tag_sets: Vec<u64>,
}

impl Shared {
    pub fn bind(&self, program: &Arc<Program>) -> Binding {
        let columns = program
            .attributes
            .iter()
            .map(|(name, channel)| self.attributes.find_column(name, *channel).unwrap_or(UNSET));
        let tag_sets = program.tag_sets.iter().map(|tags| tags.iter().fold(0, |hash, tag| mix_text(hash, tag)));
        Binding { program: program.clone(), columns: columns.collect(), tag_sets: tag_sets.collect() }
    }
}

#[derive(Clone)]
pub(crate) struct Group {
    pub binding: Binding,
    pub rows: Vec<Row>,
    pub behaviours: Vec<BehaviourId>,
    /// One bot's after another's.
    pub slots: Vec<f32>,
    pub clocks: Vec<Nanos>,
}

#[derive(Clone, Copy)]
pub(crate) struct Seat {
    pub group: u32,
    pub index: u32,
}

/// All that one bot knows, apart from any group.
#[derive(Clone)]
pub(crate) struct Mind {
    pub slots: Vec<f32>,
    pub clocks: Vec<Nanos>,
}

impl Mind {
    pub fn blank(layout: &Layout) -> Self {
        Self { slots: vec![0.0; layout.slots.len()], clocks: vec![NEVER; layout.clocks.len()] }
    }

    /// Carries over by name whatever the new program also has. Also says whether the bot's state
    /// is gone.
    pub fn migrate(&self, slots: &[String], clocks: &[String], to: &Program) -> (Self, bool) {
        let mut new = Self::blank(&to.layout);
        for (name, &value) in slots.iter().zip(&self.slots) {
            if let Some(slot) = to.layout.find_slot(name) {
                new.slots[slot as usize] = value;
            }
        }
        for (name, &value) in clocks.iter().zip(&self.clocks) {
            if let Some(clock) = to.layout.find_clock(name) {
                new.clocks[clock as usize] = value;
            }
        }
        let code = new.slots[slot::STATE_CODE as usize];
        let state = to.states.iter().position(|state| state.code == code);
        new.slots[slot::STATE as usize] = state.map_or(0.0, |index| index as f32 + 1.0);
        new.slots[slot::STATE_CODE as usize] = state.map_or(0.0, |_| code);
        (new, code != 0.0 && state.is_none())
    }
}

pub(crate) fn forget_the_dead(slots: &mut [f32], entity_slots: &[Slot], entities: &Entities) {
    for &slot in entity_slots {
        let row = row_of(slots[slot as usize]) as Row;
        if row != GLOBALS_ROW && !entities.is_alive(row) {
            slots[slot as usize] = 0.0;
        }
    }
}

impl Group {
    pub fn new(binding: Binding) -> Self {
        Self { binding, rows: Vec::new(), behaviours: Vec::new(), slots: Vec::new(), clocks: Vec::new() }
    }

    pub fn program(&self) -> &Program {
        &self.binding.program
    }

    pub fn widths(&self) -> (usize, usize) {
        (self.program().layout.slots.len(), self.program().layout.clocks.len())
    }

    pub fn slots(&self, index: usize) -> &[f32] {
        &self.slots[index * self.widths().0..][..self.widths().0]
    }

    pub fn clocks(&self, index: usize) -> &[Nanos] {
        &self.clocks[index * self.widths().1..][..self.widths().1]
    }

    pub fn parts_mut(&mut self, index: usize) -> (&mut [f32], &mut [Nanos]) {
        let (slots, clocks) = self.widths();
        (&mut self.slots[index * slots..][..slots], &mut self.clocks[index * clocks..][..clocks])
    }

    pub fn mind(&self, index: usize) -> Mind {
        Mind { slots: self.slots(index).to_vec(), clocks: self.clocks(index).to_vec() }
    }

    pub fn push(&mut self, row: Row, behaviour: BehaviourId, mind: &Mind) -> usize {
        self.rows.push(row);
        self.behaviours.push(behaviour);
        self.slots.extend(&mind.slots);
        self.clocks.extend(&mind.clocks);
        self.rows.len() - 1
    }

    /// The last bot takes the place. Gives its row, unless it was the one removed.
    pub fn remove(&mut self, index: usize) -> Option<Row> {
        let ((slots, clocks), last) = (self.widths(), self.rows.len() - 1);
        self.slots.copy_within(last * slots.., index * slots);
        self.slots.truncate(last * slots);
        self.clocks.copy_within(last * clocks.., index * clocks);
        self.clocks.truncate(last * clocks);
        self.rows.swap_remove(index);
        self.behaviours.swap_remove(index);
        self.rows.get(index).copied()
    }
}
