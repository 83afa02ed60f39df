//! The shortest way round the walls: A* over points that stand just clear of each wall's ends.

use std::f32::consts::FRAC_1_SQRT_2;
use std::sync::OnceLock;

use glam::Vec2;
use pathfinding::prelude::astar;

use super::geometry::unit_or;
use super::{Capsule, Level};
use crate::graph::{greater, lesser};

/// How much further out an octagon's corners are than its sides, and a little room to spare.
const CORNER_DISTANCE: f32 = 1.0824 * 1.04;

/// A shortest way only grazes a corner: it meets it at most this far off the tangent, as a sine.
const GRAZING: f32 = 0.45;

/// A search that has looked round this many corners gives up.
const MAX_EXPANSIONS: usize = 4096;

#[derive(Default)]
pub(super) struct RouteGraph {
    clearance: f32,
    corners: Vec<Corner>,
}

struct Corner {
    point: Vec2,
    outward: Vec2,
    /// From the end of its wall.
    distance: f32,
    /// The corners that it leads straight to, found when first wanted.
    links: OnceLock<Vec<u32>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stop {
    Start,
    Corner(u32),
    Goal,
}

impl Corner {
    fn is_grazed_from(&self, other: Vec2) -> bool {
        let offset = other - self.point;
        let outward = offset.dot(self.outward);
        outward * outward <= GRAZING * GRAZING * offset.length_squared()
    }

    /// A way may also start or end close in, where no line to the corner is a tangent.
    fn serves(&self, end: Vec2) -> bool {
        self.is_grazed_from(end) || self.point.distance(end) < self.distance
    }
}

impl RouteGraph {
    fn new(level: &Level, clearance: f32) -> Self {
        let mut corners = Vec::new();
        for wall in level.capsules() {
            let along = unit_or(wall.to - wall.from, Vec2::X);
            let distance = greater((wall.radius + clearance) * CORNER_DISTANCE, wall.from.distance(wall.to) * 1e-3);
            for (end, ahead) in [(wall.from, -along), (wall.to, along)] {
                let side = ahead.perp();
                for outward in [side, (side + ahead) * FRAC_1_SQRT_2, ahead, (ahead - side) * FRAC_1_SQRT_2, -side] {
                    let point = end + outward * distance;
                    if level.is_inside(point, clearance) && level.is_clear(point, point, clearance) {
                        corners.push(Corner { point, outward, distance, links: OnceLock::new() });
                    }
                }
            }
        }
        Self { clearance, corners }
    }

    fn links(&self, level: &Level, index: u32) -> &[u32] {
        let from = &self.corners[index as usize];
        from.links.get_or_init(|| {
            let leads_to = |to: &Corner| {
                from.is_grazed_from(to.point)
                    && to.is_grazed_from(from.point)
                    && level.is_clear(from.point, to.point, self.clearance)
            };
            (0..)
                .zip(&self.corners)
                .filter(|&(other, to)| other != index && leads_to(to))
                .map(|(other, _)| other)
                .collect()
        })
    }
}

impl Level {
    /// The points of the way after `from`, or `None` if there is none inside the bounds.
    pub fn route(&self, from: Vec2, to: Vec2, clearance: f32) -> Option<Vec<Vec2>> {
        if !(from.is_finite() && to.is_finite() && clearance.is_finite() && self.is_inside(to, 0.0)) {
            return None;
        }
        if self.capsules().any(|wall| wall.contact(to).gap < 0.0) {
            return None;
        }
        // Rounded up by at most 3%, so that bots of nearly one size share a graph.
        let clearance = f32::from_bits((greater(0.0, clearance).to_bits() + 0x3_FFFF) & !0x3_FFFF);
        // Whoever already stands closer to a wall than the clearance may stay that close to it.
        let margins = |end: Vec2| -> Vec<f32> {
            let margin = |wall: Capsule| wall.contact(end).gap;
            self.capsules().map(margin).map(|gap| lesser(clearance, gap - gap.abs() * 0.01)).collect()
        };
        let is_open = |a: Vec2, b: Vec2, margins: &[f32]| {
            !self.capsules().zip(margins).any(|(wall, &margin)| wall.blocks(a, b, margin))
        };
        let (leaving, arriving) = (margins(from), margins(to));
        let both: Vec<f32> = leaving.iter().zip(&arriving).map(|(&a, &b)| lesser(a, b)).collect();
        if is_open(from, to, &both) {
            return Some(vec![to]);
        }

        let graph =
            self.graphs.get(clearance.to_bits(), self.version(), |graph| *graph = RouteGraph::new(self, clearance));
        let place = |stop: Stop| match stop {
            Stop::Start => from,
            Stop::Corner(index) => graph.corners[index as usize].point,
            Stop::Goal => to,
        };
        // The search needs costs that are totally ordered.
        let unit = greater(from.distance(to), clearance) / 65_536.0;
        let cost = |a: Stop, b: Stop| u64::from((place(a).distance(place(b)) / unit) as u32);
        let mut expansions = 0;
        let successors = |&stop: &Stop| {
            expansions += 1;
            let next: Vec<Stop> = match stop {
                Stop::Start => {
                    let is_next = |corner: &Corner| corner.serves(from) && is_open(from, corner.point, &leaving);
                    (0..)
                        .zip(&graph.corners)
                        .filter(|(_, corner)| is_next(corner))
                        .map(|(index, _)| Stop::Corner(index))
                        .collect()
                }
                Stop::Corner(index) if expansions <= MAX_EXPANSIONS => {
                    let goal = is_open(place(stop), to, &arriving).then_some(Stop::Goal);
                    graph.links(self, index).iter().copied().map(Stop::Corner).chain(goal).collect()
                }
                _ => Vec::new(),
            };
            next.into_iter().map(move |next| (next, cost(stop, next) + 1))
        };
        let (stops, _) = astar(&Stop::Start, successors, |&stop| cost(stop, Stop::Goal), |&stop| stop == Stop::Goal)?;
        let is_underfoot = |stop: &Stop| *stop != Stop::Goal && place(*stop).distance(from) <= clearance * 0.01;
        Some(stops.into_iter().skip_while(is_underfoot).map(place).collect())
    }
}
