//! Keeping a moment and going back to it, beside a step of the same world.

use tropism::{Behaviour, World};
use tropism_sandbox::{PlayerInput, Sandbox};

use crate::timing::{Timer, report};

pub fn run() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
    let arena = crate::dungeon::arena(&tropism::Disk);
    let folders = std::fs::read_dir(format!("{root}/behaviours"))
        .unwrap()
        .filter_map(|it| std::fs::read_dir(it.ok()?.path()).ok());
    let unused = Vec::from_iter(folders.flatten().filter_map(|file| Behaviour::load(file.ok()?.path()).ok()));
    for extra in [&[][..], &unused] {
        let mut sandbox = Sandbox::new(&arena, 1);
        (0..600).for_each(|_| sandbox.step(&PlayerInput::default()));
        let (mut world, mut kept) = (sandbox.world().clone(), World::new(0));
        extra.iter().for_each(|behaviour| _ = world.add_behaviour(behaviour));
        let mut timers = ["a step", "copy_from, there and back", "snapshot and from_snapshot"].map(Timer::new);
        for _ in 0..300 {
            timers[0].time(|| step(&mut world));
            timers[1].time(|| {
                kept.copy_from(&world);
                world.copy_from(&kept);
            });
            let restored = timers[2].time(|| World::from_snapshot(&world.snapshot()).unwrap());
            assert_eq!(restored.intent_hash(), world.intent_hash());
        }
        let (bots, behaviours) = (world.intents().count(), world.behaviours().count());
        report(
            &format!("Rollback of Dungeon: {bots} bots, {behaviours} behaviours"),
            "time",
            &timers.each_ref().map(|it| (it, 1)),
        );
    }
}

/// With the writes and reads that a game makes.
fn step(world: &mut World) {
    let dt = 1.0 / 60.0;
    world.step(dt).unwrap();
    let moved = |it: tropism::Intent| Some((it.id(), world.entity(it.id())?.position, it.velocity()));
    for (id, [x, y], velocity) in Vec::from_iter(world.intents().filter_map(moved)) {
        world.set_motion(id, [x + velocity[0] * dt, y + velocity[1] * dt], velocity).unwrap();
    }
}
