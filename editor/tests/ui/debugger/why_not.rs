use super::*;
use tropism::Value;
use tropism_editor::debugger::{Inquiry, Question, Verdict};

#[track_caller]
fn ask(game: &Game, question: Question) -> Inquiry {
    let mut inquiry = Inquiry::open(&game.world, DT, BOT, question).unwrap();
    while inquiry.try_next_param(&game.world) {}
    inquiry
}

fn state(name: &str) -> Question {
    Question::State(name.to_owned())
}

fn action(name: &str) -> Question {
    Question::Action(name.to_owned())
}

fn candidate(id: u64) -> Question {
    Question::Candidate { sense: "prey".to_owned(), value: Value::Entity(id) }
}

fn reasons(inquiry: &Inquiry) -> Vec<&str> {
    inquiry.hindrances().iter().map(|hindrance| hindrance.text.as_str()).collect()
}

fn remedies(inquiry: &Inquiry) -> Vec<String> {
    inquiry.flips().iter().map(ToString::to_string).collect()
}

const FIGHTER: &str = r#"
    reads: { "hp": 40 },
    params: {
        "chase_weight": (value: 0.975, range: (0, 1)),
        "flee_weight": (value: 1.4, range: (0, 6)),
        "speed": 100,
        "brave": true,
    },
    decide: (every: 1, stagger: false),
    states: {
        "chase": (weight: "chase_weight"),
        "flee": (weight: "flee_weight * (1 - self.hp / 100)"),
        "hide": (when: { "is a coward": "not brave" }, weight: 9),
        "heal": (when: "self.hp < 10", weight: 9),
    },
"#;

#[test]
fn a_losing_state_gets_the_least_change_of_each_param_smallest_first() {
    let inquiry = ask(&Game::new(FIGHTER), state("flee"));
    assert_eq!(reasons(&inquiry), ["It weighs 0.84, and `chase` weighs 0.975."]);
    assert_eq!(
        remedies(&inquiry),
        [
            "`flee` wins if `flee_weight` rises from 1.4 to 1.63",
            "`flee` wins if `chase_weight` falls from 0.975 to 0.84"
        ]
    );
}

#[test]
fn each_change_works_in_a_real_step_and_one_notch_less_does_not() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..30 {
        let mut game = Game::new(FIGHTER);
        game.set(BOT, "hp", 35.0 + random.f32() * 60.0);
        let inquiry = ask(&game, state("flee"));
        assert_eq!(inquiry.flips().len(), 2);
        for flip in inquiry.flips() {
            let short = flip.to + (flip.from - flip.to).signum() * flip.to * 0.011;
            for (value, expected) in [(flip.to, "flee"), (short, "chase")] {
                let mut game = game.clone();
                game.world.set_param(game.behaviour, &flip.param.name, value).unwrap();
                game.step();
                assert_eq!(game.world.intent(BOT).unwrap().state(), Some(expected), "{flip}, at {value}");
            }
        }
    }
}

#[test]
fn a_failed_clause_is_named_and_a_switch_is_flipped() {
    let inquiry = ask(&Game::new(FIGHTER), state("hide"));
    assert_eq!(reasons(&inquiry), ["It needs `is a coward`, which does not hold."]);
    assert_eq!(remedies(&inquiry), ["`hide` wins if `brave` is false"]);
}

#[test]
fn it_says_when_no_param_would_do_it() {
    let inquiry = ask(&Game::new(FIGHTER), state("heal"));
    assert_eq!(reasons(&inquiry), ["It needs `self.hp < 10`, which does not hold."]);
    assert_eq!(inquiry.verdict(), Verdict::NoSingleChange);
    assert_eq!(ask(&Game::new(FIGHTER), state("chase")).verdict(), Verdict::Happens);
    assert!(Inquiry::open(&Game::new(FIGHTER).world, DT, BOT, state("dance")).is_none());
}

#[test]
fn between_decisions_it_answers_for_a_decision_made_now() {
    let mut game = Game::new(FIGHTER);
    game.step();
    assert_eq!(ask(&game, state("flee")).flips()[0].to, 1.63);
    game.set(BOT, "hp", 20.0);
    let inquiry = ask(&game, state("flee"));
    assert_eq!((inquiry.verdict(), inquiry.hindrances()[0].since), (Verdict::AwaitsDecision, Some(0)));
}

#[test]
fn a_param_that_the_game_overrides_is_flagged() {
    let mut game = Game::new(FIGHTER);
    game.world.set_bot_param(BOT, "flee_weight", 1.5).unwrap();
    let flags: Vec<_> = ask(&game, state("flee")).flips().iter().map(|it| (it.from, it.is_overridden())).collect();
    assert_eq!(flags, [(1.5, true), (0.975, false)]);
}

