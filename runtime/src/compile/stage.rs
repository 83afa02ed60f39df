//! Gathers a stage's outputs while its formulas are lowered, then cuts its tape.

use std::sync::{Arc, OnceLock};

use super::Compiler;
use super::lists::Branch;
use super::scope::Scope;
use crate::format::Period;
use crate::graph::{Fold, Graph, LoopId, Native, NodeId, ONE, Op, Slot, Unary, Uniform, ZERO};
use crate::hashing::{mix, mix_text};
use crate::program::{Cell, CellId, Note, Out, Stage, StageId, Timer, Typed};
use crate::signature::Type;
use crate::sorting;
use crate::tape::Tape;
use tropism_text::formula::{Expr, ExprKind};

/// What keys a random draw, besides the seed and the bot.
#[derive(Clone)]
pub(super) struct Luck {
    /// A hash of the qualified name of what is being lowered.
    pub label: u64,
    pub calls: u64,
    /// One for each enclosing candidate.
    pub candidates: Vec<NodeId>,
    /// The frame, or the count of redraws.
    pub occurrence: NodeId,
}

impl Luck {
    pub fn new(graph: &mut Graph, label: &str) -> Self {
        Self { label: mix_text(0, label), calls: 0, candidates: Vec::new(), occurrence: graph.uniform(Uniform::Frame) }
    }
}

pub(super) type Fault = (NodeId, Arc<str>);

/// The stage being built, and where in it lowering stands.
pub(super) struct Context {
    subject: Arc<str>,
    outputs: Vec<NodeId>,
    stores: Vec<(Slot, Out)>,
    pub watched: Vec<NodeId>,
    pub faults: Vec<Fault>,
    /// The open loops, outermost first, and which of their items count.
    pub loops: Vec<LoopId>,
    pub mask: NodeId,
    /// Whether the piece being lowered is on a branch that is taken, and who is named if it is not finite.
    pub is_needed: NodeId,
    pub blamed: Arc<str>,
    pub luck: Luck,
    /// Of the pieces of the formula being lowered.
    pub notes: Vec<Note>,
    /// The level of states that `state_time` is of, unless it is the innermost.
    pub level: Option<usize>,
    /// The memory whose rule this is. Its own name means what it held before.
    pub own_memory: Option<usize>,
    /// Fields that are read inside more loops than this are recorded as samples.
    pub sample_depth: Option<usize>,
    pub samples: Vec<NodeId>,
    /// The pull of the route that leads the bot, before its weight.
    pub route_ahead: Typed,
    /// The name of the kind of motion that the terms are for, and its settings.
    pub motion: (&'static str, Vec<(&'static str, Typed)>),
    /// What its terms ask of a formation, for the slots in [`marching`](crate::program::marching).
    pub marching: Vec<NodeId>,
}

impl Context {
    pub fn new(graph: &mut Graph, subject: &str) -> Self {
        Self {
            subject: subject.into(),
            outputs: Vec::new(),
            stores: Vec::new(),
            watched: Vec::new(),
            faults: Vec::new(),
            loops: Vec::new(),
            mask: ONE,
            is_needed: ONE,
            blamed: subject.into(),
            luck: Luck::new(graph, subject),
            notes: Vec::new(),
            level: None,
            own_memory: None,
            sample_depth: None,
            samples: Vec::new(),
            route_ahead: Typed::absent(Type::Vector),
            motion: Default::default(),
            marching: Vec::new(),
        }
    }
}

impl<'s> Compiler<'s> {
    /// Lowers in a context of its own, which is returned rather than made into a stage.
    pub(super) fn apart<T>(&mut self, subject: &str, lower: impl FnOnce(&mut Self) -> T) -> (Context, T) {
        let outer = std::mem::replace(&mut self.context, Context::new(&mut self.graph, subject));
        let result = lower(self);
        (std::mem::replace(&mut self.context, outer), result)
    }

