//! What the two ends say. Text messages are JSON. A binary message from the game is the next part of
//! its recording, and one from the editor is a bundle. `js/src/link.ts` speaks the same.
//!
//! Nothing here names a file: a behaviour's path is only its name within the game's world.

use std::time::Duration;

use serde::{Deserialize, Serialize};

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
    Begin { run: String },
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
}

/// Tells one run, or one editor, from another. It is no secret.
pub(crate) fn unique_name() -> String {
    use std::hash::{BuildHasher, RandomState};
    format!("{:016x}", RandomState::new().hash_one(std::process::id()))
}
