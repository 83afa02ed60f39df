//! From a place in a file to where the name there is declared, and to wherever else it is meant.

use std::ops::Range;

use tropism_text::schema::{Role, Shape, Space};
use tropism_text::{Entry, Span, formula};

use crate::rename::is_shared;
use crate::syntax::{Key, entries};
use crate::walk::walk;
use crate::{Edit, FileKind, Index, Mention, Reading};

/// A caret at either end counts.
pub(crate) fn touches(bytes: Range<usize>, at: usize) -> bool {
    (bytes.start..=bytes.end).contains(&at)
}

pub fn mention_at(file: &Reading, at: usize) -> Option<&Mention> {
    file.mentions.iter().filter(|it| touches(it.span.bytes(), at)).min_by_key(|it| it.name.len())
}

/// The entry in `{ }` whose name is here, and the way to its value.
pub(crate) fn entry_at(file: &Reading, at: usize) -> Option<(Vec<Key>, &Entry)> {
    let mut found = None;
    walk(&file.tree.root, file.kind, &mut |site| {
        if let Shape::Map(..) = site.shape
            && let Some(entry) = site.node.entries().iter().find(|it| it.name_span.bytes().contains(&at))
        {
            found = Some((Key::name(&entry.name).after(site.keys), entry));
        }
    });
    found
}

/// Whether it has its name only within the entry that it is in, as a state's term does.
fn is_local(mention: &Mention, keys: &[Key]) -> bool {
    matches!(mention.space, Space::Label | Space::Payload) || mention.space == Space::Term && keys.len() > 2
}

impl Index {
    pub(crate) fn file_of(&self, mention: &Mention) -> Option<&Reading> {
        self.get(mention.span.file().path())
    }

    /// The places that a click on this one leads to. An override leads to what it overrides.
    pub fn definitions(&self, file: &Reading, at: usize) -> Vec<Span> {
        if let Some(named) = file.files.iter().find(|it| touches(it.span.bytes(), at)) {
            return Vec::from_iter(self.get(&named.path).map(|other| other.tree.root.name_span()));
        }
        let Some(mention) = mention_at(file, at) else { return Vec::new() };
        let all = self.declarations(mention);
        let others = || all.iter().filter(|it| !is_same(it, mention));
        let nearest = others().next().unwrap_or(&mention).span.file().path();
        let found = Vec::from_iter(
            others().filter(|it| is_shared(it.space) && !it.is_input() || it.span.file().path() == nearest),
        );
        if found.is_empty() {
            all.iter().map(|it| it.span.clone()).collect()
        } else {
            found.iter().map(|it| it.span.clone()).collect()
        }
    }

