//! What is around the panels: docking, menus, dialogs and what is remembered between runs.

pub mod dialogs;
pub mod dock;
mod export;
mod layout;
pub mod menus;
pub mod settings;
pub mod unsaved;

use std::path::PathBuf;

/// Something that ends the time with the open project.
#[derive(Clone, Debug, PartialEq)]
pub enum Departure {
    /// `None` is the samples.
    Open(Option<PathBuf>),
    /// Writes the starter project there, and opens it.
    Start(PathBuf),
    /// Writes this project there, and opens that.
    SaveAs(PathBuf),
    Quit,
}
