//! Every behaviour, arena and check of a project, loaded, with its problems.

use std::any::Any;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Arc;

use tropism::{Behaviour, Files, Problem, Problems, Severity};
use tropism_sandbox::Arena;

use crate::warnings::{self, Warning};
use crate::{FileKind, Index, file_stem};

/// A file's text, or why it could not be read.
type Text = Result<Arc<str>, (io::ErrorKind, String)>;
/// A file may be named as a behaviour and be an arena, which is an error of whoever names it.
type Loaded = BTreeMap<(String, FileKind), Arc<ProjectFile>>;
pub type ArenaLoader<'a> = &'a dyn Fn(&str) -> Result<Arena, Problems>;

pub type CheckLoader = fn(&dyn Files, &str, ArenaLoader<'_>) -> Result<Arc<dyn Check>, Problems>;

/// A check, which takes a running game to load.
pub trait Check: Any + Send + Sync {
    fn doc(&self) -> &str;
    fn warnings(&self) -> &Problems;
    /// The path of the recording that it starts from.
    fn moment(&self) -> Option<&str>;
}

enum Content {
    Broken,
    Behaviour(Behaviour),
    Arena(Arena),
    Check(Arc<dyn Check>),
}

/// One arena, behaviour or check.
pub struct ProjectFile {
    pub kind: FileKind,
    /// Its `doc`, if it loads.
    pub doc: String,
    /// Those that loading it gives, also in the files that it reads.
    pub problems: Problems,
    content: Content,
    warnings: Vec<Warning>,
    /// Itself and all that it tried to read: it is loaded again when one of them changes.
    reads: BTreeSet<String>,
}

impl ProjectFile {
    /// Whether it is that file, extends it or uses it.
    pub fn reads(&self, path: &str) -> bool {
        self.reads.contains(path)
    }

    pub fn is_broken(&self) -> bool {
        matches!(self.content, Content::Broken)
    }

    fn has_warning_as_arena(&self) -> bool {
        self.arena().is_some() && !self.problems.is_empty()
    }

    pub fn behaviour(&self) -> Option<&Behaviour> {
        if let Content::Behaviour(behaviour) = &self.content { Some(behaviour) } else { None }
    }

    pub fn arena(&self) -> Option<&Arena> {
        if let Content::Arena(arena) = &self.content { Some(arena) } else { None }
    }

    /// A new one is made whenever a file that it reads changes.
    pub fn check(&self) -> Option<&Arc<dyn Check>> {
        if let Content::Check(check) = &self.content { Some(check) } else { None }
    }
}

pub struct Analysis {
    load_check: CheckLoader,
    files: BTreeMap<String, Arc<ProjectFile>>,
    loaded: Loaded,
    texts: BTreeMap<String, Text>,
    index: Index,
    problems: Vec<Problem>,
}

impl Analysis {
    pub fn new(load_check: CheckLoader) -> Self {
        let (files, loaded, texts, index, problems) = Default::default();
        Self { load_check, files, loaded, texts, index, problems }
    }

    /// For when paths come to mean other files.
    pub fn clear(&mut self) {
        *self = Self::new(self.load_check);
    }

    /// Reads everything again, and loads what has changed. Returns whether any text differs.
    ///
    /// Each of `found` comes with its kind, if it is to count as one whatever it starts with, and even if it is gone.
    pub fn refresh(&mut self, files: &dyn Files, found: &[(&str, Option<FileKind>)]) -> bool {
        let snapshot = Snapshot { files, old: &self.texts, texts: RefCell::default(), asked_for: RefCell::default() };
        let kind_of = |path: &str, forced: Option<FileKind>| {
            let text = snapshot.text(path);
            let is_gone = matches!(text, Err((io::ErrorKind::NotFound, _)));
            let known = || text.ok().and_then(|text| FileKind::declared_by(&text)).or(self.kind_of(path));
            match forced {
                None if is_gone || tropism_text::is_map_file(path) => None,
                _ => known().or(FileKind::suggested_by(path)).or(forced),
            }
        };
        let with_kind = |(path, forced): (&str, _)| Some((path.to_owned(), kind_of(path, forced)?));
        let mut waiting: Vec<_> = found.iter().copied().filter_map(with_kind).collect();
        let paths = waiting.iter().map(|(path, kind)| (path.as_str(), *kind));
        let index = Index::new(&snapshot, paths, &self.index);

        let pass = Pass {
            load_check: self.load_check,
            snapshot: &snapshot,
            index: &index,
            old: &self.loaded,
            loaded: RefCell::default(),
        };
        let mut listed = BTreeMap::new();
        while let Some((path, kind)) = waiting.pop() {
            if !listed.contains_key(&path) {
                let file = pass.file(&path, kind);
                let unlisted = file.reads.iter().filter(|it| **it != path && !listed.contains_key(*it));
                waiting.extend(unlisted.filter_map(|path| with_kind((path, None))));
                listed.insert(path, file);
            }
        }
        let (loaded, texts) = (pass.loaded.into_inner(), snapshot.texts.into_inner());
        let has_changed = texts != self.texts;
        *self = Self { load_check: self.load_check, files: listed, loaded, texts, index, problems: Vec::new() };
        self.problems = self.problems_of(self.files.keys().map(String::as_str), &|_| None).into_iter().collect();
        self.problems.sort_by_key(|problem| problem.severity);
        has_changed
    }

    /// Those of these files, and of all that they read.
    ///
    /// For a file that is [in doubt](Self::in_doubt), `wider` may give an index of more files, and its path in that.
    pub fn problems_of<'p>(
        &self,
        paths: impl IntoIterator<Item = &'p str>,
        wider: &dyn Fn(&str) -> Option<(&'p Index, String)>,
    ) -> Problems {
        let files: Vec<_> = paths.into_iter().filter_map(|path| Some((path, self.file(path)?))).collect();
        let read: BTreeSet<&String> = files.iter().flat_map(|(_, file)| &file.reads).collect();
        // An arena's children may supply what it lacks, and those that do not have the same warnings.
        let is_a_base = |path: &str| {
            self.index.is_extended(path) || wider(path).is_some_and(|(index, path)| index.is_extended(&path))
        };
        let judged = files.iter().filter(|(path, file)| !(file.has_warning_as_arena() && is_a_base(path)));
        let of_loading: Vec<&Problem> = judged.flat_map(|(_, file)| file.problems.iter()).collect();
        // One place gets one message, and the first is the likeliest cause.
        let mut places: BTreeSet<_> = of_loading.iter().map(|problem| &problem.place).collect();
        let warnings = read.into_iter().filter_map(|path| Some((path, self.file(path)?))).flat_map(|(path, file)| {
            let stands = move |it: &&Warning| {
                it.stands(&self.index, path) && wider(path).is_none_or(|(index, path)| it.stands(index, &path))
            };
            file.warnings.iter().filter(stands)
        });
        let standing = warnings.map(|it| &it.problem).filter(|it| places.insert(&it.place));
        standing.chain(of_loading.iter().copied()).cloned().collect()
    }

    /// The files with a warning that a file which is not known here could show to be wrong.
    pub fn in_doubt(&self) -> impl Iterator<Item = &str> {
        let is_in_doubt = |path: &str, it: &Warning| it.can_be_answered() && it.stands(&self.index, path);
        self.all()
            .filter(move |(path, file)| {
                file.has_warning_as_arena() || file.warnings.iter().any(|it| is_in_doubt(path, it))
            })
            .map(|(path, _)| path)
    }

    /// Those of every file, each once, errors first.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    pub fn error_count(&self) -> usize {
        self.problems.iter().filter(|problem| is_error(problem)).count()
    }

    pub fn index(&self) -> &Index {
        &self.index
    }

    /// In the order of their paths.
    pub fn all(&self) -> impl Iterator<Item = (&str, &ProjectFile)> {
        self.files.iter().map(|(path, file)| (path.as_str(), &**file)).filter(|(path, _)| *path != Self::STAGE)
    }

    /// The path of an arena that a tool makes up, and that is never listed.
    pub const STAGE: &'static str = "(stage).ron";

    pub fn files(&self, kind: FileKind) -> impl Iterator<Item = (&str, &ProjectFile)> {
        self.all().filter(move |(_, file)| file.kind == kind)
    }

    pub fn file(&self, path: &str) -> Option<&ProjectFile> {
        self.files.get(path).map(Arc::as_ref)
    }

    pub fn arena(&self, path: &str) -> Option<&Arena> {
        self.file(path)?.arena()
    }

    pub fn check(&self, path: &str) -> Option<&Arc<dyn Check>> {
        self.file(path)?.check()
    }

    pub fn kind_of(&self, path: &str) -> Option<FileKind> {
        self.file(path).map(|file| file.kind)
    }

    /// The text as it was last checked, mistakes and all.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.texts.get(path)?.as_deref().ok()
    }

    pub fn paths_read(&self) -> impl Iterator<Item = &str> {
        self.texts.keys().map(String::as_str)
    }

    /// The first arena that loads, or else any file at all.
    pub fn first_to_open(&self) -> Option<String> {
        let arena = self.files(FileKind::Arena).min_by_key(|(_, file)| file.is_broken());
        arena.or_else(|| self.files(FileKind::Behaviour).next()).map(|(path, _)| path.to_owned())
    }

    /// The arena that shows a behaviour best: one that runs the file itself rather than a child,
    /// and is named after the behaviour's folder.
    pub fn arena_for(&self, behaviour: &str) -> Option<String> {
        let folder = behaviour.rsplit('/').nth(1);
        let users = self.files(FileKind::Arena).filter(|(_, file)| file.reads(behaviour));
        let best = users.min_by_key(|&(path, file)| {
            let is_direct = file.arena().into_iter().flat_map(Arena::behaviours).any(|it| it.path() == behaviour);
            (file.is_broken(), !is_direct, Some(file_stem(path)) != folder, path.len())
        });
        best.map(|(path, _)| path.to_owned())
    }

    /// `running` as it is on disk now, with the last good text standing in for each broken file,
    /// so that one mistake does not hold up edits to the others.
    pub fn newest_good_version(&self, running: &Arena) -> Option<Arena> {
        if let Some(arena) = self.file(running.path())?.arena() {
            return Some(arena.clone());
        }
        let readable = self.paths_read().filter_map(|path| Some((path.to_owned(), self.text(path)?.to_owned())));
        let mut texts: BTreeMap<String, String> = readable.collect();
        for (path, last_good) in running.all_sources() {
            // A mistake in a map is reported where the arena names it.
            let is_blamed = |file: &str| file == path || (file == running.path() && tropism_text::is_map_file(path));
            let is_at_fault = self.problems.iter().any(|problem| is_error(problem) && is_blamed(&problem.place.file));
            if is_at_fault || !texts.contains_key(path) {
                texts.insert(path.to_owned(), last_good.to_owned());
            }
        }
        Arena::load(&texts, running.path()).ok()
    }
}

