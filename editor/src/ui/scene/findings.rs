//! What the lab has found, drawn on the level: an audit's marks, and the ghosts of a correction.

use egui::{Align2, Pos2, Rect, Stroke, Vec2};

use super::canvas::Canvas;
use super::labels::{Label, Rank};
use crate::lab::{Audit, Correction};
use crate::ui::camera::Camera;
use crate::ui::lab::audit::colour;
use crate::ui::theme;

const MARK: f32 = 9.0;
/// A mark stands above its place, so as not to hide what is stuck there.
const LIFT: Vec2 = egui::vec2(0.0, -22.0);

pub fn mark_at(audit: &Audit, camera: &Camera, pointer: Pos2) -> Option<usize> {
    audit.marks.iter().position(|mark| (camera.to_screen(mark.at) + LIFT).distance(pointer) <= MARK)
}

pub fn audit(canvas: &Canvas<'_>, audit: &Audit) {
    for &place in &audit.unreached {
        let square = Rect::from_center_size(canvas.at(place), Vec2::splat(canvas.length(audit.spacing) * 0.6));
        canvas.painter.rect_filled(square, 2.0, theme::error().gamma_multiply(0.25));
    }
    for (index, mark) in audit.marks.iter().enumerate().rev() {
        let (at, colour) = (canvas.at(mark.at), colour(mark.trouble));
        canvas.painter.line_segment([at, at + LIFT], (1.5, colour));
        canvas.painter.circle(at + LIFT, MARK, colour, (1.5, theme::void()));
        canvas.painter.text(at + LIFT, Align2::CENTER_CENTER, index + 1, theme::SMALL, theme::well());
    }
}

/// From where each example begins: dashed as it is, and solid with the change.
pub fn ghosts(canvas: &mut Canvas<'_>, correction: &Correction, arena: &str) {
    for ghost in correction.ghosts.iter().filter(|ghost| ghost.arena == arena) {
        let ([old, new], radius) =
            ([0, 1].map(|at| canvas.path(&ghost.paths[at])), canvas.body_radius(ghost.radius).max(3.0));
        canvas.dashed(&old, Stroke::new(1.5, theme::text()));
        canvas.painter.line(new.clone(), Stroke::new(2.0, theme::accent()));
        for (path, text, colour) in [(old, "as it is", theme::text()), (new, "with the change", theme::accent())] {
            let Some(&end) = path.last() else { continue };
            canvas.painter.circle(end, radius, colour.gamma_multiply(0.18), (1.0, colour));
            canvas.labels.add(Label::new(Rank::Target, text, colour, end).beside(Vec2::UP, radius + 2.0));
        }
    }
}
