//! Changes to the game: made at once in the present, and tried as a what-if in the past.

use std::collections::BTreeMap;

use tropism::{Behaviour, Files};
use tropism_sandbox::Arena;

use super::timeline::changed_files;
use super::{Change, Edit, Timeline, Tone, Workbench, file_name};

impl Workbench {
    /// Every change to the game goes through here, so that the timeline can repeat it.
    pub fn change(&mut self, change: Change) {
        let Some(change) = self.send_change(change) else { return };
        let watched = self.focus.id();
        self.rewind_with(|timeline| timeline.edit(change, watched));
    }

    /// For what may move the playhead back, or rewrite the past behind it.
    pub(super) fn rewind_with<T>(&mut self, work: impl FnOnce(&mut Timeline) -> Result<T, String>) -> Option<T> {
        let before = self.timeline()?.edition();
        let result = self.with_timeline(work);
        if let Some(timeline) = self.timeline.as_ref().filter(|timeline| timeline.edition() != before) {
            self.focus.jump(timeline.sandbox(), false);
        }
        self.look_again();
        result
    }

    /// The arena and behaviours that were last taken in. At a past tick, the sandbox has older ones.
    pub(super) fn running_files(&self) -> Option<&Arena> {
        self.timeline().map(Timeline::newest_files)
    }

    /// A file's text as the game had it at the playhead, which is what the lines in a bot's reasons
    /// refer to. `None` if the game does not use it.
    pub fn text_in_force(&self, path: &str) -> Option<&str> {
        self.sandbox()?.arena().all_sources().find(|source| source.0 == path).map(|(_, text)| text)
    }

    /// The same, but only if the file has been edited since.
    pub fn older_text(&self, path: &str) -> Option<&str> {
        let newest = self.running_files()?.all_sources().find(|source| source.0 == path);
        self.text_in_force(path).filter(|&then| newest.is_none_or(|(_, now)| now != then))
    }

    /// Returns whether it differs from what was running.
    pub(super) fn swap_in(&mut self, arena: &Arena) -> bool {
        let changed = self.running_files().map(|running| changed_files(running, arena)).unwrap_or_default();
        if !changed.is_empty() {
            self.note_outside_changes(arena);
            self.log.reloaded(&changed);
            self.input.in_control &= arena.has_player();
            self.change(Change::Arena(arena.clone()));
        }
        !changed.is_empty()
    }

    fn note_outside_changes(&mut self, arena: &Arena) {
        let Some(timeline) = &self.timeline else { return };
        let (running, editing) = (timeline.newest_files().all_sources().collect::<BTreeMap<_, _>>(), &mut self.editing);
        let is_theirs = |&(path, text): &(&str, &str)| {
            running.get(path) != Some(&text) && editing.last_put.get(path).is_none_or(|ours| ours != text)
        };
        let theirs = arena.all_sources().filter(is_theirs).map(|(path, text)| (path.to_owned(), text.to_owned()));
        let theirs: Vec<_> = theirs.collect();
        editing.from_outside.retain(|_, _| timeline.what_if().is_some());
        editing.last_put.retain(|path, _| theirs.iter().all(|(other, _)| other != path));
        editing.from_outside.extend(theirs);
    }

    /// A game's recording has no arena file: this is its stand-in, with each behaviour that still loads.
    pub(super) fn newest_behaviours(&self) -> Option<Arena> {
        let running = self.timeline().filter(|timeline| timeline.is_of_game())?.newest_files();
        let mut arena = running.clone();
        for saved in running.behaviours().iter().filter_map(|old| Behaviour::load_from(&self.project, old.path()).ok())
        {
            arena.replace_behaviour(&saved);
        }
        Some(arena)
    }

    /// Goes back to the old future, and takes back the edits that were made here. What another program saved
    /// stays, and takes effect in the present.
    pub(super) fn drop_what_if(&mut self) {
        let Some(tried) = self.running_files().cloned() else { return };
        let Some(before) = self.rewind_with(Timeline::drop_what_if).flatten() else { return };
        let (tried, theirs): (BTreeMap<_, _>, _) =
            (tried.all_sources().collect(), std::mem::take(&mut self.editing.from_outside));
        let old = before.all_sources().map(|(path, old)| (path, theirs.get(path).map_or(old, String::as_str)));
        // One that has been edited since, or that has a mistake, holds work that was never tried.
        let is_as_tried = |&(path, old): &(&str, &str)| {
            tried.get(path).is_some_and(|&tried| tried != old && self.project.read(path).is_ok_and(|now| now == tried))
        };
        let changed = old.collect::<BTreeMap<_, _>>().into_iter().filter(is_as_tried);
        let edits =
            changed.map(|(file, text)| Edit::Replace { file: file.to_owned(), text: text.to_owned() }).collect();
        self.log.say(Tone::Plain, "Dropped the change".to_owned());
        let playhead = self.timeline().map_or(0, Timeline::tick);
        if !theirs.is_empty() {
            self.rewind_with(|timeline| timeline.seek(timeline.ticks().end));
        }
        self.make_edit(&Edit::Several("drop the what-if".to_owned(), edits));
        if !theirs.is_empty() {
            // A recording has no present, so there the change has started another what-if.
            self.rewind_with(|timeline| timeline.set_what_if_aside().and_then(|()| timeline.seek(playhead)));
            let names: Vec<&str> = theirs.keys().map(|path| file_name(path)).collect();
            let message = format!("Dropped the what-if, but left {} as another program saved it", names.join(", "));
            self.log.say(Tone::Plain, message);
        }
    }

    /// A person cannot play in a future that is already written.
    pub(super) fn play_on_from_here(&mut self) {
        if self.timeline().is_some_and(|timeline| timeline.is_in_past() || timeline.what_if().is_some()) {
            self.rewind_with(|timeline| {
                timeline.forget_future();
                Ok(())
            });
            self.log.say(Tone::Plain, "Playing on from here, in place of what came after".to_owned());
        }
        self.timeline.iter_mut().for_each(|timeline| timeline.is_looping = false);
    }
}
