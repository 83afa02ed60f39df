//! A map of a level, as a PNG.

use std::io::Cursor;
use std::path::Path;

use glam::Vec2;
use image::{ImageFormat, Rgb, RgbImage};
use tropism::Wall;

use crate::cli::output::{Failure, cannot_write};
use crate::lab::MapGrid;
use crate::platform::saving::Kind;

const PIXELS_PER_CELL: usize = 12;
const WALL: [u8; 3] = [170, 176, 190];

pub struct Picture {
    image: RgbImage,
    corner: Vec2,
    /// The length that one stands for.
    pixel: f32,
}

impl Picture {
    /// `colour` is asked of each cell, by its index.
    pub fn new(grid: MapGrid, colour: impl Fn(usize) -> [u8; 3]) -> Self {
        let [width, height] = grid.size.map(|cells| (cells * PIXELS_PER_CELL) as u32);
        let cell = |x, y| y as usize / PIXELS_PER_CELL * grid.size[0] + x as usize / PIXELS_PER_CELL;
        let image = RgbImage::from_fn(width, height, |x, y| Rgb(colour(cell(x, y))));
        Self { image, corner: grid.corner, pixel: grid.cell / PIXELS_PER_CELL as f32 }
    }

    pub fn walls(&mut self, walls: &[Wall]) {
        walls.iter().for_each(|wall| self.capsule(*wall, WALL));
    }

    pub fn capsule(&mut self, wall: Wall, colour: [u8; 3]) {
        let [from, to] = [wall.from, wall.to].map(|end| (Vec2::from(end) - self.corner) / self.pixel);
        let (radius, (width, height)) = ((wall.radius / self.pixel).max(1.0), self.image.dimensions());
        let (low, high, along) = (from.min(to) - radius, from.max(to) + radius + 1.0, to - from);
        let rows = low.y as u32..height.min(high.y as u32);
        for (x, y) in (low.x as u32..width.min(high.x as u32)).flat_map(|x| rows.clone().map(move |y| (x, y))) {
            let point = Vec2::new(x as f32, y as f32);
            let share = ((point - from).dot(along) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            if point.distance(from + along * share) <= radius {
                self.image.put_pixel(x, y, Rgb(colour));
            }
        }
    }

    /// `arm` is in pixels.
    pub fn cross(&mut self, at: [f32; 2], arm: u8, colour: [u8; 3]) {
        for way in [Vec2::ONE, Vec2::new(1.0, -1.0)].map(|way| way * f32::from(arm) * self.pixel) {
            let [from, to] = [Vec2::from(at) - way, Vec2::from(at) + way].map(Into::into);
            self.capsule(Wall { from, to, radius: f32::from(arm) / 5.0 * self.pixel }, colour);
        }
    }

    pub fn save(&self, path: &Path) -> Result<(), Failure> {
        let mut png = Cursor::new(Vec::new());
        self.image.write_to(&mut png, ImageFormat::Png).map_err(|error| cannot_write(path, error))?;
        super::write(path, Kind::Png, png.get_ref())
    }
}
