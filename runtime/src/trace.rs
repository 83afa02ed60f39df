//! A bot's reasons, as data. [`World::explain`](crate::World::explain) makes them, and a tool
//! draws them. An [`Explanation`] can be serialised, to be drawn in another process.

use serde::{Deserialize, Serialize};

use crate::{Bounds, Grid, Notice, Place, Value};

/// Everything that one bot senses, weighs and does in one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The bot.
    pub id: u64,
    /// The step that is explained, counted from 0.
    pub tick: u64,
    /// Where the bot stands as it decides.
    pub position: [f32; 2],
    /// The intent's heading.
    pub heading: [f32; 2],
    /// The intent's velocity.
    pub velocity: [f32; 2],
    /// The intent's facing.
    pub facing: [f32; 2],
    /// The intent's destination.
    pub destination: Option<[f32; 2]>,
    /// The intent's throttle and steering.
    pub pedals: Option<[f32; 2]>,
    /// Each param as this bot has it, overrides included.
    pub params: Vec<(String, f32)>,
    /// The `values` section.
    pub values: Vec<Formula>,
    /// The `memory` section, then what stock terms remember.
    pub memory: Vec<Memory>,
    /// The `senses` section.
    pub senses: Vec<Sense>,
    /// Among its outermost states. `None` if it has none.
    pub decision: Option<Decision>,
    /// Among the states inside each state, and among those of each track, whether or not the bot is there. Each comes before
    /// those inside it.
    pub levels: Vec<Decision>,
    /// The one that it is to carry out now, then those that wait.
    pub orders: Vec<Order>,
    /// The active terms and their result.
    pub steering: Steering,
    /// The settings of the active motion, such as `speed`, and `facing` and `destination`.
    pub motion: Vec<Formula>,
    /// `None` if it does not avoid anything in this step.
    pub avoidance: Option<Avoidance>,
    /// Every action, fired or not.
    pub actions: Vec<Action>,
    /// Non-finite terms and exceeded budgets.
    pub notices: Vec<Notice>,
    /// The lines and distances that it has the game's word on, or is about to ask for.
    #[serde(default)]
    pub questions: Vec<Asked>,
    /// Whether it puts off a choice until the game has answered.
    #[serde(default)]
    pub awaits_answers: bool,
}

/// Something that a bot takes the game's word for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Asked {
    /// What it wants to know.
    pub question: crate::questions::Question,
    /// What the game said, if it has answered yet.
    pub is_open: Option<bool>,
}

impl Explanation {
    /// The decision of every level, the outermost first.
    pub fn decisions(&self) -> impl Iterator<Item = &Decision> {
        self.decision.iter().chain(&self.levels)
    }

    /// That of the level whose state steers the bot, or else the outermost.
    pub fn innermost(&self) -> Option<&Decision> {
        self.levels.iter().rfind(|level| !level.is_track && level.current.is_some()).or(self.decision.as_ref())
    }
}

impl Decision {
    /// The one that the bot is in.
    pub fn state(&self) -> Option<&State> {
        self.states.get(self.current?)
    }
}

/// Something that a bot has been told to do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Order {
    /// Which.
    pub name: String,
    /// Counts up from 1 for each bot.
    pub number: u32,
    /// What came with it.
    pub values: Vec<(String, Value)>,
}

/// A formula with its value, unfolded into the values of its pieces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Formula {
    /// The label that it has in the file. Empty for a piece of a larger formula.
    pub name: String,
    /// As written.
    pub text: String,
    /// Where it is written.
    pub place: Place,
    /// What it gave.
    pub value: Value,
    /// The pieces that it is made of, or a stock term's settings. Plain numbers are left out, and
    /// so are pieces that differ from candidate to candidate.
    pub parts: Vec<Formula>,
    /// Set if the text is the name of something defined elsewhere in the behaviour.
    pub refers_to: Option<Section>,
    /// The full name of that, which in a part is not the name that is written.
    pub definition: Option<String>,
}

