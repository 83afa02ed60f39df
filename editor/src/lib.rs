//! The Tropism editor: a [`workbench`] that runs and reloads a project, the [`ui`] over it, and
//! the [`cli`].
//!
//! The library is there for the program's own tests, and has no stable API.

pub mod cli;
pub mod ui;
pub mod workbench;
