//! The built-ins that cannot be written as formulas.

use tropism_text::Span;

use super::Compiler;
use super::names::Definition;
use super::path::Path;
use super::scope::Scope;
use crate::format::Members;
use crate::graph::{Binary, Clock, MAX_PATH_POINTS, Native, NodeId, ONE, Op, Uniform, ZERO, flag};
use crate::library::{Builtin, Family};
use crate::program::{SPAWNED, Typed, avoiding, marching, slot};
use crate::signature::Type;
use tropism_text::formula::{Expr, ExprKind};

const NAMING_FORMS: [&str; 8] = ["since", "prev", "holds", "claimed", "holders", "running", "succeeded", "failed"];

impl<'s> Compiler<'s> {
    /// Those whose first argument is the name of something, not a value.
    pub(super) fn special_form(
        &mut self,
        builtin: &Builtin,
        given: &[Option<&'s Expr>],
        span: &Span,
        scope: &Scope<'s>,
    ) -> Option<Typed> {
        let form = builtin.name();
        if builtin.family() != Family::Function || !NAMING_FORMS.contains(&form) {
            return None;
        }
        let named = (*given.first()?)?;
        let (ExprKind::Name(name) | ExprKind::Text(name)) = &named.kind else {
            self.error(span, format!("`{form}` takes a name, not a formula"), format!("write `{form}(name)`"));
            return Some(Typed::invalid());
        };
        let value = match form {
            "since" => self.moment(name, &named.span).map(|clock| self.since(clock)),
            "prev" => self.find_memory(name, &named.span).map(|index| self.previous(index, &named.span)),
            "running" | "succeeded" | "failed" => self.ask_outcome(form, name, &named.span),
            _ => self
                .find_claim(name, &named.span)
                .map(|index| self.ask_claim(form, index, given.get(1).copied().flatten(), span, scope)),
        };
        Some(value.unwrap_or_else(Typed::invalid))
    }

    fn since(&mut self, clock: Clock) -> Typed {
        Typed::number(self.graph.node(Op::Since(clock), &[]))
    }

    /// When the memory of this name was set, or the action fired.
    fn moment(&mut self, name: &str, span: &Span) -> Option<Clock> {
        if let Some((name, Definition::Memory(index))) = self.defined(name, span) {
            self.memory(index, span);
            return Some(self.program.layout.stamp(&format!("{} set", Path::Memory(name).key())).0);
        }
        let spec = self.spec;
        let actions = spec.actions.iter().flat_map(|group| match &group.item.members {
            Members::Lone(_) => vec![group.name.as_str()],
            Members::OneOf(actions) => actions.iter().map(|action| action.name.as_str()).collect(),
        });
        self.find(
            "memory or action",
            name,
            span,
            actions.chain(spec.memory.iter().map(|memory| memory.name.as_str())),
        )?;
        Some(self.fired_stamp(&spec.parts.qualify(name, span)).0)
    }

    pub(super) fn special(&mut self, name: &str, scope: &Scope<'s>, span: &Span) -> Typed {
        match name {
            "self" => Typed::new(Type::Entity, &[self.graph.own()]),
            "dt" => Typed::number(self.graph.load(slot::DT)),
            "age" => self.since(SPAWNED),
            "state" => {
                let code = self.graph.load(slot::STATE_CODE);
                Typed::new(Type::Text, &[code]).only_if(self.graph.is_positive(code))
            }
            "state_time" => {
                let (entered, index) = match self.context.level {
                    Some(level) => (self.level_key(level, "state entered"), self.level_slot(level, "state index")),
                    None => ("state entered".to_owned(), slot::STATE),
                };
                let (entered, index) = (self.program.layout.stamp(&entered), self.graph.load(index));
                let (has_state, elapsed) = (self.graph.is_positive(index), self.since(entered.0));
                Typed::number(self.graph.select(has_state, elapsed.scalar(), ZERO))
            }
            "order" => self.present_order(span),
            "route_left" | "falls_short" => {
                let [journey, left, is_short] = [0, 1, 2].map(|part| self.graph.load(slot::JOURNEY + part));
                let (is_led, has_route) =
                    (self.graph.is_positive(journey), self.graph.binary(Binary::LessOrEqual, ZERO, left));
                match name {
                    "route_left" => Typed::number(left).only_if(self.graph.and(is_led, has_route)),
                    _ => Typed::boolean(self.graph.and(is_led, is_short)),
                }
            }
            "has_settled" => {
                let (graph, program) = (&mut self.graph, &self.program);
                let alone = program.avoidance.map_or(ZERO, |first| graph.load(first + avoiding::HABIT));
                Typed::boolean(program.formation.map_or(alone, |first| {
                    let [wants, is_formed] = [marching::WANTS, marching::IS_FORMED].map(|it| graph.load(first + it));
                    graph.select(wants, is_formed, alone)
                }))
            }
            "body_radius" => Typed::number(self.graph.constant(self.spec.body_radius)),
            "route_ahead" => self.context.route_ahead.clone(),
            "motion_is" => Typed::boolean(
                self.graph.constant(flag(self.quoted_name("kind", scope) == Some(self.context.motion.0))),
            ),
            "motion_setting" => {
                let name = self.quoted_name("name", scope);
                let setting = self.context.motion.1.iter().find(|(other, _)| Some(*other) == name);
                setting.map_or(Typed::absent(Type::Number), |(_, value)| value.clone())
            }
            "exists" => Typed::boolean(scope.value("x").present),
            "draw" => Typed::number(self.draw(self.context.luck.occurrence)),
            "roll" => {
                // Steps within one frame must roll afresh, or a chance would fall with the step rate.
                let is_per_frame = self.context.luck.occurrence == self.graph.uniform(Uniform::Frame);
                let occurrence =
                    if is_per_frame { self.graph.uniform(Uniform::Tick) } else { self.context.luck.occurrence };
                Typed::number(self.draw(occurrence))
            }
            "lattice" => {
                // Not counted as a call: neighbouring points of one noise must come from one key.
                let luck = &self.context.luck;
                let keys = [&scope.value("i").parts[..], &luck.candidates].concat();
                Typed::number(self.graph.call(Native::Random(luck.label), &keys)[0])
            }
            "length" => {
                let value = scope.value("v");
                if value.kind == Type::Path {
                    return Typed::number(self.graph.call(Native::PathLength, &value.parts)[0]).only_if(value.present);
                }
                let vector = self.expect(value, Type::Vector, span);
                Typed::number(self.graph.length(vector.pair())).only_if(vector.present)
            }
            "normalize" => Typed::vector(self.graph.normalise(scope.value("v").pair())),
            "distance" => self.distance(scope.value("a"), scope.value("b"), span),
            "away" => self.away(scope.value("from"), span),
            "has_tag" => {
                let Some(set) = self.named_tag_set("tag", scope) else { return Typed::invalid() };
                Typed::boolean(self.graph.call(Native::HasTag(set), &scope.value("entity").parts)[0])
            }
            "path" => self.path_through(&[scope.value("a"), scope.value("b")]),
            "bounce" => {
                let arguments =
                    ["from", "direction", "length", "bounces", "radius"].map(|param| scope.parts_of(param)).concat();
                let bounce = Native::Bounce(self.named_tag_set("tag", scope));
                Typed::new(Type::Path, &[vec![ZERO, ZERO], self.call_native(bounce, &arguments, ONE)].concat())
            }
            _ => {
                self.error(
                    span,
                    format!("`{name}` cannot be used here"),
                    "see the language reference for where it belongs",
                );
                Typed::invalid()
            }
        }
    }

    fn distance(&mut self, a: Typed, b: Typed, span: &Span) -> Typed {
        let (a, b) = if a.kind == Type::Path { (b, a) } else { (a, b) };
        let from = self.point(a, span);
        let to = match b.kind {
            Type::Path => Typed::new(
                Type::Vector,
                &self.graph.call(Native::PathNearest, &[&b.parts[..], &from.parts].concat())[..2],
            )
            .only_if(b.present),
            _ => self.point(b, span),
        };
        Typed::number(self.graph.distance(from.pair(), to.pair())).only_if(self.graph.and(from.present, to.present))
    }

    fn away(&mut self, from: Typed, span: &Span) -> Typed {
        let other = if from.kind == Type::Entity { from.scalar() } else { ZERO };
        let from = self.point(from, span);
        let own = self.graph.own_position();
        let [x, y] = self.graph.zip(Binary::Subtract, own, from.pair());
        let offset = self.graph.call(Native::Apart, &[x, y, other]);
        Typed::vector(self.graph.normalise([offset[0], offset[1]])).only_if(from.present)
    }

    fn path_through(&mut self, points: &[Typed]) -> Typed {
        let mut parts = vec![ZERO, ZERO, self.graph.constant(points.len() as f32)];
        parts.extend(points.iter().flat_map(Typed::pair));
        parts.resize(Type::Path.width(), ZERO);
        Typed::new(Type::Path, &parts).only_if(self.graph.all(points.iter().map(|point| point.present)))
    }

    /// `min`, `max` and `path` with more than two inputs.
    pub(super) fn call_with_many(
        &mut self,
        name: &str,
        arguments: &'s [Expr],
        span: &Span,
        scope: &Scope<'s>,
    ) -> Typed {
        if name == "path" {
            if !self.has_arity(name, arguments.len(), 2..=MAX_PATH_POINTS, "a, b, …", span) {
                return Typed::invalid();
            }
            let point = |argument: &'s Expr| {
                let value = self.lower(argument, scope);
                self.point(value, &argument.span)
            };
            let points: Vec<Typed> = arguments.iter().map(point).collect();
            return self.path_through(&points);
        }
        let op = if name == "min" { Binary::Min } else { Binary::Max };
        let number = |argument: &'s Expr| {
            let value = self.lower_finite(argument, scope);
            self.expect(value, Type::Number, &argument.span)
        };
        let numbers: Vec<Typed> = arguments.iter().map(number).collect();
        let result: Option<NodeId> = numbers.iter().map(Typed::scalar).reduce(|a, b| self.graph.binary(op, a, b));
        Typed::number(result.unwrap_or(ONE)).only_if(self.graph.all(numbers.iter().map(|number| number.present)))
    }
}
