//! Notices that something was saved. It does not say what: editors save in too many ways for
//! events to be trusted, so the library compares the texts.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::is_source;

/// A save is taken to be whole once the folder has been quiet for this long.
const QUIET: Duration = Duration::from_millis(40);
/// Constant writing cannot put a reload off for longer than this.
const LONGEST_WAIT: Duration = Duration::from_millis(150);
/// How often files are read where the system will not report changes.
const POLL: Duration = Duration::from_millis(200);

/// On Windows, a watch on a folder keeps the one above it from being renamed. Linux has no watch for a whole tree:
/// one would be made for every folder in it, wanted or not.
const WATCHES_TREES: bool = !cfg!(target_os = "linux");
const MAX_WATCHED: usize = 1000;

/// Typed text is checked and run once the keys have been still for this long.
const TYPING_PAUSE: Duration = Duration::from_millis(300);

#[derive(Default)]
struct Shared {
    /// When the first and the latest unhandled events came.
    burst: Option<(Instant, Instant)>,
    wake: Option<Box<dyn Fn() + Send>>,
}

impl Shared {
    fn note_change(&mut self) {
        let now = Instant::now();
        self.burst = Some((self.burst.map_or(now, |(first, _)| first), now));
        self.wake.iter().for_each(|wake| wake());
    }
}

pub(crate) struct Watcher {
    system: Option<RecommendedWatcher>,
    shared: Arc<Mutex<Shared>>,
    folders: BTreeSet<PathBuf>,
    next_poll: Option<Instant>,
    typing_ends: Option<Instant>,
}

impl Watcher {
    pub fn new() -> Self {
        let shared = Arc::new(Mutex::new(Shared::default()));
        let theirs = Arc::clone(&shared);
        let system = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if event.as_ref().map_or(true, may_matter) {
                lock(&theirs).note_change();
            }
        });
        Self { system: system.ok(), shared, folders: BTreeSet::new(), next_poll: None, typing_ends: None }
    }

    pub fn on_change(&mut self, wake: impl Fn() + Send + 'static) {
        lock(&self.shared).wake = Some(Box::new(wake));
    }

    /// Text has changed in a way that no folder will report.
    pub fn note_typing(&mut self) {
        self.typing_ends = Some(Instant::now() + TYPING_PAUSE);
    }

    pub fn suspect_change(&mut self) {
        lock(&self.shared).note_change();
    }

    /// Watches the folders that are `in_use`, and those that were `searched` if they are not too many. Folders rather
    /// than files, since a save by rename replaces the file; and all afresh, since a folder can be replaced too.
    pub fn watch(&mut self, root: Option<&Path>, mut searched: Vec<PathBuf>, in_use: Vec<PathBuf>) {
        searched.sort_by_key(|folder| folder.components().count());
        let searched = searched.iter().take(MAX_WATCHED).filter_map(|folder| folder.canonicalize().ok());
        let tree = root.filter(|_| WATCHES_TREES).and_then(|root| root.canonicalize().ok());
        let outermost = |folder: PathBuf| tree.clone().filter(|tree| folder.starts_with(tree)).unwrap_or(folder);
        let folders: BTreeSet<PathBuf> = searched.chain(in_use).map(outermost).collect();
        let mode = |it| if tree.as_ref() == Some(it) { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        let mut is_covered = folders.is_empty();
        if let Some(system) = &mut self.system {
            for gone in self.folders.difference(&folders) {
                // A deleted folder has lost its watch already.
                system.unwatch(gone).ok();
            }
            is_covered = folders.iter().filter(|it| system.watch(it, mode(it)).is_err()).count() == 0;
        }
        self.next_poll = (!is_covered).then(|| Instant::now() + POLL);
        if !folders.is_subset(&self.folders) {
            // Something may have been saved there between its being read and its being watched.
            lock(&self.shared).note_change();
        }
        self.folders = folders;
    }

    /// How long until files should be read again, if they should.
    pub fn due_in(&self) -> Option<Duration> {
        let settled = lock(&self.shared).burst.map(|(first, last)| (last + QUIET).min(first + LONGEST_WAIT));
        settled.or(self.typing_ends).or(self.next_poll).map(|due| due.saturating_duration_since(Instant::now()))
    }

    pub fn take_settled_change(&mut self) -> bool {
        let is_due = self.due_in() == Some(Duration::ZERO);
        if is_due {
            (lock(&self.shared).burst, self.typing_ends) = (None, None);
        }
        is_due
    }
}

/// Reading a file is an event too, and would make each reload cause another.
fn may_matter(event: &Event) -> bool {
    let is_ours = |path: &PathBuf| {
        is_source(path)
            || tropism_text::is_map_file(&path.to_string_lossy())
            || path.extension().is_none()
            || path.is_dir()
    };
    !matches!(event.kind, EventKind::Access(_)) && (event.need_rescan() || event.paths.iter().any(is_ours))
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
