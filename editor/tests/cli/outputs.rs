//! No slip on the command line loses a file, an edit or a setting in silence.

use crate::support::*;

const BOT: &str = r#"(params: { "speed": 1, "sight": 1 }, steering: { "roam": Meander(weight: "speed * sight") })"#;
const ARENA: &str =
    r#"Arena(kinds: { "k": (behaviour: "b.ron", params: { "sight": 2 }) }, spawns: { "s": (kind: "k") })"#;
const CHECK: &str = r#"Check(arena: "a.ron", seconds: 0.1, expect: { "e": Always(that: "true") })"#;

fn project() -> Folder {
    Folder::with(&[("b.ron", BOT), ("a.ron", ARENA), ("c.ron", CHECK)])
}

fn call(folder: &Folder, words: &str) -> Reply {
    folder.tropism(&words.split(' ').collect::<Vec<_>>())
}

#[test]
fn an_output_replaces_only_an_earlier_one_of_its_kind() {
    let folder = project();
    for (command, ending) in [
        ("--screenshot", ""),
        ("export b.ron -o", "tropism"),
        ("export b.ron -o bots --also", "json"),
        ("export b.ron -o bots --also", "csv"),
        ("export b.ron -o bots --also", "h"),
        ("run a.ron --ticks 2 --record", "trec"),
        ("stats a.ron --seconds 1 --map", "png"),
        ("sweep a.ron --vary speed=1..2:2 --seeds 1 --seconds 0.1 -o", "csv"),
        ("test c.ron --junit", "xml"),
    ] {
        let (mine, linked) = (format!("mine.{ending}"), format!("linked.{ending}"));
        folder.write(&mine, b"name,price\n{}\n");
        std::fs::remove_file(folder.path(&linked)).ok();
        #[cfg(unix)]
        std::os::unix::fs::symlink("b.ron", folder.path(&linked)).unwrap();
        for path in [&mine, "b.ron", &linked].into_iter().filter(|path| folder.path(path).exists()) {
            let (before, reply) = (folder.read(path), call(&folder, &format!("{command} {path}")));
            assert!(reply.code != 0 && folder.read(path) == before, "{command} {path}");
            assert!(reply.err.contains("overwrite") || reply.err.contains("ron"), "{command} {path}: {}", reply.err);
        }
        std::fs::remove_file(folder.path(&mine)).unwrap();
        for _ in (0..2).filter(|_| !ending.is_empty()) {
            let reply = call(&folder, &format!("{command} {mine}"));
            assert_eq!(reply.code, 0, "{command}: {}", reply.err);
        }
    }
}

#[test]
fn a_sweep_keeps_runs_that_it_would_not_make_again() {
    let (folder, sweep) = (project(), "sweep a.ron --seconds 0.1 -o s.csv --vary");
    assert_eq!(call(&folder, &format!("{sweep} speed=1..2:2 --seeds 2")).code, 0);
    let rows = folder.read("s.csv");
    for name in ["s.csv", "s.csv.unfinished"] {
        std::fs::rename(folder.path("s.csv"), folder.path(name)).unwrap();
        for slip in [
            "speed=1..3:2 --seeds 2",
            "speed=1..2:2 --seeds 1",
            "sight=1..2:2 --seeds 2",
            "speed=1..2:2 --seeds 2 --set sight=3",
        ] {
            call(&folder, &format!("{sweep} {slip}")).assert_fails(1, &[name, "would not make again"]);
            assert!(folder.read(name) == rows);
        }
    }
    assert_says(&call(&folder, &format!("{sweep} speed=1..2:2 --seeds 3")).err, &["Carrying on from 4 rows"]);
}

#[test]
fn edits_that_are_made_at_once_both_land() {
    let folder = project();
    for value in 2..12 {
        let start = |param| folder.command(&["set", "b.ron", &format!("{param}={value}")]).spawn().unwrap();
        assert!(
            ["speed", "sight"].map(start).into_iter().all(|child| child.wait_with_output().unwrap().status.success())
        );
        assert_says(&folder.text("b.ron"), &[&format!(r#""speed": {value}, "sight": {value}"#)]);
    }
}

#[test]
fn a_setting_that_a_kind_overrides_gets_a_warning() {
    let folder = project();
    for command in ["run a.ron --ticks 1 --set", "stats a.ron --seconds 1 --set", "set a.ron"] {
        assert_says(&call(&folder, &format!("{command} b.sight=5")).err, &["the kind `k` keeps its own `sight` of 2"]);
        assert!(!call(&folder, &format!("{command} speed=5")).err.contains("keeps"));
    }
    assert_says(&call(&folder, "sweep a.ron --seconds 0.1 --seeds 1 --vary sight=1..2:2").err, &["keeps its own"]);
    assert_says(&call(&folder, "export a.ron -o bots").err, &["`k` has sight = 2 only in the arena `a`"]);
}

#[test]
fn names_of_different_sorts_never_share_a_constant_in_a_header() {
    let folder =
        Folder::with(&[("b.ron", r#"Behaviour(actions: { "value_target": (), "aim": (with: { "target": 1 }) })"#)]);
    assert_eq!(call(&folder, "export b.ron -o bots --also b.h").code, 0);
    assert_says(
        &folder.text("b.h"),
        &[r#"B_ACTION_VALUE_TARGET[] = "value_target""#, r#"B_ACTION_VALUE_TARGET_2[] = "target""#],
    );
}

#[test]
fn tuning_does_not_confirm_a_life_that_is_longer_than_the_run() {
    let tune = "tune samples/arenas/dodge.ron --vary survivor.flee_range=0..60 --target survivor.mean_life=32 --seconds 30 --seeds 2 --tries 4";
    let reply = tropism(&tune.split(' ').collect::<Vec<_>>());
    assert!(reply.code == 1 && reply.out.contains("Not confirmed"), "{}{}", reply.out, reply.err);
}

#[test]
fn a_file_that_may_be_shared_does_not_tell_where_it_was_made() {
    let folder = project();
    folder.write("c.ron", CHECK.replace("true", "false").as_bytes());
    let [arena, check] = ["a.ron", "c.ron"].map(|name| folder.path(name).to_str().unwrap().to_owned());
    let secret = folder.path("").file_name().unwrap().to_str().unwrap().to_owned();
    assert_eq!(folder.tropism(&["run", &arena, "--ticks", "5", "--record", "r.trec"]).code, 0);
    assert_eq!(folder.tropism(&["test", &check, "--recordings", "."]).code, 1);
    for name in ["r.trec", "c-e.trec"] {
        let recording = tropism::record::Recording::read(&folder.read(name)).unwrap();
        let player = recording.play_from(recording.ticks().start).unwrap();
        assert_eq!(player.world().behaviours().next().unwrap().1.path(), "b.ron");
        assert!(player.notes().iter().all(|note| !String::from_utf8_lossy(&note.bytes).contains(&secret)));
    }
    folder.tropism(&["sweep", &arena, "--vary", "speed=1..2:2", "--seeds", "1", "--seconds", "0.1", "-o", "s.csv"]);
    assert!(folder.text("s.csv").contains(",a.ron,"));
}
