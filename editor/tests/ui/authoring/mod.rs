//! Changing files from the editor.

mod exactness;
mod panels;
mod safety;
mod starter;
mod structure;
mod tutorial;

use crate::support::Folder;
use tropism_editor::documents::{Edit, FileCommand};
use tropism_editor::workbench::{Command, Workbench};

fn read(folder: &Folder, path: &str) -> String {
    std::fs::read_to_string(folder.path(path)).unwrap()
}

fn param(file: &str, name: &str, value: f32) -> Edit {
    Edit::SetParam { file: file.to_owned(), name: name.to_owned(), value }
}

fn file(bench: &mut Workbench, command: FileCommand) {
    bench.apply(Command::File(command));
}

fn said(bench: &Workbench) -> &str {
    &bench.session.log.latest().unwrap().text
}
