//! The eight personalities of `behaviours/survival/`, and the same rules by hand.

use fastrand::Rng;
use glam::Vec2;
use tropism::{Attribute, Behaviour, Bounds, Spawn, World};

use crate::timing::{Timer, report};

const BOTS: usize = 50;
const SIZE: Vec2 = Vec2::new(1600.0, 1200.0);
const DT: f32 = 1.0 / 60.0;
const NAMES: [&str; 8] =
    ["berserker", "guardian", "scavenger", "hunter", "assassin", "predator", "trickster", "camper"];
const STATES: [&str; 4] = ["chase", "flee", "powerup", "wander"];
const PLAYER: usize = 0;

struct Fighter {
    position: Vec2,
    velocity: Vec2,
    hp: f32,
}

#[derive(Clone, Copy, Default)]
struct Answer {
    velocity: Vec2,
    uses_ability: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Leader,
    Hunter,
    Assassin,
    Predator,
    Trickster,
    Camper,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Chase,
    Flee,
    Powerup,
    Wander,
}

struct Bot {
    style: Style,
    weights: [f32; 3],
    ramp_time: f32,
    speed: f32,
    speed_gain: f32,
    prediction: f32,
    /// The assassin's reach, or the range of the predator's idea of company.
    range: f32,
    state: State,
    target: usize,
    drift: Vec2,
    next_decision: f32,
    next_lock: f32,
    next_drift: f32,
    ready: f32,
}

impl Bot {
    fn new(behaviour: &Behaviour) -> Self {
        let param = |name| crate::param(behaviour, name);
        Self {
            style: match behaviour.name() {
                "hunter" => Style::Hunter,
                "assassin" => Style::Assassin,
                "predator" => Style::Predator,
                "trickster" => Style::Trickster,
                "camper" => Style::Camper,
                _ => Style::Leader,
            },
            weights: ["chase_weight", "flee_weight", "powerup_weight"].map(param),
            ramp_time: param("ramp_time"),
            speed: param("speed"),
            speed_gain: param("speed_gain"),
            prediction: param("prediction"),
            range: param("attack_range") + param("isolation_range"),
            state: State::Wander,
            target: 0,
            drift: Vec2::X,
            next_decision: 0.0,
            next_lock: 0.0,
            next_drift: 0.0,
            ready: 0.0,
        }
    }

    /// Among fifty, looking at everyone is quicker than a grid.
    fn think(&mut self, own: usize, fighters: &[Fighter], powerups: &[Vec2], time: f32, random: &mut Rng) -> Answer {
        let (position, aggression) = (fighters[own].position, (time / self.ramp_time).min(1.0));
        let least = |key: &dyn Fn(usize) -> f32| {
            let keyed = (0..fighters.len())
                .filter(|&other| other != own)
                .map(|other| ((key(other), fighters[other].position.distance_squared(position)), other));
            keyed.reduce(|best, next| if next.0 < best.0 { next } else { best }).map_or(own, |(_, other)| other)
        };
        let nearest = || {
            let others = fighters.iter().enumerate().filter(|&(other, _)| other != own);
            let keyed = others.map(|(other, fighter)| (fighter.position.distance_squared(position), other));
            keyed.reduce(|best, next| if next.0 < best.0 { next } else { best }).map_or(own, |(_, other)| other)
        };
        if time >= self.next_decision {
            self.next_decision = time + 0.4 + 0.2 * random.f32() + 0.3 * random.f32();
            let ([chase, flee, powerup], hurt) = (self.weights, 1.0 - fighters[own].hp / 100.0);
            let weights = [
                (chase * (1.0 + aggression), State::Chase),
                (flee * hurt, State::Flee),
                (powerup * hurt, State::Powerup),
            ];
            self.state = weights
                .into_iter()
                .rev()
                .fold((1.0, State::Wander), |best, next| if next.0 >= best.0 { next } else { best })
                .1;
            let company = |of: usize| {
                let is_near = |&other: &usize| {
                    fighters[other].position.distance_squared(fighters[of].position) < self.range * self.range
                };
                (0..fighters.len()).filter(|&other| other != own && other != of).filter(is_near).count() as f32
            };
            self.target = match self.style {
                _ if self.state != State::Chase => self.target,
                Style::Hunter => self.target,
                Style::Assassin => least(&|other| fighters[other].hp),
                Style::Predator => least(&company),
                Style::Trickster => (own + random.usize(1..fighters.len())) % fighters.len(),
                Style::Leader | Style::Camper => nearest(),
            };
        }
        if self.style == Style::Hunter && self.state == State::Chase && time >= self.next_lock {
            self.next_lock = time + 0.2;
            self.target = if random.f32() < 0.4 { PLAYER } else { nearest() };
        }
        let (target, mut speed) = (&fighters[self.target], self.speed * (1.0 + self.speed_gain * aggression));
        let straight = target.position - position;
        let way = match (self.state, self.style) {
            (State::Chase, Style::Leader | Style::Hunter) => straight + target.velocity * self.prediction * 0.5,
            (State::Chase, Style::Assassin) => {
                speed *= if straight.length() < 2.0 * self.range { 1.3 } else { 1.0 };
                straight
            }
            (State::Chase, Style::Predator) => Vec2::from_angle(0.4 * (2.0 * time).sin()).rotate(straight),
            (State::Chase, Style::Trickster) => {
                Vec2::from_angle(0.3 * (5.0 * time).sin() + 1.2 * random.f32() - 0.6).rotate(straight)
            }
            (State::Chase, Style::Camper) => {
                let edges = [
                    -Vec2::X * position.x,
                    -Vec2::Y * position.y,
                    Vec2::X * (SIZE.x - position.x),
                    Vec2::Y * (SIZE.y - position.y),
                ];
                shortest(edges.into_iter())
            }
            (State::Flee, _) => position - fighters[nearest()].position,
            (State::Powerup, _) => shortest(powerups.iter().map(|&powerup| powerup - position)),
            (State::Wander, _) => {
                if time >= self.next_drift {
                    (self.drift, self.next_drift) = (crate::direction(random), time + 0.5 + random.f32());
                }
                let push = |gap: Vec2| (1.0 - gap / 80.0).clamp(Vec2::ZERO, Vec2::ONE);
                self.drift + 2.0 * (push(position) - push(SIZE - position))
            }
        };
        let uses_ability = self.state == State::Chase && time >= self.ready && random.f32() < 0.01 + 0.01 * aggression;
        if uses_ability {
            self.ready = time + 3.0 + 5.0 * random.f32();
        }
        Answer { velocity: way.normalize_or_zero() * speed, uses_ability }
    }
}

