//! The editor without its window: a project's files, the game that runs them, and the bot that is
//! being watched. Panels read a [`Workbench`] and change it only through [`Command`]s.

mod focus;
mod history;
mod library;
mod log;
mod opening;
mod project;
mod run;
mod stage;
mod transport;
mod watcher;

use std::path::Path;
use std::time::{Duration, Instant};

use tropism::trace::{Explanation, FieldSamples};
use tropism_sandbox::{PlayerInput, Sandbox};

pub use focus::Focus;
pub use history::{History, Moment, Series, SeriesKind};
pub use library::{FileKind, Library, ProjectFile};
pub use log::{Log, Message, Tone};
pub use project::Project;
pub use transport::Transport;

use opening::Opening;
use run::Run;
use watcher::Watcher;

/// Stepping gives way to drawing after this long, so a heavy arena slows down instead of freezing.
const STEP_BUDGET: Duration = Duration::from_millis(40);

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

/// An open project.
pub struct Workbench {
    project: Project,
    library: Library,
    watcher: Watcher,
    /// The arena that should be running. It has no `run` until it first loads.
    arena_path: Option<String>,
    run: Option<Run>,
    transport: Transport,
    focus: Focus,
    input: PlayerInput,
    log: Log,
    revision: u64,
}

impl Workbench {
    /// Opens a folder, an arena or a behaviour, or the samples if there is no path. A file with
    /// mistakes still opens, so that they can be shown.
    pub fn open(path: Option<&Path>) -> Result<Self, String> {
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
            watcher: Watcher::new(),
            arena_path: None,
            run: None,
            transport: Transport::default(),
            focus: Focus::default(),
            input: PlayerInput::default(),
            log: Log::default(),
            revision: 0,
        };
        if let Some(file) = &opening.file {
            bench.library.include(file);
        }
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

    /// The arena that is open, even if it does not load.
    pub fn arena_path(&self) -> Option<&str> {
        self.arena_path.as_deref()
    }

    pub fn sandbox(&self) -> Option<&Sandbox> {
        self.run.as_ref().map(Run::sandbox)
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

    /// Whether a person has taken over the player.
    pub fn is_playing(&self) -> bool {
        self.input.in_control
    }

    pub fn can_step_back(&self) -> bool {
        self.run.as_ref().is_some_and(Run::can_step_back)
    }

    /// Changes whenever the game or the selection does, so a view knows when to redo costly work.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The selected bot's muted terms, in any state.
    pub fn muted(&self) -> &[String] {
        self.run.as_ref().zip(self.focus.id()).map_or(&[], |(run, id)| run.muted(id))
    }

    /// Whether `term` is the only one of the selected bot's terms that is not muted.
    pub fn is_solo(&self, term: &str) -> bool {
        let others = self.terms_other_than(term);
        !others.is_empty() && others.len() == self.muted().len() && others.iter().all(|it| self.muted().contains(it))
    }

    fn terms_other_than(&self, term: &str) -> Vec<String> {
        let behaviour = self.sandbox().and_then(|sandbox| self.focus.behaviour(sandbox));
        behaviour.iter().flat_map(|it| it.terms()).filter(|&other| other != term).map(str::to_owned).collect()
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

    /// `wake` is called from another thread when a file changes, so that an idle window can
    /// call [`Workbench::poll_files`].
    pub fn on_file_change(&mut self, wake: impl Fn() + Send + 'static) {
        self.watcher.on_change(wake);
    }

    /// Takes in saves that have settled. Returns how soon to call again, if one is under way.
    pub fn poll_files(&mut self) -> Option<Duration> {
        if self.watcher.take_settled_change() && self.read_files() {
            self.reload();
        }
        self.watcher.due_in()
    }

    /// Whether any file is new, changed or gone.
    fn read_files(&mut self) -> bool {
        let scan = self.project.scan();
        let has_changed = self.library.refresh(&self.project, &scan.files, self.arena_path.as_deref());
        self.watcher.watch(scan.folders.into_iter().chain(self.project.folders_of(self.library.paths_read())));
        has_changed
    }

    fn reload(&mut self) {
        let Some(run) = &mut self.run else {
            if let Some(file) = self.arena_path.clone().or_else(|| self.library.first_to_open()) {
                self.open_file(&file);
            }
            return;
        };
        let Some(arena) = self.library.newest_good_version(run.sandbox().arena()) else { return };
        let changed = run.reload(&arena);
        if !changed.is_empty() {
            self.log.reloaded(&changed);
            self.input.in_control &= arena.has_player();
            self.look_again();
        }
    }

    fn open_file(&mut self, path: &str) {
        if self.library.kind_of(path) == Some(FileKind::Arena) {
            return self.open_arena(path);
        }
        let is_here = self.sandbox().is_some_and(|sandbox| library::runs(sandbox.arena(), path));
        if !is_here {
            let arena = self.library.arena_for(path).unwrap_or_else(|| self.make_stage(path));
            self.open_arena(&arena);
        }
        if let Some(run) = &self.run {
            self.focus.seek_behaviour(run.sandbox(), path);
        }
    }

    fn make_stage(&mut self, behaviour: &str) -> String {
        self.project.keep_in_memory(stage::PATH, stage::arena_text(behaviour, &self.library.lineage_text(behaviour)));
        self.arena_path = Some(stage::PATH.to_owned());
        self.read_files();
        self.log.say(Tone::Plain, format!("No arena uses {}, so it runs on a bare stage", file_name(behaviour)));
        stage::PATH.to_owned()
    }

    fn open_arena(&mut self, path: &str) {
        self.arena_path = Some(path.to_owned());
        self.run = self.library.arena(path).map(|arena| Run::new(arena, arena.seed()));
        self.input = PlayerInput::default();
        self.focus = self.sandbox().map(Focus::on_watched).unwrap_or_default();
        self.log.forget_notices();
        self.revision += 1;
    }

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
            Command::ToggleMute(term) => {
                let mut muted: Vec<String> = self.muted().iter().filter(|&other| *other != term).cloned().collect();
                muted.extend((!self.muted().contains(&term)).then_some(term));
                self.set_muted(muted);
            }
            Command::ToggleSolo(term) if self.is_solo(&term) => self.set_muted(Vec::new()),
            Command::ToggleSolo(term) => self.set_muted(self.terms_other_than(&term)),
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

    fn select(&mut self, id: Option<u64>) {
        if let Some(run) = &self.run {
            self.focus.select(run.sandbox(), id);
        }
    }

    fn set_muted(&mut self, terms: Vec<String>) {
        if let Some((run, id)) = self.run.as_mut().zip(self.focus.id()) {
            run.set_muted(id, terms);
            self.look_again();
        }
    }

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

    fn step(&mut self) {
        let Some(run) = &mut self.run else { return };
        self.focus.record(run.sandbox());
        run.step(self.input);
        self.log.take_notices(run.sandbox().world().notices());
        self.look_again();
    }

    /// Brings the selection up to date after any change to the game.
    fn look_again(&mut self) {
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

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The last part of a path, without `.ron`.
pub fn file_stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
