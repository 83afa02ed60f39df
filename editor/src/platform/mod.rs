//! All that the editor asks of the machine: reading, writing and watching files, and other threads.
//!
//! `desktop` and `web` each answer in their own way, under the same names.

#[cfg_attr(not(target_family = "wasm"), path = "desktop/mod.rs")]
#[cfg_attr(target_family = "wasm", path = "web/mod.rs")]
mod machine;

pub(crate) mod gif;
pub(crate) mod job;
mod json_format;
mod names;
pub(crate) mod noticeboard;
pub(crate) mod reading;
pub mod saving;
pub(crate) mod text_editor;
mod watcher;

pub use job::Crew;
pub(crate) use job::Job;
pub(crate) use json_format::JsonFormat;
pub use machine::GifWriter;
pub(crate) use machine::{disk, pickers};
#[cfg(target_family = "wasm")]
pub(crate) use machine::{host, work_as_asked};
pub(crate) use names::{is_skipped_folder, is_source, stable_hash};
pub(crate) use watcher::Watcher;

/// A page has no other programs to start or to listen for, and does its own opening of projects.
pub(crate) const IS_WEB: bool = cfg!(target_family = "wasm");
