//! Choosing the text editor that a line number opens.

use std::path::PathBuf;

use super::{confirm, field, heading};
use crate::platform::text_editor::{self, KNOWN};
use crate::ui::{Desk, widgets};

/// It asks which editor the first time, and again if that one cannot be started.
pub fn open_in_text_editor(desk: &mut Desk<'_>, file: PathBuf, line: u32) {
    let command = &desk.view.settings.text_editor;
    let outcome = if command.is_empty() { Err(String::new()) } else { text_editor::open(command, &file, line) };
    if let Err(error) = outcome {
        choose_text_editor(desk, Some((file, line)), error);
    }
}

/// `place` is opened once one is chosen.
pub fn choose_text_editor(desk: &mut Desk<'_>, place: Option<(PathBuf, u32)>, mut error: String) {
    let mut typed =
        Some(desk.view.settings.text_editor.clone()).filter(|it| !it.is_empty()).unwrap_or(KNOWN[0].1.to_owned());
    desk.ask(move |ui, desk| {
        heading(
            ui,
            "Your text editor",
            "A click on a line number opens it there. `{file}` and `{line}` are filled in.",
        );
        ui.horizontal(|ui| {
            for (name, command) in KNOWN {
                if widgets::toggle(ui, typed == command, name, command) {
                    (typed, error) = (command.to_owned(), String::new());
                }
            }
        });
        if ui.horizontal(|ui| field(ui, "Command", &mut typed, ui.available_width() - 75.0).changed()).inner {
            error.clear();
        }
        let shown = if error.is_empty() { String::new() } else { widgets::sentence(&error) };
        if confirm(ui, if place.is_some() { "Open" } else { "Keep" }, typed.contains("{file}"), &shown) {
            error =
                place.iter().find_map(|(file, line)| text_editor::open(&typed, file, *line).err()).unwrap_or_default();
            if error.is_empty() {
                typed.trim().clone_into(&mut desk.view.settings.text_editor);
                ui.close();
            }
        }
    });
}
