//! The bounds, the walls and the pieces, and what they do to walking, sight and things that are thrown.

use std::sync::Arc;

use glam::Vec2;

use super::geometry::{Hit, first_hit, unit_or};
use super::tree::Band;
use super::{COSTLY, Capsule, Contact, Edge, Extent, Rim, SIDES, Sheet, WALKING, lines_cross};
use crate::Wall;
use crate::graph::{MAX_PATH_POINTS, greater, lesser};
use crate::terrain::Blocks;

#[derive(Clone, Default)]
pub(crate) struct Level {
    pub rim: Rim,
    /// The walls, and the pieces that have no name.
    pub fixed: Arc<Sheet>,
    /// In the order of their names. They are apart so that a change to one leaves the rest as built.
    pub named: Arc<Sheet>,
}

impl From<&Wall> for Capsule {
    fn from(wall: &Wall) -> Self {
        Self { from: wall.from.into(), to: wall.to.into(), radius: wall.radius }
    }
}

impl Level {
    /// Each with the number of its first edge.
    #[inline(always)]
    fn sheets(&self) -> [(&Sheet, usize); 2] {
        [(&self.fixed, 0), (&self.named, self.fixed.edges.len())]
    }

    pub fn edge(&self, number: usize) -> Option<&Edge> {
        self.fixed.edges.get(number).or_else(|| self.named.edges.get(number - self.fixed.edges.len()))
    }

    pub fn find_named(&self, name: &str) -> Option<usize> {
        self.named.pieces.binary_search_by(|piece| piece.name.as_str().cmp(name)).ok()
    }

    /// Round all of the edges.
    pub fn extent(&self) -> Extent {
        self.fixed.tree.extent().joined(self.named.tree.extent())
    }

    /// Whether `is_it` holds for an edge that counts, given its number. They come in no particular order.
    #[inline(always)]
    fn any_edge(
        &self,
        marks: u8,
        passes: impl Fn(&Extent) -> bool,
        mut is_it: impl FnMut(usize, &Edge) -> bool,
    ) -> bool {
        self.sheets().into_iter().any(|(sheet, first)| {
            sheet.tree.any(marks, &passes, |index| {
                let edge = &sheet.edges[index];
                sheet.counts(edge, marks) && is_it(first + index, edge)
            })
        })
    }

    /// The edges that may be within `reach` of the stretch between two points, in no particular order.
    pub fn each_edge_near(&self, marks: u8, [from, to]: [Vec2; 2], reach: f32, visit: &mut dyn FnMut(usize, &Edge)) {
        let band = Band::new(from, to, reach);
        let visit = |number, edge: &Edge| {
            visit(number, edge);
            false
        };
        self.any_edge(marks, |extent| band.meets(extent), visit);
    }

    /// Whether `is_it` holds for one of those edges.
    #[inline(always)]
    pub fn any_edge_near(&self, marks: u8, [from, to]: [Vec2; 2], reach: f32, is_it: impl Fn(&Edge) -> bool) -> bool {
        let band = Band::new(from, to, reach);
        self.any_edge(marks, |extent| band.meets(extent), |_, edge| is_it(edge))
    }

    /// The gap is negative inside a wall, and behind the side of a piece.
    #[inline]
    pub fn contact(&self, barrier: usize, point: Vec2) -> Contact {
        barrier
            .checked_sub(SIDES)
            .map_or_else(|| self.rim.contact(barrier, point), |edge| self.edge_contact(edge, point))
    }

    fn edge_contact(&self, edge: usize, point: Vec2) -> Contact {
        self.edge(edge).map_or_else(Contact::default, |edge| {
            let contact = edge.capsule.contact(point);
            if edge.faces(point) { contact } else { Contact { normal: -contact.normal, gap: -contact.gap, ..contact } }
        })
    }

    /// The barriers that a walker has within a range, in order. The far side of a piece is none.
    pub fn walls_within(&self, point: Vec2, range: f32, barriers: &mut Vec<u32>) {
        let mut is_enclosed = None;
        barriers.clear();
        self.each_edge_near(WALKING, [point; 2], range, &mut |number, edge| {
            if edge.capsule.contact(point).gap < range
                && (edge.faces(point) || *is_enclosed.get_or_insert_with(|| self.encloses(point, WALKING)))
            {
                barriers.push((SIDES + number) as u32);
            }
        });
        barriers.sort_unstable();
    }

    /// To the nearest thing that blocks walking. It is negative inside one.
    pub fn wall_gap(&self, point: Vec2) -> Option<f32> {
        let nearest = |(sheet, _): (&Sheet, usize)| {
            let gap =
                |edge: &Edge| if sheet.counts(edge, WALKING) { edge.capsule.contact(point).gap } else { f32::NAN };
            sheet.tree.nearest(WALKING, point, f32::INFINITY, |index| gap(&sheet.edges[index])).map(|(_, gap)| gap)
        };
        let gap = self.sheets().into_iter().filter_map(nearest).reduce(lesser)?;
        Some(if self.encloses(point, WALKING) { -gap.abs() } else { gap })
    }

    #[inline]
    pub fn encloses(&self, point: Vec2, marks: u8) -> bool {
        self.fixed.encloses(point, marks) || self.named.encloses(point, marks)
    }

