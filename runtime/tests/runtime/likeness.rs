//! Senses that are `like` others.

use crate::support::*;

/// Apples at 10, 20 and 30 from the bot, and pears at 15, 25 and 35.
fn orchard(senses: &str) -> Game {
    let mut game = Game::new(&format!("senses: {{ {senses} }}"));
    for (id, tag) in [(10, "apple"), (20, "apple"), (30, "apple"), (15, "pear"), (25, "pear"), (35, "pear")] {
        game.thing(id, tag, [id as f32, 0.0]);
    }
    game
}

#[test]
fn a_sense_inherits_whatever_it_does_not_give() {
    let game = orchard(
        r#""apple": Best(tag: "apple", with: { "ideal": 12, "miss": "abs(it.distance - ideal)" }, score: "-miss"),
           "far_apple": Best(like: "apple", with: { "ideal": 33 }),
           "far_pear": Best(like: "far_apple", from: Near(tag: "pear")),
           "reachable_pear": Best(like: "far_pear", within: 30)"#,
    );
    let found = ["apple", "far_apple", "far_pear", "reachable_pear"].map(|name| game.sensed(1, name));
    assert_eq!(found, [[10], [30], [35], [25]]);
}

#[test]
fn nested_sources_are_replaced_rather_than_merged() {
    let game = orchard(
        r#""pairs": All(from: { "pear": Near(tag: "pear"), "apple": Near(tag: "apple") }),
           "singles": All(like: "pairs", from: { "apple": Near(tag: "apple") })"#,
    );
    assert_eq!(["pairs", "singles"].map(|name| game.sensed(1, name).len()), [9, 3]);
}

#[test]
fn a_mistake_is_reported_once_with_its_cause() {
    let long = format!(r#""a": All(tag: "x", where: "true{}")"#, " ".repeat(400_000));
    let copies = format!(r#"{long}, "b": All(like: "a"), "c": All(like: "a"), "d": All(like: "c")"#);
    for (senses, expected) in [
        (r#""foes": All(tag: "x"), "b": All(like: "fose")"#, "did you mean `foes`"),
        (r#""a": All(like: "a")"#, "written above it"),
        (r#""a": All(like: "b"), "b": All(like: "a")"#, "written above it"),
        (r#""a": All(tag: "x"), "b": Nearest(like: "a")"#, "another kind of sense"),
        (r#""a": All(tag: "x"), "b": All(like: 3)"#, "expected text"),
        (r#""a": All(tag: "x", where: "oops"), "b": All(like: "a")"#, "nothing is called `oops`"),
        (&copies, "too long"),
    ] {
        let problems = try_behaviour(&format!("senses: {{ {senses} }}")).expect_err(expected);
        assert!(problems.len() == 1 && problems.to_string().contains(expected), "{expected}: {problems}");
    }
}
