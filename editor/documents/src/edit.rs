//! What an edit does to the text of files. Nothing here writes to a disk.

use std::collections::BTreeMap;
use std::io;

use serde::{Deserialize, Serialize};
use tropism::Files;
use tropism_text::{NodeKind, did_you_mean, quoted};

use crate::syntax::{self, Key, Lineage};
use crate::{Space, file_name, rename};

/// A change to a project's files. `file` is the one that is written: what it only inherits gets
/// an override there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    SetParam {
        file: String,
        name: String,
        value: f32,
    },
    /// Goes back to the parent's value.
    ResetParam {
        file: String,
        name: String,
    },
    /// `value` is RON.
    Set {
        file: String,
        keys: Vec<Key>,
        value: String,
    },
    /// Writes `Remove` if the entry is inherited.
    Remove {
        file: String,
        keys: Vec<Key>,
    },
    /// Renames an entry of a behaviour, and every use of it in any file.
    Rename {
        file: String,
        keys: Vec<Key>,
        to: String,
    },
    /// Renames a tag, an attribute, an event or an action in every file.
    RenameShared {
        space: Space,
        name: String,
        to: String,
    },
    NewFile {
        file: String,
        text: String,
    },
    /// Gives a file a whole new text.
    Replace {
        file: String,
        text: String,
    },
    /// One step for undo, with its description.
    Several(String, Vec<Edit>),
}

impl Edit {
    pub fn file_made(&self) -> Option<&str> {
        match self {
            Self::NewFile { file, .. } => Some(file),
            Self::Several(_, edits) => edits.iter().find_map(Self::file_made),
            _ => None,
        }
    }

    /// Follows "Undo".
    pub fn description(&self) -> String {
        let subject = |keys: &[Key]| {
            let named = keys.iter().rfind(|key| matches!(key, Key::Name(_))).or(keys.first());
            named.map_or("", Key::text).to_owned()
        };
        match self {
            Self::SetParam { name, value, .. } => format!("set {name} to {}", syntax::number_text(*value)),
            Self::ResetParam { name, .. } => format!("reset {name}"),
            Self::Set { keys, .. } => format!("change {}", subject(keys)),
            Self::Remove { keys, .. } if matches!(keys.last(), Some(Key::Name(_))) => {
                format!("remove {}", subject(keys))
            }
            Self::Remove { keys, .. } => format!("change {}", subject(keys)),
            Self::Rename { keys, to, .. } => format!("rename {} to {to}", subject(keys)),
            Self::RenameShared { name, to, .. } => format!("rename {name} to {to}"),
            Self::NewFile { file, .. } => format!("create {}", file_name(file)),
            Self::Replace { file, .. } => format!("rewrite {}", file_name(file)),
            Self::Several(description, _) => description.clone(),
        }
    }
}

/// New texts, laid over the files that they change.
pub struct Rewrite<'a> {
    base: &'a dyn Files,
    /// Every file that might use a name that is renamed.
    project: &'a [String],
    texts: BTreeMap<String, String>,
}

impl Files for Rewrite<'_> {
    fn read(&self, path: &str) -> io::Result<String> {
        self.texts.read(path).or_else(|_| self.base.read(path))
    }
}

impl<'a> Rewrite<'a> {
    pub fn new(base: &'a dyn Files, project: &'a [String]) -> Self {
        Self { base, project, texts: BTreeMap::new() }
    }

    /// Those that differ.
    pub fn texts(&self) -> BTreeMap<String, String> {
        let differs = |(path, text): &(String, String)| self.base.read(path).ok().as_ref() != Some(text);
        self.texts.clone().into_iter().filter(differs).collect()
    }

