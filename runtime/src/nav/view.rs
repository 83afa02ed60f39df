//! The corners that may be in sight of a spot. Only fixed walls hide anything, so a door changes no view.

use glam::Vec2;

use super::Work;
use super::chart::Corners;
use super::horizon::{Horizon, SECTORS, sector};
use super::spots::{Kind, Spot};
use super::tangent::{hand_of, least_clearance};
use crate::graph::greater;
use crate::reused::{Reused, ReusedVec};
use crate::space::{Capsule, Extent, Sheet, WALKING};

/// A corner that is thicker than some wall can see round that wall, so it is looked from all round.
const EYES: usize = 16;

#[derive(Clone, Default)]
pub(super) struct View {
    /// Those for passing the spot on one hand, then those for the other. Each lot is in order of clearance.
    sights: ReusedVec<Sight>,
    second_hand: usize,
    reaches: [f32; SECTORS],
    pub furthest: f32,
    /// From the spot's middle to the nearest fixed wall but its own.
    pub room: f32,
    /// What it took to make.
    pub work: Work,
}

#[derive(Clone, Copy)]
pub(super) struct Sight {
    /// Twice the corner's number, plus the hand that it is passed on.
    pub pass: u32,
    /// No smaller body can go straight from one to the other.
    least_clearance: f32,
}

/// Working space for making views.
#[derive(Clone, Default)]
pub(super) struct Eye {
    horizon: Horizon,
    seen: ReusedVec<u32>,
    keys: ReusedVec<u64>,
}

impl View {
    pub fn len(&self) -> usize {
        self.sights.len()
    }

    /// A copy with no room to spare.
    pub fn compact(&self) -> Self {
        Self { sights: Reused::of(self.sights.to_vec()), ..*self }
    }

    /// A spot that is no corner has only the first hand.
    pub fn sights(&self, hand: u32, clearance: f32) -> impl Iterator<Item = u32> {
        let (first, second) = self.sights.split_at(self.second_hand);
        let sights = if hand == 0 { first } else { second };
        sights.iter().take_while(move |sight| sight.least_clearance <= clearance).map(|sight| sight.pass)
    }

    /// Whether any of a disc may be in sight.
    #[inline]
    pub fn may_reach(&self, offset: Vec2, radius: f32) -> bool {
        let gap = offset.length() - radius;
        let reaches = |toward: Vec2| gap <= self.reaches[sector(toward)];
        let aside = || offset.perp() * (radius / gap);
        gap <= self.furthest
            && (gap <= radius
                || reaches(offset)
                || (radius > 0.0 && (reaches(offset + aside()) || reaches(offset - aside()))))
    }
}

impl Eye {
    pub fn view(&mut self, sheet: &Sheet, corners: &Corners, spot: &Spot) -> View {
        let mut view = View::default();
        let girth = spot.radius - corners.thinnest;
        self.seen.clear();
        if girth > 0.0 {
            let mut furthest = 0.0;
            for eye in 0..EYES {
                let outward = Vec2::from_angle(eye as f32 * std::f32::consts::TAU / EYES as f32);
                view.work += self.look(sheet, corners, spot.at + outward * girth * 1.02, [Vec2::ZERO; 2]);
                furthest = self.horizon.reaches().into_iter().fold(furthest, greater);
            }
            view.reaches = [furthest + girth * 1.02; SECTORS];
            self.seen.sort_unstable();
            self.seen.dedup();
        } else {
            view.work = self.look(sheet, corners, spot.at, spot.wedge);
            view.reaches = self.horizon.reaches();
        }
        view.furthest = view.reaches.into_iter().fold(0.0, greater);

        let passes = self.seen.iter().flat_map(|&corner| [corner * 2, corner * 2 + 1]);
        if spot.kind == Kind::Corner {
            let keys = &mut self.keys;
            for hand in 0..2 {
                view.second_hand = view.sights.len();
                keys.extend(passes.clone().filter_map(|pass| {
                    let other = &corners.spots[pass as usize / 2];
                    let least = least_clearance(spot, hand_of(hand), other, hand_of(pass))?;
                    Some(u64::from(least.to_bits()) << 32 | u64::from(pass))
                }));
                keys.sort_unstable();
                let sight = |key: u64| Sight { pass: key as u32, least_clearance: f32::from_bits((key >> 32) as u32) };
                view.sights.extend(keys.drain(..).map(sight));
            }
            view.room = room_round(sheet, spot);
            view.work += 16 * self.seen.len() as Work;
        } else {
            view.sights.extend(passes.map(|pass| Sight { pass, least_clearance: 0.0 }));
            view.second_hand = view.sights.len();
        }
        view
    }

    fn look(&mut self, sheet: &Sheet, corners: &Corners, eye: Vec2, wedge: [Vec2; 2]) -> Work {
        let (Self { horizon, seen, .. }, mut walk) = (self, sheet.tree.outward(WALKING, eye));
        let (mut edges, before) = (0, seen.len());
        horizon.reset(wedge);
        while let Some((indexes, _)) =
            walk.next_leaf(|it| !horizon.hides(Extent { min: it.min - eye, max: it.max - eye }))
        {
            for &index in indexes {
                let edge = &sheet.edges[index as usize];
                seen.extend(corners.of_edge(index as usize));
                if edge.marks & WALKING != 0 && edge.faces(eye) {
                    horizon.add_wall(edge.capsule.from - eye, edge.capsule.to - eye);
                }
            }
            edges += indexes.len();
        }
        let mut kept = before;
        for index in before..seen.len() {
            let other = &corners.spots[seen[index] as usize];
            let (offset, girth) = (other.at - eye, greater(0.0, other.radius - corners.thinnest));
            seen[kept] = seen[index];
            kept += usize::from(!horizon.hides(Extent { min: offset - girth, max: offset + girth }));
        }
        let tried = walk.tried as usize + seen.len() - before;
        seen.truncate(kept);
        (5 * tried + 5 * edges + 4 * horizon.len()) as Work
    }
}

fn room_round(sheet: &Sheet, spot: &Spot) -> f32 {
    let gap = |index: usize| {
        let edge = &sheet.edges[index];
        let Capsule { from, to, radius } = edge.capsule;
        let is_own = spot.piece == u32::MAX && radius == spot.radius && (from == spot.at || to == spot.at);
        if is_own || edge.marks & WALKING == 0 { f32::NAN } else { edge.capsule.contact(spot.at).gap }
    };
    sheet.tree.nearest(WALKING, spot.at, f32::INFINITY, gap).map_or(f32::INFINITY, |(_, gap)| gap)
}
