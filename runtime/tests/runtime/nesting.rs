//! States inside states, sequences and tracks.

use tropism::trace::Reason;
use tropism::{Value, World};

use crate::support::*;

const FIGHT: &str = r#"
    reads: { "angry": true, "stunned": false },
    memory: { "entries": (start: 0), "exits": (start: 0) },
    states: {
        "stunned": (when: "self.stunned", interrupts: true),
        "fight": (
            when: "self.angry",
            resume: true,
            set: { "entries": "entries + 1" },
            set_on_exit: { "exits": "exits + 1" },
            steering: { "press": "(1, 0)" },
            steps: {
                "wind_up": (lasts: 0.1),
                "strike": (lasts: 0.05, repeat: 2, steering: { "lunge": "(0, 1)" }),
                "recover": (lasts: 0.2, without: "press"),
            },
        ),
        "idle": (),
    },
    values: { "is_fighting": "state == 'fight'" },
    actions: { "shout": (on_enter: "fight"), "sigh": (on_exit: "fight"), "hit": (on_enter: "fight.strike") },
"#;

fn times(game: &mut Game, ticks: usize, action: &str) -> Vec<usize> {
    game.ticks_when(ticks, |game| game.fired(1).iter().any(|name| name == action))
}

#[test]
fn steps_follow_each_other_with_no_gap_and_repeat() {
    let stretches = Game::new(FIGHT).stretches(25);
    assert_eq!(stretches, "fight.wind_up 6, fight.strike 6, fight.recover 12, fight.wind_up 1");
    assert_eq!(times(&mut Game::new(FIGHT), 24, "hit"), [6, 9]);
}

#[test]
fn entry_and_exit_happen_once_for_each_visit() {
    assert_eq!(times(&mut Game::new(FIGHT), 50, "shout"), [0, 24, 48]);
    let mut game = Game::new(FIGHT);
    assert_eq!(times(&mut game, 50, "sigh"), [24, 48]);
    assert_eq!([game.number("entries"), game.number("exits")], [3.0, 2.0]);
}

#[test]
fn an_outer_state_steers_and_holds_within_it() {
    let mut game = Game::new(FIGHT);
    let ways = game.watch(14, |game| game.velocity(1).signum() * game.velocity(1).abs().min(glam::Vec2::ONE));
    assert_eq!([ways[0], ways[7], ways[13]].map(|way| way.to_array()), [[1.0, 0.0], [1.0, 1.0], [0.0, 0.0]]);
    assert_eq!(game.value("is_fighting"), Value::Bool(true));
    assert_eq!(Vec::from_iter(game.intent(1).unwrap().states()), ["fight", "fight.recover"]);
}

#[test]
fn an_interrupted_sequence_resumes_only_if_it_says_so() {
    for (text, expected) in [(FIGHT.to_owned(), "fight.recover"), (FIGHT.replace("resume: true,", ""), "fight.wind_up")]
    {
        let mut game = Game::new(&text);
        game.run(15);
        game.set(1, "stunned", true);
        assert_eq!(game.stretches(3), "stunned 3");
        game.set(1, "stunned", false);
        game.advance();
        assert_eq!(game.state(1), expected);
    }
}

#[test]
fn each_level_decides_in_its_own_way() {
    let mut game = Game::new(
        r#"states: { "out": (
            decide: (every: 0.5, stagger: false),
            states: { "early": (when: "age < 0.2", weight: 2), "late": () },
        ) }"#,
    );
    assert_eq!(game.stretches(40), "out.early 30, out.late 10");
    let why = game.why();
    assert_eq!((why.levels[0].reason, why.levels[0].inside.as_deref()), (Reason::NotDue, Some("out")));
}

#[test]
fn the_next_step_can_depend_on_a_condition_or_an_outcome() {
    let text = r#"reads: { "slips": false }, states: { "job": (steps: {
        "try": (lasts: 0.1, fails_when: "self.slips", then: { "curse": "failed('job.try')", "cheer": true }),
        "curse": (lasts: 0.05, then: "try"),
        "cheer": (lasts: 1),
    }) }"#;
    assert_eq!(Game::new(text).stretches(8), "job.try 6, job.cheer 2");
    let mut game = Game::new(text);
    game.run(2);
    game.set(1, "slips", true);
    assert_eq!(game.stretches(4), "job.curse 3, job.try 1");
}

#[test]
fn a_track_decides_beside_the_states() {
    let mut game = Game::new(
        r#"memory: { "ammo": (start: 1) },
        states: { "attack": (when: "state != 'gun.reloading'"), "retreat": () },
        tracks: { "gun": (states: { "reloading": (when: "ammo < 1", lasts: 0.1, set_on_exit: { "ammo": 1 }), "ready": () }) },
        actions: { "fire": (during: "gun.ready", set: { "ammo": "ammo - 1" }) }"#,
    );
    let both = game.watch(4, |game| Vec::from_iter(game.intent(1).unwrap().states()).join(" "));
    assert_eq!([&both[0], &both[3]], ["attack gun.ready", "retreat gun.reloading"]);
    assert_eq!(times(&mut game, 14, "fire"), [3, 10]);
}

#[test]
fn a_bot_keeps_its_place_across_a_save_and_a_reload() {
    let mut game = Game::new(FIGHT);
    game.run(8);
    let expected = game.clone().stretches(30);
    let mut restored = Game { world: World::from_snapshot(&game.snapshot()).unwrap(), ..game.clone() };
    assert_eq!(restored.stretches(30), expected);
    let edited = behaviour(
        &FIGHT.replace(r#""stunned": (when"#, r#""new": (when: false, steps: { "a": () }), "stunned": (when"#),
    );
    let id = game.behaviour;
    game.reload(id, &edited).unwrap();
    assert_eq!(game.stretches(30), expected);
}

#[test]
fn mistakes_in_levels_are_named() {
    for (body, expected) in [
        (r#"states: { "a": (steps: { "b": () }, states: { "c": () }) }"#, "either `steps`, or `states`"),
        (r#"tracks: { "t": (states: { "a": (motion: Still()) }) }"#, "do not move the bot"),
        (r#"states: { "a": (states: { "b": (lasts: 1, then: "c") }), "c": () }"#, "`c`"),
        (r#"states: { "a": (states: { "b": () }) }, actions: { "x": (on_enter: "b") }"#, "a.b"),
        (r#"states: { "a": (repeat: 2) }"#, "never ends"),
    ] {
        let problems = try_behaviour(body).unwrap_err().to_string();
        assert!(problems.contains(expected), "{problems}");
    }
}
