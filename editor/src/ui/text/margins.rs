//! What is drawn around and over the text: line numbers, problems and live values.

use std::collections::BTreeMap;

use egui::text::{CCursor, CharIndex};
use egui::text_edit::TextEditOutput;
use egui::{Align2, Frame, Label, Margin, Panel, Rect, Role, Sense, Ui, WidgetInfo, pos2};
use tropism::{Problem, Severity};

use super::Text;
use super::finding::Found;
use crate::ui::{theme, widgets};

const NUMBERS: f32 = 42.0;
const VALUES: f32 = 170.0;
const MAX_MARKED: usize = 2000;

pub struct Margins {
    whole: Rect,
    pub text: Rect,
}

fn colour_of(problem: &Problem) -> egui::Color32 {
    if problem.severity == Severity::Error { theme::error() } else { theme::warning() }
}

fn described(problem: &Problem) -> String {
    problem.hint.as_ref().map_or(problem.message.clone(), |hint| format!("{}: {hint}", problem.message))
}

/// A line at the bottom, which leads to it.
pub fn first_problem(ui: &mut Ui, problems: &[&Problem], state: &mut Text) {
    let Some(first) = problems.first() else { return };
    let frame = Frame::new().fill(theme::panel()).inner_margin(Margin::symmetric(10, 5));
    Panel::bottom("first problem").resizable(false).frame(frame).show(ui, |ui| {
        let more = if problems.len() > 1 { format!("  (and {} more)", problems.len() - 1) } else { String::new() };
        let text = widgets::prose(&format!("Line {}: {}{more}", first.place.line, described(first)), colour_of(first));
        if ui.add(Label::new(text).truncate().sense(Sense::click())).clicked() {
            state.marked = Some((first.place.line, false));
        }
    });
}

impl Margins {
    pub fn paint_matches(&self, ui: &Ui, output: &TextEditOutput, text: &str, found: &Found) {
        let (painter, mut last) = (ui.painter_at(self.text), (0, 0));
        let mut corner = |byte: usize| {
            last = (byte, last.1 + text.get(last.0..byte).map_or(0, |it| it.chars().count()));
            output.galley.pos_from_cursor(CCursor::new(last.1)).translate(output.galley_pos.to_vec2())
        };
        for bytes in found.matches.iter().take(MAX_MARKED) {
            let strength = if found.present.as_ref() == Some(bytes) { 0.45 } else { 0.16 };
            painter.rect_filled(
                corner(bytes.start).union(corner(bytes.end)),
                2.0,
                theme::warning().gamma_multiply(strength),
            );
        }
    }

    pub fn within(whole: Rect, has_values: bool) -> Self {
        let values = if has_values { VALUES.min(whole.width() * 0.25) } else { 0.0 };
        Self { whole, text: whole.with_min_x(whole.left() + NUMBERS).with_max_x(whole.right() - values) }
    }

    /// Returns the line whose number was clicked, if `can_open` it elsewhere.
    pub fn paint(
        &self,
        ui: &Ui,
        text: &TextEditOutput,
        problems: &[&Problem],
        live: &BTreeMap<u32, String>,
        marked: Option<u32>,
        can_open: bool,
    ) -> Option<u32> {
        let mut clicked = None;
        let (painter, values) = (ui.painter_at(self.whole), self.whole.with_min_x(self.text.right()));
        painter.rect_filled(values, 0.0, theme::panel());
        for (line, row) in (1..).zip(&text.galley.rows) {
            let span = row.rect().translate(text.galley_pos.to_vec2());
            let band = Rect::from_x_y_ranges(self.whole.x_range(), span.y_range());
            if !band.intersects(self.whole) {
                continue;
            }
            let here: Vec<_> = problems.iter().filter(|problem| problem.place.line == line).collect();
            let tint = here.first().map(|it| colour_of(it)).or((marked == Some(line)).then(theme::accent));
            if let Some(tint) = tint {
                painter.rect_filled(band, 0.0, tint.gamma_multiply(0.11));
            }
            if marked == Some(line) {
                let number =
                    ui.interact(band.with_max_x(self.text.left()), ui.scope_id().with("marked"), Sense::hover());
                number.widget_info(|| {
                    WidgetInfo::labeled(Role::Label, true, format!("Line {line}: {}", row.text().trim()))
                });
            }
            let (y, number) = (band.center().y, band.with_max_x(self.text.left()).intersect(self.whole));
            let mut tint = tint;
            if can_open {
                let link = ui.interact(number, ui.scope_id().with(("number", line)), Sense::CLICK);
                link.widget_info(|| WidgetInfo::labeled(Role::Link, true, format!("Open line {line}")));
                (tint, clicked) =
                    (link.hovered().then(theme::bright).or(tint), link.clicked().then_some(line).or(clicked));
                link.on_hover_cursor(egui::CursorIcon::PointingHand)
                    .on_hover_text("Open this line in your own text editor");
            }
            painter.text(
                pos2(self.text.left() - 8.0, y),
                Align2::RIGHT_CENTER,
                line,
                theme::CODE,
                tint.unwrap_or(theme::faint()),
            );
            for problem in here {
                let first = problem.place.column as usize - 1;
                let [from, to] =
                    [first, first + problem.marked.len()].map(|column| span.left() + row.x_offset(CharIndex(column)));
                let fault = Rect::from_x_y_ranges(from..=to.max(from + 7.0), band.y_range());
                let wave = (0..=(fault.width() / 2.5) as u32)
                    .map(|at| pos2(from + at as f32 * 2.5, band.bottom() - 0.5 - 2.0 * (at % 2) as f32));
                ui.painter_at(self.text).line(wave.collect(), (1.0, colour_of(problem)));
                let over = ui.interact(fault.intersect(self.text), ui.scope_id().with((line, first)), Sense::hover());
                over.on_hover_text(widgets::prose(&described(problem), theme::text()));
            }
            if let Some(value) = live.get(&line) {
                let galley = widgets::fitted(&painter, value, theme::CODE, theme::accent(), values.width() - 14.0);
                let rect = widgets::put(&painter, pos2(values.left() + 8.0, y), Align2::LEFT_CENTER, galley);
                let over = ui.interact(rect.intersect(self.whole), ui.scope_id().with(("live", line)), Sense::hover());
                over.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("Line {line} gives {value}")));
                over.on_hover_text(format!("For the selected bot, now: {value}"));
            }
        }
        clicked
    }
}
