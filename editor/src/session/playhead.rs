//! Moving about in time.

use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use tropism::trace::{Explanation, Outcome};
use tropism_sandbox::PlayerInput;
use web_time::Instant;

use super::{Cap, Session, StepWatcher, Timeline};
use crate::documents::Tone;

/// The search for a bot's next decision gives up after this many steps, or this long.
const FURTHEST_DECISION: (u32, Duration) = (3600, Duration::from_secs(1));

/// What a person asks of the timeline.
#[derive(Clone, Debug, PartialEq)]
pub enum TimeCommand {
    /// Pauses at this tick, or at the nearest that there is.
    Seek(u64),
    /// Seeks, and selects a bot there.
    Visit {
        tick: u64,
        bot: u64,
    },
    /// For a bot that decides at every tick, these go by its changes of state and its actions.
    NextDecision,
    PreviousDecision,
    /// At the playhead.
    ToggleBookmark,
    SetRange(Option<Range<u64>>),
    /// Without a range, it picks the last few seconds.
    ToggleLoop,
    SetCap(Cap),
    /// Works the future out again with no change, which must give the same future.
    Resimulate,
    KeepWhatIf,
    /// Saves the range, or else everything, as a recording.
    Save(PathBuf),
    /// Tells a person how a job in the window went.
    Report(Result<String, String>),
}

impl Session {
    pub(crate) fn apply(&mut self, command: TimeCommand, watcher: &mut dyn StepWatcher) {
        match command {
            TimeCommand::Seek(tick) => self.seek(tick),
            TimeCommand::Visit { tick, bot } => self.visit(tick, Some(bot)),
            TimeCommand::NextDecision => self.next_decision(watcher),
            TimeCommand::PreviousDecision => self.previous_decision(),
            TimeCommand::ToggleBookmark => self.timeline.iter_mut().for_each(toggle_bookmark),
            TimeCommand::SetRange(range) => self.timeline.iter_mut().for_each(|timeline| {
                timeline.is_looping &= range.is_some();
                timeline.range = range.clone();
            }),
            TimeCommand::ToggleLoop => self.timeline.iter_mut().for_each(toggle_loop),
            TimeCommand::SetCap(cap) => _ = self.rewind_with(|timeline| timeline.set_cap(cap)),
            TimeCommand::Resimulate => {
                let watched = self.focus.id();
                self.rewind_with(|timeline| timeline.try_edit(None, watched));
            }
            TimeCommand::KeepWhatIf => _ = self.rewind_with(Timeline::keep_what_if),
            TimeCommand::Save(path) => self.start_saving(path),
            TimeCommand::Report(Ok(text)) => self.log.say(Tone::Good, text),
            TimeCommand::Report(Err(text)) => self.log.say(Tone::Warning, text),
        }
    }

    /// Seeks, and selects a bot if it is there.
    pub(crate) fn visit(&mut self, tick: u64, bot: Option<u64>) {
        self.seek(tick);
        if bot.zip(self.scene()).is_some_and(|(bot, scene)| scene.body(bot).is_some()) {
            self.select(bot);
        }
    }

    /// Pauses at this tick, or at the nearest that there is.
    pub(crate) fn seek(&mut self, tick: u64) {
        self.transport.set_paused(true);
        self.move_playhead(tick);
    }

    pub(super) fn move_playhead(&mut self, tick: u64) {
        let Some(from) = self.timeline().map(Timeline::tick).filter(|&from| from != tick) else { return };
        self.with_timeline(|timeline| timeline.seek(tick));
        if let Some(timeline) = self.timeline.as_ref().filter(|timeline| timeline.tick() != from) {
            self.focus.jump(timeline.scene(), timeline.tick() > from);
            self.input = PlayerInput::default();
            self.look_again();
        }
    }

    /// At an end that nothing can follow, playing starts over.
    pub(crate) fn toggle_pause(&mut self) {
        let is_paused = self.transport.is_paused();
        if let Some(timeline) = self.timeline().filter(|it| is_paused && it.tick() == it.ticks().end) {
            match timeline.what_if() {
                Some(what_if) if what_if.is_finished() => self.move_playhead(what_if.ticks().start),
                None if timeline.is_of_game() && !timeline.is_live() && !timeline.is_loading() => self.move_playhead(0),
                _ => {}
            }
        }
        self.transport.set_paused(!is_paused);
    }

    fn next_decision(&mut self, watcher: &mut dyn StepWatcher) {
        self.transport.set_paused(true);
        let (started, id) = (Instant::now(), self.focus.id());
        for _ in 0..FURTHEST_DECISION.0 {
            let firing = self.focus.explanation().map(fired).unwrap_or_default();
            if !self.step(watcher) || self.focus.id() != id {
                return;
            }
            let Some(why) = self.focus.explanation() else { return };
            let decision = why.decision.as_ref();
            let has_turned = why.decisions().any(|it| it.entered_at == Some(why.tick));
            let is_reached = match decision.filter(|decision| decision.next_in.is_some()) {
                Some(decision) => decision.decided || has_turned,
                None => has_turned || fired(why).iter().any(|action| !firing.contains(action)),
            };
            if is_reached {
                return;
            }
            if started.elapsed() > FURTHEST_DECISION.1 {
                break;
            }
        }
        self.log.say(Tone::Plain, "It has made no new decision up to here".to_owned());
    }

    fn previous_decision(&mut self) {
        let Some(from) = self.timeline().map(Timeline::tick) else { return };
        self.seek(from.saturating_sub(1));
        let decision = self.focus.explanation().and_then(|why| why.decision.as_ref());
        let tick = match decision.filter(|decision| decision.next_in.is_some()) {
            Some(decision) => decision.decided_at.max(decision.entered_at),
            None => self.focus.id().and_then(|id| self.timeline()?.life(id)?.turn_before(from)),
        };
        tick.into_iter().for_each(|tick| self.seek(tick));
    }
}

fn fired(why: &Explanation) -> Vec<String> {
    why.actions.iter().filter(|action| action.outcome == Outcome::Fired).map(|action| action.name.clone()).collect()
}

fn toggle_bookmark(timeline: &mut Timeline) {
    let tick = timeline.tick();
    if !timeline.bookmarks.remove(&tick) {
        timeline.bookmarks.insert(tick);
    }
}

fn toggle_loop(timeline: &mut Timeline) {
    const SECONDS: f32 = 4.0;
    timeline.is_looping = !timeline.is_looping();
    if timeline.range().is_none() {
        let (length, held) = ((SECONDS / timeline.scene().dt()).round() as u64, timeline.ticks());
        let end = (timeline.tick() + length / 2).min(held.end);
        timeline.range = Some(end.saturating_sub(length)..end);
    }
}
