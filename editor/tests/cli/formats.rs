//! What a release wrote, later ones open; and what a later one wrote, this one owns up to.

use crate::support::*;
use serde_json::{Value as Json, json};
use tropism::level::{Blocks, Level, Piece, Shape, Tiles};
use tropism::questions::{Answer, Topic};
use tropism::record::{Options, Recording};
use tropism::{Behaviour, Bounds, Bundle, Error, Event, Grid, Spawn, Value, Wall, World};
use tropism_editor::lab::Table;
use tropism_editor::workbench::Workbench;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/1");
const SOURCES: [&str; 6] = ["parent.ron", "bot.ron", "arena.ron", "check.ron", "moment.ron", "scene.json"];
const NEWER: &str = "is in format 2, from a newer Tropism; this one reads up to 1";
const DT: f32 = 1.0 / 60.0;

fn path(name: &str) -> std::path::PathBuf {
    format!("{FIXTURES}/{name}").into()
}

/// The committed file. `made_now` is what this release writes in its place.
fn fixture(name: &str, made_now: &[u8]) -> Vec<u8> {
    if std::env::var_os("WRITE_FIXTURES").is_some() && !path(name).exists() {
        std::fs::create_dir_all(path(name).parent().unwrap()).unwrap();
        std::fs::write(path(name), made_now).unwrap();
    }
    std::fs::read(path(name)).unwrap()
}

fn project() -> Folder {
    let folder = Folder::with(&[]);
    SOURCES.iter().for_each(|name| folder.write(name, &std::fs::read(path(name)).unwrap()));
    folder.write("game.trec", &fixture("game.trec", &game().unwrap().recording()));
    folder
}

/// Runs a command in the project, and puts the committed copy of the file that it writes in its place.
fn written(folder: &Folder, call: &str, name: &str) -> Vec<u8> {
    let reply = folder.tropism(&call.split(' ').collect::<Vec<_>>());
    assert_eq!(reply.code, 0, "{}", reply.err);
    let bytes = fixture(name, &folder.read(name));
    folder.write(name, &bytes);
    bytes
}

fn sandbox_recording(folder: &Folder) -> Vec<u8> {
    written(folder, "run arena.ron --ticks 90 --record run.trec", "run.trec")
}

fn behaviour(name: &str) -> Behaviour {
    let read = |name: &str| (name.to_owned(), std::fs::read_to_string(path(name)).unwrap());
    Behaviour::load_from(&std::collections::BTreeMap::from(["parent.ron", "bot.ron"].map(read)), name).unwrap()
}

