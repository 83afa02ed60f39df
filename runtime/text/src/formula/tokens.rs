//! The words and symbols of a formula.

use std::ops::Range;

use crate::{MAX_NAME, quoted};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Number(f32),
    Text(&'a str),
    Name(&'a str),
    /// Punctuation or a keyword.
    Symbol(&'static str),
    End,
}

pub struct SyntaxError {
    pub bytes: Range<usize>,
    pub message: String,
    pub hint: String,
}

impl SyntaxError {
    pub fn new(bytes: Range<usize>, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { bytes, message: message.into(), hint: hint.into() }
    }
}

pub const KEYWORDS: [&str; 12] =
    ["if", "then", "else", "let", "in", "where", "and", "or", "not", "true", "false", "nothing"];

/// Each spelling and the symbol that it means, longest first.
#[rustfmt::skip]
const PUNCTUATION: [(&str, &str); 25] = [
    ("??", "??"), ("==", "=="), ("!=", "!="), ("<=", "<="), (">=", ">="), ("&&", "and"), ("||", "or"), ("!", "not"),
    ("<", "<"), (">", ">"), ("+", "+"), ("-", "-"), ("*", "*"), ("/", "/"), ("%", "%"), ("^", "^"), ("(", "("),
    (")", ")"), ("[", "["), ("]", "]"), (",", ","), (":", ":"), (";", ";"), (".", "."), ("=", "="),
];

fn starts_name(character: char) -> bool {
    character.is_alphabetic() || character == '_'
}

/// Anything beyond ASCII that is not space or punctuation counts, as accents may be separate marks.
pub fn continues_name(character: char) -> bool {
    let is_mark = matches!(character, '\u{300}'..='\u{1FFF}' | '\u{3099}' | '\u{309A}') && !character.is_whitespace();
    character.is_alphanumeric() || character == '_' || is_mark
}

/// Whether a formula can refer to something by this name.
pub fn is_name(text: &str) -> bool {
    text.starts_with(starts_name) && text.chars().all(continues_name) && !KEYWORDS.contains(&text)
}

/// All that can be made out in a formula as it is written between its quotes, with its escapes and mistakes.
pub fn tolerant_tokens(source: &str) -> Vec<(Token<'_>, Range<usize>)> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Err(error) = read_tokens(source, at, &mut tokens) {
        at = source.ceil_char_boundary(error.bytes.end + usize::from(source[error.bytes.start..].starts_with('\\')));
    }
    tokens
}

pub(super) fn tokenise(source: &str) -> Result<Vec<(Token<'_>, Range<usize>)>, SyntaxError> {
    let mut tokens = Vec::new();
    read_tokens(source, 0, &mut tokens)?;
    tokens.push((Token::End, source.len()..source.len()));
    Ok(tokens)
}

fn read_tokens<'a>(
    source: &'a str,
    mut at: usize,
    tokens: &mut Vec<(Token<'a>, Range<usize>)>,
) -> Result<(), SyntaxError> {
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        if first.is_whitespace() {
            at += first.len_utf8();
        } else if rest.starts_with("//") {
            at += rest.find('\n').unwrap_or(rest.len());
        } else {
            let shift =
                |error: SyntaxError| SyntaxError { bytes: at + error.bytes.start..at + error.bytes.end, ..error };
            let (token, length) = match tokens.last() {
                Some((Token::Name(_), name)) if first == '.' && name.end == at => (Token::Symbol("."), 1),
                // Any word can follow a dot, even a keyword.
                Some((Token::Symbol("."), _)) if continues_name(first) => word(rest),
                _ => next_token(rest, first).map_err(shift)?,
            };
            if matches!(token, Token::Name(name) | Token::Text(name) if name.chars().nth(MAX_NAME).is_some()) {
                let message = format!("a name can be at most {MAX_NAME} characters long");
                return Err(SyntaxError::new(at..at + length, message, "shorten it"));
            }
            tokens.push((token, at..at + length));
            at += length;
        }
    }
    Ok(())
}

fn word(rest: &str) -> (Token<'_>, usize) {
    let length = rest.find(|c| !continues_name(c)).unwrap_or(rest.len());
    (Token::Name(&rest[..length]), length)
}

fn next_token(rest: &str, first: char) -> Result<(Token<'_>, usize), SyntaxError> {
    if starts_name(first) {
        let (name, length) = word(rest);
        let keyword = KEYWORDS.iter().find(|&&keyword| keyword == &rest[..length]);
        return Ok((keyword.map_or(name, |keyword| Token::Symbol(keyword)), length));
    }
    if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
        return number(rest);
    }
    if first == '\'' {
        let unclosed = || SyntaxError::new(0..1, "this name in quotes is never closed", "add the missing '");
        let length = rest[1..].find('\'').ok_or_else(unclosed)?;
        return Ok((Token::Text(&rest[1..=length]), length + 2));
    }
    if let Some((spelling, symbol)) = PUNCTUATION.iter().find(|(spelling, _)| rest.starts_with(spelling)) {
        return Ok((Token::Symbol(symbol), spelling.len()));
    }
    let hint = match first {
        '‘' | '’' | '“' | '”' => "it is a curly quote; type a straight ' instead",
        '"' => "inside a formula, names go in 'single quotes'",
        '−' | '–' | '—' => "it is a dash; type a plain `-`",
        '×' => "multiply with `*`",
        '?' => "write `if a then b else c` to choose, or `a ?? b` for a fallback",
        '&' | '|' => "join conditions with `and` and `or`",
        '{' | '}' => "write `if a then b else c`, and group with ( )",
        _ => "remove it",
    };
    Err(SyntaxError::new(
        0..first.len_utf8(),
        format!("{} has no meaning in a formula", quoted(&first.to_string())),
        hint,
    ))
}

fn number(rest: &str) -> Result<(Token<'_>, usize), SyntaxError> {
    let digits_from = |start: usize| start + rest[start..].bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits_from(0);
    if rest[end..].starts_with('.') && !rest[end + 1..].starts_with(starts_name) {
        end = digits_from(end + 1);
    }
    if rest[end..].starts_with(['e', 'E']) {
        let digits = end + 1 + usize::from(rest[end + 1..].starts_with(['+', '-']));
        end = if digits_from(digits) > digits { digits_from(digits) } else { end };
    }
    match rest[..end].parse::<f32>() {
        Ok(number) if number.is_finite() => Ok((Token::Number(number), end)),
        _ => {
            let message = format!("{} is not a finite number", quoted(&rest[..end]));
            Err(SyntaxError::new(0..end, message, "write an ordinary number, between -3e38 and 3e38"))
        }
    }
}
