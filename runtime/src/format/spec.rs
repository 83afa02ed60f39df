//! A behaviour as written, with its formulas parsed.

use tropism_text::Span;

use super::{Parts, Type};
use crate::Value;
use tropism_text::formula::Expr;

pub(crate) struct Spec {
    pub span: Span,
    /// Of everything but `doc` and `params`.
    pub fingerprint: u64,
    pub doc: String,
    pub body_radius: f32,
    pub reads: Vec<Named<Input>>,
    pub globals: Vec<Named<Input>>,
    pub params: Vec<Named<Param>>,
    pub curves: Vec<Named<Expr>>,
    pub functions: Vec<Named<Function>>,
    pub senses: Vec<Named<Sense>>,
    pub values: Vec<Named<Expr>>,
    pub memory: Vec<Named<Memory>>,
    pub fields: Vec<Named<Score>>,
    pub layers: Vec<Named<Layer>>,
    pub claims: Vec<Named<Claim>>,
    /// The first is the behaviour's own. Each comes before those inside it.
    pub levels: Vec<Level>,
    /// Of every level, with their full names. Each comes just before those inside it.
    pub states: Vec<Named<State>>,
    pub orders: Vec<Named<Vec<Named<Type>>>>,
    pub presets: Vec<Named<Vec<Named<f32>>>>,
    pub parts: Parts,
    /// What holds in every state.
    pub movement: Movement,
    pub actions: Vec<Named<ActionGroup>>,
}

impl Spec {
    /// The behaviour's own, then each state's.
    pub fn movements(&self) -> impl Iterator<Item = &Movement> {
        std::iter::once(&self.movement).chain(self.states.iter().map(|state| &state.item.movement))
    }

    /// The state, then the one that it is in, and so on.
    pub fn outward_from(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |&state| self.levels[self.states[state].item.level].owner)
    }
}

pub(crate) struct Named<T> {
    pub name: String,
    pub span: Span,
    pub item: T,
}

pub(crate) type Clauses = Vec<Named<Expr>>;

pub(crate) struct Input {
    pub kind: Type,
    pub default: Value,
}

pub(crate) struct Function {
    pub params: Vec<String>,
    pub body: Expr,
}

