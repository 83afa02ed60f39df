//! `run --record`, `replay` and `explain`.

use serde_json::{Value as Json, json};

use crate::support::*;

const BEHAVIOUR: &str = r#"Behaviour(
    params: { "speed": 60 },
    senses: { "prey": Nearest(tag: "hen") },
    decide: (every: 0.5),
    states: {
        "chase": (weight: 1, steering: { "pounce": Seek(target: "prey") }),
        "rest": (weight: "2 * ramp(4)", steering: {}),
    },
    motion: Heading(speed: "speed"),
)"#;

const ARENA: &str = r#"Arena(
    bounds: Box(size: (2000, 1500)),
    kinds: { "fox": (lasts: 3, behaviour: "fox.ron"), "hen": (tags: "hen") },
    spawns: { "fox": (kind: "fox", at: (200, 400), respawn: 0.5), "hen": (kind: "hen", at: (1800, 400)) },
)"#;

/// A folder whose sources no longer load, what `run` printed, and the recording in `run.trec`.
fn recorded() -> (Folder, Json, Vec<u8>) {
    let folder = Folder::with(&[("fox.ron", BEHAVIOUR), ("yard.ron", ARENA)]);
    let run = ["run", "yard.ron", "--ticks", "400", "--set", "speed=30", "--json"];
    let printed = folder.tropism(&[&run[..], &["--record", "run.trec"]].concat()).lines().remove(0);
    assert_eq!(printed, folder.tropism(&run).lines()[0]);
    ["fox.ron", "yard.ron"].iter().for_each(|file| folder.write(file, b"gone"));
    let bytes = std::fs::read(folder.command(&[]).get_current_dir().unwrap().join("run.trec")).unwrap();
    (folder, printed, bytes)
}

#[test]
fn a_replay_has_the_runs_ticks_and_hash_on_any_number_of_threads() {
    let (folder, run, _) = recorded();
    for threads in ["1", "3"] {
        let replay = &folder.tropism(&["replay", "run.trec", "--json", "--threads", threads]).lines()[0];
        assert_eq!(
            [&replay["ticks"], &replay["hash"], &replay["differing"]],
            [&run["ticks"], &run["hash"], &json!([])]
        );
    }
    assert_says(&folder.tropism(&["replay", "run.trec"]).out, &["400 ticks", run["hash"].as_str().unwrap()]);
}

#[test]
fn explain_gives_a_decide_line_for_a_bot_that_is_long_dead() {
    let (folder, ..) = recorded();
    let explain = |tick, agent| folder.tropism(&["explain", "run.trec", "--tick", tick, "--agent", agent, "--json"]);
    let line = &explain("60", "1").lines()[0];
    assert_eq!(
        [&line["tick"], &line["state"], &line["senses"]],
        [&json!(60), &json!("chase"), &json!({ "prey": [2] })]
    );
    assert_eq!((vector(&line["pos"]).round().x, vector(&line["velocity"]).x), (230.0, 30.0));
    assert_eq!(explain("170", "1").lines()[0]["state"], "rest");
    explain("300", "1").assert_fails(1, &["no bot has the id 1 at tick 300", "3 (fox)"]);
    explain("401", "1").assert_fails(1, &["tick 401 is not in the recording", "0 to 399; tick 400, which would"]);
    let words = folder.tropism(&["explain", "run.trec", "--tick", "60", "--agent", "1"]).out;
    assert_says(&words, &["fox #1 at tick 60", "<- in this state since tick 0", "pounce", "[fox.ron:6]"]);
}

#[test]
fn a_cut_or_changed_file_replays_up_to_the_damage_and_says_so() {
    let (folder, _, bytes) = recorded();
    let mut changed = bytes.clone();
    changed[bytes.len() * 3 / 5] ^= 1;
    for damaged in [&bytes[..bytes.len() * 3 / 5], &changed] {
        folder.write("run.trec", damaged);
        let reply = folder.tropism(&["replay", "run.trec", "--json"]);
        let ticks = serde_json::from_str::<Json>(&reply.out).unwrap()["ticks"].as_u64().unwrap();
        assert!(reply.code == 1 && (1..400).contains(&ticks));
        assert_says(&reply.err, &["run.trec is damaged", &format!("tick {ticks}")]);
        let explained = folder.tropism(&["explain", "run.trec", "--tick", "0", "--agent", "1"]);
        assert!(explained.code == 0 && explained.err.contains("damaged"));
    }
}

