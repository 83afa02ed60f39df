//! Going to another folder, and what becomes of unsaved text.

use egui::{Align, Layout, Ui};

use super::{confirm, field, heading, main_button, typed_path};
use crate::documents::{FileCommand, file_name};
use crate::platform::{IS_WEB, pickers};
use crate::ui::Desk;
use crate::ui::view::{Departure, PageErrand};
use crate::workbench::Command;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Errand {
    Open,
    Start,
    SaveAs,
}

pub fn choose_folder(errand: Errand, mut typed: String, mut error: String) -> impl FnMut(&mut Ui, &mut Desk<'_>) {
    move |ui, desk| folder(ui, desk, errand, &mut typed, &mut error)
}

pub fn ask_for_folder(desk: &mut Desk<'_>, errand: Errand) {
    match errand {
        _ if !IS_WEB => desk.ask(choose_folder(errand, String::new(), String::new())),
        Errand::Open => desk.view.page_errand = Some(PageErrand::Open),
        Errand::Start => desk.view.page_errand = Some(PageErrand::Start),
        Errand::SaveAs => desk.view.page_errand = Some(PageErrand::SaveAs),
    }
}

/// Files that have no folder need one first.
pub fn save(desk: &mut Desk<'_>) {
    match desk.bench.documents.needs_folder() {
        false => desk.commands.push(Command::File(FileCommand::SaveAll)),
        true => ask_for_folder(desk, Errand::SaveAs),
    }
}

fn folder(ui: &mut Ui, desk: &mut Desk<'_>, errand: Errand, typed: &mut String, error: &mut String) {
    let (title, advice, verb) = match errand {
        Errand::Open => ("Open", "A project's folder, or a file. You can also drop one on the window.", "Open"),
        Errand::Start => ("New project", "It starts as a small working game. Nothing is overwritten.", "Create"),
        Errand::SaveAs => ("Save as a project", "Copies every arena, behaviour and check, with your changes.", "Save"),
    };
    heading(ui, title, advice);
    ui.horizontal(|ui| {
        field(ui, "Path", typed, 315.0);
        if ui.button("Browse…").clicked() {
            match pickers::folder(title) {
                Some(folder) => *typed = folder.display().to_string(),
                None => *error = "No folder was chosen. If no dialog came up, type the path.".to_owned(),
            }
        }
    });
    if confirm(ui, verb, !typed.trim().is_empty(), error) {
        let path = typed_path(typed);
        desk.view.departure = Some(match errand {
            Errand::Open => Departure::Open(Some(path)),
            Errand::Start => Departure::Start(path),
            Errand::SaveAs => Departure::SaveAs(path),
        });
        ui.close();
    }
}

pub fn leaving(ui: &mut Ui, desk: &mut Desk<'_>, departure: &Departure) {
    let names: Vec<&str> = desk.bench.documents.drafts().map(|(path, _)| file_name(path)).collect();
    heading(ui, "Save your changes first?", &format!("Not saved: {}.", names.join(", ")));
    ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 26.0), Layout::right_to_left(Align::Center), |ui| {
        let is_saved = ui.add(main_button("Save")).clicked();
        let is_cancelled = ui.button("Cancel").clicked();
        let is_discarded = ui.button("Discard changes").clicked();
        if is_saved {
            save(desk);
        }
        if is_discarded {
            desk.commands.extend(
                desk.bench.documents.drafts().map(|(path, _)| Command::File(FileCommand::Discard(path.to_owned()))),
            );
        }
        if is_saved || is_discarded {
            desk.view.departure_once_saved = Some(departure.clone());
        }
        if is_saved || is_cancelled || is_discarded {
            ui.close();
        }
    });
}
