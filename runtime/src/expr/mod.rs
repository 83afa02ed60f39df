//! Formulas: their syntax tree and parser.

mod parser;

use tropism_text::Span;

pub(crate) use parser::parse;
pub(crate) use tropism_text::formula::is_name;

use crate::library::Builtin;

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    /// A mistake that is already reported.
    Invalid,
    Nothing,
    Number(f32),
    Bool(bool),
    Text(String),
    Name(String),
    Vector(Box<[Expr; 2]>),
    Detail(Box<Expr>, Name),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
    /// The name, then its value and the body.
    Let(Name, Box<[Expr; 2]>),
    Call(Name, Vec<Expr>),
    Aggregate(Box<Aggregate>),
    /// A stock term, curve or source, written in RON. It has one optional argument for each param.
    Stock(&'static Builtin, Vec<Option<Expr>>),
    /// A curve through points.
    Points(Vec<[Expr; 2]>),
}

/// `sum(variable in list where filter: body)` and its kin.
#[derive(Clone, Debug)]
pub(crate) struct Aggregate {
    pub function: Name,
    pub variable: Name,
    pub list: Expr,
    pub filter: Option<Expr>,
    pub body: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Fallback,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

impl Expr {
    pub fn new(span: &Span, kind: ExprKind) -> Self {
        Self { span: span.clone(), kind }
    }

    pub fn as_name(&self) -> Option<&str> {
        if let ExprKind::Name(name) = &self.kind { Some(name) } else { None }
    }

    /// Whether `word` is used anywhere in it, as a name or a function.
    pub fn mentions(&self, word: &str) -> bool {
        let any = |parts: &[Expr]| parts.iter().any(|part| part.mentions(word));
        match &self.kind {
            ExprKind::Invalid | ExprKind::Nothing | ExprKind::Number(_) | ExprKind::Bool(_) | ExprKind::Text(_) => {
                false
            }
            ExprKind::Name(name) => name == word,
            ExprKind::Detail(inner, _) | ExprKind::Negate(inner) | ExprKind::Not(inner) => inner.mentions(word),
            ExprKind::Vector(parts) | ExprKind::Binary(_, parts) | ExprKind::Let(_, parts) => any(&parts[..]),
            ExprKind::If(parts) => any(&parts[..]),
            ExprKind::Call(name, arguments) => name.text == word || any(arguments),
            ExprKind::Aggregate(aggregate) => {
                aggregate.list.mentions(word) || any(aggregate.filter.as_slice()) || any(aggregate.body.as_slice())
            }
            ExprKind::Stock(_, arguments) => arguments.iter().any(|argument| any(argument.as_slice())),
            ExprKind::Points(points) => any(points.as_flattened()),
        }
    }
}
