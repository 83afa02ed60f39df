//! What the workbench has to tell a person.

use tropism::{Notice, NoticeKind};

use crate::documents::{Tone, file_name};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// Counts up from 1, so that a repeat can be told from the message before it.
    pub number: u64,
    pub tone: Tone,
    pub text: String,
}

#[derive(Default)]
pub struct Log {
    latest: Option<Message>,
    notices: Vec<Notice>,
    reloads: u64,
    warnings: Vec<String>,
    /// The one of `warnings` that is about the project, and so outlasts a run.
    of_project: Option<String>,
}

impl Log {
    pub fn latest(&self) -> Option<&Message> {
        self.latest.as_ref()
    }

    /// What the runtime has complained of since the last reload or restart, each thing once.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// How many times saved files have been swapped into a running game.
    pub fn reloads(&self) -> u64 {
        self.reloads
    }

    /// What is wrong with the project or the recording that is open.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(crate) fn warn_once(&mut self, text: String) {
        if !self.warnings.contains(&text) {
            self.warnings.push(text);
        }
    }

    pub(crate) fn warn_of_project(&mut self, text: Option<String>) {
        self.warnings.retain(|warning| Some(warning) != self.of_project.as_ref());
        self.warnings.extend(text.clone());
        self.of_project = text;
    }

    pub(crate) fn forget_warnings(&mut self) {
        self.warnings = self.of_project.iter().cloned().collect();
    }

    pub fn say(&mut self, tone: Tone, text: String) {
        self.latest = Some(Message { number: self.latest.as_ref().map_or(1, |last| last.number + 1), tone, text });
    }

    pub(crate) fn reloaded(&mut self, paths: &[String]) {
        let what = match paths {
            [path] => file_name(path).to_owned(),
            _ => format!("{} files", paths.len()),
        };
        self.say(Tone::Good, format!("Reloaded {what}"));
        self.reloads += 1;
        self.forget_notices();
    }

    pub(crate) fn forget_notices(&mut self) {
        self.notices.clear();
    }

    pub(crate) fn take_notices(&mut self, notices: &[Notice]) {
        for notice in notices {
            if self.notices.iter().all(|known| (known.kind, &known.subject) != (notice.kind, &notice.subject)) {
                let tone = if notice.kind == NoticeKind::StateRemoved { Tone::Plain } else { Tone::Warning };
                self.say(tone, notice.to_string());
                self.notices.push(notice.clone());
            }
        }
    }
}
