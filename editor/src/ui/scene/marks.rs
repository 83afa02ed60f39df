//! Things that are not bodies: trails, flashes, events, remembered places and claims.

use egui::{Pos2, Shape, Stroke, Vec2, vec2};
use tropism::Value;
use tropism::trace::{Claim, Explanation};
use tropism_sandbox::{FlashShape, Scene};

use super::canvas::Canvas;
use super::labels::{Label, Rank};
use super::level;
use super::senses::DIRECTION_LENGTH;
use crate::session::History;
use crate::ui::theme;

const TRAIL_SECONDS: f64 = 4.0;

pub fn trail(canvas: &Canvas<'_>, history: &History) {
    let Some(now) = history.moments.back().map(|moment| moment.time) else { return };
    let recent: Vec<_> = history.moments.iter().filter(|moment| now - moment.time < TRAIL_SECONDS).collect();
    for pair in recent.windows(2) {
        let ends = [canvas.at(pair[0].position), canvas.at(pair[1].position)];
        let colour = pair[0].state.as_ref().map_or(theme::muted(), |state| canvas.colour(state));
        let freshness = 1.0 - ((now - pair[0].time) / TRAIL_SECONDS) as f32;
        canvas.painter.line_segment(ends, (2.0, colour.gamma_multiply(0.5 * freshness)));
    }
}

pub fn flashes(canvas: &mut Canvas<'_>, scene: &Scene) {
    let mut named: Vec<(&str, Pos2)> = Vec::new();
    for flash in scene.flashes() {
        let colour = theme::rgb(flash.colour).gamma_multiply((1.0 - flash.progress).clamp(0.0, 1.0));
        let spread = 1.0 - (1.0 - flash.progress).powi(3);
        match &flash.shape {
            FlashShape::Ring { center, radius } => {
                let radius = canvas.length(*radius) * (0.4 + 0.6 * spread);
                canvas.painter.circle(canvas.at(*center), radius, colour.gamma_multiply(0.1), (1.5, colour));
            }
            FlashShape::Line { from, to } => {
                canvas.painter.line_segment([canvas.at(*from), canvas.at(*to)], (1.8, colour));
            }
            FlashShape::Noise { center, radius, name } => {
                let centre = canvas.at(*center);
                canvas.painter.circle_stroke(
                    centre,
                    canvas.length(*radius) * spread,
                    (1.2, colour.gamma_multiply(0.6)),
                );
                named.push((name, centre));
            }
        }
    }
    for event in scene.world().events() {
        let centre = canvas.at(event.position);
        canvas.painter.circle_stroke(centre, canvas.length(event.range), (1.0, theme::warning().gamma_multiply(0.5)));
        named.push((&event.name, centre));
    }
    for (index, &(name, at)) in named.iter().enumerate() {
        if !named[index + 1..].iter().any(|later| later.0 == name && later.1.distance(at) < 80.0) {
            canvas
                .labels
                .add(Label::new(Rank::Name, format!("“{name}”"), theme::warning(), at).beside(Vec2::DOWN, 14.0));
        }
    }
}

/// Where a value is, if it is an entity or a place. A vector no longer than 1 is a direction.
fn place_of(scene: &Scene, value: &Value) -> Option<[f32; 2]> {
    match *value {
        Value::Entity(id) => scene.body(id).map(|body| body.position()),
        Value::Vector(at) => {
            (Vec2::from(at).length() > 1.001 && level::contains(scene.full_bounds(), at)).then_some(at)
        }
        _ => None,
    }
}

