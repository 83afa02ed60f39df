//! Packing behaviours for a game: the bundle, and the files that describe it.

mod constants;
mod data;
mod page;
mod saving;
mod table;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tropism::contract::Input;
use tropism::{Behaviour, Bundle, Value};

use constants::Language;

/// What an exported file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Bundle,
    Page,
    Json,
    Schema,
    Csv,
    Rust,
    C,
    CSharp,
    TypeScript,
}

impl Format {
    /// Each but the bundle, with the ending of its file's name and what it is.
    pub const EXTRAS: [(Self, &str, &str); 8] = [
        (Self::Page, ".md", "The contract, as a page"),
        (Self::Json, ".json", "Resolved JSON"),
        (Self::Schema, ".schema.json", "The JSON's schema"),
        (Self::Csv, ".csv", "Params by personality"),
        (Self::Rust, ".rs", "Constants for Rust"),
        (Self::C, ".h", "Constants for C"),
        (Self::CSharp, ".cs", "Constants for C#"),
        (Self::TypeScript, ".ts", "Constants for TypeScript"),
    ];

    /// The extra that a file's name asks for.
    pub fn of_extra(path: &Path) -> Option<Self> {
        let name = format!(".{}", path.file_name()?.to_string_lossy().to_lowercase());
        let fitting = Self::EXTRAS.into_iter().filter(|(_, ending, _)| name.ends_with(ending));
        fitting.max_by_key(|(_, ending, _)| ending.len()).map(|(format, ..)| format)
    }

    fn render(self, bundle: &Bundle, path: &Path) -> Vec<u8> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        match self {
            Self::Bundle => return bundle.to_bytes(),
            Self::Page => page::page(bundle),
            Self::Json => format!("{:#}\n", data::json(bundle)),
            Self::Schema => include_str!("schema.json").replace("\r\n", "\n"),
            Self::Csv => table::csv(bundle),
            Self::Rust => constants::source(bundle, Language::Rust, &stem),
            Self::C => constants::source(bundle, Language::C, &stem),
            Self::CSharp => constants::source(bundle, Language::CSharp, &stem),
            Self::TypeScript => constants::source(bundle, Language::TypeScript, &stem),
        }
        .into_bytes()
    }
}

/// Writes all the files, or none if one of them cannot be written.
pub fn export(behaviours: &[Behaviour], files: &[(PathBuf, Format)]) -> Result<Bundle, String> {
    if behaviours.is_empty() {
        return Err("there are no behaviours to export".to_owned());
    }
    let bundle = Bundle::new(behaviours).map_err(|error| error.to_string())?;
    let contents: Vec<_> = files.iter().map(|(path, format)| (path.as_path(), format.render(&bundle, path))).collect();
    saving::save_all(&contents)?;
    Ok(bundle)
}

/// Each input of any behaviour, with those that read it. Two types or defaults for one name make two entries.
fn inputs(bundle: &Bundle) -> Vec<(Input, Vec<&str>)> {
    let mut found = BTreeMap::new();
    for (reader, behaviour) in bundle.behaviours() {
        for input in behaviour.contract().inputs {
            let key = (input.kind, input.name.clone(), input.value_type, default_text(&input.default));
            found.entry(key).or_insert((input, Vec::new())).1.push(reader);
        }
    }
    found.into_values().collect()
}

/// In full, where `Display` rounds.
fn default_text(default: &Value) -> String {
    match default {
        Value::Number(number) => number.to_string(),
        Value::Vector([x, y]) => format!("({x}, {y})"),
        other => other.to_string(),
    }
}
