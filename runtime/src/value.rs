use std::fmt;

use serde::{Deserialize, Serialize};

/// Anything that a formula can give, or that a game can supply.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value {
    /// No value, as from a sense that found nothing.
    #[default]
    Nothing,
    /// A number.
    Number(f32),
    /// True or false.
    Bool(bool),
    /// A point or a direction.
    Vector([f32; 2]),
    /// An entity, by the game's id.
    Entity(u64),
    /// A name, such as a state's. A game cannot supply one.
    Text(String),
    /// Points joined by straight lines.
    Path(Vec<[f32; 2]>),
}

impl Value {
    /// The number, if this is one.
    pub fn number(&self) -> Option<f32> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }

    /// The vector, if this is one.
    pub fn vector(&self) -> Option<[f32; 2]> {
        if let Self::Vector(vector) = *self { Some(vector) } else { None }
    }

    /// The entity's id, if this is one.
    pub fn entity(&self) -> Option<u64> {
        if let Self::Entity(id) = *self { Some(id) } else { None }
    }

    /// Whether this is `true`. As in a formula, nothing counts as false.
    pub fn is_true(&self) -> bool {
        *self == Self::Bool(true)
    }
}

impl From<f32> for Value {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<[f32; 2]> for Value {
    fn from(vector: [f32; 2]) -> Self {
        Self::Vector(vector)
    }
}

/// For people: numbers are rounded to about three digits.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("nothing"),
            Self::Number(number) => f.write_str(&rounded(*number)),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Vector([x, y]) => write!(f, "({}, {})", rounded(*x), rounded(*y)),
            Self::Entity(id) => write!(f, "#{id}"),
            Self::Text(text) => write!(f, "'{text}'"),
            Self::Path(points) => write!(f, "path of {} points", points.len()),
        }
    }
}

fn rounded(number: f32) -> String {
    let decimals = match number.abs() {
        1e7.. => return format!("{number:.1e}"),
        100.0.. => return format!("{number:.0}"),
        10.0.. => 1,
        1.0.. => 2,
        _ => 3,
    };
    match format!("{number:.decimals$}").trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".to_owned(),
        text => text.to_owned(),
    }
}
