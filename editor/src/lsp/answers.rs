//! Each question about a file, put to the analysis and answered in the protocol's terms.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value as Json, json};
use tropism::Severity;
use tropism_documents::navigation::mention_at;
use tropism_documents::{self as documents, Index, Mention, Reading, Role, Space, Symbol};
use tropism_text::{LIBRARY, Span};

use super::places::Lines;
use super::wire::Refusal;
use super::workspace::Workspace;
use crate::debugger::LiveReader;
use crate::documents::{FileKind, Rewrite, file_name, syntax};
use crate::lab::new_analysis;
use crate::platform::saving;

/// One of Tropism's files, and the place in it that is asked about.
pub struct Asked<'a> {
    pub workspace: &'a Workspace,
    pub file: &'a Reading,
    pub lines: Lines<'a>,
    pub at: usize,
    /// Where copies of the library's parts go, so that they can be opened.
    pub home: Option<&'a Path>,
    pub live: Option<&'a LiveReader>,
}

/// Backticks mark code, and all else stays text.
fn markdown(text: &str) -> String {
    let escape = |it: char| it.is_ascii_punctuation().then_some('\\').into_iter().chain([it]);
    let pieces = Vec::from_iter(text.split('`'));
    let piece = |(index, piece): (usize, &&str)| match index % 2 == 1 && index + 1 < pieces.len() && !piece.is_empty() {
        true => format!("`{}`", piece.replace(['\r', '\n'], " ")),
        false => piece.chars().flat_map(escape).collect(),
    };
    pieces.iter().enumerate().map(piece).collect()
}

fn marked_up(text: &str) -> Json {
    json!({ "kind": "markdown", "value": markdown(text) })
}

