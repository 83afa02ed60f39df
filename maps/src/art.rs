use std::collections::BTreeMap;

use crate::error::Warnings;
use crate::figure::Scale;
use crate::limits::MAX_SPRITES;
use crate::{Image, Sprite};

/// The sprites so far. Bots do not need them, so no fault in them refuses a map.
pub struct Art {
    scale: Scale,
    sprites: Vec<Sprite>,
    images: Vec<Image>,
    indexes: BTreeMap<Image, u32>,
    is_too_much: bool,
}

impl Art {
    pub fn new(scale: Scale) -> Self {
        Self { scale, sprites: Vec::new(), images: Vec::new(), indexes: BTreeMap::new(), is_too_much: false }
    }

    pub fn index_of(&mut self, image: &Image) -> u32 {
        if let Some(&index) = self.indexes.get(image) {
            return index;
        }
        let index = self.images.len() as u32;
        self.indexes.insert(image.clone(), index);
        self.images.push(image.clone());
        index
    }

    /// Takes corners in the file's units.
    pub fn add(&mut self, mut sprite: Sprite) {
        if self.sprites.len() == MAX_SPRITES {
            (self.sprites, self.is_too_much) = (Vec::new(), true);
        }
        let is_seen = sprite.opacity > 0.0 && sprite.source[2] > 0 && sprite.source[3] > 0;
        if self.is_too_much || !is_seen {
            return;
        }
        for corner in &mut sprite.corners {
            let Ok(scaled) = self.scale.point(*corner) else { return };
            *corner = scaled;
        }
        self.sprites.push(Sprite { opacity: sprite.opacity.clamp(0.0, 1.0), ..sprite });
    }

    pub fn finish(mut self, warnings: &mut Warnings) -> (Vec<Sprite>, Vec<Image>) {
        if self.is_too_much {
            warnings.add(format!("the artwork is left out, as it has more than {MAX_SPRITES} tiles"));
            self.images.clear();
        }
        self.sprites.shrink_to_fit();
        (self.sprites, self.images)
    }
}
