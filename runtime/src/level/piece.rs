use std::ops::BitOr;

use serde::{Deserialize, Serialize};

use crate::Wall;

/// One part of a level. Write `..Piece::default()` for the rest, as fields may be added.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    /// Empty for what never changes. A piece with a name of its own can be switched, replaced and removed.
    pub name: String,
    /// Where it is.
    pub shape: Shape,
    /// What it stops. For a [`Shape::Floor`], what is stopped beyond it. A link stops nothing.
    pub blocks: Blocks,
    /// How many times its length a way across it counts as. Where such pieces overlap, the last counts.
    pub cost: f32,
    /// A piece that is off does nothing, like an open door. Only one with a name can be off.
    pub is_on: bool,
    #[serde(skip)]
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

/// An empty polygon that blocks everything.
impl Default for Piece {
    fn default() -> Self {
        let shape = Shape::Polygon(Vec::new());
        Self { name: String::new(), shape, blocks: Blocks::ALL, cost: 1.0, is_on: true, _non_exhaustive: () }
    }
}

/// Where a [`Piece`] is. The order of the variants is part of the format of files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// A line with thickness, or a disc.
    Wall(Wall),
    /// An outline, then its holes. Each may run either way round.
    Polygon(Vec<Vec<[f32; 2]>>),
    /// A polygon to walk on, such as one of a navigation mesh. If a level has any, there is nowhere to
    /// stand outside them. They may touch and overlap.
    Floor(Vec<Vec<[f32; 2]>>),
    /// Some of the tiles of a grid.
    Tiles(Tiles),
    /// A way from one place to another, whatever lies between: a ladder, a jump or a teleporter.
    Link {
        /// Where it starts.
        from: [f32; 2],
        /// Where it ends.
        to: [f32; 2],
        /// Whether it also leads back.
        both_ways: bool,
    },
}

/// A grid of rectangles, of which some are filled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tiles {
    /// The corner with the lowest x and y.
    pub origin: [f32; 2],
    /// The width and height of one tile.
    pub size: [f32; 2],
    /// Tiles along x.
    pub columns: u32,
    /// Row after row, from the lowest y.
    pub filled: Vec<bool>,
}

/// What a [`Piece`] stops. Join them with `|`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Blocks(pub(crate) u8);

impl Blocks {
    /// As for ground that only has a cost.
    pub const NOTHING: Self = Self(0);
    /// Bodies and routes.
    pub const WALKING: Self = Self(1);
    /// Lines of sight.
    pub const SIGHT: Self = Self(2);
    /// Lines of fire, and what is thrown.
    pub const SHOTS: Self = Self(4);
    /// All three.
    pub const ALL: Self = Self(7);

    /// Whether it has any of these.
    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Blocks {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
