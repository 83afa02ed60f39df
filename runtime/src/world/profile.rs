use std::collections::BTreeMap;

use super::World;
use crate::Error;
use crate::eval::{Batch, Outbox, Part, Profiler, Scratch};
use crate::program::{Cell, Program, StageId};
use crate::tape::LANES;
use crate::trace::Cost;

impl World {
    /// What each sense, term and other part of each behaviour costs in the next step, which is taken
    /// on a copy. The runtime has no clock, so `clock` gives the time in seconds from any start.
    ///
    /// A sense that keeps all that pass is worked out inside whatever reads it, and is counted there.
    pub fn profile(&self, dt: f32, clock: &mut dyn FnMut() -> f64) -> Result<Vec<Cost>, Error> {
        let (moment, mut scratch, mut costs) = (self.next_moment(dt)?, Scratch::default(), BTreeMap::new());
        for group in &self.groups {
            let mut profiler = Profiler::new(clock);
            for ((rows, page), behaviours) in
                group.rows.chunks(LANES).zip(&group.pages).zip(group.behaviours.chunks(LANES))
            {
                let (mut page, mut outbox) = (page.clone(), Outbox::default());
                page.forget_the_dead(&group.program().layout, &self.shared.entities);
                let mut batch =
                    Batch::new(&self.shared, &group.binding, moment, rows, &mut page, &mut scratch, &mut outbox);
                batch.profiler = Some(&mut profiler);
                batch.step();
                drop(batch);
                for (part, bots, seconds) in profiler.timings.drain(..) {
                    let each = seconds / bots.iter().count() as f64;
                    for bot in bots.iter() {
                        let (total, runs) = costs.entry((behaviours[usize::from(bot)], part)).or_insert((0.0, 0));
                        (*total, *runs) = (*total + each, *runs + 1);
                    }
                }
            }
        }
        let mut listed: Vec<Cost> = Vec::new();
        for ((behaviour, part), (seconds, runs)) in costs {
            let program = self.registered(behaviour)?.behaviour.own_program();
            let (subject, span) = match part {
                Part::Stage(stage) => (program.stages[stage].subject.to_string(), declared_at(program, stage)),
                Part::Term(state, term) => {
                    let note = &program.moves[state].terms[term].note;
                    (format!("steering `{}`", note.name), Some(&note.span))
                }
            };
            let place = span.map(tropism_text::Span::place);
            match listed
                .iter_mut()
                .find(|cost| cost.behaviour == behaviour && cost.subject == subject && cost.place == place)
            {
                Some(cost) => (cost.seconds, cost.runs) = (cost.seconds + seconds, cost.runs + runs),
                None => listed.push(Cost { behaviour, subject, place, seconds, runs }),
            }
        }
        Ok(listed)
    }
}

fn declared_at(program: &Program, stage: StageId) -> Option<&tropism_text::Span> {
    let senses = program.senses.iter().map(|sense| (sense.stage, &sense.span));
    let values = program.values.iter().map(|value| (value.stage, &value.note.span));
    let rules = program.cells.iter().filter_map(|cell| {
        let Cell::Memory(index) = cell else { return None };
        Some((program.memories[*index].rule.as_ref()?.stage, &program.memories[*index].span))
    });
    let states = program
        .states
        .iter()
        .zip(&program.moves[1..])
        .flat_map(|(state, moving)| [(state.enter, &state.span), (moving.stage, &state.span)]);
    let actions = program.action_groups.iter().flat_map(|group| {
        group
            .actions
            .first()
            .into_iter()
            .flat_map(|action| group.luck.into_iter().chain([group.stage]).map(|stage| (stage, &action.span)))
    });
    senses
        .chain(values)
        .chain(rules)
        .chain(program.journeys.iter().map(|journey| (journey.stage, &journey.span)))
        .chain(states)
        .chain(actions)
        .find(|&(other, _)| other == stage)
        .map(|(_, span)| span)
}
