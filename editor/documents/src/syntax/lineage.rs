use std::collections::BTreeMap;

use tropism::Files;
use tropism_text::{Document, DocumentKind, Node, NodeKind, Report};

use super::{Key, children, find};
use crate::FileKind;

/// A file and all that it extends: what they come to together, and what each says itself.
pub struct Lineage {
    merged: Node,
    /// The file, then its parent, and so on.
    generations: Vec<Node>,
}

impl Lineage {
    /// `None` if one of them is missing, or is too broken to make out.
    pub fn load(files: &dyn Files, path: &str) -> Option<Self> {
        let kind = FileKind::declared_by(&files.read(path).ok()?).unwrap_or(FileKind::Behaviour);
        let kind = DocumentKind { root: kind.form().name, format: u64::MAX };
        let document = Document::load(files, path, kind, &Report::default())?;
        Some(Self { generations: document.trees.iter().map(|tree| tree.root.clone()).collect(), merged: document.root })
    }

    /// From the `sources` of a behaviour or an arena.
    pub fn of<'a>(sources: impl Iterator<Item = (&'a str, &'a str)>) -> Option<Self> {
        let sources: Vec<_> = sources.map(|(path, text)| (path.to_owned(), text.to_owned())).collect();
        let path = sources.first()?.0.clone();
        Self::load(&BTreeMap::from_iter(sources), &path)
    }

    pub fn path(&self) -> &str {
        self.generations[0].span.file().path()
    }

    /// The file, then its parent, and so on.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.generations.iter().map(|root| root.span.file().path())
    }

    /// The value in force. Its span says which file wrote it last.
    pub fn get(&self, keys: &[Key]) -> Option<&Node> {
        find(&self.merged, keys)
    }

    pub fn number(&self, keys: &[Key]) -> Option<f32> {
        if let NodeKind::Number(number) = self.get(keys)?.kind { Some(number as f32) } else { None }
    }

    pub fn text(&self, keys: &[Key]) -> Option<&str> {
        if let NodeKind::Text(text) = &self.get(keys)?.kind { Some(text) } else { None }
    }

    /// The names of the entries there, in written order.
    pub fn names(&self, keys: &[Key]) -> Vec<String> {
        let entries = self.get(keys).map(children).unwrap_or_default();
        entries.into_iter().filter_map(|(key, _)| if let Key::Name(name) = key { Some(name) } else { None }).collect()
    }

    /// The way to a state, from its full name.
    pub fn state(&self, name: &str) -> Vec<Key> {
        let whole = Key::path(&["states", name]);
        let inward = |outer: Vec<Key>, word: &str| {
            let ways = ["states", "steps"].map(|section| [&outer[..], &Key::path(&[section, word])].concat());
            ways.into_iter().find(|keys| self.get(keys).is_some())
        };
        name.split('.').try_fold(Vec::new(), inward).unwrap_or(whole)
    }

    /// The value that a param would have if the file did not override it.
    pub fn inherited_param(&self, name: &str) -> Option<&Node> {
        let value = |root| {
            let entry = find(root, &Key::path(&["params", name]))?;
            if matches!(entry.kind, NodeKind::Struct(..)) { find(entry, &[Key::setting("value")]) } else { Some(entry) }
        };
        self.generations[1..].iter().find_map(value)
    }

    /// The way to a setting of an arena's kind: in the kind itself, or in one that it is `like`.
    pub fn through_likes(&self, kind: &str, setting: &[Key]) -> Option<Vec<Key>> {
        let likes = std::iter::successors(Some(kind), |kind| self.text(&Key::path(&["kinds", kind, "like"])));
        let ways = likes
            .take(self.names(&Key::path(&["kinds"])).len())
            .map(|kind| [&Key::path(&["kinds", kind]), setting].concat());
        ways.into_iter().find(|keys| self.get(keys).is_some())
    }

    /// What the file itself writes there.
    pub fn own(&self, keys: &[Key]) -> Option<&Node> {
        find(&self.generations[0], keys)
    }

    /// What the nearest ancestor writes there.
    pub fn inherited(&self, keys: &[Key]) -> Option<&Node> {
        self.generations[1..].iter().find_map(|root| find(root, keys)).filter(|node| node.name() != "Remove")
    }
}
