use std::collections::BTreeMap;
use std::ops::Range;

use glam::Vec2;
use tropism_text::{quoted, resolve_path};

use super::entities;
use super::layout::Site;
use super::meanings::Meaning;
use super::schema::{Layer, Level, Tileset};
use crate::cells::{Cells, Frame};
use crate::draft::Draft;
use crate::effect::Effect;
use crate::error::{Error, Result, Within};
use crate::figure::corners;
use crate::limits::{Budget, checked_area};
use crate::{Image, Sprite};

/// Reads the levels of the project at `path`.
pub struct LevelReader<'a> {
    pub path: &'a str,
    pub meanings: BTreeMap<&'a str, Meaning>,
    /// The image of each tileset that has one, and the side of its tiles.
    pub sheets: BTreeMap<i64, (Image, u32)>,
    pub cells: Budget,
}

pub fn sheets(path: &str, tilesets: &[Tileset]) -> BTreeMap<i64, (Image, u32)> {
    let sheet = |it: &Tileset| Some((it.uid, (image(path, it.rel_path.as_deref()?), it.tile_grid_size)));
    tilesets.iter().filter_map(sheet).collect()
}

impl LevelReader<'_> {
    /// `level` is the site's own, or what its file holds.
    pub fn add(&mut self, site: &Site, level: &Level, draft: &mut Draft) -> Result<()> {
        self.add_background(site, level, draft);
        let layers = level.layer_instances.as_ref().ok_or_else(|| Error::new("it has no `layerInstances`"))?;
        for layer in layers.iter().rev() {
            self.add_layer(site, layer, draft).within(|| format!("layer {}", quoted(&layer.identifier)))?;
        }
        Ok(())
    }

    fn add_layer(&mut self, site: &Site, layer: &Layer, draft: &mut Draft) -> Result<()> {
        let meaning = self.meanings.get(layer.identifier.as_str());
        let meaning = meaning.ok_or_else(|| Error::new("the project does not define it"))?;
        if layer.grid_size == 0 {
            return Err(Error::new("its grid size is 0"));
        }
        let origin = site.origin() + Vec2::new(layer.offset_x, layer.offset_y);
        let (columns, area) = (layer.columns as usize, checked_area(layer.columns.into(), layer.rows.into())?);
        if meaning.is_int_grid {
            if layer.int_grid_csv.len() != area {
                return Err(Error::new(format!("it has {} values for its {area} cells", layer.int_grid_csv.len()))
                    .with_hint("if it is from before LDtk 1.0, save it again with a later one"));
            }
            add_cells(site, layer, origin, draft, |column, row| match layer.int_grid_csv[row * columns + column] {
                0 => Effect::default(),
                value => meaning.values.get(&value).copied().unwrap_or(meaning.effect),
            })?;
        } else if meaning.effect.matters() && layer.entity_instances.is_empty() {
            self.cells.spend(area)?;
            let covered = cells_with_tiles(layer, area);
            let effect_at =
                |column, row| if covered[row * columns + column] { meaning.effect } else { Effect::default() };
            add_cells(site, layer, origin, draft, effect_at)?;
        }
        for entity in &layer.entity_instances {
            let place = || format!("the {} at {}, {}", quoted(&entity.identifier), entity.px[0], entity.px[1]);
            entities::add(entity, layer, origin, meaning.effect, draft).within(place)?;
        }
        self.add_tiles(layer, origin, draft);
        Ok(())
    }

    fn add_tiles(&self, layer: &Layer, origin: Vec2, draft: &mut Draft) {
        let sheet = layer.tileset.and_then(|uid| self.sheets.get(&uid));
        let Some((sheet, side)) = sheet.filter(|_| layer.visible != Some(false)) else { return };
        let mut index = None;
        for tile in layer.auto_layer_tiles.iter().chain(&layer.grid_tiles) {
            let corner = origin + Vec2::new(tile.px[0] as f32, tile.px[1] as f32);
            let flipped = Vec2::new((tile.flips & 1).into(), (tile.flips >> 1 & 1).into());
            let size = *side as f32;
            let image = *index.get_or_insert_with(|| draft.art.index_of(sheet));
            draft.art.add(Sprite {
                image,
                source: [tile.src[0], tile.src[1], *side, *side],
                corners: corners(corner + flipped * size, corner + (1.0 - flipped) * size),
                opacity: layer.opacity.unwrap_or(1.0) * tile.opacity.unwrap_or(1.0),
            });
        }
    }

    fn add_background(&self, site: &Site, level: &Level, draft: &mut Draft) {
        let (Some(path), Some(background)) = (&level.bg_rel_path, &level.background) else { return };
        let corner = site.origin() + Vec2::from(background.top_left_px);
        let size = Vec2::from_slice(&background.crop_rect[2..]) * Vec2::from(background.scale);
        let image = draft.art.index_of(&image(self.path, path));
        let source = background.crop_rect.map(|pixels| libm::roundf(pixels) as u32);
        draft.art.add(Sprite { image, source, corners: corners(corner, corner + size), opacity: 1.0 });
    }
}

fn image(project: &str, reference: &str) -> Image {
    Image { path: resolve_path(project, reference), transparent: None }
}

fn cells_with_tiles(layer: &Layer, area: usize) -> Vec<bool> {
    let mut covered = vec![false; area];
    for tile in layer.auto_layer_tiles.iter().chain(&layer.grid_tiles) {
        if let [Ok(column), Ok(row)] = tile.px.map(|pixels| u32::try_from(pixels).map(|it| it / layer.grid_size))
            && column < layer.columns
            && row < layer.rows
        {
            covered[(row * layer.columns + column) as usize] = true;
        }
    }
    covered
}

fn add_cells(
    site: &Site,
    layer: &Layer,
    origin: Vec2,
    draft: &mut Draft,
    effect_at: impl Fn(usize, usize) -> Effect,
) -> Result<()> {
    for (rows, height) in spans(site.level.px_hei, layer.grid_size, layer.rows) {
        for (columns, width) in spans(site.level.px_wid, layer.grid_size, layer.columns) {
            let origin = origin + Vec2::new(columns.start as f32, rows.start as f32) * layer.grid_size as f32;
            let cell = Vec2::new(width as f32, height as f32);
            let mut cells = Cells::new(Frame { origin, cell, columns: columns.len(), rows: rows.len() });
            for row in rows.clone() {
                for column in columns.clone() {
                    cells.fill(column - columns.start, row - rows.start, effect_at(column, row))?;
                }
            }
            draft.pieces.add_cells(cells)?;
        }
    }
    Ok(())
}

/// The runs of equal cells along one side, and their size. A level may end part of the way through its last cell,
/// which must not reach into the next level.
fn spans(pixels: u32, cell: u32, count: u32) -> impl Iterator<Item = (Range<usize>, u32)> {
    let (whole, count) = ((pixels / cell).min(count) as usize, count as usize);
    let runs = [(0..whole, cell), (whole..count.min(whole + 1), pixels % cell)];
    runs.into_iter().filter(|(run, size)| !run.is_empty() && *size > 0)
}
