//! Writing a file so that it is never seen half written, and stays the kind of file that it was.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tropism_text::MAX_FILE_BYTES;

use crate::workbench::reading;

/// Keeps the file's encoding, permissions and links. The error is a message for a person.
pub fn save(path: &Path, text: &str) -> Result<(), String> {
    let write = || {
        let bytes = encoded_like(&reading::read(path, MAX_FILE_BYTES as u64).unwrap_or_default(), text);
        if bytes.len() > MAX_FILE_BYTES {
            return Err(ErrorKind::FileTooLarge.into());
        }
        replace(path, &bytes)
    };
    write().map_err(|error| explain(path, &error))
}

/// Whether [`save`] is sure to refuse.
pub fn check_writable(path: &Path) -> Result<(), String> {
    if is_read_only(path) { Err(explain(path, &ErrorKind::PermissionDenied.into())) } else { Ok(()) }
}

fn is_read_only(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.permissions().readonly())
}

pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    prepare(path, bytes)?()
}

/// A rename would put a file in the place of a pipe or a device.
pub(crate) fn check_ordinary(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(about) if about.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Ok(about) if !about.is_file() => Err(io::Error::other("it is not an ordinary file")),
        _ => Ok(()),
    }
}

/// Writes the bytes aside. What it returns swaps them in, or if it is dropped, removes them.
pub(crate) fn prepare(path: &Path, bytes: &[u8]) -> io::Result<impl FnOnce() -> io::Result<()> + use<>> {
    // A rename would go through, and undo the protection that someone gave it.
    if is_read_only(path) {
        return Err(ErrorKind::PermissionDenied.into());
    }
    check_ordinary(path)?;
    let real = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = real.parent().ok_or(ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    // Made like any new file, since a temporary one is private to its owner.
    let mut fresh =
        tempfile::Builder::new().prefix(".tropism").suffix(".tmp").make_in(folder, |at| fs::File::create_new(at))?;
    if let Ok(old) = fs::metadata(&real) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only an administrator can give a file away, and anyone else makes it their own.
            fchown(fresh.as_file(), Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(fresh.as_file(), None, Some(old.gid())))
                .ok();
        }
        fresh.as_file().set_permissions(old.permissions())?;
    }
    fresh.as_file_mut().write_all(bytes)?;
    fresh.as_file().sync_all()?;
    Ok(move || fresh.persist(&real).map(drop).map_err(io::Error::from))
}

/// The reverse of [`tropism_text::decode_text`].
fn encoded_like(old: &[u8], text: &str) -> Vec<u8> {
    let utf16 =
        |mark: &str, unit: fn(u16) -> [u8; 2]| mark.encode_utf16().chain(text.encode_utf16()).flat_map(unit).collect();
    match old {
        [0xFF, 0xFE, ..] => utf16("\u{FEFF}", u16::to_le_bytes),
        [0xFE, 0xFF, ..] => utf16("\u{FEFF}", u16::to_be_bytes),
        [1..=0x7F, 0, ..] => utf16("", u16::to_le_bytes),
        [0, 1..=0x7F, ..] => utf16("", u16::to_be_bytes),
        [0xEF, 0xBB, 0xBF, ..] => format!("\u{FEFF}{text}").into_bytes(),
        _ => text.as_bytes().to_vec(),
    }
}

pub(super) fn explain(path: &Path, error: &io::Error) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    match error.kind() {
        _ if is_read_only(path) => format!("{name} is read-only; check it out or make it writable"),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => format!("{name} cannot be written, as the disk is full"),
        ErrorKind::PermissionDenied => {
            format!("{name} cannot be written, as its folder is read-only or another program holds it")
        }
        ErrorKind::FileTooLarge => format!("{name} cannot be written, as it would be too large"),
        _ => format!("{name} cannot be written: {error}"),
    }
}
