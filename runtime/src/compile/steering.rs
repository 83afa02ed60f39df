//! One steering term.

use super::Compiler;
use super::calls::Arguments;
use super::journeys::Errand;
use super::lists::Branch;
use super::scope::{Binding, Scope};
use super::stage::Luck;
use crate::format::{Named, Term, Type};
use crate::graph::{Fold, NodeId, ONE, Pair, Slot, ZERO};
use crate::library::{self, Builtin, Part};
use crate::program::{MemoryPlan, MemoryRule, MemoryStore, Note, TermView, Typed};
use tropism_text::formula::{Expr, ExprKind};

/// What a stock term remembers. A term for every state is lowered once for each, but has one memory.
pub(super) type HeldByTerm = MemoryStore;

pub(super) struct LoweredTerm {
    /// What it adds: zero if it gives nothing or is muted.
    pub vector: Pair,
    /// Whether it adds anything.
    pub counts: NodeId,
    /// Its vector for each thing sensed, before `weight`.
    pub items: Vec<Branch>,
    pub weight: NodeId,
    /// Before its weight.
    pub pull: Pair,
    /// How far along its vector a game could send the bot, if it leads somewhere but has no one goal.
    pub onward: Typed,
    /// Its `share` is for the way of combining to fill in.
    pub view: TermView,
}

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

impl<'s> Compiler<'s> {
    /// `subject` is its qualified name.
    pub(super) fn term(&mut self, entry: &'s Named<Term>, subject: &str) -> LoweredTerm {
        let luck = Luck::new(&mut self.graph, subject);
        let blamed = std::mem::replace(&mut self.context.blamed, subject.into());
        let term = self.with_luck(luck, |compiler| {
            let (is_on, conditions) = compiler.clauses(&entry.item.when, &Scope::default());
            compiler.only_where(is_on, |compiler| compiler.weighted_term(entry, subject, is_on, conditions))
        });
        self.context.blamed = blamed;
        term
    }

    fn weighted_term(
        &mut self,
        entry: &'s Named<Term>,
        subject: &str,
        is_on: NodeId,
        conditions: Vec<Note>,
    ) -> LoweredTerm {
        let (term, root) = (&entry.item, Scope::default());
        let (pulls, mut parts) = self.taking_notes(|compiler| match &term.body.kind {
            ExprKind::Stock(index, given) if library::at(*index).family() == library::Family::Steering => compiler
                .stock_term(entry, library::at(*index), &given.iter().map(Option::as_ref).collect::<Vec<_>>(), subject),
            _ => Pulls::of(compiler.lower_as(&term.body, Type::Vector, &root)),
        });
        if let Some(whole) = parts.pop_if(|note| note.span.bytes() == term.body.span.bytes()) {
            parts = whole.parts;
        }
        let mut weight = Typed::number(ONE);
        if let Some(expr) = term.weight.as_ref().filter(|_| !pulls.is_weighted) {
            let (value, note) = self.noted("weight", expr, &root);
            weight = self.expect(value, Type::Number, &expr.span);
            parts.push(note);
        }
        parts.extend(conditions);

        let sum = [0, 1].map(|part| self.fold_branches(Fold::Sum, &pulls.items, |item| item.pair()[part]));
        let weighted =
            Typed::vector(self.graph.scale(sum, weight.scalar())).only_if(self.graph.and(is_on, weight.present));
        let weighted = self.guard(weighted, subject);
        let count = self.fold_branches(Fold::Sum, &pulls.items, |_| ONE);
        let has_items = self.graph.is_positive(count);
        let shown = weighted.clone().only_if(self.graph.and(weighted.present, has_items));

        let mute = self.mute_slot(&entry.name);
        let is_muted = self.graph.load(mute);
        let is_heard = self.graph.not(is_muted);
        let counts = self.graph.and(weighted.present, is_heard);
        let has_goal = self.graph.all([pulls.goal.present, is_on]);
        let journey = pulls.errand.map(|errand| self.finish_journey(errand, has_goal, subject, &entry.span));
        let onward = match &term.body.kind {
            ExprKind::Stock(index, _) => library::at(*index).part(Part::Onward),
            _ => None,
        };
        let onward =
            onward.map_or(Typed::absent(Type::Number), |far| self.lower_as(far, Type::Number, &Scope::library()));
        let view = TermView {
            note: Note::new(&entry.name, &term.body.span, &shown, parts),
            share: is_heard,
            mute,
            is_danger: term.is_danger,
            goal: pulls.goal.only_if(has_goal),
            journey,
        };
        LoweredTerm {
            vector: self.graph.select_pair(counts, weighted.pair(), [ZERO; 2]),
            counts,
            items: pulls.items,
            weight: weight.scalar(),
            pull: sum,
            onward,
            view,
        }
    }

    fn mute_slot(&mut self, label: &str) -> Slot {
        let slot = self.program.layout.slot(&format!("mute {label}"));
        if !self.program.mutes.iter().any(|&(_, other)| other == slot) {
            self.program.mutes.push((label.to_owned(), slot));
        }
        slot
    }

