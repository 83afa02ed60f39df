//! A* from a goal back to any number of starts, one after another. It can be put down and taken up again.
//!
//! When all that leads to the goal has been found and a start is not among it, the next nearest place to the
//! goal becomes another end of the same search. So the first end that a start reaches is the best it can do.

mod tracing;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::TAU;

use glam::Vec2;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::network::Network;
use super::shore::{Found, Shore};
use super::spots::Spot;
use super::tangent::Circle;
use super::{Ground, LOOK, Outcome, Route, Weights, Work, margin};
use crate::graph::{greater, lesser};
use crate::reused::{Reused, ReusedVec};
use crate::space::Extent;
use crate::terrain::Blocks;

/// Among scattered obstacles many ways are nearly as short. Settling for one within this is far quicker.
const GREED: f32 = 1.015;
/// A search gives up after this much, which is some seconds.
const MAX_WORK: Work = 1_000_000_000;
/// The most steps from one place that are queued at first. The rest wait until they could matter.
const FIRST_STEPS: usize = 48;
/// Places tried for a body that overlaps a wall to step to.
const FOOTINGS: usize = 8;

/// Below this, no sum of lengths overflows.
const MAX_COST: f32 = 1e30;

const NONE: u32 = u32::MAX;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Request {
    pub goal: Vec2,
    pub clearance: f32,
    /// Round all the starts.
    pub starts: Extent,
    pub weights: Option<Weights>,
    /// Whether it looks for the nearest place if the goal cannot be reached.
    pub settles: bool,
}

/// A way from an end to a pass, as seen going back from the end.
#[derive(Clone, Copy)]
struct Way {
    pass: u32,
    circle: Circle,
    /// That of the tangent by which it comes.
    across: Vec2,
    cost: f32,
    /// The way that it continues, and how far it first turns round that one's circle.
    before: u32,
    turn: f32,
    /// Which end it is from.
    end: u32,
    /// Another way to the same pass.
    other: u32,
    is_disc: bool,
    is_by_link: bool,
    /// Whether nothing comes near its circle.
    has_room: bool,
}

/// A step that has yet to be tried. Looking along it is the dear part, so that is left until it is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Step {
    /// The end, then the bits of the least that a whole route through it can cost.
    rank: u64,
    way: u32,
    to: Target,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    /// Which start it is, and whether the step is known to be open and to cost what its rank says.
    Start(u32, bool),
    Pass(u32, bool),
    Link(u32),
    /// The steps that were held back, and how many to queue this time.
    Rest(u32),
}

#[derive(Clone, Default)]
struct Start {
    number: u32,
    at: Vec2,
    /// The nearest place that overlaps no wall.
    footing: Option<Vec2>,
    /// In order.
    in_sight: ReusedVec<u32>,
}

#[derive(Clone)]
pub(crate) struct Search {
    pub work: Work,
    goal: Vec2,
    starts: Extent,
    settles: bool,
    /// The least that a length costs, and that any route through a link which beats that does.
    least_rate: f32,
    least_by_link: f32,
    is_weighted: bool,
    network: Network,
    shore: Shore,
    /// For each end, whether it is as good as the goal.
    touches: ReusedVec<bool>,
    ways: ReusedVec<Way>,
    latest_way: Reused<FxHashMap<u32, u32>>,
    steps: Reused<BinaryHeap<Reverse<Step>>>,
    start: Start,
    next: ReusedVec<u32>,
    new_steps: ReusedVec<Step>,
}

impl Search {
    pub fn new(ground: &Ground, Request { goal, clearance, starts, weights, settles }: Request) -> Self {
        Self {
            work: 3 * LOOK,
            goal,
            starts,
            settles,
            least_rate: ground.cheapest().unwrap_or(1.0),
            least_by_link: ground.least_by_link(starts),
            is_weighted: weights.is_some() || ground.cheapest().is_some(),
            network: Network::new(ground, clearance, weights),
            shore: Shore::new(ground, goal, clearance),
            touches: Reused::default(),
            ways: Reused::default(),
            latest_way: Reused::default(),
            steps: Reused::default(),
            start: Start::default(),
            next: Reused::default(),
            new_steps: Reused::default(),
        }
    }

    /// Turns to another start.
    pub fn begin(&mut self, ground: &Ground, at: Vec2) {
        let (mut shore, work) = (Shore::new(ground, at, self.network.clearance), &mut self.work);
        let is_in_the_open = shore.is_standable;
        let mut places = std::iter::from_fn(|| shore.next(ground, work)).take(FOOTINGS);
        let footing =
            places.find(|it| it.touches || !is_in_the_open || ground.is_clear(Blocks::WALKING, at, it.at, 0.0));
        self.work += 2 * LOOK;
        (self.start.number, self.start.at, self.start.footing) = (self.start.number + 1, at, footing.map(|it| it.at));
        self.start.in_sight.clear();
        let Some(footing) = self.start.footing else { return };
        let mut in_sight = std::mem::take(&mut *self.start.in_sight);
        self.network.list_from(ground, footing, &mut in_sight, &mut self.work);
        in_sight.sort_unstable();
        for pass in &in_sight {
            let mut way = self.latest_way.get(pass).copied().unwrap_or(NONE);
            while way != NONE {
                self.queue_start(ground, way);
                way = self.ways[way as usize].other;
            }
        }
        self.work += 4 * in_sight.len() as Work;
        *self.start.in_sight = in_sight;
    }

