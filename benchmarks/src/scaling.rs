//! The flock at other sizes and in awkward shapes, with Tropism alone.

use glam::Vec2;
use tropism::World;

use crate::flock::{Boid, RANGE, WithTropism, fly, scattered};
use crate::timing::{Timer, report};

struct Flight {
    flock: WithTropism,
    boids: Vec<Boid>,
    velocities: Vec<Vec2>,
    side: f32,
    timer: Timer,
}

impl Flight {
    fn new(name: impl Into<String>, boids: Vec<Boid>, side: f32) -> Self {
        let name = name.into();
        Self {
            flock: WithTropism::new(&name, &boids),
            velocities: vec![Vec2::ZERO; boids.len()],
            boids,
            side,
            timer: Timer::new(name),
        }
    }

    fn even(name: impl Into<String>, count: usize) -> Self {
        let side = crate::side_for(count, RANGE);
        Self::new(name, scattered(count, side), side)
    }

    fn think(&mut self, step: fn(&mut World, f32) -> Result<(), tropism::Error>) {
        self.timer.time(|| self.flock.think(&self.boids, &mut self.velocities, step));
    }

    fn fly(&mut self) {
        fly(&mut self.boids, &self.velocities, self.side);
    }

    fn row(&self) -> (&Timer, usize) {
        (&self.timer, self.boids.len())
    }
}

pub fn sizes() {
    let mut flights = [1000, 10_000, 100_000, 1_000_000].map(|count| Flight::even(format!("{count} boids"), count));
    for flight in &mut flights {
        for _ in 0..40 {
            flight.think(World::step);
            flight.fly();
        }
    }
    report("Flock, by size", "boid", &flights.each_ref().map(Flight::row));
}

pub fn threads() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let [mut two, mut one] = ["two threads", "one thread"].map(|name| Flight::even(name, 100_000));
    for _ in 0..60 {
        pool.install(|| two.think(World::step_in_parallel));
        one.think(World::step);
        assert!(one.velocities == two.velocities, "the threads disagree");
        one.fly();
        two.fly();
    }
    report("Flock, 100,000 boids", "boid", &[two.row(), one.row()]);
    report("The same, but only the step", "boid", &[&two, &one].map(|flight| (&flight.flock.stepping, 100_000)));
}

/// The boids are held still, so that each shape lasts.
pub fn shapes() {
    const COUNT: usize = 10_000;
    let side = crate::side_for(COUNT, RANGE);
    let reshaped = |name: &str, place: fn(usize, Vec2) -> Vec2| {
        let boids = scattered(COUNT, side).into_iter().enumerate();
        Flight::new(
            name,
            boids.map(|(index, boid)| Boid { position: place(index, boid.position), ..boid }).collect(),
            side,
        )
    };
    let mut flights = [
        reshaped("even, 12 neighbours", |_, point| point),
        reshaped("ten clumps, 250 neighbours", |index, point| point / 15.0 + Vec2::splat((index % 10) as f32 * 500.0)),
        reshaped("one point, 9,999 neighbours", |_, _| Vec2::ONE),
        reshaped("a world 500 million across", |_, point| point * 1e6),
        reshaped("even, with a stray at 1e9", |index, point| if index == 0 { Vec2::splat(1e9) } else { point }),
    ];
    for (index, flight) in flights.iter_mut().enumerate() {
        for tick in 0..if index == 2 { 5 } else { 40 } {
            // A nudge, so that the index is rebuilt as it would be in a game.
            flight.boids[1].position.x += [0.5, -0.5][tick % 2];
            flight.think(World::step);
        }
    }
    let mut churn = Flight::even("even, a tenth respawned each tick", COUNT);
    for tick in 0..40 {
        let Flight { flock, boids, velocities, timer, .. } = &mut churn;
        timer.time(|| {
            for id in (tick % 10..COUNT).step_by(10) {
                flock.world.despawn(id as u64).unwrap();
                flock.spawn(id as u64, &boids[id]);
            }
            flock.think(boids, velocities, World::step);
        });
    }
    report(
        "Flock, 10,000 boids in awkward shapes",
        "boid",
        &flights.iter().chain([&churn]).map(Flight::row).collect::<Vec<_>>(),
    );
}

pub fn thinking_less_often() {
    let play = |name: &str, interval: u32| {
        let mut flight = Flight::even(name, 10_000);
        (0..10_000)
            .filter(|id| id % 10 != 0)
            .for_each(|id| flight.flock.world.set_think_interval(id, interval).unwrap());
        for _ in 0..100 {
            flight.think(World::step);
            flight.fly();
        }
        flight.timer
    };
    let (always, mut seldom) = (play("all think each tick", 1), play("nine in ten think every 8th tick", 8));
    (0..2).for_each(|_| seldom.keep_least(&play("", 8)));
    report("Flock, 10,000 boids", "boid", &[(&always, 10_000), (&seldom, 10_000)]);
    println!("  the worst of those ticks takes {:.2}x the mean", seldom.worst() / seldom.mean());
}
