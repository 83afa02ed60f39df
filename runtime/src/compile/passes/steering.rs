//! One steering term.

use super::formations::{self, is_formation};
use super::journeys::{Errand, finish_journey, route_term, with_way};
use super::term::LoweredTerm;
use crate::compile::Compiler;
use crate::compile::calls::Arguments;
use crate::compile::lists::Branch;
use crate::compile::scope::{Binding, Scope};
use crate::compile::stage::Luck;
use crate::format::{Named, Term};
use crate::graph::{Fold, NodeId, ONE, Slot, ZERO};
use crate::library::{self, Builtin, Part};
use crate::program::{MemoryPlan, MemoryRule, MemoryStore, Note, TermView, Typed};
use crate::signature::Type;
use tropism_text::formula::{Expr, ExprKind};

/// A term before its weight.
struct Pulls<'s> {
    items: Vec<Branch>,
    /// Whether the weight is already in each item.
    is_weighted: bool,
    goal: Typed,
    errand: Option<Errand<'s>>,
}

impl Pulls<'_> {
    fn of(vector: Typed) -> Self {
        Self {
            items: vec![Branch::single(vector)],
            is_weighted: false,
            goal: Typed::absent(Type::Vector),
            errand: None,
        }
    }
}

/// `subject` is its qualified name.
pub(super) fn lower_term<'s>(compiler: &mut Compiler<'s>, entry: &'s Named<Term>, subject: &str) -> LoweredTerm {
    let luck = Luck::new(&mut compiler.graph, subject);
    let blamed = std::mem::replace(&mut compiler.context.blamed, subject.into());
    let term = compiler.with_luck(luck, |compiler| {
        let (is_on, conditions) = compiler.clauses(&entry.item.when, &Scope::default());
        compiler.only_where(is_on, |compiler| weighted_term(compiler, entry, subject, is_on, conditions))
    });
    compiler.context.blamed = blamed;
    term
}

fn weighted_term<'s>(
    compiler: &mut Compiler<'s>,
    entry: &'s Named<Term>,
    subject: &str,
    is_on: NodeId,
    conditions: Vec<Note>,
) -> LoweredTerm {
    let (term, root) = (&entry.item, Scope::default());
    let (pulls, mut parts) = compiler.taking_notes(|compiler| match &term.body.kind {
        ExprKind::Stock(index, given) if library::at(*index).family() == library::Family::Steering => stock_term(
            compiler,
            entry,
            library::at(*index),
            &given.iter().map(Option::as_ref).collect::<Vec<_>>(),
            subject,
        ),
        _ => Pulls::of(compiler.lower_as(&term.body, Type::Vector, &root)),
    });
    if let Some(whole) = parts.pop_if(|note| note.span.bytes() == term.body.span.bytes()) {
        parts = whole.parts;
    }
    let mut weight = Typed::number(ONE);
    if let Some(expr) = term.weight.as_ref().filter(|_| !pulls.is_weighted) {
        let (value, note) = compiler.noted("weight", expr, &root);
        weight = compiler.expect(value, Type::Number, &expr.span);
        parts.push(note);
    }
    parts.extend(conditions);

    let sum = [0, 1].map(|part| compiler.fold_branches(Fold::Sum, &pulls.items, |item| item.pair()[part]));
    let weighted =
        Typed::vector(compiler.graph.scale(sum, weight.scalar())).only_if(compiler.graph.and(is_on, weight.present));
    let weighted = compiler.guard(weighted, subject);
    let count = compiler.fold_branches(Fold::Sum, &pulls.items, |_| ONE);
    let has_items = compiler.graph.is_positive(count);
    let shown = weighted.clone().only_if(compiler.graph.and(weighted.present, has_items));

    let mute = mute_slot(compiler, &entry.name);
    let is_muted = compiler.graph.load(mute);
    let is_heard = compiler.graph.not(is_muted);
    let counts = compiler.graph.and(weighted.present, is_heard);
    let has_goal = compiler.graph.all([pulls.goal.present, is_on]);
    let journey = pulls.errand.map(|errand| finish_journey(compiler, errand, has_goal, subject, &entry.span));
    let onward = match &term.body.kind {
        ExprKind::Stock(index, _) => library::at(*index).part(Part::Onward),
        _ => None,
    };
    let onward =
        onward.map_or(Typed::absent(Type::Number), |far| compiler.lower_as(far, Type::Number, &Scope::library()));
    let view = TermView {
        note: Note::new(&entry.name, &term.body.span, &shown, parts),
        share: is_heard,
        mute,
        is_danger: term.is_danger,
        goal: pulls.goal.only_if(has_goal),
        journey,
    };
    LoweredTerm {
        vector: compiler.graph.select_pair(counts, weighted.pair(), [ZERO; 2]),
        counts,
        items: pulls.items,
        weight: weight.scalar(),
        pull: sum,
        onward,
        view,
    }
}

