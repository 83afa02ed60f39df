//! Explanations: the next step, taken by a copy of one bot while everything is traced.

mod actions;
mod decision;
mod query;
mod reader;
mod senses;
mod steering;

pub use self::query::Query;
use self::reader::Reader;
use crate::clock::Moment;
use crate::eval::{Batch, Bots, Outbox, Scratch, Tracer};
use crate::graph::MAX_ITEMS;
use crate::program::slot;
use crate::store::{Binding, Inquiry, Mind, Row};
use crate::tape::{Emitted, Sink};
use crate::trace::{Explanation, FieldSamples};
use crate::world::check_param;
use crate::{Behaviour, Error, World, sorting};

/// One bot's view of the next step, for a tool to question. It changes nothing in the world.
pub struct Inspector<'w> {
    world: &'w World,
    behaviour: &'w Behaviour,
    binding: Binding,
    row: Row,
    moment: Moment,
    before: Mind,
    /// Once the step has been taken.
    after: Mind,
    scratch: Scratch,
    tracer: Tracer,
    /// For each cell, whether the step itself read it.
    was_read: Vec<bool>,
    outbox: Outbox,
}

impl World {
    /// Why a bot will do what it does in the next step of `dt` seconds, if nothing is written
    /// before then. It runs the same tapes as [`World::step`], on a copy of the bot.
    pub fn explain(&self, id: u64, dt: f32) -> Result<Explanation, Error> {
        Ok(self.inspect(id, dt)?.explain())
    }

    /// Like [`World::explain`], for a tool that also wants to sample the bot's fields.
    pub fn inspect(&self, id: u64, dt: f32) -> Result<Inspector<'_>, Error> {
        let (bot, moment) = (self.bot(id)?, self.next_moment(dt)?);
        let (binding, mut before) =
            (Binding { program: bot.behaviour.own_program().clone(), ..bot.binding() }, bot.mind());
        before.forget_the_dead(&binding.program.layout, &self.shared.entities);
        let mut inspector = Inspector {
            world: self,
            behaviour: bot.behaviour,
            binding,
            row: bot.row,
            moment,
            after: before.clone(),
            before,
            scratch: Scratch::default(),
            tracer: Tracer::default(),
            was_read: Vec::new(),
            outbox: Outbox::default(),
        };
        inspector.take_step();
        Ok(inspector)
    }
}

impl Inspector<'_> {
    fn with_batch<T>(&mut self, probes: &[[f32; 2]], work: impl FnOnce(&mut Batch) -> T) -> (T, Outbox) {
        let (rows, mut outbox) = ([self.row], Outbox::default());

        let mut batch = Batch::new(
            &self.world.shared,
            &self.binding,
            self.moment,
            &rows,
            &mut self.after,
            &mut self.scratch,
            &mut outbox,
        );
        batch.probe(probes);
        batch.tracer = Some(&mut self.tracer);
        let result = work(&mut batch);
        drop(batch);
        (result, outbox)
    }

    fn take_step(&mut self) {
        self.tracer = Tracer::default();
        let cells = self.binding.program.cells.len();
        let (was_read, mut outbox) = self.with_batch(&[], |batch| {
            batch.step();
            (0..cells).map(|cell| batch.is_fresh(cell, 0)).collect()
        });
        sorting::sort(&mut outbox.notices);
        outbox.notices.dedup();
        Inquiry::tidy(&mut outbox.inquiries);
        (self.was_read, self.outbox) = (was_read, outbox);
    }

    /// Takes the step again with these params in place of the bot's own, to see what would happen.
    /// With `decides_now`, it does not wait for its next decision to come due.
    pub fn suppose(&mut self, params: &[(&str, f32)], decides_now: bool) -> Result<(), Error> {
        params.iter().try_for_each(|&(name, value)| check_param(self.behaviour, name, value))?;
        let program = self.behaviour.own_program();
        self.after = self.before.clone();
        for (param, &slot) in self.behaviour.params().iter().zip(&program.params) {
            if let Some(&(_, value)) = params.iter().find(|(name, _)| *name == param.name) {
                self.after.slots[slot as usize] = value;
            }
        }
        for (_, timer) in program.levels.iter().filter_map(|plan| plan.timer.as_ref()).filter(|_| decides_now) {
            let deadline = &mut self.after.clocks[timer.deadline as usize];
            *deadline = self.moment.now.min(*deadline);
        }
        self.take_step();
        Ok(())
    }

    /// Everything that the bot senses, weighs and does.
    pub fn explain(&mut self) -> Explanation {
        let program = self.behaviour.own_program();
        let moving = &program.moves[self.after.slots[slot::STATE as usize] as usize];
        self.with_batch(&[], |batch| {
            program.senses.iter().filter_map(|sense| sense.cell).for_each(|cell| batch.bring_up_to_date(cell));
            let senses = program.senses.iter().map(|sense| sense.stage);
            let values = program.values.iter().map(|value| value.stage);
            let declared = program.memories.iter().filter(|memory| memory.is_declared);
            let rules = declared.filter_map(|memory| Some(memory.rule.as_ref()?.stage));
            let weights = program.levels.iter().filter(|level| !level.states.is_empty()).map(|level| level.weights);
            let weights = weights.chain(program.states.iter().filter_map(|state| state.until));
            let committed = moving.commit.iter().map(|commit| commit.stage).chain([moving.stage]);
            let actions = program.action_groups.iter().map(|group| group.stage);
            senses
                .chain(values)
                .chain(rules)
                .chain(weights)
                .chain(committed)
                .chain(actions)
                .for_each(|stage| batch.observe(stage));
        });
        Reader::new(self).explanation()
    }

    /// A field's score at each point, from the same formulas that the bot chooses by.
    pub fn sample_field(&mut self, name: &str, points: &[[f32; 2]]) -> Result<FieldSamples, Error> {
        let behaviour = self.behaviour;
        let field = behaviour.own_program().fields.iter().find(|field| field.name == name);
        let field = field.ok_or_else(|| Error::unknown("field", name, behaviour.fields()))?;
        let mut columns = Vec::from_iter((0..=field.terms.len()).map(|_| Vec::with_capacity(points.len())));
        for points in points.chunks(MAX_ITEMS) {
            let mut sink = Columns { earlier: columns[0].len(), columns: &mut columns };
            self.with_batch(points, |batch| batch.run_into(field.stage, Bots::first(1), &mut sink));
        }
        let total = columns.remove(0);
        Ok(FieldSamples { total, terms: field.terms.iter().cloned().zip(columns).collect() })
    }
}

struct Columns<'c> {
    /// A field's total, then each of its terms.
    columns: &'c mut [Vec<f32>],
    earlier: usize,
}

impl Sink for Columns<'_> {
    fn start_again(&mut self) {
        self.columns.iter_mut().for_each(|column| column.truncate(self.earlier));
    }

    fn take(&mut self, emitted: &Emitted) {
        for (index, column) in self.columns.iter_mut().enumerate() {
            emitted.column(index + 1).append_to(emitted.bots.len(), column);
        }
    }
}

impl std::fmt::Debug for Inspector<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Inspector").field("behaviour", self.behaviour).finish_non_exhaustive()
    }
}
