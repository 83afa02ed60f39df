//! What a formula means in an arena, where it holds only numbers.

use tropism_text::formula::{self, Dialect, Expr, ExprKind, Name, Operator};
use tropism_text::{Span, did_you_mean, quoted};

use super::formula::{Formula, Knows, Operation, Role, Term};
use super::reader::Reader;
use crate::space::{greater, lesser};

/// Also bounds the depth of recursion.
const MAX_LENGTH: usize = 300;
/// The names that an arena's formulas know.
pub const WORDS: [&str; 8] = ["self", "target", "action", "distance", "time", "dt", "wave", "round"];
/// And their functions.
pub const FUNCTIONS: [&str; 10] = ["min", "max", "abs", "floor", "sqrt", "pow", "random", "count", "score", "inside"];
/// What every body has, unless an attribute takes the name.
pub const PROPERTIES: [&str; 4] = ["x", "y", "radius", "moving"];

pub fn lower(reader: &Reader, text: &str, span: &Span, knows: Knows) -> Option<Formula> {
    if text.len() > MAX_LENGTH {
        reader.report.error(span, format!("a formula can be at most {MAX_LENGTH} characters long"), "shorten it");
        return None;
    }
    let expr = formula::parse(text, span, Dialect::Arena, reader.report);
    let term = match (Lowering { reader, knows, is_counting: false }).term(&expr)? {
        // One that is constant is not worked out again, and with a sign it never was.
        Term::Number(number) if text.contains('-') => Term::Unary(|a| -a, Term::Number(-number).into()),
        term => term,
    };
    let is_used = |name: &str| formula::tolerant_tokens(text).iter().any(|(_, bytes)| text[bytes.clone()] == *name);
    let params = reader.names.params.iter().filter(|param| text.contains(&param.name) && is_used(&param.name));
    Some(Formula { text: params.fold(text.to_owned(), |text, param| format!("{text} {}", param.value)), term })
}

fn operation(operator: Operator) -> Option<Operation> {
    Some(match operator {
        Operator::Or => |a, b| f32::from(a != 0.0 || b != 0.0),
        Operator::And => |a, b| f32::from(a != 0.0 && b != 0.0),
        Operator::Equal => |a, b| f32::from(a == b),
        Operator::NotEqual => |a, b| f32::from(a != b),
        Operator::Less => |a, b| f32::from(a < b),
        Operator::LessOrEqual => |a, b| f32::from(a <= b),
        Operator::Greater => |a, b| f32::from(a > b),
        Operator::GreaterOrEqual => |a, b| f32::from(a >= b),
        Operator::Add => |a, b| a + b,
        Operator::Subtract => |a, b| a - b,
        Operator::Multiply => |a, b| a * b,
        Operator::Divide => |a, b| a / b,
        Operator::Remainder => |a, b| a - b * (a / b).floor(),
        Operator::Power => libm::powf,
        Operator::Fallback => return None,
    })
}

fn is_of_action(expr: &Expr) -> bool {
    if let ExprKind::Detail(inner, _) = &expr.kind {
        inner.as_name() == Some("action")
    } else {
        expr.as_name() == Some("action")
    }
}

#[derive(Clone, Copy)]
struct Lowering<'a> {
    reader: &'a Reader<'a>,
    knows: Knows,
    /// Whether this is the `where` of a `count`.
    is_counting: bool,
}

