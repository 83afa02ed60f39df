//! Tokens to a tree. After a slip it carries on as the writer probably meant.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::TokenKind::{self, BrokenText, Comment, Mark, Number, Space, Text, Word};
use super::brackets::{Balance, closer};
use super::tokens::WRONG_QUOTES;
use super::{Token, TreeState, literals, slips};
use crate::formula::SyntaxError as Slip;
use crate::{Entry, Node, NodeKind, Report, SourceFile, Span, quoted};

const MAX_DEPTH: usize = 48;
const EXTENSIONS: [&str; 4] = ["unwrap_newtypes", "implicit_some", "unwrap_variant_newtypes", "explicit_struct_names"];

pub(super) fn parse(file: &Arc<SourceFile>, all: &[Token], report: &Report) -> (Node, TreeState) {
    let text = file.text();
    let mut parser = Parser {
        file,
        report,
        tokens: Vec::new(),
        next: 0,
        depth: 0,
        balance: Balance::of(&[]),
        state: TreeState::Sound,
        last_slip: None,
    };
    slips::of_file(text, all).into_iter().for_each(|slip| parser.wreck(slip));
    let mut skipped_to = 0;
    for token in all {
        let Range { start, end } = token.bytes;
        if start < skipped_to {
            continue;
        }
        // Neither `#![enable(…)]` nor a colour that has lost its quotes.
        if token.kind == Mark('#')
            && !super::skip_trivia(&text[end..]).starts_with('!')
            && parser.before(0) != Some(Mark(':'))
        {
            parser.slip(Slip::new(start..end, "`#` does not start a comment", "write `//` in its place"));
            skipped_to = text[start..].find('\n').map_or(text.len(), |length| start + length);
            continue;
        }
        slips::of_token(text, token).into_iter().for_each(|slip| parser.slip(slip));
        if !matches!(token.kind, Space | Comment | Mark('−' | '–' | '—')) {
            parser.tokens.push(token);
            parser.next += 1;
        }
    }
    (parser.next, parser.balance) = (0, Balance::of(&parser.tokens));
    parser.header();
    let root = parser.value();
    if parser.peek(0).is_some() {
        let hint = "remove it, or look for a `)` that came too early";
        parser.wreck(Slip::new(parser.here(), "there is more text after the closing bracket", hint));
    }
    (root, parser.state)
}

struct Parser<'a> {
    file: &'a Arc<SourceFile>,
    report: &'a Report,
    /// Without white space and comments.
    tokens: Vec<&'a Token>,
    next: usize,
    depth: usize,
    balance: Balance,
    state: TreeState,
    /// Where the last one was, so that one place gets one message.
    last_slip: Option<usize>,
}

/// What stands between two commas.
struct Item {
    key: Option<Node>,
    value: Node,
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> Option<TokenKind> {
        self.tokens.get(self.next + ahead).map(|token| token.kind)
    }

    fn before(&self, further: usize) -> Option<TokenKind> {
        Some(self.tokens[self.next.checked_sub(further + 1)?].kind)
    }

    fn here(&self) -> Range<usize> {
        let end = self.file.text().len();
        self.tokens.get(self.next).map_or(end..end, |token| token.bytes.clone())
    }

