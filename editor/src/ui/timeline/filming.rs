//! Making a GIF of a range: the playhead goes through it, and each frame of the arena is captured.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use egui::{ColorImage, Context, Rect};
use image::RgbaImage;

use super::ask;
use crate::platform::{GifWriter, gif};
use crate::session::{TimeCommand, Timeline};
use crate::ui::Desk;
use crate::workbench::Command;

/// Frames for the dialog to fade and the trail to be gathered, before the first picture.
const SETTLING_FRAMES: u32 = 12;

pub struct Film {
    path: PathBuf,
    writer: GifWriter,
    ticks: Range<u64>,
    /// Ticks between pictures. In slow motion it is less than 1.
    stride: f64,
    /// Pictures asked of the window, and those that it has handed over.
    asked: u64,
    received: u64,
    pictures: (Sender<RgbaImage>, Receiver<RgbaImage>),
    frames: u32,
    return_to: u64,
}

impl Film {
    pub fn new(path: PathBuf, ticks: Range<u64>, timeline: &Timeline, speed: f32) -> Result<Self, String> {
        let writer = GifWriter::create(&path).map_err(|cause| format!("Cannot save {}: {cause}", path.display()))?;
        let stride = f64::from(gif::FRAME_SECONDS * speed / timeline.scene().dt());
        let return_to = timeline.tick();
        Ok(Self { path, writer, ticks, stride, asked: 0, received: 0, pictures: channel(), frames: 0, return_to })
    }

    fn length(&self) -> u64 {
        ((self.ticks.end - self.ticks.start) as f64 / self.stride).round().max(1.0) as u64
    }

    fn tick_of(&self, picture: u64) -> u64 {
        (self.ticks.start + (picture as f64 * self.stride).round() as u64).min(self.ticks.end)
    }

    pub fn progress(&self) -> f32 {
        self.received as f32 / self.length() as f32
    }
}

pub fn roll(ctx: &Context, desk: &mut Desk<'_>, timeline: &Timeline) {
    let Some(mut film) = desk.kept.get::<super::TimelineView>().film.take() else { return };
    ctx.request_repaint();
    if film.writer.is_over() {
        let path = film.path.display();
        let outcome = film.writer.outcome().map(|()| format!("Saved {path}"));
        ask(desk, TimeCommand::Seek(film.return_to));
        return ask(desk, TimeCommand::Report(outcome.map_err(|cause| format!("Cannot save {path}: {cause}"))));
    }
    while let Ok(picture) = film.pictures.1.try_recv() {
        film.writer.add(picture);
        film.received += 1;
        if film.received == film.length() {
            film.writer.close();
        }
    }
    film.frames += 1;
    if film.frames <= SETTLING_FRAMES {
        ask(desk, TimeCommand::Seek(film.ticks.start));
    } else if film.asked < film.length() && film.writer.is_ready() {
        let (sender, area, scale) = (film.pictures.0.clone(), desk.view.camera.viewport(), ctx.pixels_per_point());
        ctx.request_screenshot(move |window: Arc<ColorImage>| drop(sender.send(crop(&window, area * scale))));
        film.asked += 1;
        // Stepping keeps the trail, which a seek would have to gather again.
        let next = film.tick_of(film.asked);
        match next
            .checked_sub(timeline.tick())
            .filter(|&steps| steps <= film.stride as u64 + 1 && timeline.gaps().is_empty())
        {
            Some(steps) => desk.commands.extend((0..steps).map(|_| Command::StepForward)),
            None => ask(desk, TimeCommand::Seek(next)),
        }
    }
    desk.kept.get::<super::TimelineView>().film = Some(film);
}

fn crop(window: &ColorImage, area: Rect) -> RgbaImage {
    let [width, height] = [area.width(), area.height()].map(|side| (side as u32).max(1));
    RgbaImage::from_fn(width, height, |x, y| {
        let (x, y) = (area.left().ceil() as usize + x as usize, area.top().ceil() as usize + y as usize);
        let pixel = window.pixels.get(y * window.width() + x).copied().unwrap_or_default();
        image::Rgba([pixel.r(), pixel.g(), pixel.b(), u8::MAX])
    })
}
