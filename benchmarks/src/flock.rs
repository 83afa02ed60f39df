//! `behaviours/bench/flock.ron`, and the same formula by hand.

use glam::Vec2;
use tropism::{BehaviourId, Spawn, World};

use crate::flock_limit::{Sorted, think_in_tiles};
use crate::grid::Grid;
use crate::timing::{Timer, report};

pub const DT: f32 = 1.0 / 30.0;
pub const RANGE: f32 = 10.0;
pub const MAX_SPEED: f32 = 10.0;

#[derive(Clone, Copy)]
pub struct Boid {
    pub position: Vec2,
    pub velocity: Vec2,
}

pub fn scattered(count: usize, side: f32) -> Vec<Boid> {
    let random = &mut fastrand::Rng::with_seed(1);
    (0..count)
        .map(|_| Boid {
            position: crate::point_in(random, Vec2::splat(side)),
            velocity: crate::direction(random) * 5.0,
        })
        .collect()
}

/// The game's own part, which is not timed.
pub fn fly(boids: &mut [Boid], velocities: &[Vec2], side: f32) {
    for (boid, &velocity) in boids.iter_mut().zip(velocities) {
        *boid = Boid { position: (boid.position + velocity * DT).rem_euclid(Vec2::splat(side)), velocity };
    }
}

/// What one boid's neighbours add up to.
#[derive(Default)]
pub struct Sums {
    push: Vec2,
    velocity: Vec2,
    offset: Vec2,
    count: f32,
}

impl Sums {
    #[inline]
    pub fn add(&mut self, own: Boid, other: Boid) {
        let offset = other.position - own.position;
        if offset.length_squared() < RANGE * RANGE {
            self.push += offset / offset.length_squared().max(1e-12);
            self.velocity += other.velocity;
            self.offset += offset;
            self.count += 1.0;
        }
    }

    #[inline]
    pub fn steer(&self, velocity: Vec2) -> Vec2 {
        let pull = -20.0 * self.push + 0.5 * ((self.velocity + self.offset) / self.count - velocity);
        (if self.count > 0.0 { velocity + pull * DT } else { velocity }).clamp_length_max(MAX_SPEED)
    }
}

pub struct WithTropism {
    pub world: World,
    behaviour: BehaviourId,
    /// The part of [`WithTropism::think`] that is not writing or reading.
    pub stepping: Timer,
}

impl WithTropism {
    pub fn new(name: &str, boids: &[Boid]) -> Self {
        let mut world = World::new(1);
        let behaviour = world.add_behaviour(&crate::behaviour("bench/flock"));
        let mut flock = Self { world, behaviour, stepping: Timer::new(name) };
        (0..).zip(boids).for_each(|(id, boid)| flock.spawn(id, boid));
        flock
    }

    pub fn spawn(&mut self, id: u64, boid: &Boid) {
        let spawn = Spawn {
            tags: &["boid"],
            position: boid.position.into(),
            behaviour: Some(self.behaviour),
            ..Spawn::default()
        };
        self.world.spawn(id, spawn).unwrap();
    }

    /// Writes the inputs, steps, and reads the intents.
    pub fn think(
        &mut self,
        boids: &[Boid],
        velocities: &mut [Vec2],
        step: fn(&mut World, f32) -> Result<(), tropism::Error>,
    ) {
        for (id, boid) in (0..).zip(boids) {
            self.world.set_motion(id, boid.position.into(), boid.velocity.into()).unwrap();
        }
        self.stepping.time(|| step(&mut self.world, DT)).unwrap();
        self.world.intents().for_each(|intent| velocities[intent.id() as usize] = intent.velocity().into());
    }
}

fn plain(grid: &mut Grid, boids: &[Boid], velocities: &mut [Vec2]) {
    grid.refill(boids.iter().map(|boid| boid.position));
    for (index, (&boid, velocity)) in boids.iter().zip(velocities).enumerate() {
        let mut sums = Sums::default();
        grid.near(boid.position, RANGE, |other| {
            if other != index {
                sums.add(boid, boids[other]);
            }
        });
        *velocity = sums.steer(boid.velocity);
    }
}

pub fn run() {
    const COUNT: usize = 10_000;
    let side = crate::side_for(COUNT, RANGE);
    let mut boids = scattered(COUNT, side);
    let (mut tropism, mut grid) = (WithTropism::new("Tropism", &boids), Grid::new(side, RANGE));
    let [mut narrow, mut wide] = [(); 2].map(|()| Sorted::default());
    #[cfg(feature = "krabmaga")]
    let mut krab = crate::krab::Flock::new(&boids, side);
    type Think<'a> = Box<dyn FnMut(&[Boid], &mut [Vec2]) + 'a>;
    let mut contenders: Vec<(&str, Think)> = vec![
        ("Tropism", Box::new(|boids, out| tropism.think(boids, out, World::step))),
        ("plain Rust", Box::new(|boids, out| plain(&mut grid, boids, out))),
        ("the limit, 8 boids at a time", Box::new(|boids, out| think_in_tiles::<8>(&mut narrow, side, boids, out))),
        ("the limit, 16 at a time", Box::new(|boids, out| think_in_tiles::<16>(&mut wide, side, boids, out))),
        #[cfg(feature = "krabmaga")]
        ("krABMaga 0.6.2", Box::new(|boids, out| krab.think(boids, out))),
    ];
    let mut timers: Vec<Timer> = contenders.iter().map(|(name, _)| Timer::new(*name)).collect();
    let mut answers = vec![vec![Vec2::ZERO; COUNT]; contenders.len()];
    for _ in 0..150 {
        for (index, (name, think)) in contenders.iter_mut().enumerate() {
            timers[index].time(|| think(&boids, &mut answers[index]));
            answers[index]
                .iter()
                .zip(&answers[0])
                .for_each(|(&found, &expected)| crate::assert_same(name, found, expected));
        }
        fly(&mut boids, &answers[0], side);
    }
    report("Flock, 10,000 boids", "boid", &timers.iter().map(|timer| (timer, COUNT)).collect::<Vec<_>>());
}
