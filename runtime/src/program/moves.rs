//! How a bot moves in each state.

use tropism_text::Span;

use super::{Note, StageId, Stamp, Timer, Typed};
use crate::graph::{NodeId, Pair, Slot};

pub(crate) struct MovePlan {
    /// Works out the terms and the motion, or only the motion if the terms are committed.
    pub stage: StageId,
    pub commit: Option<CommitPlan>,
    pub terms: Vec<TermView>,
    pub result: Pair,
    /// Each direction, with its interest and danger.
    pub ring: Vec<([f32; 2], Pair)>,
    pub notes: Vec<Note>,
    pub avoidance: Option<AvoidancePlan>,
    /// A vehicle's throttle, then its steering.
    pub pedals: Option<Slot>,
}

pub(crate) struct AvoidancePlan {
    /// Emits each entity to keep clear of.
    pub others: Option<StageId>,
    /// For a vehicle: works its motion out again, toward the allowed velocity.
    pub driving: Option<StageId>,
    pub faces_its_way: bool,
    /// Stands in for a radius of 0.
    pub body_radius: f32,
}

pub(crate) struct JourneyPlan {
    pub span: Span,
    /// Outputs whether the term is in use, the goal's x and y, the clearance, and the seconds between plans.
    pub stage: StageId,
    /// The first of those in [`way`].
    pub slot: Slot,
    /// Emits the behaviour's own cost of the ground at each probe.
    pub cost: Option<StageId>,
}

pub(crate) struct CommitPlan {
    pub stage: StageId,
    pub timer: Timer,
    pub committed: Stamp,
    /// For each term: whether it gave something, its x and its y.
    pub term_slots: Vec<Slot>,
}

pub(crate) struct TermView {
    /// Its value is the term's vector.
    pub note: Note,
    pub share: NodeId,
    pub mute: Slot,
    pub is_danger: bool,
    pub goal: Typed,
    pub journey: Option<usize>,
}

/// What avoidance keeps, from the first of its slots, which are those of a [`Stance`](crate::crowd::Stance).
pub(crate) mod avoiding {
    use super::Slot;

    pub const ALLOWED: Slot = 1;
    pub const PRESSES: Slot = 11;
    /// It starts with whether the bot has settled.
    pub const HABIT: Slot = 12;
    /// Whether to avoid, the desired x and y, top speed, acceleration, look-ahead, margin and priority.
    pub const ASKED: Slot = 21;
    /// How far to search.
    pub const RANGE: Slot = 29;
    pub const ROOM: Slot = 30;
    pub const WIDTH: usize = 32;
}

/// A bot's part in a formation, from the first of its slots. Its term writes those before `NUMBER`, and the world the rest.
pub(crate) mod marching {
    use super::Slot;

    pub const WANTS: Slot = 0;
    pub const LEADER: Slot = 1;
    pub const GROUP: Slot = 2;
    pub const GOAL: Slot = 3;
    /// Where its place is in the shape, with x forward.
    pub const OFFSET: Slot = 5;
    pub const SPACING: Slot = 7;
    pub const TOP_SPEED: Slot = 8;
    /// Of its own route: the length, the direction and the end.
    pub const LEFT: Slot = 9;
    pub const ONWARD: Slot = 10;
    pub const END: Slot = 12;
    /// Its place in the shape, and how many members there are.
    pub const NUMBER: Slot = 14;
    pub const COUNT: Slot = 15;
    /// Whether it has room to keep that place. Then where that is, and its velocity.
    pub const HAS_POST: Slot = 16;
    pub const POST: Slot = 17;
    pub const POST_VELOCITY: Slot = 19;
    /// Otherwise: its speed along its route, and how far it tries to keep from walls.
    pub const PACE: Slot = 21;
    pub const BERTH: Slot = 22;
    pub const IS_FORMED: Slot = 23;
    /// The origin and the x axis of the shape, and that axis as it stands for this member.
    pub const ANCHOR: Slot = 24;
    pub const AHEAD: Slot = 26;
    pub const OWN_AHEAD: Slot = 28;
    /// Whether places have been handed out since the members last changed.
    pub const IS_DEALT: Slot = 30;
    /// Seconds for which all have been at rest.
    pub const CALM: Slot = 31;
    /// The widest that any member asks for, which all keep.
    pub const COMMON_SPACING: Slot = 32;
    pub const WIDTH: usize = 33;
}
