use std::collections::BTreeSet;
use std::io::ErrorKind;

use serde::de::DeserializeOwned;
use tropism_text::{Files, MAX_MAP_BYTES, SourceFile, normalise_path};

use crate::Source;
use crate::error::{Error, Result};
use crate::limits::{Budget, MAX_ELEMENTS};

/// Reads a map's files, and keeps them for whoever watches or records them.
pub struct Sources<'a> {
    files: &'a dyn Files,
    list: Vec<Source>,
    paths: BTreeSet<String>,
    bytes: Budget,
}

impl<'a> Sources<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        let bytes = Budget::new(4 * MAX_MAP_BYTES as u64, "bytes in all its files");
        Self { files, list: Vec::new(), paths: BTreeSet::new(), bytes }
    }

    pub fn read(&mut self, path: &str) -> Result<Source> {
        let text = self.files.read(path).map_err(|error| match error.kind() {
            ErrorKind::NotFound if self.list.is_empty() => Error::new("there is no such file"),
            ErrorKind::NotFound => Error::new("there is no such file")
                .with_hint("a map needs its tilesets, templates and levels, though not its images"),
            _ => Error::new(format!("it cannot be read: {error}")),
        })?;
        if text.len() > MAX_MAP_BYTES {
            return Err(Error::new(format!("it is larger than the limit of {} MiB", MAX_MAP_BYTES >> 20)));
        }
        self.bytes.spend(text.len())?;
        let source = SourceFile::new(path, text);
        if self.paths.insert(normalise_path(path)) {
            self.list.push(source.clone());
        }
        Ok(source)
    }

    pub fn into_list(self) -> Vec<Source> {
        self.list
    }
}

/// Without the byte-order mark, which only some kinds of [`Files`] drop.
pub fn text_of(source: &Source) -> &str {
    source.text().trim_start_matches('\u{feff}')
}

/// `kind` is what the file should be, such as "an LDtk project".
pub fn parse_json<T: DeserializeOwned>(text: &str, kind: &str) -> Result<T> {
    // An object of two bytes takes hundreds once it is read.
    if text.bytes().filter(|&byte| byte == b'{').count() > MAX_ELEMENTS {
        return Err(Error::new(format!("it has more than the limit of {MAX_ELEMENTS} JSON objects")));
    }
    serde_json::from_str(text).map_err(|error| match error.classify() {
        serde_json::error::Category::Data => Error::new(format!("it cannot be read as {kind}: {error}")),
        _ => Error::new(format!("the JSON is damaged: {error}")),
    })
}
