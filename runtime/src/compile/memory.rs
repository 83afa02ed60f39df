use tropism_text::{Span, quoted};

use super::Compiler;
use super::path::Path;
use super::scope::Scope;
use crate::format::{Memory, Named};
use crate::graph::Slot;
use crate::program::{Assignment, Cell, MemoryPlan, MemoryRule, MemoryStore, Note, Out, StageId, Typed};
use crate::signature::Type;
use tropism_text::formula::Expr;

/// How far a declared memory has been compiled. Its store comes first, as `prev()` needs no more.
#[derive(Default)]
pub(super) struct MemoryProgress {
    store: Option<MemoryStore>,
    start: Option<(StageId, Slot)>,
    is_starting: bool,
    previous: Option<Slot>,
    /// Its index in the program, once it is finished.
    plan: Option<usize>,
}

fn subject(entry: &Named<Memory>) -> String {
    Path::Memory(&entry.name).key()
}

impl<'s> Compiler<'s> {
    pub(super) fn find_memory(&self, name: &str, span: &Span) -> Option<usize> {
        self.find("memory", name, span, self.spec.memory.iter().map(|memory| memory.name.as_str()))
    }

    pub(super) fn memory_store(&mut self, subject: &str, shape: &Typed) -> MemoryStore {
        let shape = shape.bare();
        let (slot, set) = (self.allocate(subject, &shape), self.program.layout.stamp(&format!("{subject} set")));
        MemoryStore { slot, width: shape.nodes().len(), shape, set }
    }

    /// The store, if the memory's `start` gives its type or its rule already has.
    fn started_store(&mut self, index: usize) -> Option<MemoryStore> {
        let entry = &self.spec.memory[index];
        let progress = &mut self.memories[index];
        if progress.store.is_none() && !std::mem::replace(&mut progress.is_starting, true) {
            let store = match (&entry.item.start, entry.item.declared_type) {
                (Some(start), _) => Some(self.compile_start(index, start)),
                (None, kind) => kind.map(|kind| self.memory_store(&subject(entry), &Typed::absent(kind))),
            };
            self.memories[index].store = store;
        }
        self.memories[index].store.clone()
    }

    fn compile_start(&mut self, index: usize, start: &'s Expr) -> MemoryStore {
        let name = subject(&self.spec.memory[index]);
        let (stage, store) = self.stage(&Path::Within("start", &name).key(), |compiler| {
            let value = compiler.lower(start, &Scope::default());
            let value = compiler.guard(value.bare(), &name);
            if value.kind == Type::Nothing {
                compiler.error(
                    &start.span,
                    "this does not say what the memory will hold",
                    "write a type instead, such as `start: Vector`",
                );
            }
            let (store, nodes) = (compiler.memory_store(&name, &value), compiler.flatten(&value));
            if !compiler.cells_read_by(&nodes).is_empty() {
                let hint = "start it with a type such as `Vector`, and fill it with `set` and `when`";
                compiler.error(&start.span, "`start` is worked out at spawn, before senses and other memories", hint);
            }
            compiler.store(store.slot, &nodes);
            store
        });
        self.memories[index].start =
            Some((stage, self.program.layout.slot(&format!("{name}: {:?} started", store.shape.kind))));
        store
    }

    fn store_for_old_value(&mut self, index: usize, used_at: &Span) -> Option<MemoryStore> {
        let memory = &self.spec.memory[index].item;
        let store = self.started_store(index).filter(|_| memory.start.is_some() || memory.declared_type.is_some());
        if store.is_none() {
            let message = format!(
                "{} needs a `start` before its earlier value can be read",
                quoted(&self.spec.memory[index].name)
            );
            self.error(used_at, message, "add `start: 0`, or a type such as `start: Vector`");
        }
        store
    }

    pub(super) fn previous(&mut self, index: usize, used_at: &Span) -> Typed {
        let entry = &self.spec.memory[index];
        let Some(store) = self.store_for_old_value(index, used_at) else { return Typed::invalid() };
        let copy = self.allocate(&format!("previous {}", subject(entry)), &store.shape);
        self.memories[index].previous = Some(copy);
        self.load(&store.shape, copy)
    }

