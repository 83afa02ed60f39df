//! The plans for actions, and for the orders that a bot takes.

use tropism_text::Span;

use super::{Assignment, Note, Out, StageId, Stamp, Typed};
use crate::graph::{Clock, NodeId, Slot};
use crate::signature::Type;

/// How the last attempt at an action stands, or the last visit to a state.
pub(crate) mod status {
    pub const RUNNING: f32 = 1.0;
    pub const SUCCEEDED: f32 = 2.0;
    pub const FAILED: f32 = 3.0;
}

pub(crate) struct ActionGroupPlan {
    pub name: Option<String>,
    pub stage: StageId,
    /// Empty for any state, or none.
    pub during: Vec<usize>,
    /// If there are any, it fires only as one of these is entered, or left.
    pub on_enter: Vec<usize>,
    pub on_exit: Vec<usize>,
    pub takes_time: bool,
    /// If it takes time, or a formula asks how it went.
    pub progress: Option<Progress>,
    /// The index plus one of the action to fire, or 0.
    pub choice: Out,
    pub cooldown: Out,
    pub fired: Slot,
    pub count: Slot,
    pub ready: Clock,
    /// What the fired action's stamp was before, in case the game refuses it.
    pub undo: Stamp,
    pub conditions: Vec<Note>,
    pub chance: Typed,
    pub is_lucky: NodeId,
    /// Rolls its chance, if it has one. Few pass, so this runs first and by itself.
    pub luck: Option<StageId>,
    pub actions: Vec<ActionPlan>,
}

/// The last attempt at a group's actions. An attempt goes by the tick at which it fired.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    pub status: Slot,
    /// The action's index plus one.
    pub member: Slot,
    pub attempt: Clock,
    /// Likewise for the one that was cancelled in this step, or 0.
    pub cancelled: Slot,
    pub cancelled_attempt: Clock,
    /// How many bots have yet to report on the order that it gave.
    pub outstanding: Slot,
}

pub(crate) struct ActionPlan {
    pub name: String,
    pub span: Span,
    pub fired: Stamp,
    pub conditions: Vec<Note>,
    /// Each is stored from its slot on.
    pub payload: Vec<(Note, Slot)>,
    pub assignments: Vec<Assignment>,
    /// The event, then: range, value, whether there is a place, its x and y.
    pub shout: Option<(String, Out)>,
    pub order: Option<OrderToGive>,
}

pub(crate) struct OrderToGive {
    pub name: String,
    /// Empty if it is for one bot.
    pub tags: Vec<String>,
    pub is_queued: bool,
    /// That bot, then the range.
    pub outs: Out,
}

/// The slots of one order in a bot's queue. Its values follow.
pub(crate) mod order {
    use super::Slot;

    pub const MAX_QUEUED: usize = 16;
    pub const CODE: Slot = 0;
    pub const NUMBER: Slot = 1;
    /// The bot whose action waits for the outcome, and a code for that attempt.
    pub const GIVER: Slot = 2;
    pub const ERRAND: Slot = 3;
}

pub(crate) struct OrdersPlan {
    pub kinds: Vec<OrderKind>,
    /// The queue, of which the first is being carried out.
    pub first: Slot,
    pub width: usize,
    /// How many it has been given.
    pub given: Slot,
    /// The number of the one that ended in this step, or 0; and its [`status`].
    pub reported: Slot,
    pub outcome: Slot,
}

pub(crate) struct OrderKind {
    pub name: String,
    pub code: f32,
    /// Each with where it lies in an order.
    pub values: Vec<(String, Type, Slot)>,
}
