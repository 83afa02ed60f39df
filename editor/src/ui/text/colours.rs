use std::ops::Range;
use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Color32, Galley, TextFormat, Ui};
use tropism_documents::{Style, highlight};

use crate::ui::theme;

const LINE_HEIGHT: f32 = 17.0;

/// The last text that was coloured, and whether that was for the light theme.
#[derive(Default)]
pub struct Colours(LayoutJob, bool);

impl Colours {
    pub fn lay_out(&mut self, ui: &Ui, text: &str) -> Arc<Galley> {
        if self.0.text != text || self.0.sections.is_empty() || self.1 != theme::is_light() {
            *self = Self(coloured(text), theme::is_light());
        }
        ui.painter().layout_job(self.0.clone())
    }
}

pub fn coloured(text: &str) -> LayoutJob {
    let mut job = LayoutJob::default();
    let mut paint = |bytes: Range<usize>, colour: Color32| {
        let format = TextFormat {
            line_height: Some(LINE_HEIGHT),
            valign: egui::Align::Center,
            ..TextFormat::simple(theme::CODE, colour)
        };
        job.append(&text[job.text.len()..bytes.end], 0.0, format);
    };
    for (bytes, style) in highlight(text) {
        let colour = match style {
            Style::Comment => theme::faint(),
            Style::Label => theme::bright(),
            Style::Text => theme::string(),
            Style::Number => theme::number(),
            Style::Call => theme::builtin(),
            Style::Keyword => theme::keyword(),
            Style::Plain => theme::muted(),
        };
        paint(bytes, colour);
    }
    paint(text.len()..text.len(), theme::text());
    job
}
