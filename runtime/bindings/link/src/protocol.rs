//! What the two ends say. Text messages are JSON. A binary message from the game is the next part of
//! its recording, and one from the editor is a bundle. `js/src/link.ts` speaks the same, but takes no pokes.
//!
//! Nothing here names a file: a behaviour's path is only its name within the game's world.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tropism::{Error, Event, Order, Value, World};

/// Rises when a message changes. `hello` and `refused` keep their shape, so that any two can tell.
pub const VERSION: u32 = 1;

/// Of any message. A recording is cut into pieces that are well within it.
pub const MAX_MESSAGE: usize = 4 << 20;
pub const PIECE: usize = 256 << 10;
/// Of a message from someone who has not yet shown the token.
pub const MAX_HELLO: usize = 4 << 10;

/// The editor repeats `pace` this often.
pub const HEARTBEAT: Duration = Duration::from_millis(250);
/// A pause lapses if it has not been repeated for this long.
pub const LEASE: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FromGame {
    Hello {
        version: u32,
        #[serde(default)]
        token: String,
        #[serde(default)]
        name: String,
    },
    /// The recording starts afresh, with a keyframe. `run` is the same for as long as the world is.
    Begin {
        run: String,
        /// Whether it may be sent a [`Poke`].
        #[serde(default)]
        takes_pokes: bool,
    },
    /// The game could not do as it was asked.
    Trouble { text: String },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FromEditor {
    /// `editor` differs each time that one starts listening.
    Welcome {
        editor: String,
    },
    Refused {
        reason: String,
    },
    Pace {
        paused: bool,
    },
    /// Asks a paused game for one tick.
    Step,
    /// Overrides a param while its slider is held. No value ends that.
    Param {
        behaviour: String,
        name: String,
        value: Option<f32>,
    },
    Poke {
        poke: Poke,
    },
}

/// A change to what the runtime itself keeps. The game's own things, such as places and attributes, are not on offer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Poke {
    Memory { bot: u64, name: String, value: Value },
    State { bot: u64, name: Option<String> },
    Order { bot: u64, name: String, values: Vec<(String, Value)> },
    Event { name: String, at: [f32; 2], team: u16 },
}

impl Poke {
    pub(crate) fn apply(self, world: &mut World) -> Result<(), Error> {
        match self {
            Self::Memory { bot, name, value } => world.set_memory(bot, &name, value),
            Self::State { bot, name } => world.force_state(bot, name.as_deref()),
            Self::Order { bot, name, values } => {
                let values = Vec::from_iter(values.iter().map(|(name, value)| (name.as_str(), value.clone())));
                world.order(bot, Order { name: &name, values: &values, ..Order::default() }).map(drop)
            }
            Self::Event { name, at, team } => {
                world.emit(Event { name, position: at, team, range: 1e9, value: 1.0, ..Event::default() })
            }
        }
    }
}

/// Tells one run, or one editor, from another. It is no secret.
pub(crate) fn unique_name() -> String {
    use std::hash::{BuildHasher, RandomState};
    format!("{:016x}", RandomState::new().hash_one(std::process::id()))
}
