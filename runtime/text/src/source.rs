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

    /// The byte at a line and a column in characters, both counted from 1.
    pub(crate) fn offset_of(&self, line: usize, column: usize) -> usize {
        let start = self.line_starts.get(line.saturating_sub(1)).copied().unwrap_or(self.text.len());
        let within = self.text[start..].char_indices().nth(column.saturating_sub(1));
        within.map_or(self.text.len(), |(at, _)| start + at)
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

    /// The whole line on which the span starts, without its line end.
    pub fn line(&self) -> &str {
        let start = self.file.line_starts[self.line_index()];
        self.file.text[start..].lines().next().unwrap_or("")
    }

    /// Where `bytes` of a string's value stand in the file, given the span of its literal. A span
    /// that is no literal is taken as the value itself.
    pub fn inside_string(&self, bytes: Range<usize>) -> Span {
        let literal = self.text();
        let is_literal = |&quote: &usize| literal[..quote].trim_start_matches('r').bytes().all(|byte| byte == b'#');
        let Some(quote) = literal.find('"').filter(is_literal) else {
            return Span::new(&self.file, self.bytes.start + bytes.start..self.bytes.start + bytes.end);
        };
        let body = &literal[quote + 1..];
        let is_raw = quote > 0;
        let locate = |offset: usize| {
            let written = if is_raw { offset } else { written_length(body, offset) };
            self.bytes.start + quote + 1 + written
        };
        Span::new(&self.file, locate(bytes.start)..locate(bytes.end))
    }

    fn line_index(&self) -> usize {
        self.file.line_starts.partition_point(|&start| start <= self.bytes.start) - 1
    }
}

/// How many bytes of a string literal's `body` spell the first `value_length` bytes of its value.
fn written_length(body: &str, value_length: usize) -> usize {
    let (mut written, mut value) = (0, 0);
    while value < value_length && written < body.len() {
        let rest = &body.as_bytes()[written..];
        let (spelling, meaning) = match rest {
            [b'\\', b'x', ..] => (4, 1),
            [b'\\', b'u', ..] => {
                let close = rest.iter().position(|&byte| byte == b'}').unwrap_or(1);
                let digits = body.get(written + 3..written + close).unwrap_or("");
                let character = u32::from_str_radix(digits, 16).ok().and_then(char::from_u32);
                (close + 1, character.map_or(1, char::len_utf8))
            }
            [b'\\', ..] => (2, 1),
            _ => (1, 1),
        };
        written += spelling;
        value += meaning;
    }
    written
}

impl std::fmt::Debug for Span {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", self.place())
    }
}
