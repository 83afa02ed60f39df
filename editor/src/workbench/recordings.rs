//! Opening a recording, from a file or as a running game sends it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use tropism::record::Recording;
use tropism_sandbox::{Arena, PlayerInput};

use super::{Focus, Library, Project, Timeline, Workbench, reading};

/// What the editor's own recordings are called. Any name will open.
pub const RECORDING_EXTENSION: &str = "trec";
const MAGIC: &[u8; 7] = b"TROPREC";
const MAX_BYTES: u64 = 4 << 30;

pub(crate) fn is_recording(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    path.is_file()
        && (path.extension().is_some_and(|extension| extension == RECORDING_EXTENSION)
            || File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok_and(|()| start == *MAGIC))
}

/// The recording, and a warning if it is damaged. Both messages name the file.
pub(crate) fn read_recording(path: &Path) -> Result<(Recording, Option<String>), String> {
    let name = path.display();
    let read = || {
        let (file, mut start) = (reading::open(path, MAX_BYTES)?, Vec::new());
        (&file).take(MAGIC.len() as u64).read_to_end(&mut start)?;
        // Something else may be huge, or endless.
        if start == MAGIC { reading::read_all(start.as_slice().chain(file), MAX_BYTES) } else { Ok(start) }
    };
    let bytes = read().map_err(|error: std::io::Error| format!("cannot read {name}: {error}"))?;
    let recording = Recording::read(&bytes).map_err(|error| format!("{name}: {error}"))?;
    let end = recording.ticks().end;
    let warning =
        recording.damage().map(|cause| format!("{name} is damaged, and opens only up to tick {end}: {cause}"));
    Ok((recording, warning))
}

impl Workbench {
    pub(super) fn open_recording(&mut self, path: &Path) -> Result<(), String> {
        let (recording, warning) = read_recording(path)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let spot = super::lab::Spot::of(&recording);
        let timeline =
            Timeline::of_recording(&name, recording).map_err(|cause| format!("{}: {cause}", path.display()))?;
        self.recording_path = std::path::absolute(path).ok();
        self.show_recording(timeline);
        self.open_at(spot);
        warning.into_iter().for_each(|warning| self.log.warn_once(warning));
        Ok(())
    }

    /// Shows a game that is still running, in place of the project. `recording` needs a keyframe;
    /// pass what follows to [`Workbench::receive`].
    pub fn open_stream(&mut self, name: &str, recording: Recording) -> Result<(), String> {
        let timeline = Timeline::of_stream(name, recording)?;
        self.recording_path = None;
        self.show_recording(timeline);
        Ok(())
    }

    /// Adds the next bytes of the running game's recording, cut anywhere.
    pub fn receive(&mut self, bytes: &[u8]) -> Result<(), String> {
        let Some(timeline) = self.timeline.as_mut().filter(|timeline| timeline.is_live()) else { return Ok(()) };
        let Some(restarted) = timeline.receive(bytes) else { return Ok(()) };
        let name = timeline.newest_files().path().to_owned();
        self.open_stream(&name, restarted)
    }

    fn show_recording(&mut self, timeline: Timeline) {
        let files = timeline.newest_files().clone();
        self.focus = Focus::on_watched(timeline.sandbox());
        self.begin(Some(timeline));
        (self.is_recording_open, self.staged, self.input) = (true, None, PlayerInput::default());
        self.use_sources_of(&files);
        self.hear_from_recording();
        self.look_again();
    }

    /// Takes in what the timeline has met while reading.
    pub(super) fn hear_from_recording(&mut self) {
        let Some(timeline) = &mut self.timeline else { return };
        let (warnings, files) = (timeline.take_warnings(), timeline.take_new_files());
        warnings.into_iter().for_each(|warning| self.log.warn_once(warning));
        match files {
            Some(_) if timeline.is_linked() => self.adopt_games_files(false),
            Some(files) => self.use_sources_of(&files),
            None => {}
        }
    }

    fn use_sources_of(&mut self, arena: &Arena) {
        let is_of_game = self.timeline().is_some_and(Timeline::is_of_game);
        let carried = arena.all_sources().filter(|(path, _)| !is_of_game || *path != arena.path());
        let old = std::mem::replace(&mut self.project, Project::of_recording(carried, self.recording_path.as_deref()));
        self.project.drafts = old.drafts;
        self.arena_path = (!is_of_game).then(|| arena.path().to_owned());
        self.library = Library::default();
        self.read_files();
    }

    /// Whether the timeline came from a recording, rather than being run here.
    pub fn is_recording_open(&self) -> bool {
        self.is_recording_open
    }
}
