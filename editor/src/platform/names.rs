//! Which files and folders count, going by their names.

use std::path::Path;

const SKIPPED_FOLDERS: [&str; 2] = ["target", "node_modules"];

pub(crate) fn is_skipped_folder(name: &str) -> bool {
    name.starts_with('.') || SKIPPED_FOLDERS.contains(&name)
}

/// Whether it is a RON file, and not a text editor's backup, lock or swap file.
pub(crate) fn is_source(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
        && !name.starts_with(['.', '#', '~'])
}

/// For what is stored, since the standard hasher may change between releases.
pub(crate) fn stable_hash(text: &str) -> u64 {
    use std::hash::Hasher;
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish()
}
