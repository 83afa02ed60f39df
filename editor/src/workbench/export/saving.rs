//! A running game may read a file at any moment, so each is written aside and then swapped in.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fs, process};

/// A file beside its target, which is removed unless it has taken the target's place.
struct Draft {
    path: PathBuf,
    target: PathBuf,
}

impl Draft {
    /// `None` if the target has these bytes already. Leaving it alone spares the game a rebuild.
    fn write(target: &Path, bytes: &[u8]) -> io::Result<Option<Self>> {
        // A link stays a link.
        let target = target.canonicalize().unwrap_or_else(|_| target.to_owned());
        if let Ok(metadata) = target.metadata() {
            if !metadata.is_file() {
                return Err(io::Error::other("it is not an ordinary file"));
            }
            let old = fs::read(&target)?;
            if old == bytes {
                return Ok(None);
            }
            if metadata.permissions().readonly() {
                return Err(io::Error::other("it is read-only"));
            }
            if crate::workbench::FileKind::declared_by(&tropism_text::decode_text(&old).unwrap_or_default()).is_some() {
                return Err(io::Error::other("that would overwrite a behaviour or an arena"));
            }
        }
        let name = target.file_name().ok_or_else(|| io::Error::other("it is not a file's name"))?;
        let path = target.with_file_name(format!(".{}.{}.tmp", name.to_string_lossy(), process::id()));
        path.parent().map(fs::create_dir_all).transpose()?;
        let mut file = fs::File::create_new(&path)?;
        let draft = Self { path, target };
        file.write_all(bytes)?;
        file.sync_all()?;
        Ok(Some(draft))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}

pub(super) fn save_all(files: &[(&Path, Vec<u8>)]) -> Result<(), String> {
    let failed = |path: &Path, error| format!("cannot write {}: {error}", path.display());
    let mut drafts = Vec::new();
    for (index, (path, bytes)) in files.iter().enumerate() {
        if files[..index].iter().any(|(other, _)| std::path::absolute(other).ok() == std::path::absolute(path).ok()) {
            return Err(failed(path, io::Error::other("it is named twice")));
        }
        drafts.extend(Draft::write(path, bytes).map_err(|error| failed(path, error))?);
    }
    drafts
        .iter()
        .try_for_each(|draft| fs::rename(&draft.path, &draft.target).map_err(|error| failed(&draft.target, error)))
}
