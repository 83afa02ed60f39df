//! What a recording is a list of.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::questions::{Answer, Question};
use crate::reused::{Reused, ReusedVec};
use crate::terrain::{Level, Piece};
use crate::{Attribute, Behaviour, BehaviourId, Bounds, Error, Event, Grid, Spawn, Value, Wall, World};

/// For what a game may do in every tick.
type Name = Reused<String>;

/// The order of the variants is part of the format: add new ones at the end.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Command {
    Step {
        dt: f32,
        hash: u64,
        intents: Vec<IntentChange>,
    },
    /// The id as a difference from the last, and the bits in which the numbers miss their prediction.
    Motion(i64, [u32; 4]),
    Heading(u64, [f32; 2]),
    Facing(u64, [f32; 2]),
    /// Comes before a chunk's first use of the number.
    NameAttribute(u32, String),
    Attribute(u64, u32, Value),
    Global(Name, Value),
    Spawn {
        id: u64,
        tags: Vec<String>,
        team: u16,
        vectors: [[f32; 2]; 3],
        radius: f32,
        behaviour: Option<BehaviourId>,
    },
    Despawn(u64),
    Radius(u64, f32),
    Team(u64, u16),
    Tags(u64, Vec<String>),
    Bounds(Option<Bounds>),
    Walls(Vec<Wall>),
    Emit(Event),
    Supply(u64, Name, ReusedVec<u64>),
    Layer(String, Option<u16>, Grid),
    AddBehaviour(Vec<(String, String)>),
    Reload(BehaviourId, Vec<(String, String)>),
    /// `None` clears the override.
    Param(BehaviourId, String, Option<f32>),
    BotParam(u64, String, Option<f32>),
    Behaviour(u64, Option<BehaviourId>),
    Mute(u64, String, bool),
    Memory(u64, String, Value),
    Refuse(u64, Name),
    Skip(f64),
    /// A step of no time.
    Pause,
    Note(Name, ReusedVec<u8>),
    ThinkInterval(u64, u32),
    Level(Option<Bounds>, Vec<Piece>),
    Pieces(Vec<Piece>),
    RemovePieces(Vec<String>),
    Switch(String, bool),
    PlanningBudget(u32),
    Finish(u64, Name, u32, bool),
    Order(u64, Name, ReusedVec<(Name, Value)>, bool),
    ClearOrders(u64),
    Preset(Option<String>),
    QuestionBudget(u32, u32),
    Answer(Question, bool, ReusedVec<[f32; 2]>, f32),
    Force(u64, Option<String>),
}

/// One bot's intent, coded like [`Command::Motion`].
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct IntentChange {
    pub id: i64,
    pub velocity: [u32; 2],
    /// Set if its state has changed or it fired something.
    pub news: Option<(Option<Name>, ReusedVec<Name>)>,
}

/// What playing commands needs besides the world.
#[derive(Clone, Default)]
pub(crate) struct Names {
    attributes: FxHashMap<u32, Attribute>,
}

impl Command {
    /// What a [`Command::Step`] is written as, up to its intents. They can then be written one by one.
    pub fn start_of_step(dt: f32, hash: u64, intents: usize) -> impl Serialize {
        (0_u32, dt, hash, intents)
    }

    pub fn spawn(id: u64, spawn: &Spawn) -> Self {
        let Spawn { tags, team, position, velocity, heading, radius, behaviour, _non_exhaustive } = *spawn;
        Self::Spawn { id, tags: owned(tags), team, vectors: [position, velocity, heading], radius, behaviour }
    }

    pub fn tags(id: u64, tags: &[&str]) -> Self {
        Self::Tags(id, owned(tags))
    }

