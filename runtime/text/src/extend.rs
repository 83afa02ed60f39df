use std::io;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::files::too_large;
use crate::{Entry, Files, MAX_FILE_BYTES, Node, NodeKind, Problem, Report, SourceFile, Span, Tree, TreeState};
use crate::{closest, did_you_mean, normalise_path, quoted, resolve_path};

const MAX_ANCESTORS: usize = 16;

/// A type of file, such as a behaviour or an arena.
#[derive(Clone, Copy, Debug)]
pub struct DocumentKind {
    /// The word that the file starts with.
    pub root: &'static str,
    /// The newest `format` that this build reads.
    pub format: u64,
}

/// A file merged over all that it `extends`.
#[derive(Clone, Debug)]
pub struct Document {
    /// A struct, without its `format` and `extends`.
    pub root: Node,
    /// The file itself, then its parent, and so on.
    pub trees: Vec<Arc<Tree>>,
}

impl Document {
    /// `None` means that the report holds an error that leaves nothing to read.
    pub fn load(files: &dyn Files, path: &str, kind: DocumentKind, report: &Report) -> Option<Self> {
        Self::load_from(files, (normalise_path(path), None), kind, report)
    }

    fn load_from(
        files: &dyn Files,
        first: (String, Option<Span>),
        kind: DocumentKind,
        report: &Report,
    ) -> Option<Self> {
        let (mut trees, mut generations, mut next) = (Vec::new(), Vec::new(), Some(first));
        while let Some((path, reference)) = next {
            if let Some(reference) = &reference {
                check_ancestry(&trees, &path, reference, report)?;
            }
            let file = read(files, &path, reference.as_ref(), !trees.is_empty(), report)?;
            let tree = Tree::parse(&file, report);
            let mut root = (tree.state < TreeState::Wrecked).then(|| tree.root.clone())?;
            next = match take_header(&mut root, kind, report)? {
                Some(parent) => Some((resolve_path(&path, parent.text(report)?), Some(parent.span))),
                None => None,
            };
            trees.push(Arc::new(tree));
            generations.push(root);
        }
        let merge_child = |parent, child| Some(merge(parent, child, report));
        Some(Self { root: generations.into_iter().rev().fold(None, merge_child)?, trees })
    }

    /// For a file that another names at `reference`, where it is reported if it cannot be read.
    pub fn load_named(
        files: &dyn Files,
        path: &str,
        reference: &Span,
        kind: DocumentKind,
        report: &Report,
    ) -> Option<Self> {
        Self::load_from(files, (normalise_path(path), Some(reference.clone())), kind, report)
    }

    pub fn sources(&self) -> Vec<Arc<SourceFile>> {
        self.trees.iter().map(|tree| tree.file().clone()).collect()
    }
}

fn check_ancestry(trees: &[Arc<Tree>], path: &str, reference: &Span, report: &Report) -> Option<()> {
    if let Some(first) = trees.iter().position(|tree| tree.file().path() == path) {
        let paths = trees[first..].iter().map(|tree| tree.file().path()).chain([path]);
        let names: Vec<&str> = paths.map(|path| path.rsplit('/').next().unwrap_or(path)).collect();
        let message = format!("these files extend each other in a cycle: {}", names.join(" -> "));
        report.error(reference, message, "remove `extends` from the one that should be the base");
        return None;
    }
    if trees.len() > MAX_ANCESTORS {
        report.error(reference, format!("more than {MAX_ANCESTORS} files extend one another"), "merge some of them");
        return None;
    }
    Some(())
}

fn read(
    files: &dyn Files,
    path: &str,
    reference: Option<&Span>,
    is_parent: bool,
    report: &Report,
) -> Option<Arc<SourceFile>> {
    let within_limit = |text: String| if text.len() > MAX_FILE_BYTES { Err(too_large()) } else { Ok(text) };
    let error = match files.read(path).and_then(within_limit) {
        Ok(text) => return Some(SourceFile::new(path, text.strip_prefix('\u{FEFF}').unwrap_or(&text))),
        Err(error) => error,
    };
    let cause =
        if error.kind() == io::ErrorKind::NotFound { "it does not exist".to_owned() } else { error.to_string() };
    match reference {
        Some(span) => {
            let message = format!(
                "the {} {} cannot be read: {cause}",
                if is_parent { "parent file" } else { "part" },
                span.text().chars().take(200).collect::<String>()
            );
            report.error(
                span,
                message,
                "write a path from this file's own folder, with its `.ron` and its exact capitals",
            );
        }
        None => report.add(Problem::in_file(path, format!("this file cannot be read: {cause}"))),
    }
    None
}

