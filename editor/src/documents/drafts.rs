//! Text that is in force in the editor but is not on disk.

use super::undo::{Revision, Step};
use super::{Draft, Trouble};
use crate::documents::{Documents, Tone, file_name, syntax};
use crate::platform::{disk, saving};

impl Documents {
    /// The path of each file with unsaved text, and that text.
    pub fn drafts(&self) -> impl Iterator<Item = (&str, &Draft)> {
        self.project.drafts.iter().map(|(path, draft)| (path.as_str(), draft))
    }

    /// Whether some unsaved text belongs to a file that is on no disk, such as a built-in sample.
    pub fn needs_folder(&self) -> bool {
        self.drafts().any(|(path, _)| self.project.locate(path).is_none())
    }

    pub fn draft(&self, path: &str) -> Option<&Draft> {
        self.project.drafts.get(path)
    }

    /// Gives a file new text, and writes it unless it is typed or joins text that is.
    pub(super) fn put(&mut self, path: &str, text: Option<String>, is_typed: bool) {
        let (old, saved) = (self.project.drafts.remove(path), self.project.read_saved(path).ok());
        let Some(text) = text else {
            if let Some(file) = self.project.locate(path).filter(|_| saved.is_some())
                && let Err(error) = disk::remove_file(&file)
            {
                self.news.say(Tone::Warning, saving::explain(&file, &error));
            }
            return;
        };
        self.last_put.insert(path.to_owned(), text.clone());
        if saved.as_ref() == Some(&text) {
            return;
        }
        // The text that was being looked at, which the disk may have left behind.
        let base = self.library.text(path).map(str::to_owned).filter(|_| is_typed && old.is_none()).or(saved);
        let old = old.unwrap_or(Draft { text: String::new(), base, is_typed, trouble: None });
        let is_typed = is_typed || old.is_typed;
        self.project.drafts.insert(path.to_owned(), Draft { text, is_typed, ..old });
        if !is_typed {
            self.write(path);
        }
    }

    /// Returns whether the draft is now on disk.
    fn write(&mut self, path: &str) -> bool {
        self.find_conflicts();
        let Some((file, draft)) = self.project.locate(path).zip(self.project.drafts.get_mut(path)) else {
            return false;
        };
        if matches!(draft.trouble, Some(Trouble::Conflict(_))) {
            return false;
        }
        draft.trouble = saving::save(&file, &draft.text).err().map(Trouble::CannotWrite);
        draft.trouble.is_none() && self.project.drafts.remove(path).is_some()
    }

    pub(super) fn type_text(&mut self, path: &str, typed: &str) {
        let Some(before) = self.text(path).filter(|_| self.is_editable(path)).map(str::to_owned) else { return };
        let after = Some(syntax::retyped(&before, typed));
        let revision = Revision { path: path.to_owned(), before: Some(before), after: after.clone() };
        self.undo.push_typing(format!("typing in {}", file_name(path)), revision);
        self.put(path, after, true);
        // With no draft left to show, the library's text has to be right at once.
        if self.draft(path).is_none() {
            self.take_in_edits();
        } else {
            self.watcher.note_typing();
        }
    }

    pub(super) fn save_all(&mut self) {
        let paths: Vec<String> = self.project.drafts.keys().cloned().collect();
        let saved: Vec<&str> = paths.iter().filter(|path| self.write(path)).map(|path| file_name(path)).collect();
        self.undo.end_typing();
        self.take_in_edits();
        if !saved.is_empty() {
            self.news.say(Tone::Good, format!("Saved {}", saved.join(", ")));
        }
    }

    /// Settles a conflict by writing the draft over what is on disk.
    pub(super) fn keep_mine(&mut self, path: &str) {
        let theirs = self.project.read_saved(path).ok();
        let Some(draft) = self.project.drafts.get_mut(path) else { return };
        (draft.base, draft.trouble) = (theirs.clone(), None);
        let revision = Revision { path: path.to_owned(), before: theirs, after: Some(draft.text.clone()) };
        let description = format!("overwrite {}", file_name(path));
        self.undo.push(Step { description, revisions: vec![revision], is_typed: false });
        self.write(path);
        self.take_in_edits();
    }

    /// Goes back to what is on disk. Undo brings the draft back.
    pub(super) fn discard(&mut self, path: &str) {
        let Some(draft) = self.project.drafts.remove(path) else { return };
        let revision =
            Revision { path: path.to_owned(), before: Some(draft.text), after: self.project.read_saved(path).ok() };
        let description = format!("discard changes to {}", file_name(path));
        self.undo.push(Step { description, revisions: vec![revision], is_typed: true });
        self.take_in_edits();
    }

    /// Marks the drafts whose files have changed, and drops those that the disk has caught up with.
    pub(super) fn find_conflicts(&mut self) {
        let mut drafts = std::mem::take(&mut self.project.drafts);
        drafts.retain(|path, draft| {
            let saved = self.project.read_saved(path).ok();
            let is_needed = saved.as_ref() != Some(&draft.text);
            draft.trouble.take_if(|trouble| matches!(trouble, Trouble::Conflict(_)));
            if saved != draft.base {
                draft.trouble = Some(Trouble::Conflict(saved));
            }
            is_needed
        });
        self.project.drafts = drafts;
    }
}
