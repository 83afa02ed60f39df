//! A computer's own disk and threads.

pub mod disk;
mod gif_writer;
mod notifier;
mod output;
pub mod pickers;
mod threads;

pub use gif_writer::GifWriter;
pub use notifier::Notifier;
pub use output::Output;
pub(crate) use threads::{Worker, cores, share_out};
