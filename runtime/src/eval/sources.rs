//! The items of each kind of loop.

use glam::Vec2;

use super::Surroundings;
use crate::graph::Source;
use crate::luck::text_code;
use crate::space::{CellIndex, NearestIndex, SIDES};

/// The entry for a key in a short list, made if there is none.
pub(super) fn remembered<K: PartialEq, V>(entries: &mut Vec<(K, V)>, key: K, make: impl FnOnce() -> V) -> &V {
    let index = entries.iter().position(|(other, _)| *other == key).unwrap_or_else(|| {
        entries.push((key, make()));
        entries.len() - 1
    });
    &entries[index].1
}

impl Surroundings<'_> {
    pub(super) fn list(&mut self, source: Source, bot: u8, args: &[f32], limit: usize, items: &mut Vec<f32>) {
        let (shared, row) = (self.shared, self.row(bot));
        let (entities, center, range) = (&shared.entities, Vec2::new(args[0], args[1]), args[2]);
        let is_searchable = center.is_finite() && range > 0.0;
        match source {
            Source::Near(set) if is_searchable => {
                let key @ (_, scale) = (self.binding.tag_sets[set as usize], CellIndex::scale_for(range));
                let tags = &self.binding.program.tag_sets[set as usize];
                let fetch = || {
                    shared
                        .cell_indexes
                        .get(key, entities.version(tags), || CellIndex::new(&entities.members(tags), scale))
                };
                remembered(&mut self.cell_indexes, key, fetch).within(center, range, row as f32, limit, items);
            }
            Source::Nearest(set) if is_searchable => {
                let tags = &self.binding.program.tag_sets[set as usize];
                let set = self.binding.tag_sets[set as usize];
                let fetch = || {
                    shared
                        .nearest_indexes
                        .get(set, entities.version(tags), || NearestIndex::new(&entities.members(tags)))
                };
                let (wanted, before) = ((args[3] as usize).max(self.least_reach).min(limit + 1), items.len());
                remembered(&mut self.nearest_indexes, set, fetch).nearest(
                    center,
                    range,
                    row as f32,
                    wanted,
                    self.standings,
                    items,
                );
                if items.len() - before == wanted {
                    self.cut_short.insert(bot);
                }
            }
            Source::Near(_) | Source::Nearest(_) => {}
            Source::Count => items.extend((0..(args[0] as usize).min(limit + 1)).map(|index| index as f32)),
            Source::Probes => items.extend((0..self.probes.len()).map(|index| index as f32)),
            Source::Edges | Source::Walls => {
                let level = &shared.level;
                let barriers = if source == Source::Edges { level.sides() } else { SIDES..SIDES + level.walls().len() };
                items.extend(
                    barriers
                        .filter(|&barrier| level.contact(barrier, center).gap < range)
                        .map(|barrier| barrier as f32),
                );
            }
            Source::Events(code) => {
                let (id, position) = (self.id(bot), entities.position(row));
                let first = shared.events.partition_point(|(other, _)| *other < code);
                let named = shared.events.iter().enumerate().skip(first).take_while(|(_, (other, _))| *other == code);
                let heard = named.filter(|(_, (_, event))| {
                    event.source != Some(id) && position.distance(event.position.into()) < event.range
                });
                items.extend(heard.map(|(index, _)| index as f32).take(limit + 1));
            }
            Source::Supplied(code) => {
                let lists = shared.supplied.get(&self.id(bot)).into_iter().flatten();
                let ids = lists.filter(|(name, _)| text_code(name) as u32 == code).flat_map(|(_, ids)| ids);
                items.extend(ids.filter_map(|&id| entities.find(id)).map(|row| row as f32).take(limit + 1));
            }
        }
    }
}
