use fastrand::Rng;
use glam::Vec2;
use tropism::level::{Piece, Shape};
use tropism::{Behaviour, Spawn, Wall, World};

use super::RADIUS;
use super::tiles::Tiles;
use crate::timing::Timer;

const BOTS: usize = 1000;
const TICKS: usize = 1800;
const DT: f32 = 1.0 / 60.0;
/// In tiles a second.
const SPEED: f32 = 6.0;

pub fn run() {
    println!("\n{BOTS} bots go to a player for {TICKS} ticks, beside the same bots with `Seek`");
    for tiles in Tiles::all() {
        for is_lively in [false, true] {
            let ([mut travel, mut seek], arrivals) = play(&tiles, is_lively);
            for _ in 0..2 {
                let ([again, seek_again], _) = play(&tiles, is_lively);
                travel.keep_least(&again);
                seek.keep_least(&seek_again);
            }
            let (what, cost) = if is_lively {
                ("who runs, with a door", travel.mean())
            } else {
                ("who stands still", travel.median())
            };
            println!(
                "  {:<14} {what:<22} {:>6.1} µs a tick, {:>5.1}x `Seek`; the worst tick {:>4.1}x the mean; {arrivals} got there",
                tiles.name,
                cost / 1e3,
                cost / seek.mean(),
                travel.worst() / travel.mean(),
            );
        }
    }
}

/// Also gives how many bots came within a tile of the player.
fn play(tiles: &Tiles, is_lively: bool) -> ([Timer; 2], usize) {
    let mut random = Rng::with_seed(2);
    let mut places: Vec<Vec2> = (0..=BOTS).map(|_| tiles.random_place(&mut random)).collect();
    let mut worlds = [r#"Travel(target: "player", slow_within: 1)"#, r#"Seek(target: "player")"#].map(|term| {
        // With a sense to find the player, both would cost far more than `Seek` does.
        let globals = r#"globals: { "player": Vector }"#;
        let text =
            format!(r#"Behaviour({globals}, steering: {{ "go": {term} }}, motion: Velocity(max_speed: {SPEED}))"#);
        let mut world = tiles.load();
        let behaviour = Some(world.add_behaviour(&Behaviour::parse("chaser.ron", &text).unwrap()));
        for (id, &place) in (0..).zip(&places[..BOTS]) {
            world.spawn(id, Spawn { position: place.into(), radius: RADIUS, behaviour, ..Spawn::default() }).unwrap();
        }
        world
    });
    let walk = walk(tiles, &worlds[1], places[BOTS], &mut random);
    let door = busiest_door(tiles, &worlds[1], &places);
    worlds.iter_mut().for_each(|world| world.set_pieces(std::slice::from_ref(&door)).unwrap());

    let (mut timers, mut has_arrived) = (["Travel", "Seek"].map(Timer::new), vec![false; BOTS]);
    let mut velocities = [(); 2].map(|()| vec![Vec2::ZERO; BOTS]);
    for (tick, &player) in walk.iter().enumerate().take(TICKS) {
        places[BOTS] = if is_lively { player } else { walk[0] };
        let moving = velocities[0].clone();
        for ((world, timer), velocities) in worlds.iter_mut().zip(&mut timers).zip(&mut velocities) {
            timer.time(|| {
                if is_lively && tick % 30 == 0 {
                    world.switch_piece("door", tick % 60 == 30).unwrap();
                }
                for ((id, place), velocity) in (0..).zip(&places).zip(&moving) {
                    world.set_motion(id, (*place).into(), (*velocity).into()).unwrap();
                }
                world.set_global("player", places[BOTS].to_array()).unwrap();
                world.step(DT).unwrap();
                world.intents().for_each(|intent| velocities[intent.id() as usize] = intent.velocity().into());
            });
        }
        for bot in 0..BOTS {
            places[bot] += velocities[0][bot] * DT;
            has_arrived[bot] |= places[bot].distance(places[BOTS]) < 1.0;
            assert!(
                tiles.is_floor(places[bot].x as i32, places[bot].y as i32),
                "bot {bot} is in a wall in tick {tick}"
            );
        }
    }
    (timers, has_arrived.into_iter().filter(|&has| has).count())
}

/// Where the player is in each tick, going from one random place to another a little slower than the bots.
fn walk(tiles: &Tiles, world: &World, start: Vec2, random: &mut Rng) -> Vec<Vec2> {
    let (mut walk, mut at) = (vec![start], start);
    while walk.len() < TICKS {
        for corner in world.ground().route(at.into(), tiles.random_place(random).into(), RADIUS).unwrap().points {
            while at != corner.into() {
                at = at.move_towards(corner.into(), SPEED * 0.8 * DT);
                walk.push(at);
            }
        }
    }
    walk
}

/// From wall to wall, where the most routes to the player pass at some distance from it.
fn busiest_door(tiles: &Tiles, world: &World, places: &[Vec2]) -> Piece {
    let route = |from: &Vec2| world.ground().route((*from).into(), places[BOTS].into(), RADIUS).unwrap().points;
    let mut corners: Vec<[i32; 2]> =
        places[..100].iter().flat_map(route).map(|at| at.map(|part| part as i32)).collect();
    corners.retain(|&[x, y]| Vec2::new(x as f32, y as f32).distance(places[BOTS]) > 10.0);
    corners.sort_unstable();
    let [x, y] = corners.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).unwrap()[0];
    let end = |[dx, dy]: [i32; 2]| {
        let steps = (1..).find(|step| !tiles.is_floor(x + dx * step, y + dy * step)).unwrap();
        Vec2::new((x + dx * steps) as f32, (y + dy * steps) as f32) + 0.5
    };
    let spans = [[end([1, 0]), end([-1, 0])], [end([0, 1]), end([0, -1])]];
    let [from, to] =
        spans.into_iter().min_by(|a, b| a[0].distance(a[1]).total_cmp(&b[0].distance(b[1]))).unwrap().map(Into::into);
    Piece {
        name: "door".to_owned(),
        shape: Shape::Wall(Wall { from, to, radius: 0.1 }),
        is_on: false,
        ..Piece::default()
    }
}
