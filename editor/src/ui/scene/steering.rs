//! An arrow for each term and one for the result, and the context ring.

use std::f32::consts::TAU;

use egui::{Color32, Pos2, Shape, Stroke, Vec2};
use tropism::trace::{Explanation, Steering};
use tropism_sandbox::Scene;

use super::canvas::{Canvas, arc};
use super::labels::{Label, Rank};
use crate::session::{History, SeriesKind};
use crate::ui::theme;

/// The longest arrow on the selected bot and on others, in points.
const LONGEST: f32 = 88.0;
const LONGEST_ON_OTHERS: f32 = 38.0;
/// A weak term still gets an arrow long enough to show its direction.
const SHORTEST: f32 = 7.0;
/// Seconds over which a strong moment stops setting the scale.
const SCALE_MEMORY: f64 = 1.5;
const RING_DEPTH: f32 = 26.0;
pub const INTEREST: Color32 = Color32::from_rgb(0x56, 0xB4, 0xE9);

/// Where a bot's arrows start, and how long they are.
struct Hub {
    centre: Pos2,
    radius: f32,
    points_per_unit: f32,
}

impl Hub {
    fn ends(&self, vector: [f32; 2]) -> Option<(Pos2, Pos2, Vec2)> {
        let vector = Vec2::from(vector);
        let (length, way) = (vector.length() * self.points_per_unit, vector.normalized());
        let from = self.centre + way * self.radius;
        (length > 0.2).then(|| (from, from + way * length.max(SHORTEST), way))
    }
}

fn strongest(steering: &Steering) -> f32 {
    let vectors = steering.terms.iter().filter_map(|term| term.vector).chain([steering.result]);
    vectors.map(|vector| Vec2::from(vector).length()).fold(1e-6, f32::max)
}

/// Lets arrows shrink as their terms fade, instead of the longest always filling the scale.
fn recent_peak(history: &History, now: f64) -> f32 {
    let points = history.series.iter().filter(|it| it.kind == SeriesKind::TermStrength).flat_map(|it| &it.points);
    points.map(|&(time, strength)| strength * (1.0 - (now - time) / (2.0 * SCALE_MEMORY)) as f32).fold(0.0, f32::max)
}

pub fn of_selected(canvas: &mut Canvas<'_>, scene: &Scene, why: &Explanation, history: &History) {
    let steering = &why.steering;
    let hub = Hub {
        centre: canvas.at(why.position),
        radius: canvas.radius_of(scene, Some(why.id)) + 5.0,
        points_per_unit: LONGEST / strongest(steering).max(recent_peak(history, scene.time())),
    };
    ring(canvas, &hub, steering);
    // The result is a broad arrow under the terms, so it shows even when it is one term's alone.
    let result = hub.ends(steering.result);
    if let Some((from, to, way)) = result {
        canvas.arrow(from, to + way * 4.0, 5.0, theme::bright());
        canvas.labels.keep_clear_of_line(from, to);
    }
    let mut arrows: Vec<_> = steering.terms.iter().filter_map(|term| Some((term, hub.ends(term.vector?)?))).collect();
    arrows.sort_by(|(_, a), (_, b)| b.0.distance(b.1).total_cmp(&a.0.distance(a.1)));
    let is_one_picked_out = arrows.iter().any(|(term, _)| canvas.is_highlighted(&term.formula.name));
    for (term, (from, to, way)) in arrows {
        let name = &term.formula.name;
        let is_faint = term.share == 0.0 || (is_one_picked_out && !canvas.is_highlighted(name));
        let colour = canvas.colour(name).gamma_multiply(if is_faint { 0.4 } else { 1.0 });
        if term.is_danger {
            canvas.dashed(&[from, to], Stroke::new(2.0, colour));
            canvas.painter.line_segment([to + way.rot90() * 5.0, to - way.rot90() * 5.0], (2.0, colour));
        } else if term.share > 0.0 && term.share < 1.0 {
            canvas.arrow(from, to, 2.4, colour.gamma_multiply(0.35));
            canvas.arrow(from, from.lerp(to, term.share), 2.4, colour);
        } else {
            canvas.arrow(from, to, 2.4, colour);
        }
        canvas.labels.keep_clear_of_line(from, to);
        let label = Label::new(Rank::Arrow, name, canvas.colour(name), to).beside(way, 7.0);
        canvas.labels.add(if term.is_muted { label.and("muted", theme::muted()) } else { label });
    }
    if let Some((_, to, way)) = result {
        canvas.labels.add(Label::new(Rank::Arrow, "result", theme::bright(), to).beside(way, 7.0));
    }
}

pub fn of_another(canvas: &mut Canvas<'_>, scene: &Scene, why: &Explanation) {
    let hub = Hub {
        centre: canvas.at(why.position),
        radius: canvas.radius_of(scene, Some(why.id)) + 1.0,
        points_per_unit: LONGEST_ON_OTHERS / strongest(&why.steering),
    };
    if let Some((from, to, way)) = hub.ends(why.steering.result) {
        canvas.arrow(from, to + way * 2.0, 2.6, theme::text());
    }
    for term in why.steering.terms.iter().filter(|term| term.share > 0.0 && !term.is_danger) {
        let Some((from, to, way)) = term.vector.and_then(|vector| hub.ends(vector)) else { continue };
        let (name, colour) = (&term.formula.name, canvas.colour(&term.formula.name));
        canvas.arrow(from, to, 1.4, colour);
        if from.distance(to) > LONGEST_ON_OTHERS * 0.4 {
            canvas.labels.add(Label::new(Rank::Detail, name, colour, to).beside(way, 4.0));
        }
    }
}

/// Interest grows outward from the ring, and danger colours the ring itself.
fn ring(canvas: &Canvas<'_>, hub: &Hub, steering: &Steering) {
    let most = steering.ring.iter().map(|slot| slot.interest).fold(1e-6, f32::max);
    let (inner, width) = (hub.radius + 16.0, TAU / steering.ring.len().max(1) as f32 * 0.82);
    for slot in &steering.ring {
        let start = Vec2::from(slot.direction).angle() - width / 2.0;
        let danger = slot.danger.clamp(0.0, 1.0);
        let band = theme::wall().lerp_to_gamma(theme::error(), danger.sqrt());
        canvas.painter.line(arc(hub.centre, inner - 4.0, start, width), Stroke::new(2.0 + 3.0 * danger, band));
        let depth = RING_DEPTH * slot.interest / most;
        if depth > 0.5 {
            let corner = |angle: f32, radius: f32| hub.centre + Vec2::angled(angle) * radius;
            let (end, outer) = (start + width, inner + depth);
            let petal = vec![corner(start, inner), corner(start, outer), corner(end, outer), corner(end, inner)];
            let fill = INTEREST.gamma_multiply(0.55 - 0.4 * danger);
            canvas.painter.add(Shape::convex_polygon(petal, fill, Stroke::NONE));
        }
    }
}
