//! The sample arenas and checks. They are a crate so that a package of the editor can carry them.

use include_dir::{Dir, include_dir};

/// The folder `arenas`.
pub static ARENAS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/arenas");
/// The folder `checks`.
pub static CHECKS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/checks");
