//! A game in metres with no physics, which measures what its bodies really do.

#![expect(clippy::disallowed_methods, reason = "the sign of a zero is of no account in a measurement")]

use std::ops::{Deref, DerefMut};

use glam::Vec2;
use tropism::level::{Level, Piece, Shape};
use tropism::{Spawn, Value};

use crate::support::Game;

pub const RADIUS: f32 = 0.4;

pub struct Street {
    game: Game,
    blocks: Vec<[Vec2; 2]>,
    pub goals: Vec<Vec2>,
    /// The worst so far: as a share of the two radii, as a share of the radius, and for each second.
    pub overlap: f32,
    pub in_wall: f32,
    pub acceleration: f32,
    /// How often a body has turned right round from one step to the next, at more than a crawl.
    pub reversals: usize,
}

impl Street {
    /// Each block is two opposite corners. Bots have `goal` and `top` to read, and `others` to sense.
    pub fn new(body: &str, blocks: &[[[f32; 2]; 2]]) -> Self {
        let shared = r#"body_radius: 0.4, reads: { "goal": Vector, "top": 1.4 }, senses: { "others": All(tag: "bot"), "chief": Nearest(tag: "chief") }"#;
        let mut game = Game { dt: 1.0 / 30.0, ..Game::empty(&format!("{shared}, {body}")) };
        let piece = |&[[x, y], [right, bottom]]: &[[f32; 2]; 2]| Piece {
            shape: Shape::Polygon(vec![vec![[x, y], [right, y], [right, bottom], [x, bottom]]]),
            ..Piece::default()
        };
        game.set_level(&Level { pieces: blocks.iter().map(piece).collect(), ..Level::default() }).unwrap();
        let blocks = blocks.iter().map(|block| block.map(Vec2::from)).collect();
        Self { game, blocks, goals: Vec::new(), overlap: 0.0, in_wall: 0.0, acceleration: 0.0, reversals: 0 }
    }

    /// Ids count from 0.
    pub fn add(&mut self, at: impl Into<Vec2>, goal: impl Into<Vec2>) -> u64 {
        let (id, behaviour) = (self.goals.len() as u64, Some(self.behaviour));
        let spawn = Spawn { tags: &["bot"], position: at.into().into(), radius: RADIUS, behaviour, ..Spawn::default() };
        self.spawn(id, spawn).unwrap();
        self.goals.push(Vec2::ZERO);
        self.send(id, goal);
        id
    }

    pub fn send(&mut self, id: u64, goal: impl Into<Vec2>) {
        self.goals[id as usize] = goal.into();
        let goal = Value::Vector(self.goals[id as usize].into());
        self.set(id, "goal", goal);
    }

    pub fn places(&self) -> Vec<Vec2> {
        (0..self.goals.len() as u64).filter(|&id| self.entity(id).is_some()).map(|id| self.at(id)).collect()
    }

    pub fn tick(&mut self) {
        let before: Vec<_> = self.entities().map(|it| (it.id, Vec2::from(it.velocity))).collect();
        self.game.advance();
        let mut bodies = Vec::new();
        for (id, before) in before {
            let body = self.entity(id).unwrap();
            let (at, velocity, radius) = (Vec2::from(body.position), Vec2::from(body.velocity), body.radius);
            bodies.push((at, radius));
            self.acceleration = self.acceleration.max(velocity.distance(before) / self.dt);
            self.reversals += usize::from(velocity.dot(before) < -0.2 * 0.2);
            for &[min, max] in &self.blocks {
                self.in_wall = self.in_wall.max(1.0 - at.distance(at.clamp(min, max)) / radius);
            }
        }
        bodies.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
        for (index, &(at, radius)) in bodies.iter().enumerate() {
            for &(other, its) in bodies[index + 1..].iter().take_while(|other| other.0.x - at.x < 2.5) {
                self.overlap = self.overlap.max(1.0 - at.distance(other) / (radius + its));
            }
        }
    }

    pub fn wait(&mut self, seconds: f32) {
        (0..(seconds / self.dt) as usize).for_each(|_| self.tick());
    }

    /// The seconds until it first holds, or infinity if that is more than `most`.
    pub fn until(&mut self, most: f32, mut holds: impl FnMut(&Self) -> bool) -> f32 {
        let ticks = (1..=(most / self.dt) as usize).find(|_| {
            self.tick();
            holds(self)
        });
        ticks.map_or(f32::INFINITY, |ticks| ticks as f32 * self.dt)
    }

    /// The seconds until each has been this near to its goal.
    pub fn last_arrival(&mut self, within: f32, most: f32) -> f32 {
        let mut waiting: Vec<u64> = (0..self.goals.len() as u64).collect();
        self.until(most, |street| {
            waiting.retain(|&id| street.at(id).distance(street.goals[id as usize]) > within);
            waiting.is_empty()
        })
    }

    pub fn is_still(&self) -> bool {
        self.intents().all(|intent| Vec2::from(intent.velocity()).length() < 1e-6)
    }
}

impl Deref for Street {
    type Target = Game;

    fn deref(&self) -> &Game {
        &self.game
    }
}

impl DerefMut for Street {
    fn deref_mut(&mut self) -> &mut Game {
        &mut self.game
    }
}

/// A wall across x = 0, with a door in the middle.
pub fn doorway(width: f32) -> [[[f32; 2]; 2]; 2] {
    [[[-0.25, -60.0], [0.25, -width / 2.0]], [[-0.25, width / 2.0], [0.25, 60.0]]]
}

/// In rows along y, each `step` further from `first`.
pub fn ranks(count: usize, abreast: usize, first: f32, step: f32) -> impl Iterator<Item = Vec2> {
    let across = move |index: usize| ((index % abreast) as f32 - (abreast - 1) as f32 / 2.0) * step.abs();
    (0..count).map(move |index| Vec2::new(first + (index / abreast) as f32 * step, across(index)))
}
