//! The formulas of behaviours, arenas and checks: their words, their grammar and their tree.

mod parser;
mod tokens;

pub use parser::{Dialect, parse, parse_among};
pub use tokens::{KEYWORDS, SyntaxError, Token, continues_name, is_name, tolerant_tokens};

use crate::Span;

#[derive(Clone, Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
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
    /// An input of a call that is narrowed, as in an arena's `count('sheep' where penned)`.
    Where(Box<[Expr; 2]>),
    /// A stock term, curve or source, written in RON: its place among the built-ins, and one optional argument
    /// for each param.
    Stock(usize, Vec<Option<Expr>>),
    /// A curve through points.
    Points(Vec<[Expr; 2]>),
}

/// `sum(variable in list where filter: body)` and its kin.
#[derive(Clone, Debug)]
pub struct Aggregate {
    pub function: Name,
    pub variable: Name,
    pub list: Expr,
    pub filter: Option<Expr>,
    pub body: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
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

    /// The formulas that it is made of, in written order.
    pub fn parts(&self) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::Detail(inner, _) | ExprKind::Negate(inner) | ExprKind::Not(inner) => vec![inner],
            ExprKind::Vector(parts) | ExprKind::Binary(_, parts) | ExprKind::Let(_, parts) | ExprKind::Where(parts) => {
                parts.iter().collect()
            }
            ExprKind::If(parts) => parts.iter().collect(),
            ExprKind::Call(_, arguments) => arguments.iter().collect(),
            ExprKind::Aggregate(over) => [&over.list].into_iter().chain(&over.filter).chain(&over.body).collect(),
            ExprKind::Stock(_, arguments) => arguments.iter().flatten().collect(),
            ExprKind::Points(points) => points.as_flattened().iter().collect(),
            _ => Vec::new(),
        }
    }

    /// Whether `word` is used anywhere in it, as a name or a function.
    pub fn mentions(&self, word: &str) -> bool {
        matches!(&self.kind, ExprKind::Name(name) | ExprKind::Call(Name { text: name, .. }, _) if name == word)
            || self.parts().into_iter().any(|part| part.mentions(word))
    }
}
