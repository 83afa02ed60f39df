//! The one way in which panels change a workbench.

use tropism_sandbox::Poke;

use super::{Shown, Workbench};
use crate::debugger::DebugCommand;
use crate::documents::{Edit, FileCommand, Tone};
use crate::lab::LabCommand;
use crate::session::{GameLink, LinkCommand, TimeCommand, Timeline};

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
    SetPreset(Option<String>),
    Poke(Poke),
    /// Takes over the arena's player, or hands it back.
    SetPlaying(bool),
    Time(TimeCommand),
    Link(LinkCommand),
    Lab(LabCommand),
    /// Changes files, as one step that can be undone.
    Edit(Edit),
    File(FileCommand),
    /// Tries an edit in the running game. It replaces the last one dragged, and nothing is written.
    Drag(Edit),
    /// Makes the edit that was last dragged, as one step.
    Release,
    CancelDrag,
    /// Goes back to the old future, and takes back the edits that were made here.
    DropWhatIf,
    /// Brings up a file in the text editor, at a line counted from 1.
    Show {
        path: String,
        line: Option<u32>,
    },
    Debug(DebugCommand),
}

impl Workbench {
    pub fn apply(&mut self, command: Command) {
        let Self { documents, session, link, debugger, lab, .. } = self;
        session.revision += 1;
        match command {
            Command::TogglePause => session.toggle_pause(),
            Command::SetSpeed(speed) => session.transport.set_speed(speed),
            Command::StepForward => {
                session.transport.set_paused(true);
                if !session.step(debugger) {
                    link.iter_mut().for_each(|link| link.ask_game_to_step(session, debugger));
                }
            }
            Command::StepBack => session.seek(session.timeline().map_or(0, Timeline::tick).saturating_sub(1)),
            Command::Time(command) => session.apply(command, debugger),
            Command::Restart(seed) => session.restart(seed),
            Command::Select(id) => session.select(id),
            Command::SelectNextBot => session.select(session.scene().and_then(|scene| session.focus.next_bot(scene))),
            Command::ToggleMute(term) => session.toggle_mute(term),
            Command::ToggleSolo(term) => session.toggle_solo(&term),
            Command::SetPreset(name) => session.change(crate::session::Change::Preset(name)),
            Command::Poke(poke) => match session.try_poke(&poke) {
                Ok(()) => self.change(crate::session::Change::Poke(poke)),
                Err(cause) => session.log.say(Tone::Warning, format!("That cannot be done: {cause}")),
            },
            Command::UnmuteAll => session.set_muted(Vec::new()),
            Command::SetPlaying(is_playing) => session.set_playing(is_playing),
            Command::Debug(command) => debugger.apply(command, session),
            Command::Lab(command) => lab.apply(command, session, documents),
            Command::Edit(edit) => documents.make_edit(&edit),
            Command::File(command) => {
                if matches!(command, FileCommand::Undo | FileCommand::Redo) {
                    self.end_drag(true);
                }
                self.documents.apply(command);
            }
            Command::Drag(edit) => self.drag(edit),
            Command::Release => self.end_drag(true),
            Command::CancelDrag => self.end_drag(false),
            Command::DropWhatIf => self.drop_what_if(),
            Command::Link(command) => self.apply_to_link(command),
            Command::Open(path) => self.open_file(&path),
            Command::Show { path, line } => {
                self.shown = Some(Shown { number: self.shown.as_ref().map_or(1, |last| last.number + 1), path, line });
            }
        }
        self.pass_on_news();
    }

    fn apply_to_link(&mut self, command: LinkCommand) {
        let Self { documents, session, link, debugger, .. } = self;
        match command {
            LinkCommand::Listen(_) if link.is_some() => {}
            LinkCommand::Listen(listening) => match GameLink::listen(&listening) {
                Ok(new) => *link = Some(new),
                Err(cause) => session.log.say(Tone::Warning, format!("The editor {cause}")),
            },
            LinkCommand::Stop
                if link.as_ref().is_some_and(GameLink::is_shown) && documents.drafts().next().is_some() =>
            {
                session.log.say(Tone::Warning, "Save or discard your changes first".to_owned());
            }
            LinkCommand::Stop => link.take().into_iter().for_each(|link| link.stop(session, documents)),
            LinkCommand::GoLive => link.iter_mut().for_each(|link| link.go_live(session, debugger)),
            LinkCommand::SetPausesGame(pauses) => link.iter_mut().for_each(|link| link.set_pauses_game(pauses)),
        }
    }
}
