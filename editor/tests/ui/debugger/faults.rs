use super::*;
use tropism_editor::debugger::{FaultKind, Faults};
use tropism_sandbox::PlayerInput;

fn watch(game: &mut Game, ticks: u32) -> Faults {
    let mut faults = Faults::default();
    for _ in 0..ticks {
        game.step();
        faults.observe(&game.world, DT, None);
    }
    faults
}

fn summary(faults: &Faults) -> Vec<(FaultKind, String)> {
    faults.found().iter().map(|fault| (fault.kind, fault.terms.join(" "))).collect()
}

/// `broken` must show just this fault, and `mended` none.
#[track_caller]
fn contrast(mut broken: Game, mut mended: Game, kind: FaultKind, terms: &str) {
    assert_eq!(summary(&watch(&mut broken, 480)), [(kind, terms.to_owned())]);
    assert_eq!(summary(&watch(&mut mended, 480)), []);
}

#[test]
fn states_that_hover_together_dither_unless_a_margin_holds_one() {
    let game = |decide: &str| {
        Game::new(&format!(
            r#"decide: ({decide}), states: {{ "rest": (weight: 1), "roam": (weight: "1 + 0.1 * sin(time * 12)") }}"#
        ))
    };
    contrast(game(""), game("margin: 0.2"), FaultKind::Dithering, "rest roam");
}

#[test]
fn a_quick_rhythm_that_is_meant_is_not_dithering() {
    for sections in [
        r#"states: { "jab": (lasts: 0.2, cooldown: 0.2), "guard": () }"#,
        r#"decide: (every: 0.1, pick: Random), states: { "left": (weight: 1), "right": (weight: 1) }"#,
    ] {
        assert_eq!(summary(&watch(&mut Game::new(sections), 480)), []);
    }
}

#[test]
fn a_bot_between_two_targets_dithers_unless_a_margin_holds_one() {
    let game = |margin: &str| {
        let sections = format!(
            r#"senses: {{ "post": Best(tag: "post", score: "it.distance", {margin}) }},
               steering: {{ "go": Seek(target: "post") }}, motion: Velocity(max_speed: 20)"#
        );
        Game::new(&sections).with(2, "post", [-500.0, 0.0]).with(3, "post", [500.1, 0.0])
    };
    contrast(game(""), game("margin: 600"), FaultKind::Dithering, "post");
}

#[test]
fn a_bot_that_walks_into_a_wall_is_stuck_and_one_that_presses_on_its_target_is_not() {
    let game = |x: f32| {
        let sections = r#"senses: { "food": Nearest(tag: "food") }, steering: { "go": Seek(target: "food") },
                          motion: Heading(speed: 100)"#;
        Game { wall: 50.0, ..Game::new(sections).with(2, "food", [x, 0.0]) }
    };
    contrast(game(300.0), game(70.0), FaultKind::Stuck, "go");
}

#[test]
fn equal_and_opposite_terms_cancel() {
    let game = |wolf: [f32; 2]| {
        let sections = r#"senses: { "food": Nearest(tag: "food"), "wolf": Nearest(tag: "wolf") },
                          steering: { "eat": Seek(target: "food"), "escape": Flee(target: "wolf") },
                          motion: Velocity(max_speed: 30)"#;
        Game::new(sections).with(2, "food", [900.0, 0.0]).with(3, "wolf", wolf)
    };
    contrast(game([600.0, 0.0]), game([0.0, 600.0]), FaultKind::Cancelling, "eat escape");
}

