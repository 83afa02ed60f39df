//! Writing pictures of the arena to an animated GIF, on a thread of its own.

use std::error::Error;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use image::imageops::{FilterType, resize};
use image::{Rgba, RgbaImage};

use super::saving::{Kind, Output};

/// Larger pictures are scaled down to this many pixels on their longer side.
const LONGEST_SIDE: u32 = 900;
/// About how many pixels each frame's colours are chosen from.
const SAMPLES: usize = 30_000;
/// A pixel is not drawn again until some channel is off by more than this.
const UNNOTICED: u8 = 5;
const TRANSPARENT: u8 = 255;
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
        let file = Output::create(path, Kind::Gif).map_err(|error| error.to_string())?;
        let ((pictures, inbox), waiting) = (channel(), Arc::new(AtomicUsize::new(0)));
        let count = Arc::clone(&waiting);
        let worker = std::thread::spawn(move || encode(file, &inbox, &count).map_err(|error| error.to_string()));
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

fn encode(mut file: Output, inbox: &Receiver<Option<RgbaImage>>, waiting: &AtomicUsize) -> Result<(), Box<dyn Error>> {
    let first = inbox.recv()?.ok_or("there are no pictures")?;
    // The first picture settles the size, in case the window is resized meanwhile.
    let longest = first.width().max(first.height()).max(LONGEST_SIDE);
    let [width, height] = [first.width(), first.height()].map(|side| (side * LONGEST_SIDE / longest).max(1));
    let mut encoder = Encoder::new(BufWriter::new(&mut file), width as u16, height as u16, &[])?;
    encoder.set_repeat(Repeat::Infinite)?;
    let (mut shown, mut next) = (RgbaImage::new(width, height), Some(first));
    while let Some(mut picture) = next {
        if picture.dimensions() != (width, height) {
            picture = resize(&picture, width, height, FilterType::Triangle);
        }
        encoder.write_frame(&changes(&picture, &mut shown))?;
        waiting.fetch_sub(1, Ordering::Relaxed);
        next = inbox.recv()?;
    }
    encoder.into_inner()?.flush()?;
    Ok(file.commit()?)
}

/// A frame of only those pixels that have changed visibly, which it brings up to date in `shown`.
fn changes(picture: &RgbaImage, shown: &mut RgbaImage) -> Frame<'static> {
    let has_changed = |now: &Rgba<u8>, was: &Rgba<u8>| now.0.iter().zip(was.0).any(|(a, b)| a.abs_diff(b) > UNNOTICED);
    let pairs = picture.pixels().zip(shown.pixels());
    let changed: Vec<u8> = pairs.filter(|(now, was)| has_changed(now, was)).flat_map(|(now, _)| now.0).collect();
    // The quantiser learns badly from only a few samples.
    let samples = changed.repeat((4 * SAMPLES).div_ceil(changed.len().max(4)));
    let colours = NeuQuant::new((samples.len() / 4 / SAMPLES).clamp(1, 30) as i32, TRANSPARENT.into(), &samples);
    let index = |(now, was): (&Rgba<u8>, &mut Rgba<u8>)| {
        if !has_changed(now, was) {
            return TRANSPARENT;
        }
        *was = *now;
        colours.index_of(&now.0) as u8
    };
    let indexes: Vec<u8> = picture.pixels().zip(shown.pixels_mut()).map(index).collect();
    let palette = [colours.color_map_rgb(), vec![0; 3]].concat();
    let frame =
        Frame::from_palette_pixels(shown.width() as u16, shown.height() as u16, indexes, palette, Some(TRANSPARENT));
    Frame { delay: (GifWriter::FRAME_SECONDS * 100.0).round() as u16, dispose: DisposalMethod::Keep, ..frame }
}
