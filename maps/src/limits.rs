//! A small file can describe a vast map, so whatever it can multiply is counted.

use tropism_text::{MAX_NAME, quoted};

use crate::error::{Error, Result};

/// Tiles along either side.
pub const MAX_SIDE: u64 = 4096;
/// Tiles in all layers together: sixteen of the largest.
pub const MAX_CELLS: u64 = 16 * MAX_SIDE * MAX_SIDE;
pub const MAX_PIECES: u64 = 1_000_000;
pub const MAX_OBJECTS: u64 = 1_000_000;
pub const MAX_CORNERS: u64 = 16_000_000;
pub const MAX_SPRITES: usize = 1 << 22;
/// XML elements or JSON objects in one file, apart from the tiles of a Tiled layer.
pub const MAX_ELEMENTS: usize = 4_000_000;
pub const MAX_LAYERS: usize = 10_000;
pub const MAX_GROUP_DEPTH: usize = 32;
pub const MAX_SHAPES_OF_TILE: usize = 256;
pub const MAX_RULES_OF_LAYER: usize = 256;
pub const MAX_COORDINATE: f32 = 1e9;

/// A count that must not pass its limit.
pub struct Budget {
    spent: u64,
    limit: u64,
    unit: &'static str,
}

impl Budget {
    pub fn new(limit: u64, unit: &'static str) -> Self {
        Self { spent: 0, limit, unit }
    }

    pub fn spend(&mut self, count: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(count as u64);
        if self.spent > self.limit {
            let cause = format!("the map has more than the limit of {} {}", self.limit, self.unit);
            return Err(Error::new(cause).with_hint("simplify it, or split it into several"));
        }
        Ok(())
    }
}

/// The number of tiles in a grid, if it is within the limit.
pub fn checked_area(columns: u64, rows: u64) -> Result<usize> {
    if columns > MAX_SIDE || rows > MAX_SIDE {
        let cause = format!("it spans {columns} × {rows} tiles, and the limit is {MAX_SIDE} × {MAX_SIDE}");
        return Err(Error::new(cause).with_hint("split it into smaller maps"));
    }
    Ok((columns * rows) as usize)
}

pub fn check_name(name: &str) -> Result<()> {
    if name.len() > MAX_NAME && name.chars().nth(MAX_NAME).is_some() {
        let cause = format!("the name {} is longer than {MAX_NAME} characters", quoted(name));
        return Err(Error::new(cause).with_hint("shorten it"));
    }
    Ok(())
}