fn is_error(problem: &Problem) -> bool {
    problem.severity == Severity::Error
}

/// Loads each file at most once, and not at all if what it read last time is the same.
struct Pass<'a> {
    load_check: CheckLoader,
    snapshot: &'a Snapshot<'a>,
    index: &'a Index,
    old: &'a Loaded,
    loaded: RefCell<Loaded>,
}

impl Pass<'_> {
    fn file(&self, path: &str, kind: FileKind) -> Arc<ProjectFile> {
        let key = (path.to_owned(), kind);
        let known = self.loaded.borrow().get(&key).cloned();
        let unchanged =
            || self.old.get(&key).filter(|file| file.reads.iter().all(|it| self.snapshot.is_unchanged(it))).cloned();
        let file = known.or_else(unchanged).unwrap_or_else(|| Arc::new(self.load(path, kind)));
        self.loaded.borrow_mut().insert(key, file.clone());
        file
    }

    /// For a file that the one being loaded uses.
    fn part<T: Clone>(
        &self,
        path: &str,
        kind: FileKind,
        content: fn(&ProjectFile) -> Option<&T>,
    ) -> Result<T, Problems> {
        let file = self.file(path, kind);
        self.snapshot.asked_for.borrow_mut().extend(file.reads.iter().cloned());
        content(&file).cloned().ok_or_else(|| file.problems.clone())
    }

    fn load(&self, path: &str, kind: FileKind) -> ProjectFile {
        let (files, outer) = (self.snapshot, self.snapshot.asked_for.take());
        let loaded = match kind {
            FileKind::Behaviour => Behaviour::load_from(files, path)
                .map(|it| (it.doc().to_owned(), it.warnings().clone(), Content::Behaviour(it))),
            FileKind::Arena => {
                Arena::load_with(files, path, &|path| self.part(path, FileKind::Behaviour, ProjectFile::behaviour))
                    .map(|it| (it.doc().to_owned(), it.warnings(), Content::Arena(it)))
            }
            FileKind::Check => {
                (self.load_check)(files, path, &|path| self.part(path, FileKind::Arena, ProjectFile::arena))
                    .map(|it| (it.doc().to_owned(), it.warnings().clone(), Content::Check(it)))
            }
        };
        let reading = self.index.get(path).filter(|reading| reading.kind == kind);
        let warnings = reading.map_or(Vec::new(), |reading| warnings::of(reading, self.index, loaded.is_ok()));
        let (doc, problems, content) = loaded.unwrap_or_else(|problems| (String::new(), problems, Content::Broken));
        ProjectFile { kind, doc, problems, content, warnings, reads: files.asked_for.replace(outer) }
    }
}

