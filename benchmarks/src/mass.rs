//! The three personalities of `behaviours/mass/`, and the same rules by hand.

use fastrand::Rng;
use glam::Vec2;
use tropism::{Attribute, Behaviour, Bounds, Spawn, World};

use crate::grid::Grid;
use crate::timing::{Timer, report};

const CELLS: usize = 10_000;
const PELLETS: usize = 50_000;
const POWERUPS: usize = 500;
/// Pellets that are eaten and appear elsewhere in each tick.
const EATEN: usize = 20;
const DT: f32 = 1.0 / 60.0;

struct Cell {
    position: Vec2,
    heading: Vec2,
    mass: f32,
}

struct Arena {
    side: f32,
    cells: Vec<Cell>,
    pellets: Vec<Vec2>,
    powerups: Vec<Vec2>,
    /// The pellets that have moved since the last tick, and where they were.
    eaten: Vec<(usize, Vec2)>,
}

macro_rules! personality {
    ($($name:ident),*) => {
        struct Personality { $($name: f32),* }

        impl Personality {
            fn of(behaviour: &Behaviour) -> Self {
                Self { $($name: crate::param(behaviour, stringify!($name))),* }
            }
        }
    };
}

personality! {
    pellet_weight, threat_weight, prey_weight, similar_weight, powerup_weight, wander_weight, wall_weight, flee_ratio,
    chase_ratio, threat_range, prey_range, similar_range, powerup_range, wall_margin, wander_every, wander_chance,
    wander_time, turn_rate
}

#[derive(Clone, Default)]
struct Whim {
    direction: Vec2,
    until: f32,
    next_roll: f32,
}

struct Plain {
    personalities: Vec<Personality>,
    whims: Vec<Whim>,
    grids: [Grid; 3],
    time: f32,
    random: Rng,
}

impl Plain {
    fn new(arena: &Arena, behaviours: &[Behaviour]) -> Self {
        let mut grids = [200.0, 64.0, 250.0].map(|cell| Grid::new(arena.side, cell));
        grids[1].refill(arena.pellets.iter().copied());
        grids[2].refill(arena.powerups.iter().copied());
        let personalities = behaviours.iter().map(Personality::of).collect();
        Self { personalities, whims: vec![Whim::default(); CELLS], grids, time: 0.0, random: Rng::with_seed(1) }
    }

    fn think(&mut self, arena: &Arena, headings: &mut [Vec2]) {
        let [cells, pellets, powerups] = &mut self.grids;
        cells.refill(arena.cells.iter().map(|cell| cell.position));
        for &(pellet, was) in &arena.eaten {
            pellets.cell_at(was).retain(|&other| other != pellet);
            pellets.cell_at(arena.pellets[pellet]).push(pellet);
        }
        for (index, cell) in arena.cells.iter().enumerate() {
            let (own, whim) = (&self.personalities[index % 3], &mut self.whims[index]);
            let toward =
                |point: Option<Vec2>| point.map_or(Vec2::ZERO, |point| (point - cell.position).normalize_or_zero());
            let (mut sum, mut prey, mut is_threatened) = (Vec2::ZERO, (own.prey_range, None), false);
            let range = own.threat_range.max(own.prey_range).max(own.similar_range);
            cells.near(cell.position, range, |other| {
                let (is_self, other) = (other == index, &arena.cells[other]);
                let offset = other.position - cell.position;
                if is_self || offset.length_squared() >= range * range {
                    return;
                }
                let (distance, advantage) = (offset.length(), cell.mass / other.mass.max(1.0));
                if other.mass / cell.mass.max(1.0) >= own.flee_ratio && distance < own.threat_range {
                    sum -= offset / distance * own.threat_weight;
                    is_threatened = true;
                } else if advantage >= own.chase_ratio && distance < own.prey_range {
                    prey = if distance < prey.0 { (distance, Some(other.position)) } else { prey };
                } else if advantage > 0.9 && advantage < 1.1 && distance < own.similar_range {
                    sum -= offset / distance * own.similar_weight;
                }
            });
            sum += toward(prey.1) * own.prey_weight;
            sum += toward(pellets.nearest(&arena.pellets, cell.position, 2.0 * arena.side)) * own.pellet_weight;
            sum += toward(powerups.nearest(&arena.powerups, cell.position, own.powerup_range)) * own.powerup_weight;
            if self.time >= whim.next_roll && !is_threatened {
                whim.next_roll = self.time + own.wander_every;
                if self.random.f32() < own.wander_chance {
                    (whim.direction, whim.until) = (crate::direction(&mut self.random), self.time + own.wander_time);
                }
            }
            if self.time < whim.until {
                sum += whim.direction * own.wander_weight;
            }
            let push = |gap: Vec2| (1.0 - gap / own.wall_margin).clamp(Vec2::ZERO, Vec2::ONE);
            sum += (push(cell.position) - push(arena.side - cell.position)) * own.wall_weight;
            headings[index] = cell.heading.lerp(sum.normalize_or_zero(), own.turn_rate).normalize_or(cell.heading);
        }
        self.time += DT;
    }
}

