//! A file that is being written.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::TempPath;

use crate::platform::saving::{Kind, is_read_only};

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
            kind.check_replaces(File::open(path)?)?;
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        kind.check_name(&path)?;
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
        match fs::rename(&aside, &self.path) {
            Err(error) if cfg!(windows) && error.kind() == ErrorKind::PermissionDenied => write_over(&self.path, aside),
            renamed => renamed.map(|()| self.file),
        }
    }
}

/// Windows seldom lets a file be replaced while a game has it open, but does let it be written.
fn write_over(path: &Path, aside: TempPath) -> io::Result<File> {
    let (mut new, mut file) = (File::open(&aside)?, File::options().write(true).open(path)?);
    match io::copy(&mut new, &mut file).and_then(|length| file.set_len(length)).and_then(|()| file.sync_all()) {
        Ok(()) => Ok(file),
        Err(error) => Err(io::Error::other(format!("{error}; a whole copy is in {}", aside.keep()?.display()))),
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

fn version_of(path: &Path) -> Option<(u64, SystemTime)> {
    fs::metadata(path).and_then(|about| Ok((about.len(), about.modified()?))).ok()
}
