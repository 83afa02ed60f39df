//! The sample behaviours. They are a crate so that a package of the editor can carry them.

use include_dir::{Dir, include_dir};

/// This folder, with a folder in it for each game.
pub static BEHAVIOURS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR");
