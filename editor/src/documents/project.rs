//! Where a project's files are. Their paths start at the project's root and use `/`.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tropism::Files;
use tropism_behaviours::BEHAVIOURS;
use tropism_samples::{ARENAS, CHECKS};
use tropism_text::{is_map_file, normalise_path};

use crate::platform::disk::{self, Disk};
use crate::platform::is_source;

pub(super) const SAMPLE_FOLDERS: [&str; 3] = ["behaviours", "samples/arenas", "samples/checks"];

/// Keeps a scan quick if someone opens their whole disk.
pub(super) const MAX_FOLDERS: usize = 20_000;

/// A folder on disk, or the samples built into the program.
#[derive(Default)]
pub struct Project {
    root: Option<PathBuf>,
    scanned: Vec<String>,
    /// Files that count without being in a scanned folder.
    listed: Vec<String>,
    in_memory: BTreeMap<String, String>,
    /// Where the files are that a linked game knows by other paths.
    aliases: BTreeMap<String, PathBuf>,
    /// These are read in place of the files.
    pub(super) drafts: BTreeMap<String, Draft>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub text: String,
    /// What was on disk when it began. `None` if there was no such file.
    pub(super) base: Option<String>,
    /// Typed text waits to be saved. Any other edit is written as soon as it can be.
    pub(super) is_typed: bool,
    #[serde(skip)]
    pub trouble: Option<Trouble>,
}

/// Why a draft is not saved.
#[derive(Clone, Debug, PartialEq)]
pub enum Trouble {
    /// The file has changed on disk since the draft began. This is its text, unless it is gone.
    Conflict(Option<String>),
    CannotWrite(String),
}

/// What a look through the project found. It leaves out what git ignores.
#[derive(Default)]
pub(crate) struct Scan {
    pub files: Vec<String>,
    pub folders: Vec<PathBuf>,
    pub is_cut_short: bool,
}

impl Project {
    /// Only the `scanned` folders under `root` are listed; `""` is the root itself.
    pub(crate) fn on_disk(root: PathBuf, scanned: &[&str]) -> Self {
        let scanned = scanned.iter().map(|&folder| folder.to_owned()).collect();
        Self { root: Some(root), scanned, listed: Vec::new(), in_memory: BTreeMap::new(), ..Self::default() }
    }

    pub(super) fn embedded() -> Self {
        let texts = built_in_files().into_iter().filter(|(path, _)| is_source(Path::new(path)) || is_map_file(path));
        let in_memory =
            texts.filter_map(|(path, bytes)| Some((path, str::from_utf8(bytes).ok()?.to_owned()))).collect();
        Self { root: None, scanned: Vec::new(), listed: Vec::new(), in_memory, ..Self::default() }
    }

