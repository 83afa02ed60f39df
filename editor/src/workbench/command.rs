//! The one way in which panels change a workbench.

use tropism_sandbox::PlayerInput;

use super::{Run, Workbench};

/// Something that a person asks of the workbench.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    TogglePause,
    /// Pauses and takes one step.
    StepForward,
    /// Pauses and undoes one step.
    StepBack,
    SetSpeed(f32),
    /// Starts the arena again with this seed.
    Restart(u64),
    /// Runs an arena, or shows a bot of a behaviour in whichever arena has one.
    Open(String),
    Select(Option<u64>),
    SelectNextBot,
    /// Mutes or unmutes a steering term of the selected bot.
    ToggleMute(String),
    /// Mutes every other term of the selected bot, or undoes that.
    ToggleSolo(String),
    UnmuteAll,
    /// Takes over the arena's player, or hands it back.
    SetPlaying(bool),
}

impl Workbench {
    pub fn apply(&mut self, command: Command) {
        self.revision += 1;
        match command {
            Command::TogglePause => self.transport.set_paused(!self.transport.is_paused()),
            Command::SetSpeed(speed) => self.transport.set_speed(speed),
            Command::StepForward => {
                self.transport.set_paused(true);
                self.step();
            }
            Command::StepBack => {
                self.transport.set_paused(true);
                self.run.iter_mut().for_each(Run::step_back);
                self.look_again();
            }
            Command::Restart(seed) => self.restart(seed),
            Command::Open(path) => self.open_file(&path),
            Command::Select(id) => self.select(id),
            Command::SelectNextBot => self.select(self.sandbox().and_then(|sandbox| self.focus.next_bot(sandbox))),
            Command::ToggleMute(term) => self.toggle_mute(term),
            Command::ToggleSolo(term) => self.toggle_solo(&term),
            Command::UnmuteAll => self.set_muted(Vec::new()),
            Command::SetPlaying(is_playing) => {
                let in_control = is_playing && self.sandbox().is_some_and(|sandbox| sandbox.arena().has_player());
                self.input = PlayerInput { in_control, ..PlayerInput::default() };
            }
        }
    }

    fn restart(&mut self, seed: u64) {
        let Some(run) = &mut self.run else { return };
        *run = Run::new(run.sandbox().arena(), seed);
        self.focus.restart(run.sandbox());
        self.log.forget_notices();
    }

    pub(super) fn select(&mut self, id: Option<u64>) {
        if let Some(run) = &self.run {
            self.focus.select(run.sandbox(), id);
        }
    }
}
