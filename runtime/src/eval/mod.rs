//! One step of a batch of bots: which stages run, for whom, and what becomes of their outputs.

mod actions;
mod avoidance;
mod bots;
mod choice;
mod decision;
mod decode;
mod inquiring;
mod journeys;
mod memory;
mod movement;
mod natives;
mod picks;
mod profiler;
mod sightings;
mod slots;
mod sources;
mod surroundings;
mod tracer;
mod visits;

use std::sync::{Mutex, PoisonError};

pub(crate) use bots::Bots;
pub(crate) use profiler::{Part, Profiler};
pub(crate) use tracer::{StageTrace, Tracer};

use self::picks::Picker;
use self::slots::BatchSlots;
use self::surroundings::{Searches, Surroundings};
use crate::clock::{Moment, NEVER, Nanos};
use crate::graph::{Slot, lesser};
use crate::hashing::{mix, unit};
use crate::program::{Cell, CellId, Need, Out, Program, StageId, Timer, slot};
use crate::spare::Spare;
use crate::store::{Binding, Inquiry, Mark, Page, Row, Shared};
use crate::tape::{Lanes, Machine, Sink, Tape};
use crate::{Event, Notice, NoticeKind};

static NO_TAPE: Tape = Tape::EMPTY;

/// Working space that is kept only to save allocating it again.
#[derive(Default)]
pub(crate) struct Scratch {
    machine: Machine,
    spare_machine: Machine,
    /// For each cell, the bots that have it up to date.
    fresh: Vec<Bots>,
    /// For each cell, the bots that worked it out without an answer from the game. It is empty until one has.
    unsure: Vec<Bots>,
    picker: Option<Box<Picker>>,
    searches: Searches,
    /// For each state of a level: the bots for which it would interrupt, and those that are entering it.
    states: [Vec<Bots>; 2],
    visits: Vec<visits::Visit>,
    crowding: avoidance::Crowding,
}

/// Scratch that may be kept in something that threads share.
pub(crate) type ScratchSlot = Spare<Mutex<Scratch>>;

impl ScratchSlot {
    pub fn get(&mut self) -> &mut Scratch {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What bots do to the shared world, held back until all have stepped.
#[derive(Default)]
pub(crate) struct Outbox {
    pub notices: Vec<Notice>,
    pub shouts: Vec<Event>,
    pub marks: Vec<Mark>,
    pub orders: Vec<GivenOrder>,
    /// The giver and the errand of each order that has been carried out.
    pub errands_done: Vec<(f32, f32)>,
    pub inquiries: Vec<Inquiry>,
    /// The bots that put off a choice for want of an answer, and since when they have.
    pub waiting: Vec<(u64, Nanos)>,
    /// The names of past events, to write over.
    pub spare_names: Vec<String>,
}

/// An action has fired that gives an order.
pub(crate) struct GivenOrder {
    pub giver: u64,
    pub group: usize,
    pub to: Option<u64>,
    pub within: f32,
}

impl Outbox {
    #[cfg(feature = "parallel")]
    pub fn take_from(&mut self, other: &mut Self) {
        // Each name that it has used up is replaced.
        other.spare_names.extend(self.spare_names.drain(self.spare_names.len().saturating_sub(other.shouts.len())..));
        self.notices.append(&mut other.notices);
        self.shouts.append(&mut other.shouts);
        self.marks.append(&mut other.marks);
        self.orders.append(&mut other.orders);
        self.errands_done.append(&mut other.errands_done);
        self.inquiries.append(&mut other.inquiries);
        self.waiting.append(&mut other.waiting);
    }
}

pub(crate) struct Batch<'a> {
    program: &'a Program,
    pub around: Surroundings<'a>,
    machine: &'a mut Machine,
    spare_machine: &'a mut Machine,
    /// The one that ran last.
    tape: &'a Tape,
    has_mutes: bool,
    fresh: &'a mut Vec<Bots>,
    unsure: &'a mut Vec<Bots>,
    picker: &'a mut Option<Box<Picker>>,
    states: &'a mut [Vec<Bots>; 2],
    visits: &'a mut Vec<visits::Visit>,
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
        let (program, Scratch { machine, spare_machine, fresh, unsure, picker, searches, states, visits, crowding }) =
            (&*binding.program, scratch);

        let around = Surroundings::new(shared, binding, moment, rows, BatchSlots::new(page, rows.len()), searches);
        Self {
            program,
            tape: &NO_TAPE,
            has_mutes: program.mutes.iter().any(|&(_, slot)| !around.kept.whose(slot, |it| it != 0.0).is_empty()),
            around,
            machine,
            spare_machine,
            fresh,
            unsure,
            picker,
            states,
            visits,
            crowding,
            outbox,
            tracer: None,
            profiler: None,
        }
    }

    pub fn step(&mut self) {
        let all = self.wake();
        self.program.one_step_slots().for_each(|slot| self.around.kept.column_mut(slot).fill(0.0));
        self.mark_all_stale();
        if all.is_empty() {
            return;
        }
        self.begin_memories(all);
        let due = self.due_to_decide(0, all);
        for memory in self.program.memories.iter().filter(|memory| memory.is_declared) {
            self.ensure(memory.cell, all);
        }
        self.decide(all, due);
        self.travel(all);
        self.act(all);
        self.mark_layers(all);
        self.outbox.inquiries.append(self.around.inquiries);
    }

