//! Edits that act on the running game while they are dragged, and are written on release.

use tropism::{Behaviour, Files};
use tropism_sandbox::Arena;

use super::Workbench;
use crate::documents::{Edit, Rewrite, Texts};
use crate::session::Change;

impl Workbench {
    pub(super) fn drag(&mut self, edit: Edit) {
        let Some(running) = self.session.running_files() else { return };
        if self.documents.drag().is_some_and(|(last, _)| *last == edit) {
            return;
        }
        let mut rewrite = Rewrite::new(self.documents.project(), &[]);
        let texts = rewrite.apply(&edit).map(|()| rewrite.texts()).unwrap_or_default();
        if let Edit::SetParam { file, name, value } = &edit
            && running.sources().all(|(path, _)| path != file)
        {
            // Far cheaper to run and to record than a reload.
            self.override_param(file, name, Some(*value));
        } else {
            // Dragging back to where it began has to undo what the drag has done so far.
            let earlier = self.documents.drag().into_iter().flat_map(|(_, texts)| texts.keys());
            let undone = earlier.filter_map(|path| Some((path.clone(), self.documents.project().read(path).ok()?)));
            let Some(arena) = with_texts(running, undone.chain(texts.clone()).collect()) else { return };
            self.change(Change::Arena(arena));
        }
        self.documents.set_drag(Some((edit, texts)));
    }

    pub(super) fn end_drag(&mut self, is_kept: bool) {
        let Some(edit) = self.documents.set_drag(None) else { return };
        if is_kept {
            self.documents.make_edit(&edit)
        } else {
            self.documents.take_in_edits()
        }
        self.pass_on_news();
        if let Edit::SetParam { file, name, .. } = &edit {
            self.override_param(file, name, None);
        }
    }

    /// In each running behaviour that would get the param's value from `file`.
    fn override_param(&mut self, file: &str, name: &str, value: Option<f32>) {
        let is_reached = |behaviour: &&Behaviour| {
            let writer = behaviour.params().iter().find(|param| param.name == name).map(|param| &param.place.file);
            let mut from_file_up = behaviour.sources().skip_while(|(path, _)| *path != file);
            writer.is_some_and(|writer| from_file_up.any(|(path, _)| path == writer || name.contains('.')))
        };
        let reached = self.session.running_files().into_iter().flat_map(Arena::behaviours).filter(is_reached);
        for behaviour in reached.map(|it| it.path().to_owned()).collect::<Vec<_>>() {
            self.change(Change::Param { behaviour, name: name.to_owned(), value });
        }
    }
}

/// The running arena with some of its files replaced. Only what reads them is compiled again.
fn with_texts(running: &Arena, texts: Texts) -> Option<Arena> {
    let is_changed = |(path, _): (&str, &str)| texts.contains_key(path);
    let mut files: Texts = running.all_sources().map(|(path, text)| (path.to_owned(), text.to_owned())).collect();
    files.extend(texts.clone());
    if running.sources().any(is_changed) {
        return Arena::load(&files, running.path()).ok();
    }
    let mut arena = running.clone();
    for behaviour in running.behaviours().iter().filter(|it| it.sources().any(is_changed)) {
        arena.replace_behaviour(&Behaviour::load_from(&files, behaviour.path()).ok()?);
    }
    Some(arena)
}
