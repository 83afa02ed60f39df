//! Paths between files that refer to each other.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use tropism::Files;
use tropism_sandbox::Arena;
use tropism_text::resolve_path;

use crate::documents::root_above;

/// What to write in the file `from` to mean the file `to`.
pub(super) fn relative(from: &str, to: &str) -> String {
    let (mut folders, parts): (Vec<&str>, Vec<&str>) = (from.split('/').collect(), to.split('/').collect());
    folders.pop();
    let shared = folders.iter().zip(&parts).take_while(|(ours, theirs)| ours == theirs).count();
    if shared == 0 && to.starts_with('/') {
        return to.to_owned();
    }
    "../".repeat(folders.len() - shared) + &parts[shared..].join("/")
}

/// How much of the start of these paths is outside their project, and so may hold a person's name.
pub(super) fn private_part<'a>(paths: impl IntoIterator<Item = &'a str> + Clone) -> usize {
    let Some(first) = paths.clone().into_iter().next() else { return 0 };
    if !(Path::new(first).has_root() || first.starts_with("..")) {
        return 0;
    }
    let project = Path::new(first).parent().and_then(root_above).map_or(first.len(), |root| root.as_os_str().len() + 1);
    let is_shared =
        |&end: &usize| end <= project && paths.clone().into_iter().all(|path| path.starts_with(&first[..end]));
    first.rmatch_indices('/').map(|(at, _)| at + 1).find(is_shared).unwrap_or(0)
}

/// The same arena with paths from its project's folder, for a file that may be shared.
pub fn portable(arena: &Arena) -> Arena {
    let files: Vec<_> = arena.all_sources().collect();
    let start = private_part(files.iter().map(|(path, _)| *path));
    let moved: BTreeMap<_, _> =
        files.iter().map(|(path, text)| (path[start..].to_owned(), (*text).to_owned())).collect();
    // One whose own text has whole paths cannot be moved.
    (start > 0).then(|| Arena::load(&moved, &arena.path()[start..]).ok()).flatten().unwrap_or_else(|| arena.clone())
}

/// The candidate that ends in most of the same parts as `path`, its file name at least.
pub(super) fn likest<'a>(path: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let shared = |other: &str| path.rsplit('/').zip(other.rsplit('/')).take_while(|(a, b)| a == b).count();
    candidates.filter(|other| shared(other) > 0).max_by_key(|other| shared(other))
}

/// Shows the file at `now`, and all around it, as if it were still at `then`.
pub(super) struct Moved<'a> {
    pub files: &'a dyn Files,
    pub then: &'a str,
    pub now: &'a str,
}

impl Files for Moved<'_> {
    fn read(&self, path: &str) -> io::Result<String> {
        let real =
            if path == self.then { self.now.to_owned() } else { resolve_path(self.now, &relative(self.then, path)) };
        self.files.read(&real)
    }
}
