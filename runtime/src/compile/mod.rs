//! Checks the names and types of a [`Spec`], and lowers it to a [`Program`].
//!
//! Mistakes are reported and replaced by an invalid value that fits anywhere, so compiling always
//! reaches the end and finds them all.

mod aggregates;
mod calls;
mod claims;
mod details;
mod expression;
mod lists;
mod memory;
mod names;
mod needs;
mod operators;
mod passes;
mod path;
mod picks;
mod progress;
mod scope;
mod scores;
mod senses;
mod special;
mod stage;
mod storage;

use rustc_hash::FxHashMap;
use tropism_text::{Report, Span};

pub(crate) use self::passes::Preset;

use self::memory::MemoryProgress;
use self::names::Definition;
use self::scope::Scope;
use self::stage::Context;
use crate::format::{Input, Named, Spec};
use crate::graph::Graph;
use crate::hashing::{mix, mix_text};
use crate::program::{CellId, MemoryStore, Program, SenseView, StageId, ValuePlan};
use tropism_text::formula::Expr;

pub(crate) struct QuerySpec {
    pub formula: Expr,
    pub inputs: Vec<Named<Input>>,
}

pub(crate) fn compile(spec: &Spec, query: Option<&QuerySpec>, report: &Report) -> Program {
    let mut compiler = Compiler::new(spec, report);
    compiler.declare_names();
    compiler.lay_out_orders();
    passes::lay_out_crowds(&mut compiler);
    compiler.check_needs();
    compiler.compile_definitions();
    passes::PASSES.iter().for_each(|pass| pass(&mut compiler));
    query.into_iter().for_each(|query| compiler.compile_query(query));
    passes::link_outcomes(&mut compiler);
    compiler.finish()
}

/// They are no part of a program, which behaviours with other presets may share.
pub(crate) fn presets(spec: &Spec, report: &Report) -> Vec<Preset> {
    passes::compile_presets(&Compiler::new(spec, report))
}

/// Equal for those that compile alike, but for where things are written.
pub(crate) fn fingerprint(spec: &Spec) -> u64 {
    spec.params
        .iter()
        .fold(spec.fingerprint, |hash, param| mix(mix_text(hash, &param.name), param.item.is_switch.into()))
}

struct Compiler<'s> {
    spec: &'s Spec,
    report: &'s Report,
    /// Attributes and globals that a query may use though the behaviour does not declare them.
    other_inputs: &'s [Named<Input>],
    graph: Graph,
    program: Program,
    context: Context,
    definitions: Vec<(&'s str, Definition)>,
    /// Of each name, in `definitions`.
    places: FxHashMap<String, usize>,
    /// The definitions being lowered, outermost first. Meeting one again is a cycle.
    unfinished: Vec<&'s str>,
    values: Vec<Option<(names::Lowered, ValuePlan)>>,
    senses: Vec<Option<SenseView>>,
    memories: Vec<MemoryProgress>,
    /// What stock terms remember. A term for every state is lowered once for each, but has one memory.
    held_by_terms: FxHashMap<String, MemoryStore>,
    slot_owners: FxHashMap<u32, CellId>,
    clock_owners: FxHashMap<u32, CellId>,
    /// The cells that remember nothing from step to step, with their stages.
    skippable: FxHashMap<CellId, StageId>,
    /// Where to report a mistake that shows up inside a built-in.
    call_site: Option<Span>,
    steps: usize,
    depth: usize,
    /// A limit was passed, and nothing more is lowered.
    is_exhausted: bool,
}

impl<'s> Compiler<'s> {
    fn new(spec: &'s Spec, report: &'s Report) -> Self {
        let mut graph = Graph::default();
        Self {
            spec,
            report,
            other_inputs: &[],
            context: Context::new(&mut graph, ""),
            graph,
            program: Program::default(),
            definitions: Vec::new(),
            places: FxHashMap::default(),
            unfinished: Vec::new(),
            values: spec.values.iter().map(|_| None).collect(),
            senses: spec.senses.iter().map(|_| None).collect(),
            memories: spec.memory.iter().map(|_| MemoryProgress::default()).collect(),
            held_by_terms: FxHashMap::default(),
            slot_owners: FxHashMap::default(),
            clock_owners: FxHashMap::default(),
            skippable: FxHashMap::default(),
            call_site: None,
            steps: 0,
            depth: 0,
            is_exhausted: false,
        }
    }

    fn compile_query(&mut self, query: &'s QuerySpec) {
        self.other_inputs = &query.inputs;
        self.program.query = Some(self.stage("the formula", |compiler| {
            let value = compiler.lower(&query.formula, &Scope::default());
            let value = compiler.guard(value.bare(), "the formula");
            let nodes = compiler.flatten(&value);
            compiler.output(&nodes);
            value.kind
        }));
    }

    /// Everything is lowered whether or not it is used, so that its mistakes are found.
    fn compile_definitions(&mut self) {
        let spec = self.spec;
        for (index, value) in spec.values.iter().enumerate() {
            self.value(index, &value.span);
        }
        for (index, sense) in spec.senses.iter().enumerate() {
            self.compile_sense(index, &sense.span);
        }
        for (index, memory) in spec.memory.iter().enumerate() {
            self.memory(index, &memory.span);
        }
        for index in 0..spec.fields.len() {
            self.compile_field(index);
        }
        self.check_callables();
    }

    fn error(&self, span: &Span, message: impl Into<String>, hint: impl Into<String>) {
        if !self.is_exhausted {
            self.report.error(
                self.call_site.as_ref().filter(|_| Scope::is_built_in(span)).unwrap_or(span),
                message,
                hint,
            );
        }
    }

    fn finish(mut self) -> Program {
        self.link_previous_copies();
        let Program { action_groups, orders, levels, states, .. } = &mut self.program;
        states.iter().for_each(|state| levels[state.level].has_endings |= state.can_end());
        let of_actions =
            action_groups.iter().flat_map(|it| it.progress.iter().map(|it| it.cancelled).chain([it.fired]));
        let others = levels.iter().map(|level| level.decided).chain(orders.iter().map(|plan| plan.reported));
        Program {
            one_step_slots: of_actions.chain(others).collect(),
            fingerprint: fingerprint(self.spec),
            graph: self.graph,
            values: self.values.into_iter().flatten().map(|(_, plan)| plan).collect(),
            senses: self.senses.into_iter().flatten().collect(),
            ..self.program
        }
    }
}