    /// The sources that a recording carries. Those that are still on disk word for word, under the
    /// working folder or a folder above the recording, are used from there, so that saving them reloads.
    pub(super) fn of_recording<'a>(sources: impl IntoIterator<Item = (&'a str, &'a str)>, file: Option<&Path>) -> Self {
        let mut in_memory: BTreeMap<String, String> =
            sources.into_iter().map(|(path, text)| (path.to_owned(), text.to_owned())).collect();
        let listed = in_memory.keys().cloned().collect();
        let is_under = |root: &Path, path: &str, text: &str| {
            (is_source(Path::new(path)) || is_map_file(path))
                && Disk.read(&root.join(path).to_string_lossy()).is_ok_and(|saved| saved == text)
        };
        let above = file.into_iter().flat_map(|file| file.ancestors().skip(1)).map(Path::to_owned);
        let found = |root: &PathBuf| in_memory.iter().filter(|(path, text)| is_under(root, path, text)).count();
        let roots = above.chain(std::env::current_dir()).map(|root| (found(&root), root));
        let root = roots.filter(|(count, _)| *count > 0).min_by_key(|(count, _)| usize::MAX - count).map(|it| it.1);
        in_memory.retain(|path, text| root.as_ref().is_none_or(|root| !is_under(root, path, text)));
        Self { root, scanned: Vec::new(), listed, in_memory, ..Self::default() }
    }

    /// `None` for the built-in samples.
    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    /// Where a file is on disk, if it is.
    pub fn locate(&self, path: &str) -> Option<PathBuf> {
        let root = self.root().filter(|_| !self.in_memory.contains_key(path))?;
        // A file that a person adds to a game's, such as a new parent, lies beside them.
        let beside = || {
            let folders = self.aliases.iter().filter_map(|(known, file)| {
                Some((path.strip_prefix(known.strip_suffix(super::file_name(known))?)?, file.parent()?))
            });
            folders.min_by_key(|(rest, _)| rest.len()).map(|(rest, folder)| folder.join(rest))
        };
        Some(self.aliases.get(path).cloned().or_else(beside).unwrap_or_else(|| root.join(path)))
    }

    /// The same folder, with no files until it adopts a linked game's.
    pub(super) fn for_game(&self) -> Self {
        Self { root: self.root.clone(), ..Self::default() }
    }

    pub(super) fn lists(&self, path: &str) -> bool {
        self.listed.iter().any(|listed| listed == path)
    }

    /// Lists a game's behaviour, as `file` or else as a copy of its text. One that is listed stays as it is.
    pub(super) fn adopt(&mut self, path: &str, text: &str, file: Option<PathBuf>) {
        if !self.lists(path) {
            self.listed.push(path.to_owned());
            match file {
                Some(file) => _ = self.aliases.insert(path.to_owned(), file),
                None => self.keep_in_memory(path, text.to_owned()),
            }
        }
    }

    /// Forgets what it adopted, except for unsaved work and the files that are still wanted.
    pub(super) fn keep_only(&mut self, is_wanted: impl Fn(&str) -> bool) {
        self.aliases.retain(|path, _| is_wanted(path) || self.drafts.contains_key(path));
        self.in_memory.retain(|path, _| self.drafts.contains_key(path));
        self.listed.retain(|path| self.aliases.contains_key(path) || self.in_memory.contains_key(path));
    }

    /// Makes a file count even if its folder is not scanned.
    pub(super) fn list(&mut self, path: &str) {
        self.listed.push(path.to_owned());
    }

    pub(super) fn keep_in_memory(&mut self, path: &str, text: String) {
        self.in_memory.insert(path.to_owned(), text);
    }

    /// A file's text, leaving aside any unsaved changes.
    pub(super) fn read_saved(&self, path: &str) -> io::Result<String> {
        match self.locate(path) {
            Some(file) => Disk.read(&file.to_string_lossy()),
            None => self.in_memory.read(path),
        }
    }

    /// A file that is not text, such as a map's picture.
    pub fn read_bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        match self.locate(path) {
            // Opening a pipe would wait for ever.
            Some(file) if !disk::is_folder(&file)? && disk::is_file(&file) => disk::read(file),
            Some(_) => Err(io::Error::other("it is not an ordinary file")),
            None => built_in_files().remove(path).map(<[u8]>::to_vec).ok_or(io::ErrorKind::NotFound.into()),
        }
    }

    pub(crate) fn scan(&self) -> Scan {
        let mut scan = self.scan_saved();
        scan.files.extend(self.drafts.keys().cloned());
        scan
    }

    fn scan_saved(&self) -> Scan {
        let Some(root) = &self.root else {
            let files = self.in_memory.keys().filter(|&path| path != super::stage::PATH).cloned().collect();
            return Scan { files, ..Scan::default() };
        };
        let mut scan = Scan { files: self.listed.clone(), folders: vec![root.clone()], is_cut_short: false };
        for (path, is_folder) in disk::walk(root, &self.scanned) {
            if !is_folder {
                let path = path.strip_prefix(root).ok().filter(|path| is_source(path));
                scan.files.extend(path.and_then(Path::to_str).map(normalise_path));
            } else if scan.folders.len() < MAX_FOLDERS {
                scan.folders.push(path);
            } else {
                scan.is_cut_short = true;
                break;
            }
        }
        scan.files.sort();
        scan
    }

    /// The folders in which a change to one of these files would show: its own, or the nearest
    /// that exists, and that of the file that it links to.
    pub(super) fn folders_of<'a>(&self, paths: impl Iterator<Item = &'a str>) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for file in paths.filter_map(|path| self.locate(path)) {
            folders.extend(file.ancestors().skip(1).find_map(|folder| folder.canonicalize().ok()));
            if file.is_symlink() {
                folders.extend(file.canonicalize().ok().and_then(|real| real.parent().map(Path::to_owned)));
            }
        }
        folders
    }
}

impl Files for Project {
    fn read(&self, path: &str) -> io::Result<String> {
        self.drafts.get(path).map_or_else(|| self.read_saved(path), |draft| Ok(draft.text.clone()))
    }
}

/// The samples, by their paths in a checkout.
pub(super) fn built_in_files() -> BTreeMap<String, &'static [u8]> {
    let mut files = BTreeMap::new();
    for (prefix, top) in SAMPLE_FOLDERS.into_iter().zip([&BEHAVIOURS, &ARENAS, &CHECKS]) {
        let mut folders = vec![top];
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            let is_sample = |path: &Path| is_source(path) || path.starts_with("maps");
            for file in folder.files().filter(|file| is_sample(file.path())) {
                files.insert(normalise_path(&format!("{prefix}/{}", file.path().display())), file.contents());
            }
        }
    }
    files
}
