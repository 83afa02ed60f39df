//! Checks, statistics and experiments in the workbench.

use std::time::{Duration, Instant};

use crate::recordings::pieces_of_a_game;
use crate::support::*;
use crate::window::Window;
use tropism_editor::documents::Edit;
use tropism_editor::lab::{CheckStatus, Experiment, LabCommand, Outcome, Recipe, Wish};
use tropism_editor::session::TimeCommand;
use tropism_editor::workbench::{Command, Workbench};

fn ask(bench: &mut Workbench, command: LabCommand) {
    bench.apply(Command::Lab(command));
}

fn work_until(bench: &mut Workbench, is_done: impl Fn(&Workbench) -> bool) {
    eventually(|| {
        bench.poll_files();
        bench.work(Instant::now() + Duration::from_millis(20));
        is_done(bench)
    });
}

fn save_moment(bench: &mut Workbench, state: &str) -> String {
    ask(bench, LabCommand::WatchChecks(true));
    ask(bench, LabCommand::SaveMoment(Wish::State(state.to_owned())));
    format!("checks/fox_{state}.ron")
}

fn await_status(bench: &mut Workbench, check: &str, status: CheckStatus) {
    work_until(bench, |bench| bench.lab.checking.status_of(&bench.documents, check) == status);
}

#[test]
fn a_moment_becomes_a_check_that_reruns_on_save_and_opens_where_it_fails() {
    let folder = Folder::yard();
    let mut bench = folder.open(ARENA);
    step(&mut bench, 100);
    let (fox, check) = (selected(&bench).id(), save_moment(&mut bench, "chase"));
    await_status(&mut bench, &check, CheckStatus::Passed);
    let other = save_moment(&mut bench, "rest");
    await_status(&mut bench, &other, CheckStatus::Failed);

    ask(&mut bench, LabCommand::OpenFailure { check: other.clone(), expectation: 0 });
    bench.finish_work();
    assert_eq!((game(&bench).tick(), selected(&bench).id(), bench.session.transport.is_paused()), (190, fox, true));

    let verdicts = bench.lab.checking.verdicts(&other).unwrap().as_ref().unwrap();
    let Outcome::Failed(failure) = &verdicts[0].outcome else { panic!("{verdicts:?}") };
    folder.write("failure.trec", &failure.recording);
    let mut reopened = folder.open("failure.trec");
    reopened.finish_work();
    assert_eq!((game(&reopened).tick(), selected(&reopened).id()), (190, fox));

    folder.edit(CHILD, "\"keenness\": 3", "\"keenness\": 0");
    await_status(&mut bench, &other, CheckStatus::Passed);

    let copy = Folder::empty();
    bench.documents.save_as_project(&copy.path("")).unwrap();
    await_status(&mut copy.open(&other), &other, CheckStatus::Passed);
}

#[test]
fn a_moment_of_another_game_is_checked_with_todays_files() {
    let folder = Folder::yard();
    folder.write("game.trec", pieces_of_a_game(&folder).concat());
    let mut bench = folder.open("game.trec");
    bench.finish_work();
    ask(&mut bench, LabCommand::Survey(Vec::new()));
    bench.finish_work();
    let survey = bench.lab.survey.as_ref().unwrap().as_ref().unwrap();
    let (fox, on_the_map) = (&survey.stats.behaviours["fox"], survey.map(None).seconds.iter().sum::<f32>());
    assert_eq!((fox.spawns, fox.switches, fox.actions["bark"]), (1, 1, 1));
    assert!((fox.seconds_alive - 4.0).abs() < 0.01 && (on_the_map - 4.0).abs() < 0.01);

    bench.apply(Command::Time(TimeCommand::Visit { tick: 30, bot: 7 }));
    let check = save_moment(&mut bench, "rest");
    await_status(&mut bench, &check, CheckStatus::Passed);
    folder.edit(CHILD, "\"keenness\": 3", "\"keenness\": 90");
    await_status(&mut bench, &check, CheckStatus::Failed);
    ask(&mut bench, LabCommand::OpenFailure { check, expectation: 0 });
    bench.finish_work();
    assert_eq!((game(&bench).tick(), state(&bench)), (105, "chase"));
}

