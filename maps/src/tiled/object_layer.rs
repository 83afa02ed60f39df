use glam::{Affine2, Vec2};
use tropism_text::quoted;

use super::instance::Instance;
use super::layers::Layer;
use super::library::{Library, Palette};
use super::schema::Object;
use super::tileset::Tile;
use crate::Sprite;
use crate::draft::Draft;
use crate::effect::Effect;
use crate::error::{Result, Within};
use crate::figure::Figure;
use crate::objects::{Placed, Role};

/// Reads the object layers of the map at `path`.
pub struct ObjectReader<'a, 'f> {
    pub path: &'a str,
    pub cell: Vec2,
    pub palette: &'a Palette,
    pub library: Library<'a, 'f>,
}

impl ObjectReader<'_, '_> {
    pub fn add_layer(&mut self, layer: &Layer, draft: &mut Draft) -> Result<()> {
        let mut sprites = Vec::new();
        for object in &layer.own.objects {
            let sprite = self.add_object(object, layer, draft).within(|| match object.name.as_deref() {
                None | Some("") => format!("object {}", object.id),
                Some(name) => format!("object {} ({})", object.id, quoted(name)),
            })?;
            sprites.extend(sprite.map(|sprite| (object.y, sprite)));
        }
        if layer.own.draworder != "index" {
            sprites.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        }
        sprites.into_iter().for_each(|(_, sprite)| draft.art.add(sprite));
        Ok(())
    }

    /// Returns how it is drawn, if it is.
    fn add_object(&mut self, object: &Object, layer: &Layer, draft: &mut Draft) -> Result<Option<Sprite>> {
        let template = self.library.template_of(self.path, object, &mut draft.warnings)?;
        let instance = Instance { object, template: template.as_deref() };
        // A template counts its tile from its own tileset, whatever the map's are.
        let template_palette;
        let (global_id, palette) = match (object.gid, instance.template) {
            (None, Some(template)) => {
                template_palette = self.library.palette_of(template, &mut draft.warnings)?;
                (template.object.gid, &template_palette)
            }
            _ => (object.gid, self.palette),
        };
        let global_id = global_id.filter(|&id| id != 0);
        let offset = Affine2::from_translation(layer.setting.offset);
        let tile = global_id.and_then(|id| palette.tile(id));
        let tile = tile.map(|tile| (tile, offset * self.tile_transform(instance, tile)));
        let outline = match (tile, global_id) {
            (Some((tile, transform)), _) => Figure::rectangle(Vec2::ZERO, tile.size()).transformed(transform),
            (None, Some(_)) => {
                draft
                    .warnings
                    .add(format!("{} has tiles that are in no tileset, and they are not drawn", layer.place()));
                let size = instance.size();
                Figure::rectangle(Vec2::new(0.0, -size.y), size).transformed(offset * instance.placement())
            }
            (None, None) => instance.figure().transformed(offset),
        };

        let inherited = tile.map(|(tile, _)| tile.properties()).unwrap_or_default();
        let properties = instance.properties(&mut draft.warnings)?.over(inherited);
        let class = match (instance.class(), tile) {
            ("", Some((tile, _))) => tile.class(),
            (class, _) => class,
        };
        let role = Role::of(class);
        let effect = role.effect(draft.names.effect_of(class).unwrap_or(properties.effect), layer.setting.effect);
        let body = match tile {
            Some((tile, transform)) => body_of_tile(tile, transform, role, effect, draft.names.is_guessing()),
            None if instance.is_text() => Vec::new(),
            None => vec![(outline.clone(), effect)],
        };
        let (id, name, target) = (&object.id.to_string(), instance.name(), instance.target());
        let placed =
            Placed { id, name, class, layer: &layer.own.name, at: outline.middle(), outline, properties, target };
        draft.add_object(&placed, &body)?;

        let shown = tile.filter(|_| instance.is_visible() && layer.setting.opacity > 0.0);
        Ok(shown.and_then(|(tile, transform)| tile.sprite(transform, layer.setting.opacity, &mut draft.art)))
    }

    /// From a tile's pixels to the object's layer.
    fn tile_transform(&self, instance: Instance, tile: Tile) -> Affine2 {
        let given = instance.size();
        let size = Vec2::select(given.cmpeq(Vec2::ZERO), tile.drawn_size(self.cell), given);
        instance.placement() * tile.transform((Vec2::Y - tile.anchor()) * size, size)
    }
}

fn body_of_tile(
    tile: Tile,
    transform: Affine2,
    role: Role,
    effect: Effect,
    is_guessing: bool,
) -> Vec<(Figure, Effect)> {
    let whole = Figure::rectangle(Vec2::ZERO, tile.size()).transformed(transform);
    match (role, tile.shapes()) {
        (Role::Plain, _) => {
            let mut body = vec![(whole, tile.ground(effect))];
            body.extend(tile.placed_shapes(transform, effect, is_guessing));
            body
        }
        (Role::Door, [(shape, _)]) => vec![(shape.transformed(transform), effect)],
        // A door must be one piece, for one name to open it.
        _ => vec![(whole, effect)],
    }
}