    /// `subject` names the stage in notices, and keys its randomness.
    pub(super) fn stage<T>(&mut self, subject: &str, lower: impl FnOnce(&mut Self) -> T) -> (StageId, T) {
        let (mut context, result) = self.apart(subject, lower);
        sorting::sort(&mut context.faults);
        context.faults.dedup();
        context.faults.dedup_by(|(next, blamed), (kept, subject)| {
            blamed == subject && self.graph.merge_folds(*kept, *next).map(|both| *kept = both).is_some()
        });
        let faults =
            (context.outputs.len()..).zip(&context.faults).map(|(out, (_, subject))| (out, subject.clone())).collect();
        context.outputs.extend(context.faults.iter().map(|(is_bad, _)| is_bad));
        sorting::sort(&mut context.watched);
        context.watched.dedup();
        self.check_size(&[&context.outputs[..], &context.watched].concat());
        let outputs: &[NodeId] = if self.report.has_errors() { &[] } else { &context.outputs };
        let (needs, tape) = (self.needs(outputs), Tape::cut(&self.graph, outputs));
        self.steps += tape.len() / 4;
        let watched_needs = self.needs(&context.watched);
        let Context { subject, stores, watched, .. } = context;
        self.program.stages.push(Stage {
            subject,
            tape,
            stores,
            needs,
            faults,
            watched,
            watched_needs,
            traced: OnceLock::new(),
        });
        (self.program.stages.len() - 1, result)
    }

    pub(super) fn needs(&self, outputs: &[NodeId]) -> Vec<CellId> {
        let owner = |node: NodeId| match self.graph[node].op {
            Op::Load(slot) | Op::LoadFrom(slot, _) => self.slot_owners.get(&slot).copied(),
            Op::Since(clock) => self.clock_owners.get(&clock).copied(),
            _ => None,
        };
        let mut needs: Vec<CellId> = self.graph.reachable(outputs).into_iter().filter_map(owner).collect();
        sorting::sort(&mut needs);
        needs.dedup();
        needs
    }

    /// From now on, a stage that loads these slots needs the cell.
    pub(super) fn add_cell(&mut self, cell: Cell, first: Slot, count: usize) -> CellId {
        self.program.cells.push(cell);
        let id = self.program.cells.len() - 1;
        self.slot_owners.extend((first..).take(count).map(|slot| (slot, id)));
        id
    }

    pub(super) fn output(&mut self, nodes: &[NodeId]) -> Out {
        self.context.outputs.extend(nodes);
        self.context.outputs.len() - nodes.len()
    }

    pub(super) fn store(&mut self, first: Slot, nodes: &[NodeId]) {
        let out = self.output(nodes);
        self.context.stores.extend((first..).zip(out..).take(nodes.len()));
    }

    pub(super) fn watch(&mut self, note: &Note) {
        note.collect_nodes(&mut self.context.watched);
    }

    /// Lowers under a label of its own, so that its draws do not depend on its neighbours'.
    pub(super) fn labelled<T>(&mut self, label: &str, lower: impl FnOnce(&mut Self) -> T) -> T {
        let inner = Luck { label: mix_text(self.context.luck.label, label), calls: 0, ..self.context.luck.clone() };
        self.with_luck(inner, lower)
    }

