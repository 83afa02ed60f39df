//! Tiled's maps, as XML or JSON.
//!
//! The `tiled` crate is not used: it reads neither JSON nor tiles written as XML elements, unpacks without a bound,
//! and needs a C library for Zstandard.

mod data;
mod element;
mod instance;
mod layers;
mod library;
mod object_layer;
mod parse;
mod schema;
mod tile_layer;
mod tileset;

use glam::Vec2;
use tropism_text::quoted;

use self::layers::Layer;
use self::library::Library;
use self::object_layer::ObjectReader;
use self::tile_layer::Grid;
use crate::draft::Draft;
use crate::error::{Error, Result, Within};
use crate::figure::{corners, extent};
use crate::sources::{Sources, text_of};
use crate::{Map, Source, Sprite};

pub fn read(source: &Source, sources: &mut Sources, mut draft: Draft) -> Result<Map> {
    let (path, mut map) = (source.path(), parse::map(text_of(source))?);
    check(&map)?;
    let mut library = Library::new(sources);
    let palette = library.palette(path, std::mem::take(&mut map.tilesets), &mut draft.warnings)?;
    let layers = layers::flatten(&map.layers, &mut draft)?;
    // A class of tile can have a rule even in a map that has none of them.
    for class in palette.classes() {
        draft.names.effect_of(class);
    }
    let grid = Grid::new(&map, &layers)?;
    let mut objects = ObjectReader { path, cell: grid.cell, palette: &palette, library };
    for layer in &layers {
        let added = match layer.own.kind.as_str() {
            "tilelayer" => grid.add_layer(layer, &palette, &mut draft),
            "objectgroup" => objects.add_layer(layer, &mut draft),
            "imagelayer" => {
                add_image(path, layer, &mut draft);
                Ok(())
            }
            other => Err(Error::new(format!("its type, {}, is unknown", quoted(other)))),
        };
        added.within(|| layer.place())?;
    }
    let beyond_tiles = draft.objects.bounds().filter(|_| map.infinite).map(<[Vec2; 2]>::from);
    let bounds = extent(grid.bounds().into_iter().chain(beyond_tiles).flatten());
    let bounds = bounds.filter(|(min, max)| min.cmplt(*max).all());
    draft.finish(bounds.ok_or_else(|| Error::new("the map is empty"))?, grid.cell)
}

fn check(map: &schema::Map) -> Result<()> {
    if !matches!(map.kind.as_str(), "" | "map") {
        return Err(Error::new(format!("it is not a Tiled map: its type is {}", quoted(&map.kind))));
    }
    match map.orientation.as_str() {
        "orthogonal" => {}
        "" => return Err(Error::new("it is not a Tiled map: it has no `orientation`")),
        other => {
            return Err(Error::new(format!("the map is {}, and only orthogonal maps can be read", quoted(other)))
                .with_hint("draw what is solid in an orthogonal map, as it would be seen from above"));
        }
    }
    let sizes =
        [("tilewidth", map.tilewidth), ("tileheight", map.tileheight), ("width", map.width), ("height", map.height)];
    match sizes[..if map.infinite { 2 } else { 4 }].iter().find(|(_, size)| *size == 0) {
        Some((name, _)) => Err(Error::new(format!("the map's `{name}` is missing or 0"))),
        None => Ok(()),
    }
}

fn add_image(path: &str, layer: &Layer, draft: &mut Draft) {
    let (own, layers::Setting { offset, opacity, .. }) = (layer.own, &layer.setting);
    let Some(image) = tileset::image(path, &own.image, &own.transparentcolor).filter(|_| *opacity > 0.0) else {
        return;
    };
    let (width, height) = (own.imagewidth, own.imageheight);
    if width == 0 || height == 0 {
        return draft.warnings.add(format!("{} is not drawn, as the file does not give its size", layer.place()));
    }
    let corners = corners(*offset, offset + Vec2::new(width as f32, height as f32));
    let image = draft.art.index_of(&image);
    draft.art.add(Sprite { image, source: [0, 0, width, height], corners, opacity: *opacity });
}
