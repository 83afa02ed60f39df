//! What guards notice and do about it, in set scenes and over whole seeded runs.

use std::collections::BTreeMap;

use glam::Vec2;
use tropism::Value;
use tropism_sandbox::{Arena, Sandbox};

use crate::support::*;

/// The sample's rooms with one guard, who stands at (200, 200) facing east, and a thief on a script.
fn scene(start: &str, script: &str, spawns: &str) -> Arena {
    scene_with(r#"Behaviour(extends: "behaviours/stealth/guard.ron")"#, 300.0, start, script, spawns)
}

fn scene_with(guard: &str, speed: f32, start: &str, script: &str, spawns: &str) -> Arena {
    let sections = format!(
        r#"extends: "samples/arenas/stealth.ron",
        routes: {{ "north_west": [(200, 200), (260, 200), (260, 100), (100, 100), (100, 200)] }},
        kinds: {{
            "thief": (behaviour: None, speed: {speed}, script: [{script}, Wait(100)]),
            "guard": (behaviour: "guard.ron"),
            "sentry": (like: "guard", params: {{ "walk_speed": 0 }}),
        }},
        spawns: {{
            "north_west": (facing: (1, 0)), "north_halls": Remove, "south_halls": Remove, "jewels": Remove,
            "thief": (at: {start}), {spawns}
        }},
        effects: {{ "footsteps": Remove, "caught": Remove }}"#
    );
    arena_with(&sections, &[("guard.ron", guard)])
}

fn guard(sandbox: &Sandbox) -> u64 {
    all(sandbox, "guard").map(|guard| guard.id()).min().unwrap()
}

fn memory(sandbox: &Sandbox, id: u64, name: &str) -> Value {
    sandbox.world().explain(id, sandbox.dt()).unwrap().memory.into_iter().find(|held| held.name == name).unwrap().value
}

fn suspicion(sandbox: &Sandbox) -> f32 {
    let Value::Number(suspicion) = memory(sandbox, guard(sandbox), "suspicion") else { panic!("not a number") };
    suspicion
}

/// The states that a guard goes through, and where it is in each tick of each.
fn story(sandbox: &mut Sandbox, id: u64, seconds: u32) -> (Vec<String>, Vec<Vec<Vec2>>) {
    let (mut states, mut tracks) = (Vec::new(), Vec::new());
    for _ in 0..seconds * 60 {
        run(sandbox, 1);
        if states.last().is_none_or(|last| last != state(sandbox, id)) {
            states.push(state(sandbox, id).to_owned());
            tracks.push(Vec::new());
        }
        tracks.last_mut().unwrap().push(at(sandbox.body(id).unwrap()));
    }
    (states, tracks)
}

fn is_behind_a_wall(sandbox: &Sandbox, from: Vec2, to: Vec2) -> bool {
    let parts = |a: Vec2, b: Vec2, c: Vec2, d: Vec2| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
    let mut walls = sandbox.walls().map(|wall| (Vec2::from(wall.from), Vec2::from(wall.to)));
    walls.any(|(a, b)| parts(a, b, from, to) && parts(from, to, a, b))
        || sandbox.obstacles().any(|(center, radius)| line_distance(center.into(), from, to) < radius - 0.01)
}

#[test]
fn a_guard_sees_only_in_range_in_its_cone_and_with_no_wall_between() {
    let sees = |place| {
        let mut sandbox = Sandbox::new(&scene(place, "Wait(1)", ""), 1);
        run(&mut sandbox, 2);
        suspicion(&sandbox) > 0.0
    };
    assert!(sees("(350, 280)") && sees("(450, 200)"));
    for (place, why) in [("(480, 200)", "too far"), ("(250, 300)", "outside the cone"), ("(430, 300)", "behind a wall")]
    {
        assert!(!sees(place), "it saw a thief who was {why}");
    }
}

#[test]
fn a_glimpse_builds_suspicion_that_fades_with_no_alarm() {
    let mut sandbox =
        Sandbox::new(&scene("(440, 200)", "Wait(0.3), GoTo(440, 340), GoTo(600, 340), GoTo(600, 750)", ""), 1);
    run(&mut sandbox, 10);
    let early = suspicion(&sandbox);
    run(&mut sandbox, 20);
    let peak = suspicion(&sandbox);
    assert!(0.0 < early && early < peak && peak < 1.0, "{early}, then {peak}");
    let id = guard(&sandbox);
    let (states, _) = story(&mut sandbox, id, 14);
    assert_eq!(states, ["stare", "investigate", "look_around", "patrol.return", "patrol.walk"]);
    assert_eq!(suspicion(&sandbox), 0.0);
}

#[test]
fn a_noise_draws_a_guard_round_the_wall() {
    let script = r#"Do("whistle"), GoTo(600, 340), GoTo(600, 750)"#;
    let mut sandbox = Sandbox::new(&scene("(440, 350)", script, ""), 1);
    let id = guard(&sandbox);
    let (states, tracks) = story(&mut sandbox, id, 14);
    assert_eq!(states, ["patrol.walk", "investigate", "look_around", "patrol.return", "patrol.walk"]);
    assert!(tracks[2][0].distance(Vec2::new(440.0, 350.0)) < 45.0);
}

#[test]
fn a_shout_brings_guards_in_earshot_and_no_others() {
    let others = r#""near": (kind: "sentry", at: (200, 600)), "far": (kind: "sentry", at: (1100, 600))"#;
    let mut sandbox = Sandbox::new(&scene("(350, 200)", "Wait(1)", others), 1);
    let [near, far] = [200.0, 1100.0].map(|x| all(&sandbox, "sentry").find(|&body| at(body).x == x).unwrap().id());
    run(&mut sandbox, 60);
    assert_eq!([near, far].map(|id| state(&sandbox, id)), ["chase", "patrol.walk"]);
    assert_eq!(memory(&sandbox, near, "last_seen"), Value::Vector([350.0, 200.0]));
}

/// The thief is seen through a doorway, and runs out of the south door to the far corner.
const GETAWAY: &str = "Wait(1), GoTo(600, 200), GoTo(600, 600), GoTo(1150, 600), GoTo(1150, 770)";

#[test]
fn a_guard_that_loses_the_player_searches_then_returns_to_its_route() {
    let arena = scene("(380, 200)", GETAWAY, "");
    for seed in seeds(3) {
        let mut sandbox = Sandbox::new(&arena, seed);
        let id = guard(&sandbox);
        let (states, tracks) = story(&mut sandbox, id, 40);
        assert_eq!(states, ["stare", "chase", "search", "patrol.return", "patrol.walk"], "seed {seed}");
        let walked: f32 = tracks[2].windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        assert!(walked > 500.0, "it walked only {walked} in its search, with seed {seed}");
        assert_eq!(memory(&sandbox, id, "last_seen"), Value::Nothing);
        for &point in &sandbox.routes()[0].points {
            assert!(tracks[4].iter().any(|place| place.distance(point.into()) < 25.0), "seed {seed} misses {point:?}");
        }
    }
}

#[test]
fn the_layers_help_a_guard_to_find_a_thief_who_hides_nearby() {
    let hideouts = [
        "GoTo(600, 200), GoTo(600, 440), GoTo(450, 450)",
        "GoTo(850, 200), GoTo(850, 50)",
        "GoTo(850, 200), GoTo(860, 350)",
        "GoTo(600, 200), GoTo(600, 600), GoTo(480, 740)",
    ];
    let share_found = |changes: &str| {
        let text = format!(r#"Behaviour(extends: "behaviours/stealth/guard.ron", {changes})"#);
        let (mut found, mut runs) = (0.0, 0.0);
        for hideout in hideouts {
            let arena = scene_with(&text, 210.0, "(380, 200)", &format!("Wait(0.7), {hideout}"), "");
            for seed in seeds(4) {
                let mut sandbox = Sandbox::new(&arena, seed);
                let id = guard(&sandbox);
                let (states, _) = story(&mut sandbox, id, 16);
                found += f32::from(states.last().unwrap() == "chase");
                runs += 1.0;
            }
        }
        found / runs
    };
    let (with, without) = (
        share_found(""),
        share_found(
            r#"layers: {
        "whereabouts": Layer(marks: { "sighting": Remove }),
        "checked": Layer(marks: { "looked": Remove }),
    }"#,
        ),
    );
    assert!(with > without + 0.2, "found {with} with the layers, and {without} without");
}

/// Checks every guard on every tick, and returns the seconds spent in each state.
fn patrol_log(arena: &Arena, seed: u64, seconds: u32) -> BTreeMap<String, f64> {
    let (mut sandbox, mut anchors) = (Sandbox::new(arena, seed), BTreeMap::new());
    for tick in 0..seconds * 60 {
        let before: BTreeMap<u64, Vec2> = sandbox.bodies().map(|body| (body.id(), at(body))).collect();
        run(&mut sandbox, 1);
        assert_eq!(sandbox.world().notices(), [], "{}", moment(&sandbox));
        for guard in all(&sandbox, "guard") {
            let (id, now) = (guard.id(), state(&sandbox, guard.id()));
            let seen = sandbox.world().intent(id).unwrap().target("player");
            if let Value::Entity(thief) = seen {
                assert!(!is_behind_a_wall(&sandbox, before[&id], before[&thief]), "{}", moment(&sandbox));
            }
            let (place, since) = anchors.entry(id).or_insert((at(guard), tick));
            if at(guard).distance(*place) > 25.0 || ["stare", "look_around", "stand_down"].contains(&now) {
                (*place, *since) = (at(guard), tick);
            }
            assert!(tick - *since < 180, "guard {id} is stuck at {place} in {now}, at {}", moment(&sandbox));
        }
    }
    sandbox.stats().behaviours["guard"].seconds_in_state.clone()
}

#[test]
fn no_guard_sees_through_a_wall_or_sticks_and_all_states_are_used() {
    let (arena, mut used) = (sample("stealth"), BTreeMap::new());
    for seed in seeds(2) {
        used.extend(patrol_log(&arena, seed, 90));
    }
    for state in ["patrol.walk", "stare", "investigate", "chase", "search", "patrol.return"] {
        assert!(used.contains_key(state), "{used:?}");
    }
}

#[test]
fn a_crowd_of_guards_gets_through_a_narrow_doorway_from_both_sides() {
    let sections = r#"
        walls: { "west_top": (through: [(400, 0), (400, 165)]), "west_middle": (through: [(400, 235), (400, 550)]) },
        routes: { "north_west": [(150, 200), (650, 200)], "north_halls": [(650, 200), (150, 200)] },
        spawns: {
            "north_west": (count: 3, at: Near(point: (150, 200), within: 70)),
            "north_halls": (count: 3, at: Near(point: (650, 200), within: 70)),
            "south_halls": Remove,
            "thief": Remove,
        }"#;
    let arena = variant("stealth", sections);
    for seed in seeds(2) {
        patrol_log(&arena, seed, 30);
    }
}
