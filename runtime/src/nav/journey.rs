//! One bot's progress toward one goal. Most steps only follow a leg, and look at no wall.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Change, Ground, Outcome, Request, Route, Search, Work, planned_clearance};
use crate::clock::{Moment, Nanos};
use crate::graph::{greater, lesser};
use crate::space::{Extent, nearest_on_line};

/// A goal that has moved by this share of the way left is planned for again.
const DRIFT: f32 = 0.2;
/// No search gets anywhere on less.
const LEAST_ATTEMPT: Work = 2_000;

/// What a term asks of its journey in one step.
pub(crate) struct Order {
    pub at: Vec2,
    pub goal: Vec2,
    pub clearance: f32,
    /// How far the bot moves in a step.
    pub stride: f32,
    /// The seconds between plans, if the behaviour weighs the ground or the game plans.
    pub weighed_every: Option<f32>,
    /// Whether the game plans. The level then says nothing of where a bot can go.
    pub asks_game: bool,
    pub moment: Moment,
    /// What it may spend on planning now, rather than wait its turn.
    pub allowance: Work,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Journey {
    pub goal: Vec2,
    pub clearance: f32,
    /// The tick since which it has wanted a plan. It follows the old one meanwhile.
    pub waiting_since: Option<u64>,
    /// Whether the level has changed in a way that matters since it last asked for one.
    is_in_doubt: bool,
    course: Option<Course>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Course {
    /// The leg that it is on. `from` moves to the bot when that strays, and the last `to` follows the goal.
    from: Vec2,
    to: Vec2,
    /// Where the goal was when the last leg was last seen to be open.
    looked_at: Vec2,
    /// The length after `to`.
    beyond: f32,
    leg: u32,
    last_leg: u32,
    /// The first leg that the level no longer allows.
    blocked_leg: u32,
    is_on_link: bool,
    outcome: Outcome,
    planned_for: Vec2,
    planned_at: Nanos,
    /// `None` if it is straight.
    route: Option<Route>,
}

impl Journey {
    #[inline]
    pub fn follow(&mut self, ground: &Ground, order: &Order) {
        let clearance = planned_clearance(order.clearance, order.goal);
        let moved = order.goal.distance_squared(self.goal);
        let is_crossing = self.is_crossing();
        if (moved > 0.0 || clearance != self.clearance) && !is_crossing {
            let leap = 4.0 * clearance + DRIFT * self.left(order.at).unwrap_or(order.at.distance(self.goal));
            if moved > leap * leap || clearance != self.clearance {
                *self = Self { clearance, ..Self::default() };
            }
        }
        if !is_crossing {
            self.goal = order.goal;
        }
        let needs_plan = match &mut self.course {
            Some(course) => {
                let is_lost = !course.keep_up(ground, order, clearance);
                is_lost || (!course.is_on_link && course.is_outdated(ground, order, clearance, moved > 0.0))
            }
            None => true,
        };
        if (needs_plan || self.is_in_doubt) && self.waiting_since.is_none() && !self.is_crossing() {
            self.plan(ground, order);
        }
    }

    #[cold]
    fn plan(&mut self, ground: &Ground, order: &Order) {
        let (at, goal, clearance) = (order.at, self.goal, self.clearance);
        (self.waiting_since, self.is_in_doubt) = (Some(order.moment.tick), false);
        // When a door moves, a whole crowd may want to plan, and even a look each would be a spike.
        if order.weighed_every.is_some() || (self.course.is_some() && order.allowance < LEAST_ATTEMPT) {
            return;
        }
        if ground.is_straight(at, goal, clearance) && ground.is_straight_cheapest(at, goal) {
            (self.course, self.waiting_since) = (Some(Course::straight(at, goal, order.moment.now)), None);
        } else if order.allowance >= LEAST_ATTEMPT {
            let request = Request { goal, clearance, starts: Extent::of([at]), weights: None, settles: true };
            let mut search = Search::new(ground, request);
            search.begin(ground, at);
            if let Some(route) = search.advance(ground, order.allowance) {
                self.adopt(route, goal, order.moment.now);
            }
        }
    }

    /// Whether a route between these is what it waits for. Its goal may have moved since it asked.
    pub fn has_asked(&self, from: Vec2, to: Vec2, clearance: f32) -> bool {
        let leap = 4.0 * clearance + DRIFT * from.distance(to);
        self.waiting_since.is_some() && self.clearance == clearance && self.goal.distance(to) <= leap
    }

    pub fn adopt(&mut self, route: Route, planned_for: Vec2, now: Nanos) {
        let mut course = Course::straight(route.stops[0].at, route.stops[1].at, now);
        (course.beyond, course.last_leg, course.outcome) =
            (route.stops[1].left, route.stops.len() as u32 - 1, route.outcome);
        (course.looked_at, course.planned_for, course.route) = (planned_for, planned_for, Some(route));
        (self.course, self.waiting_since, self.is_in_doubt) = (Some(course), None, false);
    }

    /// The result is the same in whatever order the changes come.
    pub fn notice(&mut self, ground: &Ground, change: &Change) {
        // With a link that beats walking, a change anywhere may help.
        let least_rate = if ground.named.has_links { 0.0 } else { ground.cheapest().unwrap_or(1.0) };
        let Some(course) = &mut self.course else { return };
        let touched = match change {
            Change::Everything => return *self = Self::default(),
            Change::LinkGone(name) => {
                let links = course.route.iter().flat_map(|route| route.links.iter());
                links.filter(|(leg, other)| *leg >= course.leg && **other == *name).map(|(leg, _)| *leg).next()
            }
            Change::Blocked(extent, walls) => course.first_leg_near(extent, self.clearance, |from, to| {
                walls.iter().any(|wall| wall.blocks(from, to, self.clearance * 0.97))
            }),
            Change::Dearer(extent) => course.first_leg_near(extent, 0.0, |_, _| true),
            Change::Opened(extent) => course.could_gain_through(extent, self.clearance, least_rate).then_some(u32::MAX),
        };
        if let Some(leg) = touched {
            course.blocked_leg =
                course.blocked_leg.min(if matches!(change, Change::Dearer(_)) { u32::MAX } else { leg });
            self.is_in_doubt = true;
        }
    }

    /// The point to head for now. `None` while it has no way that it can follow.
    #[inline]
    pub fn step(&self) -> Option<Vec2> {
        self.course.as_ref().filter(|course| course.leg < course.blocked_leg).map(|course| course.to)
    }

    #[inline]
    pub fn left(&self, at: Vec2) -> Option<f32> {
        self.course.as_ref().map(|course| lesser(f32::MAX, at.distance(course.to) + course.beyond))
    }

    #[inline]
    pub fn outcome(&self) -> Outcome {
        self.course.as_ref().map_or(Outcome::Arrives, |course| course.outcome)
    }

    /// The points that it has yet to pass, as far as the level still allows.
    pub fn ahead(&self) -> impl Iterator<Item = Vec2> {
        self.course.iter().flat_map(|course| course.ahead())
    }

    pub fn end(&self) -> Option<Vec2> {
        self.course.as_ref().map(Course::end)
    }

    #[inline]
    pub fn is_crossing(&self) -> bool {
        self.course.as_ref().is_some_and(|course| course.is_on_link && course.leg < course.blocked_leg)
    }

    /// The name and the ends of the link that it is on.
    pub fn crossing(&self) -> Option<(&str, [Vec2; 2])> {
        let course = self.course.as_ref().filter(|_| self.is_crossing())?;
        Some((course.route.as_ref()?.link(course.leg)?, [course.from, course.to]))
    }

    /// For one that was read from a snapshot.
    pub fn is_sound(&self) -> bool {
        let is_whole = |course: &Course| {
            let stops = course.route.as_ref().map_or(&[][..], |route| &route.stops[..]);
            (1..=course.last_leg).contains(&course.leg)
                && course.last_leg as usize + 1 == course.route.as_ref().map_or(2, |_| stops.len())
                && stops.iter().all(|stop| stop.at.is_finite() && stop.left >= 0.0)
                && [course.from, course.to, course.looked_at, course.planned_for].iter().all(|point| point.is_finite())
        };
        self.goal.is_finite() && self.clearance >= 0.0 && self.course.as_ref().is_none_or(is_whole)
    }
}

impl Course {
    fn straight(from: Vec2, to: Vec2, now: Nanos) -> Self {
        Self {
            from,
            to,
            looked_at: to,
            beyond: 0.0,
            leg: 1,
            last_leg: 1,
            blocked_leg: u32::MAX,
            is_on_link: false,
            outcome: Outcome::Arrives,
            planned_for: to,
            planned_at: now,
            route: None,
        }
    }

    fn end(&self) -> Vec2 {
        self.route.as_ref().filter(|_| self.leg < self.last_leg).map_or(self.to, |route| route.end())
    }

    fn ahead(&self) -> impl Iterator<Item = Vec2> {
        let later = self.route.iter().flat_map(|route| &route.stops[self.leg as usize + 1..]).map(|stop| stop.at);
        std::iter::once(self.to).chain(later).take(self.blocked_leg.saturating_sub(self.leg) as usize)
    }

    fn advance(&mut self) {
        let Some(route) = &self.route else { return };
        self.leg += 1;
        let stop = route.stops[self.leg as usize];
        (self.from, self.to, self.beyond, self.is_on_link) =
            (self.to, stop.at, stop.left, route.link(self.leg).is_some());
    }

    fn is_link_next(&self) -> bool {
        self.route.as_ref().is_some_and(|route| route.link(self.leg + 1).is_some())
    }

    /// Moves on to the leg that the bot has come to. False if it can no longer get to the end of that.
    #[inline]
    fn keep_up(&mut self, ground: &Ground, order: &Order, clearance: f32) -> bool {
        let (at, near) = (order.at, clearance + order.stride);
        if self.is_on_link {
            let (length, gone, to_go) = (self.from.distance(self.to), at.distance(self.from), at.distance(self.to));
            if to_go > near || to_go > gone {
                // The game may have put the bot somewhere else altogether.
                let is_elsewhere = lesser(gone, to_go) > length + 4.0 * near;
                self.blocked_leg = if is_elsewhere { self.leg } else { self.blocked_leg };
                return !is_elsewhere;
            }
            if self.leg < self.last_leg { self.advance() } else { self.is_on_link = false }
        }
        while self.leg < self.last_leg && !self.is_on_link {
            let (offset, along) = (at - self.to, self.to - self.from);
            let (is_past, square) = (offset.dot(along) >= 0.0, offset.length_squared());
            if !is_past && square > near * near {
                break;
            }
            // Turning a little early halves the overshoot.
            let early = lesser(order.stride / 2.0, clearance / 4.0) + clearance * 0.01;
            let is_there = if self.is_link_next() { square <= near * near } else { is_past || square <= early * early };
            if !is_there {
                break;
            }
            self.advance();
        }
        let (astray, allowed) =
            (at.distance_squared(nearest_on_line(at, self.from, self.to)), clearance * 0.25 + order.stride);
        if order.asks_game {
            let is_near = astray <= 16.0 * allowed * allowed;
            self.from = if is_near { self.from } else { at };
            return is_near;
        }
        self.is_on_link || astray <= allowed * allowed || self.rejoin(ground, at, astray.sqrt(), clearance)
    }

    /// For a bot that something has taken off its leg.
    #[cold]
    fn rejoin(&mut self, ground: &Ground, at: Vec2, astray: f32, clearance: f32) -> bool {
        let is_open = |to: Vec2| ground.is_straight(at, to, clearance);
        // A crowd cannot all pass through one point, so each goes on as soon as it can see past it. Nor does one go back for it.
        while self.leg < self.last_leg && !self.is_link_next() {
            let next = self.route.as_ref().map_or(self.to, |route| route.stops[self.leg as usize + 1].at);
            let is_passing = at.distance(self.to) < 4.0 * clearance || (at - self.to).dot(next - self.to) > 0.0;
            if !is_passing || !ground.is_open([at, next, next], clearance * 0.97) {
                break;
            }
            self.advance();
        }
        let is_far = astray > 4.0 * clearance + DRIFT * (at.distance(self.to) + self.beyond);
        let has_rejoined = is_open(self.to);
        if has_rejoined || !is_far {
            self.from = at;
        } else {
            self.blocked_leg = self.leg;
        }
        has_rejoined && !is_far
    }

    /// Follows a goal that has moved, as far as that needs no search.
    #[inline]
    fn is_outdated(&mut self, ground: &Ground, order: &Order, clearance: f32, has_goal_moved: bool) -> bool {
        let (at, goal) = (order.at, order.goal);
        if order.weighed_every.is_some_and(|every| order.moment.since(self.planned_at) >= every) {
            return true;
        }
        if goal == self.planned_for && !has_goal_moved {
            return false;
        }
        let is_last = self.leg == self.last_leg;
        let is_nudged = has_goal_moved && goal.distance_squared(self.looked_at) < clearance * clearance / 4.0;
        if is_last && is_nudged {
            self.to = if self.outcome == Outcome::Arrives { goal } else { self.to };
        } else if is_last && goal != self.looked_at && (has_goal_moved || self.outcome == Outcome::Arrives) {
            if order.asks_game {
                return true;
            } else if ground.is_straight(at, goal, clearance) {
                (self.from, self.to, self.looked_at) = (at, goal, goal);
                (self.outcome, self.blocked_leg) = (Outcome::Arrives, u32::MAX);
                if ground.cheapest().is_none() && !ground.named.has_links {
                    self.planned_for = goal;
                }
            } else if self.outcome == Outcome::Arrives {
                return true;
            }
        }
        let short = if self.outcome == Outcome::Arrives { 0.0 } else { self.end().distance(self.planned_for) };
        let allowed =
            DRIFT * (at.distance(self.to) + self.beyond + short) + if is_last && short > 0.0 { 0.0 } else { clearance };
        goal.distance_squared(self.planned_for) > allowed * allowed
    }

    fn first_leg_near(&self, extent: &Extent, reach: f32, is_it: impl Fn(Vec2, Vec2) -> bool) -> Option<u32> {
        let near = Extent::round(extent.min, extent.max, reach);
        let is_touched =
            |from: Vec2, to: Vec2| near.overlaps(&Extent { min: from.min(to), max: from.max(to) }) && is_it(from, to);
        if !self.is_on_link && is_touched(self.from, self.to) {
            return Some(self.leg);
        }
        let (route, mut stop) = (self.route.as_ref()?, self.leg as usize);
        while let [from, to, ..] = route.stops[stop..] {
            if route.link(stop as u32 + 1).is_none() && is_touched(from.at, to.at) {
                return Some(stop as u32 + 1);
            }
            // Without links, it cannot get to the box in less than the distance.
            let safe = if route.links.is_empty() { near.distance(from.at) * 0.99 } else { 0.0 };
            stop += route.stops[stop + 1..].partition_point(|later| from.left - later.left < safe).max(1);
        }
        None
    }

    /// Whether a way through the box could be better. `least_rate` is 0 if a link could make any way so.
    fn could_gain_through(&self, extent: &Extent, clearance: f32, least_rate: f32) -> bool {
        let left = self.from.distance(self.to) + self.beyond;
        let surcharge = self.route.as_ref().map_or(0.0, |route| greater(0.0, route.cost - route.length() * least_rate));
        let through = greater(0.0, extent.distance(self.from) + extent.distance(self.planned_for) - 2.0 * clearance);
        let is_shortest = self.route.is_none() && least_rate == 1.0;
        self.outcome != Outcome::Arrives
            || (!is_shortest && through * least_rate < left * least_rate + surcharge + f32::MIN_POSITIVE)
    }
}
