//! Moving about in the past.

use crate::support::*;
use tropism_editor::session::{Cap, MarkerKind, TimeCommand, Timeline};
use tropism_editor::workbench::{Command, Workbench};
use tropism_sandbox::PlayerInput;

pub fn timeline(bench: &Workbench) -> &Timeline {
    bench.session.timeline().unwrap()
}

pub fn ask(bench: &mut Workbench, command: TimeCommand) {
    bench.apply(Command::Time(command));
    bench.finish_work();
}

pub fn hash_at(bench: &mut Workbench, tick: u64) -> u64 {
    bench.apply(Command::Time(TimeCommand::Seek(tick)));
    assert_eq!(game(bench).tick(), tick);
    game(bench).hash()
}

pub fn bands(bench: &Workbench, id: u64) -> Vec<(u64, &str)> {
    timeline(bench).life(id).unwrap().bands().map(|(ticks, state)| (ticks.start, state.unwrap_or(""))).collect()
}

/// 700 ticks in which a person plays, a file is saved and a term is muted. Gives the hash at each tick.
pub fn eventful_run(folder: &Folder) -> (Workbench, Vec<u64>) {
    let mut bench = folder.open("");
    let mut hashes = vec![game(&bench).hash()];
    for tick in 0..700u16 {
        match tick {
            50 | 400 => bench.apply(Command::SetPlaying(tick == 50)),
            200 => {
                folder.edit(PARENT, "\"speed\": 60", "\"speed\": 90");
                await_reload(&mut bench);
            }
            300 => bench.apply(Command::ToggleMute("drift".to_owned())),
            _ => {}
        }
        let (sin, cos) = f32::from(tick / 20).sin_cos();
        bench.session.steer(PlayerInput { movement: [sin, cos], ..PlayerInput::default() });
        step(&mut bench, 1);
        hashes.push(game(&bench).hash());
    }
    (bench, hashes)
}

#[test]
fn any_tick_comes_back_exactly_across_input_reloads_and_mutes() {
    let (mut bench, hashes) = eventful_run(&Folder::yard());
    let mut random = fastrand::Rng::with_seed(1);
    for tick in [700, 0, 199, 200, 201, 600, 599].into_iter().chain((0..20).map(|_| random.u64(..=700))) {
        assert_eq!(hash_at(&mut bench, tick), hashes[tick as usize], "at tick {tick}");
        assert_eq!(bench.session.muted().len(), usize::from(tick >= 300));
    }
    let edits = timeline(&bench).markers().into_iter().filter(|marker| marker.kind == MarkerKind::Edit);
    let edits: Vec<_> = edits.map(|marker| (marker.ticks.start, marker.label)).collect();
    let muted = format!("muted drift in #{}", why(&bench).id);
    assert_eq!(edits, [(200, "edited animal.ron (speed 60 → 90)".to_owned()), (300, muted)]);
}

