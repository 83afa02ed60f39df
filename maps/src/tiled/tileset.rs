use std::collections::BTreeMap;

use glam::{Affine2, Mat2, UVec2, Vec2};
use tropism_text::resolve_path;

use super::schema;
use crate::art::Art;
use crate::effect::{Effect, Properties};
use crate::figure::{Figure, corners};
use crate::{Image, Sprite};

const FLIPPED_HORIZONTALLY: u32 = 1 << 31;
const FLIPPED_VERTICALLY: u32 = 1 << 30;
const FLIPPED_DIAGONALLY: u32 = 1 << 29;

pub struct Tileset {
    /// Without its tiles.
    pub about: schema::Tileset,
    /// The one image of all its tiles, unless each has its own.
    pub sheet: Option<Image>,
    /// Those of which something is said.
    pub details: BTreeMap<u32, Details>,
}

#[derive(Default)]
pub struct Details {
    pub class: String,
    pub properties: Properties,
    /// Collision shapes in the tile's own pixels, with what their properties say.
    pub shapes: Vec<(Figure, Effect)>,
    /// Its own image, and the part of it that is shown.
    pub picture: Option<(Image, [u32; 4])>,
}

/// One tile of a tileset, with the way that it is flipped.
#[derive(Clone, Copy)]
pub struct Tile<'a> {
    set: &'a Tileset,
    id: u32,
    flips: u32,
    pub details: Option<&'a Details>,
}

impl Tileset {
    /// `flips` is a global id, of which only the top bits are used.
    pub fn tile(&self, id: u32, flips: u32) -> Option<Tile<'_>> {
        let details = self.details.get(&id);
        let is_counted = self.about.tilecount.is_none_or(|count| id < count);
        (is_counted || details.is_some()).then_some(Tile { set: self, id, flips, details })
    }
}

impl<'a> Tile<'a> {
    pub fn class(self) -> &'a str {
        self.details.map_or("", |details| &details.class)
    }

    pub fn properties(self) -> Properties {
        self.details.map(|details| details.properties).unwrap_or_default()
    }

    pub fn shapes(self) -> &'a [(Figure, Effect)] {
        self.details.map_or(&[], |details| &details.shapes)
    }

    /// In its own pixels.
    pub fn size(self) -> Vec2 {
        let size = match self.details.and_then(|details| details.picture.as_ref()) {
            Some(&(_, [_, _, width, height])) if width > 0 && height > 0 => UVec2::new(width, height),
            _ => UVec2::new(self.set.about.tilewidth, self.set.about.tileheight),
        };
        size.max(UVec2::ONE).as_vec2()
    }

    /// How large it is drawn in a map with such cells, unless an object resizes it.
    pub fn drawn_size(self, cell: Vec2) -> Vec2 {
        if self.set.about.tilerendersize == "grid" { cell } else { self.size() }
    }

    /// Which point of a tile object its position means, from (0, 0) at its top-left to (1, 1).
    pub fn anchor(self) -> Vec2 {
        let [x, y] = match self.set.about.objectalignment.as_str() {
            "topleft" => [0.0, 0.0],
            "top" => [0.5, 0.0],
            "topright" => [1.0, 0.0],
            "left" => [0.0, 0.5],
            "center" => [0.5, 0.5],
            "right" => [1.0, 0.5],
            "bottom" => [0.5, 1.0],
            "bottomright" => [1.0, 1.0],
            _ => [0.0, 1.0],
        };
        Vec2::new(x, y)
    }

    /// Where its pixels go when it is drawn at `size`, from this bottom-left corner.
    pub fn transform(self, bottom_left: Vec2, size: Vec2) -> Affine2 {
        let mut scale = size / self.size();
        if self.set.about.fillmode == "preserve-aspect-fit" {
            scale = Vec2::splat(if scale.x < scale.y { scale.x } else { scale.y });
        }
        let sign = |flag: u32| if self.flips & flag == 0 { 1.0 } else { -1.0 };
        // The diagonal flip comes first, and the tile then stands on its other side.
        let (swap, footprint) = match self.flips & FLIPPED_DIAGONALLY {
            0 => (Mat2::IDENTITY, size),
            _ => (Mat2::from_cols(Vec2::Y, Vec2::X), Vec2::new(size.y, size.x)),
        };
        let mirror = Mat2::from_diagonal(Vec2::new(sign(FLIPPED_HORIZONTALLY), sign(FLIPPED_VERTICALLY)));
        let matrix = mirror * swap * Mat2::from_diagonal(scale);
        let offset = self.set.about.tileoffset.map_or(Vec2::ZERO, Vec2::from) * scale;
        let middle = bottom_left + footprint * Vec2::new(0.5, -0.5) + offset;
        Affine2::from_mat2_translation(matrix, middle - matrix * (self.size() / 2.0))
    }

    /// Its collision shapes where `transform` puts them, with what each does in a tile that does `effect`.
    pub fn placed_shapes(self, transform: Affine2, effect: Effect, is_guessing: bool) -> Vec<(Figure, Effect)> {
        let blocks = effect.blocks.or(Effect::SOLID.blocks.filter(|_| is_guessing));
        let place = |(figure, own): &(Figure, Effect)| {
            // A shape that was drawn to carry a cost is not a wall.
            let blocks = if own.cost.is_some() { effect.blocks } else { blocks };
            let effect = own.over(Effect { blocks, ..Effect::default() });
            effect.matters().then(|| (figure.transformed(transform), effect))
        };
        self.shapes().iter().filter_map(place).collect()
    }

    /// What is left of `effect` for the whole tile. Where it has shapes, only they block.
    pub fn ground(self, effect: Effect) -> Effect {
        Effect { blocks: effect.blocks.filter(|_| self.shapes().is_empty()), ..effect }
    }

    pub fn sprite(self, transform: Affine2, opacity: f32, art: &mut Art) -> Option<Sprite> {
        let (image, source) = match self.details.and_then(|details| details.picture.as_ref()) {
            Some((image, source)) => (image, *source),
            None => (self.set.sheet.as_ref()?, self.place_in_sheet()?),
        };
        let corners = corners(Vec2::ZERO, self.size()).map(|corner| transform.transform_point2(corner));
        Some(Sprite { image: art.index_of(image), source, corners, opacity })
    }

    fn place_in_sheet(self) -> Option<[u32; 4]> {
        let schema::Tileset { tilewidth, tileheight, margin, spacing, imagewidth, columns, .. } = self.set.about;
        let (across, down) = (tilewidth.checked_add(spacing)?, tileheight.checked_add(spacing)?);
        let columns = match columns {
            0 => imagewidth.checked_sub(margin)?.checked_add(spacing)?.checked_div(across)?,
            columns => columns,
        };
        let start = |index: u32, step: u32| index.checked_mul(step)?.checked_add(margin);
        Some([start(self.id.checked_rem(columns)?, across)?, start(self.id / columns, down)?, tilewidth, tileheight])
    }
}

/// The image that the file at `from` names, if it names one.
pub fn image(from: &str, reference: &str, transparent: &str) -> Option<Image> {
    let colour = u32::from_str_radix(transparent.trim_start_matches('#'), 16).ok().map(u32::to_be_bytes);
    let transparent = colour.map(|[_, red, green, blue]| [red, green, blue]);
    // No file system has a longer path, and it would be compared for every tile.
    (1..=4096).contains(&reference.len()).then(|| Image { path: resolve_path(from, reference), transparent })
}
