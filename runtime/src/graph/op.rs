//! The operations that everything compiles to. All of them work on `f32`s: a boolean is 0 or 1,
//! a vector is two numbers, and an entity is its row, with 0 for none.

use super::LoopId;
use crate::terrain::Blocks;

/// A number in a bot's row.
pub(crate) type Slot = u32;
/// A moment in a bot's row.
pub(crate) type Clock = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    /// The bits of a number.
    Const(u32),
    Unary(Unary),
    Binary(Binary),
    /// The second argument where the first is true, else the third.
    Select,
    /// One of the graph's curves, at its argument.
    Curve(u32),
    Uniform(Uniform),
    /// The bot's own entity.
    Own,
    Load(Slot),
    /// The slot that is its argument further on. It is below the second slot.
    LoadFrom(Slot, Slot),
    /// Seconds since a moment.
    Since(Clock),
    /// A column of the entity that is its argument.
    Attribute(Column),
    /// The [`Motion`] of the entity that is its argument, to be read by [`Op::Result`].
    Motion,
    /// What a loop is visiting: an entity, or an index.
    Item(LoopId),
    /// Combines its argument over a loop.
    Fold(Fold, LoopId),
    /// Its results are read by [`Op::Result`].
    Call(Native),
    Result(u8),
    /// Hands its other arguments to the caller where the first is true. The number keeps two alike
    /// apart.
    Emit(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unary {
    Negate,
    Abs,
    Sqrt,
    Floor,
    Sin,
    Cos,
    Exp,
    Log,
    IsFinite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Divides by 1 in place of 0.
    DivideUnlessZero,
    Min,
    Max,
    Less,
    LessOrEqual,
    Equal,
    /// Whether both are finite. Whatever uses it must also report [`Binary::Overflows`], its opposite.
    AreFinite,
    Overflows,
    Power,
    Atan2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fold {
    Sum,
    Product,
    Min,
    Max,
}

/// A straight piece of a curve whose points are all constant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stretch {
    pub from: [f32; 2],
    pub to: [f32; 2],
    pub slope: f32,
}

impl Stretch {
    /// The curve at `x`, given what the stretches before this one make of it.
    #[inline(always)]
    pub fn apply(self, x: f32, before: f32) -> f32 {
        let so_far = if self.from[0] < x { self.from[1] + (x - self.from[0]) * self.slope } else { before };
        if self.to[0] <= x { self.to[1] } else { so_far }
    }
}

/// A number that is the same for every bot in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Uniform {
    Time,
    Frame,
    Tick,
    /// How many of the nearest entities the running sense looks at.
    Reach,
    IsBox,
    IsCircle,
    MinX,
    MinY,
    MaxX,
    MaxY,
}

/// Row 0 is the entity that is nothing, and this one has the globals as its attributes.
pub(crate) const GLOBALS_ROW: u32 = 1;

/// An entity's position and velocity. They are stored side by side, as they are read together.
pub(crate) type Motion = [f32; 4];

/// A column of the entity table. Past the built-in ones it indexes the program's attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Column(pub u32);

impl Column {
    pub const HEADING: Self = Self(0);
    pub const FACING: Self = Self(2);
    pub const RADIUS: Self = Self(4);
    pub const TEAM: Self = Self(5);
    /// The name code of the state that the bot was in after the last step.
    pub const STATE: Self = Self(6);
    /// A hash of the id, to key randomness by.
    pub const KEY: Self = Self(7);
    pub const ALIVE: Self = Self(8);
    pub const BUILT_IN: u32 = 9;

    /// The y that goes with an x.
    pub const fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// Where a loop's items come from. The first argument is always whether to run at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    /// Entities of a tag set, other than the bot. Takes x, y, range.
    Near(u32),
    /// The few nearest of those. Takes x, y, range, how many.
    Nearest { set: u32, is_filtered: bool },
    /// Whole numbers from 0. Takes how many.
    Count,
    /// Indices of the sides of the bounds. Takes x, y, range.
    Edges,
    /// Indices of walls, which follow those of the sides. Takes x, y, range.
    Walls,
    /// Indices of the events with this name code that reach the bot.
    Events(u32),
    /// The entities that the game lists for the bot under this name code.
    Supplied(u32),
    /// Indices of the points at which a field is being sampled.
    Probes,
}

/// How many numbers stand for a path: an entity and an attribute's name code if the game supplied
/// it, the count of points, and the points if it was worked out.
pub(crate) const PATH_WIDTH: usize = 3 + 2 * MAX_PATH_POINTS;
pub(crate) const MAX_PATH_POINTS: usize = 5;

