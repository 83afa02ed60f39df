//! The map that a scene names.

use serde::Deserialize;
use tropism::level::Level;
use tropism::{Bounds, Disk};
use tropism_maps::Options;

use super::scene_reader::Finite;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a level, like {\"file\": \"maps/cave.tmx\", \"solid\": \"Walls\"}")]
pub struct SceneLevel {
    file: Option<String>,
    grid: Option<Vec<String>>,
    solid: Option<Names>,
    part: Option<String>,
    scale: Option<Finite>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "the name of a layer, or a list of them")]
enum Names {
    One(String),
    Several(Vec<String>),
}

impl SceneLevel {
    /// It has the map's own bounds unless it is given others.
    pub fn read(&self, bounds: Option<Bounds>) -> Result<Level, String> {
        let solid = self.solid.as_ref().map(|names| match names {
            Names::One(name) => vec![name.clone()],
            Names::Several(names) => names.clone(),
        });
        let options =
            Options { solid, part: self.part.clone(), scale: self.scale.as_ref().map(|it| it.0), ..Options::default() };
        let map = match (&self.file, &self.grid) {
            (Some(file), None) => tropism_maps::read(&Disk, &tropism_text::normalise_path(file), &options),
            (None, Some(rows)) => tropism_maps::from_rows(rows, &options),
            _ => return Err("a level needs either `file` or `grid`".to_owned()),
        };
        let map = map.map_err(|error| error.to_string())?;
        let bounds = bounds.or(Some(Bounds::Box { min: map.bounds.0.into(), max: map.bounds.1.into() }));
        Ok(Level { bounds, pieces: map.pieces, ..Level::default() })
    }
}
