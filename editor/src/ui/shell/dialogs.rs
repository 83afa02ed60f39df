//! Questions that need an answer before anything else goes on.

use std::path::PathBuf;

use egui::{Align, Button, Context, Key, Layout, Modal, RichText, TextEdit, Ui};

use super::Departure;
use super::export::Export;
use crate::ui::adding::Adding;
use crate::ui::{Desk, theme, widgets};
use crate::workbench::syntax::Key as FileKey;
use crate::workbench::{Command, Edit, FileCommand, Space, file_name, file_stem};

pub enum Dialog {
    Folder {
        errand: Errand,
        typed: String,
        error: String,
    },
    Name {
        naming: Naming,
        typed: String,
        error: String,
    },
    Export(Export),
    Add(Box<Adding>),
    /// There is unsaved text.
    Leaving(Departure),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Errand {
    Open,
    Start,
    SaveAs,
}

pub enum Naming {
    Behaviour { parent: Option<String> },
    Arena,
    Rename { file: String, keys: Vec<FileKey> },
    Shared(Space, String),
}

impl Dialog {
    pub fn folder(errand: Errand) -> Self {
        Self::Folder { errand, typed: String::new(), error: String::new() }
    }

    /// Asks again, after `departure` has failed.
    pub fn after_failure(departure: Departure, error: String) -> Option<Self> {
        let (errand, path) = match departure {
            Departure::Open(path) => (Errand::Open, path?),
            Departure::Start(path) => (Errand::Start, path),
            Departure::SaveAs(path) => (Errand::SaveAs, path),
            Departure::Quit => return None,
        };
        Some(Self::Folder { errand, typed: path.display().to_string(), error })
    }

    pub fn new_behaviour(parent: Option<String>) -> Self {
        Self::Name { naming: Naming::Behaviour { parent }, typed: String::new(), error: String::new() }
    }

    pub fn new_arena() -> Self {
        Self::Name { naming: Naming::Arena, typed: String::new(), error: String::new() }
    }

    pub fn rename(naming: Naming, name: &str) -> Self {
        Self::Name { naming, typed: name.to_owned(), error: String::new() }
    }
}

pub fn show(ctx: &Context, desk: &mut Desk<'_>) {
    let Some(mut dialog) = desk.view.dialog.take() else { return };
    let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(20);
    let modal = Modal::new(egui::Id::unique("dialog")).frame(frame).show(ctx, |ui| {
        ui.set_width(440.0);
        ui.spacing_mut().item_spacing.y = 8.0;
        match &mut dialog {
            Dialog::Folder { errand, typed, error } => folder(ui, desk, *errand, typed, error),
            Dialog::Name { naming, typed, error } => name(ui, desk, naming, typed, error),
            Dialog::Export(export) => export.show(ui, desk),
            Dialog::Add(adding) => adding.show(ui, desk),
            Dialog::Leaving(departure) => leaving(ui, desk, departure),
        }
    });
    if !modal.should_close() {
        desk.view.dialog.get_or_insert(dialog);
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
            match rfd::FileDialog::new().set_title(title).pick_folder() {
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

/// Takes a path as it is pasted from a shell, or from Explorer's "Copy as path".
pub fn typed_path(typed: &str) -> PathBuf {
    let path = PathBuf::from(typed.trim().trim_matches(['"', '\'']));
    path.strip_prefix("~").ok().zip(dirs::home_dir()).map_or(path.clone(), |(rest, home)| home.join(rest))
}

fn name(ui: &mut Ui, desk: &mut Desk<'_>, naming: &Naming, typed: &mut String, error: &mut String) {
    let (title, advice) = match naming {
        Naming::Behaviour { parent: None } => ("New behaviour".to_owned(), "It starts as a bot that wanders."),
        Naming::Behaviour { parent: Some(parent) } => {
            (format!("New personality from {}", file_stem(parent)), "Its file will hold only what you change.")
        }
        Naming::Arena => ("New arena".to_owned(), "It starts as an empty box."),
        Naming::Rename { keys, .. } => (
            format!("Rename {}", keys.last().map_or("", FileKey::text)),
            "Every use of it changes too, in parents, personalities, arenas and checks.",
        ),
        Naming::Shared(space, name) => (
            format!("Rename the {} {name}", space.noun()),
            "It changes in every behaviour, arena and check, but not in your game's code.",
        ),
    };
    heading(ui, &title, advice);
    if ui.horizontal(|ui| field(ui, "Name", typed, ui.available_width() - 50.0).changed()).inner {
        error.clear();
    }
    let is_rename = matches!(naming, Naming::Rename { .. } | Naming::Shared(..));
    if !confirm(ui, if is_rename { "Rename" } else { "Create" }, !typed.trim().is_empty(), error) {
        return;
    }
    let (bench, name) = (desk.bench, typed.trim());
    let edit = match naming {
        Naming::Behaviour { parent } => bench.new_behaviour(name, parent.as_deref()),
        Naming::Arena => bench.new_arena(name),
        Naming::Rename { file, keys } => {
            Ok(Edit::Rename { file: file.clone(), keys: keys.clone(), to: name.to_owned() })
        }
        Naming::Shared(space, old) => Ok(Edit::RenameShared { space: *space, name: old.clone(), to: name.to_owned() }),
    };
    match edit.and_then(|edit| bench.try_edit(&edit).map(|_| edit)) {
        Ok(edit) => {
            let open = edit.file_made().map(|file| Command::Open(file.to_owned()));
            desk.commands.extend([Command::Edit(edit)].into_iter().chain(open));
            ui.close();
        }
        Err(reason) => *error = widgets::sentence(&reason),
    }
}

fn leaving(ui: &mut Ui, desk: &mut Desk<'_>, departure: &Departure) {
    let names: Vec<&str> = desk.bench.drafts().map(|(path, _)| file_name(path)).collect();
    heading(ui, "Save your changes first?", &format!("Not saved: {}.", names.join(", ")));
    ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 26.0), Layout::right_to_left(Align::Center), |ui| {
        let is_saved = ui.add(main_button("Save")).clicked();
        let is_cancelled = ui.button("Cancel").clicked();
        let is_discarded = ui.button("Discard changes").clicked();
        if is_saved {
            super::menus::save(desk);
        }
        if is_discarded {
            desk.commands
                .extend(desk.bench.drafts().map(|(path, _)| Command::File(FileCommand::Discard(path.to_owned()))));
        }
        if is_saved || is_discarded {
            desk.view.departure_once_saved = Some(departure.clone());
        }
        if is_saved || is_cancelled || is_discarded {
            ui.close();
        }
    });
}
