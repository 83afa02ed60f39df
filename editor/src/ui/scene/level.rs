//! The floor, its edge, zones, routes and walls.

use std::f32::consts::TAU;

use egui::{Pos2, Rect, Shape, Stroke, Vec2};
use tropism::Bounds;
use tropism_sandbox::Scene;

use super::canvas::{Canvas, Triangles, arc};
use super::labels::{Label, Rank};
use crate::ui::theme;

/// Grid lines are at least this many points apart.
const GRID_GAP: f32 = 42.0;

pub fn extent(bounds: Bounds) -> Rect {
    let [min, max] = bounds.corners().map(Pos2::from);
    Rect::from_min_max(min, max)
}

pub fn contains(bounds: Bounds, point: [f32; 2]) -> bool {
    match bounds {
        Bounds::Circle { center, radius } => Pos2::from(center).distance(point.into()) <= radius,
        _ => extent(bounds).contains(point.into()),
    }
}

/// The corners on screen, clockwise.
pub fn outline(canvas: &Canvas<'_>, bounds: Bounds) -> Vec<Pos2> {
    let rect = canvas.camera.rect_to_screen(extent(bounds));
    match bounds {
        Bounds::Circle { .. } => arc(rect.center(), rect.width() / 2.0, 0.0, TAU).split_off(1),
        _ => vec![rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()],
    }
}

pub fn floor(canvas: &Canvas<'_>, scene: &Scene) {
    if scene.bounds() != scene.full_bounds() {
        let lost = theme::void().lerp_to_gamma(theme::error(), 0.035);
        canvas.painter.add(Shape::convex_polygon(outline(canvas, scene.full_bounds()), lost, (1.0, theme::line())));
    }
    canvas.painter.add(Shape::convex_polygon(outline(canvas, scene.bounds()), theme::floor(), Stroke::NONE));
}

/// The grid, the edge and the routes, which go over a heatmap.
pub fn markings(canvas: &Canvas<'_>, scene: &Scene) {
    grid(canvas, scene.bounds());
    canvas.painter.add(Shape::closed_line(outline(canvas, scene.bounds()), Stroke::new(1.5, theme::wall())));
    for route in scene.routes() {
        let points = canvas.path(&route.points);
        canvas.dashed(&points, Stroke::new(1.0, theme::wall().gamma_multiply(0.8)));
        points.iter().for_each(|&corner| _ = canvas.painter.circle_filled(corner, 2.0, theme::wall()));
    }
}

pub fn zones(canvas: &mut Canvas<'_>, scene: &Scene) {
    let colour = theme::rgb([0xC9, 0xB4, 0x7C]);
    for (name, bounds, polygon) in scene.zones() {
        let mut corners = if polygon.is_empty() { outline(canvas, bounds) } else { canvas.path(polygon) };
        canvas.fill(
            &Triangles::of(&[corners.iter().map(|&at| canvas.camera.to_world(at)).collect()]),
            colour.gamma_multiply(0.06),
        );
        corners.extend(corners.first().copied());
        canvas.dashed(&corners, Stroke::new(1.2, colour.gamma_multiply(0.6)));
        if canvas.view.shown.names {
            let top = canvas.at(extent(bounds).center_top().into());
            let label = Label::new(Rank::Name, name, colour, top).and("zone", theme::faint());
            canvas.labels.add(label.beside(Vec2::DOWN, 6.0));
        }
    }
}

fn grid(canvas: &Canvas<'_>, bounds: Bounds) {
    let least = GRID_GAP / canvas.camera.zoom();
    let unit = 10f32.powf(least.log10().floor());
    let gap = [1.0, 2.0, 5.0].into_iter().map(|step| step * unit).find(|&gap| gap >= least).unwrap_or(10.0 * unit);
    let (whole, stroke) = (extent(bounds), Stroke::new(1.0, theme::bright().gamma_multiply(0.025)));
    let shown = whole.intersect(canvas.camera.visible());
    for (axis, other) in [(0, 1), (1, 0)] {
        for line in (shown.min[axis] / gap).ceil() as i64..=(shown.max[axis] / gap).floor() as i64 {
            let along = line as f32 * gap;
            let half = match bounds {
                Bounds::Circle { center, radius } => (radius.powi(2) - (along - center[axis]).powi(2)).max(0.0).sqrt(),
                _ => whole.size()[other] / 2.0,
            };
            let ends = [-half, half].map(|offset| {
                let mut end = [along; 2];
                end[other] = whole.center()[other] + offset;
                canvas.at(end)
            });
            canvas.painter.line_segment(ends, stroke);
        }
    }
}

pub fn walls(canvas: &Canvas<'_>, scene: &Scene) {
    // A dark edge first, so that they stand out from a heatmap.
    for (grow, colour) in [(1.2, theme::void()), (0.0, theme::wall().lerp_to_gamma(theme::muted(), 0.3))] {
        scene.walls().for_each(|wall| canvas.wall(wall, grow, colour));
    }
    for (centre, radius) in scene.obstacles() {
        canvas.painter.circle(canvas.at(centre), canvas.length(radius), theme::hover(), (1.5, theme::wall()));
    }
}
