//! Starting sweeps, comparisons, tournaments and tuning from the window, and taking in their results.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::order::{Order, Report, Wanted};
use super::{Axis, Lab, Pick, Recipe, Table, is_sheet};
use crate::documents::{Documents, Tone};
use crate::platform::{Crew, Job, saving};
use crate::session::Log;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Experiment {
    Sweep(Vec<Axis>),
    /// Two behaviours, and the kinds that are to run them.
    Compare([String; 2], Vec<String>),
    /// By a statistic that each behaviour has.
    FreeForAll(String),
    League(Vec<String>),
    Tune {
        picks: Vec<Pick>,
        statistic: String,
        target: f64,
        tries: usize,
    },
}

/// A job, and what came of the last one.
pub struct Task<T> {
    job: Option<Job<Order>>,
    pub result: Option<Result<T, String>>,
}

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self { job: None, result: None }
    }
}

impl<T> Task<T> {
    pub(super) fn start(wanted: Wanted, documents: &Documents) -> Self {
        Self { job: Some(wanted.start(documents)), result: None }
    }

    pub fn crew(&self) -> Option<&Crew> {
        self.job.as_ref().map(Job::crew)
    }

    /// `take` sees each report, and gives the result if that is one.
    pub(super) fn collect(&mut self, mut take: impl FnMut(Report) -> Option<T>) {
        let result = &mut self.result;
        if let Some(Err(cause)) = Job::collect(&mut self.job, |it| *result = take(it).map(Ok).or(result.take())) {
            self.result = Some(Err(cause));
        }
        self.job.take_if(|_| self.result.is_some());
    }
}

impl Lab {
    pub(super) fn cancel(&mut self) {
        (self.sweep.job, self.comparison.job, self.tournament.job, self.tuning.job) = (None, None, None, None);
        (self.correcting.task.job, self.audit.job) = (None, None);
    }

    pub(super) fn collect(&mut self) {
        self.comparison.collect(|it| if let Report::Comparison(seat, all) = it { Some((seat, all)) } else { None });
        self.tournament.collect(|it| if let Report::Standings(standings) = it { Some(standings) } else { None });
        self.tuning.collect(|it| if let Report::Proposal(proposal) = it { Some(proposal) } else { None });
        self.audit.collect(|it| if let Report::Audit(audit) = it { Some(*audit) } else { None });
        let outcome = Job::collect(&mut self.sweep.job, |report| {
            self.table_revision += 1;
            match (report, &mut self.table) {
                (Report::Table(table), slot) => *slot = Some(table),
                (Report::Row(row), Some(table)) => table.rows.push(row),
                _ => {}
            }
        });
        self.sweep.result = outcome.or(self.sweep.result.take());
    }

    pub(crate) fn show_table(&mut self, opened: Result<Table, String>) {
        self.table_revision += 1;
        self.tables_opened += u64::from(opened.is_ok());
        self.sweep = Task { job: None, result: Some(opened.map(|table| self.table = Some(table))) };
    }

    pub(super) fn start_experiment(
        &mut self,
        recipe: Recipe,
        seeds: u64,
        experiment: Experiment,
        documents: &Documents,
    ) {
        self.cancel();
        let earlier = self.table.clone().filter(|_| matches!(experiment, Experiment::Sweep(_))).map(Box::new);
        let wanted = Wanted::Experiment { recipe, seeds, experiment: experiment.clone(), earlier };
        match experiment {
            Experiment::Sweep(_) => self.sweep = Task::start(wanted, documents),
            Experiment::Compare(..) => self.comparison = Task::start(wanted, documents),
            Experiment::FreeForAll(_) | Experiment::League(_) => self.tournament = Task::start(wanted, documents),
            Experiment::Tune { .. } => self.tuning = Task::start(wanted, documents),
        }
    }

    pub(super) fn save_sweep(&mut self, path: &Path, log: &mut Log) {
        let Some(table) = &self.table else { return };
        let path = if is_sheet(path) { path.to_owned() } else { path.with_added_extension("csv") };
        match saving::replace(&path, saving::Kind::Sweep, table.to_csv().as_bytes()) {
            Ok(()) => log.say(Tone::Good, format!("Saved {}", path.display())),
            Err(cause) => log.say(Tone::Warning, format!("Cannot save {}: {cause}", path.display())),
        }
    }
}
