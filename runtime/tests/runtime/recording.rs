use fastrand::Rng;
use tropism::record::{Options, Recording, RunHash};
use tropism::{Event, Grid, Value, Wall};

use crate::determinism::{BUSY, busy};
use crate::support::{Game, behaviour};

/// Steps with every kind of write in between. Gives the run's hash, and a snapshot before each step.
fn eventful(game: &mut Game, ticks: u64) -> (RunHash, Vec<Vec<u8>>) {
    let (mut hash, mut snapshots, id) = (RunHash::default(), Vec::new(), game.behaviour);
    let tunable = behaviour(&format!(
        r#"params: {{ "p": 1 }}, globals: {{ "g": 0 }}, {}"#,
        BUSY.replace("90,", "\"90 * p + g\",")
    ));
    for tick in 0..ticks {
        let (bot, number) = (tick % 10 + 1, tick as f32);
        let world = &mut game.world;
        match tick % 23 {
            0 => world.reload(id, &tunable),
            1 => world.set_param(id, "p", number / 50.0),
            2 => world.set_bot_param(bot, "p", 2.0),
            3 => world.set_global("g", number),
            4 => world.set_heading(bot, [1.0, number]),
            5 => world.set_facing(bot, [number, 1.0]),
            6 => world.set_radius(bot, 3.0),
            7 => world.set_team(bot, 2),
            8 => world.set_tags(bot, &["bot", "odd"]),
            9 => world.set_walls(&[Wall { from: [number, 0.0], to: [0.0, 50.0], radius: 1.0 }]),
            10 => world.emit(Event { name: "cry".into(), range: 500.0, ..Event::default() }),
            11 => world.supply(bot, "seen", &[1, 2]),
            12 => {
                world.set_layer("given", None, Grid { cell: 1.0, columns: 1, values: vec![number], ..Grid::default() })
            }
            13 => world.set_muted(bot, "part", true),
            14 => world.set_memory(bot, "alarm", [number, 0.0]),
            15 => world.refuse(bot, "cry"),
            16 => world.skip(0.1),
            17 => world.step(0.0).and(world.clear_param(id, "p")).and(world.clear_bot_param(bot, "p")),
            18 => {
                let other = world.add_behaviour(&tunable);
                world.set_behaviour(20, Some(other))
            }
            19 => world.set_bounds(None),
            20 => world.despawn(bot).map(|()| game.bot(bot, [number; 2])),
            _ => {
                let hp = world.attribute("hp");
                world.set_attribute(bot, hp, Value::Number(number))
            }
        }
        .unwrap();
        snapshots.push(game.snapshot());
        game.advance();
        hash.add(game);
    }
    (hash, snapshots)
}

fn recorded(options: Options, ticks: u64) -> (Game, RunHash, Vec<Vec<u8>>) {
    let mut game = busy(20, 1);
    game.start_recording(Options { keyframe_every: 30, ..options });
    let (hash, snapshots) = eventful(&mut game, ticks);
    (game, hash, snapshots)
}

#[test]
fn a_recording_gives_back_the_whole_world_at_every_tick() {
    let (mut game, hash, snapshots) = recorded(Options::default(), 100);
    let recording = Recording::read(&game.stop_recording()).unwrap();
    let verdict = recording.verify().unwrap();
    assert_eq!((verdict.ticks, verdict.hash, verdict.differing, recording.damage()), (100, hash, vec![], None));
    for (tick, snapshot) in (0..).zip(&snapshots) {
        assert!(recording.play_from(tick).unwrap().world().snapshot() == *snapshot, "at tick {tick}");
    }
    let last = recording.play_from(99).unwrap().step(&recording).unwrap().unwrap();
    for stored in last.intents {
        let intent = game.intent(stored.id).unwrap();
        assert_eq!(
            (stored.velocity, stored.state.as_deref(), stored.actions),
            (intent.velocity(), intent.state(), game.fired(stored.id))
        );
    }
    assert!(recording.play_from(101).is_err());
}

#[test]
fn a_change_to_the_past_shows_as_differing_intents() {
    let recording = Recording::read(&recorded(Options::default(), 70).0.recording()).unwrap();
    let differing = |is_changed: bool| {
        let mut player = recording.play_from(25).unwrap();
        player.diverge().set_muted(15, "go", is_changed).unwrap();
        std::iter::from_fn(|| player.step(&recording).unwrap()).filter(|played| !played.matches).count()
    };
    assert!(differing(false) == 0 && differing(true) > 30);
}

#[test]
fn a_damaged_or_cut_file_opens_up_to_the_damage() {
    let bytes = recorded(Options::default(), 95).0.recording();
    let (mut random, mut lengths) = (Rng::with_seed(1), std::collections::BTreeSet::new());
    for _ in 0..40 {
        let (at, mut changed) = (random.usize(..bytes.len()), bytes.clone());
        changed[at] ^= random.u8(1..);
        for recording in [Recording::read(&changed), Recording::read(&bytes[..at])].into_iter().flatten() {
            assert!(recording.damage().is_some() && recording.ticks().end < 95);
            if lengths.insert(recording.ticks().end) {
                assert_eq!(recording.verify().unwrap().differing, []);
            }
        }
    }
    assert_eq!(Vec::from_iter(lengths), [0, 30, 60, 90]);
    assert!(Recording::read(b"TROPREC\x07").unwrap_err().to_string().contains("newer Tropism"));
}

#[test]
fn a_ring_keeps_the_last_seconds_or_bytes() {
    let mut game = busy(20, 1);
    game.start_recording(Options { keyframe_every: 30, max_seconds: 1.0, ..Options::default() });
    game.run(200);
    game.take_recording();
    assert_eq!(Recording::read(&game.recording()).unwrap().ticks(), 120..200);
    game.start_recording(Options { max_bytes: 100_000, ..Options::default() });
    for _ in 0..10 {
        game.run(100);
        assert!(game.recording().len() <= 100_000);
    }
    assert_eq!(Recording::read(&game.recording()).unwrap().verify().unwrap().differing, []);
}

#[test]
fn a_live_stream_can_be_joined_late_cut_anywhere_and_have_gaps() {
    let mut game = busy(20, 1);
    game.start_recording(Options { keyframe_every: 10, ..Options::default() });
    let (mut live, mut player, mut played) = (Recording::default(), None, Vec::new());
    for tick in 0..60 {
        game.record_note("tick", &[tick]);
        game.advance();
        let bytes = game.take_recording();
        if tick >= 5 && !(25..35).contains(&tick) {
            bytes.chunks(97).for_each(|piece| live.push(piece));
        }
        player = player.or_else(|| live.play_from(10).ok());
        while let Some(step) = player.as_mut().and_then(|player| player.step(&live).unwrap()) {
            assert!(step.matches && step.notes[0].bytes == [step.tick as u8]);
            played.push(step.tick);
        }
    }
    assert_eq!((live.spans(), played), (vec![10..25, 40..60], Vec::from_iter((10..25).chain(40..60))));
    assert_eq!(Recording::read(&live.to_bytes(42..51)).unwrap().ticks(), 40..60);
}
