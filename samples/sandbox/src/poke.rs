//! What a person can do to a running game.

use std::fmt;

use serde::{Deserialize, Serialize};
use tropism::{Event, Order, Value, World};

use crate::space::FARTHEST;

/// One change between two steps. Recordings hold these, so new ones go at the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each field is what its name says")]
pub enum Poke {
    /// Sets an attribute once. The rules may change it again.
    Attribute { body: u64, name: String, value: Value },
    /// One that the arena works out is held at a number until it is set to nothing.
    Global { name: String, value: Value },
    /// Writes a memory, as its own rule would.
    Memory { bot: u64, name: String, value: Value },
    /// Forces a state, or lets the bot decide again.
    State { bot: u64, name: Option<String> },
    /// It replaces the bot's other orders.
    Order { bot: u64, name: String, values: Vec<(String, Value)> },
    /// It is heard everywhere.
    Event { name: String, at: [f32; 2], team: u16 },
    /// To the nearest place with room.
    Move { body: u64, to: [f32; 2] },
    /// One more of a kind.
    Spawn { kind: String, at: [f32; 2] },
    /// Takes a body away without its dying.
    Remove { body: u64 },
    /// One that has a `when` is held until it is given `None`.
    Switch { piece: String, is_on: Option<bool> },
    /// Takes away all bodies but obstacles, and stops spawns, waves, rounds and the ball for good.
    Clear,
}

impl Poke {
    /// As far as it can be done with no rules, as in another game's recording.
    pub fn apply_to_world(&self, world: &mut World) -> Result<(), tropism::Error> {
        match self {
            Self::Attribute { body, name, value } => {
                let attribute = world.attribute(name);
                world.set_attribute(*body, attribute, value.clone())
            }
            Self::Global { name, value } => world.set_global(name, value.clone()),
            Self::Memory { bot, name, value } => world.set_memory(*bot, name, value.clone()),
            Self::State { bot, name } => world.force_state(*bot, name.as_deref()),
            Self::Order { bot, name, values } => {
                let values = Vec::from_iter(values.iter().map(|(name, value)| (name.as_str(), value.clone())));
                world.order(*bot, Order { name, values: &values, ..Order::default() }).map(drop)
            }
            Self::Event { name, at, team } => {
                let (name, position, team) = (name.clone(), *at, *team);
                world.emit(Event { name, position, team, range: FARTHEST, value: 1.0, ..Event::default() })
            }
            Self::Switch { piece, is_on } => is_on.map_or(Ok(()), |is_on| world.switch_piece(piece, is_on)),
            Self::Move { .. } | Self::Spawn { .. } | Self::Remove { .. } | Self::Clear => {
                Err(tropism::Error::InvalidInput("only the game itself can move, add or remove its bodies".to_owned()))
            }
        }
    }
}

impl fmt::Display for Poke {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Attribute { body, name, value } | Self::Memory { bot: body, name, value } => {
                write!(f, "set {name} of #{body} to {value}")
            }
            Self::Global { name, value } => write!(f, "set {name} to {value}"),
            Self::State { bot, name: Some(name) } => write!(f, "forced #{bot} into {name}"),
            Self::State { bot, name: None } => write!(f, "let #{bot} decide again"),
            Self::Order { bot, name, .. } => write!(f, "ordered #{bot} to {name}"),
            Self::Event { name, .. } => write!(f, "fired the event {name}"),
            Self::Move { body, .. } => write!(f, "moved #{body}"),
            Self::Spawn { kind, .. } => write!(f, "spawned {kind}"),
            Self::Remove { body } => write!(f, "removed #{body}"),
            Self::Switch { piece, is_on: Some(true) } => write!(f, "switched {piece} on"),
            Self::Switch { piece, is_on: Some(false) } => write!(f, "switched {piece} off"),
            Self::Switch { piece, is_on: None } => write!(f, "handed {piece} back to the arena"),
            Self::Clear => f.write_str("cleared the arena"),
        }
    }
}
