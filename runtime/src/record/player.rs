use std::sync::Arc;

use super::StoredIntent;
use super::recording::Chunk;
use super::{Recording, RunHash};
use crate::world::recording::command::{Command, IntentChange, Names};
use crate::world::recording::packet;
use crate::world::recording::prediction::Prediction;
use crate::{BehaviourId, Error, World};

/// A place in a [`Recording`], and the world as it was there.
#[derive(Clone)]
pub struct Player {
    world: World,
    /// The chunk being read, and where its next packet starts.
    serial: u64,
    offset: usize,
    /// The packet being read, and where its next command starts.
    commands: Arc<[u8]>,
    cursor: usize,
    prediction: Prediction,
    names: Names,
    /// The step that comes next, if it has been read, and what came before it.
    next: Option<(f32, u64, Vec<IntentChange>)>,
    notes: Vec<Note>,
    reloads: Vec<BehaviourId>,
    dt: f32,
    has_diverged: bool,
    hash: RunHash,
    decide: fn(&mut World, f32) -> Result<(), Error>,
}

/// One step of a recording.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Played {
    /// Counted from 0.
    pub tick: u64,
    /// Its length in seconds.
    pub dt: f32,
    /// Whether every intent came out as it was stored, to the bit.
    pub matches: bool,
    /// What each bot did when it was recorded.
    pub intents: Vec<StoredIntent>,
    /// The behaviours that were reloaded or had a param set just before it.
    pub reloads: Vec<BehaviourId>,
    /// What the game noted just before it.
    pub notes: Vec<Note>,
}

/// See [`World::record_note`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// What the game calls this kind of note.
    pub name: String,
    /// Its contents.
    pub bytes: Vec<u8>,
}

fn damaged(tick: u64, cause: impl std::fmt::Display) -> Error {
    Error::Damaged(format!("the recording cannot be played at tick {tick}: {cause}"))
}

impl Player {
    pub(super) fn new(recording: &Recording, chunk: &Chunk) -> Result<Self, Error> {
        let mut player = Self {
            world: World::default(),
            serial: 0,
            offset: 0,
            commands: Arc::default(),
            cursor: 0,
            prediction: Prediction::default(),
            names: Names::default(),
            next: None,
            notes: Vec::new(),
            reloads: Vec::new(),
            dt: 1.0 / 60.0,
            has_diverged: false,
            hash: RunHash::default(),
            decide: World::step,
        };
        player.enter(recording, chunk)?;
        player.catch_up(recording)?;
        Ok(player)
    }

    /// It holds the inputs of the next step, so explaining a bot gives its reasons for that step.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// For trying a change. From here on the player keeps its own world, rather than taking each
    /// keyframe's, and stops at a gap. The game's recorded writes still apply.
    pub fn diverge(&mut self) -> &mut World {
        self.has_diverged = true;
        &mut self.world
    }

    /// Makes later steps run on the caller's rayon pool.
    #[cfg(feature = "parallel")]
    pub fn use_threads(&mut self) {
        self.decide = World::step_in_parallel;
    }

    /// The next step, counted from 0.
    pub fn tick(&self) -> u64 {
        self.world.tick()
    }

    /// The length of the next step, or at the end, of the last.
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// What the game noted before the next step.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Of the steps that this player has taken.
    pub fn hash(&self) -> RunHash {
        self.hash
    }

    /// Takes the next step and the writes after it. `None` at the end of what there is.
    pub fn step(&mut self, recording: &Recording) -> Result<Option<Played>, Error> {
        self.step_and_look(recording, |_, _| {})
    }

