//! What each stretch of a text is, for colouring it.

use std::collections::BTreeSet;
use std::ops::Range;

use tropism_text::formula::{self, Token as Word};
use tropism_text::schema::Shape;
use tropism_text::{TokenKind, Tree};

use crate::FileKind;
use crate::walk::walk;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Comment,
    /// The name of an entry.
    Label,
    Text,
    Number,
    /// A stock term, or a function.
    Call,
    Keyword,
    /// Punctuation, and the names of settings.
    Plain,
}

/// In order, and without gaps but for white space. The text may be broken, or only a piece of a file.
pub fn highlight(text: &str) -> Vec<(Range<usize>, Style)> {
    let (tree, mut names) = (Tree::of("", text), BTreeSet::new());
    if let Some(kind) = FileKind::declared_by(text) {
        walk(&tree.root, kind, &mut |site| {
            if matches!(site.shape, Shape::Text | Shape::File | Shape::Name(..)) {
                names.insert(site.node.span.bytes().start);
            }
        });
    }
    let (mut styles, mut next_is_colon) = (Vec::new(), false);
    for token in tree.tokens.iter().rev().filter(|token| token.kind != TokenKind::Space) {
        let (bytes, written) = (token.bytes.clone(), &text[token.bytes.clone()]);
        let style = match token.kind {
            TokenKind::Comment => Style::Comment,
            TokenKind::Text if next_is_colon => Style::Label,
            TokenKind::Text | TokenKind::BrokenText if !names.contains(&bytes.start) => {
                styles.extend(
                    in_formula(written)
                        .into_iter()
                        .rev()
                        .map(|(at, style)| (bytes.start + at.start..bytes.start + at.end, style)),
                );
                next_is_colon = false;
                continue;
            }
            TokenKind::Text | TokenKind::BrokenText => Style::Text,
            TokenKind::Number => Style::Number,
            TokenKind::Word if !next_is_colon && written.starts_with(char::is_uppercase) => Style::Call,
            TokenKind::Word if !next_is_colon => Style::Keyword,
            _ => Style::Plain,
        };
        next_is_colon = token.kind == TokenKind::Mark(':') || next_is_colon && style == Style::Comment;
        styles.push((bytes, style));
    }
    styles.reverse();
    styles
}

/// With its quotes.
fn in_formula(literal: &str) -> Vec<(Range<usize>, Style)> {
    let start = literal.find('"').map_or(literal.len(), |quote| quote + 1);
    let (words, mut styles) = (formula::tolerant_tokens(&literal[start..]), vec![(0..start, Style::Text)]);
    for (index, (word, bytes)) in words.iter().enumerate() {
        let style = match word {
            Word::Number(_) => Style::Number,
            Word::Name(_) if matches!(words.get(index + 1), Some((Word::Symbol("("), _))) => Style::Call,
            Word::Symbol(symbol) if symbol.starts_with(char::is_alphabetic) => Style::Keyword,
            Word::Symbol(_) => Style::Plain,
            _ => Style::Text,
        };
        styles.push((start + bytes.start..start + bytes.end, style));
    }
    styles.push((start + words.last().map_or(0, |(_, bytes)| bytes.end)..literal.len(), Style::Text));
    styles
}
