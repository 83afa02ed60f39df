use std::collections::BTreeSet;

use glam::Vec2;
use tropism_text::quoted_list;

use crate::art::Art;
use crate::effect::Effect;
use crate::error::{Error, Result, Warnings, Within};
use crate::figure::{Figure, Scale};
use crate::objects::{Objects, Placed, Role};
use crate::options::Names;
use crate::pieces::Pieces;
use crate::{Map, Options};

/// A map that is being read, whatever its format.
pub struct Draft<'a> {
    pub names: Names<'a>,
    pub pieces: Pieces,
    pub objects: Objects,
    pub art: Art,
    pub warnings: Warnings,
    scale: Scale,
    wants_floor: bool,
    /// The names to offer if the file does not say what is solid.
    candidates: Vec<String>,
    solid: Vec<String>,
    is_plain: bool,
}

impl<'a> Draft<'a> {
    pub fn new(options: &'a Options) -> Result<Self> {
        let scale = Scale::new(options.scale.unwrap_or(1.0))?;
        Ok(Self {
            names: Names::new(options)?,
            pieces: Pieces::new(scale),
            objects: Objects::new(scale),
            art: Art::new(scale),
            warnings: Warnings::default(),
            scale,
            wants_floor: options.layers.iter().any(|(_, rule)| rule.is_floor),
            candidates: Vec::new(),
            solid: Vec::new(),
            is_plain: options.solid.is_some(),
        })
    }

    pub fn wants_floor(&self) -> bool {
        self.wants_floor
    }

    /// Notes something that could be named as solid, and what it was taken to do.
    pub fn note_layer(&mut self, name: &str, effect: Effect) {
        self.note_effect(effect);
        self.candidates.push(name.to_owned());
        self.solid.extend(effect.is_solid().then(|| name.to_owned()));
    }

    /// Anything that confines bots shows that the designer has said where they can go.
    pub fn note_effect(&mut self, effect: Effect) {
        self.is_plain |= effect.confines();
    }

    pub fn add_object(&mut self, placed: &Placed, body: &[(Figure, Effect)]) -> Result<()> {
        // A door does not tell which layer has the walls around it.
        if Role::of(placed.class) == Role::Plain {
            body.iter().for_each(|(_, effect)| self.note_effect(*effect));
        }
        self.objects.add(placed, body, &mut self.pieces, &mut self.warnings)
    }

    /// Takes the file's units.
    pub fn finish(mut self, bounds: (Vec2, Vec2), tile: Vec2) -> Result<Map> {
        self.names.check_all_matched()?;
        if !self.is_plain {
            return Err(not_plain(&without_repeats(self.candidates)));
        }
        if self.wants_floor && !self.pieces.has_floor() {
            return Err(Error::new("what is named as the floor is empty, so there is nowhere to stand"));
        }
        let corner = |corner| self.scale.point(corner).within(|| "its edge".to_owned());
        let (bounds, tile) = ((corner(bounds.0)?, corner(bounds.1)?), corner(tile)?);
        let objects = self.objects.finish(&mut self.pieces, &mut self.warnings)?;
        let pieces = self.pieces.finish(&mut self.warnings);
        let (art, images) = self.art.finish(&mut self.warnings);
        let (solid, warnings) = (without_repeats(self.solid), self.warnings.into_list());
        Ok(Map { bounds, tile, pieces, objects, art, images, sources: Vec::new(), solid, warnings })
    }
}

fn not_plain(candidates: &[String]) -> Error {
    let error = Error::new("nothing in the map says what is solid");
    if candidates.is_empty() {
        return error.with_hint("it has no layers to choose from, so write `solid: []`");
    }
    error.with_hint(format!(
        "choose from {}, and write `solid: \"NAME\"` in the arena or pass `--solid NAME`. If nothing is, write `solid: []`",
        quoted_list(candidates.iter().map(String::as_str))
    ))
}

fn without_repeats(mut names: Vec<String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    names.retain(|name| !name.is_empty() && seen.insert(name.clone()));
    names
}