/// Named terms that come to one number: a field, a weight, or a candidate's score.
pub(crate) struct Score {
    pub span: Span,
    pub blend: Blend,
    pub terms: Vec<Named<Expr>>,
    /// Written as one formula rather than as named terms.
    pub is_plain: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Blend {
    Sum,
    Product,
    /// The geometric mean.
    Balanced,
}

pub(crate) struct Sense {
    pub pick: Pick,
    pub from: Candidates,
    pub within: Option<Expr>,
    pub cone: Option<Expr>,
    pub visible: bool,
    pub when: Clauses,
    pub with: Vec<Named<Expr>>,
    pub filters: Clauses,
    pub score: Option<Score>,
    pub ties_by: Option<Expr>,
    /// How many it keeps, if it is a list of them.
    pub keep: Option<usize>,
    pub hold: Hold,
    pub keep_while: Clauses,
    pub margin: Option<Expr>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pick {
    All,
    Nearest,
    Best,
    Random,
}

pub(crate) enum Hold {
    /// Chosen again in every step.
    No,
    Every(Period),
    UntilDecision,
    UntilLost,
}

pub(crate) struct Period {
    pub seconds: Expr,
    /// Whether the first interval is cut short at random, to spread bots over the steps.
    pub staggered: bool,
}

pub(crate) enum Candidates {
    /// Entities with any of these tags; all entities if there are none.
    Tagged(Vec<String>),
    List(Expr),
    Union(Vec<Candidates>),
    /// Every combination, each named and able to use the names before it.
    Nested(Vec<Named<Candidates>>),
}

pub(crate) struct Memory {
    pub declared_type: Option<Type>,
    pub start: Option<Expr>,
    pub set: Option<Expr>,
    pub when: Clauses,
    pub every: Option<Expr>,
    pub forget_after: Option<Expr>,
}

pub(crate) struct Layer {
    /// `None` if the game supplies it.
    pub settings: Option<LayerSettings>,
    pub marks: Vec<Named<Mark>>,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct LayerSettings {
    pub cell: f32,
    /// Units per second.
    pub spread: f32,
    pub half_distance: f32,
    pub half_life: Option<f32>,
    pub per_team: bool,
}

pub(crate) struct Mark {
    pub erases: bool,
    pub at: Option<Expr>,
    pub value: Option<Expr>,
    pub radius: Option<Expr>,
    pub cone: Option<Expr>,
    pub when: Clauses,
}

pub(crate) struct Claim {
    pub on: Option<Expr>,
    pub slots: Option<Expr>,
    pub priority: Option<Expr>,
    pub per_team: bool,
}

#[derive(Default)]
pub(crate) struct Decide {
    pub every: Option<Period>,
    pub is_random: bool,
    pub margin: Option<Expr>,
    pub min_time: Option<Expr>,
}

/// States of which a bot is in one at a time.
pub(crate) struct Level {
    /// The full name of the state or track that holds them. Empty for the behaviour's own.
    pub name: String,
    /// The state that it is inside.
    pub owner: Option<usize>,
    pub is_sequence: bool,
    /// False in a track, however deep.
    pub steers: bool,
    pub decide: Decide,
    pub states: Vec<usize>,
}

pub(crate) struct State {
    pub level: usize,
    pub weight: Option<Score>,
    pub when: Clauses,
    pub min_time: Option<Expr>,
    pub lasts: Option<Expr>,
    pub until: Clauses,
    pub fails_when: Clauses,
    pub does: Vec<Named<()>>,
    pub obeys: Option<Named<()>>,
    pub repeat: Option<Expr>,
    /// Each with its condition.
    pub then: Vec<Named<Option<Expr>>>,
    pub resumes: bool,
    pub cooldown: Option<Expr>,
    pub interrupts: Interrupts,
    pub claim: Option<Named<()>>,
    pub set: Vec<Named<Expr>>,
    pub set_on_exit: Vec<Named<Expr>>,
    pub without: Vec<Named<()>>,
    pub movement: Movement,
}

pub(crate) enum Interrupts {
    All,
    These(Vec<Named<()>>),
}

pub(crate) struct Movement {
    pub steering: Vec<Named<Term>>,
    pub combine: Option<Combine>,
    pub motion: Option<Motion>,
    pub facing: Option<Expr>,
    pub destination: Option<Expr>,
    pub avoidance: Option<Avoidance>,
}

pub(crate) struct Avoidance {
    pub of: Option<Expr>,
    pub when: Clauses,
    pub look_ahead: Option<Expr>,
    pub margin: Option<Expr>,
    pub priority: Option<Expr>,
}

pub(crate) struct Term {
    /// A stock term, or a formula that gives a vector.
    pub body: Expr,
    pub weight: Option<Expr>,
    pub curve: Option<Expr>,
    pub when: Clauses,
    pub is_danger: bool,
}

pub(crate) enum Combine {
    Sum,
    Priority { budget: Option<Expr> },
    Ring { slots: usize, momentum: Option<Expr> },
}

pub(crate) struct Motion {
    /// A stock motion.
    pub body: Expr,
    pub commit: Option<Expr>,
}

/// Actions of which at most one fires at a time. A lone action is a group of one.
pub(crate) struct ActionGroup {
    pub during: Vec<Named<()>>,
    pub on_enter: Vec<Named<()>>,
    pub on_exit: Vec<Named<()>>,
    pub takes_time: bool,
    pub when: Clauses,
    pub chance: Option<Expr>,
    pub cooldown: Option<Expr>,
    pub is_random: bool,
    pub members: Members,
}

pub(crate) enum Members {
    Lone(Box<Action>),
    OneOf(Vec<Named<Action>>),
}

pub(crate) struct Action {
    pub when: Clauses,
    pub weight: Option<Expr>,
    pub with: Vec<Named<Expr>>,
    pub set: Vec<Named<Expr>>,
    pub shout: Option<Shout>,
    pub order: Option<Order>,
}

pub(crate) struct Order {
    pub name: String,
    pub to: Option<Expr>,
    pub tags: Vec<String>,
    pub within: Option<Expr>,
    pub is_queued: bool,
}

pub(crate) struct Shout {
    pub event: String,
    pub range: Expr,
    pub value: Option<Expr>,
    pub place: Option<Expr>,
}

/// A number that a designer tunes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Param {
    /// Its name.
    pub name: String,
    /// Its value in the file. A switch is 0 or 1.
    pub value: f32,
    /// Whether it is written as `true` or `false`.
    pub is_switch: bool,
    /// The span of its slider, which is not a limit.
    pub range: Option<[f32; 2]>,
    /// What it is for.
    pub doc: String,
    /// Where its value is written: in this file or in a parent.
    pub place: tropism_text::Place,
}
