//! Steering terms that go by a route. One with a single target keeps it from step to step, as a journey.

use tropism_text::Span;

use super::Compiler;
use super::calls::Arguments;
use super::scope::{Binding, Scope};
use super::steering::LoweredTerm;
use crate::format::{Named, Term, Type};
use crate::graph::{Binary, Native, NodeId, ONE, Slot, Source, ZERO};
use crate::library::{Builtin, Part};
use crate::program::{Cell, JourneyPlan, Typed, slot, way};
use tropism_text::formula::{Expr, ExprKind};

/// What a term asks of its journey.
pub(super) struct Errand<'s> {
    goal: Typed,
    clearance: NodeId,
    every: NodeId,
    cost: Option<(&'s Expr, Scope<'s>)>,
}

pub(super) fn keeps_route(term: &Named<Term>) -> bool {
    matches!(&term.item.body.kind, ExprKind::Stock(index, _) if crate::library::at(*index).part(Part::RouteTo).is_some())
}

impl<'s> Compiler<'s> {
    /// Gives a term that goes by a route its `route_` names. `subject` is `None` for one of many targets.
    pub(super) fn route_term(
        &mut self,
        builtin: &Builtin,
        arguments: &mut Arguments<'s>,
        subject: Option<&str>,
        span: &Span,
    ) -> Option<Errand<'s>> {
        let (formula, scope) = (builtin.part(Part::RouteTo)?, arguments.scope.clone());
        let goal = self.called_from(span, |compiler| compiler.lower_as(formula, Type::Vector, &scope));
        let (clearance, every) = (scope.value("clearance").scalar(), scope.value("replan_every").scalar());
        let cost = match scope.get("cost") {
            Some(Binding::Deferred(cost, outer)) if !matches!(cost.kind, ExprKind::Nothing) => {
                Some((*cost, outer.clone()))
            }
            _ => None,
        };
        arguments.present = self.graph.and(arguments.present, goal.present);
        let Some(subject) = subject else {
            if let Some((cost, _)) = cost {
                self.error(&cost.span, "`cost` needs a single target", "choose one with a sense's `pick`");
            }
            let ends = [self.graph.own_position(), goal.pair()].concat();
            let found = self.graph.call(Native::Approach, &[&ends[..], &[clearance]].concat());
            let vector = |first: usize| Typed::vector([found[first], found[first + 1]]).only_if(found[0]);
            let scope = scope.with("route_step", vector(1)).with("route_place", vector(4));
            arguments.scope = scope.with("route_length", Typed::number(found[3]));
            return None;
        };
        let (index, first) = self.journey_slots(subject);
        if !self.slot_owners.contains_key(&first) {
            self.add_cell(Cell::Journey(index), first, way::WIDTH);
        }
        arguments.scope = self.with_way(&scope, subject);
        Some(Errand { goal, clearance, every, cost })
    }

    fn journey_slots(&mut self, subject: &str) -> (usize, Slot) {
        let layout = &mut self.program.layout;
        let slots: Vec<Slot> = (0..way::WIDTH).map(|part| layout.slot(&format!("way of {subject} {part}"))).collect();
        let index = layout.journeys.iter().position(|other| other == subject).unwrap_or_else(|| {
            layout.journeys.push(subject.to_owned());
            layout.journeys.len() - 1
        });
        (index, slots[0])
    }

    /// Before the journey has been given its goal, these names tell of the last step.
    pub(super) fn with_way(&mut self, scope: &Scope<'s>, subject: &str) -> Scope<'s> {
        let (first, graph) = (self.journey_slots(subject).1, &mut self.graph);
        let left = graph.load(first + way::LEFT);
        let step = Typed::vector(graph.load_pair(first + way::STEP + 1)).only_if(graph.load(first + way::STEP));
        let missed = Typed::vector(graph.load_pair(first + way::GOAL)).only_if(graph.load(first + way::IS_SHORT));
        scope
            .with("route_step", step)
            .with("route_length", Typed::number(left).only_if(graph.binary(Binary::LessOrEqual, ZERO, left)))
            .with("route_place", Typed::vector(graph.load_pair(first + way::PLACE)))
            .with("route_missed", missed)
    }

    /// A term for every state is lowered once for each, but has one journey.
    pub(super) fn finish_journey(
        &mut self,
        errand: Errand<'s>,
        is_in_use: NodeId,
        subject: &str,
        span: &Span,
    ) -> usize {
        let (index, slot) = self.journey_slots(subject);
        if index == self.program.journeys.len() {
            let Errand { goal, clearance, every, cost } = errand;
            let (stage, _) = self.stage(subject, |compiler| {
                let goal = compiler.guard(goal.only_if(is_in_use), subject);
                compiler.output(&[goal.present, goal.parts[0], goal.parts[1], clearance, every])
            });
            let cost =
                cost.map(|(cost, scope)| self.stage(subject, |compiler| compiler.emit_at_probes(cost, &scope)).0);
            self.program.journeys.push(JourneyPlan { span: span.clone(), stage, slot, cost });
        }
        index
    }

    fn emit_at_probes(&mut self, field: &'s Expr, scope: &Scope<'s>) {
        let Some(probes) = self.open(Source::Probes, &[ONE], &field.span) else { return };
        let point = Typed::new(Type::Vector, &self.graph.call(Native::Probe, &probes.item.parts));
        let value = self.inside(&probes, |compiler| compiler.call_curve(field, scope, point, &field.span));
        let value = self.expect(value, Type::Number, &field.span);
        let value = self.graph.select(value.present, value.scalar(), ZERO);
        let (_, root) = self.graph.emit(&probes.loops, ONE, &[value]);
        self.context.faults.clear();
        self.output(&[root]);
    }

    /// The one that pulls hardest speaks for the bot, and of equals the last.
    pub(super) fn choose_leading_route<'t>(&mut self, terms: impl Iterator<Item = &'t LoweredTerm>) {
        let movements = std::iter::once(&self.spec.movement).chain(self.spec.states.iter().map(|it| &it.item.movement));
        if !movements.flat_map(|movement| &movement.steering).any(keeps_route) {
            return;
        }
        let (graph, mut strongest, mut leader) = (&mut self.graph, ZERO, [ZERO; 6]);
        for (term, index) in terms.filter_map(|term| Some((term, term.view.journey?))) {
            let first = self.program.journeys[index].slot;
            let (is_pulling, is_strongest) =
                (graph.is_positive(term.weight), graph.binary(Binary::LessOrEqual, strongest, term.weight));
            let leads = graph.all([term.view.goal.present, term.view.share, is_pulling, is_strongest]);
            let [left, is_short] = [way::LEFT, way::IS_SHORT].map(|part| graph.load(first + part));
            let own = [graph.constant(index as f32 + 1.0), left, is_short, term.counts, term.pull[0], term.pull[1]];
            leader = std::array::from_fn(|part| graph.select(leads, own[part], leader[part]));
            strongest = graph.select(leads, term.weight, strongest);
        }
        self.store(slot::JOURNEY, &leader[..3]);
        self.context.route_ahead = Typed::vector([leader[4], leader[5]]).only_if(leader[3]);
    }
}
