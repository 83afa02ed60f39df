//! The lines and distances that a bot takes its game's word for.

use egui::{Color32, Stroke};
use tropism::trace::{Asked, Explanation};

use super::canvas::Canvas;
use crate::ui::theme;

const OPEN: Color32 = Color32::from_rgb(0x00, 0xBE, 0x8C);

pub fn show(canvas: &mut Canvas<'_>, why: &Explanation) {
    for &Asked { question, is_open, .. } in &why.questions {
        let ends = [question.from, question.to].map(|end| canvas.at(end));
        match is_open {
            Some(true) => drop(canvas.painter.line_segment(ends, Stroke::new(1.0, OPEN.gamma_multiply(0.5)))),
            Some(false) => canvas.dashed(&ends, Stroke::new(1.0, theme::warning().gamma_multiply(0.5))),
            None => canvas.dashed(&ends, Stroke::new(1.0, Color32::GRAY.gamma_multiply(0.5))),
        }
    }
}