    pub(super) fn memory(&mut self, index: usize, used_at: &Span) -> Typed {
        let entry = &self.spec.memory[index];
        let store = if self.context.own_memory == Some(index) {
            self.store_for_old_value(index, used_at)
        } else {
            if self.memories[index].plan.is_none() {
                self.memories[index].plan =
                    self.once(&entry.name, used_at, |compiler| compiler.compile_memory(index)).flatten();
            }
            self.memories[index].plan.and(self.memories[index].store.clone())
        };
        store.map_or_else(Typed::invalid, |store| self.load(&store.shape, store.slot))
    }

    fn compile_memory(&mut self, index: usize) -> Option<usize> {
        let entry = &self.spec.memory[index];
        let name = subject(entry);
        self.started_store(index);
        let rule = entry.item.set.as_ref().map(|set| self.compile_rule(index, set));
        let lifetime = entry.item.forget_after.as_ref().map(|seconds| {
            let (stage, _) = self.stage(&Path::Within("forget_after", &name).key(), |compiler| {
                let seconds = compiler.setting("forget_after", Some(seconds), f32::MAX, &Scope::default());
                compiler.output(&[seconds])
            });
            (stage, self.program.layout.clock(&format!("{name} forgotten")))
        });
        let progress = &self.memories[index];
        let (store, start) = (progress.store.clone()?, progress.start);
        Some(self.add_memory(MemoryPlan {
            name: entry.name.clone(),
            span: entry.span.clone(),
            is_declared: true,
            cell: 0,
            store,
            start,
            rule,
            previous: None,
            lifetime,
        }))
    }

    /// Fills in the plan's cell, and returns its index.
    pub(super) fn add_memory(&mut self, plan: MemoryPlan) -> usize {
        let index = self.program.memories.len();
        let cell = self.add_cell(Cell::Memory(index), plan.store.slot, plan.store.width);
        self.clock_owners.insert(plan.store.set.0, cell);
        self.program.memories.push(MemoryPlan { cell, ..plan });
        index
    }

    fn compile_rule(&mut self, index: usize, set: &'s Expr) -> MemoryRule {
        let entry = &self.spec.memory[index];
        let (name, root) = (subject(entry), Scope::default());
        let (stage, rule) = self.stage(&name, |compiler| {
            compiler.context.own_memory = Some(index);
            let timer = entry.item.every.as_ref().map(|every| {
                compiler.start_timer(&name);
                let seconds = compiler.setting("every", Some(every), 0.0, &root);
                compiler.timer_of(&name, seconds, false)
            });
            let (allowed, mut notes) = compiler.conditions(&entry.item.when);
            let (value, note) = compiler.only_where(allowed, |compiler| compiler.noted("set", set, &root));
            if compiler.memories[index].store.is_none() {
                compiler.memories[index].store = Some(compiler.memory_store(&name, &value));
            }
            let value = compiler.only_where(allowed, |compiler| compiler.output_for_memory(index, value, &set.span));
            compiler.watch(&note);
            notes.push(note);
            MemoryRule { stage: 0, allowed: compiler.output(&[allowed]), value, timer, notes }
        });
        MemoryRule { stage, ..rule }
    }

    fn output_for_memory(&mut self, index: usize, value: Typed, span: &Span) -> Out {
        let kind = self.memories[index].store.as_ref().map_or(Type::Invalid, |store| store.shape.kind);
        let value = if kind == Type::Vector { self.point(value, span) } else { self.expect(value, kind, span) };
        let value = self.guard(value.bare(), &subject(&self.spec.memory[index]));
        let nodes = self.flatten(&value);
        self.output(&nodes)
    }

    /// The `set` of a state or an action.
    pub(super) fn assignments(&mut self, sets: &'s [Named<Expr>]) -> Vec<Assignment> {
        let assignment = |set: &'s Named<Expr>| {
            let (value, _): (Typed, Note) = self.noted(&format!("set {}", set.name), &set.item, &Scope::default());
            let index = self.find_memory(&set.name, &set.span)?;
            Some(Assignment {
                memory: self.memories[index].plan?,
                value: self.output_for_memory(index, value, &set.item.span),
            })
        };
        sets.iter().filter_map(assignment).collect()
    }

    /// `prev()` can be met after its memory is finished, so the copies are linked last.
    pub(super) fn link_previous_copies(&mut self) {
        for progress in &self.memories {
            if let Some(plan) = progress.plan {
                self.program.memories[plan].previous = progress.previous;
            }
        }
    }
}
