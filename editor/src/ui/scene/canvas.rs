//! A painter that knows the camera, the palette and where labels may go.

use std::f32::consts::TAU;

use egui::{Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, Vec2};
use tropism::Wall;
use tropism_sandbox::Scene;

use super::labels::Labels;
use crate::ui::camera::Camera;
use crate::ui::theme;
use crate::ui::view::View;

/// However far out the view is, a body is at least this many points in radius.
const SMALLEST_BODY: f32 = 1.6;

pub struct Canvas<'a> {
    pub painter: Painter,
    pub camera: Camera,
    pub view: &'a View,
    pub labels: Labels,
}

impl<'a> Canvas<'a> {
    pub fn new(painter: Painter, view: &'a View) -> Self {
        Self { painter, camera: view.camera, view, labels: Labels::default() }
    }

    /// Places the labels, clear of each other and of what is `covered`.
    pub fn finish(self, covered: &[Rect]) {
        self.labels.paint(&self.painter, covered);
    }

    pub fn at(&self, point: [f32; 2]) -> Pos2 {
        self.camera.to_screen(point)
    }

    pub fn path(&self, points: &[[f32; 2]]) -> Vec<Pos2> {
        points.iter().map(|&point| self.at(point)).collect()
    }

    pub fn length(&self, units: f32) -> f32 {
        units * self.camera.zoom()
    }

    pub fn body_radius(&self, units: f32) -> f32 {
        self.length(units).max(SMALLEST_BODY)
    }

    /// On screen; 0 if there is no such body.
    pub fn radius_of(&self, scene: &Scene, id: Option<u64>) -> f32 {
        id.and_then(|id| scene.body(id)).map_or(0.0, |body| self.body_radius(body.radius()))
    }

    pub fn is_highlighted(&self, name: &str) -> bool {
        self.view.highlight.as_deref() == Some(name)
    }

    pub fn colour(&self, name: &str) -> Color32 {
        self.view.palette.colour(name)
    }

    /// Only the part in view is dashed: zoomed in, the rest could be millions of dashes.
    pub fn dashed(&self, points: &[Pos2], stroke: Stroke) {
        let visible = self.camera.viewport();
        let shown: Vec<[Pos2; 2]> = points.windows(2).filter_map(|pair| clip([pair[0], pair[1]], visible)).collect();
        for run in shown.chunk_by(|a, b| a[1].distance(b[0]) < 0.1) {
            let line: Vec<Pos2> = [run[0][0]].into_iter().chain(run.iter().map(|piece| piece[1])).collect();
            self.painter.extend(Shape::dashed_line(&line, stroke, 4.0, 4.0));
        }
    }

    /// With a dark edge, so that it reads over any heatmap.
    pub fn arrow(&self, from: Pos2, to: Pos2, width: f32, colour: Color32) {
        let along = (to - from).normalized();
        let head = (4.0 + width * 2.2).min(from.distance(to));
        let (neck, side) = (to - along * head, along.rot90() * head * 0.48);
        let edge = theme::void().gamma_multiply(0.6 * f32::from(colour.a()) / 255.0);
        for (grow, colour) in [(1.0, edge), (0.0, colour)] {
            self.painter.line_segment([from, neck + along * 0.5], Stroke::new(width + 2.0 * grow, colour));
            let tip = vec![to, neck - side, neck + side];
            self.painter.add(Shape::convex_polygon(tip, colour, Stroke::new(2.0 * grow, colour)));
        }
    }

    /// At least a line thick, and `grow` points more.
    pub fn wall(&self, wall: Wall, grow: f32, colour: Color32) {
        let (ends, radius) = ([self.at(wall.from), self.at(wall.to)], self.length(wall.radius).max(1.0) + grow);
        if Rect::from_two_pos(ends[0], ends[1]).expand(radius).intersects(self.camera.viewport()) {
            self.painter.line_segment(ends, Stroke::new(2.0 * radius, colour));
            ends.into_iter().for_each(|end| _ = self.painter.circle_filled(end, radius, colour));
        }
    }

    pub fn fill(&self, shape: &Triangles, colour: Color32) {
        if shape.extent.intersects(self.camera.visible()) {
            let mut mesh = Mesh { indices: shape.indices.clone(), ..Mesh::default() };
            shape.corners.iter().for_each(|&corner| mesh.colored_vertex(self.at(corner), colour));
            self.painter.add(mesh);
        }
    }

    /// Four corners round a target.
    pub fn reticle(&self, centre: Pos2, radius: f32, colour: Color32) {
        for quarter in 0..4 {
            let start = TAU * (quarter as f32 + 0.2) / 4.0;
            self.painter.line(arc(centre, radius, start, TAU * 0.15), Stroke::new(1.6, colour));
        }
    }
}

/// A polygon of the arena, ready to fill.
pub struct Triangles {
    corners: Vec<[f32; 2]>,
    indices: Vec<u32>,
    extent: Rect,
}

impl Triangles {
    /// An outline, then its holes.
    pub fn of(rings: &[Vec<[f32; 2]>]) -> Self {
        let (corners, mut indices) = (rings.concat(), Vec::new());
        let ends = rings.iter().scan(0, |end, ring| Some(std::mem::replace(end, *end + ring.len() as u32)));
        earcut::Earcut::new().earcut(corners.iter().copied(), &ends.skip(1).collect::<Vec<u32>>(), &mut indices);
        let extent = corners.iter().fold(Rect::NOTHING, |extent, &corner| extent.union(Rect::from_pos(corner.into())));
        Self { corners, indices, extent }
    }
}

/// The shape that is seen from `centre` out to `rim`, shading from one colour to the other.
pub fn fan(centre: Pos2, rim: &[Pos2], [inner, outer]: [Color32; 2]) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.colored_vertex(centre, inner);
    rim.iter().for_each(|&point| mesh.colored_vertex(point, outer));
    (1..rim.len() as u32).for_each(|at| mesh.add_triangle(0, at, at + 1));
    mesh
}

pub fn arc(centre: Pos2, radius: f32, start: f32, sweep: f32) -> Vec<Pos2> {
    let pieces = (sweep.abs() * radius.sqrt() * 1.5).clamp(4.0, 256.0) as usize;
    (0..=pieces).map(|at| centre + Vec2::angled(start + sweep * at as f32 / pieces as f32) * radius).collect()
}

/// The part of a line that is inside a rectangle.
fn clip([from, to]: [Pos2; 2], rect: Rect) -> Option<[Pos2; 2]> {
    let (mut enters, mut leaves) = (0.0f32, 1.0f32);
    for axis in 0..2 {
        let [a, b] = [rect.min, rect.max].map(|corner| (corner[axis] - from[axis]) / (to[axis] - from[axis]));
        (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
    }
    (enters < leaves && from != to).then(|| [from.lerp(to, enters), from.lerp(to, leaves)])
}