/// Makes every call that a recording holds, with every kind of value.
fn game() -> Result<World, Error> {
    let mut world = World::new(5);
    world.start_recording(Options::default());
    let (bot, parent) = (world.add_behaviour(&behaviour("bot.ron")), world.add_behaviour(&behaviour("bot.ron")));
    world.set_bounds(Some(Bounds::Circle { center: [400.0, 300.0], radius: 500.0 }))?;
    world.set_bounds(Some(Bounds::Box { min: [0.0, 0.0], max: [800.0, 600.0] }))?;
    world.set_walls(&[Wall { from: [400.0, 0.0], to: [400.0, 120.0], radius: 4.0 }])?;
    world.set_layer(
        "heat",
        None,
        Grid { origin: [0.0, 0.0], cell: 400.0, columns: 2, values: vec![0.0, 1.0, 2.0, 3.0] },
    )?;
    for (id, behaviour) in [(1, None), (2, Some(bot)), (3, None), (4, None)] {
        let (position, velocity) = ([100.0 * id as f32, 300.0], [1.0, 2.0]);
        world.spawn(
            id,
            Spawn { tags: &["crowd"], team: 1, position, velocity, radius: 9.0, behaviour, ..Spawn::default() },
        )?;
    }
    world.despawn(4)?;
    world.set_behaviour(3, Some(parent))?;
    world.reload(parent, &behaviour("parent.ron"))?;
    world.set_tags(1, &["player"])?;
    world.set_team(1, 2)?;
    world.set_radius(1, 14.0)?;
    world.set_heading(2, [0.0, 1.0])?;
    world.set_facing(2, [-1.0, 0.0])?;
    let (route, home) = (Value::Path(vec![[0.0, 0.0], [30.0, 40.0]]), [5.0, 6.0].into());
    let values = [
        ("hp", 80.0.into()),
        ("stunned", false.into()),
        ("home", home),
        ("leader", Value::Entity(1)),
        ("route", route),
    ];
    for (name, value) in values {
        let attribute = world.attribute(name);
        world.set_attribute(2, attribute, value)?;
    }
    world.set_global("alarm", 0.5)?;
    world.supply(2, "seen", &[1])?;
    world.set_param(bot, "speed", 90.0)?;
    world.set_param(parent, "speed", 1.0)?;
    world.clear_param(parent, "speed")?;
    world.set_bot_param(2, "courage", 3.0)?;
    world.set_muted(3, "drift", true)?;
    world.set_memory(2, "grudge", 4.0)?;
    world.set_memory(2, "aim", Value::Nothing)?;
    world.set_think_interval(3, 2)?;
    world.record_note("level", b"one");
    world.skip(0.5)?;
    world.step(0.0)?;
    for tick in 0..40 {
        world.set_motion(1, [100.0 + tick as f32, 300.0], [60.0, 0.0])?;
        world.step(DT)?;
        if world.intent(2).unwrap().actions().any(|action| action.name() == "shoot") && tick < 20 {
            world.refuse(2, "shoot")?;
        }
    }
    let (name, position, place) = ("footstep".to_owned(), [210.0, 300.0], Some([7.0, 8.0]));
    world.emit(Event {
        name,
        position,
        range: 300.0,
        source: Some(1),
        team: 2,
        value: 1.0,
        place,
        ..Event::default()
    })?;
    Ok(world)
}

/// All that the bots know and do over the next second.
fn future(mut world: World) -> Vec<tropism::trace::Explanation> {
    let mut reasons = Vec::new();
    for _ in 0..60 {
        reasons.extend([2, 3].map(|id| world.explain(id, DT).unwrap()));
        world.step(DT).unwrap();
    }
    reasons
}

#[test]
fn behaviours_arenas_checks_and_scenes_open() {
    let folder = project();
    assert_says(&folder.tropism(&["check", "."]).out, &["Checked 5 files: no problems"]);
    let tested = folder.tropism(&["test", "check.ron", "moment.ron"]);
    assert_eq!(tested.code, 0, "{}", tested.out);
    let lines = folder.tropism(&["decide", "bot.ron", "scene.json"]).lines();
    let heard = &lines[1]["memory"]["last_heard"];
    assert_eq!((number(&lines[0]["values"]["health"]), vector(heard).to_array()), (0.25, [7.0, 8.0]));
}

#[test]
fn a_bundle_opens() {
    let bundle = Bundle::read(&written(&project(), "export bot.ron -o bots.tropism", "bots.tropism")).unwrap();
    let [("bot", bot)] = bundle.behaviours().collect::<Vec<_>>()[..] else { panic!("{bundle:?}") };
    assert!(bot.sources().eq(behaviour("bot.ron").sources()));
}

#[test]
fn a_games_recording_and_snapshot_go_on_as_the_game_does() {
    let mut world = game().unwrap();
    let recording = Recording::read(&fixture("game.trec", &world.recording())).unwrap();
    assert_eq!((recording.damage(), recording.ticks()), (None, 0..40));
    assert_eq!(recording.play_from(0).unwrap().notes()[0].bytes, b"one");
    assert!(future(recording.play_from(40).unwrap().world().clone()) == future(world.clone()));

    let restored = World::from_snapshot(&fixture("world.snapshot", &world.snapshot())).unwrap();
    assert!(restored.entities().eq(world.entities()) && restored.level() == world.level());
    assert_eq!(recording.verify().unwrap().differing, [0_u64; 0]);
    let marked = |world: &World| {
        let layers = world.layers().map(|layer| (layer.name.to_owned(), layer.grid.values.iter().any(|&it| it > 0.0)));
        layers.collect::<Vec<_>>()
    };
    assert_eq!(marked(&restored), marked(&world));
    // The save holds the layer and the cooldowns as its release worked them out, and both are now exact.
    let shared_future = |world| {
        let mut reasons = future(world);
        for why in &mut reasons {
            why.senses.retain(|sense| sense.name != "ambush");
            why.actions.retain(|action| action.name != "shoot");
        }
        reasons
    };
    assert!(shared_future(restored) == shared_future(world));
}

