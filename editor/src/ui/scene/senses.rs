//! What a bot can sense, what it considered, and what it kept.

use std::f32::consts::TAU;

use egui::{Color32, Pos2, Stroke, Vec2};
use tropism::Value;
use tropism::level::Blocks;
use tropism::trace::{Explanation, Found, Sense};
use tropism_sandbox::Scene;

use super::canvas::{Canvas, arc, fan};
use super::labels::{Label, Rank};
use super::{level, sight};
use crate::ui::camera::Camera;
use crate::ui::view::View;
use crate::ui::widgets::number;
use crate::ui::{palette, theme};

/// How far from the bot a candidate that is only a direction is drawn, in points.
pub const DIRECTION_LENGTH: f32 = 64.0;

/// The sense whose name the pointer is on; or else those in use, and those that would choose a
/// place by the heatmap's field.
pub fn shown<'a>(view: &View, why: &'a Explanation) -> Vec<&'a Sense> {
    if let Some(sense) = why.senses.iter().find(|sense| view.highlight.as_ref() == Some(&sense.name)) {
        return vec![sense];
    }
    let reads_heatmap = |sense| view.heat_shown.as_ref().is_some_and(|source| source.is_read_by(sense));
    why.senses.iter().filter(|&sense| sense.is_active || reads_heatmap(sense)).collect()
}

/// Where a candidate is drawn.
pub fn spot(camera: &Camera, why: &Explanation, found: &Found) -> Option<Pos2> {
    let ahead = |way: [f32; 2]| camera.to_screen(why.position) + Vec2::from(way).normalized() * DIRECTION_LENGTH;
    found.position.map(|at| camera.to_screen(at)).or(found.value.vector().map(ahead))
}

pub fn path_of(found: &Found) -> Option<&[[f32; 2]]> {
    found.details.iter().map(|(_, value)| value).chain([&found.value]).find_map(|value| match value {
        Value::Path(points) if points.len() > 1 => Some(&points[..]),
        _ => None,
    })
}

/// The lowest and highest score among the candidates that passed, if it scores places or aims.
pub fn score_range(sense: &Sense) -> Option<[f32; 2]> {
    let places = sense.candidates.iter().filter(|it| it.found.value.entity().is_none() && !it.passed.contains(&false));
    let scores = places.filter_map(|candidate| candidate.found.score).map(|score| [score; 2]);
    scores.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).map(|[low, high]| {
        // On a fixed scale, the best of many poor throws does not look like a good one.
        let has_paths = sense.candidates.iter().any(|it| path_of(&it.found).is_some());
        if has_paths && low >= 0.0 && high <= 1.0 { [0.0, 1.0] } else { [low, high] }
    })
}

fn share(score: f32, [low, high]: [f32; 2]) -> f32 {
    if high > low { (score - low) / (high - low) } else { 1.0 }
}

pub fn colour_of_score(sense: &Sense, found: &Found) -> Option<Color32> {
    Some(palette::of_score(share(found.score?, score_range(sense)?)))
}

/// Ranges and cones.
pub fn reaches(canvas: &mut Canvas<'_>, scene: &Scene, why: &Explanation) {
    let (centre, mut drawn) = (canvas.at(why.position), Vec::new());
    for sense in shown(canvas.view, why).into_iter().filter(|sense| sense.range.is_some() || sense.cone.is_some()) {
        let shape = (sense.range, sense.cone, sense.needs_sight);
        if drawn.contains(&shape) {
            continue;
        }
        drawn.push(shape);
        let colour = canvas.colour(&sense.name);
        let strength = if canvas.is_highlighted(&sense.name) { 2.0 } else { 1.0 };
        let rim = if sense.cone.is_some() || sense.needs_sight {
            cone(canvas, scene, why, sense, colour, strength)
        } else {
            let rim = arc(centre, canvas.length(sense.range.unwrap_or(0.0)), -TAU / 4.0, TAU);
            canvas.dashed(&rim, Stroke::new(1.0, colour.gamma_multiply(0.42 * strength)));
            rim
        };
        let (inside, from) = (canvas.camera.viewport().shrink(50.0), sense.cone.map_or(0, |_| rim.len() / 2));
        if let Some(&at) = rim[from..].iter().find(|&&at| inside.contains(at) && at.distance(centre) > 40.0) {
            // A bare name would read as the label of something that is there.
            let reach = sense.range.map_or(String::new(), |range| format!("within {}", number(range)));
            let label = Label::new(Rank::Detail, "looks for", theme::faint(), at);
            let label = label.and(&sense.name, colour.gamma_multiply(0.8)).and(reach, theme::faint());
            canvas.labels.add(label.beside((at - centre).normalized(), 1.0));
        }
    }
}

