use serde_json::json;

use crate::support::*;

const WATCHER: &str = r#"Behaviour(
    reads: { "hp": 100, "home": (0, 0), "boss": Entity },
    globals: { "alarm": 0 },
    params: { "speed": 60, "bold": false },
    senses: {
        "seen": Nearest(tag: "bait", visible: true),
        "noise": Nearest(from: Heard(event: "noise")),
    },
    values: { "health": "self.hp", "alert": "alarm", "now": "time", "leader": "self.boss", "daring": "bold" },
    memory: { "steps": (start: 0, set: "steps + 1") },
    fields: { "east": { "along": "it.x", "bonus": 2 } },
    states: { "idle": (weight: 1), "hunt": (when: "exists(seen)", weight: 2, steering: { "go": Seek(target: "seen") }) },
    motion: Heading(speed: "speed"),
    actions: { "bite": (during: "hunt", with: { "direction": "direction(self, seen)" }) },
)"#;

const LONE: &str = r#"{"agents": [1], "entities": [{"id": 1, "pos": [0, 0]}]}"#;

fn watcher() -> Folder {
    Folder::with(&[("watcher.ron", WATCHER)])
}

fn ask(scenes: impl AsRef<[u8]>) -> Reply {
    watcher().pipe(&["decide", "watcher.ron", "-"], scenes)
}

#[test]
fn a_line_holds_the_decision_and_its_reasons() {
    let scene = json!({
        "time": 6, "agents": [1], "params": { "speed": 30, "bold": true }, "globals": { "alarm": 2 }, "probes": [[5, 0]],
        "entities": [
            { "id": 1, "pos": [10, 0], "attrs": { "hp": 0.1, "boss": { "entity": 7 }, "name": "unread" }, "memory": { "steps": 4 } },
            { "id": 7, "pos": [10, 50], "tags": ["bait"] },
        ],
    });
    let expected = json!({
        "scene": 0, "tick": 0, "id": 1, "pos": [10.0, 0.0],
        "heading": [0.0, 1.0], "velocity": [0.0, 30.0], "facing": [0.0, 1.0], "destination": [10.0, 50.0],
        "state": "hunt", "weights": { "idle": 1.0, "hunt": 2.0 }, "decided": true,
        "values": { "health": 0.1, "alert": 2.0, "now": 6.0, "leader": 7, "daring": true },
        "memory": { "steps": 5.0 }, "senses": { "seen": [7], "noise": [] }, "choices": {}, "steering": { "go": [0.0, 1.0] },
        "actions": [{ "name": "bite", "direction": [0.0, 1.0] }],
        "fields": { "east": [{ "total": 7.0, "terms": { "along": 5.0, "bonus": 2.0 } }] },
    });
    assert_eq!(ask(serde_json::to_string_pretty(&scene).unwrap()).lines(), [expected]);
}

#[test]
fn everything_moves_between_ticks_and_the_bounds_stop_nothing() {
    let scene = json!({
        "ticks": 4, "dt": 0.5, "bounds": [-1, -1, 1, 1], "agents": [1],
        "entities": [{ "id": 1, "pos": [0, 0] }, { "id": 2, "pos": [200, 0], "vel": [-110, 0], "tags": ["bait"] }],
    });
    let lines = ask(scene.to_string()).lines();
    let along = |key: &str| lines.iter().map(|line| vector(&line[key]).x).collect::<Vec<_>>();
    assert_eq!(along("pos"), [0.0, 30.0, 60.0, 90.0]);
    assert_eq!(along("velocity"), [60.0, 60.0, 60.0, -60.0]);
}

#[test]
fn a_tick_of_no_length_decides_and_fires_nothing() {
    let entities = json!([{ "id": 1, "pos": [0, 0] }, { "id": 2, "pos": [9, 0], "tags": ["bait"] }]);
    let line = ask(json!({ "dt": 0, "ticks": 2, "agents": [1], "entities": entities }).to_string()).lines().remove(1);
    let facts = ["tick", "pos", "decided", "actions"].map(|key| line[key].clone());
    assert_eq!(facts, [json!(1), json!([0.0, 0.0]), json!(false), json!([])]);
}

#[test]
fn walls_block_sight_and_events_come_on_their_tick() {
    let scene = json!({
        "ticks": 3, "agents": [1], "walls": [{ "from": [50, -20], "to": [50, 20] }],
        "events": [{ "name": "noise", "pos": [0, 40], "range": 50, "tick": 1 }],
        "entities": [{ "id": 1, "pos": [0, 0] }, { "id": 2, "pos": [100, 0], "tags": ["bait"] }],
    });
    let lines = ask(scene.to_string()).lines();
    assert!(lines.iter().all(|line| line["state"] == "idle"));
    let heard: Vec<_> = lines.iter().map(|line| line["choices"]["noise"].clone()).collect();
    assert_eq!(heard, [json!(null), json!([[0.0, 40.0]]), json!(null)]);
}

#[test]
fn there_is_a_line_for_each_scene_tick_and_agent_or_only_the_last_tick() {
    let pair = r#"{"ticks": 2, "agents": [9, 3], "entities": [{"id": 3, "pos": [0, 0]}, {"id": 9, "pos": [0, 0]}]}"#;
    let folder = watcher();
    folder.write("scenes.jsonl", format!("{LONE}\r\n\r\n{pair}\r\n").as_bytes());
    let call =
        |options: &[&str]| folder.tropism(&[&["decide", "watcher.ron", "scenes.jsonl"], options].concat()).lines();
    let all = call(&[]);
    let order: Vec<_> = all.iter().map(|line| ["scene", "tick", "id"].map(|key| line[key].as_u64().unwrap())).collect();
    assert_eq!(order, [[0, 0, 1], [1, 0, 9], [1, 0, 3], [1, 1, 9], [1, 1, 3]]);
    assert_eq!(call(&["--last"]), [0, 3, 4].map(|line| all[line].clone()));
    assert_eq!(call(&["--threads", "3"]), all);
}

