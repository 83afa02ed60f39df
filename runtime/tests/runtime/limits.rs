//! Input that is far too large, or as awkward as it can be.

use tropism::record::Recording;
use tropism::{Behaviour, Bounds, Bundle, Event, Grid, NoticeKind, Spawn, Value, Wall};

use crate::support::{DT, Game, try_behaviour};

#[test]
fn a_refusal_does_not_echo_what_was_huge() {
    let long = "x".repeat(100_000);
    for body in [
        format!(r#"params: {{ "{long}": 1 }}"#),
        format!(r#"values: {{ "a": "'{long}'" }}"#),
        format!(r#"senses: {{ "a": All(tag: "{long}") }}"#),
        format!(r#"states: {{ "a": {long}(1, 2) }}"#),
        format!(r#"extends: "{long}""#),
    ] {
        let refusal = try_behaviour(&body).unwrap_err().to_string();
        assert!(refusal.len() < 2000, "{} bytes for {}", refusal.len(), &body[..30]);
    }
}

#[test]
fn a_mistake_is_placed_after_any_number_of_escapes() {
    let text = format!("Behaviour(values: {{ \"a\": \"{} 1 +\n nope\" }})", r"\n\u{20}\x20".repeat(1000));
    let problems = Behaviour::parse("bot.ron", &text).unwrap_err();
    assert_eq!((problems[0].place.to_string().as_str(), problems[0].marked.clone()), ("bot.ron:2:2", 1..5));
}

#[test]
fn a_bundle_holds_only_so_many_behaviours() {
    let many: Vec<_> = (0..4097).map(|at| Behaviour::parse(&format!("{at}.ron"), "Behaviour()").unwrap()).collect();
    assert!(Bundle::new(&many).unwrap_err().to_string().contains("at most 4096 behaviours"));
}

#[test]
fn a_recording_is_not_believed_about_its_size() {
    let mut game = Game::new("");
    game.start_recording(Default::default());
    let bytes = game.recording();
    // The steps, the packed length and the unpacked length of the first part.
    for (fields, expected) in [
        ([u32::MAX, 100, 1 << 20], "impossible size"),
        ([4_000_000_000, 100, 100], "impossible size"),
        ([u32::MAX, 8 << 20, 1 << 30], "larger than the limit of 256 MiB"),
    ] {
        let claim = [&bytes[..28], fields.map(u32::to_le_bytes).as_flattened(), &bytes[40..]].concat();
        assert!(Recording::read(&claim).unwrap_err().to_string().contains(expected), "{fields:?}");
    }
}

#[test]
fn every_call_refuses_what_is_not_finite_and_changes_nothing() {
    let mut game = Game::new(r#"params: { "p": 1 }, memory: { "m": (start: 0) }"#);
    let (hp, behaviour) = (game.attribute("hp"), game.behaviour);
    let before = game.snapshot();
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let (pair, zero, spawn, event) = ([0.0, bad], [0.0; 2], Spawn::default(), Event::default());
        let grid = Grid { origin: zero, cell: 1.0, columns: 1, values: vec![0.0] };
        let results = [
            game.step(bad),
            game.skip(bad.into()),
            game.explain(1, bad).map(drop),
            game.spawn(2, Spawn { position: pair, ..spawn }),
            game.spawn(2, Spawn { velocity: pair, ..spawn }),
            game.spawn(2, Spawn { heading: pair, ..spawn }),
            game.spawn(2, Spawn { radius: bad, ..spawn }),
            game.set_motion(1, pair, zero),
            game.set_motion(1, zero, pair),
            game.set_heading(1, pair),
            game.set_facing(1, pair),
            game.set_radius(1, bad),
            game.set_attribute(1, hp, bad),
            game.set_attribute(1, hp, pair),
            game.set_attribute(1, hp, Value::Path(vec![zero, pair])),
            game.set_global("hp", bad),
            game.set_param(behaviour, "p", bad),
            game.set_bot_param(1, "p", bad),
            game.set_memory(1, "m", bad),
            game.set_bounds(Some(Bounds::Box { min: zero, max: pair })),
            game.set_bounds(Some(Bounds::Circle { center: zero, radius: bad })),
            game.set_walls(&[Wall { from: zero, to: pair, radius: 0.0 }]),
            game.set_walls(&[Wall { from: zero, to: zero, radius: bad }]),
            game.emit(Event { position: pair, ..event.clone() }),
            game.emit(Event { place: Some(pair), ..event.clone() }),
            game.emit(Event { range: bad, ..event.clone() }),
            game.emit(Event { value: bad, ..event }),
            game.set_layer("a", None, Grid { cell: bad, ..grid.clone() }),
            game.set_layer("a", None, Grid { values: vec![bad], ..grid }),
        ];
        assert_eq!(results.iter().position(Result::is_ok), None, "{bad}");
    }
    assert!(game.snapshot() == before);
}

fn assert_finite(game: &Game) {
    for intent in game.intents() {
        let vectors = [intent.heading(), intent.velocity(), intent.facing(), intent.destination().unwrap_or_default()];
        assert!(vectors.as_flattened().iter().all(|part| part.is_finite()), "{intent:?}");
    }
}

#[test]
fn every_sample_bears_huge_places_any_step_and_reused_ids() {
    let folders = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../behaviours")).unwrap();
    let files = folders.flat_map(|folder| std::fs::read_dir(folder.unwrap().path())).flatten();
    let (mut random, mut game) = (fastrand::Rng::with_seed(1), Game::empty(""));
    let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "ron"));
    paths.sort();
    assert!(paths.len() > 50);
    for path in paths {
        let loaded = Behaviour::load(path).unwrap();
        let contract = loaded.contract();
        let tags: Vec<&str> = contract.inputs.iter().map(|input| input.name.as_str()).collect();
        // A new world each time, as the longest step takes its clock to the end of time.
        game.world = tropism::World::new(1);
        let behaviour = Some(game.add_behaviour(&loaded));
        for dt in [DT, 0.0, 1e-45, DT, 1e9, DT, f32::MAX, DT] {
            for id in [0, 1, u64::MAX] {
                let mut number = || [0.0, 1e-40, 1.0, 1e9, -1e20, f32::MAX, f32::MIN][random.usize(..7)];
                let (position, velocity, radius) = ([number(), number()], [number(), number()], number().abs());
                if random.bool() {
                    game.despawn(id).ok();
                }
                let spawn =
                    Spawn { tags: &tags, team: id as u16, position, velocity, radius, behaviour, ..Spawn::default() };
                game.spawn(id, spawn).or_else(|_| game.set_motion(id, position, velocity)).unwrap();
            }
            game.explain(0, dt).unwrap();
            game.step(dt).unwrap();
            assert_finite(&game);
        }
        tropism::World::from_snapshot_knowing(&game.snapshot(), &[loaded]).unwrap();
    }
}

#[test]
fn twenty_thousand_bots_on_one_point_part_within_the_budget() {
    let mut game = Game::empty(
        r#"senses: { "others": All(tag: "bot", within: 30) }, steering: { "part": Separate(target: "others") }"#,
    );
    (0..20_000).for_each(|id| game.bot(id, [5.0; 2]));
    game.step(DT).unwrap();
    assert_finite(&game);
    assert!(game.intents().all(|intent| intent.velocity() != [0.0; 2]));
    assert!(game.notices().iter().map(|notice| notice.kind).eq([NoticeKind::OverBudget; 20_000]));
}

#[test]
fn a_bot_cannot_be_made_to_keep_millions_of_numbers() {
    let details: String = (0..60).map(|at| format!(r#""w{at}": "it.pos","#)).collect();
    let senses: String =
        (0..4).map(|at| format!(r#""s{at}": Nearest(tag: "a", keep: 64, with: {{ {details} }}),"#)).collect();
    assert!(try_behaviour(&format!("senses: {{ {senses} }}")).unwrap_err().to_string().contains("too large"));
}
