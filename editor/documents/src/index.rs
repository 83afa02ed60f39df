//! The names in each file of a project, and which files lead to which. Nothing is compiled for it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tropism::Files;
use tropism_text::schema::{Role, Space};
use tropism_text::{Report, SourceFile, Tree, is_map_file};

use crate::mentions::{self, FileMention};
use crate::{FileKind, Mention};

/// One file by itself, however broken.
pub struct Reading {
    pub kind: FileKind,
    pub tree: Tree,
    pub mentions: Vec<Mention>,
    /// Whether it and its formulas all parse, so that no mention can have been missed.
    pub is_whole: bool,
    pub(crate) files: Vec<FileMention>,
}

impl Reading {
    /// `usual` is its kind unless it says otherwise.
    pub fn new(path: &str, text: &str, usual: FileKind) -> Self {
        let (kind, report) = (FileKind::declared_by(text).unwrap_or(usual), Report::default());
        let tree = Tree::parse(&SourceFile::new(path, text), &report);
        let (mentions, files) = mentions::collect(&tree.root, kind, &report);
        Self { kind, tree, mentions, is_whole: !report.has_errors(), files }
    }

    pub fn path(&self) -> &str {
        self.tree.file().path()
    }

    pub fn has(&self, space: Space, role: Role, name: &str) -> bool {
        self.mentions.iter().any(|it| it.role == role && it.is_of(space, name))
    }

    /// The behaviours, arenas and checks that it names, each with the kind that it is taken for.
    fn named(&self) -> impl Iterator<Item = (&str, FileKind)> {
        self.files.iter().filter_map(|FileMention { setting, path, .. }| match *setting {
            "extends" => Some((path.as_str(), self.kind)),
            "arena" => Some((path, FileKind::Arena)),
            "file" if self.kind == FileKind::Behaviour => Some((path, FileKind::Behaviour)),
            "behaviour" | "behaviours" | "use" | "uses" | "is" => Some((path, FileKind::Behaviour)),
            _ => None,
        })
    }

    fn parent(&self) -> Option<&str> {
        self.files.iter().find(|it| it.setting == "extends").map(|it| it.path.as_str())
    }
}

#[derive(Default)]
pub struct Index {
    readings: BTreeMap<String, Arc<Reading>>,
    /// For each file, those that name it.
    named_by: BTreeMap<String, BTreeSet<String>>,
}

impl Index {
    /// Of these files, and all that they lead to. Readings are taken from `old` where the text is the same.
    pub fn new<'p>(files: &dyn Files, paths: impl IntoIterator<Item = (&'p str, FileKind)>, old: &Self) -> Self {
        let mut index = Self::default();
        let mut waiting: Vec<_> = paths.into_iter().map(|(path, kind)| (path.to_owned(), kind)).collect();
        while let Some((path, kind)) = waiting.pop() {
            if index.readings.contains_key(&path) || is_map_file(&path) {
                continue;
            }
            let Some(text) = tropism::library::part(&path).map(str::to_owned).or_else(|| files.read(&path).ok()) else {
                continue;
            };
            let same = old.readings.get(&path).filter(|it| it.tree.file().text() == text).cloned();
            let reading = same.unwrap_or_else(|| Arc::new(Reading::new(&path, &text, kind)));
            for (named, kind) in reading.named() {
                index.named_by.entry(named.to_owned()).or_default().insert(path.clone());
                waiting.push((named.to_owned(), kind));
            }
            index.readings.insert(path, reading);
        }
        index
    }

    /// The same, with another text for one of its files.
    pub fn with(&self, path: &str, text: &str) -> Option<Self> {
        let mut readings = self.readings.clone();
        readings.insert(path.to_owned(), Arc::new(Reading::new(path, text, self.get(path)?.kind)));
        Some(Self { readings, named_by: self.named_by.clone() })
    }

    pub fn get(&self, path: &str) -> Option<&Reading> {
        self.readings.get(path).map(Arc::as_ref)
    }

    pub fn all(&self) -> impl Iterator<Item = &Reading> {
        self.readings.values().map(Arc::as_ref)
    }

    pub fn is_extended(&self, path: &str) -> bool {
        self.named_by
            .get(path)
            .into_iter()
            .flatten()
            .any(|other| self.get(other).and_then(Reading::parent) == Some(path))
    }

    /// The file, then its parent, and so on.
    pub fn lineage<'a>(&'a self, first: &'a Reading) -> Vec<&'a Reading> {
        self.closure(first, |reading| Vec::from_iter(reading.parent()))
    }

    /// The part that goes by this name in a behaviour, and what that extends.
    pub fn part<'a>(&'a self, user: &'a Reading, name: &str) -> Vec<&'a Reading> {
        let mut named = self.lineage(user).into_iter().flat_map(|file| &file.files);
        let part = named.find(|it| it.owner == name && !name.is_empty() && user.kind == FileKind::Behaviour);
        part.and_then(|it| self.get(&it.path)).map_or(Vec::new(), |part| self.lineage(part))
    }

    /// The file, and all that it extends, uses or runs.
    pub fn reach<'a>(&'a self, first: &'a Reading) -> Vec<&'a Reading> {
        self.closure(first, |reading| reading.named().map(|(path, _)| path).collect())
    }

    /// The file, and all that extend, use or run it.
    pub fn dependants<'a>(&'a self, first: &'a Reading) -> Vec<&'a Reading> {
        self.closure(first, |reading| {
            self.named_by.get(reading.path()).into_iter().flatten().map(String::as_str).collect()
        })
    }

    fn closure<'a>(&'a self, first: &'a Reading, next: impl Fn(&'a Reading) -> Vec<&'a str>) -> Vec<&'a Reading> {
        let (mut found, mut seen, mut done) = (vec![first], BTreeSet::from([first.path()]), 0);
        while let Some(&reading) = found.get(done) {
            found.extend(next(reading).into_iter().filter(|path| seen.insert(path)).filter_map(|path| self.get(path)));
            done += 1;
        }
        found
    }

    /// The names of one space in the files that `first` reaches, and then in the others. Each comes once.
    pub fn names(&self, space: Space, first: Option<&str>) -> Vec<&str> {
        let near = first.and_then(|path| self.get(path)).map(|first| self.reach(first)).unwrap_or_default();
        let mut seen = BTreeSet::new();
        names_in(near.into_iter().chain(self.all()), space).filter(|name| seen.insert(*name)).collect()
    }
}

/// Those that are declared, or that the game is to supply. Some may come twice.
pub fn names_in<'a>(readings: impl IntoIterator<Item = &'a Reading>, space: Space) -> impl Iterator<Item = &'a str> {
    let mentions = readings.into_iter().flat_map(|reading| &reading.mentions);
    mentions
        .filter(move |it| it.space == space && (it.role == Role::Declares || it.is_input()))
        .map(|it| it.name.as_str())
}
