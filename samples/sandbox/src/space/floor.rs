//! Which open ground is in play. The rest, such as the inside of a rock that is drawn with walls, is not.

use std::sync::{Mutex, OnceLock, PoisonError};

use glam::Vec2;
use tropism::World;
use tropism::level::Blocks;

/// Each way, of the points by which the largest region is found.
const SAMPLES: usize = 12;
const MAX_REGIONS: usize = 16;
const MAX_REMEMBERED: usize = 1024;

#[derive(Default)]
pub struct Floor {
    /// The level with every door open and every link on. `None` if nothing in it could shut a place off.
    level: Option<World>,
    /// Places that the arena names.
    anchors: Vec<Vec2>,
    /// A point of each region that is in play.
    regions: OnceLock<Vec<Vec2>>,
    /// Points that were found to be in play. A short search to one of them gives the same answer sooner.
    remembered: Mutex<Vec<Vec2>>,
}

impl Floor {
    pub fn new(level: World, anchors: Vec<Vec2>) -> Self {
        Self { level: Some(level), anchors, ..Self::default() }
    }

    /// Whether there is a way to it from a place that the arena names, or if it names none, from the largest region.
    pub fn is_in_play(&self, point: Vec2) -> bool {
        let Some(level) = &self.level else { return true };
        let regions = self.regions.get_or_init(|| self.find_regions(level));
        let mut remembered = self.remembered.lock().unwrap_or_else(PoisonError::into_inner);
        let nearest = remembered.iter().min_by_key(|other| other.distance_squared(point).to_bits());
        let is_in_play =
            regions.is_empty() || nearest.into_iter().chain(regions).any(|&from| leads(level, from, point));
        if is_in_play && remembered.len() < MAX_REMEMBERED {
            remembered.push(point);
        }
        is_in_play
    }

    fn find_regions(&self, level: &World) -> Vec<Vec2> {
        let is_open = |point: &Vec2| !level.ground().is_solid((*point).into(), Blocks::WALKING);
        let anchors: Vec<Vec2> = self.anchors.iter().copied().filter(is_open).take(SAMPLES * SAMPLES).collect();
        if !anchors.is_empty() {
            return regions_of(level, anchors).into_iter().map(|region| region[0]).collect();
        }
        let [min, max] = level.level().bounds.map_or([[0.0; 2]; 2], |bounds| bounds.corners()).map(Vec2::from);
        // This sequence spreads evenly, and falls in step with no grid of tiles.
        let spread =
            |index: usize| min + (max - min) * (Vec2::new(0.754_877_7, 0.569_840_3) * index as f32 + 0.5).fract();
        let samples = (0..SAMPLES * SAMPLES * 20).map(spread).filter(is_open).take(SAMPLES * SAMPLES).collect();
        regions_of(level, samples).into_iter().max_by_key(Vec::len).map_or(Vec::new(), |region| vec![region[0]])
    }
}

fn leads(level: &World, from: Vec2, to: Vec2) -> bool {
    level.ground().route(from.into(), to.into(), 0.0).is_some()
}

fn regions_of(level: &World, points: Vec<Vec2>) -> Vec<Vec<Vec2>> {
    let mut regions: Vec<Vec<Vec2>> = Vec::new();
    for point in points {
        let nearest =
            |region: &[Vec2]| region.iter().copied().min_by_key(|other| other.distance_squared(point).to_bits());
        match regions.iter().position(|region| nearest(region).is_some_and(|from| leads(level, from, point))) {
            Some(index) => regions[index].push(point),
            None if regions.len() < MAX_REGIONS => regions.push(vec![point]),
            None => {}
        }
    }
    regions
}
