//! Asking for a name: of a new file, or to rename something to.

use egui::Ui;

use super::{confirm, field, heading};
use crate::documents::syntax::Key as FileKey;
use crate::documents::{Edit, Space, file_stem};
use crate::ui::{Desk, widgets};
use crate::workbench::Command;

pub enum Naming {
    Behaviour { parent: Option<String> },
    Arena,
    Rename { file: String, keys: Vec<FileKey> },
    Shared(Space, String),
}

pub fn ask_for_name(desk: &mut Desk<'_>, naming: Naming, suggested: &str) {
    let (mut typed, mut error) = (suggested.to_owned(), String::new());
    desk.ask(move |ui, desk| name(ui, desk, &naming, &mut typed, &mut error));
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
        Naming::Behaviour { parent } => {
            bench.documents.new_behaviour(name, parent.as_deref(), desk.behaviour().map(|it| it.path()))
        }
        Naming::Arena => bench.documents.new_arena(name),
        Naming::Rename { file, keys } => {
            Ok(Edit::Rename { file: file.clone(), keys: keys.clone(), to: name.to_owned() })
        }
        Naming::Shared(space, old) => Ok(Edit::RenameShared { space: *space, name: old.clone(), to: name.to_owned() }),
    };
    match edit.and_then(|edit| bench.documents.try_edit(&edit).map(|_| edit)) {
        Ok(edit) => {
            let open = edit.file_made().map(|file| Command::Open(file.to_owned()));
            desk.commands.extend([Command::Edit(edit)].into_iter().chain(open));
            ui.close();
        }
        Err(reason) => *error = widgets::sentence(&reason),
    }
}
