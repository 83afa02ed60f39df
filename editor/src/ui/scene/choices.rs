//! What a bot's senses hold: a reticle on each choice, and a thin ring on everything else.

use egui::{Pos2, Stroke, Vec2};
use tropism::trace::{Explanation, Found, Sense};
use tropism_sandbox::{Scene, Shape};

use super::canvas::Canvas;
use super::labels::{Label, Rank};
use super::senses::{bouncing, colour_of_score, path_of, shown, spot};
use crate::ui::theme;
use crate::ui::widgets::steady;

const MAX_RINGED: usize = 64;
/// With more choices than this, a line from the bot to each would be a web.
const MAX_TETHERS: usize = 3;

struct Choice<'a> {
    sense: &'a Sense,
    found: &'a Found,
    at: Pos2,
}

pub fn show(canvas: &mut Canvas<'_>, scene: &Scene, why: &Explanation) {
    let mut choices = Vec::new();
    for sense in shown(canvas.view, why) {
        let (colour, is_lit) = (canvas.colour(&sense.name), canvas.is_highlighted(&sense.name));
        for (place, found) in sense.held.iter().take(MAX_RINGED).enumerate() {
            let Some(at) = spot(&canvas.camera, why, found) else { continue };
            let is_entity = found.value.entity().is_some();
            // A lone point that needed no choosing is something heard.
            if place == 0 && (sense.picks || (!is_entity && sense.candidates.len() <= 1)) {
                choices.push(Choice { sense, found, at });
            } else if is_lit || sense.picks || (is_entity && sense.range.is_some()) {
                let ring = Stroke::new(1.0, colour.gamma_multiply(if is_lit { 1.0 } else { 0.6 }));
                canvas.painter.circle_stroke(at, radius(canvas, scene, found) + 2.5, ring);
            }
        }
    }
    choices.sort_by_key(|choice| (choice.at.x.to_bits(), choice.at.y.to_bits()));
    let spots: Vec<&[Choice<'_>]> = choices.chunk_by(|a, b| a.at == b.at).collect();
    for alike in &spots {
        let tether = (spots.len() <= MAX_TETHERS).then(|| canvas.at(why.position));
        mark(canvas, scene, alike, tether);
    }
}

/// A zone is marked at its middle.
fn radius(canvas: &Canvas<'_>, scene: &Scene, found: &Found) -> f32 {
    let body = found.value.entity().and_then(|id| scene.body(id)).filter(|body| body.shape() != Shape::Ring);
    body.map_or(0.0, |body| canvas.body_radius(body.radius())).max(3.0)
}

/// Senses that chose the same thing share a reticle, and the one written last colours it.
fn mark(canvas: &mut Canvas<'_>, scene: &Scene, alike: &[Choice<'_>], tether: Option<Pos2>) {
    let Some(&Choice { sense, found, at }) = alike.last() else { return };
    let (colour, radius) = (canvas.colour(&sense.name), radius(canvas, scene, found) + 5.0);
    let is_active = alike.iter().any(|choice| choice.sense.is_active);
    let path = alike.iter().find_map(|choice| path_of(choice.found));
    match (path, tether.filter(|_| is_active)) {
        (Some(path), _) => bouncing(canvas, path, Stroke::new(2.4, colour_of_score(sense, found).unwrap_or(colour))),
        (None, Some(bot)) => canvas.dashed(&[bot, at], Stroke::new(1.0, colour.gamma_multiply(0.5))),
        (None, None) => {}
    }
    canvas.reticle(at, radius, colour);
    canvas.labels.keep_clear(at, radius);
    let mut label = Label::new(Rank::Target, &sense.name, colour, at).beside(Vec2::DOWN, radius + 6.0);
    for other in &alike[..alike.len() - 1] {
        label = label.and(&other.sense.name, canvas.colour(&other.sense.name));
    }
    if let Some(score) = found.score.filter(|_| found.value.entity().is_none()) {
        label = label.and(steady(score), theme::muted());
    }
    canvas.labels.add(if is_active { label } else { label.and("idle", theme::faint()) });
}
