use tropism_text::Span;

use crate::graph::{NodeId, Nodes, ONE, PATH_WIDTH, Pair, ZERO};
use crate::signature::Type;
use crate::trace::Section;

/// A value of the language, as the nodes that compute it.
#[derive(Clone, Debug)]
pub(crate) struct Typed {
    pub kind: Type,
    /// As many as [`Type::width`]. They mean nothing where `present` is false.
    pub parts: Nodes,
    pub present: NodeId,
    /// What a sense has attached, such as `score`.
    pub details: Vec<(String, Typed)>,
}

impl Type {
    pub fn width(self) -> usize {
        match self {
            Self::Number | Self::Bool | Self::Entity | Self::Text => 1,
            Self::Vector => 2,
            Self::Path => PATH_WIDTH,
            Self::Nothing | Self::Invalid => 0,
        }
    }

    /// Whether its first part is an entity's row.
    pub fn holds_entity(self) -> bool {
        matches!(self, Self::Entity | Self::Path)
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Bool => "true or false",
            Self::Vector => "a vector",
            Self::Entity => "an entity",
            Self::Text => "a name in quotes",
            Self::Path => "a path",
            Self::Nothing | Self::Invalid => "nothing",
        }
    }
}

impl Typed {
    pub fn new(kind: Type, parts: &[NodeId]) -> Self {
        Self { kind, parts: parts.into(), present: ONE, details: Vec::new() }
    }

    pub fn number(node: NodeId) -> Self {
        Self::new(Type::Number, &[node])
    }

    pub fn boolean(node: NodeId) -> Self {
        Self::new(Type::Bool, &[node])
    }

    pub fn vector(pair: Pair) -> Self {
        Self::new(Type::Vector, &pair)
    }

    pub fn absent(kind: Type) -> Self {
        Self::new(kind, &[ZERO; PATH_WIDTH][..kind.width()]).only_if(ZERO)
    }

    pub fn invalid() -> Self {
        Self::absent(Type::Invalid)
    }

    /// Replaces the presence.
    pub fn only_if(self, present: NodeId) -> Self {
        Self { present, ..self }
    }

    pub fn with_detail(mut self, name: &str, detail: Typed) -> Self {
        self.details.retain(|(other, _)| other != name);
        self.details.push((name.to_owned(), detail));
        self
    }

    pub fn bare(&self) -> Self {
        Self::new(self.kind, &self.parts).only_if(self.present)
    }

    pub fn detail(&self, name: &str) -> Option<&Typed> {
        self.details.iter().find(|(other, _)| other == name).map(|(_, detail)| detail)
    }

    pub fn scalar(&self) -> NodeId {
        self.parts.first().copied().unwrap_or(ZERO)
    }

    pub fn pair(&self) -> Pair {
        [self.scalar(), self.parts.get(1).copied().unwrap_or(ZERO)]
    }

    /// Its presence, its parts, then each detail likewise.
    pub fn nodes(&self) -> Vec<NodeId> {
        let mut nodes = Vec::new();
        self.collect_nodes(&mut nodes);
        nodes
    }

    /// Whether all of those pass.
    pub fn has_only(&self, passes: &dyn Fn(NodeId) -> bool) -> bool {
        self.parts.iter().chain([&self.present]).all(|&node| passes(node))
            && self.details.iter().all(|(_, detail)| detail.has_only(passes))
    }

    fn collect_nodes(&self, nodes: &mut Vec<NodeId>) {
        nodes.push(self.present);
        nodes.extend_from_slice(&self.parts);
        self.details.iter().for_each(|(_, detail)| detail.collect_nodes(nodes));
    }
}

/// A piece of source and the nodes that compute it, for explanations.
#[derive(Clone, Debug)]
pub(crate) struct Note {
    pub name: String,
    pub span: Span,
    pub value: Typed,
    pub parts: Vec<Note>,
    /// With the definition's full name.
    pub refers_to: Option<(Section, String)>,
}

impl Note {
    pub fn new(name: &str, span: &Span, value: &Typed, parts: Vec<Note>) -> Self {
        Self { name: name.to_owned(), span: span.clone(), value: value.bare(), parts, refers_to: None }
    }

    pub fn collect_nodes(&self, nodes: &mut Vec<NodeId>) {
        self.value.collect_nodes(nodes);
        self.parts.iter().for_each(|part| part.collect_nodes(nodes));
    }
}
