//! Keeps a big crowd stored in the order of where it stands, so that neighbours are near each other
//! in memory too. No result depends on which row an entity has.

use glam::Vec2;

use super::World;
use crate::program::slot;
use crate::sorting;
use crate::store::{Row, Seat};
use crate::tape::row_of;

/// Fewer bots than this stay in the cache however they are stored.
const CROWD: usize = 4096;
/// A sort makes one step several times slower. A game that spreads its bots' thinking wants even
/// steps, so it is spared that until its crowd is this big.
const STAGGERED_CROWD: usize = 30_000;
const TICKS_BETWEEN_LOOKS: u64 = 64;

/// How many times further apart than in a tidy order bots may get before they are sorted again.
const TOLERATED: f32 = 12.0;

impl World {
    /// Call it when no row is waiting to be recycled.
    pub(super) fn reorder(&mut self) {
        let bots: usize = self.groups.iter().map(|group| group.rows.len()).sum();
        let mut pages = self.groups.iter().flat_map(|group| &group.pages);
        if bots < CROWD
            || !self.tick.is_multiple_of(TICKS_BETWEEN_LOOKS)
            || (bots < STAGGERED_CROWD && pages.any(|page| page.column(slot::RESTS).iter().any(|&rests| rests > 0.0)))
        {
            return;
        }
        if self.scatter() > self.tidy_scatter * TOLERATED {
            self.sort_by_place();
            self.tidy_scatter = self.scatter();
        }
    }

    /// The usual distance between two bots that are stored side by side.
    fn scatter(&self) -> f32 {
        let Some(rows) = self.groups.iter().map(|group| &group.rows).max_by_key(|rows| rows.len()) else { return 0.0 };
        let apart =
            |pair: &[Row]| self.shared.entities.position(pair[0]).distance(self.shared.entities.position(pair[1]));
        let (mut gaps, pairs) = ([0.0; 256], rows.windows(2).step_by(rows.len() / 256 + 1));
        let count = gaps.iter_mut().zip(pairs).map(|(gap, pair)| *gap = apart(pair)).count();
        sorting::sort_by(&mut gaps[..count], f32::total_cmp);
        gaps[count / 2]
    }

    fn sort_by_place(&mut self) {
        let entities = &mut self.shared.entities;
        let rows = entities.tagged(&[]);
        let [xs, ys] = [0, 1].map(|axis| {
            let mut sample: Vec<f32> =
                rows.iter().step_by(rows.len() / 1024 + 1).map(|&row| entities.position(row)[axis]).collect();
            sorting::sort_by(&mut sample, f32::total_cmp);
            [sample[sample.len() / 100], sample[sample.len() - 1 - sample.len() / 100]]
        });
        let (origin, size) = (Vec2::new(xs[0], ys[0]), Vec2::new(xs[1] - xs[0], ys[1] - ys[0]));
        let key = |row: Row| {
            let place = (entities.position(row) - origin) / size * 60_000.0 + 2500.0;
            let is_bot = self.seats[row as usize].is_some();
            (u32::from(is_bot), u64::from(interleaved(place.x as u16) | interleaved(place.y as u16) << 1), row)
        };
        let mut order: Vec<sorting::Key> = rows.into_iter().map(key).collect();
        order.sort_unstable();

        let new_rows = entities.rearrange(order.into_iter().map(|(.., row)| row));
        let moved = |entity: &mut f32| *entity = new_rows.get(row_of(*entity)).map_or(*entity, |&row| row as f32);
        self.shared.attributes.follow(entities, &new_rows, moved);
        self.seats = vec![None; entities.ids.len()];
        for (group, number) in self.groups.iter_mut().zip(0..) {
            group.rows.iter_mut().for_each(|row| *row = new_rows[*row as usize]);
            group.sort_by_row();
            for page in &mut group.pages {
                group
                    .binding
                    .program
                    .layout
                    .entity_slots
                    .iter()
                    .for_each(|&slot| page.column_mut(slot).iter_mut().for_each(moved));
            }
            group
                .rows
                .iter()
                .zip(0..)
                .for_each(|(&row, index)| self.seats[row as usize] = Some(Seat { group: number, index }));
        }
        self.list_claims();
    }
}

/// With a zero between each bit and the next.
fn interleaved(number: u16) -> u32 {
    [(8, 0x00FF_00FF), (4, 0x0F0F_0F0F), (2, 0x3333_3333), (1, 0x5555_5555)]
        .into_iter()
        .fold(number.into(), |bits: u32, (shift, mask)| (bits | bits << shift) & mask)
}