#[test]
fn what_is_not_a_recording_is_refused_and_no_source_is_written_over() {
    let folder = Folder::with(&[("fox.ron", BEHAVIOUR), ("yard.ron", ARENA), ("empty.trec", "")]);
    folder.tropism(&["replay", "fox.ron"]).assert_fails(1, &["fox.ron", "not a Tropism recording"]);
    folder.tropism(&["replay", "empty.trec"]).assert_fails(1, &["empty.trec", "it is empty"]);
    folder.tropism(&["replay", "missing.trec"]).assert_fails(1, &["cannot read missing.trec"]);
    folder.tropism(&["run", "yard.ron", "--record", "fox.ron"]).assert_fails(2, &[".ron file"]);
    folder.tropism(&["run", "yard.ron", "--record", "no/run.trec"]).assert_fails(1, &["cannot write no/run.trec"]);
}

/// By the layout in `docs/recordings.md`, each with whether it is a keyframe.
fn packets(mut bytes: &[u8]) -> Vec<(bool, &[u8])> {
    let next = || {
        let field = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
        let (is_keyframe, packed) = (field(28)? == u32::MAX, field(32)? as usize);
        Some((is_keyframe, bytes.split_off(..40 + packed)?))
    };
    std::iter::from_fn(next).collect()
}

#[test]
fn a_recording_that_replays_differently_fails_and_names_the_ticks() {
    let folder = Folder::with(&[("fox.ron", BEHAVIOUR), ("yard.ron", ARENA)]);
    let [slow, quick] = ["speed=30", "speed=90"].map(|speed| {
        folder.tropism(&["run", "yard.ron", "--ticks", "330", "--set", speed, "--record", "run.trec"]);
        folder.read("run.trec")
    });
    // Every packet is sound, but from tick 300 a quick fox is held to the steps of a slow one.
    let mut spliced = packets(&slow);
    spliced.iter_mut().rfind(|it| it.0).unwrap().1 = packets(&quick).into_iter().rfind(|it| it.0).unwrap().1;
    folder.write("run.trec", &spliced.iter().flat_map(|it| it.1).copied().collect::<Vec<_>>());

    let reply = folder.tropism(&["replay", "run.trec", "--json"]);
    let printed: Json = serde_json::from_str(&reply.out).unwrap();
    assert_eq!((reply.code, &printed["ticks"], &printed["damage"]), (1, &json!(330), &Json::Null));
    assert_eq!(printed["differing"], json!(Vec::from_iter(300..330)));
    assert_says(&reply.err, &["otherwise than was recorded at 30 ticks, first at tick 300"]);
    assert!(!folder.tropism(&["replay", "run.trec"]).out.contains("as it was recorded"));
}

#[test]
fn explain_says_why_a_state_holds_and_what_bars_the_rest() {
    let fox = r#"Behaviour(
        senses: { "prey": Nearest(tag: "hen") },
        states: { "nap": (weight: 1, lasts: 2), "pounce": (when: "prey.distance < 50", weight: 2) },
        actions: { "bite": (during: "pounce"), "yawn": (cooldown: 9) },
    )"#;
    let folder = Folder::with(&[("fox.ron", fox), ("yard.ron", ARENA)]);
    folder.tropism(&["run", "yard.ron", "--ticks", "60", "--record", "run.trec"]);
    let explain = |tick| folder.tropism(&["explain", "run.trec", "--tick", tick, "--agent", "1"]).out;
    let phrases = [
        "nap for 0.5 s: not finished yet, with 1.50 s of its `lasts` left.",
        "It needs `prey.distance < 50`, which does not hold. Now: 1600 < 50  [fox.ron:3]",
        "bite  The bot is in `nap`, which is not among the action's `during` states.",
        "yawn  It is cooling down",
    ];
    assert_says(&explain("30"), &phrases);
    assert_eq!(["59", "60"].map(|tick| explain(tick).contains("The recording ends here")), [false, true]);
}
