//! Lowers a formula, checks its type, and notes its pieces for explanations.

use tropism_text::Span;

use super::Compiler;
use super::path::Path;
use super::scope::{Binding, Scope};
use crate::format::Named;
use crate::graph::{NodeId, ONE, Unary, ZERO};
use crate::hashing::text_code;
use crate::program::{Note, Typed};
use crate::signature::Type;
use tropism_text::formula::{Expr, ExprKind};

/// Of formulas within formulas, through every name and call.
const MAX_DEPTH: usize = 200;
const MAX_STEPS: usize = 400_000;
const MAX_NODES: usize = 60_000;
/// The numbers that one bot keeps.
const MAX_SLOTS: usize = 20_000;
/// The longest chain of operations, which bounds the scheduler's recursion.
const MAX_HEIGHT: u32 = 1_200;

impl<'s> Compiler<'s> {
    pub(super) fn exhaust(&mut self, span: &Span, message: &str, hint: &str) {
        self.error(span, message, hint);
        self.is_exhausted = true;
    }

    /// `None` if a limit has been passed.
    pub(super) fn deeper<T>(&mut self, span: &Span, lower: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.steps += 1;
        let sizes = [
            (self.steps, MAX_STEPS, "pieces of formula"),
            (self.graph.len(), MAX_NODES, "operations"),
            (self.program.layout.slots.len(), MAX_SLOTS, "numbers kept for each bot"),
        ];
        if self.depth >= MAX_DEPTH {
            self.exhaust(
                span,
                &format!("names and formulas are nested too deeply here: the limit is {MAX_DEPTH} levels"),
                "define each value above those that use it, or use fewer layers",
            );
        } else if let Some((_, limit, what)) = sizes.into_iter().find(|(size, limit, _)| size > limit) {
            self.exhaust(
                span,
                &format!("this behaviour is too large once its functions and senses are written out: the limit is {limit} {what}"),
                "keep repeated results under `values`, or simplify it",
            );
        }
        self.is_exhausted |= self.report.is_full();
        if self.is_exhausted {
            return None;
        }
        self.depth += 1;
        let result = lower(self);
        self.depth -= 1;
        Some(result)
    }

    pub(super) fn check_size(&mut self, nodes: &[NodeId]) {
        if nodes.iter().any(|&node| self.graph[node].height > MAX_HEIGHT) {
            let message = format!(
                "{} is too long a calculation: the limit is {MAX_HEIGHT} operations in a chain",
                self.subject()
            );
            self.exhaust(&self.spec.span, &message, "keep some of its pieces under `values`");
        }
    }

    pub(super) fn lower(&mut self, expr: &'s Expr, scope: &Scope<'s>) -> Typed {
        let outer = std::mem::take(&mut self.context.notes);
        let value = self.deeper(&expr.span, |compiler| compiler.lower_kind(expr, scope)).unwrap_or_else(Typed::invalid);
        let parts = std::mem::replace(&mut self.context.notes, outer);
        let is_constant = || value.has_only(&|node| self.graph.as_constant(node).is_some());
        if !scope.in_library && !is_constant() && expr.as_name() != Some("self") && self.is_per_bot(&value) {
            let defined =
                expr.as_name().filter(|name| scope.get(name).is_none()).and_then(|name| self.defined(name, &expr.span));
            let refers_to = defined.and_then(|(name, definition)| Some((definition.section()?, name.to_owned())));
            self.context.notes.push(Note { refers_to, ..Note::new("", &expr.span, &value, parts) });
        } else if !scope.in_library {
            self.context.notes.extend(parts);
        }
        value
    }

    /// Whether it is one value for the bot, rather than one for each candidate.
    pub(super) fn is_per_bot(&self, value: &Typed) -> bool {
        value.parts.iter().chain([&value.present]).all(|&node| self.graph[node].varies == 0)
    }

