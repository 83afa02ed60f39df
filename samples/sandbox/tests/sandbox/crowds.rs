//! Avoidance where the game slides bodies along walls, and so does not move them quite as they asked.

use glam::Vec2;
use tropism_sandbox::Sandbox;

use crate::support::*;

/// Rooms with ragged sides, joined by doors for one, two and three abreast.
const CAVE: [&str; 19] = [
    "##################################",
    "#.......####.........###.........#",
    "#........##...........#..........#",
    "#.........#......##..............#",
    "#................##...#..........#",
    "##........#...........##........##",
    "###......###.........####......###",
    "####..#########..###########.#####",
    "####..#########..###########.#####",
    "###....######......########...####",
    "#.......####........#####.......##",
    "#........##..........###.........#",
    "#..##............................#",
    "#..##....##..........###....#....#",
    "#........###........####....#....#",
    "#.......#####......####..........#",
    "##...............................#",
    "###.....######....######........##",
    "##################################",
];

fn walker(motion: &str) -> String {
    format!(
        r#"Behaviour(body_radius: 0.35, steering: {{ "go": Travel(target: "flag") }}, motion: {motion}, avoidance: (of: "others"),
                     senses: {{ "others": All(tag: "walker"), "flag": Random(tag: "flag", every: Loss, keep_while: "not falls_short or route_left > self.radius") }})"#
    )
}

#[test]
fn a_crowd_that_jams_in_a_cave_does_not_overlap_and_gets_on() {
    let sections = format!(
        r#"level: (grid: {CAVE:?}),
           kinds: {{ "flag": (tags: "flag", radius: 0.35), "walker": (tags: "walker", radius: 0.35, behaviour: "walker.ron") }},
           spawns: {{ "walkers": (kind: "walker", count: 90, at: Anywhere, clear_of: (any: "walker", by: 1)),
                      "flags": (kind: "flag", count: 12, at: Anywhere, respawn: 0.5) }},
           effects: {{ "collect": (by: "walker", on: Touch("flag"), do: [Destroy(who: Target), Score]) }}"#
    );
    let motions = [
        ("max_speed: 1.4", 0.005),
        ("max_speed: 6.75", 0.005),
        ("max_speed: 1.4, acceleration: 4", 0.05),
        ("max_speed: 5, acceleration: 30", 0.05),
    ];
    for (motion, most) in motions {
        let arena = arena_with(&sections, &[("walker.ron", &walker(&format!("Velocity({motion})")))]);
        for seed in seeds(1) {
            let mut sandbox = Sandbox::new(&arena, seed);
            run(&mut sandbox, 60);
            for _ in 0..3600 {
                run(&mut sandbox, 1);
                let places = Vec::from_iter(all(&sandbox, "walker").map(at));
                for (index, a) in places.iter().enumerate() {
                    let overlaps = |b: &Vec2| a.distance(*b) < 0.7 * (1.0 - most);
                    assert!(!places[..index].iter().any(overlaps), "{motion}: at {a} in {}", moment(&sandbox));
                }
            }
            let taken = sandbox.stats().effects["collect"];
            assert!(taken > 150, "{motion}: {taken} flags by {}", moment(&sandbox));
        }
    }
}
