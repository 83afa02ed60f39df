//! All that has happened in a game, and a playhead that can stand anywhere in it.
//!
//! A [`track::Track`] is one course of events. Its source is either a sandbox run, which is simulated
//! again from the nearest save, or another game's recording, which is replayed. A what-if is a second
//! track that shares the first one's past. Long jobs are done a slice at a time, between frames.

mod change;
mod export;
mod feed;
mod game_log;
mod ghosts;
mod live;
mod lives;
mod notes;
mod packed;
mod run_log;
mod scan;
mod track;
mod trail;
mod what_if;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tropism_sandbox::{Arena, PlayerInput, Sandbox, Scene};

pub use change::Change;
pub(crate) use change::changed_files;
pub(super) use export::Export;
pub use ghosts::{Ghost, Path as GhostPath};
pub use lives::{Firing, Life};
pub(crate) use notes::{poke_on_record, start_recording};
pub use scan::Scan;
pub use what_if::{Difference, WhatIf};

use feed::Feed;
use track::{Cursor, Place, Source, Track};
use web_time::Instant;

/// One version of the past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edition {
    /// No two have the same, even in different timelines.
    pub number: u64,
    /// It is the same as the edition before, up to this tick.
    pub from: u64,
}

impl Edition {
    fn starting(from: u64) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self { number: COUNT.fetch_add(1, Ordering::Relaxed) + 1, from }
    }
}

/// How much of the past is kept. Beyond either limit, the oldest part is forgotten.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cap {
    pub bytes: usize,
    /// Of game time. It applies to the sandbox's runs.
    pub minutes: u32,
}

impl Default for Cap {
    fn default() -> Self {
        Self { bytes: 64_000_000, minutes: 15 }
    }
}

/// What came of asking the playhead to take a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    New,
    Replayed,
    /// The next step is still being read or worked out.
    Waiting,
    AtEnd,
}

/// Where a timeline's steps come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SessionKind {
    Sandbox,
    Recording,
    /// A running game's recording.
    Stream,
    /// A running game that also takes changes.
    LinkedGame,
}

pub struct Timeline {
    pub(crate) kind: SessionKind,
    track: Track,
    /// The playhead.
    cursor: Cursor,
    /// The files as they were last taken in, wherever the playhead is.
    newest: Arena,
    what_if: Option<WhatIf>,
    feed: Option<Feed>,
    /// The files at the end of what the feed has read, and whether the workbench has yet to see them.
    files_read: Arena,
    has_new_files: bool,
    cap: Cap,
    edition: Edition,
    /// Until then, one edition stands for all the rewrites since the last that was seen.
    is_edition_seen: bool,
    warnings: Vec<String>,
    pub(super) bookmarks: BTreeSet<u64>,
    pub(super) range: Option<Range<u64>>,
    pub(super) is_looping: bool,
}

impl Timeline {
    pub(crate) fn new(arena: &Arena, seed: u64) -> Self {
        let (track, cursor) = Track::of_run(Sandbox::new(arena, seed));
        Self::over(track, cursor)
    }

    fn over(track: Track, cursor: Cursor) -> Self {
        Self {
            newest: cursor.scene().arena().clone(),
            files_read: cursor.scene().arena().clone(),
            track,
            cursor,
            what_if: None,
            feed: None,
            has_new_files: false,
            kind: SessionKind::Sandbox,
            cap: Cap::default(),
            edition: Edition::starting(0),
            is_edition_seen: false,
            warnings: Vec::new(),
            bookmarks: BTreeSet::new(),
            range: None,
            is_looping: false,
        }
    }

    /// The game at the playhead.
    pub fn scene(&self) -> &Scene {
        self.cursor.scene()
    }

    /// A copy of the sandbox, to play on from that tick.
    pub fn sandbox_at(&self, tick: u64) -> Result<Sandbox, String> {
        match if tick == self.tick() { self.cursor.clone() } else { self.track.cursor_at(tick)? }.place {
            Place::Run(sandbox) => Ok(*sandbox),
            Place::Game(_) => Err("only the sandbox's games can be played on".to_owned()),
        }
    }

    pub fn kind(&self) -> SessionKind {
        self.kind
    }

    /// Where the playhead is.
    pub fn tick(&self) -> u64 {
        self.cursor.tick()
    }

    /// The steps that can be visited. The playhead can also stand at the end.
    pub fn ticks(&self) -> Range<u64> {
        self.track.ticks()
    }

