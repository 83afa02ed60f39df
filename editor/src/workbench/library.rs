//! Every arena and behaviour of a project, as it is on disk now, with its problems.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Arc;

use tropism::{Behaviour, Files, Problem, Problems, Severity};
use tropism_sandbox::Arena;

use super::lab::Check;
use super::{Project, file_stem, stage};

/// A file's text, or why it could not be read.
type Text = Result<Arc<str>, (io::ErrorKind, String)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Arena,
    Behaviour,
    Check,
}

impl FileKind {
    /// Goes by the first word, so it works on a file with mistakes further down.
    pub(crate) fn declared_by(mut text: &str) -> Option<Self> {
        loop {
            text = text.trim_start();
            let end = match text.get(..2)? {
                "//" | "#!" => "\n",
                "/*" => "*/",
                _ => break,
            };
            text = text.split_once(end)?.1;
        }
        match text.split(|c: char| !c.is_alphanumeric()).next()? {
            "Arena" => Some(Self::Arena),
            "Check" => Some(Self::Check),
            "Behaviour" | "Behavior" => Some(Self::Behaviour),
            _ => None,
        }
    }

    pub(crate) fn suggested_by(path: &str) -> Option<Self> {
        path.rsplit('/').find_map(|folder| match folder {
            "arenas" => Some(Self::Arena),
            "checks" => Some(Self::Check),
            "behaviours" | "behaviors" => Some(Self::Behaviour),
            _ => None,
        })
    }
}

/// One arena, behaviour or check.
pub struct ProjectFile {
    pub kind: FileKind,
    /// Its `doc`, if it loads.
    pub doc: String,
    /// Those of the files that it reads are included.
    pub problems: Problems,
    arena: Option<Arena>,
    check: Option<Arc<Check>>,
    /// Itself and all that it tried to read: it is checked again when one of them changes.
    reads: BTreeSet<String>,
}

impl ProjectFile {
    fn load(files: &Snapshot<'_>, path: &str, kind: FileKind) -> Self {
        files.asked_for.take();
        let mut check = None;
        let loaded = match kind {
            FileKind::Check => {
                Check::load(files, path).map(|it| (it.doc.clone(), check.insert(it).warnings.clone(), None))
            }
            FileKind::Arena => Arena::load(files, path).map(|it| (it.doc().to_owned(), it.warnings(), Some(it))),
            FileKind::Behaviour => {
                Behaviour::load_from(files, path).map(|it| (it.doc().to_owned(), it.warnings().clone(), None))
            }
        };
        let (doc, problems, arena) = loaded.unwrap_or_else(|problems| (String::new(), problems, None));
        Self { kind, doc, problems, arena, check, reads: files.asked_for.take() }
    }

    /// Whether it is that file, extends it or uses it.
    pub fn reads(&self, path: &str) -> bool {
        self.reads.contains(path)
    }

    pub fn is_broken(&self) -> bool {
        self.problems.iter().any(is_error)
    }
}

#[derive(Default)]
pub struct Library {
    files: BTreeMap<String, ProjectFile>,
    texts: BTreeMap<String, Text>,
    /// A file that was asked for by name, and so counts whatever it is called or starts with.
    included: Option<String>,
    problems: Vec<Problem>,
}

impl Library {
    /// In the order of their paths.
    pub fn files(&self, kind: FileKind) -> impl Iterator<Item = (&str, &ProjectFile)> {
        let listed = self.files.iter().filter(move |(path, file)| file.kind == kind && *path != stage::PATH);
        listed.map(|(path, file)| (path.as_str(), file))
    }

    pub fn file(&self, path: &str) -> Option<&ProjectFile> {
        self.files.get(path)
    }

