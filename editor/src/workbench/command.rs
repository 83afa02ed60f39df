//! The one way in which panels change a workbench.

use tropism_sandbox::PlayerInput;

use super::debugger::DebugCommand;
use super::{Edit, FileCommand, TimeCommand, Timeline, Workbench};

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
    Time(TimeCommand),
    Link(super::LinkCommand),
    Lab(super::lab::LabCommand),
    /// Changes files, as one step that can be undone.
    Edit(Edit),
    File(FileCommand),
    /// Brings up a file in the text editor, at a line counted from 1.
    Show {
        path: String,
        line: Option<u32>,
    },
    Debug(DebugCommand),
}

impl Workbench {
    pub fn apply(&mut self, command: Command) {
        self.revision += 1;
        match command {
            Command::TogglePause => self.toggle_pause(),
            Command::SetSpeed(speed) => self.transport.set_speed(speed),
            Command::StepForward => {
                self.transport.set_paused(true);
                if !self.step() {
                    self.ask_game_to_step();
                }
            }
            Command::StepBack => self.seek(self.timeline().map_or(0, Timeline::tick).saturating_sub(1)),
            Command::Time(command) => self.apply_to_time(command),
            Command::Link(command) => self.apply_to_link(command),
            Command::Edit(edit) => self.make_edit(&edit),
            Command::File(command) => self.apply_to_files(command),
            Command::Show { path, line } => self.show(path, line),
            Command::Debug(command) => self.debug(command),
            Command::Lab(command) => self.apply_to_lab(command),
            Command::Restart(seed) => self.restart(seed),
            Command::Open(path) => self.open_file(&path),
            Command::Select(id) => self.select(id),
            Command::SelectNextBot => self.select(self.sandbox().and_then(|sandbox| self.focus.next_bot(sandbox))),
            Command::ToggleMute(term) => self.toggle_mute(term),
            Command::ToggleSolo(term) => self.toggle_solo(&term),
            Command::UnmuteAll => self.set_muted(Vec::new()),
            Command::SetPlaying(is_playing) => {
                let in_control = is_playing && self.sandbox().is_some_and(|sandbox| sandbox.arena().has_player());
                if in_control {
                    self.play_on_from_here();
                }
                self.input = PlayerInput { in_control, ..PlayerInput::default() };
            }
        }
    }

    fn restart(&mut self, seed: u64) {
        let Some(old) = self.timeline() else { return };
        if old.is_of_game() {
            return self.move_playhead(0);
        }
        let timeline = Timeline::new(old.newest_files(), seed);
        self.focus.restart(timeline.sandbox());
        self.begin(Some(timeline));
    }

    /// Puts another timeline in place of the last, with the same cap.
    pub(super) fn begin(&mut self, timeline: Option<Timeline>) {
        let cap = self.timeline().map(Timeline::cap).unwrap_or_default();
        (self.timeline, self.is_recording_open) = (timeline, false);
        self.with_timeline(|timeline| timeline.set_cap(cap));
        self.lab.spot = None;
        self.muted.clear();
        self.log.forget_warnings();
        self.log.forget_notices();
    }

    pub(super) fn select(&mut self, id: Option<u64>) {
        if let Some(timeline) = &self.timeline {
            self.focus.select(timeline.sandbox(), id);
            self.read_muted();
        }
    }
}
