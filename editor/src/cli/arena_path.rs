//! What to say when a subcommand that needs an arena is given something else.

use std::path::Path;

use tropism::{Disk, Files};
use tropism_text::quoted_list;
use walkdir::WalkDir;

use super::output::{Failure, text_of};
use crate::documents::FileKind;
use crate::platform::{is_skipped_folder, is_source};

/// How far into a folder its arenas are looked for.
const MAX_DEPTH: usize = 3;

/// The path as text, unless it is plainly no arena. Other trouble is for the loader to report.
pub fn arena_path(path: &Path) -> Result<String, Failure> {
    let text = text_of(path);
    let (what, hint) = match kind_of(&text) {
        _ if path.is_dir() => ("a folder", choices_in(path)),
        Some(FileKind::Behaviour) => (
            "a behaviour",
            format!(
                "name an arena in which a kind runs it, or watch it with `tropism {}`",
                super::output::argument(text)
            ),
        ),
        Some(FileKind::Check) => ("a check", format!("run it with `tropism test {}`", super::output::argument(text))),
        _ => return Ok(text),
    };
    Err(Failure::Message(format!("{} is {what}, and this command needs an arena; {hint}", path.display())))
}

fn kind_of(path: &str) -> Option<FileKind> {
    FileKind::declared_by(&Disk.read(path).ok()?)
}

fn choices_in(folder: &Path) -> String {
    let entries = WalkDir::new(folder).max_depth(MAX_DEPTH).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|it| it.depth() == 0 || !is_skipped_folder(&it.file_name().to_string_lossy()));
    let sources = entries.flatten().filter(|entry| is_source(entry.path())).map(|entry| text_of(entry.path()));
    let arenas: Vec<String> = sources.filter(|path| kind_of(path) == Some(FileKind::Arena)).collect();
    if arenas.is_empty() {
        "that is a `.ron` file that starts with `Arena(`".to_owned()
    } else {
        format!("choose from {}", quoted_list(arenas.iter().map(String::as_str)))
    }
}