    /// The text as it was last checked, mistakes and all.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.texts.get(path)?.as_deref().ok()
    }

    /// Those of every file, each once, errors first.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    pub fn error_count(&self) -> usize {
        self.problems.iter().filter(|problem| is_error(problem)).count()
    }

    /// Those of every arena and behaviour.
    pub(super) fn paths(&self) -> Vec<String> {
        self.files.keys().filter(|&path| path != stage::PATH).cloned().collect()
    }

    /// The files that load, and read one that `is_changed`.
    pub(super) fn sound_readers_of(&self, is_changed: impl Fn(&str) -> bool) -> Vec<(&str, FileKind)> {
        let sound = self.files.iter().filter(|(_, file)| !file.is_broken());
        let readers = sound.filter(|(_, file)| file.reads.iter().any(|path| is_changed(path)));
        readers.map(|(path, file)| (path.as_str(), file.kind)).collect()
    }

    pub(super) fn include(&mut self, path: &str) {
        self.included = Some(path.to_owned());
    }

    pub(super) fn kind_of(&self, path: &str) -> Option<FileKind> {
        self.file(path).map(|file| file.kind)
    }

    pub(super) fn arena(&self, path: &str) -> Option<&Arena> {
        self.file(path)?.arena.as_ref()
    }

    /// A new one is made whenever a file that it reads changes.
    pub(super) fn check(&self, path: &str) -> Option<&Arc<Check>> {
        self.file(path)?.check.as_ref()
    }

    pub(super) fn paths_read(&self) -> impl Iterator<Item = &str> {
        self.texts.keys().map(String::as_str)
    }

    /// The first arena that loads, or else any file at all.
    pub(super) fn first_to_open(&self) -> Option<String> {
        let arena = self.files(FileKind::Arena).min_by_key(|(_, file)| file.is_broken());
        arena.or_else(|| self.files(FileKind::Behaviour).next()).map(|(path, _)| path.to_owned())
    }

    /// The arena that shows a behaviour best: one that runs the file itself rather than a child,
    /// and is named after the behaviour's folder.
    pub(super) fn arena_for(&self, behaviour: &str) -> Option<String> {
        let folder = behaviour.rsplit('/').nth(1);
        let users = self.files(FileKind::Arena).filter(|(_, file)| file.reads.contains(behaviour));
        let best = users.min_by_key(|&(path, file)| {
            let is_direct = file.arena.iter().flat_map(Arena::behaviours).any(|it| it.path() == behaviour);
            (file.is_broken(), !is_direct, Some(file_stem(path)) != folder, path.len())
        });
        best.map(|(path, _)| path.to_owned())
    }

    /// The text of a file and of all that it extends.
    pub(super) fn lineage_text(&self, path: &str) -> String {
        self.file(path).iter().flat_map(|file| &file.reads).filter_map(|path| self.text(path)).collect()
    }

    /// `running` as it is on disk now, with the last good text standing in for each broken file,
    /// so that one mistake does not hold up edits to the others.
    pub(super) fn newest_good_version(&self, running: &Arena) -> Option<Arena> {
        let file = self.file(running.path())?;
        if file.arena.is_some() {
            return file.arena.clone();
        }
        let readable = self.paths_read().filter_map(|path| Some((path.to_owned(), self.text(path)?.to_owned())));
        let mut texts: BTreeMap<String, String> = readable.collect();
        for (path, last_good) in sources(running) {
            // A mistake in a map is reported where the arena names it.
            let is_blamed = |file: &str| file == path || (file == running.path() && tropism_text::is_map_file(path));
            let is_at_fault = self.problems.iter().any(|problem| is_error(problem) && is_blamed(&problem.place.file));
            if is_at_fault || !texts.contains_key(path) {
                texts.insert(path.to_owned(), last_good.to_owned());
            }
        }
        Arena::load(&texts, running.path()).ok()
    }

    /// Reads everything again and checks what has changed. The `open` arena is kept even if it is
    /// gone, so that its loss is reported. Returns whether anything differs.
    pub(super) fn refresh(&mut self, project: &Project, found: &[String], open: Option<&str>) -> bool {
        let snapshot = Snapshot { project, texts: RefCell::default(), asked_for: RefCell::default() };
        let mut old = std::mem::take(&mut self.files);
        let mut waiting: Vec<String> = found.iter().chain(&self.included).cloned().collect();
        waiting.extend(open.map(str::to_owned));
        while let Some(path) = waiting.pop() {
            let text = snapshot.text(&path);
            let is_gone = matches!(text, Err((io::ErrorKind::NotFound, _))) && open != Some(&path);
            if is_gone || self.files.contains_key(&path) {
                continue;
            }
            let before = old.remove(&path);
            let kind = (text.ok().and_then(|text| FileKind::declared_by(&text)))
                .or(before.as_ref().map(|file| file.kind))
                .or(FileKind::suggested_by(&path))
                .or((self.included.as_ref() == Some(&path)).then_some(FileKind::Behaviour));
            let Some(kind) =
                kind.filter(|_| !tropism_text::is_map_file(&path) || self.included.as_ref() == Some(&path))
            else {
                continue;
            };
            let is_unchanged = |path: &String| self.texts.get(path) == Some(&snapshot.text(path));
            let file = before.filter(|file| file.reads.iter().all(is_unchanged));
            let file = file.unwrap_or_else(|| ProjectFile::load(&snapshot, &path, kind));
            waiting.extend(file.reads.iter().cloned());
            self.files.insert(path, file);
        }
        let problems: Problems = self.files.values().flat_map(|file| file.problems.iter().cloned()).collect();
        self.problems = problems.into_iter().collect();
        self.problems.sort_by_key(|problem| problem.severity);
        let texts = snapshot.texts.into_inner();
        std::mem::replace(&mut self.texts, texts) != self.texts
    }
}

fn is_error(problem: &Problem) -> bool {
    problem.severity == Severity::Error
}

/// The path and text of every file that an arena was made from.
pub(super) fn sources(arena: &Arena) -> impl Iterator<Item = (&str, &str)> {
    arena.sources().chain(arena.behaviours().iter().flat_map(Behaviour::sources))
}

/// Whether some bot of the arena runs this file, or one that extends it.
pub(super) fn runs(arena: &Arena, behaviour: &str) -> bool {
    sources(arena).any(|(path, _)| path == behaviour)
}

/// Reads each file once, so that all who extend it see the same text even if it is being saved.
struct Snapshot<'a> {
    project: &'a Project,
    texts: RefCell<BTreeMap<String, Text>>,
    asked_for: RefCell<BTreeSet<String>>,
}

impl Snapshot<'_> {
    fn text(&self, path: &str) -> Text {
        let read = || self.project.read(path).map(Arc::from).map_err(|error| (error.kind(), error.to_string()));
        self.texts.borrow_mut().entry(path.to_owned()).or_insert_with(read).clone()
    }
}

impl Files for Snapshot<'_> {
    fn read(&self, path: &str) -> io::Result<String> {
        self.asked_for.borrow_mut().insert(path.to_owned());
        self.text(path).map(|text| text.to_string()).map_err(|(kind, cause)| io::Error::new(kind, cause))
    }
}
