//! The built-in vocabulary of the language: functions, stock terms, curves, sources and motions.
//!
//! Most are defined by a formula in the language itself. A tool can list them, for help and completion.
//! Later releases add to the list, and may reword the docs.

mod functions;
mod motions;
mod parts;
mod stock;

use std::sync::OnceLock;

use tropism_text::{Report, SourceFile, Span};

use crate::graph::{Binary, Native, Unary, Uniform};
use tropism_text::formula::{self, Dialect, Expr};

pub(crate) use parts::Parts;
pub use parts::{part, parts};

/// The path that the spans of built-ins' formulas have.
pub(crate) const BUILT_IN_FILE: &str = "(built in)";

/// Where a built-in can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Family {
    /// A name in a formula, such as `time`.
    Constant,
    /// A call in a formula.
    Function,
    /// Candidates: in a sense's `from`, or in small letters in a formula.
    Source,
    /// A steering term.
    Steering,
    /// A term of a field, a score or a weight.
    Score,
    /// A response curve.
    Curve,
    /// A `motion`.
    Motion,
    /// A chance or a blend that is converted for the actual step.
    Rate,
    /// The shape of a formation.
    Shape,
}

impl Family {
    pub(crate) const fn noun(self) -> &'static str {
        match self {
            Self::Constant | Self::Function => "a function",
            Self::Source => "a source of candidates",
            Self::Steering => "a steering term",
            Self::Score => "a scoring term",
            Self::Curve => "a curve",
            Self::Motion => "a kind of motion",
            Self::Rate => "a rate",
            Self::Shape => "a shape of formation",
        }
    }
}

/// What a param accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Number,
    Bool,
    Vector,
    /// A vector, or an entity's position.
    Point,
    /// A point, or an entity that stays one.
    Thing,
    Entity,
    Path,
    /// A number or a vector, alike for all such params of one call.
    Amount,
    Any,
    /// A sense or a source. One thing is a list of one.
    List,
    /// A curve or a field.
    Curve,
    /// A tag, event or list name in quotes.
    Name,
    /// A stock shape, points, or a path.
    Shape,
}

/// One setting of a built-in.
#[derive(Debug)]
#[non_exhaustive]
pub struct Param {
    /// Its name.
    pub name: &'static str,
    /// The formula used when it is left out. `None` if it must be given.
    pub default: Option<&'static str>,
    pub(crate) kind: Kind,
    pub(crate) parsed_default: Option<Expr>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Body {
    Formula(&'static str),
    Unary(Unary),
    Binary(Binary),
    Uniform(Uniform),
    /// Passes the arguments' numbers as they are, and gives a result of this shape.
    Native(Native, Shape),
    /// The compiler knows it by name.
    Special,
}

/// Which of a native's results make up the value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub kind: crate::signature::Type,
    pub first: usize,
    /// Whether result 0 says if there is a value at all.
    pub is_optional: bool,
}

/// The further formulas of a steering term or a motion.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Part {
    /// The point that it heads for.
    Goal,
    /// Present if it keeps a route: the point that it is to. The term then has the settings `clearance`, and
    /// perhaps `cost` and `replan_every`, and its other formulas can read the `route_` names.
    RouteTo,
    /// What it remembers as `held`.
    Remember,
    /// How often that is worked out again.
    Every,
    /// A point that sums up its input once `held` is known. The next step reads it as `seen`.
    Seen,
    /// For one that leads somewhere without a goal: how far along its vector its destination is.
    Onward,
    /// The velocity that a motion is accelerating toward, and the most acceleration that it has.
    Desired,
    Agility,
    /// A vehicle's throttle and steering, which its other formulas read as `pedals`. Then the way that it will point, as `nose`.
    Pedals,
    Nose,
}

const PARTS: usize = Part::Nose as usize + 1;

/// One built-in.
#[derive(Debug)]
pub struct Builtin {
    family: Family,
    signature: &'static str,
    doc: &'static str,
    pub(crate) body: Body,
    parts: &'static [(Part, &'static str)],
}

struct Parsed {
    params: Vec<Param>,
    body: Option<Expr>,
    parts: [Option<Expr>; PARTS],
}

/// Every built-in, family by family.
pub fn all() -> impl Iterator<Item = &'static Builtin> {
    functions::FUNCTIONS.iter().chain(stock::STOCK).chain(motions::MOTIONS)
}

pub(crate) const OF_ENTITY: [&str; 10] =
    ["pos", "vel", "speed", "heading", "facing", "radius", "team", "state", "distance", "offset"];
