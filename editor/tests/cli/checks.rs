//! `tropism test`

use std::path::Path;

use serde_json::Value as Json;

use crate::support::*;

/// It is 300 from its goal, which it nears at 100 a second, and it rests from 50 away.
const WALKER: &str = r#"Behaviour(
    params: { "speed": 100 },
    senses: { "goal": Nearest(tag: "goal") },
    states: {
        "walk": (when: "goal.distance > 50", steering: { "go": Seek(target: "goal") }, motion: Heading(speed: "speed")),
        "rest": (when: "goal.distance <= 50", motion: Still()),
    },
)"#;

const LANE: &str = r#"Arena(
    kinds: { "goal": (tags: "goal"), "hiker": (tags: "person", behaviour: "walker.ron", lasts: 4) },
    spawns: { "goal": (kind: "goal", at: (400, 100)), "hiker": (kind: "hiker", at: (100, 100), facing: (1, 0)) },
)"#;

fn lane(settings: &str) -> Folder {
    let check = format!("Check(\n    arena: \"lane.ron\",\n    {settings}\n)");
    Folder::with(&[("walker.ron", WALKER), ("lane.ron", LANE), ("check.ron", &check)])
}

fn json(reply: &Reply) -> Json {
    serde_json::from_str(&reply.out).unwrap_or_else(|_| panic!("{}{}", reply.out, reply.err))
}

