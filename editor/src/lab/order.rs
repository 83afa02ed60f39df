//! The lab's jobs, as the window asks for them and as they answer.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::trial::first_error;
use super::{
    Audit, Check, Comparison, Contrast, Experiment, Fit, Fitted, Proposal, Recipe, Row, Shard, Standing, Sweep, Table,
    Tournament, Trial, Tuning, USUAL_PLACES, Verdict,
};
use crate::documents::{Documents, Texts};
use crate::platform::job::Work;
use crate::platform::{Crew, Job};

/// Even loading is left to the job, which has its own copy of the files as they are now.
#[derive(Serialize, Deserialize)]
pub(crate) struct Order {
    files: Texts,
    /// Where the recordings are that checks start from, by the check's path.
    moments: BTreeMap<String, PathBuf>,
    wanted: Wanted,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Wanted {
    Check(String),
    /// A sweep need not run again what is in the `earlier` one.
    Experiment {
        recipe: Recipe,
        seeds: u64,
        experiment: Experiment,
        earlier: Option<Box<Table>>,
    },
    Fit(Fit),
    Audit {
        arena: String,
        kind: String,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Report {
    Verdicts(Vec<Verdict>),
    Table(Table),
    /// One more for the table.
    Row(Row),
    /// With the kinds that were in the seat.
    Comparison(Vec<String>, Vec<Contrast>),
    Standings(Vec<Standing>),
    Proposal(Proposal),
    Fitted(Fitted),
    Audit(Box<Audit>),
}

impl Wanted {
    pub fn start(self, documents: &Documents) -> Job<Order> {
        let library = documents.library();
        let files = library.paths_read().filter_map(|path| Some((path.to_owned(), library.text(path)?.to_owned())));
        let checks = match &self {
            Self::Check(path) => std::slice::from_ref(path),
            Self::Fit(fit) => &fit.checks,
            Self::Experiment { .. } | Self::Audit { .. } => &[],
        };
        let locate = |path: &String| Some((path.clone(), documents.project().locate(library.check(path)?.moment()?)?));
        Job::start(Order { files: files.collect(), moments: checks.iter().filter_map(locate).collect(), wanted: self })
    }
}

impl Work for Order {
    type Report = Report;

    fn reads(&self) -> Vec<PathBuf> {
        self.moments.values().cloned().collect()
    }

    fn run(self, crew: &Crew, report: &(dyn Fn(Report) + Sync)) -> Result<(), String> {
        let (files, locate) = (&self.files, |check: &Check| self.moments.get(&check.path).cloned());
        report(match self.wanted {
            Wanted::Check(path) => {
                let ready = Check::load(files, &path).and_then(|check| check.ready(locate(&check)));
                Report::Verdicts(ready.map_err(|it| first_error(&it))?.run(crew)?)
            }
            Wanted::Fit(fit) => Report::Fitted(fit.run(files, &locate, crew)?),
            Wanted::Audit { arena, kind } => {
                Report::Audit(Box::new(Audit::run(files, &arena, Some(&kind), USUAL_PLACES, crew)?))
            }
            Wanted::Experiment { recipe, seeds, experiment, earlier } => match experiment {
                Experiment::Sweep(axes) => {
                    let sweep = Sweep::new(Trial::load(files, &recipe)?, &axes, seeds, Shard::WHOLE)?;
                    let done = earlier.map(|table| sweep.reusable(&table)).unwrap_or_default();
                    report(Report::Table(Table { rows: done.clone(), ..sweep.blank() }));
                    Report::Table(sweep.run(done, crew, |row| report(Report::Row(row.clone())))?)
                }
                Experiment::Compare([first, second], seat) => {
                    let comparison = Comparison::new(files, &recipe, [&first, &second], &seat, seeds)?;
                    Report::Comparison(comparison.seat.clone(), comparison.run(crew)?)
                }
                Experiment::FreeForAll(by) => {
                    Report::Standings(Tournament::free_for_all(Trial::load(files, &recipe)?, &by, seeds)?.run(crew)?)
                }
                Experiment::League(entrants) => {
                    Report::Standings(Tournament::league(files, &recipe, &entrants, seeds)?.run(crew)?)
                }
                Experiment::Tune { picks, statistic, target, tries } => {
                    let tuning = Tuning::new(Trial::load(files, &recipe)?, &picks, (&statistic, target), seeds, tries);
                    Report::Proposal(tuning?.run(crew)?)
                }
            },
        });
        Ok(())
    }
}
