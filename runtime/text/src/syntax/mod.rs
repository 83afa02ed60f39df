//! One reading of RON text, which never fails: a broken file has a tree too.

mod brackets;
mod literals;
mod parser;
mod slips;
mod tokens;

use std::sync::Arc;

pub(crate) use literals::escape;
pub use tokens::{Token, TokenKind, skip_trivia, tokens};

use crate::{Node, Report, SourceFile};

/// A file as it is written.
#[derive(Debug)]
pub struct Tree {
    pub root: Node,
    /// In order, they cover every byte.
    pub tokens: Vec<Token>,
    pub state: TreeState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TreeState {
    /// It is valid RON.
    Sound,
    /// It has slips, and is read as it was probably meant.
    Mended,
    /// So much is lost or doubled that further complaints would mislead.
    Wrecked,
}

impl Tree {
    pub fn parse(file: &Arc<SourceFile>, report: &Report) -> Self {
        let tokens: Vec<Token> = tokens(file.text()).collect();
        let (root, state) = parser::parse(file, &tokens, report);
        Self { root, tokens, state }
    }

    /// For text whose mistakes are reported elsewhere.
    pub fn of(path: &str, text: &str) -> Self {
        Self::parse(&SourceFile::new(path, text), &Report::default())
    }

    pub fn file(&self) -> &Arc<SourceFile> {
        self.root.span.file()
    }
}
