//! Imports other editors' maps as the pieces of a level: Tiled, LDtk, Moving AI, and grids typed as text.
//!
//! Each format has a reader, which adds what it finds to a draft. Every file is read through [`Files`], and no
//! image is opened. This crate is internal to Tropism and has no stable API.

mod art;
mod cells;
mod draft;
mod effect;
mod error;
mod figure;
mod grid;
mod ldtk;
mod limits;
mod map;
mod moving_ai;
mod objects;
mod options;
mod pieces;
mod sources;
mod tiled;

pub use error::Error;
pub use map::{Image, Map, Object, Outline, Source, Sprite};
pub use options::{Options, Rule};
use tropism_text::Files;

use crate::draft::Draft;
use crate::error::{Result, Within};
use crate::sources::{Sources, text_of};

/// Whether the path ends as a whole map does, rather than a part of one.
pub fn is_map(path: &str) -> bool {
    ["tmx", "tmj", "json", "ldtk", "map"].contains(&ending(path).as_str())
}

/// Imports the map at `path`, with the files that it refers to.
pub fn read(files: &dyn Files, path: &str, options: &Options) -> Result<Map> {
    read_file(files, path, options).within(|| path.to_owned())
}

/// Imports a grid typed as text. `#` is solid, and `.` and space are open. A letter or digit that has no rule
/// becomes an object of that name.
pub fn from_rows(rows: &[String], options: &Options) -> Result<Map> {
    let read = || {
        refuse_part(options)?;
        grid::read_typed(rows, Draft::new(options)?)
    };
    read().within(|| "the grid".to_owned())
}

fn read_file(files: &dyn Files, path: &str, options: &Options) -> Result<Map> {
    let ending = ending(path);
    if !is_map(path) {
        return Err(not_a_map(&ending));
    }
    let (draft, mut sources) = (Draft::new(options)?, Sources::new(files));
    let source = sources.read(path)?;
    let text = text_of(&source);
    if text.trim_start().is_empty() {
        return Err(Error::new("the file is empty"));
    }
    // Both editors can save as `.json`.
    let map = if ending == "ldtk" || (ending == "json" && text.contains("\"jsonVersion\"")) {
        ldtk::read(&source, &mut sources, options.part.as_deref(), draft)?
    } else {
        refuse_part(options)?;
        if ending == "map" { moving_ai::read(text, draft)? } else { tiled::read(&source, &mut sources, draft)? }
    };
    Ok(Map { sources: sources.into_list(), ..map })
}

fn ending(path: &str) -> String {
    path.rsplit_once('.').map_or(String::new(), |(_, ending)| ending.to_ascii_lowercase())
}

fn not_a_map(ending: &str) -> Error {
    match ending {
        "tsx" | "tsj" => Error::new("this is a Tiled tileset, not a map").with_hint("name a map that uses it"),
        "tx" | "tj" => Error::new("this is a Tiled template, not a map").with_hint("name a map that uses it"),
        "ldtkl" => Error::new("this is one level of an LDtk project, and lacks the project's definitions")
            .with_hint("name the `.ldtk` file, and choose the level with `part`"),
        "scen" => Error::new("this is a list of Moving AI queries, not a map").with_hint("name its `.map` file"),
        _ => Error::new("this is not a kind of map that can be read")
            .with_hint("use Tiled's `.tmx`, `.tmj` or `.json`, LDtk's `.ldtk`, or Moving AI's `.map`"),
    }
}

fn refuse_part(options: &Options) -> Result<()> {
    match options.part {
        Some(_) => Err(Error::new("only an LDtk project has parts").with_hint("leave out `part`")),
        None => Ok(()),
    }
}