    fn written(&self) -> &'a str {
        &self.file.text()[self.here()]
    }

    fn found(&self) -> String {
        if self.peek(0).is_some() { quoted(self.written()) } else { "the end of the file".to_owned() }
    }

    fn last_end(&self) -> usize {
        self.next.checked_sub(1).map_or(0, |last| self.tokens[last].bytes.end)
    }

    fn eat(&mut self, mark: char) -> bool {
        let is_there = self.peek(0) == Some(Mark(mark));
        self.next += usize::from(is_there);
        is_there
    }

    fn slip(&mut self, slip: Slip) {
        if self.state < TreeState::Wrecked && self.last_slip.replace(slip.bytes.start) != Some(slip.bytes.start) {
            self.report.error(&Span::new(self.file, slip.bytes), slip.message, slip.hint);
        }
        self.state = self.state.max(TreeState::Mended);
    }

    fn wreck(&mut self, slip: Slip) {
        self.slip(slip);
        self.state = TreeState::Wrecked;
    }

    /// RON's `#![…]` lines change nothing here, as the tree is untyped.
    fn header(&mut self) {
        while self.eat('#') {
            if !self.attribute() {
                let message = format!("RON has no header with {} here", self.found());
                self.wreck(Slip::new(self.here(), message, "remove this `#![…]` line"));
                while self.peek(0).is_some() && !self.eat(']') {
                    self.next += 1;
                }
            }
        }
    }

    /// What follows the `#`. It stops where it goes wrong.
    fn attribute(&mut self) -> bool {
        let word =
            |parser: &mut Self, words: &[&str]| words.contains(&parser.written()).then(|| parser.next += 1).is_some();
        let is_whole = match self.eat('!') && self.eat('[') {
            true if word(self, &["enable"]) => {
                let has_one = self.eat('(') && word(self, &EXTENSIONS);
                while has_one && self.eat(',') && word(self, &EXTENSIONS) {}
                has_one && self.eat(')')
            }
            true => {
                word(self, &["type", "schema"])
                    && self.eat('=')
                    && self.peek(0) == Some(Text)
                    && matches!(self.value().kind, NodeKind::Text(_))
            }
            false => false,
        };
        is_whole && self.eat(']')
    }

    fn value(&mut self) -> Node {
        let (bytes, written, token) = (self.here(), self.written(), self.peek(0));
        let kind = match token {
            Some(Mark('(' | '[' | '{')) => self.group(""),
            Some(Word) => {
                self.next += 1;
                match written.strip_prefix("r#").unwrap_or(written) {
                    "true" | "false" => NodeKind::Bool(written == "true"),
                    name if self.peek(0) == Some(Mark('(')) => self.group(name),
                    name => NodeKind::Struct(name.to_owned(), Vec::new()),
                }
            }
            Some(literal @ (Number | Text | BrokenText)) => {
                self.next += 1;
                self.literal(literal, written, bytes.clone()).unwrap_or(NodeKind::Invalid)
            }
            _ => {
                let hint = "remove it, or write the missing value; comments start with `//`";
                self.slip(Slip::new(bytes.clone(), format!("expected a value, but found {}", self.found()), hint));
                self.skip_to_separator();
                NodeKind::Invalid
            }
        };
        Node { span: Span::new(self.file, bytes.start.min(self.last_end())..self.last_end()), kind }
    }

    fn literal(&mut self, token: TokenKind, written: &str, bytes: Range<usize>) -> Option<NodeKind> {
        let slip = match token {
            Text => match literals::text(written) {
                Ok(text) => return Some(NodeKind::Text(text)),
                Err(at) => Slip::new(
                    bytes.start + at.start..bytes.start + at.end,
                    "a backslash in this text starts no known escape",
                    "write `/` between folders, or `\\\\` for a backslash",
                ),
            },
            Number => match literals::number(written) {
                Some(number) if (number as f32).is_finite() => return Some(NodeKind::Number(number)),
                Some(_) => {
                    let (span, hint) =
                        (Span::new(self.file, bytes), "write an ordinary number, between -3e38 and 3e38");
                    self.report.error(&span, format!("{} is not a finite number", quoted(written)), hint);
                    return None;
                }
                None => Slip::new(bytes, format!("{} is not a number", quoted(written)), "write one like 12 or -0.5"),
            },
            _ => return None,
        };
        self.slip(slip);
        None
    }

    fn skip_to_separator(&mut self) {
        let mut depth = 0_usize;
        while let Some(token) = self.peek(0) {
            match token {
                Mark(',' | ')' | ']' | '}') if depth == 0 => break,
                Word | Text if depth == 0 && self.peek(1) == Some(Mark(':')) => break,
                Mark('(' | '[' | '{') => depth += 1,
                Mark(')' | ']' | '}') => depth -= 1,
                _ => {}
            }
            self.next += 1;
        }
    }

    fn group(&mut self, name: &str) -> NodeKind {
        let (Some(Mark(opener)), start) = (self.peek(0), self.next) else { return NodeKind::Invalid };
        if self.depth == MAX_DEPTH {
            let message = format!("brackets are nested more than {MAX_DEPTH} deep here");
            self.wreck(Slip::new(self.here(), message, "flatten this part, or give its pieces names"));
            self.skip_to_separator();
            return NodeKind::Invalid;
        }
        (self.next, self.depth) = (start + 1, self.depth + 1);
        let mut items = Vec::new();
        while !self.closes(opener, start) {
            items.push(self.item(opener));
        }
        self.depth -= 1;
        match opener {
            '{' => NodeKind::Map(self.entries(items, true)),
            '(' if items.is_empty() || items.iter().any(|item| item.key.is_some()) => {
                NodeKind::Struct(name.to_owned(), self.entries(items, false))
            }
            '(' if name == "Some" && items.len() == 1 => items.remove(0).value.kind,
            '(' => NodeKind::Tuple(name.to_owned(), items.into_iter().map(|item| item.value).collect()),
            _ => NodeKind::List(items.into_iter().map(|item| item.value).collect()),
        }
    }

    /// The white space before the token, if it starts its line.
    fn indent(&self, token: usize) -> Option<usize> {
        let gap =
            token.checked_sub(1).map_or(0, |before| self.tokens[before].bytes.end)..self.tokens.get(token)?.bytes.start;
        let gap = &self.file.text()[gap];
        gap.rfind('\n').map(|line_end| gap.len() - line_end - 1)
    }

    /// Whether the group that opened at the token `start` ends here, with its closer or for want of one.
    fn closes(&mut self, opener: char, start: usize) -> bool {
        loop {
            // The line that opened it is looked for a short way back only, so that one long line stays quick.
            let outer = || (start.saturating_sub(16)..=start).rev().find_map(|token| self.indent(token));
            let indents = self.indent(self.next).and_then(|indent| Some(indent.cmp(&outer()?)));
            let is_own_closer = self.peek(0) == Some(Mark(closer(opener)));
            let has_foreign_key = self.peek(1) == Some(Mark(':'))
                && !matches!((opener, self.peek(0)), ('(', Some(Word)) | ('{', Some(Text | BrokenText)));
            let seems_over = has_foreign_key || indents.is_some_and(|it| it.is_lt() || it.is_eq() && !is_own_closer);
            match self.peek(0) {
                Some(_) if seems_over && self.depth > 1 && self.balance.supply(opener) => break,
                Some(Mark(mark @ (')' | ']' | '}'))) => {
                    let is_early = self.depth == 1 && self.peek(1).is_some();
                    if (is_early || !is_own_closer) && self.balance.drop_spare(mark) {
                        let is_replaced = !is_own_closer && self.balance.supply(opener);
                        let hint = match is_replaced {
                            true => self.still_open(opener, start),
                            false => "remove it".to_owned(),
                        };
                        self.slip(Slip::new(self.here(), format!("this `{mark}` closes nothing"), hint));
                        self.next += 1;
                        if is_replaced {
                            return true;
                        }
                        self.eat(',');
                    } else if is_own_closer {
                        self.next += 1;
                        return true;
                    } else {
                        self.balance.supply(opener);
                        break;
                    }
                }
                Some(_) => return false,
                None => break,
            }
        }
        let (bytes, hint) = (self.tokens[start].bytes.clone(), format!("add the missing `{}`", closer(opener)));
        self.slip(Slip::new(bytes, format!("this `{opener}` is never closed"), hint));
        true
    }

    fn still_open(&self, opener: char, start: usize) -> String {
        let line = Span::new(self.file, self.tokens[start].bytes.clone()).line_number();
        format!("the `{opener}` on line {line} is still open, and closes with `{}`", closer(opener))
    }

    fn item(&mut self, opener: char) -> Item {
        let mut item = Item { key: None, value: self.value() };
        let is_equals = self.peek(0) == Some(Mark('=')) && self.peek(1) != Some(Mark('='));
        if is_equals || self.peek(0) == Some(Mark(':')) {
            if is_equals || opener == '[' {
                let hint = "write `name: value` inside ( ), and `\"name\": value` inside { }";
                self.slip(Slip::new(self.here(), format!("{} is not expected here", self.found()), hint));
            }
            self.next += 1;
            let is_next_key = self.peek(1) == Some(Mark(':')) && self.indent(self.next).is_some();
            let value = if is_next_key { self.missing_value() } else { self.value() };
            item = Item { key: Some(item.value), value };
        }
        self.separator(&mut item);
        item
    }

    fn missing_value(&mut self) -> Node {
        let end = self.last_end();
        self.slip(Slip::new(end - 1..end, "there is no value after this", "write one, and a comma"));
        Node { span: Span::new(self.file, end..end), kind: NodeKind::Invalid }
    }

    fn separator(&mut self, item: &mut Item) {
        let (here, follows_number) = (self.here(), self.before(0) == Some(Number));
        let is_at_key = self.peek(1) == Some(Mark(':'));
        // An inner group that was never closed has taken the comma, and broken text may hold it.
        let is_excused = matches!(self.before(0), Some(Mark(',' | ':') | BrokenText));
        let unit = follows_number.then(|| slips::unit(self.file.text(), here.start)).flatten();
        let slip = match (self.peek(0), unit) {
            (None | Some(Mark(')' | ']' | '}')), _) => return,
            (Some(Mark(',')), _) => {
                let touches = self.last_end() == here.start
                    && self.file.text()[here.end..].starts_with(|c: char| c.is_ascii_digit());
                self.next += 1;
                if !(follows_number && touches && item.key.is_some()) {
                    return;
                }
                slips::decimal_comma(here)
            }
            _ if is_excused => return,
            (_, Some(unit)) => unit,
            _ if !is_at_key
                && self
                    .written()
                    .starts_with(['*', '/', '+', '-', '<', '>', '.', '=', '%', '^', '!', '&', '|', '?'])
                || matches!(self.written(), "and" | "or") =>
            {
                Slip::new(
                    here,
                    format!("{} is outside a formula", self.found()),
                    "put the whole formula in \"double quotes\"",
                )
            }
            _ if item.key.is_none()
                && !is_at_key
                && self.before(0) == Some(Word)
                && !item.value.name().starts_with(char::is_uppercase)
                && self.indent(self.next).is_none() =>
            {
                self.slip(Slip::new(
                    here,
                    format!("expected `:` after the name, but found {}", self.found()),
                    "write `name: value`",
                ));
                let value = self.value();
                item.key = Some(std::mem::replace(&mut item.value, value));
                self.eat(',');
                return;
            }
            (Some(Mark(';')), _) => {
                self.slip(Slip::new(here, "values are separated by a comma, and not by `;`", "write `,` in its place"));
                self.next += 1;
                return;
            }
            _ => {
                let message = format!("a comma is missing before {}", self.found());
                self.slip(Slip::new(here, message, "put `,` after the value before this"));
                return;
            }
        };
        self.slip(slip);
        self.skip_to_separator();
        item.value = Node {
            span: Span::new(self.file, item.value.span.bytes().start..self.last_end()),
            kind: NodeKind::Invalid,
        };
        self.eat(',');
    }

    /// An entry with a faulty name is reported but kept, so that its uses are not reported too.
    fn entries(&mut self, items: Vec<Item>, is_map: bool) -> Vec<Entry> {
        let (mut entries, mut firsts) = (Vec::<Entry>::new(), FxHashMap::<String, usize>::default());
        for Item { key, value } in items {
            let (key, value) = match key {
                Some(key) => (key, value),
                None => {
                    if !matches!(value.kind, NodeKind::Invalid) {
                        let example = if is_map { "write `\"name\": value`" } else { "write `name: value`" };
                        self.slip(Slip::new(
                            value.name_span().bytes(),
                            "this needs a name, a `:` and a value",
                            example,
                        ));
                    }
                    (value.clone(), Node { kind: NodeKind::Invalid, ..value })
                }
            };
            let Some(name) = self.name(&key, is_map) else { continue };
            if let Some(first) = firsts.get(&name).map(|&place| &entries[place].name_span) {
                let hint = format!("the first is on line {}; rename or remove one", first.line_number());
                self.report.error(&key.span, format!("duplicate key: {} is written twice", quoted(&name)), hint);
                continue;
            }
            firsts.insert(name.clone(), entries.len());
            entries.push(Entry { name, name_span: key.span, value });
        }
        entries
    }

    fn name(&mut self, key: &Node, is_map: bool) -> Option<String> {
        let is_word = !key.name().is_empty() && !key.span.text().ends_with(')');
        let written = match &key.kind {
            NodeKind::Invalid => {
                key.span.text().strip_prefix(WRONG_QUOTES)?.trim_end_matches(WRONG_QUOTES).trim_end_matches('"')
            }
            NodeKind::Text(_) if is_map => key.label(self.report)?,
            _ if is_map && self.state == TreeState::Wrecked => is_word.then(|| key.name())?,
            _ if is_map => key.text(self.report).or(is_word.then(|| key.name()))?,
            _ if is_word => key.name(),
            other => {
                let message = format!("expected the name of a setting, but found {}", quoted(key.span.text()));
                self.slip(Slip::new(key.span.bytes(), message, "inside ( ), names have no quotes: `weight: 2`"));
                if let NodeKind::Text(text) = other { text } else { return None }
            }
        };
        Some(written.to_owned())
    }
}