    /// The route from the present start, or `None` if the work has reached `until` first.
    pub fn advance(&mut self, ground: &Ground, until: Work) -> Option<Route> {
        while self.work < until {
            self.work += 16;
            let is_hopeless = self.start.footing.is_none() || self.work > MAX_WORK;
            if let Some(Reverse(step)) = if is_hopeless { None } else { self.steps.pop() } {
                if let Some(last) = self.take(ground, step) {
                    return Some(self.trace(ground, last));
                }
            } else if is_hopeless || !self.add_end(ground) {
                return Some(Route::through([self.start.at; 2], self.outcome_if_short()));
            }
        }
        None
    }

    fn outcome_if_short(&self) -> Outcome {
        if self.shore.is_standable { Outcome::ShutOff } else { Outcome::EndsBeside }
    }

    /// False if there are no more.
    fn add_end(&mut self, ground: &Ground) -> bool {
        if !self.settles && !self.shore.may_touch() {
            return false;
        }
        let place = match self.shore.step(ground, &mut self.work) {
            Found::Place(place) => place,
            Found::NotYet => return true,
            Found::NoMore => return false,
        };
        let (pass, end) = (self.network.add_end(place.at), self.touches.len() as u32);
        self.touches.push(place.touches);
        self.start.in_sight.push(pass);
        self.settle(ground, Way::at_point(pass, place.at, 0.0, NONE, end));
        true
    }

    /// Gives the last way of the route, once it has got to the start.
    fn take(&mut self, ground: &Ground, step: Step) -> Option<Way> {
        let (before, ranked) = (self.ways[step.way as usize], f32::from_bits(step.rank as u32));
        let (spot, pass, is_known) = match step.to {
            Target::Start(number, _) if number != self.start.number => return None,
            Target::Start(_, is_known) => (Spot::post(self.start.footing?), NONE, is_known),
            Target::Pass(pass, is_known) => (self.network.spot(ground, pass), pass, is_known),
            Target::Link(pass) => {
                let at = self.network.spot(ground, pass).at;
                let cost = greater(before.cost, ranked - self.estimate(at));
                if !self.latest_way.contains_key(&pass) {
                    self.settle(
                        ground,
                        Way { is_by_link: true, ..Way::at_point(pass, at, cost, step.way, before.end) },
                    );
                }
                return None;
            }
            Target::Rest(count) => {
                self.network.list_next(ground, before.pass, &mut self.next, &mut self.work);
                self.queue_next(ground, step.way, step.rank, count as usize);
                return None;
            }
        };
        let mut way = self.extended(step.way, &spot, pass)?;
        let (from, to) = (before.circle.touched(way.across), way.circle.touched(way.across));
        let estimate = if pass == NONE { 0.0 } else { self.estimate(to) };
        if is_known {
            way.cost = greater(way.cost, ranked - estimate);
        }
        if self.is_outdone(ground, &way, true) {
            return None;
        }
        if !is_known {
            let is_arc_free = before.has_room || way.turn == 0.0 || self.is_arc_free(ground, &before, way.turn);
            if !is_arc_free || !self.network.is_open(ground, from, to, &mut self.work) {
                return None;
            }
            let rate =
                if self.is_weighted { self.network.rate(ground, from, to, &mut self.work) } else { self.least_rate };
            if rate > self.least_rate * 1.0001 {
                way.cost = before.cost + (way.cost - before.cost) / self.least_rate * rate;
                let to = if pass == NONE { Target::Start(self.start.number, true) } else { Target::Pass(pass, true) };
                self.steps.push(Reverse(Step { rank: rank(&way, estimate), way: step.way, to }));
                return None;
            }
        }
        if pass != NONE {
            self.settle(ground, way);
        }
        (pass == NONE).then_some(way)
    }

    /// One step on from a way, at the least that it could cost. `None` if that would not be taut.
    #[inline(always)]
    fn extended(&self, index: u32, spot: &Spot, pass: u32) -> Option<Way> {
        let (before, circle) = (&self.ways[index as usize], self.network.circle(spot, pass));
        let tangent = before.circle.tangent_to(circle)?;
        if !spot.admits(tangent.across * circle.radius.signum()) {
            return None;
        }
        let mut turn = 0.0;
        if before.circle.radius != 0.0 {
            turn = before.circle.turn(before.across, tangent.across);
            if turn < -3.0 || (before.is_disc && turn < -2e-3) {
                turn += TAU;
            } else if turn < -2e-3 {
                return None;
            }
            turn = greater(0.0, turn);
        }
        let cost = before.cost + (tangent.length + turn * before.circle.radius.abs()) * self.least_rate;
        let way = Way::at_point(pass, spot.at, cost, index, before.end);
        (cost < MAX_COST).then_some(Way { circle, across: tangent.across, turn, is_disc: spot.is_disc(), ..way })
    }

