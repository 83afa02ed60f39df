//! A file that is being written.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{disk, host};
use crate::platform::saving::Kind;

/// The page is given the bytes at [`Output::commit`].
pub struct Output {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Output {
    pub fn create(path: &Path, kind: Kind) -> io::Result<Self> {
        kind.check_replaces(disk::read(path).unwrap_or_default().as_slice())?;
        kind.check_name(path).map(|()| Self { path: path.to_owned(), bytes: Vec::new() })
    }

    pub fn commit(self) -> io::Result<()> {
        let is_kept = host::write(&disk::key(&self.path), &self.bytes);
        if is_kept { Ok(()) } else { Err(io::Error::other("it lies outside the project")) }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
