//! The game that is being looked at: the sandbox, a recording or a linked game. Each has one timeline, and gives one
//! kind of [`Scene`].

mod background;
mod focus;
mod history;
pub(crate) mod link;
mod log;
mod markers;
mod muting;
mod playhead;
mod recordings;
mod save_recording;
mod stepping;
mod timeline;
mod transport;

use tropism::Behaviour;
use tropism::trace::{Explanation, FieldSamples};
use tropism_sandbox::{Arena, PlayerInput, Poke, Scene};

pub use focus::Focus;
pub use history::{History, Moment, Series, SeriesKind};
pub use link::{GameLink, LinkCommand, Listening, parse_address};
pub use log::{Log, Message};
pub use markers::{Marker, MarkerKind};
pub use playhead::TimeCommand;
pub use recordings::{RECORDING_EXTENSION, Spot};
pub(crate) use recordings::{is_recording, read_recording};
pub(crate) use stepping::StepWatcher;
pub use timeline::{
    Cap, Change, Difference, Edition, Firing, Ghost, GhostPath, Life, Scan, SessionKind, Timeline, WhatIf,
};
pub(crate) use timeline::{changed_files, poke_on_record, start_recording};
pub use transport::Transport;

use crate::documents::Tone;

#[derive(Default)]
pub struct Session {
    /// `None` until an arena first loads.
    timeline: Option<Timeline>,
    pub transport: Transport,
    pub focus: Focus,
    pub log: Log,
    input: PlayerInput,
    /// The selected bot's muted terms.
    muted: Vec<String>,
    /// Where to go once the recording that has been opened is read that far.
    spot: Option<Spot>,
    retrace: Option<background::Retrace>,
    saving: Option<save_recording::Saving>,
    /// Changes whenever the game or the selection does, so a view knows when to redo costly work.
    pub revision: u64,
}

impl Session {
    /// The game at the playhead.
    pub fn scene(&self) -> Option<&Scene> {
        self.timeline().map(Timeline::scene)
    }

    pub fn timeline(&self) -> Option<&Timeline> {
        self.timeline.as_ref()
    }

    pub fn kind(&self) -> SessionKind {
        self.timeline().map_or(SessionKind::Sandbox, Timeline::kind)
    }

    /// That of the selected bot.
    pub fn behaviour(&self) -> Option<&Behaviour> {
        self.focus.behaviour(self.scene()?)
    }

    /// The arena and behaviours that were last taken in. At a past tick, the scene has older ones.
    pub(crate) fn running_files(&self) -> Option<&Arena> {
        self.timeline().map(Timeline::newest_files)
    }

    /// A file's text as the game had it at the playhead, if it has been edited since. The lines in a bot's reasons refer to that.
    pub fn older_text(&self, path: &str) -> Option<&str> {
        let [then, now] =
            [self.scene()?.arena(), self.running_files()?].map(|arena| arena.all_sources().find(|it| it.0 == path));
        then.filter(|_| then != now).map(|(_, text)| text)
    }

    /// Whether a person has taken over the player.
    pub fn is_playing(&self) -> bool {
        self.input.in_control
    }

    /// The tick at which the recording that has just been opened asks to be shown.
    pub fn opening_tick(&self) -> Option<u64> {
        self.spot.map(|spot| spot.tick)
    }

    /// What any bot will decide in the next step.
    pub fn explain(&self, id: u64) -> Option<Explanation> {
        let scene = self.scene()?;
        scene.world().explain(id, scene.dt()).ok()
    }

    /// A field's scores at some points, as the selected bot sees it.
    pub fn sample_field(&self, name: &str, points: &[[f32; 2]]) -> Option<FieldSamples> {
        let scene = self.scene()?;
        scene.world().inspect(self.focus.id()?, scene.dt()).ok()?.sample_field(name, points).ok()
    }

