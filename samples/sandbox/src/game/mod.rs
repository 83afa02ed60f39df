//! The state of a game, and the few things that every rule does with it.

mod bodies;
mod body;
mod cache;
mod lifecycle;
mod migrate;
mod random;
mod report;
mod saving;
mod scope;
mod soundness;
mod state;

use glam::Vec2;
use tropism::World;

pub use bodies::Handle;
pub use body::{Attribute, Body, Buff, Origin, Shove};
pub use cache::Cache;
pub use lifecycle::Birth;
pub use migrate::migrate;
pub use report::is_obstacle_body;
pub use saving::{restore, save};
pub use scope::Scope;
pub use state::{Cause, Held, Possession, Stage, State, Throw, UnderWay};

use crate::format::{Kind, Setup};
use crate::{BehaviourStats, Flash, FlashShape, stats};

const MAX_FLASHES: usize = 512;
/// The bodies that searches may visit, and the steps that effects may take, in one tick.
const WORK_PER_TICK: u32 = 4_000_000;

/// Something that happened to a body, which its effects may answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum News {
    Hit,
    Hurt,
    Kill,
    Death,
}

/// A game during one step.
pub struct Game<'a> {
    pub setup: &'a Setup,
    pub state: &'a mut State,
    pub world: &'a mut World,
    pub cache: &'a mut Cache,
    /// What happened to whom, and the other party.
    pub news: Vec<(News, Handle, Option<Handle>)>,
    /// Of the effect that is happening.
    pub cause: Cause,
    dead: Vec<Handle>,
    work_left: u32,
    /// Apart from `work_left`, so that a busy tick cannot end a round by making a count come to 0.
    counting: scope::Counting,
}

impl<'a> Game<'a> {
    pub fn new(setup: &'a Setup, state: &'a mut State, world: &'a mut World, cache: &'a mut Cache) -> Self {
        let counting = scope::Counting { left: WORK_PER_TICK as usize, known: Default::default() };
        state.bodies.changed = None;
        Self {
            setup,
            state,
            world,
            cache,
            news: Vec::new(),
            cause: Cause::default(),
            dead: Vec::new(),
            work_left: WORK_PER_TICK,
            counting,
        }
    }

    pub fn kind(&self, handle: Handle) -> &'a Kind {
        &self.setup.kinds[handle.kind()]
    }

    /// Whether it is stopped by what blocks shots, rather than walking.
    pub fn flies(&self, handle: Handle) -> bool {
        self.kind(handle).hits.is_some()
    }

    /// The tick that is this many seconds away.
    pub fn after(&self, seconds: f32) -> u64 {
        self.state.tick + self.setup.ticks(seconds)
    }

    /// False once this tick's work is used up. The rest is skipped, the same way on every run.
    pub fn spend(&mut self, work: usize) -> bool {
        let had_some = self.work_left > 0;
        self.work_left = self.work_left.saturating_sub(work as u32);
        if had_some && self.work_left == 0 {
            self.count("ticks_over_budget", 1);
        }
        had_some
    }

    /// The living bodies of these kinds that a circle touches.
    pub fn touching(&mut self, kinds: impl Iterator<Item = usize>, center: Vec2, radius: f32) -> Vec<Handle> {
        self.find(kinds, center, radius, 1.0)
    }

    /// The living bodies of these kinds whose centres are in a circle.
    pub fn centred_within(&mut self, kinds: impl Iterator<Item = usize>, center: Vec2, radius: f32) -> Vec<Handle> {
        self.find(kinds, center, radius, 0.0)
    }

    /// `bulk` is how much of a body's own radius counts. Bodies are looked for where this tick's
    /// movement left them.
    fn find(&mut self, kinds: impl Iterator<Item = usize>, center: Vec2, radius: f32, bulk: f32) -> Vec<Handle> {
        let mut found = Vec::new();
        for kind in kinds {
            if !self.spend(1) {
                break;
            }
            let (index, mut visited) = (self.cache.index(kind), 0);
            let reach = radius + index.largest_radius * bulk;
            index.grid.around(center, reach).for_each(|(member, position)| {
                visited += 1;
                if position.distance_squared(center) < reach * reach {
                    let body = &self.state.bodies.of(kind)[member];
                    if !body.is_dead && body.position.distance(center) < radius + body.radius * bulk {
                        found.push(Handle::new(kind, member));
                    }
                }
            });
            self.spend(visited);
        }
        found
    }

    /// The nearest of these, with ties going to the oldest.
    pub fn nearest(&self, to: Vec2, among: impl IntoIterator<Item = Handle>) -> Option<Handle> {
        let rank = |&handle: &Handle| {
            let body = &self.state.bodies[handle];
            // The bits of a number that is not negative sort as the number does.
            (body.position.distance_squared(to).to_bits(), body.id)
        };
        among.into_iter().min_by_key(rank)
    }

    pub fn count(&mut self, counter: &str, amount: usize) {
        stats::add(&mut self.state.totals.counters, counter, amount as f64);
    }

    pub fn score(&mut self, team: u16, points: f32) {
        *self.state.totals.score.entry(team).or_default() += f64::from(points);
    }

    /// Puts a body's team among the scores, if the body can score.
    fn enrol(&mut self, handle: Handle) {
        if self.setup.scorers.contains(handle.kind()) {
            self.score(self.state.bodies[handle].team, 0.0);
        }
    }

    /// The totals of a body's behaviour, if it has one.
    pub fn tally(&mut self, handle: Handle) -> Option<&mut BehaviourStats> {
        self.kind(handle).behaviour.map(|index| &mut self.state.totals.behaviours[index])
    }

    pub fn flash(&mut self, cause: Handle, shape: FlashShape) {
        if self.state.flashes.len() < MAX_FLASHES {
            let colour = self.kind(cause).colour_in(self.state.bodies[cause].team);
            self.state.flashes.push(Flash { shape, colour, progress: 0.0 });
        }
    }

    /// The runtime only refuses the sandbox if its world was changed through `world_mut`. The game
    /// goes on, and the statistics show it.
    pub fn check(&mut self, result: Result<(), tropism::Error>) {
        if result.is_err() {
            self.count("runtime_errors", 1);
        }
    }
}
