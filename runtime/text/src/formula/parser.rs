use std::ops::Range;

use super::tokens::{SyntaxError, Token, tokenise};
use super::{Aggregate, Expr, ExprKind, Name, Operator};
use crate::{Literal, Report, Span, quoted};

/// The few points on which an arena's formulas read otherwise, and must go on doing so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Also that of checks.
    Behaviour,
    /// Comparisons chain from the left, `!` binds as tightly as a minus sign, and an attribute can have a keyword's name.
    Arena,
}

impl Dialect {
    /// Bounds both brackets within brackets and chains such as `a + b + c`. An arena bounds a formula's length too.
    fn max_depth(self) -> usize {
        if self == Self::Arena { 300 } else { 100 }
    }
}

const MAX_DOTS: usize = 32;
const NOT_BINDING: u8 = 3;
const COMPARISON_BINDING: u8 = 4;
const NEGATE_BINDING: u8 = 8;

type Parsed<T> = Result<T, SyntaxError>;

/// Parses `source`, the value of the string literal at `literal`.
pub fn parse(source: &str, literal: &Span, dialect: Dialect, report: &Report) -> Expr {
    parse_among(source, literal, dialect, report, &|_| false)
}

/// The same, where some words joined by dots are one name, as `stun.time` is in a behaviour that uses a part.
pub fn parse_among(
    source: &str,
    literal: &Span,
    dialect: Dialect,
    report: &Report,
    is_one_name: &dyn Fn(&str) -> bool,
) -> Expr {
    let whole = |tokens| {
        let mut parser =
            Parser { source, dialect, is_one_name, literal: Literal::new(literal), tokens, next: 0, depth: 0 };
        let expr = parser.expression(0)?;
        if parser.peek(0) == Token::End { Ok(expr) } else { Err(parser.unexpected("an operator such as `+` or `and`")) }
    };
    tokenise(source).and_then(whole).unwrap_or_else(|error| {
        report.error(&literal.inside_string(error.bytes), error.message, error.hint);
        Expr::new(literal, ExprKind::Invalid)
    })
}

/// The operator, and how tightly it binds.
fn infix(token: Token) -> Option<(Operator, u8)> {
    let Token::Symbol(symbol) = token else { return None };
    Some(match symbol {
        "or" => (Operator::Or, 1),
        "and" => (Operator::And, 2),
        "==" => (Operator::Equal, COMPARISON_BINDING),
        "!=" => (Operator::NotEqual, COMPARISON_BINDING),
        "<" => (Operator::Less, COMPARISON_BINDING),
        "<=" => (Operator::LessOrEqual, COMPARISON_BINDING),
        ">" => (Operator::Greater, COMPARISON_BINDING),
        ">=" => (Operator::GreaterOrEqual, COMPARISON_BINDING),
        "??" => (Operator::Fallback, 5),
        "+" => (Operator::Add, 6),
        "-" => (Operator::Subtract, 6),
        "*" => (Operator::Multiply, 7),
        "/" => (Operator::Divide, 7),
        "%" => (Operator::Remainder, 7),
        "^" => (Operator::Power, 9),
        _ => return None,
    })
}

