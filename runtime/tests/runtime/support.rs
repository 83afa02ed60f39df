use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

use glam::Vec2;
use tropism::trace::Explanation;
use tropism::{Behaviour, BehaviourId, Problems, Spawn, Value, World};

pub const DT: f32 = 1.0 / 60.0;

pub fn try_behaviour(body: &str) -> Result<Behaviour, Problems> {
    Behaviour::parse("bot.ron", &format!("Behaviour({body})"))
}

#[track_caller]
pub fn behaviour(body: &str) -> Behaviour {
    try_behaviour(body).unwrap_or_else(|problems| panic!("{problems}"))
}

/// Loads the first of some files.
pub fn family(files: &[(&str, &str)]) -> Result<Behaviour, Problems> {
    let map: BTreeMap<String, String> = files.iter().map(|&(path, text)| (path.into(), text.into())).collect();
    Behaviour::load_from(&map, files[0].0)
}

/// The least that a game does: bots take their intent's velocity, and everything moves.
#[derive(Clone)]
pub struct Game {
    pub world: World,
    pub behaviour: BehaviourId,
    pub dt: f32,
}

impl Game {
    /// With no entities.
    #[track_caller]
    pub fn empty(body: &str) -> Self {
        let mut world = World::new(1);
        Self { behaviour: world.add_behaviour(&behaviour(body)), world, dt: DT }
    }

    /// With bot 1 at the origin.
    #[track_caller]
    pub fn new(body: &str) -> Self {
        let mut game = Self::empty(body);
        game.bot(1, [0.0, 0.0]);
        game
    }

    pub fn bot(&mut self, id: u64, position: [f32; 2]) {
        let behaviour = Some(self.behaviour);
        self.spawn(id, Spawn { tags: &["bot"], position, behaviour, ..Spawn::default() }).unwrap();
    }

    pub fn thing(&mut self, id: u64, tag: &str, position: [f32; 2]) {
        self.spawn(id, Spawn { tags: &[tag], position, ..Spawn::default() }).unwrap();
    }

    pub fn place(&mut self, id: u64, position: [f32; 2]) {
        self.set_motion(id, position, [0.0; 2]).unwrap();
    }

    pub fn set(&mut self, id: u64, name: &str, value: impl Into<Value>) {
        let attribute = self.attribute(name);
        self.set_attribute(id, attribute, value).unwrap();
    }

    pub fn advance(&mut self) {
        self.world.step(self.dt).unwrap();
        let moves: Vec<_> = self.entities().map(|entity| (entity.id, entity.position, entity.velocity)).collect();
        for (id, position, velocity) in moves {
            let velocity = self.intent(id).map_or(velocity, |intent| intent.velocity());
            let position = Vec2::from(position) + Vec2::from(velocity) * self.dt;
            self.set_motion(id, position.into(), velocity).unwrap();
        }
    }

    pub fn run(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| self.advance());
    }

    /// What `read` gives after each step.
    pub fn watch<T>(&mut self, ticks: usize, mut read: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let step = |_| {
            self.advance();
            read(self)
        };
        (0..ticks).map(step).collect()
    }

    /// The steps, counted from this one, after which something holds.
    pub fn ticks_when(&mut self, ticks: usize, holds: impl FnMut(&mut Self) -> bool) -> Vec<usize> {
        self.watch(ticks, holds).into_iter().zip(0..).filter(|&(holds, _)| holds).map(|(_, tick)| tick).collect()
    }

    /// Each stretch of bot 1's states, with its length in steps.
    pub fn stretches(&mut self, ticks: usize) -> String {
        let states = self.watch(ticks, |game| game.state(1));
        let stretches: Vec<_> = states.chunk_by(|a, b| a == b).map(|run| format!("{} {}", run[0], run.len())).collect();
        stretches.join(", ")
    }

    pub fn at(&self, id: u64) -> Vec2 {
        self.entity(id).unwrap().position.into()
    }

    pub fn velocity(&self, id: u64) -> Vec2 {
        self.intent(id).unwrap().velocity().into()
    }

    pub fn state(&self, id: u64) -> String {
        self.intent(id).unwrap().state().unwrap_or("none").to_owned()
    }

    pub fn fired(&self, id: u64) -> Vec<String> {
        self.intent(id).unwrap().actions().map(|action| action.name().to_owned()).collect()
    }

    pub fn target(&self, id: u64) -> Option<u64> {
        self.intent(id).unwrap().target("target").entity()
    }

    /// Of bot 1's next step.
    pub fn why(&self) -> Explanation {
        self.explain(1, self.dt).unwrap()
    }

    /// A value or a memory of bot 1 in its next step.
    #[track_caller]
    pub fn value(&self, name: &str) -> Value {
        let Explanation { values, memory, .. } = self.why();
        let values = values.into_iter().map(|value| (value.name, value.value));
        let mut all = values.chain(memory.into_iter().map(|memory| (memory.name, memory.value)));
        all.find(|(other, _)| other == name).expect("no such value").1
    }

    #[track_caller]
    pub fn number(&self, name: &str) -> f32 {
        self.value(name).number().expect("not a number")
    }

    /// The entities that one of a bot's senses holds in its next step.
    pub fn sensed(&self, id: u64, name: &str) -> Vec<u64> {
        let sense = self.explain(id, self.dt).unwrap().senses.into_iter().find(|sense| sense.name == name).unwrap();
        sense.held.iter().filter_map(|found| found.value.entity()).collect()
    }
}

impl Deref for Game {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Game {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

pub fn scattered(random: &mut fastrand::Rng, side: f32) -> [f32; 2] {
    [(random.f32() - 0.5) * side, (random.f32() - 0.5) * side]
}
