use std::time::Instant;

use fastrand::Rng;
use glam::Vec2;
use tropism::{Wall, World};

use super::RADIUS;
use super::tiles::Tiles;

pub fn run() {
    println!("\nLoading a level of a tenth of the size, then a whole one, and a route across that");
    let rubble = |side: usize| {
        let mut random = Rng::with_seed(3);
        Tiles::of("", [side; 2], &(0..side * side).map(|_| random.u8(..4) > 0).collect::<Vec<_>>())
    };
    for (name, sizes) in [
        ("1,024 x 1,024 tiles of rooms", [Tiles::dungeon(20, 20), Tiles::dungeon(64, 64)]),
        ("1,024 x 1,024, a quarter solid", [rubble(324), rubble(1024)]),
    ] {
        let mut random = Rng::with_seed(4);
        let places: Vec<Vec2> = (0..200).map(|_| sizes[1].random_place(&mut random)).collect();
        let ends = [1.0, -1.0].map(|way: f32| *places.iter().min_by_key(|at| (at.element_sum() * way) as i32).unwrap());
        measure(name, &sizes, Tiles::load, ends);
    }
    let load = |walls: &Vec<Wall>| {
        let mut world = World::new(0);
        world.set_walls(walls).unwrap();
        world
    };
    measure(
        "100,000 scattered walls",
        &[10_000, 100_000].map(scattered_walls),
        load,
        [Vec2::splat(-9.0), Vec2::splat(1590.0)],
    );
}

fn scattered_walls(count: usize) -> Vec<Wall> {
    let (mut random, side) = (Rng::with_seed(5), (count as f32).sqrt() * 5.0);
    let wall = |_| {
        let from = crate::point_in(&mut random, Vec2::splat(side));
        Wall { from: from.into(), to: (from + crate::direction(&mut random) * 4.0).into(), radius: 0.1 }
    };
    (0..count).map(wall).collect()
}

fn measure<T>(name: &str, sizes: &[T; 2], load: impl Fn(&T) -> World, [from, to]: [Vec2; 2]) {
    let timed = |level: &T| {
        let start = Instant::now();
        (load(level), start.elapsed().as_secs_f64())
    };
    let small = timed(&sizes[0]).1;
    // Linux starts the peak afresh when this is written.
    let before = std::fs::write("/proc/self/clear_refs", "5").ok().and_then(|()| peak_megabytes());
    let (world, large) = timed(&sizes[1]);
    let memory = before.zip(peak_megabytes()).map_or("?".to_owned(), |(before, after)| (after - before).to_string());
    let start = Instant::now();
    world.ground().route(from.into(), to.into(), RADIUS).expect("there is a way across");
    let route = start.elapsed().as_secs_f64() * 1e3;
    println!(
        "  {name:<32} {large:>5.2} s, {:>4.1}x the tenth, {memory:>3} MB more at the peak; the route {route:.0} ms",
        large / small
    );
}

fn peak_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()? / 1024)
}