/// The part of a behaviour that defines a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Section {
    /// See [`Explanation::params`].
    Params,
    /// See [`Explanation::values`].
    Values,
    /// See [`Explanation::memory`].
    Memory,
    /// See [`Explanation::senses`].
    Senses,
}

/// One remembered thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Memory {
    /// Its name, or the label of the stock term that keeps it.
    pub name: String,
    /// Where it is declared.
    pub place: Place,
    /// What it holds after this step.
    pub value: Value,
    /// The step that last set it.
    pub set_at: Option<u64>,
    /// Seconds until it is forgotten.
    pub forgotten_in: Option<f32>,
    /// Seconds until its rule next runs, if that is on a clock.
    pub next_in: Option<f32>,
    /// Its rule's conditions and `set`, as they stand now.
    pub rule: Vec<Formula>,
    /// Whether the behaviour declares it, rather than a stock term.
    pub is_declared: bool,
}

/// What one sense considered and kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sense {
    /// Its name.
    pub name: String,
    /// Where it is declared.
    pub place: Place,
    /// Whether anything read it in this step. An idle sense shows what it would find.
    pub is_active: bool,
    /// Whether it chooses among its candidates, rather than keeping all that pass.
    pub picks: bool,
    /// How far it reaches, if it has a limit.
    pub range: Option<f32>,
    /// The full angle of its cone in radians, about [`Sense::looking`].
    pub cone: Option<f32>,
    /// The facing that the cone was measured from.
    pub looking: [f32; 2],
    /// Whether walls block it.
    pub needs_sight: bool,
    /// What it holds, best first.
    pub held: Vec<Found>,
    /// The step that made a held choice.
    pub chosen_at: Option<u64>,
    /// Seconds until it chooses again, if that is on a clock.
    pub next_in: Option<f32>,
    /// The labels of its filters.
    pub clauses: Vec<Label>,
    /// The labels of its score terms.
    pub terms: Vec<Label>,
    /// What it sees now, rejected candidates included, up to 512. If `chosen_at` is an earlier
    /// step, these are not the ones that it chose among: explain that step to see those.
    pub candidates: Vec<Candidate>,
    /// Further points at which it read a field while scoring, such as those along a route.
    pub samples: Vec<Sample>,
}

/// The name of a clause or term, and its source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Label {
    /// Its name, or its text if it has none.
    pub name: String,
    /// As written.
    pub text: String,
    /// Where it is written.
    pub place: Place,
}

/// One thing that a sense found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Found {
    /// The entity, point, direction or number.
    pub value: Value,
    /// Where it is. `None` for a number or a direction.
    pub position: Option<[f32; 2]>,
    /// Its score, if the sense has one.
    pub score: Option<f32>,
    /// Its named details, such as a path worked out in `with`.
    pub details: Vec<(String, Value)>,
}

/// One thing that a sense considered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Candidate {
    /// The thing itself.
    pub found: Found,
    /// Whether it passed each of [`Sense::clauses`].
    pub passed: Vec<bool>,
    /// What it got from each of [`Sense::terms`].
    pub terms: Vec<Option<f32>>,
    /// Whether the sense holds it.
    pub is_chosen: bool,
}

/// A field's score at a point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sample {
    /// The point.
    pub position: [f32; 2],
    /// The field's total there.
    pub score: f32,
}

/// The choice of a state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Decision {
    /// The full name of the state or track that holds these states. Empty for the outermost.
    pub name: String,
    /// The state that the bot must be in for them to count.
    pub inside: Option<String>,
    /// Whether they are steps, which are taken in order.
    pub is_sequence: bool,
    /// Whether they are in a track, and so do not steer.
    pub is_track: bool,
    /// The state that the bot is in after this step, as an index into `states`.
    pub current: Option<usize>,
    /// Why it is that one.
    pub reason: Reason,
    /// Whether the bot chose in this step.
    pub decided: bool,
    /// The step of its last decision.
    pub decided_at: Option<u64>,
    /// The step in which it entered the state.
    pub entered_at: Option<u64>,
    /// Seconds in the state so far.
    pub time_in_state: f32,
    /// Seconds until the state ends, if it `lasts` a set time.
    pub ends_in: Option<f32>,
    /// Seconds until the next decision, if they are on a clock.
    pub next_in: Option<f32>,
    /// What a rival must beat the current state by.
    pub margin: f32,
    /// Whether states are drawn at random by weight, rather than the highest taken.
    pub is_random: bool,
    /// Every state, in written order.
    pub states: Vec<State>,
}