/// Operations that run one lane at a time. Each lists its arguments, then its results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Native {
    /// Any keys -> a number from 0 up to 1.
    Random(u64),
    /// offset, other entity -> the offset, or a direction fixed for the pair if it is zero.
    Apart,
    /// entity -> whether it is in this tag set.
    HasTag(u32),
    /// index, point -> nearest point, normal, signed gap.
    Barrier,
    /// index -> position, source, team, value, has place, place.
    Event,
    /// index -> point.
    Probe,
    /// from, to, margin -> whether nothing that blocks these is in between.
    Clear(Blocks),
    /// point -> whether there is any wall, and the gap to the nearest.
    WallGap,
    /// from, direction, length, margin -> whether it hits, distance, normal.
    Cast,
    /// from, direction, length, bounces, margin -> count, points. Also bounces off a tag set.
    Bounce(Option<u32>),
    /// from, to, clearance -> whether there is a way, next point, length.
    Route,
    /// from, to, clearance -> the same for the way that gets nearest, then the point that it makes for.
    Approach,
    /// point, clearance -> the point, moved out of any wall and into the bounds.
    OpenPlace,
    /// path -> length.
    PathLength,
    /// path, distance -> point.
    PathPoint,
    /// path, index -> point.
    PathCorner,
    /// path, point -> nearest point, distance along, index of the nearest corner.
    PathNearest,
    /// path, a, b -> whether it crosses the line.
    PathCrosses,
    /// path, place, distance, whether it is a loop -> the place that far on, and its point. A place counts legs.
    PathOnward,
    /// point -> the value of the layer with this name code.
    Layer(u32),
    /// entity, point, team -> how many other bots hold the claim with this name code.
    Holders(u32),
    /// a state's code -> whether it is the one with this code, or inside that.
    IsWithin(u32),
}

impl Native {
    pub fn results(self) -> usize {
        match self {
            Self::Random(_) | Self::HasTag(_) | Self::Clear(_) | Self::PathLength | Self::PathCrosses => 1,
            Self::Layer(_) | Self::Holders(_) | Self::IsWithin(_) => 1,
            Self::Apart | Self::OpenPlace | Self::WallGap | Self::Probe | Self::PathPoint | Self::PathCorner => 2,
            Self::PathOnward => 3,
            Self::Cast | Self::Route | Self::PathNearest => 4,
            Self::Barrier => 5,
            Self::Approach => 6,
            Self::Event => 8,
            Self::Bounce(_) => PATH_WIDTH - 2,
        }
    }

    /// Whether a game may answer it. These take a sixth argument, which says if the answer is needed.
    pub fn is_question(self) -> bool {
        matches!(self, Self::Clear(_) | Self::Route | Self::Approach)
    }

    /// Worth doing once a step and storing, rather than wherever it is mentioned.
    pub fn is_costly(self) -> bool {
        matches!(self, Self::Clear(_) | Self::Cast | Self::Bounce(_) | Self::Route | Self::Approach | Self::OpenPlace)
    }
}

/// Written as a comparison, since `f32::min` treats signed zeros differently on ARM.
#[inline(always)]
pub(crate) fn lesser(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

#[inline(always)]
pub(crate) fn greater(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

#[inline(always)]
pub(crate) fn flag(condition: bool) -> f32 {
    if condition { 1.0 } else { 0.0 }
}

impl Unary {
    #[inline(always)]
    pub fn apply(self, a: f32) -> f32 {
        match self {
            Self::Negate => -a,
            Self::Abs => a.abs(),
            Self::Sqrt => a.sqrt(),
            Self::Floor => a.floor(),
            Self::Sin => libm::sinf(a),
            Self::Cos => libm::cosf(a),
            Self::Exp => libm::expf(a),
            Self::Log => libm::logf(a),
            Self::IsFinite => flag(a.abs() < f32::INFINITY),
        }
    }
}

impl Binary {
    #[inline(always)]
    pub fn apply(self, a: f32, b: f32) -> f32 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::DivideUnlessZero => a / (b + flag(b == 0.0)),
            Self::Min => lesser(a, b),
            Self::Max => greater(a, b),
            Self::Less => flag(a < b),
            Self::LessOrEqual => flag(a <= b),
            Self::Equal => flag(a == b),
            Self::AreFinite => flag((a.abs() < f32::INFINITY) & (b.abs() < f32::INFINITY)),
            Self::Overflows => flag(!((a.abs() < f32::INFINITY) & (b.abs() < f32::INFINITY))),
            Self::Power => libm::powf(a, b),
            Self::Atan2 => libm::atan2f(a, b),
        }
    }
}

impl Fold {
    /// The result over no items.
    pub fn identity(self) -> f32 {
        match self {
            Self::Sum => 0.0,
            Self::Product => 1.0,
            Self::Min => f32::INFINITY,
            Self::Max => f32::NEG_INFINITY,
        }
    }
}
