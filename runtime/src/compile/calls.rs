//! Calls: to the designer's functions, curves, fields and layers, and to built-ins.

use tropism_text::{Span, closest, did_you_mean, quoted};

use super::Compiler;
use super::aggregates::AGGREGATES;
use super::names::Definition;
use super::scope::{Binding, Scope};
use crate::graph::{Native, NodeId, Nodes, ONE, ZERO};
use crate::hashing::text_code;
use crate::library::{self, Body, Builtin, Family, Kind, Param};
use crate::program::{Note, Typed};
use crate::signature::Type;
use tropism_text::formula::{Expr, ExprKind, Name};

/// A built-in's params, bound to its arguments.
pub(super) struct Arguments<'s> {
    pub scope: Scope<'s>,
    /// Whether every argument that must be something is.
    pub present: NodeId,
}

impl<'s> Compiler<'s> {
    pub(super) fn call(&mut self, function: &'s Name, arguments: &'s [Expr], span: &Span, scope: &Scope<'s>) -> Typed {
        let name = function.text.as_str();
        let definition = self.definition(name, &function.span, scope).filter(|definition| definition.is_callable());
        if let Some(Definition::Function(index)) = definition {
            return self.call_function(index, arguments, span, scope);
        }
        let passed =
            if let Some(Binding::Deferred(curve, outer)) = scope.get(name) { Some((*curve, outer)) } else { None };
        if definition.is_some() || (passed.is_some() && scope.in_library) {
            if !self.has_arity(name, arguments.len(), 1..=1, "…", span) {
                return Typed::invalid();
            }
            let input = self.lower_finite(&arguments[0], scope);
            return match (definition, passed) {
                (Some(definition), _) => self.call_definition(definition, input, &arguments[0].span),
                (_, Some((curve, outer))) => self.call_curve(curve, outer, input, &arguments[0].span),
                _ => Typed::invalid(),
            };
        }
        if let ("count" | "any", [list]) = (name, arguments) {
            return self.count(name == "any", list, scope);
        }
        if let ("min" | "max" | "path", [_, _, _, ..]) = (name, arguments) {
            return self.call_with_many(name, arguments, span, scope);
        }
        match library::find(Family::Function, name).filter(|builtin| scope.in_library || !builtin.is_hidden()) {
            Some(builtin) => match self.positional(builtin, arguments, span) {
                Some(given) => self.apply(builtin, &given, span, scope),
                None => Typed::invalid(),
            },
            None => self.unknown_function(function, scope),
        }
    }

