//! One step of a batch of bots: which stages run, for whom, and what becomes of their outputs.

mod actions;
mod bots;
mod choice;
mod decision;
mod decode;
mod memory;
mod minds;
mod movement;
mod natives;
mod picks;
mod sources;
mod surroundings;
mod tracer;

pub(crate) use bots::Bots;
pub(crate) use tracer::{StageTrace, Tracer};

use self::minds::Minds;
use self::picks::Picker;
use self::surroundings::Surroundings;
use crate::clock::{Moment, NEVER, Nanos};
use crate::luck::{mix, unit};
use crate::program::{Cell, CellId, Out, Program, StageId, Timer};
use crate::tape::{Machine, Sink};
use crate::world::{Binding, Mark, Row, Shared};
use crate::{Event, Notice, NoticeKind};

/// Working space that is kept only to save allocating it again.
#[derive(Default)]
pub(crate) struct Scratch {
    machine: Machine,
    /// For each cell, the bots that have it up to date.
    fresh: Vec<Bots>,
    picker: Picker,
    standings: Vec<u64>,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// What bots do to the shared world, held back until all have stepped.
#[derive(Default)]
pub(crate) struct Outbox {
    pub notices: Vec<Notice>,
    pub shouts: Vec<Event>,
    pub marks: Vec<Mark>,
}

impl Outbox {
    #[cfg(feature = "parallel")]
    pub fn joined(mut self, other: Self) -> Self {
        self.notices.extend(other.notices);
        self.shouts.extend(other.shouts);
        self.marks.extend(other.marks);
        self
    }
}

pub(crate) struct Batch<'a> {
    program: &'a Program,
    pub around: Surroundings<'a>,
    machine: &'a mut Machine,
    fresh: &'a mut Vec<Bots>,
    picker: &'a mut Picker,
    outbox: &'a mut Outbox,
    /// Set when a batch of one is being explained.
    pub tracer: Option<&'a mut Tracer>,
}

impl<'a> Batch<'a> {
    pub fn new(
        shared: &'a Shared,
        binding: &'a Binding,
        moment: Moment,
        rows: &'a [Row],
        (slots, clocks): (&'a mut [f32], &'a mut [Nanos]),
        scratch: &'a mut Scratch,
        outbox: &'a mut Outbox,
    ) -> Self {
        let (program, Scratch { machine, fresh, picker, standings }) = (&*binding.program, scratch);
        let around =
            Surroundings::new(shared, binding, moment, rows, Minds::new(&program.layout, slots, clocks), standings);
        Self { program, around, machine, fresh, picker, outbox, tracer: None }
    }

    pub fn step(&mut self) {
        let all = Bots::first(self.around.rows.len());
        self.mark_all_stale();
        all.iter().for_each(|bot| self.program.clear_one_step_flags(self.around.minds.slots_mut(bot)));
        self.begin_memories(all);
        let due = self.due_to_decide(all);
        for memory in self.program.memories.iter().filter(|memory| memory.is_declared) {
            self.ensure(memory.cell, all);
        }
        self.decide(all, due);
        self.travel(all);
        self.act(all);
        self.mark_layers(all);
    }

    fn mark_all_stale(&mut self) {
        self.fresh.clear();
        self.fresh.resize(self.program.cells.len(), Bots::default());
    }

    pub fn is_fresh(&self, cell: CellId, bot: u8) -> bool {
        self.fresh[cell].contains(bot)
    }

    /// After a change of state or of a memory, so that nothing reads a value from before it.
    fn mark_stale(&mut self, bots: Bots) {
        for (cell, fresh) in self.program.cells.iter().zip(self.fresh.iter_mut()) {
            if !matches!(cell, Cell::Memory(_)) {
                *fresh = *fresh - bots;
            }
        }
    }

    fn ensure(&mut self, cell: CellId, bots: Bots) {
        let stale = bots - self.fresh[cell];
        if stale.is_empty() {
            return;
        }
        self.fresh[cell] = self.fresh[cell] | stale;
        match &self.program.cells[cell] {
            Cell::Value(stage) => self.run(*stage, stale),
            Cell::Sense(plan) => self.sense(plan, stale),
            Cell::Memory(index) => self.update_memory(*index, stale),
        }
    }

    fn ensure_needs(&mut self, stage: StageId, bots: Bots) {
        for &cell in &self.program.stages[stage].needs {
            self.ensure(cell, bots);
        }
    }

    /// Its outputs can be read until the next stage runs.
    fn run(&mut self, stage: StageId, bots: Bots) {
        self.run_into(stage, bots, &mut ());
    }

    pub fn run_into(&mut self, id: StageId, bots: Bots, sink: &mut dyn Sink) {
        let stage = &self.program.stages[id];
        self.ensure_needs(id, bots);
        self.trace(id, bots);
        self.around.over_budget = Bots::default();
        self.around.cut_short = Bots::default();
        self.machine.run(&stage.tape, bots.iter(), &mut self.around, sink);
        for &(slot, out) in &stage.stores {
            for (bot, &value) in bots.iter().zip(self.machine.output(&stage.tape, out)) {
                self.around.minds[(bot, slot)] = value;
            }
        }
        for (out, subject) in &stage.faults {
            let column = self.machine.output(&stage.tape, *out);
            if column.iter().fold(false, |any, &is_bad| any | (is_bad > 0.0)) {
                self.notify(bots.selected(column), NoticeKind::NonFinite, subject);
            }
        }
        self.notify(self.around.over_budget, NoticeKind::OverBudget, &stage.subject);
    }

    fn output(&self, stage: StageId, out: Out) -> &[f32] {
        self.machine.output(&self.program.stages[stage].tape, out)
    }

    fn outputs<const N: usize>(&self, stage: StageId, first: Out, lane: usize) -> [f32; N] {
        std::array::from_fn(|index| self.output(stage, first + index)[lane])
    }

    fn notify(&mut self, bots: Bots, kind: NoticeKind, subject: &std::sync::Arc<str>) {
        let notice = |bot| Notice { bot: Some(self.around.id(bot)), kind, subject: subject.clone() };
        self.outbox.notices.extend(bots.iter().map(notice));
    }

    /// Sets the next deadline of each of `restarted`, from a stage that has just run for `ran`.
    fn restart(&mut self, timer: &Timer, stage: StageId, ran: Bots, restarted: Bots) {
        let moment = self.around.moment;
        for (lane, bot) in ran.iter().enumerate().filter(|&(_, bot)| restarted.contains(bot)) {
            let (mut period, deadline) =
                (self.output(stage, timer.period)[lane], self.around.minds.clock(bot, timer.deadline));
            if let Some(key) = timer.stagger.filter(|_| deadline == NEVER) {
                period *= 1.0 - unit(mix(self.around.luck(bot), key));
            }
            self.around.minds.set_clock(bot, timer.deadline, moment.next_deadline(deadline, period));
        }
    }

    /// For each entry of [`Program::moves`] in use, the bots that are in that state.
    fn by_state(&self, bots: Bots) -> Vec<(usize, Bots)> {
        let mut sets = vec![Bots::default(); self.program.moves.len()];
        if let [only] = &mut sets[..] {
            *only = bots;
        } else {
            bots.iter().for_each(|bot| sets[self.around.minds.state(bot).map_or(0, |state| state + 1)].insert(bot));
        }
        sets.into_iter().enumerate().filter(|(_, bots)| !bots.is_empty()).collect()
    }
}