    /// Whether a way that is already known gets to the same point of the circle as cheaply. Unless it `looks`,
    /// it may say no wrongly.
    #[inline(always)]
    fn is_outdone(&mut self, ground: &Ground, way: &Way, looks: bool) -> bool {
        let mut index = self.latest_way.get(&way.pass).copied().unwrap_or(NONE);
        while let Some(&other) = self.ways.get(index as usize) {
            if way.circle.radius == 0.0 {
                return true;
            }
            let turn = way.circle.turn(other.across, way.across);
            let round = other.cost + turn.abs() * way.circle.radius.abs() * self.least_rate;
            let is_as_cheap = other.end < way.end || round <= way.cost * 1.0005;
            if is_as_cheap && (other.has_room || (looks && self.is_arc_free(ground, &other, turn))) {
                return true;
            }
            (index, self.work) = (other.other, self.work + 3);
        }
        false
    }

    fn is_arc_free(&mut self, ground: &Ground, way: &Way, turn: f32) -> bool {
        self.work += LOOK;
        way.circle.is_arc_free(ground, way.across, turn, margin(self.network.clearance, way.circle.center))
    }

    #[inline]
    fn estimate(&self, at: Vec2) -> f32 {
        lesser(self.starts.distance(at) * self.least_rate, self.least_by_link) * GREED
    }

    fn settle(&mut self, ground: &Ground, mut way: Way) {
        let index = self.ways.len() as u32;
        way.other = self.latest_way.insert(way.pass, index).unwrap_or(NONE);
        way.has_room = self.network.list_next(ground, way.pass, &mut self.next, &mut self.work);
        self.ways.push(way);
        self.queue_next(ground, index, 0, FIRST_STEPS);
        if let Some((pass, cost)) = self.network.link_to(ground, way.pass, &mut self.work) {
            let rank = rank(&way, cost + self.estimate(self.network.spot(ground, pass).at));
            self.steps.push(Reverse(Step { rank, way: index, to: Target::Link(pass) }));
        }
        if self.start.in_sight.binary_search(&way.pass).is_ok() {
            self.queue_start(ground, index);
        }
    }

    /// Queues the best `count` of the listed steps that have at least that rank.
    fn queue_next(&mut self, ground: &Ground, index: u32, least_rank: u64, count: usize) {
        let (next, mut steps) = (std::mem::take(&mut *self.next), std::mem::take(&mut *self.new_steps));
        let own = self.network.spot(ground, self.ways[index as usize].pass);
        let hand = self.ways[index as usize].circle.radius.signum();
        for &pass in &next {
            let Some(way) = self.extended(index, &self.network.spot(ground, pass), pass) else { continue };
            let rank = rank(&way, self.estimate(way.circle.touched(way.across)));
            if rank >= least_rank && own.admits(way.across * hand) && !self.is_outdone(ground, &way, false) {
                steps.push(Step { rank, way: index, to: Target::Pass(pass, false) });
            }
        }
        self.work += 4 * (next.len() + steps.len()) as Work;
        if steps.len() > count {
            let rank = crate::sorting::select_by_key(&mut steps[..], count, |step| step.rank).rank;
            steps.retain(|step| step.rank < rank);
            steps.push(Step { rank, way: index, to: Target::Rest((count as u32).saturating_mul(4)) });
        }
        self.steps.extend(steps.drain(..).map(Reverse));
        (*self.next, *self.new_steps) = (next, steps);
    }

    fn queue_start(&mut self, ground: &Ground, index: u32) {
        let Some(way) = self.start.footing.and_then(|at| self.extended(index, &Spot::post(at), NONE)) else { return };
        let before = &self.ways[index as usize];
        self.work += 6;
        if self.network.spot(ground, before.pass).admits(way.across * before.circle.radius.signum()) {
            self.steps.push(Reverse(Step {
                rank: rank(&way, 0.0),
                way: index,
                to: Target::Start(self.start.number, false),
            }));
        }
    }
}

#[inline]
fn rank(way: &Way, estimate: f32) -> u64 {
    u64::from(way.end) << 32 | u64::from(lesser(f32::MAX, way.cost + estimate).to_bits())
}

impl Way {
    #[inline]
    fn at_point(pass: u32, center: Vec2, cost: f32, before: u32, end: u32) -> Self {
        let (circle, across) = (Circle { center, radius: 0.0 }, Vec2::ZERO);
        Self {
            pass,
            circle,
            across,
            cost,
            before,
            turn: 0.0,
            end,
            other: NONE,
            is_disc: false,
            is_by_link: false,
            has_room: false,
        }
    }
}
