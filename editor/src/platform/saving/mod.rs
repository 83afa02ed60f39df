//! How files are written. One is never seen half written, and replaces only what it may.

mod kinds;
mod sources;

use std::io::{self, Write};
use std::path::Path;

pub use kinds::Kind;
pub(crate) use kinds::STAMP;
pub(crate) use sources::explain;
pub use sources::{save, save_all, wait_for_turn};

use super::disk;
pub use super::machine::Output;

fn holding(path: &Path, kind: Kind, bytes: &[u8]) -> io::Result<Output> {
    path.parent().map_or(Ok(()), disk::create_dir_all)?;
    let mut output = Output::create(path, kind)?;
    output.write_all(bytes).map(|()| output)
}

/// It makes the folder if need be.
pub fn replace(path: &Path, kind: Kind, bytes: &[u8]) -> io::Result<()> {
    holding(path, kind, bytes)?.commit()
}

/// Writes every file, or else leaves them all as they were and says which one failed. A file that has its bytes
/// already is left alone, which spares a game a rebuild.
pub fn replace_all<'a>(files: impl Iterator<Item = (&'a Path, Kind, &'a [u8])>) -> Result<(), (&'a Path, io::Error)> {
    let (mut ready, mut named) = (Vec::new(), std::collections::BTreeSet::new());
    for (path, kind, bytes) in files {
        if !named.insert(disk::canonicalize(path).or_else(|_| disk::absolute(path)).ok()) {
            return Err((path, io::Error::other("it is named twice")));
        }
        let old = disk::is_file(path).then(|| disk::read(path)).transpose().map_err(|error| (path, error))?;
        if old.as_deref() != Some(bytes) {
            ready.push((path, holding(path, kind, bytes).map_err(|error| (path, error))?, old));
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
                old.map_or_else(|| disk::remove_file(path), |old| replace(path, Kind::Source, &old)).ok();
            }
            return Err((path, error));
        }
        done.push((path, old));
    }
    Ok(())
}

pub(super) fn is_read_only(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.permissions().readonly())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn when_the_last_of_several_files_changes_meanwhile_the_others_are_put_back() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["old", "new", "theirs"].map(|name| folder.path().join(name));
        fs::write(&paths[0], "before").unwrap();
        let ready =
            paths.iter().map(|path| (&**path, holding(path, Kind::Source, b"ours").unwrap(), fs::read(path).ok()));
        let ready: Vec<_> = ready.collect();
        fs::write(&paths[2], "theirs").unwrap();
        assert_eq!(commit_all(ready).unwrap_err().0, paths[2]);
        let left = paths.each_ref().map(|path| fs::read_to_string(path).ok());
        assert_eq!(left, [Some("before".to_owned()), None, Some("theirs".to_owned())]);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }
}
