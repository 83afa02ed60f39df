//! What the editor in a browser makes of a link, and of files that are dropped on it.

use tropism_editor::workbench::{Command, SharedMoment, Workbench, make_project_of};

use crate::support::*;
use crate::window::Window;

#[test]
fn a_shared_moment_is_reached_from_its_files_alone_unless_they_were_changed() {
    let mut sender = Workbench::open_embedded();
    sender.apply(Command::Open("samples/arenas/dungeon.ron".to_owned()));
    sender.apply(Command::Restart(u64::MAX));
    step(&mut sender, 90);
    sender.apply(Command::SelectNextBot);
    let (moment, files, is_whole) = sender.share_moment().unwrap();
    assert!(is_whole);
    let (json, folder) = (serde_json::to_string(&moment).unwrap(), Folder::empty());
    files.iter().for_each(|(path, text)| folder.write(path, text));
    let visit = |json: &str, verdict: &str| {
        let mut visitor = folder.open("");
        visitor.seek_moment(SharedMoment::read(json).unwrap());
        let mut window = Window::open(visitor);
        window.wait_for(verdict);
        (game(window.bench()).hash(), selected(window.bench()).id())
    };
    assert_eq!(visit(&json, "the moment that was shared"), (game(&sender).hash(), selected(&sender).id()));
    assert_ne!(visit(&json.replace(&u64::MAX.to_string(), "7"), "run differed").0, game(&sender).hash());
}

#[test]
fn dropped_files_become_a_project_only_if_one_can_be_opened() {
    let folder = Folder::empty();
    folder.write("notes.txt", "");
    assert!(make_project_of(&folder.path("")).unwrap_err().contains("no behaviour"));
    folder.write("a tileset.json", "{}");
    folder.write("maps/keep.tmx", include_str!("../../../docs/tutorial/keep.tmx"));
    let bench = Workbench::open(Some(&make_project_of(&folder.path("")).unwrap())).unwrap();
    assert_eq!(all(&bench, "walker").len(), 12);
    folder.edit("arenas/level.ron", "\"walker\", count: 12", "\"walker\", count: 3");
    let bench = Workbench::open(Some(&make_project_of(&folder.path("")).unwrap())).unwrap();
    assert_eq!(all(&bench, "walker").len(), 3);
}
