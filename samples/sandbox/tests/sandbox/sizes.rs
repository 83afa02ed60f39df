//! Arenas in other units of length.

use tropism_sandbox::Sandbox;

use crate::support::*;

const WALKER: &str = r#"Behaviour(body_radius: 0.4, steering: { "drift": Wander() })"#;

#[test]
fn what_an_arena_leaves_out_suits_its_behaviours() {
    let kinds = r#"kinds: { "bot": (behaviour: "walker.ron"), "you": () }, spawns: { "all": (kind: ["bot", "you"], at: (9, 9)) }"#;
    let arena = arena_with(&format!(r#"{kinds}, player: (kind: "you")"#), &[("walker.ron", WALKER)]);
    let mut sandbox = Sandbox::new(&arena, 1);
    hold(&mut sandbox, &walking([1.0, 0.0]), 60);
    assert!(arena.warnings().is_empty() && one(&sandbox, "bot").radius() == 0.4);
    assert_near(one(&sandbox, "you"), [15.0, 9.0]);
    hold(&mut sandbox, &walking([1.0, 1.0]), 600);
    assert_near(one(&sandbox, "you"), [48.0 - 0.48, 32.0 - 0.48]);
}

#[test]
fn bodies_far_from_a_behaviours_size_are_warned_of() {
    for (file, radius, is_warned) in
        [("walker", 12.0, true), ("seeker", 0.4, true), ("walker", 1.0, false), ("seeker", 40.0, false)]
    {
        let kinds = format!(
            r#"kinds: {{ "bot": (behaviour: "{file}.ron", radius: {radius}, tags: "bait") }}, spawns: {{ "bot": (kind: "bot") }}"#
        );
        let warnings = arena_with(&kinds, &[("walker.ron", WALKER)]).warnings().to_string();
        assert_eq!(warnings.contains(&format!("body_radius: {radius}")), is_warned, "{file}: {warnings}");
    }
}

#[test]
fn stock_bodies_in_a_tiny_arena_are_warned_of() {
    for (file, width, is_warned) in [("seeker", 40, true), ("seeker", 400, false), ("walker", 40, false)] {
        let kinds = format!(
            r#"kinds: {{ "bot": (behaviour: "{file}.ron", tags: "bait") }}, spawns: {{ "bot": (kind: "bot") }}"#
        );
        let arena = arena_with(&format!("bounds: Box(size: ({width}, 30)), {kinds}"), &[("walker.ron", WALKER)]);
        assert_eq!(arena.warnings().to_string().contains("only 40 across"), is_warned, "{file} in {width}");
    }
}
