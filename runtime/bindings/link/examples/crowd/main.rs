//! A game with no window, to try the link on. It prints what its first bot does, a JSON line a tick.
//!
//! ```sh
//! tropism export behaviours/robots -o robots.tropism
//! TROPISM_LINK=KEY cargo run -p tropism-link --example crowd robots.tropism
//! ```

mod game;

use std::time::Duration;

use tropism::{Bundle, World};
use tropism_link::{Link, Status};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new(0);
    world.load_bundle(&Bundle::load(std::env::args_os().nth(1).ok_or("usage: crowd BUNDLE")?)?)?;
    let (mut crowd, mut link, mut status) = (game::Crowd::new(world)?, Link::from_env("Crowd")?, Status::Off);
    loop {
        if link.update(&mut crowd.world) {
            let tick = crowd.world.tick();
            crowd.tick()?;
            println!("{}", serde_json::json!({ "tick": tick, "velocity": crowd.bodies[0].1 }));
        }
        if std::mem::replace(&mut status, link.status()) != status {
            eprintln!("{status}");
        }
        std::thread::sleep(Duration::from_secs_f32(game::DT));
    }
}
