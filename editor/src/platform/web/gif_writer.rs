//! Encoding a GIF a picture at a time, between frames.

use std::cell::{Cell, RefCell};
use std::path::Path;

use image::RgbaImage;

use crate::platform::gif::Gif;

pub struct GifWriter {
    gif: RefCell<Result<Gif, String>>,
    is_closed: Cell<bool>,
}

impl GifWriter {
    pub fn create(path: &Path) -> Result<Self, String> {
        Ok(Self { gif: RefCell::new(Ok(Gif::create(path)?)), is_closed: Cell::new(false) })
    }

    pub fn is_ready(&self) -> bool {
        true
    }

    pub fn add(&self, picture: RgbaImage) {
        let mut gif = self.gif.borrow_mut();
        if let Ok(Err(cause)) = gif.as_mut().map(|gif| gif.add(picture)) {
            *gif = Err(cause);
        }
    }

    pub fn close(&self) {
        self.is_closed.set(true);
    }

    pub fn is_over(&self) -> bool {
        self.is_closed.get() || self.gif.borrow().is_err()
    }

    pub fn outcome(self) -> Result<(), String> {
        self.gif.into_inner()?.finish()
    }
}
