use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tropism::{BehaviourId, Value};

use super::bodies::Bodies;
use super::random::Random;
use crate::format::Setup;
use crate::space::Terrain;
use crate::{BehaviourStats, Flash};

/// All that changes in a game, apart from the runtime's world.
#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub seed: u64,
    pub tick: u64,
    /// The tick and the time at which the tick rate was last set.
    pub epoch: (u64, f64),
    pub hash: u64,
    /// The bits of a `RunHash`.
    pub run_hash: u64,
    pub random: Random,
    pub last_id: u64,
    /// One for each of the arena's behaviours.
    pub behaviours: Vec<BehaviourId>,
    pub bodies: Bodies,
    pub terrain: Terrain,
    /// One for each of the arena's spawns.
    pub spawners: Vec<Spawner>,
    pub player: Option<u64>,
    /// The buttons that were down on the last step.
    pub buttons: u32,
    pub round: Stage,
    pub wave: Stage,
    pub ball: Possession,
    pub flashes: Vec<Flash>,
    pub totals: Totals,
    // A save has the rest further on, and one in the older layout lacks it.
    #[serde(skip)]
    pub tuning: Tuning,
    #[serde(skip)]
    pub under_way: Vec<UnderWay>,
    /// Where a drag began, and where it is now.
    #[serde(skip)]
    pub selection_box: Option<[Vec2; 2]>,
}

/// Something that a person has taken out of the arena's hands.
#[derive(Clone, Copy)]
pub enum Held<'a> {
    Global(&'a str),
    Piece(&'a str),
    Clear,
}

impl Held<'_> {
    /// No param has a space in its name.
    fn key(self) -> String {
        match self {
            Self::Global(name) => format!("global {name}"),
            Self::Piece(name) => format!("piece {name}"),
            Self::Clear => "is clear".to_owned(),
        }
    }
}

/// What stands in for the arena's own params, and for whatever is [`Held`].
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tuning {
    pub preset: Option<String>,
    pub overrides: BTreeMap<String, f32>,
}

impl Tuning {
    pub fn held(&self, what: Held<'_>) -> Option<f32> {
        if self.overrides.is_empty() { None } else { self.overrides.get(&what.key()).copied() }
    }

    pub fn hold(&mut self, what: Held<'_>, value: Option<f32>) {
        self.overrides.remove(&what.key());
        self.overrides.extend(value.map(|value| (what.key(), value)));
    }

    pub fn value(&self, setup: &Setup, index: usize) -> f32 {
        let param = &setup.params[index];
        let preset = setup.presets.iter().filter(|(name, _)| Some(name) == self.preset.as_ref()).flat_map(|it| &it.1);
        self.overrides
            .get(&param.name)
            .or(preset.filter(|it| it.0 == index).map(|it| &it.1).next())
            .map_or(param.value, |it| *it)
    }
}

/// An effect that takes time.
#[derive(Clone, Serialize, Deserialize)]
pub struct UnderWay {
    pub effect: String,
    pub due: u64,
    pub own: u64,
    pub target: Option<u64>,
    pub point: Option<Vec2>,
    pub direction: Option<Vec2>,
    pub cause: Cause,
}

/// What an effect knows of the action that set it off.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Cause {
    pub values: Vec<(String, Value)>,
    /// The action and the attempt, if a bot waits for the outcome.
    pub attempt: Option<(String, u32)>,
}

impl Cause {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.values.iter().find(|it| it.0 == name).map(|it| &it.1)
    }

    pub fn point(&self, name: &str) -> Option<Vec2> {
        if let Value::Vector(point) = *self.get(name)? { Some(point.into()) } else { None }
    }
}

/// Keeps one spawn's members coming.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Spawner {
    pub wanted: u32,
    pub alive: u32,
    /// The tick at which each absent member is due.
    pub waiting: BTreeSet<(u64, u32)>,
}

/// A round or a wave.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Stage {
    pub number: u32,
    pub began: u64,
    /// Set once it is over.
    pub next_at: Option<u64>,
}

impl Stage {
    pub fn begin_next(&mut self, tick: u64) {
        *self = Self { number: self.number.saturating_add(1), began: tick, next_at: None };
    }
}

/// How play stands in a ball game.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Possession {
    pub holder: Option<u64>,
    pub held_since: u64,
    pub throw: Option<Throw>,
    /// Nobody moves before this tick.
    pub kick_off_at: u64,
    /// The place that the ball has stayed near, and since when.
    pub rest: (Vec2, u64),
    /// When each player who has tackled can do so again.
    pub tackle_ready_at: BTreeMap<u64, u64>,
}

/// The last time that the ball left someone's hands.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Throw {
    pub by: u64,
    pub team: u16,
    pub tick: u64,
    pub is_pass: bool,
    pub off_wall: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Totals {
    /// One for each of the arena's behaviours.
    pub behaviours: Vec<BehaviourStats>,
    pub score: BTreeMap<u16, f64>,
    /// One for each line of the arena's scoreboard.
    pub scoreboard: Vec<f32>,
    pub effects: BTreeMap<String, u64>,
    pub counters: BTreeMap<String, f64>,
}

impl State {
    pub fn new(setup: &Setup, seed: u64, behaviours: Vec<BehaviourId>) -> Self {
        Self {
            seed,
            tick: 0,
            epoch: (0, 0.0),
            hash: seed,
            run_hash: 0,
            random: Random(super::random::mix(seed, 0)),
            last_id: 0,
            totals: Totals { behaviours: vec![BehaviourStats::default(); behaviours.len()], ..Totals::default() },
            behaviours,
            bodies: Bodies::new(&setup.kinds),
            terrain: Terrain { edge: setup.edge, obstacles: Vec::new() },
            spawners: vec![Spawner::default(); setup.spawns.len()],
            player: None,
            buttons: 0,
            round: Stage::default(),
            wave: Stage::default(),
            ball: Possession::default(),
            flashes: Vec::new(),
            tuning: Tuning::default(),
            under_way: Vec::new(),
            selection_box: None,
        }
    }

    pub fn time(&self, setup: &Setup) -> f64 {
        self.epoch.1 + (self.tick - self.epoch.0) as f64 / f64::from(setup.tick_rate)
    }

    pub fn round_time(&self, setup: &Setup) -> f32 {
        (self.tick - self.round.began) as f32 / setup.tick_rate as f32
    }
}
