//! Changing a project's files: edits, drags, unsaved text and undo.

mod drafts;
mod dragging;
mod new_files;
mod recovery;
mod starter;
mod undo;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use tropism::{Behaviour, Files, Problems, Severity};
use tropism_sandbox::Arena;

pub use drafts::{Draft, Trouble};
pub use starter::{project_beside, write_for_map, write_samples, write_starter};
pub use undo::Undo;

use super::syntax::Lineage;
use super::{Edit, FileKind, Rewrite, Tone, Workbench, file_name, stage};
use undo::{Revision, Step};

type Texts = BTreeMap<String, String>;

#[derive(Default)]
pub(super) struct Editing {
    undo: Undo,
    drag: Option<dragging::Drag>,
    /// By path, for as long as no text changes.
    lineages: RefCell<BTreeMap<String, Option<Arc<Lineage>>>>,
    recovery: Option<recovery::Recovery>,
    shown: Option<Shown>,
    /// The text that each file was last given here.
    pub(super) last_put: Texts,
    /// The text that each file was last given by another program, during the open what-if.
    pub(super) from_outside: Texts,
}

/// The latest request to see a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shown {
    /// Counts up from 1, so that a repeat can be told from the request before it.
    pub number: u64,
    pub path: String,
    pub line: Option<u32>,
}

/// What a person does to files, besides making a whole [`Edit`].
#[derive(Clone, Debug, PartialEq)]
pub enum FileCommand {
    /// Tries an edit in the running game. It replaces the last one dragged, and nothing is written.
    Drag(Edit),
    /// Makes the edit that was last dragged, as one step.
    Release,
    CancelDrag,
    /// The text editor now holds this text, with plain line ends.
    Type {
        path: String,
        text: String,
    },
    SaveAll,
    /// Writes unsaved text over a file that has changed on disk.
    KeepMine(String),
    /// Drops a file's unsaved text.
    Discard(String),
    Undo,
    Redo,
}

impl Workbench {
    pub(super) fn apply_to_files(&mut self, command: FileCommand) {
        match command {
            FileCommand::Drag(edit) => self.drag(edit),
            FileCommand::Release => self.end_drag(true),
            FileCommand::CancelDrag => self.end_drag(false),
            FileCommand::Type { path, text } => self.type_text(&path, &text),
            FileCommand::SaveAll => self.save_all(),
            FileCommand::KeepMine(path) => self.keep_mine(&path),
            FileCommand::Discard(path) => self.discard(&path),
            FileCommand::Undo => self.step_through_history(true),
            FileCommand::Redo => self.step_through_history(false),
        }
    }

    pub fn undo(&self) -> &Undo {
        &self.editing.undo
    }

    /// For when paths come to mean other files.
    pub(super) fn forget_undo(&mut self) {
        (self.editing.undo, self.editing.drag) = Default::default();
    }

    pub fn is_dragging(&self) -> bool {
        self.editing.drag.is_some()
    }

    pub fn shown(&self) -> Option<&Shown> {
        self.editing.shown.as_ref()
    }

    /// A file's text as it stands in the editor, saved or not.
    pub fn text(&self, path: &str) -> Option<&str> {
        let dragged = self.editing.drag.as_ref().and_then(|drag| drag.texts.get(path));
        dragged.or(self.draft(path).map(|draft| &draft.text)).map(String::as_str).or(self.library.text(path))
    }

    /// A file as it stands in the editor, with all that it extends. `None` if one does not parse.
    pub fn lineage(&self, path: &str) -> Option<Arc<Lineage>> {
        let load = || Lineage::load(self, path).map(Arc::new);
        self.editing.lineages.borrow_mut().entry(path.to_owned()).or_insert_with(load).clone()
    }

    pub(super) fn forget_lineages(&mut self) {
        self.editing.lineages.get_mut().clear();
    }

    /// The bare stage is not: it is made afresh for its behaviour.
    pub fn is_editable(&self, path: &str) -> bool {
        path != stage::PATH
    }

