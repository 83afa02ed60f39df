//! The little that a what-if needs to know of the old future, so that it need not simulate that again.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use tropism::World;

/// Positions are kept at the ticks that are multiples of this.
pub(super) const STRIDE: u64 = 4;
/// The positions of a larger crowd would take too much of the timeline's memory.
const MOST_BOTS: usize = 200;

/// What all the bots made of one step. Two steps that differ have different digests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Digest {
    /// Of their states and actions.
    pub decisions: u64,
    /// Of their motion too.
    pub intents: u64,
}

impl Digest {
    pub fn of(world: &World) -> Self {
        let mut decisions = 0u64;
        for intent in world.intents().filter(|it| it.state().is_some() || it.actions().next().is_some()) {
            let mut hasher = DefaultHasher::new();
            intent.id().hash(&mut hasher);
            intent.states().for_each(|state| state.hash(&mut hasher));
            intent.actions().for_each(|action| action.name().hash(&mut hasher));
            decisions = decisions.wrapping_add(hasher.finish());
        }
        Self { decisions, intents: world.intent_hash() }
    }
}

/// Where every bot was at one tick.
#[derive(Clone)]
pub(super) struct Positions {
    tick: u64,
    /// Sorted, and shared with the tick before unless a bot has come or gone.
    ids: Arc<[u64]>,
    points: Arc<[[f32; 2]]>,
    bytes: usize,
}

impl Positions {
    pub fn of(&self, id: u64) -> Option<[f32; 2]> {
        self.ids.binary_search(&id).ok().map(|index| self.points[index])
    }
}

#[derive(Clone, Default)]
pub(super) struct Trail {
    /// With the tick that each step led to. There are none while the crowd is too large.
    digests: VecDeque<(u64, Digest)>,
    positions: VecDeque<Positions>,
}

impl Trail {
    /// Notes the step that the world has just taken, or notes it again after an edit.
    pub fn observe(&mut self, world: &World) {
        let tick = world.tick();
        self.digests.pop_back_if(|last| last.0 == tick);
        self.positions.pop_back_if(|last| last.tick == tick);
        if world.intents().nth(MOST_BOTS).is_some() {
            return;
        }
        self.digests.push_back((tick, Digest::of(world)));
        if !tick.is_multiple_of(STRIDE) {
            return;
        }
        let mut ids: Vec<u64> = world.intents().map(|intent| intent.id()).collect();
        ids.sort_unstable();
        let points: Arc<[_]> = ids.iter().map(|&id| world.entity(id).map_or([0.0; 2], |it| it.position)).collect();
        let same = self.positions.back().map(|last| last.ids.clone()).filter(|last| **last == *ids);
        let bytes =
            size_of::<Positions>() + size_of_val(&*points) + if same.is_some() { 0 } else { size_of_val(&*ids) };
        self.positions.push_back(Positions { tick, ids: same.unwrap_or_else(|| ids.into()), points, bytes });
    }

    /// Of the step that led to this tick.
    pub fn digest_at(&self, tick: u64) -> Option<Digest> {
        self.digests.binary_search_by_key(&tick, |(tick, _)| *tick).ok().map(|index| self.digests[index].1)
    }

    pub fn positions_at(&self, tick: u64) -> Option<&Positions> {
        self.positions.binary_search_by_key(&tick, |it| it.tick).ok().map(|index| &self.positions[index])
    }

    pub fn forget_after(&mut self, tick: u64) {
        self.digests.truncate(self.digests.partition_point(|it| it.0 <= tick));
        self.positions.truncate(self.positions.partition_point(|it| it.tick <= tick));
    }

    pub fn forget_before(&mut self, tick: u64) {
        self.digests.drain(..self.digests.partition_point(|it| it.0 < tick));
        self.positions.drain(..self.positions.partition_point(|it| it.tick < tick));
    }

    pub fn byte_len(&self) -> usize {
        self.digests.len() * size_of::<(u64, Digest)>() + self.positions.iter().map(|it| it.bytes).sum::<usize>()
    }
}
