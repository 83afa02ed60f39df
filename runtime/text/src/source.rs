use std::ops::Range;
use std::sync::Arc;

use crate::Place;

/// The text of one file.
#[derive(Debug, PartialEq, Eq)]
pub struct SourceFile {
    path: String,
    text: String,
    line_starts: Vec<usize>,
}

impl SourceFile {
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        let mut text: String = text.into();
        // With the line ends of an old Mac, a `//` comment would swallow the rest of the file.
        if !text.contains('\n') {
            text = text.replace('\r', "\n");
        }
        let after_newlines = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(after_newlines).collect();
        Arc::new(Self { path: path.into(), text, line_starts })
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

/// A stretch of a file.
#[derive(Clone)]
pub struct Span {
    file: Arc<SourceFile>,
    bytes: Range<usize>,
}

impl Span {
    /// Clamps `bytes` to the file and to whole characters.
    pub fn new(file: &Arc<SourceFile>, bytes: Range<usize>) -> Self {
        let start = file.text.floor_char_boundary(bytes.start);
        let end = file.text.ceil_char_boundary(bytes.end.max(start).min(file.text.len()));
        Self { file: file.clone(), bytes: start..end }
    }

    pub fn file(&self) -> &Arc<SourceFile> {
        &self.file
    }

    pub fn bytes(&self) -> Range<usize> {
        self.bytes.clone()
    }

    pub fn text(&self) -> &str {
        &self.file.text[self.bytes()]
    }

    pub fn place(&self) -> Place {
        let line = self.line_index();
        let before = &self.file.text[self.file.line_starts[line]..self.bytes.start];
        Place { file: self.file.path.clone(), line: line as u32 + 1, column: before.chars().count() as u32 + 1 }
    }

    /// Counted from 1.
    pub(crate) fn line_number(&self) -> usize {
        self.line_index() + 1
    }

    /// The whole line on which the span starts, without its line end.
    pub fn line(&self) -> &str {
        let start = self.file.line_starts[self.line_index()];
        self.file.text[start..].lines().next().unwrap_or("")
    }

    /// Whether a comment that starts with `meant` ends its line, or is just above it.
    pub fn is_meant(&self) -> bool {
        const MAX_COMMENT_LINES: usize = 20;
        let is_mark = |comment: &str| {
            comment
                .split(|c: char| !c.is_alphabetic())
                .find(|word| !word.is_empty())
                .is_some_and(|word| word.eq_ignore_ascii_case("meant"))
        };
        let (line, start) = (self.line(), self.file.line_starts[self.line_index()]);
        let above = self.file.text[..start].lines().rev().take(MAX_COMMENT_LINES);
        above.map(str::trim_start).take_while(|line| line.starts_with("//")).any(is_mark)
            || crate::tokens(line).any(|token| token.kind == crate::TokenKind::Comment && is_mark(&line[token.bytes]))
    }

    /// Where `bytes` of a string's value stand in the file, given the span of its literal. A span
    /// that is no literal is taken as the value itself.
    pub fn inside_string(&self, bytes: Range<usize>) -> Span {
        Literal::new(self).span(bytes)
    }

    /// Without the quotes at its ends, if it has them.
    pub fn inside_quotes(&self) -> Span {
        let Range { start, end } = self.bytes;
        match self.text().as_bytes() {
            [first @ (b'"' | b'\''), .., last] if first == last => Span::new(&self.file, start + 1..end - 1),
            _ => self.clone(),
        }
    }

    fn line_index(&self) -> usize {
        self.file.line_starts.partition_point(|&start| start <= self.bytes.start) - 1
    }
}

/// A string as it is written, for placing many pieces of its value without reading it again for each.
pub struct Literal {
    file: Arc<SourceFile>,
    /// At the start and after each escape: the offset in the value, and that in the file.
    marks: Vec<(usize, usize)>,
}

impl Literal {
    pub fn new(span: &Span) -> Self {
        let text = span.text();
        let literal =
            text.strip_prefix("Some").map_or(text, |rest| rest.trim_start().trim_start_matches('(').trim_start());
        let quote = text.len() - literal.trim_start_matches('r').trim_start_matches('#').len();
        let (mut value, mut written) = (0, if text[quote..].starts_with('"') { quote + 1 } else { 0 });
        let mut marks = vec![(value, span.bytes.start + written)];
        while let Some(plain) =
            text.get(written..).filter(|_| literal.starts_with('"')).and_then(|rest| rest.find('\\'))
        {
            let mut meaning = Vec::new();
            let spelling = crate::syntax::escape(&text[written + plain..], &mut meaning).unwrap_or(1);
            (value, written) = (value + plain + meaning.len(), written + plain + spelling);
            marks.push((value, span.bytes.start + written));
        }
        Self { file: span.file.clone(), marks }
    }

    /// Where these bytes of the value stand in the file.
    pub fn span(&self, bytes: Range<usize>) -> Span {
        let locate = |offset: usize| {
            let (value, written) = self.marks[self.marks.partition_point(|&(value, _)| value <= offset) - 1];
            written + offset - value
        };
        Span::new(&self.file, locate(bytes.start)..locate(bytes.end))
    }
}

impl std::fmt::Debug for Span {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", self.place())
    }
}
