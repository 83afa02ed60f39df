//! Splits any text into tokens.

use std::ops::Range;

use super::literals::number_length;
use crate::formula::continues_name;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub bytes: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Space,
    Comment,
    Text,
    /// Text that is never closed, or is in the wrong quotes.
    BrokenText,
    Number,
    Word,
    /// Punctuation, as it was meant: a full-width comma is `,`.
    Mark(char),
}

pub(super) const WRONG_QUOTES: [char; 8] = ['\'', '“', '”', '„', '‘', '’', '«', '»'];

pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let (mut at, mut has_lost_raw_text) = (0, false);
    std::iter::from_fn(move || {
        let (kind, length) = measure(&text[at..], text[..at].ends_with(continues_name), &mut has_lost_raw_text)?;
        at += length;
        Some(Token { kind, bytes: at - length..at })
    })
}

/// Skips white space and comments.
pub fn skip_trivia(text: &str) -> &str {
    let first = tokens(text).find(|token| !matches!(token.kind, TokenKind::Space | TokenKind::Comment));
    &text[first.map_or(text.len(), |token| token.bytes.start)..]
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200B}'..='\u{200F}' | '\u{FEFF}')
}

fn measure(rest: &str, follows_word: bool, has_lost_raw_text: &mut bool) -> Option<(TokenKind, usize)> {
    let first = rest.chars().next()?;
    let run =
        |from: usize, is_part: fn(char) -> bool| rest[from..].find(|c| !is_part(c)).map_or(rest.len(), |at| from + at);
    let quote = if first == 'r' { run(1, |c| c == '#') } else { 0 };
    Some(match first {
        '/' if rest.starts_with("//") => (TokenKind::Comment, run(0, |c| c != '\n')),
        '/' if rest.starts_with("/*") => (TokenKind::Comment, block_comment_length(rest).unwrap_or(rest.len())),
        '"' => text(rest),
        'r' if rest[quote..].starts_with('"') => {
            let closer = format!("\"{}", &rest[1..quote]);
            // Searching to the end again for each of them would take quadratic time.
            let end = if *has_lost_raw_text { None } else { rest[quote + 1..].find(&closer) };
            *has_lost_raw_text = end.is_none();
            end.map_or((TokenKind::BrokenText, quote + 1), |end| (TokenKind::Text, quote + 1 + end + closer.len()))
        }
        'r' if quote == 2 && rest[2..].starts_with(continues_name) => (TokenKind::Word, run(2, continues_name)),
        _ if is_space(first) => (TokenKind::Space, run(0, is_space)),
        _ if WRONG_QUOTES.contains(&first) && !follows_word => (TokenKind::BrokenText, wrongly_quoted(rest, first)),
        _ => match (number_length(rest), first) {
            (Some(length), _) => (TokenKind::Number, length),
            _ if continues_name(first) => (TokenKind::Word, run(0, continues_name)),
            (_, '！'..='～') => (TokenKind::Mark(char::from((first as u32 - 0xFEE0) as u8)), first.len_utf8()),
            (_, '、') => (TokenKind::Mark(','), first.len_utf8()),
            _ => (TokenKind::Mark(first), first.len_utf8()),
        },
    })
}

/// `None` if it is never closed. Comments nest.
pub(super) fn block_comment_length(text: &str) -> Option<usize> {
    let (mut at, mut open) = (2, 1);
    while open > 0 {
        (at, open) = match text.as_bytes().get(at..)? {
            [b'/', b'*', ..] => (at + 2, open + 1),
            [b'*', b'/', ..] => (at + 2, open - 1),
            _ => (at + 1, open),
        };
    }
    Some(at)
}

fn text(rest: &str) -> (TokenKind, usize) {
    let mut is_escaped = false;
    let closes = |&(_, byte): &(usize, u8)| {
        let is_end = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    };
    let end = rest.bytes().enumerate().skip(1).find(closes).map(|(at, _)| at + 1);
    let written = &rest[..end.unwrap_or(rest.len())];
    // If it runs straight into something, what seemed to close it opens the next text.
    let after = &rest[written.len()..];
    let runs_on = after.starts_with(|c: char| !is_space(c) && !",:;=)]}/，：）".contains(c));
    let line = &written[..written.find(['\r', '\n']).unwrap_or(written.len())];
    match line.find('”') {
        Some(curly) if end.is_none() || runs_on => (TokenKind::BrokenText, curly + '”'.len_utf8()),
        _ if end.is_none() || runs_on && line.len() < written.len() => (TokenKind::BrokenText, unclosed_length(line)),
        _ => (TokenKind::Text, written.len()),
    }
}

/// Leaves out the comma and the brackets that end the line, which belong to the file.
fn unclosed_length(line: &str) -> usize {
    let mut depth = 0;
    let end = line.find(|character| {
        depth += i32::from("([{".contains(character)) - i32::from(")]}".contains(character));
        depth < 0 || depth == 0 && character == ','
    });
    line[..end.unwrap_or(line.len())].len()
}

fn wrongly_quoted(rest: &str, first: char) -> usize {
    let closers: &[char] =
        if matches!(first, '\'' | '‘' | '’') { &['\'', '’', '‘'] } else { &['"', '”', '“', '»', '«'] };
    let end = rest.char_indices().skip(1).take(300).find(|(_, c)| *c == '\n' || closers.contains(c));
    end.filter(|&(_, c)| c != '\n').map_or(first.len_utf8(), |(at, c)| at + c.len_utf8())
}
