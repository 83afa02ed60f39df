//! A zombie walks to the player. Export again while it runs, and it takes up the change.

use tropism::{Spawn, Watcher, World};

const DT: f32 = 1.0 / 60.0;
const PLAYER: u64 = 1;
const ZOMBIE: u64 = 2;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut watcher = Watcher::new(std::env::args_os().nth(1).ok_or("usage: chase BUNDLE")?);
    let mut world = World::new(0);
    watcher.poll(&mut world)?;

    let (behaviour, mut position) = (Some(world.find_behaviour("zombie")?), [300.0, 200.0]);
    world.spawn(PLAYER, Spawn { tags: &["player"], ..Spawn::default() })?;
    world.spawn(ZOMBIE, Spawn { tags: &["chaser"], position, behaviour, ..Spawn::default() })?;
    world.check_inputs().iter().for_each(|mismatch| eprintln!("{mismatch}"));

    while position[0] * position[0] + position[1] * position[1] > 10.0 * 10.0 {
        if let Err(error) = watcher.poll(&mut world) {
            eprintln!("{error}");
        }
        world.step(DT)?;
        let velocity = world.intent(ZOMBIE).ok_or("the zombie is gone")?.velocity();
        position = [position[0] + velocity[0] * DT, position[1] + velocity[1] * DT];
        world.set_motion(ZOMBIE, position, velocity)?;
        if world.tick().is_multiple_of(30) {
            println!("the zombie is at {position:.0?}");
        }
        std::thread::sleep(std::time::Duration::from_secs_f32(DT));
    }
    println!("caught after {:.1} s", world.time());
    Ok(())
}