    fn stock_term(
        &mut self,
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
        let mut arguments = self.bind(builtin, given, &outside, span);
        if let Some(remember) = builtin.part(Part::Remember) {
            let store = self.held_by_term(entry, builtin, given, remember, subject);
            arguments.scope = arguments.scope.with("held", self.load(&store.shape, store.slot));
        }
        let Some(Binding::Deferred(target, scope)) = arguments.scope.get("target").filter(|_| is_for_each) else {
            if let Some(curve) = &term.curve {
                let message = format!("`{}` has no one distance for a curve to follow", builtin.name());
                self.error(&curve.span, message, "call the curve in `weight` instead");
            }
            let errand = self.route_term(builtin, &mut arguments, Some(subject), span);
            let vector = self.run(builtin, &arguments, span);
            let pulls = Pulls { errand, ..Pulls::of(self.expect(vector, Type::Vector, span)) };
            return self.with_goal(pulls, builtin, &arguments, span);
        };
        let list =
            self.called_from(span, |compiler| compiler.labelled("target", |compiler| compiler.list(target, scope)));
        let weight = term.weight.as_ref().filter(|weight| weight.mentions("it"));
        let mut pulls = Pulls { items: Vec::new(), is_weighted: weight.is_some(), ..Pulls::of(Typed::invalid()) };
        let is_single = matches!(&list.branches[..], [only] if only.loops.is_empty());
        for mut branch in list.branches {
            if branch.item.kind != Type::Entity {
                branch.item =
                    self.called_from(span, |compiler| compiler.point(branch.item.clone(), &target.span)).only_if(ONE);
            }
            let scope = Scope::default().with("it", branch.item.clone());
            let ((vector, arguments, errand), _) = self.taking_notes(|compiler| {
                compiler.inside(&branch, |compiler| {
                    let mut arguments = compiler.bind(builtin, given, &scope, span);
                    let errand = compiler.route_term(builtin, &mut arguments, is_single.then_some(subject), span);
                    let vector = compiler.run(builtin, &arguments, span);
                    (compiler.scaled_for_item(vector, term, weight, &scope), arguments, errand)
                })
            });
            if is_single {
                pulls = self.with_goal(Pulls { errand, ..pulls }, builtin, &arguments, span);
                pulls.goal.present = self.graph.and(pulls.goal.present, branch.mask);
            }
            pulls.items.push(Branch { mask: self.graph.and(branch.mask, vector.present), item: vector, ..branch });
        }
        pulls
    }

    /// Applies `curve`, and a `weight` that mentions `it`.
    fn scaled_for_item(&mut self, vector: Typed, term: &'s Term, weight: Option<&'s Expr>, scope: &Scope<'s>) -> Typed {
        let mut factors = Vec::new();
        if let Some(curve) = &term.curve {
            let (own, point) = (self.graph.own_position(), self.point(scope.value("it"), &curve.span));
            let distance = Typed::number(self.graph.distance(own, point.pair()));
            factors.push((self.call_curve(curve, scope, distance, &curve.span), &curve.span));
        }
        factors.extend(weight.map(|weight| (self.noted("weight", weight, scope).0, &weight.span)));
        let vector = self.expect(vector, Type::Vector, &term.body.span);
        factors.into_iter().fold(vector, |vector, (factor, span)| {
            let factor = self.expect(factor, Type::Number, span);
            Typed::vector(self.graph.scale(vector.pair(), factor.scalar()))
                .only_if(self.graph.and(vector.present, factor.present))
        })
    }

    fn with_goal(
        &mut self,
        mut pulls: Pulls<'s>,
        builtin: &Builtin,
        arguments: &Arguments<'s>,
        span: &tropism_text::Span,
    ) -> Pulls<'s> {
        if let Some(formula) = builtin.part(Part::Goal) {
            let value = self.called_from(span, |compiler| compiler.lower_as(formula, Type::Vector, &arguments.scope));
            pulls.goal = value.bare().only_if(self.graph.and(value.present, arguments.present));
        }
        pulls
    }

    fn held_by_term(
        &mut self,
        entry: &'s Named<Term>,
        builtin: &'static Builtin,
        given: &[Option<&'s Expr>],
        remember: &'s Expr,
        subject: &str,
    ) -> HeldByTerm {
        if let Some(store) = self.held_by_terms.get(subject) {
            return store.clone();
        }
        let (name, span) = (format!("{} of {subject}", builtin.name()), &entry.item.body.span);
        let is_timed = builtin.part(Part::Every);
        let store =
            self.memory_store(&name, &Typed::absent(if is_timed.is_some() { Type::Vector } else { Type::Number }));
        let (stage, rule) = self.stage(&name, |compiler| {
            if is_timed.is_some() {
                compiler.start_timer(&name);
            }
            let arguments = compiler.bind(builtin, given, &Scope::default(), span);
            let mut scope = arguments.scope.with("held", compiler.load(&store.shape, store.slot));
            if builtin.part(Part::RouteTo).is_some() {
                scope = compiler.with_way(&scope, subject);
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
        self.add_memory(MemoryPlan {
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
        self.held_by_terms.insert(subject.to_owned(), store.clone());
        store
    }
}
