//! The Tropism editor: a [`workbench`] that runs and reloads a project, the [`ui`] over it, and
//! the [`cli`].

pub mod cli;
pub mod ui;
pub mod workbench;
