//! The project's checks, run one after another as their files change.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::trial::first_error;
use super::{Check, Job, Outcome, Verdict};
use crate::workbench::{FileKind, Tone, Workbench, file_stem};

type Verdicts = Result<Vec<Verdict>, String>;

#[derive(Default)]
pub struct Checking {
    /// `None` until someone says.
    pub is_watching: Option<bool>,
    /// Each with the version of the check that gave it. The library makes a new one at each change.
    results: BTreeMap<String, (Arc<Check>, Verdicts)>,
    asked_for: BTreeSet<String>,
    running: Option<Arc<Check>>,
    job: Option<Job<Vec<Verdict>>>,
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
        self.job.is_some()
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

impl Workbench {
    pub fn check_status(&self, path: &str) -> CheckStatus {
        self.library.check(path).map_or(CheckStatus::Broken, |check| self.lab.checking.status(check))
    }

    pub(super) fn run_all_checks(&mut self) {
        self.lab.checking.asked_for = self.library.files(FileKind::Check).map(|(path, _)| path.to_owned()).collect();
    }

    pub(in crate::workbench) fn run_check(&mut self, path: &str) {
        self.lab.checking.asked_for.insert(path.to_owned());
    }

    pub(super) fn tend_checks(&mut self) {
        let (checking, library) = (&mut self.lab.checking, &self.library);
        let is_current = |check: &Arc<Check>| library.check(&check.path).is_some_and(|now| Arc::ptr_eq(now, check));
        if checking.running.take_if(|check| !is_current(check)).is_some() {
            checking.job = None;
        }
        if let Some((verdicts, check)) =
            Job::finish(&mut checking.job).and_then(|it| Some((it, checking.running.take()?)))
        {
            if let Some(failed) = verdicts.iter().flatten().find(|verdict| !is_pass(verdict)) {
                self.log.say(Tone::Warning, format!("The check {} fails: {}", file_stem(&check.path), failed.name));
            } else if verdicts.is_ok() && checking.verdicts(&check.path).is_some_and(has_failure) {
                self.log.say(Tone::Good, format!("The check {} passes again", file_stem(&check.path)));
            }
            checking.results.insert(check.path.clone(), (check, verdicts));
        }
        let is_wanted = |check: &&Arc<Check>| {
            checking.asked_for.contains(&check.path)
                || checking.is_watching == Some(true) && checking.status(check) == CheckStatus::NotRun
        };
        let mut checks = library.files(FileKind::Check).filter_map(|(path, _)| library.check(path));
        let Some(check) = checks.find(is_wanted).filter(|_| checking.job.is_none()).cloned() else { return };
        let recording = check.moment().and_then(|path| self.project.locate(path));
        checking.asked_for.remove(&check.path);
        checking.running = Some(check.clone());
        checking.job = Some(Job::start(move |crew| check.ready(recording).map_err(|it| first_error(&it))?.run(crew)));
    }
}
