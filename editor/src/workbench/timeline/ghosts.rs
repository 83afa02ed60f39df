//! Where the bots went in each of a what-if's two futures.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::Vec2;
use tropism::World;

/// Ticks between the points of a path.
const STRIDE: u64 = 3;
/// How far past the change paths are kept.
const HORIZON: u64 = 3600;
const MAX_BOTS: usize = 128;

/// One bot's way through one future.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    start: u64,
    points: Vec<[f32; 2]>,
}

impl Path {
    /// Its points in these ticks.
    pub fn within(&self, ticks: Range<u64>) -> &[[f32; 2]] {
        let index = |tick: u64| (tick.saturating_sub(self.start).div_ceil(STRIDE) as usize).min(self.points.len());
        &self.points[index(ticks.start)..index(ticks.end.max(ticks.start))]
    }

    /// `None` if the bot was not there.
    pub fn at(&self, tick: u64) -> Option<[f32; 2]> {
        let since = tick.checked_sub(self.start)?;
        let here = Vec2::from(*self.points.get((since / STRIDE) as usize)?);
        let next = self.points.get((since / STRIDE) as usize + 1).map_or(here, |&point| point.into());
        Some(here.lerp(next, (since % STRIDE) as f32 / STRIDE as f32).into())
    }

    fn add(&mut self, world: &World, id: u64) {
        let Some(entity) = world.entity(id) else { return };
        if self.points.is_empty() {
            self.start = world.tick();
        }
        self.points.push(entity.position);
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
        ghosts.observe(old, new);
        ghosts
    }

    pub fn wants(&self, tick: u64) -> bool {
        tick - self.from <= HORIZON
    }

    pub fn observe(&mut self, old: &World, new: &World) {
        if self.wants(new.tick()) && (new.tick() - self.from).is_multiple_of(STRIDE) {
            for (&id, ghost) in &mut self.by_id {
                ghost.old.add(old, id);
                ghost.new.add(new, id);
            }
        }
    }
}
