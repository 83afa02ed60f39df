//! A file's sections and what they declare.

use std::ops::Range;

use tropism_text::Entry;
use tropism_text::schema::{Shape, Space};

use crate::Reading;
use crate::walk::walk;

pub struct Symbol {
    pub name: String,
    /// `None` for a section.
    pub space: Option<Space>,
    /// Its stock term or its value, if that is short.
    pub detail: String,
    pub name_bytes: Range<usize>,
    pub bytes: Range<usize>,
    pub inner: Vec<Symbol>,
}

const MAX_DETAIL: usize = 40;

pub fn outline(file: &Reading) -> Vec<Symbol> {
    let is_header = |entry: &&Entry| tropism_text::schema::HEADER.iter().any(|it| it.name == entry.name);
    let mut all =
        Vec::from_iter(file.tree.root.entries().iter().filter(|it| !is_header(it)).map(|it| symbol(it, None)));
    walk(&file.tree.root, file.kind, &mut |site| match site.shape {
        Shape::Map(Space::Label | Space::Payload | Space::Given | Space::Detail, ..) if site.keys.len() > 1 => {}
        Shape::Map(space, ..) => all.extend(site.node.entries().iter().map(|entry| symbol(entry, Some(space)))),
        _ => {}
    });
    all.sort_by_key(|symbol| symbol.bytes.start);
    let mut top = Vec::new();
    for symbol in all {
        let mut siblings: &mut Vec<Symbol> = &mut top;
        while siblings.last().is_some_and(|outer| symbol.bytes.end <= outer.bytes.end) {
            let last = siblings.len() - 1;
            siblings = &mut siblings[last].inner;
        }
        siblings.push(symbol);
    }
    top
}

fn symbol(entry: &Entry, space: Option<Space>) -> Symbol {
    let (value, name_bytes) = (entry.value.get("value").unwrap_or(&entry.value), entry.name_span.bytes());
    let is_short =
        value.entries().is_empty() && value.span.text().len() <= MAX_DETAIL && !value.span.text().contains('\n');
    Symbol {
        name: entry.name.clone(),
        space,
        detail: if is_short { value.span.text() } else { value.name() }.to_owned(),
        bytes: name_bytes.start..entry.value.span.bytes().end.max(name_bytes.end),
        name_bytes,
        inner: Vec::new(),
    }
}
