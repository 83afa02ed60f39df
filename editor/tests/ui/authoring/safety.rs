//! Nothing is lost.

use std::fs;

use super::*;
use crate::support::*;
use tropism_editor::documents::Trouble;

fn type_over(bench: &mut Workbench, path: &str, old: &str, new: &str) {
    let text = bench.documents.text(path).unwrap().replace(old, new);
    file(bench, FileCommand::Type { path: path.to_owned(), text });
}

fn trouble<'a>(bench: &'a Workbench, path: &str) -> Option<&'a Trouble> {
    bench.documents.draft(path)?.trouble.as_ref()
}

#[test]
fn a_drag_acts_at_once_is_written_on_release_and_is_one_step() {
    let folder = Folder::yard();
    let (mut bench, before) = (folder.open(""), read(&folder, CHILD));
    for value in [70.0, 80.0] {
        bench.apply(Command::Drag(param(CHILD, "speed", value)));
        assert_eq!((speed(&mut bench), read(&folder, CHILD)), (value, before.clone()));
    }
    bench.apply(Command::Release);
    assert_eq!(read(&folder, CHILD), before.replace("3 }", "3, \"speed\": 80 }"));
    file(&mut bench, FileCommand::Undo);
    assert_eq!((speed(&mut bench), read(&folder, CHILD), bench.documents.undo().next_undo()), (60.0, before, None));
    file(&mut bench, FileCommand::Redo);
    bench.apply(Command::Drag(param(CHILD, "speed", 10.0)));
    bench.apply(Command::CancelDrag);
    assert_eq!(speed(&mut bench), 80.0);
}

#[test]
fn a_change_on_disk_under_typed_text_waits_for_a_choice() {
    let folder = Folder::yard();
    let mut bench = folder.open("");
    type_over(&mut bench, PARENT, ": 60", ": 61");
    folder.edit(PARENT, ": 60", ": 62");
    file(&mut bench, FileCommand::SaveAll);
    assert!(matches!(trouble(&bench, PARENT), Some(Trouble::Conflict(Some(_)))));
    assert!(read(&folder, PARENT).contains(": 62"));
    file(&mut bench, FileCommand::KeepMine(PARENT.to_owned()));
    assert!(read(&folder, PARENT).contains(": 61") && bench.documents.draft(PARENT).is_none());
    file(&mut bench, FileCommand::Undo);
    assert!(read(&folder, PARENT).contains(": 62"));
}

#[test]
fn undo_keeps_what_was_changed_elsewhere() {
    let folder = Folder::yard();
    let mut bench = folder.open("");
    let expected = folder.edited(PARENT, "cooldown: 30", "cooldown: 5");
    bench.apply(Command::Edit(param(PARENT, "speed", 99.0)));
    folder.edit(PARENT, "cooldown: 30", "cooldown: 5");
    file(&mut bench, FileCommand::Undo);
    assert_eq!(read(&folder, PARENT), expected);
    file(&mut bench, FileCommand::Redo);
    folder.edit(PARENT, "99", "199");
    file(&mut bench, FileCommand::Undo);
    assert!(read(&folder, PARENT).contains("199") && said(&bench).contains("changed elsewhere"));
}

#[test]
fn a_read_only_file_keeps_the_edit_until_it_can_be_written() {
    let folder = Folder::yard();
    let writable = fs::metadata(folder.path(PARENT)).unwrap().permissions();
    let mut locked = writable.clone();
    locked.set_readonly(true);
    fs::set_permissions(folder.path(PARENT), locked).unwrap();
    let mut bench = folder.open("");
    bench.apply(Command::Edit(param(PARENT, "speed", 99.0)));
    assert!(matches!(trouble(&bench, PARENT), Some(Trouble::CannotWrite(why)) if why.contains("read-only")));
    assert!(speed(&mut bench) == 99.0 && !read(&folder, PARENT).contains("99"));
    fs::set_permissions(folder.path(PARENT), writable).unwrap();
    file(&mut bench, FileCommand::SaveAll);
    assert!(read(&folder, PARENT).contains("99") && bench.documents.draft(PARENT).is_none());
}

#[cfg(unix)]
#[test]
fn a_write_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::yard();
    fs::rename(folder.path(PARENT), folder.path("real.txt")).unwrap();
    symlink(folder.path("real.txt"), folder.path(PARENT)).unwrap();
    fs::set_permissions(folder.path("real.txt"), fs::Permissions::from_mode(0o660)).unwrap();
    folder.open("").apply(Command::Edit(param(PARENT, "speed", 99.0)));
    assert!(folder.path(PARENT).is_symlink() && read(&folder, "real.txt").contains("99"));
    assert_eq!(fs::metadata(folder.path("real.txt")).unwrap().permissions().mode() & 0o777, 0o660);
}

#[test]
fn typed_text_survives_a_crash_until_it_is_saved() {
    let (folder, home) = (Folder::yard(), Folder::empty());
    let reopen = || {
        let mut bench = folder.open("");
        bench.keep_drafts_in(&home.path(""));
        bench
    };
    let mut bench = reopen();
    type_over(&mut bench, PARENT, ": 60", ": 61");
    settle(&mut bench);
    drop(bench);
    let mut bench = reopen();
    assert!(said(&bench).contains("Recovered") && speed(&mut bench) == 61.0);
    file(&mut bench, FileCommand::SaveAll);
    folder.edit(PARENT, ": 61", ": 62");
    assert_eq!(reopen().documents.drafts().count(), 0);
}

#[test]
fn the_built_in_samples_can_be_tweaked_and_saved_as_a_project() {
    let (mut bench, folder, path) = (Workbench::open_embedded(), Folder::empty(), "behaviours/survival/tactician.ron");
    bench.apply(Command::Edit(param(path, "caution", 2.75)));
    assert!(bench.documents.needs_folder());
    bench.documents.save_as_project(&folder.path("mine")).unwrap();
    assert!(read(&folder, &format!("mine/{path}")).contains("2.75"));
    assert!(bench.documents.save_as_project(&folder.path("mine")).unwrap_err().contains("there already"));
}
