//! Saving the timeline as a recording.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::timeline::Export;
use super::{Tone, Workbench};

/// A file that takes its name only once it is whole, so that a failure spoils no earlier one.
pub(crate) struct PartFile {
    file: File,
    part: PathBuf,
    path: PathBuf,
}

impl PartFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        super::saving::check_ordinary(path)?;
        let part = path.with_added_extension("part");
        Ok(Self { file: File::create(&part)?, part, path: path.to_owned() })
    }

    pub fn finish(&self) -> io::Result<()> {
        self.file.sync_all()?;
        std::fs::rename(&self.part, &self.path)
    }
}

impl Write for &PartFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&self.file).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for PartFile {
    fn drop(&mut self) {
        std::fs::remove_file(&self.part).ok();
    }
}

pub(super) struct Saving {
    export: Export,
    file: PartFile,
}

impl Saving {
    fn advance(&mut self, deadline: Instant) -> Result<(), String> {
        let bytes = self.export.advance(deadline)?;
        let finish = |()| if self.export.is_finished() { self.file.finish() } else { Ok(()) };
        (&self.file).write_all(&bytes).and_then(finish).map_err(|error| error.to_string())
    }
}

impl Workbench {
    /// From 0 to 1, while a recording is being saved.
    pub fn saving_progress(&self) -> Option<f32> {
        self.saving.as_ref().map(|saving| saving.export.progress())
    }

    pub(super) fn start_saving(&mut self, path: PathBuf) {
        let Some(timeline) = self.timeline() else { return };
        let start = || {
            if self.saving.is_some() {
                return Err("another recording is still being saved".to_owned());
            }
            let export = timeline.export(timeline.range().unwrap_or(timeline.ticks()))?;
            Ok(Saving { export, file: PartFile::create(&path).map_err(|error| error.to_string())? })
        };
        match start() {
            Ok(saving) => self.saving = Some(saving),
            Err(cause) => self.log.say(Tone::Warning, format!("Cannot save {}: {cause}", path.display())),
        }
    }

    /// True if there is more to save.
    pub(super) fn save_on(&mut self, deadline: Instant) -> bool {
        let Some(mut saving) = self.saving.take() else { return false };
        match saving.advance(deadline) {
            Ok(()) if saving.export.is_finished() => {
                self.log.say(Tone::Good, format!("Saved {}", saving.file.path.display()))
            }
            Ok(()) => self.saving = Some(saving),
            Err(cause) => self.log.say(Tone::Warning, format!("Cannot save {}: {cause}", saving.file.path.display())),
        }
        self.saving.is_some()
    }
}
