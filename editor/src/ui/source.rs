//! A read-only view of one file.

use egui::text::LayoutJob;
use egui::{Align2, Color32, Rect, Role, ScrollArea, Sense, TextFormat, Ui, WidgetInfo, vec2};
use tropism::Severity;

use super::{theme, widgets};
use crate::workbench::Library;

const LINE_HEIGHT: f32 = 17.0;
const GUTTER: f32 = 52.0;
/// Longer lines are cut: laying out a megabyte on one line would stall the window.
const MAX_COLUMNS: usize = 400;

/// A file, and perhaps a line of it to pick out.
pub struct Spot {
    pub path: String,
    line: Option<u32>,
    is_scrolled_to: bool,
}

impl Spot {
    pub fn new(path: &str, line: Option<u32>) -> Self {
        Self { path: path.to_owned(), line, is_scrolled_to: false }
    }
}

pub fn show(ui: &mut Ui, library: &Library, spot: &mut Spot) {
    let Some(text) = library.text(&spot.path) else {
        return widgets::panel_body(ui, "no source", |ui| widgets::note(ui, "This file cannot be read."));
    };
    let lines: Vec<&str> = text.lines().collect();
    ui.painter().rect_filled(ui.available_rect_before_wrap(), 0.0, theme::well());
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut area = ScrollArea::both().id_salt(&spot.path).auto_shrink(false);
    if let Some(line) = spot.line.filter(|_| !std::mem::replace(&mut spot.is_scrolled_to, true)) {
        area = area.vertical_scroll_offset((line.saturating_sub(4) as f32) * LINE_HEIGHT);
    }
    area.show_rows(ui, LINE_HEIGHT, lines.len(), |ui, rows| {
        for (line, text) in rows.map(|row| (row as u32 + 1, lines[row])) {
            let problem = library.problems().iter().find(|it| it.place.line == line && it.place.file == spot.path);
            let tint = match problem.map(|problem| problem.severity) {
                Some(Severity::Error) => Some(theme::error()),
                Some(_) => Some(theme::warning()),
                None => (spot.line == Some(line)).then_some(theme::accent()),
            };
            let response = line_row(ui, line, text, tint);
            if let Some(problem) = problem {
                response.on_hover_text_at_pointer(&problem.message);
            }
        }
    });
}

fn line_row(ui: &mut Ui, line: u32, text: &str, tint: Option<Color32>) -> egui::Response {
    let galley = ui.painter().layout_job(highlighted(&text.chars().take(MAX_COLUMNS).collect::<String>()));
    let width = ui.available_width().max(GUTTER + galley.size().x + 12.0);
    let (rect, response) = ui.allocate_exact_size(vec2(width, LINE_HEIGHT), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("Line {line}: {}", text.trim())));
    let painter = ui.painter();
    if let Some(tint) = tint {
        painter.rect_filled(
            Rect::from_x_y_ranges(ui.clip_rect().x_range(), rect.y_range()),
            0.0,
            tint.gamma_multiply(0.13),
        );
    }
    let start = rect.left_center() + vec2(GUTTER, 0.0);
    painter.text(start - vec2(14.0, 0.0), Align2::RIGHT_CENTER, line, theme::CODE, tint.unwrap_or(theme::faint()));
    widgets::put(painter, start, Align2::LEFT_CENTER, galley);
    response
}

/// Colours one line of RON on its own.
fn highlighted(mut rest: &str) -> LayoutJob {
    let mut job = LayoutJob::default();
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|c: char| !(c.is_alphanumeric() || c == '_' || c == '.')).unwrap_or(rest.len());
        let (length, colour) = match first {
            '/' if rest.starts_with("//") => (rest.len(), theme::faint()),
            '"' => (rest[1..].find('"').map_or(rest.len(), |end| end + 2), theme::string()),
            '0'..='9' | '.' => (word, theme::number()),
            _ if word > 0 => (word, if first.is_uppercase() { theme::builtin() } else { theme::text() }),
            _ => (first.len_utf8(), theme::muted()),
        };
        job.append(&rest[..length], 0.0, TextFormat::simple(theme::CODE, colour));
        rest = &rest[length..];
    }
    job
}
