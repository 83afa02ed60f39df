//! The editor without its window: a project's files, the game that runs them, and the bot that is
//! being watched. Panels read a [`Workbench`] and change it only through [`Command`]s.

mod background;
mod changing;
mod command;
pub mod curves;
pub mod debugger;
mod editing;
pub mod export;
mod focus;
mod gif;
mod history;
mod json_format;
pub mod lab;
pub mod level;
mod link;
mod live_values;
mod loading;
mod log;
mod markers;
mod muting;
mod opening;
mod playhead;
mod project;
pub(crate) mod reading;
mod recordings;
mod save_recording;
pub mod saving;
mod stage;
mod stepping;
mod timeline;
mod transport;
mod watcher;

use std::path::{Path, PathBuf};

use tropism::trace::{Explanation, FieldSamples};
use tropism_sandbox::{PlayerInput, Sandbox};

pub use self::gif::GifWriter;
pub use command::Command;
pub use editing::{
    Draft, FileCommand, Shown, Trouble, Undo, project_beside, write_for_map, write_samples, write_starter,
};
pub use focus::Focus;
pub use history::{History, Moment, Series, SeriesKind};
pub(crate) use json_format::JsonFormat;
pub use link::{GameLink, LinkCommand, Listening, parse_address};
pub use log::{Log, Message, Tone};
pub use markers::{Marker, MarkerKind};
pub(crate) use opening::root_above;
pub use playhead::TimeCommand;
pub use project::Project;
pub(crate) use project::{is_skipped_folder, is_source};
pub use recordings::RECORDING_EXTENSION;
pub(crate) use recordings::{is_recording, read_recording};
pub(crate) use timeline::start_recording;
pub use timeline::{Cap, Change, Difference, Edition, Firing, Ghost, GhostPath, Life, Scan, Timeline, WhatIf};
pub use transport::Transport;
pub use tropism_documents::{
    Choice, Completions, Edit, FileKind, Rewrite, Space, catalogue, file_name, file_stem, syntax,
};

use background::Retrace;
use opening::Opening;
use save_recording::Saving;
use watcher::Watcher;

pub type Library = tropism_documents::Analysis<lab::Check>;
pub type ProjectFile = tropism_documents::ProjectFile<lab::Check>;

/// An open project.
pub struct Workbench {
    project: Project,
    library: Library,
    /// A file that was asked for by name, and so counts whatever it is called or starts with.
    included: Option<String>,
    watcher: Watcher,
    editing: editing::Editing,
    /// Whether the game has taken in a save that the library has not.
    is_check_owed: bool,
    /// The arena that should be running. It has no `timeline` until it first loads.
    arena_path: Option<String>,
    timeline: Option<Timeline>,
    /// Whether the timeline was opened from a recording, rather than run here.
    is_recording_open: bool,
    recording_path: Option<PathBuf>,
    link: Option<GameLink>,
    retrace: Option<Retrace>,
    saving: Option<Saving>,
    /// The selected bot's muted terms.
    muted: Vec<String>,
    /// The behaviour for which a bare stage was last made.
    staged: Option<String>,
    /// A seed that was asked for while the arena did not load.
    owed_seed: Option<u64>,
    transport: Transport,
    focus: Focus,
    input: PlayerInput,
    log: Log,
    debugger: debugger::Debugger,
    lab: lab::Lab,
    revision: u64,
}

impl Workbench {
    /// Opens a folder, an arena, a behaviour or a recording, or the samples if there is no path. A file with
    /// mistakes still opens, so that they can be shown.
    pub fn open(path: Option<&Path>) -> Result<Self, String> {
        if let Some(path) = path.filter(|path| recordings::is_recording(path)) {
            let mut bench = Self::start(Opening { project: Project::of_recording([], None), file: None });
            return bench.open_recording(path).map(|()| bench);
        }
        if let Some(path) = path.filter(|path| lab::is_sheet(path) && path.is_file()) {
            return Self::open_sweep(&[path.to_owned()], None);
        }
        Ok(Self::start(path.map_or_else(|| Ok(Opening::samples()), Opening::at)?))
    }

    /// Opens the copies of the samples that are built into the program.
    pub fn open_embedded() -> Self {
        Self::start(Opening::embedded())
    }

    fn start(opening: Opening) -> Self {
        let mut bench = Self {
            project: opening.project,
            library: Library::default(),
            included: opening.file.clone(),
            watcher: Watcher::new(),
            editing: Default::default(),
            is_check_owed: false,
            arena_path: None,
            timeline: None,
            is_recording_open: false,
            recording_path: None,
            link: None,
            retrace: None,
            saving: None,
            muted: Vec::new(),
            staged: None,
            owed_seed: None,
            transport: Transport::default(),
            focus: Focus::default(),
            input: PlayerInput::default(),
            log: Log::default(),
            debugger: debugger::Debugger::default(),
            lab: Default::default(),
            revision: 0,
        };
        bench.read_files();
        if let Some(file) = opening.file.or_else(|| bench.library.first_to_open()) {
            bench.open_file(&file);
        }
        bench
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn library(&self) -> &Library {
        &self.library
    }

    /// For the caret at the byte `at` of `text`, which may be newer than the file's.
    pub fn completions(&self, path: &str, text: &str, at: usize) -> Completions {
        tropism_documents::completions(self.library.index(), self.arena_path(), path, text, at)
    }

    /// Those that the open arena gives things, then those of the other arenas.
    pub fn tags(&self) -> Vec<String> {
        self.library.index().names(Space::Tag, self.arena_path()).into_iter().map(str::to_owned).collect()
    }

    /// The arena that is open, even if it does not load.
    pub fn arena_path(&self) -> Option<&str> {
        self.arena_path.as_deref()
    }

    /// The game at the playhead.
    pub fn sandbox(&self) -> Option<&Sandbox> {
        self.timeline().map(Timeline::sandbox)
    }

    pub fn timeline(&self) -> Option<&Timeline> {
        self.timeline.as_ref()
    }

    pub fn transport(&self) -> &Transport {
        &self.transport
    }

    pub fn focus(&self) -> &Focus {
        &self.focus
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    pub fn warn(&mut self, text: String) {
        self.log.say(Tone::Warning, text);
    }

    /// Whether a person has taken over the player.
    pub fn is_playing(&self) -> bool {
        self.input.in_control
    }

    pub fn can_step_back(&self) -> bool {
        self.timeline().is_some_and(|timeline| timeline.tick() > timeline.ticks().start)
    }

    /// Changes whenever the game or the selection does, so a view knows when to redo costly work.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// What any bot will decide in the next step.
    pub fn explain(&self, id: u64) -> Option<Explanation> {
        let sandbox = self.sandbox()?;
        sandbox.world().explain(id, sandbox.dt()).ok()
    }

    /// A field's scores at some points, as the selected bot sees it.
    pub fn sample_field(&self, name: &str, points: &[[f32; 2]]) -> Option<FieldSamples> {
        let sandbox = self.sandbox()?;
        sandbox.world().inspect(self.focus.id()?, sandbox.dt()).ok()?.sample_field(name, points).ok()
    }
}

/// For what is stored, since the standard hasher may change between releases.
fn stable_hash(text: &str) -> u64 {
    use std::hash::Hasher;
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish()
}
