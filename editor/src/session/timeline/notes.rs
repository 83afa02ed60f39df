//! What a sandbox run adds to a recording, so that it can be run again and not only replayed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tropism::record::{self, Options};
use tropism_sandbox::{Arena, PlayerInput, Poke, Sandbox};
use tropism_text::unknown_format;

use super::Change;

const NAME: &str = "tropism-sandbox";
/// The first byte of each note.
const VERSION: u8 = 1;
/// The editor makes keyframes of its own, so these are for `explain` and for later releases.
const KEYFRAME_EVERY: u32 = 300;

#[derive(Serialize, Deserialize)]
pub(super) struct ArenaFiles {
    path: String,
    texts: BTreeMap<String, String>,
}

impl ArenaFiles {
    fn of(arena: &Arena) -> Self {
        let texts = arena.all_sources().map(|(path, text)| (path.to_owned(), text.to_owned())).collect();
        Self { path: arena.path().to_owned(), texts }
    }

    pub fn load(&self) -> Result<Arena, String> {
        Arena::load(&self.texts, &self.path).map_err(|problems| {
            format!("its arena does not load: {}", problems.iter().next().map_or("", |problem| &problem.message))
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum Note {
    Start {
        files: ArenaFiles,
        save: Vec<u8>,
        bookmarks: Vec<u64>,
    },
    /// It holds until the next.
    Input(PlayerInput),
    Arena(ArenaFiles),
    Param {
        behaviour: String,
        name: String,
        value: Option<f32>,
    },
    Mute {
        bot: u64,
        term: String,
        is_muted: bool,
    },
    Preset(Option<String>),
    Poke(Poke),
}

impl Note {
    pub fn of(edit: &Change) -> Self {
        match edit.clone() {
            Change::Arena(arena) => Self::Arena(ArenaFiles::of(&arena)),
            Change::Param { behaviour, name, value } => Self::Param { behaviour, name, value },
            Change::Mute { bot, term, is_muted } => Self::Mute { bot, term, is_muted },
            Change::Preset(name) => Self::Preset(name),
            Change::Poke(poke) => Self::Poke(poke),
        }
    }

    pub fn write(&self, sandbox: &mut Sandbox) {
        // Writing to memory cannot fail.
        let bytes = postcard::to_extend(self, vec![VERSION]).unwrap_or_default();
        sandbox.world_mut().record_note(NAME, &bytes);
    }

    /// Those of some other game are skipped.
    pub fn read_all(notes: &[record::Note]) -> Result<Vec<Self>, String> {
        let read = |note: &record::Note| match note.bytes.split_first() {
            Some((&VERSION, body)) => postcard::from_bytes(body).map_err(|_| "its notes cannot be read".to_owned()),
            found => Err(format!("a note of it {}", unknown_format(found.map_or(0, |(&found, _)| found), VERSION))),
        };
        notes.iter().filter(|note| note.name == NAME).map(read).collect()
    }
}

/// Makes a sandbox record from here on. Take the bytes from its world.
pub fn start_recording(sandbox: &mut Sandbox, bookmarks: Vec<u64>) {
    let start = Note::Start { files: ArenaFiles::of(sandbox.arena()), save: sandbox.save(), bookmarks };
    sandbox.world_mut().start_recording(Options { keyframe_every: KEYFRAME_EVERY, ..Options::default() });
    start.write(sandbox);
}

/// Pokes a sandbox so that its recording, if it is making one, can do the same.
pub fn poke_on_record(sandbox: &mut Sandbox, poke: Poke) {
    let change = Change::Poke(poke);
    Note::of(&change).write(sandbox);
    change.apply(sandbox);
}
