//! Formations. At the end of each step, the bots that asked for one are sorted into bands, and each is told its place.
//!
//! A band has no state of its own: each member has a copy in its slots, so that it outlasts any of them, a reload and a save.
//! The member in the first place is the guide. It walks its own route, and the shape is laid out from where it is.

mod band;
mod dealing;
mod filing;

use glam::Vec2;

use self::band::Band;
use crate::clock::Moment;
use crate::graph::{Column, Slot};
use crate::program::{marching, slot};
use crate::sorting;
use crate::store::{Group, Shared};

/// Handing out places takes time that grows with the square of this. More make several bands.
const MOST_MEMBERS: usize = 256;

pub(crate) struct Member {
    /// Equal within a band.
    key: [u32; 5],
    id: u64,
    /// Its group of bots, and its place in that.
    seat: (usize, usize),
    /// Where it will be in the next step, and how it is getting there.
    at: Vec2,
    velocity: Vec2,
    radius: f32,
    /// Its slots in [`marching`].
    kept: [f32; marching::WIDTH],
}

impl Member {
    fn get(&self, slot: Slot) -> f32 {
        self.kept[slot as usize]
    }

    fn pair(&self, first: Slot) -> Vec2 {
        Vec2::new(self.get(first), self.get(first + 1))
    }

    fn set(&mut self, slot: Slot, number: f32) {
        self.kept[slot as usize] = number;
    }

    fn set_pair(&mut self, first: Slot, pair: Vec2) {
        self.set(first, pair.x);
        self.set(first + 1, pair.y);
    }
}

/// `members` is only scratch space.
pub(crate) fn march(groups: &mut [Group], shared: &Shared, moment: Moment, members: &mut Vec<Member>) {
    muster(groups, shared, moment.dt, members);
    // Each band's members then come in the order of their places, and newcomers last.
    sorting::sort_by_key(members, |it| {
        (it.key, it.get(marching::COUNT) == 0.0, it.get(marching::NUMBER) as u32, it.id)
    });
    for members in members.chunk_by_mut(|a, b| a.key == b.key).flat_map(|band| band.chunks_mut(MOST_MEMBERS)) {
        Band::step(members, shared, moment);
    }
    for Member { seat: (group, index), kept, .. } in members.drain(..) {
        let first = groups[group].program().formation.unwrap_or_default();
        for (slot, number) in (first..).zip(kept) {
            groups[group].set_slot(index, slot, if number.is_finite() { number } else { 0.0 });
        }
    }
}

/// Those that have left a formation forget it.
fn muster(groups: &mut [Group], Shared { entities, .. }: &Shared, dt: f32, members: &mut Vec<Member>) {
    for (number, group) in groups.iter_mut().enumerate() {
        let Some(first) = group.program().formation else { continue };
        for index in 0..group.rows.len() {
            let (view, row) = (group.view(index), group.rows[index]);
            if view.slot(first + marching::WANTS) > 0.0 {
                let [leader, band] = [marching::LEADER, marching::GROUP].map(|it| view.slot(first + it));
                let [x, y] = if leader == 0.0 { view.slots(first + marching::GOAL) } else { [0.0; 2] };
                let velocity = Vec2::from(view.slots(slot::VELOCITY));
                members.push(Member {
                    key: [leader, band, x, y, entities.get(Column::TEAM, row)].map(|part| (part + 0.0).to_bits()),
                    id: entities.ids[row as usize],
                    seat: (number, index),
                    at: entities.position(row) + velocity * dt,
                    velocity,
                    radius: entities.get(Column::RADIUS, row),
                    kept: view.slots(first),
                });
            } else if view.slot(first + marching::COUNT) != 0.0 {
                (marching::NUMBER..marching::WIDTH as Slot).for_each(|slot| group.set_slot(index, first + slot, 0.0));
            }
        }
    }
}
