//! Single decisions of the reference games, against those in `cases/`, which a separate
//! implementation of the games' rules worked out.

use glam::Vec2;
use serde_json::{Value as Json, json};

use crate::support::*;

fn is_close(found: Vec2, expected: Vec2) -> bool {
    found.distance(expected) <= 0.001 * expected.length().max(1.0)
}

/// The keys of `expected` on which a decision differs from it.
fn differences(line: &Json, expected: &Json) -> Vec<String> {
    let is_near = |found: &Json, wanted: &Json| match wanted {
        Json::Array(_) => is_close(vector(found), vector(wanted)),
        _ => is_close(Vec2::X * number(found), Vec2::X * number(wanted)),
    };
    let each = |key: &str, agrees: &dyn Fn(&Json, &Json) -> bool| {
        expected[key].as_object().unwrap().iter().all(|(name, wanted)| agrees(&line[key][name], wanted))
    };
    let agrees = |key: &str, wanted: &Json| match key {
        "state" => line[key] == *wanted,
        "heading" | "velocity" => is_near(&line[key], wanted),
        "senses" => each(key, &Json::eq),
        "steering" | "weights" | "values" => each(key, &is_near),
        "wander_length" => is_near(&json!(vector(&line["steering"]["wander"]).length()), wanted),
        "speed_cap" => {
            let sum: Vec2 = line["steering"].as_object().unwrap().values().map(vector).sum();
            is_close(vector(&line["velocity"]), sum.clamp_length_max(number(wanted)))
        }
        _ => panic!("a case expects `{key}`, which nothing compares"),
    };
    expected.as_object().unwrap().iter().filter(|(key, wanted)| !agrees(key, wanted)).map(|it| it.0.clone()).collect()
}

fn cases(game: &str) -> Vec<Json> {
    let text = std::fs::read_to_string(format!("{ROOT}/editor/tests/cli/cases/{game}.jsonl")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn passes(game: &str, count: usize) {
    let cases = cases(game);
    assert_eq!(cases.len(), count);
    for (index, case) in cases.iter().enumerate() {
        let [line] = &decide(case["behaviour"].as_str().unwrap(), &case["scene"])[..] else { panic!("not one line") };
        let (wrong, expected) = (differences(line, &case["expect"]), &case["expect"]);
        assert!(wrong.is_empty(), "{game}.jsonl:{}: {wrong:?} of\n{line}\nshould be\n{expected}", index + 1);
    }
}

#[test]
fn mass() {
    passes("mass", 30);
}

#[test]
fn survival() {
    passes("survival", 48);
}

#[test]
fn dodge() {
    passes("dodge", 20);
}

#[test]
fn robots() {
    passes("robots", 12);
}

#[test]
fn flock() {
    passes("flock", 8);
}

#[test]
fn a_speed_that_is_slightly_off_fails_its_case() {
    let mut case = cases("robots").remove(0);
    case["scene"]["params"]["speed"] = json!(number(&case["scene"]["params"]["speed"]) * 1.002);
    let lines = decide(case["behaviour"].as_str().unwrap(), &case["scene"]);
    assert_eq!(differences(&lines[0], &case["expect"]), ["velocity"]);
}