    pub(super) fn positional(
        &self,
        builtin: &Builtin,
        arguments: &'s [Expr],
        span: &Span,
    ) -> Option<Vec<Option<&'s Expr>>> {
        let wanted = builtin.required()..=builtin.params().len();
        let fits = wanted.contains(&arguments.len()) || {
            let params = Vec::from_iter(builtin.params().iter().map(|param| param.name)).join(", ");
            self.has_arity(&builtin.name().to_ascii_lowercase(), arguments.len(), wanted, &params, span)
        };
        fits.then(|| arguments.iter().map(Some).collect())
    }

    pub(super) fn has_arity(
        &self,
        name: &str,
        given: usize,
        wanted: std::ops::RangeInclusive<usize>,
        params: &str,
        span: &Span,
    ) -> bool {
        let fits = wanted.contains(&given);
        if !fits {
            let count = match wanted.into_inner() {
                (1, 1) => "1 input".to_owned(),
                (least, most) if least == most => format!("{least} inputs"),
                (least, most) => format!("{least} to {most} inputs"),
            };
            self.error(
                span,
                format!("{} takes {count}, but is given {given}", quoted(name)),
                format!("write `{name}({params})`"),
            );
        }
        fits
    }

    fn unknown_function(&self, function: &Name, scope: &Scope<'s>) -> Typed {
        let name = function.text.as_str();
        let own = self.definitions.iter().filter(|(_, definition)| definition.is_callable()).map(|(name, _)| *name);
        let known: Vec<&str> = own
            .chain(library::family(Family::Function).map(|builtin| -> &str { builtin.name() }))
            .chain(AGGREGATES)
            .collect();
        let mut message = format!("there is no function called {}", quoted(name));
        let hint = if AGGREGATES.contains(&name) {
            message = format!("`{name}` goes over a list");
            format!("write it like `{name}(foe in foes: …)`")
        } else if library::find_source(name).is_some() {
            message = format!("`{name}` gives a list, and one value is needed here");
            format!("go over it, as in `min(point in {name}(…): …)`")
        } else if let Some(definition) = self.definition(name, &function.span, scope) {
            format!("it is {}: leave out the brackets", definition.noun())
        } else if closest(name, known.iter().copied()).is_some() {
            did_you_mean(name, known)
        } else {
            "define it under `functions`, `curves` or `fields`".to_owned()
        };
        self.error(&function.span, message, hint);
        Typed::invalid()
    }

    fn call_function(&mut self, index: usize, arguments: &'s [Expr], span: &Span, scope: &Scope<'s>) -> Typed {
        let function = &self.spec.functions[index];
        let params = &function.item.params;
        if !self.has_arity(&function.name, arguments.len(), params.len()..=params.len(), &params.join(", "), span) {
            return Typed::invalid();
        }
        let mut inner = Scope::default();
        for (param, argument) in params.iter().zip(arguments) {
            inner = inner.bind(param, self.bind_argument(argument, scope));
        }
        self.once(&function.name, span, |compiler| compiler.lower(&function.item.body, &inner))
            .unwrap_or_else(Typed::invalid)
    }

    /// Calls something that takes one input.
    fn call_definition(&mut self, definition: Definition, input: Typed, span: &Span) -> Typed {
        let (spec, root) = (self.spec, Scope::default());
        let result = match definition {
            Definition::Curve(index) => {
                let curve = &spec.curves[index];
                self.once(&curve.name, span, |compiler| compiler.call_curve(&curve.item, &root, input, span))
            }
            Definition::Function(index) if spec.functions[index].item.params.len() == 1 => {
                let function = &spec.functions[index];
                let scope = root.with(&function.item.params[0], input);
                self.once(&function.name, span, |compiler| compiler.lower(&function.item.body, &scope))
            }
            Definition::Field(index) => {
                let point = self.point(input, span);
                self.field_at(index, &point, span).map(|scored| scored.total)
            }
            Definition::Layer(index) => {
                let point = self.point(input, span);
                let layer = Native::Layer(text_code(&spec.layers[index].name) as u32);
                let value = Typed::number(self.graph.call(layer, &point.parts)[0]).only_if(point.present);
                Some(value)
            }
            other => {
                self.error(
                    span,
                    format!("this is {}, not a curve or a field", other.noun()),
                    "name a curve, a field, a layer or a function of one input",
                );
                None
            }
        };
        result.unwrap_or_else(Typed::invalid)
    }

    /// `curve` is a list of points, a stock curve, or the name of something callable.
    pub(super) fn call_curve(&mut self, curve: &'s Expr, scope: &Scope<'s>, input: Typed, span: &Span) -> Typed {
        let (curve, scope) = scope.resolve(curve);
        if let Some(name) = curve.as_name() {
            if let Some(definition) = self.definition(name, &curve.span, &scope) {
                return self.call_definition(definition, input, &curve.span);
            }
            let callables = self.definitions.iter().filter(|(_, definition)| definition.is_callable());
            self.find("curve or field", name, &curve.span, callables.map(|(name, _)| *name));
            return Typed::invalid();
        }
        let input = self.expect(input, Type::Number, span);
        let result = match &curve.kind {
            ExprKind::Points(points) => self.through_points(points, input.scalar(), &scope),
            ExprKind::Stock(index, given) => {
                let builtin = library::at(*index);
                let mut arguments =
                    self.bind(builtin, &given.iter().map(Option::as_ref).collect::<Vec<_>>(), &scope, &curve.span);
                arguments.scope = arguments.scope.with("x", Typed::number(input.scalar()));
                self.run(builtin, &arguments, &curve.span)
            }
            ExprKind::Invalid => return Typed::invalid(),
            _ => {
                self.error(
                    &curve.span,
                    "expected a curve",
                    "write points like [(0, 1), (100, 0)], a curve like Linear(…), or the name of one",
                );
                return Typed::invalid();
            }
        };
        let present = self.graph.and(input.present, result.present);
        result.only_if(present)
    }

    fn through_points(&mut self, points: &'s [[Expr; 2]], input: NodeId, scope: &Scope<'s>) -> Typed {
        let points: Vec<[Typed; 2]> =
            points.iter().map(|[x, y]| [x, y].map(|part| self.lower_as(part, Type::Number, scope))).collect();
        let graph = &mut self.graph;
        let pairs: Vec<_> = points.iter().map(|point| point.each_ref().map(Typed::scalar)).collect();
        let result = graph.curve(&pairs, input);
        Typed::number(result).only_if(graph.all(points.as_flattened().iter().map(|part| part.present)))
    }

    pub(super) fn apply(
        &mut self,
        builtin: &'static Builtin,
        given: &[Option<&'s Expr>],
        span: &Span,
        scope: &Scope<'s>,
    ) -> Typed {
        if let Some(value) = self.special_form(builtin, given, span, scope) {
            return value;
        }
        let arguments = self.bind(builtin, given, scope, span);
        self.run(builtin, &arguments, span)
    }

    /// Mistakes that show up in `lower`, inside a built-in, are reported at `span`.
    pub(super) fn called_from<T>(&mut self, span: &Span, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.call_site.clone();
        if !Scope::is_built_in(span) {
            self.call_site = Some(span.clone());
        }
        let result = lower(self);
        self.call_site = outer;
        result
    }

    pub(super) fn run(&mut self, builtin: &'static Builtin, arguments: &Arguments<'s>, span: &Span) -> Typed {
        let scope = &arguments.scope;
        let parts = builtin.params().iter().flat_map(|param| scope.parts_of(param.name)).copied().collect::<Nodes>();
        let result = self.called_from(span, |compiler| match (builtin.body, builtin.formula()) {
            (_, Some(formula)) => compiler.lower(formula, scope),
            (Body::Unary(op), _) => Typed::number(compiler.graph.unary(op, parts[0])),
            (Body::Binary(op), _) => Typed::number(compiler.graph.binary(op, parts[0], parts[1])),
            (Body::Uniform(uniform), _) => Typed::number(compiler.graph.uniform(uniform)),
            (Body::Native(native, shape), _) => {
                let results = compiler.call_native(native, &parts, arguments.present);
                let present = if shape.is_optional { results[0] } else { ONE };
                Typed::new(shape.kind, &results[shape.first..][..shape.kind.width()]).only_if(present)
            }
            _ => compiler.special(builtin.name(), scope, span),
        });
        let present = self.graph.and(arguments.present, result.present);
        result.only_if(present)
    }

    pub(super) fn bind(
        &mut self,
        builtin: &'static Builtin,
        given: &[Option<&'s Expr>],
        caller: &Scope<'s>,
        span: &Span,
    ) -> Arguments<'s> {
        let mut bound = Arguments { scope: Scope::library(), present: ONE };
        if let Some(item) = caller.get("it").filter(|_| matches!(builtin.family(), Family::Score | Family::Steering)) {
            bound.scope = bound.scope.bind("it", item.clone());
        }
        let is_stock = !matches!(builtin.family(), Family::Function | Family::Rate);
        let mut amount = None;
        for (index, param) in builtin.params().iter().enumerate() {
            let (expr, scope) = match (given.get(index).copied().flatten(), &param.parsed_default) {
                (Some(expr), _) => (expr, caller.clone()),
                (None, Some(default)) => (default, bound.scope.clone()),
                (None, None) => continue,
            };
            if matches!(param.kind, Kind::List | Kind::Curve | Kind::Name | Kind::Shape) {
                bound.scope = bound.scope.bind(param.name, Binding::Deferred(expr, scope));
                continue;
            }
            let mut value = self.called_from(span, |compiler| {
                let value =
                    if is_stock { compiler.stock_argument(param, expr, &scope) } else { compiler.lower(expr, &scope) };
                let value = compiler.guard_piece(value, expr, &scope);
                compiler.conform(value, param.kind, &mut amount, &expr.span)
            });
            if param.kind != Kind::Any && !matches!(param.default, Some("nothing" | "target.range")) {
                bound.present = self.graph.and(bound.present, value.present);
                value.present = ONE;
            }
            bound.scope = bound.scope.with(param.name, value);
        }
        bound
    }

    /// A stock term's settings are noted by name.
    fn stock_argument(&mut self, param: &Param, expr: &'s Expr, scope: &Scope<'s>) -> Typed {
        let (value, note): (Typed, Note) = self.noted(param.name, expr, scope);
        if !scope.in_library && self.is_per_bot(&value) && value.kind != Type::Invalid {
            self.context.notes.push(note);
        }
        value
    }

    fn conform(&mut self, value: Typed, kind: Kind, amount: &mut Option<Type>, span: &Span) -> Typed {
        let wanted = match kind {
            Kind::Number => Type::Number,
            Kind::Bool => Type::Bool,
            Kind::Vector => Type::Vector,
            Kind::Entity => Type::Entity,
            Kind::Path => Type::Path,
            Kind::Thing if matches!(value.kind, Type::Entity | Type::Nothing) => return value,
            Kind::Point | Kind::Thing => return self.point(value, span),
            Kind::Amount if value.kind == Type::Invalid => return value,
            Kind::Amount => match *amount.get_or_insert(if matches!(value.kind, Type::Vector | Type::Entity) {
                Type::Vector
            } else {
                Type::Number
            }) {
                Type::Vector => return self.point(value, span),
                other => other,
            },
            Kind::Any | Kind::List | Kind::Curve | Kind::Name | Kind::Shape => return value,
        };
        self.expect(value, wanted, span)
    }

    /// The text of a `Name` param. `None` if it is left out or mistaken.
    pub(super) fn quoted_name(&self, param: &str, scope: &Scope<'s>) -> Option<&'s str> {
        let Some(Binding::Deferred(expr, outer)) = scope.get(param) else { return None };
        let (expr, _) = outer.resolve(expr);
        match &expr.kind {
            ExprKind::Text(text) => return Some(text),
            ExprKind::Nothing | ExprKind::Invalid => {}
            _ => self.error(&expr.span, format!("the {param} must be a name in quotes"), "write it like 'name'"),
        }
        None
    }

    /// Finds the mistakes of curves and functions that nothing calls.
    pub(super) fn check_callables(&mut self) {
        let spec = self.spec;
        self.apart("", |compiler| {
            for (index, curve) in spec.curves.iter().enumerate() {
                compiler.call_definition(Definition::Curve(index), Typed::number(ZERO), &curve.span);
            }
            for function in &spec.functions {
                let scope = function
                    .item
                    .params
                    .iter()
                    .fold(Scope::default(), |scope, param| scope.with(param, Typed::invalid()));
                compiler.once(&function.name, &function.span, |compiler| compiler.lower(&function.item.body, &scope));
            }
        });
    }
}
