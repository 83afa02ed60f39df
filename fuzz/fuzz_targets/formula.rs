//! A formula, in each kind of place that takes one: a behaviour, a query and an arena.
#![no_main]

use tropism::{Behaviour, Query};
use tropism_fuzz::{Among, loaded, playing};
use tropism_sandbox::{Arena, Sandbox};

const NAMES: &str = r#"
    reads: { "hp": 100, "route": Path, "leader": Entity }, params: { "speed": 90 }, curves: { "fear": [(0, 1), (99, 0)] },
    senses: { "foes": All(tag: "foe", within: 99), "foe": Nearest(tag: "foe") }, fields: { "safety": "it.x" },
    layers: { "scent": Layer(cell: 50) }, claims: { "turn": (on: "foe") }, states: { "chase": (claim: "turn") }"#;

/// Each has `@` where the formula goes.
const PLACES: [&str; 6] = [
    r#"values: { "a": @ }"#,
    r#"memory: { "a": (set: @) }, actions: { "act": (with: { "a": "a" }) }"#,
    r#"steering: { "a": @ }, combine: Ring()"#,
    r#"steering: { "a": Flee(target: "foes", weight: @) }"#,
    r#"steering: { "a": Travel(target: @) }"#,
    r#"functions: { "f(a)": @ }, values: { "b": "max(a in foes: f(a))" }"#,
];

const ARENA: &str = r#"Arena(
    zones: { "pen": Circle(radius: 99) }, kinds: { "ant": (attributes: { "hp": 5 }, radius: @, drift: @) },
    spawns: { "ants": (kind: "ant", count: 3) }, collision: (among: "ant"),
    effects: { "a": (by: "ant", on: Always, do: [Dash(distance: @), Change(attribute: "hp", by: @)]) },
)"#;

libfuzzer_sys::fuzz_target!(|formula: &str| {
    let (literal, place) = (format!("{formula:?}"), PLACES[formula.len() % PLACES.len()]);
    for place in [PLACES[0], place] {
        let text = format!("Behaviour({NAMES}, {})", place.replace('@', &literal));
        let Some(behaviour) = loaded(Behaviour::parse("bot.ron", &text)) else { break };
        playing::run(&behaviour);
        if place == PLACES[0] {
            loaded(Query::new(formula).evaluate(&playing::populate(&behaviour), 0, playing::DT));
        }
    }
    let files = Among { path: "arena.ron", text: &ARENA.replace('@', &literal) };
    if let Some(arena) = loaded(Arena::load(&files, files.path)) {
        playing::play(&mut Sandbox::new(&arena, 1), 3);
    }
});
