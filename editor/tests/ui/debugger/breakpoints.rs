use super::*;
use tropism_editor::debugger::{Breakpoint, Trigger};

const SENTRY: &str = r#"
    reads: { "hp": 100 },
    states: { "flee": (when: "self.hp < 50"), "stand": () },
    actions: { "cry": (during: "flee", cooldown: 0.05) },
"#;

/// Bot 1 is hurt for ticks 3 to 7, and bot 2 from tick 5.
fn hits(trigger: Trigger, bot: Option<u64>) -> Vec<(u64, u64)> {
    let (mut game, mut breakpoint) = (Game::new(SENTRY), Breakpoint::new(trigger, bot));
    game.bot(2, [50.0, 0.0]);
    for tick in 0..10 {
        game.set(1, "hp", if (3..8).contains(&tick) { 20.0 } else { 100.0 });
        game.set(2, "hp", if tick >= 5 { 20.0 } else { 100.0 });
        breakpoint.look(&game.world, DT);
        game.step();
    }
    assert_eq!(breakpoint.problem(), None);
    breakpoint.hits().iter().map(|hit| (hit.tick, hit.bot)).collect()
}

#[test]
fn each_trigger_hits_at_the_tick_whose_explanation_shows_the_cause() {
    assert_eq!(hits(Trigger::Enters("flee".into()), None), [(3, 1), (5, 2)]);
    assert_eq!(hits(Trigger::Fires("cry".into()), None), [(3, 1), (5, 2), (6, 1), (8, 2)]);
    assert_eq!(hits(Trigger::Becomes("self.hp < 30".into()), None), [(3, 1), (5, 2)]);
    assert_eq!(hits(Trigger::Becomes("self.hp < 10".into()), None), []);
}

#[test]
fn one_for_a_single_bot_ignores_the_others() {
    assert_eq!(hits(Trigger::Enters("flee".into()), Some(2)), [(5, 2)]);
    assert_eq!(hits(Trigger::Becomes("self.hp < 30".into()), Some(1)), [(3, 1)]);
}

#[test]
fn one_that_can_never_hit_says_why() {
    let problem = |trigger: Trigger, bot: Option<u64>| {
        let mut breakpoint = Breakpoint::new(trigger, bot);
        breakpoint.look(&Game::new(SENTRY).world, DT);
        breakpoint.problem().expect("a problem").to_owned()
    };
    assert!(problem(Trigger::Enters("fle".into()), None).contains("did you mean `flee`"));
    assert!(problem(Trigger::Fires("laugh".into()), None).contains("no action called `laugh`"));
    assert!(problem(Trigger::Becomes("self.hp".into()), None).contains("must give true or false"));
    assert!(problem(Trigger::Becomes("hpp < 3".into()), None).contains("hpp"));
    assert!(problem(Trigger::Enters("flee".into()), Some(9)).contains("no bot #9"));
    for junk in ["", "((((", "self.hp <", "\"", "é ≥ 1", &"(".repeat(5000), &"1 + ".repeat(5000)] {
        problem(Trigger::Becomes(junk.into()), None);
    }
}
