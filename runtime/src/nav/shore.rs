//! The places at which a body can stand, nearest to some point first: the point itself, or else those
//! at which a wall or two stop it getting nearer.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;

use super::{Ground, LOOK, TOUCHING, Work};
use crate::Bounds;
use crate::graph::greater;
use crate::reused::Reused;
use crate::space::{Capsule, Edge, SIDES, WALKING, grain, unit_or};
use crate::terrain::Blocks;

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub at: Vec2,
    /// Whether a body there counts as being at the point.
    pub touches: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lead {
    Place([u32; 2], bool),
    Unchecked([u32; 2]),
    Barrier(usize),
    /// The barriers beyond those that are listed.
    Further,
}

pub(super) enum Found {
    Place(Place),
    NotYet,
    NoMore,
}

#[derive(Clone)]
pub(super) struct Shore {
    point: Vec2,
    clearance: f32,
    pub is_standable: bool,
    /// By the bits of how far off they are at least. A place that does not touch counts as further.
    leads: Reused<BinaryHeap<Reverse<(u32, Lead)>>>,
    /// The edges within this have been listed.
    listed: f32,
    last: Option<Vec2>,
}

impl Shore {
    pub fn new(ground: &Ground, point: Vec2, clearance: f32) -> Self {
        let is_free = is_free(ground, point, clearance);
        let (is_standable, listed) = (is_free || ground.is_standable(point), f32::NEG_INFINITY);
        let mut shore = Self { point, clearance, is_standable, leads: Reused::default(), listed, last: None };
        if is_free {
            shore.add(0.0, Lead::Place(point.to_array().map(f32::to_bits), true));
        }
        shore.add(0.0, Lead::Further);
        shore
    }

    fn add(&mut self, distance: f32, lead: Lead) {
        self.leads.push(Reverse((greater(0.0, distance).to_bits(), lead)));
    }

    /// Whether any place that is left may touch the point.
    pub fn may_touch(&self) -> bool {
        let is_near = |Reverse((bits, _)): &Reverse<(u32, Lead)>| f32::from_bits(*bits) <= TOUCHING * self.clearance;
        self.is_standable && self.leads.peek().is_some_and(is_near)
    }

    pub fn next(&mut self, ground: &Ground, work: &mut Work) -> Option<Place> {
        loop {
            match self.step(ground, work) {
                Found::Place(place) => return Some(place),
                Found::NotYet => {}
                Found::NoMore => return None,
            }
        }
    }

    pub fn step(&mut self, ground: &Ground, work: &mut Work) -> Found {
        *work += 10;
        match self.leads.pop() {
            None => return Found::NoMore,
            Some(Reverse((_, Lead::Further))) => self.list_further(ground, work),
            Some(Reverse((_, Lead::Barrier(barrier)))) => self.try_barrier(ground, barrier, work),
            Some(Reverse((_, Lead::Unchecked(bits)))) => self.check(ground, bits, work),
            Some(Reverse((_, Lead::Place(bits, touches)))) => {
                let at = Vec2::from(bits.map(f32::from_bits));
                if self.last.replace(at).is_none_or(|last| last.distance(at) > self.clearance * 0.01) {
                    return Found::Place(Place { at, touches });
                }
            }
        }
        Found::NotYet
    }

    fn list_further(&mut self, ground: &Ground, work: &mut Work) {
        let (point, clearance, before) = (self.point, self.clearance, self.listed);
        if before < 0.0 {
            ground
                .rim
                .sides()
                .for_each(|side| self.add(ground.rim.contact(side, point).gap.abs() - clearance, Lead::Barrier(side)));
        }
        let (extent, reach) = (ground.extent(), greater(3.0 * clearance, before * 2.0));
        ground.each_edge_near(WALKING, [point; 2], reach, &mut |number, edge| {
            let gap = edge.capsule.contact(point).gap;
            if gap > before && gap <= reach {
                self.add(gap - clearance, Lead::Barrier(SIDES + number));
            }
            *work += 8;
        });
        self.listed = reach;
        if extent.min.x <= extent.max.x && reach < (extent.min - point).abs().max((extent.max - point).abs()).length() {
            self.add(reach - clearance, Lead::Further);
        }
    }

