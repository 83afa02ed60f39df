//! LDtk's projects.

mod entities;
mod layout;
mod level;
mod meanings;
mod schema;

use glam::Vec2;
use tropism::level::Blocks;
use tropism_text::{quoted, resolve_path};

use self::layout::Site;
use self::level::LevelReader;
use self::schema::{Level, Project, World};
use crate::draft::Draft;
use crate::effect::Effect;
use crate::error::{Error, Result, Within};
use crate::figure::{Figure, extent};
use crate::limits::{Budget, MAX_CELLS, checked_area};
use crate::sources::{Sources, parse_json, text_of};
use crate::{Map, Source};

pub fn read(source: &Source, sources: &mut Sources, part: Option<&str>, mut draft: Draft) -> Result<Map> {
    let (path, project) = (source.path(), parse_json::<Project>(text_of(source), "an LDtk project")?);
    let tile = tile_side(&project);
    let Project { defs, world_layout, levels, mut worlds, .. } = project;
    if worlds.is_empty() {
        worlds.push(World { identifier: String::new(), world_layout, levels });
    }
    let sites = layout::arrange(&worlds, part, &mut draft.warnings)?;
    let bounds = bounds_of(&sites, tile)?;
    let mut reader = LevelReader {
        path,
        meanings: meanings::meanings(&defs, &mut draft)?,
        sheets: level::sheets(path, &defs.tilesets),
        cells: Budget::new(MAX_CELLS, "tiles in all its layers"),
    };
    for site in &sites {
        let added = match (&site.level.layer_instances, &site.level.external_rel_path) {
            (None, Some(file)) => {
                let file = resolve_path(path, file);
                read_level(&file, sources).and_then(|level| reader.add(site, &level, &mut draft)).within(|| file)
            }
            _ => reader.add(site, site.level, &mut draft),
        };
        added.within(|| format!("level {}", quoted(&site.level.identifier)))?;
    }
    // Floors add up, so these would undo one that the designer has named.
    if sites.len() > 1 && !draft.wants_floor() {
        let floor = Effect { beyond: Some(Blocks::WALKING), ..Effect::default() };
        for site in &sites {
            draft.pieces.add_figure(&Figure::rectangle(site.origin(), site.size()), floor, "", true)?;
        }
    }
    draft.finish(bounds, Vec2::splat(tile))
}

fn read_level(path: &str, sources: &mut Sources) -> Result<Level> {
    parse_json(text_of(&sources.read(path)?), "an LDtk level")
}

/// Layers may differ, so the finest IntGrid stands for them.
fn tile_side(project: &Project) -> f32 {
    let int_grids = project.defs.layers.iter().filter(|layer| layer.kind == "IntGrid");
    int_grids.map(|layer| layer.grid_size).min().or(project.default_grid_size).unwrap_or(16).max(1) as f32
}

fn bounds_of(sites: &[Site], tile: f32) -> Result<(Vec2, Vec2)> {
    let bounds = extent(sites.iter().flat_map(|site| [site.origin(), site.origin() + site.size()]));
    let bounds = bounds.filter(|(min, max)| min.cmplt(*max).all());
    let (min, max) = bounds.ok_or_else(|| Error::new("there is no level with any size"))?;
    let tiles = ((max - min) / tile).ceil();
    match checked_area(tiles.x as u64, tiles.y as u64) {
        Err(error) if sites.len() > 1 => Err(error.with_hint("choose one level with `part`")),
        checked => checked.map(|_| (min, max)),
    }
}
