//! `tropism check`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::json;
use tropism::{Behaviour, Disk, Files, Problem, Problems, Severity};
use tropism_sandbox::Arena;
use tropism_text::{Report, SourceFile, closest, quoted};
use walkdir::WalkDir;

use super::output::{self, Failure, counted, text_of};
use crate::workbench::{FileKind, is_skipped_folder, is_source, lab};

#[derive(clap::Args)]
pub struct Check {
    /// Behaviours, arenas, checks, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Default)]
pub(super) struct Findings {
    files: BTreeSet<String>,
    pub problems: Vec<Problem>,
    /// Those that load, and those that the arenas run.
    pub behaviours: Vec<Behaviour>,
    pub arenas: Vec<Arena>,
}

impl Check {
    pub fn execute(self) -> Result<(), Failure> {
        let findings = Findings::of(&self.paths);
        let problems: Problems = findings.problems.into_iter().collect();
        let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
        let warnings = problems.len() - errors;
        let printed = if self.json {
            let problems: Vec<_> = problems.iter().map(as_json).collect();
            let (ok, files) = (errors == 0, findings.files);
            output::print_json(
                &json!({ "ok": ok, "files": files, "errors": errors, "warnings": warnings, "problems": problems }),
            )
        } else {
            let [files, errors, warnings] = [(findings.files.len(), "file"), (errors, "error"), (warnings, "warning")]
                .map(|(count, noun)| counted(count as u64, noun));
            output::print(match problems.is_empty() {
                true => format!("Checked {files}: no problems"),
                false => format!("{problems}\n\nChecked {files}: {errors}, {warnings}"),
            })
        };
        // The verdict stands even if nobody read to the end.
        if errors > 0 { Err(Failure::Reported) } else { printed }
    }
}

impl Findings {
    pub fn of(paths: &[PathBuf]) -> Self {
        let mut findings = Self::default();
        for path in paths {
            if path.is_dir() {
                findings.check_folder(path);
            } else {
                let path = text_of(path);
                findings.check_file(&path, kind_of(&path).unwrap_or(FileKind::Behaviour));
            }
        }
        findings
    }

    /// The checks among these files and in these folders, each once, and what stood in the way.
    pub fn checks_in(paths: &[PathBuf]) -> (Vec<String>, Vec<Problem>) {
        let (mut findings, mut checks) = (Self::default(), Vec::new());
        for path in paths {
            let found = if path.is_dir() { findings.search(path) } else { vec![(text_of(path), FileKind::Check)] };
            if found.iter().all(|(_, kind)| *kind != FileKind::Check) {
                let message = "this folder has no checks, which are `.ron` files that start with `Check(`";
                findings.problems.push(Problem::in_file(&path.to_string_lossy(), message));
            }
            let new = found
                .into_iter()
                .filter(|(path, kind)| *kind == FileKind::Check && findings.files.insert(path.clone()));
            checks.extend(new.map(|(path, _)| path));
        }
        (checks, findings.problems)
    }

    fn check_folder(&mut self, folder: &Path) {
        let found = self.search(folder);
        if found.is_empty() {
            let message = "this folder has no behaviours or arenas, which are files that end in `.ron`";
            self.problems.push(Problem::in_file(&folder.to_string_lossy(), message));
        }
        found.into_iter().for_each(|(path, kind)| self.check_file(&path, kind));
    }

    fn search(&mut self, folder: &Path) -> Vec<(String, FileKind)> {
        let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
        // Links can lead to one folder by more ways than could ever be walked.
        let mut is_new = |folder: &Path| folder.canonicalize().ok().is_none_or(|real| seen.insert(real));
        let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(|entry| {
            let is_skipped = entry.depth() > 0 && is_skipped_folder(&entry.file_name().to_string_lossy());
            !entry.file_type().is_dir() || (!is_skipped && is_new(entry.path()))
        });
        for entry in entries {
            match entry {
                Ok(entry) if !entry.file_type().is_dir() && is_source(entry.path()) => {
                    let path = text_of(entry.path());
                    match kind_of(&path) {
                        Ok(kind) => found.push((path, kind)),
                        Err(root) => output::say(format_args!("note: skipped {path}, which holds a {}", quoted(&root))),
                    }
                }
                Ok(_) => {}
                Err(error) => {
                    // A link back to an enclosing folder has no I/O error, and hides nothing.
                    let path = error.path().unwrap_or(folder);
                    if let Some(cause) = error.io_error().filter(|_| path.is_dir() || is_source(path)) {
                        self.problems.push(Problem::in_file(&text_of(path), format!("this cannot be read: {cause}")));
                    }
                }
            }
        }
        found
    }

    fn check_file(&mut self, path: &str, kind: FileKind) {
        if self.files.insert(path.to_owned()) {
            let (Ok(problems) | Err(problems)) = match kind {
                FileKind::Arena => Arena::load(&Disk, path).map(|arena| {
                    self.behaviours.extend_from_slice(arena.behaviours());
                    self.arenas.push(arena.clone());
                    arena.warnings()
                }),
                FileKind::Check => lab::Check::load(&Disk, path).and_then(|check| {
                    check.moment().map(|moment| check.ready(Some(moment.into()))).transpose()?;
                    Ok(check.warnings.clone())
                }),
                FileKind::Behaviour => Behaviour::load(path).map(|behaviour| {
                    self.behaviours.push(behaviour.clone());
                    behaviour.warnings().clone()
                }),
            };
            self.problems.extend(problems);
        }
    }
}

/// The error is the first word of a RON file that is some other program's.
fn kind_of(path: &str) -> Result<FileKind, String> {
    let text = Disk.read(path).unwrap_or_default();
    if let Some(kind) = FileKind::declared_by(&text).or(FileKind::suggested_by(path)) {
        return Ok(kind);
    }
    let root = tropism_text::parse(&SourceFile::new(path, text), &Report::default());
    let word = root.as_ref().map_or("", |root| root.name());
    match closest(word, ["Arena", "Behaviour", "Check"]) {
        Some("Check") => Ok(FileKind::Check),
        Some("Arena") => Ok(FileKind::Arena),
        None if !word.is_empty() => Err(word.to_owned()),
        _ => Ok(FileKind::Behaviour),
    }
}

fn as_json(problem: &Problem) -> serde_json::Value {
    json!({
        "severity": if problem.severity == Severity::Error { "error" } else { "warning" },
        "file": problem.place.file,
        "line": problem.place.line,
        "column": problem.place.column,
        "message": problem.message,
        "hint": problem.hint,
        "excerpt": problem.excerpt,
    })
}
