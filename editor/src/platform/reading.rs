//! Reading a file that may be huge, endless or no file at all.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Opening a named pipe would wait for a writer for ever. The pipes that a shell makes have one.
pub(crate) fn open(path: &Path, max_bytes: u64) -> io::Result<File> {
    let about = std::fs::metadata(path)?;
    if !about.is_file() && !["/dev/stdin", "/dev/fd", "/proc/self/fd"].iter().any(|pipes| path.starts_with(pipes)) {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    if about.len() > max_bytes { Err(too_large(max_bytes)) } else { File::open(path) }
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
