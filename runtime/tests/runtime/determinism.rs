use fastrand::Rng;
use tropism::{Bounds, Value, Wall, World};

use crate::support::{Game, scattered};

/// Uses nearly everything that a world keeps.
pub const BUSY: &str = r#"
    reads: { "hp": 50, "route": Path, "friend": Entity },
    senses: {
        "crowd": All(tag: "bot", within: 60),
        "target": Best(tag: "bot", within: 200, cone: 200, visible: true, score: "it.hp - it.distance", every: 0.3),
        "spot": Best(from: Disc(radius: 80, count: 6), score: "-scent(it)", every: "random(0.2, 0.4)"),
        "cry": Nearest(from: Heard(event: "cry")),
    },
    memory: { "alarm": (set: "cry.pos", forget_after: 0.5) },
    layers: { "scent": Layer(cell: 40, spread: 100, half_life: 1, marks: { "here": Paint(value: "self.hp") }) },
    claims: { "duel": (on: "target") },
    decide: (every: 0.25, pick: Random),
    states: {
        "fight": (claim: "duel", lasts: "random(0.2, 0.5)", steering: { "go": Travel(target: "claimed(duel)") }),
        "roam": (steering: { "go": Arrive(target: "alarm ?? spot"), "drift": Wander() }),
        "patrol": (steering: { "go": FollowPath(path: "self.route"), "follow": Seek(target: "self.friend") }),
    },
    steering: { "part": Separate(target: "crowd"), "inside": KeepInside() },
    motion: Heading(speed: 90, turn: PerFrame(0.2)),
    actions: { "cry": (chance: PerSecond(0.3), cooldown: 1, with: { "at": "target" }, shout: (event: "cry", range: 90)) },
"#;

pub fn busy(count: u64, order: u64) -> Game {
    let mut game = Game::empty(BUSY);
    let side = 60.0 * (count as f32).sqrt();
    game.set_bounds(Some(Bounds::Box { min: [-side / 2.0; 2], max: [side / 2.0; 2] })).unwrap();
    game.set_walls(&[Wall { from: [0.0, -60.0], to: [10.0, 60.0], radius: 3.0 }]).unwrap();
    let mut ids: Vec<u64> = (1..=count).collect();
    Rng::with_seed(order).shuffle(&mut ids);
    for id in ids {
        let mut random = Rng::with_seed(id);
        game.bot(id, scattered(&mut random, side));
        game.set(id, "hp", random.f32() * 100.0);
        game.set(id, "friend", Value::Entity(id % count + 1));
        game.set(id, "route", Value::Path((0..3).map(|_| scattered(&mut random, side)).collect()));
    }
    game
}

/// The hash of each step, while bots die and their ids are used again.
fn play(game: &mut Game, ticks: usize) -> Vec<u64> {
    game.watch(ticks, |game| {
        let (hash, tick) = (game.intent_hash(), game.tick());
        if tick % 7 == 0 {
            game.despawn(tick % 20 + 1).unwrap();
            game.bot(tick % 20 + 1, [30.0, tick as f32]);
        }
        hash
    })
}

#[test]
fn the_order_of_writes_makes_no_difference() {
    assert_eq!(play(&mut busy(300, 1), 60), play(&mut busy(300, 2), 60));
}

#[test]
fn a_snapshot_goes_on_exactly_as_the_original() {
    let mut game = busy(30, 1);
    for _ in 0..6 {
        play(&mut game, 21);
        let mut restored = Game { world: World::from_snapshot(&game.snapshot()).unwrap(), ..game.clone() };
        assert_eq!(restored.snapshot(), game.snapshot());
        assert_eq!(play(&mut restored, 60), play(&mut game.clone(), 60));
    }
}

#[test]
fn a_damaged_snapshot_is_refused() {
    let bytes = busy(20, 1).snapshot();
    let mut random = Rng::with_seed(1);
    for _ in 0..200 {
        let (mut changed, at) = (bytes.clone(), random.usize(..bytes.len()));
        changed[at] ^= random.u8(1..);
        assert!(World::from_snapshot(&changed).is_err() && World::from_snapshot(&bytes[..at]).is_err());
    }
}

