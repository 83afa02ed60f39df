//! Everything that is in the arena, with each bot's name, state and health.

use std::f32::consts::TAU;

use egui::{Color32, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2};
use tropism::trace::{Decision, Explanation};
use tropism_sandbox::{BodyView, Colour, Scene, Shape};

use super::canvas::{Canvas, arc};
use super::labels::{Label, Rank};
use super::{level, swarm};
use crate::ui::{theme, widgets};

/// With more bots than this in view, only the selected one, the player and one of each kind are named.
const MAX_NAMED: usize = 40;
/// With more of one kind than this in view, their name says nothing that their look does not.
const MAX_NAMESAKES: usize = 4;
/// With more of one kind than this in view, they are drawn as plain dots.
const MAX_DETAILED: usize = 1000;

pub fn show(canvas: &mut Canvas<'_>, scene: &Scene, selected: Option<u64>, hovered: Option<u64>) {
    let visible = canvas.camera.visible();
    let in_view = |body: &BodyView<'_>| visible.expand(body.radius() * 1.5).contains(body.position().into());
    let shown: Vec<BodyView<'_>> = scene.bodies().filter(in_view).collect();
    let mut actors = Vec::new();
    for kin in shown.chunk_by(|a, b| std::ptr::eq(a.kind(), b.kind())) {
        let is_swarm = kin.len() > MAX_DETAILED;
        if is_swarm {
            swarm::paint(canvas, kin);
        }
        let stands_out = |body: &BodyView<'_>| [selected, hovered].contains(&Some(body.id())) || body.is_player();
        let detailed = kin.iter().enumerate().filter(|(place, body)| !is_swarm || *place == 0 || stands_out(body));
        for (_, &body) in detailed {
            let (centre, radius) = (canvas.at(body.position()), canvas.body_radius(body.radius()));
            if body.shape() == Shape::Ring {
                // A zone on the edge, such as a goal, ends there.
                let floor = canvas.camera.rect_to_screen(level::extent(scene.full_bounds()));
                paint(&canvas.painter.with_clip_rect(floor), &body, centre, radius);
            } else {
                paint(&canvas.painter, &body, centre, radius);
            }
            if body.attribute("selected").is_some_and(|it| it > 0.0) {
                canvas.painter.circle_stroke(centre, radius + 2.0, (1.4, theme::accent()));
            }
            if Some(body.id()) == selected {
                canvas.painter.circle_stroke(centre, radius + 4.0, (1.6, theme::bright()));
            } else if Some(body.id()) == hovered {
                canvas.painter.circle_stroke(centre, radius + 4.0, (1.0, theme::muted()));
            }
            if is_named(&body) {
                actors.push(body);
            }
        }
    }
    let is_crowded = shown.iter().filter(|body| is_named(body)).nth(MAX_NAMED).is_some();
    for kin in actors.chunk_by(|a, b| a.kind() == b.kind()) {
        for (place, body) in kin.iter().enumerate() {
            let is_selected = Some(body.id()) == selected;
            let is_spokesman = is_crowded && place == 0;
            if is_selected || body.is_player() || is_spokesman || !is_crowded {
                annotate(canvas, scene, body, is_selected, is_selected || is_spokesman || kin.len() <= MAX_NAMESAKES);
            }
        }
    }
}

fn is_named(body: &BodyView<'_>) -> bool {
    body.is_bot() || body.is_player() || !body.label().is_empty()
}

/// The name, colour and number of each sort of bot, if some are too many to be named one by one
/// and colour tells them apart.
pub fn roster(scene: &Scene) -> Vec<(&str, Color32, usize)> {
    let mut sorts: Vec<(&str, Colour, usize)> = Vec::new();
    for body in scene.bodies().filter(BodyView::is_bot) {
        let (kind, colour) = (body.kind(), body.colour());
        match sorts.iter_mut().rfind(|sort| (sort.0, sort.1) == (kind, colour)) {
            Some(sort) => sort.2 += 1,
            None => sorts.push((kind, colour, 1)),
        }
    }
    let counts = sorts.iter().map(|sort| sort.2);
    let is_crowded = counts.clone().sum::<usize>() > MAX_NAMED || counts.max() > Some(MAX_NAMESAKES);
    let is_a_key = sorts.iter().enumerate().all(|(at, sort)| sorts[..at].iter().all(|other| other.1 != sort.1));
    let shown = sorts.into_iter().filter(|_| is_crowded && is_a_key);
    shown.map(|(kind, colour, count)| (kind, theme::rgb(colour), count)).collect()
}

