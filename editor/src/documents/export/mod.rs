//! Packing behaviours for a game: the bundle, and the files that describe it.

mod constants;
mod data;
mod page;
mod table;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tropism::contract::Input;
use tropism::level::Level;
use tropism::{Behaviour, Bundle, Problem, Severity, Value};
use tropism_sandbox::Arena;

use super::{Documents, FileKind, file_name};
use crate::platform::saving::{self, Kind, STAMP};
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

    /// Refuses a name for the bundle that promises text.
    pub fn check_bundle_name(path: &Path) -> Result<(), String> {
        const OTHER_SOURCES: [&str; 8] = ["c", "cc", "cpp", "hpp", "js", "lua", "py", "gd"];
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if Self::of_extra(path).is_some() || OTHER_SOURCES.contains(&ending.as_str()) {
            return Err(format!("a bundle is binary, not a .{ending} file, so give it a name such as bots.tropism"));
        }
        Ok(())
    }

    fn kind(self) -> Kind {
        match self {
            Self::Bundle => Kind::Bundle,
            Self::Json | Self::Schema => Kind::ExportedJson,
            Self::Csv => Kind::Params,
            Self::Page | Self::Rust | Self::C | Self::CSharp | Self::TypeScript => Kind::Generated,
        }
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

/// The level of each arena that has one, and where it goes: beside the bundle, under the arena's name.
pub fn levels(arenas: &[Arena], files: &[(PathBuf, Format)]) -> Vec<(PathBuf, Level)> {
    let bundles = files.iter().filter(|(_, format)| *format == Format::Bundle);
    let beside =
        |bundle: &Path, arena: &Arena| Some((bundle.with_file_name(format!("{}.level", arena.name())), arena.level()?));
    bundles.flat_map(|(bundle, _)| arenas.iter().filter_map(move |arena| beside(bundle, arena))).collect()
}

/// Writes all the files, or none if one of them cannot be written.
pub fn export(
    behaviours: &[Behaviour],
    levels: &[(PathBuf, Level)],
    files: &[(PathBuf, Format)],
) -> Result<Bundle, String> {
    if behaviours.is_empty() {
        return Err("there are no behaviours to export".to_owned());
    }
    let mut bundles = files.iter().filter(|(_, format)| *format == Format::Bundle);
    bundles.try_for_each(|(path, _)| Format::check_bundle_name(path))?;
    let bundle = Bundle::new(behaviours).map_err(|error| error.to_string())?;
    let levels = levels.iter().map(|(path, level)| (path.as_path(), Kind::Level, level.to_bytes()));
    let contents: Vec<_> = files
        .iter()
        .map(|(path, format)| (path.as_path(), format.kind(), format.render(&bundle, path)))
        .chain(levels)
        .collect();
    saving::replace_all(contents.iter().map(|(path, kind, bytes)| (*path, *kind, &bytes[..])))
        .map_err(|(path, error)| format!("cannot write {}: {error}", path.display()))?;
    Ok(bundle)
}

impl Documents {
    /// Exports every behaviour and level of the project, if it is saved and has no errors.
    pub fn export(&self, files: &[(PathBuf, Format)]) -> Result<Bundle, String> {
        if let Some((path, _)) = self.drafts().next().filter(|_| !self.needs_folder()) {
            return Err(format!("nothing was exported, because {} has changes that are not saved", file_name(path)));
        }
        let refusal =
            |problem: &Problem| format!("nothing was exported, because of {}: {}", problem.place, problem.message);
        let first_error = |problems: &[Problem]| problems.iter().find(|it| it.severity == Severity::Error).map(refusal);
        if let Some(refusal) = first_error(self.library.problems()) {
            return Err(refusal);
        }
        let mut behaviours = Vec::new();
        for (path, _) in self.library.files(FileKind::Behaviour) {
            behaviours
                .push(Behaviour::load_from(&self.project, path).map_err(|it| first_error(&it).unwrap_or_default())?);
        }
        let arenas: Vec<Arena> =
            self.library.files(FileKind::Arena).filter_map(|(path, _)| self.library.arena(path)).cloned().collect();
        behaviours.extend(arenas.iter().flat_map(|arena| arena.behaviours()).cloned());
        export(&behaviours, &levels(&arenas, files), files)
    }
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
