//! Turning some ticks of a timeline into the bytes of a recording, a little at a time.

use std::ops::Range;

use tropism_sandbox::PlayerInput;
use web_time::Instant;

use super::Timeline;
use super::notes::{Note, start_recording};
use super::track::{Cursor, Place, Source, Track};

/// It has its own copy of the past, so the timeline is free to change meanwhile.
pub struct Export {
    ticks: Range<u64>,
    track: Track,
    cursor: Cursor,
    input: PlayerInput,
    is_finished: bool,
}

impl Timeline {
    /// In a what-if, it is of the new future, unless that is only a guess at a game's.
    pub(crate) fn export(&self, ticks: Range<u64>) -> Result<Export, String> {
        let track =
            self.what_if.as_ref().filter(|_| self.is_of_game()).map_or(&self.track, |open| &open.original).clone();
        let mut cursor = track.cursor_at(ticks.start)?;
        let ticks = cursor.tick()..ticks.end.clamp(cursor.tick(), track.ticks().end.max(cursor.tick()));
        if let Place::Run(sandbox) = &mut cursor.place {
            start_recording(sandbox, self.bookmarks.range(ticks.start..=ticks.end).copied().collect());
        }
        Ok(Export { ticks, track, cursor, input: PlayerInput::default(), is_finished: false })
    }
}

impl Export {
    /// The next bytes of the file.
    pub fn advance(&mut self, deadline: Instant) -> Result<Vec<u8>, String> {
        let log = match &self.track.source {
            Source::Run(log) => log,
            Source::Game(log) => {
                self.is_finished = true;
                return Ok(log.recording.to_bytes(self.ticks.clone()));
            }
        };
        while self.cursor.tick() < self.ticks.end {
            let input = log.input_at(self.cursor.tick());
            if std::mem::replace(&mut self.input, input) != input {
                write(&Note::Input(input), &mut self.cursor);
            }
            self.track.replay(&mut self.cursor)?;
            for logged in self.track.edits.get(&self.cursor.tick()).into_iter().flatten() {
                write(&Note::of(&logged.edit), &mut self.cursor);
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        self.is_finished = self.cursor.tick() >= self.ticks.end;
        Ok(match &mut self.cursor.place {
            Place::Run(sandbox) => sandbox.world_mut().take_recording(),
            Place::Game(_) => Vec::new(),
        })
    }

    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        (self.cursor.tick() - self.ticks.start) as f32 / (self.ticks.end - self.ticks.start).max(1) as f32
    }
}

fn write(note: &Note, cursor: &mut Cursor) {
    if let Place::Run(sandbox) = &mut cursor.place {
        note.write(sandbox);
    }
}
