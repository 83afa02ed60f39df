//! Paths between files that refer to each other.

use std::io;

use tropism::Files;
use tropism_text::resolve_path;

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