    /// The bots that think in this step. Those that do so less often take turns by id.
    fn wake(&mut self) -> Bots {
        let (all, around) = (Bots::first(self.around.rows.len()), &mut self.around);
        let (Moment { tick, dt, .. }, mut resting) = (around.moment, Bots::default());
        around.kept.column_mut(slot::DT).fill(dt);
        for bot in (around.kept.whose(slot::RESTS, |rests| rests > 0.0)
            | around.kept.whose(slot::RESTED, |rested| rested > 0.0))
        .iter()
        {
            let (turn, kept) = ((tick as u32).wrapping_add(mix(0, around.id(bot)) as u32), &mut around.kept);
            let (elapsed, rests) =
                (kept[(bot, slot::RESTED)] + dt, turn % (kept[(bot, slot::RESTS)] as u32).saturating_add(1) != 0);
            (kept[(bot, slot::DT)], kept[(bot, slot::RESTED)]) =
                (elapsed, if rests { lesser(elapsed, f32::MAX) } else { 0.0 });
            resting.insert_if(bot, rests);
        }
        all - resting
    }

    fn mark_all_stale(&mut self) {
        self.unsure.clear();
        self.fresh.clear();
        self.fresh.resize(self.program.cells.len(), Bots::default());
    }

    pub fn is_fresh(&self, cell: CellId, bot: u8) -> bool {
        self.fresh[cell].contains(bot)
    }

    /// After a change of state or of a memory, so that nothing reads a value from before it.
    fn mark_stale(&mut self, bots: Bots) {
        for (cell, fresh) in self.program.cells.iter().zip(self.fresh.iter_mut()) {
            if !matches!(cell, Cell::Memory(_) | Cell::Journey(_)) {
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
        self.around.unsure = Bots::default();
        match &self.program.cells[cell] {
            Cell::Value(stage) => self.run(*stage, stale),
            Cell::Sense(plan) => self.sense(plan, stale),
            Cell::Memory(index) => self.update_memory(*index, stale),
            Cell::Journey(index) => self.follow(*index, stale),
        }
        if !(self.around.unsure.is_empty() && self.unsure.is_empty()) {
            self.unsure.resize(self.fresh.len(), Bots::default());
            self.unsure[cell] = (self.unsure[cell] - stale) | (self.around.unsure & stale);
        }
    }

    /// Gives those for whom something that it needs was worked out without an answer from the game.
    fn ensure_needs(&mut self, stage: StageId, bots: Bots) -> Bots {
        let mut unsure = Bots::default();
        for Need { cell, guard } in &self.program.stages[stage].needs {
            let mut wanting = bots;
            if let Some(guard) =
                guard.as_ref().filter(|_| !((bots - self.fresh[*cell]).is_empty() && self.unsure.is_empty()))
            {
                self.machine.run(guard, bots.iter(), &mut self.around, &mut ());
                wanting = bots.selected(self.machine.output(guard, 0));
            }
            self.ensure(*cell, wanting);
            if wanting.is_empty() && self.tracer.is_some() {
                self.show_anyway(*cell);
            }
            unsure = unsure | self.unsure.get(*cell).map_or(Bots::default(), |&lacking| lacking & wanting);
        }
        unsure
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
        let (start, asked) = (self.profiler.as_mut().map(|profiler| profiler.now()), self.around.inquiries.len());
        if !self.has_mutes {
            self.run_tape(stage.quick_tape(&self.program.graph, &self.program.mutes), bots, unsure, sink);
        }
        if self.has_mutes || self.output(stage.outputs.len()).any_positive(self.machine.bots().len()) {
            sink.start_again();
            self.around.inquiries.truncate(asked);
            self.run_tape(stage.careful_tape(&self.program.graph), bots, unsure, sink);
            for (out, (_, subject)) in (stage.outputs.len()..).zip(&stage.faults) {
                self.notify(bots.selected(self.output(out)), NoticeKind::NonFinite, subject);
            }
        }
        if let Some(start) = start {
            self.book(id, bots, start);
        }
        let lanes = self.machine.bots();
        for &(slot, out) in &stage.stores {
            let (column, values) = (self.around.kept.column_mut(slot), self.machine.output(self.tape, out));
            if lanes.len() == column.len() {
                values.copy_to(column);
            } else {
                lanes.iter().enumerate().for_each(|(lane, &bot)| column[usize::from(bot)] = values.get(lane));
            }
        }
        if !self.around.over_budget.is_empty() {
            self.notify(self.around.over_budget, NoticeKind::OverBudget, &stage.subject);
        }
    }

    fn run_tape(&mut self, tape: &'a Tape, bots: Bots, unsure: Bots, sink: &mut dyn Sink) {
        (self.around.over_budget, self.around.cut_short, self.around.unsure) =
            (Bots::default(), Bots::default(), unsure & bots);
        self.machine.run(tape, bots.iter(), &mut self.around, sink);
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
        let bots = *rest & self.around.kept.whose(slot, |state| state == number);
        *rest = *rest - bots;
        Some(((number as usize).checked_sub(1), bots))
    }

    fn in_state(&self, index: usize) -> Bots {
        self.around
            .kept
            .whose(self.program.levels[self.program.states[index].level].state, |it| it == index as f32 + 1.0)
    }
}