    fn lower_kind(&mut self, expr: &'s Expr, scope: &Scope<'s>) -> Typed {
        match &expr.kind {
            ExprKind::Invalid | ExprKind::Where(_) => Typed::invalid(),
            ExprKind::Nothing => Typed::absent(Type::Nothing),
            ExprKind::Number(number) => Typed::number(self.graph.constant(*number)),
            ExprKind::Bool(value) => Typed::boolean(if *value { ONE } else { ZERO }),
            ExprKind::Text(text) => Typed::new(Type::Text, &[self.text(text)]),
            ExprKind::Name(name) => self.name(name, &expr.span, scope),
            ExprKind::Vector(parts) => {
                let [x, y] = [&parts[0], &parts[1]].map(|part| self.lower_as(part, Type::Number, scope));
                Typed::vector([x.scalar(), y.scalar()]).only_if(self.graph.and(x.present, y.present))
            }
            ExprKind::Detail(base, name) => self.detail(base, name, scope),
            ExprKind::Negate(operand) => {
                let value = self.lower(operand, scope);
                let value = if matches!(value.kind, Type::Vector | Type::Invalid) {
                    value
                } else {
                    self.expect(value, Type::Number, &operand.span)
                };
                let parts: Vec<NodeId> =
                    value.parts.iter().map(|&part| self.graph.unary(Unary::Negate, part)).collect();
                Typed::new(value.kind, &parts).only_if(value.present)
            }
            ExprKind::Not(operand) => {
                let holds = self.condition(operand, scope);
                Typed::boolean(self.graph.not(holds))
            }
            ExprKind::Binary(operator, operands) => self.binary(*operator, operands, &expr.span, scope),
            ExprKind::If(parts) => {
                let condition = self.condition(&parts[0], scope);
                let branches = [(condition, &parts[1]), (self.graph.not(condition), &parts[2])];
                let [yes, no] = branches.map(|(is_taken, part)| self.only_where(is_taken, |it| it.lower(part, scope)));
                self.choose(condition, yes, no, &parts[2].span)
            }
            ExprKind::Let(name, parts) => {
                let binding = self.bind_argument(&parts[0], scope);
                self.lower(&parts[1], &scope.bind(&name.text, binding))
            }
            ExprKind::Call(function, arguments) => self.call(function, arguments, &expr.span, scope),
            ExprKind::Aggregate(aggregate) => self.aggregate(aggregate, scope),
            ExprKind::Stock(index, arguments) => self.apply(
                crate::library::at(*index),
                &arguments.iter().map(Option::as_ref).collect::<Vec<_>>(),
                &expr.span,
                scope,
            ),
            ExprKind::Points(_) => {
                self.error(&expr.span, "a curve needs an input", "name it under `curves`, and call it like a function");
                Typed::invalid()
            }
        }
    }

