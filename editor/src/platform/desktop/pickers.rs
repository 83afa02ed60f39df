//! The system's dialogs for choosing files.

use std::path::{Path, PathBuf};

use rfd::FileDialog;

pub fn folder(title: &str) -> Option<PathBuf> {
    FileDialog::new().set_title(title).pick_folder()
}

pub fn sweeps_to_open(start: &Path) -> Option<Vec<PathBuf>> {
    for_sweeps(start).pick_files()
}

pub fn sweep_to_save(start: &Path) -> Option<PathBuf> {
    for_sweeps(start).set_file_name("sweep.csv").save_file()
}

fn for_sweeps(start: &Path) -> FileDialog {
    FileDialog::new().add_filter("Sweeps", &["csv"]).set_directory(start)
}
