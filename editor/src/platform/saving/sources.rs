//! Saving a person's own text, so that it stays the kind of file that it was.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use tropism_text::MAX_FILE_BYTES;

use super::{Kind, is_read_only, replace, replace_all};
use crate::platform::reading;

/// Keeps the file's encoding, permissions and links. The error is a message for a person.
pub fn save(path: &Path, text: &str) -> Result<(), String> {
    encoded(path, text).and_then(|bytes| replace(path, Kind::Source, &bytes)).map_err(|error| explain(path, &error))
}

/// The same for every text, by its path, or for none.
pub fn save_all(texts: &BTreeMap<String, String>) -> Result<(), String> {
    let files = texts.iter().map(|(path, text)| (Path::new(path), text));
    let files = files.map(|(path, text)| Ok((path, encoded(path, text).map_err(|error| explain(path, &error))?)));
    let files = files.collect::<Result<Vec<_>, String>>()?;
    replace_all(files.iter().map(|(path, bytes)| (*path, Kind::Source, &bytes[..])))
        .map_err(|(path, error)| explain(path, &error))
}

/// While the result is held, no other command of this user's reads, edits and saves a file. It is `None` where
/// there is nowhere to keep the lock.
pub fn wait_for_turn() -> Option<File> {
    let folder = dirs::cache_dir().map(|cache| cache.join("tropism")).filter(|it| std::fs::create_dir_all(it).is_ok());
    let lock = File::create(folder.unwrap_or_else(std::env::temp_dir).join("tropism-editing.lock")).ok()?;
    lock.lock().ok().map(|()| lock)
}

/// The reverse of [`tropism_text::decode_text`], as the file is now.
fn encoded(path: &Path, text: &str) -> io::Result<Vec<u8>> {
    let marked = format!("\u{FEFF}{text}");
    let bytes: Vec<u8> = match reading::read(path, MAX_FILE_BYTES as u64).unwrap_or_default()[..] {
        [0xFF, 0xFE, ..] => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xFE, 0xFF, ..] => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        [0xEF, 0xBB, 0xBF, ..] => marked.into_bytes(),
        _ => text.as_bytes().to_vec(),
    };
    if bytes.len() > MAX_FILE_BYTES { Err(ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
}

pub(crate) fn explain(path: &Path, error: &io::Error) -> String {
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