    /// Shows another game, and selects the bot that it suggests. It pauses at `spot` once it has read that far.
    pub(crate) fn begin(&mut self, timeline: Option<Timeline>, spot: Option<Spot>) {
        self.focus = timeline.as_ref().map(|it| Focus::on_watched(it.scene())).unwrap_or_default();
        self.replace_timeline(timeline);
        (self.input, self.spot) = (PlayerInput::default(), spot);
        spot.inspect(|_| self.transport.set_paused(true));
    }

    /// Shows another run of the same game, with the same bot selected or one like it.
    fn begin_again(&mut self, timeline: Timeline) {
        self.focus.restart(timeline.scene());
        self.replace_timeline(Some(timeline));
    }

    fn replace_timeline(&mut self, timeline: Option<Timeline>) {
        let cap = self.timeline().map(Timeline::cap).unwrap_or_default();
        (self.timeline, self.spot) = (timeline, None);
        self.with_timeline(|timeline| timeline.set_cap(cap));
        self.log.forget_warnings();
        self.log.forget_notices();
        self.look_again();
    }

    pub(crate) fn restart(&mut self, seed: u64) {
        match self.timeline() {
            Some(old) if old.is_of_game() => self.move_playhead(0),
            Some(old) => {
                let preset = old.scene().preset().map(str::to_owned);
                self.begin_again(Timeline::new(old.newest_files(), seed));
                preset.into_iter().for_each(|name| self.change(Change::Preset(Some(name))));
            }
            None => {}
        }
    }

    pub(crate) fn select(&mut self, id: Option<u64>) {
        if let Some(timeline) = &self.timeline {
            self.revision += 1;
            self.focus.select(timeline.scene(), id);
            self.read_muted();
        }
    }

    /// Selects a bot that runs this file, now or when one appears.
    pub(crate) fn select_runner_of(&mut self, behaviour: &str) {
        self.timeline.iter().for_each(|timeline| self.focus.seek_behaviour(timeline.scene(), behaviour));
    }

    /// Tries it on a copy, so that the timeline holds no poke that does nothing.
    pub(crate) fn try_poke(&self, poke: &Poke) -> Result<(), String> {
        let timeline = self.timeline().ok_or("nothing is running")?;
        if timeline.is_of_game() {
            return poke.apply_to_world(&mut timeline.scene().world().clone()).map_err(|error| error.to_string());
        }
        timeline.sandbox_at(timeline.tick())?.poke(poke).map_err(|error| error.to_string())
    }

    /// Makes a change at once in the present, and tries it as a what-if in the past.
    pub(crate) fn change(&mut self, change: Change) {
        self.input.in_control &= !matches!(&change, Change::Arena(arena) if !arena.has_player());
        let watched = self.focus.id();
        self.rewind_with(|timeline| timeline.edit(change, watched));
    }

    /// For what may move the playhead back, or rewrite the past behind it.
    pub(crate) fn rewind_with<T>(&mut self, work: impl FnOnce(&mut Timeline) -> Result<T, String>) -> Option<T> {
        let before = self.timeline()?.edition();
        let result = self.with_timeline(work);
        if let Some(timeline) = self.timeline.as_ref().filter(|timeline| timeline.edition() != before) {
            self.focus.jump(timeline.scene(), false);
        }
        self.look_again();
        result
    }

    /// Takes over the arena's player, or hands it back. A person cannot play in a future that is already written.
    pub(crate) fn set_playing(&mut self, is_playing: bool) {
        let in_control = is_playing && self.scene().is_some_and(|scene| scene.arena().has_player());
        if in_control && self.timeline().is_some_and(|timeline| timeline.is_in_past() || timeline.what_if().is_some()) {
            self.rewind_with(|timeline| {
                timeline.forget_future();
                Ok(())
            });
            self.log.say(Tone::Plain, "Playing on from here, in place of what came after".to_owned());
        }
        self.timeline.iter_mut().for_each(|timeline| timeline.is_looping &= !in_control);
        self.input = PlayerInput { in_control, ..PlayerInput::default() };
    }
}
