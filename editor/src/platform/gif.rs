//! Writing pictures of the arena to an animated GIF.

use std::error::Error;
use std::io::BufWriter;
use std::path::Path;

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
/// How long each picture shows. GIFs count in hundredths of a second.
pub const FRAME_SECONDS: f32 = 0.05;

/// Dropping it before [`Gif::finish`] leaves no file.
pub(super) struct Gif {
    /// Until the first picture, which settles the size in case the window is resized meanwhile.
    file: Option<Output>,
    /// With the picture so far.
    begun: Option<(Encoder<BufWriter<Output>>, RgbaImage)>,
}

impl Gif {
    pub fn create(path: &Path) -> Result<Self, String> {
        Ok(Self { file: Some(Output::create(path, Kind::Gif).map_err(|error| error.to_string())?), begun: None })
    }

    pub fn add(&mut self, picture: RgbaImage) -> Result<(), String> {
        self.encode(picture).map_err(|error| error.to_string())
    }

    fn encode(&mut self, mut picture: RgbaImage) -> Result<(), Box<dyn Error>> {
        if let Some(file) = self.file.take() {
            let longest = picture.width().max(picture.height()).max(LONGEST_SIDE);
            let [width, height] =
                [picture.width(), picture.height()].map(|side| (side * LONGEST_SIDE / longest).max(1));
            let mut encoder = Encoder::new(BufWriter::new(file), width as u16, height as u16, &[])?;
            encoder.set_repeat(Repeat::Infinite)?;
            self.begun = Some((encoder, RgbaImage::new(width, height)));
        }
        let (encoder, shown) = self.begun.as_mut().ok_or("it has failed")?;
        if picture.dimensions() != shown.dimensions() {
            picture = resize(&picture, shown.width(), shown.height(), FilterType::Triangle);
        }
        Ok(encoder.write_frame(&changes(&picture, shown))?)
    }

    pub fn finish(self) -> Result<(), String> {
        let (encoder, _) = self.begun.ok_or("there are no pictures")?;
        let buffer = encoder.into_inner().map_err(|error| error.to_string())?;
        buffer.into_inner().map_err(|it| it.into_error()).and_then(Output::commit).map_err(|error| error.to_string())
    }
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
    Frame { delay: (FRAME_SECONDS * 100.0).round() as u16, dispose: DisposalMethod::Keep, ..frame }
}
