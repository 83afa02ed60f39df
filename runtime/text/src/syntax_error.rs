//! Turns the `ron` crate's syntax errors into a cause that a designer can act on.

use std::ops::Range;
use std::sync::Arc;

use ron::Error;

use crate::parse::skip_trivia;
use crate::{Report, SourceFile, Span, quoted};

struct Cause {
    bytes: Range<usize>,
    message: String,
    hint: String,
}

fn cause(bytes: Range<usize>, message: impl Into<String>, hint: impl Into<String>) -> Cause {
    Cause { bytes, message: message.into(), hint: hint.into() }
}

pub(crate) fn report(file: &Arc<SourceFile>, error: &ron::error::SpannedError, report: &Report) {
    let text = file.text();
    let stopped = file.offset_of(error.span.end.line, error.span.end.col);
    let found = conflict_marker(text)
        .or_else(|| (error.code == Error::ExceededRecursionLimit).then(|| too_deep(stopped)))
        .or_else(|| scan(text, stopped))
        .unwrap_or_else(|| from_parser(text, stopped, &error.code));
    report.error(&Span::new(file, found.bytes), found.message, found.hint);
}

fn too_deep(at: usize) -> Cause {
    cause(at..at, "brackets are nested too deeply here", "flatten this part, or give its pieces names")
}

fn conflict_marker(text: &str) -> Option<Cause> {
    let starts_line = |&at: &usize| at == 0 || text[..at].ends_with('\n');
    let at = ["<<<<<<<", ">>>>>>>", "=======", ">>>> ORIGINAL"]
        .iter()
        .filter_map(|marker| text.match_indices(marker).map(|(at, _)| at).find(starts_line))
        .min()?;
    let hint = "keep the lines you want, and delete the `<<<<<<<`, `=======` and `>>>>>>>` lines";
    Some(cause(at..at + 7, "this file has an unresolved merge conflict", hint))
}

/// Walks the text up to where the parser stopped, looking for the usual slips.
fn scan(text: &str, stopped: usize) -> Option<Cause> {
    let mut open: Vec<(usize, char)> = Vec::new();
    let mut spanning_string: Option<usize> = None;
    let mut at = 0;
    let stopped = text.len() - skip_trivia(&text[stopped..]).len();
    loop {
        at = text.len() - skip_trivia(&text[at..]).len();
        let Some(next) = text[at..].chars().next().filter(|_| at <= stopped) else { break };
        let here = at..at + next.len_utf8();
        match next {
            '"' => {
                let Some(length) = string_length(&text[at..]) else {
                    return Some(unclosed_string(spanning_string.unwrap_or(at)));
                };
                // A string that runs into a word on a later line has lost its closing quote.
                let runs_into_word = text[at + length..].starts_with(char::is_alphanumeric);
                if runs_into_word && text[at..at + length].contains('\n') {
                    return Some(unclosed_string(at));
                }
                spanning_string = text[at..at + length].contains('\n').then_some(at);
                if let Some(curly) = text[at..at + length].find('”').filter(|_| runs_into_word) {
                    return Some(curly_quote(at + curly..at + curly + 3));
                }
                at += length;
                continue;
            }
            '“' | '”' | '„' | '‘' | '’' | '«' | '»' => return Some(curly_quote(here)),
            '\'' => {
                return Some(cause(
                    here,
                    "text is in single quotes",
                    "use \"double quotes\" around names and formulas",
                ));
            }
            '−' | '–' | '—' => return Some(cause(here, "this is a dash, not a minus sign", "type a plain `-`")),
            '\u{A0}' => return Some(cause(here, "this is a non-breaking space", "type an ordinary space")),
            ',' if is_decimal_comma(text, at)
                && stopped <= at + 12
                && open.last().is_some_and(|&(_, bracket)| bracket != '[') =>
            {
                return Some(cause(here, "a number has a decimal comma", "write a point instead, as in 1.5"));
            }
            '#' if is_hash_comment(text, at, stopped) => {
                return Some(cause(here, "`#` does not start a comment", "write `//` in its place"));
            }
            '(' | '[' | '{' => open.push((at, next)),
            ')' | ']' | '}' => match open.pop() {
                Some((_, opener)) if closer(opener) == next => {}
                Some((start, opener)) => {
                    let line = text[..start].matches('\n').count() + 1;
                    let hint =
                        format!("the `{opener}` on line {line} is still open, and closes with `{}`", closer(opener));
                    return Some(cause(here, format!("this `{next}` closes nothing"), hint));
                }
                None => return Some(cause(here, format!("this `{next}` closes nothing"), "remove it")),
            },
            _ => {}
        }
        at = here.end;
    }
    if let Some(space) =
        text[..text.ceil_char_boundary(stopped)].rfind('\u{A0}').filter(|&space| text[space..stopped].trim().is_empty())
    {
        return Some(cause(space..space + 2, "this is a non-breaking space", "type an ordinary space"));
    }
    let &(start, opener) = open.last().filter(|_| stopped >= text.len())?;
    Some(cause(
        start..start + 1,
        format!("this `{opener}` is never closed"),
        format!("add the missing `{}`", closer(opener)),
    ))
}

