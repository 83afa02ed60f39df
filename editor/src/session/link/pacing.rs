//! Keeping the playhead up with the game, and asking the game to wait for it.

use std::time::Duration;

use tropism_link::protocol::FromEditor;
use web_time::Instant;

use super::GameLink;
use crate::session::{Session, StepWatcher, Timeline};

/// For reading, and again for stepping, in one frame.
const BUDGET: Duration = Duration::from_millis(20);
/// Further behind than this many steps, the playhead jumps.
const MAX_LAG: u64 = 120;

/// Unless a what-if is open on it.
pub(super) fn linked_timeline(session: &Session) -> Option<&Timeline> {
    session.timeline().filter(|timeline| timeline.is_linked() && timeline.what_if().is_none())
}

impl GameLink {
    /// Whether the playhead is in the game's present, give or take the steps that are on their way.
    pub fn is_followed(&self, session: &Session) -> bool {
        let both = linked_timeline(session).zip(self.followed_to);
        both.is_some_and(|(timeline, reached)| timeline.tick() >= reached && !timeline.is_looping())
    }

    /// Whether the game is being asked to pause.
    pub fn holds_game(&self, session: &Session) -> bool {
        self.pauses_game
            && self.is_shown()
            && self.game.is_some()
            && (session.transport.is_paused() || !self.is_followed(session))
    }

    pub(super) fn pace_game(&mut self, session: &mut Session, watcher: &mut dyn StepWatcher) {
        while self.steps_awaited > 0 && self.is_followed(session) {
            session.grow_timeline(Instant::now() + BUDGET);
            if !session.step(watcher) {
                break;
            }
            self.steps_awaited -= 1;
        }
        let is_at_end = linked_timeline(session).is_some_and(|it| it.tick() == it.ticks().end);
        self.followed_to = session.timeline().map(Timeline::tick).filter(|_| is_at_end || self.is_followed(session));
        if self.followed_to.is_none() || !session.transport.is_paused() {
            self.steps_awaited = 0;
        }
        self.listener.set_paused(self.holds_game(session));
    }

    /// For a step past the end of the timeline.
    pub(crate) fn ask_game_to_step(&mut self, session: &mut Session, watcher: &mut dyn StepWatcher) {
        self.pace_game(session, watcher);
        if self.holds_game(session) && self.is_followed(session) {
            self.listener.send(&FromEditor::Step);
            self.steps_awaited += 1;
        }
    }

    pub(crate) fn go_live(&mut self, session: &mut Session, watcher: &mut dyn StepWatcher) {
        let Some(end) = linked_timeline(session).map(|timeline| timeline.ticks().end) else { return };
        session.timeline.iter_mut().for_each(|timeline| timeline.is_looping = false);
        session.move_playhead(end);
        session.transport.set_paused(false);
        self.pace_game(session, watcher);
    }

    /// The game's clock takes the place of the transport's.
    pub(crate) fn keep_up(session: &mut Session, watcher: &mut dyn StepWatcher) {
        if session.transport.is_paused() {
            return;
        }
        session.grow_timeline(Instant::now() + BUDGET);
        let Some((tick, end)) = session.timeline().map(|timeline| (timeline.tick(), timeline.ticks().end)) else {
            return;
        };
        if end.saturating_sub(tick) > MAX_LAG {
            session.move_playhead(end - 1);
        }
        if tick < end {
            watcher.after_late_writes(session);
        }
        let started = Instant::now();
        while !session.transport.is_paused() && session.step(watcher) && started.elapsed() < BUDGET {}
    }
}
