//! Grids with a character for each cell.

use std::collections::BTreeMap;

use glam::Vec2;
use tropism_text::{quoted, quoted_list};

use crate::Map;
use crate::cells::{Cells, Frame};
use crate::draft::Draft;
use crate::effect::{Effect, Properties};
use crate::error::{Error, Result, Within};
use crate::figure::Figure;
use crate::limits::checked_area;
use crate::objects::Placed;

/// What a format's characters mean unless the options say otherwise.
pub struct Legend<'a> {
    pub characters: &'a [(char, Effect)],
    /// Whether any other letter or digit marks a place.
    pub has_markers: bool,
    /// Words the place of a row, counted from 0.
    pub place_of_row: &'a dyn Fn(usize) -> String,
}

#[derive(Clone, Copy)]
enum Meaning {
    Ground(Effect),
    Marker,
}

pub fn read_typed(rows: &[String], draft: Draft) -> Result<Map> {
    let mut rows: Vec<&str> = rows.iter().map(|row| row.trim_matches(['\u{feff}', '\r', '\n'])).collect();
    while rows.pop_if(|row| row.is_empty()).is_some() {}
    let Some(first) = rows.first() else {
        return Err(Error::new("it has no rows").with_hint("write rows such as `\"#..#\"`"));
    };
    let characters = &[('#', Effect::SOLID), ('.', Effect::default()), (' ', Effect::default())];
    let legend = Legend { characters, has_markers: true, place_of_row: &|row| format!("row {}", row + 1) };
    read(&rows, first.chars().count(), &legend, draft)
}

pub fn read(rows: &[&str], columns: usize, legend: &Legend, mut draft: Draft) -> Result<Map> {
    checked_area(columns as u64, rows.len() as u64)?;
    let mut cells = Cells::new(Frame { origin: Vec2::ZERO, cell: Vec2::ONE, columns, rows: rows.len() });
    // The format's own characters can be given rules even in a map that lacks them.
    for (character, _) in legend.characters {
        draft.names.effect_of(&character.to_string());
    }
    let mut meanings = BTreeMap::new();
    for (row, text) in rows.iter().enumerate() {
        let length = text.chars().count();
        if length != columns {
            let cause = format!("{} has {length} cells, but the map is {columns} wide", (legend.place_of_row)(row));
            return Err(Error::new(cause).with_hint("make every row the same length"));
        }
        for (column, character) in text.chars().enumerate() {
            let meaning = match meanings.get(&character) {
                Some(&meaning) => meaning,
                None => {
                    let place = || format!("{}, column {}", (legend.place_of_row)(row), column + 1);
                    *meanings.entry(character).or_insert(meaning_of(character, legend, &mut draft).within(place)?)
                }
            };
            match meaning {
                Meaning::Ground(effect) => cells.fill(column, row, effect)?,
                Meaning::Marker => {
                    add_marker(character, Vec2::new(column as f32, row as f32) + 0.5, &mut draft)?;
                    // It stands on ordinary ground, which may have been given a cost or made the floor.
                    let ground = draft.names.effect_of(".").unwrap_or_default();
                    cells.fill(column, row, Effect { blocks: None, ..ground })?;
                }
            }
        }
    }
    // These formats always say what is solid, even where nothing is.
    draft.note_effect(Effect::SOLID);
    draft.pieces.add_cells(cells)?;
    draft.finish((Vec2::ZERO, Vec2::new(columns as f32, rows.len() as f32)), Vec2::ONE)
}

fn meaning_of(character: char, legend: &Legend, draft: &mut Draft) -> Result<Meaning> {
    let name = character.to_string();
    let usual = legend.characters.iter().find(|(known, _)| *known == character).map(|&(_, effect)| effect);
    let effect = match (draft.names.effect_of(&name), usual) {
        (Some(effect), _) => effect,
        (None, Some(effect)) if effect.is_solid() && !draft.names.is_guessing() => {
            draft.warnings.add(format!("{} is open ground, as `solid` does not name it", quoted(&name)));
            Effect::default()
        }
        (None, Some(effect)) => effect,
        (None, None) if legend.has_markers && character.is_alphanumeric() => return Ok(Meaning::Marker),
        (None, None) => {
            let known: Vec<String> = legend.characters.iter().map(|(known, _)| known.to_string()).collect();
            let known = quoted_list(known.iter().map(String::as_str));
            let markers = if legend.has_markers { ", or a letter or digit" } else { "" };
            return Err(Error::new(format!("{} has no meaning", quoted(&name)))
                .with_hint(format!("give it a rule in `layers`, or use one of {known}{markers}")));
        }
    };
    draft.note_layer(&name, effect);
    Ok(Meaning::Ground(effect))
}

fn add_marker(character: char, at: Vec2, draft: &mut Draft) -> Result<()> {
    let (name, outline, properties) = (&character.to_string(), Figure::Point(at), Properties::default());
    draft.objects.list(&Placed { id: "", name, class: "", layer: "", at, outline, properties, target: None })
}
