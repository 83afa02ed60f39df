//! Evidence about behaviours: checks, statistics, sweeps, comparisons, tournaments and tuning.
//!
//! Each is plain work for a [`Crew`]. The command line waits for it, and the [`Lab`] of a
//! workbench runs it on other threads.

mod bots;
mod check;
mod checking;
mod compare;
mod estimate;
mod experiments;
mod job;
mod measure;
mod moment;
mod paths;
mod stage;
mod statistics;
mod survey;
mod sweep;
mod tournament;
mod trial;
mod tuning;
mod visiting;

use std::path::PathBuf;
use std::time::Instant;

pub use check::{Cases, Check, Failure, Outcome, Verdict};
pub use checking::{CheckStatus, Checking};
pub use compare::{Comparison, Contrast, Finding};
pub use estimate::{Estimate, rounded};
pub use experiments::{Experiment, Task};
pub use job::{Crew, Job};
pub use measure::Measure;
pub(crate) use paths::portable;
pub use stage::Spot;
pub use survey::{Footprints, MapGrid, Survey};
pub use sweep::{Axis, Cell, Row, Shard, Sweep, Table, is_sheet, parse_range};
pub use tournament::{Standing, Tournament};
pub use trial::{MAX_SECONDS, MAX_SEEDS, Recipe, Refusal, Trial, is_made_up};
pub use tuning::{Adjustment, Pick, Proposal, Tuning};

use super::Workbench;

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
    /// Saves the playhead's moment as a check that the selected bot soon makes this formula true.
    SaveMoment {
        name: String,
        formula: String,
    },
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
    surveying: Option<visiting::Surveying>,
    /// It fills up as the sweep runs.
    pub table: Option<Table>,
    /// Changes whenever the table does.
    pub table_revision: u64,
    /// Changes whenever one is opened from files.
    pub tables_opened: u64,
    arriving: Option<std::sync::mpsc::Receiver<experiments::Arrival>>,
    pub sweep: Task<()>,
    /// With the kinds that were in the seat.
    pub comparison: Task<(Vec<String>, Vec<Contrast>)>,
    pub tournament: Task<Vec<Standing>>,
    pub tuning: Task<Proposal>,
    /// Where to go once the recording that has been opened is read that far.
    pub(super) spot: Option<Spot>,
}

impl Lab {
    /// The crew of the experiment that is under way. There is one at a time.
    pub fn crew(&self) -> Option<&Crew> {
        self.sweep.crew().or(self.comparison.crew()).or(self.tournament.crew()).or(self.tuning.crew())
    }

    /// Whether other threads are at work, so that [`Workbench::work`] will have news.
    pub fn is_busy(&self) -> bool {
        self.crew().is_some() || self.checking.is_busy()
    }

    /// The tick at which the recording that has just been opened asks to be shown.
    pub fn opening_tick(&self) -> Option<u64> {
        self.spot.map(|spot| spot.tick)
    }
}

impl Workbench {
    pub fn lab(&self) -> &Lab {
        &self.lab
    }

    pub(super) fn apply_to_lab(&mut self, command: LabCommand) {
        match command {
            LabCommand::WatchChecks(is_on) => self.lab.checking.is_watching = Some(is_on),
            LabCommand::RunChecks => self.run_all_checks(),
            LabCommand::OpenFailure { check, expectation } => self.open_failure(&check, expectation),
            LabCommand::SaveMoment { name, formula } => self.save_moment(&name, &formula),
            LabCommand::Survey(measures) => self.start_survey(&measures),
            LabCommand::Start(recipe, seeds, experiment) => self.start_experiment(recipe, seeds, experiment),
            LabCommand::Cancel => self.lab.cancel(),
            LabCommand::OpenSweep(paths) => self.lab.show_table(Table::open(&paths)),
            LabCommand::SaveSweep(path) => self.save_sweep(&path),
            LabCommand::OpenRun { settings, seed } => self.open_run(&settings, seed),
        }
    }

    /// True if there is more to do on this thread.
    pub(super) fn work_in_lab(&mut self, deadline: Instant) -> bool {
        self.lab.collect();
        self.tend_checks();
        self.visit_spot();
        self.survey_on(deadline)
    }
}
