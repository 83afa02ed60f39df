//! Everything that one search may pass, under one numbering, and which of them are next to which.
//!
//! A *pass* is twice a spot's number, plus the hand that it is passed on if it is a corner.

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::horizon::{SECTORS, sector};
use super::shore::Shore;
use super::spots::{Kind, Spot};
use super::tangent::{Circle, hand_of};
use super::view::Eye;
use super::{Ground, LOOK, TOUCHING, Weights, Work, margin};
use crate::reused::{Reused, ReusedVec};
use crate::space::{Extent, WALKING};
use crate::terrain::{Blocks, Piece, Shape};

/// Of more posts than this, only the nearest few in each direction count.
const POSTS_PER_SECTOR: usize = 4;

/// The fixed corners are numbered first. Then come the fixed posts, the spots of named pieces, the points of
/// the lattice, and the ends of the search.
#[derive(Clone)]
pub(super) struct Network {
    pub clearance: f32,
    pub weights: Option<Weights>,
    posts: u32,
    named: u32,
    lattice: u32,
    first_end: u32,
    ends: ReusedVec<Vec2>,
    /// Where a body stands to take each link that has been met.
    landings: Reused<FxHashMap<u32, Option<Vec2>>>,
    eye: Eye,
    in_sight: ReusedVec<crate::sorting::Key>,
}

impl Network {
    pub fn new(ground: &Ground, clearance: f32, weights: Option<Weights>) -> Self {
        let posts = ground.corners().spots.len() as u32;
        let named = posts + ground.posts().spots.len() as u32;
        let lattice = named + ground.named_spots().spots.len() as u32;
        let first_end = lattice + Weights::POINTS as u32;
        let (ends, landings, eye, in_sight) = Default::default();
        Self { clearance, weights, posts, named, lattice, first_end, ends, landings, eye, in_sight }
    }

    /// Gives its pass.
    pub fn add_end(&mut self, at: Vec2) -> u32 {
        self.ends.push(at);
        2 * (self.first_end + self.ends.len() as u32 - 1)
    }

    #[inline]
    pub fn spot(&self, ground: &Ground, pass: u32) -> Spot {
        let number = pass / 2;
        if number < self.posts {
            ground.corners().spots[number as usize]
        } else if number < self.named {
            ground.posts().spots[(number - self.posts) as usize]
        } else if number < self.lattice {
            let spot = ground.named_spots().spots[(number - self.named) as usize];
            let landing = || self.landings.get(&number).copied().flatten();
            if spot.kind == Kind::Corner { spot } else { Spot { at: landing().unwrap_or(spot.at), ..spot } }
        } else if let Some(weights) = self.weights.as_ref().filter(|_| number < self.first_end) {
            Spot::post(weights.point((number - self.lattice) as usize))
        } else {
            Spot::post(self.ends[(number - self.first_end) as usize])
        }
    }

    #[inline]
    pub fn circle(&self, spot: &Spot, pass: u32) -> Circle {
        let radius = if spot.kind == Kind::Corner { (spot.radius + self.clearance) * hand_of(pass) } else { 0.0 };
        Circle { center: spot.at, radius }
    }

    /// Lists the passes that may be in a straight line from one. If it is a corner, says whether nothing comes
    /// near its circle.
    pub fn list_next(&mut self, ground: &Ground, pass: u32, next: &mut Vec<u32>, work: &mut Work) -> bool {
        let (spot, number, corners) = (self.spot(ground, pass), pass / 2, ground.corners());
        next.clear();
        if let Some(weights) = self.weights.as_ref().filter(|_| (self.lattice..self.first_end).contains(&number)) {
            let reach = weights.reach();
            let near = Extent::round(spot.at, spot.at, reach + self.clearance);
            let add = |edge| next.extend(corners.of_edge(edge).flat_map(|corner| [corner * 2, corner * 2 + 1]));
            ground.fixed.tree.each(WALKING, |extent| extent.overlaps(&near), add);
            self.list_scattered(ground, spot.at, reach + self.clearance, |_, _| true, next, work);
            return false;
        }
        let kept = match spot.kind {
            _ if number < self.posts => Some((&corners.views, number)),
            _ if number < self.named => Some((&ground.posts().views, number - self.posts)),
            Kind::Corner | Kind::Post if number < self.lattice => {
                Some((&ground.named_spots().views, number - self.named))
            }
            _ => None,
        };
        let (mut fresh, mut make) = (None, || self.eye.view(&ground.fixed, corners, &spot));
        let kept = kept.and_then(|(views, index)| views.get(index as usize, &mut fresh, &mut make));
        let view = kept.unwrap_or_else(|| fresh.get_or_insert_with(make));
        // The count cannot depend on whether a view had been made before. Those of fixed spots mostly have.
        *work += if kept.is_some() && number < self.named { 20 } else { view.work };
        next.extend(view.sights(pass & 1, self.clearance));
        self.list_scattered(
            ground,
            spot.at,
            view.furthest,
            |offset, radius| view.may_reach(offset, radius),
            next,
            work,
        );

        let reach = spot.radius + 2.0 * margin(self.clearance, spot.at);
        let near = Extent::round(spot.at, spot.at, reach);
        view.room >= reach
            && ground.rim.is_inside(spot.at, reach)
            && !ground.named.tree.any(WALKING, |extent| extent.overlaps(&near), |_| true)
    }