    /// The nearest place along a barrier is straight out from it, or else where another gets in the way.
    fn try_barrier(&mut self, ground: &Ground, barrier: usize, work: &mut Work) {
        let (point, clearance) = (self.point, self.clearance);
        let own = courses(ground, barrier, clearance);
        let is_beside =
            |barrier: usize, at: Vec2| (gap(ground, barrier, at) - clearance).abs() <= clearance * 0.01 + grain(at);
        let mut suggest = |at: Vec2| {
            if is_beside(barrier, at) {
                self.add(at.distance(point), Lead::Unchecked(at.to_array().map(f32::to_bits)));
            }
        };
        own.iter().flatten().for_each(|course| suggest(course.nearest(point)));
        let mut meet = |other: usize| {
            *work += 30;
            for theirs in courses(ground, other, clearance).into_iter().flatten() {
                let meetings = own.iter().flatten().flat_map(|course| course.meetings(theirs));
                meetings.filter(|&at| is_beside(other, at)).for_each(&mut suggest);
            }
        };
        let Some(Edge { capsule, .. }) = edge(ground, barrier) else {
            return ground.rim.sides().filter(|&side| side > barrier).for_each(meet);
        };
        let (ends, reach) = ([capsule.from, capsule.to], capsule.radius + 2.0 * clearance);
        ground.rim.sides().filter(|&side| ends.iter().any(|&end| gap(ground, side, end) <= reach)).for_each(&mut meet);
        ground.each_edge_near(WALKING, ends, reach, &mut |number, other| {
            if SIDES + number > barrier && other.capsule.blocks(ends[0], ends[1], reach) {
                meet(SIDES + number);
            }
        });
        *work += LOOK;
    }

    fn check(&mut self, ground: &Ground, bits: [u32; 2], work: &mut Work) {
        let (at, reach) = (Vec2::from(bits.map(f32::from_bits)), TOUCHING * self.clearance);
        *work += LOOK;
        if is_free(ground, at, self.clearance) {
            let distance = at.distance(self.point);
            let touches =
                self.is_standable && distance <= reach && ground.is_clear(Blocks::WALKING, at, self.point, 0.0);
            self.add(if touches { distance } else { distance + reach }, Lead::Place(bits, touches));
        }
    }
}

/// A line or a circle, along part of which a body just touches a barrier.
#[derive(Clone, Copy)]
enum Course {
    /// A point on it, and its direction.
    Line(Vec2, Vec2),
    Circle(Vec2, f32),
}

impl Course {
    fn nearest(self, point: Vec2) -> Vec2 {
        match self {
            Self::Line(on, along) => on + along * (point - on).dot(along),
            Self::Circle(center, radius) => center + unit_or(point - center, Vec2::X) * radius,
        }
    }

    /// Those that there are not, are not finite.
    fn meetings(self, other: Self) -> [Vec2; 2] {
        let either_way =
            |middle: Vec2, along: Vec2, square: f32| [1.0, -1.0].map(|way| middle + along * (square.sqrt() * way));
        match (self, other) {
            (Self::Line(on, along), Self::Line(through, toward)) => {
                [on + along * ((through - on).perp_dot(toward) / along.perp_dot(toward)), Vec2::NAN]
            }
            (line @ Self::Line(_, along), Self::Circle(center, radius))
            | (Self::Circle(center, radius), line @ Self::Line(_, along)) => {
                let foot = line.nearest(center);
                either_way(foot, along, radius * radius - foot.distance_squared(center))
            }
            (Self::Circle(center, radius), Self::Circle(other, other_radius)) => {
                let apart = center.distance(other);
                let (toward, ahead) = (
                    (other - center) / apart,
                    (apart + (radius - other_radius) * (radius + other_radius) / apart) / 2.0,
                );
                either_way(center + toward * ahead, toward.perp(), radius * radius - ahead * ahead)
            }
        }
    }
}

fn edge(ground: &Ground, barrier: usize) -> Option<&Edge> {
    ground.edge(barrier.checked_sub(SIDES)?)
}

fn gap(ground: &Ground, barrier: usize, point: Vec2) -> f32 {
    edge(ground, barrier).map_or_else(|| ground.rim.contact(barrier, point), |edge| edge.capsule.contact(point)).gap
}

fn courses(ground: &Ground, barrier: usize, clearance: f32) -> [Option<Course>; 4] {
    let Some(&Edge { capsule: Capsule { from, to, radius }, is_side, .. }) = edge(ground, barrier) else {
        let side = ground.rim.contact(barrier, Vec2::ZERO);
        let course = match ground.rim.0 {
            Some(Bounds::Circle { center, radius }) => Course::Circle(center.into(), radius - clearance),
            _ => Course::Line(side.point + side.normal * clearance, side.normal.perp()),
        };
        return [Some(course), None, None, None];
    };
    let (along, reach) = ((to - from).try_normalize(), radius + clearance);
    let line = |hand: f32| along.map(|along| Course::Line(from + along.perp() * (reach * hand), along));
    [
        Some(Course::Circle(from, reach)),
        along.map(|_| Course::Circle(to, reach)),
        line(1.0),
        line(-1.0).filter(|_| !is_side),
    ]
}

fn is_free(ground: &Ground, point: Vec2, clearance: f32) -> bool {
    let least = greater(clearance * 0.999 - grain(point), clearance * 0.75);
    ground.rim.is_inside(point, least)
        && !ground.any_edge_near(WALKING, [point; 2], least, |edge| edge.capsule.contact(point).gap < least)
        && !ground.encloses(point, WALKING)
}
