//! What a game tells the runtime about its world.

use serde::{Deserialize, Serialize};

use crate::Error;

/// A new entity. Write `..Spawn::default()` for the rest, as fields may be added.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spawn<'a> {
    /// What senses find it by.
    pub tags: &'a [&'a str],
    /// Its side.
    pub team: u16,
    /// Where it is.
    pub position: [f32; 2],
    /// In units per second.
    pub velocity: [f32; 2],
    /// The way it travels and faces. Zero means along +x.
    pub heading: [f32; 2],
    /// The size of its body.
    pub radius: f32,
    /// What makes it a bot.
    pub behaviour: Option<BehaviourId>,
    // `#[non_exhaustive]` would forbid `..Spawn::default()`, where this calls for it.
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

/// The edge of the world. Bots can sense it, but it stops nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Bounds {
    /// A rectangle.
    Box {
        /// The corner with the lowest x and y.
        min: [f32; 2],
        /// The opposite corner.
        max: [f32; 2],
    },
    /// A circle.
    Circle {
        /// Its middle.
        center: [f32; 2],
        /// Its size.
        radius: f32,
    },
}

impl Bounds {
    pub(crate) fn check(self) -> Result<(), Error> {
        match self {
            Self::Box { min, max } => {
                Error::check_finite("the bounds", min.iter().chain(&max))?;
                Error::check_size("the width of the bounds", max[0] - min[0])?;
                Error::check_size("the height of the bounds", max[1] - min[1])
            }
            Self::Circle { center, radius } => {
                Error::check_finite("the bounds", center.map(|part| part.abs() + 2.0 * radius).iter())?;
                Error::check_size("the radius of the bounds", radius)
            }
        }
    }

    /// The lowest and highest corners of the rectangle around it.
    pub fn corners(self) -> [[f32; 2]; 2] {
        match self {
            Self::Box { min, max } => [min, max],
            Self::Circle { center, radius } => [center.map(|at| at - radius), center.map(|at| at + radius)],
        }
    }
}

/// A line with thickness that blocks walking, sight and shots. With both ends alike it is a round obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wall {
    /// One end.
    pub from: [f32; 2],
    /// The other end.
    pub to: [f32; 2],
    /// Half its thickness.
    pub radius: f32,
}

impl Wall {
    pub(crate) fn check(&self) -> Result<(), Error> {
        Error::check_finite("a wall", self.from.iter().chain(&self.to))?;
        Error::check_size("a wall's radius", self.radius)
    }
}

/// Something that bots within range hear on the next step, and only then. Write `..Event::default()`
/// for the rest, as fields may be added.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// What behaviours listen for.
    pub name: String,
    /// Where it happens.
    pub position: [f32; 2],
    /// How far it carries.
    pub range: f32,
    /// Who made it. A bot does not hear itself.
    pub source: Option<u64>,
    /// The side that made it.
    pub team: u16,
    /// Any number, such as loudness.
    pub value: f32,
    /// A place that it tells of.
    pub place: Option<[f32; 2]>,
    #[serde(skip)]
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

/// Numbers over a rectangle of square cells: an influence layer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    /// The corner with the lowest x and y.
    pub origin: [f32; 2],
    /// The side of a cell.
    pub cell: f32,
    /// Cells along x.
    pub columns: u32,
    /// Row after row, from the lowest y.
    pub values: Vec<f32>,
}

/// A behaviour that has been added to a [`World`](crate::World). It stays valid across reloads and snapshots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BehaviourId(pub(crate) u32);

impl BehaviourId {
    /// How many behaviours were added before it.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
