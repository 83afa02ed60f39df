//! Files and folders.

use std::collections::BTreeSet;
use std::fs::{self, File};
pub use std::fs::{canonicalize, create_dir_all, read, remove_file};
use std::io;
pub use std::path::absolute;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use ignore::{DirEntry, WalkBuilder};
pub use tropism::Disk;

use crate::platform::is_skipped_folder;

pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

/// It is an error if there is nothing there.
pub fn is_folder(path: &Path) -> io::Result<bool> {
    Ok(path.metadata()?.is_dir())
}

/// Even by a broken link.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// With its length. Opening a named pipe would wait for a writer for ever, but the pipes that a shell makes have one.
pub fn open(path: &Path) -> io::Result<(File, u64)> {
    let about = fs::metadata(path)?;
    if !about.is_file() && !["/dev/stdin", "/dev/fd", "/proc/self/fd"].iter().any(|pipes| path.starts_with(pipes)) {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    Ok((File::open(path)?, about.len()))
}

/// What is in a folder, the newest first.
pub fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = Vec::from_iter(fs::read_dir(folder)?.flatten());
    entries.sort_by_cached_key(|entry| std::cmp::Reverse(entry.metadata().and_then(|it| it.modified()).ok()));
    Ok(entries.iter().map(fs::DirEntry::path).collect())
}

/// All that is under these folders of `root`, each with whether it is a folder. It leaves out what git ignores.
pub fn walk(root: &Path, tops: &[String]) -> impl Iterator<Item = (PathBuf, bool)> {
    let is_folder = |entry: &DirEntry| entry.file_type().is_some_and(|kind| kind.is_dir());
    // Links can lead to one folder by more ways than could ever be walked.
    let seen = Arc::new(Mutex::new(BTreeSet::from_iter(root.canonicalize())));
    tops.iter().flat_map(move |top| {
        let seen = Arc::clone(&seen);
        let is_new = move |folder: &Path| {
            folder.canonicalize().is_ok_and(|real| seen.lock().is_ok_and(|mut it| it.insert(real)))
        };
        let mut walk = WalkBuilder::new(root.join(top));
        walk.follow_links(true).hidden(false).ignore(false).require_git(false).parents(false).git_global(false);
        walk.sort_by_file_name(Ord::cmp).filter_entry(move |entry| {
            !is_folder(entry) || !is_skipped_folder(&entry.file_name().to_string_lossy()) && is_new(entry.path())
        });
        walk.build().flatten().map(move |entry| (entry.path().to_owned(), is_folder(&entry)))
    })
}

/// Where exports, recordings and pictures go unless a person says otherwise.
pub fn folder_for_output(project: Option<&Path>) -> PathBuf {
    project.map(Path::to_owned).or(std::env::current_dir().ok()).unwrap_or_default()
}

/// Tells other windows that a file is in use, for as long as it lives.
pub struct Hold(#[allow(dead_code, reason = "it has the lock")] Option<File>);

impl Hold {
    pub fn of(path: &Path) -> Self {
        Self(File::open(path).ok().filter(|file| file.try_lock_shared().is_ok()))
    }

    pub fn is_free(path: &Path) -> bool {
        File::open(path).is_ok_and(|file| file.try_lock().is_ok())
    }
}