#[test]
fn scenes_are_read_as_other_programs_write_them() {
    let marked = format!("\u{FEFF}{LONE}");
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(ask(marked).lines(), ask(LONE).lines());
    assert_eq!(ask(LONE.replace('1', "1.0")).lines(), ask(LONE).lines());
    assert_eq!(ask(utf16).lines(), ask(LONE).lines());
}

#[test]
fn a_mistake_in_a_scene_is_named_with_its_place() {
    let with = |keys: &str| format!("{{{keys}, {}", &LONE[1..]);
    let entity = |keys: &str| format!(r#"{{"agents": [1], "entities": [{{"id": 1, {keys}}}]}}"#);
    let mistakes: [(String, &[&str]); _] = [
        (String::new(), &["<stdin>:1:1", "no scene"]),
        (format!("[{LONE}]"), &["1:1", "starts with `{`", "no list"]),
        (format!("{LONE}\n{{\"agents\": [1],"), &["<stdin>:2:", "ends in the middle"]),
        (format!("{LONE}\n{}", with(r#""tiks": 2"#)), &["<stdin>:2:2", "`tiks`", "did you mean `ticks`?"]),
        (r#"{"agents": []}"#.to_owned(), &["needs the key `entities`"]),
        (with(r#""params": {"sped": 1}"#), &["1:13", "param", "did you mean `speed`?"]),
        (with(r#""params": {"speed": "fast"}"#), &["`speed` should be a finite number"]),
        (with(r#""params": {"speed": 1, "speed": 2}"#), &["duplicate key `speed`"]),
        (with(r#""params": {"speed": 1e99}"#), &["`speed` should be a finite number"]),
        (with(r#""globals": {"alarn": 1}"#), &["global", "did you mean `alarm`?"]),
        (with(r#""dt": -1"#), &["1:2", "`dt` cannot be negative"]),
        (with(r#""time": -1"#), &["`time` cannot be negative"]),
        (with(r#""ticks": 1.5"#), &["1.5", "whole number"]),
        (with(r#""bounds": [0, 0, 9, 9, 9]"#), &["1:2", "four numbers"]),
        (with(r#""bounds": [9, 9, 0, 0]"#), &["1:2", "bounds"]),
        (
            with(r#""events": [{"name": "noise", "pos": [0, 0], "range": 1, "tick": 1}]"#),
            &["after the scene has ended"],
        ),
        (LONE.replace("[1]", "[2]"), &["agent 2 is not among the `entities`"]),
        (entity(r#""pos": [0, 0]}, {"id": 1, "pos": [1, 1]"#), &["already an entity 1"]),
        (entity(r#""pos": [0, 0, 0]"#), &["two numbers", "found 3"]),
        (entity(r#""pos": [1e99, 0]"#), &["1e99 is too large"]),
        (entity(r#""pos": [0, 0], "attrs": {"hp": "50"}"#), &["entity 1", "`hp` should be a finite number"]),
        (entity(r#""pos": [0, 0], "attrs": {"home": 5}"#), &["`home` should be a point"]),
        (entity(r#""pos": [0, 0], "attrs": {"boss": 7}"#), &["`boss` should be an entity like {\"entity\": 7}"]),
        (entity(r#""pos": [0, 0], "memory": {"step": 5}"#), &["did you mean `steps`?"]),
    ];
    for (scenes, phrases) in mistakes {
        ask(scenes).assert_fails(1, phrases);
    }
}

#[test]
fn a_missing_or_broken_file_is_named() {
    let folder = Folder::with(&[("good.ron", WATCHER), ("bad.ron", "Behaviour(\n  stering: {},\n)")]);
    folder.tropism(&["decide", "good.ron", "gone.json"]).assert_fails(1, &["gone.json", "does not exist"]);
    folder.pipe(&["decide", "gone.ron", "-"], LONE).assert_fails(1, &["gone.ron", "does not exist"]);
    folder.pipe(&["decide", "bad.ron", "-"], LONE).assert_fails(1, &["bad.ron:2:3", "did you mean `steering`?"]);
}

#[test]
fn a_term_that_is_not_finite_is_warned_of_once() {
    let folder = Folder::with(&[("nan.ron", r#"Behaviour(steering: { "wild": "(1, 1) / self.radius" })"#)]);
    let reply = folder.pipe(&["decide", "nan.ron", "-"], LONE.replacen('{', r#"{"ticks": 3, "#, 1));
    assert_eq!((reply.code, reply.out.lines().count(), reply.err.lines().count()), (0, 3, 1), "{}", reply.err);
    assert_says(&reply.err, &["warning", "`wild`", "not a finite number"]);
}

#[test]
fn a_tag_or_attribute_that_is_nearly_right_gets_a_warning() {
    let bot = r#"Behaviour(reads: { "hp": 1 }, senses: { "foe": Nearest(tag: "enemy") })"#;
    let scene =
        r#"{"agents": [1], "entities": [{"id": 1, "pos": [0, 0], "tags": ["Enemy ", "tree"], "attrs": {"HP": 2}}]}"#;
    let reply = Folder::with(&[("bot.ron", bot)]).pipe(&["decide", "bot.ron", "-"], scene.repeat(2));
    assert_says(&reply.err, &["no tag `Enemy `; did you mean `enemy`?", "no attribute `HP`; did you mean `hp`?"]);
    assert_eq!((reply.code, reply.err.lines().count()), (0, 2));
}
