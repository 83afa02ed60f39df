//! The four standard scenes of avoidance. `dodgy_2d` is given the same bodies in every tick, and the velocities that they want.

use std::borrow::Cow;

use dodgy_2d::{Agent, AvoidanceOptions, Obstacle};
use glam::Vec2;
use tropism::level::{Level, Piece, Shape};
use tropism::{Behaviour, Spawn, World};

use crate::grid::Grid;
use crate::timing::Timer;

const RADIUS: f32 = 0.4;
const SPEED: f32 = 1.4;
const DT: f32 = 1.0 / 30.0;
const MOST_TICKS: usize = 9000;
/// Every scene fits in a square of this side, round the origin.
const SIDE: f32 = 120.0;
/// As in RVO2's examples, scaled to these bodies.
const NEIGHBOURS: usize = 10;
const RANGE: f32 = 3.0;
const OPTIONS: AvoidanceOptions =
    AvoidanceOptions { obstacle_margin: RADIUS, time_horizon: 2.0, obstacle_time_horizon: 1.0 };

struct Scene {
    name: &'static str,
    /// Opposite corners.
    blocks: Vec<[Vec2; 2]>,
    /// Where each starts, and its goal.
    ways: Vec<(Vec2, Vec2)>,
}

pub fn run() {
    println!("\nAvoidance: Tropism's step less the same step without it, beside dodgy_2d with a grid");
    scenes().iter().for_each(play);
}

fn scenes() -> [Scene; 4] {
    let ranks = |count: usize, abreast: usize, first: Vec2, step: Vec2| {
        (0..count).map(move |index| first + Vec2::new((index / abreast) as f32, (index % abreast) as f32) * step)
    };
    let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(Vec2::from);
    let walls = |near: Vec2, far: Vec2| [1.0, -1.0].map(|side| [near * side, far * side]).to_vec();
    let circle = (0..250).map(|index| Vec2::from_angle(index as f32 / 250.0 * std::f32::consts::TAU) * 53.0);
    let files =
        [-1.2, 1.2].into_iter().flat_map(|step| ranks(50, 5, Vec2::new(12.5 * step, -2.4), Vec2::new(step, 1.2)));
    [
        Scene { name: "250 on a circle", blocks: Vec::new(), ways: circle.map(|at| (at, -at)).collect() },
        Scene {
            name: "100 between blocks",
            blocks: corners.map(|way| [way * 2.0, way * 8.0]).into(),
            ways: corners.into_iter().flat_map(|way| ranks(25, 5, way * 11.0, way * 2.0)).map(|at| (at, -at)).collect(),
        },
        Scene {
            name: "100 through a door",
            blocks: walls(Vec2::new(-0.25, 1.0), Vec2::new(0.25, 60.0)),
            ways: ranks(100, 10, Vec2::new(-3.0, -5.4), Vec2::new(-1.2, 1.2))
                .map(|at| (at, at + Vec2::X * 20.0))
                .collect(),
        },
        Scene {
            name: "50 each way",
            blocks: walls(Vec2::new(-60.0, 3.2), Vec2::new(60.0, 4.0)),
            ways: files.map(|at| (at, Vec2::new(-at.x, at.y))).collect(),
        },
    ]
}

fn outline([a, b]: [Vec2; 2]) -> Vec<[f32; 2]> {
    let (min, max) = (a.min(b), a.max(b));
    vec![min.into(), [max.x, min.y], max.into(), [min.x, max.y]]
}

fn world(scene: &Scene, avoidance: &str) -> World {
    let text = format!(
        r#"Behaviour(body_radius: {RADIUS}, reads: {{ "goal": Vector }}, senses: {{ "others": All(tag: "bot") }},
                     steering: {{ "go": Travel(target: "self.goal") }}, motion: Velocity(max_speed: {SPEED}), {avoidance})"#
    );
    let mut world = World::new(1);
    let behaviour = Some(world.add_behaviour(&Behaviour::parse("walker.ron", &text).unwrap()));
    let goal = world.attribute("goal");
    let piece = |&block| Piece { shape: Shape::Polygon(vec![outline(block)]), ..Piece::default() };
    world.set_level(&Level { pieces: scene.blocks.iter().map(piece).collect(), ..Level::default() }).unwrap();
    for (id, &(from, to)) in (0..).zip(&scene.ways) {
        world
            .spawn(id, Spawn { tags: &["bot"], position: from.into(), radius: RADIUS, behaviour, ..Spawn::default() })
            .unwrap();
        world.set_attribute(id, goal, to.to_array()).unwrap();
    }
    world
}

