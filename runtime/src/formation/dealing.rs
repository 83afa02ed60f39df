//! Who gets which place.

use glam::Vec2;

use super::Member;
use crate::program::marching::{NUMBER, OFFSET};

/// More than any band has been seen to need.
const MOST_ROUNDS: usize = 24;

/// Members stay in the order of their places.
pub(super) fn exchange(members: &mut [Member], a: usize, b: usize) {
    members.swap(a, b);
    for slot in [NUMBER, OFFSET, OFFSET + 1] {
        let (first, second) = (members[a].get(slot), members[b].get(slot));
        members[a].set(slot, second);
        members[b].set(slot, first);
    }
}

/// Lets one member exchange places with each other with whom that saves more than `margin`. Says whether it did.
pub(super) fn improve(members: &mut [Member], a: usize, margin: f32, cost: &dyn Fn(Vec2, Vec2) -> f32) -> bool {
    let mut has_changed = false;
    for b in 0..members.len() {
        let of = |member: usize, place: usize| cost(members[member].at, members[place].pair(OFFSET));
        if of(a, b) + of(b, a) + margin < of(a, a) + of(b, b) {
            exchange(members, a, b);
            has_changed = true;
        }
    }
    has_changed
}

/// Until no two would gain by exchanging. `cost` takes a member's position and a place's offset.
pub(super) fn deal(members: &mut [Member], margin: f32, cost: &dyn Fn(Vec2, Vec2) -> f32) {
    for _ in 0..MOST_ROUNDS {
        if (0..members.len()).filter(|&member| improve(members, member, margin, cost)).count() == 0 {
            break;
        }
    }
}
