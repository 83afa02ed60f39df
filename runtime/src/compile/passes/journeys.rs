//! Steering terms that go by a route. One with a single target keeps it from step to step, as a journey.

use tropism_text::Span;

use super::term::LoweredTerm;
use crate::compile::Compiler;
use crate::compile::calls::Arguments;
use crate::compile::scope::{Binding, Scope};
use crate::format::{Named, Term};
use crate::graph::{Binary, Native, NodeId, ONE, Slot, Source, ZERO};
use crate::library::{Builtin, Part};
use crate::program::{Cell, JourneyPlan, Typed, slot, way};
use crate::signature::Type;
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

/// Gives a term that goes by a route its `route_` names. `subject` is `None` for one of many targets.
pub(super) fn route_term<'s>(
    compiler: &mut Compiler<'s>,
    builtin: &Builtin,
    arguments: &mut Arguments<'s>,
    subject: Option<&str>,
    span: &Span,
) -> Option<Errand<'s>> {
    let (formula, scope) = (builtin.part(Part::RouteTo)?, arguments.scope.clone());
    let goal = compiler.called_from(span, |compiler| compiler.lower_as(formula, Type::Vector, &scope));
    let (clearance, every) = (scope.value("clearance").scalar(), scope.value("replan_every").scalar());
    let cost = match scope.get("cost") {
        Some(Binding::Deferred(cost, outer)) if !matches!(cost.kind, ExprKind::Nothing) => Some((*cost, outer.clone())),
        _ => None,
    };
    arguments.present = compiler.graph.and(arguments.present, goal.present);
    let Some(subject) = subject else {
        if let Some((cost, _)) = cost {
            compiler.error(&cost.span, "`cost` needs a single target", "choose one with a sense's `pick`");
        }
        let ends = [compiler.graph.own_position(), goal.pair()].concat();
        let found = compiler.call_native(Native::Approach, &[&ends[..], &[clearance]].concat(), arguments.present);
        let vector = |first: usize| Typed::vector([found[first], found[first + 1]]).only_if(found[0]);
        let scope = scope.with("route_step", vector(1)).with("route_place", vector(4));
        arguments.scope = scope.with("route_length", Typed::number(found[3]));
        return None;
    };
    let (index, first) = journey_slots(compiler, subject);
    if !compiler.slot_owners.contains_key(&first) {
        compiler.add_cell(Cell::Journey(index), first, way::WIDTH);
    }
    arguments.scope = with_way(compiler, &scope, subject);
    Some(Errand { goal, clearance, every, cost })
}

fn journey_slots(compiler: &mut Compiler<'_>, subject: &str) -> (usize, Slot) {
    let layout = &mut compiler.program.layout;
    let first = layout.block(&format!("way of {subject}"), way::WIDTH);
    let index = layout.journeys.iter().position(|other| other == subject).unwrap_or_else(|| {
        layout.journeys.push(subject.to_owned());
        layout.journeys.len() - 1
    });
    (index, first)
}

/// Before the journey has been given its goal, these names tell of the last step.
pub(super) fn with_way<'s>(compiler: &mut Compiler<'s>, scope: &Scope<'s>, subject: &str) -> Scope<'s> {
    let (first, graph) = (journey_slots(compiler, subject).1, &mut compiler.graph);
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
pub(super) fn finish_journey<'s>(
    compiler: &mut Compiler<'s>,
    errand: Errand<'s>,
    is_in_use: NodeId,
    subject: &str,
    span: &Span,
) -> usize {
    let (index, slot) = journey_slots(compiler, subject);
    if index == compiler.program.journeys.len() {
        let Errand { goal, clearance, every, cost } = errand;
        let (stage, _) = compiler.inner_stage(subject, |compiler| {
            let goal = compiler.guard(goal.only_if(is_in_use), subject);
            compiler.output(&[goal.present, goal.parts[0], goal.parts[1], clearance, every])
        });
        let cost = cost
            .map(|(cost, scope)| compiler.inner_stage(subject, |compiler| emit_at_probes(compiler, cost, &scope)).0);
        compiler.program.journeys.push(JourneyPlan { span: span.clone(), stage, slot, cost });
    }
    index
}

fn emit_at_probes<'s>(compiler: &mut Compiler<'s>, field: &'s Expr, scope: &Scope<'s>) {
    let Some(probes) = compiler.open(Source::Probes, &[ONE], &field.span) else { return };
    let point = Typed::new(Type::Vector, &compiler.graph.call(Native::Probe, &probes.item.parts));
    let value = compiler.inside(&probes, |compiler| compiler.call_curve(field, scope, point, &field.span));
    let value = compiler.expect(value, Type::Number, &field.span);
    let value = compiler.graph.select(value.present, value.scalar(), ZERO);
    let (_, root) = compiler.graph.emit(&probes.loops, ONE, &[value]);
    compiler.report_no_faults();
    compiler.output(&[root]);
}

/// The one that pulls hardest speaks for the bot, and of equals the last.
pub(super) fn choose_leading_route<'t>(compiler: &mut Compiler<'_>, terms: impl Iterator<Item = &'t LoweredTerm>) {
    if !compiler.spec.movements().flat_map(|movement| &movement.steering).any(keeps_route) {
        return;
    }
    let (graph, mut strongest, mut leader) = (&mut compiler.graph, ZERO, [ZERO; 6]);
    for (term, index) in terms.filter_map(|term| Some((term, term.view.journey?))) {
        let first = compiler.program.journeys[index].slot;
        let (is_pulling, is_strongest) =
            (graph.is_positive(term.weight), graph.binary(Binary::LessOrEqual, strongest, term.weight));
        let leads = graph.all([term.view.goal.present, term.view.share, is_pulling, is_strongest]);
        let [left, is_short] = [way::LEFT, way::IS_SHORT].map(|part| graph.load(first + part));
        let own = [graph.constant(index as f32 + 1.0), left, is_short, term.counts, term.pull[0], term.pull[1]];
        leader = std::array::from_fn(|part| graph.select(leads, own[part], leader[part]));
        strongest = graph.select(leads, term.weight, strongest);
    }
    compiler.store(slot::JOURNEY, &leader[..3]);
    compiler.context.route_ahead = Typed::vector([leader[4], leader[5]]).only_if(leader[3]);
}
