//! The types of values, and the inputs that a behaviour reads by name.

use std::fmt;

use crate::Value;
use crate::sorted_map::SortedMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Number,
    Bool,
    Vector,
    Entity,
    Text,
    Path,
    /// The word `nothing`, which fits anywhere.
    Nothing,
    /// A mistake that is already reported, which fits anywhere too.
    Invalid,
}

/// Something that a behaviour reads from the game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// How the game supplies it.
    pub kind: InputKind,
    /// Its name.
    pub name: String,
    /// Set for an attribute or a global.
    pub value_type: Option<ValueType>,
    /// What an attribute or a global reads as until it is supplied.
    pub default: Value,
}

/// The ways in which a game tells bots something by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum InputKind {
    /// See [`Spawn::tags`](crate::Spawn::tags).
    Tag,
    /// See [`World::set_attribute`](crate::World::set_attribute).
    Attribute,
    /// See [`World::set_global`](crate::World::set_global).
    Global,
    /// See [`World::emit`](crate::World::emit).
    Event,
    /// See [`World::supply`](crate::World::supply).
    List,
    /// See [`World::set_layer`](crate::World::set_layer).
    Layer,
}

/// Which sort of [`Value`] something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is the `Value` of that name")]
pub enum ValueType {
    Nothing,
    Number,
    Bool,
    Vector,
    Entity,
    Text,
    Path,
}

impl Input {
    pub(crate) fn named(kind: InputKind, name: &str) -> Self {
        Self { kind, name: name.to_owned(), value_type: None, default: Value::Nothing }
    }
}

impl Type {
    /// As a file writes it.
    pub(crate) fn called(word: &str) -> Self {
        match word {
            "Number" => Self::Number,
            "Bool" => Self::Bool,
            "Vector" => Self::Vector,
            "Entity" => Self::Entity,
            "Path" => Self::Path,
            _ => Self::Invalid,
        }
    }

    pub(crate) fn public(self) -> ValueType {
        match self {
            Self::Number => ValueType::Number,
            Self::Bool => ValueType::Bool,
            Self::Vector => ValueType::Vector,
            Self::Entity => ValueType::Entity,
            Self::Text => ValueType::Text,
            Self::Path => ValueType::Path,
            Self::Nothing | Self::Invalid => ValueType::Nothing,
        }
    }
}

/// In lower case.
impl fmt::Display for InputKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_ascii_lowercase())
    }
}

/// In lower case.
impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_ascii_lowercase())
    }
}

/// A game that makes names up as it goes cannot fill memory with them.
const MAX_NAMES: usize = 1024;

/// The names of the events and lists that a game has ever given.
#[derive(Clone, Default)]
pub(crate) struct Written(pub SortedMap<InputKind, SortedMap<String, ()>>);

impl Written {
    pub fn note(&mut self, kind: InputKind, name: &str) {
        let names = self.0.get_or_insert_with(kind, SortedMap::default);
        if names.len() < MAX_NAMES && names.get(name).is_none() {
            names.insert(name.to_owned(), ());
        }
    }
}
