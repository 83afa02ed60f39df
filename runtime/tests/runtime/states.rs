use tropism::Value;

use crate::support::{Game, assert_near};

const ATTACK: &str = r#"
    reads: { "stunned": false },
    states: {
        "rest": (),
        "wind_up": (weight: 2, lasts: 0.1, then: "charge", cooldown: 1),
        "charge": (lasts: 0.2, then: "recover", motion: Heading(speed: 50), steering: { "on": "(0, 1)" }, facing: "(1, 0)"),
        "recover": (lasts: 0.05),
        "stunned": (when: "self.stunned", weight: 0.1, interrupts: ["wind_up", "charge"], min_time: 0.1),
    },
"#;

#[test]
fn the_highest_weight_wins_a_tie_goes_to_the_earlier_and_zero_never_wins() {
    let mut game =
        Game::new(r#"params: { "a": 1, "b": 1 }, states: { "first": (weight: "a"), "second": (weight: "b") }"#);
    for (a, b, winner) in [(1.0, 1.0, "first"), (1.0, 1.1, "second"), (1.0, 1.0, "first"), (0.0, -1.0, "none")] {
        game.set_bot_param(1, "a", a).unwrap();
        game.set_bot_param(1, "b", b).unwrap();
        game.advance();
        assert_eq!(game.state(1), winner);
    }
}

#[test]
fn a_fixed_period_is_whole_steps_and_carries_its_remainder() {
    let decisions = |every: f32, ticks| {
        let mut game = Game::new(&format!(r#"decide: (every: {every}, stagger: false), states: {{ "idle": () }}"#));
        game.ticks_when(ticks, |game| game.intent(1).unwrap().decided())
    };
    assert_eq!(decisions(0.4, 100), [0, 24, 48, 72, 96]);
    assert_eq!(decisions(0.025, 600).len(), 400);
    assert_eq!(decisions(0.001, 10).len(), 10);
}

#[test]
fn bots_all_decide_at_once_and_then_spread_out() {
    let mut game = Game::empty(r#"decide: (every: 0.5), states: { "idle": () }"#);
    (0..300).for_each(|id| game.bot(id, [0.0; 2]));
    let deciding = game.watch(61, |game| game.intents().filter(|intent| intent.decided()).count());
    assert_eq!((deciding[0], deciding[31..].iter().sum::<usize>()), (300, 300));
    assert!(deciding[1..].iter().all(|&count| count < 25), "{deciding:?}");
}

#[test]
fn a_random_pick_follows_the_weights() {
    let mut game = Game::new(r#"decide: (pick: Random), states: { "a": (weight: 3), "never": (weight: 0), "b": () }"#);
    let states = game.watch(4000, |game| game.state(1));
    assert_near(states.iter().filter(|state| *state == "a").count() as f32 / 4000.0, 0.75, 0.03);
    assert!(states.iter().all(|state| state != "never"));
}

#[test]
fn a_sequence_runs_its_course_then_cools_down() {
    assert_eq!(Game::new(ATTACK).stretches(73), "wind_up 6, charge 12, recover 3, rest 45, wind_up 6, charge 1");
}

#[test]
fn a_state_has_its_own_motion_and_facing() {
    let mut game = Game::new(ATTACK);
    game.run(7);
    let intent = game.intent(1).unwrap();
    assert_eq!((intent.velocity(), intent.facing()), ([0.0, 50.0], [1.0, 0.0]));
}

#[test]
fn an_interruption_ends_a_sequence_whatever_its_weight() {
    let mut game = Game::new(ATTACK);
    game.run(8);
    game.set(1, "stunned", true);
    game.advance();
    game.set(1, "stunned", false);
    assert_eq!(game.stretches(10), "stunned 5, rest 5");
}

#[test]
fn an_interrupted_state_cannot_return_while_the_cause_lasts() {
    let mut game = Game::new(
        r#"states: { "work": (weight: 5), "hide": (when: "time > 0.04 and time < 0.19", interrupts: true) }"#,
    );
    assert_eq!(game.stretches(15), "work 3, hide 9, work 3");
}

#[test]
fn until_ends_a_state_and_a_follower_that_is_not_allowed_is_skipped() {
    let mut game = Game::new(
        r#"states: { "go": (when: "time == 0", weight: 2, until: "state_time > 0.09", then: "eat"),
                     "eat": (when: "false"), "idle": () }"#,
    );
    assert_eq!(game.stretches(10), "go 6, idle 4");
}

#[test]
fn shared_terms_can_be_left_out_or_replaced_by_a_state() {
    let mut game = Game::new(
        r#"steering: { "east": "(0.1, 0)", "south": "(0, 0.1)", "drift": "(0.2, 0)" },
           states: { "only": (without: "east", steering: { "south": "(0, 0.5)" }) }"#,
    );
    game.advance();
    assert_eq!(game.velocity(1).to_array(), [20.0, 50.0]);
}

#[test]
fn bots_see_each_others_state_from_the_step_before() {
    let mut game = Game::new(
        r#"senses: { "other": Nearest(tag: "bot") }, values: { "theirs": "other.state" },
           states: { "lead": (when: "self.pos.x > 0"), "follow": (when: "other.state == 'lead'"), "idle": () }"#,
    );
    game.bot(0, [5.0, 0.0]);
    assert_eq!(game.stretches(3), "idle 1, follow 2");
    assert_eq!(game.value("theirs"), Value::Text("lead".into()));
}

#[test]
fn committed_motion_holds_its_direction_between_looks() {
    let mut game = Game::new(r#"steering: { "turn": "from_angle(time)" }, motion: Heading(speed: 1, commit: 0.4)"#);
    let headings = game.watch(60, |game| game.intent(1).unwrap().heading());
    assert_eq!(headings.chunk_by(|a, b| a == b).map(<[_]>::len).collect::<Vec<_>>(), [24, 24, 12]);
}
