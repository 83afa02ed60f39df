//! Zones, positions in formulas, counting by condition, and scores.

use tropism_sandbox::Sandbox;

use crate::support::*;

/// One walker starts left of the zone and one inside it. Both go right at a unit a tick.
const CROSSING: &str = r#"
    zones: { "strip": Box(corner: (100, 0), size: (100, 300)), "pond": Circle(center: (250, 100), radius: 5) },
    kinds: { "walker": (team: 3, drift: 60, attributes: { "seen_at": 0 }) },
    spawns: { "walkers": (kind: "walker", at: [(50.5, 100), (150.5, 200)], facing: (1, 0)) },"#;

#[test]
fn entering_and_leaving_fire_once_each_and_starting_outside_is_not_leaving() {
    let mut sandbox = start(&format!(
        r#"{CROSSING} effects: {{
            "in": (by: "walker", on: Enter("strip")),
            "out": (by: "walker", on: Leave("strip")),
            "wet": (by: "walker", on: Becomes("inside('pond')")),
        }}"#
    ));
    for (ticks, expected) in [(49, [1, 0, 0]), (1, [2, 1, 0]), (99, [2, 1, 0]), (1, [2, 2, 0]), (100, [2, 2, 1])] {
        run(&mut sandbox, ticks);
        let counts = ["in", "out", "wet"].map(|name| sandbox.stats().effects.get(name).copied().unwrap_or(0));
        assert_eq!(counts, expected, "at tick {}", sandbox.tick());
    }
}

#[test]
fn formulas_read_positions_and_count_by_condition() {
    let mut sandbox = start(&format!(
        r#"{CROSSING}
        effects: {{ "pass": (by: "walker", on: Becomes("self.x > 160"), do: Set(attribute: "seen_at", to: "self.y")) }},
        scoreboard: {{
            "Seen": "count('walker' where seen_at)",
            "High": "count('walker' where it.y < 150 and x > 60)",
            "In": "count('walker' where inside('strip'))",
        }}"#
    ));
    assert_eq!(sandbox.hud(), ["Seen: 0", "High: 0", "In: 1"]);
    run(&mut sandbox, 70);
    assert_eq!(sandbox.hud(), ["Seen: 1", "High: 1", "In: 1"]);
    assert_eq!(all(&sandbox, "walker").filter_map(|it| it.attribute("seen_at")).collect::<Vec<_>>(), [0.0, 200.0]);
    assert_eq!(Sandbox::restore(sandbox.arena(), &sandbox.save()).unwrap().stats().scoreboard["Seen"], 1.0);
}

#[test]
fn a_team_that_can_score_starts_at_zero() {
    let scoring = format!(r#"{CROSSING} effects: {{ "dip": (by: "walker", on: Enter("pond"), do: Score) }}"#);
    let mut reloaded = start(CROSSING);
    assert!(reloaded.stats().score.is_empty());
    reloaded.reload_arena(&arena(&scoring));
    for sandbox in [start(&scoring), reloaded] {
        assert_eq!((sandbox.hud(), sandbox.stats().score), (vec!["Team 3: 0".to_owned()], [(3, 0.0)].into()));
    }
}

#[test]
fn everyone_counting_everyone_is_cut_short() {
    let sandbox = start(
        r#"kinds: { "ant": (attributes: { "rivals": "count('ant' where it.x > self.x)" }) },
        spawns: { "ants": (kind: "ant", count: 3000) }"#,
    );
    assert_eq!(sandbox.stats().counter("ticks_over_budget"), 1.0);
}

#[test]
fn mistakes_say_what_to_write() {
    for (formula, expected) in [
        ("count('walker' where inside('strp'))", "did you mean `strip`"),
        ("count('walker' where sean_at)", "did you mean `seen_at`"),
        ("count('walker', seen_at)", "`where` and a condition"),
        ("count('walker' where count('walker' where x) > 1)", "cannot be inside another"),
        ("inside('strip')", "where inside('strip')"),
        ("inside('strip', target)", "`target` means nothing here"),
        ("it.x", "`it` is the body being counted"),
    ] {
        let problems = load(&format!("{CROSSING} rounds: (until: \"{formula}\")"), &[]).expect_err(formula);
        assert!(problems.to_string().contains(expected), "{problems}");
    }
}
