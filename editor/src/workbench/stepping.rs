//! Letting time pass.

use std::time::{Duration, Instant};

use tropism_sandbox::{PlayerInput, Sandbox};

use super::timeline::Step;
use super::{Timeline, Tone, Workbench, focus};

/// Stepping gives way to drawing after this long, so a heavy arena slows down instead of freezing.
const STEP_BUDGET: Duration = Duration::from_millis(40);

impl Workbench {
    /// What the person at the controls is doing. A button stays down until a step has seen it.
    pub fn steer(&mut self, input: PlayerInput) {
        if self.input.in_control {
            let unseen = if self.transport.stepped_last_time() { 0 } else { self.input.buttons };
            self.input = PlayerInput { in_control: true, buttons: input.buttons | unseen, ..input };
        }
    }

    /// Lets `elapsed` real seconds pass.
    pub fn advance(&mut self, elapsed: f32) {
        if self.follows_game() {
            return self.keep_up_with_game();
        }
        let Some(dt) = self.sandbox().map(Sandbox::dt) else { return };
        let started = Instant::now();
        for _ in 0..self.transport.steps_due(elapsed, dt) {
            self.go_round_loop();
            if !self.step() || self.transport.is_paused() || started.elapsed() > STEP_BUDGET {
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
    pub fn run_to(&mut self, tick: u64, select: Option<u64>) -> Result<(), String> {
        self.transport.set_paused(true);
        if self.is_recording_open {
            self.finish_work();
            self.seek(tick);
        }
        while let Some(sandbox) = self.sandbox() {
            let is_done = sandbox.tick() >= tick || self.is_recording_open;
            if select.is_some_and(|id| sandbox.body(id).is_some()) {
                self.select(select);
            } else if let Some(id) = select.filter(|_| is_done) {
                return Err(focus::no_such_body(sandbox, id));
            }
            if is_done || !self.step() {
                break;
            }
        }
        self.finish_work();
        Ok(())
    }

    /// False if the playhead cannot move on, for now or for good.
    pub(super) fn step(&mut self) -> bool {
        self.debug_before_step();
        let Some(timeline) = &self.timeline else { return false };
        self.focus.record(timeline.sandbox());
        let input = self.input;
        match self.with_timeline(|timeline| timeline.step(input)) {
            Some(step @ (Step::New | Step::Replayed)) => {
                self.after_step(step == Step::New);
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
        self.log.take_notices(timeline.sandbox().world().notices());
        if self.is_recording_open && !is_new && !timeline.is_in_past() && !timeline.is_looping() && !timeline.is_live()
        {
            self.transport.set_paused(true);
        }
        self.follow_selection(is_new);
        self.debug_after_step();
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
        let (handover, muted) = (self.focus.refresh(timeline.sandbox()), std::mem::take(&mut self.muted));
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
            self.focus.look(timeline.sandbox());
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
