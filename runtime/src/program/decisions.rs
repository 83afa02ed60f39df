//! The plans for choosing among states, level by level.

use tropism_text::Span;

use super::{Assignment, BotSlots, ClaimSlots, Note, Out, Program, StageId, Stamp, Timer};
use crate::clock::Moment;
use crate::graph::{Clock, NodeId, Slot};
use crate::trace::Reason;

/// The values of [`DecisionPlan::finished`].
pub(crate) mod finished {
    pub const NO: f32 = 0.0;
    /// It ran to its end, so its `then` may follow.
    pub const ENDED: f32 = 1.0;
    /// What its claim was on is gone, or its order is.
    pub const BROKEN: f32 = 2.0;
    /// Its `then` may follow this too.
    pub const FAILED: f32 = 3.0;
}

pub(crate) struct ClaimPlan {
    pub name: String,
    pub code: f32,
    pub last_held: Clock,
}

/// A claim, in one level's weights stage.
#[derive(Clone, Copy)]
pub(crate) struct ClaimOuts {
    /// Whether there is a subject, its entity, x, y, team, the slots, the priority.
    pub first: Out,
    /// The entity, x, y, team and slots again, for explanations.
    pub watched: [NodeId; 5],
    /// The kind of thing that it is on, as in [`claim`](super::claim).
    pub subject: f32,
}

/// No state has this code.
pub(crate) const HELD: f32 = -1.0;

/// One level of states.
pub(crate) struct DecisionPlan {
    pub name: String,
    pub owner: Option<usize>,
    pub states: Vec<usize>,
    pub is_sequence: bool,
    pub steers: bool,
    /// Whether any of its states can end by itself.
    pub has_endings: bool,
    pub weights: StageId,
    pub margin: Out,
    pub margin_node: NodeId,
    /// A draw from 0 to 1, if states are picked at random.
    pub roll: Option<Out>,
    pub timer: Option<(StageId, Timer)>,
    /// Has the `when` of each state that interrupts.
    pub interrupts: Option<StageId>,
    /// The state's index plus one, or 0 for none; and its code.
    pub state: Slot,
    pub code: Slot,
    /// Whether it chose in this step.
    pub decided: Slot,
    pub decisions: Slot,
    pub must_decide: Slot,
    /// The code of a state that the game has put the bot in, then [`HELD`] for as long as it is there.
    pub forced: Slot,
    /// The code of the state to go back to, if a state outside it can resume.
    pub left_at: Option<Slot>,
    pub decided_at: Stamp,
    pub entered: Stamp,
    pub ends: Clock,
    pub held_until: Clock,
    pub finished: Slot,
    /// The cooldown that starts when the present state is left.
    pub coming_cooldown: Slot,
    pub claims: Option<ClaimSlots>,
}

impl DecisionPlan {
    pub fn current(&self, bot: BotSlots) -> Option<usize> {
        (bot.slot(self.state) as usize).checked_sub(1)
    }

    /// What keeps a bot in its state against anything but an interruption.
    pub fn lock(&self, program: &Program, bot: BotSlots, moment: Moment) -> Option<Reason> {
        let state = &program.states[self.current(bot)?];
        if bot.slot(self.finished) != finished::NO {
            None
        } else if bot.slot(self.forced) == HELD {
            Some(Reason::Forced)
        } else if state.runs_to_an_end {
            Some(Reason::Unfinished)
        } else {
            (!moment.is_due(bot.clock(self.held_until))).then_some(Reason::MinTime)
        }
    }
}

pub(crate) struct StatePlan {
    pub name: String,
    pub span: Span,
    pub code: f32,
    pub level: usize,
    /// The levels inside it.
    pub inner: Vec<usize>,
    /// In the weights stage: whether it is allowed, then its weight.
    pub outs: Out,
    pub live_weight: NodeId,
    pub last_weight: Slot,
    pub only_follows: bool,
    pub weight_note: Note,
    pub conditions: Vec<Note>,
    /// Its output in the interrupts stage, and the states that it interrupts.
    pub interrupts: Option<(Out, Vec<usize>)>,
    pub claim: Option<(usize, ClaimOuts)>,
    /// Each with its condition in the weights stage.
    pub then: Vec<(usize, Option<Out>)>,
    pub runs_to_an_end: bool,
    pub lasts: bool,
    /// Its outputs say whether the state is over, and whether it has failed.
    pub until: Option<StageId>,
    pub endings: [Vec<Note>; 2],
    /// The groups of actions that it fires, whose outcome it waits for.
    pub awaits: Vec<usize>,
    /// Those that end with it.
    pub cancels: Vec<usize>,
    /// Holds the number of the order that it was entered for.
    pub obeyed: Option<Slot>,
    /// How many runs are left, this one included.
    pub runs_left: Option<Slot>,
    pub resumes: bool,
    /// One of [`status`](super::status), if anything asks.
    pub outcome: Option<Slot>,
    /// Its first outputs are `lasts`, `min_time`, `cooldown` and `repeat`.
    pub enter: StageId,
    pub assignments: Vec<Assignment>,
    pub exit: Option<(StageId, Vec<Assignment>)>,
    pub entries: Slot,
    pub ready: Clock,
}

impl StatePlan {
    pub fn can_end(&self) -> bool {
        self.runs_to_an_end || self.claim.is_some() || self.obeyed.is_some()
    }

    pub fn interrupts(&self, other: usize) -> bool {
        self.interrupts.as_ref().is_some_and(|(_, others)| others.binary_search(&other).is_ok())
    }
}