fn mute_slot(compiler: &mut Compiler<'_>, label: &str) -> Slot {
    let slot = compiler.program.layout.slot(&format!("mute {label}"));
    if !compiler.program.mutes.iter().any(|&(_, other)| other == slot) {
        compiler.program.mutes.push((label.to_owned(), slot));
    }
    slot
}

fn stock_term<'s>(
    compiler: &mut Compiler<'s>,
    entry: &'s Named<Term>,
    builtin: &'static Builtin,
    given: &[Option<&'s Expr>],
    subject: &str,
) -> Pulls<'s> {
    let (term, span) = (&entry.item, &entry.item.body.span);
    let is_for_each = builtin.formula().is_some_and(|formula| formula.mentions("it"))
        || builtin.part(Part::RouteTo).is_some_and(|goal| goal.mentions("it"));
    // Settings that mention `it` are bound again for each item. Until then they are placeholders.
    let outside = if is_for_each { Scope::default().with("it", Typed::invalid()) } else { Scope::default() };
    let mut arguments = compiler.bind(builtin, given, &outside, span);
    if let Some(remember) = builtin.part(Part::Remember) {
        let store = held_by_term(compiler, entry, builtin, given, remember, subject);
        arguments.scope = arguments.scope.with("held", compiler.load(&store.shape, store.slot));
    }
    let Some(Binding::Deferred(target, scope)) = arguments.scope.get("target").filter(|_| is_for_each) else {
        if let Some(curve) = &term.curve {
            let message = format!("`{}` has no one distance for a curve to follow", builtin.name());
            compiler.error(&curve.span, message, "call the curve in `weight` instead");
        }
        let errand = route_term(compiler, builtin, &mut arguments, Some(subject), span);
        let vector = compiler.run(builtin, &arguments, span);
        let pulls = Pulls { errand, ..Pulls::of(compiler.expect(vector, Type::Vector, span)) };
        return with_goal(compiler, pulls, builtin, &arguments, span);
    };
    let list =
        compiler.called_from(span, |compiler| compiler.labelled("target", |compiler| compiler.list(target, scope)));
    let weight = term.weight.as_ref().filter(|weight| weight.mentions("it"));
    let mut pulls = Pulls { items: Vec::new(), is_weighted: weight.is_some(), ..Pulls::of(Typed::invalid()) };
    let is_single = matches!(&list.branches[..], [only] if only.loops.is_empty());
    let mut told = Vec::new();
    if is_formation(builtin) && !is_single {
        compiler.error(&target.span, "a formation needs a single target", "choose one with a sense such as `Nearest`");
    }
    for mut branch in list.branches {
        if branch.item.kind != Type::Entity {
            branch.item =
                compiler.called_from(span, |compiler| compiler.point(branch.item.clone(), &target.span)).only_if(ONE);
        }
        let scope = Scope::default().with("it", branch.item.clone());
        let ((vector, arguments, errand), _) = compiler.taking_notes(|compiler| {
            compiler.inside(&branch, |compiler| {
                let mut arguments = compiler.bind(builtin, given, &scope, span);
                let errand = route_term(compiler, builtin, &mut arguments, is_single.then_some(subject), span);
                if is_formation(builtin) && is_single {
                    told = formations::join(compiler, &mut arguments, branch.mask, span);
                }
                let vector = compiler.run(builtin, &arguments, span);
                (scaled_for_item(compiler, vector, term, weight, &scope), arguments, errand)
            })
        });
        if is_single {
            pulls = with_goal(compiler, Pulls { errand, ..pulls }, builtin, &arguments, span);
            pulls.goal.present = compiler.graph.and(pulls.goal.present, branch.mask);
        }
        pulls.items.push(Branch { mask: compiler.graph.and(branch.mask, vector.present), item: vector, ..branch });
    }
    compiler.context.notes.extend(told);
    pulls
}

