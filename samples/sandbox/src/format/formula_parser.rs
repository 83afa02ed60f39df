//! Formula text to terms, by recursive descent.

use std::ops::Range;

use tropism_text::{Span, did_you_mean, quoted};

use super::formula::{Formula, Knows, Operation, Role, Term};
use super::reader::Reader;
use crate::space::{greater, lesser};

/// Also bounds the depth of recursion.
const MAX_LENGTH: usize = 300;
const WORDS: [&str; 9] = ["self", "target", "distance", "time", "dt", "wave", "round", "true", "false"];
const FUNCTIONS: [&str; 10] = ["min", "max", "abs", "floor", "sqrt", "pow", "random", "count", "score", "inside"];

/// From the loosest to the tightest. Within a level, longer spellings come first.
const OPERATORS: [&[(&str, Operation)]; 5] = [
    &[("||", either), ("or", either)],
    &[("&&", both), ("and", both)],
    &[
        ("<=", |a, b| f32::from(a <= b)),
        (">=", |a, b| f32::from(a >= b)),
        ("==", |a, b| f32::from(a == b)),
        ("!=", |a, b| f32::from(a != b)),
        ("<", |a, b| f32::from(a < b)),
        (">", |a, b| f32::from(a > b)),
    ],
    &[("+", |a, b| a + b), ("-", |a, b| a - b)],
    &[("*", |a, b| a * b), ("/", |a, b| a / b), ("%", |a, b| a - b * (a / b).floor())],
];
const COMPARISONS: usize = 2;

fn either(a: f32, b: f32) -> f32 {
    f32::from(a != 0.0 || b != 0.0)
}

fn both(a: f32, b: f32) -> f32 {
    f32::from(a != 0.0 && b != 0.0)
}

fn opposite(a: f32) -> f32 {
    f32::from(a == 0.0)
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn parse(reader: &Reader, text: &str, span: &Span, knows: Knows) -> Option<Formula> {
    if text.len() > MAX_LENGTH {
        reader.report.error(span, format!("a formula can be at most {MAX_LENGTH} characters long"), "shorten it");
        return None;
    }
    let mut parser = Parser { reader, text, span, knows, at: 0, is_counting: false };
    let term = parser.level(0)?;
    if !parser.rest().is_empty() {
        return parser.expected("an operator such as `+` or `==`");
    }
    Some(Formula { text: text.to_owned(), term })
}

struct Parser<'a> {
    reader: &'a Reader<'a>,
    text: &'a str,
    span: &'a Span,
    knows: Knows,
    at: usize,
    /// Whether this is the `where` of a `count`.
    is_counting: bool,
}

