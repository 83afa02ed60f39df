//! `tropism check`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::json;
use tropism::{Behaviour, Disk, Files, Problem, Problems, Severity};
use tropism_documents::Index;
use tropism_sandbox::Arena;
use tropism_text::{Tree, quoted};
use walkdir::WalkDir;

use super::output::{self, Failure, counted, text_of};
use crate::documents::{FileKind, Project, root_above};
use crate::lab::{self, new_analysis};
use crate::platform::{is_skipped_folder, is_source};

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
        let (mut findings, mut found) = (Self::default(), Vec::new());
        for path in paths {
            let there = match path.is_dir() {
                true => findings.search(path),
                false => vec![(text_of(path), kind_of(&text_of(path)).unwrap_or(FileKind::Behaviour))],
            };
            if there.is_empty() {
                let message = "this folder has no behaviours or arenas, which are files that end in `.ron`";
                findings.problems.push(Problem::in_file(&path.to_string_lossy(), message));
            }
            found.extend(there.into_iter().filter(|(path, _)| findings.files.insert(path.clone())));
        }
        let mut analysis = new_analysis();
        analysis.refresh(&Disk, &Vec::from_iter(found.iter().map(|(path, kind)| (path.as_str(), Some(*kind)))));
        let around = projects_around(analysis.in_doubt());
        let asked = found.iter().map(|(path, _)| path.as_str());
        findings.problems.extend(analysis.problems_of(asked.clone(), &|path| Some((&around, full_path(path)))));
        for (path, file) in asked.filter_map(|path| Some((path, analysis.file(path)?))) {
            findings
                .behaviours
                .extend(file.arena().into_iter().flat_map(Arena::behaviours).chain(file.behaviour()).cloned());
            findings.arenas.extend(file.arena().cloned());
            let opened = lab::Check::in_library(&analysis, path)
                .and_then(|check| Some(check.ready(Some(check.moment()?.into()))));
            findings.problems.extend(opened.and_then(Result::err).into_iter().flatten());
        }
        findings
    }

    /// These files and those in these folders, and what stood in the way.
    pub fn sources_in(paths: &[PathBuf]) -> (BTreeSet<String>, Vec<Problem>) {
        let mut findings = Self::default();
        for path in paths {
            let found = if path.is_dir() { findings.search(path) } else { vec![(text_of(path), FileKind::Behaviour)] };
            findings.files.extend(found.into_iter().map(|(path, _)| path));
        }
        (findings.files, findings.problems)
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
}

fn full_path(path: &str) -> String {
    text_of(&std::path::absolute(path).unwrap_or_else(|_| path.into()))
}

/// The names in the projects that these files belong to, where a child may use what its parent leaves idle.
fn projects_around<'a>(files: impl Iterator<Item = &'a str>) -> Index {
    let folders = files.filter_map(|path| Some(Path::new(&full_path(path)).parent()?.to_owned()));
    let roots: BTreeSet<PathBuf> = folders.map(|folder| root_above(&folder).unwrap_or(&folder).to_owned()).collect();
    let in_root = |root: PathBuf| {
        Project::on_disk(root.clone(), &[""]).scan().files.into_iter().map(move |file| text_of(&root.join(file)))
    };
    let paths: Vec<String> = roots.into_iter().flat_map(in_root).collect();
    Index::new(&Disk, paths.iter().filter_map(|path| Some((path.as_str(), kind_of(path).ok()?))), &Index::default())
}

/// The error is the first word of a RON file that is some other program's.
fn kind_of(path: &str) -> Result<FileKind, String> {
    let text = Disk.read(path).unwrap_or_default();
    if let Some(kind) = FileKind::declared_by(&text).or(FileKind::suggested_by(path)) {
        return Ok(kind);
    }
    let root = Tree::of(path, &text).root;
    FileKind::meant_by(&root)
        .or(root.name().is_empty().then_some(FileKind::Behaviour))
        .ok_or_else(|| root.name().to_owned())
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
