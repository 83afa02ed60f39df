//! Having the system report changes to folders.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::platform::is_source;

/// On Windows, a watch on a folder keeps the one above it from being renamed. Linux has no watch for a whole tree:
/// one would be made for every folder in it, wanted or not.
const WATCHES_TREES: bool = !cfg!(target_os = "linux");
const MAX_WATCHED: usize = 1000;

pub struct Notifier {
    system: Option<RecommendedWatcher>,
    changed: Arc<dyn Fn() + Send + Sync>,
    folders: BTreeSet<PathBuf>,
}

impl Notifier {
    pub fn new(changed: impl Fn() + Send + Sync + 'static) -> Self {
        let changed = Arc::new(changed);
        let theirs = Arc::clone(&changed);
        let system = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if event.as_ref().map_or(true, may_matter) {
                theirs();
            }
        });
        Self { system: system.ok(), changed, folders: BTreeSet::new() }
    }

    /// Folders rather than files, since a save by rename replaces the file; and all afresh, since a folder can be
    /// replaced too. False if some cannot be watched.
    pub fn watch(&mut self, root: Option<&Path>, mut searched: Vec<PathBuf>, in_use: Vec<PathBuf>) -> bool {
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
        if !folders.is_subset(&self.folders) {
            // Something may have been saved there between its being read and its being watched.
            (self.changed)();
        }
        self.folders = folders;
        is_covered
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
