//! Time, selection and muting.

use crate::support::*;
use tropism_editor::session::SeriesKind;
use tropism_editor::workbench::{Command, Workbench};

#[test]
fn stepping_back_and_forward_again_gives_the_same_game() {
    let mut bench = Workbench::open_embedded();
    step(&mut bench, 58);
    let earlier = game(&bench).hash();
    step(&mut bench, 5);
    let later = (game(&bench).hash(), bench.session.focus.history().clone());
    (0..5).for_each(|_| bench.apply(Command::StepBack));
    assert_eq!((game(&bench).tick(), game(&bench).hash()), (58, earlier));
    step(&mut bench, 5);
    assert_eq!((game(&bench).hash(), bench.session.focus.history().clone()), later);
}

#[test]
fn a_seed_gives_the_same_game_whoever_is_watched() {
    let mut bench = Workbench::open_embedded();
    let mut hash_with = |seed, command: Command| {
        bench.apply(Command::Restart(seed));
        bench.apply(command);
        step(&mut bench, 40);
        game(&bench).hash()
    };
    let first = hash_with(7, Command::SelectNextBot);
    assert_eq!(hash_with(7, Command::Select(None)), first);
    assert_ne!(hash_with(8, Command::Select(None)), first);
}

#[test]
fn what_is_shown_is_what_the_bot_then_does() {
    let mut bench = Folder::yard().open("");
    for _ in 0..40 {
        let (id, shown) = (why(&bench).id, why(&bench).velocity);
        step(&mut bench, 1);
        assert_eq!(game(&bench).world().intent(id).unwrap().velocity(), shown);
    }
}

#[test]
fn the_history_has_weights_the_ramp_and_the_moments_of_decision() {
    let mut bench = Folder::yard().open("");
    step(&mut bench, 120);
    let history = bench.session.focus.history();
    let last = |kind, name: &str| {
        let series = history.series.iter().find(|series| series.kind == kind && series.name == name).unwrap();
        series.points.back().unwrap().1
    };
    assert!((last(SeriesKind::Value, "hunger") - 0.2).abs() < 0.01);
    assert!((last(SeriesKind::StateWeight, "chase") - 3.2).abs() < 0.01);
    let decisions = history.moments.iter().filter(|moment| moment.decided).count();
    assert!((4..=5).contains(&decisions), "{decisions} decisions in two seconds");
}

#[test]
fn mute_and_solo_act_on_one_bot_and_outlast_a_reload() {
    let folder = Folder::yard();
    let mut bench = folder.open("");
    let other = all(&bench, "fox")[1].id();
    let heads = |bench: &Workbench| why(bench).steering.result.map(f32::round);
    assert_eq!(heads(&bench), [1.0, 1.0]);

    bench.apply(Command::ToggleMute("drift".to_owned()));
    assert_eq!(heads(&bench), [1.0, 0.0]);
    assert!(bench.session.explain(other).unwrap().steering.terms.iter().all(|term| !term.is_muted));

    bench.apply(Command::ToggleSolo("drift".to_owned()));
    folder.edit(PARENT, "(0, 1)", "(0, -2)");
    await_reload(&mut bench);
    assert_eq!((heads(&bench), bench.session.is_solo("drift")), ([0.0, -2.0], true));

    bench.apply(Command::ToggleSolo("drift".to_owned()));
    assert_eq!(heads(&bench), [1.0, -2.0]);
}

#[test]
fn the_selection_passes_to_the_bot_that_respawns() {
    let folder = Folder::yard();
    folder.edit(ARENA, r#""fox": ("#, r#""fox": (lasts: 0.2, "#);
    folder.edit(ARENA, "at: [(200, 400), (200, 1000)]", "at: (200, 400), respawn: 0.1");
    let mut bench = folder.open("");
    let first = why(&bench).id;
    step(&mut bench, 25);
    assert_eq!(selected(&bench).kind(), "fox");
    assert_ne!(why(&bench).id, first);
}
