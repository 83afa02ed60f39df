use tropism::level::Piece;
use tropism::{Bounds, Wall, World};

use crate::game::{self, Body, State};
use crate::{Arena, BehaviourStats, BodyView, Flash, Route, Stats, mirror, rules};

/// A game between two steps, to be looked at: the sandbox's, or any other's. It cannot be stepped.
#[derive(Clone)]
pub struct Scene {
    pub(crate) arena: Arena,
    pub(crate) world: World,
    pub(crate) state: State,
    /// The length of the next step, if it is of another game.
    pub(crate) games_dt: Option<f32>,
}

impl Scene {
    /// With a kind for each behaviour and set of tags, and a body for each entity. `frame` stands in for bounds if the
    /// world has none.
    pub fn of_game(name: &str, world: World, dt: f32, frame: Bounds) -> Self {
        let (arena, state) = mirror::reflect(name, &world, dt, frame);
        Self { arena, world, state, games_dt: Some(dt) }
    }

    /// Whether it is not the sandbox's, and so has no seed, rules or statistics.
    pub fn is_of_game(&self) -> bool {
        self.games_dt.is_some()
    }

    /// The arena in force, with any reloaded behaviours.
    pub fn arena(&self) -> &Arena {
        &self.arena
    }

    /// The seed that the run began with.
    pub fn seed(&self) -> u64 {
        self.state.seed
    }

    /// The seconds in one step.
    pub fn dt(&self) -> f32 {
        self.games_dt.unwrap_or(self.arena.dt())
    }

    /// How many steps have been taken.
    pub fn tick(&self) -> u64 {
        self.state.tick
    }

    /// Simulated seconds.
    pub fn time(&self) -> f64 {
        self.state.time(&self.arena.setup)
    }

    /// A hash of every intent, position and attribute in the run so far.
    pub fn hash(&self) -> u64 {
        self.state.hash
    }

    /// The one that was last set.
    pub fn preset(&self) -> Option<&str> {
        self.state.tuning.preset.as_deref().or(self.world.preset())
    }

    /// Each of the arena's own params, with the value in force.
    pub fn params(&self) -> impl Iterator<Item = (&tropism::Param, f32)> {
        self.arena
            .params()
            .iter()
            .enumerate()
            .map(|(index, param)| (param, self.state.tuning.value(&self.arena.setup, index)))
    }

    /// The runtime's side of the game.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Everything in the arena, kind by kind in the order written, which is the order to draw in.
    pub fn bodies(&self) -> impl Iterator<Item = BodyView<'_>> {
        (0..self.arena.setup.kinds.len()).flat_map(|kind| self.bodies_of(kind))
    }

    /// `None` once it is gone.
    pub fn body(&self, id: u64) -> Option<BodyView<'_>> {
        let handle = self.state.bodies.find(id)?;
        Some(self.view(handle.kind(), &self.state.bodies[handle]))
    }

    /// The body that a person can take over, while it lives.
    pub fn player(&self) -> Option<BodyView<'_>> {
        self.body(self.state.player?)
    }

    /// The bot to select when none is: the oldest of the arena's `watch` kind, or else of all.
    pub fn watched(&self) -> Option<BodyView<'_>> {
        let preferred = self.arena.setup.watch.and_then(|kind| self.bodies_of(kind).min_by_key(BodyView::id));
        preferred.or_else(|| self.bodies().filter(BodyView::is_bot).min_by_key(BodyView::id))
    }

    fn bodies_of(&self, kind: usize) -> impl Iterator<Item = BodyView<'_>> {
        self.state.bodies.of(kind).iter().map(move |body| self.view(kind, body))
    }

    fn view<'a>(&'a self, kind: usize, body: &'a Body) -> BodyView<'a> {
        BodyView { body, kind: &self.arena.setup.kinds[kind], setup: &self.arena.setup, state: &self.state }
    }

    /// The edge of the arena now.
    pub fn bounds(&self) -> Bounds {
        self.state.terrain.edge.into()
    }

    /// The edge before any shrinking, for a camera to frame.
    pub fn full_bounds(&self) -> Bounds {
        self.arena.setup.edge.into()
    }

    /// Straight walls, as capsules.
    pub fn walls(&self) -> impl Iterator<Item = Wall> {
        self.arena.setup.walls.iter().filter(|wall| wall.from != wall.to).map(|&wall| wall.into())
    }

    /// The centre and radius of each round obstacle that is not a body.
    pub fn obstacles(&self) -> impl Iterator<Item = ([f32; 2], f32)> {
        self.arena.setup.walls.iter().filter(|wall| wall.from == wall.to).map(|wall| (wall.from.into(), wall.radius))
    }

    /// The pieces that have names, as they are now, but for those that stand for bodies.
    pub fn named_pieces(&self) -> impl Iterator<Item = &Piece> {
        self.world.level().named.iter().filter(|piece| !game::is_obstacle_body(piece))
    }

    /// Whether a poke has taken a piece out of the hands of its `when`.
    pub fn is_held(&self, piece: &str) -> bool {
        self.state.tuning.held(crate::game::Held::Piece(piece)).is_some()
    }

    /// The name and outline of each zone, and its corners if it is a polygon within that.
    pub fn zones(&self) -> impl Iterator<Item = (&str, Bounds, &[[f32; 2]])> {
        self.arena.setup.zones.iter().map(|zone| (zone.name.as_str(), zone.edge.into(), &zone.corners[..]))
    }

    /// The arena's named paths.
    pub fn routes(&self) -> &[Route] {
        &self.arena.setup.routes
    }

    /// Marks for what happened in the last moments.
    pub fn flashes(&self) -> &[Flash] {
        &self.state.flashes
    }

    /// Two opposite corners of the box that a person is dragging, to select with.
    pub fn selection_box(&self) -> Option<[[f32; 2]; 2]> {
        self.state.selection_box.map(|corners| corners.map(Into::into))
    }

    /// A few lines on how the game stands.
    pub fn hud(&self) -> Vec<String> {
        rules::hud(&self.arena.setup, &self.state)
    }

    /// Totals since tick 0.
    pub fn stats(&self) -> Stats {
        let totals = &self.state.totals;
        let named = self.arena.setup.scoreboard.iter().zip(&totals.scoreboard);
        let mut stats = Stats {
            seconds: self.time(),
            score: totals.score.clone(),
            scoreboard: named.map(|((name, _), &points)| (name.clone(), points.into())).collect(),
            effects: totals.effects.clone(),
            counters: totals.counters.clone(),
            ..Stats::default()
        };
        if let Some(checks) = stats.counters.get(rules::COLLISION_CHECKS).filter(|_| self.tick() > 0) {
            stats.counters.insert("collision_checks_per_tick".to_owned(), checks / self.tick() as f64);
        }
        for (behaviour, tally) in self.arena.behaviours().iter().zip(&totals.behaviours) {
            let name = self.arena.name_in_stats(behaviour);
            let mean_life = tally.seconds_alive / tally.spawns.max(1) as f64;
            stats.behaviours.insert(name.to_owned(), BehaviourStats { mean_life, ..tally.clone() });
        }
        stats
    }
}
