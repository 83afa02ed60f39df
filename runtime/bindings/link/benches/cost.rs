//! What the link adds to a tick of a game with 100 bots, in CPU time of the game's own thread.
//!
//! `cargo bench -p tropism-link --features listen`

#[path = "../examples/crowd/game.rs"]
mod game;

use std::error::Error;
use std::time::Duration;

use tropism::{Behaviour, World};
use tropism_link::listen::{Event, Listener, Rules};
use tropism_link::{Link, Status};

const TICKS: usize = 6000;
/// Gives the link's thread its turn, as the rest of a frame would.
const REST: Duration = Duration::from_micros(500);

/// In milliseconds. Unlike the clock, it leaves out whatever else the machine is doing.
#[cfg(unix)]
fn time_spent() -> f64 {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
}

/// The clock stands in for CPU time.
#[cfg(not(unix))]
fn time_spent() -> f64 {
    static START: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed().as_secs_f64() * 1e3
}

fn main() -> Result<(), Box<dyn Error>> {
    let listen = || Listener::bind(([127, 0, 0, 1], 0).into(), Rules { token: "bench".to_owned(), origins: vec![] });
    let (reading, stalled, refusing) = (listen()?, listen()?, listen()?);
    let link = |token: &str, editor: &Listener| Link::new("bench", &format!("{token}@{}", editor.address()));
    let names = ["link off", "not connected", "connected", "editor stalled"];
    let mut links = [Link::default(), link("wrong", &refusing)?, link("bench", &reading)?, link("bench", &stalled)?];
    while links[2..].iter().any(|link| link.status() != Status::Linked) {
        std::thread::sleep(REST);
    }
    let zombie = Behaviour::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../behaviours/robots/zombie.ron"))?;
    let mut world = World::new(0);
    world.add_behaviour(&zombie);
    let mut games = names.iter().map(|_| game::Crowd::new(world.clone())).collect::<Result<Vec<_>, _>>()?;

    // The cases take turns, so that they share whatever else the machine is doing.
    let (mut times, mut sent) = (names.map(|_| Vec::new()), 0);
    for _ in 0..TICKS {
        for ((link, game), times) in links.iter_mut().zip(&mut games).zip(&mut times) {
            std::thread::sleep(REST);
            let started = time_spent();
            link.update(&mut game.world);
            game.tick()?;
            times.push(time_spent() - started);
        }
        let length = |event: &Event| if let Event::Recording(bytes) = event { bytes.len() } else { 0 };
        sent += reading.take_events().iter().map(length).sum::<usize>();
    }

    let mean = |times: &[f64]| times.iter().sum::<f64>() / TICKS as f64;
    let without = mean(&times[0]);
    println!("{:<16}{:>9}{:>9}{:>9}{:>9}{:>9}", "ms a tick", "mean", "added", "median", "99%", "worst");
    for (name, times) in names.iter().zip(&mut times) {
        times.sort_by(f64::total_cmp);
        let [median, high, worst] = [TICKS / 2, TICKS * 99 / 100, TICKS - 1].map(|rank| times[rank]);
        println!("{name:<16}{:>9.4}{:>9.4}{median:>9.4}{high:>9.4}{worst:>9.4}", mean(times), mean(times) - without);
    }
    println!("{} bytes are sent a tick", sent / TICKS);
    Ok(())
}
