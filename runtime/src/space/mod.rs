//! Where things are: indexes of entities, and the geometry of levels and paths.

mod areas;
mod cache;
mod cells;
mod geometry;
mod in_use;
mod level;
mod nearest;
mod outline;
mod overlaps;
pub(crate) mod paths;
mod rim;
mod sheet;
mod sorted;
mod tree;

pub(crate) use areas::extent_of;
pub(crate) use cache::Cache;
pub(crate) use cells::{CellIndex, Sifting};
pub(crate) use geometry::{Capsule, Contact, lines_cross, nearest_on_line, unit_or};
pub(crate) use in_use::InUse;
pub(crate) use level::{Level, Throw};
pub(crate) use nearest::{NearestIndex, Search, Standing};
pub(crate) use overlaps::{Overlaps, box_round};
pub(crate) use rim::{Rim, SIDES};
pub(crate) use sheet::{COSTLY, Edge, Sheet, WALKING};
pub(crate) use sorted::Members;
pub(crate) use tree::{Extent, Tree, grain, sortable};

use self::sorted::Sorted;
use crate::graph::{greater, lesser};

const WHOLE_LIMIT: i32 = 4_000_000;

/// Rounds down, to no further than [`WHOLE_LIMIT`] from zero. Unlike `as`, it can use vectors.
#[inline(always)]
fn whole(number: f32) -> i32 {
    const LIMIT: f32 = WHOLE_LIMIT as f32;
    // Adding this leaves no bits for a fraction.
    const SHIFT: f32 = 12_582_912.0;
    let number = lesser(LIMIT, greater(-LIMIT, number));
    let shifted = number + SHIFT;
    shifted.to_bits() as i32 - SHIFT.to_bits() as i32 - i32::from(shifted - SHIFT > number)
}