fn play(scene: &Scene) {
    let mut worlds = [r#"avoidance: (of: "others")"#, ""].map(|avoidance| world(scene, avoidance));
    let (mut timers, mut rival) = (["with", "without", "dodgy_2d"].map(Timer::new), Orca::new(scene));
    let mut places = Vec::from_iter(scene.ways.iter().map(|way| way.0));
    let mut velocities = [(); 2].map(|()| vec![Vec2::ZERO; places.len()]);
    let (mut waiting, mut nearest, mut ticks) = (Vec::from_iter(0..places.len()), f32::MAX, 0);
    while !waiting.is_empty() && ticks < MOST_TICKS {
        let moving = velocities[0].clone();
        for ((world, timer), velocities) in worlds.iter_mut().zip(&mut timers).zip(&mut velocities) {
            timer.time(|| {
                for ((id, place), velocity) in (0..).zip(&places).zip(&moving) {
                    world.set_motion(id, (*place).into(), (*velocity).into()).unwrap();
                }
                world.step(DT).unwrap();
                world.intents().for_each(|intent| velocities[intent.id() as usize] = intent.velocity().into());
            });
        }
        timers[2].time(|| rival.step(&places, &moving, &velocities[1]));
        places.iter_mut().zip(&velocities[0]).for_each(|(place, velocity)| *place += velocity * DT);
        let distances = places.iter().enumerate().flat_map(|(index, a)| places[..index].iter().map(|b| a.distance(*b)));
        nearest = distances.fold(nearest, f32::min);
        waiting.retain(|&bot| places[bot].distance(scene.ways[bot].1) > RADIUS);
        ticks += 1;
    }
    let [with, without, rival] = timers.map(|timer| timer.mean() / places.len() as f64);
    println!(
        "  {:<20} {:>4.0} ns a bot, {:.2}x dodgy_2d's (the whole step {:.2}x); {} arrive in {:.0} s, and overlap by at most {:.1}%",
        scene.name,
        with - without,
        (with - without) / rival,
        with / rival,
        places.len() - waiting.len(),
        ticks as f32 * DT,
        (1.0 - nearest / (2.0 * RADIUS)).max(0.0) * 100.0,
    );
}

struct Orca {
    grid: Grid,
    obstacles: Vec<([Vec2; 2], Obstacle)>,
}

impl Orca {
    fn new(scene: &Scene) -> Self {
        let obstacle = |&[a, b]: &[Vec2; 2]| {
            ([a.min(b), a.max(b)], Obstacle::Closed { vertices: outline([a, b]).into_iter().map(Into::into).collect() })
        };
        Self { grid: Grid::new(SIDE, RANGE), obstacles: scene.blocks.iter().map(obstacle).collect() }
    }

    fn step(&mut self, places: &[Vec2], moving: &[Vec2], wanted: &[Vec2]) -> Vec<dodgy_2d::Vec2> {
        let agent = |(place, velocity): (&Vec2, &Vec2)| Agent {
            position: place.to_array().into(),
            velocity: velocity.to_array().into(),
            radius: RADIUS,
            avoidance_responsibility: 1.0,
        };
        let agents = Vec::from_iter(places.iter().zip(moving).map(agent));
        self.grid.refill(places.iter().map(|place| place + SIDE / 2.0));
        let (mut near, mut neighbours, mut obstacles) = (Vec::new(), Vec::new(), Vec::new());
        let allowed = |(bot, &at): (usize, &Vec2)| {
            near.clear();
            self.grid.near(at + SIDE / 2.0, RANGE, |other| {
                let squared = places[other].distance_squared(at);
                if squared < RANGE * RANGE && other != bot {
                    near.push((squared.to_bits(), other));
                }
            });
            if near.len() > NEIGHBOURS {
                near.select_nth_unstable(NEIGHBOURS);
            }
            neighbours.clear();
            neighbours.extend(near.iter().take(NEIGHBOURS).map(|&(_, other)| Cow::Borrowed(&agents[other])));
            let reach = RADIUS + SPEED * OPTIONS.obstacle_time_horizon;
            let within_reach =
                self.obstacles.iter().filter(|([min, max], _)| at.distance(at.clamp(*min, *max)) < reach);
            obstacles.clear();
            obstacles.extend(within_reach.map(|(_, obstacle)| Cow::Borrowed(obstacle)));
            agents[bot].compute_avoiding_velocity(
                &neighbours,
                &obstacles,
                wanted[bot].to_array().into(),
                SPEED,
                DT,
                &OPTIONS,
            )
        };
        places.iter().enumerate().map(allowed).collect()
    }
}
