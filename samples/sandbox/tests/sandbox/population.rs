use crate::support::*;

#[test]
fn the_heavier_cell_eats_and_pellets_grow_back() {
    let mut sandbox = start(
        r#"
        kinds: {
            "cell": (attributes: { "mass": 100 }, radius: "3 * sqrt(self.mass)"),
            "peer": (like: "cell", attributes: { "mass": 95 }),
            "pellet": (radius: 2, attributes: { "mass": 4 }),
        },
        spawns: {
            "cells": (kind: ["cell", "peer"], at: [(400, 400), (425, 400)]),
            "pellets": (kind: "pellet", at: [(380, 400), (360, 400)], respawn: 1),
        },
        eating: (eaters: "cell", food: ["cell", "pellet"], ratio: 1.2)"#,
    );
    run(&mut sandbox, 30);
    assert_eq!((value(&sandbox, "cell", "mass"), all(&sandbox, "pellet").count()), (104.0, 1));
    assert_eq!(all(&sandbox, "peer").count(), 1);
    run(&mut sandbox, 160);
    assert_eq!(all(&sandbox, "peer").count(), 0, "four pellets make the cell heavy enough");
    assert!(one(&sandbox, "cell").radius() > 43.0);
}

#[test]
fn members_arrive_on_schedule_and_waves_and_rounds_follow() {
    let mut sandbox = start(
        r#"
        kinds: { "mayfly": (lasts: 1) },
        spawns: { "swarm": (kind: "mayfly", count: "wave + 1", after: 0.5, every: 0.25) },
        waves: (of: "swarm", pause: 1),
        rounds: (until: "wave == 3", pause: 0)"#,
    );
    let mut arrivals = Vec::new();
    for _ in 0..380 {
        let newest = sandbox.bodies().map(|body| body.id()).max();
        run(&mut sandbox, 1);
        if sandbox.bodies().any(|body| Some(body.id()) > newest) {
            arrivals.push(sandbox.tick());
        }
    }
    assert_eq!(arrivals, [30, 45, 195, 210, 225, 375]);
    assert_eq!(sandbox.hud(), ["Round 2, 0:00", "Wave 1"]);
}

#[test]
fn a_person_takes_over_from_the_behaviour_and_hands_back() {
    let mut sandbox = start(
        r#"
        kinds: { "bait": (tags: "bait"), "hero": (behaviour: "seeker.ron", speed: 120, attributes: { "human": 0 }) },
        spawns: { "bait": (kind: "bait", at: (1000, 400)), "hero": (kind: "hero", at: (400, 400), facing: (1, 0)) },
        player: (kind: "hero")"#,
    );
    hold(&mut sandbox, &walking([-5.0, 0.0]), 60);
    assert_near(one(&sandbox, "hero"), [280.0, 400.0]);
    assert_eq!(value(&sandbox, "hero", "human"), 1.0);
    hold(&mut sandbox, &walking([f32::NAN, 0.0]), 5);
    assert_near(one(&sandbox, "hero"), [280.0, 400.0]);
    run(&mut sandbox, 120);
    assert!(one(&sandbox, "hero").velocity()[0] > 50.0);
    assert_eq!(value(&sandbox, "hero", "human"), 0.0);
}

#[test]
fn ten_thousand_cells_and_fifty_thousand_pellets_fit_the_budget() {
    let sections = r#"
        bounds: Box(size: (40000, 30000)),
        spawns: { "pellets": (count: 50000), "cells": (count: 10000, clear_of: Remove) }"#;
    let mut sandbox = tropism_sandbox::Sandbox::new(&variant("mass", sections), 1);
    run(&mut sandbox, 10);
    let stats = sandbox.stats();
    assert!(stats.counter("meals") > 100.0);
    assert_eq!(stats.counter("ticks_over_budget"), 0.0);
}
