//! New projects.

use std::path::Path;

use tropism::Files;

use super::saving;
use crate::workbench::Workbench;
use crate::workbench::project::Project;

const STARTER: [(&str, &str); 3] = [
    ("arenas/yard.ron", include_str!("../../../assets/starter/arenas/yard.ron")),
    ("behaviours/fox.ron", include_str!("../../../assets/starter/behaviours/fox.ron")),
    ("behaviours/starving_fox.ron", include_str!("../../../assets/starter/behaviours/starving_fox.ron")),
];

/// Writes a small working project, and returns the paths of its files within `folder`.
pub fn write_starter(folder: &Path) -> Result<Vec<String>, String> {
    write_new_files(folder, &STARTER).map(|()| STARTER.map(|(path, _)| path.to_owned()).into())
}

/// The same with the samples, laid out as in a checkout.
pub fn write_samples(folder: &Path) -> Result<Vec<String>, String> {
    let samples = Project::embedded();
    let paths = samples.scan().files;
    copy(&samples, &paths, folder).map(|()| paths)
}

fn copy(project: &Project, paths: &[String], folder: &Path) -> Result<(), String> {
    let texts: Vec<_> = paths.iter().filter_map(|path| Some((path, project.read(path).ok()?))).collect();
    write_new_files(folder, &texts.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect::<Vec<_>>())
}

/// Writes nothing if any of them is there already.
fn write_new_files(folder: &Path, files: &[(&str, &str)]) -> Result<(), String> {
    if let Some((taken, _)) = files.iter().find(|(path, _)| folder.join(path).symlink_metadata().is_ok()) {
        return Err(format!("{} is there already; choose another folder", folder.join(taken).display()));
    }
    if folder.is_file() {
        return Err(format!("{} is a file, not a folder", folder.display()));
    }
    std::fs::create_dir_all(folder).map_err(|error| format!("cannot make the folder {}: {error}", folder.display()))?;
    files.iter().try_for_each(|(path, text)| saving::save(&folder.join(path), text))
}

impl Workbench {
    /// Writes every file as it stands in the editor into another folder, which takes over what was unsaved.
    pub fn save_as_project(&mut self, folder: &Path) -> Result<(), String> {
        let paths = self.library.paths();
        if let Some(outside) = paths.iter().find(|path| path.starts_with("../") || Path::new(path).has_root()) {
            return Err(format!("{outside} lies outside the project, so it has no place in a copy"));
        }
        copy(&self.project, &paths, folder)?;
        for moment in paths.iter().filter_map(|path| self.library.check(path)?.moment()) {
            let (Some(from), to) = (self.project.locate(moment), folder.join(moment)) else { continue };
            if from.is_file() && !to.exists() && !moment.starts_with("../") {
                let copy =
                    std::fs::create_dir_all(to.parent().unwrap_or(folder)).and_then(|()| std::fs::copy(from, &to));
                copy.map_err(|error| format!("cannot write {}: {error}", to.display()))?;
            }
        }
        self.forget_drafts();
        Ok(())
    }

    /// Gives up all unsaved text, so that it does not come back the next time.
    pub fn forget_drafts(&mut self) {
        self.project.drafts.clear();
        self.update_recovery();
    }
}
