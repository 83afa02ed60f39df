//! Reading a recording into a timeline, a little at a time.

use std::sync::Arc;

use tropism::record::{Player, Recording};
use tropism_sandbox::{PlayerInput, Sandbox};
use web_time::Instant;

use super::game_log::GameLog;
use super::notes::Note;
use super::track::{Cursor, Place, Source, Track};
use super::{Cap, Change, SessionKind, Timeline, changed_files};

/// What is still to be read.
pub(super) struct Feed {
    /// At the end of the track.
    cursor: Cursor,
    rerun: Option<Rerun>,
    /// Where the recording ends, for now.
    pub end: u64,
}

/// A sandbox's recording, played beside the sandbox that runs it again.
struct Rerun {
    name: String,
    recording: Arc<Recording>,
    player: Player,
    input: PlayerInput,
}

impl Rerun {
    /// False at the end. An error means that this release does not repeat the run.
    fn step(&mut self, track: &mut Track, cursor: &mut Cursor) -> Result<bool, String> {
        for note in Note::read_all(self.player.notes())? {
            match note {
                Note::Start { .. } => {}
                Note::Input(input) => self.input = input,
                Note::Arena(files) => track.edit(cursor, Change::Arena(files.load()?)),
                Note::Param { behaviour, name, value } => track.edit(cursor, Change::Param { behaviour, name, value }),
                Note::Mute { bot, term, is_muted } => track.edit(cursor, Change::Mute { bot, term, is_muted }),
                Note::Poke(poke) => track.edit(cursor, Change::Poke(poke)),
                Note::Preset(name) => track.edit(cursor, Change::Preset(name)),
            }
        }
        let agrees = self.player.world().intent_hash() == cursor.world().intent_hash();
        match self.player.step(&self.recording).map_err(|error| error.to_string())? {
            None => Ok(false),
            Some(played) if agrees && played.matches && played.tick == cursor.tick() => {
                track.extend(cursor, Some(self.input))
            }
            Some(played) => Err(format!("by tick {} it goes differently in this release", played.tick)),
        }
    }
}

/// The sandbox that a recording began with and its bookmarks, or `None` if it is of another game.
fn starting_sandbox(player: &Player) -> Result<Option<(Sandbox, Vec<u64>)>, String> {
    let Some(Note::Start { files, save, bookmarks }) = Note::read_all(player.notes())?.into_iter().next() else {
        return Ok(None);
    };
    let sandbox = Sandbox::restore(&files.load()?, &save).map_err(|error| error.to_string())?;
    Ok(Some((sandbox, bookmarks)))
}

impl Timeline {
    /// A timeline that stands at the start of a recording, and grows as [`Timeline::work`] reads it.
    pub(crate) fn of_recording(name: &str, recording: Recording) -> Result<Self, String> {
        let player = recording.play_from(recording.ticks().start).map_err(|error| error.to_string())?;
        let (end, recording) = (recording.ticks().end, Arc::new(recording));
        let (sandbox, bookmarks) = match starting_sandbox(&player) {
            Ok(Some(start)) => start,
            Ok(None) => return Self::of_game(name, recording),
            Err(cause) => return Self::without_sandbox(name, recording, &cause),
        };
        let (track, cursor) = Track::of_run(sandbox);
        let rerun = Some(Rerun { name: name.to_owned(), recording, player, input: PlayerInput::default() });
        let feed = Some(Feed { cursor: cursor.clone(), rerun, end });
        Ok(Self {
            kind: SessionKind::Recording,
            feed,
            bookmarks: bookmarks.into_iter().collect(),
            ..Self::over(track, cursor)
        })
    }

    fn of_game(name: &str, recording: Arc<Recording>) -> Result<Self, String> {
        let end = recording.ticks().end;
        let (track, cursor) = Track::of_game(GameLog::new(name, recording)?)?;
        Ok(Self {
            kind: SessionKind::Recording,
            feed: Some(Feed { cursor: cursor.clone(), rerun: None, end }),
            ..Self::over(track, cursor)
        })
    }

    fn without_sandbox(name: &str, recording: Arc<Recording>, cause: &str) -> Result<Self, String> {
        let warning = format!("The sandbox cannot run {name} again, so it is shown as it was recorded: {cause}");
        Ok(Self { warnings: vec![warning], ..Self::of_game(name, recording)? })
    }

    /// A timeline for a game that is still running, once `recording` has a keyframe.
    pub(crate) fn of_stream(name: &str, recording: Recording) -> Result<Self, String> {
        Ok(Self { kind: SessionKind::Stream, ..Self::of_game(name, Arc::new(recording))? })
    }

    /// Adds the next bytes of a running game's recording. Returns all of it if the game has
    /// restarted, as it then needs a new timeline.
    pub(crate) fn receive(&mut self, bytes: &[u8]) -> Option<Recording> {
        let track = self.what_if.as_mut().map_or(&mut self.track, |what_if| &mut what_if.original);
        let Source::Game(log) = &mut track.source else { return None };
        let (before, size) = (log.recording.ticks(), log.recording.byte_len());
        Arc::make_mut(&mut log.recording).push(bytes);
        let now = log.recording.ticks();
        if now.start != before.start || now.end < before.end || log.recording.byte_len() < size {
            return Some(Recording::clone(&log.recording));
        }
        self.feed.iter_mut().for_each(|feed| feed.end = now.end);
        if let Place::Game(place) = &mut self.cursor.place {
            // Damage is reported when the feed reaches it.
            place.player_mut().catch_up(&log.recording).ok();
        }
        None
    }

    /// Whether some of a recording has yet to be read.
    pub fn is_loading(&self) -> bool {
        self.feed.as_ref().is_some_and(|feed| !self.is_live() || feed.cursor.tick() < feed.end)
    }

    pub(super) fn read_on(&mut self, deadline: Instant) -> Result<(), String> {
        let Some(mut feed) = self.feed.take() else { return Ok(()) };
        let mut has_more = true;
        while has_more {
            has_more = match &mut feed.rerun {
                None => self.track.extend(&mut feed.cursor, None)?,
                Some(rerun) => match rerun.step(&mut self.track, &mut feed.cursor) {
                    Ok(has_more) => has_more,
                    Err(cause) => {
                        let plain = Self::without_sandbox(&rerun.name, rerun.recording.clone(), &cause)?;
                        *self = Self { bookmarks: std::mem::take(&mut self.bookmarks), cap: self.cap, ..plain };
                        return Ok(());
                    }
                },
            };
            if Instant::now() >= deadline {
                break;
            }
        }
        self.track.make_edits(&mut self.cursor);
        let files = feed.cursor.scene().arena();
        if !changed_files(&self.files_read, files).is_empty() {
            (self.newest, self.files_read, self.has_new_files) = (self.newest_given(files), files.clone(), true);
        }
        self.track.measure();
        match self.is_live() {
            true => self.fit_under_cap()?,
            // A file is shown whole, whatever its size.
            false => self.cap.bytes = self.cap.bytes.max(self.track.byte_len().next_multiple_of(Cap::default().bytes)),
        }
        self.feed = (has_more || self.is_live()).then_some(feed);
        Ok(())
    }
}
