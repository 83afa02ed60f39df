//! The items of each kind of loop.

use std::sync::Arc;

use glam::Vec2;

use super::Surroundings;
use crate::graph::Source;
use crate::hashing::text_code;
use crate::simd::{CHUNK, Chunk, Isa};
use crate::space::{CellIndex, NearestIndex, Search};
use crate::store::{Binding, Indexed, Shared};
use crate::tape::{Askers, Host, Items};

/// A filtered search for the nearest lists all that are in range, if they are no more than this.
const FEW_IN_RANGE: usize = 96;

/// The indexes that a batch or a troupe has used, kept to save asking the shared cache for each lane.
#[derive(Default)]
pub(super) struct Indexes {
    cells: Held<(u64, i32), CellIndex>,
    nearest: Held<u64, NearestIndex>,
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
    pub fn release(&mut self) {
        self.cells.clear();
        self.nearest.clear();
    }

    #[inline(always)]
    fn cells(&mut self, shared: &Shared, binding: &Binding, set: u32, scale: i32) -> &CellIndex {
        &remembered(&mut self.cells, (binding.tag_sets[set as usize], scale), || shared.cell_index(binding, set, scale))
            .index
    }

    #[inline(always)]
    pub fn nearest(&mut self, shared: &Shared, binding: &Binding, set: u32) -> &Indexed<NearestIndex> {
        remembered(&mut self.nearest, binding.tag_sets[set as usize], || shared.nearest_index(binding, set)).as_ref()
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
            let index = &self.searches.indexes.nearest(shared, self.binding, set).index;
            let (wanted, before) = ((args[3] as u32 as usize).max(self.least_reach).min(limit + 1), items.len);
            // A filter may well turn the nearest down, so if few are in range they are all listed at once.
            if is_filtered && index.is_sparse_within(range) && args[3] == 1.0 {
                let cells = self.searches.indexes.cells(shared, self.binding, set, CellIndex::scale_for(range));
                cells.within(isa, center, range, except, FEW_IN_RANGE, items);
                if items.len - before <= FEW_IN_RANGE.min(limit) {
                    return;
                }
                items.len = before;
            }
            let search = Search { center, range, except, wanted, ids: &shared.entities.ids };
            self.searches.indexes.nearest(shared, self.binding, set).index.nearest(
                isa,
                &search,
                &mut self.searches.standings,
                items,
            );
            self.cut_short.insert_if(bot, items.len - before == wanted);
        } else {
            self.searches
                .indexes
                .cells(shared, self.binding, set, CellIndex::scale_for(range))
                .within(isa, center, range, except, limit, items);
        }
    }

    #[inline(always)]
    pub(super) fn list_each(
        &mut self,
        isa: Isa,
        source: Source,
        askers: &Askers,
        items: &mut Items,
    ) -> Option<[u32; CHUNK]> {
        let range = askers.range;
        let (set, most) = match source {
            Source::Near(set) if range > 0.0 => (set, self.most_items(source, range)),
            Source::Nearest { set, is_filtered } if range > 0.0 && askers.reach == 1.0 && self.least_reach == 1 => {
                if !(is_filtered
                    && self.searches.indexes.nearest(self.shared, self.binding, set).index.is_sparse_within(range))
                {
                    return self.nearest_to_each(isa, set, askers, items);
                }
                (set, FEW_IN_RANGE)
            }
            Source::Edges => return self.edges_near_each(askers, items),
            _ => return None,
        };
        self.all_within_each(set, askers, most as u32, items)
    }

    /// Adds nothing if any bot has more than `most`.
    #[inline(never)]
    fn all_within_each(&mut self, set: u32, askers: &Askers, most: u32, items: &mut Items) -> Option<[u32; CHUNK]> {
        let (excepts, start, range) = (self.entities_of(askers), items.len, askers.range);
        let is_its_place =
            |lane: usize| self.shared.entities.position(self.row(askers.bots[lane])) == askers.center(lane);
        let is_shared = self.binding.program.searches[set as usize] > 1 && askers.lanes().all(is_its_place);
        let sighting =
            if is_shared { self.searches.sightings.of(self.binding.tag_sets[set as usize], range) } else { None };
        let ends = match sighting.as_ref().and_then(|known| known.recall(askers, self.seats, items)) {
            Some(ends) => ends,
            None => {
                let index = self.searches.indexes.cells(self.shared, self.binding, set, CellIndex::scale_for(range));
                let ends = index.within_each(askers, &excepts, &mut self.searches.siftings, items)?;
                sighting.into_iter().for_each(|it| it.keep(askers, self.seats, items, start as u32, &ends));
                ends
            }
        };
        let fits = |start: u32, &end: &u32| (end - start <= most).then_some(end);
        if items.len - start > most as usize && ends.iter().try_fold(start as u32, fits).is_none() {
            items.len = start;
            return None;
        }
        Some(ends)
    }

    #[inline(always)]
    fn entities_of(&self, askers: &Askers) -> Chunk {
        let mut entities = [0.0; CHUNK];
        askers.lanes().for_each(|lane| entities[lane] = self.row(askers.bots[lane]) as i32 as f32);
        entities
    }

    #[inline(always)]
    fn nearest_to_each(&mut self, isa: Isa, set: u32, askers: &Askers, items: &mut Items) -> Option<[u32; CHUNK]> {
        let (excepts, ids) = (self.entities_of(askers), &self.shared.entities.ids);
        let index = &self.searches.indexes.nearest(self.shared, self.binding, set).index;
        let of_few = index.nearest_of_few(askers, &excepts);
        askers.ends(
            items.len,
            #[inline(always)]
            |lane, start| {
                let (center, except) = (askers.center(lane), excepts[lane]);
                match &of_few {
                    Some(nearest) if nearest[lane] != 0.0 => items.push(nearest[lane]),
                    None if center.is_finite() => {
                        let search = Search { center, range: askers.range, except, wanted: 1, ids };
                        index.nearest(isa, &search, &mut self.searches.standings, items);
                    }
                    _ => {}
                }
                self.cut_short.insert_if(askers.bots[lane], items.len > start);
                Some(items.len)
            },
        )
    }

    #[inline(never)]
    fn edges_near_each(&self, askers: &Askers, items: &mut Items) -> Option<[u32; CHUNK]> {
        askers.ends(items.len, |lane, _| {
            self.list_edges(askers.center(lane), askers.range, items);
            Some(items.len)
        })
    }

    #[inline(always)]
    fn list_edges(&self, center: Vec2, range: f32, items: &mut Items) {
        let rim = self.shared.level.rim;
        if !rim.is_well_inside(center, range) {
            items.extend(rim.sides().filter(|&side| rim.contact(side, center).gap < range).map(|side| side as f32));
        }
    }

    #[inline(never)]
    fn list_others(&mut self, source: Source, bot: u8, args: [f32; 4], limit: usize, items: &mut Items) {
        let (shared, center, range) = (self.shared, Vec2::new(args[0], args[1]), args[2]);
        let (entities, level) = (&shared.entities, &shared.level);
        match source {
            Source::Near(_) | Source::Nearest { .. } => {}
            Source::Count => items.count_to((args[0] as u32).min(limit as u32 + 1)),
            Source::Probes => items.count_to(self.probes.len() as u32),
            Source::Edges => self.list_edges(center, range, items),
            Source::Walls => {
                level.walls_within(center, range, &mut self.searches.barriers);
                items.extend(self.searches.barriers.iter().take(limit + 1).map(|&barrier| barrier as f32));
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
