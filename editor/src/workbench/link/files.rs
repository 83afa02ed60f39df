//! Which of the project's files the game runs, and sending them when they change.
//!
//! A path from the game is only ever compared with the project's own list. It is never opened.

use std::collections::BTreeMap;

use tropism::{Behaviour, Bundle, Files};
use tropism_link::protocol::FromEditor;

use crate::workbench::{Change, Library, Project, Timeline, Tone, Workbench, file_name};

impl Workbench {
    /// Lists the game's behaviours in place of the project's, each tied to its file if it has one.
    pub(in crate::workbench) fn adopt_games_files(&mut self, is_new_run: bool) {
        let (Some(link), Some(timeline)) = (&mut self.link, &self.timeline) else { return };
        let is_first = link.home.is_none();
        let (home, _) = link.home.get_or_insert_with(|| {
            let view = self.project.for_game();
            (std::mem::replace(&mut self.project, view), self.arena_path.take())
        });
        let carried: BTreeMap<&str, &str> =
            timeline.games_files().behaviours().iter().flat_map(Behaviour::sources).collect();
        if !is_new_run && carried.keys().all(|path| self.project.lists(path)) {
            return;
        }
        let found = counterparts(&carried, home);
        if is_new_run {
            self.project.keep_only(|path| carried.contains_key(path));
        }
        for (path, text) in carried {
            self.project.adopt(path, text, found.get(path).and_then(|own| home.locate(own)));
        }
        if is_first {
            (self.library, self.recording_path) = (Library::default(), None);
            self.forget_undo();
        }
        self.read_files();
        if let Some((files, timeline)) = self.newest_behaviours().zip(self.timeline.as_mut()) {
            timeline.want_files(files);
        }
    }

    /// Gives the change back if it is not for the game, but for a what-if.
    pub(in crate::workbench) fn send_change(&mut self, change: Change) -> Option<Change> {
        if !self.follows_game() {
            return Some(change);
        }
        match change {
            Change::Arena(files) => {
                self.timeline.as_mut()?.want_files(files);
                self.send_files();
            }
            Change::Param { behaviour, name, value } => {
                self.link()?.listener.send(&FromEditor::Param { behaviour, name, value });
            }
            Change::Mute { .. } => return Some(change),
        }
        if self.transport.is_paused() {
            // Its effect shows only after the steps that were on their way when the game paused.
            self.move_playhead(u64::MAX);
        }
        None
    }

    /// Only what has compiled gets as far as the timeline, so a broken file cannot be sent.
    pub(super) fn send_files(&mut self) {
        let is_settled = |timeline: &&Timeline| timeline.is_linked() && timeline.what_if().is_none();
        let link = self.link.as_mut().filter(|link| link.game.is_some() && link.arriving.is_none());
        let Some((link, timeline)) = link.zip(self.timeline.as_ref().filter(is_settled)) else { return };
        let is_owed = |wanted: &&Behaviour| {
            let seen = || timeline.games_files().behaviours().iter().find(|it| it.path() == wanted.path());
            link.sent.get(wanted.path()).or_else(seen).is_some_and(|running| !is_same(running, wanted))
        };
        let owed: Vec<Behaviour> = timeline.newest_files().behaviours().iter().filter(is_owed).cloned().collect();
        if owed.is_empty() {
            return;
        }
        link.sent.extend(owed.iter().map(|behaviour| (behaviour.path().to_owned(), behaviour.clone())));
        let names = owed.iter().map(Behaviour::name).collect::<Vec<_>>().join(", ");
        let bundle = Bundle::with_whole_paths(&owed).map_err(|error| error.to_string());
        match bundle.and_then(|bundle| link.listener.send_bundle(bundle.to_bytes())) {
            Ok(()) => self.announce(Tone::Good, format!("Sent {names} to the game")),
            Err(cause) => self.announce(Tone::Warning, format!("Cannot send {names} to the game: {cause}")),
        }
    }
}

/// A bundle has plain line ends, whatever the file has.
fn is_same(one: &Behaviour, other: &Behaviour) -> bool {
    one.sources().count() == other.sources().count()
        && one
            .sources()
            .zip(other.sources())
            .all(|((_, one), (_, other))| one == other || one.lines().eq(other.lines()))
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