/// Checks the root's name and `format`, and takes out its `extends`.
fn take_header(root: &mut Node, kind: DocumentKind, report: &Report) -> Option<Option<Node>> {
    let name_span = root.name_span();
    let NodeKind::Struct(name, entries) = &mut root.kind else {
        return root.mismatch(&format!("`{}(name: value, …)`", kind.root), report);
    };
    if !name.is_empty() && name != kind.root {
        let hint = format!("start the file with `{}(`", kind.root);
        report.error(&name_span, format!("expected `{}`, but this is {}", kind.root, quoted(name)), hint);
        closest(name, [kind.root])?;
    }
    *name = kind.root.to_owned();
    let mut take = |wanted: &str| {
        let at = entries.iter().position(|entry| closest(&entry.name, [wanted]).is_some())?;
        let entry = entries.remove(at);
        if entry.name != wanted {
            let message = format!("there is no section called {}", quoted(&entry.name));
            report.error(&entry.name_span, message, did_you_mean(&entry.name, [wanted]));
        }
        Some(entry.value)
    };
    if let Some(format) = take("format") {
        let version = format.whole_number(1..=u32::MAX.into(), report)?;
        if version > kind.format {
            let message = format!("this file {}", crate::unknown_format(version, kind.format));
            report.error(&format.span, message, "update Tropism to open it");
            return None;
        }
    }
    Some(take("extends"))
}

impl Node {
    /// This value laid over another, as a file is over the one that it `extends`.
    pub fn merged_over(self, parent: Node, report: &Report) -> Node {
        merge(Some(parent), self, report)
    }
}

/// Named entries merge one by one, as do the settings of structs of one kind. Anything else is
/// replaced.
fn merge(parent: Option<Node>, child: Node, report: &Report) -> Node {
    let inherited = parent.as_ref().map(|parent| &parent.kind);
    let kind = match (inherited, child.kind) {
        (Some(NodeKind::Map(old)), NodeKind::Map(new)) => NodeKind::Map(merge_entries(old, new, report)),
        (Some(NodeKind::Struct(old_name, old)), NodeKind::Struct(name, new))
            if name.is_empty() || name == *old_name =>
        {
            NodeKind::Struct(old_name.clone(), merge_entries(old, new, report))
        }
        // `"speed": 90` over `"speed": (value: 80, range: …)` keeps the range and the doc.
        (Some(NodeKind::Struct(name, old)), plain @ (NodeKind::Number(_) | NodeKind::Bool(_)))
            if name.is_empty() && is_param(old) =>
        {
            let value = value_entry(Node { span: child.span.clone(), kind: plain });
            NodeKind::Struct(String::new(), merge_entries(old, vec![value], report))
        }
        (Some(NodeKind::Number(_) | NodeKind::Bool(_)), NodeKind::Struct(name, new))
            if name.is_empty() && is_param(&new) =>
        {
            let old: Vec<Entry> = parent.into_iter().map(value_entry).collect();
            NodeKind::Struct(name, merge_entries(&old, new, report))
        }
        (Some(NodeKind::Tuple(old_name, old)), NodeKind::Map(new))
            if matches!(old[..], [Node { kind: NodeKind::Map(_), .. }]) =>
        {
            let terms = Node { span: child.span.clone(), kind: NodeKind::Map(new) };
            NodeKind::Tuple(old_name.clone(), vec![merge(old.first().cloned(), terms, report)])
        }
        (Some(NodeKind::Tuple(old_name, old)), NodeKind::Tuple(name, mut new))
            if name == *old_name && old.len() == 1 && new.len() == 1 =>
        {
            NodeKind::Tuple(name, vec![merge(old.first().cloned(), new.remove(0), report)])
        }
        (_, NodeKind::Map(new)) => NodeKind::Map(merge_entries(&[], new, report)),
        (_, NodeKind::Struct(name, new)) => NodeKind::Struct(name, merge_entries(&[], new, report)),
        (_, other) => other,
    };
    Node { span: child.span, kind }
}

fn is_param(entries: &[Entry]) -> bool {
    entries.iter().all(|entry| matches!(entry.name.as_str(), "value" | "range" | "doc" | "scales"))
}

fn value_entry(value: Node) -> Entry {
    Entry { name: "value".to_owned(), name_span: value.span.clone(), value }
}

fn merge_entries(old: &[Entry], new: Vec<Entry>, report: &Report) -> Vec<Entry> {
    let mut merged: Vec<Option<Entry>> = old.iter().cloned().map(Some).collect();
    let names = || old.iter().map(|entry| entry.name.as_str());
    let positions: FxHashMap<String, usize> = names().map(str::to_owned).zip(0..).collect();
    for entry in new {
        let position = positions.get(entry.name.as_str()).copied();
        let inherited = position.and_then(|at| merged[at].take());
        if entry.value.name() == "Remove" {
            if inherited.is_none() {
                let message = format!("{} cannot be removed, as no parent file has it", quoted(&entry.name));
                report.error(&entry.name_span, message, report.suggest(&entry.name, names()));
            }
            continue;
        }
        let value = merge(inherited.map(|entry| entry.value), entry.value, report);
        let entry = Some(Entry { value, ..entry });
        match position {
            Some(at) => merged[at] = entry,
            None => merged.push(entry),
        }
    }
    merged.into_iter().flatten().collect()
}
