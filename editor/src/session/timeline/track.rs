//! One course of events, from either kind of source, and cursors that move along it.

use std::collections::BTreeMap;
use std::ops::Range;

use tropism::World;
use tropism_sandbox::{PlayerInput, Sandbox, Scene};
use web_time::Instant;

use super::Change;
use super::game_log::{GameLog, GamePlace};
use super::lives::Lives;
use super::run_log::RunLog;
use super::trail::Trail;

#[derive(Clone)]
pub(super) enum Source {
    Run(RunLog),
    Game(GameLog),
}

#[derive(Clone)]
pub(super) enum Place {
    Run(Box<Sandbox>),
    Game(Box<GamePlace>),
}

/// The game at one tick of a track, with that tick's edits made.
#[derive(Clone)]
pub(super) struct Cursor {
    pub place: Place,
    /// At the end of a track, more edits may come.
    edits_made: usize,
}

impl Cursor {
    fn at(place: Place) -> Self {
        Self { place, edits_made: 0 }
    }

    pub fn scene(&self) -> &Scene {
        match &self.place {
            Place::Run(sandbox) => sandbox,
            Place::Game(place) => place.scene(),
        }
    }

    pub fn world(&self) -> &World {
        match &self.place {
            Place::Run(sandbox) => sandbox.world(),
            Place::Game(place) => place.player().world(),
        }
    }

    pub fn tick(&self) -> u64 {
        self.world().tick()
    }

    pub fn kind_of(&self, id: u64) -> &str {
        let kind = match &self.place {
            Place::Run(sandbox) => sandbox.body(id).map(|body| body.kind()),
            Place::Game(_) => {
                self.world().intent(id).and_then(|it| Some(self.world().behaviour(it.behaviour())?.name()))
            }
        };
        kind.unwrap_or("bot")
    }
}

/// An edit, and what to call it on the timeline.
#[derive(Clone)]
pub(super) struct Logged {
    pub edit: Change,
    pub label: Option<String>,
    bytes: usize,
}

#[derive(Clone)]
pub(super) struct Track {
    pub source: Source,
    /// By the tick before whose step they are made. A what-if has some beyond its end.
    pub edits: BTreeMap<u64, Vec<Logged>>,
    pub lives: Lives,
    /// Only of a sandbox run.
    pub trail: Trail,
    end: u64,
    /// As last measured.
    bytes: usize,
}

impl Track {
    pub fn of_run(sandbox: Sandbox) -> (Self, Cursor) {
        Self::begin(Source::Run(RunLog::new(&sandbox)), Place::Run(Box::new(sandbox)))
    }

    pub fn of_game(log: GameLog) -> Result<(Self, Cursor), String> {
        let place = log.restore(log.recording.ticks().start)?;
        Ok(Self::begin(Source::Game(log), Place::Game(Box::new(place))))
    }

    fn begin(source: Source, place: Place) -> (Self, Cursor) {
        let cursor = Cursor::at(place);
        let (edits, lives, trail) = Default::default();
        let mut track = Self { source, edits, lives, trail, end: cursor.tick(), bytes: 0 };
        track.lives.observe(cursor.tick(), cursor.world(), |id| cursor.kind_of(id));
        track.measure();
        (track, cursor)
    }

    /// The steps that it holds. A cursor can also stand at the end.
    pub fn ticks(&self) -> Range<u64> {
        let start = match &self.source {
            Source::Run(log) => log.start(),
            Source::Game(log) => log.recording.ticks().start,
        };
        start..self.end.max(start)
    }

    /// The stretches that a game's recording lacks.
    pub fn gaps(&self) -> Vec<Range<u64>> {
        let Source::Game(log) = &self.source else { return Vec::new() };
        log.recording.spans().windows(2).map(|pair| pair[0].end..pair[1].start).collect()
    }

    pub fn byte_len(&self) -> usize {
        self.bytes
    }

    /// The tick nearest to this one that it holds. From a gap, it goes on or goes back.
    fn nearest(&self, tick: u64, goes_on: bool) -> u64 {
        let tick = tick.clamp(self.ticks().start, self.ticks().end);
        match self.gaps().into_iter().find(|gap| gap.contains(&tick)) {
            Some(gap) if goes_on => gap.end,
            Some(gap) => gap.start.saturating_sub(1).max(self.ticks().start),
            None => tick,
        }
    }

    /// A cursor at this tick, or at the first after it that there is.
    pub fn cursor_at(&self, tick: u64) -> Result<Cursor, String> {
        let tick = self.nearest(tick, true);
        let mut cursor = Cursor::at(match &self.source {
            Source::Run(log) => Place::Run(Box::new(log.restore(tick)?)),
            Source::Game(log) => Place::Game(Box::new(log.restore(tick)?)),
        });
        self.make_edits(&mut cursor);
        while cursor.tick() < tick && self.replay(&mut cursor)? {}
        Ok(cursor)
    }

    pub fn seek(&self, cursor: &mut Cursor, tick: u64) -> Result<(), String> {
        let (from, to) = (cursor.tick(), self.nearest(tick, tick >= cursor.tick()));
        let is_on_the_way = (self.ticks().start..=to).contains(&from)
            && match &self.source {
                Source::Run(log) => log.keyframe_before(to) <= from,
                Source::Game(log) => log.is_near(from, to),
            };
        if !is_on_the_way {
            *cursor = self.cursor_at(to)?;
        }
        while cursor.tick() < to && self.replay(cursor)? {}
        Ok(())
    }

