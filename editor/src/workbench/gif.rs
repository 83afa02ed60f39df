//! Writing pictures of the arena to an animated GIF, on a thread of its own.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use image::codecs::gif::{GifEncoder, Repeat};
use image::imageops::{FilterType, resize};
use image::{Delay, Frame, RgbaImage};

use super::PartFile;

/// Larger pictures are scaled down to this many pixels on their longer side.
const LONGEST_SIDE: u32 = 900;
/// From 1, which chooses colours best, to 30, which is quickest.
const QUANTISER_SPEED: i32 = 15;
const MAX_WAITING: usize = 4;

/// Dropping it before [`GifWriter::close`] leaves no file.
pub struct GifWriter {
    /// `None` marks the end.
    pictures: Sender<Option<RgbaImage>>,
    waiting: Arc<AtomicUsize>,
    worker: JoinHandle<Result<(), String>>,
}

impl GifWriter {
    /// How long each picture shows. GIFs count in hundredths of a second.
    pub const FRAME_SECONDS: f32 = 0.05;

    pub fn create(path: &Path) -> Result<Self, String> {
        let file = PartFile::create(path).map_err(|error| error.to_string())?;
        let ((pictures, inbox), waiting) = (channel(), Arc::new(AtomicUsize::new(0)));
        let count = Arc::clone(&waiting);
        let worker = std::thread::spawn(move || encode(&file, &inbox, &count).map_err(|error| error.to_string()));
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

fn encode(
    file: &PartFile,
    inbox: &Receiver<Option<RgbaImage>>,
    waiting: &AtomicUsize,
) -> Result<(), Box<dyn std::error::Error>> {
    let mut out = BufWriter::new(file);
    let mut encoder = GifEncoder::new_with_speed(&mut out, QUANTISER_SPEED);
    encoder.set_repeat(Repeat::Infinite)?;
    let delay = Delay::from_numer_denom_ms((GifWriter::FRAME_SECONDS * 1000.0).round() as u32, 1);
    // The first picture settles the size, in case the window is resized meanwhile.
    let mut size = None;
    while let Some(mut picture) = inbox.recv()? {
        let longest = picture.width().max(picture.height()).max(LONGEST_SIDE);
        let [width, height] =
            *size.get_or_insert([picture.width(), picture.height()].map(|it| (it * LONGEST_SIDE / longest).max(1)));
        if picture.dimensions() != (width, height) {
            picture = resize(&picture, width, height, FilterType::Triangle);
        }
        encoder.encode_frame(Frame::from_parts(picture, 0, 0, delay))?;
        waiting.fetch_sub(1, Ordering::Relaxed);
    }
    drop(encoder);
    out.flush()?;
    Ok(file.finish()?)
}
