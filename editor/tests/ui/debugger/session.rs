//! Breakpoints, questions and faults in a workbench, where time can be stopped and rewound.

use super::{DT, meadow};
use crate::support::*;
use tropism::Value;
use tropism_editor::debugger::{DebugCommand, FaultKind, Question, Trigger, Verdict};
use tropism_editor::documents::Edit;
use tropism_editor::session::{MarkerKind, TimeCommand};
use tropism_editor::workbench::{Command, Workbench};

fn add(bench: &mut Workbench, trigger: Trigger, bot: Option<u64>) {
    bench.apply(Command::Debug(DebugCommand::AddBreakpoint { trigger, bot }));
}

/// Plays for this many ticks, and gives the tick at which a breakpoint stopped it, if one did.
fn play(bench: &mut Workbench, ticks: u32) -> Option<u64> {
    if bench.session.transport.is_paused() {
        bench.apply(Command::TogglePause);
    }
    (0..ticks).find_map(|_| {
        bench.advance(DT);
        bench.session.transport.is_paused().then(|| game(bench).tick())
    })
}

fn hits(bench: &Workbench) -> Vec<u64> {
    bench.debugger.breakpoints().flat_map(|it| it.hits()).map(|hit| hit.tick).collect()
}

fn set_fear(bench: &mut Workbench, value: f32) {
    bench.apply(Command::Edit(Edit::SetParam { file: "rabbit.ron".into(), name: "fear".into(), value }));
    bench.finish_work();
}

#[test]
fn a_state_breakpoint_stops_on_the_deciding_step_and_outlives_a_reload_and_a_restart() {
    let folder = meadow();
    let mut bench = folder.open("meadow.ron");
    add(&mut bench, Trigger::Enters("flee".into()), None);
    assert_eq!(play(&mut bench, 30), None);
    set_fear(&mut bench, 2.0);
    let first = play(&mut bench, 200).expect("it flees");
    assert_eq!((state(&bench), why(&bench).decision.as_ref().unwrap().entered_at), ("flee", Some(first)));
    assert!(play(&mut bench, 200).is_some_and(|second| second > first));

    bench.apply(Command::Restart(game(&bench).seed()));
    bench.finish_work();
    assert_eq!(hits(&bench), [0; 0]);
    assert_eq!(play(&mut bench, 200), Some(first));
    bench.apply(Command::Debug(DebugCommand::ToggleBreakpoint(0)));
    assert_eq!(play(&mut bench, 100), None);
}

#[test]
fn an_action_breakpoint_for_one_bot_selects_that_bot() {
    let folder = Folder::yard();
    let mut bench = folder.open("");
    let other = all(&bench, "fox")[1].id();
    add(&mut bench, Trigger::Fires("bark".into()), Some(other));
    assert_eq!(play(&mut bench, 10), Some(0));
    assert_eq!(why(&bench).id, other);
    assert_eq!(play(&mut bench, 10), None);
}

#[test]
fn searching_the_past_finds_the_ticks_that_playing_stops_at() {
    let (folder, near) = (meadow(), Trigger::Becomes("fox.distance < 100".into()));
    let mut watched = folder.open("meadow.ron");
    add(&mut watched, near.clone(), None);
    let stops = [play(&mut watched, 300).unwrap(), play(&mut watched, 300).unwrap()];

    let mut bench = folder.open("meadow.ron");
    bench.run_to(stops[1] + 5, None).unwrap();
    add(&mut bench, near, None);
    bench.apply(Command::Debug(DebugCommand::SearchPast(0)));
    bench.finish_work();
    assert_eq!(hits(&bench), stops);
    assert_eq!(bench.debugger.markers().filter(|it| it.kind == MarkerKind::Breakpoint).count(), 2);
}

#[test]
fn faults_are_found_in_a_what_if_and_go_when_it_is_dropped() {
    let folder = meadow();
    let mut bench = folder.open("meadow.ron");
    bench.run_to(420, None).unwrap();
    bench.apply(Command::Time(TimeCommand::Seek(10)));
    set_fear(&mut bench, 2.0);
    let kinds = |bench: &Workbench| bench.debugger.faults().found().iter().map(|it| it.kind).collect::<Vec<_>>();
    assert!(kinds(&bench).contains(&FaultKind::Dithering));
    assert!(bench.debugger.markers().any(|it| it.kind == MarkerKind::Fault && it.label.ends_with("graze, flee")));
    bench.apply(Command::DropWhatIf);
    bench.finish_work();
    assert_eq!(kinds(&bench), []);
}

#[test]
fn a_question_about_a_held_choice_goes_to_the_step_that_made_it() {
    let folder = Folder::yard();
    let mut bench = folder.open("");
    bench.run_to(40, None).unwrap();
    let value = Value::Entity(all(&bench, "farmer")[0].id());
    bench.apply(Command::Debug(DebugCommand::Ask(Some(Question::Candidate { sense: "prey".into(), value }))));
    bench.finish_work();
    let inquiry = bench.debugger.inquiry().unwrap();
    assert_eq!((game(&bench).tick(), inquiry.verdict()), (0, Verdict::NoSingleChange));
    assert!(inquiry.hindrances()[0].text.contains("does not consider it"));

    bench.apply(Command::SelectNextBot);
    bench.finish_work();
    assert!(bench.debugger.inquiry().is_none());
}

#[test]
fn a_real_games_recording_is_searched_and_questioned() {
    let sections = r#"params: { "zeal": 0.1 },
        states: { "rest": (weight: 1), "roam": (weight: "1 + 0.1 * sin(time * 12)"), "hunt": (weight: "zeal") }"#;
    let (mut real, folder) = (super::Game::new(sections), Folder::empty());
    real.world.start_recording(tropism::record::Options::default());
    (0..240).for_each(|_| real.step());
    let file = format!("game.{}", tropism_editor::session::RECORDING_EXTENSION);
    folder.write(&file, real.world.take_recording());

    let mut bench = folder.open(&file);
    bench.finish_work();
    add(&mut bench, Trigger::Enters("roam".into()), None);
    bench.apply(Command::Debug(DebugCommand::SearchPast(0)));
    bench.apply(Command::Time(TimeCommand::Visit { tick: 20, bot: super::BOT }));
    bench.apply(Command::Debug(DebugCommand::Ask(Some(Question::State("hunt".into())))));
    bench.finish_work();
    assert_eq!(hits(&bench).len(), 8);
    assert_eq!(bench.debugger.faults().found()[0].kind, FaultKind::Dithering);
    assert_eq!(bench.debugger.inquiry().unwrap().flips()[0].to, 1.01);
}
