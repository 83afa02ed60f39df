//! A level's spots, indexed, each with its view once that has been wanted.

use std::sync::OnceLock;

use super::Work;
use super::spots::{self, Spot};
use super::view::{Eye, View};
use crate::graph::lesser;
use crate::space::{Extent, Level, Sheet, Tree, WALKING};

/// A larger view is made again whenever it is wanted, so that memory cannot grow as the square of the level.
const MAX_KEPT_SIGHTS: usize = 1024;

/// Views are made ahead of need until they have taken this much, which covers some thousands of corners.
const MAX_BAKING: Work = 15_000_000;

#[derive(Default)]
pub(super) struct Views(Vec<OnceLock<Option<Box<View>>>>);

impl Views {
    fn new(count: usize) -> Self {
        Self((0..count).map(|_| OnceLock::new()).collect())
    }

    /// `None` if it is too large to keep. If it has just been made, `fresh` then holds it.
    pub fn get(&self, index: usize, fresh: &mut Option<View>, make: impl FnOnce() -> View) -> Option<&View> {
        let keep = || {
            Some(fresh.insert(make())).filter(|view| view.len() <= MAX_KEPT_SIGHTS).map(|view| Box::new(view.compact()))
        };
        self.0[index].get_or_init(keep).as_deref()
    }

    pub fn bake(&self, spots: &[Spot], sheet: &Sheet, corners: &Corners) {
        let (mut eye, mut work) = (Eye::default(), 0);
        for (index, spot) in spots.iter().enumerate() {
            let (mut fresh, mut make) = (None, || eye.view(sheet, corners, spot));
            work += self.get(index, &mut fresh, &mut make).unwrap_or_else(|| fresh.get_or_insert_with(make)).work;
            if work > MAX_BAKING {
                break;
            }
        }
    }
}

/// Those of the walls and the pieces that have no name.
pub(super) struct Corners {
    pub spots: Vec<Spot>,
    pub views: Views,
    /// For each end of each edge. A corner is listed just once.
    by_end: Vec<u32>,
    /// The least radius of anything that hides corners.
    pub thinnest: f32,
}

impl Corners {
    pub fn new(sheet: &Sheet) -> Self {
        let (mut spots, mut by_end) = (Vec::new(), vec![u32::MAX; 2 * sheet.edges.len()]);
        spots::corners(sheet, false, |spot, end| {
            by_end[end] = spots.len() as u32;
            spots.push(spot);
        });
        spots.shrink_to_fit();
        let walls = sheet.edges.iter().filter(|edge| edge.marks & WALKING != 0 && edge.capsule.from != edge.capsule.to);
        let thinnest = walls.fold(f32::INFINITY, |least, edge| lesser(least, edge.capsule.radius));
        Self { views: Views::new(spots.len()), spots, by_end, thinnest }
    }

    #[inline]
    pub fn of_edge(&self, edge: usize) -> impl Iterator<Item = u32> {
        [self.by_end[2 * edge], self.by_end[2 * edge + 1]].into_iter().filter(|&corner| corner != u32::MAX)
    }
}

/// Spots that no view lists. They are looked up by where they are.
pub(super) struct Scattered {
    pub spots: Vec<Spot>,
    pub views: Views,
    pub tree: Tree,
}

impl Scattered {
    pub fn fixed_posts(sheet: &Sheet) -> Self {
        let mut spots = Vec::new();
        spots::posts(sheet, false, |spot| spots.push(spot));
        Self::new(spots)
    }

    /// The ends of links come first.
    pub fn named(level: &Level) -> Self {
        let mut spots = Vec::new();
        spots::link_ends(level, |spot| spots.push(spot));
        spots::corners(&level.named, true, |spot, _| spots.push(spot));
        spots::posts(&level.named, true, |spot| spots.push(spot));
        Self::new(spots)
    }

    fn new(spots: Vec<Spot>) -> Self {
        let tree =
            Tree::new(spots.len(), |index| (Extent::round(spots[index].at, spots[index].at, spots[index].radius), 1));
        Self { views: Views::new(spots.len()), spots, tree }
    }
}
