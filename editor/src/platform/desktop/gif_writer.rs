//! Encoding a GIF on a thread of its own.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;

use image::RgbaImage;

use crate::platform::gif::Gif;

const MAX_WAITING: usize = 4;

/// Dropping it before [`GifWriter::close`] leaves no file.
pub struct GifWriter {
    /// `None` marks the end.
    pictures: Sender<Option<RgbaImage>>,
    waiting: Arc<AtomicUsize>,
    worker: JoinHandle<Result<(), String>>,
}

impl GifWriter {
    pub fn create(path: &Path) -> Result<Self, String> {
        let (mut gif, (pictures, inbox), waiting) = (Gif::create(path)?, channel(), Arc::new(AtomicUsize::new(0)));
        let count = Arc::clone(&waiting);
        let worker = std::thread::spawn(move || {
            while let Some(picture) = inbox.recv().map_err(|error| error.to_string())? {
                gif.add(picture)?;
                count.fetch_sub(1, Ordering::Relaxed);
            }
            gif.finish()
        });
        Ok(Self { pictures, waiting, worker })
    }

    /// Whether it has caught up enough to be given another picture.
    pub fn is_ready(&self) -> bool {
        self.waiting.load(Ordering::Relaxed) < MAX_WAITING
    }

    pub fn add(&self, picture: RgbaImage) {
        self.waiting.fetch_add(1, Ordering::Relaxed);
        // If the worker has failed, `outcome` says why.
        self.pictures.send(Some(picture)).ok();
    }

    pub fn close(&self) {
        self.pictures.send(None).ok();
    }

    /// Whether it has been closed and written, or has failed.
    pub fn is_over(&self) -> bool {
        self.worker.is_finished()
    }

    /// Waits until it is over.
    pub fn outcome(self) -> Result<(), String> {
        drop(self.pictures);
        self.worker.join().unwrap_or_else(|_| Err("the encoder failed".to_owned()))
    }
}
