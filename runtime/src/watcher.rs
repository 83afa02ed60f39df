//! Hot reload for a game under development. It compares contents, since editors save in too many
//! ways for times and events to be trusted.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::bundle::read_file;
use crate::{Behaviour, Bundle, Disk, Error, Files, World};

const INTERVAL: Duration = Duration::from_millis(100);

/// Each file that was read, and what it held.
type Contents = Vec<(PathBuf, Option<Vec<u8>>)>;

/// Keeps a world up to date with a bundle, or with a `.ron` file and those that it extends. It starts
/// no thread. Needs the feature `watch`.
///
/// ```no_run
/// # let mut world = tropism::World::new(0);
/// let mut watcher = tropism::Watcher::new("bots.tropism");
/// loop {
///     if let Err(error) = watcher.poll(&mut world) {
///         eprintln!("{error}");
///     }
///     // Write, step and read.
/// }
/// ```
#[derive(Debug)]
pub struct Watcher {
    path: PathBuf,
    seen: Contents,
    looked: Option<Instant>,
    /// Held back for one look, in case the file was caught half saved.
    trouble: Option<Error>,
}

impl Watcher {
    /// The first [`Watcher::poll`] loads the file.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), seen: Vec::new(), looked: None, trouble: None }
    }

    /// Call it between steps, as often as you like: it looks ten times a second at most. Gives whether
    /// it loaded anything. A file with mistakes is reported once, and changes nothing.
    pub fn poll(&mut self, world: &mut World) -> Result<bool, Error> {
        if self.looked.is_some_and(|looked| looked.elapsed() < INTERVAL) {
            return Ok(false);
        }
        if self.looked.replace(Instant::now()).is_none() {
            return self.load(world).map(|()| true);
        }
        if self.seen.iter().all(|(path, contents)| read_file(path).ok() == *contents) {
            return self.trouble.take().map_or(Ok(false), Err);
        }
        self.trouble = self.load(world).err();
        Ok(self.trouble.is_none())
    }

    fn load(&mut self, world: &mut World) -> Result<(), Error> {
        let reader = Reader::default();
        let outcome = if self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) {
            Behaviour::load_from(&reader, &self.path.to_string_lossy())
                .map_err(|problems| Error::Damaged(problems.to_string()))
                .and_then(|behaviour| world.add_or_reload(&[behaviour]))
        } else {
            reader.note(&self.path);
            Bundle::load(&self.path).and_then(|bundle| world.load_bundle(&bundle))
        };
        self.seen = reader.0.into_inner();
        outcome
    }
}

/// Notes each file before it is loaded, so that a save in between shows at the next look.
#[derive(Default)]
struct Reader(RefCell<Contents>);

impl Reader {
    fn note(&self, path: &Path) {
        self.0.borrow_mut().push((path.to_owned(), read_file(path).ok()));
    }
}

impl Files for Reader {
    fn read(&self, path: &str) -> io::Result<String> {
        self.note(Path::new(path));
        Disk.read(path)
    }
}
