//! A browser: the page keeps the files, and jobs run in its workers.

pub mod disk;
mod gif_writer;
pub mod host;
mod output;
mod workers;

use std::path::{Path, PathBuf};

pub use gif_writer::GifWriter;
pub use output::Output;
pub(crate) use workers::{Worker, cores, share_out, work_as_asked};

/// The page has a dialog of its own for these.
pub mod pickers {
    use std::path::{Path, PathBuf};

    pub fn folder(_title: &str) -> Option<PathBuf> {
        None
    }

    pub fn sweeps_to_open(_start: &Path) -> Option<Vec<PathBuf>> {
        None
    }

    pub fn sweep_to_save(start: &Path) -> Option<PathBuf> {
        Some(start.join("sweep.csv"))
    }
}

/// The page says when a file changes, so there is nothing to set up.
pub struct Notifier;

impl Notifier {
    pub fn new(_changed: impl Fn()) -> Self {
        Self
    }

    pub fn watch(&mut self, _root: Option<&Path>, _searched: Vec<PathBuf>, _in_use: Vec<PathBuf>) -> bool {
        true
    }
}