    /// Whether the point is inside a wall or a piece that blocks one of these.
    pub fn is_solid(&self, point: Vec2, blocks: Blocks) -> bool {
        let is_within = |_, edge: &Edge| !edge.is_side && edge.capsule.contact(point).gap < 0.0;
        self.encloses(point, blocks.0) || self.any_edge(blocks.0, |extent| extent.contains(point), is_within)
    }

    /// Whether no edge crosses the stretch, or comes nearer to it than `margin`.
    pub fn is_clear(&self, blocks: Blocks, from: Vec2, to: Vec2, margin: f32) -> bool {
        !self.any_edge_near(blocks.0, [from, to], margin, |edge| edge.capsule.blocks(from, to, margin))
    }

    /// The same for a walker, who may stay as near to an edge as it already is, and needs no margin after `short`.
    pub fn is_open(&self, [from, short, to]: [Vec2; 3], margin: f32) -> bool {
        let blocks = |Edge { capsule, .. }: &Edge| {
            capsule.blocks(from, to, margin) && {
                let gap = capsule.contact(from).gap;
                let margin = lesser(margin, gap - gap.abs() * 0.01);
                capsule.blocks(from, short, margin) || capsule.blocks(short, to, lesser(0.0, margin))
            }
        };
        !self.any_edge_near(WALKING, [from, to], margin, blocks)
    }

    /// The lowest cost of any ground, if some has one.
    pub fn cheapest(&self) -> Option<f32> {
        self.fixed.cheapest.into_iter().chain(self.named.cheapest).reduce(lesser).map(|cost| lesser(1.0, cost))
    }

    pub fn cost_at(&self, point: Vec2) -> f32 {
        self.named.cost_at(point).or_else(|| self.fixed.cost_at(point)).unwrap_or(1.0)
    }

    /// The mean cost of the ground along a stretch.
    pub fn cost_along(&self, from: Vec2, to: Vec2) -> f32 {
        let mut shares = Vec::new();
        self.each_edge_near(COSTLY, [from, to], 0.0, &mut |_, &Edge { capsule: side, .. }| {
            let along = side.to - side.from;
            let share = (side.from - from).perp_dot(along) / (to - from).perp_dot(along);
            shares.extend(
                (share > 0.0 && share < 1.0 && lines_cross([from, to], [side.from, side.to]))
                    .then_some(share.to_bits()),
            );
        });
        shares.sort_unstable();
        let add = |(total, start): (f32, f32), end: f32| {
            (total + (end - start) * self.cost_at(from + (to - from) * ((start + end) / 2.0)), end)
        };
        shares.iter().map(|&bits| f32::from_bits(bits)).chain([1.0]).fold((0.0, 0.0), add).0
    }

    /// The first edge that a disc meets within `length` along a unit vector. Ties go to the lowest number.
    pub fn cast(&self, blocks: Blocks, from: Vec2, direction: Vec2, length: f32, margin: f32) -> Option<Hit> {
        // No edge is further off than this, and a longer band would lose its width to rounding.
        let Extent { min, max } = self.extent();
        let length = lesser(length, (min - from).abs().max((max - from).abs()).length() + margin.abs());
        let mut best: Option<(Hit, usize)> = None;
        for (sheet, first) in self.sheets() {
            let band = |length: f32| Band::new(from, from + direction * length, margin);
            let (mut walk, mut ahead) =
                (sheet.tree.outward(blocks.0, from), band(best.map_or(length, |it| it.0.distance)));
            while let Some((indexes, _)) = walk.next_leaf(|extent| ahead.meets(extent)) {
                for (edge, number) in indexes.iter().map(|&it| (&sheet.edges[it as usize], first + it as usize)) {
                    let hit = edge.capsule.cast(from, direction, margin).filter(|_| sheet.counts(edge, blocks.0));
                    let (distance, other) = best.map_or((length, usize::MAX), |(hit, other)| (hit.distance, other));
                    if let Some(hit) = hit.filter(|hit| (hit.distance, number) < (distance, other)) {
                        (best, ahead) = (Some((hit, number)), band(hit.distance));
                    }
                }
            }
        }
        best.map(|(hit, _)| hit)
    }

    /// The corners of a ball's path, and how many there are.
    pub fn bounce(
        &self,
        throw: Throw,
        others: impl Iterator<Item = Capsule> + Clone,
    ) -> ([Vec2; MAX_PATH_POINTS], usize) {
        let Throw { mut from, direction, mut length, bounces, radius } = throw;
        let mut direction = unit_or(direction, Vec2::ZERO);
        let mut points = [Vec2::ZERO; MAX_PATH_POINTS];
        points[0] = from;
        let legs = bounces.min(MAX_PATH_POINTS - 2) + 1;
        for leg in 1..=legs {
            let sides = self.rim.sides().filter_map(|side| self.rim.cast_at_side(side, from, direction, radius));
            let wall = self.cast(Blocks::SHOTS, from, direction, length, radius);
            let solids = others.clone().filter_map(|solid| solid.cast(from, direction, radius));
            let Some(hit) = first_hit(sides.chain(wall).chain(solids)).filter(|hit| hit.distance < length) else {
                points[leg] = from + direction * greater(0.0, length);
                return (points, leg + 1);
            };
            from += direction * hit.distance;
            direction -= hit.normal * (2.0 * direction.dot(hit.normal));
            length -= hit.distance;
            points[leg] = from;
        }
        (points, legs + 1)
    }
}

pub(crate) struct Throw {
    pub from: Vec2,
    pub direction: Vec2,
    pub length: f32,
    pub bounces: usize,
    pub radius: f32,
}
