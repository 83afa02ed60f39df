//! The places at which a shortest way may bend.

use glam::Vec2;

use crate::graph::greater;
use crate::space::{COSTLY, Capsule, Edge, Level, Sheet, WALKING, grain, sortable};
use crate::terrain::Shape;

/// The most posts along one side of costly ground.
const POSTS_PER_SIDE: f32 = 8.0;
const FEW_SIDES: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub at: Vec2,
    /// Of the wall that ends there.
    pub radius: f32,
    /// Along the two sides of a corner, with the solid between the first and, as angles grow, the second.
    /// Zero for anything else, and for a disc.
    pub wedge: [Vec2; 2],
    /// Among the named pieces, if it is part of one.
    pub piece: u32,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// It is passed at a distance, on one hand or the other.
    Corner,
    /// A point at which the cost of the ground changes, or any other that is passed through.
    Post,
    /// The spot after it is the other end.
    LinkStart,
    LinkEnd,
}

impl Spot {
    pub fn post(at: Vec2) -> Self {
        Self { at, radius: 0.0, wedge: [Vec2::ZERO; 2], piece: u32::MAX, kind: Kind::Post }
    }

    pub fn is_disc(&self) -> bool {
        self.wedge[0] == Vec2::ZERO
    }

    /// Whether a line with this outward normal can touch it without cutting its own sides. It may say yes wrongly.
    #[inline]
    pub fn admits(&self, outward: Vec2) -> bool {
        self.wedge.iter().all(|side| outward.dot(*side) <= 0.05 * side.abs().element_sum())
    }
}

/// Each corner that juts out, with the number of an edge that ends there. With `are_apart`, no piece
/// relies on another, as any may be switched off.
pub(super) fn corners(sheet: &Sheet, are_apart: bool, mut add: impl FnMut(Spot, usize)) {
    let mut ends: Vec<crate::sorting::Key> = Vec::new();
    for (edge, number) in sheet.edges.iter().zip(0..).filter(|(edge, _)| edge.marks & WALKING != 0) {
        let (Capsule { from, to, .. }, group) = (edge.capsule, if are_apart { edge.piece } else { u32::MAX });
        let place = |at: Vec2| u64::from(sortable(at.x)) << 32 | u64::from(sortable(at.y));
        ends.extend([(from, 0), (to, 1)].map(|(at, end)| (group, place(at), number * 2 + end)));
    }
    ends.sort_unstable();
    for meeting in ends.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let arms = meeting.iter().map(|&(.., end)| {
            let edge = &sheet.edges[end as usize / 2];
            let Capsule { from, to, .. } = edge.capsule;
            if end % 2 == 0 { (end, edge, from, to - from) } else { (end, edge, to, from - to) }
        });
        // The end of a thinner wall is buried in that of a thicker one.
        let radius = arms.clone().fold(0.0, |widest, (_, edge, ..)| greater(widest, edge.capsule.radius));
        let arms = arms.filter(|(_, edge, ..)| edge.capsule.radius == radius);
        let Some((end, _, at, _)) = arms.clone().next() else { continue };
        if let Some(wedge) = wedge_of(arms.map(|(_, edge, _, along)| (edge, along))) {
            add(Spot { at, radius, wedge, piece: meeting[0].0, kind: Kind::Corner }, end as usize);
        }
    }
}

/// `None` unless all the arms lie within less than half a turn, with open ground round the rest.
fn wedge_of<'a>(arms: impl Iterator<Item = (&'a Edge, Vec2)>) -> Option<[Vec2; 2]> {
    let mut arms = arms.filter(|(_, along)| *along != Vec2::ZERO);
    let Some(mut first) = arms.next() else { return Some([Vec2::ZERO; 2]) };
    let mut last = first;
    for arm in arms {
        let (after_first, before_last) = (first.1.perp_dot(arm.1), arm.1.perp_dot(last.1));
        let is_opposite = |side: Vec2, turn: f32| turn == 0.0 && side.dot(arm.1) < 0.0;
        if (after_first < 0.0 && before_last < 0.0)
            || is_opposite(first.1, after_first)
            || is_opposite(last.1, before_last)
        {
            return None;
        } else if after_first < 0.0 {
            first = arm;
        } else if before_last < 0.0 {
            last = arm;
        }
    }
    let is_open_toward =
        |edge: &Edge, out: Vec2| !edge.is_side || (edge.capsule.to - edge.capsule.from).perp_dot(out) > 0.0;
    let is_one_way = first.1.perp_dot(last.1) == 0.0;
    (is_one_way || (is_open_toward(first.0, -first.1.perp()) && is_open_toward(last.0, last.1.perp())))
        .then_some([first.1, last.1])
}

/// Points along the outlines of costly ground, just on the cheaper side.
pub(super) fn posts(sheet: &Sheet, is_named: bool, mut add: impl FnMut(Spot)) {
    let sides = || sheet.edges.iter().filter(|edge| edge.marks & COSTLY != 0);
    let mut lengths: Vec<u32> = sides().map(|edge| edge.capsule.from.distance(edge.capsule.to).to_bits()).collect();
    let Some(middle) = lengths.len().checked_sub(1).map(|last| last / 2) else { return };
    let spacing = f32::from_bits(crate::sorting::select_by_key(&mut lengths, middle, |&bits| bits));
    // A few large areas can afford several posts along each side, and the steps of a tiled outline cannot.
    let spacing = spacing / if lengths.len() <= FEW_SIDES { 4.0 } else { 1.0 };
    for edge in sides() {
        let Capsule { from, to, .. } = edge.capsule;
        let (along, piece) = ((to - from).normalize_or_zero(), if is_named { edge.piece } else { u32::MAX });
        let aside = spacing * 0.02 + 8.0 * grain(from);
        let outward = if sheet.pieces[edge.piece as usize].cost > 1.0 { aside } else { -aside };
        let count = (from.distance(to) / spacing).clamp(1.0, POSTS_PER_SIDE) as u32;
        for index in 0..count {
            // The first stands off the corner, so that it sees along both sides.
            let back = if index == 0 { along * outward } else { Vec2::ZERO };
            let at = from.lerp(to, index as f32 / count as f32) + along.perp() * outward - back;
            add(Spot { piece, ..Spot::post(at) });
        }
    }
}

pub(super) fn link_ends(level: &Level, mut add: impl FnMut(Spot)) {
    for (piece, index) in level.named.pieces.iter().zip(0..) {
        if let Shape::Link { from, to, .. } = piece.shape {
            add(Spot { piece: index, kind: Kind::LinkStart, ..Spot::post(from.into()) });
            add(Spot { piece: index, kind: Kind::LinkEnd, ..Spot::post(to.into()) });
        }
    }
}
