//! A level file, and a bot that walks it from corner to corner while its pieces are switched.
#![no_main]

use tropism::level::Level;
use tropism::{Behaviour, Spawn, World};
use tropism_fuzz::loaded;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (Some(level), mut world) = (loaded(Level::read(bytes)), World::new(1)) else { return };
    if loaded(world.set_level(&level)).is_none() {
        return;
    }
    let [position, goal] = level.bounds.map_or([[0.0; 2], [99.0; 2]], |bounds| bounds.corners());
    let text = r#"Behaviour(globals: { "goal": Vector }, steering: { "go": Travel(target: "goal") })"#;
    let behaviour = Some(world.add_behaviour(&Behaviour::parse("bot.ron", text).unwrap()));
    world.spawn(1, Spawn { position, radius: 4.0, behaviour, ..Spawn::default() }).unwrap();
    world.set_global("goal", goal).unwrap();
    world.step(0.1).unwrap();
    for piece in level.pieces.iter().filter(|piece| !piece.name.is_empty()).take(4) {
        world.switch_piece(&piece.name, !piece.is_on).unwrap();
        world.step(0.1).unwrap();
    }
    World::from_snapshot(&world.snapshot()).expect("its own snapshot");
});