#[test]
fn a_margin_a_minimum_time_and_a_sequence_are_told_apart() {
    let after_a_step = |decide: &str, first: &str, asked: &str| {
        let mut game = Game::new(&format!(
            r#"reads: {{ "hp": 0 }}, decide: ({decide}),
               states: {{ "a": (weight: 1, {first}), "b": (weight: "self.hp"), "c": () }}"#
        ));
        game.step();
        game.set(BOT, "hp", 1.2);
        reasons(&ask(&game, state(asked))).join(" ")
    };
    assert_eq!(after_a_step("margin: 0.5", "", "b"), "It weighs 1.2, and must beat the 1 of `a` by the margin of 0.5.");
    assert_eq!(after_a_step("min_time: 2", "", "b"), "`a` is held by its `min_time`.");
    assert!(
        after_a_step("", r#"lasts: 1, then: "c""#, "c").starts_with("It only comes after `a`. `a` runs to its end")
    );
}

#[test]
fn an_action_names_its_clause_its_state_its_cooldown_or_its_luck() {
    let sections = r#"
        params: { "reach": 50, "odds": 0.000001 },
        senses: { "prey": Nearest(tag: "hen") },
        states: { "hunt": (), "rest": () },
        actions: {
            "bite": (when: { "in reach": "prey.distance <= reach" }),
            "pounce": (when: "prey.distance <= reach", chance: PerFrame("odds")),
            "yawn": (during: "rest"),
            "bark": (cooldown: 5),
            "sneeze": (chance: PerFrame(0.000001)),
        },
    "#;
    let mut game = Game::new(sections).with(2, "hen", [80.0, 0.0]);
    game.step();
    let bite = ask(&game, action("bite"));
    assert_eq!(reasons(&bite), ["It needs `in reach`, which does not hold."]);
    assert_eq!(remedies(&bite), ["`bite` fires if `reach` rises from 50 to 80"]);
    assert_eq!(remedies(&ask(&game, action("pounce"))), ["`pounce` gets its chance if `reach` rises from 50 to 80"]);
    assert!(reasons(&ask(&game, action("yawn")))[0].starts_with("The bot is in `hunt`"));
    let bark = ask(&game, action("bark"));
    assert_eq!(reasons(&bark), ["It is cooling down for another 4.98 s, since `bark` fired."]);
    assert_eq!((bark.hindrances()[0].since, bark.verdict()), (Some(0), Verdict::NoSingleChange));
    assert!(reasons(&ask(&game, action("sneeze")))[0].contains("did not come up"));
}

#[test]
fn a_candidate_is_out_of_range_rejected_or_outscored() {
    let sections = r#"
        reads: { "meat": 0 },
        params: { "sight": 300, "greed": 1, "least": 1 },
        senses: {
            "prey": Best(
                tag: "hen",
                within: "sight",
                where: { "worth it": "it.meat >= least" },
                score: { "near": "-it.distance / 10", "plump": "greed * it.meat" },
            ),
        },
        steering: { "go": Seek(target: "prey") },
    "#;
    let mut game = Game::new(sections);
    for (id, x, meat) in [(2, 100.0, 2.0), (3, 200.0, 6.0), (4, 10.0, 0.5), (5, 400.0, 90.0)] {
        game = game.with(id, "hen", [x, 0.0]);
        game.set(id, "meat", meat);
    }
    let outscored = ask(&game, candidate(3));
    assert_eq!(
        reasons(&outscored),
        ["It scores -14, and the choice scores -8. It loses most on `near`: -20 against -10."]
    );
    assert!(remedies(&outscored).contains(&"`prey` takes it if `greed` rises from 1 to 2.51".to_owned()));
    let rejected = ask(&game, candidate(4));
    assert_eq!(reasons(&rejected), ["It fails `worth it`."]);
    assert_eq!(remedies(&rejected), ["`prey` takes it if `least` falls from 1 to 0.5"]);
    let far = ask(&game, candidate(5));
    assert_eq!(reasons(&far), ["It is 400 away, and `prey` reaches 300."]);
    assert_eq!(remedies(&far), ["`prey` takes it if `sight` rises from 300 to 401"]);
}

#[test]
fn a_held_choice_points_to_the_tick_that_made_it() {
    let sections = r#"senses: { "prey": Nearest(tag: "hen", every: 10) }, steering: { "go": Seek(target: "prey") }"#;
    let mut game = Game::new(sections).with(2, "hen", [100.0, 0.0]);
    game.step();
    let game = game.with(3, "hen", [5.0, 0.0]);
    assert_eq!(ask(&game, candidate(3)).hindrances()[0].since, Some(0));
}

#[test]
fn an_inner_state_is_answered_for_at_each_level() {
    let game = Game::new(
        r#"params: { "nerve": (value: 0.5, range: (0, 4)) },
        states: {
            "fight": (weight: "nerve", states: { "press": (), "circle": (weight: 0.5) }),
            "chore": (steps: { "sweep": (lasts: 1), "mop": (lasts: 1) }),
        }"#,
    );
    let inquiry = ask(&game, state("fight.press"));
    assert_eq!(
        reasons(&inquiry),
        ["It is inside `fight`, which the bot is not in.", "`fight` weighs 0.5, and `chore` weighs 1."]
    );
    assert_eq!(remedies(&inquiry), ["`fight.press` wins if `nerve` rises from 0.5 to 1"]);
    assert!(reasons(&ask(&game, state("chore.mop")))[0].contains("comes after `chore.sweep`"));
}
