//! Notices that something was saved. It does not say what: editors save in too many ways for
//! events to be trusted, so the library compares the texts.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use web_time::Instant;

use super::machine::Notifier;

/// A save is taken to be whole once the folder has been quiet for this long.
const QUIET: Duration = Duration::from_millis(40);
/// Constant writing cannot put a reload off for longer than this.
const LONGEST_WAIT: Duration = Duration::from_millis(150);
/// How often files are read where the system will not report changes.
const POLL: Duration = Duration::from_millis(200);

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
    notifier: Notifier,
    shared: Arc<Mutex<Shared>>,
    next_poll: Option<Instant>,
    typing_ends: Option<Instant>,
}

impl Watcher {
    pub fn new() -> Self {
        let shared = Arc::new(Mutex::new(Shared::default()));
        let theirs = Arc::clone(&shared);
        let notifier = Notifier::new(move || lock(&theirs).note_change());
        Self { notifier, shared, next_poll: None, typing_ends: None }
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

    /// Watches the folders that are `in_use`, and those that were `searched` if they are not too many.
    pub fn watch(&mut self, root: Option<&Path>, searched: Vec<PathBuf>, in_use: Vec<PathBuf>) {
        self.next_poll = (!self.notifier.watch(root, searched, in_use)).then(|| Instant::now() + POLL);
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

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
