//! A test binary of its own, as it counts every allocation.

use std::alloc::System;

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use tropism::level::{Piece, Shape};
use tropism::questions::Answer;
use tropism::{Behaviour, Bounds, Order, Spawn, Value, Wall, World, record};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Bots on a lattice, which take turns at the behaviours, among some things with other tags.
fn crowd(paths: &str, tag: &str, count: u64, others: &[&str]) -> World {
    let mut world = World::new(1);
    let load = |path| Behaviour::load(format!("{}/../behaviours/{path}.ron", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let behaviours = Vec::from_iter(paths.split(' ').map(|path| world.add_behaviour(&load(path))));
    world.set_bounds(Some(Bounds::Box { min: [0.0; 2], max: [1000.0; 2] })).unwrap();
    for (id, behaviour) in (0..count).zip(behaviours.into_iter().map(Some).cycle()) {
        world
            .spawn(
                id,
                Spawn { tags: &[tag], team: id as u16 % 2, position: place(id, 0), behaviour, ..Spawn::default() },
            )
            .unwrap();
    }
    for (id, tag) in (count..).zip(others) {
        world
            .spawn(id, Spawn { tags: &[tag], team: id as u16 % 2, position: place(id * 37, 0), ..Spawn::default() })
            .unwrap();
    }
    world
}

fn place(id: u64, tick: u64) -> [f32; 2] {
    [(id % 100) as f32 * 7.0 + (tick % 5) as f32, (id / 100) as f32 * 7.0 + (id % 7) as f32]
}

const BUSY: &str = r#"Behaviour(
    senses: { "others": All(tag: "bot", within: 60), "call": Nearest(from: Heard("call")), "seen": Nearest(from: "others", visible: true) },
    layers: { "scent": Layer(cell: 25, spread: 300, half_distance: 200, half_life: 2, marks: { "trail": Paint(radius: 30) }) },
    claims: { "turn": (slots: 3) },
    states: {
        "sing": (claim: "turn", weight: "2 + scent(self.pos)", lasts: 0.1, cooldown: 0.2, steering: { "go": Travel(target: "(900, 100)") }),
        "march": (steering: { "go": Formation(target: "(900, 900)", shape: Wedge) }),
    },
    motion: Velocity(acceleration: 20),
    avoidance: (of: "others"),
    actions: { "call": (when: "exists(seen) or exists(call)", shout: (event: "call", range: 50)) },
)"#;

/// Over 100 ticks in which the bots are held near their places, so that no route has to be planned again.
fn allocations_with_every_feature(asks_game: bool) -> usize {
    let mut world = World::new(1);
    let behaviour = Some(world.add_behaviour(&Behaviour::parse("busy.ron", BUSY).unwrap()));
    world.set_bounds(Some(Bounds::Box { min: [0.0; 2], max: [1000.0; 2] })).unwrap();
    world.set_question_budget(if asks_game { 16 } else { 0 }, 0);
    for id in (0..30).rev() {
        world.spawn(id, Spawn { tags: &["bot"], radius: 3.0, behaviour, ..Spawn::default() }).unwrap();
    }
    let (mut asked, mut region) = (Vec::with_capacity(16), Region::new(ALLOCATOR));
    for tick in 0..700 {
        if tick == 600 {
            region.reset();
        }
        (0..30).for_each(|id| world.set_motion(id, place(id + 301, tick), [90.0, 0.0]).unwrap());
        world.step(1.0 / 60.0).unwrap();
        asked.extend_from_slice(world.questions());
        asked
            .drain(..)
            .for_each(|question| world.answer(question, Answer { is_open: true, ..Answer::default() }).unwrap());
    }
    let change = region.change();
    assert!(world.events().count() > 12 && world.claims().len() == 3 && world.layers().count() == 1);
    change.allocations + change.reallocations
}

const CHASER: &str = r#"Behaviour(
    orders: { "go": { "place": Vector } },
    globals: { "alarm": 0 },
    senses: { "prey": Nearest(tag: "prey"), "told": Nearest(from: Supplied(list: "seen")) },
    fields: { "danger": { "near": Around(target: "prey", curve: [(0, 3), (150, 0)]) } },
    decide: (every: 0.2),
    states: {
        "chase": (weight: "if travel_distance(self, prey) > 0 then 2 else 1", steering: { "go": Travel(target: "prey") }),
        "sneak": (when: "self.team == 1 and exists(told)", weight: "3 + alarm", steering: { "go": Travel(target: "prey", cost: "danger") }),
        "obey": (obeys: "go", weight: 5, lasts: 0.1, steering: { "go": Travel(target: "order.place") }),
    },
    actions: {
        "rally": (cooldown: "random(1, 2)", order: (name: "go", tag: "bot", within: 15), with: { "place": "prey" }),
        "swing": (takes_time: true, cooldown: 0.3),
    },
)"#;

