//! What bots that avoid each other can see of each other's minds.
//!
//! Those who come late to a point would rest in a long tail on their own side of it. So one that is further out than
//! the whole crowd has need of presses on, and those at rest let it push them further round.

use crate::crowd::{Habit, Stance};
use crate::graph::{Column, flag, greater};
use crate::program::avoiding;
use crate::sorting::Key;
use crate::store::{Group, Shared};

/// The share of the ground that a crowd at rest is expected to cover.
const DENSITY: f32 = 0.55;
/// Seconds without progress before a bot counts as part of the crowd.
const HELD_UP: f32 = 0.3;

/// At the end of a step: decides who presses on, and shows each bot's stance to the others. `crowds` is only scratch space.
pub(super) fn show(groups: &mut [Group], Shared { entities, .. }: &mut Shared, crowds: &mut Vec<Key>) {
    let mut is_needed = false;
    crowds.clear();
    for (group, number) in groups.iter().zip(0..) {
        let Some(first) = group.program().avoidance else { continue };
        for (index, &row) in group.rows.iter().enumerate() {
            let view = group.view(index);
            let (stance, habit) = (Stance::read(view.slots(first)), Habit::read(view.slots(first + avoiding::HABIT)));
            let is_held_up = habit.stalled > HELD_UP && !habit.is_settled;
            if stance.left > 0.0 && (is_held_up || stance.presses || !stance.is_busy()) {
                let [x, y] = stance.goal.to_array().map(f32::to_bits);
                crowds.push((x, u64::from(y) << 32 | number, index as u32));
            }
            (entities.stances[row as usize], is_needed) = (stance, is_needed || is_held_up || stance.presses);
        }
    }
    if !is_needed {
        return;
    }
    crowds.sort_unstable();
    for crowd in crowds.chunk_by(|a, b| (a.0, a.1 >> 32) == (b.0, b.1 >> 32)) {
        let seats = crowd.iter().map(|&(_, group, index)| (group as u32 as usize, index as usize));
        let widest = seats
            .clone()
            .map(|(group, index)| entities.get(Column::RADIUS, groups[group].rows[index]))
            .fold(0.0, greater);
        let reach = widest * (crowd.len() as f32 / DENSITY).sqrt();
        for (group, index) in seats {
            let (first, row) = (groups[group].program().avoidance.unwrap_or_default(), groups[group].rows[index]);
            let stance = &mut entities.stances[row as usize];
            stance.presses = crowd.len() > 4 && stance.is_busy() && stance.left > reach;
            groups[group].set_slot(index, first + avoiding::PRESSES, flag(stance.presses));
        }
    }
}
