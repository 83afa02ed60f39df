//! Putting a bot in a state, for a test.

use tropism::World;
use tropism::record::{Options, Recording};
use tropism::trace::Reason;

use crate::support::*;

const BOSS: &str = r#"
    globals: { "is_hit": false },
    claims: { "turn": (slots: 1) },
    states: {
        "dazed": (when: "is_hit", interrupts: ["rage"]),
        "calm": (),
        "rage": (when: false, claim: "turn", states: { "pace": (), "leap": (when: false, lasts: 0.5) }),
    },
    actions: { "roar": (on_enter: "rage"), "sigh": (on_exit: "calm") },
"#;

#[test]
fn a_forced_state_is_entered_as_any_other_and_holds_until_it_ends_or_is_let_go() {
    let mut game = Game::new(BOSS);
    game.run(3);
    assert!(game.world.force_state(1, Some("rage.lep")).unwrap_err().to_string().contains("rage.leap"));
    game.world.force_state(1, Some("rage.leap")).unwrap();
    game.world = World::from_snapshot(&game.world.snapshot()).unwrap();
    assert_eq!(game.why().decision.unwrap().reason, Reason::Forced);
    game.run(1);
    assert_eq!((game.state(1), game.fired(1)), ("rage.leap".into(), vec!["roar".into(), "sigh".into()]));
    game.run(600);
    assert_eq!(game.state(1), "rage.pace");
    game.world.force_state(1, None).unwrap();
    game.run(1);
    assert_eq!(game.state(1), "calm");
}

#[test]
fn an_interruption_ends_it_and_a_recording_repeats_it() {
    let mut game = Game::new(BOSS);
    game.world.start_recording(Options::default());
    game.world.force_state(1, Some("rage")).unwrap();
    let mut states = Vec::new();
    for is_hit in [false, true, false] {
        game.world.set_global("is_hit", is_hit).unwrap();
        game.run(5);
        states.push(game.state(1));
    }
    assert_eq!(states, ["rage.pace", "dazed", "calm"]);
    let verdict = Recording::read(&game.world.stop_recording()).unwrap().verify().unwrap();
    assert_eq!((verdict.ticks, verdict.differing.len()), (15, 0));
}
