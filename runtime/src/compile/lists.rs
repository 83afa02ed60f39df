//! Lists are never stored. One is the loops that visit its items, opened afresh wherever it is used.

use tropism_text::Span;

use super::Compiler;
use super::calls::Arguments;
use super::names::Definition;
use super::scope::Scope;
use crate::format::{Candidates, Named, Pick};
use crate::graph::{Column, LoopId, Native, NodeId, ONE, Op, Pair, Source, Unary, ZERO};
use crate::hashing::text_code;
use crate::library::{self, Builtin, Family};
use crate::program::{Program, Typed};
use crate::signature::{Input, InputKind, Type};
use crate::sorting;
use tropism_text::formula::{Expr, ExprKind};

const MAX_NESTED_LOOPS: usize = 8;
const MAX_BRANCHES: usize = 64;

pub(super) struct List {
    /// One for each source of a union.
    pub branches: Vec<Branch>,
    /// The `within` that it was found with.
    pub range: Typed,
}

#[derive(Clone)]
pub(super) struct Branch {
    /// Outermost first. With none, there is just the one item.
    pub loops: Vec<LoopId>,
    /// What tells its items apart for randomness.
    pub keys: Vec<NodeId>,
    pub item: Typed,
    /// Which items belong to the list.
    pub mask: NodeId,
}

/// What a sense knows that lets its source skip candidates that would fail anyway.
#[derive(Clone, Copy)]
pub(super) struct Narrowing {
    pub active: NodeId,
    /// Of the bot.
    pub within: Option<NodeId>,
    /// How many of the nearest are wanted.
    pub nearest: Option<NodeId>,
    /// Whether a filter may turn those down.
    pub is_filtered: bool,
}

impl Narrowing {
    pub const NONE: Self = Self { active: ONE, within: None, nearest: None, is_filtered: false };
}

impl List {
    pub fn of(branch: Branch) -> Self {
        Self { branches: vec![branch], range: Typed::absent(Type::Number) }
    }

    pub fn invalid() -> Self {
        Self::of(Branch::single(Typed::invalid()))
    }
}

impl Branch {
    pub fn single(item: Typed) -> Self {
        Self { loops: Vec::new(), keys: Vec::new(), mask: item.present, item: item.only_if(ONE) }
    }
}

impl<'s> Compiler<'s> {
    fn list_sense(&self, expr: &Expr, scope: &Scope) -> Option<usize> {
        let Definition::Sense(index) = self.definition(expr.as_name()?, &expr.span, scope)? else { return None };
        let sense = &self.spec.senses[index].item;
        (sense.pick == Pick::All || sense.keep.is_some()).then_some(index)
    }

