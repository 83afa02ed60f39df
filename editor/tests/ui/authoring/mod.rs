//! Changing files from the editor.

mod exactness;
mod panels;
mod safety;
mod structure;
mod tutorial;

use tropism_editor::workbench::{Command, Edit, FileCommand, Workbench};

use crate::support::Folder;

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
    &bench.log().latest().unwrap().text
}
