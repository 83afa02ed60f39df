use tropism::level::Piece;
use tropism::record::RunHash;
use tropism::{Behaviour, Bounds, Wall, World};
use tropism_text::did_you_mean;

use crate::game::{self, Body, Cache, Game, State};
use crate::{Arena, BehaviourStats, BodyView, Error, Flash, PlayerInput, Route, Stats, mirror, rules};

/// A running game.
///
/// Between calls, [`Sandbox::world`] holds every input of the next step, so explaining a bot
/// there tells exactly what the next [`Sandbox::step`] will decide.
#[derive(Clone)]
pub struct Sandbox {
    arena: Arena,
    world: World,
    state: State,
    cache: Cache,
    /// The length of the next step, if it only mirrors another game.
    mirrored_dt: Option<f32>,
}

impl Sandbox {
    /// Sets the arena up at tick 0.
    pub fn new(arena: &Arena, seed: u64) -> Self {
        let mut world = World::new(seed);
        let behaviours = arena.behaviours().iter().map(|behaviour| world.add_behaviour(behaviour)).collect();
        let state = State::new(&arena.setup, seed, behaviours);
        let mut sandbox = Self::assemble(arena.clone(), world, state);
        rules::begin(&mut sandbox.game());
        sandbox
    }

    fn assemble(arena: Arena, mut world: World, state: State) -> Self {
        let cache = Cache::new(&arena.setup, &mut world);
        Self { arena, world, state, cache, mirrored_dt: None }
    }

    /// Another game's world, dressed so that it can be looked at like a sandbox: a kind for each
    /// behaviour and set of tags, and a body for each entity. Stepping it does nothing. `frame`
    /// stands in for bounds if the world has none.
    pub fn mirror(name: &str, world: World, dt: f32, frame: Bounds) -> Self {
        let (arena, state) = mirror::reflect(name, &world, dt, frame);
        Self { mirrored_dt: Some(dt), ..Self::assemble(arena, world, state) }
    }

    /// Whether it was made by [`Sandbox::mirror`].
    pub fn is_mirror(&self) -> bool {
        self.mirrored_dt.is_some()
    }

    fn game(&mut self) -> Game<'_> {
        Game::new(&self.arena.setup, &mut self.state, &mut self.world, &mut self.cache)
    }

    /// Lets the bots decide, carries out their intents and the rules, and tells the world.
    pub fn step(&mut self, input: &PlayerInput) {
        self.step_with(input, World::step);
    }

    /// The same step, with the bots deciding on the caller's rayon pool.
    #[cfg(feature = "parallel")]
    pub fn step_in_parallel(&mut self, input: &PlayerInput) {
        self.step_with(input, World::step_in_parallel);
    }

    fn step_with(&mut self, input: &PlayerInput, decide: fn(&mut World, f32) -> Result<(), tropism::Error>) {
        if !self.is_mirror() {
            rules::step(&mut self.game(), input, decide);
        }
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
        self.mirrored_dt.unwrap_or(self.arena.dt())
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

    /// A hash of the intents alone, which a replay of the run's recording also gives.
    pub fn run_hash(&self) -> RunHash {
        RunHash(self.state.run_hash)
    }

    /// The runtime's side of the game.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// For params, muting and recording. The sandbox does not notice entities changed here.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Swaps in the behaviour with the same path; its bots keep their memory. False if the arena
    /// does not use it.
    pub fn reload_behaviour(&mut self, behaviour: &Behaviour) -> bool {
        let Some(index) = self.arena.index_of(behaviour.path()) else { return false };
        self.world.reload(self.state.behaviours[index], behaviour).is_ok() && self.arena.replace_behaviour(behaviour)
    }

    /// Carries the running game over to an edited arena, matching kinds, spawns, attributes and
    /// effects by name. Bots keep their memory. Behaviours whose text differs are reloaded.
    pub fn reload_arena(&mut self, arena: &Arena) {
        let old = std::mem::replace(&mut self.arena, arena.clone());
        self.cache = Cache::new(&arena.setup, &mut self.world);
        let game = &mut self.game();
        game::migrate(game, &old, arena);
        rules::resume(game, &old.setup);
    }

    /// Sets a param of one behaviour (`grazer.threat_weight`), or of all that have it
    /// (`threat_weight`). A kind's own `params` still come first.
    pub fn set_param(&mut self, name: &str, value: f32) -> Result<(), Error> {
        let (mut known, mut found) = (Vec::new(), false);
        for (behaviour, &id) in self.arena.behaviours().iter().zip(&self.state.behaviours) {
            for param in behaviour.params() {
                let (plain, qualified) = (param.name.to_string(), format!("{}.{}", behaviour.name(), param.name));
                if name == plain || name == qualified {
                    self.world.set_param(id, &plain, value)?;
                    found = true;
                }
                known.push(if name.contains('.') { qualified } else { plain });
            }
        }
        if found {
            return Ok(());
        }
        known.sort();
        known.dedup();
        Err(Error::UnknownParam { name: name.to_owned(), hint: did_you_mean(name, known.iter().map(String::as_str)) })
    }

    /// The whole game, behaviours included, but not the arena.
    pub fn save(&self) -> Vec<u8> {
        game::save(&self.arena.setup, &self.state, &self.world)
    }

    /// Continues a saved game bit for bit, with the behaviours that it was running. `arena` must
    /// have the text that was in force; follow with [`Sandbox::reload_arena`] to try another.
    pub fn restore(arena: &Arena, bytes: &[u8]) -> Result<Self, Error> {
        let (state, world) = game::restore(&arena.setup, arena.behaviours(), bytes)?;
        let mut arena = arena.clone();
        for &id in &state.behaviours {
            arena.replace_behaviour(world.behaviour(id).ok_or(Error::DamagedSave)?);
        }
        Ok(Self::assemble(arena, world, state))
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
