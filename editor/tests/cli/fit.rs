//! `tropism fit`

use crate::support::*;

const GUARD: &str = r#"Behaviour(
    reads: { "hp": 100, "armed": 1 },
    params: {
        "nerve": (value: 50, range: (0, 100)), // Below this it flees.
        "reach": (value: 100, range: (0, 400)),
        "pace": 60,
    },
    senses: { "foe": Nearest(tag: "foe") },
    states: {
        "flee": (when: "self.hp < nerve", weight: 5),
        "shoot": (when: { "has a gun": "self.armed > 0", "near": "foe.distance < reach", "bold": "self.hp > nerve" }, weight: 2),
        "watch": (weight: Response(value: "foe.distance", curve: [(0, 1), (1000, 0.2)])),
        "sleep": (weight: 0.1),
    },
    motion: Heading(speed: "pace"),
)
"#;

/// Each example is a guard with some hit points and a foe at some distance, and the state that it should be in.
fn project(examples: &[(u32, u32, u32, &str)]) -> Folder {
    let folder = Folder::with(&[("guard.ron", GUARD)]);
    for (at, (hp, armed, distance, state)) in examples.iter().enumerate() {
        let arena = format!(
            r#"Arena(bounds: Box(size: (2000, 100)), kinds: {{ "foe": (tags: "foe"), "guard": (behaviour: "../guard.ron",
               attributes: {{ "hp": {hp}, "armed": {armed} }}) }}, spawns: {{ "a": (kind: "guard", at: (50, 50)),
               "b": (kind: "foe", at: ({}, 50)) }})"#,
            50 + distance
        );
        let check = format!(
            r#"Check(arena: "../arenas/{at}.ron", seconds: 0.1, expect: {{ "case {at}": Always(that: "state == '{state}'") }})"#
        );
        folder.write(&format!("arenas/{at}.ron"), arena.as_bytes());
        folder.write(&format!("checks/{at}.ron"), check.as_bytes());
    }
    folder
}

#[test]
fn it_finds_the_least_change_and_writes_nothing_else() {
    let folder = project(&[(70, 1, 50, "flee"), (80, 1, 250, "shoot"), (90, 1, 300, "watch")]);
    let reply = folder.tropism(&["fit", "checks"]);
    assert_says(
        &reply.out,
        &["2 of 3 expectations failed", "nerve from 50 to 70.1", "reach from 100 to 251", "+        \"reach"],
    );
    assert_eq!((reply.code, folder.text("guard.ron")), (0, GUARD.to_owned()));
    assert_eq!(folder.tropism(&["fit", "checks", "--write"]).code, 0);
    assert_eq!(folder.text("guard.ron"), GUARD.replace("value: 50", "value: 70.1").replace("value: 100", "value: 251"));
    assert_eq!(folder.tropism(&["test", "checks"]).code, 0);
    assert_says(&folder.tropism(&["fit", "checks"]).out, &["Nothing needs changing"]);
}

#[test]
fn it_turns_two_params_at_once_and_only_those_that_it_may() {
    let folder = project(&[(20, 1, 300, "shoot")]);
    let found = &folder.tropism(&["fit", "checks/0.ron", "--json"]).lines()[0];
    assert_eq!(Vec::from_iter(found["changes"].as_array().unwrap().iter().map(|it| number(&it["to"]))), [19.9, 301.0]);
    assert!(found["sway"]["changed"].as_u64() > Some(0));
    folder.tropism(&["fit", "checks", "--vary", "nerve", "--write"]).assert_fails(1, &["No numbers", "case 0"]);
    folder.tropism(&["fit", "checks", "--vary", "nerv"]).assert_fails(2, &["did you mean `nerve`"]);
    assert_eq!(folder.text("guard.ron"), GUARD);

    let folder = project(&[(90, 1, 600, "shoot")]);
    assert_says(&folder.tropism(&["fit", "checks", "--vary", "reach=700..900"]).out, &["to 700"]);
    assert_eq!(folder.tropism(&["fit", "checks"]).code, 1);
    assert_says(&folder.tropism(&["fit", "checks", "--vary", "guard.reach=0..900"]).out, &["to 601"]);
}

#[test]
fn weights_and_curves_change_only_when_asked() {
    let folder = project(&[(90, 1, 900, "sleep"), (90, 1, 200, "watch")]);
    folder.tropism(&["fit", "checks"]).assert_fails(1, &["`weights` and `curves`"]);
    assert_says(
        &folder.tropism(&["fit", "checks", "--vary", "weights"]).out,
        &["the weight of sleep from 0.1 to 0.28"],
    );
    assert_says(&folder.tropism(&["fit", "checks", "--vary", "curves", "--write"]).out, &["in the curve of watch"]);
    assert_eq!(folder.tropism(&["test", "checks"]).code, 0);
}

#[test]
fn it_names_the_examples_that_conflict_or_the_condition_that_forbids() {
    let folder = project(&[(90, 1, 50, "shoot"), (60, 1, 900, "flee"), (10, 1, 900, "flee"), (55, 1, 900, "watch")]);
    let reply = folder.tropism(&["fit", "checks", "--write"]);
    reply.assert_fails(1, &["conflict", "“case 1” (checks/1.ron:1:", "case 3"]);
    assert!(!reply.err.contains("case 0") && !reply.err.contains("case 2"), "{}", reply.err);
    assert_eq!(folder.text("guard.ron"), GUARD);
    project(&[(90, 0, 50, "shoot")])
        .tropism(&["fit", "checks", "--vary", "weights"])
        .assert_fails(1, &["It needs `has a gun`", "guard.ron:11:"]);
}
