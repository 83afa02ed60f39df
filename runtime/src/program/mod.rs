//! A compiled behaviour: stages of tape, and the plan for running and explaining them.

mod actions;
mod decisions;
mod layout;
mod moves;
mod outline;
mod stage;
mod typed;

use std::sync::{Arc, OnceLock};

use tropism_text::Span;

pub(crate) use actions::{ActionGroupPlan, ActionPlan, OrderKind, OrderToGive, OrdersPlan, Progress, order, status};
pub(crate) use decisions::{ClaimOuts, ClaimPlan, DecisionPlan, HELD, StatePlan, finished};
pub(crate) use layout::{BotSlots, ClaimSlots, Layout, SPAWNED, Stamp, claim, slot, way};
pub(crate) use moves::{AvoidancePlan, CommitPlan, JourneyPlan, MovePlan, TermView, avoiding, marching};
pub(crate) use outline::Outline;
pub(crate) use stage::{Need, Stage};
pub(crate) use typed::{Note, Typed};

use crate::Value;
use crate::format::LayerSettings;
use crate::graph::{Clock, Graph, NodeId, Slot};
use crate::signature::Type;

pub(crate) type StageId = usize;
pub(crate) type CellId = usize;

/// One of a stage's outputs. The further parts of a value follow it.
pub(crate) type Out = usize;

#[derive(Default)]
pub(crate) struct Program {
    /// Equal for programs that can run in one batch.
    pub fingerprint: u64,
    pub graph: Graph,
    pub layout: Layout,
    pub stages: Vec<Stage>,
    pub cells: Vec<Cell>,
    /// For each stage, once some other behaviour has stepped beside this one.
    pub outlines: OnceLock<Vec<Option<Outline>>>,
    /// Those that hold only for the step that set them.
    pub one_step_slots: Vec<Slot>,

    pub params: Vec<Slot>,
    /// Each term label, and the slot that mutes it.
    pub mutes: Vec<(String, Slot)>,
    pub reads: Vec<(String, Value)>,
    pub globals: Vec<(String, Value)>,
    /// The attributes, globals, events and lists of its contract.
    pub inputs: Vec<crate::signature::Input>,
    /// The columns past the built-in ones.
    pub attributes: Vec<(String, Channel)>,
    pub tag_sets: Vec<Vec<String>>,
    /// For each of those, how many loops of a step may search it.
    pub searches: Vec<u32>,
    pub texts: Vec<String>,

    pub values: Vec<ValuePlan>,
    pub senses: Vec<SenseView>,
    pub memories: Vec<MemoryPlan>,
    pub fields: Vec<FieldPlan>,
    pub layers: Vec<LayerPlan>,
    pub marks: Option<MarksPlan>,
    pub claims: Vec<ClaimPlan>,
    /// As in the spec. The first is there even if it has no states.
    pub levels: Vec<DecisionPlan>,
    pub states: Vec<StatePlan>,
    /// Unless that is the first level's own stamp.
    pub innermost_entered: Option<Stamp>,
    /// For no state, then for each state. Those of tracks repeat the first.
    pub moves: Vec<Arc<MovePlan>>,
    /// One for each of the layout's.
    pub journeys: Vec<JourneyPlan>,
    /// The first of the slots in [`avoiding`], and of those in [`marching`], if any state has a use for them.
    pub avoidance: Option<Slot>,
    pub formation: Option<Slot>,
    pub action_groups: Vec<ActionGroupPlan>,
    pub orders: Option<OrdersPlan>,
    /// Only for a [`Query`](crate::Query): the stage that outputs its value, and its type.
    pub query: Option<(StageId, Type)>,
}

impl Program {
    pub fn claim_slots(&self) -> impl Iterator<Item = (&DecisionPlan, ClaimSlots)> {
        self.levels.iter().filter_map(|level| Some((level, level.claims?)))
    }

    pub fn is_in(&self, state: usize, bot: BotSlots) -> bool {
        self.levels[self.states[state].level].current(bot) == Some(state)
    }
}

/// Which column of a named attribute. A value of another type than expected is simply not found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Channel {
    Number,
    X,
    Y,
    Entity,
    /// How many points the path has.
    Path,
}

