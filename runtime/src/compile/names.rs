//! What a name means. Locals come first, then the designer's definitions, then built-ins.

use tropism_text::{Span, closest, did_you_mean, quoted, quoted_list};

use super::Compiler;
use super::path::Path;
use super::scope::{Binding, Scope};
use super::stage::Fault;
use crate::format::{Members, Named, Need};
use crate::graph::{GLOBALS_ROW, NodeId, ONE};
use crate::library::{self, Family};
use crate::program::{Cell, CellId, Typed, ValuePlan};
use crate::signature::{Input, InputKind, Type};
use crate::trace::Section;

/// A value whose chain of operations is longer is stored rather than repeated where it is used.
const MAX_INLINE_HEIGHT: u32 = 48;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Definition {
    Param(usize),
    Global(usize),
    Curve(usize),
    Function(usize),
    Sense(usize),
    Value(usize),
    Memory(usize),
    Field(usize),
    Layer(usize),
}

impl Definition {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Param(_) => "a param",
            Self::Global(_) => "a global",
            Self::Curve(_) => "a curve",
            Self::Function(_) => "a function",
            Self::Sense(_) => "a sense",
            Self::Value(_) => "a value",
            Self::Memory(_) => "a memory",
            Self::Field(_) => "a field",
            Self::Layer(_) => "a layer",
        }
    }

    pub fn is_callable(self) -> bool {
        matches!(self, Self::Curve(_) | Self::Function(_) | Self::Field(_) | Self::Layer(_))
    }

    pub fn section(self) -> Option<Section> {
        match self {
            Self::Param(_) => Some(Section::Params),
            Self::Sense(_) => Some(Section::Senses),
            Self::Value(_) => Some(Section::Values),
            Self::Memory(_) => Some(Section::Memory),
            _ => None,
        }
    }
}

/// A value, and the checks and needs that a stage takes on by using it.
#[derive(Clone)]
pub(super) struct Lowered {
    value: Typed,
    faults: Vec<Fault>,
    needs: Vec<(CellId, NodeId)>,
}

impl<'s> Compiler<'s> {
    pub(super) fn declare_names(&mut self) {
        let spec = self.spec;
        self.declare(&spec.params, Definition::Param);
        self.declare(&spec.globals, Definition::Global);
        self.declare(&spec.curves, Definition::Curve);
        self.declare(&spec.functions, Definition::Function);
        self.declare(&spec.senses, Definition::Sense);
        self.declare(&spec.values, Definition::Value);
        self.declare(&spec.memory, Definition::Memory);
        self.declare(&spec.fields, Definition::Field);
        self.declare(&spec.layers, Definition::Layer);
        let layout = &mut self.program.layout;
        self.program.params = spec.params.iter().map(|param| layout.slot(&format!("param {}", param.name))).collect();
        let defaults = |inputs: &[Named<crate::format::Input>]| {
            inputs.iter().map(|input| (input.name.clone(), input.item.default.clone())).collect()
        };
        (self.program.reads, self.program.globals) = (defaults(&spec.reads), defaults(&spec.globals));
        for (kind, section) in [(InputKind::Attribute, &spec.reads), (InputKind::Global, &spec.globals)] {
            self.program.inputs.extend(section.iter().map(|Named { name, item, .. }| Input {
                value_type: Some(item.kind.public()),
                default: item.default.clone(),
                ..Input::named(kind, name)
            }));
        }
    }

    fn declare<T>(&mut self, section: &'s [Named<T>], definition: fn(usize) -> Definition) {
        for (index, entry) in section.iter().enumerate() {
            if let Some(first) = self.named(&entry.name).map(|it| it.1) {
                let message = format!("{} is already the name of {}", quoted(&entry.name), first.noun());
                self.error(&entry.span, message, "rename one, so that formulas can tell them apart");
            } else {
                self.places.insert(entry.name.clone(), self.definitions.len());
                self.definitions.push((&entry.name, definition(index)));
            }
        }
    }

    fn named(&self, name: &str) -> Option<(&'s str, Definition)> {
        self.places.get(name).map(|&place| self.definitions[place])
    }

    /// A part sees its own names and the globals, and none of its user's.
    pub(super) fn defined(&self, name: &str, span: &Span) -> Option<(&'s str, Definition)> {
        self.named(&self.spec.parts.qualify(name, span))
            .or_else(|| self.named(name).filter(|it| matches!(it.1, Definition::Global(_))))
    }

    pub(super) fn definition(&self, name: &str, span: &Span, scope: &Scope) -> Option<Definition> {
        if scope.in_library || scope.get(name).is_some() { None } else { Some(self.defined(name, span)?.1) }
    }

