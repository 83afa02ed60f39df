//! The protocol's addresses and positions, and Tropism's paths and bytes.

use std::ops::Range;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use tropism_text::normalise_path;

use crate::documents::syntax::Splice;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b':');

/// `None` unless it is a file's. A drive gets a capital letter, since clients differ.
pub fn path_of(uri: &str) -> Option<String> {
    let rest = uri.get(..5).filter(|scheme| scheme.eq_ignore_ascii_case("file:")).and(uri.get(5..))?;
    let rest =
        rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).filter(|it| it.starts_with('/')).unwrap_or(rest);
    let path = percent_decode_str(rest).decode_utf8().ok()?;
    Some(normalise_path(&match path.as_bytes() {
        [b'/', drive, b':', ..] if drive.is_ascii_alphabetic() => path[1..2].to_ascii_uppercase() + &path[2..],
        _ => path.into_owned(),
    }))
}

pub fn uri_of(path: &str) -> String {
    let start = match path.as_bytes() {
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    format!("{start}{}", utf8_percent_encode(path, ESCAPED))
}

/// Both count from 0, and `character` is in UTF-16 units.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub character: u32,
}

pub struct Lines<'t> {
    text: &'t str,
    starts: Vec<usize>,
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str) -> Self {
        let ends = text.match_indices(['\n', '\r']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
        Self { text, starts: [0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect() }
    }

    /// Without its line end. One past the last is empty.
    pub fn line(&self, line: u32) -> Range<usize> {
        let start = |line: usize| self.starts.get(line).copied().unwrap_or(self.text.len());
        let first = start(line as usize);
        first..first + self.text[first..start(line as usize + 1)].trim_end_matches(['\r', '\n']).len()
    }

    /// A position past the end of its line is that end.
    pub fn byte(&self, Position { line, character }: Position) -> usize {
        let (line, mut units) = (self.line(line), 0);
        let is_past = |&(_, it): &(usize, char)| {
            units += it.len_utf16();
            units > character as usize
        };
        self.text[line.clone()].char_indices().find(is_past).map_or(line.end, |(at, _)| line.start + at)
    }

    pub fn position(&self, byte: usize) -> Position {
        let byte = self.text.floor_char_boundary(byte);
        let line = self.starts.partition_point(|&start| start <= byte) - 1;
        Position { line: line as u32, character: self.text[self.starts[line]..byte].encode_utf16().count() as u32 }
    }

    /// The same, given that of an earlier byte, so that a long line is not counted again for each of its words.
    pub fn position_after(&self, (earlier, known): (usize, Position), byte: usize) -> Position {
        match self.text.get(earlier..byte).filter(|between| !between.contains(['\r', '\n'])) {
            Some(between) => Position { character: known.character + between.encode_utf16().count() as u32, ..known },
            None => self.position(byte),
        }
    }

    pub fn range(&self, bytes: Range<usize>) -> Json {
        json!({ "start": self.position(bytes.start), "end": self.position(bytes.end) })
    }

    pub fn edit(&self, Splice { bytes, text }: Splice) -> Json {
        json!({ "range": self.range(bytes), "newText": text })
    }

    /// Those that make it into `new`, leaving the lines that are the same alone, and with them the caret.
    pub fn edits(&self, new: &str) -> Vec<Json> {
        let (old, mut edits) = (self.text, Vec::<Splice>::new());
        let starts = Vec::from_iter([0].into_iter().chain(old.match_indices('\n').map(|(at, _)| at + 1)));
        for hunk in diffy::DiffOptions::new().set_context_len(0).create_patch(old, new).hunks() {
            let (start, mut text, mut length) =
                (starts[hunk.old_range().start() - usize::from(!hunk.old_range().is_empty())], String::new(), 0);
            for line in hunk.lines() {
                match line {
                    diffy::Line::Insert(line) => text.push_str(line),
                    diffy::Line::Delete(line) => length += line.len(),
                    diffy::Line::Context(line) => (text, length) = (text + line, length + line.len()),
                }
            }
            edits.push(Splice::new(start..start + length, text));
        }
        edits.into_iter().map(|splice| self.edit(splice)).collect()
    }
}

#[test]
fn addresses_and_paths_agree() {
    for (uri, path) in [
        ("file:///home/a%20b/%E7%8B%BC%23.ron", "/home/a b/狼#.ron"),
        ("file:///C:/My%20Game/bot.ron", "C:/My Game/bot.ron"),
        ("file://server/share/bot.ron", "//server/share/bot.ron"),
    ] {
        assert_eq!((path_of(uri).as_deref(), &*uri_of(path)), (Some(path), uri));
    }
    for (uri, path) in
        [("file:///c%3A/a.ron", "C:/a.ron"), ("file:/a/狼.ron", "/a/狼.ron"), ("file://localhost/a.ron", "/a.ron")]
    {
        assert_eq!(path_of(uri).as_deref(), Some(path));
    }
    assert_eq!(path_of("untitled:Untitled-1"), None);
}
