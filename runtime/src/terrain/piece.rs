use std::ops::BitOr;

use serde::{Deserialize, Serialize};
use tropism_text::{MAX_NAME, quoted};

use crate::{Error, Wall};

/// Of one grid.
const MAX_TILES: usize = 4096 * 4096;
const MAX_COST: f32 = 1e6;

/// One part of a level. Write `..Piece::default()` for the rest, as fields may be added.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    /// Empty for what never changes. A piece with a name of its own can be switched, replaced and removed.
    pub name: String,
    /// Where it is.
    pub shape: Shape,
    /// What it stops. For a [`Shape::Floor`], what is stopped beyond it. A link stops nothing.
    pub blocks: Blocks,
    /// How many times its length a way across it counts as. Where such pieces overlap, one with a name
    /// counts, and else the last. A [`Shape::Wall`] has none.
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

impl Piece {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let what =
            if self.name.is_empty() { "a piece".to_owned() } else { format!("the piece {}", quoted(&self.name)) };
        let rule =
            |holds: bool, rule: &str| if holds { Ok(()) } else { Err(Error::InvalidInput(format!("{what} {rule}"))) };
        let is_link = matches!(self.shape, Shape::Link { .. });
        rule(self.name.chars().count() <= MAX_NAME, "has too long a name")?;
        rule(self.is_on || !self.name.is_empty(), "needs a name to be off")?;
        rule(self.blocks.0 <= Blocks::ALL.0, "can block only walking, sight and shots")?;
        let is_priced = (self.cost > 0.0 || (is_link && self.cost == 0.0)) && self.cost <= MAX_COST;
        rule(is_priced, &format!("must cost more than 0 and at most {MAX_COST}, but costs {}", self.cost))?;
        match &self.shape {
            Shape::Wall(wall) => {
                rule(self.cost == 1.0, "is a wall, and only an area or a link can have a cost")?;
                wall.check()
            }
            Shape::Polygon(rings) | Shape::Floor(rings) => {
                let is_floor = matches!(self.shape, Shape::Floor(_));
                rule(
                    !is_floor || self.name.is_empty(),
                    "is a floor, which cannot have a name; block it with a piece that has",
                )?;
                rule(!rings.is_empty() && rings.iter().all(|ring| ring.len() >= 3), "needs 3 points in each outline")?;
                Error::check_finite(&what, rings.iter().flatten().flatten())
            }
            Shape::Tiles(Tiles { origin, size, columns, filled }) => {
                let is_whole = *columns > 0 && !filled.is_empty() && filled.len().is_multiple_of(*columns as usize);
                rule(is_whole && size.iter().all(|&side| side > 0.0), "needs tiles larger than zero, in whole rows")?;
                rule(filled.len() <= MAX_TILES, &format!("has {} tiles, and the most is {MAX_TILES}", filled.len()))?;
                let ends = [0, 1].map(|axis| origin[axis].abs() + size[axis] * filled.len() as f32);
                Error::check_finite(&what, &ends)
            }
            Shape::Link { from, to, .. } => {
                rule(!self.name.is_empty(), "is a link, and needs a name for a bot to tell the game")?;
                Error::check_finite(&what, from.iter().chain(to))
            }
        }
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
    #[serde(with = "runs")]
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

/// Tiles are stored as the lengths of their runs, starting with an empty one.
mod runs {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(filled: &[bool], serializer: S) -> Result<S::Ok, S::Error> {
        let first = (filled.first() == Some(&true)).then_some(0);
        let runs = first.into_iter().chain(filled.chunk_by(|a, b| a == b).map(|run| run.len() as u32));
        runs.collect::<Vec<u32>>().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<bool>, D::Error> {
        let runs = Vec::<u32>::deserialize(deserializer)?;
        let total = runs.iter().map(|&run| u64::from(run)).sum::<u64>();
        if total > super::MAX_TILES as u64 {
            return Err(D::Error::custom("too many tiles"));
        }
        let mut filled = Vec::with_capacity(total as usize);
        for (index, &run) in runs.iter().enumerate() {
            filled.resize(filled.len() + run as usize, index % 2 == 1);
        }
        Ok(filled)
    }
}
