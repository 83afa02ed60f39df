//! Keeping the playhead up with the game, and asking the game to wait for it.

use std::time::{Duration, Instant};

use tropism_link::protocol::FromEditor;

use crate::workbench::{Timeline, Workbench};

/// For reading, and again for stepping, in one frame.
const BUDGET: Duration = Duration::from_millis(20);
/// Further behind than this many steps, the playhead jumps.
const MAX_LAG: u64 = 120;

impl Workbench {
    fn linked_timeline(&self) -> Option<&Timeline> {
        self.timeline().filter(|timeline| timeline.is_linked() && timeline.what_if().is_none())
    }

    /// Whether the playhead is in a linked game's present, give or take the steps that are on their way.
    pub fn follows_game(&self) -> bool {
        let both = self.linked_timeline().zip(self.link().and_then(|link| link.followed_to));
        both.is_some_and(|(timeline, reached)| timeline.tick() >= reached && !timeline.is_looping())
    }

    /// Whether a game is being asked to pause.
    pub fn holds_game(&self) -> bool {
        let may_hold = self.link().is_some_and(|link| link.pauses_game && link.is_shown() && link.game.is_some());
        may_hold && (self.transport.is_paused() || !self.follows_game())
    }

    pub(super) fn pace_game(&mut self) {
        while self.link().is_some_and(|link| link.steps_awaited > 0) && self.follows_game() {
            self.grow_timeline(Instant::now() + BUDGET);
            if !self.step() {
                break;
            }
            self.link.iter_mut().for_each(|link| link.steps_awaited -= 1);
        }
        let is_at_end = self.linked_timeline().is_some_and(|it| it.tick() == it.ticks().end);
        let followed_to = self.timeline().map(Timeline::tick).filter(|_| is_at_end || self.follows_game());
        let Some(link) = &mut self.link else { return };
        link.followed_to = followed_to;
        if followed_to.is_none() || !self.transport.is_paused() {
            link.steps_awaited = 0;
        }
        self.link().inspect(|link| link.listener.set_paused(self.holds_game()));
    }

    /// The game's clock takes the place of the transport's.
    pub(in crate::workbench) fn keep_up_with_game(&mut self) {
        if self.transport.is_paused() {
            return;
        }
        self.grow_timeline(Instant::now() + BUDGET);
        let Some((tick, end)) = self.timeline().map(|timeline| (timeline.tick(), timeline.ticks().end)) else { return };
        if end.saturating_sub(tick) > MAX_LAG {
            self.move_playhead(end - 1);
        }
        if tick < end {
            self.debug_late_writes();
        }
        let started = Instant::now();
        while !self.transport.is_paused() && self.step() && started.elapsed() < BUDGET {}
    }

    /// For a step past the end of the timeline.
    pub(in crate::workbench) fn ask_game_to_step(&mut self) {
        self.pace_game();
        let is_held = self.holds_game() && self.follows_game();
        if let Some(link) = self.link.as_mut().filter(|_| is_held) {
            link.listener.send(&FromEditor::Step);
            link.steps_awaited += 1;
        }
    }

    pub(super) fn go_live(&mut self) {
        let Some(end) = self.linked_timeline().map(|timeline| timeline.ticks().end) else { return };
        self.timeline.iter_mut().for_each(|timeline| timeline.is_looping = false);
        self.move_playhead(end);
        self.transport.set_paused(false);
        self.pace_game();
    }
}