    /// The error is a message for a person.
    pub fn apply(&mut self, edit: &Edit) -> Result<(), String> {
        match edit {
            Edit::SetParam { file, name, value } => self.set_param(file, name, *value),
            Edit::ResetParam { file, name } => self.reset_param(file, name),
            Edit::Set { file, keys, value } => {
                // A number that is already right keeps its spelling, and needs no override.
                if value.parse().ok().is_some_and(|new| self.lineage(file).is_ok_and(|it| it.number(keys) == Some(new)))
                {
                    return Ok(());
                }
                self.adopt_list(file, keys)?;
                self.rewrite(file, |text| syntax::set(text, keys, value))
            }
            Edit::Remove { file, keys } => self.remove(file, keys),
            Edit::Rename { file, keys, to } => {
                let renamed = rename::entry(self, self.project, &self.lineage(file)?, keys, to)?;
                self.texts.extend(renamed);
                Ok(())
            }
            Edit::RenameShared { space, name, to } => {
                let renamed = rename::shared(self, self.project, *space, name, to)?;
                self.texts.extend(renamed);
                Ok(())
            }
            Edit::NewFile { file, text } => match self.read(file) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    self.texts.insert(file.clone(), text.clone());
                    Ok(())
                }
                _ => Err(format!("there is already a file called {file}")),
            },
            Edit::Replace { file, text } => {
                self.texts.insert(file.clone(), text.clone());
                Ok(())
            }
            Edit::Several(_, edits) => edits.iter().try_for_each(|edit| self.apply(edit)),
        }
    }

    fn lineage(&self, file: &str) -> Result<Lineage, String> {
        Lineage::load(self, file)
            .ok_or_else(|| format!("{} or a file that it extends has an error; mend that first", file_name(file)))
    }

    fn rewrite(&mut self, file: &str, edit: impl FnOnce(&str) -> Option<String>) -> Result<(), String> {
        let edited = self.read(file).ok().and_then(|text| edit(&text)).filter(|text| syntax::parse(text).is_some());
        let edited =
            edited.ok_or_else(|| format!("that does not fit what {} has there; edit its text", file_name(file)))?;
        self.texts.insert(file.to_owned(), edited);
        Ok(())
    }

    /// Lists do not merge, so a file needs its own copy of one before it can change an item.
    fn adopt_list(&mut self, file: &str, keys: &[Key]) -> Result<(), String> {
        let lineage = self.lineage(file)?;
        let Some(depth) = keys.iter().position(|key| matches!(key, Key::Index(_))) else { return Ok(()) };
        match lineage.get(&keys[..depth]).filter(|_| lineage.own(&keys[..depth]).is_none()) {
            Some(list) => self.rewrite(file, |text| {
                syntax::set(text, &keys[..depth], &syntax::with_line_ends_of(text, list.span.text()))
            }),
            None => Ok(()),
        }
    }

    fn remove(&mut self, file: &str, keys: &[Key]) -> Result<(), String> {
        self.adopt_list(file, keys)?;
        let is_in_list = keys.iter().any(|key| matches!(key, Key::Index(_)));
        if !is_in_list && self.lineage(file)?.inherited(keys).is_some() {
            return self.rewrite(file, |text| syntax::set(text, keys, "Remove"));
        }
        self.rewrite(file, |text| syntax::remove(text, keys))
    }

    fn set_param(&mut self, file: &str, name: &str, value: f32) -> Result<(), String> {
        let lineage = self.lineage(file)?;
        let (entry, long) = (Key::path(&["params", name]), Key::path(&["params", name, "value"]));
        let Some(old) = lineage.get(&long).or(lineage.get(&entry)) else {
            if let Some((keys, value)) = self.for_param_of_part(&lineage, name, value) {
                return self.rewrite(file, |text| syntax::set(text, &keys, &value));
            }
            let hint = did_you_mean(name, lineage.names(&entry[..1]).iter().map(String::as_str));
            return Err(format!("{} has no param called {}; {hint}", file_name(file), quoted(name)));
        };
        let written = match old.kind {
            _ if !value.is_finite() => return Err(format!("{} must be a finite number", quoted(name))),
            NodeKind::Bool(_) if value != 0.0 && value != 1.0 => {
                return Err(format!("{} is a switch; set it to `true` or `false`", quoted(name)));
            }
            NodeKind::Bool(on) if f32::from(on) == value => return Ok(()),
            NodeKind::Number(number) if number as f32 == value => return Ok(()),
            NodeKind::Bool(_) => (value != 0.0).to_string(),
            _ if old.span.text().ends_with(".0") && value.fract() == 0.0 && value.abs() < 1e9 => format!("{value:.1}"),
            _ => syntax::number_text(value),
        };
        let is_long = lineage.own(&entry).is_some_and(|node| matches!(node.kind, NodeKind::Struct(..)));
        self.rewrite(file, |text| syntax::set(text, if is_long { &long } else { &entry }, &written))
    }

    /// Where it goes and what to write: in the `with` that gives it now, or else under `params`.
    fn for_param_of_part(&self, lineage: &Lineage, name: &str, value: f32) -> Option<(Vec<Key>, String)> {
        let behaviour = tropism::Behaviour::load_from(self, lineage.path()).ok()?;
        let param = behaviour.params().iter().find(|param| param.name == name).filter(|_| value.is_finite())?;
        let mut keys = Key::path(&["params", name]);
        crate::walk::walk(lineage.own(&[])?, crate::FileKind::Behaviour, &mut |site| {
            if site.setting == "with"
                && matches!(site.node.kind, NodeKind::Number(_) | NodeKind::Bool(_))
                && site.node.span.place() == param.place
            {
                keys = site.keys.to_vec();
            }
        });
        Some((keys, if param.is_switch { (value != 0.0).to_string() } else { syntax::number_text(value) }))
    }

    /// A range or a doc that the file gives stays.
    fn reset_param(&mut self, file: &str, name: &str) -> Result<(), String> {
        let (lineage, entry) = (self.lineage(file)?, Key::path(&["params", name]));
        let Some(own) = lineage.own(&entry).filter(|_| lineage.inherited(&entry).is_some()) else {
            return Err(format!("{} does not override {}", file_name(file), quoted(name)));
        };
        let keys = if syntax::children(own).len() > 1 { Key::setting("value").after(&entry) } else { entry };
        self.rewrite(file, |text| syntax::remove(text, &keys))
    }
}
