//! The statistics of one run, of the sandbox or of any game, with a map of where it happened.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use glam::Vec2;
use tropism::{Bounds, Wall};
use tropism_sandbox::{Arena, PlayerInput, Scene, Stats};
use web_time::Instant;

use super::bots::Bots;
use super::{Measure, Trial, statistics};
use crate::session::{Timeline, read_recording};

/// Cells along the longer side of the map.
const CELLS: f32 = 64.0;

/// Where the bots of one behaviour were.
#[derive(Clone, Default)]
pub struct Footprints {
    /// Row by row.
    pub seconds: Vec<f32>,
    pub deaths: Vec<[f32; 2]>,
}

#[derive(Clone, Copy)]
pub struct MapGrid {
    pub corner: Vec2,
    pub cell: f32,
    pub size: [usize; 2],
}

impl MapGrid {
    pub fn over(bounds: Bounds) -> Self {
        let [min, max] = bounds.corners().map(Vec2::from);
        let cell = ((max - min).max_element() / CELLS).max(f32::MIN_POSITIVE);
        Self {
            corner: min,
            cell,
            size: ((max - min) / cell).to_array().map(|cells| cells.ceil().clamp(1.0, CELLS) as usize),
        }
    }

    /// A place beyond the edge counts at the edge.
    fn index(&self, position: [f32; 2]) -> usize {
        let [column, row] = ((Vec2::from(position) - self.corner) / self.cell).to_array().map(|it| it as usize);
        row.min(self.size[1] - 1) * self.size[0] + column.min(self.size[0] - 1)
    }
}

/// A bot as it was last seen.
struct Sighting {
    behaviour: String,
    position: [f32; 2],
    state: Option<String>,
}

pub struct Survey {
    pub grid: MapGrid,
    pub walls: Vec<Wall>,
    /// By behaviour.
    pub footprints: BTreeMap<String, Footprints>,
    pub stats: Stats,
    arena: Arena,
    is_of_game: bool,
    measures: Vec<Measure>,
    bots: BTreeMap<u64, Sighting>,
}

impl Survey {
    /// Starts from the game as it stands. Show it each later tick in turn.
    pub(super) fn new(sandbox: &Scene, measures: &[String]) -> Result<Self, String> {
        let mut measures = measures.iter().map(|text| Measure::parse(text)).collect::<Result<Vec<_>, _>>()?;
        measures.iter_mut().try_for_each(|measure| measure.prepare(Bots::of(sandbox)))?;
        let mut survey = Self {
            grid: MapGrid::over(sandbox.full_bounds()),
            walls: walls_of(sandbox),
            footprints: BTreeMap::new(),
            stats: if sandbox.is_of_game() { Stats::default() } else { sandbox.stats() },
            arena: sandbox.arena().clone(),
            is_of_game: sandbox.is_of_game(),
            measures,
            bots: BTreeMap::new(),
        };
        survey.follow_bots(sandbox, 0.0);
        Ok(survey)
    }

    pub fn of_trial(trial: &Trial, seed: u64) -> Result<Self, String> {
        let mut sandbox = trial.start(seed, &[]);
        let mut survey = Self { measures: trial.measures().to_vec(), ..Self::new(&sandbox, &[])? };
        for _ in 0..trial.ticks() {
            sandbox.step(&PlayerInput::default());
            survey.observe(&sandbox);
        }
        Ok(survey)
    }

    /// With a warning if the recording is damaged.
    pub fn of_recording(path: &Path, measures: &[String]) -> Result<(Self, Option<String>), String> {
        let (recording, warning) = read_recording(path)?;
        let mut timeline = Timeline::of_recording("recording", recording)?;
        let soon = || Instant::now() + Duration::from_secs(1);
        while timeline.work(soon())? {}
        let mut survey = Self::new(timeline.scene(), measures)?;
        let mut scan = timeline.scan(timeline.ticks().start + 1..timeline.ticks().end + 1);
        while !scan.advance(&timeline, soon(), |sandbox| {
            survey.observe(sandbox);
            ControlFlow::Continue(())
        }) {}
        Ok((survey, warning))
    }

