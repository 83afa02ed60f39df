//! How a kind of file describes its settings, once. Reading, checking, completion, forms, colours and the
//! reference all go by these descriptions.

/// A set of settings in round brackets, or a word that stands alone.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    /// The word before its brackets. May be empty.
    pub name: &'static str,
    /// For one with no name: what messages call it, as in "a state".
    pub noun: &'static str,
    pub doc: &'static str,
    /// In groups, which forms can share.
    pub groups: &'static [&'static [Setting]],
    /// Whether its settings go without their names, as in `Wait(2)`.
    pub is_positional: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub name: &'static str,
    pub shape: Shape,
    /// What holds without it: a value, or some words. `None` if it is needed.
    pub default: Option<&'static str>,
    pub doc: &'static str,
    /// What a form in the editor starts with.
    pub example: &'static str,
}

/// Named forms, of which one is written.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    /// Completes "is not …", as in "a kind of motion".
    pub noun: &'static str,
    pub forms: fn() -> &'static [Form],
}

/// What a value can be.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// Text that refers to nothing.
    Text,
    /// A path from the folder of the file that it is written in.
    File,
    Switch,
    /// A plain number, from the one to the other.
    Number(Unit, f32, f32),
    Whole(u64, u64),
    Point,
    /// A number, or a formula in quotes.
    Formula(Unit),
    /// A name in quotes.
    Name(Space, Role),
    /// One, or a list of them.
    Many(&'static Shape),
    /// Entries in `{ }`.
    Map(Space, Role, &'static Shape),
    Form(&'static Form),
    Choice(&'static Choice),
    /// The first that suits how the value is written.
    Either(&'static [Shape]),
}

/// What a number measures, and so which values make sense.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Any,
    Condition,
    Seconds,
    Length,
    Speed,
    Degrees,
    /// From 0 to 1.
    Share,
    Count,
}

/// The kinds of thing that have names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub enum Space {
    Param,
    Global,
    Curve,
    Function,
    Sense,
    Value,
    Memory,
    Field,
    Layer,
    Need,
    /// Any of those above, as a formula names it.
    Definition,
    /// An input of a function, or a name from `let` or `in`.
    Local,
    /// A name under a sense's `with` or `from`.
    Detail,
    Claim,
    State,
    Term,
    Action,
    /// A memory, an action or a state, as `since` or `succeeded` names it.
    Timed,
    /// A key of an action's `with`.
    Payload,
    /// An entry of `uses`.
    Part,
    /// A key of the `with` that a part is given.
    Given,
    Track,
    Order,
    Preset,
    Attribute,
    Tag,
    Event,
    List,
    Kind,
    /// A kind or a tag, and in a check also a behaviour.
    Group,
    Zone,
    Route,
    Spawn,
    Piece,
    Effect,
    Statistic,
    Measure,
    /// Nothing refers to it.
    Label,
}

/// What writing a name there does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Brings it into being, or supplies it.
    Declares,
    Uses,
    /// Gives a value to what is declared elsewhere.
    Sets,
    /// Asks it of another bot, whose behaviour may be any.
    Observes,
}

impl Form {
    pub const fn new(noun: &'static str, doc: &'static str, groups: &'static [&'static [Setting]]) -> Self {
        Self { name: "", noun, doc: shipped(doc), groups, is_positional: false }
    }

    pub const fn named(name: &'static str, doc: &'static str, groups: &'static [&'static [Setting]]) -> Self {
        Self { name, ..Self::new("", doc, groups) }
    }

    pub const fn positional(name: &'static str, doc: &'static str, groups: &'static [&'static [Setting]]) -> Self {
        Self { is_positional: true, ..Self::named(name, doc, groups) }
    }

    pub fn settings(&self) -> impl Iterator<Item = &'static Setting> + Clone + use<> {
        self.groups.iter().copied().flatten()
    }

    pub fn setting(&self, name: &str) -> Option<&'static Setting> {
        self.settings().find(|setting| setting.name == name)
    }

    /// What messages call it.
    pub fn title(&self) -> String {
        if self.noun.is_empty() { format!("`{}`", self.name) } else { self.noun.to_owned() }
    }
}

/// Only tools show docs, and the npm package is built without them.
pub const fn shipped(doc: &'static str) -> &'static str {
    if cfg!(tropism_without_docs) && !doc.is_empty() { "-" } else { doc }
}

pub const fn needed(name: &'static str, shape: Shape, doc: &'static str) -> Setting {
    Setting { name, shape, default: None, doc: shipped(doc), example: "" }
}

pub const fn optional(name: &'static str, shape: Shape, default: &'static str, doc: &'static str) -> Setting {
    Setting { default: Some(default), ..needed(name, shape, doc) }
}

/// Named entries, which it declares.
pub const fn section(name: &'static str, space: Space, entry: &'static Shape, doc: &'static str) -> Setting {
    optional(name, Shape::Map(space, Role::Declares, entry), "", doc)
}

impl Setting {
    pub const fn such_as(self, example: &'static str) -> Self {
        Self { example, ..self }
    }
}

impl Choice {
    pub fn forms(&self) -> &'static [Form] {
        (self.forms)()
    }

    pub fn form(&self, name: &str) -> Option<&'static Form> {
        self.forms().iter().find(|form| form.name == name)
    }
}

impl Space {
    /// Whether formulas refer to it by its bare name.
    pub fn is_definition(self) -> bool {
        self <= Self::Definition
    }

    /// In small letters, as messages call it.
    pub fn noun(self) -> String {
        format!("{self:?}").to_ascii_lowercase()
    }
}

/// The lower end of a range that leaves out 0.
pub const ABOVE_ZERO: f32 = f32::from_bits(1);

/// Completes "a number …". Empty if any will do.
pub fn range_in_words(low: f32, high: f32) -> String {
    match (low, high) {
        (f32::MIN, f32::MAX) => String::new(),
        (ABOVE_ZERO, f32::MAX) => "above 0".to_owned(),
        (ABOVE_ZERO, _) => format!("above 0, and at most {high}"),
        (_, f32::MAX) => format!("of at least {low}"),
        _ => format!("from {low} to {high}"),
    }
}

/// What every kind of file may start with.
pub const HEADER: &[Setting] = &[
    optional("format", Shape::Whole(1, u32::MAX as u64), "1", "The version of the format."),
    optional("extends", Shape::File, "", "A file of the same kind to start from."),
    optional("doc", Shape::Text, "", "A line about the file."),
];