#[test]
fn seeking_a_point_jitters_on_it_and_arriving_does_not() {
    let game = |term: &str| {
        Game::new(&format!(r#"steering: {{ "go": {term}(target: "(50.3, 0)") }}, motion: Velocity(max_speed: 100)"#))
    };
    contrast(game("Seek"), game("Arrive"), FaultKind::Jitter, "go");
}

#[test]
fn a_division_by_zero_is_named() {
    let game = |hp: u32| Game::new(&format!(r#"reads: {{ "hp": {hp} }}, steering: {{ "limp": "(1 / self.hp, 0)" }}"#));
    contrast(game(0), game(1), FaultKind::NonFinite, "limp");
}

#[test]
fn too_many_candidates_are_named() {
    let found = |count: u64| {
        let sections = r#"actions: { "report": (with: { "pairs": "sum(a in near('food'): count(b in near('food', 5000, a)))" }) }"#;
        let mut game = (2..count).fold(Game::new(sections), |game, id| game.with(id, "food", [id as f32, 0.0]));
        summary(&watch(&mut game, 1))
    };
    assert_eq!(found(1000), [(FaultKind::OverBudget, "report".to_owned())]);
    assert_eq!(found(100), []);
}

#[test]
fn a_state_is_listed_until_it_wins_and_again_once_that_is_undone() {
    let mut game = Game::new(r#"states: { "late": (when: "time > 1"), "never": (weight: 0.5), "usual": () }"#);
    let mut faults = watch(&mut game, 30);
    assert_eq!(faults.never_won(&game.world)[0].states, ["late", "never"]);
    for _ in 0..60 {
        game.step();
        faults.observe(&game.world, DT, None);
    }
    assert_eq!(faults.never_won(&game.world)[0].states, ["never"]);
    faults.forget_from(30);
    assert_eq!(faults.never_won(&game.world)[0].states, ["late", "never"]);
}

#[test]
fn one_faulty_bot_is_found_among_idle_ones_that_come_and_go_and_is_one_fault() {
    let mut game = Game::new(
        r#"reads: { "torn": 0 }, steering: { "east": "(self.torn, 0)", "west": "(-self.torn, 0)" },
                                motion: Velocity(max_speed: 30)"#,
    );
    (2..300).for_each(|id| game.bot(id, [id as f32, 0.0]));
    game.set(250, "torn", 1.0);
    let mut faults = Faults::default();
    for tick in 0..900 {
        game.bot(1000 + tick, [0.0, 0.0]);
        game.world.despawn(if tick < 20 { tick + 1 } else { 1000 + tick - 20 }).unwrap();
        game.step();
        faults.observe(&game.world, DT, None);
    }
    assert_eq!(summary(&faults), [(FaultKind::Cancelling, "east west".to_owned())]);
    assert!(faults.found()[0].sightings.iter().all(|seen| seen.bot == 250));
}

/// `TROPISM_SEEDS` and `TROPISM_SECONDS` make it try harder, and `TROPISM_SOAK_ARENA` picks one.
#[test]
fn no_sample_raises_an_alarm() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |text| text.parse::<u64>().unwrap());
    let (only, mut alarms) = (std::env::var("TROPISM_SOAK_ARENA").ok(), Vec::new());
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/arenas")).unwrap();
    for path in files.map(|file| file.unwrap().path()).filter(|path| path.is_file()) {
        let arena = tropism_sandbox::Arena::load(&tropism::Disk, path.to_str().unwrap()).unwrap();
        let seconds = setting("TROPISM_SECONDS", if arena.name() == "crowd" { 4 } else { 20 });
        for seed in (1..=setting("TROPISM_SEEDS", 1)).filter(|_| only.as_ref().is_none_or(|only| only == arena.name()))
        {
            let (mut sandbox, mut faults) = (tropism_sandbox::Sandbox::new(&arena, seed), Faults::default());
            while sandbox.time() < seconds as f64 {
                sandbox.step(&PlayerInput::default());
                faults.observe(sandbox.world(), sandbox.dt(), None);
            }
            alarms.extend(
                faults
                    .found()
                    .iter()
                    .map(|it| format!("{}, seed {seed}: {} {:?}", arena.name(), it.text, it.sightings[0])),
            );
        }
    }
    assert!(alarms.is_empty(), "{}", alarms.join("\n"));
}