    pub(super) fn with_luck<T>(&mut self, luck: Luck, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context.luck, luck);
        let result = lower(self);
        self.context.luck = outer;
        result
    }

    /// Draws now change with the count in `slot` rather than with the frame.
    pub(super) fn count_draws_by(&mut self, slot: Slot) {
        self.context.luck.occurrence = self.graph.load(slot);
    }

    pub(super) fn draw(&mut self, occurrence: NodeId) -> NodeId {
        let luck = &mut self.context.luck;
        luck.calls += 1;
        let keys = [&[occurrence][..], &luck.candidates].concat();
        self.graph.call(Native::Random(mix(luck.label, luck.calls)), &keys)[0]
    }

    /// Lowers once for each item of a branch.
    pub(super) fn inside<T>(&mut self, branch: &Branch, lower: impl FnOnce(&mut Self) -> T) -> T {
        let (depth, keys, mask) = (self.context.loops.len(), self.context.luck.candidates.len(), self.context.mask);
        self.context.loops.extend(&branch.loops);
        self.context.luck.candidates.extend(&branch.keys);
        self.context.mask = self.graph.and(mask, branch.mask);
        let result = lower(self);
        self.context.loops.truncate(depth);
        self.context.luck.candidates.truncate(keys);
        self.context.mask = mask;
        result
    }

    /// Makes a value that is not finite into nothing, and has that reported.
    pub(super) fn guard(&mut self, value: Typed, subject: &str) -> Typed {
        if !matches!(value.kind, Type::Number | Type::Vector | Type::Path) {
            return value;
        }
        let checks: Vec<NodeId> = value.parts.iter().map(|&part| self.graph.unary(Unary::IsFinite, part)).collect();
        let is_finite = self.graph.all(checks);
        let is_not_finite = self.graph.not(is_finite);
        let is_bad = self.graph.all([is_not_finite, value.present, self.context.is_needed]);
        if is_bad != ZERO && self.context.mask != ZERO {
            let anywhere = self.graph.fold(Fold::Max, &self.context.loops, self.context.mask, is_bad);
            self.context.faults.push((anywhere, subject.into()));
        }
        let present = self.graph.and(value.present, is_finite);
        value.only_if(present)
    }

    /// Lowers what matters only where a condition holds.
    pub(super) fn only_where<T>(&mut self, condition: NodeId, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.context.is_needed;
        self.context.is_needed = self.graph.and(outer, condition);
        let result = lower(self);
        self.context.is_needed = outer;
        result
    }

    /// Calls a native. One that is a question is told whether its answer matters, given that `condition` must hold too.
    pub(super) fn call_native(&mut self, native: Native, args: &[NodeId], condition: NodeId) -> Vec<NodeId> {
        if !native.is_question() {
            return self.graph.call(native, args);
        }
        // A condition that changes within a loop would draw the call into that loop.
        let varies = args.iter().fold(0, |any, &arg| any | self.graph[arg].varies);
        let conditions = [condition, self.context.is_needed, self.context.mask];
        let outside =
            conditions.map(|it| if self.graph[it].varies.leading_zeros() < varies.leading_zeros() { ONE } else { it });
        let is_needed = self.graph.all(outside);
        self.graph.call(native, &[args, &[is_needed]].concat())
    }

    /// For a piece of a formula, where what takes it could hide that it is not finite. It becomes nothing, as it
    /// would under a name.
    pub(super) fn guard_piece(&mut self, value: Typed, expr: &Expr, scope: &Scope<'s>) -> Typed {
        let may_overflow = match &expr.kind {
            ExprKind::Number(_) | ExprKind::Name(_) | ExprKind::Detail(..) => false,
            // What a built-in is given has been guarded, and these stay within that, or within 0 and 1.
            ExprKind::Call(name, given) if self.defined(&name.text, &name.span).is_none() => match &*name.text {
                "min" | "max" | "abs" | "clamp" => false,
                "progress" => !given.iter().skip(1).all(|it| matches!(it.kind, ExprKind::Number(_))),
                _ => true,
            },
            _ => true,
        };
        if may_overflow && !scope.in_library { self.guard(value, &self.context.blamed.clone()) } else { value }
    }

    pub(super) fn lower_finite(&mut self, expr: &'s Expr, scope: &Scope<'s>) -> Typed {
        let value = self.lower(expr, scope);
        self.guard_piece(value, expr, scope)
    }

    /// The count of the timer of this name. Draws from here on are keyed by it.
    pub(super) fn start_timer(&mut self, name: &str) -> Slot {
        let count = self.program.layout.slot(&format!("{name} count"));
        self.count_draws_by(count);
        count
    }

    pub(super) fn timer_of(&mut self, name: &str, seconds: NodeId, staggered: bool) -> Timer {
        Timer {
            count: self.program.layout.slot(&format!("{name} count")),
            deadline: self.program.layout.clock(&format!("{name} due")),
            period: self.output(&[seconds]),
            stagger: staggered.then(|| mix_text(1, name)),
        }
    }

    pub(super) fn timer(&mut self, name: &str, period: &'s Period) -> Timer {
        let seconds = self.labelled("every", |compiler| {
            compiler.start_timer(name);
            compiler.setting("every", Some(&period.seconds), 0.0, &Scope::default())
        });
        self.timer_of(name, seconds, period.staggered)
    }

    pub(super) fn subject(&self) -> Arc<str> {
        self.context.subject.clone()
    }
}
