//! Swapping saved files into the running game.

use std::collections::BTreeMap;
use std::time::Duration;

use tropism::Files;
use tropism_sandbox::Arena;

use super::Workbench;
use crate::documents::{Edit, Tone, file_name};
use crate::session::{Change, Timeline, changed_files};

impl Workbench {
    /// `wake` is called from another thread when a file changes, so that an idle window can
    /// call [`Workbench::poll_files`].
    pub fn on_file_change(&mut self, wake: impl Fn() + Send + 'static) {
        self.documents.watcher.on_change(wake);
    }

    /// Has the files read again soon. On a network drive or under WSL, a watch can succeed and see nothing.
    pub fn look_for_saves(&mut self) {
        self.documents.watcher.suspect_change();
    }

    /// Takes in saves that have settled. Returns how soon to call again, if one is under way.
    pub fn poll_files(&mut self) -> Option<Duration> {
        if self.documents.drag().is_some() {
            // Reading the files would take back what is being dragged.
            return None;
        }
        let is_saved = self.documents.watcher.take_settled_change();
        if is_saved && !self.is_check_owed && self.reload_running_files() {
            // Checking every other file that shares them takes longer, so the change is drawn first.
            self.is_check_owed = true;
            return Some(Duration::ZERO);
        }
        if (std::mem::take(&mut self.is_check_owed) || is_saved) && self.documents.read_files() {
            self.reload();
        }
        self.pass_on_news();
        self.documents.watcher.due_in()
    }

    /// The usual save: a sound edit to files that the game already runs. Returns whether it was one.
    fn reload_running_files(&mut self) -> bool {
        let Some(running) = self.session.running_files() else { return false };
        let saved = running
            .all_sources()
            .filter_map(|(path, _)| Some((path.to_owned(), self.documents.project().read(path).ok()?)));
        let saved: BTreeMap<String, String> = saved.collect();
        let is_edited = running.all_sources().any(|(path, text)| saved.get(path).is_some_and(|it| it != text));
        is_edited && Arena::load(&saved, running.path()).is_ok_and(|arena| self.swap_in(&arena))
    }

    pub(super) fn reload(&mut self) {
        let (documents, library) = (&self.documents, self.documents.library());
        let Some(timeline) = self.session.timeline() else {
            let file = documents.arena_path().map(str::to_owned).or_else(|| library.first_to_open());
            return file.into_iter().for_each(|file| self.open_file(&file));
        };
        let of_game = || timeline.is_of_game().then(|| documents.with_newest_behaviours(timeline.newest_files()));
        if let Some(arena) = library.newest_good_version(timeline.newest_files()).or_else(of_game) {
            self.swap_in(&arena);
        }
    }

    /// Returns whether it differs from what was running.
    fn swap_in(&mut self, arena: &Arena) -> bool {
        let Some(timeline) = self.session.timeline() else { return false };
        let changed = changed_files(timeline.newest_files(), arena);
        if !changed.is_empty() {
            self.from_outside.retain(|_, _| timeline.what_if().is_some());
            for (path, text) in arena.all_sources().filter(|(path, _)| changed.iter().any(|it| it == path)) {
                if self.documents.last_put.get(path).is_none_or(|ours| ours != text) {
                    self.documents.last_put.remove(path);
                    self.from_outside.insert(path.to_owned(), text.to_owned());
                }
            }
            self.session.log.reloaded(&changed);
            self.change(Change::Arena(arena.clone()));
        }
        !changed.is_empty()
    }

    /// What another program saved stays, and takes effect in the present.
    pub(super) fn drop_what_if(&mut self) {
        let Some(tried) = self.session.running_files().cloned() else { return };
        let Some(before) = self.session.rewind_with(Timeline::drop_what_if).flatten() else { return };
        let (tried, theirs): (BTreeMap<_, _>, _) =
            (tried.all_sources().collect(), std::mem::take(&mut self.from_outside));
        let old = before.all_sources().map(|(path, old)| (path, theirs.get(path).map_or(old, String::as_str)));
        // One that has been edited since, or that has a mistake, holds work that was never tried.
        let is_as_tried = |&(path, old): &(&str, &str)| {
            tried
                .get(path)
                .is_some_and(|&tried| tried != old && self.documents.project().read(path).is_ok_and(|now| now == tried))
        };
        let changed = old.collect::<BTreeMap<_, _>>().into_iter().filter(is_as_tried);
        let edits =
            changed.map(|(file, text)| Edit::Replace { file: file.to_owned(), text: text.to_owned() }).collect();
        self.session.log.say(Tone::Plain, "Dropped the change".to_owned());
        let playhead = self.session.timeline().map_or(0, Timeline::tick);
        if !theirs.is_empty() {
            self.session.rewind_with(|timeline| timeline.seek(timeline.ticks().end));
        }
        self.documents.make_edit(&Edit::Several("drop the what-if".to_owned(), edits));
        self.pass_on_news();
        if !theirs.is_empty() {
            // A recording has no present, so there the change has started another what-if.
            self.session.rewind_with(|timeline| timeline.set_what_if_aside().and_then(|()| timeline.seek(playhead)));
            let names: Vec<&str> = theirs.keys().map(|path| file_name(path)).collect();
            let message = format!("Dropped the what-if, but left {} as another program saved it", names.join(", "));
            self.session.log.say(Tone::Plain, message);
        }
    }
}
