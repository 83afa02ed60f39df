//! Opening a project, one of its files, a recording or a sweep.

use std::path::{Path, PathBuf};

use tropism::record::Recording;

use super::{Command, Workbench};
use crate::documents::{Documents, FileKind, Opening, Project, Tone, file_name, write_for_map};
use crate::lab::{self, Table};
use crate::platform::{disk, is_source};
use crate::session::{SessionKind, Spot, Timeline, is_recording, read_recording};

impl Workbench {
    /// Opens a folder, an arena, a behaviour or a recording, or the samples if there is no path. A file with
    /// mistakes still opens, so that they can be shown.
    pub fn open(path: Option<&Path>) -> Result<Self, String> {
        match path {
            Some(path) if is_recording(path) => Self::open_recording(path),
            Some(path) if lab::is_sheet(path) && disk::is_file(path) => Self::open_sweep(&[path.to_owned()], None),
            Some(path) => Opening::at(path).map(Self::start),
            None => Ok(Self::start(Opening::samples())),
        }
    }

    /// Opens the copies of the samples that are built into the program.
    pub fn open_embedded() -> Self {
        Self::start(Opening::embedded())
    }

    fn start(opening: Opening) -> Self {
        let (file, documents) = (opening.file.clone(), Documents::new(opening, lab::new_analysis()));
        let (session, link, debugger, lab, shown, is_check_owed, owed_seed, from_outside, awaited) = Default::default();
        let mut bench =
            Self { documents, session, link, debugger, lab, shown, is_check_owed, owed_seed, from_outside, awaited };
        bench.documents.read_files();
        if let Some(file) = file.or_else(|| bench.documents.library().first_to_open()) {
            bench.open_file(&file);
        }
        bench.pass_on_news();
        bench
    }

    /// Opens a sweep's shards, in `project` or else in the project of their arena.
    pub fn open_sweep(paths: &[PathBuf], project: Option<&Path>) -> Result<Self, String> {
        let table = Table::open(paths)?;
        let folders = paths.iter().take(1).flat_map(|path| path.ancestors().skip(1));
        let mut arenas = [Path::new("")].into_iter().chain(folders).map(|folder| folder.join(&table.recipe.arena));
        let arena = arenas.find(|arena| disk::is_file(arena) && is_source(arena));
        let mut bench = Self::open(project.or(arena.as_deref()))?;
        bench.lab.show_table(Ok(table));
        bench.session.transport.set_paused(true);
        Ok(bench)
    }

    fn open_recording(path: &Path) -> Result<Self, String> {
        let (recording, warning) = read_recording(path)?;
        let (name, spot) = (path.file_name().unwrap_or_default().to_string_lossy(), Spot::of(&recording));
        let timeline =
            Timeline::of_recording(&name, recording).map_err(|cause| format!("{}: {cause}", path.display()))?;
        let mut bench = Self::start(Opening { project: Project::default(), file: None });
        bench.documents.set_recording(disk::absolute(path).ok());
        bench.session.begin(Some(timeline), spot);
        bench.use_recorded_files();
        bench.pass_on_news();
        warning.into_iter().for_each(|warning| bench.session.log.warn_once(warning));
        Ok(bench)
    }

    /// Shows a game that is still running, in place of the project. `recording` needs a keyframe;
    /// pass what follows to [`Workbench::receive`].
    pub fn open_stream(&mut self, name: &str, recording: Recording) -> Result<(), String> {
        self.session.begin(Some(Timeline::of_stream(name, recording)?), None);
        self.documents.set_recording(None);
        self.use_recorded_files();
        Ok(())
    }

    /// Adds the next bytes of the running game's recording, cut anywhere.
    pub fn receive(&mut self, bytes: &[u8]) -> Result<(), String> {
        let Some(restarted) = self.session.receive(bytes) else { return Ok(()) };
        let name = self.session.running_files().map(|files| files.path().to_owned());
        self.open_stream(&name.unwrap_or_default(), restarted)
    }

    pub(super) fn use_recorded_files(&mut self) {
        let Some(timeline) = self.session.timeline() else { return };
        let (files, has_arena) = (timeline.newest_files(), !timeline.is_of_game());
        let carried = files.all_sources().filter(|(path, _)| has_arena || *path != files.path());
        self.documents.use_recorded(carried, has_arena.then(|| files.path()));
    }

    /// Starts the open arena again with this seed, now or as soon as it loads.
    pub fn start_with_seed(&mut self, seed: u64) -> Result<(), String> {
        if self.session.kind() != SessionKind::Sandbox {
            return Err("`--seed` is for arenas: a recording keeps the seed that it was made with".to_owned());
        }
        self.owed_seed = Some(seed).filter(|_| self.session.timeline().is_none());
        self.apply(Command::Restart(seed));
        Ok(())
    }

    pub(super) fn open_file(&mut self, path: &str) {
        match self.documents.library().kind_of(path) {
            Some(FileKind::Arena) => self.open_arena(path),
            Some(FileKind::Check) => {
                self.lab.checking.ask_for(path);
                self.apply(Command::Show { path: path.to_owned(), line: None });
            }
            _ => {
                if !self.session.scene().is_some_and(|scene| scene.arena().uses(path)) {
                    let arena = self.documents.library().arena_for(path).unwrap_or_else(|| {
                        let message = format!("No arena uses {}, so it runs on a bare stage", file_name(path));
                        self.session.log.say(Tone::Plain, message);
                        self.documents.stage_for(path)
                    });
                    self.open_arena(&arena);
                }
                self.session.select_runner_of(path);
            }
        }
    }

    fn open_arena(&mut self, path: &str) {
        self.documents.open_arena(Some(path));
        let arena = self.documents.library().arena(path);
        self.session
            .begin(arena.map(|arena| Timeline::new(arena, self.owed_seed.take().unwrap_or(arena.seed()))), None);
    }
}

/// What to open of some files that a person has brought, which are all that `folder` holds. A map gets bots.
pub fn make_project_of(folder: &Path) -> Result<PathBuf, String> {
    let mut files = Vec::from_iter(disk::walk(folder, &[String::new()]).filter(|it| !it.1).map(|it| it.0));
    // A tileset in JSON may look like a map by its name.
    files.sort_by_key(|file| file.extension().is_some_and(|ending| ending == "json"));
    if files.iter().any(|file| is_source(file)) {
        return Ok(folder.to_owned());
    } else if let Some(recording) = files.iter().find(|file| is_recording(file)) {
        return Ok(recording.clone());
    }
    let maps = files.iter().filter(|file| tropism_maps::is_map(&file.to_string_lossy()));
    let mut first_error = None;
    for map in maps {
        match write_for_map(folder, map, &[], false) {
            Ok(_) => return Ok(folder.to_owned()),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    Err(first_error.unwrap_or("there is no behaviour, arena, map or recording here".to_owned()))
}