#[test]
fn a_dead_bot_is_explained_with_the_behaviour_of_its_time() {
    let folder = Folder::yard();
    folder.edit(ARENA, r#""fox": ("#, r#""fox": (lasts: 1, "#);
    let mut bench = folder.open("");
    let fox = why(&bench).id;
    step(&mut bench, 30);
    let then = why(&bench).clone();
    step(&mut bench, 60);
    folder.edit(PARENT, "\"pounce\"", "\"lunge\"");
    await_reload(&mut bench);
    assert!(game(&bench).body(fox).is_none());
    assert_eq!(timeline(&bench).life(fox).unwrap().ticks(), 0..60);

    ask(&mut bench, TimeCommand::Visit { tick: 30, bot: fox });
    assert_eq!(why(&bench), &then);
    assert!(bench.session.older_text(PARENT).unwrap().contains("pounce"));
    assert_eq!(bench.session.focus.history().moments.len(), 30);
}

#[test]
fn bands_and_actions_are_where_the_bot_had_them() {
    let folder = Folder::yard();
    folder.edit(PARENT, "\"rest\": (weight: 1,", "\"rest\": (weight: \"30 * hunger\",");
    let mut bench = folder.open("");
    let (fox, mut seen) = (why(&bench).id, Vec::new());
    for tick in 0..120 {
        if seen.last().is_none_or(|(_, last): &(u64, String)| last != state(&bench)) {
            seen.push((tick, state(&bench).to_owned()));
        }
        step(&mut bench, 1);
    }
    assert_eq!(seen.len(), 2);
    assert_eq!(bands(&bench, fox), seen.iter().map(|(tick, state)| (*tick, state.as_str())).collect::<Vec<_>>());
    let firings = timeline(&bench).life(fox).unwrap().firings();
    assert_eq!(firings.iter().map(|it| (it.ticks.clone(), &*it.action)).collect::<Vec<_>>(), [(0..1, "bark")]);
}

#[test]
fn stepping_by_decision_lands_on_each_one_in_both_directions() {
    let mut bench = Folder::yard().open("");
    let mut land = |command: TimeCommand| {
        ask(&mut bench, command);
        assert!(why(&bench).decision.as_ref().unwrap().decided);
        game(&bench).tick()
    };
    let forward = [(); 3].map(|()| land(TimeCommand::NextDecision));
    assert_eq!([forward[1] - forward[0], forward[2] - forward[1]], [30, 30]);
    assert_eq!([(); 3].map(|()| land(TimeCommand::PreviousDecision)), [forward[1], forward[0], 0]);
}

#[test]
fn a_loop_stays_in_its_range_and_playing_on_reaches_new_ground() {
    let mut bench = Folder::yard().open("");
    step(&mut bench, 60);
    ask(&mut bench, TimeCommand::SetRange(Some(10..20)));
    ask(&mut bench, TimeCommand::ToggleLoop);
    bench.apply(Command::TogglePause);
    let play = |bench: &mut Workbench| {
        bench.advance(1.0 / 60.0);
        game(bench).tick()
    };
    let looped: Vec<u64> = (0..25).map(|_| play(&mut bench)).collect();
    assert_eq!(looped, (11..=20).cycle().take(25).collect::<Vec<_>>());
    ask(&mut bench, TimeCommand::ToggleLoop);
    assert_eq!((0..55).map(|_| play(&mut bench)).last(), Some(70));
    assert_eq!(timeline(&bench).ticks(), 0..70);
}

#[test]
fn the_cap_forgets_the_oldest_part_and_the_rest_still_comes_back() {
    let mut bench = Folder::yard().open("");
    bench.apply(Command::Select(None));
    ask(&mut bench, TimeCommand::ToggleBookmark);
    step(&mut bench, 2400);
    let (hash, cap) = (game(&bench).hash(), timeline(&bench).byte_len() * 3 / 4);
    ask(&mut bench, TimeCommand::SetCap(Cap { bytes: cap, ..Cap::default() }));
    step(&mut bench, 50);
    let start = timeline(&bench).ticks().start;
    assert!(start > 0 && timeline(&bench).byte_len() <= cap && timeline(&bench).bookmarks().is_empty());
    ask(&mut bench, TimeCommand::Seek(0));
    assert_eq!(game(&bench).tick(), start);
    assert_eq!(hash_at(&mut bench, 2400), hash);
}

#[test]
fn what_is_older_than_the_cap_in_time_is_forgotten() {
    let folder = Folder::yard();
    folder.edit(ARENA, "watch:", "tick_rate: 5, watch:");
    let mut bench = folder.open("");
    bench.apply(Command::Select(None));
    ask(&mut bench, TimeCommand::SetCap(Cap { minutes: 1, ..Cap::default() }));
    step(&mut bench, 1600);
    assert!((700..=1300).contains(&timeline(&bench).ticks().start));
}

#[test]
fn scrubbing_past_a_birth_shows_the_bot_before_it_and_scrubbing_back_restores_the_choice() {
    let folder = Folder::yard();
    folder.edit(ARENA, r#""fox": ("#, r#""fox": (lasts: 0.5, "#);
    folder.edit(ARENA, "at: [(200, 400), (200, 1000)]", "at: (200, 400), respawn: 0.1");
    let mut bench = folder.open("");
    let first = why(&bench).id;
    step(&mut bench, 50);
    let second = why(&bench).id;
    for (tick, id) in [(10, first), (45, second)] {
        ask(&mut bench, TimeCommand::Seek(tick));
        assert_eq!(why(&bench).id, id);
    }
    assert_eq!((timeline(&bench).other_lives_of(second).len(), first == second), (1, false));
}

#[test]
fn a_scan_shows_every_tick_once_however_it_is_sliced() {
    let (bench, hashes) = eventful_run(&Folder::yard());
    let (mut scan, mut seen) = (timeline(&bench).scan(150..9999), Vec::new());
    while !scan.advance(timeline(&bench), std::time::Instant::now(), |sandbox| {
        seen.push(sandbox.hash());
        std::ops::ControlFlow::Continue(())
    }) {}
    assert_eq!(seen, hashes[150..]);
}

#[test]
fn taking_the_controls_in_the_past_plays_on_from_there_with_the_files_on_disk() {
    let (mut bench, _) = eventful_run(&Folder::yard());
    ask(&mut bench, TimeCommand::Seek(20));
    bench.apply(Command::SetPlaying(true));
    assert_eq!(speed(&mut bench), 90.0);
    assert_eq!(timeline(&bench).ticks(), 0..22);
}
