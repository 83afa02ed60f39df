//! Reads scenes from JSON, and shows their mistakes as those of behaviours are shown.

use std::collections::BTreeMap;
use std::fmt;
use std::io;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde_json::Value as Json;
use tropism::Problem;
use tropism_text::{Report, SourceFile, Span, decode_text, did_you_mean, quoted};

use super::output::Failure;
use super::scene::Scene;
use crate::platform::{JsonFormat, reading};

const MAX_BYTES: u64 = 64 << 20;

/// Rust's words in serde's messages, and a designer's.
const REWORDINGS: [(&str, &str); 8] = [
    ("expected a JSON number", "expected a whole number"),
    ("expected f64", "expected a number"),
    ("expected a sequence", "expected a list"),
    ("invalid type:", "wrong type: found"),
    ("floating point", "the number"),
    ("EOF while parsing", "the text ends in the middle of"),
    ("missing field", "this needs the key"),
    ("duplicate field", "duplicate key"),
];

/// Where a scene is written.
pub struct ScenePlace(Span);

/// Something that is well-formed JSON, but makes no sense for the behaviour.
pub struct Mistake {
    /// The key to point at.
    key: String,
    message: String,
    /// Whose key it is. Several entities have the same keys, so none of them is pointed at.
    entity: Option<u64>,
}

impl Mistake {
    pub fn at(key: &str, message: impl Into<String>) -> Self {
        Self { key: key.to_owned(), message: message.into(), entity: None }
    }

    pub fn of(self, entity: u64) -> Self {
        Self { entity: Some(entity), ..self }
    }
}

impl ScenePlace {
    pub fn mistake(&self, mistake: &Mistake) -> Failure {
        let (key, message) = match mistake.entity {
            Some(id) => ("\"entities\"".to_owned(), format!("entity {id}: {}", mistake.message)),
            None => (Json::from(mistake.key.as_str()).to_string(), mistake.message.clone()),
        };
        let Some(offset) = self.0.text().find(&key) else { return self.failure(message) };
        let start = self.0.bytes().start + offset;
        failure(&Span::new(self.0.file(), start..start + key.len()), message, String::new())
    }

    pub fn failure(&self, message: String) -> Failure {
        let start = self.0.bytes().start;
        failure(&Span::new(self.0.file(), start..start + 1), message, String::new())
    }
}

fn failure(span: &Span, message: String, hint: String) -> Failure {
    let report = Report::default();
    report.error(span, message, hint);
    report.into_problems().into()
}

/// `-` is standard input.
pub fn read(path: &Path) -> Result<impl Iterator<Item = (Scene, ScenePlace)> + use<>, Failure> {
    let is_stdin = path == Path::new("-");
    let name = if is_stdin { "<stdin>".into() } else { path.to_string_lossy() };
    let bytes = if is_stdin { reading::read_all(io::stdin(), MAX_BYTES) } else { reading::read(path, MAX_BYTES) };
    let text = bytes.and_then(|bytes| decode_text(&bytes)).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => of_file(&name, "this file cannot be read: it does not exist".to_owned()),
        _ => of_file(&name, format!("this file cannot be read: {error}")),
    })?;
    parse_scenes(&name, text)
}

fn of_file(name: &str, message: String) -> Failure {
    Failure::Problems([Problem::in_file(name, message)].into_iter().collect())
}

/// `name` is what messages call the text. Mistakes in any scene come before the first scene. Each is then parsed
/// again, so that only one is in memory at a time.
pub fn parse_scenes(name: &str, text: String) -> Result<impl Iterator<Item = (Scene, ScenePlace)> + use<>, Failure> {
    let file = SourceFile::new(name, text);
    let first = scene_at(&file, 0)?.ok_or_else(|| of_file(name, "there is no scene here".to_owned()))?;
    let mut end = first.1.0.bytes().end;
    let mut checked = end;
    while let Some((_, place)) = scene_at(&file, checked)? {
        checked = place.0.bytes().end;
    }
    let rest = move || scene_at(&file, end).ok().flatten().inspect(|(_, place)| end = place.0.bytes().end);
    Ok([first].into_iter().chain(std::iter::from_fn(rest)))
}

