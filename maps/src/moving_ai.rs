//! The `.map` files of the Moving AI benchmarks: a short header, then a character for each cell.

use tropism::level::Blocks;
use tropism_text::quoted;

use crate::Map;
use crate::draft::Draft;
use crate::effect::Effect;
use crate::error::{Error, Result};
use crate::grid::{self, Legend};
use crate::limits::checked_area;

const OPEN: Effect = Effect { blocks: None, cost: None, beyond: None };
/// The format lets water be crossed, but never entered from land.
const WATER: Effect = Effect { blocks: Some(Blocks::WALKING), ..OPEN };
const CHARACTERS: [(char, Effect); 7] = [
    ('.', OPEN),
    ('G', OPEN),
    ('S', OPEN),
    ('W', WATER),
    ('@', Effect::SOLID),
    ('O', Effect::SOLID),
    ('T', Effect::SOLID),
];

pub fn read(text: &str, draft: Draft) -> Result<Map> {
    let mut lines = text.trim_end().lines().map(str::trim_end).zip(1..);
    let (mut width, mut height) = (None, None);
    let last_of_header = loop {
        let (line, number) = lines.next().ok_or_else(|| bad_header("the line `map` is missing".to_owned()))?;
        let size = |word: &str| {
            let cause = || format!("line {number}: the size must be a whole number above 0, not {}", quoted(word));
            word.parse::<u64>().ok().filter(|&size| size > 0).ok_or_else(|| Error::new(cause()))
        };
        match line.split_whitespace().take(3).collect::<Vec<_>>()[..] {
            [] | ["type", "octile"] => {}
            ["width", word] => width = Some(size(word)?),
            ["height", word] => height = Some(size(word)?),
            ["map"] => break number,
            _ => return Err(bad_header(format!("line {number}: {} is no part of a Moving AI header", quoted(line)))),
        }
    };
    let (Some(width), Some(height)) = (width, height) else {
        return Err(bad_header(format!("line {last_of_header}: the map starts before its width and height are given")));
    };
    checked_area(width, height)?;
    let rows: Vec<&str> = lines.by_ref().take(height as usize).map(|(line, _)| line).collect();
    let count = rows.len() + lines.count();
    if count as u64 != height {
        return Err(Error::new(format!("the header gives a height of {height}, but {count} rows follow")));
    }
    let place_of_row = &|row: usize| format!("line {}", last_of_header + 1 + row);
    grid::read(&rows, width as usize, &Legend { characters: &CHARACTERS, has_markers: false, place_of_row }, draft)
}

fn bad_header(cause: String) -> Error {
    Error::new(cause).with_hint("a Moving AI map starts with the lines `type octile`, `height N`, `width N` and `map`")
}