/// Why a bot is in its state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Reason {
    /// It has just won on weight.
    Won,
    /// A rival weighs more, but not by the margin.
    KeptByMargin,
    /// It has just interrupted another.
    Interrupted,
    /// It follows the state that has just ended.
    Followed,
    /// The next decision is not due.
    NotDue,
    /// Its `min_time` is not over.
    MinTime,
    /// It runs until its `lasts` or `until`.
    Unfinished,
    /// The bot has asked for a claim, and learns the answer in the next step.
    AwaitingClaim,
    /// No state is allowed.
    NoneAllowed,
    /// It has just ended, and has more runs to go.
    Repeated,
    /// The bot has come back to it after an interruption.
    Resumed,
    /// The bot is not in the state that holds this level.
    Outside,
    /// See [`World::force_state`](crate::World::force_state).
    Forced,
}

/// One state's case for being chosen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct State {
    /// Its full name.
    pub name: String,
    /// Where it is declared.
    pub place: Place,
    /// Its weight at the last decision.
    pub weight: f32,
    /// Its weight as things stand; 0 if a condition fails.
    pub live_weight: f32,
    /// The weight's formula. The parts are its named terms, if it has any.
    pub formula: Formula,
    /// Its `when` clauses.
    pub conditions: Vec<Formula>,
    /// Seconds of cooldown left.
    pub cooldown: f32,
    /// The claim that it needs.
    pub claim: Option<String>,
    /// Whether others hold every slot of that claim.
    pub is_claim_full: bool,
    /// Whether it is only entered from another state's `then`.
    pub only_follows: bool,
    /// The first of `followers`.
    pub then: Option<String>,
    /// The states that its `then` names.
    pub followers: Vec<String>,
    /// Its `until` clauses.
    pub until: Vec<Formula>,
    /// Its `fails_when` clauses.
    pub fails_when: Vec<Formula>,
    /// The actions whose outcome it waits for.
    pub awaits: Vec<String>,
    /// If it repeats: how many runs are left, the present one included.
    pub runs_left: Option<u32>,
}

/// The active steering terms, and what they come to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Steering {
    /// Those for every state, then the state's own.
    pub terms: Vec<Term>,
    /// The terms combined, before motion turns that into a velocity.
    pub result: [f32; 2],
    /// The directions of a context ring. Empty if the terms combine another way.
    pub ring: Vec<RingSlot>,
    /// The step that worked out the terms, if motion is committed.
    pub committed_at: Option<u64>,
}

/// One steering term.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Term {
    /// Its label, text and settings.
    pub formula: Formula,
    /// After its weight; `None` if it gives nothing. A muted term shows what it would give.
    pub vector: Option<[f32; 2]>,
    /// The share of it that is used: 0 if muted, and under 1 if earlier terms took priority.
    pub share: f32,
    /// Whether it is muted.
    pub is_muted: bool,
    /// Whether it marks danger in a context ring.
    pub is_danger: bool,
    /// The point that it heads for, if it has one.
    pub goal: Option<[f32; 2]>,
    /// The way through the level toward `goal`, from the bot, if the term keeps one.
    pub route: Vec<[f32; 2]>,
    /// How far that keeps from walls.
    pub clearance: Option<f32>,
    /// Whether it ends short of a goal that cannot be reached.
    pub falls_short: bool,
    /// Whether the term is waiting its turn for a new one.
    pub is_planning: bool,
}

