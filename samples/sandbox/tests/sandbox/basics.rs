//! Each file in `behaviours/basics` does what its comment says, measured in its pen of the gallery.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use glam::Vec2;
use tropism_sandbox::Sandbox;

use crate::support::*;

const PEN: Vec2 = Vec2::new(260.0, 240.0);
const SECOND: usize = 60;

#[derive(Clone, Copy)]
struct Pose {
    at: Vec2,
    velocity: Vec2,
    facing: Vec2,
}

/// For each kind, and each tick of a 20 s run, its bodies.
static RUN: LazyLock<BTreeMap<String, Vec<Vec<Pose>>>> = LazyLock::new(|| {
    let (mut sandbox, mut kinds) = (Sandbox::new(&sample("gallery"), 1), BTreeMap::new());
    for tick in 0..20 * SECOND {
        run(&mut sandbox, 1);
        assert_eq!(sandbox.world().notices(), []);
        for body in sandbox.bodies() {
            let ticks = kinds.entry(body.kind().to_owned()).or_insert_with(|| vec![Vec::new(); 20 * SECOND]);
            ticks[tick].push(Pose { at: at(body), velocity: body.velocity().into(), facing: body.facing().into() });
        }
    }
    kinds
});

fn track(kind: &str) -> Vec<Pose> {
    RUN[kind].iter().map(|bodies| bodies[0]).collect()
}

/// A bot beside what it reacts to, once it has had two seconds to settle.
fn pairs(bot: &str, other: &str) -> impl Iterator<Item = (Pose, Pose)> + use<> {
    track(bot).into_iter().zip(track(other)).skip(2 * SECOND)
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let values: Vec<f32> = values.collect();
    values.iter().sum::<f32>() / values.len() as f32
}

fn least(values: impl Iterator<Item = f32>) -> f32 {
    values.min_by(f32::total_cmp).unwrap()
}

fn most(values: impl Iterator<Item = f32>) -> f32 {
    values.max_by(f32::total_cmp).unwrap()
}

fn gaps(group: &[Pose]) -> impl Iterator<Item = f32> {
    (0..group.len()).flat_map(move |a| (0..a).map(move |b| group[a].at.distance(group[b].at)))
}

/// 1 if all go the same way, and near 0 if they go every way.
fn agreement(group: &[Pose]) -> f32 {
    group.iter().map(|pose| pose.facing).sum::<Vec2>().length() / group.len() as f32
}

/// How far it turns in each tick, in degrees.
fn turns(kind: &str) -> Vec<f32> {
    track(kind).windows(2).map(|pair| pair[0].facing.angle_to(pair[1].facing).abs().to_degrees()).collect()
}

#[track_caller]
fn assert_within(value: f32, range: std::ops::Range<f32>) {
    assert!(range.contains(&value), "{value} is not in {range:?}");
}

#[test]
fn every_file_has_a_max_speed_and_a_labelled_pen_that_it_stays_in() {
    let arena = sample("gallery");
    assert!(arena.warnings().is_empty(), "{}", arena.warnings());
    let sandbox = Sandbox::new(&arena, 1);
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../behaviours/basics")).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap().replace(".ron", "");
        let behaviour = arena.behaviours().iter().find(|behaviour| behaviour.name() == name).expect(&name);
        assert!(behaviour.params().iter().any(|param| param.name == "max_speed"), "{name}");
        let sign = sandbox.bodies().find(|body| body.label() == name.replace('_', " ")).expect(&name);
        let is_in_pen = |pose: &Pose| (pose.at / PEN).floor() == (at(sign) / PEN).floor();
        assert!(RUN[&name].iter().flatten().all(is_in_pen), "{name}");
    }
}

#[test]
fn seek_aims_at_its_target_and_pursue_ahead_of_it() {
    let lead = |(bot, target): (Pose, Pose)| {
        let toward = target.at - bot.at;
        toward.angle_to(bot.velocity).to_degrees() * toward.perp_dot(target.velocity).signum()
    };
    assert_within(most(pairs("seek", "seek_target").map(lead).map(f32::abs)), 0.0..5.0);
    assert_within(mean(pairs("pursue", "pursue_target").map(lead)), 20.0..90.0);
}

