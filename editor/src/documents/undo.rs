use std::time::Duration;

use web_time::Instant;

const MAX_STEPS: usize = 500;
/// Typing that pauses for longer starts a new step.
const PAUSE: Duration = Duration::from_millis(1000);

/// One file's text on either side of a step. `None` is no file.
pub(super) struct Revision {
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

pub(super) struct Step {
    pub description: String,
    pub revisions: Vec<Revision>,
    /// Whether it changes the unsaved text only, and leaves saving to the person.
    pub is_typed: bool,
}

/// What can be undone and redone, across all files.
#[derive(Default)]
pub struct Undo {
    pub(super) done: Vec<Step>,
    pub(super) undone: Vec<Step>,
    typed_at: Option<Instant>,
}

impl Undo {
    pub fn next_undo(&self) -> Option<&str> {
        self.done.last().map(|step| step.description.as_str())
    }

    pub fn next_redo(&self) -> Option<&str> {
        self.undone.last().map(|step| step.description.as_str())
    }

    pub(super) fn push(&mut self, step: Step) {
        self.undone.clear();
        self.done.push(step);
        self.done.drain(..self.done.len().saturating_sub(MAX_STEPS));
        self.end_typing();
    }

    pub(super) fn push_typing(&mut self, description: String, typed: Revision) {
        let is_going_on = self.typed_at.is_some_and(|at| at.elapsed() < PAUSE);
        let last = self.done.last_mut().filter(|_| is_going_on).and_then(|step| step.revisions.first_mut());
        match last.filter(|last| last.path == typed.path && last.after == typed.before) {
            Some(last) => last.after = typed.after,
            None => self.push(Step { description, revisions: vec![typed], is_typed: true }),
        }
        self.typed_at = Some(Instant::now());
    }

    pub(super) fn end_typing(&mut self) {
        self.typed_at = None;
    }
}