/// Applies `curve`, and a `weight` that mentions `it`.
fn scaled_for_item<'s>(
    compiler: &mut Compiler<'s>,
    vector: Typed,
    term: &'s Term,
    weight: Option<&'s Expr>,
    scope: &Scope<'s>,
) -> Typed {
    let mut factors = Vec::new();
    if let Some(curve) = &term.curve {
        let (own, point) = (compiler.graph.own_position(), compiler.point(scope.value("it"), &curve.span));
        let distance = Typed::number(compiler.graph.distance(own, point.pair()));
        factors.push((compiler.call_curve(curve, scope, distance, &curve.span), &curve.span));
    }
    factors.extend(weight.map(|weight| (compiler.noted("weight", weight, scope).0, &weight.span)));
    let vector = compiler.expect(vector, Type::Vector, &term.body.span);
    factors.into_iter().fold(vector, |vector, (factor, span)| {
        let factor = compiler.expect(factor, Type::Number, span);
        Typed::vector(compiler.graph.scale(vector.pair(), factor.scalar()))
            .only_if(compiler.graph.and(vector.present, factor.present))
    })
}

fn with_goal<'s>(
    compiler: &mut Compiler<'s>,
    mut pulls: Pulls<'s>,
    builtin: &Builtin,
    arguments: &Arguments<'s>,
    span: &tropism_text::Span,
) -> Pulls<'s> {
    if let Some(formula) = builtin.part(Part::Goal) {
        let value = compiler.called_from(span, |compiler| compiler.lower_as(formula, Type::Vector, &arguments.scope));
        pulls.goal = value.bare().only_if(compiler.graph.and(value.present, arguments.present));
    }
    pulls
}

fn held_by_term<'s>(
    compiler: &mut Compiler<'s>,
    entry: &'s Named<Term>,
    builtin: &'static Builtin,
    given: &[Option<&'s Expr>],
    remember: &'s Expr,
    subject: &str,
) -> MemoryStore {
    if let Some(store) = compiler.held_by_terms.get(subject) {
        return store.clone();
    }
    let (name, span) = (format!("{} of {subject}", builtin.name()), &entry.item.body.span);
    let is_timed = builtin.part(Part::Every);
    let store =
        compiler.memory_store(&name, &Typed::absent(if is_timed.is_some() { Type::Vector } else { Type::Number }));
    let motion = compiler.context.motion.clone();
    let (stage, rule) = compiler.inner_stage(&name, |compiler| {
        compiler.context.motion = motion;
        if is_timed.is_some() {
            compiler.start_timer(&name);
        }
        let arguments = compiler.bind(builtin, given, &Scope::default(), span);
        let mut scope = arguments.scope.with("held", compiler.load(&store.shape, store.slot));
        if builtin.part(Part::RouteTo).is_some() {
            scope = with_way(compiler, &scope, subject);
        }
        let shape = Typed::absent(Type::Vector);
        let seen = builtin.part(Part::Seen).map(|seen| (seen, compiler.allocate(&format!("{name} seen"), &shape)));
        if let Some((_, slot)) = seen {
            scope = scope.with("seen", compiler.load(&shape, slot));
        }
        let timer = is_timed.map(|every| {
            let seconds = compiler.setting("every", Some(every), 0.0, &scope);
            compiler.timer_of(&name, seconds, false)
        });
        let value = compiler.called_from(span, |compiler| compiler.lower_as(remember, store.shape.kind, &scope));
        let value = value.bare().only_if(compiler.graph.and(value.present, arguments.present));
        let value = compiler.guard(value, subject);
        if let Some((seen, slot)) = seen {
            let (scope, before) = (scope.with("held", value.clone()), scope.value("seen"));
            let seen = compiler.called_from(span, |compiler| compiler.lower_as(seen, Type::Vector, &scope));
            let seen = compiler.guard(seen, subject);
            let seen = compiler.choose(seen.present, seen, before, span);
            let nodes = compiler.flatten(&seen);
            compiler.store(slot, &nodes);
        }
        let nodes = compiler.flatten(&value);
        MemoryRule {
            stage: 0,
            allowed: compiler.output(&[arguments.present]),
            value: compiler.output(&nodes),
            timer,
            notes: Vec::new(),
        }
    });
    compiler.add_memory(MemoryPlan {
        name: entry.name.clone(),
        span: entry.span.clone(),
        is_declared: false,
        cell: 0,
        store: store.clone(),
        start: None,
        rule: Some(MemoryRule { stage, ..rule }),
        previous: None,
        lifetime: None,
    });
    compiler.held_by_terms.insert(subject.to_owned(), store.clone());
    store
}