/// Bots chase a prey that leaps about behind walls. Gives the ticks that allocated among the last 300, and how many routes began
/// in those.
fn allocations_in_a_chase(asks_game: bool, records: bool) -> (usize, usize) {
    let mut world = World::new(1);
    let behaviour = Some(world.add_behaviour(&Behaviour::parse("chaser.ron", CHASER).unwrap()));
    world.set_bounds(Some(Bounds::Box { min: [0.0; 2], max: [1000.0; 2] })).unwrap();
    let wall = |x: f32, y: f32| Wall { from: [x, y], to: [x, y + 850.0], radius: 5.0 };
    world.set_walls(&[wall(300.0, 0.0), wall(450.0, 150.0), wall(600.0, 0.0)]).unwrap();
    let shape = Shape::Link { from: [280.0, 100.0], to: [320.0, 100.0], both_ways: true };
    world.set_pieces(&[Piece { name: "hatch".into(), shape, ..Piece::default() }]).unwrap();
    world.set_question_budget(0, if asks_game { 16 } else { 0 });
    for id in 0..20 {
        world
            .spawn(id, Spawn { tags: &["bot"], team: id as u16 % 2, radius: 3.0, behaviour, ..Spawn::default() })
            .unwrap();
    }
    world.spawn(20, Spawn { tags: &["prey"], ..Spawn::default() }).unwrap();
    let (mut asked, mut swings) = (Vec::with_capacity(16), Vec::with_capacity(20));
    let (mut ends, mut allocating, mut routes) = ([None; 20], 0, 0);
    for tick in 0..3000 {
        if records && tick == 2000 {
            world.start_recording(record::Options { keyframe_every: 10_000, ..Default::default() });
        }
        let region = Region::new(ALLOCATOR);
        (0..20).for_each(|id| world.set_motion(id, place(id + 301, tick), [0.0; 2]).unwrap());
        world.set_motion(20, [800.0, 100.0 + (tick / 15 % 4) as f32 * 250.0], [0.0; 2]).unwrap();
        world.set_global("alarm", (tick % 2) as f32).unwrap();
        world.supply(tick % 20, "seen", &[20]).unwrap();
        let values = [("place", Value::Vector([500.0, 500.0]))];
        world.order(tick % 20, Order { name: "go", values: &values, ..Order::default() }).unwrap();
        world.record_note("score", &tick.to_le_bytes());
        world.step(1.0 / 60.0).unwrap();
        asked.extend_from_slice(world.questions());
        for question in asked.drain(..) {
            let corners = [[300.0, 900.0], question.to];
            world.answer(question, Answer { is_open: true, corners: &corners, ..Answer::default() }).unwrap();
        }
        for intent in world.intents() {
            swings.extend(intent.actions().find_map(|action| Some((intent.id(), action.attempt()?))));
            let end = intent.route().last();
            routes += usize::from(tick >= 2700 && std::mem::replace(&mut ends[intent.id() as usize], end) != end);
        }
        swings.drain(..).for_each(|(id, attempt)| assert!(world.finish(id, "swing", attempt, true).unwrap()));
        allocating += usize::from(tick >= 2700 && region.change().allocations + region.change().reallocations > 0);
    }
    (allocating, routes)
}

/// One test, so that no other thread allocates meanwhile.
#[test]
fn a_steady_tick_allocates_nothing_and_a_simple_bot_is_small() {
    let games: [(_, _, _, &[_]); 4] = [
        ("bench/flock", "boid", 1000, &[]),
        ("mass/hunter", "cell", 300, &["pellet", "pellet", "powerup"]),
        ("survival/predator survival/hunter survival/camper survival/assassin", "fighter", 50, &["powerup"]),
        ("ball/normal", "athlete", 6, &["ball", "goal", "goal", "bumper"]),
    ];
    for (path, tag, count, others) in games {
        let mut world = crowd(path, tag, count, others);
        let hp = world.attribute("hp");
        let mut play = |ticks: std::ops::Range<u64>| {
            for tick in ticks {
                for id in 0..count {
                    world.set_motion(id, place(id, tick), [1.0, 0.0]).unwrap();
                    world.set_attribute(id, hp, ((id + tick) % 100) as f32).unwrap();
                }
                world.step(1.0 / 60.0).unwrap();
                assert!(world.intents().all(|intent| intent.velocity()[0].is_finite() && intent.actions().count() < 9));
            }
        };
        play(0..200);
        let region = Region::new(ALLOCATOR);
        play(200..300);
        assert_eq!((region.change().allocations, region.change().reallocations), (0, 0), "{path}");
    }

    assert_eq!(allocations_with_every_feature(false), 0);
    assert_eq!(allocations_with_every_feature(true), 0);

    for asks_game in [false, true] {
        let (allocating, routes) = allocations_in_a_chase(asks_game, false);
        assert!(allocating == 0 && routes > 200, "{allocating} ticks allocated, for {routes} routes");
        // A recording has to grow, and does so a packet at a time.
        let (allocating, _) = allocations_in_a_chase(asks_game, true);
        assert!((1..=10).contains(&allocating), "{allocating} ticks allocated");
    }

    let region = Region::new(ALLOCATOR);
    let mut world = crowd("basics/flock", "boid", 20_000, &[]);
    world.step(1.0 / 60.0).unwrap();
    let bytes_each = (region.change().bytes_allocated - region.change().bytes_deallocated) / 20_000;
    assert!((100..512).contains(&bytes_each), "{bytes_each} bytes a bot");
}
