//! The project's checks, run one after another as their files change.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::order::{Report, Wanted};
use super::{Check, Outcome, Task, Verdict};
use crate::documents::{Documents, FileKind, Tone, file_stem};
use crate::session::Log;

type Verdicts = Result<Vec<Verdict>, String>;

#[derive(Default)]
pub struct Checking {
    /// `None` until someone says.
    pub is_watching: Option<bool>,
    /// Each with the version of the check that gave it. The library makes a new one at each change.
    results: BTreeMap<String, (Arc<Check>, Verdicts)>,
    asked_for: BTreeSet<String>,
    running: Option<Arc<Check>>,
    task: Task<Vec<Verdict>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckStatus {
    /// It, or a file that it needs, has a mistake.
    Broken,
    /// Not since its files last changed.
    NotRun,
    Running,
    Passed,
    Failed,
}

impl Checking {
    pub(super) fn is_busy(&self) -> bool {
        self.task.crew().is_some()
    }

    /// From the last time that it ran.
    pub fn verdicts(&self, path: &str) -> Option<&Verdicts> {
        self.results.get(path).map(|(_, verdicts)| verdicts)
    }

    fn status(&self, check: &Arc<Check>) -> CheckStatus {
        match self.results.get(&check.path).filter(|(ran, _)| Arc::ptr_eq(ran, check)) {
            _ if self.running.as_ref().is_some_and(|running| Arc::ptr_eq(running, check)) => CheckStatus::Running,
            None => CheckStatus::NotRun,
            Some(_) if self.asked_for.contains(&check.path) => CheckStatus::NotRun,
            Some((_, Err(_))) => CheckStatus::Broken,
            Some((_, Ok(verdicts))) if verdicts.iter().all(is_pass) => CheckStatus::Passed,
            Some(_) => CheckStatus::Failed,
        }
    }
}

fn is_pass(verdict: &Verdict) -> bool {
    matches!(verdict.outcome, Outcome::Passed)
}

fn has_failure(verdicts: &Verdicts) -> bool {
    !verdicts.iter().flatten().all(is_pass)
}

impl Checking {
    pub fn status_of(&self, documents: &Documents, path: &str) -> CheckStatus {
        Check::in_library(documents.library(), path).map_or(CheckStatus::Broken, |check| self.status(&check))
    }

    pub(crate) fn ask_for(&mut self, path: &str) {
        self.asked_for.insert(path.to_owned());
    }

    pub(super) fn tend(&mut self, documents: &Documents, log: &mut Log) {
        let library = documents.library();
        let is_current =
            |check: &Arc<Check>| Check::in_library(library, &check.path).is_some_and(|now| Arc::ptr_eq(&now, check));
        if self.running.take_if(|check| !is_current(check)).is_some() {
            self.task = Task::default();
        }
        self.task.collect(|it| if let Report::Verdicts(verdicts) = it { Some(verdicts) } else { None });
        if let Some((verdicts, check)) = self.task.result.take().and_then(|it| Some((it, self.running.take()?))) {
            if let Some(failed) = verdicts.iter().flatten().find(|verdict| !is_pass(verdict)) {
                log.say(Tone::Warning, format!("The check {} fails: {}", file_stem(&check.path), failed.name));
            } else if verdicts.is_ok() && self.verdicts(&check.path).is_some_and(has_failure) {
                log.say(Tone::Good, format!("The check {} passes again", file_stem(&check.path)));
            }
            self.results.insert(check.path.clone(), (check, verdicts));
        }
        let is_wanted = |check: &Arc<Check>| {
            self.asked_for.contains(&check.path)
                || self.is_watching == Some(true) && self.status(check) == CheckStatus::NotRun
        };
        let mut checks = library.files(FileKind::Check).filter_map(|(path, _)| Check::in_library(library, path));
        let Some(check) = checks.find(is_wanted).filter(|_| !self.is_busy()) else { return };
        self.asked_for.remove(&check.path);
        self.running = Some(check.clone());
        self.task = Task::start(Wanted::Check(check.path.clone()), documents);
    }
}
