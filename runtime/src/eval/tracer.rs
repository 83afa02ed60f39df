//! For a bot that is being explained, each stage also runs a tape of all that is worth showing.

use rustc_hash::FxHashMap;

use super::{Batch, Bots};
use crate::graph::NodeId;
use crate::program::{Cell, CellId, SensePlan, StageId, slot};
use crate::tape::{Emitted, Sink};
use crate::trace::{Avoidance, Reason};

/// The most candidates or samples that are kept of one source.
const MAX_SHOWN: usize = 512;

/// A search for the nearest shows at least this many rivals.
const NEAREST_SHOWN: usize = 8;

#[derive(Default)]
pub(crate) struct Tracer {
    pub stages: FxHashMap<StageId, StageTrace>,
    /// For each level that decided.
    pub reasons: FxHashMap<usize, Reason>,
    /// The groups of actions that their states allowed to fire.
    pub in_season: Vec<usize>,
    pub avoidance: Option<Avoidance>,
}

#[derive(Default)]
pub(crate) struct StageTrace {
    /// One for each of the stage's watched nodes.
    pub values: Vec<f32>,
    /// For each emitting node, the values of each time that it ran.
    pub emitted: FxHashMap<NodeId, Vec<Vec<f32>>>,
}

impl Sink for StageTrace {
    fn start_again(&mut self) {
        self.emitted.clear();
    }

    fn take(&mut self, emitted: &Emitted) {
        let rows = self.emitted.entry(emitted.node).or_default();
        let room = MAX_SHOWN - rows.len();
        rows.extend(emitted.lanes().take(room).map(|(lane, _)| emitted.values(lane).collect()));
    }
}

impl Batch<'_> {
    pub(super) fn trace(&mut self, id: StageId, bots: Bots) {
        let Some(tracer) = &mut self.tracer else { return };
        let stage = &self.program.stages[id];
        let tape = stage.traced_tape(&self.program.graph);
        let mut trace = StageTrace::default();
        (self.around.least_reach, self.around.is_tracing) = (NEAREST_SHOWN, true);
        self.machine.run(tape, bots.bits(), &mut self.around, &mut trace);
        (self.around.least_reach, self.around.is_tracing) = (1, false);
        trace.values = (0..stage.watched.len()).map(|out| self.machine.output(tape, out).get(0)).collect();
        tracer.stages.insert(id, trace);
    }

    /// An explanation shows what a branch would give, even if it is not taken. The step goes on as if it had not looked.
    pub(super) fn show_anyway(&mut self, cell: CellId) {
        let (fresh, unsure, asked) =
            (self.progress.fresh.clone(), self.progress.unsure.clone(), self.around.searches.inquiries.len());
        self.ensure(cell, Bots::first(1));
        (self.progress.fresh, self.progress.unsure) = (fresh, unsure);
        self.around.searches.inquiries.truncate(asked);
    }

    /// Traces a stage that the step did not run, without storing its results.
    pub fn observe(&mut self, id: StageId) {
        let is_traced = |batch: &Self| batch.tracer.as_ref().is_some_and(|tracer| tracer.stages.contains_key(&id));
        if !is_traced(self) {
            for &cell in &self.program.stages[id].watched_needs {
                self.ensure(cell, Bots::first(1));
            }
            self.trace(id, Bots::first(1));
        }
    }

    /// Runs a stage between steps, leaving memories, routes and held choices as they are.
    pub fn ask(&mut self, stage: StageId, outputs: usize) -> Vec<f32> {
        self.ask_into(stage, &mut ());
        (0..outputs).map(|out| self.output(out).get(0)).collect()
    }

    pub fn ask_into(&mut self, stage: StageId, sink: &mut dyn Sink) {
        let bot = Bots::first(1);
        self.mark_all_stale();
        self.around.kept[(0, slot::DT)] = self.around.moment.dt;
        for (cell, fresh) in self.program.cells.iter().zip(self.progress.fresh.iter_mut()) {
            if matches!(cell, Cell::Memory(_) | Cell::Journey(_) | Cell::Sense(SensePlan { hold: Some(_), .. })) {
                *fresh = bot;
            }
        }
        self.run_into(stage, bot, sink);
    }

    pub fn bring_up_to_date(&mut self, cell: usize) {
        self.ensure(cell, Bots::first(1));
    }
}
