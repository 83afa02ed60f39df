//! Making edits, and undoing them.

use std::io;
use std::sync::Arc;

use tropism::{Behaviour, Files, Problems, Severity};
use tropism_sandbox::Arena;

use super::syntax::Lineage;
use super::undo::{Revision, Step};
use super::{Documents, Edit, FileKind, Rewrite, Texts, Tone, Undo, file_name, stage};

/// What a person does to files, besides making a whole [`Edit`].
#[derive(Clone, Debug, PartialEq)]
pub enum FileCommand {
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

impl Documents {
    pub(crate) fn apply(&mut self, command: FileCommand) {
        match command {
            FileCommand::Type { path, text } => self.type_text(&path, &text),
            FileCommand::SaveAll => self.save_all(),
            FileCommand::KeepMine(path) => self.keep_mine(&path),
            FileCommand::Discard(path) => self.discard(&path),
            FileCommand::Undo => self.step_through_history(true),
            FileCommand::Redo => self.step_through_history(false),
        }
    }

    pub fn undo(&self) -> &Undo {
        &self.undo
    }

    /// A file's text as it stands in the editor, saved or not.
    pub fn text(&self, path: &str) -> Option<&str> {
        let dragged = self.drag.as_ref().and_then(|(_, texts)| texts.get(path));
        dragged
            .or(self.draft(path).map(|draft| &draft.text))
            .map(String::as_str)
            .or(self.library.text(path))
            .or(tropism::library::part(path))
    }

    /// A file as it stands in the editor, with all that it extends. `None` if one does not parse.
    pub fn lineage(&self, path: &str) -> Option<Arc<Lineage>> {
        let load = || Lineage::load(self, path).map(Arc::new);
        self.lineages.borrow_mut().entry(path.to_owned()).or_insert_with(load).clone()
    }

    /// The library is not, and nor is the bare stage, which is made afresh for its behaviour.
    pub fn is_editable(&self, path: &str) -> bool {
        path != stage::PATH && tropism::library::part(path).is_none()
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

    pub(crate) fn make_edit(&mut self, edit: &Edit) {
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
            self.news.say(Tone::Warning, format!("Cannot {description}: {reason}"));
        } else if !revisions.is_empty() {
            let names: Vec<&str> = revisions.iter().map(|it| file_name(&it.path)).collect();
            let place = if names.len() > 3 { format!("{} files", names.len()) } else { names.join(", ") };
            self.news.say(Tone::Good, format!("{place}: {description}"));
            self.undo.push(Step { description, revisions, is_typed: false });
        }
    }

    /// Undoes or redoes one step. Changes made elsewhere since then are kept, or else it is refused.
    fn step_through_history(&mut self, is_undo: bool) {
        self.undo.end_typing();
        let Undo { done, undone, .. } = &mut self.undo;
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
                let Undo { done, undone, .. } = &mut self.undo;
                (if is_undo { undone } else { done }).push(step);
                (Tone::Plain, message)
            }
            Err(file) => (
                Tone::Warning,
                format!("Skipped \"{}\": that part of {file} has since been changed elsewhere", step.description),
            ),
        };
        self.take_in_edits();
        self.news.say(tone, message);
    }
}

impl Files for Documents {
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
