//! Gathers a stage's outputs while its formulas are lowered, then cuts its tape.

use std::sync::Arc;

use super::Compiler;
use super::lists::Branch;
use super::needs::Mentions;
use super::scope::Scope;
use crate::format::Period;
use crate::graph::{Binary, Fold, Graph, LoopId, Native, NodeId, ONE, Slot, Uniform, ZERO};
use crate::hashing::{mix, mix_text};
use crate::program::{Cell, CellId, Need, Note, Out, Stage, StageId, Timer, Typed};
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
    /// Whether it is only for tools, so that its tape can wait until one wants it.
    pub is_for_tools: bool,
    pub has_unchecked_nodes: bool,
    /// The open loops, outermost first, and which of their items count.
    pub loops: Vec<LoopId>,
    pub mask: NodeId,
    /// Whether the piece being lowered is on a branch that is taken, and who is named if it is not finite.
    pub is_needed: NodeId,
    pub blamed: Arc<str>,
    pub mentions: Mentions,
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
            is_for_tools: false,
            has_unchecked_nodes: false,
            loops: Vec::new(),
            mask: ONE,
            is_needed: ONE,
            blamed: subject.into(),
            mentions: Mentions::default(),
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
            let Some(both) = (blamed == subject).then(|| self.graph.merge_folds(*kept, *next)).flatten() else {
                return false;
            };
            let work = &mut context.mentions.work;
            [work.of(*kept), work.of(*next)].concat().into_iter().for_each(|condition| work.add(both, condition));
            *kept = both;
            true
        });
        sorting::sort(&mut context.watched);
        context.watched.dedup();
        let computed = Vec::from_iter(context.outputs.iter().copied().chain(context.faults.iter().map(|it| it.0)));
        self.check_size(&[&computed[..], &context.watched].concat());
        let mut stage = Stage { subject: context.subject, stores: context.stores, ..Stage::default() };
        if !self.report.has_errors() {
            let (needs, demands) = (self.needs(&computed, &context.mentions), context.mentions.work);
            let cut = |guard: NodeId| (guard != ONE).then(|| Tape::cut(&self.graph, &[guard], &demands));
            stage = Stage {
                outputs: context.outputs,
                needs: needs.into_iter().map(|(cell, guard)| Need { cell, guard: cut(guard) }).collect(),
                demands,
                faults: context.faults,
                has_unchecked_nodes: context.has_unchecked_nodes,
                watched_needs: self.cells_read_by(&context.watched),
                watched: context.watched,
                ..stage
            };
        }
        if !context.is_for_tools {
            let tape = stage.quick_tape(&self.graph, &self.program.mutes);
            tape.searched_sets().for_each(|set| self.program.searches[set as usize] += 1);
            self.steps +=
                stage.needs.iter().flat_map(|need| &need.guard).chain([tape]).map(Tape::len).sum::<usize>() / 4;
        }
        self.program.stages.push(stage);
        (self.program.stages.len() - 1, result)
    }

    /// For a field's samples, which are no bot's doing.
    pub(super) fn report_no_faults(&mut self) {
        self.context.faults.clear();
        self.context.has_unchecked_nodes = true;
    }

    /// A stage that also uses nodes which were lowered in the present one.
    pub(super) fn inner_stage<T>(&mut self, subject: &str, lower: impl FnOnce(&mut Self) -> T) -> (StageId, T) {
        let mentions = self.context.mentions.clone();
        self.stage(subject, |compiler| {
            (compiler.context.mentions, compiler.context.has_unchecked_nodes) = (mentions, true);
            lower(compiler)
        })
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
        let (mut is_finite, mut is_not_finite) = (ONE, ZERO);
        for pair in value.parts.chunks(2) {
            let [yes, no] =
                [Binary::AreFinite, Binary::Overflows].map(|op| self.graph.binary(op, pair[0], pair[pair.len() - 1]));
            (is_finite, is_not_finite) = (self.graph.and(is_finite, yes), self.graph.or(is_not_finite, no));
        }
        let is_bad = self.graph.all([value.present, self.context.is_needed, is_not_finite]);
        if is_bad != ZERO && self.context.mask != ZERO {
            let anywhere = self.fold(Fold::Max, &self.context.loops.clone(), self.context.mask, is_bad);
            self.context.faults.push((anywhere, subject.into()));
        }
        let present = self.graph.and(value.present, is_finite);
        value.only_if(present)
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