/// Reads each file once, so that all who extend it see the same text even if it is being saved.
struct Snapshot<'a> {
    files: &'a dyn Files,
    old: &'a BTreeMap<String, Text>,
    texts: RefCell<BTreeMap<String, Text>>,
    asked_for: RefCell<BTreeSet<String>>,
}

impl Snapshot<'_> {
    fn text(&self, path: &str) -> Text {
        if let Some(text) = self.texts.borrow().get(path) {
            return text.clone();
        }
        // A text that is the same stays the same allocation, and so compares at once.
        let text = match (self.files.read(path), self.old.get(path)) {
            (Ok(new), Some(Ok(old))) if new == **old => Ok(old.clone()),
            (read, _) => read.map(Arc::from).map_err(|error| (error.kind(), error.to_string())),
        };
        self.texts.borrow_mut().insert(path.to_owned(), text.clone());
        text
    }

    fn is_unchanged(&self, path: &str) -> bool {
        match (self.text(path), self.old.get(path)) {
            (Ok(new), Some(Ok(old))) => Arc::ptr_eq(&new, old),
            (new, old) => Some(&new) == old,
        }
    }
}

impl Files for Snapshot<'_> {
    fn read(&self, path: &str) -> io::Result<String> {
        self.asked_for.borrow_mut().insert(path.to_owned());
        self.text(path).map(|text| text.to_string()).map_err(|(kind, cause)| io::Error::new(kind, cause))
    }
}
