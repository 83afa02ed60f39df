//! The Tropism editor: a [`workbench`] that runs and reloads a project, and the [`ui`] over it.

pub mod ui;
pub mod workbench;
