//! A compiled behaviour: stages of tape, and the plan for running and explaining them.

mod layout;
mod typed;

use std::sync::{Arc, OnceLock};

use tropism_text::Span;

pub(crate) use layout::{BotSlots, ClaimSlots, Layout, SPAWNED, Stamp, claim, slot, way};
pub(crate) use typed::{Note, Typed};

use crate::Value;
use crate::clock::Moment;
use crate::format::LayerSettings;
use crate::graph::{Clock, Graph, NodeId, Pair, Slot};
use crate::signature::Type;
use crate::tape::Tape;
use crate::trace::Reason;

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
    pub texts: Vec<String>,

    pub values: Vec<ValuePlan>,
    pub senses: Vec<SenseView>,
    pub memories: Vec<MemoryPlan>,
    pub fields: Vec<FieldPlan>,
    pub layers: Vec<LayerPlan>,
    pub marks: Option<MarksPlan>,
    pub claims: Vec<ClaimPlan>,
    pub decision: Option<DecisionPlan>,
    pub states: Vec<StatePlan>,
    /// For no state, then for each state.
    pub moves: Vec<MovePlan>,
    /// One for each of the layout's.
    pub journeys: Vec<JourneyPlan>,
    pub action_groups: Vec<ActionGroupPlan>,
    /// Only for a [`Query`](crate::Query): the stage that outputs its value, and its type.
    pub query: Option<(StageId, Type)>,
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

/// One tape, run over the bots that need it.
pub(crate) struct Stage {
    pub subject: Arc<str>,
    pub tape: Tape,
    pub stores: Vec<(Slot, Out)>,
    /// What must be up to date before it runs.
    pub needs: Vec<CellId>,
    /// Outputs that are true when the named thing was not finite.
    pub faults: Vec<(Out, Arc<str>)>,
    /// What an explanation wants to see of it.
    pub watched: Vec<NodeId>,
    pub watched_needs: Vec<CellId>,
    /// The tape for `watched`, cut when first wanted.
    pub traced: OnceLock<Tape>,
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
    pub name: String,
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

pub(crate) struct ClaimPlan {
    pub name: String,
    pub code: f32,
    /// In the weights stage: whether there is a subject, its entity, x, y, team, the slots, the priority.
    pub outs: Out,
    /// The entity, x, y, team and slots again, for explanations.
    pub watched: [NodeId; 5],
    /// The kind of thing that it is on, as in [`claim`].
    pub subject: f32,
    pub last_held: Clock,
}

pub(crate) struct DecisionPlan {
    pub weights: StageId,
    pub margin: Out,
    pub margin_node: NodeId,
    /// A draw from 0 to 1, if states are picked at random.
    pub roll: Option<Out>,
    pub timer: Option<(StageId, Timer)>,
    /// Has the `when` of each state that interrupts.
    pub interrupts: Option<StageId>,
    pub decided: Stamp,
    pub entered: Stamp,
    pub ends: Clock,
    pub held_until: Clock,
    pub finished: Slot,
    /// The cooldown that starts when the present state is left.
    pub coming_cooldown: Slot,
    pub claims: Option<ClaimSlots>,
}

impl DecisionPlan {
    /// What keeps a bot in its state against anything but an interruption.
    pub fn lock(&self, program: &Program, mind: BotSlots, moment: Moment) -> Option<Reason> {
        let state = &program.states[(mind.slot(slot::STATE) as usize).checked_sub(1)?];
        if mind.slot(self.finished) != 0.0 {
            None
        } else if state.runs_to_an_end() {
            Some(Reason::Unfinished)
        } else {
            (!moment.is_due(mind.clock(self.held_until))).then_some(Reason::MinTime)
        }
    }
}

pub(crate) struct StatePlan {
    pub name: String,
    pub span: Span,
    pub code: f32,
    /// In the weights stage: whether it is allowed, then its weight.
    pub outs: Out,
    pub live_weight: NodeId,
    pub last_weight: Slot,
    pub only_follows: bool,
    pub weight_note: Note,
    pub conditions: Vec<Note>,
    /// Its output in the interrupts stage, and for each state whether it interrupts it.
    pub interrupts: Option<(Out, Vec<bool>)>,
    pub claim: Option<usize>,
    pub then: Option<usize>,
    pub lasts: bool,
    /// Its one output says whether the state is over.
    pub until: Option<StageId>,
    /// Its first outputs are `lasts`, `min_time` and `cooldown`.
    pub enter: StageId,
    pub assignments: Vec<Assignment>,
    pub entries: Slot,
    pub ready: Clock,
}

impl StatePlan {
    pub fn runs_to_an_end(&self) -> bool {
        self.lasts || self.until.is_some()
    }
}

pub(crate) struct MovePlan {
    /// Works out the terms and the motion, or only the motion if the terms are committed.
    pub stage: StageId,
    pub commit: Option<CommitPlan>,
    pub terms: Vec<TermView>,
    pub result: Pair,
    /// Each direction, with its interest and danger.
    pub ring: Vec<([f32; 2], Pair)>,
    pub notes: Vec<Note>,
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

pub(crate) struct ActionGroupPlan {
    pub name: Option<String>,
    pub stage: StageId,
    /// Indexed like [`Program::moves`].
    pub during: Vec<bool>,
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
}
