//! The items of each kind of loop.

use std::sync::Arc;

use glam::Vec2;

use super::Surroundings;
use crate::graph::Source;
use crate::hashing::text_code;
use crate::simd::{CHUNK, Chunk, Isa};
use crate::space::{CellIndex, NearestIndex, Search};
use crate::store::{Binding, Indexed, Row, Shared};
use crate::tape::{Host, Items};

/// A filtered search for the nearest lists all that are in range, if they are no more than this.
const FEW_IN_RANGE: usize = 96;

/// The indexes that a batch has used, kept to save asking the shared cache for each lane.
#[derive(Default)]
pub(super) struct Indexes {
    cells: Held<(u32, i32), CellIndex>,
    nearest: Held<u32, NearestIndex>,
}

type Held<K, T> = Vec<(K, Arc<Indexed<T>>)>;

/// The entry for a key in a short list, made if there is none.
#[inline(always)]
fn remembered<K: PartialEq, V>(entries: &mut Vec<(K, V)>, key: K, make: impl FnOnce() -> V) -> &V {
    #[cold]
    fn add<K, V>(entries: &mut Vec<(K, V)>, key: K, make: impl FnOnce() -> V) -> usize {
        entries.push((key, make()));
        entries.len() - 1
    }
    let index = entries.iter().rposition(|(other, _)| *other == key).unwrap_or_else(|| add(entries, key, make));
    &entries[index].1
}

impl Indexes {
    /// The shared cache can rebuild an index in place only if nothing else holds it.
    pub fn release(&mut self) {
        self.cells.clear();
        self.nearest.clear();
    }

    #[inline(always)]
    fn cells(&mut self, shared: &Shared, binding: &Binding, set: u32, scale: i32) -> &CellIndex {
        &remembered(&mut self.cells, (set, scale), || shared.cell_index(binding, set, scale)).index
    }

    #[inline(always)]
    pub fn nearest(&mut self, shared: &Shared, binding: &Binding, set: u32) -> &Indexed<NearestIndex> {
        remembered(&mut self.nearest, set, || shared.nearest_index(binding, set)).as_ref()
    }
}