    /// Takes a step that has been taken before. False at the end.
    pub fn replay(&self, cursor: &mut Cursor) -> Result<bool, String> {
        if cursor.tick() >= self.end {
            return Ok(false);
        }
        self.make_edits(cursor);
        let has_stepped = match (&self.source, &mut cursor.place) {
            (Source::Run(log), Place::Run(sandbox)) => {
                sandbox.step_in_parallel(&log.input_at(sandbox.tick()));
                true
            }
            (Source::Game(log), Place::Game(place)) => {
                place.player_mut().step(&log.recording).map_err(|error| error.to_string())?.is_some()
            }
            _ => false,
        };
        if has_stepped {
            cursor.edits_made = 0;
            self.make_edits(cursor);
        }
        Ok(has_stepped)
    }

    /// Takes a new step, with a cursor that is at the end. Without an `input`, the player does what
    /// was recorded. False if a game's recording holds no more.
    pub fn extend(&mut self, cursor: &mut Cursor, input: Option<PlayerInput>) -> Result<bool, String> {
        /// Ticks between measurements of a game's recording, which has no keyframes of ours.
        const MEASURE_EVERY: u64 = 300;
        self.make_edits(cursor);
        let tick = cursor.tick();
        let has_grown = match (&mut self.source, &mut cursor.place) {
            (Source::Run(log), Place::Run(sandbox)) => log.extend(sandbox, input.unwrap_or_else(|| log.input_at(tick))),
            (Source::Game(log), Place::Game(place)) => match log.extend(place)? {
                true => tick.is_multiple_of(MEASURE_EVERY),
                false => return Ok(false),
            },
            _ => return Ok(false),
        };
        (self.end, cursor.edits_made) = (cursor.tick(), 0);
        self.lives.observe(tick, cursor.world(), |id| cursor.kind_of(id));
        self.make_edits(cursor);
        if let Source::Run(_) = self.source {
            self.trail.observe(cursor.world());
        }
        if has_grown {
            self.measure();
        }
        Ok(true)
    }

    /// Makes an edit, with a cursor that is at the end.
    pub fn edit(&mut self, cursor: &mut Cursor, mut edit: Change) {
        let running = cursor.scene().arena();
        let (label, bytes) = (edit.describe(running), edit.share_with(running));
        self.edits.entry(cursor.tick()).or_default().push(Logged { edit, label, bytes });
        self.bytes += bytes;
        let started = Instant::now();
        self.make_edits(cursor);
        if let Source::Run(log) = &mut self.source {
            log.add_cost(started.elapsed());
            self.trail.observe(cursor.world());
        }
    }

    pub fn make_edits(&self, cursor: &mut Cursor) {
        let Some(edits) = self.edits.get(&cursor.tick()) else { return };
        for Logged { edit, .. } in edits.iter().skip(cursor.edits_made) {
            match &mut cursor.place {
                Place::Run(sandbox) => edit.apply(sandbox),
                Place::Game(place) => edit.apply_to_world(place.player_mut().diverge()),
            }
        }
        cursor.edits_made = edits.len();
    }

    /// A track that ends at the cursor, and has the same input and edits in store.
    pub fn fork(&self, cursor: &mut Cursor) -> Self {
        let mut fork = Self { end: cursor.tick(), ..self.clone() };
        match (&mut fork.source, &mut cursor.place) {
            (Source::Game(log), Place::Game(place)) => log.diverge(place),
            (Source::Run(log), _) => log.forget_keyframes_after(fork.end),
            _ => {}
        }
        fork.trail.forget_after(fork.end);
        fork.lives.forget_from(fork.end);
        fork.lives.observe(fork.end, cursor.world(), |id| cursor.kind_of(id));
        fork
    }

    /// Drops the input and edits that are in store beyond the end.
    pub fn forget_plans(&mut self) {
        self.edits.split_off(&(self.end + 1));
        if let Source::Run(log) = &mut self.source {
            log.forget_inputs_from(self.end);
        }
        self.measure();
    }

    /// Drops the oldest part if it is larger than this. A run keeps all from the tick `keep` on.
    pub fn shrink_to(&mut self, max_bytes: usize, keep: u64) {
        if self.bytes <= max_bytes {
            return;
        }
        // A little under, so that this is not done again at once.
        let (wanted, bytes) = (max_bytes - max_bytes / 32, self.bytes);
        let share = |size: usize| (size as f64 * wanted as f64 / bytes as f64) as usize;
        match &mut self.source {
            Source::Run(log) => log.shrink_to(share(log.byte_len()), keep),
            Source::Game(log) => log.shrink_to(share(log.recording.byte_len())),
        }
        self.tidy_start();
    }

    /// Drops what a run does not need in order to reach this tick.
    pub fn forget_before(&mut self, tick: u64) {
        if let Source::Run(log) = &mut self.source
            && log.keyframe_before(tick) > log.start()
        {
            log.shrink_to(0, tick);
            self.tidy_start();
        }
    }

    fn tidy_start(&mut self) {
        let start = self.ticks().start;
        self.edits = self.edits.split_off(&start);
        self.lives.forget_before(start);
        self.trail.forget_before(start);
        self.measure();
    }

    pub fn measure(&mut self) {
        let source = match &self.source {
            Source::Run(log) => log.byte_len(),
            Source::Game(log) => log.recording.byte_len(),
        };
        self.bytes = source + self.bytes_of_edits() + self.lives.byte_len() + self.trail.byte_len();
    }

    pub fn bytes_of_edits(&self) -> usize {
        self.edits.values().flatten().map(|logged| logged.bytes).sum()
    }
}