pub fn cones_of_another(canvas: &Canvas<'_>, scene: &Scene, why: &Explanation) {
    let colour = scene.body(why.id).map_or(theme::text(), |body| theme::rgb(body.colour()));
    if let Some(sense) = why.senses.iter().find(|sense| sense.cone.is_some() && sense.is_active) {
        cone(canvas, scene, why, sense, colour, 0.5);
    }
}

/// Returns its far edge.
fn cone(
    canvas: &Canvas<'_>,
    scene: &Scene,
    why: &Explanation,
    sense: &Sense,
    colour: Color32,
    strength: f32,
) -> Vec<Pos2> {
    let range = sense.range.unwrap_or_else(|| level::extent(scene.full_bounds()).size().length());
    let mut walls = Vec::new();
    if sense.needs_sight {
        scene.world().ground().walls_near([why.position; 2], range, Blocks::SIGHT, |_, wall| walls.push(wall));
    }
    let angle = sense.cone.unwrap_or(TAU).min(TAU);
    let (centre, rim) =
        (canvas.at(why.position), canvas.path(&sight::rim(why.position, sense.looking, angle, range, &walls)));
    let painter = canvas.painter.with_clip_rect(canvas.camera.rect_to_screen(level::extent(scene.full_bounds())));
    let fill = if angle < TAU { strength } else { strength * 0.3 };
    painter.add(fan(centre, &rim, [0.2, 0.08].map(|alpha| colour.gamma_multiply(alpha * fill))));
    let eye = &[centre][..usize::from(angle < TAU)];
    let edge = [eye, &rim, eye].concat();
    // Piece by piece, since a shadow's sharp corners would grow spikes as one line.
    let stroke = Stroke::new(1.0, colour.gamma_multiply(0.4 * strength));
    painter.extend(edge.windows(2).map(|pair| egui::Shape::line_segment([pair[0], pair[1]], stroke)));
    rim
}

/// Points and aims that were scored, from the worst up, so that the best are on top.
pub fn candidates(canvas: &Canvas<'_>, why: &Explanation) {
    let painter = &canvas.painter;
    for sense in shown(canvas.view, why) {
        let range = score_range(sense).unwrap_or([0.0, 1.0]);
        let mut places: Vec<_> = sense.candidates.iter().filter(|it| it.found.value.entity().is_none()).collect();
        places.sort_by(|a, b| a.found.score.unwrap_or(f32::MIN).total_cmp(&b.found.score.unwrap_or(f32::MIN)));
        for candidate in places {
            let (found, is_rejected) = (&candidate.found, candidate.passed.contains(&false));
            let merit = found.score.map(|score| share(score, range));
            let colour = merit.map_or(canvas.colour(&sense.name).gamma_multiply(0.6), palette::of_score);
            let line = if is_rejected { theme::faint().gamma_multiply(0.2) } else { colour.gamma_multiply(0.6) };
            let Some(at) = spot(&canvas.camera, why, found) else { continue };
            if let Some(path) = path_of(found) {
                bouncing(canvas, path, Stroke::new(1.0, line));
            } else if found.position.is_none() {
                painter.line_segment([canvas.at(why.position).lerp(at, 0.4), at], (1.0, line));
            }
            match is_rejected {
                true => painter.circle_stroke(at, 1.8, (1.0, theme::faint())),
                false => painter.circle(at, 2.2 + 1.4 * merit.unwrap_or(0.0), colour, (1.0, theme::void())),
            };
        }
        let samples = sense.samples.iter().map(|sample| [sample.score; 2]);
        let range = samples.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        for sample in &sense.samples {
            let square = egui::Rect::from_center_size(canvas.at(sample.position), Vec2::splat(3.5));
            painter.rect_filled(square, 0.0, palette::of_score(share(sample.score, range)));
        }
    }
}

pub fn bouncing(canvas: &Canvas<'_>, path: &[[f32; 2]], stroke: Stroke) {
    let corners = canvas.path(path);
    canvas.painter.extend(corners.windows(2).map(|pair| egui::Shape::line_segment([pair[0], pair[1]], stroke)));
    for &bounce in &corners[1..corners.len() - 1] {
        canvas.painter.circle_filled(bounce, stroke.width + 0.8, stroke.color);
    }
}
