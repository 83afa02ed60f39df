//! Behaviours that use other files.

use tropism::{Behaviour, Bundle, World};

use crate::support::*;

const NUDGE: &str = r#"Behaviour(
    needs: { "target": Entity },
    params: { "push": 1 },
    functions: { "way(it)": "direction(self, it)" },
    memory: { "steps": (start: 0, set: "steps + push") },
    steering: { "toward": "way(target) * push" },
)"#;

fn game_of(behaviour: &Behaviour) -> Game {
    let mut world = World::new(1);
    let mut game = Game { behaviour: world.add_behaviour(behaviour), world, dt: DT };
    game.bot(1, [0.0; 2]);
    game.thing(2, "east", [5000.0, 0.0]);
    game.thing(3, "south", [0.0, 5000.0]);
    game
}

fn user(body: &str) -> Result<Behaviour, tropism::Problems> {
    let senses = r#"senses: { "target": Nearest(tag: "east"), "other": Nearest(tag: "south") }"#;
    family(&[("bots/bot.ron", &format!("Behaviour({senses}, {body})")), ("parts/nudge.ron", NUDGE)])
}

#[test]
fn a_part_is_used_twice_with_its_own_names_params_and_inputs() {
    let behaviour = user(
        r#"uses: { "a": "../parts/nudge.ron", "b": (file: "../parts/nudge.ron", with: { "target": "other", "push": 0.25 }) },
        params: { "a.push": 0.5 }, values: { "both": "a.steps + b.steps" }"#,
    );
    let bundle = Bundle::read(&Bundle::new(&[behaviour.unwrap()]).unwrap().to_bytes()).unwrap();
    let mut game = game_of(bundle.behaviours().next().unwrap().1);
    game.advance();
    assert_eq!(game.velocity(1).to_array(), [50.0, 25.0]);
    game.world = World::from_snapshot(&game.snapshot()).unwrap();
    game.set_bot_param(1, "b.push", 1.0).unwrap();
    assert_eq!(game.number("both"), 2.25);
}

#[test]
fn a_state_is_a_part_and_the_same_attack_serves_two_targets() {
    let mut game = game_of(
        &user(
            r#"states: {
                "jab": (is: "tropism:attack", with: { "strike": "punch", "range": 9000, "wind_up_time": 0.1, "recover_time": 0.1 }, cooldown: 9),
                "kick": (is: "tropism:attack", with: { "strike": "punch", "target": "other", "range": 9000, "lunge_speed": 70 }),
            },
            actions: { "punch": () }"#,
        )
        .unwrap(),
    );
    assert_eq!(
        game.clone().stretches(56),
        "jab.wind_up 6, jab.strike 12, jab.recover 6, kick.wind_up 30, kick.strike 2"
    );
    assert_eq!(game.ticks_when(56, |game| game.fired(1) == ["punch"]), [6, 54]);
    assert_eq!(game.velocity(1).to_array(), [0.0, 70.0]);
}

#[test]
fn every_part_of_the_library_loads_alone_and_has_a_doc() {
    for (path, text) in tropism::library::parts() {
        let part = Behaviour::parse("part.ron", text).unwrap_or_else(|problems| panic!("{path}: {problems}"));
        assert!(part.warnings().is_empty() && !part.doc().is_empty(), "{path}");
        game_of(&part).run(3);
    }
}

#[test]
fn mistakes_are_reported_where_the_part_is_used() {
    for (body, expected) in [
        (r#"uses: { "a": "tropism:flee_when_hurt" }"#, "this part needs `threat`"),
        (r#"uses: { "a": "tropism:stnu" }"#, "tropism:stun"),
        (r#"uses: { "a": "nudge.ron" }"#, "cannot be read"),
        (r#"uses: { "a": "bot.ron" }"#, "circle"),
        (r#"uses: { "a": (file: "../parts/nudge.ron", with: { "psuh": 2 }) }"#, "did you mean `push`"),
        (r#"uses: { "a": (file: "../parts/nudge.ron", with: { "target": 3 }) }"#, "needs"),
        (r#"states: { "a": (is: "tropism:attack", with: { "strike": "bite" }) }"#, "`bite`"),
    ] {
        let problems = user(body).unwrap_err();
        let first = problems.iter().next().unwrap();
        assert!(problems.to_string().contains(expected) && first.place.file == "bots/bot.ron", "{problems}");
    }
}

#[test]
fn parts_that_multiply_are_refused_at_the_limit() {
    let text = |level: usize| {
        let uses: String = (0..8).map(|index| format!(r#""p{index}": "{}.ron","#, level + 1)).collect();
        (format!("{level}.ron"), format!("Behaviour(uses: {{ {} }})", if level < 7 { &uses } else { "" }))
    };
    let files: std::collections::BTreeMap<_, _> = (0..8).map(text).collect();
    assert!(Behaviour::load_from(&files, "0.ron").unwrap_err().to_string().contains("at most 256 times"));
}

#[test]
fn all_users_of_a_part_compete_for_its_claim_whatever_they_call_it() {
    let seat = r#"Behaviour(claims: { "seat": () }, states: { "sit": (claim: "seat", weight: 2) })"#;
    let [first, second] = ["rest", "perch"].map(|name| {
        let bot = format!(r#"Behaviour(states: {{ "{name}": (is: "seat.ron"), "stand": () }})"#);
        family(&[(&format!("{name}.ron"), &bot), ("seat.ron", seat)]).unwrap()
    });
    let mut game = game_of(&first);
    game.behaviour = game.add_behaviour(&second);
    game.bot(4, [50.0, 0.0]);
    game.run(5);
    assert_eq!([game.state(1), game.state(4)], ["rest", "stand"]);
    game.despawn(1).unwrap();
    game.run(5);
    assert_eq!(game.state(4), "perch");
}
