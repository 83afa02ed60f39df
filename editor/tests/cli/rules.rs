//! The reference games' timings, locks and chances, which no single tick can show. Bounds on
//! random counts are about four standard deviations wide.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use glam::Vec2;
use serde_json::{Value as Json, json};

use crate::support::*;

fn ticks_where(lines: &[Json], holds: impl Fn(&Json) -> bool) -> Vec<usize> {
    (0..lines.len()).filter(|&tick| holds(&lines[tick])).collect()
}

/// Tick 0, and each tick on which something differs from the tick before.
fn changes<T: PartialEq>(lines: &[Json], of: impl Fn(&Json) -> T) -> Vec<usize> {
    (0..lines.len()).filter(|&tick| tick == 0 || of(&lines[tick]) != of(&lines[tick - 1])).collect()
}

fn gaps(ticks: &[usize]) -> Vec<usize> {
    ticks.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

/// The gaps keep inside the range, and come within a fifth of it of both ends.
#[track_caller]
fn assert_spans(gaps: &[usize], range: RangeInclusive<usize>) {
    let (least, most, slack) = (*gaps.iter().min().unwrap(), *gaps.iter().max().unwrap(), range.clone().count() / 5);
    assert!(range.contains(&least) && range.contains(&most), "{least} to {most} is outside {range:?}");
    assert!(least <= range.start() + slack && most >= range.end() - slack, "{least} to {most} is not all of {range:?}");
}

#[track_caller]
fn assert_share(count: usize, out_of: usize, expected: f32) {
    let (share, deviation) = (count as f32 / out_of as f32, (expected * (1.0 - expected) / out_of as f32).sqrt());
    assert!((share - expected).abs() < 4.0 * deviation, "{count} of {out_of} is not a share of {expected}");
}

/// Bot 1 stands still and always chases. Fighter 2 is the nearest, and 3 is the player.
fn duel(ticks: u32) -> Json {
    json!({
        "ticks": ticks, "agents": [1], "params": { "speed": 0, "chase_weight": 2 },
        "entities": [
            { "id": 1, "tags": ["fighter"], "pos": [0, 0] },
            { "id": 2, "tags": ["fighter"], "pos": [100, 0] },
            { "id": 3, "tags": ["fighter", "player"], "pos": [0, 300] },
            { "id": 4, "tags": ["fighter"], "pos": [-500, 0] },
        ],
    })
}

fn target(line: &Json) -> u64 {
    line["senses"]["target"][0].as_u64().expect("a target")
}

fn is_decision(line: &Json) -> bool {
    line["decided"] == true
}

#[test]
fn a_fighter_decides_every_04_to_09_seconds_and_keeps_its_weights_between() {
    let lines = decide("survival/berserker.ron", &duel(3600));
    let decisions = ticks_where(&lines, is_decision);
    assert_eq!(decisions[0], 0);
    assert_spans(&gaps(&decisions), 24..=54);
    let mean = 3600.0 / 60.0 / decisions.len() as f32;
    assert!((mean - 0.65).abs() < 0.045, "{mean}");
    let during_ramp: Vec<usize> = decisions.into_iter().filter(|&tick| tick < 700).collect();
    assert_eq!(changes(&lines[..700], |line| line["weights"].clone()), during_ramp);
}

#[test]
fn aggression_ramps_over_12_seconds_or_the_campers_20() {
    for name in ["berserker", "guardian", "scavenger", "hunter", "assassin", "predator", "trickster", "camper"] {
        let mut scene = duel(30);
        scene["dt"] = json!(1);
        let ramp_time = if name == "camper" { 20.0 } else { 12.0 };
        for (second, line) in decide(&format!("survival/{name}.ron"), &scene).iter().enumerate() {
            let expected = (second as f32 / ramp_time).min(1.0);
            assert!((number(&line["values"]["aggression"]) - expected).abs() < 1e-4, "{name} at {second} s");
        }
    }
}

#[test]
fn a_target_is_kept_until_the_next_decision_and_followed_every_tick() {
    let mut scene = duel(60);
    scene["params"] = json!({ "speed": 1, "chase_weight": 2, "prediction": 0 });
    // Fighter 2 stops being the nearest within ten ticks.
    scene["entities"][1]["vel"] = json!([0, 1800]);
    let lines = decide("survival/berserker.ron", &scene);
    let second_decision = ticks_where(&lines, is_decision)[1];
    assert_eq!(changes(&lines, target), [0, second_decision]);
    for (tick, line) in lines[..second_decision].iter().enumerate() {
        let toward = (Vec2::new(100.0, 30.0 * tick as f32) - vector(&line["pos"])).normalize();
        assert!(vector(&line["heading"]).distance(toward) < 1e-4, "tick {tick}");
    }
}

#[test]
fn the_hunter_locks_for_12_frames_and_on_the_player_four_times_in_ten() {
    let lines = decide("survival/hunter.ron", &duel(7200));
    let switches = changes(&lines, target);
    assert!(switches.iter().all(|tick| tick % 12 == 0) && gaps(&switches).contains(&12), "{switches:?}");
    let locks: Vec<u64> = lines.iter().step_by(12).map(target).collect();
    assert!(!locks.contains(&4));
    assert_share(locks.iter().filter(|&&id| id == 3).count(), locks.len(), 0.4);
}

#[test]
fn the_trickster_picks_anyone_and_jinks_afresh_each_frame() {
    let lines = decide("survival/trickster.ron", &duel(3600));
    let decisions = ticks_where(&lines, is_decision);
    assert!(changes(&lines, target).iter().all(|tick| decisions.contains(tick)));
    for id in 2..=4 {
        assert_share(decisions.iter().filter(|&&tick| target(&lines[tick]) == id).count(), decisions.len(), 1.0 / 3.0);
    }
    let jitter = |(tick, line): (usize, &Json)| {
        let straight = [Vec2::X, Vec2::Y, Vec2::NEG_X][target(line) as usize - 2];
        straight.angle_to(vector(&line["heading"])) - 0.3 * (5.0 * tick as f32 / 60.0).sin()
    };
    let jitters: Vec<f32> = lines.iter().enumerate().map(jitter).collect();
    assert!(jitters.iter().all(|jitter| jitter.abs() < 0.601));
    assert_share(jitters.iter().filter(|&&jitter| jitter > 0.3).count(), jitters.len(), 0.25);
    assert_share(jitters.windows(2).filter(|pair| pair[0] * pair[1] < 0.0).count(), jitters.len(), 0.5);
}

#[test]
fn the_four_abilities_share_a_cooldown_of_3_to_8_seconds() {
    // At ten steps a second, to see many.
    let mut scene = duel(8000);
    scene["dt"] = json!(0.1);
    let lines = decide("survival/berserker.ron", &scene);
    let fired = ticks_where(&lines, |line| line["actions"] != json!([]));
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for &tick in &fired {
        let [action] = &lines[tick]["actions"].as_array().unwrap()[..] else { panic!("two at tick {tick}") };
        *counts.entry(action["name"].as_str().unwrap()).or_default() += 1;
    }
    assert!(counts.keys().eq(&["heal", "shadow_clone", "shockwave", "teleport"]));
    counts.values().for_each(|&count| assert_share(count, fired.len(), 0.25));
    assert!((30..38).contains(gaps(&fired).iter().min().unwrap()));
    // The mean cooldown, then about 0.8 s for a chance of 2% a frame to come up.
    let mean = 800.0 / fired.len() as f32;
    assert!((mean - 6.3).abs() < 0.6, "{mean}");
}

#[test]
fn an_ability_fires_on_1_to_2_percent_of_frames_and_only_in_a_chase() {
    // One step of half a second, for each of many bots.
    let firing = |time: f32, chase_weight: f32| {
        let ids: Vec<u32> = (1..=600).collect();
        let fighter = |id: &u32| json!({ "id": id, "tags": ["fighter"], "pos": [id % 25 * 50, id / 25 * 50] });
        let scene = json!({
            "time": time, "dt": 0.5, "agents": ids, "params": { "chase_weight": chase_weight },
            "entities": ids.iter().map(fighter).collect::<Vec<_>>(),
        });
        ticks_where(&decide("survival/berserker.ron", &scene), |line| line["actions"] != json!([])).len()
    };
    assert_share(firing(0.0, 2.0), 600, 1.0 - 0.99_f32.powi(30));
    assert_share(firing(12.0, 2.0), 600, 1.0 - 0.98_f32.powi(30));
    assert_eq!(firing(12.0, 0.0), 0);
}

#[test]
fn the_tactician_flees_to_the_safest_sample_rather_than_straight_away() {
    // Straight away from fighter 2 is straight into the others.
    let crowd = [[560, 500], [330, 500], [350, 440], [350, 560]].iter().zip(2..);
    let mut entities = vec![json!({ "id": 1, "tags": ["fighter"], "pos": [500, 500], "attrs": { "hp": 10 } })];
    entities.extend(crowd.map(|(pos, id)| json!({ "id": id, "tags": ["fighter"], "pos": pos })));
    let mut scene = json!({ "bounds": [0, 0, 1000, 1000], "agents": [1], "entities": entities });
    let line = decide("survival/tactician.ron", &scene).remove(0);
    let (refuge, heading) = (&line["choices"]["refuge"][0], vector(&line["heading"]));
    assert_eq!(line["state"], "flee");
    assert!(heading.distance((vector(refuge) - Vec2::splat(500.0)).normalize()) < 1e-4 && heading.x > -0.3, "{line}");

    scene["probes"] = json!([refuge, [500, 500], [400, 500]]);
    let line = decide("survival/tactician.ron", &scene).remove(0);
    let [there, here, behind] = [0, 1, 2].map(|probe| number(&line["fields"]["safety"][probe]["total"]));
    assert!(there > here && here > behind, "{line}");
}

fn lone_cell(ticks: u32, params: Json) -> Json {
    let cell = json!({ "id": 1, "tags": ["cell"], "pos": [0, 0], "attrs": { "mass": 20 } });
    json!({ "ticks": ticks, "agents": [1], "params": params, "entities": [cell] })
}

fn wander(line: &Json) -> Vec2 {
    vector(&line["steering"]["wander"])
}

#[test]
fn a_cell_rolls_for_a_wander_on_a_clock_and_holds_it() {
    let params = json!({ "wander_every": 0.2, "wander_chance": 0.3, "wander_time": 0.1, "wander_weight": 2 });
    let lines = decide("mass/cell.ron", &lone_cell(4800, params));
    let mut wanders = 0;
    for period in lines.chunks(12) {
        let held = wander(&period[0]);
        assert!(period[..6].iter().all(|line| wander(line) == held));
        assert!(period[6..].iter().all(|line| wander(line) == Vec2::ZERO));
        assert!(held == Vec2::ZERO || (held.length() - 2.0).abs() < 1e-4);
        wanders += usize::from(held != Vec2::ZERO);
    }
    assert_share(wanders, 400, 0.3);
}

#[test]
fn a_failed_roll_does_not_cut_a_running_wander_short() {
    let params = json!({ "wander_every": 0.1, "wander_chance": 0.2, "wander_time": 0.5 });
    let lines = decide("mass/cell.ron", &lone_cell(1200, params));
    let changes = changes(&lines, wander);
    let ended = changes.windows(2).filter(|pair| wander(&lines[pair[1]]) == Vec2::ZERO);
    assert_eq!(ended.map(|pair| pair[1] - pair[0]).collect::<BTreeSet<_>>(), [30].into());
}

#[test]
fn a_roll_waits_for_a_threat_to_pass_but_a_running_wander_finishes() {
    let mut scene = lone_cell(200, json!({ "wander_every": 1, "wander_chance": 1, "wander_time": 0.75 }));
    scene["params"]["threat_range"] = json!(1000);
    let giant = json!({ "id": 2, "tags": ["cell"], "pos": [-1500, 0], "vel": [1400, 0], "attrs": { "mass": 99 } });
    scene["entities"].as_array_mut().unwrap().push(giant);
    let lines = decide("mass/cell.ron", &scene);
    let threatened = ticks_where(&lines, |line| line["senses"]["threats"] != json!([]));
    let safe_again = threatened.last().unwrap() + 1;
    assert!(threatened[0] < 40 && safe_again > 70 && safe_again % 60 != 0, "{threatened:?}");
    assert_eq!(changes(&lines, wander)[..4], [0, 45, safe_again, safe_again + 45]);
}

#[test]
fn a_cell_with_nothing_to_steer_by_keeps_its_heading() {
    let mut scene = lone_cell(5, json!({ "wander_chance": 0 }));
    scene["entities"][0]["heading"] = json!([0, -1]);
    assert!(decide("mass/cell.ron", &scene).iter().all(|line| vector(&line["heading"]) == Vec2::NEG_Y));
}

#[test]
fn the_dodge_bot_holds_each_direction_for_05_to_15_seconds() {
    let scene = json!({ "ticks": 3600, "agents": [1], "entities": [{ "id": 1, "pos": [0, 0] }] });
    let lines = decide("dodge/survivor.ron", &scene);
    assert!(lines.iter().all(|line| (wander(line).length() - 120.0).abs() < 0.01));
    assert_spans(&gaps(&changes(&lines, wander)), 30..=90);
}

/// Bot 1, at the origin, and the others.
fn dodge_line(variant: &str, others: &[Json]) -> Json {
    let entities = [&[json!({ "id": 1, "tags": ["herd"], "pos": [0, 0] })], others].concat();
    decide(&format!("dodge/{variant}.ron"), &json!({ "agents": [1], "entities": entities })).remove(0)
}

#[test]
fn the_wary_bot_lets_small_enemies_come_closer() {
    let flight = |radius: u32, distance: u32| {
        let enemy = json!({ "id": 2, "tags": ["enemy"], "pos": [distance, 0], "radius": radius });
        -vector(&dodge_line("wary", &[enemy])["steering"]["flee"]).x
    };
    assert!(flight(5, 110) == 0.0 && flight(24, 110) > 50.0);
    assert!(flight(5, 50) > 0.0 && flight(24, 50) > flight(5, 50));
}

#[test]
fn the_prophet_flees_where_the_enemy_will_be_in_half_a_second() {
    let enemy = json!({ "id": 2, "tags": ["enemy"], "pos": [100, 65], "vel": [-200, 0] });
    let flee = vector(&dodge_line("prophet", &[enemy])["steering"]["flee"]);
    assert!(flee.distance(Vec2::new(0.0, -100.0)) < 0.01, "{flee}");
}

#[test]
fn the_herd_gathers_when_safe_and_scatters_under_threat() {
    let others =
        [json!({ "id": 2, "tags": ["herd"], "pos": [60, 0] }), json!({ "id": 3, "tags": ["enemy"], "pos": [0, 70] })];
    let pulls = |others| ["gather", "scatter"].map(|term| vector(&dodge_line("herd", others)["steering"][term]).x);
    let (safe, threatened) = (pulls(&others[..1]), pulls(&others));
    assert!(safe[0] > 0.0 && safe[1] == 0.0, "{safe:?}");
    assert!(threatened[0] == 0.0 && threatened[1] < 0.0, "{threatened:?}");
}

#[test]
fn a_robot_steers_every_04_seconds_and_a_zombie_every_tick() {
    let steers = |name: &str, rate: usize| {
        let player = json!({ "id": 2, "tags": ["player"], "pos": [500, -300], "vel": [0, 300] });
        let entities = json!([{ "id": 1, "tags": ["chaser"], "pos": [0, 0] }, player]);
        let scene = json!({ "ticks": 2 * rate, "dt": 1.0 / rate as f64, "agents": [1], "entities": entities });
        changes(&decide(&format!("robots/{name}.ron"), &scene), |line| line["heading"].clone())
    };
    assert_eq!(steers("robot", 60), [0, 24, 48, 72, 96]);
    assert_eq!(steers("robot", 30), [0, 12, 24, 36, 48]);
    assert_eq!(steers("zombie", 60).len(), 120);
}
