//! The tilesets and templates that a map draws on, each read once.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use tropism_text::{quoted, resolve_path};

use super::data::ID_BITS;
use super::instance::{Instance, Template, read_properties};
use super::tileset::{Details, Tile, Tileset, image};
use super::{parse, schema};
use crate::error::{Error, Result, Warnings, Within};
use crate::figure::Figure;
use crate::limits::{Budget, MAX_CORNERS, MAX_SHAPES_OF_TILE, check_name};
use crate::sources::{Sources, text_of};

/// Tilesets, by the global id of their first tile.
#[derive(Default)]
pub struct Palette(BTreeMap<u32, Rc<Tileset>>);

impl Palette {
    pub fn tile(&self, global_id: u32) -> Option<Tile<'_>> {
        let id = global_id & ID_BITS;
        let (first, tileset) = self.0.range(..=id).next_back()?;
        tileset.tile(id - first, global_id)
    }

    pub fn classes(&self) -> impl Iterator<Item = &str> {
        // One file may be listed many times.
        let mut seen = BTreeSet::new();
        let tilesets = self.0.values().filter(move |tileset| seen.insert(Rc::as_ptr(tileset)));
        tilesets.flat_map(|tileset| tileset.details.values()).map(|details| details.class.as_str())
    }
}

pub struct Library<'a, 'f> {
    sources: &'a mut Sources<'f>,
    tilesets: BTreeMap<String, Rc<Tileset>>,
    templates: BTreeMap<String, Rc<Template>>,
    corners: Budget,
}

impl<'a, 'f> Library<'a, 'f> {
    pub fn new(sources: &'a mut Sources<'f>) -> Self {
        let corners = Budget::new(MAX_CORNERS, "corners of collision shapes");
        Self { sources, tilesets: BTreeMap::new(), templates: BTreeMap::new(), corners }
    }

    /// The tilesets that the file at `from` lists.
    pub fn palette(&mut self, from: &str, listed: Vec<schema::Tileset>, warnings: &mut Warnings) -> Result<Palette> {
        let mut palette = Palette::default();
        for entry in listed {
            let first = entry.firstgid.max(1);
            let tileset = if entry.source.is_empty() {
                let place = format!("tileset {}", quoted(&entry.name));
                Rc::new(self.tileset(from, entry, warnings).within(|| place)?)
            } else {
                self.external_tileset(&resolve_path(from, &entry.source), warnings)?
            };
            palette.0.insert(first, tileset);
        }
        Ok(palette)
    }

    /// The tileset that a template's own tile is from.
    pub fn palette_of(&mut self, template: &Template, warnings: &mut Warnings) -> Result<Palette> {
        let Some((first, path)) = &template.tileset else { return Ok(Palette::default()) };
        Ok(Palette([(*first, self.external_tileset(path, warnings)?)].into()))
    }

    /// The template of an object in the file at `from`, if it has one.
    pub fn template_of(
        &mut self,
        from: &str,
        object: &schema::Object,
        warnings: &mut Warnings,
    ) -> Result<Option<Rc<Template>>> {
        if object.template.is_empty() {
            return Ok(None);
        }
        let path = resolve_path(from, &object.template);
        if !self.templates.contains_key(&path) {
            let mut read = || Template::new(&path, parse::template(text_of(&self.sources.read(&path)?))?, warnings);
            let template = read().within(|| format!("template {path}"))?;
            self.templates.insert(path.clone(), Rc::new(template));
        }
        Ok(self.templates.get(&path).cloned())
    }

    fn external_tileset(&mut self, path: &str, warnings: &mut Warnings) -> Result<Rc<Tileset>> {
        if let Some(tileset) = self.tilesets.get(path) {
            return Ok(tileset.clone());
        }
        let mut read = || {
            let about = parse::tileset(text_of(&self.sources.read(path)?))?;
            self.tileset(path, about, warnings)
        };
        let tileset = Rc::new(read().within(|| format!("tileset {path}"))?);
        self.tilesets.insert(path.to_owned(), tileset.clone());
        Ok(tileset)
    }

    fn tileset(&mut self, path: &str, mut about: schema::Tileset, warnings: &mut Warnings) -> Result<Tileset> {
        if about.tileproperties.is_some() {
            return Err(Error::new("its tiles' properties are in an old form").with_hint(parse::RESAVE));
        }
        if about.tiles.is_empty() && about.tilecount.is_none() && (about.tilewidth == 0 || about.tileheight == 0) {
            return Err(Error::new("it gives neither tiles nor their size"));
        }
        let mut details = BTreeMap::new();
        for tile in std::mem::take(&mut about.tiles) {
            details.insert(tile.id, self.details(path, &tile, warnings).within(|| format!("tile {}", tile.id))?);
        }
        Ok(Tileset { sheet: image(path, &about.image, &about.transparentcolor), about, details })
    }

    fn details(&mut self, path: &str, tile: &schema::Tile, warnings: &mut Warnings) -> Result<Details> {
        let class = tile.kind.clone().or(tile.class.clone()).unwrap_or_default();
        check_name(&class)?;
        let objects = tile.objectgroup.as_ref().map_or(&[][..], |group| &group.objects);
        if objects.len() > MAX_SHAPES_OF_TILE {
            return Err(Error::new(format!("it has more than the limit of {MAX_SHAPES_OF_TILE} collision shapes")));
        }
        let mut shapes = Vec::new();
        for object in objects {
            let template = self.template_of(path, object, warnings)?;
            let instance = Instance { object, template: template.as_deref() };
            let figure = instance.figure();
            self.corners.spend(figure.corner_count())?;
            if !matches!(figure, Figure::Point(_)) && !instance.is_text() {
                shapes.push((figure, instance.properties(warnings)?.effect));
            }
        }
        let part = [tile.x, tile.y, tile.width.unwrap_or(tile.imagewidth), tile.height.unwrap_or(tile.imageheight)];
        let picture = image(path, &tile.image, "").map(|image| (image, part));
        Ok(Details { class, properties: read_properties(&tile.properties, warnings)?, shapes, picture })
    }
}
