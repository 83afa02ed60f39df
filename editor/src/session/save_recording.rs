//! Saving the timeline as a recording.

use std::io::Write;
use std::path::PathBuf;

use web_time::Instant;

use super::Session;
use super::timeline::Export;
use crate::documents::Tone;
use crate::platform::saving::{Kind, Output};

pub(super) struct Saving {
    export: Export,
    path: PathBuf,
    file: Output,
}

impl Session {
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
            Ok(Saving {
                export,
                path: path.clone(),
                file: Output::create(&path, Kind::Recording).map_err(|error| error.to_string())?,
            })
        };
        match start() {
            Ok(saving) => self.saving = Some(saving),
            Err(cause) => self.log.say(Tone::Warning, format!("Cannot save {}: {cause}", path.display())),
        }
    }

    /// True if there is more to save.
    pub(super) fn save_on(&mut self, deadline: Instant) -> bool {
        let Some(mut saving) = self.saving.take() else { return false };
        let (path, bytes) = (saving.path.clone(), saving.export.advance(deadline));
        let mut outcome = bytes.and_then(|bytes| saving.file.write_all(&bytes).map_err(|error| error.to_string()));
        if outcome.is_ok() && !saving.export.is_finished() {
            self.saving = Some(saving);
            return true;
        }
        outcome = outcome.and_then(|()| saving.file.commit().map_err(|error| error.to_string()));
        match outcome {
            Ok(()) => self.log.say(Tone::Good, format!("Saved {}", path.display())),
            Err(cause) => self.log.say(Tone::Warning, format!("Cannot save {}: {cause}", path.display())),
        }
        false
    }
}
