use std::collections::BTreeMap;

use super::{Batch, Bots};
use crate::program::StageId;
use crate::tape::Tape;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Stage(StageId),
    /// An entry of [`Program::moves`](crate::program::Program::moves), and one of its terms.
    Term(usize, usize),
}

/// What ran, for whom, and for how many seconds.
type Timing = (Part, Bots, f64);

/// Times the stages of one program.
pub(crate) struct Profiler<'c> {
    clock: &'c mut dyn FnMut() -> f64,
    pub timings: Vec<Timing>,
    term_tapes: BTreeMap<Part, Tape>,
}

/// Hides the clock's lifetime from a batch.
pub(crate) trait Stopwatch {
    fn now(&mut self) -> f64;
    fn parts(&mut self) -> (&mut Vec<Timing>, &mut BTreeMap<Part, Tape>);
}

impl<'c> Profiler<'c> {
    pub fn new(clock: &'c mut dyn FnMut() -> f64) -> Self {
        Self { clock, timings: Vec::new(), term_tapes: BTreeMap::new() }
    }
}

impl Stopwatch for Profiler<'_> {
    fn now(&mut self) -> f64 {
        (self.clock)()
    }

    fn parts(&mut self) -> (&mut Vec<Timing>, &mut BTreeMap<Part, Tape>) {
        (&mut self.timings, &mut self.term_tapes)
    }
}

impl Batch<'_> {
    /// Books the time since `start`. Steering terms share one tape, so each is timed on a tape of its
    /// own, and they divide the stage's time in those proportions.
    #[cold]
    pub(super) fn book(&mut self, stage: StageId, bots: Bots, start: f64) {
        let Some(profiler) = &mut self.profiler else { return };
        let seconds = profiler.now() - start;
        let steers =
            |plan: &crate::program::MovePlan| plan.commit.as_ref().map_or(plan.stage, |commit| commit.stage) == stage;
        let (mut timings, demands) = (Vec::new(), &self.program.stages[stage].demands);
        for (state, plan) in self.program.moves.iter().enumerate().filter(|(_, plan)| steers(plan)).take(1) {
            for (index, term) in plan.terms.iter().enumerate() {
                let part = Part::Term(state, index);
                let tape = profiler
                    .parts()
                    .1
                    .remove(&part)
                    .unwrap_or_else(|| Tape::cut(&self.program.graph, &term.note.value.nodes(), demands));
                // On a machine of its own, as the stage's outputs have yet to be read.
                let start = profiler.now();
                self.spare_machine.run(&tape, bots.bits(), &mut self.around, &mut ());
                timings.push((part, bots, profiler.now() - start));
                profiler.parts().1.insert(part, tape);
            }
        }
        let alone: f64 = timings.iter().map(|timing| timing.2).sum();
        if alone > seconds {
            timings.iter_mut().for_each(|timing| timing.2 *= seconds / alone);
        }
        timings.push((Part::Stage(stage), bots, if alone < seconds { seconds - alone } else { 0.0 }));
        profiler.parts().0.extend(timings);
    }
}
