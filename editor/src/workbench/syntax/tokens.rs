//! Reads text that may not parse, for colouring, completing and renaming.

use std::ops::Range;

use tropism_text::{formula, skip_trivia};

/// Settings whose text is a name or prose, not a formula.
const PLAIN_SETTINGS: [&str; 11] =
    ["doc", "extends", "tag", "event", "list", "like", "then", "during", "interrupts", "without", "claim"];
/// Sources whose first argument is a tag or an event.
const PLAIN_SOURCES: [&str; 3] = ["Near", "Heard", "Supplied"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Comment,
    /// `"name":`
    Label,
    /// `name:`
    Setting,
    Text,
    Number,
    Word,
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub start: usize,
    pub text: &'a str,
}

/// A bracket that is open.
#[derive(Clone, Copy, Debug)]
pub struct Level<'a> {
    pub bracket: char,
    /// The word before it, if any.
    pub head: &'a str,
    /// The setting or name whose value is being read.
    pub key: Option<&'a str>,
    pub commas: usize,
}

impl<'a> Token<'a> {
    pub fn bytes(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// What is between the quotes, and where that starts.
    pub fn inside(&self) -> (usize, &'a str) {
        let Some(quote) = self.text.find('"') else { return (self.start, self.text) };
        let rest = &self.text[quote + 1..];
        (self.start + quote + 1, rest.trim_end_matches('#').strip_suffix('"').unwrap_or(rest))
    }
}

impl<'a> Level<'a> {
    /// The setting that is being given a value, or a list of values.
    pub fn setting(levels: &[Self]) -> Option<&'a str> {
        levels.iter().rfind(|level| level.bracket != '[').filter(|level| level.bracket == '(')?.key
    }

    /// The settings and names that lead here.
    pub fn keys(levels: &[Self]) -> Vec<&'a str> {
        levels.iter().filter_map(|level| level.key).collect()
    }

    /// Whether text here is a formula, if the file is a behaviour.
    pub fn takes_formula(levels: &[Self]) -> bool {
        match Self::setting(levels) {
            Some(setting) => !PLAIN_SETTINGS.contains(&setting),
            None => !levels.last().is_some_and(|level| level.commas == 0 && PLAIN_SOURCES.contains(&level.head)),
        }
    }
}

/// Visits everything but white space, with the brackets that are open there. A label or a setting
/// is already the key of the last of them.
pub fn scan<'a>(text: &'a str, mut visit: impl FnMut(Token<'a>, &[Level<'a>])) {
    let (mut levels, mut head) = (Vec::<Level<'a>>::new(), "");
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let (mut kind, length) = measure(rest, first);
        let (start, (written, after)) = (text.len() - rest.len(), rest.split_at(length));
        if matches!(kind, TokenKind::Text | TokenKind::Word) && skip_trivia(after).starts_with(':') {
            kind = if kind == TokenKind::Text { TokenKind::Label } else { TokenKind::Setting };
        }
        let token = Token { kind, start, text: written };
        match (kind, first, levels.last_mut()) {
            (TokenKind::Label | TokenKind::Setting, _, Some(level)) => level.key = Some(token.inside().1),
            (TokenKind::Mark, ',', Some(level)) => (level.key, level.commas) = (None, level.commas + 1),
            (TokenKind::Mark, '(' | '[' | '{', _) => levels.push(Level { bracket: first, head, key: None, commas: 0 }),
            (TokenKind::Mark, ')' | ']' | '}', _) => _ = levels.pop(),
            _ => {}
        }
        visit(token, &levels);
        if kind != TokenKind::Comment {
            head = if kind == TokenKind::Word { written } else { "" };
        }
        rest = after.trim_start();
    }
}

fn measure(rest: &str, first: char) -> (TokenKind, usize) {
    let run = |is_part: fn(char) -> bool| rest.find(|c| !is_part(c)).unwrap_or(rest.len());
    let hashes = rest.strip_prefix('r').map(|raw| raw.bytes().take_while(|&byte| byte == b'#').count());
    if let Some(hashes) = hashes.filter(|hashes| rest[1 + hashes..].starts_with('"')) {
        let (body, closer) = (hashes + 2, format!("\"{}", "#".repeat(hashes)));
        return (TokenKind::Text, rest[body..].find(&closer).map_or(rest.len(), |end| body + end + closer.len()));
    }
    match first {
        '/' if rest.starts_with("//") => (TokenKind::Comment, run(|c| c != '\n')),
        '/' if rest.starts_with("/*") => (TokenKind::Comment, block_comment_length(rest)),
        '"' => (TokenKind::Text, tropism_text::string_length(rest).unwrap_or(rest.len())),
        '0'..='9' | '.' | '-' => (TokenKind::Number, run(|c| c.is_ascii_alphanumeric() || "._-".contains(c))),
        _ if formula::continues_name(first) => (TokenKind::Word, run(formula::continues_name)),
        _ => (TokenKind::Mark, first.len_utf8()),
    }
}

fn block_comment_length(text: &str) -> usize {
    let (mut at, mut open) = (2, 1);
    while open > 0 && at < text.len() {
        (at, open) = match text.as_bytes()[at..] {
            [b'/', b'*', ..] => (at + 2, open + 1),
            [b'*', b'/', ..] => (at + 2, open - 1),
            _ => (at + 1, open),
        };
    }
    at
}

/// The tokens of a formula as it is written between its quotes, passing over escapes and mistakes.
pub fn formula_tokens(source: &str) -> Vec<(formula::Token<'_>, Range<usize>)> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while at < source.len() {
        let rest = &source[at..];
        let (good, skipped) = match formula::tokenise(rest) {
            Ok(good) => (good, rest.len()),
            Err(error) => {
                let escaped = usize::from(rest[error.bytes.start..].starts_with('\\'));
                (formula::tokenise(&rest[..error.bytes.start]).unwrap_or_default(), error.bytes.end + escaped)
            }
        };
        let good = good.into_iter().filter(|(token, _)| *token != formula::Token::End);
        tokens.extend(good.map(|(token, bytes)| (token, at + bytes.start..at + bytes.end)));
        at += rest.ceil_char_boundary(skipped.min(rest.len()));
    }
    tokens
}
