//! Copies of unsaved text, kept outside the project so that they outlive a crash.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Draft, saving};
use crate::workbench::{JsonFormat, Tone, Workbench, file_name};

pub(super) struct Recovery {
    /// This project's own. It has a file for each draft, so two windows do not undo each other's.
    folder: PathBuf,
    kept: BTreeMap<String, Draft>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: JsonFormat,
    path: String,
    draft: Draft,
}

/// FNV-1a, since the standard hasher may change between releases.
fn digest(text: &str) -> String {
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", text.bytes().fold(0xcbf2_9ce4_8422_2325, mix))
}

impl Workbench {
    /// Brings back what was unsaved when this project was last open, and keeps copies there from now on.
    pub fn keep_drafts_in(&mut self, folder: &Path) {
        let root = self.recording_path.as_deref().or(self.project.root());
        let root = root.map(|root| root.canonicalize().unwrap_or(root.to_owned()));
        let folder = folder.join(digest(&root.unwrap_or_default().to_string_lossy()));
        let copies = fs::read_dir(&folder).into_iter().flatten().flatten();
        let mut kept = BTreeMap::new();
        for copy in copies.map(|copy| copy.path()) {
            let bytes = fs::read(&copy).unwrap_or_default();
            if let Some(newer) = JsonFormat::newer(&bytes) {
                self.warn(format!("The unsaved text in {} {newer}", copy.display()));
            }
            kept.extend(serde_json::from_slice(&bytes).map(|Stored { path, draft, .. }| (path, draft)));
        }
        self.project.drafts.extend(kept.clone());
        let is_empty = kept.is_empty();
        self.editing.recovery = Some(Recovery { folder, kept });
        if is_empty {
            return;
        }
        self.take_in_edits();
        let names: Vec<&str> = self.project.drafts.keys().map(|path| file_name(path)).collect();
        if !names.is_empty() {
            self.log.say(Tone::Warning, format!("Recovered unsaved changes to {}", names.join(", ")));
        }
    }

    pub(in crate::workbench) fn update_recovery(&mut self) {
        let Some(recovery) = self.editing.recovery.as_mut().filter(|it| it.kept != self.project.drafts) else { return };
        let copy_of = |path: &str| recovery.folder.join(format!("{}.json", digest(path)));
        for gone in recovery.kept.keys().filter(|path| !self.project.drafts.contains_key(*path)) {
            fs::remove_file(copy_of(gone)).ok();
        }
        for (path, draft) in self.project.drafts.iter().filter(|(path, draft)| recovery.kept.get(*path) != Some(draft))
        {
            let stored = Stored { format: JsonFormat::default(), path: path.clone(), draft: draft.clone() };
            let json = serde_json::to_vec(&stored).map_err(std::io::Error::from);
            if let Err(error) = json.and_then(|json| saving::replace(&copy_of(path), &json)) {
                self.log.say(Tone::Warning, format!("Unsaved text would not survive a crash: {error}"));
            }
        }
        recovery.kept = self.project.drafts.clone();
    }
}