impl Lowering<'_> {
    fn fail<T>(&self, span: &Span, message: impl Into<String>, hint: impl Into<String>) -> Option<T> {
        self.reader.report.error(span, message, hint);
        None
    }

    fn term(&self, expr: &Expr) -> Option<Term> {
        Some(match &expr.kind {
            ExprKind::Invalid => return None,
            ExprKind::Number(number) => Term::Number(*number),
            ExprKind::Bool(truth) => Term::Number(f32::from(*truth)),
            ExprKind::Name(name) => self.word(name, &expr.span)?,
            ExprKind::Detail(body, name) if is_of_action(body) => self.carried(body, name)?,
            ExprKind::Detail(body, name) => self.property(self.role(body)?, &name.text, &name.span)?,
            ExprKind::Negate(inner) => Term::Unary(|a| -a, self.term(inner)?.into()),
            ExprKind::Not(inner) => Term::Unary(|a| f32::from(a == 0.0), self.term(inner)?.into()),
            ExprKind::Binary(operator, sides) if *operator != Operator::Fallback => {
                Term::Binary(operation(*operator)?, self.both(sides)?)
            }
            ExprKind::Call(name, arguments) => self.call(name, arguments)?,
            _ => {
                let message = format!("{} cannot be used in an arena", quoted(expr.span.text()));
                let hint = "its formulas hold only numbers, in which true is 1 and false is 0; decimals take a point";
                return self.fail(&expr.span, message, hint);
            }
        })
    }

    /// `action.amount`, or `action.spot.x`.
    fn carried(&self, before: &Expr, last: &Name) -> Option<Term> {
        if self.knows == Knows::Arena {
            return self.fail(&before.span, "`action` means nothing here", "it is for effects");
        }
        let ExprKind::Detail(_, point) = &before.kind else { return Some(Term::Carried(last.text.clone(), None)) };
        match ["x", "y"].iter().position(|axis| *axis == last.text) {
            None => self.fail(&last.span, "a point has only `x` and `y`", ""),
            axis => Some(Term::Carried(point.text.clone(), axis)),
        }
    }

    fn both(&self, sides: &[Expr; 2]) -> Option<Box<[Term; 2]>> {
        let [left, right] = [self.term(&sides[0]), self.term(&sides[1])];
        Some([left?, right?].into())
    }

    /// Fails if the word is about a body that there is not, where this formula is written.
    fn check_known(&self, name: &str, span: &Span) -> Option<()> {
        let needs = match name {
            "it" if !self.is_counting => {
                let hint = "`it` is the body being counted, as in `count('sheep' where it.x > 780)`";
                return self.fail(span, "`it` means nothing here", hint);
            }
            "self" => Knows::Body,
            "target" | "distance" => Knows::BodyAndTarget,
            _ => Knows::Arena,
        };
        if needs > self.knows {
            let hint = "`self` is for kinds and effects, and `target` and `distance` are for effects";
            return self.fail(span, format!("{} means nothing here", quoted(name)), hint);
        }
        Some(())
    }

    fn role(&self, body: &Expr) -> Option<Role> {
        let name = body.as_name().unwrap_or_default();
        self.check_known(name, &body.span)?;
        match name {
            "self" => Some(Role::Own),
            "target" => Some(Role::Target),
            "it" => Some(Role::Counted),
            _ => self.fail(
                &body.span,
                "expected `self`, `target` or `it` here",
                did_you_mean(name, ["self", "target", "it"]),
            ),
        }
    }

    fn word(&self, name: &str, span: &Span) -> Option<Term> {
        self.check_known(name, span)?;
        let params = self.reader.names.params.iter().map(|param| param.name.as_str());
        if let Some(index) =
            params.clone().position(|it| it == name).filter(|_| !(self.is_counting && self.is_declared(name)))
        {
            return Some(Term::Param(index));
        }
        Some(match name {
            "it" | "self" | "target" => {
                return self.fail(
                    span,
                    format!("expected an attribute after `{name}`"),
                    format!("write it like `{name}.hp`"),
                );
            }
            "distance" => Term::Distance,
            "time" => Term::Time,
            "dt" => Term::Dt,
            "wave" => Term::Wave,
            "round" => Term::Round,
            _ if self.is_counting => self.property(Role::Counted, name, span)?,
            "action" => return self.fail(span, "expected a name after `action`", "write it like `action.amount`"),
            _ => {
                let is_attribute = self.is_declared(name) || PROPERTIES.contains(&name);
                let hint =
                    if is_attribute { format!("write `self.{name}`") } else { did_you_mean(name, params.chain(WORDS)) };
                return self.fail(span, format!("there is nothing called {}", quoted(name)), hint);
            }
        })
    }

    fn is_declared(&self, attribute: &str) -> bool {
        self.reader.names.declared.iter().any(|known| known == attribute)
    }

    fn property(&self, role: Role, name: &str, span: &Span) -> Option<Term> {
        Some(match (name, self.is_declared(name)) {
            ("radius", false) => Term::Radius(role),
            ("moving", false) => Term::Moving(role),
            ("x", false) => Term::Coordinate(role, 0),
            ("y", false) => Term::Coordinate(role, 1),
            _ => Term::Attribute(role, self.reader.attribute(name, span)?),
        })
    }

    fn quoted_name<'e>(&self, expr: &'e Expr) -> Option<(&'e str, Span)> {
        match &expr.kind {
            ExprKind::Text(name) => Some((name.trim_start(), expr.span.inside_quotes())),
            _ => self.fail(&expr.span, "expected a name in 'single quotes' here", ""),
        }
    }

    fn count(&self, function: &Name, argument: &Expr) -> Option<Term> {
        let kinds = |name| self.quoted_name(name).map(|(name, span)| self.reader.kinds_called(name, &span));
        let ExprKind::Where(parts) = &argument.kind else {
            return Some(Term::Count(kinds(argument)?.into_iter().collect()));
        };
        if self.is_counting {
            return self.fail(&function.span, "a `count` with `where` cannot be inside another", "");
        }
        let (kinds, test) = (kinds(&parts[0]), Self { is_counting: true, ..*self }.term(&parts[1]));
        Some(Term::CountWhere(kinds?.into_iter().collect(), test?.into()))
    }

    fn inside(&self, function: &Name, zone: &Expr, body: Option<&Expr>) -> Option<Term> {
        let (name, span) = self.quoted_name(zone)?;
        let zone = self.reader.zone(name, &span)?;
        let role = match body {
            Some(body) => self.role(body)?,
            None if self.is_counting => Role::Counted,
            None if self.knows > Knows::Arena => Role::Own,
            None => {
                let hint = format!("count those in the zone, as in `count('sheep' where inside('{name}'))`");
                return self.fail(&function.span, "there is no body here to be `inside` anything", hint);
            }
        };
        Some(Term::Inside(role, zone))
    }

    fn call(&self, function: &Name, arguments: &[Expr]) -> Option<Term> {
        let name = function.text.as_str();
        let both = || self.both(arguments.try_into().ok()?);
        Some(match (name, arguments) {
            ("min", [_, _]) => Term::Binary(lesser, both()?),
            ("max", [_, _]) => Term::Binary(greater, both()?),
            ("pow", [_, _]) => Term::Binary(libm::powf, both()?),
            ("random", [_, _]) => Term::Random(both()?),
            ("abs", [only]) => Term::Unary(f32::abs, self.term(only)?.into()),
            ("floor", [only]) => Term::Unary(f32::floor, self.term(only)?.into()),
            ("sqrt", [only]) => Term::Unary(f32::sqrt, self.term(only)?.into()),
            ("score", [only]) => Term::Score(self.term(only)?.into()),
            ("count", [only]) => self.count(function, only)?,
            ("inside", [zone] | [zone, _]) => self.inside(function, zone, arguments.get(1))?,
            _ if FUNCTIONS.contains(&name) => {
                let wanted = match name {
                    "min" | "max" | "pow" | "random" => "2 inputs",
                    "inside" => "1 or 2 inputs",
                    _ => "1 input",
                };
                let hint = if name == "count" {
                    "to count only some, follow the name with `where` and a condition"
                } else {
                    ""
                };
                return self.fail(
                    &function.span,
                    format!("`{name}` takes {wanted}, but has {}", arguments.len()),
                    hint,
                );
            }
            _ => {
                let message = format!("there is no function called {}", quoted(name));
                return self.fail(&function.span, message, did_you_mean(name, FUNCTIONS));
            }
        })
    }
}