    pub(super) fn observe(&mut self, sandbox: &Scene) {
        self.measures.iter_mut().for_each(|measure| measure.observe(Bots::of(sandbox)));
        self.arena = sandbox.arena().clone();
        let before = (!self.is_of_game).then(|| std::mem::replace(&mut self.stats, sandbox.stats()));
        let deaths = |stats: &Stats, name: &str| stats.behaviours.get(name).map_or(0, |own| own.deaths);
        for Sighting { behaviour, position, .. } in self.follow_bots(sandbox, sandbox.dt()) {
            match &before {
                // The end of a round also takes bots away.
                Some(before) if deaths(before, &behaviour) == deaths(&self.stats, &behaviour) => continue,
                Some(_) => {}
                None => self.stats.behaviours.entry(behaviour.clone()).or_default().deaths += 1,
            }
            self.footprints.entry(behaviour).or_default().deaths.push(position);
        }
    }

    /// Counts a step of `dt` seconds. Gives the bots that have gone.
    fn follow_bots(&mut self, sandbox: &Scene, dt: f32) -> Vec<Sighting> {
        let (world, mut gone) = (sandbox.world(), std::mem::take(&mut self.bots));
        for intent in world.intents() {
            let (Some(behaviour), Some(entity)) = (world.behaviour(intent.behaviour()), world.entity(intent.id()))
            else {
                continue;
            };
            let (name, last) = (self.arena.name_in_stats(behaviour).to_owned(), gone.remove(&intent.id()));
            let seconds = &mut self.footprints.entry(name.clone()).or_default().seconds;
            seconds.resize(self.grid.size[0] * self.grid.size[1], 0.0);
            seconds[self.grid.index(entity.position)] += dt;
            // The sandbox keeps its own totals. Another game's are counted here.
            if self.is_of_game {
                let own = self.stats.behaviours.entry(name.clone()).or_default();
                own.spawns += u64::from(last.is_none());
                if let Some(last) = last {
                    own.seconds_alive += f64::from(dt);
                    own.switches += u64::from(last.state.is_some() && last.state.as_deref() != intent.state());
                    intent
                        .state()
                        .inspect(|&state| *own.seconds_in_state.entry(state.to_owned()).or_default() += f64::from(dt));
                    intent.actions().for_each(|action| *own.actions.entry(action.name().to_owned()).or_default() += 1);
                }
                own.mean_life = own.seconds_alive / own.spawns.max(1) as f64;
            }
            let sighting =
                Sighting { behaviour: name, position: entity.position, state: intent.state().map(str::to_owned) };
            self.bots.insert(intent.id(), sighting);
        }
        self.stats.seconds += if self.is_of_game { f64::from(dt) } else { 0.0 };
        gone.into_values().collect()
    }

    /// Of another game, only what its bots did is known: not the score, nor who killed whom.
    pub fn is_of_game(&self) -> bool {
        self.is_of_game
    }

    pub fn statistics(&self) -> Vec<(String, Option<f64>)> {
        let mut named = statistics::named(&self.arena, &self.stats, &self.measures);
        named.retain(|(name, _)| !self.is_of_game || !(name.starts_with("score.") || name.ends_with(".kills")));
        named
    }

    pub fn measured(&self) -> impl Iterator<Item = (&str, Option<f64>)> {
        self.measures.iter().map(|measure| (measure.name.as_str(), measure.value()))
    }

    /// Of one behaviour, or of all.
    pub fn map(&self, behaviour: Option<&str>) -> Footprints {
        let mut sum = Footprints { seconds: vec![0.0; self.grid.size[0] * self.grid.size[1]], deaths: Vec::new() };
        for (_, own) in self.footprints.iter().filter(|(name, _)| behaviour.is_none_or(|meant| meant == *name)) {
            sum.seconds.iter_mut().zip(&own.seconds).for_each(|(sum, own)| *sum += own);
            sum.deaths.extend(&own.deaths);
        }
        sum
    }
}

impl Footprints {
    /// From 0 to 1 for each cell. By the square root, so that one camper does not hide everyone else.
    pub fn shades(&self) -> Vec<f32> {
        let most = self.seconds.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        self.seconds.iter().map(|seconds| (seconds / most).sqrt()).collect()
    }
}

/// The outline of all that blocks walking.
pub fn walls_of(sandbox: &Scene) -> Vec<Wall> {
    let ([min, max], mut walls) = (sandbox.full_bounds().corners().map(Vec2::from), Vec::new());
    let middle = [min.midpoint(max).into(); 2];
    sandbox
        .world()
        .ground()
        .walls_near(middle, min.distance(max), tropism::level::Blocks::WALKING, |_, wall| walls.push(wall));
    walls
}
