//! Reading a recording, from a file or as a running game sends it.

use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tropism::record::Recording;

use super::Session;
use crate::platform::{disk, reading};

/// What the editor's own recordings are called. Any name will open.
pub const RECORDING_EXTENSION: &str = "trec";
const MAGIC: &[u8; 7] = b"TROPREC";
const MAX_BYTES: u64 = 4 << 30;

pub(crate) fn is_recording(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    disk::is_file(path)
        && (path.extension().is_some_and(|extension| extension == RECORDING_EXTENSION)
            || disk::open(path).and_then(|(mut file, _)| file.read_exact(&mut start)).is_ok_and(|()| start == *MAGIC))
}

/// The recording, and a warning if it is damaged. Both messages name the file.
pub(crate) fn read_recording(path: &Path) -> Result<(Recording, Option<String>), String> {
    let name = path.display();
    let read = || {
        let (mut file, mut start) = (reading::open(path, MAX_BYTES)?, Vec::new());
        (&mut file).take(MAGIC.len() as u64).read_to_end(&mut start)?;
        // Something else may be huge, or endless.
        if start == MAGIC { reading::read_all(start.as_slice().chain(file), MAX_BYTES) } else { Ok(start) }
    };
    let bytes = read().map_err(|error: std::io::Error| format!("cannot read {name}: {error}"))?;
    let recording = Recording::read(&bytes).map_err(|error| format!("{name}: {error}"))?;
    let end = recording.ticks().end;
    let warning =
        recording.damage().map(|cause| format!("{name} is damaged, and opens only up to tick {end}: {cause}"));
    Ok((recording, warning))
}

impl Session {
    /// Adds the next bytes of a running game's recording, cut anywhere. Gives all of it if the game has restarted.
    pub(crate) fn receive(&mut self, bytes: &[u8]) -> Option<Recording> {
        self.timeline.as_mut().filter(|timeline| timeline.is_live())?.receive(bytes)
    }
}

/// Where a recording opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot {
    pub tick: u64,
    pub bot: Option<u64>,
}

impl Spot {
    /// The name of the note that holds one.
    pub(crate) const NOTE: &str = "tropism-opens-at";

    pub(crate) fn of(recording: &Recording) -> Option<Self> {
        let player = recording.play_from(recording.ticks().start).ok()?;
        postcard::from_bytes(&player.notes().iter().find(|note| note.name == Self::NOTE)?.bytes).ok()
    }
}
