//! Bounds, walls, obstacles, zones and routes.

use glam::Vec2;
use tropism_text::{Entry, Fields, Node};

use super::level::Level;
use super::reader::Reader;
use super::schema;
use crate::Route;
use crate::space::{Capsule, Edge, FARTHEST};

/// Of stretches of wall and obstacles together.
const MAX_WALLS: usize = 100_000;
const MAX_ROUTES: usize = 256;
const MAX_ZONES: usize = 256;
const SMALLEST_ARENA: f32 = 1.0;

/// The bounds close in on their centre during each round.
pub struct Shrink {
    pub after: f32,
    pub over: f32,
    /// The final size, as a share of the first.
    pub to: f32,
}

/// A named area, which blocks nothing.
pub struct Zone {
    pub name: String,
    pub edge: Edge,
    /// Its corners, if it is a polygon within that box.
    pub corners: Vec<[f32; 2]>,
}

impl Zone {
    pub fn contains(&self, point: Vec2) -> bool {
        let sides = self.corners.iter().zip(self.corners.iter().cycle().skip(1)).map(|(&a, &b)| [a, b].map(Vec2::from));
        let is_crossed = |[a, b]: &[Vec2; 2]| {
            (a.y <= point.y) != (b.y <= point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
        };
        self.edge.depth(point) >= 0.0 && (self.corners.is_empty() || sides.filter(is_crossed).count() % 2 == 1)
    }
}

impl Reader<'_> {
    pub fn edge(&self, node: Option<&Node>, level: &Level) -> Edge {
        node.and_then(|node| self.written_edge(node)).or(level.edge()).unwrap_or_else(|| self.usual_edge())
    }

    fn usual_edge(&self) -> Edge {
        Edge::Box {
            min: Vec2::ZERO,
            max: Vec2::from([1200.0, 800.0].map(|side| self.scaled(side).clamp(SMALLEST_ARENA, FARTHEST))),
        }
    }

    pub fn zones(&self, root: &Fields) -> Vec<Zone> {
        let edge = |node| self.written_edge(node).unwrap_or_else(|| self.usual_edge());
        let entries = self.entries(root, "zones", MAX_ZONES).iter();
        entries.map(|entry| Zone { name: entry.name.clone(), edge: edge(&entry.value), corners: Vec::new() }).collect()
    }

    fn written_edge(&self, node: &Node) -> Option<Edge> {
        let (name, fields) = self.chosen(node, &schema::EDGE)?;
        if name == "Circle" {
            let center = self.point(fields.get("center"));
            let radius = fields.number("radius")?;
            return Some(Edge::Circle { center: center.unwrap_or(Vec2::splat(radius)), radius });
        }
        let min = self.point(fields.get("corner")).unwrap_or_default();
        let sides = fields.get("size")?.pair(self.report)?;
        let [width, height] = sides.map(|side| side.number_in(SMALLEST_ARENA..=FARTHEST, self.report));
        Some(Edge::Box { min, max: min + Vec2::new(width?, height?) })
    }

    pub fn shrink(&self, node: &Node) -> Shrink {
        let fields = node.fields(&schema::SHRINK, self.report);
        Shrink { after: fields.measure("after"), over: fields.measure("over"), to: fields.measure("to") }
    }

    /// Walls and round obstacles alike.
    pub fn walls(&self, root: &Fields) -> Vec<Capsule> {
        let is_too_many = |walls: &[Capsule], entry: &Entry| {
            if walls.len() > MAX_WALLS {
                let message =
                    format!("there can be at most {MAX_WALLS} straight stretches of wall and obstacles in all");
                self.report.error(&entry.name_span, message, "remove some");
            }
            walls.len() > MAX_WALLS
        };
        let mut walls = Vec::new();
        for entry in self.entries(root, "walls", MAX_WALLS) {
            let fields = entry.value.fields(&schema::WALL, self.report);
            let radius = self.length(&fields, "thickness") / 2.0;
            let corners = fields.get("through").map_or(Vec::new(), |node| self.points(node, 2));
            walls.extend(corners.windows(2).map(|ends| Capsule { from: ends[0], to: ends[1], radius }));
            if is_too_many(&walls, entry) {
                return walls;
            }
        }
        for entry in self.entries(root, "obstacles", MAX_WALLS) {
            let fields = entry.value.fields(&schema::OBSTACLE, self.report);
            let (at, radius) = (self.point(fields.get("at")), fields.number("radius"));
            walls.extend(at.zip(radius).map(|(at, radius)| Capsule { from: at, to: at, radius }));
            if is_too_many(&walls, entry) {
                break;
            }
        }
        walls
    }

    pub fn routes(&self, root: &Fields) -> Vec<Route> {
        let points = |node| self.points(node, 1).into_iter().map(Into::into).collect();
        let entries = self.entries(root, "routes", MAX_ROUTES).iter();
        entries.map(|entry| Route { name: entry.name.clone(), points: points(&entry.value) }).collect()
    }
}
