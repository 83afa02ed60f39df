//! The past of a game that is not the sandbox: only what it told its world.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;
use tropism::record::{Player, Recording};
use tropism::{Bounds, World};
use tropism_sandbox::Scene;

/// Ticks between the copies of a world that has been changed.
const CHECKPOINT_EVERY: u64 = 150;

#[derive(Clone)]
pub(super) struct GameLog {
    pub recording: Arc<Recording>,
    /// Where this release does not decide what was stored.
    pub differing: Vec<Range<u64>>,
    /// Each time that the game reloaded or tuned a behaviour.
    pub reloads: Vec<(u64, String)>,
    name: Arc<str>,
    /// What to show of a game that has no bounds.
    frame: Bounds,
    /// Only in a what-if, whose worlds the recording's keyframes do not hold.
    checkpoints: Vec<Player>,
}

/// A place in a game's recording.
#[derive(Clone)]
pub(super) struct GamePlace {
    player: Player,
    name: Arc<str>,
    frame: Bounds,
    /// Made only for the ticks that someone looks at.
    scene: OnceCell<Scene>,
}

impl GamePlace {
    pub fn player(&self) -> &Player {
        &self.player
    }

    pub fn player_mut(&mut self) -> &mut Player {
        self.scene.take();
        &mut self.player
    }

    pub fn scene(&self) -> &Scene {
        self.scene.get_or_init(|| Scene::of_game(&self.name, self.player.world().clone(), self.player.dt(), self.frame))
    }
}

impl GameLog {
    pub fn new(name: &str, recording: Arc<Recording>) -> Result<Self, String> {
        let ticks = recording.ticks();
        let first = recording.play_from(ticks.start).map_err(|error| error.to_string())?;
        let last = recording.play_from(ticks.end).ok();
        let frame = frame_round([Some(&first), last.as_ref()].into_iter().flatten().map(Player::world));
        Ok(Self {
            recording,
            differing: Vec::new(),
            reloads: Vec::new(),
            name: name.into(),
            frame,
            checkpoints: Vec::new(),
        })
    }

    /// A place at `tick`, or in a what-if, at the last checkpoint before it.
    pub fn restore(&self, tick: u64) -> Result<GamePlace, String> {
        let player = match self.checkpoints.iter().rfind(|player| player.tick() <= tick) {
            Some(checkpoint) => checkpoint.clone(),
            None => self.recording.play_from(tick).map_err(|error| error.to_string())?,
        };
        Ok(GamePlace { player, name: self.name.clone(), frame: self.frame, scene: OnceCell::new() })
    }

    /// Whether stepping on from one tick to another is a good way to get there.
    pub fn is_near(&self, from: u64, to: u64) -> bool {
        to - from < CHECKPOINT_EVERY / 2
    }

    /// Takes a step for the first time. False if there is none yet.
    pub fn extend(&mut self, place: &mut GamePlace) -> Result<bool, String> {
        let step = place.player_mut().step(&self.recording).map_err(|error| error.to_string())?;
        let Some(played) = step else { return Ok(false) };
        for behaviour in played.reloads.iter().filter_map(|&id| place.player.world().behaviour(id)) {
            if self.checkpoints.is_empty() {
                self.reloads.push((played.tick, format!("the game reloaded or tuned {}", behaviour.name())));
            }
        }
        match self.checkpoints.last() {
            Some(last) if played.tick - last.tick() >= CHECKPOINT_EVERY => self.checkpoints.push(place.player.clone()),
            None if !played.matches => match self.differing.last_mut().filter(|ticks| ticks.end == played.tick) {
                Some(ticks) => ticks.end += 1,
                None => self.differing.push(played.tick..played.tick + 1),
            },
            _ => {}
        }
        Ok(true)
    }

    /// From here on, the bots decide for themselves while the game's writes still arrive.
    pub fn diverge(&mut self, place: &mut GamePlace) {
        place.player_mut().diverge();
        self.checkpoints = vec![place.player.clone()];
    }

    pub fn shrink_to(&mut self, max_bytes: usize) {
        Arc::make_mut(&mut self.recording).shrink_to(max_bytes);
        let start = self.recording.ticks().start;
        self.differing.retain(|ticks| ticks.end > start);
        self.reloads.retain(|(tick, _)| *tick >= start);
    }
}

/// A box round all that is in these worlds, with room to spare.
fn frame_round<'a>(worlds: impl Iterator<Item = &'a World>) -> Bounds {
    let (mut min, mut max, mut widest) = (Vec2::INFINITY, Vec2::NEG_INFINITY, 0.0);
    for world in worlds {
        widest = world.behaviours().map(|(_, it)| it.body_radius()).reduce(f32::max).unwrap_or(10.0);
        let ends = world.level().walls.iter().flat_map(|wall| [(wall.from, wall.radius), (wall.to, wall.radius)]);
        for (centre, radius) in world.entities().map(|entity| (entity.position, entity.radius)).chain(ends) {
            (min, max) = (min.min(Vec2::from(centre) - radius), max.max(Vec2::from(centre) + radius));
        }
    }
    if min.x > max.x {
        (min, max) = (Vec2::splat(-400.0), Vec2::splat(400.0));
    }
    let margin = ((max - min).max_element() * 0.2).max(widest);
    Bounds::Box { min: (min - margin).into(), max: (max + margin).into() }
}
