//! The causes of syntax errors, in words that a designer can act on.

use std::ops::Range;

use super::tokens::{WRONG_QUOTES, block_comment_length};
use super::{Token, TokenKind, skip_trivia};
use crate::formula::SyntaxError as Slip;
use crate::quoted;

/// The characters that RON takes for white space.
const SPACES: &str = " \t\n\r\u{B}\u{C}\u{85}\u{200E}\u{200F}\u{2028}\u{2029}";

/// One that leaves nothing worth checking.
pub(super) fn of_file(text: &str, tokens: &[Token]) -> Option<Slip> {
    let is_marker = |token: &&Token| {
        let (before, rest) = text.split_at(token.bytes.start);
        (before.is_empty() || before.ends_with('\n'))
            && ["<<<<<<<", ">>>>>>>", "=======", ">>>> ORIGINAL"].iter().any(|marker| rest.starts_with(marker))
    };
    if let Some(Token { bytes, .. }) = tokens.iter().find(is_marker) {
        let hint = "keep the lines you want, and delete the `<<<<<<<`, `=======` and `>>>>>>>` lines";
        return Some(Slip::new(bytes.start..bytes.start + 7, "this file has an unresolved merge conflict", hint));
    }
    let start = tokens.last().map_or(0, |token| token.bytes.start);
    if text[start..].starts_with("/*") && block_comment_length(&text[start..]).is_none() {
        return Some(Slip::new(start..start + 2, "a comment is never closed", "end it with `*/`"));
    }
    if let Some(slip) = lost_quote(text, tokens) {
        return Some(slip);
    }
    let hint = "a behaviour starts with `Behaviour(`, and an arena with `Arena(`";
    skip_trivia(text).is_empty().then(|| Slip::new(0..0, "the file is empty", hint))
}

/// From there on, text is taken for settings and settings for text.
fn lost_quote(text: &str, tokens: &[Token]) -> Option<Slip> {
    let is_wordy = |token: &Token| matches!(token.kind, TokenKind::Word | TokenKind::Number);
    let is_quoted = |token: &Token| {
        matches!(token.kind, TokenKind::Text | TokenKind::BrokenText) && text[token.bytes.clone()].starts_with('"')
    };
    let pair = tokens
        .windows(2)
        .find(|pair| is_quoted(&pair[0]) && is_wordy(&pair[1]) || is_wordy(&pair[0]) && is_quoted(&pair[1]))?;
    let at = pair[0].bytes.start;
    let line = text[text[..at].rfind('\n').map_or(0, |end| end + 1)..].lines().next()?;
    let hint = "each name and formula has a \" at both ends";
    (line.matches('"').count() % 2 == 1)
        .then(|| Slip::new(pair[0].bytes.clone(), "a quote is missing on this line", hint))
}

/// What is wrong with a token wherever it stands.
pub(super) fn of_token(text: &str, token: &Token) -> Option<Slip> {
    let written = &text[token.bytes.clone()];
    let place = |(at, character): (usize, char)| token.bytes.start + at..token.bytes.start + at + character.len_utf8();
    let first = written.char_indices().next()?;
    let (at, message, hint) = match token.kind {
        TokenKind::Space => {
            let odd =
                written.char_indices().find(|&(_, space)| !(space.is_ascii_whitespace() || SPACES.contains(space)))?;
            let message = match odd.1 {
                '\u{3000}' => "this is a full-width space".to_owned(),
                '\u{A0}' | '\u{202F}' => "this is a non-breaking space".to_owned(),
                other => format!("this is an invisible character, U+{:04X}", other as u32),
            };
            (odd, message, "type an ordinary space in its place".to_owned())
        }
        TokenKind::BrokenText if first.1 == '\'' => {
            (first, "text is in single quotes".to_owned(), "use \"double quotes\" around names and formulas".to_owned())
        }
        TokenKind::BrokenText if WRONG_QUOTES.contains(&first.1) || written.ends_with('”') => (
            if first.1 == '"' { written.char_indices().next_back()? } else { first },
            "this is a curly quote".to_owned(),
            "word processors put these in; type a straight \" instead".to_owned(),
        ),
        TokenKind::BrokenText => {
            (first, "this text is never closed".to_owned(), "add the missing \" at its end".to_owned())
        }
        TokenKind::Mark('−' | '–' | '—') => {
            (first, "this is a dash, not a minus sign".to_owned(), "type a plain `-`".to_owned())
        }
        TokenKind::Mark(meant) if meant != first.1 => (
            first,
            format!("this is a full-width `{meant}`"),
            "switch to half-width input, and type it again".to_owned(),
        ),
        _ => return None,
    };
    Some(Slip::new(place(at), message, hint))
}

/// The `s` of `1.5s` or the `%` of `5 %`, if one starts at `at` and ends the value.
pub(super) fn unit(text: &str, at: usize) -> Option<Slip> {
    let is_in_unit = |c: char| c.is_alphabetic() || matches!(c, '%' | '°');
    let after = text[at..].trim_start_matches(is_in_unit);
    let after = after.strip_prefix("/s").unwrap_or(after);
    let unit = &text[at..text.len() - after.len()];
    let hint = match unit {
        "%" => "write a share as a fraction: 5% is 0.05",
        _ => "write the number alone: times are in seconds, and lengths in the game's own units",
    };
    (unit.starts_with(is_in_unit) && skip_trivia(after).starts_with([',', ')', ']', '}']))
        .then(|| Slip::new(at..at + unit.len(), format!("numbers take no units, such as {}", quoted(unit)), hint))
}

pub(crate) fn decimal_comma(bytes: Range<usize>) -> Slip {
    Slip::new(bytes, "a number has a decimal comma", "write a point instead, as in 1.5")
}
