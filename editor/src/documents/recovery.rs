//! Copies of unsaved text, kept outside the project so that they outlive a crash.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Draft;
use crate::documents::{Documents, Tone, file_name};
use crate::platform::disk::{self, Hold};
use crate::platform::{JsonFormat, saving, stable_hash};

pub(super) struct Recovery {
    /// This project's own. Each window has a file there for each of its drafts.
    folder: PathBuf,
    window: u64,
    kept: BTreeMap<String, (Draft, Hold)>,
    /// Those that other windows left, until this one has its own.
    taken_over: Vec<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: JsonFormat,
    path: String,
    draft: Draft,
}

impl Documents {
    /// Brings back what was unsaved when this project was last open, and keeps copies there from now on.
    pub(crate) fn keep_drafts_in(&mut self, folder: &Path) {
        let root = self.place().map(|root| disk::canonicalize(root).unwrap_or(root.to_owned()));
        let folder = folder.join(format!("{:016x}", stable_hash(&root.unwrap_or_default().to_string_lossy())));
        let (mut found, mut taken_over) = (BTreeMap::new(), Vec::new());
        for copy in disk::list(&folder).unwrap_or_default() {
            let bytes = disk::read(&copy).unwrap_or_default();
            if let Some(newer) = JsonFormat::newer(&bytes) {
                self.news.say(Tone::Warning, format!("The unsaved text in {} {newer}", copy.display()));
            }
            // Another window's older text of the same file waits for the next time.
            if let Ok(Stored { path, draft, .. }) = serde_json::from_slice(&bytes)
                && *found.entry(path).or_insert_with(|| draft.clone()) == draft
            {
                taken_over.push(copy);
            }
        }
        let (is_empty, window) = (found.is_empty(), getrandom::u64().unwrap_or_else(|_| std::process::id().into()));
        self.project.drafts.extend(found);
        self.recovery = Some(Recovery { folder, window, kept: BTreeMap::new(), taken_over });
        if is_empty {
            return;
        }
        self.take_in_edits();
        let names: Vec<&str> = self.project.drafts.keys().map(|path| file_name(path)).collect();
        if !names.is_empty() {
            self.news.say(Tone::Warning, format!("Recovered unsaved changes to {}", names.join(", ")));
        }
    }

    pub(crate) fn update_recovery(&mut self) {
        let Some(Recovery { folder, window, kept, taken_over }) = &mut self.recovery else { return };
        let copy_of = |path: &str| folder.join(format!("{:016x}-{window:x}.json", stable_hash(path)));
        for (gone, _) in kept.extract_if(.., |path, _| !self.project.drafts.contains_key(path)) {
            disk::remove_file(copy_of(&gone)).ok();
        }
        for (path, draft) in &self.project.drafts {
            if kept.get(path).is_some_and(|(old, _)| old == draft) && disk::is_file(&copy_of(path)) {
                continue;
            }
            let stored = Stored { format: JsonFormat::default(), path: path.clone(), draft: draft.clone() };
            let json = serde_json::to_vec(&stored).map_err(std::io::Error::from);
            if let Err(error) = json.and_then(|json| saving::replace(&copy_of(path), saving::Kind::Own, &json)) {
                self.news.say(Tone::Warning, format!("Unsaved text would not survive a crash: {error}"));
                taken_over.clear();
            }
            kept.insert(path.clone(), (draft.clone(), Hold::of(&copy_of(path))));
        }
        for copy in taken_over.drain(..).filter(|copy| Hold::is_free(copy)) {
            disk::remove_file(copy).ok();
        }
    }
}
