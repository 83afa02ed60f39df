//! Actions that take time.

use tropism::World;
use tropism::record::{Options, Recording};

use crate::support::*;

const CASTER: &str = r#"
    reads: { "stunned": false },
    states: {
        "stunned": (when: "self.stunned", interrupts: true),
        "cast": (does: "spell", lasts: 0.5, weight: 1, then: { "gloat": "succeeded(spell)", "sulk": true }),
        "gloat": (lasts: 0.1),
        "sulk": (lasts: 0.1),
    },
    actions: { "spell": (takes_time: true) },
"#;

fn begin(game: &mut Game) -> u32 {
    game.advance();
    game.intent(1).unwrap().actions().next().unwrap().attempt().unwrap()
}

fn cancelled(game: &Game) -> Vec<u32> {
    game.intent(1).unwrap().cancelled().map(|attempt| attempt.number).collect()
}

#[test]
fn a_state_waits_for_the_outcome() {
    for (has_succeeded, next) in [(true, "gloat 2"), (false, "sulk 2")] {
        let mut game = Game::new(CASTER);
        let attempt = begin(&mut game);
        assert_eq!(game.ticks_when(10, |game| !game.fired(1).is_empty() || game.state(1) != "cast"), [0; 0]);
        assert!(game.finish(1, "spell", attempt, has_succeeded).unwrap());
        assert_eq!(game.stretches(2), next);
    }
}

#[test]
fn a_timeout_cancels_and_fails() {
    let mut game = Game::new(CASTER);
    let attempt = begin(&mut game);
    assert_eq!(game.ticks_when(33, |game| cancelled(game) == [attempt]), [29]);
    assert_eq!(game.state(1), "sulk");
}

#[test]
fn a_refusal_is_a_failure() {
    let mut game = Game::new(CASTER);
    begin(&mut game);
    game.refuse(1, "spell").unwrap();
    assert_eq!(game.stretches(1), "sulk 1");
}

#[test]
fn an_interruption_cancels_and_the_old_outcome_never_ends_the_new_attempt() {
    let mut game = Game::new(CASTER);
    let old = begin(&mut game);
    game.set(1, "stunned", true);
    game.advance();
    assert_eq!(cancelled(&game), [old]);
    game.set(1, "stunned", false);
    let new = begin(&mut game);
    assert!(new != old && cancelled(&game).is_empty());
    assert!(!game.finish(1, "spell", old, true).unwrap());
    assert_eq!(game.stretches(3), "cast 3");
}

#[test]
fn an_attempt_outlasts_a_save_and_a_reload_and_its_outcome_is_recorded() {
    let mut game = Game::new(CASTER);
    let attempt = begin(&mut game);
    game.world = World::from_snapshot(&game.snapshot()).unwrap();
    game.start_recording(Options::default());
    let id = game.behaviour;
    game.reload(id, &behaviour(&CASTER.replace(r#"actions: {"#, r#"actions: { "other": (when: false),"#))).unwrap();
    game.run(2);
    assert!(game.finish(1, "spell", attempt, true).unwrap());
    assert_eq!(game.stretches(2), "gloat 2");
    let recording = Recording::read(&game.take_recording()).unwrap();
    let mut player = recording.play_from(1).unwrap();
    while let Some(played) = player.step(&recording).unwrap() {
        assert!(played.matches);
    }
    assert_eq!(player.world().intent(1).unwrap().state(), Some("gloat"));
}

#[test]
fn arriving_and_failing_to_are_outcomes() {
    let text = r#"states: {
        "go": (is: "tropism:go_to", with: { "place": "(200, 0)" }, weight: 1, then: { "there": "succeeded(go)", "shut_out": true }),
        "there": (until: false),
        "shut_out": (until: false),
    }"#;
    for (radius, expected) in [(1.0, "there"), (60.0, "shut_out")] {
        let mut game = Game::new(text);
        game.set_walls(&[tropism::Wall { from: [200.0, 5.0], to: [200.0, 6.0], radius }]).unwrap();
        game.run(240);
        assert_eq!(game.state(1), expected);
    }
}
