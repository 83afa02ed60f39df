//! What the brackets round the caret take, even while they are not yet closed.

use tropism_text::Tree;
use tropism_text::formula::{self, Token as Word};
use tropism_text::schema::{Shape, Space};

use crate::completion::finished;
use crate::describe::{built_in, head_in_force, inputs_of, of_setting};
use crate::navigation::entry_at;
use crate::walk::{Site, forms, walk};
use crate::{FileKind, Index, Reading};

pub struct Signature {
    pub name: String,
    pub doc: String,
    /// Each with its doc.
    pub inputs: Vec<(String, String)>,
    /// The one that the caret is in.
    pub active: Option<usize>,
}

pub fn signature(index: &Index, file: &Reading, at: usize) -> Option<Signature> {
    let before = file.tree.file().text().get(..at)?;
    let (tree, mut found) = (Tree::of("", &finished(before)?.0), None);
    walk(&tree.root, file.kind, &mut |site| {
        let bytes = site.node.span.bytes();
        if bytes.start < at && at < bytes.end {
            let inner = match (site.shape, before[bytes.start..].split_once('"')) {
                (Shape::Formula(_), Some((_, formula))) if site.node.entries().is_empty() => {
                    of_call(index, file, formula)
                }
                _ => of_settings(index, file, &site, at),
            };
            // Between the entries of a section, nothing is being filled in.
            found = inner.or(found.take().filter(|_| !matches!(site.shape, Shape::Map(..))));
        }
    });
    found
}

fn of_settings(index: &Index, file: &Reading, site: &Site<'_, '_>, at: usize) -> Option<Signature> {
    let head = head_in_force(index, file, site.node, site.keys);
    let form =
        forms(site.shape).into_iter().find(|form| form.name == head && !head.is_empty() && !site.keys.is_empty())?;
    let written = site.node.entries().iter().rfind(|entry| entry.name_span.bytes().start <= at);
    let unwritten = || form.settings().position(|setting| site.node.get(setting.name).is_none());
    Some(Signature {
        name: head.to_owned(),
        doc: form.doc.to_owned(),
        inputs: form.settings().map(|it| (it.name.to_owned(), of_setting(it).1.join(" ").trim().to_owned())).collect(),
        active: form.settings().position(|it| written.is_some_and(|entry| entry.name == it.name)).or_else(unwritten),
    })
}

/// `formula` is as far as the caret.
fn of_call(index: &Index, file: &Reading, formula: &str) -> Option<Signature> {
    // For each open bracket: the name before it, and the commas since.
    let (mut open, mut last) = (Vec::new(), None);
    for (word, _) in formula::tolerant_tokens(formula) {
        match word {
            Word::Symbol("(" | "[") => open.push((last, 0)),
            Word::Symbol(")" | "]") => _ = open.pop(),
            Word::Symbol(",") => open.last_mut().into_iter().for_each(|(_, commas)| *commas += 1),
            _ => {}
        }
        last = if let Word::Name(name) = word { Some(name) } else { None };
    }
    let (name, active) = open.into_iter().rev().find_map(|(name, commas)| Some((name?, commas)))?;
    let own = index.lineage(file).into_iter().find_map(|file| {
        let declared = file.mentions.iter().find(|it| it.space == Space::Function && it.name == name)?;
        let (_, entry) = entry_at(file, declared.span.bytes().start)?;
        let inputs = entry.name.split(['(', ',', ')']).skip(1).map(str::trim).filter(|it| !it.is_empty());
        Some((inputs.map(str::to_owned).collect(), format!("`{}`", entry.value.span.inside_quotes().text())))
    });
    let library =
        || built_in(name).filter(|_| file.kind != FileKind::Arena).map(|it| (inputs_of(it), it.doc().to_owned()));
    let (inputs, doc): (Vec<String>, _) = own.or_else(library)?;
    let inputs = inputs.into_iter().map(|input| (input, String::new())).collect();
    Some(Signature { name: name.to_owned(), doc, inputs, active: Some(active) })
}
