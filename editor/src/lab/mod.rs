//! Evidence about behaviours: checks, statistics, sweeps, comparisons, tournaments, tuning, fits and audits.
//!
//! Each is plain work for a [`Crew`]. The command line waits for it, and the [`Lab`] of a
//! workbench runs it on other threads.

mod audit;
mod bots;
mod check;
mod checking;
mod compare;
mod correcting;
mod estimate;
mod experiments;
mod fit;
mod measure;
mod moment;
mod order;
mod paths;
mod runs;
mod stage;
mod statistics;
mod survey;
mod sweep;
mod tournament;
mod trial;
mod tuning;

use std::path::PathBuf;

pub use audit::{Audit, Mark, Trouble, USUAL_PLACES};
pub use check::{Cases, Check, Failure, Outcome, Verdict, new_analysis};
pub use checking::{CheckStatus, Checking};
pub use compare::{Comparison, Contrast, Finding};
pub use correcting::{Correcting, examples};
pub use estimate::{Estimate, rounded};
pub use experiments::{Experiment, Task};
pub use fit::{Correction, Fit, Fitted, Freedom, NumberChange, Sway};
pub use measure::Measure;
pub use moment::Wish;
#[cfg(target_family = "wasm")]
pub(crate) use order::Order;
pub(crate) use paths::portable;
pub use runs::local_recipe;
pub use survey::{Footprints, MapGrid, Survey, walls_of};
pub use sweep::{Axis, Cell, Row, Shard, Sweep, Table, is_sheet, parse_range, preset_at};
pub use tournament::{Standing, Tournament};
pub use trial::{MAX_SECONDS, MAX_SEEDS, Recipe, Refusal, Trial, full_name, is_made_up, params_of};
pub use tuning::{Adjustment, Pick, Proposal, Tuning};

use web_time::Instant;

use crate::documents::{Documents, FileKind, Tone};
use crate::platform::Crew;
use crate::session::Session;

/// What a person asks of the lab.
#[derive(Clone, Debug, PartialEq)]
pub enum LabCommand {
    /// Whether to run each check whose files have changed since it last ran.
    WatchChecks(bool),
    RunChecks,
    /// Shows where an expectation of a check failed.
    OpenFailure {
        check: String,
        expectation: usize,
    },
    /// Saves the playhead's moment as a check of the selected bot.
    SaveMoment(Wish),
    /// Searches for numbers that make the examples pass, but for those at these paths.
    Fit(Freedom, std::collections::BTreeSet<String>),
    /// Sends a kind of bot all over an arena.
    Audit {
        arena: String,
        kind: String,
    },
    /// Shows the trip that left one of the audit's marks.
    OpenMark(usize),
    /// Puts away what a fit or an audit has found.
    DismissFit,
    DismissAudit,
    /// Goes through the timeline, with these measures.
    Survey(Vec<String>),
    Start(Recipe, u64, Experiment),
    /// Stops the experiment that is under way. A sweep keeps its rows, and starting it again resumes.
    Cancel,
    /// The CSV files of a sweep's shards, or folders of them.
    OpenSweep(Vec<PathBuf>),
    SaveSweep(PathBuf),
    /// Plays one row of the sweep.
    OpenRun {
        settings: Vec<f32>,
        seed: u64,
    },
}

#[derive(Default)]
pub struct Lab {
    pub checking: Checking,
    pub survey: Option<Result<Survey, String>>,
    surveying: Option<runs::Surveying>,
    /// It fills up as the sweep runs.
    pub table: Option<Table>,
    /// Changes whenever the table does.
    pub table_revision: u64,
    /// Changes whenever one is opened from files.
    pub tables_opened: u64,
    pub sweep: Task<()>,
    /// With the kinds that were in the seat.
    pub comparison: Task<(Vec<String>, Vec<Contrast>)>,
    pub tournament: Task<Vec<Standing>>,
    pub tuning: Task<Proposal>,
    pub correcting: Correcting,
    pub audit: Task<Audit>,
}

impl Lab {
    /// The crew of the experiment that is under way. There is one at a time.
    pub fn crew(&self) -> Option<&Crew> {
        let experiment = self.sweep.crew().or(self.comparison.crew()).or(self.tournament.crew()).or(self.tuning.crew());
        experiment.or(self.correcting.task.crew()).or(self.audit.crew())
    }

    /// Whether other threads are at work, so that there will be news.
    pub fn is_busy(&self) -> bool {
        self.crew().is_some() || self.checking.is_busy()
    }

    pub(crate) fn apply(&mut self, command: LabCommand, session: &mut Session, documents: &mut Documents) {
        match command {
            LabCommand::WatchChecks(is_on) => self.checking.is_watching = Some(is_on),
            LabCommand::RunChecks => {
                documents.library().files(FileKind::Check).for_each(|(path, _)| self.checking.ask_for(path))
            }
            LabCommand::OpenFailure { check, expectation } => {
                self.open_failure(&check, expectation, session, documents)
            }
            LabCommand::SaveMoment(wish) => match moment::write(session, documents, &wish) {
                Ok(path) => {
                    documents.list(&path);
                    self.correcting = Correcting::default();
                    self.checking.ask_for(&path);
                    session.log.say(Tone::Good, format!("Saved {path}"));
                }
                Err(cause) => session.log.say(Tone::Warning, format!("Cannot make a check of this: {cause}")),
            },
            LabCommand::Fit(freedom, left_out) => self.correcting.start(freedom, &left_out, session, documents),
            LabCommand::Audit { arena, kind } => {
                self.audit = Task::start(order::Wanted::Audit { arena, kind }, documents)
            }
            LabCommand::OpenMark(mark) => self.open_mark(mark, session, documents),
            LabCommand::DismissFit => self.correcting = Correcting::default(),
            LabCommand::DismissAudit => self.audit = Task::default(),
            LabCommand::Survey(measures) => self.start_survey(&measures, session),
            LabCommand::Start(recipe, seeds, experiment) => self.start_experiment(recipe, seeds, experiment, documents),
            LabCommand::Cancel => self.cancel(),
            LabCommand::OpenSweep(paths) => self.show_table(Table::open(&paths)),
            LabCommand::SaveSweep(path) => self.save_sweep(&path, &mut session.log),
            LabCommand::OpenRun { settings, seed } => match self.open_run(&settings, seed, session, documents) {
                Ok((tone, message)) => session.log.say(tone, message),
                Err(cause) => session.log.say(Tone::Warning, format!("Cannot show that run: {cause}")),
            },
        }
    }

    /// True if there is more to do on this thread.
    pub(crate) fn work(&mut self, session: &mut Session, documents: &Documents, deadline: Instant) -> bool {
        self.collect();
        self.checking.tend(documents, &mut session.log);
        self.correcting.work(session, deadline) | self.survey_on(session, deadline)
    }
}
