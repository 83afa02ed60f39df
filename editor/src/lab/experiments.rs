//! Starting sweeps, comparisons, tournaments and tuning from the window, and taking in their results.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::mpsc;

use super::{Axis, Comparison, Lab, Pick, Recipe, Row, Shard, Sweep, Table, Tournament, Trial, Tuning, is_sheet};
use crate::documents::{Documents, Tone};
use crate::platform::{Crew, Job, saving};
use crate::session::Log;

#[derive(Clone, Debug, PartialEq)]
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
    job: Option<Job<T>>,
    pub result: Option<Result<T, String>>,
}

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self { job: None, result: None }
    }
}

impl<T: Send + 'static> Task<T> {
    pub(super) fn start(&mut self, work: impl FnOnce(&Crew) -> Result<T, String> + Send + 'static) {
        *self = Self { job: Some(Job::start(work)), result: None };
    }

    pub fn crew(&self) -> Option<&Crew> {
        self.job.as_ref().map(Job::crew)
    }

    pub(super) fn collect(&mut self) {
        self.result = Job::finish(&mut self.job).or(self.result.take());
    }
}

/// Even loading is left to the other thread, which has its own copy of the files as they are now.
pub(super) fn copy_of_files(documents: &Documents) -> BTreeMap<String, String> {
    let library = documents.library();
    library.paths_read().filter_map(|path| Some((path.to_owned(), library.text(path)?.to_owned()))).collect()
}

pub(super) enum Arrival {
    /// With the rows that need not run again.
    Table(Table),
    Row(Row),
}

impl Lab {
    pub(super) fn cancel(&mut self) {
        (self.sweep.job, self.comparison.job, self.tournament.job, self.tuning.job) = (None, None, None, None);
        (self.correcting.task.job, self.audit.job) = (None, None);
    }

    pub(super) fn collect(&mut self) {
        self.sweep.collect();
        self.comparison.collect();
        self.tournament.collect();
        self.tuning.collect();
        self.audit.collect();
        for arrival in self.arriving.iter().flat_map(mpsc::Receiver::try_iter) {
            self.table_revision += 1;
            match (arrival, &mut self.table) {
                (Arrival::Table(table), slot) => *slot = Some(table),
                (Arrival::Row(row), Some(table)) => table.rows.push(row),
                (Arrival::Row(_), None) => {}
            }
        }
    }

    pub(crate) fn show_table(&mut self, opened: Result<Table, String>) {
        (self.arriving, self.table_revision) = (None, self.table_revision + 1);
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
        let files = copy_of_files(documents);
        self.cancel();
        match experiment {
            Experiment::Sweep(axes) => {
                let ((sender, receiver), earlier) = (mpsc::channel(), self.table.clone());
                self.arriving = Some(receiver);
                self.sweep.start(move |crew| {
                    let sweep = Sweep::new(Trial::load(&files, &recipe)?, &axes, seeds, Shard::WHOLE)?;
                    let done = earlier.map(|table| sweep.reusable(&table)).unwrap_or_default();
                    sender.send(Arrival::Table(Table { rows: done.clone(), ..sweep.blank() })).ok();
                    let table = sweep.run(done, crew, |row| drop(sender.send(Arrival::Row(row.clone()))))?;
                    sender.send(Arrival::Table(table)).ok();
                    Ok(())
                });
            }
            Experiment::Compare([first, second], seat) => self.comparison.start(move |crew| {
                let comparison = Comparison::new(&files, &recipe, [&first, &second], &seat, seeds)?;
                Ok((comparison.seat.clone(), comparison.run(crew)?))
            }),
            Experiment::FreeForAll(by) => {
                self.tournament
                    .start(move |crew| Tournament::free_for_all(Trial::load(&files, &recipe)?, &by, seeds)?.run(crew));
            }
            Experiment::League(entrants) => {
                self.tournament.start(move |crew| Tournament::league(&files, &recipe, &entrants, seeds)?.run(crew));
            }
            Experiment::Tune { picks, statistic, target, tries } => self.tuning.start(move |crew| {
                Tuning::new(Trial::load(&files, &recipe)?, &picks, (&statistic, target), seeds, tries)?.run(crew)
            }),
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