/// With a piece of every shape.
fn level() -> Level {
    let ring = |size: f32| vec![[0.0, 0.0], [size, 0.0], [size, size], [0.0, size]];
    let filled = (0..400).map(|tile| tile % 2 == 1 && tile / 20 % 2 == 1).collect();
    let named = |name: &str, shape| Piece { name: name.to_owned(), shape, ..Piece::default() };
    let pieces = vec![
        named("", Shape::Floor(vec![ring(400.0)])),
        named("", Shape::Tiles(Tiles { origin: [0.0; 2], size: [20.0; 2], columns: 20, filled })),
        Piece { blocks: Blocks::NOTHING, cost: 2.0, ..named("", Shape::Polygon(vec![ring(120.0), ring(40.0)])) },
        named("door", Shape::Wall(Wall { from: [210.0, 0.0], to: [210.0, 300.0], radius: 2.0 })),
        named("ladder", Shape::Link { from: [10.0, 10.0], to: [10.0, 250.0], both_ways: true }),
    ];
    Level { bounds: Some(Bounds::Box { min: [0.0; 2], max: [400.0; 2] }), pieces, ..Level::default() }
}

/// Makes every call that format 2 adds. It ends with one bot on a link, one on a route and one waiting for a search.
fn game_in_a_level() -> Result<World, Error> {
    let mut world = World::new(5);
    world.start_recording(Options::default());
    let text = "Behaviour(steering: { \"go\": Travel(target: (370, 370)) })";
    let behaviour = Some(world.add_behaviour(&Behaviour::parse("walker.ron", text).unwrap()));
    let spawn = |position| Spawn { position, radius: 5.0, behaviour, ..Spawn::default() };
    world.set_level(&level())?;
    world.set_pieces(&[Piece { name: "crate".to_owned(), ..level().pieces[3].clone() }])?;
    world.remove_pieces(&["crate"])?;
    world.set_planning_budget(100_000_000)?;
    world.spawn(1, spawn([10.0, 12.0]))?;
    world.spawn(2, spawn([250.0, 50.0]))?;
    (0..2).try_for_each(|_| world.step(DT))?;
    world.set_planning_budget(1000)?;
    world.spawn(3, spawn([170.0, 10.0]))?;
    world.step(DT)?;
    world.switch_piece("door", false)?;
    Ok(world)
}

#[test]
fn a_level_opens_and_so_does_a_game_that_is_under_way_in_one() {
    assert_eq!(Level::read(&fixture("../2/cave.level", &level().to_bytes())), Ok(level()));
    let mut world = game_in_a_level().unwrap();
    let recording = Recording::read(&fixture("../2/game.trec", &world.recording())).unwrap();
    assert_eq!((recording.damage(), recording.ticks()), (None, 0..3));
    assert!(recording.play_from(3).unwrap().world().level() == world.level());

    let mut restored = World::from_snapshot(&fixture("../2/world.snapshot", &world.snapshot())).unwrap();
    assert!(restored.level() == world.level());
    assert_eq!(restored.intent(1).unwrap().crossing().map(|it| it.link), Some("ladder"));
    let ends = |world: &World| [2, 3].map(|id| world.intent(id).unwrap().route().last());
    assert_eq!(ends(&restored), [Some([370.0; 2]), None]);
    (0..600).for_each(|_| restored.step(DT).unwrap());
    assert_eq!(ends(&restored), [Some([370.0; 2]); 2]);
}

