use std::collections::VecDeque;

use serde::Serialize;

use super::prediction::Prediction;
use super::{Command, Options, packet};
use crate::clock::{Nanos, nanos};
use crate::{Attribute, Value, World};

/// Commands are packed once there are this many bytes of them, which bounds the cost of one step.
const PACKET_BYTES: usize = 32 << 10;

/// A copy of a world does not record.
#[derive(Default)]
pub(crate) struct RecorderSlot(Option<Box<Recorder>>);

impl RecorderSlot {
    pub fn options(&self) -> Option<Options> {
        self.0.as_ref().map(|recorder| recorder.options)
    }
}

impl Clone for RecorderSlot {
    fn clone(&self) -> Self {
        Self(None)
    }
}

#[derive(Default)]
struct Recorder {
    options: Options,
    chunks: VecDeque<Chunk>,
    /// Commands that are not yet in a packet, the tick that they start at, and their steps.
    pending: Vec<u8>,
    pending_tick: u64,
    pending_steps: u32,
    prediction: Prediction,
    /// For each attribute, whether this chunk has named it.
    is_named: Vec<bool>,
}

struct Chunk {
    packets: Vec<u8>,
    keyframe_bytes: usize,
    /// How many of the bytes have been taken.
    taken: usize,
    tick: u64,
    time: Nanos,
}

impl Recorder {
    fn push(&mut self, command: &impl Serialize) {
        // Writing to memory cannot fail.
        let _ = postcard::to_io(command, &mut self.pending);
    }

    fn flush(&mut self) {
        if let Some(chunk) = self.chunks.back_mut().filter(|_| !self.pending.is_empty()) {
            packet::write(&mut chunk.packets, self.pending_tick, Some(self.pending_steps), &self.pending);
            self.pending_tick += u64::from(std::mem::take(&mut self.pending_steps));
            self.pending.clear();
        }
    }

    fn begin_chunk(&mut self, world: &World) {
        self.flush();
        let mut packets = Vec::new();
        packet::write(&mut packets, world.tick(), None, &world.snapshot());
        self.chunks.back_mut().into_iter().for_each(|chunk| chunk.packets.shrink_to_fit());
        self.chunks.push_back(Chunk {
            keyframe_bytes: packets.len(),
            packets,
            taken: 0,
            tick: world.tick(),
            time: world.now,
        });
        self.pending_tick = world.tick();
        self.prediction.forget();
        self.is_named.clear();
    }

    fn tidy(&mut self, world: &World) {
        let Options { keyframe_every, max_bytes, .. } = self.options;
        let is_old = self.chunks.back().is_none_or(|chunk| world.tick() - chunk.tick >= keyframe_every.max(1).into());
        if !is_old && self.pending.len() < PACKET_BYTES {
            return;
        }
        self.flush();
        let is_large =
            |chunk: &Chunk| chunk.packets.len() - chunk.keyframe_bytes > chunk.keyframe_bytes.max(max_bytes / 8);
        if is_old || self.chunks.back().is_some_and(is_large) {
            self.begin_chunk(world);
        }
        self.drop_unwanted(world);
    }

    fn size(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.packets.len()).sum()
    }

    fn drop_unwanted(&mut self, world: &World) {
        let Options { max_bytes, max_seconds, .. } = self.options;
        let mut size = self.size();
        while let (Some(oldest), Some(next)) = (self.chunks.front(), self.chunks.get(1)) {
            let is_unwanted = match max_seconds.is_finite() {
                true => world.now.saturating_sub(next.time) >= nanos(max_seconds),
                false => oldest.taken == oldest.packets.len(),
            };
            if size <= max_bytes && !is_unwanted {
                break;
            }
            size -= oldest.packets.len();
            self.chunks.pop_front();
        }
    }
}

impl World {
    /// Records from here on, in place of any earlier recording. See [`record`](crate::record).
    pub fn start_recording(&mut self, options: Options) {
        let mut recorder = Box::new(Recorder { options, ..Recorder::default() });
        recorder.begin_chunk(self);
        self.recorder.0 = Some(recorder);
    }

