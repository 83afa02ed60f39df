//! A file as it was at the playhead, when it has been edited since.

use egui::{Align, Frame, Label, Margin, RichText, ScrollArea, Ui};

use super::{Text, cursor_at};
use crate::documents::syntax;
use crate::ui::widgets::toggle;
use crate::ui::{Desk, theme};

/// Returns whether it has taken the place of the text editor.
pub fn show(ui: &mut Ui, desk: &mut Desk<'_>, path: &str) -> bool {
    let (Some(old), state) = (desk.bench.session.older_text(path), desk.kept.get::<Text>()) else {
        desk.kept.get::<Text>().prefers_present = false;
        return false;
    };
    Frame::new().inner_margin(Margin::symmetric(10, 2)).show(ui, |ui| {
        ui.horizontal(|ui| {
            state.prefers_present &=
                !toggle(ui, !state.prefers_present, "Then", "The text that the bots ran at this tick");
            state.prefers_present |= toggle(ui, state.prefers_present, "Now", "The text that you can edit");
            let notice =
                RichText::new("This file was edited after this tick").font(theme::SMALL).color(theme::warning());
            ui.add(Label::new(notice).truncate());
        })
    });
    if !state.prefers_present {
        body(ui, state, &syntax::for_typing(old));
    }
    !state.prefers_present
}

fn body(ui: &mut Ui, state: &mut Text, text: &str) {
    ui.painter().rect_filled(ui.available_rect_before_wrap(), 0.0, theme::well());
    ScrollArea::both().id_salt("past").auto_shrink(false).show(ui, |ui| {
        Frame::new().inner_margin(Margin::symmetric(12, 4)).show(ui, |ui| {
            let galley = state.colours.lay_out(ui, text);
            let corner = ui.add(Label::new(galley.clone()).selectable(true)).rect.min;
            let Some((line, is_seen)) = &mut state.marked else { return };
            let start = text.split_inclusive('\n').take((*line as usize).saturating_sub(1)).map(str::len).sum();
            let row = galley.pos_from_cursor(cursor_at(text, start)).translate(corner.to_vec2());
            let band = egui::Rect::from_x_y_ranges(ui.clip_rect().x_range(), row.y_range());
            ui.painter().rect_filled(band, 0.0, theme::accent().gamma_multiply(0.12));
            if !std::mem::replace(is_seen, true) {
                ui.scroll_to_rect_animation(row, Some(Align::Center), egui::style::ScrollAnimation::none());
            }
        });
    });
}
