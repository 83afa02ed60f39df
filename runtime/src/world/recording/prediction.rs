//! Delta coding. The recorder and the player both guess that a bot takes the velocity that it asked
//! for and moves by it, so only the bits in which the guess is wrong need storing.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::command::{Command, IntentChange};
use crate::Intent;

/// It starts empty with each chunk.
#[derive(Clone, Default)]
pub(crate) struct Prediction {
    entities: FxHashMap<u64, Known>,
    /// The names of the states that have been met.
    states: FxHashSet<Arc<str>>,
    last_id: u64,
    pub dt: f32,
}

#[derive(Clone, Default)]
struct Known {
    position: [f32; 2],
    velocity: [f32; 2],
    wanted: Option<[f32; 2]>,
    state: Option<Arc<str>>,
}

fn interned(known: &mut FxHashSet<Arc<str>>, name: &str) -> Arc<str> {
    known.get(name).cloned().unwrap_or_else(|| {
        let new = Arc::<str>::from(name);
        known.insert(new.clone());
        new
    })
}

fn miss(actual: [f32; 2], guess: [f32; 2]) -> [u32; 2] {
    [0, 1].map(|axis| actual[axis].to_bits() ^ guess[axis].to_bits())
}

fn corrected(guess: [f32; 2], miss: [u32; 2]) -> [f32; 2] {
    [0, 1].map(|axis| f32::from_bits(guess[axis].to_bits() ^ miss[axis]))
}

impl Known {
    fn next_velocity(&self) -> [f32; 2] {
        self.wanted.unwrap_or(self.velocity)
    }

    fn next_position(&self, dt: f32) -> [f32; 2] {
        [0, 1].map(|axis| self.position[axis] + self.velocity[axis] * dt)
    }
}

impl Prediction {
    pub fn forget(&mut self) {
        self.entities.clear();
        (self.last_id, self.dt) = (0, 0.0);
    }

    fn step_to(&mut self, id: u64) -> i64 {
        id.wrapping_sub(std::mem::replace(&mut self.last_id, id)) as i64
    }

    fn step_by(&mut self, difference: i64) -> u64 {
        self.last_id = self.last_id.wrapping_add_signed(difference);
        self.last_id
    }

    pub fn encode_motion(&mut self, id: u64, position: [f32; 2], velocity: [f32; 2]) -> Command {
        let known = self.entities.entry(id).or_default();
        let [a, b] = miss(velocity, known.next_velocity());
        known.velocity = velocity;
        let [c, d] = miss(position, known.next_position(self.dt));
        known.position = position;
        Command::Motion(self.step_to(id), [a, b, c, d])
    }

    /// The id, the position and the velocity.
    pub fn decode_motion(&mut self, id: i64, [a, b, c, d]: [u32; 4]) -> (u64, [f32; 2], [f32; 2]) {
        let id = self.step_by(id);
        let known = self.entities.entry(id).or_default();
        known.velocity = corrected(known.next_velocity(), [a, b]);
        known.position = corrected(known.next_position(self.dt), [c, d]);
        (id, known.position, known.velocity)
    }

    pub fn encode_intent(&mut self, intent: &Intent) -> IntentChange {
        let id = self.step_to(intent.id());
        let known = self.entities.entry(intent.id()).or_default();
        let velocity = miss(intent.velocity(), known.next_velocity());
        known.wanted = Some(intent.velocity());
        let has_news = known.state.as_deref() != intent.state() || intent.actions().next().is_some();
        let news = has_news.then(|| {
            known.state = intent.state().map(|state| interned(&mut self.states, state));
            (intent.state().map(Into::into), intent.actions().map(|action| action.name().into()).collect())
        });
        IntentChange { id, velocity, news }
    }

    pub fn decode_intent(&mut self, change: IntentChange) -> StoredIntent {
        let id = self.step_by(change.id);
        let known = self.entities.entry(id).or_default();
        let velocity = *known.wanted.insert(corrected(known.next_velocity(), change.velocity));
        let actions = change.news.map(|(state, actions)| {
            known.state = state.map(|state| interned(&mut self.states, &state));
            actions.iter().map(|action| action.to_string()).collect()
        });
        StoredIntent { id, velocity, state: known.state.clone(), actions: actions.unwrap_or_default() }
    }
}

/// The part of an intent that a recording keeps in full.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StoredIntent {
    /// The bot.
    pub id: u64,
    /// In units per second.
    pub velocity: [f32; 2],
    /// The name of its state.
    pub state: Option<Arc<str>>,
    /// The names of the actions that it fired.
    pub actions: Vec<String>,
}