/// Makes every call that format 3 adds. It ends with an answer in hand and a question open.
fn game_that_answers() -> Result<World, Error> {
    let mut world = World::new(5);
    world.start_recording(Options::default());
    let text = "Behaviour(steering: { \"go\": Travel(target: (90, 0), when: \"line_of_sight(self, (90, 0))\") })";
    let behaviour = Some(world.add_behaviour(&Behaviour::parse("asker.ron", text).unwrap()));
    world.spawn(1, Spawn { radius: 5.0, behaviour, ..Spawn::default() })?;
    world.set_question_budget(4, 4);
    world.step(DT)?;
    world.answer(world.questions()[0], Answer { is_open: true, ..Answer::default() })?;
    world.step(DT)?;
    Ok(world)
}

#[test]
fn a_game_that_answers_questions_opens_and_its_answers_are_explained() {
    let mut world = game_that_answers().unwrap();
    let restored = World::from_snapshot(&fixture("../3/world.snapshot", &world.snapshot())).unwrap();
    assert_eq!(Vec::from_iter(restored.questions().iter().map(|it| it.topic)), [Topic::Route]);
    assert_eq!(restored.explain(1, DT).unwrap().questions[0].is_open, Some(true));
    let folder = project();
    folder.write("asking.trec", &fixture("../3/game.trec", &world.recording()));
    for (tick, text) in [("0", "lines of sight  1 not answered yet"), ("1", "lines of sight  1 open")] {
        assert_says(&folder.tropism(&["explain", "asking.trec", "--tick", tick, "--agent", "1"]).out, &[text]);
    }
}

#[test]
fn a_game_with_parts_orders_and_formations_opens_and_goes_on() {
    for (name, state) in [("../2/skirmish.trec", "march."), ("../2/dungeon.trec", "")] {
        let recording = Recording::read(&std::fs::read(path(name)).unwrap()).unwrap();
        assert_eq!((recording.damage(), recording.ticks()), (None, 0..330), "{name}");
        let mut world = recording.play_from(330).unwrap().world().clone();
        world.step(DT).unwrap();
        let goes_on =
            |it: tropism::Intent| it.state().is_some_and(|it| it.starts_with(state)) && it.velocity() != [0.0; 2];
        assert!(world.intents().any(goes_on), "{name}");
    }
}

#[test]
fn a_sandbox_recording_opens_as_a_run() {
    let recording = Recording::read(&sandbox_recording(&project())).unwrap();
    let mut bench = Workbench::open(Some(&path("run.trec"))).unwrap();
    bench.finish_work();
    assert_eq!((recording.damage(), bench.session.timeline().unwrap().ticks()), (None, 0..90));
    assert_eq!(bench.session.log.warnings(), [""; 0]);
    assert!(!bench.session.timeline().unwrap().is_of_game());
}

fn sweep(folder: &Folder) -> String {
    let options = "--set courage=2 --use slow_bot=parent.ron --measure top=max(self.speed)";
    let call = format!("sweep arena.ron --vary speed=50..100:2 --seeds 2 --seconds 1 {options} -o sweep.csv");
    String::from_utf8(written(folder, &call, "sweep.csv")).unwrap()
}

#[test]
fn a_sweep_opens_with_every_cell() {
    let text = sweep(&project());
    let table = Table::from_csv(&text).unwrap().unwrap();
    assert_eq!((table.rows.len(), table.to_csv()), (4, text));
}

/// Where `now` lacks a key that `then` had, or has another type under it.
fn lost(then: &Json, now: &Json, at: &str) -> Vec<String> {
    match (then, now) {
        (Json::Object(then), Json::Object(now)) => {
            let each = then.iter().map(|(key, then)| (format!("{at}.{key}"), then, now.get(key)));
            each.flat_map(|(at, then, now)| now.map_or(vec![at.clone()], |now| lost(then, now, &at))).collect()
        }
        (Json::Array(then), Json::Array(now)) if then.is_empty() || !now.is_empty() => {
            then.iter().zip(now).take(1).flat_map(|(then, now)| lost(then, now, &format!("{at}[0]"))).collect()
        }
        (Json::Null, _)
        | (Json::Bool(_), Json::Bool(_))
        | (Json::Number(_), Json::Number(_))
        | (Json::String(_), Json::String(_)) => Vec::new(),
        _ => vec![at.to_owned()],
    }
}