/// The value whose name the pointer is on. One that is not a place is drawn as an arrow from the bot.
pub fn pointed_value(canvas: &mut Canvas<'_>, scene: &Scene, why: &Explanation) {
    let Some(pointed) = why.values.iter().find(|value| canvas.is_highlighted(&value.name)) else { return };
    let (centre, colour) = (canvas.at(why.position), theme::accent());
    let at = match (&pointed.value, place_of(scene, &pointed.value)) {
        (_, Some(place)) => {
            let at = canvas.at(place);
            canvas.dashed(&[centre, at], Stroke::new(1.0, colour.gamma_multiply(0.5)));
            canvas.painter.circle_filled(at, 2.5, colour);
            canvas.reticle(at, canvas.radius_of(scene, pointed.value.entity()) + 9.0, colour);
            at
        }
        (Value::Path(points), _) if !points.is_empty() => {
            canvas.dashed(&canvas.path(points), Stroke::new(1.6, colour));
            canvas.at(points[points.len() - 1])
        }
        (&Value::Vector(way), _) if way != [0.0; 2] => {
            let tip = centre + Vec2::from(way).normalized() * DIRECTION_LENGTH;
            canvas.arrow(centre, tip, 2.0, colour);
            tip
        }
        _ => return,
    };
    canvas.labels.add(Label::new(Rank::Arrow, &pointed.name, colour, at).beside(Vec2::UP, 13.0));
}

pub fn memories(canvas: &mut Canvas<'_>, scene: &Scene, why: &Explanation) {
    for memory in why.memory.iter().filter(|memory| memory.is_declared) {
        let colour = canvas.colour(&memory.name);
        if let Value::Path(points) = &memory.value {
            canvas.dashed(&canvas.path(points), Stroke::new(1.2, colour));
        }
        let Some(at) = place_of(scene, &memory.value).map(|place| canvas.at(place)) else { continue };
        let radius = canvas.radius_of(scene, memory.value.entity()) + 8.0;
        canvas.dashed(&super::canvas::arc(at, radius, 0.0, std::f32::consts::TAU), Stroke::new(1.4, colour));
        if memory.value.entity().is_none() {
            for corner in [vec2(3.0, 3.0), vec2(3.0, -3.0)] {
                canvas.painter.line_segment([at - corner, at + corner], (1.5, colour));
            }
        }
        let label = Label::new(Rank::Target, &memory.name, colour, at).beside(Vec2::DOWN, radius + 3.0);
        let fading = memory.forgotten_in.map(|left| format!("{left:.1} s"));
        canvas.labels.add(fading.into_iter().fold(label, |label, left| label.and(left, theme::muted())));
    }
}

/// A badge on each holder, tied to what it has claimed.
pub fn claims(canvas: &mut Canvas<'_>, scene: &Scene, claims: &[Claim]) {
    for claim in claims.iter().filter(|_| canvas.view.shown.senses) {
        let Some(holder) = scene.body(claim.holder) else { continue };
        let (centre, colour) = (canvas.at(holder.position()), canvas.colour(&claim.name));
        let subject = place_of(scene, &claim.subject).map(|place| canvas.at(place));
        let way = subject.filter(|at| at.distance(centre) > 1.0).map_or(Vec2::RIGHT, |at| (at - centre).normalized());
        let badge = centre + way * (canvas.body_radius(holder.radius()) + 7.0);
        let diamond =
            |at: Pos2| [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|corner| at + corner * 4.5).to_vec();
        if let Some(subject) = subject {
            canvas.painter.line_segment([badge, subject], (1.2, colour.gamma_multiply(0.5)));
            canvas.painter.add(Shape::closed_line(diamond(subject), Stroke::new(1.2, colour)));
        }
        canvas.painter.add(Shape::convex_polygon(diamond(badge), colour, (1.0, theme::void())));
        let label = Label::new(Rank::Name, "holds", theme::muted(), badge).and(&claim.name, colour);
        canvas.labels.add(label.beside(way.rot90(), 7.0));
    }
}

pub fn selection_box(canvas: &Canvas<'_>, scene: &Scene) {
    if let Some([from, to]) = scene.selection_box() {
        let (rect, fill) =
            (egui::Rect::from_two_pos(canvas.at(from), canvas.at(to)), theme::accent().gamma_multiply(0.08));
        canvas.painter.rect(rect, 0.0, fill, (1.0, theme::accent()), egui::StrokeKind::Middle);
    }
}