    /// The same, with what is still being read or worked out.
    pub fn extent(&self) -> Range<u64> {
        let coming = self.what_if.iter().map(|open| open.original.ticks().end).chain(self.feed.iter().map(|it| it.end));
        self.ticks().start..coming.fold(self.ticks().end, u64::max)
    }

    /// The stretches that a game's recording lacks.
    pub fn gaps(&self) -> Vec<Range<u64>> {
        self.track.gaps()
    }

    pub fn is_in_past(&self) -> bool {
        self.tick() < self.extent().end
    }

    /// Whether it is a recording that can only be replayed, as the sandbox did not make it.
    pub fn is_of_game(&self) -> bool {
        matches!(self.track.source, Source::Game(_))
    }

    /// Whether a running game is still adding to it.
    pub fn is_live(&self) -> bool {
        matches!(self.kind, SessionKind::Stream | SessionKind::LinkedGame)
    }

    /// Every bot that it holds, living or dead, by id.
    pub fn lives(&self) -> &BTreeMap<u64, Life> {
        self.track.lives.by_id()
    }

    pub fn life(&self, id: u64) -> Option<&Life> {
        self.lives().get(&id)
    }

    /// The bots of the same kind that came before or after this one, if there is only ever one at a time.
    pub fn other_lives_of(&self, id: u64) -> Vec<&Life> {
        let Some(own) = self.life(id) else { return Vec::new() };
        let (kin, ticks) = (self.lives().values().filter(|life| life.kind == own.kind), own.ticks());
        // One of a crowd is soon found to have company.
        let overlaps = |life: &Life| life.ticks().start < ticks.end && ticks.start < life.ticks().end;
        if kin.clone().any(|life| !std::ptr::eq(life, own) && overlaps(life)) {
            return Vec::new();
        }
        let mut kin = Vec::from_iter(kin);
        kin.sort_by_cached_key(|life| life.ticks().start);
        let take_turns = kin.windows(2).all(|pair| pair[0].ticks().end <= pair[1].ticks().start);
        kin.retain(|&life| take_turns && !std::ptr::eq(life, own));
        kin
    }

    /// Each reload, param change, mute and poke, with its tick.
    pub fn edits(&self) -> impl Iterator<Item = (u64, &str)> {
        let made = self.track.edits.iter().flat_map(|(&tick, edits)| edits.iter().map(move |logged| (tick, logged)));
        let recorded =
            self.game().into_iter().flat_map(|log| &log.reloads).map(|(tick, label)| (*tick, label.as_str()));
        made.filter_map(|(tick, logged)| Some((tick, logged.label.as_deref()?))).chain(recorded)
    }

    /// The tick of the last poke up to the playhead.
    pub fn last_poked(&self) -> Option<u64> {
        let mut edits = self.track.edits.range(..=self.tick());
        edits.rfind(|(_, made)| made.iter().any(|it| matches!(it.edit, Change::Poke(_)))).map(|(&tick, _)| tick)
    }

    /// Where this release decides otherwise than the one that made the recording.
    pub fn differing(&self) -> &[Range<u64>] {
        self.game().map_or(&[], |log| &log.differing)
    }

    fn game(&self) -> Option<&game_log::GameLog> {
        if let Source::Game(log) = &self.track.source { Some(log) } else { None }
    }

    pub fn bookmarks(&self) -> &BTreeSet<u64> {
        &self.bookmarks
    }

    /// The ticks that a person has picked out, to loop or to save.
    pub fn range(&self) -> Option<Range<u64>> {
        let (range, held) = (self.range.as_ref()?, self.extent());
        Some(range.start.max(held.start)..range.end.min(held.end)).filter(|range| !range.is_empty())
    }

    pub fn is_looping(&self) -> bool {
        self.is_looping && self.range().is_some()
    }

    /// The memory that the past takes. A what-if's second future is extra.
    pub fn byte_len(&self) -> usize {
        self.what_if.as_ref().map_or(&self.track, |open| &open.original).byte_len()
    }

    /// The time that the sandbox's new steps have taken, without the cost of recording them.
    pub fn time_simulating(&self) -> Duration {
        if let Source::Run(log) = &self.track.source { log.simulating } else { Duration::ZERO }
    }

    pub fn cap(&self) -> Cap {
        self.cap
    }