fn shortest(offsets: impl Iterator<Item = Vec2>) -> Vec2 {
    offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
}

fn think_with_tropism(world: &mut World, hp: Attribute, fighters: &[Fighter], answers: &mut [Answer]) {
    for (id, fighter) in (0..).zip(fighters) {
        world.set_motion(id, fighter.position.into(), fighter.velocity.into()).unwrap();
        world.set_attribute(id, hp, fighter.hp).unwrap();
    }
    world.step(DT).unwrap();
    for intent in world.intents() {
        answers[intent.id() as usize] =
            Answer { velocity: intent.velocity().into(), uses_ability: intent.actions().next().is_some() };
    }
}

/// The two draw different luck, so only their first decisions can be compared, and only the moves
/// that take none.
fn play(seed: u64, ticks: usize) -> [Timer; 2] {
    let (random, behaviours) =
        (&mut Rng::with_seed(seed), NAMES.map(|name| crate::behaviour(&format!("survival/{name}"))));
    let fighter = |_| Fighter {
        position: crate::point_in(random, SIZE),
        velocity: crate::direction(random) * 90.0,
        hp: 10.0 + 90.0 * random.f32(),
    };
    let mut fighters: Vec<Fighter> = (0..=BOTS).map(fighter).collect();
    let powerups: Vec<Vec2> = (0..6).map(|_| crate::point_in(random, SIZE)).collect();
    let mut bots: Vec<Bot> = (0..=BOTS).map(|id| Bot::new(&behaviours[id % 8])).collect();

    let mut world = World::new(seed);
    let (ids, hp) = (behaviours.each_ref().map(|behaviour| world.add_behaviour(behaviour)), world.attribute("hp"));
    world.set_bounds(Some(Bounds::Box { min: [0.0; 2], max: SIZE.into() })).unwrap();
    world.spawn(PLAYER as u64, Spawn { tags: &["fighter", "player"], ..Spawn::default() }).unwrap();
    (1..=BOTS).for_each(|id| {
        world.spawn(id as u64, Spawn { tags: &["fighter"], behaviour: Some(ids[id % 8]), ..Spawn::default() }).unwrap()
    });
    (100..).zip(&powerups).for_each(|(id, &point)| {
        world.spawn(id, Spawn { tags: &["powerup"], position: point.into(), ..Spawn::default() }).unwrap()
    });
    let start = seed as f32 * 2.0;
    world.skip(start.into()).unwrap();

    let (mut timers, [mut ours, mut theirs]) =
        (["Tropism", "plain Rust"].map(Timer::new), [[Answer::default(); BOTS + 1]; 2]);
    for tick in 0..ticks {
        let time = start + tick as f32 * DT;
        timers[0].time(|| think_with_tropism(&mut world, hp, &fighters, &mut ours));
        timers[1]
            .time(|| (1..=BOTS).for_each(|id| theirs[id] = bots[id].think(id, &fighters, &powerups, time, random)));
        std::hint::black_box([&ours, &theirs].map(|answers| answers.iter().any(|answer| answer.uses_ability)));
        for (id, bot) in bots.iter().enumerate().skip(1).filter(|_| tick == 0) {
            assert_eq!(world.intent(id as u64).unwrap().state(), Some(STATES[bot.state as usize]));
            if !matches!((bot.state, bot.style), (State::Wander, _) | (State::Chase, Style::Hunter | Style::Trickster))
            {
                crate::assert_same("plain Rust", theirs[id].velocity, ours[id].velocity);
            }
        }
        for (fighter, answer) in fighters.iter_mut().zip(ours) {
            (fighter.position, fighter.velocity) =
                ((fighter.position + answer.velocity * DT).clamp(Vec2::ZERO, SIZE), answer.velocity);
        }
        // In place of a death and a respawn.
        let reborn = &mut fighters[random.usize(1..=BOTS)];
        if tick % 10 == 0 {
            (reborn.position, reborn.hp) = (crate::point_in(random, SIZE), 10.0 + 90.0 * random.f32());
        }
    }
    timers
}

pub fn run() {
    (1..8).for_each(|seed| _ = play(seed, 1));
    let [tropism, plain] = play(0, 36_000);
    report("Survival, 50 bots of eight personalities", "bot", &[(&tropism, BOTS), (&plain, BOTS)]);
    println!("  a mean tick takes {:.1} µs, and {:.1} µs by hand", tropism.mean() / 1e3, plain.mean() / 1e3);
}
