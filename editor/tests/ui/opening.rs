//! What opens for each kind of path.

use crate::support::*;
use tropism_editor::documents::FileKind;
use tropism_editor::workbench::{Command, Workbench};

#[test]
fn with_no_path_the_tactician_is_running_in_survival() {
    for bench in [Workbench::open(None).unwrap(), Workbench::open_embedded()] {
        assert_eq!(bench.documents.library().problems(), []);
        assert_eq!((game(&bench).arena().name(), selected(&bench).kind()), ("survival", "tactician"));
        assert!(!bench.session.transport.is_paused());
    }
}

#[test]
fn a_behaviour_opens_in_an_arena_that_uses_it_with_one_of_its_bots_selected() {
    let mut bench = Workbench::open_embedded();
    bench.apply(Command::Open("behaviours/mass/coward.ron".to_owned()));
    assert_eq!(game(&bench).arena().name(), "mass");
    assert_eq!(bench.session.focus.behaviour(game(&bench)).unwrap().name(), "coward");

    assert_eq!(Folder::yard().open(PARENT).documents.arena_path(), Some(ARENA));
}

#[test]
fn a_behaviour_with_no_arena_gets_a_stage_with_whatever_it_senses() {
    let folder = Folder::yard();
    folder.delete(ARENA);
    let mut bench = folder.open(CHILD);
    let count = |bench: &Workbench, tag| game(bench).bodies().filter(|body| body.tags().any(|it| it == tag)).count();
    assert_eq!((count(&bench, "hen"), speed(&mut bench)), (3, 60.0));

    folder.edit(PARENT, r#"tag: "hen""#, r#"tag: "goose""#);
    await_reload(&mut bench);
    step(&mut bench, 1);
    assert_eq!((count(&bench, "hen"), count(&bench, "goose")), (0, 3));
    assert!(listed(&bench, FileKind::Arena).is_empty());
}

#[test]
fn an_arena_that_opens_broken_starts_once_it_is_mended() {
    let folder = Folder::yard();
    folder.edit(CHILD, "params", "parms");
    let mut bench = folder.open(ARENA);
    assert!(bench.session.scene().is_none());
    assert_eq!(bench.documents.library().problems()[0].place.line, 3);

    folder.edit(CHILD, "parms", "params");
    poll_until(&mut bench, |bench| bench.session.scene().is_some());
    assert_eq!(speed(&mut bench), 60.0);
}

#[test]
fn an_empty_folder_opens_the_first_file_that_is_saved_in_it() {
    let folder = Folder::empty();
    let mut bench = folder.open("");
    settle(&mut bench);
    folder.write("idler.ron", r#"Behaviour(steering: { "roam": Wander() }, motion: Heading(speed: 30))"#);
    poll_until(&mut bench, |bench| bench.session.scene().is_some());
    assert_eq!(speed(&mut bench), 30.0);
}

#[test]
fn a_wrong_path_or_id_is_named() {
    let folder = Folder::yard();
    folder.write("notes.txt", "Buy hens");
    for (path, cause) in [("arenas/yrad.ron", "no file or folder"), ("notes.txt", "not an arena or a behaviour")] {
        let error = Workbench::open(Some(&folder.path(path))).err().unwrap();
        assert!(error.contains(cause) && error.contains(path), "{error}");
    }
    let error = folder.open("").run_to(3, Some(99)).unwrap_err();
    assert!(error.contains("nothing has the id 99") && error.contains("fox #"), "{error}");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_so_and_points_to_the_subcommands() {
    let mut tropism = std::process::Command::new(env!("CARGO_BIN_EXE_tropism"));
    let output = tropism.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET").output();
    let output = output.unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        !output.status.success() && message.contains("no display") && message.contains("tropism check"),
        "{message}"
    );
}

#[test]
fn the_search_for_files_skips_what_git_ignores_and_says_if_it_stops_short() {
    let folder = Folder::yard();
    folder.write(".gitignore", "/[Ll]ibrary/\n");
    folder.write("Library/cached.ron", "Behaviour(broken");
    (0..20_001).for_each(|number| std::fs::create_dir(folder.path(&format!("Library/{number}"))).unwrap());
    let bench = folder.open("");
    assert!(
        bench.session.scene().is_some()
            && bench.documents.library().problems().is_empty()
            && bench.session.log.warnings().is_empty()
    );
    folder.delete(".gitignore");
    assert!(folder.open(ARENA).session.log.warnings()[0].contains("stopped at 20000 folders"));
}
