//! Reads traces and a bot's row into the public [`trace`](crate::trace) types.

use super::Inspector;
use crate::Value;
use crate::clock::{Moment, NEVER};
use crate::eval::{StageTrace, Tracer};
use crate::graph::{Clock, NodeId, Slot};
use crate::program::{MemoryPlan, Note, Program, StageId, Stamp, Typed, slot};
use crate::store::{Inquiry, Mind, Row, Shared};
use crate::trace::{Asked, Explanation, Formula, Memory};

pub(super) struct Reader<'a> {
    inspector: &'a Inspector<'a>,
    pub shared: &'a Shared,
    pub program: &'a Program,
    pub row: Row,
    pub moment: Moment,
    pub before: &'a Mind,
    pub after: &'a Mind,
    pub tracer: &'a Tracer,
    pub was_read: &'a [bool],
}

impl<'a> Reader<'a> {
    pub fn new(inspector: &'a Inspector) -> Self {
        let Inspector { world, binding, row, moment, before, after, tracer, was_read, .. } = inspector;
        Self {
            inspector,
            shared: &world.shared,
            program: &binding.program,
            row: *row,
            moment: *moment,
            before,
            after,
            tracer,
            was_read,
        }
    }

    pub fn explanation(&self) -> Explanation {
        let program = self.program;
        let moving = &program.moves[self.slot(slot::STATE) as usize];
        let params = self.inspector.behaviour.params().iter().zip(&program.params);
        let (declared, of_terms) = program.memories.iter().partition::<Vec<_>, _>(|memory| memory.is_declared);
        let in_use = of_terms.into_iter().filter(|memory| self.was_read[memory.cell]);
        Explanation {
            id: self.shared.entities.ids[self.row as usize],
            tick: self.moment.tick,
            position: self.shared.entities.position(self.row).to_array(),
            heading: self.pair(slot::HEADING),
            velocity: self.pair(slot::VELOCITY),
            facing: self.pair(slot::FACING),
            destination: (self.slot(slot::DESTINATION) != 0.0).then(|| self.pair(slot::DESTINATION + 1)),
            pedals: moving.pedals.map(|first| self.pair(first)),
            params: params.map(|(param, &slot)| (param.name.clone(), self.slot(slot))).collect(),
            values: program.values.iter().map(|value| self.formula(value.stage, &value.note)).collect(),
            memory: declared.into_iter().chain(in_use).map(|memory| self.memory(memory)).collect(),
            senses: program.senses.iter().map(|sense| self.sense(sense)).collect(),
            decision: (!program.levels[0].states.is_empty()).then(|| self.decision(0)),
            levels: (1..program.levels.len()).map(|level| self.decision(level)).collect(),
            orders: self.orders(),
            steering: self.steering(moving),
            motion: self.formulas(moving.stage, &moving.notes),
            avoidance: self.tracer.avoidance.clone(),
            actions: (0..program.action_groups.len()).flat_map(|group| self.actions(group)).collect(),
            notices: self.inspector.outbox.notices.clone(),
            questions: self.inspector.outbox.inquiries.iter().map(|inquiry| self.asked(inquiry)).collect(),
            awaits_answers: !self.inspector.outbox.waiting.is_empty(),
        }
    }

    fn asked(&self, &Inquiry { question, known, .. }: &Inquiry) -> Asked {
        let asker = self.shared.answers.asker(question.bot);
        Asked { question, is_open: known.zip(asker).map(|(index, asker)| asker.known[index as usize].is_open) }
    }

    fn memory(&self, plan: &MemoryPlan) -> Memory {
        let rule = plan.rule.as_ref();
        Memory {
            name: plan.name.clone(),
            place: plan.span.place(),
            value: self.stored(&plan.store.shape, plan.store.slot),
            set_at: self.tick_of(plan.store.set),
            forgotten_in: plan.lifetime.and_then(|(_, expiry)| self.time_until(expiry)),
            next_in: rule.and_then(|rule| self.time_until(rule.timer.as_ref()?.deadline)),
            rule: rule.map(|rule| self.formulas(rule.stage, &rule.notes)).unwrap_or_default(),
            is_declared: plan.is_declared,
        }
    }

    pub fn slot(&self, slot: Slot) -> f32 {
        self.after.slots[slot as usize]
    }

    pub fn pair(&self, first: Slot) -> [f32; 2] {
        [self.slot(first), self.slot(first + 1)]
    }

    pub fn stored(&self, shape: &Typed, first: Slot) -> Value {
        self.shared.decode(self.program, shape.kind, &self.after.slots[first as usize..])
    }

    pub fn tick_of(&self, stamp: Stamp) -> Option<u64> {
        let tick = self.after.clocks[stamp.0 as usize + 1];
        (tick != NEVER).then_some(tick as u64)
    }

    /// `None` if the clock is not running.
    pub fn time_until(&self, clock: Clock) -> Option<f32> {
        let deadline = self.after.clocks[clock as usize];
        (deadline != NEVER).then(|| self.moment.until(deadline))
    }

    pub fn trace(&self, stage: StageId) -> Option<&'a StageTrace> {
        self.tracer.stages.get(&stage)
    }

    /// Zero if the stage did not watch it.
    pub fn number(&self, stage: StageId, node: NodeId) -> f32 {
        let watched = || Some(self.trace(stage)?.values[self.program.stages[stage].watched.binary_search(&node).ok()?]);
        self.program.graph.as_constant(node).or_else(watched).unwrap_or(0.0)
    }

    pub fn decode(&self, value: &Typed, number: impl Fn(NodeId) -> f32) -> Value {
        let numbers: Vec<f32> = std::iter::once(value.present).chain(value.parts.iter().copied()).map(number).collect();
        self.shared.decode(self.program, value.kind, &numbers)
    }

    pub fn value(&self, stage: StageId, value: &Typed) -> Value {
        self.decode(value, |node| self.number(stage, node))
    }

    pub fn formula(&self, stage: StageId, note: &Note) -> Formula {
        Formula {
            name: note.name.clone(),
            text: note.span.text().to_owned(),
            place: note.span.place(),
            value: self.value(stage, &note.value),
            parts: self.formulas(stage, &note.parts),
            refers_to: note.refers_to.as_ref().map(|it| it.0),
            definition: note.refers_to.as_ref().map(|it| it.1.clone()),
        }
    }

    pub fn formulas(&self, stage: StageId, notes: &[Note]) -> Vec<Formula> {
        notes.iter().map(|note| self.formula(stage, note)).collect()
    }
}