    fn source_of(&self, expr: &Expr, scope: &Scope) -> Option<&'static Builtin> {
        match &expr.kind {
            ExprKind::Stock(index, _) => Some(library::at(*index)).filter(|it| it.family() == Family::Source),
            ExprKind::Call(name, _)
                if !self.definition(&name.text, &name.span, scope).is_some_and(Definition::is_callable) =>
            {
                library::find_source(&name.text)
            }
            _ => None,
        }
    }

    pub(super) fn is_list(&self, expr: &'s Expr, scope: &Scope<'s>) -> bool {
        let (expr, scope) = scope.resolve(expr);
        self.list_sense(expr, &scope).is_some() || self.source_of(expr, &scope).is_some()
    }

    /// Any other value is a list of one, or of none if it is nothing.
    pub(super) fn list(&mut self, expr: &'s Expr, scope: &Scope<'s>) -> List {
        self.narrowed_list(expr, scope, Narrowing::NONE)
    }

    pub(super) fn narrowed_list(&mut self, expr: &'s Expr, scope: &Scope<'s>, narrowing: Narrowing) -> List {
        let (expr, scope) = scope.resolve(expr);
        if let Some(index) = self.list_sense(expr, &scope) {
            return self.sense_as_list(index, &expr.span, narrowing).unwrap_or_else(List::invalid);
        }
        let Some(source) = self.source_of(expr, &scope) else {
            return List::of(Branch::single(self.lower(expr, &scope)));
        };
        let given = match &expr.kind {
            ExprKind::Stock(_, given) => Some(given.iter().map(Option::as_ref).collect()),
            ExprKind::Call(_, arguments) => self.positional(source, arguments, &expr.span),
            _ => None,
        };
        let Some(given) = given else { return List::invalid() };
        let (arguments, _) = self.taking_notes(|compiler| compiler.bind(source, &given, &scope, &expr.span));
        self.called_from(&expr.span, |compiler| compiler.open_source(source, &arguments, narrowing, &expr.span))
            .unwrap_or_else(List::invalid)
    }

    pub(super) fn candidates(
        &mut self,
        from: &'s Candidates,
        scope: &Scope<'s>,
        narrowing: Narrowing,
        span: &Span,
    ) -> List {
        // The nearest few of one source say nothing of the nearest few of several.
        let of_several = Narrowing { nearest: None, ..narrowing };
        let branches = match from {
            Candidates::List(expr) => return self.narrowed_list(expr, scope, narrowing),
            Candidates::Tagged(tags) => {
                let (set, own) = (self.tag_set(tags.clone()), self.graph.own_position());
                return self.entities_near(set, own, None, narrowing, span).map_or_else(List::invalid, List::of);
            }
            Candidates::Union(sources) => {
                let mut branches = Vec::new();
                for (index, source) in sources.iter().enumerate() {
                    let key = self.graph.constant(index as f32);
                    let list = self
                        .labelled(&index.to_string(), |compiler| compiler.candidates(source, scope, of_several, span));
                    branches.extend(
                        list.branches
                            .into_iter()
                            .map(|branch| Branch { keys: [branch.keys, vec![key]].concat(), ..branch }),
                    );
                }
                self.alike(branches, span)
            }
            Candidates::Nested(levels) => self.combinations(levels, scope, narrowing.active, span),
        };
        if branches.len() > MAX_BRANCHES {
            self.exhaust(
                span,
                &format!("this sense joins more than {MAX_BRANCHES} sources"),
                "use fewer lists in `from`",
            );
            return List::invalid();
        }
        List { branches, range: Typed::absent(Type::Number) }
    }

    /// Gives the items of a union one type, and only the details that they all have.
    fn alike(&mut self, mut branches: Vec<Branch>, span: &Span) -> Vec<Branch> {
        let Some(shape) = branches.iter().map(|branch| branch.item.clone()).reduce(|a, b| self.choose(ONE, a, b, span))
        else {
            return branches;
        };
        for branch in &mut branches {
            let item = self.choose(ZERO, shape.clone(), branch.item.clone(), span);
            branch.item = if item.kind == shape.kind { item } else { shape.clone() };
        }
        branches
    }

    fn combinations(
        &mut self,
        levels: &'s [Named<Candidates>],
        scope: &Scope<'s>,
        active: NodeId,
        span: &Span,
    ) -> Vec<Branch> {
        let Some((level, rest)) = levels.split_first() else { return vec![Branch::single(Typed::invalid())] };
        let narrowing = Narrowing { active, ..Narrowing::NONE };
        let list = self.labelled(&level.name, |compiler| compiler.candidates(&level.item, scope, narrowing, span));
        let mut branches = Vec::new();
        for outer in list.branches {
            let named = outer.item.clone();
            if rest.is_empty() {
                branches.push(Branch { item: outer.item.clone().with_detail(&level.name, named), ..outer });
                continue;
            }
            let (scope, active) = (scope.with(&level.name, named.clone()), self.graph.and(active, outer.mask));
            let inner = self.inside(&outer, |compiler| {
                compiler.deeper(span, |compiler| compiler.combinations(rest, &scope, active, span))
            });
            for inner in inner.into_iter().flatten() {
                branches.push(Branch {
                    loops: [&outer.loops[..], &inner.loops].concat(),
                    keys: [&outer.keys[..], &inner.keys].concat(),
                    mask: self.graph.and(outer.mask, inner.mask),
                    item: inner.item.with_detail(&level.name, named.clone()),
                });
            }
        }
        if branches.is_empty() { vec![Branch::single(Typed::invalid())] } else { branches }
    }

    pub(super) fn tag_set(&mut self, mut tags: Vec<String>) -> u32 {
        sorting::sort(&mut tags);
        tags.dedup();
        let Program { tag_sets: sets, searches, .. } = &mut self.program;
        sets.iter().position(|set| *set == tags).unwrap_or_else(|| {
            sets.push(tags);
            searches.push(0);
            sets.len() - 1
        }) as u32
    }

    /// Adds the event or list that a setting names to the contract.
    fn input_code(&mut self, kind: InputKind, param: &str, scope: &Scope<'s>) -> Option<u32> {
        let name = self.quoted_name(param, scope)?;
        self.program.inputs.push(Input::named(kind, name));
        Some(text_code(name) as u32)
    }

    pub(super) fn named_tag_set(&mut self, param: &str, scope: &Scope<'s>) -> Option<u32> {
        self.quoted_name(param, scope).map(|tag| self.tag_set(vec![tag.to_owned()]))
    }

    /// Opens a loop inside those that are open. The branch's item is the loop's own, as a number.
    pub(super) fn open(&mut self, source: Source, args: &[NodeId], span: &Span) -> Option<Branch> {
        if self.context.loops.len() >= MAX_NESTED_LOOPS {
            self.error(
                span,
                format!("more than {MAX_NESTED_LOOPS} lists are nested here"),
                "pick from some of them in a sense of their own first",
            );
            return None;
        }
        let id = self.graph.open_loop(source, args, self.context.loops.len() as u32);
        let item = self.graph.node(Op::Item(id), &[]);
        Some(Branch { loops: vec![id], keys: vec![item], item: Typed::number(item), mask: ONE })
    }

    fn of_entities(&mut self, branch: Branch) -> Branch {
        let entity = branch.item.scalar();
        Branch {
            keys: vec![self.graph.attribute(Column::KEY, entity)],
            item: Typed::new(Type::Entity, &[entity]),
            ..branch
        }
    }

    fn entities_near(
        &mut self,
        set: u32,
        center: Pair,
        range: Option<NodeId>,
        mut narrowing: Narrowing,
        span: &Span,
    ) -> Option<Branch> {
        if center != self.graph.own_position() {
            narrowing = Narrowing { active: narrowing.active, ..Narrowing::NONE };
        }
        let range = range.into_iter().chain(narrowing.within).reduce(|a, b| self.graph.min(a, b));
        let args = [narrowing.active, center[0], center[1], range.unwrap_or(self.graph.constant(f32::INFINITY))];
        let branch = match narrowing.nearest {
            Some(count) => self.open(
                Source::Nearest { set, is_filtered: narrowing.is_filtered },
                &[&args[..], &[count]].concat(),
                span,
            ),
            None => self.open(Source::Near(set), &args, span),
        };
        branch.map(|branch| self.of_entities(branch))
    }

    /// Infinite where `within` is nothing.
    pub(super) fn reach_of(&mut self, within: &Typed) -> NodeId {
        let endless = self.graph.constant(f32::INFINITY);
        self.graph.select(within.present, within.scalar(), endless)
    }

    fn open_source(
        &mut self,
        source: &'static Builtin,
        arguments: &Arguments<'s>,
        narrowing: Narrowing,
        span: &Span,
    ) -> Option<List> {
        let scope = &arguments.scope;
        let active = self.graph.and(narrowing.active, arguments.present);
        let (within, around) = (scope.value("within"), scope.value("around").pair());
        let range = self.reach_of(&within);
        let branch = match source.name() {
            "Near" => {
                let set = self.named_tag_set("tag", scope)?;
                self.entities_near(set, around, Some(range), Narrowing { active, ..narrowing }, span)?
            }
            "Edges" | "Walls" => {
                let kind = if source.name() == "Edges" { Source::Edges } else { Source::Walls };
                let branch = self.open(kind, &[active, around[0], around[1], range], span)?;
                let found = self.graph.call(Native::Barrier, &[branch.item.scalar(), around[0], around[1]]);
                let item =
                    Typed::vector([found[0], found[1]]).with_detail("normal", Typed::vector([found[2], found[3]]));
                Branch { item: item.with_detail("gap", Typed::number(found[4])), ..branch }
            }
            "Heard" => {
                let code = self.input_code(InputKind::Event, "event", scope)?;
                let branch = self.open(Source::Events(code), &[active], span)?;
                let event = self.graph.call(Native::Event, &branch.item.parts);
                let item = Typed::vector([event[0], event[1]])
                    .with_detail(
                        "source",
                        Typed::new(Type::Entity, &[event[2]]).only_if(self.graph.is_positive(event[2])),
                    )
                    .with_detail("team", Typed::number(event[3]))
                    .with_detail("value", Typed::number(event[4]))
                    .with_detail("place", Typed::vector([event[6], event[7]]).only_if(event[5]));
                Branch { keys: item.parts.to_vec(), item, ..branch }
            }
            "Supplied" => {
                let code = self.input_code(InputKind::List, "list", scope)?;
                let branch = self.open(Source::Supplied(code), &[active], span)?;
                self.of_entities(branch)
            }
            _ => self.samples(source, scope, active, span)?,
        };
        Some(List { branches: vec![branch], range: self.expect(within, Type::Number, span) })
    }

    /// A source that works each item out from its index.
    fn samples(&mut self, source: &'static Builtin, scope: &Scope<'s>, active: NodeId, span: &Span) -> Option<Branch> {
        let path = scope.value("path");
        let count = match source.name() {
            "Corners" => *path.parts.get(2)?,
            "Grid" => {
                let side = self.graph.unary(Unary::Floor, scope.value("size").scalar());
                self.graph.mul(side, side)
            }
            _ => self.graph.unary(Unary::Floor, scope.value("count").scalar()),
        };
        let spin = Typed::number(self.draw(self.context.luck.occurrence));
        let branch = self.open(Source::Count, &[active, count], span)?;
        let Some(formula) = source.formula() else {
            let length = self.graph.call(Native::PathLength, &path.parts)[0];
            let (stride, ordinal) = (self.graph.div(length, count), self.graph.add(branch.item.scalar(), ONE));
            let along = self.graph.mul(stride, ordinal);
            let point = self.graph.call(Native::PathPoint, &[&path.parts[..], &[along]].concat());
            return Some(Branch {
                item: Typed::new(Type::Vector, &point).with_detail("along", Typed::number(along)),
                ..branch
            });
        };
        let scope = scope.with("i", branch.item.clone()).with("spin", spin);
        let item = self.inside(&branch, |compiler| compiler.lower(formula, &scope));
        let item = if source.name() == "Directions" { item.clone().with_detail("direction", item) } else { item };
        Some(Branch { item, ..branch })
    }
}
