//! The analysis' problems as diagnostics, and the edits that mend some.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use serde_json::{Value as Json, json};
use tropism::{Problem, Severity};
use tropism_text::{LIBRARY, closest, formula, suggested_by};

use super::places::Lines;
use super::wire;
use super::workspace::Workspace;
use crate::documents::syntax::{Splice, with_line_ends_of};

/// What the client was last told of each address.
#[derive(Default)]
pub struct Published(BTreeMap<String, Vec<Json>>);

impl Published {
    pub fn update(&mut self, workspace: &Workspace) -> io::Result<()> {
        let mut by_path: BTreeMap<&str, Vec<&Problem>> = BTreeMap::new();
        for problem in workspace.analysis.problems().iter().filter(|it| !it.place.file.starts_with(LIBRARY)) {
            by_path.entry(&problem.place.file).or_default().push(problem);
        }
        let in_file = |(path, problems): (&str, Vec<&Problem>)| {
            let text = workspace.analysis.text(path).unwrap_or_default();
            let lines = Lines::new(text);
            (workspace.uri_of(path), problems.into_iter().map(|it| diagnostic(it, text, &lines)).collect())
        };
        let new: BTreeMap<String, Vec<Json>> = by_path.into_iter().map(in_file).collect();
        let mended = self.0.keys().filter(|uri| !new.contains_key(*uri)).map(|uri| (uri, &[][..]));
        for (uri, all) in mended
            .chain(new.iter().filter(|(uri, all)| self.0.get(*uri) != Some(all)).map(|(uri, all)| (uri, &all[..])))
        {
            wire::notify("textDocument/publishDiagnostics", json!({ "uri": uri, "diagnostics": all }))?;
        }
        self.0 = new;
        Ok(())
    }

    /// A client may drop what it knew of a file when that is opened or closed.
    pub fn doubt(&mut self, uri: &str) {
        self.0.get_mut(uri).into_iter().for_each(Vec::clear);
    }
}

fn bytes_of(problem: &Problem, text: &str, lines: &Lines<'_>) -> Range<usize> {
    let (line, first) =
        (lines.line(problem.place.line.saturating_sub(1)), problem.place.column.saturating_sub(1) as usize);
    let byte =
        |column: usize| text[line.clone()].char_indices().nth(column).map_or(line.end, |(at, _)| line.start + at);
    byte(first)..byte(first + problem.marked.len())
}

fn diagnostic(problem: &Problem, text: &str, lines: &Lines<'_>) -> Json {
    json!({
        "range": lines.range(bytes_of(problem, text, lines)),
        "severity": if problem.severity == Severity::Error { 1 } else { 2 },
        "source": "tropism",
        "message": tropism_text::with_hint(&problem.message, problem.hint.as_deref().unwrap_or_default()),
    })
}

/// For the problems that touch these bytes.
pub fn fixes(workspace: &Workspace, path: &str, text: &str, asked: Range<usize>) -> Vec<Json> {
    let (lines, mut fixes) = (Lines::new(text), Vec::new());
    for problem in workspace.analysis.problems().iter().filter(|it| it.place.file == path) {
        let bytes = bytes_of(problem, text, &lines);
        if bytes.end < asked.start || asked.end < bytes.start {
            continue;
        }
        let mut offer = |title: String, splice: Splice, is_preferred: bool| {
            fixes.push(json!({
                "title": title,
                "kind": "quickfix",
                "isPreferred": is_preferred,
                "diagnostics": [diagnostic(problem, text, &lines)],
                "edit": { "changes": { workspace.uri_of(path): [lines.edit(splice)] } },
            }));
        };
        let meant = problem.hint.as_deref().and_then(suggested_by);
        if let Some((meant, slip)) = meant.and_then(|meant| Some((meant, slip_for(meant, text, bytes.clone())?))) {
            offer(format!("Change to `{meant}`"), Splice::new(slip, meant), true);
        }
        if problem.severity == Severity::Warning {
            let line = lines.line(problem.place.line.saturating_sub(1));
            let indent = &text[line.start..line.end - text[line.clone()].trim_start().len()];
            // A comment cannot go inside a formula that runs over several lines.
            let is_in_text = |it: tropism_text::Token| {
                it.kind != tropism_text::TokenKind::Space && it.bytes.start < line.start && line.start < it.bytes.end
            };
            if !tropism_text::tokens(text).any(is_in_text) {
                let comment = with_line_ends_of(text, &format!("{indent}// Meant.\n"));
                offer("Mark as meant".to_owned(), Splice::new(line.start..line.start, comment), false);
            }
        }
    }
    fixes
}

/// The marked name, or the one word of it that is nearly right.
fn slip_for(meant: &str, text: &str, marked: Range<usize>) -> Option<Range<usize>> {
    let written = &text[marked.clone()];
    let words = written.split(|it| !formula::continues_name(it));
    let slip = [written.trim_matches(['"', '\''])]
        .into_iter()
        .chain(words)
        .find(|it| *it != meant && closest(it, [meant]).is_some())?;
    let start = marked.start + written.find(slip)?;
    Some(start..start + slip.len())
}
