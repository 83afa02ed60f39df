//! A timeline whose game takes the editor's changes.

use tropism::record::Recording;
use tropism_sandbox::Arena;

use super::track::Source;
use super::{SessionKind, Timeline};

impl Timeline {
    pub(crate) fn of_link(name: &str, recording: Recording) -> Result<Self, String> {
        Ok(Self { kind: SessionKind::LinkedGame, ..Self::of_stream(name, recording)? })
    }

    pub(crate) fn is_linked(&self) -> bool {
        self.kind == SessionKind::LinkedGame
    }

    /// The behaviours that the game was last seen to run.
    pub(crate) fn games_files(&self) -> &Arena {
        &self.files_read
    }

    /// The behaviours that the game ought to run.
    pub(crate) fn want_files(&mut self, files: Arena) {
        self.newest = files;
    }

    /// A reload that comes back from a linked game may be older than the last that was sent.
    pub(super) fn newest_given(&self, games: &Arena) -> Arena {
        let mut newest = games.clone();
        if self.is_linked() {
            self.newest.behaviours().iter().for_each(|behaviour| _ = newest.replace_behaviour(behaviour));
        }
        newest
    }

    /// Why the game's stream cannot be read any further.
    pub(crate) fn damage(&self) -> Option<&str> {
        match &self.what_if.as_ref().map_or(&self.track, |what_if| &what_if.original).source {
            Source::Game(log) => log.recording.damage(),
            Source::Run(_) => None,
        }
    }

    /// What follows starts with a keyframe, and leaves a gap.
    pub(crate) fn resume(&mut self) {
        if let Source::Game(log) = &mut self.what_if.as_mut().map_or(&mut self.track, |it| &mut it.original).source {
            std::sync::Arc::make_mut(&mut log.recording).resume();
        }
    }

    /// How many steps have arrived and not been read.
    pub(crate) fn backlog(&self) -> u64 {
        let read = self.what_if.as_ref().map_or(&self.track, |what_if| &what_if.original).ticks().end;
        let lacking = self.gaps().into_iter().filter(|gap| gap.end > read).map(|gap| gap.end - gap.start).sum();
        (self.extent().end - read).saturating_sub(lacking)
    }
}