    /// The same from a point that is not passed, with the ends of the search too.
    pub fn list_from(&mut self, ground: &Ground, at: Vec2, next: &mut Vec<u32>, work: &mut Work) {
        let view = self.eye.view(&ground.fixed, ground.corners(), &Spot::post(at));
        *work += view.work + self.ends.len() as Work;
        next.clear();
        next.extend(view.sights(0, self.clearance));
        self.list_scattered(ground, at, view.furthest, |offset, radius| view.may_reach(offset, radius), next, work);
        let ends = (self.first_end..).zip(self.ends.iter()).filter(|&(_, &end)| view.may_reach(end - at, 0.0));
        next.extend(ends.map(|(number, _)| number * 2));
    }

    fn list_scattered(
        &mut self,
        ground: &Ground,
        at: Vec2,
        furthest: f32,
        may_reach: impl Fn(Vec2, f32) -> bool,
        next: &mut Vec<u32>,
        work: &mut Work,
    ) {
        let (slack, mut posts) = (TOUCHING * self.clearance, std::mem::take(&mut *self.in_sight));
        let reach = (furthest + slack) * (furthest + slack);
        posts.clear();
        for (scattered, first) in [(ground.posts(), self.posts), (ground.named_spots(), self.named)] {
            scattered.tree.each(
                1,
                |extent| extent.distance_squared(at) <= reach,
                |index| {
                    let (spot, number) = (&scattered.spots[index], first + index as u32);
                    *work += 3;
                    if ground.named.pieces.get(spot.piece as usize).is_some_and(|piece| !piece.is_on) {
                        return;
                    }
                    let offset = spot.at - at;
                    match spot.kind {
                        Kind::Corner if may_reach(offset, spot.radius) => next.extend([number * 2, number * 2 + 1]),
                        Kind::Post if may_reach(offset, 0.0) => {
                            posts.push((sector(offset) as u32, offset.length_squared().to_bits().into(), number));
                        }
                        Kind::LinkStart | Kind::LinkEnd
                            if may_reach(offset, slack) && self.land(ground, number, work) =>
                        {
                            next.push(number * 2);
                        }
                        _ => {}
                    }
                },
            );
        }
        let most = if posts.len() > POSTS_PER_SECTOR * SECTORS { POSTS_PER_SECTOR } else { usize::MAX };
        posts.sort_unstable();
        let nearest = posts.chunk_by(|a, b| a.0 == b.0).flat_map(|sector| sector.iter().take(most));
        next.extend(nearest.map(|&(.., number)| number * 2));
        *work += 6 * posts.len() as Work;
        *self.in_sight = posts;
        next.extend(
            self.weights.iter().flat_map(|weights| weights.near(at)).map(|index| (self.lattice + index as u32) * 2),
        );
    }

    /// Whether a body can stand at one end of a link, or close by.
    fn land(&mut self, ground: &Ground, number: u32, work: &mut Work) -> bool {
        let (at, clearance) = (ground.named_spots().spots[(number - self.named) as usize].at, self.clearance);
        let find = || {
            let mut shore = Shore::new(ground, at, clearance);
            let place = shore.next(ground, work)?;
            (place.touches || (!shore.is_standable && place.at.distance(at) <= 2.0 * TOUCHING * clearance))
                .then_some(place.at)
        };
        self.landings.entry(number).or_insert_with(find).is_some()
    }

    /// The pass from which a link leads to this one, and its cost.
    pub fn link_to(&mut self, ground: &Ground, pass: u32, work: &mut Work) -> Option<(u32, f32)> {
        let spot = self.spot(ground, pass);
        let Piece { shape: Shape::Link { from, to, both_ways }, cost, .. } =
            ground.named.pieces.get(spot.piece as usize)?
        else {
            return None;
        };
        let other = if spot.kind == Kind::LinkEnd { pass - 2 } else { pass + 2 };
        ((*both_ways || spot.kind == Kind::LinkEnd) && self.land(ground, other / 2, work))
            .then(|| (other, Vec2::from(*from).distance((*to).into()) * cost))
    }

    pub fn is_open(&self, ground: &Ground, from: Vec2, to: Vec2, work: &mut Work) -> bool {
        let margin = margin(self.clearance, from.abs().max(to.abs()));
        *work += LOOK;
        ground.rim.is_inside(from, margin)
            && ground.rim.is_inside(to, margin)
            && ground.is_clear(Blocks::WALKING, from, to, margin)
    }

    /// How many times its length a stretch costs.
    pub fn rate(&self, ground: &Ground, from: Vec2, to: Vec2, work: &mut Work) -> f32 {
        let (weight, samples) = self.weights.as_ref().map_or((1.0, 0), |weights| weights.along(from, to));
        *work += 2 * samples as Work + ground.cheapest().map_or(0, |_| LOOK);
        weight * ground.cheapest().map_or(1.0, |_| ground.cost_along(from, to))
    }
}
