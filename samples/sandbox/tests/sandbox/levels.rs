//! Maps, pieces and what the rules make of them.

use tropism::level::Blocks;
use tropism_sandbox::Sandbox;

use crate::support::*;

const WALKER: &str =
    r#"Behaviour(senses: { "goal": Nearest(tag: "bait") }, steering: { "go": Travel(target: "goal") })"#;
const KINDS: &str = r#"kinds: { "a": (radius: 10, behaviour: "walker.ron"), "b": (tags: "bait") }"#;

/// `a` and `b` in the grid are a walker and its goal.
fn in_grid(rows: &[&str], layers: &str, more: &str) -> String {
    format!("level: (grid: {rows:?}, scale: 40, layers: {{ {layers} }}), {KINDS}, {more}")
}

fn walking_in(sections: &str) -> Sandbox {
    Sandbox::new(&arena_with(sections, &[("walker.ron", WALKER)]), 1)
}

#[test]
fn a_bot_spawns_at_its_object_waits_at_a_door_and_goes_on_when_it_opens() {
    let gate = r#"pieces: { "gate": (outline: [(80, 40), (120, 40), (120, 80), (80, 80)], when: "time < 3") }"#;
    let mut sandbox = walking_in(&in_grid(&["a.#.b", ".....", "..#.."], "", gate));
    assert_near(one(&sandbox, "a"), [20.0, 20.0]);
    run(&mut sandbox, 170);
    assert!(at(one(&sandbox, "a")).distance([70.0, 20.0].into()) < 1.0);
    run(&mut sandbox, 200);
    assert!(at(one(&sandbox, "a")).distance([180.0, 20.0].into()) < 1.0);
}

#[test]
fn a_door_that_shuts_on_a_body_moves_it_out_and_a_reload_leaves_it_as_it_is() {
    let sections = |count: u32| {
        format!(
            r#"pieces: {{ "gate": (outline: [(80, 0), (120, 0), (120, 99), (80, 99)]) }},
               kinds: {{ "a": (radius: 10), "timer": () }},
               spawns: {{ "a": (kind: "a", at: (90, 50), after: 0.5), "t": (kind: "timer", count: {count}, at: (500, 500)) }},
               effects: {{ "open": (by: "timer", on: Always, when: "time < 0.1", do: Switch(piece: "gate", on: false)),
                           "shut": (by: "timer", on: Becomes("time > 1"), do: Switch(piece: "gate", on: true)) }}"#
        )
    };
    let mut sandbox = start(&sections(1));
    run(&mut sandbox, 20);
    sandbox.reload_arena(&arena(&sections(2)));
    run(&mut sandbox, 20);
    assert_near(one(&sandbox, "a"), [90.0, 50.0]);
    run(&mut sandbox, 40);
    assert_near(one(&sandbox, "a"), [70.0, 50.0]);
}

#[test]
fn a_pit_stops_a_body_but_not_a_shot_and_a_link_leads_over_it() {
    let level = r#"level: (grid: ["..~.."], scale: 40, layers: { "~": (blocks: "walking") })"#;
    let mut sandbox = start(&format!(
        r#"{level}, kinds: {{ "cart": (radius: 10, drift: 100), "dart": (like: "cart", hits: "far"), "far": () }},
           spawns: {{ "both": (kind: ["cart", "dart"], at: (20, 20), facing: (1, 0)) }}"#
    ));
    run(&mut sandbox, 90);
    assert_near(one(&sandbox, "cart"), [70.0, 20.0]);
    assert_near(one(&sandbox, "dart"), [170.0, 20.0]);

    let jump = r#"pieces: { "jump": (from: (60, 20), to: (140, 20)) }"#;
    let mut sandbox = walking_in(&in_grid(&["a.~.b"], r#""~": (blocks: "walking")"#, jump));
    run(&mut sandbox, 120);
    assert!(at(one(&sandbox, "a")).distance([180.0, 20.0].into()) < 1.0);
}

#[test]
fn anywhere_keeps_out_of_rock_whether_that_is_tiles_or_an_outline_of_walls() {
    let spawns = r#"kinds: { "a": (radius: 5) }, spawns: { "a": (kind: "a", count: 200) }"#;
    let tiles = r########"level: (grid: ["....####", "....##.#", "....####"], scale: 100)"########;
    let walls = r#"bounds: Box(size: (700, 300)), walls: { "rock": (through: [(400, 0), (400, 300)]) }"#;
    for level in [tiles, walls] {
        let sandbox = start(&format!("{level}, {spawns}"));
        assert_eq!(all(&sandbox, "a").filter(|body| at(*body).x < 400.0).count(), 200, "{level}");
    }
    let named = spawns.replace("count: 200) }", r#"count: 200), "b": (kind: "a", at: (600, 100)) }"#);
    assert!(all(&start(&format!("{walls}, {named}")), "a").all(|body| at(body).x > 400.0));
}

#[test]
fn a_mistake_in_a_level_names_its_place_and_cause() {
    for (sections, expected) in [
        (r#"level: (file: "gone.tmx")"#, "arena.ron:1:21: error: gone.tmx"),
        (r#"level: (scale: 2)"#, "needs either `file` or `grid`"),
        (r#"level: (grid: ["..", "."])"#, "the grid"),
        (r#"level: (grid: ["q."]), kinds: { "a": () }, spawns: { "a": (kind: "a", at: "z") }"#, "no object called `z`"),
        (r#"pieces: { "gate": (when: true) }"#, "`gate` has no shape"),
        (r#"pieces: { "p": (outline: [(0, 0), (9, 0), (9, 9)], blocks: "walkng") }"#, "did you mean `walking`"),
        (
            r#"kinds: { "a": () }, effects: { "e": (by: "a", on: Always, do: Switch(piece: "x", on: 1)) }"#,
            "no piece called `x`",
        ),
    ] {
        let refusal = load(sections, &[]).unwrap_err().to_string();
        assert!(refusal.contains(expected), "{refusal}");
    }
}

#[test]
fn in_the_dungeon_nobody_enters_a_wall_or_the_pit_and_every_ghoul_sets_out() {
    let mut sandbox = Sandbox::new(&sample("dungeon"), 2);
    assert_eq!((all(&sandbox, "ghoul").count(), sandbox.routes().len(), sandbox.zones().count()), (200, 1, 1));
    let starts: Vec<_> = all(&sandbox, "ghoul").map(|body| (body.id(), at(body))).collect();
    let mut has_left = vec![false; starts.len()];
    for _ in 0..600 {
        run(&mut sandbox, 1);
        let ground = sandbox.world().ground();
        assert!(
            sandbox.bodies().all(|body| !ground.is_solid(body.position(), Blocks::WALKING)),
            "{}",
            moment(&sandbox)
        );
        for (&(id, start), has_left) in starts.iter().zip(&mut has_left) {
            *has_left |= sandbox.body(id).is_none_or(|body| at(body).distance(start) > 150.0);
        }
    }
    assert_eq!(has_left.iter().filter(|&&has_left| has_left).count(), 200);
}
