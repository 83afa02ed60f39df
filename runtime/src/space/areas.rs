//! Which pieces a point is inside.

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::outline::{self, Side};
use super::sheet::{COSTLY, FLOOR, marks_of};
use super::{Extent, Tree};
use crate::terrain::{Piece, Shape, Tiles};

/// A polygon with more sides than this gets a tree of them.
const FEW_SIDES: usize = 32;

#[derive(Clone, Default)]
pub(super) struct Areas {
    /// Of the pieces, by index.
    tree: Tree,
    large: FxHashMap<usize, (Vec<Side>, Tree)>,
}

impl Areas {
    pub fn new(pieces: &[Piece]) -> Self {
        let marks = |piece: &Piece| match piece.shape {
            Shape::Polygon(_) | Shape::Tiles(_) => marks_of(piece),
            Shape::Floor(_) => FLOOR | marks_of(piece) & COSTLY,
            Shape::Wall(_) | Shape::Link { .. } => 0,
        };
        let boxes: Vec<_> = pieces.iter().map(|piece| (extent_of(&piece.shape), marks(piece))).collect();
        let large = pieces.iter().enumerate().filter_map(|(index, piece)| {
            let (Shape::Polygon(rings) | Shape::Floor(rings)) = &piece.shape else { return None };
            (rings.iter().map(Vec::len).sum::<usize>() > FEW_SIDES).then(|| {
                let sides: Vec<Side> = outline::of_rings(rings, false).collect();
                let tree = Tree::new(sides.len(), |side| (Extent::of(sides[side]), 1));
                (index, (sides, tree))
            })
        });
        Self { tree: Tree::new(boxes.len(), |index| boxes[index]), large: large.collect() }
    }

    /// Whether `is_it` holds for a piece that is on and has the point inside. Pieces without one of
    /// the marks may be passed by.
    #[inline]
    pub fn any(&self, pieces: &[Piece], marks: u8, point: Vec2, mut is_it: impl FnMut(usize) -> bool) -> bool {
        let holds = |index: usize| pieces[index].is_on && self.contains(index, &pieces[index].shape, point);
        self.tree.any(marks, |extent| extent.contains(point), |index| holds(index) && is_it(index))
    }

    fn contains(&self, index: usize, shape: &Shape, point: Vec2) -> bool {
        let mut is_inside = false;
        match (shape, self.large.get(&index)) {
            (Shape::Tiles(tiles), _) => is_inside = is_filled(tiles, point),
            (_, Some((sides, tree))) => {
                let eastward = Extent { min: point, max: point.with_x(f32::MAX) };
                let cross = |side: usize| is_inside ^= outline::is_to_the_east(sides[side], point);
                tree.each(1, |extent| extent.overlaps(&eastward), cross);
            }
            (Shape::Polygon(rings) | Shape::Floor(rings), _) => {
                for ring in rings {
                    for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                        is_inside ^= outline::is_to_the_east([from.into(), to.into()], point);
                    }
                }
            }
            (Shape::Wall(_) | Shape::Link { .. }, _) => {}
        }
        is_inside
    }
}

fn is_filled(tiles: &Tiles, point: Vec2) -> bool {
    let tile = (point - Vec2::from(tiles.origin)) / Vec2::from(tiles.size);
    let index = (tile.y as u32 as u64) * u64::from(tiles.columns) + tile.x as u32 as u64;
    (0.0..tiles.columns as f32).contains(&tile.x)
        && tile.y >= 0.0
        && index < tiles.filled.len() as u64
        && tiles.filled[index as usize]
}

pub(crate) fn extent_of(shape: &Shape) -> Extent {
    match shape {
        Shape::Wall(wall) => Extent::round(wall.from.into(), wall.to.into(), wall.radius),
        Shape::Polygon(rings) | Shape::Floor(rings) => Extent::of(rings.iter().flatten().map(|&at| at.into())),
        Shape::Link { from, to, .. } => Extent::of([(*from).into(), (*to).into()]),
        Shape::Tiles(Tiles { origin, size, columns, filled }) => {
            let counts = Vec2::new(*columns as f32, (filled.len() / *columns as usize) as f32);
            Extent { min: (*origin).into(), max: Vec2::from(*origin) + counts * Vec2::from(*size) }
        }
    }
}