    /// The texts that an edit would give, or why it cannot be made. It may not break a file that loads.
    pub fn try_edit(&self, edit: &Edit) -> Result<Texts, String> {
        let paths: Vec<String> = self.library.all().map(|(path, _)| path.to_owned()).collect();
        let mut rewrite = Rewrite::new(&self.project, &paths);
        rewrite.apply(edit)?;
        let texts = rewrite.texts();
        if !texts.keys().all(|path| self.is_editable(path)) {
            return Err("the bare stage is not a file; make an arena with File > New arena".to_owned());
        }
        if matches!(edit, Edit::SetParam { .. } | Edit::Replace { .. }) {
            return Ok(texts);
        }
        let readers =
            self.library.all().filter(|(_, file)| !file.is_broken() && texts.keys().any(|path| file.reads(path)));
        let mut affected: Vec<_> = readers.map(|(path, file)| (path, file.kind)).collect();
        affected.sort_by_key(|&(_, kind)| kind == FileKind::Arena);
        for (path, kind) in affected {
            let problems = match kind {
                FileKind::Arena => Arena::load(&rewrite, path).err(),
                // A check is there to object to a change, not to prevent it.
                FileKind::Check => None,
                FileKind::Behaviour => Behaviour::load_from(&rewrite, path).err(),
            };
            problems.map_or(Ok(()), |problems| Err(objection(&problems)))?;
        }
        Ok(texts)
    }

    pub(super) fn make_edit(&mut self, edit: &Edit) {
        let description = edit.description();
        let texts = self.try_edit(edit);
        let revision = |(path, text): (String, String)| Revision {
            before: self.project.read(&path).ok(),
            after: Some(text),
            path,
        };
        let revisions: Vec<Revision> = texts.clone().unwrap_or_default().into_iter().map(revision).collect();
        revisions.iter().for_each(|it| self.put(&it.path, it.after.clone(), false));
        self.take_in_edits();
        if let Err(reason) = texts {
            self.log.say(Tone::Warning, format!("Cannot {description}: {reason}"));
        } else if !revisions.is_empty() {
            let names: Vec<&str> = revisions.iter().map(|it| file_name(&it.path)).collect();
            let place = if names.len() > 3 { format!("{} files", names.len()) } else { names.join(", ") };
            self.log.say(Tone::Good, format!("{place}: {description}"));
            self.editing.undo.push(Step { description, revisions, is_typed: false });
        }
    }

    /// Undoes or redoes one step. Changes made elsewhere since then are kept, or else it is refused.
    fn step_through_history(&mut self, is_undo: bool) {
        self.end_drag(true);
        self.editing.undo.end_typing();
        let Undo { done, undone, .. } = &mut self.editing.undo;
        let Some(step) = (if is_undo { done.pop() } else { undone.pop() }) else { return };
        let target = |revision: &Revision| {
            let (from, to) =
                if is_undo { (&revision.after, &revision.before) } else { (&revision.before, &revision.after) };
            match (from, to, self.project.read(&revision.path).ok()) {
                (_, _, now) if now == *from || now == *to => Some(to.clone()),
                (Some(from), Some(to), Some(now)) => merged(from, to, &now).map(Some),
                _ => None,
            }
            .ok_or_else(|| file_name(&revision.path).to_owned())
        };
        let targets: Result<Vec<_>, _> = step.revisions.iter().map(target).collect();
        let (tone, message) = match targets {
            Ok(texts) => {
                step.revisions.iter().zip(texts).for_each(|(it, text)| self.put(&it.path, text, step.is_typed));
                let message = format!("{}: {}", if is_undo { "Undone" } else { "Redone" }, step.description);
                let Undo { done, undone, .. } = &mut self.editing.undo;
                (if is_undo { undone } else { done }).push(step);
                (Tone::Plain, message)
            }
            Err(file) => (
                Tone::Warning,
                format!("Skipped \"{}\": that part of {file} has since been changed elsewhere", step.description),
            ),
        };
        self.take_in_edits();
        self.log.say(tone, message);
    }

    pub(super) fn show(&mut self, path: String, line: Option<u32>) {
        self.editing.shown = Some(Shown { number: self.shown().map_or(1, |last| last.number + 1), path, line });
    }

    fn take_in_edits(&mut self) {
        self.read_files();
        self.reload();
    }
}

impl Files for Workbench {
    fn read(&self, path: &str) -> io::Result<String> {
        self.text(path).map(str::to_owned).ok_or(io::ErrorKind::NotFound.into())
    }
}

/// Both sets of changes to `base`, unless they change the same line.
fn merged(base: &str, ours: &str, theirs: &str) -> Option<String> {
    // With a line between them, changes to neighbouring lines do not count as a conflict.
    let [base, ours, theirs] = [base, ours, theirs].map(|text| text.replace('\n', "\n\0\n"));
    diffy::merge(&base, &ours, &theirs).ok().map(|text| text.replace("\0\n", ""))
}

fn objection(problems: &Problems) -> String {
    let error = problems.iter().find(|problem| problem.severity == Severity::Error);
    error.map_or_else(String::new, |it| {
        format!("in {}, line {}, {}", file_name(&it.place.file), it.place.line, it.message)
    })
}