/// True for the comma of `: 1,5`, but not of the pair `(1,5)`.
fn is_decimal_comma(text: &str, comma: usize) -> bool {
    let before = text[..comma].trim_end_matches(|c: char| c.is_ascii_digit());
    let follows_colon = before.trim_end_matches('-').trim_end().ends_with(':');
    before.len() < comma && follows_colon && text[comma + 1..].starts_with(|c: char| c.is_ascii_digit())
}

/// True for a `#` that stopped the parser, unless it starts `#![enable(…)]` or a value, such as a colour.
fn is_hash_comment(text: &str, hash: usize, stopped: usize) -> bool {
    let after = &text[hash + 1..];
    text.len() - skip_trivia(after).len() >= stopped
        && !after.starts_with('!')
        && !text[..hash].trim_end().ends_with(':')
}

/// The `s` of `1.5s` or the `%` of `5 %`, if one starts at `at` and ends the value.
fn unit(text: &str, at: usize) -> Option<Cause> {
    let before = text[..at].trim_end_matches(' ');
    let number = &before[before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '.').len()..];
    let is_in_unit = |c: char| c.is_alphabetic() || matches!(c, '%' | '°');
    let after = text[at..].trim_start_matches(is_in_unit);
    let after = after.strip_prefix("/s").unwrap_or(after);
    let unit = &text[at..text.len() - after.len()];
    let ends_value = skip_trivia(after).starts_with([',', ')', ']', '}']);
    let hint = match unit {
        "%" => "write a share as a fraction: 5% is 0.05",
        _ => "write the number alone: times are in seconds, and lengths in the game's own units",
    };
    (number.starts_with(|c: char| c.is_ascii_digit() || c == '.') && unit.starts_with(is_in_unit) && ends_value)
        .then(|| cause(at..at + unit.len(), format!("numbers take no units, such as {}", quoted(unit)), hint))
}

fn curly_quote(bytes: Range<usize>) -> Cause {
    cause(bytes, "this is a curly quote", "word processors put these in; type a straight \" instead")
}

fn unclosed_string(at: usize) -> Cause {
    cause(at..at + 1, "this text is never closed", "add the missing \" at its end")
}

fn closer(opener: char) -> char {
    match opener {
        '(' => ')',
        '[' => ']',
        _ => '}',
    }
}

/// In bytes, with both quotes. `None` if it is never closed.
pub fn string_length(literal: &str) -> Option<usize> {
    let mut escaped = false;
    let closes = |&(_, byte): &(usize, u8)| {
        let is_end = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        is_end
    };
    literal.bytes().enumerate().skip(1).find(closes).map(|(at, _)| at + 1)
}

fn from_parser(text: &str, stopped: usize, error: &Error) -> Cause {
    if skip_trivia(text).is_empty() && *error != Error::UnclosedBlockComment {
        return cause(0..0, "the file is empty", "a behaviour starts with `Behaviour(`, and an arena with `Arena(`");
    }
    let next = text.len() - skip_trivia(&text[stopped..]).len();
    let here = next..next + 1;
    let found = text[next..].chars().next().map_or("the end of the file".to_owned(), |c| quoted(&c.to_string()));
    let is_operator = text[next..].starts_with(['*', '/', '+', '-', '<', '>', '.']);
    match error {
        Error::ExpectedComma | Error::ExpectedStructLikeEnd | Error::ExpectedMapEnd | Error::ExpectedArrayEnd => {
            if let Some(unit) = unit(text, next) {
                unit
            } else if is_operator {
                cause(here, format!("{found} is outside a formula"), "put the whole formula in \"double quotes\"")
            } else if text[next..].starts_with([':', '=']) {
                cause(
                    here,
                    format!("{found} is not expected here"),
                    "write `name: value` inside ( ), and `\"name\": value` inside { }",
                )
            } else {
                cause(here, format!("a comma is missing before {found}"), "put `,` after the value before this")
            }
        }
        Error::ExpectedMapColon => {
            cause(here, format!("expected `:` after the name, but found {found}"), "write `name: value`")
        }
        Error::ExpectedIdentifier => cause(
            here,
            format!("expected the name of a setting, but found {found}"),
            "inside ( ), names have no quotes: `weight: 2`",
        ),
        Error::InvalidEscape(_) => cause(
            stopped.saturating_sub(2)..stopped,
            "a backslash in this text starts no known escape",
            "write `/` between folders, or `\\\\` for a backslash",
        ),
        Error::UnclosedBlockComment => {
            let start = text.find("/*").unwrap_or(0);
            cause(start..start + 2, "a comment is never closed", "end it with `*/`")
        }
        Error::TrailingCharacters => cause(
            here,
            "there is more text after the closing bracket",
            "remove it, or look for a `)` that came too early",
        ),
        Error::UnexpectedChar(_) => cause(
            here,
            format!("expected a value, but found {found}"),
            "remove it, or write the missing value; comments start with `//`",
        ),
        other => cause(
            here,
            format!("this is not valid RON: {}", other.to_string().chars().take(120).collect::<String>()),
            "check the brackets, commas and quotes on this line",
        ),
    }
}