fn scene_at(file: &Arc<SourceFile>, from: usize) -> Result<Option<(Scene, ScenePlace)>, Failure> {
    let rest = file.text()[from..].trim_start();
    let start = file.text().len() - rest.len();
    let refuse = |message, hint: &str| failure(&Span::new(file, start..start + 1), message, hint.to_owned());
    if !rest.is_empty() && !rest.starts_with('{') {
        let hint = "write one JSON object, or one on each line, with no list round them and nothing between them";
        return Err(refuse("a scene starts with `{`".to_owned(), hint));
    }
    let mut stream = serde_json::Deserializer::from_str(rest).into_iter::<Scene>();
    let scene = stream.next().transpose().map_err(|error| match JsonFormat::newer(rest.as_bytes()) {
        Some(newer) => refuse(format!("this scene {newer}"), "update Tropism to open it"),
        None => malformed(file, start, &error),
    })?;
    Ok(scene.map(|scene| (scene, ScenePlace(Span::new(file, start..start + stream.byte_offset())))))
}

fn malformed(file: &Arc<SourceFile>, start: usize, error: &serde_json::Error) -> Failure {
    let earlier_lines = file.text()[start..].split_inclusive('\n').take(error.line().saturating_sub(1));
    let end = start + earlier_lines.map(str::len).sum::<usize>() + error.column();
    let full = error.to_string();
    let message = full.rsplit_once(" at line ").map_or(&*full, |(message, _)| message);
    if let Some((key, known)) = message.strip_prefix("unknown field `").and_then(|rest| rest.rsplit_once("`, expected"))
    {
        let hint = did_you_mean(key, known.split('`').skip(1).step_by(2));
        let span = Span::new(file, end.saturating_sub(key.len() + 2)..end);
        return failure(&span, format!("there is no key called {} here", quoted(key)), hint);
    }
    let message = REWORDINGS.iter().fold(message.to_owned(), |message, (theirs, ours)| message.replace(theirs, ours));
    let hint =
        if error.is_syntax() { "scenes are strict JSON: double quotes, no comments, no trailing commas" } else { "" };
    failure(&Span::new(file, end.saturating_sub(1)..end), message, hint.to_owned())
}

/// Some programs write every number with a point, so `7.0` will do.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "serde_json::Number", bound = "T: TryFrom<u64>")]
pub struct Whole<T>(pub T);

impl<T: TryFrom<u64>> TryFrom<serde_json::Number> for Whole<T> {
    type Error = String;

    fn try_from(number: serde_json::Number) -> Result<Self, String> {
        // Beyond this, reading it may already have rounded it.
        let is_exact = |float: &f64| float.fract() == 0.0 && (0.0..9e15).contains(float);
        let whole = number.as_u64().or(number.as_f64().filter(is_exact).map(|float| float as u64));
        let most = u64::MAX >> (64 - 8 * size_of::<T>());
        let mistake = || format!("expected a whole number from 0 to {most}, but found {number}");
        whole.and_then(|whole| T::try_from(whole).ok()).map(Self).ok_or_else(mistake)
    }
}

/// A number that an `f32` can hold.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
pub struct Finite(pub f32);

impl TryFrom<f64> for Finite {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        if (number as f32).is_finite() { Ok(Self(number as f32)) } else { Err(format!("{number:e} is too large")) }
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "Vec<Finite>")]
pub struct Point(pub [f32; 2]);

impl TryFrom<Vec<Finite>> for Point {
    type Error = String;

    fn try_from(numbers: Vec<Finite>) -> Result<Self, String> {
        match numbers[..] {
            [x, y] => Ok(Self([x.0, y.0])),
            _ => Err(format!("expected two numbers, as in [10, 20], but found {}", numbers.len())),
        }
    }
}

/// An object in which no key is repeated. A plain map would silently keep the last.
#[derive(Default)]
pub struct Entries(pub Vec<(String, Json)>);

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Entries {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("names and values, like {\"speed\": 120}")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self, A::Error> {
        let mut entries = BTreeMap::new();
        while let Some(name) = map.next_key::<String>()? {
            if entries.contains_key(&name) {
                return Err(de::Error::custom(format!("duplicate key {}", quoted(&name))));
            }
            entries.insert(name, map.next_value()?);
        }
        // A map for each of a million entities would take ten times the room.
        let mut list = Vec::with_capacity(entries.len());
        list.extend(entries);
        Ok(Self(list))
    }
}
