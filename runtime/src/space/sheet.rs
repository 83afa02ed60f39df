//! Some walls and pieces, cut into edges and indexed.

use glam::Vec2;

use super::areas::Areas;
use super::outline::{self, Side};
use super::{Capsule, Extent, Tree};
use crate::terrain::{Blocks, Piece, Shape};
use crate::{Error, Wall};

/// Marks of edges and areas, besides the bits of [`Blocks`].
pub(crate) const COSTLY: u8 = 8;
pub(super) const FLOOR: u8 = 16;
pub(crate) const WALKING: u8 = Blocks::WALKING.0;

/// Twice what a chequerboard of 1,024 by 1,024 tiles has.
const MAX_EDGES: usize = 4_200_000;

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub capsule: Capsule,
    /// An index into the sheet's pieces. For a plain wall it is past their end.
    pub piece: u32,
    pub marks: u8,
    /// Whether it is a side of something, which then lies where [`Edge::faces`] is false.
    pub is_side: bool,
}

impl Edge {
    #[inline]
    pub fn faces(&self, point: Vec2) -> bool {
        let Capsule { from, to, .. } = self.capsule;
        !self.is_side || (to - from).perp_dot(point - from) >= 0.0
    }
}

#[derive(Clone, Default)]
pub(crate) struct Sheet {
    pub walls: Vec<Wall>,
    pub pieces: Vec<Piece>,
    /// The walls' come first, in their order.
    pub edges: Vec<Edge>,
    pub tree: Tree,
    areas: Areas,
    /// What is blocked off the floors. Nothing if there are none.
    beyond_floors: u8,
    /// The lowest cost of its ground, if any has one.
    pub cheapest: Option<f32>,
    pub has_links: bool,
}

pub(super) fn marks_of(piece: &Piece) -> u8 {
    piece.blocks.0 | if piece.cost == 1.0 { 0 } else { COSTLY }
}

impl Sheet {
    /// They must have been checked.
    pub fn new(walls: Vec<Wall>, pieces: Vec<Piece>) -> Result<Self, Error> {
        let mut sheet = Self { areas: Areas::new(&pieces), walls, pieces, ..Self::default() };
        sheet.edges = sheet.cut_edges()?;
        let of_edge = |Edge { capsule, marks, .. }| (Extent::round(capsule.from, capsule.to, capsule.radius), marks);
        sheet.tree = Tree::new(sheet.edges.len(), |index| of_edge(sheet.edges[index]));
        let floors = sheet.pieces.iter().filter(|piece| matches!(piece.shape, Shape::Floor(_)));
        sheet.beyond_floors = floors.fold(0, |marks, piece| marks | piece.blocks.0);
        let ground = sheet.pieces.iter().filter(|piece| !matches!(piece.shape, Shape::Link { .. }));
        sheet.cheapest = ground.map(|piece| piece.cost).filter(|&cost| cost != 1.0).reduce(crate::graph::lesser);
        sheet.has_links = sheet.pieces.iter().any(|piece| matches!(piece.shape, Shape::Link { .. }));
        Ok(sheet)
    }

    fn cut_edges(&self) -> Result<Vec<Edge>, Error> {
        let of_wall = |wall: &Wall, piece, marks| Edge { capsule: wall.into(), piece, marks, is_side: false };
        let of_side = |[from, to]: Side, piece, marks| {
            let capsule = Capsule { from, to, radius: 0.0 };
            Edge { capsule, piece, marks, is_side: true }
        };
        let mut edges: Vec<Edge> = self.walls.iter().map(|wall| of_wall(wall, u32::MAX, Blocks::ALL.0)).collect();
        let mut floors = Vec::new();
        for (piece, index) in self.pieces.iter().zip(0..) {
            let mut marks = marks_of(piece);
            if let Shape::Floor(rings) = &piece.shape {
                floors.extend(outline::of_rings(rings, true).map(|side| (side, index)));
                marks &= COSTLY;
            }
            let room = (MAX_EDGES + 1).saturating_sub(edges.len());
            match &piece.shape {
                _ if marks == 0 => {}
                Shape::Wall(wall) => edges.push(of_wall(wall, index, marks)),
                Shape::Polygon(rings) | Shape::Floor(rings) => {
                    edges.extend(outline::of_rings(rings, false).map(|side| of_side(side, index, marks)).take(room));
                }
                Shape::Tiles(tiles) => outline::of_tiles(tiles, |side| {
                    edges.extend((edges.len() <= MAX_EDGES).then(|| of_side(side, index, marks)));
                }),
                Shape::Link { .. } => {}
            }
        }
        let tangled = || Error::InvalidInput("the floors cross each other too often; join them into fewer".to_owned());
        let rim = outline::of_union(floors, |point| self.is_floor(point)).ok_or_else(tangled)?;
        edges.extend(rim.into_iter().map(|(side, piece)| of_side(side, piece, self.pieces[piece as usize].blocks.0)));
        if edges.len() > MAX_EDGES {
            return Err(Error::InvalidInput(format!("the level's outlines have more than {MAX_EDGES} sides")));
        }
        Ok(edges)
    }

    /// Whether it has one of the marks, and its piece is on.
    #[inline]
    pub fn counts(&self, edge: &Edge, marks: u8) -> bool {
        edge.marks & marks != 0 && self.pieces.get(edge.piece as usize).is_none_or(|piece| piece.is_on)
    }

    fn is_floor(&self, point: Vec2) -> bool {
        self.areas.any(&self.pieces, FLOOR, point, |piece| matches!(self.pieces[piece].shape, Shape::Floor(_)))
    }

    /// Whether the point is inside a polygon or a tile that blocks one of these, or off the floors.
    #[inline]
    pub fn encloses(&self, point: Vec2, marks: u8) -> bool {
        let blocks = |piece: &Piece| piece.blocks.0 & marks != 0 && !matches!(piece.shape, Shape::Floor(_));
        self.areas.any(&self.pieces, marks, point, |piece| blocks(&self.pieces[piece]))
            || (self.beyond_floors & marks != 0 && !self.is_floor(point))
    }

    /// That of the last piece there that has one.
    pub fn cost_at(&self, point: Vec2) -> Option<f32> {
        let mut last = None;
        self.areas.any(&self.pieces, COSTLY, point, |piece| {
            last = last.max((self.pieces[piece].cost != 1.0).then_some(piece));
            false
        });
        last.map(|piece| self.pieces[piece].cost)
    }
}
