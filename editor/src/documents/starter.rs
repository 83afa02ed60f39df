//! New projects.

use std::path::{Path, PathBuf};

use tropism::Files;
use tropism_maps::Options;
use tropism_text::normalise_path;

use crate::documents::project::built_in_files;
use crate::documents::{Documents, FileKind};
use crate::platform::disk::{self, Disk};
use crate::platform::saving;

const STARTER: [(&str, &str); 3] = [
    ("arenas/yard.ron", include_str!("../../assets/starter/arenas/yard.ron")),
    ("behaviours/fox.ron", include_str!("../../assets/starter/behaviours/fox.ron")),
    ("behaviours/starving_fox.ron", include_str!("../../assets/starter/behaviours/starving_fox.ron")),
];

const FOR_MAP: [(&str, &str); 2] = [
    ("arenas/level.ron", include_str!("../../assets/for_map/level.ron.in")),
    ("behaviours/walker.ron", include_str!("../../assets/for_map/walker.ron.in")),
];

/// Writes a small working project, and returns the paths of its files within `folder`.
pub fn write_starter(folder: &Path) -> Result<Vec<String>, String> {
    write_new_files(folder, &STARTER).map(|()| STARTER.map(|(path, _)| path.to_owned()).into())
}

/// The same with the samples, laid out as in a checkout.
pub fn write_samples(folder: &Path) -> Result<Vec<String>, String> {
    let files = built_in_files();
    write_new_files(folder, &files.iter().map(|(path, bytes)| (path.as_str(), bytes)).collect::<Vec<_>>())?;
    Ok(files.into_keys().collect())
}

/// The same with bots that walk a map, which stays where it is so that saving it there reloads it.
///
/// Unless it `insists`, a map that does not say what is solid is left for the arena to report.
pub fn write_for_map(folder: &Path, map: &Path, solid: &[String], insists: bool) -> Result<Vec<String>, String> {
    let read = |solid| {
        tropism_maps::read(&Disk, &normalise_path(&map.to_string_lossy()), &Options { solid, ..Options::default() })
    };
    let solid: Option<Vec<String>> =
        (!solid.is_empty()).then(|| solid.iter().filter(|it| !it.is_empty()).cloned().collect());
    let as_asked = read(solid.clone());
    let imported = as_asked
        .or_else(|error| if insists { Err(error) } else { read(Some(Vec::new())) })
        .map_err(|it| it.to_string())?;

    let [map, arenas] = [map, &folder.join("arenas")].map(real_path);
    let file = pathdiff::diff_paths(&map, arenas).unwrap_or(map);
    let mut level = format!("file: {:?}", normalise_path(&file.to_string_lossy()));
    match solid.as_deref() {
        None => {}
        Some([only]) => level += &format!(", solid: {only:?}"),
        Some(several) => level += &format!(", solid: {several:?}"),
    }
    let tiles = (imported.bounds.1 - imported.bounds.0).max_element() / imported.tile.min_element();
    let sized = |text: &str| {
        let numbers = [("$radius", 0.35), ("$speed", (tiles / 12.0).max(4.0)), ("$limit", (tiles / 3.0).max(16.0))];
        let written = |share: f32| ((imported.tile.min_element() * share * 100.0).round() / 100.0).to_string();
        numbers
            .into_iter()
            .fold(text.to_owned(), |text, (name, share)| text.replace(name, &written(share)))
            .replace("$level", &level)
    };
    let files = FOR_MAP.map(|(path, text)| (path, sized(text)));
    write_new_files(folder, &files).map(|()| FOR_MAP.map(|(path, _)| path.to_owned()).into())
}

/// The project for a map that was dropped on the window: in a folder beside it, and new unless it is there already.
pub fn project_beside(map: &Path) -> Result<PathBuf, String> {
    let folder = map.with_file_name(format!("{} bots", map.file_stem().unwrap_or_default().to_string_lossy()));
    if !disk::is_file(&folder.join(FOR_MAP[0].0)) {
        write_for_map(&folder, map, &[], false)?;
    }
    Ok(folder)
}

/// With links followed as far as it exists, so that `..` from it leads where it seems to.
fn real_path(path: &Path) -> PathBuf {
    let path = disk::absolute(path).unwrap_or(path.to_owned());
    let real =
        path.ancestors().find_map(|part| Some(disk::canonicalize(part).ok()?.join(path.strip_prefix(part).ok()?)));
    real.map_or(path, |real| real.components().collect())
}

/// Writes nothing if any of them is there already.
fn write_new_files(folder: &Path, files: &[(&str, impl AsRef<[u8]>)]) -> Result<(), String> {
    if let Some((taken, _)) = files.iter().find(|(path, _)| disk::is_taken(&folder.join(path))) {
        return Err(format!("{} is there already; choose another folder", folder.join(taken).display()));
    }
    if disk::is_file(folder) {
        return Err(format!("{} is a file, not a folder", folder.display()));
    }
    disk::create_dir_all(folder).map_err(|error| format!("cannot make the folder {}: {error}", folder.display()))?;
    let paths: Vec<PathBuf> = files.iter().map(|(path, _)| folder.join(path)).collect();
    saving::replace_all(
        paths.iter().zip(files).map(|(path, (_, bytes))| (path.as_path(), saving::Kind::Source, bytes.as_ref())),
    )
    .map_err(|(path, error)| format!("cannot write {}: {error}", path.display()))
}

impl Documents {
    /// Writes every file as it stands in the editor into another folder, which takes over what was unsaved.
    pub fn save_as_project(&mut self, folder: &Path) -> Result<(), String> {
        let paths: Vec<String> = self.library.all().map(|(path, _)| path.to_owned()).collect();
        let maps: Vec<_> =
            self.library.files(FileKind::Arena).filter_map(|(path, _)| self.library.arena(path)?.map()).collect();
        let mut texts: Vec<&str> = paths.iter().map(String::as_str).collect();
        texts.extend(maps.iter().flat_map(|map| &map.sources).map(|source| source.path()));
        let is_outside = |path: &str| path.starts_with("../") || Path::new(path).has_root();
        if let Some(outside) = texts.iter().find(|path| is_outside(path)) {
            return Err(format!("{outside} lies outside the project, so it has no place in a copy"));
        }
        let texts = texts.into_iter().filter_map(|path| Some((path, self.project.read(path).ok()?.into_bytes())));
        let images =
            maps.iter().flat_map(|map| &map.images).map(|image| image.path.as_str()).filter(|path| !is_outside(path));
        let images = images.filter_map(|path| Some((path, self.project.read_bytes(path).ok()?)));
        write_new_files(folder, &texts.chain(images).collect::<Vec<_>>())?;
        for moment in paths.iter().filter_map(|path| self.library.check(path)?.moment()) {
            let (Some(from), to) = (self.project.locate(moment), folder.join(moment)) else { continue };
            if disk::is_file(&from) && !disk::is_taken(&to) && !moment.starts_with("../") {
                let copy = disk::read(from).and_then(|bytes| saving::replace(&to, saving::Kind::Recording, &bytes));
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