    /// The same, and shows `look` the world straight after the step, with its intents.
    pub fn step_and_look(
        &mut self,
        recording: &Recording,
        look: impl FnOnce(&World, &Played),
    ) -> Result<Option<Played>, Error> {
        self.catch_up(recording)?;
        let Some((dt, stored_hash, changes)) = self.next.take() else { return Ok(None) };
        let tick = self.tick();
        (self.decide)(&mut self.world, dt).map_err(|error| damaged(tick, error))?;
        let hash = self.world.intent_hash();
        self.hash.fold(hash);
        let played = Played {
            tick,
            dt,
            matches: hash == stored_hash,
            intents: changes.into_iter().map(|change| self.prediction.decode_intent(change)).collect(),
            reloads: std::mem::take(&mut self.reloads),
            notes: std::mem::take(&mut self.notes),
        };
        self.prediction.dt = dt;
        look(&self.world, &played);
        self.catch_up(recording)?;
        Ok(Some(played))
    }

    /// Applies the writes before the next step that have arrived since it last looked.
    pub fn catch_up(&mut self, recording: &Recording) -> Result<(), Error> {
        while self.next.is_none() && (self.cursor < self.commands.len() || self.next_packet(recording)?) {
            let tick = self.tick();
            let (command, rest) =
                postcard::take_from_bytes(&self.commands[self.cursor..]).map_err(|error| damaged(tick, error))?;
            self.cursor = self.commands.len() - rest.len();
            // In another future, a write may name something that is no longer there.
            if let Err(error) = self.apply(command, recording)
                && !self.has_diverged
            {
                return Err(damaged(tick, error));
            }
        }
        Ok(())
    }

    fn apply(&mut self, command: Command, recording: &Recording) -> Result<(), Error> {
        match command {
            Command::Step { dt, .. } if !(dt > 0.0 && dt.is_finite()) => {
                return Err(Error::InvalidInput(format!("a step lasts {dt}")));
            }
            Command::Step { dt, hash, intents } => (self.dt, self.next) = (dt, Some((dt, hash, intents))),
            Command::Motion(id, misses) => {
                let (id, position, velocity) = self.prediction.decode_motion(id, misses);
                self.world.set_motion(id, position, velocity)?;
            }
            Command::Note(name, bytes) => self.notes.push(Note { name: name.into_inner(), bytes: bytes.into_inner() }),
            command => {
                if let Command::Reload(id, _) | Command::Param(id, ..) = command {
                    self.reloads.push(id);
                    self.reloads.dedup();
                }
                command.apply(&mut self.world, &mut self.names, &mut recording.compiled())?;
            }
        }
        Ok(())
    }

    /// False if there is none yet.
    fn next_packet(&mut self, recording: &Recording) -> Result<bool, Error> {
        loop {
            let current = recording.chunk_from(self.serial).filter(|chunk| chunk.serial == self.serial);
            if let Some(bytes) =
                current.and_then(|chunk| chunk.packets.get(self.offset..)).filter(|bytes| !bytes.is_empty())
            {
                let (body, length) =
                    packet::unpack(bytes).ok_or_else(|| damaged(self.tick(), "a part cannot be unpacked"))?;
                (self.commands, self.cursor, self.offset) = (body.into(), 0, self.offset + length);
                return Ok(true);
            }
            match recording.chunk_from(self.serial + 1) {
                Some(chunk) if !self.has_diverged || chunk.ticks.start == self.tick() => {
                    self.enter(recording, chunk)?
                }
                _ => return Ok(false),
            }
        }
    }

    fn enter(&mut self, recording: &Recording, chunk: &Chunk) -> Result<(), Error> {
        let tick = chunk.ticks.start;
        let (snapshot, length) =
            packet::unpack(&chunk.packets).ok_or_else(|| damaged(tick, "a keyframe cannot be unpacked"))?;
        if !self.has_diverged {
            let world = World::from_snapshot_reusing(&snapshot, &mut recording.compiled())
                .map_err(|error| damaged(tick, error))?;
            self.world = Some(world)
                .filter(|world| world.tick() == tick)
                .ok_or_else(|| damaged(tick, "a keyframe is of another tick"))?;
        }
        (self.serial, self.offset, self.prediction) = (chunk.serial, length, Prediction::default());
        Ok(())
    }
}

impl std::fmt::Debug for Player {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Player").field("tick", &self.tick()).finish_non_exhaustive()
    }
}
