//! A strip under the toolbar for each change that could not be saved.

use egui::{Align, Frame, Label, Layout, Margin, Panel, RichText, Ui};

use crate::documents::{FileCommand, Trouble, file_name};
use crate::ui::{Desk, theme, widgets};
use crate::workbench::Command;

/// More would push the panels out of the window. The rest show as these are settled.
const MAX_STRIPS: usize = 3;

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let bench = desk.bench;
    if bench.documents.needs_folder() {
        strip(ui, "no folder", "These files are not in a folder, so your changes are not saved yet.", |ui| {
            if ui.button("Save as a project…").clicked() {
                crate::ui::dialogs::save(desk);
            }
        });
    }
    let troubles = bench.documents.drafts().filter_map(|(path, draft)| Some((path, draft.trouble.as_ref()?)));
    for (path, trouble) in troubles.take(MAX_STRIPS) {
        let (name, discard) = (file_name(path), FileCommand::Discard(path.to_owned()));
        let keep = FileCommand::KeepMine(path.to_owned());
        let (message, choices) = match trouble {
            Trouble::Conflict(Some(_)) => (
                format!("{name} has changed on disk, and you have unsaved changes to it."),
                [("Take the disk's", discard), ("Keep mine", keep)],
            ),
            Trouble::Conflict(None) => (
                format!("{name} is gone from the disk, and you have unsaved changes to it."),
                [("Let it go", discard), ("Keep mine", keep)],
            ),
            Trouble::CannotWrite(reason) => (
                format!("{reason}. Your change is kept, and is running."),
                [("Discard it", discard), ("Try again", FileCommand::SaveAll)],
            ),
        };
        strip(ui, path, &message, |ui| {
            for (text, command) in choices {
                if ui.button(text).on_hover_text("Undo takes this back").clicked() {
                    desk.commands.push(Command::File(command));
                }
            }
            if let Some((Trouble::Conflict(Some(theirs)), mine)) = Some(trouble).zip(bench.documents.text(path)) {
                ui.menu_button("Compare", |ui| differences(ui, mine, theirs));
            }
        });
    }
}

fn strip(ui: &mut Ui, id: &str, message: &str, buttons: impl FnOnce(&mut Ui)) {
    let frame =
        Frame::new().fill(theme::bar().lerp_to_gamma(theme::warning(), 0.14)).inner_margin(Margin::symmetric(14, 0));
    Panel::top(egui::Id::unique(("unsaved", id))).resizable(false).exact_size(36.0).frame(frame).show(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            buttons(ui);
            let text = Label::new(RichText::new(message).color(theme::bright())).truncate();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(text));
        });
    });
}

/// The lines that only one side has.
fn differences(ui: &mut Ui, mine: &str, theirs: &str) {
    const MAX_LINES: usize = 14;
    ui.set_width(640.0);
    for (title, side, other) in [("Only in yours", mine, theirs), ("Only on disk", theirs, mine)] {
        ui.label(RichText::new(title).color(theme::bright()));
        let shared: std::collections::BTreeSet<&str> = other.lines().collect();
        let own: Vec<_> = (1..).zip(side.lines()).filter(|(_, line)| !shared.contains(line)).collect();
        for (number, line) in own.iter().take(MAX_LINES) {
            ui.add(Label::new(RichText::new(format!("{number:>4}  {}", line.trim())).font(theme::CODE)).truncate());
        }
        match own.len() {
            0 => widgets::note(ui, "No lines."),
            count @ 15.. => widgets::note(ui, &format!("And {} more.", count - MAX_LINES)),
            _ => {}
        }
    }
}