fn sweep(seconds: f64, seeds: u64) -> LabCommand {
    let recipe = Recipe {
        preset: None,
        arena: ARENA.to_owned(),
        seconds,
        measures: vec!["pace=max(self.speed)".to_owned()],
        ..Recipe::default()
    };
    LabCommand::Start(recipe, seeds, Experiment::Sweep(vec!["fox.speed=10..30:3".parse().unwrap()]))
}

#[test]
fn a_sweep_is_saved_and_opened_and_a_row_of_it_plays() {
    let folder = Folder::yard();
    let mut bench = folder.open(ARENA);
    ask(&mut bench, sweep(86_400.0, 2));
    ask(&mut bench, LabCommand::Cancel);
    assert!(!bench.lab.is_busy());
    ask(&mut bench, sweep(0.5, 2));
    work_until(&mut bench, |bench| bench.lab.sweep.result.is_some());
    let cells = bench.lab.table.as_ref().unwrap().cells(0);
    assert_eq!(cells.iter().map(|cell| cell.estimate.mean.round()).collect::<Vec<_>>(), [10.0, 20.0, 30.0]);
    ask(&mut bench, LabCommand::SaveSweep(folder.path("sweep.csv")));

    let mut opened = folder.open("sweep.csv");
    assert_eq!(opened.lab.table, bench.lab.table);
    ask(&mut opened, LabCommand::OpenRun { settings: vec![20.0], seed: 2 });
    opened.finish_work();
    assert_eq!((game(&opened).seed(), speed(&mut opened).round()), (2, 20.0));
    opened.apply(Command::Edit(Edit::SetParam { file: CHILD.to_owned(), name: "keenness".to_owned(), value: 4.0 }));
    assert_eq!(opened.documents.library().error_count(), 0);
    let mut window = Window::open(folder.open("sweep.csv"));
    window.wait_for("from 6 runs");
    assert!(window.has("Plot of pace against fox.speed") && !window.has("Fill in the rest first"));
}

#[test]
fn the_map_marks_deaths_but_not_the_end_of_a_round() {
    let folder = Folder::yard();
    folder.edit(ARENA, "player: (kind: \"farmer\"),", "rounds: (until: \"time > 1\", pause: 0),");
    for (lasts, deaths) in [("\"fox\": (lasts: 9, ", 0), ("\"fox\": (lasts: 0.5, ", 2)] {
        folder.write("arenas/short.ron", folder.edited(ARENA, "\"fox\": (", lasts));
        let mut bench = folder.open("arenas/short.ron");
        step(&mut bench, 80);
        ask(&mut bench, LabCommand::Survey(Vec::new()));
        bench.finish_work();
        let map = bench.lab.survey.as_ref().unwrap().as_ref().unwrap().map(Some("fox"));
        assert_eq!(map.deaths.len(), deaths);
        assert!(map.deaths.iter().all(|[x, _]| (220.0..235.0).contains(x)), "{:?}", map.deaths);
    }
}

#[test]
fn a_moment_fails_once_the_bot_would_no_longer_do_what_it_was_already_doing() {
    let folder = Folder::yard();
    folder.edit(PARENT, "every: 0.5", "every: 1");
    let mut bench = folder.open(ARENA);
    step(&mut bench, 100);
    let chases = save_moment(&mut bench, "chase");
    ask(&mut bench, LabCommand::SaveMoment(Wish::Formula("hunger > 0.1".to_owned())));
    let is_hungry = "checks/fox_have_hunger_0_1.ron";
    // It starts at the last tick before that became true.
    let text = std::fs::read_to_string(folder.path(is_hungry)).unwrap();
    assert!(text.contains("tick: 60,") || text.contains("tick: 59,"), "{text}");
    [&chases, is_hungry].into_iter().for_each(|check| await_status(&mut bench, check, CheckStatus::Passed));
    folder.edit(PARENT, "\"keenness + hunger\"", "0");
    await_status(&mut bench, &chases, CheckStatus::Failed);
}