    pub fn edition(&self) -> Edition {
        self.edition
    }

    pub(crate) fn newest_files(&self) -> &Arena {
        &self.newest
    }

    /// The files, if the recording that is being read has reloaded some since the last call.
    pub(super) fn take_new_files(&mut self) -> Option<Arena> {
        std::mem::take(&mut self.has_new_files).then(|| self.newest.clone())
    }

    pub(super) fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    pub(super) fn set_cap(&mut self, cap: Cap) -> Result<(), String> {
        self.cap = cap;
        self.fit_under_cap()
    }

    fn fit_under_cap(&mut self) -> Result<(), String> {
        if self.what_if.is_some() || self.is_of_game() && !self.is_live() {
            return Ok(());
        }
        if !self.is_of_game() {
            let length = (self.cap.minutes as f32 * 60.0 / self.scene().dt()).round() as u64;
            self.track.forget_before(self.ticks().end.saturating_sub(length).min(self.tick()));
        }
        self.track.shrink_to(self.cap.bytes, self.tick());
        while self.bookmarks.first().is_some_and(|&tick| tick < self.track.ticks().start) {
            self.bookmarks.pop_first();
        }
        if self.tick() < self.ticks().start { self.seek(0) } else { Ok(()) }
    }

    /// While the game is paused, edits pile up at one tick, where dropping older ticks cannot reach them.
    fn fit_edits_under_cap(&mut self) -> Result<(), String> {
        self.fit_under_cap()?;
        if self.track.bytes_of_edits() > self.cap.bytes {
            (self.track, self.cursor) = Track::of_run(self.sandbox_at(self.tick())?);
            self.bookmarks = self.bookmarks.split_off(&self.cursor.tick());
        }
        Ok(())
    }

    pub(crate) fn seek(&mut self, tick: u64) -> Result<(), String> {
        self.track.seek(&mut self.cursor, tick)
    }

    pub(super) fn step(&mut self, input: PlayerInput) -> Result<Step, String> {
        if self.track.replay(&mut self.cursor)? {
            return Ok(Step::Replayed);
        }
        Ok(match &self.what_if {
            Some(open) if open.is_finished() => Step::AtEnd,
            Some(_) => Step::Waiting,
            None if self.feed.is_some() => Step::Waiting,
            None if self.is_of_game() => Step::AtEnd,
            None => {
                self.track.extend(&mut self.cursor, Some(input))?;
                self.fit_under_cap()?;
                Step::New
            }
        })
    }

    /// Makes an edit now if the playhead is in the present, and otherwise tries it as a what-if.
    pub(super) fn edit(&mut self, edit: Change, watched: Option<u64>) -> Result<(), String> {
        let files = if let Change::Arena(arena) = &edit { Some(arena.clone()) } else { None };
        if self.is_in_past() || self.what_if.is_some() || self.feed.is_some() || self.is_of_game() {
            self.try_edit(Some(edit), watched)?;
        } else {
            self.track.edit(&mut self.cursor, edit);
            self.fit_edits_under_cap()?;
        }
        files.into_iter().for_each(|files| self.newest = files);
        Ok(())
    }

    /// Makes the playhead the present, for a person to play on from there.
    pub(super) fn forget_future(&mut self) {
        self.track = self.track.fork(&mut self.cursor);
        self.track.forget_plans();
        (self.what_if, self.feed) = (None, None);
        self.bookmarks.split_off(&(self.tick() + 1));
        self.rewrite(self.tick());
        if !changed_files(self.scene().arena(), &self.newest).is_empty() {
            self.track.edit(&mut self.cursor, Change::Arena(self.newest.clone()));
        }
    }

    fn rewrite(&mut self, from: u64) {
        let is_seen = std::mem::take(&mut self.is_edition_seen);
        self.edition = Edition::starting(if is_seen { from } else { from.min(self.edition.from) });
    }

    pub(super) fn mark_edition_seen(&mut self) {
        self.is_edition_seen = true;
    }

    /// Works out more of the what-if, or else reads more of the recording. True if there is more.
    pub(crate) fn work(&mut self, deadline: Instant) -> Result<bool, String> {
        if let Some(what_if) = &mut self.what_if {
            what_if.work(&mut self.track, deadline)?;
            return Ok(!what_if.is_finished());
        }
        if self.is_loading() {
            self.read_on(deadline)?;
        }
        Ok(self.is_loading())
    }
}
