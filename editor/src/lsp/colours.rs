//! Semantic tokens: the text's styles, with each name coloured by what it refers to.

use std::collections::BTreeMap;

use tropism_documents::{Index, Reading, Role, Space, Style, highlight};
use tropism_text::formula;

use super::places::{Lines, Position};

pub const KINDS: [&str; 12] = [
    "comment",
    "string",
    "number",
    "keyword",
    "operator",
    "property",
    "type",
    "function",
    "variable",
    "parameter",
    "enumMember",
    "event",
];

fn kind_of(space: Space) -> &'static str {
    match space {
        Space::Param | Space::Global => "parameter",
        Space::Curve | Space::Function | Space::Field | Space::Layer => "function",
        Space::Attribute | Space::Detail | Space::Payload => "property",
        Space::State | Space::Track | Space::Part | Space::Kind | Space::Tag | Space::Group => "enumMember",
        Space::Action | Space::Event | Space::Order => "event",
        Space::Label | Space::Term => "string",
        _ => "variable",
    }
}

/// Five numbers for each token, as the protocol packs them.
pub fn tokens(index: &Index, file: &Reading) -> Vec<u32> {
    let (text, mut declared) = (file.tree.file().text(), BTreeMap::new());
    for it in index.lineage(file).into_iter().flat_map(|file| &file.mentions) {
        if it.space.is_definition() && (it.role == Role::Declares || it.is_input()) {
            declared.entry(it.name.as_str()).or_insert(it.space);
        }
    }
    let space_of = |it: &tropism_documents::Mention| match it.space {
        Space::Definition => declared.get(it.name.as_str()).copied(),
        space => Some(space),
    };
    let names: BTreeMap<usize, Option<Space>> =
        file.mentions.iter().rev().map(|it| (it.span.bytes().start, space_of(it))).collect();
    let (lines, mut packed) = (Lines::new(text), Vec::new());
    let (mut last, mut end) = (Position { line: 0, character: 0 }, (0, Position { line: 0, character: 0 }));
    for (bytes, style) in highlight(text) {
        let (written, named) = (&text[bytes.clone()], names.range(bytes.clone()).next().and_then(|(_, space)| *space));
        let kind = match (style, named) {
            (Style::Comment, _) => "comment",
            (Style::Label | Style::Text | Style::Call, Some(space)) => kind_of(space),
            (Style::Text, None) if formula::is_name(written) => "variable",
            (Style::Text | Style::Label, None) => "string",
            (Style::Number, _) => "number",
            (Style::Call, None) if written.starts_with(char::is_uppercase) => "type",
            (Style::Call, None) => "function",
            (Style::Keyword, _) => "keyword",
            (Style::Plain, _) if written.starts_with(formula::continues_name) => "property",
            (Style::Plain, _) => "operator",
        };
        let (kind, mut start) = (KINDS.iter().position(|it| *it == kind).unwrap_or(0) as u32, bytes.start);
        // A token may not run over the end of a line.
        for piece in written.split(['\r', '\n']) {
            if !piece.is_empty() {
                let (at, length) = (lines.position_after(end, start), piece.encode_utf16().count() as u32);
                let column = if at.line == last.line { at.character - last.character } else { at.character };
                packed.extend([at.line - last.line, column, length, kind, 0]);
                (last, end) = (at, (start, at));
            }
            start += piece.len() + 1;
        }
    }
    packed
}
