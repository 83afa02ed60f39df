//! The files that the server knows: those that the client has open, laid over the projects that they are in.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use tropism::{Disk, Files};
use tropism_documents::Reading;
use tropism_text::{MAX_FILE_BYTES, Tree, normalise_path};

use super::places::uri_of;
use crate::documents::{Analysis, FileKind, Project, root_above};
use crate::lab::new_analysis;
use crate::platform::Watcher;

pub struct Buffer {
    /// As the client spells it.
    pub uri: String,
    pub text: String,
}

/// By path.
#[derive(Default)]
pub struct Buffers(pub BTreeMap<String, Buffer>);

impl Files for Buffers {
    fn read(&self, path: &str) -> io::Result<String> {
        match self.0.get(path) {
            Some(open) if open.text.len() > MAX_FILE_BYTES => Err(io::ErrorKind::FileTooLarge.into()),
            Some(open) => Ok(open.text.clone()),
            None => Disk.read(path),
        }
    }
}

pub struct Workspace {
    /// Those that the client has open.
    pub folders: BTreeSet<String>,
    pub buffers: Buffers,
    pub analysis: Analysis,
    pub watcher: Watcher,
    /// Tropism's files on disk. `None` if they have to be looked for again.
    found: Option<BTreeMap<String, FileKind>>,
    searched: Vec<PathBuf>,
    is_stale: bool,
    has_news: bool,
}

impl Workspace {
    pub fn new() -> Self {
        let (folders, buffers, found, searched) = Default::default();
        Self {
            folders,
            buffers,
            analysis: new_analysis(),
            watcher: Watcher::new(),
            found,
            searched,
            is_stale: false,
            has_news: false,
        }
    }

    pub fn note_typing(&mut self) {
        self.is_stale = true;
    }

    pub fn note_change_on_disk(&mut self) {
        (self.found, self.is_stale) = (None, true);
    }

    /// Whether it has been analysed again since this was last asked.
    pub fn take_news(&mut self) -> bool {
        std::mem::take(&mut self.has_news)
    }

    /// The folder whose files share names with this one.
    fn root_of<'a>(&'a self, path: &'a str) -> &'a Path {
        let folder = Path::new(path).parent().unwrap_or(Path::new(path));
        let opened = || self.folders.iter().map(Path::new).rfind(|it| folder.starts_with(it));
        root_above(folder).or_else(opened).unwrap_or(folder)
    }

    pub fn project_of(&self, path: &str) -> Vec<String> {
        let root = self.root_of(path);
        self.analysis
            .all()
            .map(|(other, _)| other)
            .filter(|other| Path::new(other).starts_with(root))
            .map(str::to_owned)
            .collect()
    }

    pub fn refresh(&mut self) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        self.has_news = true;
        let is_searching = self.found.is_none();
        let mut found = self.found.take().unwrap_or_else(|| self.search());
        self.found = Some(found.clone());
        for (path, open) in &self.buffers.0 {
            // While its first word is being typed again, it stays what it was.
            let is_nameless = || Tree::of(path, &open.text).root.name().is_empty();
            match kind_of(path, &open.text).or_else(|| self.analysis.kind_of(path).filter(|_| is_nameless())) {
                Some(kind) => found.insert(path.clone(), kind),
                None => found.remove(path),
            };
        }
        self.analysis
            .refresh(&self.buffers, &Vec::from_iter(found.iter().map(|(path, kind)| (path.as_str(), Some(*kind)))));
        if is_searching {
            let in_use = self.analysis.paths_read().filter_map(|path| Path::new(path).parent()?.canonicalize().ok());
            self.watcher.watch(self.folders.first().map(Path::new), self.searched.clone(), in_use.collect());
        }
    }

    fn search(&mut self) -> BTreeMap<String, FileKind> {
        let ours = self.buffers.0.iter().filter(|(path, open)| kind_of(path, &open.text).is_some());
        let all: BTreeSet<&Path> =
            self.folders.iter().map(Path::new).chain(ours.map(|(path, _)| self.root_of(path))).collect();
        let (mut found, mut searched) = (BTreeMap::new(), Vec::new());
        for &root in all.iter().filter(|root| !root.ancestors().skip(1).any(|outer| all.contains(outer))) {
            let scan = Project::on_disk(root.to_owned(), &[""]).scan();
            for path in scan.files.iter().map(|file| normalise_path(&root.join(file).to_string_lossy())) {
                found.extend(Disk.read(&path).ok().and_then(|text| kind_of(&path, &text)).map(|kind| (path, kind)));
            }
            searched.extend(scan.folders);
        }
        self.searched = searched;
        found
    }

    /// `None` for another program's file.
    pub fn reading(&self, path: &str) -> Option<&Reading> {
        self.analysis.index().get(path)
    }

    pub fn uri_of(&self, path: &str) -> String {
        self.buffers.0.get(path).map_or_else(|| uri_of(path), |open| open.uri.clone())
    }
}

/// `None` for another program's file. One with no word before its brackets is ours only in one of our folders, and
/// with mostly our settings.
pub fn kind_of(path: &str, text: &str) -> Option<FileKind> {
    FileKind::declared_by(text).or_else(|| {
        let root = Tree::of(path, text.get(..text.floor_char_boundary(MAX_FILE_BYTES))?).root;
        let is_ours = |kind: &FileKind| {
            let known = root.entries().iter().filter(|entry| kind.form().setting(&entry.name).is_some()).count();
            2 * known > root.entries().len() || tropism_text::skip_trivia(text).is_empty()
        };
        let by_folder = FileKind::suggested_by(path).filter(|_| root.name().is_empty());
        FileKind::meant_by(&root).or(by_folder).filter(is_ours)
    })
}
