//! Files and folders, as the page keeps them. There are no links, and a folder is there if it holds a file.

use std::io::{self, Cursor, ErrorKind};
use std::path::{Path, PathBuf};

use tropism::Files;
use tropism_text::{decode_text, normalise_path};

use super::host;
use crate::platform::is_skipped_folder;

/// What is written here is handed to the browser, and not kept.
const DOWNLOADS: &str = "Downloads";

pub(super) fn key(path: &Path) -> String {
    normalise_path(&path.to_string_lossy())
}

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &str) -> io::Result<String> {
        decode_text(&read(path)?)
    }
}

pub fn read(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
    host::read(&key(path.as_ref())).ok_or(ErrorKind::NotFound.into())
}

pub fn remove_file(path: impl AsRef<Path>) -> io::Result<()> {
    canonicalize(&path).map(|path| host::remove(&key(&path)))
}

pub fn create_dir_all(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn absolute(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    Ok(key(path.as_ref()).into())
}

pub fn canonicalize(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    is_folder(path.as_ref()).and(absolute(path))
}

pub fn is_file(path: &Path) -> bool {
    host::has(&key(path))
}

/// It is an error if there is nothing there.
pub fn is_folder(path: &Path) -> io::Result<bool> {
    match is_file(path) {
        false if host::under(&key(path)).is_empty() => Err(ErrorKind::NotFound.into()),
        is_file => Ok(!is_file),
    }
}

pub fn is_taken(path: &Path) -> bool {
    is_folder(path).is_ok()
}

/// With its length.
pub fn open(path: &Path) -> io::Result<(Cursor<Vec<u8>>, u64)> {
    let bytes = read(path)?;
    let length = bytes.len() as u64;
    Ok((Cursor::new(bytes), length))
}

pub fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let files = host::under(&key(folder)).into_iter().map(PathBuf::from);
    is_folder(folder)?
        .then(|| files.filter(|it| it.parent() == Some(folder)).collect())
        .ok_or(ErrorKind::NotADirectory.into())
}

/// The files under these folders of `root`, each with `false` for not being a folder.
pub fn walk(root: &Path, tops: &[String]) -> impl Iterator<Item = (PathBuf, bool)> {
    let is_wanted = move |file: &PathBuf| {
        let folders = file.strip_prefix(root).ok().and_then(Path::parent).into_iter().flatten();
        !folders.into_iter().any(|name| is_skipped_folder(&name.to_string_lossy()))
    };
    let files = tops.iter().flat_map(move |top| host::under(&key(&root.join(top))));
    files.map(PathBuf::from).filter(is_wanted).map(|file| (file, false))
}

pub fn folder_for_output(_project: Option<&Path>) -> PathBuf {
    DOWNLOADS.into()
}

/// Tabs hold nothing: one whose file is taken hears of it, and writes it again.
pub struct Hold;

impl Hold {
    pub fn of(_: &Path) -> Self {
        Self
    }

    pub fn is_free(_: &Path) -> bool {
        true
    }
}
