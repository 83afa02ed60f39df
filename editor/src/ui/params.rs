//! The selected bot's params: value, range, doc and where each is written.

use egui::text::LayoutJob;
use egui::{Align2, Rect, RichText, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use tropism::{Behaviour, Param};

use super::widgets::{self, fitted, number, put};
use super::{Desk, theme};
use crate::workbench::{file_name, file_stem};

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let focus = desk.bench.focus();
    let behaviour = desk.bench.sandbox().and_then(|sandbox| focus.behaviour(sandbox));
    widgets::panel_body(ui, "params", |ui| {
        widgets::section(ui, "Params", behaviour.map_or("", |it| file_name(it.path())), |ui| {
            let Some(behaviour) = behaviour else { return widgets::note(ui, "Select a bot to see its params.") };
            if behaviour.params().is_empty() {
                widgets::note(ui, "This behaviour has none.");
            }
            let in_force = focus.explanation().map_or(&[][..], |why| &why.params);
            for param in behaviour.params() {
                let value = in_force.iter().find(|(name, _)| *name == param.name).map_or(param.value, |it| it.1);
                if param_row(ui, behaviour, param, value).clicked() {
                    desk.view.drawer.show_place(&param.place);
                }
            }
        });
    });
}

fn param_row(ui: &mut Ui, behaviour: &Behaviour, param: &Param, value: f32) -> egui::Response {
    let is_inherited = param.place.file != behaviour.path();
    let (origin, colour) = match (value != param.value, is_inherited) {
        (true, _) => ("arena", theme::warning()),
        (false, true) => (file_stem(&param.place.file), theme::muted()),
        (false, false) => ("", theme::accent()),
    };
    let text = if param.is_switch { (value != 0.0).to_string() } else { number(value) };
    let doc = (!param.doc.is_empty()).then(|| {
        let mut job = LayoutJob::simple(param.doc.clone(), theme::SMALL, theme::faint(), ui.available_width() - 10.0);
        job.wrap.max_rows = 2;
        ui.painter().layout_job(job)
    });
    let height =
        23.0 + if param.range.is_some() { 11.0 } else { 0.0 } + doc.as_ref().map_or(0.0, |doc| doc.size().y + 1.0);
    let (whole, response) = ui.allocate_exact_size(vec2(ui.available_width(), height + 3.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{} = {text}", param.name)));
    let (painter, rect) = (ui.painter(), whole.shrink2(vec2(5.0, 0.0)));
    if response.hovered() {
        painter.rect_filled(whole, 4.0, theme::raised());
    }
    let mut y = rect.top() + 12.0;
    let ink = if origin.is_empty() || value != param.value { colour } else { theme::text() };
    let end = painter.text(pos2(rect.right(), y), Align2::RIGHT_CENTER, &text, theme::CODE, ink).left() - 6.0;
    let name = fitted(painter, &param.name, theme::BODY, theme::text(), end - rect.left());
    let start = put(painter, pos2(rect.left(), y), Align2::LEFT_CENTER, name).right() + 6.0;
    if !origin.is_empty() && end - start > 24.0 {
        let origin =
            fitted(painter, &format!("↑ {origin}"), egui::FontId::proportional(10.0), theme::faint(), end - start);
        put(painter, pos2(start, y + 0.5), Align2::LEFT_CENTER, origin);
    }
    if let Some(doc) = doc {
        y = put(painter, pos2(rect.left(), y + 9.0), Align2::LEFT_TOP, doc).bottom() - 6.0;
    }
    if let Some([low, high]) = param.range {
        y += 13.0;
        let font = egui::FontId::monospace(9.0);
        let from = painter.text(pos2(rect.left(), y), Align2::LEFT_CENTER, number(low), font.clone(), theme::faint());
        let to = painter.text(pos2(rect.right(), y), Align2::RIGHT_CENTER, number(high), font, theme::faint());
        let across = from.right().max(rect.left() + 17.0) + 4.0..=to.left().min(rect.right() - 17.0) - 4.0;
        let share = (value - low) / (high - low).max(f32::EPSILON);
        widgets::paint_bar(
            painter,
            Rect::from_x_y_ranges(across, y - 1.5..=y + 1.5),
            [0.0, share],
            colour.gamma_multiply(0.8),
        );
    }
    response.on_hover_ui(|ui| {
        ui.label(RichText::new(&param.name).color(theme::bright()));
        if !param.doc.is_empty() {
            ui.label(&param.doc);
        }
        if value != param.value {
            ui.colored_label(theme::warning(), format!("The arena overrides the file's {}.", number(param.value)));
        }
        let verb = if is_inherited { "Inherited from" } else { "Set in" };
        ui.weak(format!("{verb} {}, line {}. Click to see it.", file_name(&param.place.file), param.place.line));
    })
}
