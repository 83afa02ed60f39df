use tropism::record::RunHash;
use tropism::{Behaviour, World};
use tropism_text::did_you_mean;

use crate::game::{self, Cache, Game, State};
use crate::{Arena, Error, PlayerInput, Poke, Scene, rules};

/// A running game.
///
/// Between calls, [`Scene::world`] holds every input of the next step, so explaining a bot
/// there tells exactly what the next [`Sandbox::step`] will decide.
#[derive(Clone)]
pub struct Sandbox {
    scene: Scene,
    cache: Cache,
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
        Self { scene: Scene { arena, world, state, games_dt: None }, cache }
    }

    fn game(&mut self) -> Game<'_> {
        Game::new(&self.scene.arena.setup, &mut self.scene.state, &mut self.scene.world, &mut self.cache)
    }

    /// Lets the bots decide, carries out their intents and the rules, and tells the world.
    pub fn step(&mut self, input: &PlayerInput) {
        rules::step(&mut self.game(), input, World::step);
    }

    /// The same step, with the bots deciding on the caller's rayon pool.
    #[cfg(feature = "parallel")]
    pub fn step_in_parallel(&mut self, input: &PlayerInput) {
        rules::step(&mut self.game(), input, World::step_in_parallel);
    }

    /// A hash of the intents alone, which a replay of the run's recording also gives.
    pub fn run_hash(&self) -> RunHash {
        RunHash(self.scene.state.run_hash)
    }

    /// Changes the game between two steps.
    pub fn poke(&mut self, poke: &Poke) -> Result<(), Error> {
        rules::poke(&mut self.game(), poke)
    }

    /// For params, muting and recording. The sandbox does not notice entities changed here.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.scene.world
    }

    /// Swaps in the behaviour with the same path; its bots keep their memory. False if the arena
    /// does not use it.
    pub fn reload_behaviour(&mut self, behaviour: &Behaviour) -> bool {
        let Some(index) = self.scene.arena.index_of(behaviour.path()) else { return false };
        self.scene.world.reload(self.scene.state.behaviours[index], behaviour).is_ok()
            && self.scene.arena.replace_behaviour(behaviour)
    }

    /// Carries the running game over to an edited arena, matching kinds, spawns, attributes and
    /// effects by name. Bots keep their memory. Behaviours whose text differs are reloaded.
    pub fn reload_arena(&mut self, arena: &Arena) {
        let old = std::mem::replace(&mut self.scene.arena, arena.clone());
        self.cache = Cache::new(&arena.setup, &mut self.scene.world);
        let game = &mut self.game();
        game::migrate(game, &old, arena);
        rules::resume(game, &old.setup);
    }

    /// Sets a param of one behaviour (`grazer.threat_weight`), or of the arena and all behaviours that have it
    /// (`threat_weight`). A kind's own `params` still come first. At tick 0, one of the arena's sets it up afresh.
    pub fn set_param(&mut self, name: &str, value: f32) -> Result<(), Error> {
        let (mut known, mut found) = (Vec::new(), false);
        for (behaviour, &id) in self.scene.arena.behaviours().iter().zip(&self.scene.state.behaviours) {
            for param in behaviour.params() {
                let (plain, qualified) = (param.name.to_string(), format!("{}.{}", behaviour.name(), param.name));
                if name == plain || name == qualified {
                    self.scene.world.set_param(id, &plain, value)?;
                    found = true;
                }
                known.extend(
                    name.contains('.')
                        .then_some(qualified)
                        .into_iter()
                        .chain((name.contains('.') == plain.contains('.')).then_some(plain)),
                );
            }
        }
        for param in self.scene.arena.clone().params() {
            let is_in = |(path, _): (&str, &str)| {
                path.rsplit('/').next().and_then(|it| it.strip_suffix("ron")) == name.strip_suffix(&param.name)
            };
            if name == param.name || name.ends_with(&param.name) && self.scene.arena.sources().any(is_in) {
                self.scene.state.tuning.overrides.insert(param.name.clone(), value);
                self.begin_again_if_unplayed();
                found = true;
            }
            known.push(param.name.clone());
        }
        if found {
            return Ok(());
        }
        known.sort();
        known.dedup();
        Err(Error::UnknownParam { name: name.to_owned(), hint: did_you_mean(name, known.iter().map(String::as_str)) })
    }

    /// Switches the arena and every behaviour to a preset, or with `None`, back to their own params. At tick 0 it sets the
    /// arena up afresh.
    pub fn set_preset(&mut self, name: Option<&str>) -> Result<(), Error> {
        let known = self.scene.arena.presets();
        if let Some(name) = name.filter(|name| !known.contains(name)) {
            return Err(Error::UnknownPreset { name: name.to_owned(), hint: did_you_mean(name, known) });
        }
        let is_of_bots =
            |name: &&str| self.scene.arena.behaviours().iter().flat_map(Behaviour::presets).any(|it| it == *name);
        self.scene.world.set_preset(name.filter(is_of_bots))?;
        self.scene.state.tuning.preset = name.map(str::to_owned);
        self.begin_again_if_unplayed();
        Ok(())
    }

    /// Params may say how many there are of what. The world stays, with its own params and its recording.
    fn begin_again_if_unplayed(&mut self) {
        let Scene { arena, world, state, .. } = &mut self.scene;
        if state.tick > 0 || arena.params().is_empty() {
            return;
        }
        (1..=state.last_id).for_each(|id| _ = world.despawn(id));
        let fresh = State::new(&arena.setup, state.seed, state.behaviours.clone());
        *state = State { tuning: state.tuning.clone(), terrain: state.terrain.clone(), ..fresh };
        self.cache = Cache::new(&arena.setup, world);
        rules::begin(&mut self.game());
    }

    /// The whole game, behaviours included, but not the arena.
    pub fn save(&self) -> Vec<u8> {
        game::save(&self.scene.arena.setup, &self.scene.state, &self.scene.world)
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
}

impl std::ops::Deref for Sandbox {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        &self.scene
    }
}
