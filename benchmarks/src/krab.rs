//! The flock as a krABMaga model: an agent for each boid, its schedule, and its `Field2D`.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};

use glam::Vec2;
use krabmaga::engine::agent::Agent;
use krabmaga::engine::fields::field::Field;
use krabmaga::engine::fields::field_2d::{Field2D, Location2D};
use krabmaga::engine::location::Real2D;
use krabmaga::engine::schedule::Schedule;
use krabmaga::engine::state::State;

use crate::flock::{Boid, RANGE, Sums};

pub struct Flock {
    sky: Sky,
    schedule: Schedule,
}

struct Sky {
    field: Field2D<Bird>,
    boids: Vec<Boid>,
    velocities: Vec<Vec2>,
}

#[derive(Clone, Copy)]
struct Bird {
    id: usize,
    boid: Boid,
}

impl Flock {
    pub fn new(boids: &[Boid], side: f32) -> Self {
        let mut schedule = Schedule::new();
        for (id, &boid) in boids.iter().enumerate() {
            schedule.schedule_repeating(Box::new(Bird { id, boid }), 0.0, 0);
        }
        let field = Field2D::new(side, side, RANGE, true);
        Self { sky: Sky { field, boids: boids.to_vec(), velocities: vec![Vec2::ZERO; boids.len()] }, schedule }
    }

    pub fn think(&mut self, boids: &[Boid], velocities: &mut [Vec2]) {
        self.sky.boids.copy_from_slice(boids);
        for (id, &boid) in boids.iter().enumerate() {
            let bird = Bird { id, boid };
            self.sky.field.set_object_location(bird, bird.get_location());
        }
        self.sky.field.lazy_update();
        self.schedule.step(&mut self.sky);
        velocities.copy_from_slice(&self.sky.velocities);
    }
}

impl Agent for Bird {
    fn step(&mut self, state: &mut dyn State) {
        let Some(sky) = state.as_any_mut().downcast_mut::<Sky>() else { return };
        self.boid = sky.boids[self.id];
        let mut sums = Sums::default();
        let others = sky.field.get_neighbors_within_relax_distance(self.get_location(), RANGE);
        others.iter().filter(|other| other.id != self.id).for_each(|other| sums.add(self.boid, other.boid));
        sky.velocities[self.id] = sums.steer(self.boid.velocity);
    }
}

impl Location2D<Real2D> for Bird {
    fn get_location(self) -> Real2D {
        Real2D { x: self.boid.position.x, y: self.boid.position.y }
    }

    fn set_location(&mut self, location: Real2D) {
        self.boid.position = Vec2::new(location.x, location.y);
    }
}

impl PartialEq for Bird {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Bird {}

impl Hash for Bird {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.id.hash(hasher);
    }
}

impl fmt::Display for Bird {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.fmt(f)
    }
}

/// The benchmark sets the model up and fills its field itself.
impl State for Sky {
    fn init(&mut self, _: &mut Schedule) {}

    fn reset(&mut self) {}

    fn update(&mut self, _: u64) {}

    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    fn as_state(&self) -> &dyn State {
        self
    }

    fn as_state_mut(&mut self) -> &mut dyn State {
        self
    }
}
