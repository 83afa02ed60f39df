//! The ground that bots walk on: what blocks them, what it costs to cross, and what joins places.
//!
//! ```
//! use tropism::level::{Level, Piece, Shape};
//!
//! let door = Shape::Polygon(vec![vec![[4.0, 0.0], [5.0, 0.0], [5.0, 9.0], [4.0, 9.0]]]);
//! let bounds = Some(tropism::Bounds::Box { min: [0.0, 0.0], max: [9.0, 9.0] });
//! let pieces = vec![Piece { name: "gate".to_owned(), shape: door, ..Piece::default() }];
//!
//! let mut world = tropism::World::new(0);
//! world.set_level(&Level { bounds, pieces, ..Level::default() })?;
//! assert!(world.ground().route([1.0, 1.0], [8.0, 1.0], 0.4).is_none());
//! world.switch_piece("gate", false)?;
//! assert!(world.ground().route([1.0, 1.0], [8.0, 1.0], 0.4).is_some());
//! # Ok::<(), tropism::Error>(())
//! ```

use glam::Vec2;

use crate::space::{Edge, WALKING};
pub use crate::terrain::{Blocks, Level, Piece, Shape, Tiles};
use crate::{Wall, World, nav};

/// A world's level as bots know it. Asking changes nothing.
#[derive(Clone, Copy)]
pub struct Ground<'w>(&'w nav::Ground);

/// A way through a level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// From the start to the goal.
    pub points: Vec<[f32; 2]>,
    /// A link counts as its length times its cost.
    pub length: f32,
}

/// Why a body cannot get to a place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Hindrance {
    /// The place is outside the bounds.
    OutOfBounds,
    /// It is inside something that blocks walking, or off the floors.
    Solid,
    /// There would be a way if this piece, and perhaps others after it, were off.
    Shut(String),
    /// There would be a way if this link were on.
    LinkOff(String),
    /// There is a way for a smaller body, which this one cannot follow past here.
    TooNarrow([f32; 2]),
    /// Nothing joins the two.
    Apart,
}

impl World {
    /// For questions about the level.
    pub fn ground(&self) -> Ground<'_> {
        Ground(&self.shared.level)
    }
}

impl Ground<'_> {
    /// Whether a point is inside a wall or a piece that blocks any of these, or off the floors.
    pub fn is_solid(self, point: [f32; 2], blocks: Blocks) -> bool {
        self.0.is_solid(point.into(), blocks)
    }

    /// Whether nothing that blocks any of these lies between two points, or within `margin` of the line.
    pub fn is_clear(self, from: [f32; 2], to: [f32; 2], margin: f32, blocks: Blocks) -> bool {
        self.0.is_clear(blocks, from.into(), to.into(), margin)
    }

    /// Visits the walls and the sides of pieces that block any of these, and may be within `reach` of the stretch
    /// between two points. They come in no particular order, but each with its place in the level's own.
    #[inline]
    pub fn walls_near(self, ends: [[f32; 2]; 2], reach: f32, blocks: Blocks, mut visit: impl FnMut(usize, Wall)) {
        self.0.each_edge_near(blocks.0, ends.map(Vec2::from), reach, &mut |number, &Edge { capsule, .. }| {
            visit(number, Wall { from: capsule.from.into(), to: capsule.to.into(), radius: capsule.radius });
        });
    }

    /// The point, or if it is solid or out of bounds, the nearest place that is `clearance` from every wall.
    pub fn open_place(self, point: [f32; 2], clearance: f32) -> [f32; 2] {
        self.0.open_place(point.into(), clearance).into()
    }

    /// The cheapest way for a body of that radius, if there is any. It searches at once, outside any budget.
    pub fn route(self, from: [f32; 2], to: [f32; 2], radius: f32) -> Option<Route> {
        let route = self.0.route(from.into(), to.into(), radius, false)?;
        Some(Route { points: route.stops.iter().map(|stop| stop.at.into()).collect(), length: route.length() })
    }

    /// `None` if there is a way. It may search four times, and a dozen more to find where a way is too narrow.
    pub fn hindrance(self, from: [f32; 2], to: [f32; 2], radius: f32) -> Option<Hindrance> {
        let (ground, from, to) = (self.0, Vec2::from(from), Vec2::from(to));
        if ground.route(from, to, radius, false).is_some() {
            return None;
        } else if !ground.rim.is_inside(to, 0.0) {
            return Some(Hindrance::OutOfBounds);
        }
        let mut opened = ground.clone();
        for (index, piece) in ground.named.pieces.iter().enumerate() {
            opened.switch(index, matches!(piece.shape, Shape::Link { .. }));
        }
        if !opened.is_standable(to) {
            return Some(Hindrance::Solid);
        }
        if let Some(hindrance) =
            opened.route(from, to, radius, false).and_then(|route| self.first_in_the_way(&route, radius))
        {
            return Some(hindrance);
        }
        let Some(thin) = ground.route(from, to, 0.0, false).or_else(|| opened.route(from, to, 0.0, false)) else {
            return Some(if ground.is_standable(to) { Hindrance::Apart } else { Hindrance::Solid });
        };
        // Where the body is stopped is the last point of the thin way that it can get to.
        let reached = thin.stops[1..].partition_point(|stop| ground.route(from, stop.at, radius, false).is_some());
        let beyond = thin.stops[(reached + 1).min(thin.stops.len() - 1)].at;
        let (mut passed, mut beyond) = (thin.stops[reached].at, beyond);
        for _ in 0..8 {
            let middle = passed.midpoint(beyond);
            *(if ground.route(from, middle, radius, false).is_some() { &mut passed } else { &mut beyond }) = middle;
        }
        Some(Hindrance::TooNarrow(ground.route(from, beyond, radius, true).map_or(passed, |route| route.end()).into()))
    }

    fn first_in_the_way(self, route: &nav::Route, radius: f32) -> Option<Hindrance> {
        let named = &self.0.named;
        let is_off = |name: &&str| self.0.find_named(name).is_some_and(|index| !named.pieces[index].is_on);
        route.stops.windows(2).zip(1..).find_map(|(ends, leg)| {
            if route.link(leg).is_some() {
                return route.link(leg).filter(is_off).map(|name| Hindrance::LinkOff(name.to_owned()));
            }
            let (from, to) = (ends[0].at, ends[1].at);
            let blocking = named
                .edges
                .iter()
                .filter(|edge| named.counts(edge, WALKING) && edge.capsule.blocks(from, to, radius * 0.97));
            let first = blocking.min_by_key(|edge: &&Edge| crate::space::sortable(edge.capsule.contact(from).gap))?;
            named.pieces.get(first.piece as usize).map(|piece: &Piece| Hindrance::Shut(piece.name.clone()))
        })
    }
}

/// In a designer's words, to follow "because".
impl std::fmt::Display for Hindrance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::OutOfBounds => f.write_str("it is outside the bounds"),
            Self::Solid => f.write_str("it is inside something that blocks walking"),
            Self::Shut(piece) => write!(f, "`{piece}` is shut"),
            Self::LinkOff(link) => write!(f, "the link `{link}` is off"),
            Self::TooNarrow([x, y]) => write!(f, "the way is too narrow at ({x:.1}, {y:.1})"),
            Self::Apart => f.write_str("walls shut it off on every side"),
        }
    }
}

impl std::fmt::Debug for Ground<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Ground").finish_non_exhaustive()
    }
}
