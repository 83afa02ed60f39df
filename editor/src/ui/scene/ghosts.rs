//! In a what-if: where the bots went before, beside where they go now.

use egui::{Pos2, Shape, Stroke, Vec2};

use super::canvas::{Canvas, arc};
use super::labels::{Label, Rank};
use crate::session::{Ghost, Timeline};
use crate::ui::theme;

/// The seconds of path that are drawn behind and ahead of the selected bot, and of the others.
const SELECTED_REACH: [f32; 2] = [10.0, 10.0];
const OTHERS_REACH: [f32; 2] = [1.5, 3.0];
/// A path that is never this many points from the old one has nothing to show.
const NOTICEABLE: f32 = 3.0;

pub fn show(canvas: &mut Canvas<'_>, timeline: &Timeline, selected: Option<u64>) {
    let Some(what_if) = timeline.what_if() else { return };
    for (&id, ghost) in what_if.ghosts() {
        paths(canvas, timeline, ghost, Some(id) == selected);
    }
    let is_near = |tick: u64| tick.abs_diff(timeline.tick()) as f32 * timeline.scene().dt() <= SELECTED_REACH[0];
    if let Some(difference) = what_if.difference().filter(|difference| is_near(difference.tick)) {
        let at = canvas.at(difference.position);
        let corners = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|corner| at + corner * 7.0).to_vec();
        canvas.painter.add(Shape::convex_polygon(corners, theme::warning(), (1.5, theme::void())));
        let label = Label::new(Rank::Selected, &difference.text, theme::warning(), at);
        canvas.labels.add(label.beside(Vec2::DOWN, 12.0));
    }
}

fn paths(canvas: &mut Canvas<'_>, timeline: &Timeline, ghost: &Ghost, is_selected: bool) {
    let (now, dt) = (timeline.tick(), timeline.scene().dt());
    let [behind, ahead] = if is_selected { SELECTED_REACH } else { OTHERS_REACH }.map(|seconds| (seconds / dt) as u64);
    let [old, new] =
        [&ghost.old, &ghost.new].map(|path| canvas.path(path.within(now.saturating_sub(behind)..now + ahead)));
    let is_apart = |a: &Pos2, b: &Pos2| a.distance(*b) > NOTICEABLE;
    if !is_selected && old.len() == new.len() && !old.iter().zip(&new).any(|(a, b)| is_apart(a, b)) {
        return;
    }
    let (width, strength) = if is_selected { (2.0, 0.95) } else { (1.0, 0.4) };
    let [old_ink, new_ink] = [theme::text(), theme::accent()].map(|colour| colour.gamma_multiply(strength));
    canvas.dashed(&old, Stroke::new(width * 0.8, old_ink));
    new.windows(2).for_each(|pair| _ = canvas.painter.line_segment([pair[0], pair[1]], (width, new_ink)));

    let [was, is] = [&ghost.old, &ghost.new].map(|path| path.at(now).map(|point| canvas.at(point)));
    if let Some(was) = was.filter(|was| is.is_none_or(|is| is_apart(was, &is))) {
        let radius = canvas.body_radius(ghost.radius).max(3.0);
        canvas.painter.circle_filled(was, radius, old_ink.gamma_multiply(0.18));
        canvas.painter.line(arc(was, radius, 0.0, std::f32::consts::TAU), Stroke::new(1.0, old_ink));
    }
    if let Some((old_end, new_end)) = old.last().zip(new.last()).filter(|(a, b)| is_selected && is_apart(a, b)) {
        canvas.labels.add(Label::new(Rank::Target, "before", theme::text(), *old_end).beside(Vec2::UP, 6.0));
        canvas.labels.add(Label::new(Rank::Target, "with the change", theme::accent(), *new_end).beside(Vec2::UP, 6.0));
    }
}
