//! Reading a file that may be huge, endless or no file at all.

use std::io::{self, Read};
use std::path::Path;

pub(crate) fn open(path: &Path, max_bytes: u64) -> io::Result<impl Read> {
    let (file, length) = super::disk::open(path)?;
    if length > max_bytes { Err(too_large(max_bytes)) } else { Ok(file) }
}

pub(crate) fn read_all(source: impl Read, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if source.take(max_bytes + 1).read_to_end(&mut bytes)? as u64 > max_bytes {
        return Err(too_large(max_bytes));
    }
    Ok(bytes)
}

pub(crate) fn read(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    read_all(open(path, max_bytes)?, max_bytes)
}

fn too_large(max_bytes: u64) -> io::Error {
    io::Error::other(format!("it is larger than the limit of {} MiB", max_bytes >> 20))
}