/// Something that is stored in the bot's row, and brought up to date when first needed in a step.
pub(crate) enum Cell {
    Value(StageId),
    Sense(SensePlan),
    /// An index into [`Program::memories`].
    Memory(usize),
    /// An index into [`Program::journeys`].
    Journey(usize),
}

pub(crate) struct Timer {
    pub deadline: Clock,
    /// How often it has fired, which keys the randomness of whatever it times.
    pub count: Slot,
    pub period: Out,
    /// The key of the draw that shortens its first period.
    pub stagger: Option<u64>,
}

pub(crate) struct ValuePlan {
    pub stage: StageId,
    pub note: Note,
}

/// The columns that a sense's stage emits before each candidate's record.
pub(crate) mod ranking {
    /// Highest first.
    pub const RANK: usize = 0;
    /// Then lowest first.
    pub const TIE: usize = 1;
    /// Then the entity with the lowest id.
    pub const ENTITY: usize = 2;
    /// Then the first source of a union.
    pub const BRANCH: usize = 3;
    pub const WIDTH: usize = 4;
}

pub(crate) struct SensePlan {
    pub stage: StageId,
    /// `keep` records of `width` slots each, best first.
    pub slot: Slot,
    pub width: usize,
    pub keep: usize,
    pub holds_entities: bool,
    pub hold: Option<HoldPlan>,
}

pub(crate) struct HoldPlan {
    pub until: Until,
    pub chosen: Stamp,
    /// How often it has chosen, which keys its randomness.
    pub count: Slot,
    /// Its one output says whether the choice still stands.
    pub keep_while: Option<StageId>,
}

pub(crate) enum Until {
    Timer(Timer),
    /// The slot holds the count of decisions at the last choice.
    Decision(Slot),
    Lost,
}

/// What an explanation needs to know of a sense.
pub(crate) struct SenseView {
    pub name: String,
    pub span: Span,
    pub stage: StageId,
    /// `None` for a sense that keeps all that pass.
    pub cell: Option<CellId>,
    /// The shape of a stored record.
    pub record: Typed,
    pub is_direction: bool,
    pub range: Typed,
    pub cone: Typed,
    pub needs_sight: bool,
    pub clauses: Vec<(String, Span)>,
    pub terms: Vec<(String, Span)>,
    pub branches: Vec<BranchView>,
    /// Each emits a point and a field's score there.
    pub samples: Vec<NodeId>,
}

pub(crate) struct BranchView {
    pub emit: NodeId,
    pub item: Typed,
    pub passed: Vec<NodeId>,
    pub terms: Vec<Typed>,
}

pub(crate) struct MemoryPlan {
    pub name: String,
    pub span: Span,
    pub is_declared: bool,
    pub cell: CellId,
    pub store: MemoryStore,
    /// Fills it at spawn and when it is forgotten. The slot says whether that has been done.
    pub start: Option<(StageId, Slot)>,
    pub rule: Option<MemoryRule>,
    /// The copy that `prev()` reads.
    pub previous: Option<Slot>,
    /// Its one output is how long the memory lasts.
    pub lifetime: Option<(StageId, Clock)>,
}

#[derive(Clone)]
pub(crate) struct MemoryStore {
    pub slot: Slot,
    pub shape: Typed,
    pub width: usize,
    pub set: Stamp,
}

pub(crate) struct MemoryRule {
    pub stage: StageId,
    pub allowed: Out,
    pub value: Out,
    pub timer: Option<Timer>,
    pub notes: Vec<Note>,
}

pub(crate) struct Assignment {
    pub memory: usize,
    pub value: Out,
}

pub(crate) struct FieldPlan {
    pub name: String,
    /// Emits the probe's index, the total, then each term.
    pub stage: StageId,
    pub terms: Vec<String>,
}

pub(crate) struct LayerPlan {
    pub name: Arc<str>,
    pub settings: Option<LayerSettings>,
}

pub(crate) struct MarksPlan {
    pub stage: StageId,
    pub marks: Vec<MarkPlan>,
}

pub(crate) struct MarkPlan {
    pub layer: usize,
    pub erases: bool,
    /// Whether it applies, then x, y, value, radius, and its cone in degrees.
    pub outs: Out,
}
