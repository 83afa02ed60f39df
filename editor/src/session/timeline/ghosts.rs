//! Where the bots went in each of a what-if's two futures.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::Vec2;
use tropism::World;

use super::trail::STRIDE;

/// How far past the change paths are kept.
const HORIZON: u64 = 3600;
const MAX_BOTS: usize = 128;

/// One bot's way through one future.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    ticks: Vec<u64>,
    points: Vec<[f32; 2]>,
}

impl Path {
    /// Its points in these ticks.
    pub fn within(&self, ticks: Range<u64>) -> &[[f32; 2]] {
        let index = |tick: u64| self.ticks.partition_point(|&known| known < tick);
        &self.points[index(ticks.start)..index(ticks.end.max(ticks.start))]
    }

    /// `None` if the bot was not there.
    pub fn at(&self, tick: u64) -> Option<[f32; 2]> {
        let index = self.ticks.partition_point(|&known| known <= tick).checked_sub(1)?;
        let (since, here) = (tick - self.ticks[index], Vec2::from(self.points[index]));
        let share = |next: u64| since as f32 / (next - self.ticks[index]) as f32;
        let between = self.ticks.get(index + 1).map(|&next| here.lerp(self.points[index + 1].into(), share(next)));
        (since < STRIDE).then(|| between.unwrap_or(here).into())
    }

    fn add(&mut self, tick: u64, point: Option<[f32; 2]>) {
        self.ticks.extend(point.map(|_| tick));
        self.points.extend(point);
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ghost {
    pub old: Path,
    pub new: Path,
    pub radius: f32,
}

pub(super) struct Ghosts {
    from: u64,
    pub by_id: BTreeMap<u64, Ghost>,
}

impl Ghosts {
    /// Follows the bots that are nearest to the `watched` one at the tick of the change. Later ones
    /// are left out, as one id may go to a different bot in each future.
    pub fn new(old: &World, new: &World, watched: Option<u64>) -> Self {
        let centre = Vec2::from(watched.and_then(|id| old.entity(id)).map_or([0.0; 2], |entity| entity.position));
        let mut bots: Vec<_> = old.intents().filter_map(|intent| old.entity(intent.id())).collect();
        bots.sort_by_key(|bot| (Some(bot.id) != watched, centre.distance_squared(bot.position.into()).to_bits()));
        let nearest = bots.iter().take(MAX_BOTS).map(|bot| (bot.id, Ghost { radius: bot.radius, ..Ghost::default() }));
        let mut ghosts = Self { from: old.tick(), by_id: nearest.collect() };
        ghosts.observe(|id| Some(old.entity(id)?.position), new);
        ghosts
    }

    /// Whether the paths have a point at this tick.
    pub fn wants(&self, tick: u64) -> bool {
        !self.by_id.is_empty() && tick - self.from <= HORIZON && tick.is_multiple_of(STRIDE)
    }

    /// `old` gives a bot's position at the same tick of the old future.
    pub fn observe(&mut self, old: impl Fn(u64) -> Option<[f32; 2]>, new: &World) {
        for (&id, ghost) in &mut self.by_id {
            ghost.old.add(new.tick(), old(id));
            ghost.new.add(new.tick(), new.entity(id).map(|entity| entity.position));
        }
    }
}