struct Parser<'a> {
    source: &'a str,
    dialect: Dialect,
    is_one_name: &'a dyn Fn(&str) -> bool,
    literal: Literal,
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> Token<'a> {
        self.tokens.get(self.next + ahead).map_or(Token::End, |(token, _)| *token)
    }

    fn here(&self) -> Range<usize> {
        self.tokens[self.next].1.clone()
    }

    fn eat(&mut self, symbol: &'static str) -> bool {
        let found = self.peek(0) == Token::Symbol(symbol);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, symbol: &'static str) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.unexpected(&quoted(symbol))) }
    }

    fn unexpected(&self, wanted: &str) -> SyntaxError {
        let here = self.here();
        let is_digit = |text: Option<&str>| text.is_some_and(|text| text.bytes().all(|byte| byte.is_ascii_digit()));
        let between_digits = is_digit(self.source.get(here.start.wrapping_sub(1)..here.start))
            && is_digit(self.source.get(here.end..here.end + 1));
        let hint = match self.peek(0) {
            Token::Symbol(",") if between_digits => {
                "if this is a decimal comma, write a point instead, as in 1.5".to_owned()
            }
            Token::Symbol("=") => "compare with `==`".to_owned(),
            _ => format!("write {wanted} here"),
        };
        let found = match self.peek(0) {
            Token::End => "the formula ends".to_owned(),
            _ => format!("found {}", quoted(&self.source[here.clone()])),
        };
        SyntaxError::new(here, format!("expected {wanted}, but {found}"), hint)
    }

    fn finish(&self, start: usize, kind: ExprKind) -> Expr {
        Expr { span: self.literal.span(start..self.tokens[self.next - 1].1.end), kind }
    }

    fn name(&mut self) -> Parsed<Name> {
        let Token::Name(text) = self.peek(0) else { return Err(self.unexpected("a name")) };
        let span = self.literal.span(self.here());
        self.next += 1;
        Ok(Name { text: text.to_owned(), span })
    }

    /// The longest that there is.
    fn dotted_name(&mut self) -> Parsed<Name> {
        let is_link = |at: &usize| matches!((self.peek(at - 1), self.peek(*at)), (Token::Symbol("."), Token::Name(_)));
        let bytes = |at: usize| self.here().start..self.tokens[self.next + at].1.end;
        let links = (2..=MAX_DOTS * 2).step_by(2).take_while(is_link);
        let Some(last) = links.filter(|&at| (self.is_one_name)(&self.source[bytes(at)])).last() else {
            return self.name();
        };
        let name = Name { text: self.source[bytes(last)].to_owned(), span: self.literal.span(bytes(last)) };
        self.next += last + 1;
        Ok(name)
    }

    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth <= self.dialect.max_depth() {
            return Ok(());
        }
        Err(SyntaxError::new(
            self.here(),
            format!("this formula is more than {} brackets and operators deep", self.dialect.max_depth()),
            "give its pieces names under `values`",
        ))
    }

    /// Parses operators that bind more tightly than `floor`.
    fn expression(&mut self, floor: u8) -> Parsed<Expr> {
        let (start, outer_depth) = (self.here().start, self.depth);
        self.deepen()?;
        let mut left = self.operand()?;
        let mut has_compared = false;
        while let Some((operator, binding)) = infix(self.peek(0)).filter(|&(_, binding)| binding > floor) {
            if binding == COMPARISON_BINDING && has_compared && self.dialect != Dialect::Arena {
                return Err(SyntaxError::new(self.here(), "comparisons cannot be chained", "write `a < b and b < c`"));
            }
            has_compared = binding == COMPARISON_BINDING;
            self.next += 1;
            self.deepen()?;
            let right = self.expression(binding - u8::from(operator == Operator::Power))?;
            left = self.finish(start, ExprKind::Binary(operator, Box::new([left, right])));
        }
        self.depth = outer_depth;
        Ok(left)
    }

    fn operand(&mut self) -> Parsed<Expr> {
        let start = self.here().start;
        let kind = self.atom()?;
        let mut expr = self.finish(start, kind);
        while self.eat(".") {
            self.deepen()?;
            let detail = self.name()?;
            expr = self.finish(start, ExprKind::Detail(Box::new(expr), detail));
        }
        Ok(expr)
    }

    fn atom(&mut self) -> Parsed<ExprKind> {
        let token = self.peek(0);
        if let Token::Name(_) = token {
            let name = self.dotted_name()?;
            return if self.eat("(") { self.call(name) } else { Ok(ExprKind::Name(name.text)) };
        }
        let is_arena = self.dialect == Dialect::Arena;
        let is_tight = is_arena && self.source[self.here()] == *"!";
        let is_followed_by = |word| self.tokens[self.next..].iter().any(|(token, _)| *token == Token::Symbol(word));
        let is_plain_word = is_arena
            && match token {
                Token::Symbol("if") => !is_followed_by("then"),
                _ => matches!(token, Token::Symbol("then" | "else" | "let" | "in" | "where" | "nothing")),
            };
        self.next += 1;
        Ok(match token {
            Token::Symbol(word) if is_plain_word => ExprKind::Name(word.to_owned()),
            Token::Number(number) => ExprKind::Number(number),
            Token::Text(text) => ExprKind::Text(text.to_owned()),
            Token::Symbol("true") => ExprKind::Bool(true),
            Token::Symbol("false") => ExprKind::Bool(false),
            Token::Symbol("nothing") => ExprKind::Nothing,
            Token::Symbol("-") => match self.expression(NEGATE_BINDING)? {
                Expr { kind: ExprKind::Number(number), .. } => ExprKind::Number(-number),
                operand => ExprKind::Negate(Box::new(operand)),
            },
            Token::Symbol("not") => {
                ExprKind::Not(Box::new(self.expression(if is_tight { NEGATE_BINDING } else { NOT_BINDING })?))
            }
            Token::Symbol("(") => self.bracketed(")")?,
            Token::Symbol("[") => self.bracketed("]")?,
            Token::Symbol("if") => self.conditional()?,
            Token::Symbol("let") => {
                let name = self.name()?;
                self.expect("=")?;
                let value = self.expression(0)?;
                self.expect(";")?;
                ExprKind::Let(name, Box::new([value, self.expression(0)?]))
            }
            _ => {
                self.next -= 1;
                return Err(self.unexpected("a number or a name"));
            }
        })
    }

    /// A group, or a vector if it has a comma.
    fn bracketed(&mut self, closer: &'static str) -> Parsed<ExprKind> {
        let first = self.expression(0)?;
        let kind = if self.eat(",") { ExprKind::Vector(Box::new([first, self.expression(0)?])) } else { first.kind };
        self.expect(closer)?;
        Ok(kind)
    }

    fn conditional(&mut self) -> Parsed<ExprKind> {
        let condition = self.expression(0)?;
        self.expect("then")?;
        let yes = self.expression(0)?;
        let no = if self.eat("else") { self.expression(0)? } else { Expr::new(&yes.span, ExprKind::Nothing) };
        Ok(ExprKind::If(Box::new([condition, yes, no])))
    }

    fn call(&mut self, function: Name) -> Parsed<ExprKind> {
        if self.peek(1) == Token::Symbol("in") {
            let variable = self.name()?;
            self.next += 1;
            let list = self.expression(0)?;
            let filter = if self.eat("where") { Some(self.expression(0)?) } else { None };
            let body = if self.eat(":") { Some(self.expression(0)?) } else { None };
            self.expect(")")?;
            return Ok(ExprKind::Aggregate(Box::new(Aggregate { function, variable, list, filter, body })));
        }
        let mut arguments = Vec::new();
        while !self.eat(")") {
            let (start, mut argument) = (self.here().start, self.expression(0)?);
            if self.dialect == Dialect::Arena && self.eat("where") {
                let condition = self.expression(0)?;
                argument = self.finish(start, ExprKind::Where(Box::new([argument, condition])));
            }
            arguments.push(argument);
            if !self.eat(",") {
                self.expect(")")?;
                break;
            }
        }
        Ok(ExprKind::Call(function, arguments))
    }
}
