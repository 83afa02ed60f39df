//! Changing the past.

use crate::support::*;
use crate::timeline::{ask, bands, eventful_run, hash_at, timeline};
use tropism_editor::documents::Edit;
use tropism_editor::session::{Change, TimeCommand, WhatIf};
use tropism_editor::workbench::{Command, Workbench};

pub fn what_if(bench: &Workbench) -> &WhatIf {
    timeline(bench).what_if().expect("a what-if is open")
}

pub fn set(bench: &mut Workbench, name: &str, value: f32) {
    bench.change(Change::Param { behaviour: CHILD.to_owned(), name: name.to_owned(), value: Some(value) });
    bench.finish_work();
}

#[test]
fn with_no_change_the_two_futures_are_the_same_to_the_bit() {
    let (mut bench, hashes) = eventful_run(&Folder::yard());
    ask(&mut bench, TimeCommand::Seek(30));
    ask(&mut bench, TimeCommand::Resimulate);
    assert_eq!((what_if(&bench).ticks(), what_if(&bench).difference()), (30..700, None));
    assert!(what_if(&bench).ghosts().values().all(|ghost| ghost.old == ghost.new && ghost.old.at(690).is_some()));
    assert!(timeline(&bench).lives().iter().all(|(&id, life)| what_if(&bench).old_life(id) == Some(life)));
    assert_eq!(hash_at(&mut bench, 700), hashes[700]);
}

#[test]
fn a_param_changes_the_future_but_not_the_past_or_what_the_player_did() {
    let (mut bench, hashes) = eventful_run(&Folder::yard());
    let (fox, farmer) = (why(&bench).id, game(&bench).player().unwrap().position());
    ask(&mut bench, TimeCommand::Seek(100));
    set(&mut bench, "keenness", 5.0);
    assert_eq!(what_if(&bench).difference(), None);
    set(&mut bench, "keenness", -9.0);
    assert_eq!(what_if(&bench).changes(), ["set keenness to -9"]);

    let difference = what_if(&bench).difference().unwrap().clone();
    assert!(difference.is_decision && difference.text.ends_with("is in rest instead of chase"), "{difference:?}");
    assert_eq!(bands(&bench, difference.bot), [(0, "chase"), (difference.tick, "rest")]);
    let ghost = &what_if(&bench).ghosts()[&fox];
    assert!(ghost.old.at(100) == ghost.new.at(100) && ghost.old.at(400) != ghost.new.at(400));
    assert_eq!(hash_at(&mut bench, difference.tick), hashes[difference.tick as usize]);
    assert_ne!(hash_at(&mut bench, difference.tick + 1), hashes[difference.tick as usize + 1]);
    hash_at(&mut bench, 700);
    assert_eq!(game(&bench).player().unwrap().position(), farmer);
}