    /// Where the name is declared, and declared again by heirs. The one in force comes first.
    pub fn declarations<'a>(&'a self, mention: &'a Mention) -> Vec<&'a Mention> {
        let Some(file) = self.file_of(mention) else { return Vec::new() };
        let (lineage, name) = (self.lineage(file), mention.name.as_str());
        let declared = |files: &[&'a Reading], is_it: &dyn Fn(&Mention) -> bool| {
            let mentions = files.iter().flat_map(|file| &file.mentions);
            Vec::from_iter(mentions.filter(|it| (it.role == Role::Declares || it.is_input()) && is_it(it)))
        };
        let is_meant = |it: &Mention| {
            it.is_of(mention.space, name)
                || mention.space == Space::Group && it.name == name && matches!(it.space, Space::Kind | Space::Tag)
        };
        let is_member = |it: &Mention| {
            Some(it.name.as_str()) == name.rsplit('.').next() && (it.space.is_definition() || it.space == Space::State)
        };
        let is_attached = |it: &Mention| {
            let is_in_reach =
                mention.space == Space::Attribute || mention.space == Space::Definition && it.entry == mention.entry;
            it.space == Space::Detail && it.name == name && is_in_reach
        };
        // `stun` in `stun.time`.
        let is_owner = |it: &Mention| it.is_of(Space::State, name) && mention.leads_a_name();
        let searches: [&dyn Fn() -> Vec<&'a Mention>; 7] = [
            &|| declared(&self.part(file, owner_of(mention)), &is_member),
            &|| self.overridden(file, mention),
            &|| declared(&lineage, &is_attached),
            &|| declared(&lineage, &is_meant),
            &|| declared(&lineage, &is_owner),
            &|| if file.kind == FileKind::Behaviour { Vec::new() } else { declared(&self.reach(file), &is_meant) },
            &|| {
                if is_shared(mention.space) || mention.role == Role::Observes {
                    declared(&Vec::from_iter(self.all()), &is_meant)
                } else {
                    Vec::new()
                }
            },
        ];
        searches.into_iter().map(|search| search()).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// For the name of an entry: itself, and those in the same place in the file's ancestors.
    fn overridden<'a>(&'a self, file: &'a Reading, mention: &Mention) -> Vec<&'a Mention> {
        let entry = entry_at(file, mention.span.bytes().start);
        let declares = mention.role == Role::Declares && mention.space != Space::Local;
        let keys = entry.filter(|(_, entry)| declares || entry.value.name() == "Remove").map(|(keys, _)| keys);
        keys.map_or(Vec::new(), |keys| {
            self.lineage(file).into_iter().filter_map(|file| named_at(file, &keys)).collect()
        })
    }

    /// Every mention of the same thing, its declarations among them.
    pub fn references<'a>(&'a self, mention: &'a Mention) -> Vec<&'a Mention> {
        let declarations = self.declarations(mention);
        let first = *declarations.last().unwrap_or(&mention);
        let Some(home) = self.file_of(first) else { return Vec::new() };
        let files = if is_shared(first.space) { self.all().collect() } else { self.dependants(home) };
        let keys = entry_at(home, first.span.bytes().start).map(|(keys, _)| keys).filter(|keys| is_local(first, keys));
        if let Some(keys) = keys {
            return files.into_iter().filter_map(|file| named_at(file, &keys)).collect();
        }
        let is_namesake = |it: &&Mention| it.name.rsplit('.').next() == Some(&first.name);
        let is_the_same = |it: &&Mention| {
            let is_everywhere = is_shared(first.space) && it.space == first.space;
            is_everywhere || is_same(it, mention) || self.declarations(it).iter().any(|other| is_same(other, first))
        };
        let mut found =
            Vec::from_iter(files.into_iter().flat_map(|file| &file.mentions).filter(is_namesake).filter(is_the_same));
        found.dedup_by(|a, b| a.span.file().path() == b.span.file().path() && a.span.bytes().end == b.span.bytes().end);
        found
    }

    /// The edit that gives the thing another name. The error is a message for a person.
    pub fn renaming(&self, mention: &Mention, to: &str) -> Result<Edit, String> {
        let (declarations, name) = (self.declarations(mention), tropism_text::quoted(&mention.name));
        let first = *declarations
            .last()
            .or(is_shared(mention.space).then_some(&mention))
            .ok_or(format!("no file declares {name}"))?;
        let home = self.file_of(first).filter(|it| !it.path().starts_with(tropism_text::LIBRARY));
        let home = home.ok_or(format!("{name} belongs to a part that is built in"))?;
        let (file, to) = (home.path().to_owned(), to.to_owned());
        match entry_at(home, first.span.bytes().start) {
            _ if is_shared(first.space) => Ok(Edit::RenameShared { space: first.space, name: first.name.clone(), to }),
            Some((keys, _)) if first.space != Space::Local => Ok(Edit::Rename { file, keys, to }),
            _ => Err(format!("{name} is known only where it is written, so change it there")),
        }
    }
}

pub(crate) fn is_same(one: &Mention, other: &Mention) -> bool {
    one.span.bytes() == other.span.bytes() && one.span.file().path() == other.span.file().path()
}

/// The word before its last dot, or nothing.
fn owner_of(mention: &Mention) -> &str {
    let before = &mention.span.file().text()[..mention.span.bytes().start];
    let outer = mention.name.rsplit_once('.').map(|(outer, _)| outer).or(before.strip_suffix('.')).unwrap_or(".");
    &outer[outer.trim_end_matches(formula::continues_name).len()..]
}

/// The name of the entry that these keys lead to.
pub(crate) fn named_at<'a>(file: &'a Reading, keys: &[Key]) -> Option<&'a Mention> {
    let (name, outer) = keys.split_last()?;
    let entry = entries(crate::syntax::find(&file.tree.root, outer)?).iter().find(|it| it.name == name.text())?;
    let within = entry.name_span.bytes();
    file.mentions
        .iter()
        .filter(|it| within.contains(&it.span.bytes().start) && it.space != Space::Local)
        .max_by_key(|it| it.name.len())
}
