//! What is under the pointer: a candidate's case, a body's name, the way there, or a field term by term.

use egui::{Pos2, Response, Tooltip, Ui};
use tropism::trace::{Candidate, Sense};
use tropism_sandbox::BodyView;

use super::{heat, level, senses};
use crate::ui::view::HeatSource;
use crate::ui::widgets::{Row, signed_row, steady};
use crate::ui::{Desk, theme};

/// A candidate this many points from the pointer is the one meant.
const REACH: f32 = 6.0;

pub fn show(
    arena: &Response,
    desk: &mut Desk<'_>,
    at: Pos2,
    body: Option<BodyView<'_>>,
    heat: Option<&HeatSource>,
    reach: Option<&str>,
) {
    let Some(scene) = desk.bench.session.scene() else { return };
    let point = desk.view.camera.to_world(at);
    if let Some(body) = body {
        let (name, value) = (body.kind(), format!("#{}", body.id()));
        return card(arena, 150.0, |ui| heading(ui, name, value));
    }
    if let Some((sense, candidate)) = candidate_at(desk, at) {
        return card(arena, 250.0, |ui| case_for(ui, desk, sense, candidate));
    }
    if let Some(reach) = reach {
        return card(arena, 250.0, |ui| _ = ui.label(reach));
    }
    match heat.filter(|_| level::contains(scene.bounds(), point)) {
        Some(HeatSource::Field { name, .. }) => {
            let Some(samples) = desk.bench.session.sample_field(name, &[point]) else { return };
            card(arena, 250.0, |ui| {
                heading(ui, name, steady(samples.total[0]));
                terms(ui, desk, samples.terms.iter().map(|(term, scores)| (term.as_str(), scores[0])).collect());
            });
        }
        Some(source @ HeatSource::Layer { name, team }) => {
            if let Some(value) = heat::layer_at(scene, name, *team, point).filter(|&value| value != 0.0) {
                card(arena, 230.0, |ui| heading(ui, &source.title(), steady(value)));
            }
        }
        None => {}
    }
}

fn card(arena: &Response, width: f32, contents: impl FnOnce(&mut Ui)) {
    let tooltip = Tooltip::always_open(arena.ctx.clone(), arena.layer_id, arena.id, egui::PopupAnchor::Pointer);
    tooltip.gap(18.0).accessible_name("Under the pointer").show(|ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = 0.0;
        contents(ui);
    });
}

fn heading(ui: &mut Ui, name: &str, value: String) {
    Row { name, value, is_selected: true, ..Row::default() }.show(ui);
}

fn terms(ui: &mut Ui, desk: &mut Desk<'_>, scores: Vec<(&str, f32)>) {
    desk.view.palette.learn(scores.iter().map(|&(name, _)| name));
    let largest = scores.iter().map(|(_, score)| score.abs()).fold(1.0, f32::max);
    for (name, score) in scores {
        signed_row(name, score, largest, desk.view.palette.colour(name)).show(ui);
    }
}

fn candidate_at<'a>(desk: &Desk<'a>, at: Pos2) -> Option<(&'a Sense, &'a Candidate)> {
    let why = desk.bench.session.focus.explanation().filter(|_| desk.view.shown.senses)?;
    let shown = senses::shown(desk.view, why).into_iter();
    let all = shown.flat_map(|sense| sense.candidates.iter().map(move |candidate| (sense, candidate)));
    let placed = all.filter(|(_, it)| it.found.value.entity().is_none());
    let gaps =
        placed.filter_map(|pair| Some((senses::spot(&desk.view.camera, why, &pair.1.found)?.distance(at), pair)));
    gaps.filter(|&(gap, _)| gap < REACH).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pair)| pair)
}

fn case_for(ui: &mut Ui, desk: &mut Desk<'_>, sense: &Sense, candidate: &Candidate) {
    let standing = if candidate.is_chosen { "chosen" } else { "candidate" };
    heading(ui, &format!("{} {standing}", sense.name), candidate.found.score.map(steady).unwrap_or_default());
    for (clause, _) in sense.clauses.iter().zip(&candidate.passed).filter(|(_, passed)| !**passed) {
        Row { name: &clause.name, value: "fails".to_owned(), value_colour: Some(theme::error()), ..Row::default() }
            .show(ui);
    }
    let scores =
        sense.terms.iter().zip(&candidate.terms).filter_map(|(term, score)| Some((term.name.as_str(), (*score)?)));
    terms(ui, desk, scores.collect());
    for (name, value) in &candidate.found.details {
        Row { name, value: value.to_string(), is_dim: true, ..Row::default() }.show(ui);
    }
}
