//! The eight personalities of `behaviours/survival/`, and the same rules by hand.

use fastrand::Rng;
use glam::Vec2;
use tropism::{Attribute, Behaviour, Bounds, Disk, Files, Spawn, World};

use crate::survival_by_hand::{ABILITIES, Bot, Moment, State};
use crate::timing::{Timer, report};

const BOTS: usize = 50;
pub const SIZE: Vec2 = Vec2::new(1600.0, 1200.0);
pub const DT: f32 = 1.0 / 60.0;
const NAMES: [&str; 8] =
    ["berserker", "guardian", "scavenger", "hunter", "assassin", "predator", "trickster", "camper"];
pub const PLAYER: usize = 0;

#[derive(Clone, Copy)]
pub struct Fighter {
    pub position: Vec2,
    pub velocity: Vec2,
    pub hp: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Answer {
    pub state: State,
    pub velocity: Vec2,
    pub facing: Vec2,
    pub ability: Option<usize>,
}

fn think_with_tropism(world: &mut World, hp: Attribute, fighters: &[Fighter], answers: &mut [Answer]) {
    for (id, fighter) in (0..).zip(fighters) {
        world.set_motion(id, fighter.position.into(), fighter.velocity.into()).unwrap();
        world.set_attribute(id, hp, fighter.hp).unwrap();
    }
    world.step(DT).unwrap();
    for intent in world.intents() {
        let state = match intent.state() {
            Some("chase") => State::Chase,
            Some("flee") => State::Flee,
            Some("powerup") => State::Powerup,
            _ => State::Wander,
        };
        let ability = intent.actions().next().and_then(|fired| ABILITIES.iter().position(|&name| name == fired.name()));
        answers[intent.id() as usize] =
            Answer { state, velocity: intent.velocity().into(), facing: intent.facing().into(), ability };
    }
}

/// A file that extends a personality, and adds a value that nothing reads.
struct Cousin(&'static str, usize);

impl Files for Cousin {
    fn read(&self, path: &str) -> std::io::Result<String> {
        let Self(name, number) = self;
        match path {
            "cousin.ron" => Ok(format!(r#"Behaviour(extends: "{name}.ron", values: {{ "own": "{number}" }})"#)),
            _ => Disk.read(&format!("{}/../behaviours/survival/{path}", env!("CARGO_MANIFEST_DIR"))),
        }
    }
}

/// With `are_all_different`, each bot has a behaviour of its own, which does just what its personality does.
fn play(seed: u64, ticks: usize, are_all_different: bool) -> [Timer; 2] {
    let (random, behaviours) =
        (&mut Rng::with_seed(seed), NAMES.map(|name| crate::behaviour(&format!("survival/{name}"))));
    let fighter = |_| Fighter {
        position: crate::point_in(random, SIZE),
        velocity: crate::direction(random) * 90.0,
        hp: 10.0 + 90.0 * random.f32(),
    };
    let mut fighters: Vec<Fighter> = (0..=BOTS).map(fighter).collect();
    let powerups: Vec<Vec2> = (0..6).map(|_| crate::point_in(random, SIZE)).collect();
    let mut bots: Vec<Bot> = (0..=BOTS).map(|id| Bot::new(&behaviours[id % 8], seed, id)).collect();

    let mut world = World::new(seed);
    let (ids, hp) = (behaviours.each_ref().map(|behaviour| world.add_behaviour(behaviour)), world.attribute("hp"));
    world.set_bounds(Some(Bounds::Box { min: [0.0; 2], max: SIZE.into() })).unwrap();
    world.spawn(PLAYER as u64, Spawn { tags: &["fighter", "player"], ..Spawn::default() }).unwrap();
    (1..=BOTS).for_each(|id| {
        let own = || Behaviour::load_from(&Cousin(NAMES[id % 8], id), "cousin.ron").unwrap();
        let behaviour = Some(if are_all_different { world.add_behaviour(&own()) } else { ids[id % 8] });
        world.spawn(id as u64, Spawn { tags: &["fighter"], behaviour, ..Spawn::default() }).unwrap()
    });
    (100..).zip(&powerups).for_each(|(id, &point)| {
        world.spawn(id, Spawn { tags: &["powerup"], position: point.into(), ..Spawn::default() }).unwrap()
    });
    world.skip(seed as f64 * 2.0).unwrap();

    let (mut timers, [mut ours, mut theirs]) =
        (["Tropism", "plain Rust"].map(Timer::new), [[Answer::default(); BOTS + 1]; 2]);
    let mut written = fighters.clone();
    for tick in 0..ticks {
        timers[0].time(|| think_with_tropism(&mut world, hp, &fighters, &mut ours));
        timers[1].time(|| {
            assert!(fighters.iter().all(|it| it.position.is_finite() & it.velocity.is_finite() & it.hp.is_finite()));
            written.copy_from_slice(&fighters);
            let moment = Moment::new(seed * 2, tick);
            (1..=BOTS).for_each(|id| theirs[id] = bots[id].think(id, &written, &powerups, &moment));
        });
        for (id, (ours, theirs)) in ours.iter().zip(&theirs).enumerate().skip(1) {
            let is_near = |ours: Vec2, theirs: Vec2| ours.distance(theirs) <= 0.002 * ours.length().max(1.0);
            let moves_alike = is_near(ours.velocity, theirs.velocity) && is_near(ours.facing, theirs.facing);
            assert!(
                moves_alike && (ours.state, ours.ability) == (theirs.state, theirs.ability),
                "{} {id} in tick {tick} of seed {seed}: {ours:?} and {theirs:?}",
                NAMES[id % 8]
            );
        }
        for (id, (fighter, answer)) in fighters.iter_mut().zip(ours).enumerate() {
            // Sizes differ, so that two in a corner are not on one point.
            let radius = Vec2::splat(10.0 + id as f32 / 7.0);
            (fighter.position, fighter.velocity) =
                ((fighter.position + answer.velocity * DT).clamp(radius, SIZE - radius), answer.velocity);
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
    (1..8).for_each(|seed| _ = play(seed, 600, false));
    let [tropism, plain] = play(0, 36_000, false);
    report("Survival, 50 bots of eight personalities", "bot", &[(&tropism, BOTS), (&plain, BOTS)]);
    println!("  a mean tick takes {:.1} µs, and {:.1} µs by hand", tropism.mean() / 1e3, plain.mean() / 1e3);
    let [tropism, plain] = play(0, 6000, true);
    report("The same, with a behaviour to each bot", "bot", &[(&tropism, BOTS), (&plain, BOTS)]);
}