impl<'a> Parser<'a> {
    /// Skips white space.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn eat(&mut self, token: &str) -> bool {
        let runs_on = |after: &str| token.ends_with(is_in_word) && after.starts_with(is_in_word);
        let found = self.rest().strip_prefix(token).is_some_and(|after| !runs_on(after));
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn require(&mut self, token: &str) -> Option<()> {
        if self.eat(token) { Some(()) } else { self.expected(&quoted(token)) }
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> (&'a str, Range<usize>) {
        let rest = self.rest();
        let length = rest.find(|character| !wanted(character)).unwrap_or(rest.len());
        self.at += length;
        (&rest[..length], self.at - length..self.at)
    }

    fn fail<T>(&self, bytes: Range<usize>, message: String, hint: impl Into<String>) -> Option<T> {
        self.reader.report.error(&self.span.inside_string(bytes), message, hint);
        None
    }

    fn expected<T>(&mut self, what: &str) -> Option<T> {
        let found = self.rest().chars().next().map_or("the formula ends".to_owned(), |next| format!("found `{next}`"));
        self.fail(self.at..self.at + 1, format!("expected {what} here, but {found}"), "")
    }

    fn level(&mut self, level: usize) -> Option<Term> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand() };
        if level == COMPARISONS && self.eat("not") {
            return Some(Term::Unary(opposite, self.level(level)?.into()));
        }
        let mut left = self.level(level + 1)?;
        while let Some(&(_, operation)) = operators.iter().find(|(token, _)| self.eat(token)) {
            left = Term::Binary(operation, [left, self.level(level + 1)?].into());
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<Term> {
        if self.eat("-") {
            return Some(Term::Unary(|a| -a, self.operand()?.into()));
        }
        if self.eat("!") {
            return Some(Term::Unary(opposite, self.operand()?.into()));
        }
        if self.eat("(") {
            return self.last_argument();
        }
        let is_in_number = |character: char| character.is_ascii_digit() || character == '.';
        if self.rest().starts_with(is_in_number) {
            let (digits, bytes) = self.take_while(is_in_number);
            let number = digits.parse().ok().filter(|number: &f32| number.is_finite());
            return number
                .map(Term::Number)
                .or_else(|| self.fail(bytes, format!("{} is not a number", quoted(digits)), ""));
        }
        match self.take_while(is_in_word) {
            ("", _) => self.expected("a number or a name"),
            (name, bytes) if self.eat("(") => self.call(name, bytes),
            (name, bytes) => self.word(name, bytes),
        }
    }

    /// Fails if the word is about a body that there is not, where this formula is written.
    fn check_known(&self, name: &str, bytes: Range<usize>) -> Option<()> {
        let needs = match name {
            "it" if !self.is_counting => {
                let hint = "`it` is the body being counted, as in `count('sheep' where it.x > 780)`";
                return self.fail(bytes, "`it` means nothing here".to_owned(), hint);
            }
            "self" => Knows::Body,
            "target" | "distance" => Knows::BodyAndTarget,
            _ => Knows::Arena,
        };
        if needs > self.knows {
            let hint = "`self` is for kinds and effects, and `target` and `distance` are for effects";
            return self.fail(bytes, format!("{} means nothing here", quoted(name)), hint);
        }
        Some(())
    }

    fn word(&mut self, name: &str, bytes: Range<usize>) -> Option<Term> {
        self.check_known(name, bytes.clone())?;
        let is_attribute = self.is_declared(name) || self.of_any_body(Role::Own, name).is_some();
        Some(match name {
            "it" => self.attribute(Role::Counted)?,
            "self" => self.attribute(Role::Own)?,
            "target" => self.attribute(Role::Target)?,
            "distance" => Term::Distance,
            "time" => Term::Time,
            "dt" => Term::Dt,
            "wave" => Term::Wave,
            "round" => Term::Round,
            "true" | "false" => Term::Number(f32::from(name == "true")),
            _ if self.is_counting => self.property(Role::Counted, name, bytes)?,
            _ => {
                let hint = if is_attribute { format!("write `self.{name}`") } else { did_you_mean(name, WORDS) };
                return self.fail(bytes, format!("there is nothing called {}", quoted(name)), hint);
            }
        })
    }

    fn attribute(&mut self, role: Role) -> Option<Term> {
        self.require(".")?;
        let (name, bytes) = self.take_while(is_in_word);
        if name.is_empty() { self.expected("an attribute") } else { self.property(role, name, bytes) }
    }

    fn is_declared(&self, attribute: &str) -> bool {
        self.reader.names.declared.iter().any(|known| known == attribute)
    }

    /// What every body has, unless an attribute takes the name.
    fn of_any_body(&self, role: Role, name: &str) -> Option<Term> {
        match name {
            _ if self.is_declared(name) => None,
            "radius" => Some(Term::Radius(role)),
            "moving" => Some(Term::Moving(role)),
            "x" => Some(Term::Coordinate(role, 0)),
            "y" => Some(Term::Coordinate(role, 1)),
            _ => None,
        }
    }

    fn property(&self, role: Role, name: &str, bytes: Range<usize>) -> Option<Term> {
        let attribute = || Some(Term::Attribute(role, self.reader.attribute(name, &self.span.inside_string(bytes))?));
        self.of_any_body(role, name).or_else(attribute)
    }

    fn quoted_name(&mut self) -> Option<(&'a str, Span)> {
        self.require("'")?;
        let (name, bytes) = self.take_while(|character| character != '\'');
        self.require("'")?;
        Some((name, self.span.inside_string(bytes)))
    }

    fn count(&mut self, bytes: Range<usize>) -> Option<Term> {
        let (name, span) = self.quoted_name()?;
        let kinds = self.reader.kinds_called(name, &span).into_iter().collect();
        if self.eat(")") {
            return Some(Term::Count(kinds));
        }
        if !self.eat("where") {
            return self.expected("`)`, or `where` and a condition,");
        }
        if std::mem::replace(&mut self.is_counting, true) {
            return self.fail(bytes, "a `count` with `where` cannot be inside another".to_owned(), "");
        }
        let test = self.last_argument()?;
        self.is_counting = false;
        Some(Term::CountWhere(kinds, test.into()))
    }

    fn inside(&mut self, bytes: Range<usize>) -> Option<Term> {
        let (name, span) = self.quoted_name()?;
        let zone = self.reader.zone(name, &span)?;
        let role = if self.eat(",") {
            let (who, bytes) = self.take_while(is_in_word);
            self.check_known(who, bytes.clone())?;
            match who {
                "self" => Role::Own,
                "target" => Role::Target,
                "it" => Role::Counted,
                _ => return self.fail(bytes, "expected `self`, `target` or `it` here".to_owned(), ""),
            }
        } else if self.is_counting {
            Role::Counted
        } else if self.knows == Knows::Arena {
            let hint = format!("count those in the zone, as in `count('sheep' where inside('{name}'))`");
            return self.fail(bytes, "there is no body here to be `inside` anything".to_owned(), hint);
        } else {
            Role::Own
        };
        self.require(")")?;
        Some(Term::Inside(role, zone))
    }

    fn call(&mut self, name: &str, bytes: Range<usize>) -> Option<Term> {
        Some(match name {
            "min" => Term::Binary(lesser, self.two_arguments()?),
            "max" => Term::Binary(greater, self.two_arguments()?),
            "pow" => Term::Binary(libm::powf, self.two_arguments()?),
            "random" => Term::Random(self.two_arguments()?),
            "abs" => Term::Unary(f32::abs, self.last_argument()?.into()),
            "floor" => Term::Unary(f32::floor, self.last_argument()?.into()),
            "sqrt" => Term::Unary(f32::sqrt, self.last_argument()?.into()),
            "score" => Term::Score(self.last_argument()?.into()),
            "count" => self.count(bytes)?,
            "inside" => self.inside(bytes)?,
            _ => {
                let message = format!("there is no function called {}", quoted(name));
                return self.fail(bytes, message, did_you_mean(name, FUNCTIONS));
            }
        })
    }

    fn two_arguments(&mut self) -> Option<Box<[Term; 2]>> {
        let first = self.level(0)?;
        self.require(",")?;
        Some([first, self.last_argument()?].into())
    }

    fn last_argument(&mut self) -> Option<Term> {
        let term = self.level(0)?;
        self.require(")")?;
        Some(term)
    }
}
