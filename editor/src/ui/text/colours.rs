use std::ops::Range;
use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Color32, Galley, TextFormat, Ui};
use tropism_text::formula::Token as Word;

use crate::ui::theme;
use crate::workbench::syntax::{self, Level, TokenKind};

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
    syntax::scan(text, |token, levels| {
        if token.kind == TokenKind::Text && Level::takes_formula(levels) {
            let (start, formula) = token.inside();
            paint(token.start..start, theme::string());
            let words = syntax::formula_tokens(formula);
            for (index, (word, bytes)) in words.iter().enumerate() {
                let colour = match word {
                    Word::Number(_) => theme::number(),
                    Word::Name(_) if matches!(words.get(index + 1), Some((Word::Symbol("("), _))) => theme::builtin(),
                    Word::Symbol(symbol) if symbol.starts_with(char::is_alphabetic) => theme::keyword(),
                    Word::Symbol(_) => theme::muted(),
                    _ => theme::string(),
                };
                paint(start + bytes.start..start + bytes.end, colour);
            }
        }
        let colour = match token.kind {
            TokenKind::Comment => theme::faint(),
            TokenKind::Label => theme::bright(),
            TokenKind::Text => theme::string(),
            TokenKind::Number => theme::number(),
            TokenKind::Word if token.text.starts_with(char::is_uppercase) => theme::builtin(),
            TokenKind::Word => theme::keyword(),
            TokenKind::Setting | TokenKind::Mark => theme::muted(),
        };
        paint(token.bytes(), colour);
    });
    paint(text.len()..text.len(), theme::text());
    job
}
