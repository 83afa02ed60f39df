//! State weights as bars, why the winner holds, and progress through a sequence.

use egui::{Align2, Rect, Sense, Ui, vec2};
use tropism::trace::{Decision, Explanation};

use super::{failed_clause, link, plot, unfold};
use crate::debugger::{goes_by_order, has_weight, levels_in, own_name, reason};
use crate::session::SeriesKind;
use crate::ui::widgets::{self, Mark, Row, steady};
use crate::ui::{Desk, theme};

const INDENT: f32 = 12.0;

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation) {
    if let Some(decision) = &why.decision {
        widgets::section(ui, "States", &next(decision), |ui| {
            rows(ui, desk, why, decision, 0.0);
            sequence(ui, desk, decision);
            reason_line(ui, why.innermost().unwrap_or(decision));
            plot::show(ui, desk, why, SeriesKind::StateWeight);
        });
    }
    for track in levels_in(why, None) {
        widgets::section(ui, &format!("Track: {}", track.name), &next(track), |ui| {
            rows(ui, desk, why, track, 0.0);
            reason_line(ui, track);
        });
    }
}

fn next(decision: &Decision) -> String {
    decision.next_in.map_or(String::new(), |left| format!("decides in {left:.1} s"))
}

/// Under the state that the bot is in come those inside it.
fn rows(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation, decision: &Decision, indent: f32) {
    let weights = decision.states.iter().flat_map(|state| [state.weight, state.live_weight]);
    let lately = plot::top(desk.bench.session.focus.history(), SeriesKind::StateWeight, plot::BAR_MEMORY);
    let top = (!goes_by_order(decision))
        .then(|| weights.fold(if decision.name.is_empty() { lately } else { 1e-6 }, f32::max));
    for (index, state) in decision.states.iter().enumerate() {
        state_row(ui, desk, decision, index, top, indent);
        for inner in levels_in(why, Some(&state.name)).filter(|_| decision.current == Some(index)) {
            rows(ui, desk, why, inner, indent + INDENT);
        }
    }
}

fn reason_line(ui: &mut Ui, decision: &Decision) {
    let (line, _) = ui.allocate_exact_size(vec2(ui.available_width(), 22.0), Sense::hover());
    let reason = widgets::fitted(ui.painter(), &reason(decision), theme::SMALL, theme::muted(), line.width() - 10.0);
    widgets::put(ui.painter(), line.left_center() + vec2(5.0, 0.0), Align2::LEFT_CENTER, reason);
}

/// `top` is the weight of a full bar, if there are weights.
fn state_row(ui: &mut Ui, desk: &mut Desk<'_>, decision: &Decision, index: usize, top: Option<f32>, indent: f32) {
    let (state, is_current) = (&decision.states[index], decision.current == Some(index));
    let colour = desk.view.palette.colour(&state.name);
    let obstacle = match () {
        _ if is_current => None,
        _ if state.only_follows => Some("follows".to_owned()),
        _ if state.cooldown > 0.0 => Some(format!("wait {:.1} s", state.cooldown)),
        _ if state.is_claim_full => Some("claim taken".to_owned()),
        _ => None,
    };
    let top = top.filter(|_| !state.only_follows);
    let standing = || match (top, failed_clause(&state.conditions)) {
        (Some(_), _) => steady(state.live_weight),
        _ if is_current => "now".to_owned(),
        (None, Some(needs)) => needs,
        (None, None) if decision.is_sequence => format!("step {}", index + 1),
        (None, None) => "allowed".to_owned(),
    };
    let row = Row {
        name: own_name(decision, state),
        indent,
        mark: if is_current { Mark::Dot(colour) } else { Mark::Ring(colour) },
        bar: top
            .filter(|_| obstacle.is_none())
            .map(|top| ([0.0, state.live_weight / top], colour.gamma_multiply(if is_current { 1.0 } else { 0.6 }))),
        notch: top.filter(|_| state.weight > 0.0).map(|top| state.weight / top),
        is_selected: is_current,
        is_dim: !is_current && (obstacle.is_some() || state.live_weight == 0.0),
        value: obstacle.unwrap_or_else(standing),
        ..Row::default()
    };
    let row = row.show(ui);
    if is_current {
        ui.painter().rect_filled(row.rect.with_max_x(row.rect.left() + 2.0), 1.0, colour);
    }
    super::offer_question(desk, &row, super::Question::State(state.name.clone()));
    link(desk, row, &state.name, &state.place, |ui| {
        [&state.conditions, &state.until, &state.fails_when]
            .into_iter()
            .flatten()
            .for_each(|formula| unfold(ui, formula, 0));
        if has_weight(state) {
            unfold(ui, &state.formula, 0);
            ui.weak(format!("The notch is its weight at the last decision: {}.", steady(state.weight)));
        }
    });
}

/// The chain of `then` that the current state is part of.
fn chain(decision: &Decision, current: usize) -> Vec<usize> {
    let states = &decision.states;
    let follower = |at: usize| states.iter().position(|it| Some(&it.name) == states[at].then.as_ref());
    let mut chain = vec![current];
    while states[chain[0]].only_follows
        && let Some(before) = (0..states.len()).find(|&at| follower(at) == Some(chain[0]) && !chain.contains(&at))
    {
        chain.insert(0, before);
    }
    while let Some(after) = follower(chain[chain.len() - 1]).filter(|after| !chain.contains(after)) {
        chain.push(after);
    }
    chain
}

/// Between sequences the strip shows the first one unstarted, so the rows under it stay still.
fn sequence(ui: &mut Ui, desk: &Desk<'_>, decision: &Decision) {
    let Some(first) = decision.states.iter().position(|state| state.then.is_some()) else { return };
    let running = decision.current.map(|current| chain(decision, current)).filter(|chain| chain.len() > 1);
    let chain = running.unwrap_or_else(|| chain(decision, first));
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::hover());
    let (strip, painter) = (rect.shrink2(vec2(5.0, 0.0)), ui.painter());
    let reached = chain.iter().position(|&at| Some(at) == decision.current);
    let width = (strip.width() + 3.0) / chain.len() as f32;
    for (step, &at) in chain.iter().enumerate() {
        let name = &decision.states[at].name;
        let cell = Rect::from_min_size(strip.min + vec2(step as f32 * width, 6.0), vec2(width - 3.0, 20.0));
        let done = match Some(step).cmp(&reached) {
            std::cmp::Ordering::Less => 1.0,
            std::cmp::Ordering::Equal => crate::ui::scene::progress(decision).unwrap_or(1.0),
            std::cmp::Ordering::Greater => 0.0,
        };
        let fade = if Some(step) == reached { 0.42 } else { 0.16 };
        widgets::paint_bar(painter, cell, [0.0, done], desk.view.palette.colour(name).gamma_multiply(fade));
        let ink = if Some(step) == reached { theme::bright() } else { theme::muted() };
        let text = widgets::fitted(
            painter,
            &format!("{}{name}", if step == 0 { "" } else { "› " }),
            theme::SMALL,
            ink,
            cell.width() - 6.0,
        );
        widgets::put(painter, cell.center(), Align2::CENTER_CENTER, text);
    }
}
