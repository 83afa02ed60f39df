//! A game that can be stepped, whether the sandbox runs it or another game's recording does.

use std::sync::Arc;
use std::time::Duration;

use tropism::World;
use tropism::record::{Options, Player, Recording};
use tropism_sandbox::{PlayerInput, Sandbox};
use web_time::Instant;

use super::bots::Bots;
use crate::platform::Crew;
use crate::session::{Spot, Timeline, start_recording};

/// The seconds that a recording shows before its spot, and after.
const AROUND_SPOT: (f32, f32) = (5.0, 1.0);

#[derive(Clone)]
pub(super) enum Stage {
    Sandbox(Box<Sandbox>),
    /// The bots decide afresh, but everything goes where it went when it was recorded.
    Game(Box<Player>, Arc<Recording>),
}

impl Stage {
    /// A recording as it stood at a tick, or at its start.
    pub fn of_recording(recording: Recording, tick: Option<u64>) -> Result<Self, String> {
        let ticks = recording.ticks();
        let tick = tick.unwrap_or(ticks.start);
        if !(ticks.start..=ticks.end).contains(&tick) {
            return Err(format!("it has ticks {} to {}, and not {tick}", ticks.start, ticks.end));
        }
        let mut timeline = Timeline::of_recording("moment", recording.clone())?;
        while !timeline.is_of_game() && timeline.ticks().end < tick && timeline.is_loading() {
            timeline.work(Instant::now() + Duration::from_millis(5))?;
        }
        if timeline.is_of_game() {
            let player = recording.play_from(tick).map_err(|error| error.to_string())?;
            return Ok(Self::Game(Box::new(player), Arc::new(recording)));
        }
        Ok(Self::Sandbox(Box::new(timeline.sandbox_at(tick)?)))
    }

    pub fn scene(&self) -> Bots<'_> {
        match self {
            Self::Sandbox(sandbox) => Bots::of(sandbox),
            Self::Game(player, _) => Bots { world: player.world(), dt: player.dt(), sandbox: None },
        }
    }

    pub fn tick(&self) -> u64 {
        self.scene().world.tick()
    }

    pub fn world_mut(&mut self) -> &mut World {
        match self {
            Self::Sandbox(sandbox) => sandbox.world_mut(),
            Self::Game(player, _) => player.diverge(),
        }
    }

    pub fn set_preset(&mut self, name: &str) -> Result<(), String> {
        match self {
            Self::Sandbox(sandbox) => sandbox.set_preset(Some(name)).map_err(|error| error.to_string()),
            Self::Game(player, _) => player.diverge().set_preset(Some(name)).map_err(|error| error.to_string()),
        }
    }

    /// False at the end of a game's recording.
    pub fn step(&mut self) -> bool {
        match self {
            Self::Sandbox(sandbox) => sandbox.step(&PlayerInput::default()),
            Self::Game(player, recording) => return player.step(recording).is_ok_and(|played| played.is_some()),
        }
        true
    }

    /// Plays on, and gives a recording of the seconds around a spot, which opens there.
    pub fn record(mut self, spot: Spot, crew: &Crew) -> Option<Vec<u8>> {
        let ticks = |seconds: f32| (seconds / self.scene().dt) as u64;
        let (from, to) = (spot.tick.saturating_sub(ticks(AROUND_SPOT.0)), spot.tick + ticks(AROUND_SPOT.1));
        while self.tick() < from && !crew.is_cancelled() && self.step() {}
        match &mut self {
            Self::Sandbox(sandbox) => start_recording(sandbox, vec![spot.tick]),
            Self::Game(player, _) => player.diverge().start_recording(Options::default()),
        }
        self.world_mut().record_note(Spot::NOTE, &postcard::to_stdvec(&spot).ok()?);
        while self.tick() < to && !crew.is_cancelled() && self.step() {}
        (!crew.is_cancelled()).then(|| self.world_mut().take_recording())
    }
}