    pub(super) fn bind_argument(&mut self, expr: &'s Expr, scope: &Scope<'s>) -> Binding<'s> {
        if self.is_list(expr, scope) {
            Binding::Deferred(expr, scope.clone())
        } else {
            Binding::Value(self.lower_finite(expr, scope))
        }
    }

    pub(super) fn text(&mut self, text: &str) -> NodeId {
        if !self.program.texts.iter().any(|known| known == text) {
            self.program.texts.push(text.to_owned());
        }
        self.graph.constant(text_code(text))
    }

    /// The result always has the wanted type. After a mistake it is an absent one.
    pub(super) fn expect(&mut self, value: Typed, wanted: Type, span: &Span) -> Typed {
        if value.kind == wanted {
            return value;
        }
        let hint = match (value.kind, wanted) {
            (Type::Nothing | Type::Invalid, _) | (_, Type::Invalid) => return Typed::absent(wanted),
            (Type::Bool, Type::Number) => "write `if … then 1 else 0`",
            (Type::Number, Type::Bool) => "compare it with something, as in `… > 0`",
            (Type::Entity | Type::Vector | Type::Path, Type::Bool) => "to ask whether there is one, write `exists(…)`",
            (Type::Entity, Type::Vector) => "its position is `.pos`, and the way to it is `direction(self, …)`",
            (Type::Entity, Type::Number) => "use one of its numbers, such as `.distance`",
            (Type::Vector, Type::Number) => "take its `length(…)`, or its `.x` or `.y`",
            (Type::Number, Type::Vector) => "multiply a direction by it, or write a vector as `(x, y)`",
            _ => "change the formula so that it gives that",
        };
        self.error(span, format!("wrong type: expected {}, but this is {}", wanted.noun(), value.kind.noun()), hint);
        Typed::absent(wanted)
    }

    pub(super) fn lower_as(&mut self, expr: &'s Expr, wanted: Type, scope: &Scope<'s>) -> Typed {
        let value = self.lower(expr, scope);
        self.expect(value, wanted, &expr.span)
    }

    /// A vector as it is, or an entity's position.
    pub(super) fn point(&mut self, value: Typed, span: &Span) -> Typed {
        match value.kind {
            Type::Entity => Typed::vector(self.graph.motion(value.scalar())[0]).only_if(value.present),
            Type::Vector | Type::Nothing | Type::Invalid => self.expect(value, Type::Vector, span),
            other => {
                let message = format!("wrong type: expected a point or an entity, but this is {}", other.noun());
                self.error(span, message, "name a sense, or write a point as `(x, y)`");
                Typed::absent(Type::Vector)
            }
        }
    }

    pub(super) fn truth(&mut self, value: &Typed) -> NodeId {
        self.graph.and(value.present, value.scalar())
    }

    /// Nothing counts as false.
    pub(super) fn condition(&mut self, expr: &'s Expr, scope: &Scope<'s>) -> NodeId {
        let value = self.lower_as(expr, Type::Bool, scope);
        self.truth(&value)
    }

    /// Runs `lower`, and returns the notes that it made instead of passing them on.
    pub(super) fn taking_notes<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (T, Vec<Note>) {
        let outer = std::mem::take(&mut self.context.notes);
        let result = lower(self);
        (result, std::mem::replace(&mut self.context.notes, outer))
    }

    /// Lowers a formula that has a label.
    pub(super) fn noted(&mut self, label: &str, expr: &'s Expr, scope: &Scope<'s>) -> (Typed, Note) {
        let (value, mut notes) =
            self.labelled(label, |compiler| compiler.taking_notes(|compiler| compiler.lower(expr, scope)));
        let whole = notes.pop_if(|note| note.span.bytes() == expr.span.bytes());
        let note = whole.unwrap_or_else(|| Note::new("", &expr.span, &value, notes));
        (value, Note { name: label.to_owned(), ..note })
    }

    /// A finite number, or else `default`.
    pub(super) fn setting(&mut self, label: &str, expr: Option<&'s Expr>, default: f32, scope: &Scope<'s>) -> NodeId {
        let default = self.graph.constant(default);
        let Some(expr) = expr else { return default };
        let (value, _) = self.noted(label, expr, scope);
        let value = self.expect(value, Type::Number, &expr.span);
        let value = self.guard(value, &Path::Within(label, &self.subject()).key());
        self.graph.select(value.present, value.scalar(), default)
    }

    /// Whether every clause holds, and a note of each whose value is never nothing.
    pub(super) fn clauses(&mut self, clauses: &'s [Named<Expr>], scope: &Scope<'s>) -> (NodeId, Vec<Note>) {
        let mut notes = Vec::new();
        for clause in clauses {
            let so_far = self.graph.all(notes.iter().map(|note: &Note| note.value.scalar()));
            let (value, note) = self.only_where(so_far, |compiler| compiler.noted(&clause.name, &clause.item, scope));
            let value = self.expect(value, Type::Bool, &clause.item.span);
            notes.push(Note { value: Typed::boolean(self.truth(&value)), ..note });
        }
        (self.graph.all(notes.iter().map(|note| note.value.scalar())), notes)
    }

    /// Like [`Compiler::clauses`], for the bot as a whole, with the notes kept for explanations.
    pub(super) fn conditions(&mut self, clauses: &'s [Named<Expr>]) -> (NodeId, Vec<Note>) {
        let (holds, notes) = self.clauses(clauses, &Scope::default());
        notes.iter().for_each(|note| self.watch(note));
        (holds, notes)
    }

    /// `yes` where the condition holds, else `no`. Only the details that both have are kept.
    pub(super) fn choose(&mut self, condition: NodeId, yes: Typed, no: Typed, span_of_no: &Span) -> Typed {
        let (yes, no) = match (yes.kind, no.kind) {
            (Type::Invalid, _) | (_, Type::Invalid) => return Typed::invalid(),
            (_, Type::Nothing) => (yes.clone(), yes.only_if(ZERO)),
            (Type::Nothing, _) => (no.clone().only_if(ZERO), no),
            (Type::Entity, Type::Vector) | (Type::Vector, Type::Entity) => {
                (self.point(yes, span_of_no), self.point(no, span_of_no))
            }
            (kind, _) => (yes, self.expect(no, kind, span_of_no)),
        };
        let parts = yes.parts.iter().zip(&no.parts).map(|(&yes, &no)| self.graph.select(condition, yes, no)).collect();
        let mut details = Vec::new();
        for (name, detail) in &yes.details {
            if let Some(other) = no.detail(name).filter(|other| other.kind == detail.kind) {
                details.push((name.clone(), self.choose(condition, detail.clone(), other.clone(), span_of_no)));
            }
        }
        Typed { kind: yes.kind, parts, present: self.graph.select(condition, yes.present, no.present), details }
    }
}