#[test]
fn arrive_stops_on_its_target_and_stays_stopped_at_any_speed() {
    for speed in [5.0, 100.0, 2000.0] {
        let mut sandbox = start(&format!(
            r#"bounds: Box(size: (4000, 400)),
            kinds: {{ "bot": (behaviour: "behaviours/basics/arrive.ron"), "target": (tags: "target") }},
            spawns: {{ "bot": (kind: "bot", at: (100, 200)), "target": (kind: "target", at: ({}, 200)) }}"#,
            100.0 + speed
        ));
        sandbox.set_param("max_speed", speed).unwrap();
        run(&mut sandbox, 40);
        assert_within(one(&sandbox, "bot").velocity()[0] / speed, 0.99..1.01);
        run(&mut sandbox, 80);
        let bot = one(&sandbox, "bot");
        assert_eq!((bot.velocity(), bot.facing()), ([0.0, 0.0], [1.0, 0.0]));
        assert_within((100.0 + speed - at(bot).x) / speed, 0.0..0.006);
    }
}

#[test]
fn flee_runs_straight_away_and_only_within_range() {
    let (near, far): (Vec<_>, Vec<_>) = pairs("flee", "flee_threat").partition(|(bot, _)| bot.velocity.length() > 1.0);
    assert!(near.len() > SECOND);
    let away = |(bot, threat): &(Pose, Pose)| bot.velocity.normalize().dot((bot.at - threat.at).normalize());
    assert_within(mean(near.iter().map(away)), 0.99..1.01);
    assert_within(mean(near.iter().map(|(bot, threat)| bot.at.distance(threat.at))), 40.0..60.0);
    assert_within(mean(far.iter().map(|(bot, threat)| bot.at.distance(threat.at))), 60.0..260.0);
}

#[test]
fn evade_escapes_a_faster_threat_that_runs_flee_down() {
    let closest = |file: &str| {
        let mut sandbox = start(&format!(
            r#"kinds: {{
                "bot": (behaviour: "behaviours/basics/{file}.ron"),
                "threat": (tags: "threat", speed: 200, script: GoTo(1100, 400)),
            }},
            spawns: {{ "bot": (kind: "bot", at: (300, 400)), "threat": (kind: "threat", at: (50, 400)) }}"#
        ));
        least((0..240).map(|_| {
            run(&mut sandbox, 1);
            at(one(&sandbox, "bot")).distance(at(one(&sandbox, "threat")))
        }))
    };
    assert_within(closest("flee"), 0.0..5.0);
    assert_within(closest("evade"), 50.0..150.0);
}

#[test]
fn wander_turns_about_once_a_second_and_meander_all_the_time_but_gently() {
    assert_within(turns("wander").into_iter().filter(|&turn| turn > 0.1).count() as f32, 13.0..30.0);
    assert_within(most(turns("meander").into_iter()), 0.0..10.0);
    assert_within(mean(turns("meander").into_iter()), 0.5..5.0);
}

#[test]
fn separate_spreads_a_heap_and_cohere_makes_one() {
    let (start, end) = (0, 4 * SECOND - 5);
    assert_within(most(gaps(&RUN["separate"][start])), 0.0..30.0);
    assert_within(least(gaps(&RUN["separate"][end])), 35.0..45.0);
    assert_within(mean(gaps(&RUN["cohere"][start])), 60.0..260.0);
    assert_within(mean(gaps(&RUN["cohere"][end])), 0.0..20.0);
}

#[test]
fn align_brings_headings_together() {
    assert_within(agreement(&RUN["align"][0]), 0.0..0.7);
    assert_within(agreement(&RUN["align"][4 * SECOND - 5]), 0.95..1.01);
}

#[test]
fn a_flock_goes_one_way_together_without_touching() {
    let settled = || RUN["flock"].iter().skip(8 * SECOND);
    assert_within(mean(settled().map(|flock| agreement(flock))), 0.75..1.01);
    assert_within(mean(settled().map(|flock| mean(gaps(flock)))), 20.0..70.0);
    assert_within(mean(settled().map(|flock| least(gaps(flock)))), 12.0..40.0);
}

/// The nearest that eight roamers come to touching the sides of a 400 by 400 room in 20 s.
fn roaming_gap(file: &str, sections: &str) -> f32 {
    let mut sandbox = start(&format!(
        r#"{sections}, kinds: {{ "bot": (radius: 9, behaviour: "behaviours/basics/{file}.ron") }},
        spawns: {{ "bots": (kind: "bot", count: 8, at: Near(point: (200, 200), within: 100)) }}"#
    ));
    least((0..20 * SECOND).map(|_| {
        run(&mut sandbox, 1);
        least(all(&sandbox, "bot").map(|bot| 191.0 - (at(bot) - 200.0).abs().max_element()))
    }))
}

