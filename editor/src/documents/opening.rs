//! From the path that a person gave to a project, and the file to show first.

use std::path::{Path, PathBuf};

use tropism::Files;
use tropism_text::normalise_path;

use super::FileKind;
use super::project::{Project, SAMPLE_FOLDERS};
use crate::platform::disk::{self, Disk};

const FIRST_SAMPLE: &str = "samples/arenas/survival.ron";
/// How far above a file the root of its project is looked for.
const MAX_CLIMB: usize = 4;

pub(crate) struct Opening {
    pub project: Project,
    pub file: Option<String>,
}

impl Opening {
    /// The samples on disk, if the working folder or the program is in a checkout, so that editing them
    /// reloads. Where it was built does not count: for an installed program, that is cargo's cache.
    pub fn samples() -> Self {
        let starts = [std::env::current_dir(), std::env::current_exe()];
        let mut folders = starts.iter().flatten().flat_map(|start| start.ancestors());
        match folders.find(|root| root.join(FIRST_SAMPLE).is_file()) {
            Some(root) => Self {
                project: Project::on_disk(root.to_owned(), &SAMPLE_FOLDERS),
                file: Some(FIRST_SAMPLE.to_owned()),
            },
            None => Self::embedded(),
        }
    }

    pub fn embedded() -> Self {
        Self { project: Project::embedded(), file: Some(FIRST_SAMPLE.to_owned()) }
    }

    pub fn at(given: &Path) -> Result<Self, String> {
        let cannot_open = |error: std::io::Error| match error.kind() {
            std::io::ErrorKind::NotFound => format!("there is no file or folder called {}", given.display()),
            _ => format!("cannot open {}: {error}", given.display()),
        };
        let is_folder = disk::is_folder(given).map_err(cannot_open)?;
        let absolute = disk::absolute(given).map_err(cannot_open)?;
        let path = PathBuf::from(normalise_path(&absolute.to_string_lossy()));
        if is_folder {
            return Ok(Self::folder(path));
        }
        if tropism_maps::is_map(&path.to_string_lossy()) && path.extension().is_some_and(|ending| ending != "json") {
            return Err(format!(
                "{0} is a map; make a project for it with `tropism new DIR --level MAP`",
                given.display()
            ));
        }
        let text = Disk.read(&path.to_string_lossy()).map_err(cannot_open)?;
        if FileKind::declared_by(&text).is_none() && !crate::platform::is_source(&path) {
            return Err(format!("{} is not an arena or a behaviour: those are .ron files", given.display()));
        }
        Ok(Self::file(&path))
    }

    /// A folder of behaviours alone opens the project around it, where their arenas are.
    fn folder(folder: PathBuf) -> Self {
        let project = Project::on_disk(folder.clone(), &[""]);
        let files = project.scan().files;
        let kind = |path: &String| project.read(path).ok().and_then(|text| FileKind::declared_by(&text));
        let has_arena = files.iter().any(|path| kind(path) == Some(FileKind::Arena));
        match files.iter().find(|path| !has_arena && kind(path) == Some(FileKind::Behaviour)) {
            Some(behaviour) if root_above(&folder).is_some() => Self::file(&folder.join(behaviour)),
            _ => Self { project, file: None },
        }
    }

    fn file(path: &Path) -> Self {
        let folder = path.parent().unwrap_or(path);
        let root = root_above(folder).unwrap_or(folder);
        let file = normalise_path(&path.strip_prefix(root).unwrap_or(path).to_string_lossy());
        Self { project: Project::on_disk(root.to_owned(), &[""]), file: Some(file) }
    }
}

/// The nearest folder that holds `behaviours`, or failing that `arenas`.
pub(crate) fn root_above(folder: &Path) -> Option<&Path> {
    let holding =
        |name| folder.ancestors().take(MAX_CLIMB).find(|root| disk::is_folder(&root.join(name)).unwrap_or(false));
    ["behaviours", "behaviors", "arenas"].into_iter().find_map(holding)
}
