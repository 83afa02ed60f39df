//! Captures the window once it has settled, and closes it.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use egui::{ColorImage, Context, ViewportCommand};
use image::ImageEncoder;
use image::codecs::png::PngEncoder;

use crate::platform::saving::{Kind, Output};

/// Panels and labels take a few frames to find their sizes.
const SETTLING_FRAMES: u64 = 6;

/// Clones share the picture.
#[derive(Clone)]
pub struct Screenshot {
    path: PathBuf,
    picture: Arc<OnceLock<Arc<ColorImage>>>,
}

impl Screenshot {
    /// Refuses at once a file that it could not write.
    pub fn new(path: PathBuf) -> Result<Self, String> {
        Output::create(&path, Kind::Png).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        Ok(Self { path, picture: Arc::default() })
    }

    pub fn after_frame(&self, ctx: &Context) {
        if self.picture.get().is_some() {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        } else if ctx.cumulative_frame_nr() >= SETTLING_FRAMES {
            let picture = Arc::clone(&self.picture);
            ctx.request_screenshot(move |image| drop(picture.set(image)));
        }
        ctx.request_repaint();
    }

    pub fn save(&self) -> Result<(), String> {
        let picture = self.picture.get().ok_or("the window was closed before the screenshot was taken")?;
        let rgb: Vec<u8> = picture.pixels.iter().flat_map(|pixel| [pixel.r(), pixel.g(), pixel.b()]).collect();
        let [width, height] = picture.size.map(|side| side as u32);
        let save = || -> Result<(), Box<dyn std::error::Error>> {
            let mut file = Output::create(&self.path, Kind::Png)?;
            PngEncoder::new(&mut file).write_image(&rgb, width, height, image::ExtendedColorType::Rgb8)?;
            Ok(file.commit()?)
        };
        save().map_err(|error| format!("cannot write {}: {error}", self.path.display()))
    }
}