struct WithTropism {
    world: World,
    mass: Attribute,
}

impl WithTropism {
    fn new(arena: &Arena, behaviours: &[Behaviour]) -> Self {
        let mut world = World::new(1);
        let ids: Vec<_> = behaviours.iter().map(|behaviour| world.add_behaviour(behaviour)).collect();
        world.set_bounds(Some(Bounds::Box { min: [0.0; 2], max: [arena.side; 2] })).unwrap();
        let cells = arena
            .cells
            .iter()
            .enumerate()
            .map(|(index, cell)| ("cell", cell.position, cell.heading, Some(ids[index % 3])));
        let things = [("pellet", &arena.pellets), ("powerup", &arena.powerups)].into_iter();
        let things = things.flat_map(|(tag, points)| points.iter().map(move |&point| (tag, point, Vec2::X, None)));
        for (id, (tag, position, heading, behaviour)) in (0..).zip(cells.chain(things)) {
            world
                .spawn(
                    id,
                    Spawn {
                        tags: &[tag],
                        position: position.into(),
                        heading: heading.into(),
                        behaviour,
                        ..Spawn::default()
                    },
                )
                .unwrap();
        }
        Self { mass: world.attribute("mass"), world }
    }

    fn think(&mut self, arena: &Arena, headings: &mut [Vec2]) {
        for (id, cell) in (0..).zip(&arena.cells) {
            self.world.set_motion(id, cell.position.into(), cell.heading.into()).unwrap();
            self.world.set_attribute(id, self.mass, cell.mass).unwrap();
        }
        for &(pellet, _) in &arena.eaten {
            self.world.set_motion((CELLS + pellet) as u64, arena.pellets[pellet].into(), [0.0; 2]).unwrap();
        }
        self.world.step(DT).unwrap();
        self.world.intents().for_each(|intent| headings[intent.id() as usize] = intent.heading().into());
    }
}

/// The two draw different luck, so their answers can be compared only with whims turned off.
fn play(ticks: usize, has_whims: bool) -> [Timer; 2] {
    let (random, side) = (&mut Rng::with_seed(1), crate::side_for(CELLS, 200.0));
    let mut points = |count: usize| (0..count).map(|_| crate::point_in(random, Vec2::splat(side))).collect::<Vec<_>>();
    let (places, pellets, powerups) = (points(CELLS), points(PELLETS), points(POWERUPS));
    let cell = |position| Cell { position, heading: crate::direction(random), mass: 15.0 + 85.0 * random.f32() };
    let mut arena = Arena { side, cells: places.into_iter().map(cell).collect(), pellets, powerups, eaten: Vec::new() };
    let behaviours = ["grazer", "hunter", "coward"].map(|name| crate::behaviour(&format!("mass/{name}")));
    let (mut tropism, mut plain) = (WithTropism::new(&arena, &behaviours), Plain::new(&arena, &behaviours));
    if !has_whims {
        plain.personalities.iter_mut().for_each(|personality| personality.wander_chance = 0.0);
        let ids: Vec<_> = tropism.world.behaviours().map(|(id, _)| id).collect();
        ids.into_iter().for_each(|id| tropism.world.set_param(id, "wander_chance", 0.0).unwrap());
    }
    let (mut timers, [mut ours, mut theirs]) =
        (["Tropism", "plain Rust"].map(Timer::new), [(); 2].map(|()| vec![Vec2::ZERO; CELLS]));
    for tick in 0..ticks {
        timers[0].time(|| tropism.think(&arena, &mut ours));
        timers[1].time(|| plain.think(&arena, &mut theirs));
        if !has_whims {
            theirs.iter().zip(&ours).for_each(|(&found, &expected)| crate::assert_same("plain Rust", found, expected));
        }
        for (cell, &heading) in arena.cells.iter_mut().zip(&ours) {
            (cell.position, cell.heading) =
                ((cell.position + heading * 120.0 * DT).clamp(Vec2::ZERO, Vec2::splat(side)), heading);
        }
        let replace = |pellet: usize| {
            (pellet, std::mem::replace(&mut arena.pellets[pellet], crate::point_in(random, Vec2::splat(side))))
        };
        arena.eaten = (tick * EATEN..).take(EATEN).map(replace).collect();
    }
    timers
}

pub fn run() {
    play(3, false);
    let [tropism, plain] = play(120, true);
    report("Mass, 10,000 cells and 50,000 pellets", "cell", &[(&tropism, CELLS), (&plain, CELLS)]);
}