impl Surroundings<'_> {
    #[inline(always)]
    pub(super) fn list(&mut self, isa: Isa, source: Source, bot: u8, args: [f32; 4], limit: usize, items: &mut Items) {
        let (Source::Near(set) | Source::Nearest { set, .. }) = source else {
            return self.list_others(source, bot, args, limit, items);
        };
        let (shared, except, center, range) = (self.shared, self.row(bot) as f32, Vec2::new(args[0], args[1]), args[2]);
        if !(center.is_finite() && range > 0.0) {
            return;
        }
        if let Source::Nearest { is_filtered, .. } = source {
            let index = &self.indexes.nearest(shared, self.binding, set).index;
            let (wanted, before) = ((args[3] as u32 as usize).max(self.least_reach).min(limit + 1), items.len);
            // A filter may well turn the nearest down, so if few are in range they are all listed at once.
            if is_filtered && index.is_sparse_within(range) && args[3] == 1.0 {
                let cells = self.indexes.cells(shared, self.binding, set, CellIndex::scale_for(range));
                cells.within(isa, center, range, except, FEW_IN_RANGE, items);
                if items.len - before <= FEW_IN_RANGE.min(limit) {
                    return;
                }
                items.len = before;
            }
            let search = Search { center, range, except, wanted, ids: &shared.entities.ids };
            self.indexes.nearest(shared, self.binding, set).index.nearest(isa, &search, self.standings, items);
            self.cut_short.insert_if(bot, items.len - before == wanted);
        } else {
            self.indexes
                .cells(shared, self.binding, set, CellIndex::scale_for(range))
                .within(isa, center, range, except, limit, items);
        }
    }

    #[inline(always)]
    pub(super) fn list_each(
        &mut self,
        isa: Isa,
        source: Source,
        bots: &[u8],
        (centers, [range, reach]): ([Chunk; 2], [f32; 2]),
        items: &mut Items,
    ) -> Option<[u32; CHUNK]> {
        match source {
            Source::Near(set) if range > 0.0 => {
                self.all_within_each(isa, set, bots, (centers, range), self.most_items(source, range) as u32, items)
            }
            Source::Nearest { set, is_filtered } if range > 0.0 && reach == 1.0 && self.least_reach == 1 => {
                if is_filtered && self.indexes.nearest(self.shared, self.binding, set).index.is_sparse_within(range) {
                    self.all_within_each(isa, set, bots, (centers, range), FEW_IN_RANGE as u32, items)
                } else {
                    Some(self.nearest_to_each(isa, set, bots, (centers, range), items))
                }
            }
            Source::Edges => {
                let is_clear = |(x, y)| self.shared.level.rim.is_well_inside(Vec2::new(x, y), range);
                centers[0]
                    .into_iter()
                    .zip(centers[1])
                    .take(bots.len())
                    .all(is_clear)
                    .then_some([items.len as u32; CHUNK])
            }
            _ => None,
        }
    }

    /// Adds nothing if any bot has more than `most`.
    #[inline(always)]
    fn all_within_each(
        &mut self,
        isa: Isa,
        set: u32,
        bots: &[u8],
        (centers, range): ([Chunk; 2], f32),
        most: u32,
        items: &mut Items,
    ) -> Option<[u32; CHUNK]> {
        let (mut excepts, mut ends, start) = ([0.0; CHUNK], [0; CHUNK], items.len);
        for (except, &bot) in excepts.iter_mut().zip(bots) {
            *except = self.row(bot) as f32;
        }
        let is_its_place = |lane: usize| {
            self.shared.entities.position(excepts[lane] as Row) == Vec2::new(centers[0][lane], centers[1][lane])
        };
        let is_shared = self.binding.program.searches[set as usize] > 1 && (0..bots.len().min(CHUNK)).all(is_its_place);
        let sighting = if is_shared { self.sightings.of(set, range) } else { None };
        if !sighting.as_ref().is_some_and(|known| known.recall(bots, items, &mut ends)) {
            let index = self.indexes.cells(self.shared, self.binding, set, CellIndex::scale_for(range));
            ends = index.within_each(isa, centers, range, &excepts[..bots.len()], items)?;
            sighting.into_iter().for_each(|it| it.keep(bots, &items.as_slice()[start..], start as u32, &ends));
        }
        let fits = |start: u32, &end: &u32| (end - start <= most).then_some(end);
        if ends[..bots.len()].iter().try_fold(start as u32, fits).is_none() {
            items.len = start;
            return None;
        }
        Some(ends)
    }

    #[inline(always)]
    fn nearest_to_each(
        &mut self,
        isa: Isa,
        set: u32,
        bots: &[u8],
        ([xs, ys], range): ([Chunk; 2], f32),
        items: &mut Items,
    ) -> [u32; CHUNK] {
        let index = &self.indexes.nearest(self.shared, self.binding, set).index;
        let (mut ends, ids) = ([0; CHUNK], &self.shared.entities.ids);
        for (lane, &bot) in bots.iter().enumerate().take(CHUNK) {
            let (center, except, before) =
                (Vec2::new(xs[lane], ys[lane]), self.rows[usize::from(bot)] as f32, items.len);
            if center.is_finite() {
                index.nearest(isa, &Search { center, range, except, wanted: 1, ids }, self.standings, items);
            }
            self.cut_short.insert_if(bot, items.len > before);
            ends[lane] = items.len as u32;
        }
        ends
    }

    #[inline(never)]
    fn list_others(&mut self, source: Source, bot: u8, args: [f32; 4], limit: usize, items: &mut Items) {
        let (shared, center, range) = (self.shared, Vec2::new(args[0], args[1]), args[2]);
        let (entities, level) = (&shared.entities, &shared.level);
        let in_range = |barrier: &usize| level.contact(*barrier, center).gap < range;
        match source {
            Source::Near(_) | Source::Nearest { .. } => {}
            Source::Count => items.count_to((args[0] as u32).min(limit as u32 + 1)),
            Source::Probes => items.count_to(self.probes.len() as u32),
            Source::Edges if level.rim.is_well_inside(center, range) => {}
            Source::Edges => items.extend(level.rim.sides().filter(in_range).map(|barrier| barrier as f32)),
            Source::Walls => {
                level.walls_within(center, range, self.barriers);
                items.extend(self.barriers.iter().take(limit + 1).map(|&barrier| barrier as f32));
            }
            Source::Events(code) => {
                let (id, position) = (self.id(bot), entities.position(self.row(bot)));
                let heard = shared.events_near(position).filter(|&index| {
                    let (name, event) = &shared.events[index];
                    *name == code && event.source != Some(id) && position.distance(event.position.into()) < event.range
                });
                items.extend(heard.map(|index| index as f32).take(limit + 1));
            }
            Source::Supplied(code) => {
                let lists = shared.supplied.get(&self.id(bot)).into_iter().flat_map(|lists| lists.iter());
                let ids = lists.filter(|(name, _)| text_code(name) as u32 == code).flat_map(|(_, ids)| ids);
                items.extend(ids.filter_map(|&id| entities.find(id)).map(|row| row as f32).take(limit + 1));
            }
        }
    }
}
