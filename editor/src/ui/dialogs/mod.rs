//! Questions that need an answer before anything else goes on.

mod export;
mod leaving;
mod naming;
mod text_editor;

use std::path::PathBuf;

use egui::{Align, Button, Context, Key, Layout, Modal, RichText, TextEdit, Ui};

pub use export::export;
pub use leaving::{Errand, ask_for_folder, choose_folder, leaving, save};
pub use naming::{Naming, ask_for_name};
pub use text_editor::{choose_text_editor, open_in_text_editor};

use super::{Desk, theme, widgets};

pub fn show(ctx: &Context, desk: &mut Desk<'_>) {
    let Some(mut dialog) = desk.dialog.take() else { return };
    let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(20);
    let modal = Modal::new(egui::Id::unique("dialog")).frame(frame).show(ctx, |ui| {
        ui.set_width(440.0);
        ui.spacing_mut().item_spacing.y = 8.0;
        dialog(ui, desk);
    });
    if !modal.should_close() {
        desk.dialog.get_or_insert(dialog);
    }
}

pub fn heading(ui: &mut Ui, title: &str, advice: &str) {
    ui.label(RichText::new(title).font(theme::strong(ui.ctx(), 15.0)).color(theme::bright()));
    if !advice.is_empty() {
        ui.label(widgets::prose(advice, theme::muted()));
    }
}

/// A field that takes the keys as soon as it is shown, with its text selected.
pub fn field(ui: &mut Ui, label: &str, typed: &mut String, width: f32) -> egui::Response {
    let label = ui.label(label);
    let mut output = TextEdit::singleline(typed).desired_width(width).margin(5).show(ui);
    let response = output.response.response.labelled_by(label.id);
    if ui.memory(|memory| memory.focused().is_none()) {
        response.request_focus();
        output.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&output.galley)));
        output.state.store(ui.ctx(), response.id);
    }
    response
}

/// Shows the error, and returns whether the person went ahead.
pub fn confirm(ui: &mut Ui, verb: &str, is_ready: bool, error: &str) -> bool {
    if !error.is_empty() {
        ui.label(widgets::prose(error, theme::error()));
    }
    let row = egui::vec2(ui.available_width(), 26.0);
    let buttons = |ui: &mut Ui| {
        let is_clicked = ui.add_enabled(is_ready, main_button(verb)).clicked();
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        is_clicked || (is_ready && ui.input(|input| input.key_pressed(Key::Enter)))
    };
    ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), buttons).inner
}

fn main_button(verb: &str) -> Button<'_> {
    Button::new(RichText::new(verb).color(theme::well())).fill(theme::accent())
}

/// Takes a path as it is pasted from a shell, or from Explorer's "Copy as path".
pub fn typed_path(typed: &str) -> PathBuf {
    let path = PathBuf::from(typed.trim().trim_matches(['"', '\'']));
    path.strip_prefix("~").ok().zip(dirs::home_dir()).map_or(path.clone(), |(rest, home)| home.join(rest))
}
