//! The files that a recording or a linked game carries, in place of the project's.
//!
//! A path from a game is only ever compared with the project's own list. It is never opened.

use std::collections::BTreeMap;
use std::path::PathBuf;

use tropism::{Behaviour, Files};
use tropism_sandbox::Arena;

use super::{Documents, Project, file_name};

/// The project and its open arena, while a linked game's files stand in their place.
pub(crate) struct Shelved(Project, Option<String>);

impl Documents {
    /// The recording that files come from, from now on.
    pub(crate) fn set_recording(&mut self, file: Option<PathBuf>) {
        self.recording = file;
    }

    pub(crate) fn use_recorded<'a>(&mut self, sources: impl Iterator<Item = (&'a str, &'a str)>, arena: Option<&str>) {
        let old = std::mem::replace(&mut self.project, Project::of_recording(sources, self.recording.as_deref()));
        self.project.drafts = old.drafts;
        self.library.clear();
        self.open_arena(arena);
    }

    /// Makes a file readable until the project is closed.
    pub(crate) fn keep_in_memory(&mut self, path: &str, text: &str) {
        self.project.keep_in_memory(path, text.to_owned());
    }

    /// Lists a game's behaviours, each tied to the project's file if it has one. False if they are all listed already.
    pub(crate) fn use_games(
        &mut self,
        carried: BTreeMap<&str, &str>,
        shelved: &mut Option<Shelved>,
        is_new_run: bool,
    ) -> bool {
        let Shelved(home, _) = shelved.get_or_insert_with(|| {
            let view = self.project.for_game();
            self.library.clear();
            (self.undo, self.drag, self.recording, self.staged) = Default::default();
            Shelved(std::mem::replace(&mut self.project, view), self.arena_path.take())
        });
        if !is_new_run && carried.keys().all(|path| self.project.lists(path)) {
            return false;
        }
        let found = counterparts(&carried, home);
        if is_new_run {
            self.project.keep_only(|path| carried.contains_key(path));
        }
        for (path, text) in carried {
            self.project.adopt(path, text, found.get(path).and_then(|own| home.locate(own)));
        }
        self.read_files();
        true
    }

    /// A game has no arena file: this is its stand-in, with each behaviour that still loads as it is now.
    pub(crate) fn with_newest_behaviours(&self, running: &Arena) -> Arena {
        let mut arena = running.clone();
        for saved in running.behaviours().iter().filter_map(|old| Behaviour::load_from(&self.project, old.path()).ok())
        {
            arena.replace_behaviour(&saved);
        }
        arena
    }

    pub(crate) fn unshelve(&mut self, Shelved(project, arena): Shelved) {
        self.library.clear();
        (self.project, self.arena_path, (self.undo, self.drag)) = (project, arena, Default::default());
        self.take_in_edits();
        self.arena_path.take_if(|path| self.library.file(path).is_none());
    }
}

/// For each of the game's files, the project's file of the same name. Among several it takes the one with the most
/// folders in common, then the same text, then the folder with the most of the game's names. A tie gives none.
fn counterparts<'a>(carried: &BTreeMap<&'a str, &str>, project: &Project) -> BTreeMap<&'a str, String> {
    let is_named = |own: &String| carried.keys().any(|path| file_name(path) == file_name(own));
    let namesakes: Vec<String> = project.scan().files.into_iter().filter(is_named).collect();
    let folder = |path: &str| path.strip_suffix(file_name(path)).map(str::to_owned);
    let best_for = |path: &str, text: &str| {
        let merit = |own: &String| {
            let shared = own.rsplit('/').zip(path.rsplit('/')).take_while(|(one, other)| one == other).count();
            let is_same = project.read(own).is_ok_and(|saved| saved.lines().eq(text.lines()));
            (shared, is_same, namesakes.iter().filter(|other| folder(other) == folder(own)).count())
        };
        let candidates = namesakes.iter().filter(|own| file_name(own) == file_name(path));
        let mut ranked: Vec<_> = candidates.map(|own| (merit(own), own)).collect();
        ranked.sort();
        let best = ranked.pop()?;
        ranked.last().is_none_or(|next| next.0 < best.0).then_some(best)
    };
    let mut claims: Vec<_> = carried.iter().filter_map(|(&path, text)| Some((best_for(path, text)?, path))).collect();
    claims.sort();
    // Where two of the game's behaviours have one name and the project has one such file, the better claim wins.
    let is_outdone = |(merit, own): &(_, &String)| claims.iter().any(|(other, _)| other.1 == *own && other.0 > *merit);
    let is_kept = |(claim, _): &&((_, &String), &str)| matches!(claim.0, (_, true, _)) || !is_outdone(claim);
    claims.iter().filter(is_kept).map(|&((_, own), path)| (path, own.clone())).collect()
}
