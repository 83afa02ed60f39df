use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::reused::{Reused, ReusedVec};

const USUAL_STOPS: usize = 32;

/// Points joined by straight legs. There are at least two. A leg has the number of the stop that it ends at.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Route {
    pub stops: ReusedVec<Stop>,
    /// The legs that are links, in order, each with its name.
    pub links: ReusedVec<(u32, Reused<String>)>,
    /// Of the whole, by the weights that it was planned with.
    pub cost: f32,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Stop {
    pub at: Vec2,
    /// The length of the rest. A link counts as its cost.
    pub left: f32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Outcome {
    #[default]
    Arrives,
    /// The goal is in something solid or out of bounds.
    EndsBeside,
    /// There is no way to the goal.
    ShutOff,
}

/// A link that is taken: its leg, its name and its cost.
pub(crate) type Taken = (u32, Reused<String>, f32);

impl Route {
    pub(super) fn through(points: [Vec2; 2], outcome: Outcome) -> Self {
        Self::new(&points, &[], points[0].distance(points[1]), outcome)
    }

    pub fn new(points: &[Vec2], links: &[Taken], cost: f32, outcome: Outcome) -> Self {
        let mut stops = ReusedVec::<Stop>::default();
        // Routes pass their memory round, so it comes in few sizes.
        stops.reserve(points.len().next_power_of_two().max(USUAL_STOPS));
        stops.extend(points.iter().map(|&at| Stop { at, left: 0.0 }));
        let mut later_links = links.iter().rev().peekable();
        for leg in (1..stops.len()).rev() {
            let link = later_links.next_if(|(other, ..)| *other as usize == leg);
            stops[leg - 1].left =
                stops[leg].left + link.map_or_else(|| points[leg].distance(points[leg - 1]), |link| link.2);
        }
        let links = links.iter().map(|(leg, name, _)| (*leg, name.clone())).collect();
        Self { stops, links, cost, outcome }
    }

    pub fn link(&self, leg: u32) -> Option<&str> {
        self.links.iter().find(|(other, _)| *other == leg).map(|(_, name)| name.as_str())
    }

    pub fn length(&self) -> f32 {
        self.stops[0].left
    }

    pub fn end(&self) -> Vec2 {
        self.stops[self.stops.len() - 1].at
    }

    /// The first stop that is not underfoot.
    pub fn first_step(&self, clearance: f32) -> Vec2 {
        let is_apart = |stop: &&Stop| stop.at.distance(self.stops[0].at) > clearance * 0.01;
        self.stops[1..].iter().find(is_apart).map_or(self.end(), |stop| stop.at)
    }
}
