//! Turns what a search found into a route.

use glam::Vec2;

use super::{NONE, Search, Way};
use crate::nav::route::Taken;
use crate::nav::{Ground, LOOK, Outcome, Route, Work};
use crate::reused::ReusedVec;

impl Search {
    /// The search ran back from the goal, so its last way is the route's first.
    pub(super) fn trace(&mut self, ground: &Ground, last: Way) -> Route {
        let (start, clearance) = (self.start.at, self.network.clearance);
        let (mut points, mut links) = (ReusedVec::<Vec2>::default(), ReusedVec::<Taken>::default());
        points.extend([start, last.circle.center]);
        // Whether the last point is there only for the sake of cost, and the way may be as cheap without it.
        let (mut way, mut is_loose) = (last, false);
        while way.before != NONE {
            let (next, first_new) = (self.ways[way.before as usize], points.len());
            if next.circle.radius == 0.0 {
                points.push(next.circle.center);
            } else {
                next.circle.trace_back(way.across, way.turn, clearance, |point| points.push(point));
            }
            if way.is_by_link {
                let piece = &ground.named.pieces[self.network.spot(ground, way.pass).piece as usize];
                links.push((first_new as u32, piece.name.as_str().into(), way.cost - next.cost));
            } else if is_loose && self.is_needless(ground, &points[first_new - 2..=first_new]) {
                points.remove(first_new - 1);
            }
            (way, is_loose) = (next, next.circle.radius == 0.0 && !way.is_by_link);
        }
        let touches = self.touches[last.end as usize];
        if touches && way.circle.center != self.goal {
            points.push(self.goal);
        }
        let starts_with_link = links.first().is_some_and(|(leg, ..)| *leg == 2);
        if !starts_with_link && (points[1] == start || ground.is_open([start, points[2], points[2]], clearance * 0.97))
        {
            points.remove(1);
            links.iter_mut().for_each(|(leg, ..)| *leg -= 1);
        }
        self.work += LOOK + 3 * points.len() as Work;
        Route::new(&points, &links, last.cost, if touches { Outcome::Arrives } else { self.outcome_if_short() })
    }

    /// Whether the middle one of three points is.
    fn is_needless(&mut self, ground: &Ground, points: &[Vec2]) -> bool {
        let (network, work) = (&self.network, &mut self.work);
        let mut cost = |from: Vec2, to: Vec2| from.distance(to) * network.rate(ground, from, to, work);
        cost(points[0], points[2]) <= (cost(points[0], points[1]) + cost(points[1], points[2])) * 1.001
            && network.is_open(ground, points[0], points[2], work)
    }
}
