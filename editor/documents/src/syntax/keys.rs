use serde::{Deserialize, Serialize};
use tropism_text::{Entry, Node, NodeKind};

/// One step on the way to a value in a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Key {
    /// `setting:` inside ( ).
    Setting(String),
    /// `"name":` inside { }.
    Name(String),
    /// A place in a list or a pair.
    Index(usize),
}

impl Key {
    pub fn setting(name: &str) -> Self {
        Self::Setting(name.to_owned())
    }

    pub fn name(name: &str) -> Self {
        Self::Name(name.to_owned())
    }

    /// Settings and names in turn, as in `["states", "chase", "weight"]`.
    pub fn path(names: &[&str]) -> Vec<Self> {
        let kinds = [Self::setting, Self::name].into_iter().cycle();
        names.iter().zip(kinds).map(|(name, key)| key(name)).collect()
    }

    /// Empty for an index.
    pub fn text(&self) -> &str {
        match self {
            Self::Setting(text) | Self::Name(text) => text,
            Self::Index(_) => "",
        }
    }

    /// `keys`, and then this.
    pub fn after(self, keys: &[Self]) -> Vec<Self> {
        [keys, &[self]].concat()
    }
}

/// Looks through a wrapper such as `Product({ … })`, as `extends` does.
pub(super) fn unwrapped(node: &Node) -> &Node {
    match &node.kind {
        NodeKind::Tuple(_, items) if matches!(items[..], [Node { kind: NodeKind::Map(_), .. }]) => &items[0],
        _ => node,
    }
}

pub fn entries(node: &Node) -> &[Entry] {
    match &unwrapped(node).kind {
        NodeKind::Map(entries) | NodeKind::Struct(_, entries) => entries,
        _ => &[],
    }
}

/// What a value holds, in written order.
pub fn children(node: &Node) -> Vec<(Key, &Node)> {
    match &unwrapped(node).kind {
        NodeKind::Map(entries) => entries.iter().map(|it| (Key::name(&it.name), &it.value)).collect(),
        NodeKind::Struct(_, entries) => entries.iter().map(|it| (Key::setting(&it.name), &it.value)).collect(),
        NodeKind::List(items) | NodeKind::Tuple(_, items) => (0..).map(Key::Index).zip(items).collect(),
        _ => Vec::new(),
    }
}

pub fn find<'a>(root: &'a Node, keys: &[Key]) -> Option<&'a Node> {
    keys.iter().try_fold(root, |node, key| match (key, &unwrapped(node).kind) {
        (Key::Index(index), NodeKind::List(items) | NodeKind::Tuple(_, items)) => items.get(*index),
        (Key::Name(name), NodeKind::Map(entries)) | (Key::Setting(name), NodeKind::Struct(_, entries)) => {
            entries.iter().find(|entry| entry.name == *name).map(|entry| &entry.value)
        }
        _ => None,
    })
}