#[test]
fn adding_a_term_or_a_bot_leaves_other_luck_alone() {
    let path = |extra: &str, others: u64| {
        let mut game =
            Game::empty(&format!(r#"steering: {{ {extra} "roam": Wander(), "jitter": "random_direction() / 4" }}"#));
        (2..2 + others).chain([1]).for_each(|id| game.bot(id, [0.0; 2]));
        game.watch(120, |game| game.at(1))
    };
    assert_eq!(path("", 0), path(r#""new": Wander(weight: 0), "newer": "(random(), 0) * 0","#, 3));
}

#[test]
fn the_seed_and_the_id_both_change_a_bots_luck() {
    let draw = |seed, id| {
        let mut game = Game::empty(r#"steering: { "roam": Wander() }"#);
        let roamer = game.world.behaviour(game.behaviour).unwrap().clone();
        game.world = World::new(seed);
        game.add_behaviour(&roamer);
        game.bot(id, [0.0; 2]);
        game.advance();
        game.velocity(id)
    };
    assert!(
        draw(1, 1) == draw(1, 1) && draw(1, 1) != draw(2, 1) && draw(1, 1) != draw(1, 2) && draw(1, 2) != draw(2, 1)
    );
}

#[cfg(feature = "parallel")]
#[test]
fn threads_make_no_difference() {
    let (mut alone, pool) = (busy(700, 1), rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap());
    let mut shared = alone.clone();
    for _ in 0..30 {
        alone.world.step(alone.dt).unwrap();
        pool.install(|| shared.world.step_in_parallel(alone.dt)).unwrap();
    }
    assert!(alone.snapshot() == shared.snapshot());
}

#[test]
fn a_crowd_big_enough_to_be_sorted_in_memory_decides_as_a_small_one_does() {
    let hashes = |bystanders: u64| {
        let mut game = busy(40, 1);
        let behaviour = Some(game.add_behaviour(&crate::support::behaviour("")));
        let mut random = Rng::with_seed(1);
        game.run(60);
        for id in 1000..1000 + bystanders {
            game.spawn(id, tropism::Spawn { position: scattered(&mut random, 400.0), behaviour, ..Default::default() })
                .unwrap();
        }
        let order = |game: &Game| game.intents().map(|intent| intent.id()).take(40).collect::<Vec<_>>();
        let before = order(&game);
        let hashes = game.watch(20, |game| (1..=40).map(|id| game.intent(id).unwrap().hash()).collect::<Vec<_>>());
        (hashes, order(&game) != before)
    };
    let (small, big) = (hashes(0), hashes(5000));
    assert!(small.0 == big.0 && !small.1 && big.1);
}

/// A copy of a world builds its indexes afresh.
#[test]
fn a_big_index_that_is_sorted_from_its_last_order_lists_as_a_fresh_one_does() {
    let mut game = Game::empty(
        r#"senses: { "close": All(tag: "mote", within: 12), "nearest": Nearest(tag: "mote") },
           steering: { "sum": "sum(mote in close: mote.offset * 0.37)", "go": Seek(target: "nearest") },
           motion: Velocity(max_speed: 1e6)"#,
    );
    let mut random = Rng::with_seed(1);
    (1..=300).for_each(|id| game.bot(id, scattered(&mut random, 400.0)));
    let mut motes: Vec<[f32; 2]> = (0..20_000).map(|_| scattered(&mut random, 400.0)).collect();
    (1000..).zip(&motes).for_each(|(id, &place)| game.thing(id, "mote", place));
    for tick in 0..6 {
        for (id, place) in (1000..).zip(&mut motes) {
            let drift = scattered(&mut random, 3.0);
            *place = [place[0] + drift[0], place[1] + drift[1]];
            // One stray spreads them too thinly for a table of cells.
            game.place(id, if id == 1000 && tick == 3 { [1e7; 2] } else { *place });
        }
        let mut fresh = World::clone(&game);
        fresh.step(0.1).unwrap();
        game.step(0.1).unwrap();
        assert_eq!(game.intent_hash(), fresh.intent_hash(), "tick {tick}");
    }
}

#[test]
fn bots_that_think_less_often_take_turns_and_keep_time() {
    let mut game = Game::empty(
        r#"memory: { "clock": (start: 0, set: "clock + dt") }, actions: { "tell": (with: { "clock": "clock" }) }"#,
    );
    for id in 0..400 {
        game.bot(id, [0.0; 2]);
        game.set_think_interval(id, 4).unwrap();
    }
    let told = game.watch(40, |game| {
        let clocks: Vec<f32> =
            game.intents().flat_map(|intent| intent.actions()).filter_map(|tell| tell.get("clock").number()).collect();
        assert!(clocks.iter().all(|clock| (clock - game.time() as f32).abs() < 1e-4));
        clocks.len()
    });
    assert!(told.iter().sum::<usize>() == 4000 && told.iter().all(|count| (75..125).contains(count)), "{told:?}");
}