/// What `avoidance` made of the velocity that a bot wanted. What it allowed is [`Explanation::velocity`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Avoidance {
    /// The velocity that its terms and motion aim for.
    pub wanted: [f32; 2],
    /// The entities that make it swerve, slow down or step aside.
    pub in_the_way: Vec<u64>,
    /// Those of them that have the right of way.
    pub gives_way_to: Vec<u64>,
    /// Whether a wall or the bounds hold it back.
    pub is_held_by_wall: bool,
    /// Whether it has stopped because others rest between it and its destination.
    pub has_settled: bool,
}

/// One direction of a context ring.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RingSlot {
    /// A unit vector.
    pub direction: [f32; 2],
    /// How much the bot wants to go that way.
    pub interest: f32,
    /// From 0 (safe) to 1 (ruled out).
    pub danger: f32,
}

/// One action's case for firing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Action {
    /// Its name.
    pub name: String,
    /// Where it is declared.
    pub place: Place,
    /// The `OneOf` group that it is in.
    pub group: Option<String>,
    /// Whether it fired, or the first thing that stopped it.
    pub outcome: Outcome,
    /// Its group's `when` clauses, then its own.
    pub conditions: Vec<Formula>,
    /// If there are any of either, it fires only as one of these states is entered.
    pub on_enter: Vec<String>,
    /// Or as one of these is left.
    pub on_exit: Vec<String>,
    /// Its chance of firing in this step, if it has one.
    pub chance: Option<f32>,
    /// Seconds of cooldown left before this step.
    pub cooldown: f32,
    /// The step in which it last fired.
    pub fired_at: Option<u64>,
    /// What it carries to the game.
    pub payload: Vec<Formula>,
}

/// What became of an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Outcome {
    /// It fired.
    Fired,
    /// The bot is in none of its `during` states.
    WrongState,
    /// It is cooling down.
    CoolingDown,
    /// A `when` clause is false.
    ConditionFailed,
    /// Its chance did not come up.
    Unlucky,
    /// It has no weight, or another action of its group was picked.
    NotPicked,
    /// It takes time, and its last attempt is not over.
    Running,
    /// The bot has just given that attempt up.
    Cancelled,
    /// It fires only as a state is entered or left, and none of its own is.
    NotCalledFor,
}

/// A field's scores at some points, as one bot sees it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FieldSamples {
    /// The whole field at each point.
    pub total: Vec<f32>,
    /// Each term's name, and its score at each point. A term that gives nothing scores 0.
    pub terms: Vec<(String, Vec<f32>)>,
}

/// A slot of a claim, and the bot that holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Claim {
    /// The claim's name.
    pub name: String,
    /// The entity or point that is claimed, or nothing for a claim on no one thing.
    pub subject: Value,
    /// The bot.
    pub holder: u64,
}

/// An influence layer as it stands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer<'a> {
    /// Its name.
    pub name: &'a str,
    /// The team that it belongs to, if each has its own.
    pub team: Option<u16>,
    /// Its cells.
    pub grid: &'a Grid,
}

/// An entity as the runtime knows it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entity<'a> {
    /// The game's id.
    pub id: u64,
    /// Its tags, sorted.
    pub tags: &'a [String],
    /// Its side.
    pub team: u16,
    /// Where it is.
    pub position: [f32; 2],
    /// How it moves.
    pub velocity: [f32; 2],
    /// The way it faces.
    pub facing: [f32; 2],
    /// The size of its body.
    pub radius: f32,
}

/// The fixed things of a world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level<'a> {
    /// Its edge.
    pub bounds: Option<Bounds>,
    /// Its walls and round obstacles.
    pub walls: &'a [crate::Wall],
    /// Its pieces that have no name.
    pub pieces: &'a [crate::terrain::Piece],
    /// Those that have, in the order of their names.
    pub named: &'a [crate::terrain::Piece],
}

/// What one part of a behaviour costs in one step. See [`World::profile`](crate::World::profile).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cost {
    /// Whose part it is.
    pub behaviour: crate::BehaviourId,
    /// As in ``sense `foes` ``.
    pub subject: String,
    /// Where it is declared.
    pub place: Option<Place>,
    /// For all of the behaviour's bots together.
    pub seconds: f64,
    /// How many times it was worked out for a bot.
    pub runs: usize,
}
