//! Spatial indexes, built for a set of tags when a sense first needs one after something moved.

use std::hash::Hash;
use std::sync::Arc;

use super::{Binding, Row, Shared};
use crate::space::{Cache, CellIndex, Members, NearestIndex};

#[derive(Clone, Default)]
pub(crate) struct Indexes {
    /// By tag set and scale.
    cells: Cache<(u64, i32), Indexed<CellIndex>>,
    nearest: Cache<u64, Indexed<NearestIndex>>,
}

#[derive(Default)]
pub(crate) struct Indexed<T> {
    pub index: T,
    /// By id.
    pub rows: Vec<Row>,
    /// The version of who is in the set that `rows` is from.
    roster: Option<u64>,
}

impl Shared {
    pub fn cell_index(&self, binding: &Binding, set: u32, scale: i32) -> Arc<Indexed<CellIndex>> {
        let (key, tags) = ((binding.tag_sets[set as usize], scale), &binding.program.tag_sets[set as usize]);
        self.index(&self.indexes.cells, key, tags, |index, members| index.rebuild(members, scale))
    }

    pub fn nearest_index(&self, binding: &Binding, set: u32) -> Arc<Indexed<NearestIndex>> {
        let (key, tags) = (binding.tag_sets[set as usize], &binding.program.tag_sets[set as usize]);
        self.index(&self.indexes.nearest, key, tags, NearestIndex::rebuild)
    }

    fn index<K: Eq + Hash, T: Default>(
        &self,
        cache: &Cache<K, Indexed<T>>,
        key: K,
        tags: &[String],
        rebuild: impl FnOnce(&mut T, Members),
    ) -> Arc<Indexed<T>> {
        let (entities, (roster, moves)) = (&self.entities, self.entities.versions(tags));
        cache.get(key, roster + moves, |indexed| {
            let are_the_same = indexed.roster.replace(roster) == Some(roster);
            if !are_the_same {
                entities.list_tagged(tags, &mut indexed.rows);
            }
            rebuild(&mut indexed.index, Members { rows: &indexed.rows, motions: &entities.motions, are_the_same });
        })
    }
}