pub(crate) const OF_VECTOR: [&str; 5] = ["x", "y", "pos", "distance", "offset"];
pub(crate) const OF_PATH: [&str; 4] = ["start", "end", "length", "count"];

/// The names that can follow a dot without being declared, such as `distance`. Some come twice.
pub fn details() -> impl Iterator<Item = &'static str> {
    OF_ENTITY.into_iter().chain(OF_VECTOR).chain(OF_PATH).chain(["range", "score"])
}

/// The built-in of an [`ExprKind::Stock`](formula::ExprKind::Stock).
pub(crate) fn at(index: usize) -> &'static Builtin {
    all().nth(index).expect("only the library gives out places")
}

pub(crate) fn family(family: Family) -> impl Iterator<Item = &'static Builtin> {
    all().filter(move |builtin| builtin.family == family && !builtin.is_hidden())
}

pub(crate) fn find(family: Family, name: &str) -> Option<&'static Builtin> {
    let is_named = |builtin: &&Builtin| {
        builtin.signature.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('('))
    };
    all().filter(|builtin| builtin.family == family).find(is_named)
}

/// The source that a formula spells in small letters.
pub(crate) fn find_source(name: &str) -> Option<&'static Builtin> {
    family(Family::Source)
        .find(|builtin| builtin.name().eq_ignore_ascii_case(name) && !name.starts_with(char::is_uppercase))
}

impl Builtin {
    const fn new(family: Family, signature: &'static str, doc: &'static str, body: Body) -> Self {
        Self { family, signature, doc: tropism_text::schema::shipped(doc), body, parts: &[] }
    }

    const fn with(self, parts: &'static [(Part, &'static str)]) -> Self {
        Self { parts, ..self }
    }

    /// Where it can be written.
    pub fn family(&self) -> Family {
        self.family
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }

    /// What it does, in a designer's words. Empty for helpers that only other built-ins can use.
    pub fn doc(&self) -> &'static str {
        self.doc
    }

    /// Its settings, in order.
    pub fn params(&self) -> &'static [Param] {
        &self.parsed().params
    }

    pub(crate) fn is_hidden(&self) -> bool {
        self.doc.is_empty()
    }

    pub(crate) fn required(&self) -> usize {
        self.params().iter().rposition(|param| param.default.is_none()).map_or(0, |last| last + 1)
    }

    pub(crate) fn formula(&self) -> Option<&'static Expr> {
        self.parsed().body.as_ref()
    }

    pub(crate) fn part(&self, part: Part) -> Option<&'static Expr> {
        self.parsed().parts[part as usize].as_ref()
    }

    fn parsed(&self) -> &'static Parsed {
        static PARSED: OnceLock<Vec<Parsed>> = OnceLock::new();
        &PARSED.get_or_init(|| all().map(Builtin::parse).collect())[self.index()]
    }

    pub(crate) fn index(&self) -> usize {
        all().position(|other| std::ptr::eq(other, self)).unwrap_or_default()
    }

    /// A signature reads `Name(first: Kind; second: Kind = default)`.
    fn parse(&self) -> Parsed {
        let listed = self.signature.split_once('(').and_then(|(_, rest)| rest.strip_suffix(')')).unwrap_or("");
        let param = |text: &'static str| {
            let (declaration, default) =
                text.split_once(" = ").map_or((text, None), |(left, right)| (left, Some(right)));
            let (name, kind) = declaration.split_once(": ").unwrap_or((declaration, "Number"));
            Param { name, default, kind: kind_named(kind), parsed_default: default.map(parse_formula) }
        };
        let mut parts = [const { None }; PARTS];
        for &(part, formula) in self.parts {
            parts[part as usize] = Some(parse_formula(formula));
        }
        let body = if let Body::Formula(formula) = self.body { Some(parse_formula(formula)) } else { None };
        Parsed { params: listed.split("; ").filter(|text| !text.is_empty()).map(param).collect(), body, parts }
    }
}

fn kind_named(name: &str) -> Kind {
    use Kind::*;
    let kinds = [Number, Bool, Vector, Point, Thing, Entity, Path, Amount, Any, List, Curve, Name, Shape];
    kinds.into_iter().find(|kind| format!("{kind:?}") == name).expect("the library names only real kinds")
}

fn parse_formula(formula: &str) -> Expr {
    let file = SourceFile::new(BUILT_IN_FILE, format!("\"{formula}\""));
    let report = Report::default();
    let parsed = formula::parse(formula, &Span::new(&file, 0..file.text().len()), Dialect::Behaviour, &report);
    debug_assert!(!report.has_errors(), "{}", report.into_problems());
    parsed
}
