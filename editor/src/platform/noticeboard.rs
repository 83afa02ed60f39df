//! How one user's programs on one machine pass each other their latest news: as files in a folder of theirs.
//!
//! Each holds a lock on a file for as long as it runs, so that one that has crashed is not taken to be there.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

const NOTICE: &str = "json";

/// Its files go when it does.
pub(crate) struct Presence {
    path: PathBuf,
    _lock: File,
}

impl Presence {
    /// `role` is the ending of its file.
    pub fn new(folder: &Path, role: &str) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let path = folder.join(format!("{:016x}.{role}", getrandom::u64().unwrap_or(std::process::id().into())));
        // Locked before it has its name, or another could clear it away.
        let (lock, aside) = NamedTempFile::new_in(folder)?.into_parts();
        lock.lock()?;
        fs::rename(&aside, &path).map(|()| Self { path, _lock: lock })
    }

    /// In place of its last. It is not waited for, as a crash would make it worthless anyway.
    pub fn post(&self, notice: &[u8]) -> io::Result<()> {
        let mut file = NamedTempFile::new_in(self.path.parent().unwrap_or(&self.path))?;
        file.write_all(notice)?;
        fs::rename(file.into_temp_path(), self.path.with_extension(NOTICE))
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        clear(&self.path);
    }
}

fn clear(presence: &Path) {
    fs::remove_file(presence.with_extension(NOTICE)).ok();
    fs::remove_file(presence).ok();
}

/// Those in this role that are running. It clears away what others have left.
pub(crate) fn present(folder: &Path, role: &str) -> Vec<PathBuf> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_gone = |path: &PathBuf| File::open(path).is_ok_and(|file| file.try_lock_shared().is_ok());
    let (gone, there): (Vec<_>, _) =
        all.filter(|path| path.extension().is_some_and(|it| it == role)).partition(is_gone);
    gone.iter().for_each(|path| clear(path));
    there
}

/// What they have posted, the newest first.
pub(crate) fn notices(folder: &Path, role: &str) -> Vec<Vec<u8>> {
    let mut paths = Vec::from_iter(present(folder, role).iter().map(|path| path.with_extension(NOTICE)));
    paths.sort_by_cached_key(|path| std::cmp::Reverse(path.metadata().and_then(|it| it.modified()).ok()));
    paths.iter().filter_map(|path| fs::read(path).ok()).collect()
}