#[test]
fn each_kind_of_expectation_passes_and_fails_when_it_should() {
    let cases = [
        (r#"Always(that: "self.pos.x < 360")"#, ""),
        (r#"Always(who: "hiker", that: "self.pos.x < 201")"#, "tick 61, hiker #2: `self.pos.x < 201` is false"),
        (r#"Always(who: "walker", after: 2.6, that: "state == 'rest'")"#, ""),
        (r#"Never(who: "person", when: "state == 'rest'", that: "self.speed > 1")"#, ""),
        (r#"Never(who: 2, that: "state == 'rest'")"#, "hiker #2: `state == 'rest'` is true"),
        (r#"Never(when: "self.pos.x > 900", that: "true")"#, "never put to the test"),
        (r#"Within(seconds: 2.6, that: "state == 'rest'")"#, ""),
        (r#"Within(seconds: 2, that: "state == 'rest'")"#, "tick 120, hiker #2"),
        (r#"Within(seconds: 5, that: "self.pos.x > 900")"#, "it is gone before"),
        (r#"Within(seconds: 5, any: true, that: "self.pos.x > 900")"#, "still false for everyone"),
        (r#"Within(seconds: 0.6, when: "state == 'walk' and goal.distance < 100", that: "state == 'rest'")"#, ""),
        (r#"Within(seconds: 0.4, when: "goal.distance < 100", that: "state == 'rest'")"#, "after 0.4 s of"),
        (r#"Statistic(name: "walker.state.walk", at_least: 0.6, at_most: 0.65)"#, ""),
        (r#"Statistic(name: "walker.deaths", at_most: 0)"#, "`walker.deaths` is 1, which is above 0"),
        (r#"Statistic(name: "furthest", at_least: 349, at_most: 353)"#, ""),
    ];
    let expect: String = cases.iter().enumerate().map(|(index, (case, _))| format!("\"{index}\": {case},\n")).collect();
    let folder = lane(&format!(r#"seconds: 5, measures: {{ "furthest": "max(self.pos.x)" }}, expect: {{ {expect} }}"#));
    let reply = folder.tropism(&["test", ".", "--json"]);
    let results = json(&reply);
    assert_eq!((reply.code, &results["checks"][0]["error"]), (1, &Json::Null));
    for (index, (case, complaint)) in cases.into_iter().enumerate() {
        let result = &results["checks"][0]["expectations"][index];
        assert_eq!(result["ok"], complaint.is_empty(), "{case}: {result}");
        assert_says(result["message"].as_str().unwrap_or_default(), &[complaint]);
    }
}

#[test]
fn a_share_of_the_seeds_may_fail() {
    let expect = |share| format!(r#"Always(that: "self.pos.x < 600", in_seeds: {share})"#);
    let folder =
        lane(&format!(r#"seeds: 40, seconds: 0.1, expect: {{ "some": {}, "most": {} }}"#, expect(0.25), expect(0.8)));
    folder.write("lane.ron", LANE.replace("at: (100, 100)", "at: Anywhere").as_bytes());
    assert_says(
        &folder.tropism(&["test", "check.ron"]).out,
        &["ok      some (in ", "FAILED  most", "of 40 seeds, needs 32"],
    );
}

#[test]
fn a_failure_leaves_a_recording_and_junit() {
    let folder =
        lane(r#"seeds: [7], set: { "speed": 50 }, expect: { "a <b> & c": Never(that: "self.pos.x > 150.5") }"#);
    folder.write("typo.ron", b"Check(arena: \"lane.ron\")");
    let reply = folder.tropism(&["test", ".", "--junit", "out/results.xml"]);
    let recording = "failed-checks/check-a__b____c.trec";
    assert_eq!(reply.code, 1);
    assert_says(&reply.out, &["seed 7, tick 61, hiker #2", recording, "1 failed, 1 check could not run"]);
    let xml = String::from_utf8(folder.read("out/results.xml")).unwrap();
    assert_says(
        &xml,
        &[r#"tests="2" failures="1" errors="1""#, r#"name="a &lt;b&gt; &amp; c""#, "<failure message=\"seed 7"],
    );
    let then = &folder.tropism(&["explain", recording, "--tick", "61", "--agent", "2", "--json"]).lines()[0];
    assert!((150.5..151.0).contains(&number(&then["pos"][0])), "{then}");
}

#[test]
fn mistakes_have_a_place_and_a_hint() {
    let one = |expectation: &str| format!("expect: {{ \"a\": {expectation} }}");
    let cases = [
        (one(r#"Always(that: "gaol.distance > 0")"#), "check.ron:3:34", "did you mean `goal`?"),
        (one(r#"Allways(that: "true")"#), "check.ron:3:20", "did you mean `Always`?"),
        (one(r#"Always(who: "hikers", that: "true")"#), "check.ron:3:32", "did you mean `hiker`?"),
        (one(r#"Never(that: "self.speed")"#), "check.ron:3:32", "true or false"),
        (one(r#"Statistic(name: "deaths", at_most: 1)"#), "check.ron:3:36", "did you mean `walker.deaths`?"),
        (one(r#"Statistic(name: "walker.deaths")"#), "check.ron:3:20", "no bounds"),
        (one(r#"Within(seconds: 90, that: "true")"#), "check.ron:3:20", "raise the check's `seconds`"),
        (one(r#"Always(that: "true", in_seeds: 80)"#), "check.ron:3:51", "at most 1"),
        (
            format!("set: {{ \"sped\": 1 }}, {}", one(r#"Always(that: "true")"#)),
            "check.ron:3:12",
            "did you mean `speed`?",
        ),
        (
            format!("moment: \"gone.trec\", {}", one(r#"Always(that: "true")"#)),
            "check.ron:3:13",
            "cannot read gone.trec",
        ),
        ("expect: {}".to_owned(), "check.ron:3:13", "expects nothing"),
        ("format: 2".to_owned(), "check.ron:3:13", "format"),
    ];
    for (settings, place, hint) in cases {
        let reply = lane(&settings).tropism(&["check", "."]);
        assert_eq!(reply.code, 1, "{settings}");
        assert_says(&reply.out, &[place, hint]);
    }
    let reply = Folder::with(&[("walker.ron", WALKER)]).tropism(&["test", "."]);
    assert_eq!(reply.code, 1);
    assert_says(&reply.err, &["has no checks"]);
}

#[test]
fn the_samples_pass_their_checks() {
    let reply = Folder::with(&[]).tropism(&["test", &format!("{ROOT}/samples/checks")]);
    assert_eq!(reply.code, 0, "{}{}", reply.out, reply.err);
}

/// A check, and a slip in one of its game's behaviours.
const SLIPS: [[&str; 4]; 10] = [
    [
        "ball",
        "ball/athlete",
        r#"when: "self.has_ball",
            set"#,
        r#"when: "false",
            set"#,
    ],
    ["dodge", "dodge/survivor", "Flee(target: \"threat\"", "Seek(target: \"threat\""],
    ["mass", "mass/cell", "Flee(target: \"threats\"", "Seek(target: \"threats\""],
    ["race", "race/driver", "turning_radius: 4.5", "turning_radius: 40"],
    ["robots", "robots/zombie", "Seek(target: \"player\"", "Flee(target: \"player\""],
    ["sheepdog", "sheepdog/sheep", "weight: 2,", "weight: 0.2,"],
    ["skirmish", "skirmish/soldier", "avoidance: (of: \"soldiers\")", "avoidance: ()"],
    ["squad", "squad/soldier", "\"attackers\": (value: 2", "\"attackers\": (value: 6"],
    ["stealth", "stealth/guard", "\"is_sure or exists(shout)\"", "\"false\""],
    ["survival", "survival/enemy", "chase_weight * (1 + aggression)", "chase_weight * (1 - aggression)"],
];

#[test]
fn a_slip_in_any_sample_fails_its_check() {
    for [game, behaviour, sound, slip] in SLIPS {
        let (folder, check) = (Folder::with(&[]), format!("samples/checks/{game}.ron"));
        let behaviours = std::fs::read_dir(format!("{ROOT}/behaviours/{game}")).unwrap();
        let behaviours = behaviours.map(|file| format!("behaviours/{game}/{}", file.unwrap().file_name().display()));
        for path in behaviours.chain([format!("samples/arenas/{game}.ron"), check.clone()]) {
            let text = std::fs::read_to_string(Path::new(ROOT).join(&path)).unwrap().replace('\r', "");
            let is_target = path == format!("behaviours/{behaviour}.ron");
            assert!(!is_target || text.contains(sound), "{path} no longer has {sound}");
            folder.write(&path, if is_target { text.replace(sound, slip) } else { text }.as_bytes());
        }
        let reply = folder.tropism(&["test", &check, "--json"]);
        let results = json(&reply);
        assert!(reply.code == 1 && results["broken"] == 0 && results["failed"] != 0, "{game}: {results}");
    }
}

#[test]
fn a_within_counts_the_cases_that_held_and_those_let_off() {
    let folder = lane(
        r#"seeds: 2, seconds: 5, expect: {
            "dies": Within(seconds: 4.5, when: "true", that: "state == 'rest'"),
            "trivial": Within(seconds: 4.5, when: "self.pos.x < 150", that: "self.pos.y < 200"),
        }"#,
    );
    // The second hiker is too far off to arrive before it dies.
    folder.write("lane.ron", LANE.replace("at: (100, 100)", "at: [(100, 100), (100, 700)]").as_bytes());
    let lines =
        ["ok      dies (2 cases held; 2 let off)", "ok      trivial (2 cases held, 2 of them at once; 2 let off)"];
    assert_says(&folder.tropism(&["test", "check.ron"]).out, &lines);
    let results = json(&folder.tropism(&["test", "check.ron", "--json"]));
    assert_eq!(results["checks"][0]["expectations"][0]["cases"]["let_off"], 2);
}
