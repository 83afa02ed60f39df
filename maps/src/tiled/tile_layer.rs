use std::rc::Rc;

use glam::{Affine2, I64Vec2, Vec2};

use super::data::patches;
use super::layers::Layer;
use super::library::Palette;
use super::schema;
use crate::Sprite;
use crate::cells::{Cells, Frame};
use crate::draft::Draft;
use crate::effect::Effect;
use crate::error::{Result, Within};
use crate::figure::Figure;
use crate::limits::{Budget, MAX_CELLS, MAX_CORNERS, MAX_PIECES, checked_area};

/// How many stamps a layer keeps. Each global id has one slot, and takes it from any other.
/// A prime, so that the flips in an id's top bits move it too.
const STAMP_SLOTS: u32 = 7919;

/// The cells that a map's tiles lie in, which all its layers share.
pub struct Grid<'a> {
    map: &'a schema::Map,
    first: I64Vec2,
    count: I64Vec2,
    pub cell: Vec2,
}

/// What one global id puts in a cell of one layer, from the cell's top-left corner.
#[derive(Default)]
struct Stamp {
    global_id: u32,
    sprite: Option<Sprite>,
    fills: Vec<Effect>,
    shapes: Vec<(Figure, Effect)>,
}

impl<'a> Grid<'a> {
    /// An infinite map reaches as far as its tiles do.
    pub fn new(map: &'a schema::Map, layers: &[Layer]) -> Result<Self> {
        let (mut min, mut max) = (I64Vec2::MAX, I64Vec2::MIN);
        if !map.infinite {
            checked_area(map.width.into(), map.height.into())?;
            (min, max) = (I64Vec2::ZERO, I64Vec2::new(map.width.into(), map.height.into()));
        }
        let mut budget = Budget::new(MAX_CELLS, "tiles in all its layers");
        let mut all = Vec::new();
        for layer in layers.iter().filter(|layer| layer.own.kind == "tilelayer") {
            let patches = patches(layer.own, map).within(|| layer.place())?;
            patches.iter().try_for_each(|patch| budget.spend(patch.area))?;
            all.extend(patches.into_iter().map(|patch| (layer, patch)));
        }
        for (layer, patch) in all.iter().filter(|_| map.infinite) {
            let grow = |x, y, _| (min, max) = (min.min(I64Vec2::new(x, y)), max.max(I64Vec2::new(x + 1, y + 1)));
            patch.for_each_tile(grow).within(|| layer.place())?;
        }
        let (first, count) = if min.x > max.x { (I64Vec2::ZERO, I64Vec2::ZERO) } else { (min, max - min) };
        checked_area(count.x as u64, count.y as u64)?;
        Ok(Self { map, first, count, cell: Vec2::new(map.tilewidth as f32, map.tileheight as f32) })
    }

    /// Its corners in pixels, unless it has no cells.
    pub fn bounds(&self) -> Option<[Vec2; 2]> {
        (self.count.x > 0).then(|| [self.first, self.first + self.count].map(|corner| corner.as_vec2() * self.cell))
    }

    pub fn add_layer(&self, layer: &Layer, palette: &Palette, draft: &mut Draft) -> Result<()> {
        let origin = self.first.as_vec2() * self.cell + layer.setting.offset;
        let (columns, rows) = (self.count.x as usize, self.count.y as usize);
        let mut cells = Cells::new(Frame { origin, cell: self.cell, columns, rows });
        let (mut stamps, mut shaped) = (vec![None::<Rc<Stamp>>; STAMP_SLOTS as usize], Vec::new());
        // Shapes wait for the cells, so they are counted here too.
        let (mut pieces, mut corners) =
            (Budget::new(MAX_PIECES, "pieces"), Budget::new(MAX_CORNERS, "corners of pieces"));
        for (column, row, global_id) in self.tiles_of(layer)? {
            let slot = &mut stamps[(global_id % STAMP_SLOTS) as usize];
            slot.take_if(|stamp| stamp.global_id != global_id);
            let stamp = slot.get_or_insert_with(|| Rc::new(self.stamp(global_id, layer, palette, draft)));
            let corner = origin + Vec2::new(column.into(), row.into()) * self.cell;
            if let Some(sprite) = stamp.sprite {
                draft.art.add(Sprite { corners: sprite.corners.map(|it| it + corner), ..sprite });
            }
            for &effect in &stamp.fills {
                cells.fill(column.into(), row.into(), effect)?;
            }
            if !stamp.shapes.is_empty() {
                shaped.push((corner, stamp.clone()));
                pieces.spend(stamp.shapes.len())?;
                corners.spend(stamp.shapes.iter().map(|(figure, _)| figure.corner_count()).sum())?;
            }
        }
        // The last cost counts, and a shape's should count over that of its cell.
        draft.pieces.add_cells(cells)?;
        for (corner, stamp) in shaped {
            for (figure, effect) in &stamp.shapes {
                draft.pieces.add_figure(&figure.transformed(Affine2::from_translation(corner)), *effect, "", true)?;
            }
        }
        Ok(())
    }

    /// The column, row and global id of each tile, in the order of drawing.
    fn tiles_of(&self, layer: &Layer) -> Result<Vec<(u16, u16, u32)>> {
        let (patches, mut tiles) = (patches(layer.own, self.map)?, Vec::new());
        for patch in &patches {
            patch.for_each_tile(|x, y, global_id| {
                let at = I64Vec2::new(x, y) - self.first;
                if at.cmpge(I64Vec2::ZERO).all() && at.cmplt(self.count).all() {
                    tiles.push((at.x as u16, at.y as u16, global_id));
                }
            })?;
        }
        let order = &self.map.renderorder;
        let (is_leftwards, is_upwards) = (order.starts_with("left"), order.ends_with("up"));
        if patches.len() > 1 || is_leftwards || is_upwards {
            let key = |index: u16, is_reversed: bool| if is_reversed { !index } else { index };
            tiles.sort_by_key(|&(column, row, _)| (key(row, is_upwards), key(column, is_leftwards)));
        }
        Ok(tiles)
    }

    fn stamp(&self, global_id: u32, layer: &Layer, palette: &Palette, draft: &mut Draft) -> Stamp {
        let Some(tile) = palette.tile(global_id) else {
            draft.warnings.add(format!("{} has tiles that are in no tileset, and they are not drawn", layer.place()));
            return Stamp { global_id, fills: vec![layer.setting.effect], ..Stamp::default() };
        };
        let effect = draft.names.effect_of(tile.class()).unwrap_or(tile.properties().effect).over(layer.setting.effect);
        let transform = tile.transform(Vec2::new(0.0, self.cell.y), tile.drawn_size(self.cell));
        let opacity = layer.setting.opacity;
        let sprite = if opacity > 0.0 { tile.sprite(transform, opacity, &mut draft.art) } else { None };
        let (mut fills, mut shapes) = (vec![tile.ground(effect)], Vec::new());
        draft.note_effect(effect);
        for (figure, effect) in tile.placed_shapes(transform, effect, draft.names.is_guessing()) {
            draft.note_effect(effect);
            if !figure.is_cell(self.cell) {
                shapes.push((figure, effect));
            } else if !fills.contains(&effect) {
                fills.push(effect);
            }
        }
        Stamp { global_id, sprite, fills, shapes }
    }
}
