//! Saves, however they are made, reach the running game.

use std::fs;
use std::io::Write;

use crate::support::*;
use tropism::NoticeKind;
use tropism_editor::documents::FileKind;
use tropism_editor::workbench::{Command, Workbench};

fn running_yard() -> (Folder, Workbench) {
    let folder = Folder::yard();
    let mut bench = folder.open("");
    settle(&mut bench);
    assert_eq!(speed(&mut bench), 60.0);
    (folder, bench)
}

fn has_errors(bench: &Workbench) -> bool {
    bench.documents.library().error_count() > 0
}

#[test]
fn a_behaviour_its_parent_and_the_arena_each_reload_without_a_restart() {
    let (folder, mut bench) = running_yard();
    let fox = why(&bench).id;

    folder.edit(PARENT, r#""speed": 60"#, r#""speed": 90"#);
    await_reload(&mut bench);
    assert_eq!(speed(&mut bench), 90.0);
    assert_eq!(bench.session.log.latest().unwrap().text, "Reloaded animal.ron");

    folder.edit(CHILD, r#""keenness": 3"#, r#""keenness": 3, "speed": 120"#);
    await_reload(&mut bench);
    assert_eq!(speed(&mut bench), 120.0);

    folder.edit(ARENA, "at: (1800, 400)", "at: [(1800, 400), (1800, 900)]");
    await_reload(&mut bench);
    step(&mut bench, 1);
    assert_eq!(all(&bench, "hen").len(), 2);
    assert_eq!((why(&bench).id, game(&bench).tick()), (fox, 7));
}

#[test]
fn saves_by_rename_load_each_time() {
    let (folder, mut bench) = running_yard();
    for (old, new) in [(60, 70), (70, 80)] {
        let text = folder.edited(PARENT, &format!(r#""speed": {old}"#), &format!(r#""speed": {new}"#));
        folder.write("behaviours/.animal.ron.tmp", text);
        fs::rename(folder.path("behaviours/.animal.ron.tmp"), folder.path(PARENT)).unwrap();
        await_reload(&mut bench);
        assert_eq!(speed(&mut bench), new as f32);
    }
}

#[test]
fn a_save_by_delete_and_create_loads_and_the_last_good_text_runs_meanwhile() {
    for path in [PARENT, CHILD, ARENA] {
        let (folder, mut bench) = running_yard();
        let text = folder.edited(path, "\n)", "\n// saved\n)");
        folder.delete(path);
        poll_until(&mut bench, has_errors);
        assert_eq!(speed(&mut bench), 60.0, "{path}");

        folder.write(path, text);
        await_reload(&mut bench);
        assert_eq!((has_errors(&bench), speed(&mut bench)), (false, 60.0), "{path}");
    }
}

#[test]
fn a_slow_save_by_truncate_and_write_loads_and_the_last_good_text_runs_meanwhile() {
    let (folder, mut bench) = running_yard();
    let text = folder.edited(PARENT, r#""speed": 60"#, r#""speed": 95"#);
    let (head, tail) = text.split_at(text.len() / 2);
    let mut file = fs::File::create(folder.path(PARENT)).unwrap();
    for (so_far, next) in [("", head), (head, tail)] {
        poll_until(&mut bench, |bench| bench.documents.library().text(PARENT) == Some(so_far));
        assert_eq!(speed(&mut bench), 60.0);
        file.write_all(next.as_bytes()).unwrap();
    }
    await_reload(&mut bench);
    assert_eq!((has_errors(&bench), speed(&mut bench)), (false, 95.0));
}

#[test]
fn the_last_of_many_quick_saves_is_the_one_that_runs() {
    let (folder, mut bench) = running_yard();
    for new in 61..=99 {
        folder.edit(PARENT, &format!(r#""speed": {}"#, new - 1), &format!(r#""speed": {new}"#));
        bench.poll_files();
    }
    poll_until(&mut bench, |bench| why(bench).params.contains(&("speed".to_owned(), 99.0)));
}

#[test]
fn a_folder_that_is_replaced_whole_is_still_watched() {
    let (folder, mut bench) = running_yard();
    folder.write("checkout/animal.ron", folder.edited(PARENT, r#""speed": 60"#, r#""speed": 70"#));
    fs::copy(folder.path(CHILD), folder.path("checkout/fox.ron")).unwrap();
    fs::remove_dir_all(folder.path("behaviours")).unwrap();
    fs::rename(folder.path("checkout"), folder.path("behaviours")).unwrap();
    await_reload(&mut bench);
    settle(&mut bench);

    folder.edit(PARENT, r#""speed": 70"#, r#""speed": 80"#);
    await_reload(&mut bench);
    assert_eq!(speed(&mut bench), 80.0);
}

#[test]
fn edits_in_mid_chase_are_one_swap_that_keeps_ramps_timers_and_targets() {
    let (folder, mut bench) = running_yard();
    step(&mut bench, 130);
    let kept = |bench: &Workbench| {
        let (why, prey) = (why(bench), &why(bench).senses[0]);
        (why.values[0].value.clone(), why.actions[0].cooldown, prey.held[0].value.clone(), prey.chosen_at)
    };
    let before = kept(&bench);
    assert!(before.0.number().unwrap() > 0.2 && before.1 > 25.0 && before.3 == Some(0), "{before:?}");
    assert_eq!(state(&bench), "chase");

    folder.edit(CHILD, r#""keenness": 3"#, r#""keenness": 4"#);
    folder.edit(PARENT, r#""speed": 60"#, r#""speed": 80"#);
    await_reload(&mut bench);
    assert_eq!(bench.session.log.reloads(), 1);
    assert_eq!(why(&bench).params, [("speed".to_owned(), 80.0), ("keenness".to_owned(), 4.0)]);
    assert_eq!((kept(&bench), state(&bench)), (before.clone(), "chase"));

    folder.edit(CHILD, "params:", r#"states: { "chase": Remove }, params:"#);
    await_reload(&mut bench);
    assert_eq!((kept(&bench), state(&bench)), (before, "rest"));
    step(&mut bench, 1);
    let notices = bench.session.log.notices();
    assert!(
        notices.iter().any(|it| it.kind == NoticeKind::StateRemoved && it.subject.contains("chase")),
        "{notices:?}"
    );
}

#[test]
fn a_broken_file_leaves_the_last_good_version_running_and_names_its_line() {
    let (folder, mut bench) = running_yard();
    folder.edit(PARENT, r#"speed: "speed""#, r#"speed: "sped * 2""#);
    poll_until(&mut bench, has_errors);
    let [problem] = bench.documents.library().problems() else { panic!("{:?}", bench.documents.library().problems()) };
    assert_eq!((&*problem.place.file, problem.place.line), (PARENT, 20));
    assert!(problem.hint.as_ref().unwrap().contains("speed"));
    assert_eq!(speed(&mut bench), 60.0);

    bench.apply(Command::Restart(5));
    assert_eq!(speed(&mut bench), 60.0, "a restart runs the last good version too");

    folder.edit(PARENT, "sped", "speed");
    await_reload(&mut bench);
    assert_eq!((has_errors(&bench), speed(&mut bench)), (false, 120.0));
}

#[test]
fn one_broken_file_does_not_hold_up_edits_to_another() {
    let (folder, mut bench) = running_yard();
    folder.edit(ARENA, "bounds:", "bounds");
    poll_until(&mut bench, has_errors);
    folder.edit(PARENT, r#""speed": 60"#, r#""speed": 75"#);
    await_reload(&mut bench);
    assert_eq!((has_errors(&bench), speed(&mut bench)), (true, 75.0));
}

#[test]
fn new_and_deleted_files_are_listed_and_editors_litter_is_not() {
    let (folder, mut bench) = running_yard();
    for litter in ["behaviours/fox.ron~", "behaviours/.#fox.ron", "behaviours/.fox.ron.swp"] {
        folder.write(litter, "Behaviour(");
    }
    folder.write("behaviours/wild/wolf.ron", r#"Behaviour(extends: "../animal.ron")"#);
    poll_until(&mut bench, |bench| listed(bench, FileKind::Behaviour).len() > 2);
    assert_eq!(listed(&bench, FileKind::Behaviour), [PARENT, CHILD, "behaviours/wild/wolf.ron"]);

    folder.delete("behaviours/wild/wolf.ron");
    poll_until(&mut bench, |bench| listed(bench, FileKind::Behaviour) == [PARENT, CHILD]);
    assert_eq!((has_errors(&bench), bench.session.log.reloads()), (false, 0));
}

#[test]
fn a_missing_parent_is_picked_up_when_it_is_written() {
    let (folder, mut bench) = running_yard();
    folder.edit(CHILD, "animal.ron", "shared/beast.ron");
    poll_until(&mut bench, has_errors);
    folder.write("behaviours/shared/beast.ron", folder.edited(PARENT, r#""speed": 60"#, r#""speed": 40"#));
    await_reload(&mut bench);
    assert_eq!(speed(&mut bench), 40.0);
}

#[test]
fn a_renamed_arena_leaves_no_error_behind_once_it_is_opened() {
    let (folder, mut bench) = running_yard();
    fs::rename(folder.path(ARENA), folder.path("arenas/field.ron")).unwrap();
    poll_until(&mut bench, has_errors);
    bench.apply(Command::Open("arenas/field.ron".to_owned()));
    assert_eq!((listed(&bench, FileKind::Arena), has_errors(&bench)), (vec!["arenas/field.ron"], false));
}

#[test]
fn a_file_saved_by_notepad_reloads() {
    let (folder, mut bench) = running_yard();
    let text = format!("\u{feff}{}", folder.edited(PARENT, r#""speed": 60"#, r#""speed": 85"#).replace('\n', "\r\n"));
    folder.write(PARENT, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    await_reload(&mut bench);
    assert_eq!(speed(&mut bench), 85.0);
}

#[test]
fn edits_at_one_tick_stay_under_the_timelines_cap() {
    use tropism_editor::documents::Edit;
    use tropism_editor::session::{Cap, TimeCommand};
    let folder = Folder::yard();
    let mut bench = folder.open("");
    bench.apply(Command::Time(TimeCommand::SetCap(Cap { bytes: 100_000, ..Cap::default() })));
    step(&mut bench, 5);
    for value in 70..90 {
        bench.apply(Command::Edit(Edit::SetParam { file: PARENT.into(), name: "speed".into(), value: value as f32 }));
    }
    assert!(bench.session.timeline().unwrap().byte_len() < 120_000);
    assert_eq!((speed(&mut bench), game(&bench).tick()), (89.0, 7));
    bench.apply(Command::Time(TimeCommand::Seek(5)));
    assert_eq!(speed(&mut bench), 89.0);
}

#[test]
fn a_map_that_is_saved_reloads_and_a_broken_one_leaves_the_last_good_one_running() {
    let (folder, map) = (Folder::empty(), |row: &str| format!("type octile\nheight 2\nwidth 3\nmap\n...\n{row}\n"));
    folder.write("art/cave.map", map("..@"));
    let project = tropism_editor::documents::project_beside(&folder.path("art/cave.map")).unwrap();
    let mut bench = Workbench::open(Some(&project)).unwrap();
    let is_solid = |bench: &Workbench| game(bench).world().ground().is_solid([0.5, 1.5], tropism::level::Blocks::ALL);
    settle(&mut bench);
    assert!(!is_solid(&bench));
    folder.write("art/cave.map", map("@@@"));
    await_reload(&mut bench);
    assert!(is_solid(&bench) && all(&bench, "walker").iter().all(|body| body.position()[1] < 1.0));
    folder.write("art/cave.map", map("."));
    poll_until(&mut bench, has_errors);
    assert!(is_solid(&bench) && bench.documents.library().problems()[0].message.contains("cave.map"));
}