    /// Whether it is recording.
    pub fn is_recording(&self) -> bool {
        self.recorder.0.is_some()
    }

    /// Stops, and gives what [`World::take_recording`] would have.
    pub fn stop_recording(&mut self) -> Vec<u8> {
        let rest = self.take_recording();
        self.recorder.0 = None;
        rest
    }

    /// All that has not been taken before. Joined together, these are a recording.
    pub fn take_recording(&mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.with_recorder(|recorder, _| {
            recorder.flush();
            for chunk in &mut recorder.chunks {
                bytes.extend(&chunk.packets[std::mem::replace(&mut chunk.taken, chunk.packets.len())..]);
            }
        });
        bytes
    }

    /// A copy of all that is still kept, as a recording of its own.
    pub fn recording(&mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.with_recorder(|recorder, world| {
            recorder.flush();
            if recorder.size() > recorder.options.max_bytes {
                recorder.drop_unwanted(world);
            }
            recorder.chunks.iter().for_each(|chunk| bytes.extend(&chunk.packets));
        });
        bytes
    }

    /// Puts a snapshot in the recording now, so that a reader can start from here.
    pub fn request_keyframe(&mut self) {
        self.with_recorder(Recorder::begin_chunk);
    }

    /// Adds the game's own data to the recording. A [`Player`](crate::record::Player) hands it back with the next step.
    pub fn record_note(&mut self, name: &str, bytes: &[u8]) {
        self.record(|| Command::Note(name.into(), bytes.iter().copied().collect()));
    }

    #[inline]
    fn with_recorder(&mut self, work: impl FnOnce(&mut Recorder, &Self)) {
        if self.recorder.0.is_some() {
            self.use_recorder(work);
        }
    }

    /// Apart, so that it does not slow a game's loop over its entities.
    #[cold]
    #[inline(never)]
    fn use_recorder(&mut self, work: impl FnOnce(&mut Recorder, &Self)) {
        if let Some(mut recorder) = self.recorder.0.take() {
            work(&mut recorder, self);
            recorder.tidy(self);
            self.recorder.0 = Some(recorder);
        }
    }

    /// Call it once the change has been made, as a snapshot may follow.
    #[inline]
    pub(crate) fn record(&mut self, command: impl FnOnce() -> Command) {
        if self.recorder.0.is_some() {
            self.record_now(command());
        }
    }

    #[inline(never)]
    fn record_now(&mut self, command: Command) {
        self.use_recorder(|recorder, _| recorder.push(&command));
    }

    #[inline]
    pub(crate) fn record_motion(&mut self, id: u64, position: [f32; 2], velocity: [f32; 2]) {
        self.with_recorder(move |recorder, _| {
            let command = recorder.prediction.encode_motion(id, position, velocity);
            recorder.push(&command);
        });
    }

    #[inline]
    pub(crate) fn record_attribute(&mut self, id: u64, attribute: Attribute, value: Value) {
        self.with_recorder(|recorder, world| {
            let number = attribute.0 as usize;
            recorder.is_named.resize(recorder.is_named.len().max(number + 1), false);
            if !std::mem::replace(&mut recorder.is_named[number], true) {
                let name = world.shared.attributes.names().nth(number).map(|(name, _)| name.to_owned());
                recorder.push(&Command::NameAttribute(attribute.0, name.unwrap_or_default()));
            }
            recorder.push(&Command::Attribute(id, attribute.0, value));
        });
    }

    pub(crate) fn record_step(&mut self, dt: f32) {
        self.with_recorder(|recorder, world| {
            let bots = world.groups.iter().map(|group| group.rows.len()).sum();
            recorder.push(&Command::start_of_step(dt, world.intent_hash(), bots));
            for intent in world.intents() {
                let change = recorder.prediction.encode_intent(&intent);
                recorder.push(&change);
            }
            recorder.prediction.dt = dt;
            recorder.pending_steps += 1;
        });
    }
}