#[test]
fn keep_inside_and_avoid_walls_touch_nothing_even_in_corners() {
    let bounds = "bounds: Box(size: (400, 400))";
    let walls = r#"bounds: Box(size: (600, 600), corner: (-100, -100)),
        walls: { "room": (through: [(-2, -2), (402, -2), (402, 402), (-2, 402), (-2, -2)], thickness: 4) }"#;
    assert_within(roaming_gap("meander", bounds), -0.1..0.1);
    assert_within(roaming_gap("keep_inside", bounds), 5.0..60.0);
    assert_within(roaming_gap("avoid_walls", walls), 1.0..60.0);
}

#[test]
fn walkers_cross_head_on_without_touching_or_stalling() {
    assert_within(least(RUN["avoid_bots"].iter().flat_map(|walkers| gaps(walkers))), 18.0..60.0);
    assert_within(mean(RUN["avoid_bots"].iter().flatten().map(|walker| walker.velocity.length())), 55.0..70.1);
}

#[test]
fn follow_path_visits_each_point_in_order_and_goes_round_again() {
    let sandbox = Sandbox::new(&sample("gallery"), 1);
    let points = &sandbox.routes().iter().find(|route| route.name == "circuit").unwrap().points;
    let reached = |pose: Pose| points.iter().position(|&point| pose.at.distance(point.into()) < 16.0);
    let mut visits: Vec<usize> = track("follow_path").into_iter().filter_map(reached).collect();
    visits.dedup();
    assert_eq!(visits[..11], [0, 1, 2, 3, 4, 0, 1, 2, 3, 4, 0]);
}

#[test]
fn followers_keep_their_places_on_each_side_of_the_leader() {
    for (kind, right) in [("follow_leader", 20.0), ("follow_left", -20.0)] {
        let miss =
            |(bot, leader): (Pose, Pose)| bot.at.distance(leader.at + leader.facing.rotate(Vec2::new(-30.0, right)));
        assert_within(mean(pairs(kind, "follow_leader_leader").map(miss)), 0.0..12.0);
    }
}

#[test]
fn interpose_stands_half_way_and_hide_stays_behind_its_cover() {
    let (ward, cover) = (track("ward")[0].at, track("cover")[0].at);
    let miss = |(bot, threat): (Pose, Pose)| bot.at.distance(ward.midpoint(threat.at));
    assert_within(most(pairs("interpose", "interpose_threat").map(miss)), 0.0..10.0);
    let opposite = |(bot, threat): (Pose, Pose)| (bot.at - cover).angle_to(cover - threat.at).abs().to_degrees();
    assert_within(most(pairs("hide", "hide_threat").map(opposite)), 0.0..15.0);
}

#[test]
fn orbit_circles_clockwise_at_its_radius_facing_in() {
    for (bot, target) in pairs("orbit", "orbit_target") {
        let outward = bot.at - target.at;
        assert_within(outward.length(), 55.0..65.0);
        assert_within(outward.normalize().perp_dot(bot.velocity), 95.0..100.1);
        assert_within(bot.facing.dot(outward.normalize()), -1.01..-0.99);
    }
}

#[test]
fn climb_comes_to_rest_where_the_field_is_highest() {
    let (bot, fire) = (track("climb"), track("climb_fire"));
    let before_it_moves = |&tick: &usize| fire[tick].velocity == Vec2::ZERO && fire[tick + 1].velocity != Vec2::ZERO;
    let rests: Vec<usize> = (SECOND..19 * SECOND).filter(before_it_moves).collect();
    assert!(rests.len() >= 4);
    for tick in rests {
        assert_within(bot[tick].at.distance(fire[tick].at), 40.0..55.0);
        assert_within(bot[tick].velocity.length(), 0.0..10.0);
    }
}

#[test]
fn travel_gets_through_the_maze_without_slowing() {
    let (bot, exit) = (track("travel"), track("exit")[0].at);
    assert_within(bot[6 * SECOND - 5].at.distance(exit), 0.0..2.0);
    let on_the_way = bot.iter().take_while(|pose| pose.at.distance(exit) > 30.0);
    assert_within(least(on_the_way.map(|pose| pose.velocity.length())), 99.0..100.1);
}

#[test]
fn a_sum_barges_through_hazards_priority_stops_short_and_a_ring_goes_round() {
    let outcome = |kind: &str| {
        let (bot, distance_to) = (track(kind), |pose: &Pose, others: &str| {
            least(RUN[others][0].iter().map(|other| other.at.distance(pose.at)))
        });
        let is_hurt = bot.iter().any(|pose| distance_to(pose, "hazard") < 17.0);
        (distance_to(&bot[6 * SECOND - 5], "goal") < 5.0, is_hurt)
    };
    assert_eq!(["sum", "priority", "ring"].map(outcome), [(true, true), (false, false), (true, false)]);
}