#[test]
fn json_only_gains_keys() {
    assert_eq!(lost(&json!({"a": [{"b": 1, "c": 1}]}), &json!({"a": [{"c": "", "d": 1}]}), ""), [".a[0].b", ".a[0].c"]);
    let folder = project();
    folder.write("bad.ron", b"Behaviour(sense: {})");
    let calls = [
        "check bad.ron --json",
        "decide bot.ron scene.json --last",
        "run arena.ron --ticks 90 --json",
        "replay game.trec --json",
        "explain game.trec --tick 30 --agent 2 --json",
        "test check.ron --json",
        "stats arena.ron --seconds 1 --json",
        "compare arena.ron bot.ron parent.ron --seeds 2 --seconds 1 --stat tested.mean_life --json",
        "tournament arena.ron --use slow_bot=parent.ron --seeds 2 --seconds 1 --json",
        "tune arena.ron --vary courage --target bot.spawns=2 --seeds 2 --tries 3 --seconds 1 --json",
    ];
    let compare = |name: &str, now: &[u8]| {
        let [then, now] = [&fixture(name, now), now].map(|json| serde_json::from_slice(json).expect(name));
        assert_eq!(lost(&then, &now, name), [""; 0]);
    };
    for call in calls.map(|call| call.split(' ').collect::<Vec<_>>()) {
        let reply = folder.tropism(&call);
        assert!(!reply.out.is_empty(), "{}", reply.err);
        compare(&format!("output/{}.json", call[0]), reply.out.as_bytes());
    }
    assert_eq!(folder.tropism(&["export", "bot.ron", "-o", "bots.tropism", "--also", "bots.json"]).code, 0);
    compare("bots.json", &folder.read("bots.json"));
}

#[test]
fn a_file_from_a_newer_release_says_so() {
    let folder = project();
    for name in ["bot.ron", "arena.ron", "check.ron"] {
        folder.write("newer.ron", folder.text(name).replace("format: 1", "novelty: Novel(1), format: 2").as_bytes());
        let reply = folder.tropism(&["check", "newer.ron"]);
        assert_says(&reply.out, &[NEWER, "1 error"]);
    }
    for start in [r#""format": 2"#, r#""novelty": 1, "format": 2"#] {
        let scene = folder.text("scene.json").replace(r#""format": 1"#, start);
        folder.pipe(&["decide", "bot.ron", "-"], scene).assert_fails(1, &[NEWER]);
    }

    let newer = |mut bytes: Vec<u8>, magic: &str| {
        assert!(bytes.starts_with(magic.as_bytes()));
        bytes[magic.len()] += 1;
        bytes
    };
    let fourth = "is in format 4, from a newer Tropism; this one reads up to 3";
    folder.write("newer.trec", &newer(game().unwrap().recording(), "TROPREC"));
    for call in [&["replay", "newer.trec"][..], &["newer.trec"]] {
        folder.tropism(call).assert_fails(1, &["newer.trec", fourth]);
    }
    let bundle = newer(Bundle::new(&[behaviour("bot.ron")]).unwrap().to_bytes(), "TROPBNDL\0");
    assert_says(&Bundle::read(&bundle).unwrap_err().to_string(), &[NEWER]);
    let snapshot = newer(World::new(0).snapshot(), "TROPSNAP");
    assert_says(&World::from_snapshot(&snapshot).unwrap_err().to_string(), &[fourth]);
    assert_says(&Level::read(&newer(Level::default().to_bytes(), "TROPLEVL\0")).unwrap_err().to_string(), &[NEWER]);

    let rows = sweep(&folder).replace('\n', ",2\n").replacen(",2\n", ",format\n", 1);
    folder.write("newer.csv", rows.as_bytes());
    folder.tropism(&["newer.csv"]).assert_fails(1, &["newer.csv", NEWER]);
}