impl Asked<'_> {
    fn index(&self) -> &Index {
        self.workspace.analysis.index()
    }

    pub fn text(&self) -> &str {
        self.file.tree.file().text()
    }

    fn mention(&self) -> Option<&Mention> {
        mention_at(self.file, self.at)
    }

    pub fn completions(&self) -> Json {
        let arena = self.workspace.analysis.arena_for(self.file.path());
        let found = documents::completions(self.index(), arena.as_deref(), self.file.path(), self.text(), self.at);
        let range = self.lines.range(found.word);
        let item = |(place, choice): (usize, &documents::Choice)| {
            let kind = match choice.kind.as_str() {
                "function" | "source" | "curve" | "field" | "layer" => 3,
                "setting" | "attribute" | "detail" => 10,
                "keyword" | "" => 14,
                "state" | "tag" | "kind" | "event" | "action" | "part" => 20,
                "param" | "global" | "built in" => 21,
                _ if choice.name.starts_with(char::is_uppercase) => 7,
                _ => 6,
            };
            let is_named =
                self.text()[self.at..].trim_start_matches(tropism_text::formula::continues_name).starts_with(':');
            let text = format!("{}{}", choice.name, if choice.kind == "setting" && !is_named { ": " } else { "" });
            json!({
                "label": choice.name,
                "kind": kind,
                "detail": choice.kind,
                "documentation": marked_up(&choice.doc),
                "sortText": format!("{place:05}"),
                "textEdit": { "range": range, "newText": text },
            })
        };
        found.choices.iter().enumerate().map(item).collect()
    }

    pub fn hover(&self) -> Option<Json> {
        let found = documents::describe(self.index(), self.file, self.at)?;
        let fence = "`".repeat(3 + found.code.matches('`').count());
        let notes = Vec::from_iter(found.notes.iter().map(|note| markdown(note))).join("\n\n");
        let value = format!("{fence}ron\n{}\n{fence}\n\n{notes}", found.code);
        Some(json!({ "contents": { "kind": "markdown", "value": value }, "range": self.lines.range(found.bytes) }))
    }

    pub fn signature(&self) -> Option<Json> {
        let found = documents::signature(self.index(), self.file, self.at)?;
        let (mut label, mut inputs) = (format!("{}(", found.name), Vec::new());
        for (input, doc) in &found.inputs {
            label.push_str(if inputs.is_empty() { "" } else { ", " });
            let start = label.encode_utf16().count();
            label.push_str(input);
            inputs.push(json!({ "label": [start, label.encode_utf16().count()], "documentation": marked_up(doc) }));
        }
        let active = found.active.unwrap_or(inputs.len());
        let signature = json!({ "label": label + ")", "documentation": marked_up(&found.doc), "parameters": inputs });
        Some(json!({ "signatures": [signature], "activeSignature": 0, "activeParameter": active }))
    }

    fn locations<'s>(&self, spans: impl Iterator<Item = &'s Span>) -> Json {
        let mut files = BTreeMap::new();
        let location = |span: &'s Span| {
            let (path, text) = (span.file().path(), span.file().text());
            let (uri, lines) = files.entry(path).or_insert_with(|| (self.uri_of(path, text), Lines::new(text)));
            Some(json!({ "uri": uri.as_ref()?, "range": lines.range(span.bytes()) }))
        };
        spans.filter_map(location).collect()
    }

    fn uri_of(&self, path: &str, text: &str) -> Option<String> {
        let Some(part) = path.strip_prefix(LIBRARY) else { return Some(self.workspace.uri_of(path)) };
        let copy = std::path::absolute(self.home?.join("library").join(format!("{part}.ron"))).ok()?;
        saving::replace_all([(&*copy, saving::Kind::Source, text.as_bytes())].into_iter()).ok()?;
        Some(self.workspace.uri_of(&tropism_text::normalise_path(&copy.to_string_lossy())))
    }

    pub fn definitions(&self) -> Json {
        self.locations(self.index().definitions(self.file, self.at).iter())
    }

    pub fn references(&self, wants_declarations: bool) -> Option<Json> {
        let all = self.index().references(self.mention()?);
        let is_wanted = |it: &&&Mention| wants_declarations || it.role != Role::Declares && !it.is_input();
        Some(self.locations(
            all.iter().filter(is_wanted).filter(|it| !it.span.file().path().starts_with(LIBRARY)).map(|it| &it.span),
        ))
    }

    pub fn name_to_rename(&self) -> Result<Json, Refusal> {
        let Some(mention) = self.mention() else { return Ok(Json::Null) };
        self.index().renaming(mention, &mention.name).map_err(Refusal::failed)?;
        let last_word = mention.name.rsplit('.').next().unwrap_or_default();
        Ok(self.lines.range(mention.span.bytes().end.saturating_sub(last_word.len())..mention.span.bytes().end))
    }

    pub fn rename(&self, to: &str) -> Result<Json, Refusal> {
        let (workspace, project) = (self.workspace, self.workspace.project_of(self.file.path()));
        let mention = self.mention().ok_or_else(|| Refusal::failed("there is no name here".to_owned()))?;
        let mut rewrite = Rewrite::new(&workspace.buffers, &project);
        self.index().renaming(mention, to).and_then(|edit| rewrite.apply(&edit)).map_err(Refusal::failed)?;
        self.check_harmless(&rewrite, &project)?;
        let edits = |(path, text): (String, String)| {
            (
                workspace.uri_of(&path),
                Json::from(Lines::new(workspace.analysis.text(&path).unwrap_or_default()).edits(&text)),
            )
        };
        Ok(json!({ "changes": Json::Object(rewrite.texts().into_iter().map(edits).collect()) }))
    }

    /// A name may also be written where no rename can follow it, such as in a map.
    fn check_harmless(&self, rewrite: &Rewrite<'_>, project: &[String]) -> Result<(), Refusal> {
        let (before, mut after) = (&self.workspace.analysis, new_analysis());
        let changed = rewrite.texts();
        let is_touched = |path: &&String| before.file(path).is_some_and(|file| changed.keys().any(|it| file.reads(it)));
        after.refresh(
            rewrite,
            &Vec::from_iter(project.iter().filter(is_touched).map(|it| (it.as_str(), before.kind_of(it)))),
        );
        let was_there =
            |file: &str, line| before.problems().iter().any(|it| it.place.file == file && it.place.line == line);
        match after
            .problems()
            .iter()
            .find(|it| it.severity == Severity::Error && !was_there(&it.place.file, it.place.line))
        {
            Some(new) => Err(Refusal::failed(format!(
                "that would break line {} of {}: {}",
                new.place.line,
                file_name(&new.place.file),
                new.message
            ))),
            None => Ok(()),
        }
    }

    pub fn outline(&self) -> Json {
        documents::outline(self.file).iter().map(|it| self.symbol(it)).collect()
    }

    fn symbol(&self, symbol: &Symbol) -> Json {
        let kind = match symbol.space {
            None => 3,
            Some(Space::State | Space::Kind | Space::Part | Space::Track) => 5,
            Some(Space::Term) => 6,
            Some(Space::Attribute) => 7,
            Some(Space::Function | Space::Curve | Space::Field | Space::Layer) => 12,
            Some(Space::Param | Space::Global) => 14,
            Some(Space::Action | Space::Order | Space::Effect) => 24,
            Some(_) => 13,
        };
        json!({
            // Clients refuse a blank name.
            "name": if symbol.name.trim().is_empty() { "\"\"" } else { &symbol.name },
            "detail": symbol.detail,
            "kind": kind,
            "range": self.lines.range(symbol.bytes.clone()),
            "selectionRange": self.lines.range(symbol.name_bytes.clone()),
            "children": Json::from_iter(symbol.inner.iter().map(|it| self.symbol(it))),
        })
    }

    /// For the lines from the place that is asked about to the byte `end`.
    pub fn live_values(&self, end: usize) -> Json {
        let Some((bot, values)) = self.live.and_then(|live| live.values(Path::new(self.file.path()), self.text()))
        else {
            return json!([]);
        };
        let root = self.file.tree.root.span.place().line;
        let hint = |(line, label): (u32, &str)| {
            let at = Some(self.lines.line(line.checked_sub(1)?).end).filter(|at| (self.at..=end).contains(at))?;
            Some(json!({ "position": self.lines.position(at), "label": label, "paddingLeft": true }))
        };
        let others = values.iter().filter(|(line, _)| **line != root).map(|(line, value)| (*line, value.as_str()));
        [(root, bot)].into_iter().chain(others).filter_map(hint).collect()
    }

    /// The paths of the checks that read the file.
    pub fn checks(&self) -> Json {
        let checks = self.workspace.analysis.files(FileKind::Check);
        checks.filter(|(_, check)| check.reads(self.file.path())).map(|(path, _)| path).collect()
    }

    pub fn layout(&self) -> Option<Json> {
        Some(self.lines.edits(&syntax::laid_out(self.file.path(), self.text()).ok()?).into())
    }
}
