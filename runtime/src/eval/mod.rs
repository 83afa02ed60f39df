//! One step of a batch of bots: which stages run, for whom, and what becomes of their outputs.

mod actions;
mod avoidance;
mod bots;
mod choice;
mod decision;
mod decode;
mod inquiring;
mod joint;
mod journeys;
mod memory;
mod movement;
mod natives;
mod outbox;
mod phases;
mod picks;
mod profiler;
mod scratch;
mod sightings;
mod slots;
mod sources;
mod surroundings;
mod tracer;
mod troupe;
mod visits;

pub(crate) use bots::Bots;
pub(crate) use outbox::{GivenOrder, Outbox};
pub(crate) use profiler::{Part, Profiler};
pub(crate) use scratch::{Scratch, ScratchSlot};
pub(crate) use tracer::{StageTrace, Tracer};
pub(crate) use troupe::{is_small, step_small_groups};

use self::picks::Picker;
use self::scratch::{Progress, Tools};
use self::slots::BatchSlots;
use self::surroundings::Surroundings;
use crate::clock::{Moment, NEVER};
use crate::graph::Slot;
use crate::hashing::{mix, unit};
use crate::program::{Cell, CellId, Need, Out, Program, StageId, Timer};
use crate::store::{Binding, Entities, Page, Row, Shared};
use crate::tape::{IN_ORDER, Lanes, Machine, Sink, Tape};
use crate::{Notice, NoticeKind};

static NO_TAPE: Tape = Tape::EMPTY;

/// The bots of a batch.
struct Seats<'a> {
    binding: &'a Binding,
    rows: &'a [Row],
    page: &'a mut Page,
    /// For each, a number that no other in its troupe has.
    numbers: &'a [u8],
}

pub(crate) struct Batch<'a> {
    program: &'a Program,
    pub around: Surroundings<'a>,
    machine: &'a mut Machine,
    spare_machine: &'a mut Machine,
    /// The one that ran last.
    tape: &'a Tape,
    progress: &'a mut Progress,
    picker: &'a mut Option<Box<Picker>>,
    states: &'a mut [Vec<Bots>; 2],
    crowding: &'a mut avoidance::Crowding,
    outbox: &'a mut Outbox,
    /// Set when a batch of one is being explained.
    pub tracer: Option<&'a mut Tracer>,
    pub profiler: Option<&'a mut dyn profiler::Stopwatch>,
}

impl<'a> Batch<'a> {
    pub fn new(
        shared: &'a Shared,
        binding: &'a Binding,
        moment: Moment,
        rows: &'a [Row],
        page: &'a mut Page,
        scratch: &'a mut Scratch,
        outbox: &'a mut Outbox,
    ) -> Self {
        let (Scratch { tools, progress, .. }, count) = (scratch, rows.len());
        progress.begin(shared, binding, page, count);
        let seats = Seats { binding, rows, page, numbers: &IN_ORDER };
        let mut batch = Self::among_others(shared, moment, seats, tools, progress, outbox);
        batch.around.is_alone = true;
        batch
    }

    /// Whoever makes these must have the searches forgotten before the world changes.
    #[inline(always)]
    fn among_others(
        shared: &'a Shared,
        moment: Moment,
        seats: Seats<'a>,
        Tools { machine, spare_machine, picker, searches, states, crowding }: &'a mut Tools,
        progress: &'a mut Progress,
        outbox: &'a mut Outbox,
    ) -> Self {
        Self {
            program: &seats.binding.program,
            tape: &NO_TAPE,
            around: Surroundings::new(shared, moment, seats, searches),
            machine,
            spare_machine,
            progress,
            picker,
            states,
            crowding,
            outbox,
            tracer: None,
            profiler: None,
        }
    }

    /// The points at which fields are to be sampled.
    pub fn probe(&mut self, points: &'a [[f32; 2]]) {
        self.around.probes = points;
        self.progress.is_unusual |= !Entities::are_near(points.as_flattened());
    }

    fn mark_all_stale(&mut self) {
        self.progress.unsure.clear();
        self.progress.fresh.clear();
        self.progress.fresh.resize(self.program.cells.len(), Bots::default());
    }

    pub fn is_fresh(&self, cell: CellId, bot: u8) -> bool {
        self.progress.fresh[cell].contains(bot)
    }

    /// After a change of state or of a memory, so that nothing reads a value from before it.
    fn mark_stale(&mut self, bots: Bots) {
        for (cell, fresh) in self.program.cells.iter().zip(self.progress.fresh.iter_mut()) {
            if !matches!(cell, Cell::Memory(_) | Cell::Journey(_)) {
                *fresh = *fresh - bots;
            }
        }
    }

    fn ensure(&mut self, cell: CellId, bots: Bots) {
        let stale = bots - self.progress.fresh[cell];
        if stale.is_empty() {
            return;
        }
        self.progress.fresh[cell] = self.progress.fresh[cell] | stale;
        self.around.unsure = Bots::default();
        match &self.program.cells[cell] {
            Cell::Value(stage) => self.run(*stage, stale),
            Cell::Sense(plan) => self.sense(plan, stale),
            Cell::Memory(index) => self.update_memory(*index, stale),
            Cell::Journey(index) => self.follow(*index, stale),
        }
        if !(self.around.unsure.is_empty() && self.progress.unsure.is_empty()) {
            self.progress.unsure.resize(self.progress.fresh.len(), Bots::default());
            self.progress.unsure[cell] = (self.progress.unsure[cell] - stale) | (self.around.unsure & stale);
        }
    }

