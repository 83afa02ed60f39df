//! Letting time pass.

use std::time::{Duration, Instant};

use tropism_sandbox::{PlayerInput, Sandbox};

use super::{Tone, Workbench, focus};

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
        let Some(dt) = self.sandbox().map(Sandbox::dt) else { return };
        let started = Instant::now();
        for _ in 0..self.transport.steps_due(elapsed, dt) {
            self.step();
            if started.elapsed() > STEP_BUDGET {
                break;
            }
        }
    }

    /// Runs on to `tick` and pauses. `select` is selected as soon as it appears, and it is an
    /// error if it is not there at the end.
    pub fn run_to(&mut self, tick: u64, select: Option<u64>) -> Result<(), String> {
        self.transport.set_paused(true);
        while let Some(sandbox) = self.sandbox() {
            let is_done = sandbox.tick() >= tick;
            if select.is_some_and(|id| sandbox.body(id).is_some()) {
                self.select(select);
            } else if let Some(id) = select.filter(|_| is_done) {
                return Err(focus::no_such_body(sandbox, id));
            }
            if is_done {
                break;
            }
            self.step();
        }
        Ok(())
    }

    pub(super) fn step(&mut self) {
        let Some(run) = &mut self.run else { return };
        self.focus.record(run.sandbox());
        run.step(self.input);
        self.log.take_notices(run.sandbox().world().notices());
        self.look_again();
    }

    /// Brings the selection up to date after any change to the game.
    pub(super) fn look_again(&mut self) {
        self.revision += 1;
        let Some(run) = &mut self.run else { return };
        let Some(handover) = self.focus.refresh(run.sandbox()) else { return };
        self.log.say(Tone::Plain, handover.message);
        if let Some((from, to)) = handover.succession.filter(|&(from, _)| !run.muted(from).is_empty()) {
            run.set_muted(to, run.muted(from).to_vec());
            self.focus.refresh(run.sandbox());
        }
    }
}
