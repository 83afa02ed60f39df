//! All that the editor asks of the machine: reading, writing and watching files, and other threads.

mod gif;
pub(crate) mod job;
mod json_format;
mod names;
pub(crate) mod noticeboard;
pub(crate) mod reading;
pub mod saving;
pub(crate) mod text_editor;
mod watcher;

pub use self::gif::GifWriter;
pub use job::{Crew, Job};
pub(crate) use json_format::JsonFormat;
pub(crate) use names::{is_skipped_folder, is_source, stable_hash};
pub(crate) use watcher::Watcher;