    /// Gives those for whom something that it needs was worked out without an answer from the game.
    fn ensure_needs(&mut self, stage: StageId, bots: Bots) -> Bots {
        let mut unsure = Bots::default();
        for need @ Need { cell, .. } in &self.program.stages[stage].needs {
            let wanting = self.wanting(need, bots);
            self.ensure(*cell, wanting);
            if wanting.is_empty() && self.tracer.is_some() {
                self.show_anyway(*cell);
            }
            unsure = unsure | self.progress.unsure.get(*cell).map_or(Bots::default(), |&lacking| lacking & wanting);
        }
        unsure
    }

    fn wanting(&mut self, Need { cell, guard }: &Need, bots: Bots) -> Bots {
        match guard {
            Some(guard) if !((bots - self.progress.fresh[*cell]).is_empty() && self.progress.unsure.is_empty()) => {
                self.machine.run(guard, bots.bits(), &mut self.around, &mut ());
                bots.selected(self.machine.output(guard, 0))
            }
            _ => bots,
        }
    }

    /// Its outputs can be read until the next stage runs.
    fn run(&mut self, stage: StageId, bots: Bots) {
        self.run_into(stage, bots, &mut ());
    }

    pub fn run_into(&mut self, id: StageId, bots: Bots, sink: &mut dyn Sink) {
        let unsure = self.ensure_needs(id, bots);
        self.execute(id, bots, unsure, sink);
    }

    /// Follows [`Batch::ensure_needs`].
    fn execute(&mut self, id: StageId, bots: Bots, unsure: Bots, sink: &mut dyn Sink) {
        let stage = &self.program.stages[id];
        self.trace(id, bots);
        let (start, asked) =
            (self.profiler.as_mut().map(|profiler| profiler.now()), self.around.searches.inquiries.len());
        if !self.progress.is_unusual {
            self.run_tape(stage.quick_tape(&self.program.graph, &self.program.mutes), bots, unsure, sink);
        }
        if self.progress.is_unusual || self.output(stage.outputs.len()).any_positive(self.machine.count()) {
            sink.start_again();
            self.around.searches.inquiries.truncate(asked);
            self.run_tape(stage.careful_tape(&self.program.graph), bots, unsure, sink);
            for (out, (_, subject)) in (stage.outputs.len()..).zip(&stage.faults) {
                self.notify(bots.selected(self.output(out)), NoticeKind::NonFinite, subject);
            }
        }
        if let Some(start) = start {
            self.book(id, bots, start);
        }
        if !stage.stores.is_empty() {
            self.around.kept.store(bots, self.machine, self.tape, &stage.stores);
        }
        if !self.around.over_budget.is_empty() {
            self.notify(self.around.over_budget, NoticeKind::OverBudget, &stage.subject);
        }
    }

    fn run_tape(&mut self, tape: &'a Tape, bots: Bots, unsure: Bots, sink: &mut dyn Sink) {
        (self.around.over_budget, self.around.cut_short, self.around.unsure) =
            (Bots::default(), Bots::default(), unsure & bots);
        self.machine.run(tape, bots.bits(), &mut self.around, sink);
        self.tape = tape;
    }

    /// Of the stage that ran last.
    fn output(&self, out: Out) -> &Lanes {
        self.machine.output(self.tape, out)
    }

    fn outputs<const N: usize>(&self, first: Out, lane: usize) -> [f32; N] {
        std::array::from_fn(|index| self.output(first + index).get(lane))
    }

    fn notify(&mut self, bots: Bots, kind: NoticeKind, subject: &std::sync::Arc<str>) {
        let notice = |bot| Notice { bot: Some(self.around.id(bot)), kind, subject: subject.clone() };
        self.outbox.notices.extend(bots.iter().map(notice));
    }

    /// Sets the next deadline of each of `restarted`, from a stage that has just run for `ran`.
    fn restart(&mut self, timer: &Timer, ran: Bots, restarted: Bots) {
        let moment = self.around.moment;
        for (lane, bot) in ran.iter().enumerate().filter(|&(_, bot)| restarted.contains(bot)) {
            let (mut period, deadline) =
                (self.output(timer.period).get(lane), self.around.kept.clock(bot, timer.deadline));
            if let Some(key) = timer.stagger.filter(|_| deadline == NEVER) {
                period *= 1.0 - unit(mix(self.around.luck(bot), key));
            }
            self.around.kept.set_clock(bot, timer.deadline, moment.next_deadline(deadline, period));
        }
    }

    /// Takes out of `rest` some that all have one state in this slot. States that no bot is in cost nothing.
    fn next_state(&self, slot: Slot, rest: &mut Bots) -> Option<(Option<usize>, Bots)> {
        let number = self.around.kept[(rest.iter().next()?, slot)];
        let bots = *rest & self.around.kept.with(slot, number);
        *rest = *rest - bots;
        Some(((number as usize).checked_sub(1), bots))
    }

    fn in_state(&self, index: usize) -> Bots {
        self.around.kept.with(self.program.levels[self.program.states[index].level].state, index as f32 + 1.0)
    }
}