fn paint(painter: &Painter, body: &BodyView<'_>, centre: Pos2, radius: f32) {
    let (colour, facing) = (theme::rgb(body.colour()), Vec2::from(body.facing()));
    let is_actor = body.is_bot() || body.is_player();
    if radius < 3.5 {
        painter.circle_filled(centre, radius, if is_actor { colour } else { colour.gamma_multiply(0.75) });
        return;
    }
    // Big things stay in the background, but one as small as a ball would get lost there.
    let strength = if is_actor { 1.0 } else { egui::remap_clamp(radius, 8.0..=16.0, 1.0..=0.35) };
    let fill = theme::floor().lerp_to_gamma(colour, strength);
    let edge = Stroke::new(1.4, colour);
    if is_actor && body.shape() == Shape::Circle {
        painter.circle_filled(centre, radius + 1.2, theme::void());
    }
    let polygon = |corners: &[Vec2]| {
        let corners = corners.iter().map(|&corner| centre + corner * radius).collect();
        painter.add(egui::Shape::convex_polygon(corners, fill, edge))
    };
    let side = facing.rot90();
    match body.shape() {
        Shape::Circle => painter.circle(centre, radius - 0.7, fill, edge),
        Shape::Box => {
            painter.rect(Rect::from_center_size(centre, Vec2::splat(2.0 * radius)), 2.0, fill, edge, StrokeKind::Inside)
        }
        Shape::Triangle => polygon(&[facing * 1.2, -facing * 0.8 - side * 0.85, -facing * 0.8 + side * 0.85]),
        Shape::Diamond => polygon(&[Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT]),
        Shape::Ring => painter.circle(centre, radius, colour.gamma_multiply(0.06), (1.4, colour.gamma_multiply(0.7))),
    };
    if is_actor && body.shape() != Shape::Triangle {
        let pip = (radius * 0.2).clamp(1.2, 3.5);
        painter.circle_filled(centre + facing * (radius - pip - 2.0), pip, theme::void());
    }
    if body.buffs().next().is_some() && body.shape() != Shape::Ring {
        painter.circle_stroke(centre, radius + 1.5, (2.0, colour.gamma_multiply(0.3)));
    }
}

fn annotate(canvas: &mut Canvas<'_>, scene: &Scene, body: &BodyView<'_>, is_selected: bool, with_name: bool) {
    let (centre, radius) = (canvas.at(body.position()), canvas.body_radius(body.radius()));
    canvas.labels.keep_clear(centre, radius + 2.0);
    // A bar is wider than a small body, and a squad's would hide it.
    if let Some(health) = body.health().filter(|&health| health < 1.0 || radius >= 6.0) {
        let track =
            Rect::from_center_size(centre + vec2(0.0, radius + 8.0), vec2((radius * 2.0).clamp(18.0, 48.0), 3.0));
        let colour = if health > 0.35 { theme::rgb([0x9A, 0xD8, 0xB0]) } else { theme::error() };
        widgets::paint_bar(&canvas.painter, track, [0.0, health], colour);
        canvas.labels.keep_clear_of_line(track.left_center(), track.right_center());
    }
    if !canvas.view.shown.names {
        return;
    }
    let name = match body.label() {
        "" if is_selected || body.is_player() => body.kind(),
        label if with_name || body.is_player() => label,
        _ => "",
    };
    let state = scene.world().intent(body.id()).and_then(|intent| intent.state().map(str::to_owned));
    let size = body.size().filter(|_| body.is_bot() || body.is_player());
    if name.is_empty() && state.is_none() && size.is_none() {
        return;
    }
    let (rank, ink) = if is_selected { (Rank::Selected, theme::bright()) } else { (Rank::Name, theme::text()) };
    let mut label = Label::new(rank, name, ink, centre).beside(Vec2::UP, radius + if is_selected { 8.0 } else { 4.0 });
    if let Some(state) = state {
        let colour = canvas.colour(&state);
        label = label.and(state, colour);
    }
    if let Some(size) = size {
        label = label.and(format!("{size:.0}"), theme::muted());
    }
    if name.is_empty() { canvas.labels.add_for_group(label) } else { canvas.labels.add(label) }
}

/// How much of a state that lasts a set time has gone, from 0 to 1.
pub fn progress(decision: &Decision) -> Option<f32> {
    decision.ends_in.map(|left| decision.time_in_state / (decision.time_in_state + left).max(1e-6))
}

/// An arc that closes round the bot as a timed state runs out.
pub fn state_timer(canvas: &Canvas<'_>, scene: &Scene, why: &Explanation) {
    let Some(decision) = why.innermost() else { return };
    let Some((done, state)) = progress(decision).zip(decision.current.and_then(|at| decision.states.get(at))) else {
        return;
    };
    let ring = arc(canvas.at(why.position), canvas.radius_of(scene, Some(why.id)) + 4.0, -TAU / 4.0, TAU * done);
    canvas.painter.line(ring, Stroke::new(3.5, canvas.colour(&state.name)));
}