    /// Steps, motions and notes are for the player itself.
    pub(crate) fn apply(
        self,
        world: &mut World,
        names: &mut Names,
        compiled: &mut Vec<Behaviour>,
    ) -> Result<(), Error> {
        match self {
            Self::Step { .. } | Self::Motion(..) | Self::Note(..) => Ok(()),
            Self::Heading(id, heading) => world.set_heading(id, heading),
            Self::Facing(id, facing) => world.set_facing(id, facing),
            Self::NameAttribute(number, name) => {
                names.attributes.insert(number, world.attribute(&name));
                Ok(())
            }
            Self::Attribute(id, number, value) => {
                world.set_attribute(id, *names.attributes.get(&number).ok_or(Error::ForeignHandle)?, value)
            }
            Self::Global(name, value) => world.set_global(&name, value),
            Self::Spawn { id, tags, team, vectors: [position, velocity, heading], radius, behaviour } => world.spawn(
                id,
                Spawn {
                    tags: &borrowed(&tags),
                    team,
                    position,
                    velocity,
                    heading,
                    radius,
                    behaviour,
                    ..Default::default()
                },
            ),
            Self::Despawn(id) => world.despawn(id),
            Self::Radius(id, radius) => world.set_radius(id, radius),
            Self::Team(id, team) => world.set_team(id, team),
            Self::Tags(id, tags) => world.set_tags(id, &borrowed(&tags)),
            Self::Bounds(bounds) => world.set_bounds(bounds),
            Self::Walls(walls) => world.set_walls(&walls),
            Self::Emit(event) => world.emit(event),
            Self::Supply(id, list, entities) => world.supply(id, &list, &entities),
            Self::Layer(name, team, grid) => world.set_layer(&name, team, grid),
            Self::AddBehaviour(sources) => {
                world.add_behaviour(&Behaviour::from_sources(&sources, compiled)?);
                Ok(())
            }
            Self::Reload(id, sources) => world.reload(id, &Behaviour::from_sources(&sources, compiled)?),
            Self::Param(id, name, Some(value)) => world.set_param(id, &name, value),
            Self::Param(id, name, None) => world.clear_param(id, &name),
            Self::BotParam(id, name, Some(value)) => world.set_bot_param(id, &name, value),
            Self::BotParam(id, name, None) => world.clear_bot_param(id, &name),
            Self::Behaviour(id, behaviour) => world.set_behaviour(id, behaviour),
            Self::Mute(id, term, is_muted) => world.set_muted(id, &term, is_muted),
            Self::Force(id, state) => world.force_state(id, state.as_deref()),
            Self::Memory(id, name, value) => world.set_memory(id, &name, value),
            Self::Refuse(id, action) => world.refuse(id, &action),
            Self::Skip(seconds) => world.skip(seconds),
            Self::ThinkInterval(id, steps) => world.set_think_interval(id, steps),
            Self::Level(bounds, pieces) => world.set_level(&Level { bounds, pieces, ..Level::default() }),
            Self::Pieces(pieces) => world.set_pieces(&pieces),
            Self::RemovePieces(names) => world.remove_pieces(&borrowed(&names)),
            Self::Switch(name, is_on) => world.switch_piece(&name, is_on),
            Self::PlanningBudget(work) => world.set_planning_budget(work),
            Self::Finish(id, action, attempt, has_succeeded) => {
                world.finish(id, &action, attempt, has_succeeded).map(drop)
            }
            Self::Order(id, name, values, is_queued) => {
                let values: Vec<_> = values.iter().map(|(name, value)| (name.as_str(), value.clone())).collect();
                world
                    .order(id, crate::Order { name: &name, values: &values, is_queued, ..Default::default() })
                    .map(drop)
            }
            Self::ClearOrders(id) => world.clear_orders(id),
            Self::Preset(name) => world.set_preset(name.as_deref()),
            Self::QuestionBudget(lines, ways) => {
                world.set_question_budget(lines, ways);
                Ok(())
            }
            Self::Answer(question, is_open, corners, length) => {
                world.answer(question, Answer { is_open, corners: &corners, length, ..Answer::default() })
            }
            Self::Pause => world.step(0.0),
        }
    }
}

fn owned(tags: &[&str]) -> Vec<String> {
    tags.iter().map(|&tag| tag.to_owned()).collect()
}

fn borrowed(tags: &[String]) -> Vec<&str> {
    tags.iter().map(String::as_str).collect()
}
