use tropism::{Behaviour, NoticeKind};

use crate::support::{Game, assert_near, behaviour, family};

const PARENT: &str = r#"Behaviour(
    params: { "keen": (value: 2, range: (0, 5), doc: "How keen"), "speed": 10 },
    senses: { "target": Nearest(tag: "foe", every: Loss) },
    values: { "anger": "ramp(10)" },
    memory: { "steps": (start: 0, set: "steps + 1") },
    decide: (every: 5, stagger: false),
    states: { "chase": (weight: "keen", steering: { "go": Seek(target: "target") }), "idle": () },
    actions: { "hit": (cooldown: 2) },
    motion: Heading(speed: "speed"),
)"#;

fn child(changes: &str, parent: &str) -> Behaviour {
    let text = format!(r#"Behaviour(extends: "../base/parent.ron", {changes})"#);
    family(&[("bots/child.ron", &text), ("base/parent.ron", parent)]).unwrap_or_else(|problems| panic!("{problems}"))
}

/// A second into a chase of foe 2, with foe 3 now nearer.
fn chasing() -> Game {
    let mut game = Game::empty("");
    game.behaviour = game.add_behaviour(&child("", PARENT));
    game.bot(1, [0.0; 2]);
    game.thing(2, "foe", [500.0, 0.0]);
    game.run(60);
    game.thing(3, "foe", [0.0, 20.0]);
    game
}

#[test]
fn a_child_changes_only_what_it_names_and_keeps_the_parents_order() {
    let child = child(
        r#"params: { "extra": 1, "keen": 3 }, states: { "nap": (), "chase": (weight: 0), "idle": Remove }"#,
        PARENT,
    );
    let params: Vec<_> =
        child.params().iter().map(|param| (&*param.name, param.value, &*param.doc, &*param.place.file)).collect();
    assert_eq!(
        params,
        [
            ("keen", 3.0, "How keen", "bots/child.ron"),
            ("speed", 10.0, "", "base/parent.ron"),
            ("extra", 1.0, "", "bots/child.ron")
        ]
    );
    assert_eq!(child.states().collect::<Vec<_>>(), ["chase", "nap"]);
    assert_eq!(child.terms().collect::<Vec<_>>(), ["go"]);
}

#[test]
fn ramps_timers_targets_and_memory_survive_an_edit_of_a_weight_or_of_the_parent() {
    let reshaped = PARENT
        .replace("memory: {", r#"memory: { "new": (start: 4),"#)
        .replace("states: {", r#"states: { "first": (weight: 0.1),"#);
    for edited in
        [child(r#"params: { "keen": 3, "speed": 20 }"#, PARENT), child(r#"params: { "speed": 20 }"#, &reshaped)]
    {
        let mut game = chasing();
        game.world.reload(game.behaviour, &edited).unwrap();
        assert_near(game.number("anger"), 0.1, 1e-5);
        assert_eq!(game.number("steps"), 61.0);
        assert_eq!(game.ticks_when(61, |game| !game.fired(1).is_empty() || game.intent(1).unwrap().decided()), [60]);
        assert_eq!((game.state(1).as_str(), game.target(1), game.velocity(1).x), ("chase", Some(2), 20.0));
    }
}

#[test]
fn a_bot_whose_state_is_deleted_decides_again_with_a_notice() {
    let mut game = chasing();
    game.world.reload(game.behaviour, &child(r#"states: { "chase": Remove }"#, PARENT)).unwrap();
    assert_eq!(game.stretches(1), "idle 1");
    assert_eq!(game.notices().iter().map(|notice| notice.kind).collect::<Vec<_>>(), [NoticeKind::StateRemoved]);
    assert_eq!(game.notices()[0].to_string(), "bot 1: state `chase` was removed by a reload, so the bot decided again");
}

#[test]
fn a_memory_that_changes_type_starts_afresh() {
    let mut game = Game::new(r#"memory: { "m": (start: 5) }"#);
    game.advance();
    game.world.reload(game.behaviour, &behaviour(r#"memory: { "m": (start: (1, 2)) }"#)).unwrap();
    assert_eq!(game.value("m").vector(), Some([1.0, 2.0]));
}

#[test]
fn overrides_outlast_a_reload_and_leave_other_behaviours_alone() {
    let mut game = chasing();
    let first = game.behaviour;
    game.bot(4, [0.0; 2]);
    game.behaviour = game.add_behaviour(&child(r#"params: { "speed": 7 }"#, PARENT));
    game.bot(5, [0.0; 2]);
    game.set_param(first, "speed", 30.0).unwrap();
    game.set_bot_param(1, "speed", 40.0).unwrap();
    game.reload(first, &child(r#"values: { "more": 1 }"#, PARENT)).unwrap();
    let speeds = |game: &mut Game| [1, 4, 5].map(|id| game.velocity(id).length().round());
    assert_eq!(game.watch(1, speeds), [[40.0, 30.0, 7.0]]);
    game.clear_param(first, "speed").unwrap();
    game.clear_bot_param(1, "speed").unwrap();
    assert_eq!(game.watch(1, speeds), [[10.0, 10.0, 7.0]]);
}