    /// Runs `lower` unless `name` is already being lowered, which is reported as a cycle.
    pub(super) fn once<T>(&mut self, name: &'s str, used_at: &Span, lower: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if let Some(first) = self.unfinished.iter().position(|&other| other == name) {
            let cycle = [&self.unfinished[first..], &[name]].concat();
            let memory = cycle.iter().find(|name| matches!(self.named(name), Some((_, Definition::Memory(_)))));
            let hint = match memory {
                Some(memory) => format!("read what the memory held before this step, with `prev({memory})`"),
                None => "to use an earlier result, keep it under `memory` and read it with `prev(…)`".to_owned(),
            };
            let shown: Vec<String> = cycle.iter().take(12).map(|name| quoted(name)).collect();
            self.error(used_at, format!("these depend on each other in a cycle: {}", shown.join(" -> ")), hint);
            return None;
        }
        self.unfinished.push(name);
        let result = self.deeper(used_at, lower);
        self.unfinished.pop();
        result
    }

    pub(super) fn name(&mut self, name: &str, span: &Span, scope: &Scope<'s>) -> Typed {
        match scope.get(name) {
            Some(Binding::Value(value)) => return value.clone(),
            Some(Binding::Deferred(expr, outer)) => return self.lower(expr, outer),
            None => {}
        }
        match self.definition(name, span, scope) {
            Some(Definition::Param(index)) => {
                let value = self.graph.load(self.program.params[index]);
                if self.spec.params[index].item.is_switch {
                    Typed::boolean(self.graph.is_positive(value))
                } else {
                    Typed::number(value)
                }
            }
            Some(Definition::Global(index)) => {
                let holder = self.graph.constant(GLOBALS_ROW as f32);
                self.input(&self.spec.globals[index], holder)
            }
            Some(Definition::Value(index)) => self.value(index, span),
            Some(Definition::Memory(index)) => self.memory(index, span),
            Some(Definition::Sense(index)) => self.picked(index, span),
            Some(callable) => {
                self.error(
                    span,
                    format!("{} is {}, and needs an input", quoted(name), callable.noun()),
                    format!("write `{name}(…)`"),
                );
                Typed::invalid()
            }
            None => {
                match library::find(Family::Constant, name).filter(|builtin| scope.in_library || !builtin.is_hidden()) {
                    Some(builtin) => self.apply(builtin, &[], span, scope),
                    None => match self.other_inputs.iter().find(|input| input.name == name) {
                        Some(global) => {
                            let holder = self.graph.constant(GLOBALS_ROW as f32);
                            self.input(global, holder)
                        }
                        None => self.unknown_name(name, span, scope),
                    },
                }
            }
        }
    }

    fn unknown_name(&self, name: &str, span: &Span, scope: &Scope<'s>) -> Typed {
        let constants = library::family(Family::Constant).map(|builtin| builtin.name());
        let prefix = self.spec.parts.qualify("", span);
        let own = self.definitions.iter().filter_map(|(name, _)| name.strip_prefix(&*prefix));
        let known: Vec<&str> = scope.names().chain(own).chain(constants).collect();
        let of_part =
            || known.iter().copied().filter(|it| it.strip_prefix(name).is_some_and(|rest| rest.starts_with('.')));
        let hint = if name == "it" {
            "`it` is the candidate or point being judged, and there is none here".to_owned()
        } else if self.spec.reads.iter().any(|read| read.name == name) {
            format!("it belongs to an entity: write `self.{name}`")
        } else if of_part().next().is_some() {
            format!("it is a part, which has {}", quoted_list(of_part()))
        } else if closest(name, known.iter().copied()).is_some() {
            did_you_mean(name, known)
        } else if self.spec.states.iter().any(|state| state.name == name) {
            format!("a state's name goes in quotes: `state == '{name}'`")
        } else if self.spec.parts.is_in_part(span) {
            "define it in this part, or list it under `needs`".to_owned()
        } else {
            "define it under `params`, `values`, `senses` or `memory`".to_owned()
        };
        self.error(span, format!("nothing is called {}", quoted(name)), hint);
        Typed::invalid()
    }

    pub(super) fn value(&mut self, index: usize, used_at: &Span) -> Typed {
        if self.values[index].is_none() {
            let entry = &self.spec.values[index];
            let Some(done) = self.once(&entry.name, used_at, |compiler| compiler.compile_value(entry)) else {
                return Typed::invalid();
            };
            self.values[index] = Some(done);
        }
        let Some(Lowered { value, faults, needs }) = self.values[index].as_ref().map(|it| it.0.clone()) else {
            return Typed::invalid();
        };
        // Where a cell is skipped, its old contents must not be blamed.
        let may_skip = needs.iter().any(|(cell, _)| self.skippable.contains_key(cell));
        let is_checked = if may_skip { self.is_needed_by_bot() } else { ONE };
        for (is_bad, subject) in faults {
            let fault = (self.graph.and(is_bad, is_checked), subject);
            if !self.context.faults.contains(&fault) {
                self.context.faults.push(fault);
            }
        }
        needs.into_iter().for_each(|(cell, guard)| self.only_where(guard, |compiler| compiler.mention(cell)));
        value
    }

    fn compile_value(&mut self, entry: &'s Named<tropism_text::formula::Expr>) -> (Lowered, ValuePlan) {
        let subject = Path::Value(&entry.name).key();
        let (stage, (mut lowered, slot, note)) = self.stage(&subject, |compiler| {
            let (value, mut note) = compiler.noted(&entry.name, &entry.item, &Scope::default());
            let value = compiler.guard(value, &subject);
            note.value = value.bare();
            compiler.watch(&note);
            let is_heavy =
                |&node: &NodeId| compiler.graph[node].is_costly || compiler.graph[node].height > MAX_INLINE_HEIGHT;
            if value.kind == Type::Invalid || !value.nodes().iter().any(is_heavy) {
                compiler.context.is_for_tools = true;
                let (faults, mentions) = (compiler.context.faults.clone(), compiler.context.mentions.clone());
                let nodes = Vec::from_iter(faults.iter().map(|fault| fault.0).chain(value.nodes()));
                return (Lowered { needs: compiler.needs(&nodes, &mentions), value, faults }, None, note);
            }
            let (slot, nodes) = (compiler.allocate(&subject, &value), compiler.flatten(&value));
            compiler.store(slot, &nodes);
            let stored = Lowered { value: compiler.load(&value, slot), faults: Vec::new(), needs: Vec::new() };
            (stored, Some((slot, nodes.len())), note)
        });
        if let Some((first, count)) = slot {
            let cell = self.add_cell(Cell::Value(stage), first, count);
            self.skippable.insert(cell, stage);
            lowered.needs.push((cell, ONE));
        }
        (lowered, ValuePlan { stage, note })
    }

    /// The position of `name` among `known`. `what` is the kind of thing, as in "state".
    pub(super) fn find<'k>(
        &self,
        what: &str,
        name: &str,
        span: &Span,
        known: impl Iterator<Item = &'k str> + Clone,
    ) -> Option<usize> {
        let name = &*if what == "state" {
            self.spec.parts.qualify_state(name, span)
        } else {
            self.spec.parts.qualify(name, span)
        };
        let found = known.clone().position(|other| other == name);
        if found.is_none() {
            let hint = did_you_mean(name, known);
            let hint = if hint.is_empty() { format!("this behaviour has no {what} yet; add one") } else { hint };
            self.error(span, format!("there is no {what} called {}", quoted(name)), hint);
        }
        found
    }

    pub(super) fn find_state(&self, name: &str, span: &Span) -> Option<usize> {
        self.find("state", name, span, self.spec.states.iter().map(|state| state.name.as_str()))
    }

    /// One of the same level, by its own name or in full.
    pub(super) fn find_neighbour(&self, level: usize, name: &str, span: &Span) -> Option<usize> {
        let (spec, level) = (self.spec, &self.spec.levels[level]);
        let own_name = |state: usize| {
            spec.states[state].name[level.name.len()..].strip_prefix(if level.name.is_empty() { "" } else { "." })
        };
        let full = spec.parts.qualify_state(name, span);
        let among = |is_it: &dyn Fn(usize) -> bool| level.states.iter().copied().find(|&state| is_it(state));
        let found =
            among(&|state| spec.states[state].name == full).or_else(|| among(&|state| own_name(state) == Some(name)));
        if found.is_none() {
            let place = if spec.levels.len() > 1 { " beside this one" } else { "" };
            let hint = did_you_mean(name, level.states.iter().filter_map(|&state| own_name(state)));
            self.error(span, format!("there is no state called {}{place}", quoted(name)), hint);
        }
        found
    }

    /// The group that has this name, or has an action that does; and that action.
    pub(super) fn action_called(&self, name: &str, span: &Span) -> Option<(usize, Option<usize>)> {
        let name = self.spec.parts.qualify(name, span);
        self.spec.actions.iter().enumerate().find_map(|(index, group)| match &group.item.members {
            _ if group.name == name => Some((index, None)),
            Members::OneOf(actions) => Some((index, Some(actions.iter().position(|it| it.name == name)?))),
            Members::Lone(_) => None,
        })
    }

    pub(super) fn check_needs(&mut self) {
        for Need { name, kind, given_at } in &self.spec.parts.needs {
            let (word, root) = (name.as_name().unwrap_or_default(), Scope::default());
            let is_defined = self.defined(word, &name.span).is_some();
            let is_met = match *kind {
                "Action" => self.action_called(word, &name.span).is_some_and(|(_, member)| member.is_none()),
                "List" => matches!(self.defined(word, &name.span), Some((_, Definition::Sense(_)))),
                _ if !is_defined || self.is_list(name, &root) => false,
                _ => match (self.apart("", |compiler| compiler.lower(name, &root)).1.kind, Type::called(kind)) {
                    (Type::Invalid | Type::Nothing, _) | (Type::Entity, Type::Vector) => true,
                    (given, needed) => given == needed,
                },
            };
            if !is_met {
                let message = format!("this part needs {} to be {}", quoted(word), crate::format::noun_of_need(kind));
                self.error(given_at, message, "give it one under `with`");
            }
        }
    }
}
