//! A project's files: what is on disk, unsaved text, edits and undo, and the analysis of it all. Nothing here runs a game.

mod carried;
pub mod curves;
mod drafts;
mod editing;
pub mod export;
pub mod level;
mod new_files;
mod opening;
mod project;
mod recovery;
mod stage;
mod starter;
mod undo;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tropism::Files;
pub use tropism_documents::{
    Analysis, Choice, Completions, Edit, FileKind, ProjectFile, Rewrite, Space, catalogue, file_name, file_stem, syntax,
};

pub(crate) use carried::Shelved;
pub use editing::FileCommand;
pub(crate) use opening::{Opening, root_above};
pub use project::{Draft, Project, Trouble};
pub use starter::{project_beside, write_for_map, write_samples, write_starter};
pub use undo::Undo;

use crate::platform::Watcher;

/// By path.
pub type Texts = BTreeMap<String, String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Good,
    Warning,
}

pub struct Documents {
    project: Project,
    library: Analysis,
    pub(crate) watcher: Watcher,
    /// A file that was asked for by name, and so counts whatever it is called or starts with.
    included: Option<String>,
    /// The arena that is open. It counts even if it is gone, so that its loss is reported.
    arena_path: Option<String>,
    /// The behaviour for which a bare stage was last made.
    staged: Option<String>,
    /// The recording whose files these are.
    recording: Option<PathBuf>,
    undo: Undo,
    /// An edit that is being tried, and what it would write.
    drag: Option<(Edit, Texts)>,
    /// By path, for as long as no text changes.
    lineages: RefCell<BTreeMap<String, Option<Arc<syntax::Lineage>>>>,
    recovery: Option<recovery::Recovery>,
    /// The text that each file was last given here.
    pub(crate) last_put: Texts,
    is_search_cut_short: bool,
    news: News,
}

/// What has happened to the files since someone last asked.
#[derive(Default)]
pub(crate) struct News {
    pub is_edited: bool,
    pub messages: Vec<(Tone, String)>,
}

impl News {
    fn say(&mut self, tone: Tone, text: String) {
        self.messages.push((tone, text));
    }
}

impl Documents {
    pub(crate) fn new(Opening { project, file }: Opening, library: Analysis) -> Self {
        let (arena_path, staged, recording, undo, drag, lineages, recovery, last_put, news) = Default::default();
        let (watcher, included, is_search_cut_short) = (Watcher::new(), file, false);
        Self {
            project,
            library,
            watcher,
            included,
            arena_path,
            staged,
            recording,
            undo,
            drag,
            lineages,
            recovery,
            last_put,
            is_search_cut_short,
            news,
        }
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The recording that is open, or else the project's folder.
    pub fn place(&self) -> Option<&Path> {
        self.recording.as_deref().or(self.project.root())
    }

    pub fn library(&self) -> &Analysis {
        &self.library
    }

    /// The arena that is open, even if it does not load.
    pub fn arena_path(&self) -> Option<&str> {
        self.arena_path.as_deref()
    }

    /// For the caret at the byte `at` of `text`, which may be newer than the file's.
    pub fn completions(&self, path: &str, text: &str, at: usize) -> Completions {
        tropism_documents::completions(self.library.index(), self.arena_path(), path, text, at)
    }

    /// Where the name at the byte `at` of `text` is declared. The text may be newer than the file's.
    pub fn definition(&self, path: &str, text: &str, at: usize) -> Option<tropism_text::Span> {
        let index = self.library.index().with(path, text)?;
        index.definitions(index.get(path)?, at).into_iter().next()
    }

    /// Those that the open arena gives things, then those of the other arenas.
    pub fn tags(&self) -> Vec<String> {
        self.library.index().names(Space::Tag, self.arena_path()).into_iter().map(str::to_owned).collect()
    }

    /// The edit that is being dragged, and what it would write.
    pub fn drag(&self) -> Option<&(Edit, Texts)> {
        self.drag.as_ref()
    }

    /// Returns the one before.
    pub(crate) fn set_drag(&mut self, drag: Option<(Edit, Texts)>) -> Option<Edit> {
        self.lineages.get_mut().clear();
        std::mem::replace(&mut self.drag, drag).map(|(edit, _)| edit)
    }

    pub(crate) fn take_news(&mut self) -> News {
        std::mem::take(&mut self.news)
    }

    pub(crate) fn search_warning(&self) -> Option<String> {
        let advice = "open a smaller folder, or list large ones in .gitignore";
        self.is_search_cut_short
            .then(|| format!("The search for files stopped at {} folders; {advice}", project::MAX_FOLDERS))
    }

    pub(crate) fn open_arena(&mut self, path: Option<&str>) {
        self.arena_path = path.map(str::to_owned);
        self.staged.take_if(|_| path != Some(stage::PATH));
        self.read_files();
    }

    /// The path of a bare arena for this behaviour, which is made when it is opened.
    pub(crate) fn stage_for(&mut self, behaviour: &str) -> String {
        self.staged = Some(behaviour.to_owned());
        stage::PATH.to_owned()
    }

    /// Makes a file count even if its folder is not searched.
    pub(crate) fn list(&mut self, path: &str) {
        self.project.list(path);
        self.read_files();
    }

    /// Whether any file is new, changed or gone.
    pub(crate) fn read_files(&mut self) -> bool {
        self.find_conflicts();
        self.update_recovery();
        let scan = self.project.scan();
        let included = self.included.as_deref().filter(|path| self.project.read(path).is_ok());
        let mut found: Vec<_> = scan.files.iter().map(|path| (path.as_str(), None)).collect();
        found.extend(included.map(|path| (path, Some(FileKind::Behaviour))));
        found.extend(self.arena_path.as_deref().map(|path| (path, Some(FileKind::Arena))));
        let mut has_changed = self.library.refresh(&self.project, &found);
        // The stage has stand-ins for what its behaviour senses now.
        let staged = self.staged.as_ref().map(|behaviour| {
            let body_radius =
                self.library.file(behaviour).and_then(|it| it.behaviour()).map_or(10.0, |it| it.body_radius());
            stage::arena_text(behaviour, body_radius, self.library.index())
        });
        if let Some(text) = staged.filter(|text| self.library.text(stage::PATH) != Some(text)) {
            self.project.keep_in_memory(stage::PATH, text);
            has_changed |= self.library.refresh(&self.project, &found);
        }
        self.lineages.get_mut().clear();
        self.is_search_cut_short = scan.is_cut_short;
        self.watcher.watch(self.project.root(), scan.folders, self.project.folders_of(self.library.paths_read()));
        has_changed
    }

    pub(crate) fn take_in_edits(&mut self) {
        self.read_files();
        self.news.is_edited = true;
    }
}
