//! Writing an export: every file or none, and never over a person's own work.

use std::path::{Path, absolute};
use std::{fs, io};

use super::STAMP;
use crate::workbench::{FileKind, saving};

pub(super) fn save_all(files: &[(&Path, Vec<u8>)]) -> Result<(), String> {
    let failed = |path: &Path, error| format!("cannot write {}: {error}", path.display());
    let mut swaps = Vec::new();
    for (index, (path, bytes)) in files.iter().enumerate() {
        if files[..index].iter().any(|(other, _)| absolute(other).ok() == absolute(path).ok()) {
            return Err(failed(path, io::Error::other("it is named twice")));
        }
        if needs_writing(path, bytes).map_err(|error| failed(path, error))? {
            swaps.push((path, saving::prepare(path, bytes).map_err(|error| failed(path, error))?));
        }
    }
    swaps.into_iter().try_for_each(|(path, swap)| swap().map_err(|error| failed(path, error)))
}

/// A file that has these bytes already is left alone, which spares the game a rebuild.
fn needs_writing(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    let names_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    if names_a_folder || (path.exists() && !path.is_file()) {
        return Err(io::Error::other("it is not an ordinary file; give a file's name"));
    }
    let Ok(old) = fs::read(path) else { return Ok(true) };
    let text = tropism_text::decode_text(&old).unwrap_or_default();
    if FileKind::declared_by(&text).is_some() {
        return Err(io::Error::other("that would overwrite a behaviour or an arena"));
    }
    let has_stamp = |text: &str| text.lines().take(5).any(|line| line.ends_with(STAMP));
    let is_level = |bytes: &[u8]| bytes.starts_with(b"TROPLEVL");
    let is_foreign_text = has_stamp(&String::from_utf8_lossy(bytes)) && !has_stamp(&text) && !text.trim().is_empty();
    if is_foreign_text || (is_level(bytes) && !is_level(&old) && !old.is_empty()) {
        return Err(io::Error::other("that would overwrite a file that no export wrote"));
    }
    Ok(old != bytes)
}
