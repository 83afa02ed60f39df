//! Letting time pass.

use std::time::Duration;

use tropism_sandbox::{PlayerInput, Scene};
use web_time::Instant;

use super::timeline::Step;
use super::{Session, SessionKind, Timeline, focus};
use crate::documents::Tone;

/// Stepping gives way to drawing after this long, so a heavy arena slows down instead of freezing.
const STEP_BUDGET: Duration = Duration::from_millis(40);

/// Sees each step, and may stop the game at one.
pub(crate) trait StepWatcher {
    fn before_step(&mut self, session: &Session);
    fn after_step(&mut self, session: &mut Session);
    /// A linked game has written more since its last step was seen.
    fn after_late_writes(&mut self, session: &mut Session);
}

impl Session {
    /// What the person at the controls is doing. A button stays down until a step has seen it.
    pub fn steer(&mut self, input: PlayerInput) {
        if self.input.in_control {
            let unseen = if self.transport.stepped_last_time() { 0 } else { self.input.buttons };
            self.input = PlayerInput { in_control: true, buttons: input.buttons | unseen, ..input };
        }
    }

    /// Lets `elapsed` real seconds pass.
    pub(crate) fn advance(&mut self, elapsed: f32, watcher: &mut dyn StepWatcher) {
        let Some(dt) = self.scene().map(Scene::dt) else { return };
        let started = Instant::now();
        for _ in 0..self.transport.steps_due(elapsed, dt) {
            self.go_round_loop();
            if !self.step(watcher) || self.transport.is_paused() || started.elapsed() > STEP_BUDGET {
                break;
            }
        }
    }

    fn go_round_loop(&mut self) {
        let Some(timeline) = self.timeline().filter(|timeline| timeline.is_looping()) else { return };
        if let Some(range) = timeline.range().filter(|range| !range.contains(&timeline.tick())) {
            self.move_playhead(range.start);
        }
    }

    /// Runs on to `tick`, or to the end of a game's recording, and pauses. `select` is selected as
    /// soon as it appears, and it is an error if it is not there at the end.
    pub(crate) fn run_to(
        &mut self,
        tick: u64,
        select: Option<u64>,
        watcher: &mut dyn StepWatcher,
    ) -> Result<(), String> {
        self.transport.set_paused(true);
        let is_recorded = self.kind() != SessionKind::Sandbox;
        if is_recorded {
            self.seek(tick);
        }
        while let Some(scene) = self.scene() {
            let is_done = scene.tick() >= tick || is_recorded;
            if select.is_some_and(|id| scene.body(id).is_some()) {
                self.select(select);
            } else if let Some(id) = select.filter(|_| is_done) {
                return Err(focus::no_such_body(scene, id));
            }
            if is_done || !self.step(watcher) {
                break;
            }
        }
        Ok(())
    }

    /// False if the playhead cannot move on, for now or for good.
    pub(crate) fn step(&mut self, watcher: &mut dyn StepWatcher) -> bool {
        watcher.before_step(self);
        let Some(timeline) = &self.timeline else { return false };
        self.focus.record(timeline.scene());
        let input = self.input;
        match self.with_timeline(|timeline| timeline.step(input)) {
            Some(step @ (Step::New | Step::Replayed)) => {
                self.after_step(step == Step::New);
                watcher.after_step(self);
                return true;
            }
            Some(Step::Waiting) => {}
            Some(Step::AtEnd) | None => self.transport.set_paused(true),
        }
        self.look_again();
        false
    }

    /// `is_new` is false when the step was one of the recorded past.
    fn after_step(&mut self, is_new: bool) {
        let Some(timeline) = &self.timeline else { return };
        self.log.take_notices(timeline.scene().world().notices());
        if timeline.kind() == SessionKind::Recording && !is_new && !timeline.is_in_past() && !timeline.is_looping() {
            self.transport.set_paused(true);
        }
        self.follow_selection(is_new);
    }

    /// Moves the selection on if its bot is gone, unless the playhead is likely to meet it again.
    fn follow_selection(&mut self, is_new: bool) {
        let Some(timeline) = &self.timeline else { return };
        let is_to_come =
            self.focus.id().and_then(|id| timeline.life(id)).is_some_and(|it| it.ticks().start > timeline.tick());
        if is_to_come || timeline.is_looping() || timeline.what_if().is_some() {
            return self.look_again();
        }
        self.revision += 1;
        let (handover, muted) = (self.focus.refresh(timeline.scene()), std::mem::take(&mut self.muted));
        self.read_muted();
        let Some(handover) = handover else { return };
        self.log.say(Tone::Plain, handover.message);
        if is_new && handover.is_succession {
            self.set_muted(muted);
        }
    }

    /// Brings the selected bot's reasons up to date after any change to the game.
    pub(super) fn look_again(&mut self) {
        self.revision += 1;
        if let Some(timeline) = &self.timeline {
            self.focus.look(timeline.scene());
        }
        self.read_muted();
    }

    /// A failure here means that the recorded past is damaged, so it stops the clock and says so.
    pub(super) fn with_timeline<T>(&mut self, work: impl FnOnce(&mut Timeline) -> Result<T, String>) -> Option<T> {
        let result = work(self.timeline.as_mut()?);
        if let Err(cause) = &result {
            self.log.say(Tone::Warning, cause.clone());
            self.transport.set_paused(true);
        }
        result.ok()
    }
}
