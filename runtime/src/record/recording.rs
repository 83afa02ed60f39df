use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Player, RunHash};
use crate::world::recording::packet;
use crate::{Behaviour, Error};

/// Behaviours that are kept compiled, so that seeking need not compile them again.
const MAX_COMPILED: usize = 256;

/// What a [`World`](crate::World) recorded, ready to play.
#[derive(Clone, Default)]
pub struct Recording {
    chunks: VecDeque<Chunk>,
    /// The start of a packet whose end has yet to arrive.
    partial: Vec<u8>,
    /// The number for the next chunk.
    serial: u64,
    semantics: u32,
    damage: Option<String>,
    compiled: Arc<Mutex<Vec<Behaviour>>>,
}

/// A keyframe and the packets that follow it.
#[derive(Clone)]
pub(super) struct Chunk {
    pub serial: u64,
    pub ticks: Range<u64>,
    pub packets: Vec<u8>,
}

/// What playing a whole recording again came to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// How many steps were played.
    pub ticks: u64,
    /// Of the intents as they were worked out now.
    pub hash: RunHash,
    /// The ticks at which those are not the ones that were stored.
    pub differing: Vec<u64>,
}

impl Recording {
    /// Opens as much as is whole; see [`Recording::damage`]. It is an error only if nothing is.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let mut recording = Self::default();
        let used = recording.take_packets(bytes, false);
        if used < bytes.len() || bytes.is_empty() {
            recording
                .damage
                .get_or_insert_with(|| if bytes.is_empty() { "it is empty" } else { "it is cut short" }.to_owned());
        }
        match &recording.damage {
            Some(cause) if recording.chunks.is_empty() => {
                Err(Error::Damaged(format!("the recording cannot be read: {cause}")))
            }
            _ => Ok(recording),
        }
    }

    /// Adds the next bytes of a live stream, cut anywhere. If the stream goes back in time, the game
    /// has restarted, and all before is dropped. After damage, nothing more is added.
    pub fn push(&mut self, bytes: &[u8]) {
        if self.damage.is_none() {
            let mut partial = std::mem::take(&mut self.partial);
            partial.extend(bytes);
            let used = self.take_packets(&partial, true);
            partial.drain(..used);
            self.partial = partial;
        }
    }

    /// Readies a live recording for a new stream, as after a lost connection.
    pub fn resume(&mut self) {
        (self.partial, self.damage) = (Vec::new(), None);
    }

    /// Gives how many bytes were whole packets.
    fn take_packets(&mut self, bytes: &[u8], is_live: bool) -> usize {
        let mut used = 0;
        while used < bytes.len() {
            let rest = &bytes[used..];
            match packet::check(rest)
                .and_then(|header| header.map(|header| self.add(header, rest, is_live)).transpose())
            {
                Ok(Some(length)) => used += length,
                Ok(None) => break,
                Err(cause) => {
                    self.damage = Some(if used > 0 && !is_live { format!("at byte {used}, {cause}") } else { cause });
                    break;
                }
            }
        }
        used
    }

    fn add(&mut self, header: packet::Header, bytes: &[u8], is_live: bool) -> Result<usize, String> {
        let packet = &bytes[..header.length];
        if let Some(steps) = header.steps {
            match self.chunks.back_mut().filter(|chunk| chunk.ticks.end == header.tick) {
                Some(chunk) => {
                    chunk.packets.extend(packet);
                    chunk.ticks.end += u64::from(steps);
                }
                // A listener that joined late waits for a keyframe.
                None if is_live => {}
                None => return Err("a part is missing".to_owned()),
            }
            return Ok(packet.len());
        }
        if header.tick < self.ticks().end {
            if !is_live {
                return Err("another recording begins".to_owned());
            }
            self.chunks.clear();
        }
        self.chunks.push_back(Chunk { serial: self.serial, ticks: header.tick..header.tick, packets: packet.to_vec() });
        (self.serial, self.semantics) = (self.serial + 1, header.semantics);
        Ok(packet.len())
    }

    /// Why it stops early, if it does.
    pub fn damage(&self) -> Option<&str> {
        self.damage.as_deref()
    }

    /// The [`SEMANTICS_VERSION`](crate::SEMANTICS_VERSION) of the release that made it.
    pub fn semantics_version(&self) -> u32 {
        self.semantics
    }

    /// Whether it has no keyframe yet.
    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// From its first step to just past its last.
    pub fn ticks(&self) -> Range<u64> {
        self.chunks.front().zip(self.chunks.back()).map_or(0..0, |(first, last)| first.ticks.start..last.ticks.end)
    }

    /// The stretches of steps that it holds. Between them, data was dropped.
    pub fn spans(&self) -> Vec<Range<u64>> {
        let mut spans: Vec<Range<u64>> = Vec::new();
        for chunk in &self.chunks {
            match spans.last_mut().filter(|span| span.end == chunk.ticks.start) {
                Some(span) => span.end = chunk.ticks.end,
                None => spans.push(chunk.ticks.clone()),
            }
        }
        spans
    }

    /// Its size as a file.
    pub fn byte_len(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.packets.len()).sum()
    }

    /// Drops its oldest part, but never the newest keyframe.
    pub fn shrink_to(&mut self, max_bytes: usize) {
        let mut size = self.byte_len();
        while size > max_bytes && self.chunks.len() > 1 {
            size -= self.chunks.pop_front().map_or(0, |chunk| chunk.packets.len());
        }
    }

    /// A file with at least these ticks: from the keyframe before them to the one after.
    pub fn to_bytes(&self, ticks: Range<u64>) -> Vec<u8> {
        let first =
            self.chunks.partition_point(|chunk| chunk.ticks.end <= ticks.start && chunk.ticks.start < ticks.start);
        let wanted = self
            .chunks
            .range(first..)
            .take_while(|chunk| chunk.ticks.start < ticks.end.max(ticks.start.saturating_add(1)));
        wanted.map(|chunk| &chunk.packets[..]).collect::<Vec<_>>().concat()
    }

    /// A player whose world holds the inputs of that step. The tick may also be the end of a span.
    pub fn play_from(&self, tick: u64) -> Result<Player, Error> {
        let holds = |chunk: &&Chunk| chunk.ticks.contains(&tick);
        let chunk =
            self.chunks.iter().find(holds).or_else(|| self.chunks.iter().rfind(|chunk| chunk.ticks.end == tick));
        let Range { start, end } = self.ticks();
        let missing =
            || Error::InvalidInput(format!("tick {tick} is not in the recording, which runs from {start} to {end}"));
        // Earlier keyframes of the same tick are read through, for their notes.
        let first_tick = chunk.ok_or_else(missing)?.ticks.start;
        let mut player =
            Player::new(self, &self.chunks[self.chunks.partition_point(|chunk| chunk.ticks.start < first_tick)])?;
        while player.tick() < tick {
            player.step(self)?.ok_or_else(missing)?;
        }
        Ok(player)
    }

    /// Works every step out again, and compares it with what was stored.
    pub fn verify(&self) -> Result<Verdict, Error> {
        let (mut player, mut verdict) = (self.play_from(self.ticks().start)?, Verdict::default());
        while let Some(played) = player.step(self)? {
            verdict.ticks += 1;
            verdict.differing.extend((!played.matches).then_some(played.tick));
        }
        Ok(Verdict { hash: player.hash(), ..verdict })
    }

    /// The first chunk whose number is at least this.
    pub(super) fn chunk_from(&self, serial: u64) -> Option<&Chunk> {
        self.chunks.get(self.chunks.partition_point(|chunk| chunk.serial < serial))
    }

    pub(super) fn compiled(&self) -> MutexGuard<'_, Vec<Behaviour>> {
        let mut compiled = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        let excess = compiled.len().saturating_sub(MAX_COMPILED);
        compiled.drain(..excess);
        compiled
    }
}

impl std::fmt::Debug for Recording {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recording").field("spans", &self.spans()).field("damage", &self.damage).finish_non_exhaustive()
    }
}
