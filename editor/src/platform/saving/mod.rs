//! How files are written. One is never seen half written, and replaces only what it may.

mod kinds;
mod sources;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use kinds::Kind;
pub(crate) use kinds::STAMP;
pub(crate) use sources::explain;
pub use sources::{save, save_all, wait_for_turn};
use tempfile::TempPath;

/// Enough of a file to tell what it is.
const START: u64 = 64 << 10;

/// Bytes that are written aside. They take the file's name at [`Output::commit`], or else are removed.
pub struct Output {
    file: File,
    /// `None` for a device, which is written to as it is.
    aside: Option<TempPath>,
    /// With links followed.
    path: PathBuf,
    /// Of the file that was there.
    seen: Option<(u64, SystemTime)>,
}

impl Output {
    pub fn create(path: &Path, kind: Kind) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        if kind == Kind::Recording && path.starts_with("/dev") && old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Self { file: File::create(path)?, aside: None, path: path.to_owned(), seen: None });
        }
        // A rename would put a file in the place of a pipe, or undo the protection that someone gave it.
        if path.to_string_lossy().ends_with(std::path::is_separator) || old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not an ordinary file; give a file's name"));
        } else if is_read_only(path) {
            return Err(ErrorKind::PermissionDenied.into());
        } else if old.is_some() {
            let mut start = Vec::new();
            File::open(path)?.take(START).read_to_end(&mut start)?;
            kind.check_replaces(&start).map_err(io::Error::other)?;
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        if kind != Kind::Source && super::is_source(&path) {
            return Err(io::Error::other("only a behaviour, an arena or a check belongs in a .ron file"));
        }
        let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
        // Made like any new file, since a temporary one is private to its owner.
        let aside =
            tempfile::Builder::new().prefix(".tropism").suffix(".tmp").make_in(folder, |at| File::create_new(at))?;
        let (file, aside) = aside.into_parts();
        if let Some(old) = old {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only an administrator can give a file away, and anyone else makes it their own.
                fchown(&file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(&file, None, Some(old.gid()))).ok();
            }
            file.set_permissions(old.permissions())?;
        }
        Ok(Self { file, aside: Some(aside), seen: version_of(&path), path })
    }

    pub fn commit(self) -> io::Result<()> {
        self.commit_and_go_on().map(drop)
    }

    /// For a file that is of use however much is added to it.
    pub fn commit_and_go_on(self) -> io::Result<File> {
        let Some(aside) = self.aside else { return Ok(self.file) };
        self.file.sync_all()?;
        if version_of(&self.path) != self.seen {
            return Err(io::Error::other("something else changed it meanwhile"));
        }
        // Unlike `persist`, this works on Windows while a game has the file open.
        fs::rename(&aside, &self.path).map(|()| self.file)
    }

    fn holding(path: &Path, kind: Kind, bytes: &[u8]) -> io::Result<Self> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut output = Self::create(path, kind)?;
        output.write_all(bytes).map(|()| output)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// It makes the folder if need be.
pub fn replace(path: &Path, kind: Kind, bytes: &[u8]) -> io::Result<()> {
    Output::holding(path, kind, bytes)?.commit()
}

/// Writes every file, or else leaves them all as they were and says which one failed. A file that has its bytes
/// already is left alone, which spares a game a rebuild.
pub fn replace_all<'a>(files: impl Iterator<Item = (&'a Path, Kind, &'a [u8])>) -> Result<(), (&'a Path, io::Error)> {
    let (mut ready, mut named) = (Vec::new(), std::collections::BTreeSet::new());
    for (path, kind, bytes) in files {
        if !named.insert(path.canonicalize().or_else(|_| std::path::absolute(path)).ok()) {
            return Err((path, io::Error::other("it is named twice")));
        }
        let old = path.is_file().then(|| fs::read(path)).transpose().map_err(|error| (path, error))?;
        if old.as_deref() != Some(bytes) {
            ready.push((path, Output::holding(path, kind, bytes).map_err(|error| (path, error))?, old));
        }
    }
    commit_all(ready)
}

/// Each comes with the bytes to put back.
fn commit_all(outputs: Vec<(&Path, Output, Option<Vec<u8>>)>) -> Result<(), (&Path, io::Error)> {
    let mut done: Vec<(&Path, Option<Vec<u8>>)> = Vec::new();
    for (path, output, old) in outputs {
        if let Err(error) = output.commit() {
            for (path, old) in done {
                // The first failure is the one to report.
                old.map_or_else(|| fs::remove_file(path), |old| replace(path, Kind::Source, &old)).ok();
            }
            return Err((path, error));
        }
        done.push((path, old));
    }
    Ok(())
}

fn version_of(path: &Path) -> Option<(u64, SystemTime)> {
    fs::metadata(path).and_then(|about| Ok((about.len(), about.modified()?))).ok()
}

fn is_read_only(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.permissions().readonly())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn when_the_last_of_several_files_changes_meanwhile_the_others_are_put_back() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["old", "new", "theirs"].map(|name| folder.path().join(name));
        fs::write(&paths[0], "before").unwrap();
        let ready = paths
            .iter()
            .map(|path| (&**path, Output::holding(path, Kind::Source, b"ours").unwrap(), fs::read(path).ok()));
        let ready: Vec<_> = ready.collect();
        fs::write(&paths[2], "theirs").unwrap();
        assert_eq!(commit_all(ready).unwrap_err().0, paths[2]);
        let left = paths.each_ref().map(|path| fs::read_to_string(path).ok());
        assert_eq!(left, [Some("before".to_owned()), None, Some("theirs".to_owned())]);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }
}