#[test]
fn ghosts_and_differences_are_right_whether_or_not_the_crowd_is_too_large_to_keep_positions_of() {
    for others in [0, 200] {
        let folder = Folder::yard();
        folder.write("behaviours/ant.ron", "Behaviour(motion: Still())");
        folder.edit(ARENA, "kinds: {", r#"kinds: { "ant": (radius: 1, behaviour: "../behaviours/ant.ron"),"#);
        folder.edit(ARENA, "    },\n    player", &format!(r#""ants": (kind: "ant", count: {others}) }}, player"#));
        let mut bench = folder.open("");
        step(&mut bench, 48);
        let (fox, was) = (why(&bench).id, selected(&bench).position());
        step(&mut bench, 12);
        ask(&mut bench, TimeCommand::Seek(9));
        let start = selected(&bench).position();
        set(&mut bench, "speed", 5.0);
        let moved = what_if(&bench).difference().unwrap().clone();
        assert_eq!((moved.tick, moved.bot, moved.is_decision), (9, fox, false));
        set(&mut bench, "keenness", -9.0);
        let decided = what_if(&bench).difference().unwrap().clone();
        assert_eq!((decided.tick, decided.is_decision), (bands(&bench, decided.bot)[1].0, true));

        ask(&mut bench, TimeCommand::Seek(48));
        let (ghost, is) = (&what_if(&bench).ghosts()[&fox], selected(&bench).position());
        assert_eq!([ghost.old.at(9), ghost.old.at(48), ghost.new.at(48)], [start, was, is].map(Some));
        assert_ne!(was, is);
    }
}

#[test]
fn the_future_is_worked_out_a_slice_at_a_time() {
    let mut bench = Folder::yard().open("");
    step(&mut bench, 50);
    ask(&mut bench, TimeCommand::Seek(10));
    bench.apply(Command::ToggleMute("drift".to_owned()));
    assert!(bench.work(std::time::Instant::now()));
    assert_eq!((timeline(&bench).ticks().end, what_if(&bench).is_finished()), (11, false));
}

#[test]
fn keeping_a_saved_edit_gives_the_game_that_it_would_have_made_at_the_time() {
    let run = |edit_in_the_past: bool| {
        let folder = Folder::yard();
        let mut bench = folder.open("");
        step(&mut bench, if edit_in_the_past { 90 } else { 40 });
        ask(&mut bench, TimeCommand::Seek(40));
        folder.edit(PARENT, "\"speed\": 60", "\"speed\": 25");
        await_reload(&mut bench);
        bench.finish_work();
        assert_eq!(timeline(&bench).what_if().is_some(), edit_in_the_past);
        ask(&mut bench, TimeCommand::KeepWhatIf);
        step(&mut bench, 80);
        assert_eq!(speed(&mut bench), 25.0);
        (game(&bench).hash(), timeline(&bench).ticks())
    };
    assert_eq!(run(true), run(false));
}

#[test]
fn dropping_brings_back_the_old_future_and_the_file() {
    let folder = Folder::yard();
    let (mut bench, hashes) = eventful_run(&folder);
    let text = folder.edited(PARENT, "speed", "speed");
    ask(&mut bench, TimeCommand::Seek(100));
    bench.apply(Command::Edit(Edit::SetParam { file: PARENT.into(), name: "speed".into(), value: 10.0 }));
    bench.finish_work();
    // The save that was made at tick 200 does not undo this one.
    hash_at(&mut bench, 250);
    assert_eq!(speed(&mut bench), 10.0);

    bench.apply(Command::DropWhatIf);
    settle(&mut bench);
    assert!(timeline(&bench).what_if().is_none());
    assert_eq!(folder.edited(PARENT, "speed", "speed"), text);
    assert_eq!((game(&bench).hash(), hash_at(&mut bench, 700)), (hashes[252], hashes[700]));
}

#[test]
fn dropping_leaves_alone_a_file_that_has_been_worked_on_since() {
    let folder = Folder::yard();
    let mut bench = folder.open("");
    step(&mut bench, 20);
    ask(&mut bench, TimeCommand::Seek(10));
    folder.edit(PARENT, "\"speed\": 60", "\"speed\": 10");
    await_reload(&mut bench);
    folder.edit(PARENT, "\"speed\": 10", "\"speed\": half written");
    bench.apply(Command::DropWhatIf);
    assert!(std::fs::read_to_string(folder.path(PARENT)).unwrap().contains("half written"));
}

#[test]
fn dropping_never_undoes_what_another_program_saved() {
    for is_edited_here_too in [false, true] {
        let folder = Folder::yard();
        let mut bench = folder.open("");
        step(&mut bench, 20);
        ask(&mut bench, TimeCommand::Seek(10));
        let (hash, theirs) = (hash_at(&mut bench, 15), folder.edited(PARENT, "\"speed\": 60", "\"speed\": 10"));
        ask(&mut bench, TimeCommand::Seek(10));
        folder.write(PARENT, &theirs);
        await_reload(&mut bench);
        if is_edited_here_too {
            bench.apply(Command::Edit(Edit::SetParam { file: PARENT.into(), name: "speed".into(), value: 33.0 }));
        }
        bench.apply(Command::DropWhatIf);
        settle(&mut bench);
        assert_eq!(std::fs::read_to_string(folder.path(PARENT)).unwrap(), theirs);
        assert!(timeline(&bench).what_if().is_none() && game(&bench).tick() == 10);
        assert_eq!(hash_at(&mut bench, 15), hash);
        step(&mut bench, 10);
        assert_eq!(speed(&mut bench), 10.0);
    }
}
