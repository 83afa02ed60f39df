//! A level, with what navigation has worked out about it.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use glam::Vec2;

use super::chart::{Corners, Scattered};
use super::shore::Shore;
use super::spots::Kind;
use super::{Outcome, Request, Route, Search, TOUCHING, Work, planned_clearance};
use crate::graph::lesser;
use crate::space::{Extent, InUse, Level, Rim, Sheet};
use crate::terrain::{Blocks, Piece, Shape};
use crate::{Error, Wall};

/// A copy shares all that is large.
#[derive(Clone, Default)]
pub(crate) struct Ground {
    level: Level,
    fixed: Arc<Fixed>,
    named: Arc<OnceLock<Scattered>>,
}

#[derive(Default)]
struct Fixed {
    sheet: Arc<Sheet>,
    spots: OnceLock<(Corners, Scattered)>,
}

impl Deref for Ground {
    type Target = Level;

    fn deref(&self) -> &Level {
        &self.level
    }
}

impl Ground {
    pub fn set_rim(&mut self, rim: Rim) {
        self.level.rim = rim;
    }

    /// With `bakes`, work that would else fall to the first searches is done now.
    pub fn set_fixed(&mut self, walls: Vec<Wall>, pieces: Vec<Piece>, bakes: bool) -> Result<(), Error> {
        static BUILT: InUse<Fixed> = InUse::new();
        self.fixed = match BUILT.find(|fixed| fixed.sheet.walls == walls && fixed.sheet.pieces == pieces) {
            Some(fixed) => fixed,
            None => BUILT.add(Fixed { sheet: Arc::new(Sheet::new(walls, pieces)?), spots: OnceLock::new() }),
        };
        (self.level.fixed, self.named) = (self.fixed.sheet.clone(), Arc::default());
        if bakes {
            let (corners, posts) = self.fixed_spots();
            corners.views.bake(&corners.spots, &self.level.fixed, corners);
            posts.views.bake(&posts.spots, &self.level.fixed, corners);
        }
        Ok(())
    }

    /// They must be in the order of their names.
    pub fn set_named(&mut self, pieces: Vec<Piece>) -> Result<(), Error> {
        (self.level.named, self.named) = (Arc::new(Sheet::new(Vec::new(), pieces)?), Arc::default());
        Ok(())
    }

    pub fn switch(&mut self, piece: usize, is_on: bool) {
        Arc::make_mut(&mut self.level.named).pieces[piece].is_on = is_on;
    }

    fn fixed_spots(&self) -> &(Corners, Scattered) {
        let sheet = &self.fixed.sheet;
        self.fixed.spots.get_or_init(|| (Corners::new(sheet), Scattered::fixed_posts(sheet)))
    }

    pub(super) fn corners(&self) -> &Corners {
        &self.fixed_spots().0
    }

    pub(super) fn posts(&self) -> &Scattered {
        &self.fixed_spots().1
    }

    pub(super) fn named_spots(&self) -> &Scattered {
        self.named.get_or_init(|| Scattered::named(&self.level))
    }

    /// No way into the box that takes a link which beats walking costs less than this.
    pub(super) fn least_by_link(&self, from: Extent) -> f32 {
        let (mut least, rate) = (f32::INFINITY, self.cheapest().unwrap_or(1.0));
        if !self.level.named.has_links {
            return least;
        }
        for spot in
            self.named_spots().spots.iter().take_while(|spot| spot.kind != Kind::Corner && spot.kind != Kind::Post)
        {
            let piece = &self.level.named.pieces[spot.piece as usize];
            let Shape::Link { from: start, to: end, both_ways } = piece.shape else { continue };
            if piece.is_on && piece.cost < rate && (both_ways || spot.kind == Kind::LinkStart) {
                least =
                    lesser(least, from.distance(spot.at) * rate + Vec2::from(start).distance(end.into()) * piece.cost);
            }
        }
        least
    }

    /// Whether a body can go straight to a point. It may stay as near to a wall as it is, and may touch
    /// one as it arrives.
    pub(super) fn is_straight(&self, from: Vec2, to: Vec2, clearance: f32) -> bool {
        let short = to + (from - to).clamp_length_max(TOUCHING * clearance);
        self.rim.is_inside(to, 0.0) && self.is_open([from, short, to], clearance * 0.97)
    }

    /// Whether no other way can cost less than the straight one.
    pub(super) fn is_straight_cheapest(&self, from: Vec2, to: Vec2) -> bool {
        let rate = self.cheapest();
        rate.is_none_or(|rate| self.cost_along(from, to) <= rate * 1.0001)
            && from.distance(to) * rate.unwrap_or(1.0) <= self.least_by_link(Extent::of([from]))
    }

    /// Searches at once, however long it takes. Unless it `settles` for getting near, there is a route only
    /// if it arrives.
    pub fn route(&self, from: Vec2, to: Vec2, clearance: f32, settles: bool) -> Option<Route> {
        if !(from.is_finite() && to.is_finite() && clearance.is_finite()) {
            return None;
        }
        let (clearance, is_standable) = (planned_clearance(clearance, to), self.is_standable(to));
        if is_standable && self.is_straight(from, to, clearance) && self.is_straight_cheapest(from, to) {
            return Some(Route::through([from, to], Outcome::Arrives));
        }
        if !(is_standable || settles) {
            return None;
        }
        let mut search =
            Search::new(self, Request { goal: to, clearance, starts: Extent::of([from]), weights: None, settles });
        search.begin(self, from);
        search.advance(self, Work::MAX).filter(|route| settles || route.outcome == Outcome::Arrives)
    }

    pub fn is_standable(&self, point: Vec2) -> bool {
        self.rim.is_inside(point, 0.0) && !self.is_solid(point, Blocks::WALKING)
    }

    /// A point that is in something solid or out of bounds moves to the nearest place that is `clearance`
    /// from all walls. Others stay put.
    pub fn open_place(&self, point: Vec2, clearance: f32) -> Vec2 {
        if !(point.is_finite() && clearance.is_finite()) || self.is_standable(point) {
            return point;
        }
        let clearance = if clearance > 0.0 { clearance } else { planned_clearance(0.0, point) };
        Shore::new(self, point, clearance).next(self, &mut 0).map_or(point, |place| place.at)
    }
}
