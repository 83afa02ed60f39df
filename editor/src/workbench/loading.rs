//! Opening files, and swapping saved ones into the running game.

use std::collections::BTreeMap;
use std::time::Duration;

use tropism::Files;
use tropism_sandbox::{Arena, PlayerInput};

use super::project::MAX_FOLDERS;
use super::{FileKind, Focus, Timeline, Tone, Workbench, file_name, stage};

impl Workbench {
    /// `wake` is called from another thread when a file changes, so that an idle window can
    /// call [`Workbench::poll_files`].
    pub fn on_file_change(&mut self, wake: impl Fn() + Send + 'static) {
        self.watcher.on_change(wake);
    }

    /// Has the files read again soon. On a network drive or under WSL, a watch can succeed and see nothing.
    pub fn look_for_saves(&mut self) {
        self.watcher.suspect_change();
    }

    /// Takes in saves that have settled. Returns how soon to call again, if one is under way.
    pub fn poll_files(&mut self) -> Option<Duration> {
        if self.is_dragging() {
            // Reading the files would take back what is being dragged.
            return None;
        }
        let is_saved = self.watcher.take_settled_change();
        if is_saved && !self.is_check_owed && self.reload_running_files() {
            // Checking every other file that shares them takes longer, so the change is drawn first.
            self.is_check_owed = true;
            return Some(Duration::ZERO);
        }
        if (std::mem::take(&mut self.is_check_owed) || is_saved) && self.read_files() {
            self.reload();
        }
        self.watcher.due_in()
    }

    /// Whether any file is new, changed or gone.
    pub(super) fn read_files(&mut self) -> bool {
        self.find_conflicts();
        self.update_recovery();
        let scan = self.project.scan();
        let (open, included) =
            (self.arena_path.clone(), self.included.clone().filter(|path| self.project.read(path).is_ok()));
        let mut found: Vec<_> = scan.files.iter().map(|path| (path.as_str(), None)).collect();
        found.extend(included.as_deref().map(|path| (path, Some(FileKind::Behaviour))));
        found.extend(open.as_deref().map(|path| (path, Some(FileKind::Arena))));
        let mut has_changed = self.library.refresh(&self.project, &found);
        if self.dress_stage() {
            has_changed |= self.library.refresh(&self.project, &found);
        }
        self.forget_lineages();
        let advice = "open a smaller folder, or list large ones in .gitignore";
        let warning = || format!("The search for files stopped at {MAX_FOLDERS} folders; {advice}");
        self.log.warn_of_project(scan.is_cut_short.then(warning));
        self.watcher.watch(self.project.root(), scan.folders, self.project.folders_of(self.library.paths_read()));
        has_changed
    }

    /// The usual save: a sound edit to files that the game already runs. Returns whether it was one.
    fn reload_running_files(&mut self) -> bool {
        let Some(running) = self.running_files() else { return false };
        let saved =
            running.all_sources().filter_map(|(path, _)| Some((path.to_owned(), self.project.read(path).ok()?)));
        let saved: BTreeMap<String, String> = saved.collect();
        let is_edited = running.all_sources().any(|(path, text)| saved.get(path).is_some_and(|it| it != text));
        is_edited && Arena::load(&saved, running.path()).is_ok_and(|arena| self.swap_in(&arena))
    }

    pub(super) fn reload(&mut self) {
        let Some(running) = self.running_files() else {
            if let Some(file) = self.arena_path.clone().or_else(|| self.library.first_to_open()) {
                self.open_file(&file);
            }
            return;
        };
        if let Some(arena) = self.library.newest_good_version(running).or_else(|| self.newest_behaviours()) {
            self.swap_in(&arena);
        }
    }

    /// Starts the open arena again with this seed, now or as soon as it loads.
    pub fn start_with_seed(&mut self, seed: u64) -> Result<(), String> {
        if self.is_recording_open {
            return Err("`--seed` is for arenas: a recording keeps the seed that it was made with".to_owned());
        }
        self.owed_seed = Some(seed).filter(|_| self.timeline.is_none());
        self.apply(super::Command::Restart(seed));
        Ok(())
    }

    pub(super) fn open_file(&mut self, path: &str) {
        if self.library.kind_of(path) == Some(FileKind::Arena) {
            return self.open_arena(path);
        }
        if self.library.kind_of(path) == Some(FileKind::Check) {
            self.run_check(path);
            return self.show(path.to_owned(), None);
        }
        let is_here = self.sandbox().is_some_and(|sandbox| sandbox.arena().uses(path));
        if !is_here {
            let arena = self.library.arena_for(path).unwrap_or_else(|| self.make_stage(path));
            self.open_arena(&arena);
        }
        if let Some(timeline) = &self.timeline {
            self.focus.seek_behaviour(timeline.sandbox(), path);
        }
    }

    fn make_stage(&mut self, behaviour: &str) -> String {
        self.staged = Some(behaviour.to_owned());
        self.log.say(Tone::Plain, format!("No arena uses {}, so it runs on a bare stage", file_name(behaviour)));
        stage::PATH.to_owned()
    }

    /// Gives the stage stand-ins for what its behaviour senses now. Returns whether that changed it.
    fn dress_stage(&mut self) -> bool {
        let Some(behaviour) = &self.staged else { return false };
        let text = stage::arena_text(behaviour, self.library.index());
        let is_new = self.library.text(stage::PATH) != Some(&text);
        self.project.keep_in_memory(stage::PATH, text);
        is_new
    }

    fn open_arena(&mut self, path: &str) {
        self.arena_path = Some(path.to_owned());
        self.staged.take_if(|_| path != stage::PATH);
        self.read_files();
        let arena = self.library.arena(path);
        let timeline = arena.map(|arena| Timeline::new(arena, self.owed_seed.take().unwrap_or(arena.seed())));
        self.begin(timeline);
        self.input = PlayerInput::default();
        self.focus = self.sandbox().map(Focus::on_watched).unwrap_or_default();
        self.look_again();
    }
}
