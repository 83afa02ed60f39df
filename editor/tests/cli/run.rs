use serde_json::Value as Json;

use crate::support::*;

const MASS: &str = "samples/arenas/mass.ron";

fn run_mass(options: &[&str]) -> Json {
    tropism(&[&["run", MASS, "--ticks", "60", "--json"], options].concat()).lines().remove(0)
}

#[test]
fn the_seed_fixes_the_run() {
    let run = run_mass(&["--seed", "5"]);
    assert!(run["ticks"] == 60 && run["seed"] == 5 && run["stats"]["behaviours"]["grazer"]["spawns"] == 8, "{run}");
    assert_eq!(run, run_mass(&["--seed", "5"]));
    assert_ne!(run["hash"], run_mass(&["--seed", "6"])["hash"]);
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let arena = format!(r#"Arena(extends: {:?}, spawns: {{ "cells": (count: 3000) }})"#, format!("{ROOT}/{MASS}"));
    let folder = Folder::with(&[("crowd.ron", &arena)]);
    let run = |threads| folder.tropism(&["--threads", threads, "run", "crowd.ron", "--ticks", "5", "--json"]).lines();
    assert_eq!(run("1"), run("4"));
}

#[test]
fn the_vector_instructions_change_nothing() {
    for (arena, ticks) in [("crowd", "3"), ("mass", "60"), ("survival", "120"), ("ball", "60"), ("squad", "60")] {
        let [best, avx2, portable] = ["", "avx2", "portable"].map(|set| {
            let mut run = command(&["run", &format!("samples/arenas/{arena}.ron"), "--ticks", ticks, "--json"]);
            let output = run.env("TROPISM_SIMD", set).output().unwrap();
            serde_json::from_slice::<Json>(&output.stdout).unwrap()["hash"].as_str().unwrap().to_owned()
        });
        assert_eq!([&avx2, &portable], [&best; 2], "{arena}");
    }
}

#[test]
fn a_param_is_set_in_one_behaviour_or_in_all() {
    let hash = |settings: &[&str]| {
        run_mass(&settings.iter().flat_map(|&setting| ["--set", setting]).collect::<Vec<_>>())["hash"].clone()
    };
    let each = ["cell.pellet_weight=0", "grazer.pellet_weight=0", "hunter.pellet_weight=0", "coward.pellet_weight=0"];
    let (plain, one, all) = (hash(&[]), hash(&each[1..2]), hash(&["pellet_weight=0"]));
    assert!(plain != one && one != all && all != plain);
    assert_eq!(all, hash(&each));
}

#[test]
fn the_summary_for_people_has_the_hash_and_each_behaviour() {
    let arguments = ["run", "samples/arenas/survival.ron", "--ticks", "120"];
    let hash = tropism(&[&arguments[..], &["--json"]].concat()).lines()[0]["hash"].as_str().unwrap().to_owned();
    assert_says(&tropism(&arguments).out, &["survival: 120 ticks (2.0 s), seed 1", &hash, "berserker", "chase 100%"]);
}

#[test]
fn a_bad_setting_is_a_wrong_call() {
    for (setting, phrase) in [
        ("threat_wieght=1", "did you mean `threat_weight`?"),
        ("grazr.threat_weight=1", "did you mean `grazer.threat_weight`?"),
        ("threat_weight", "`=`"),
        ("threat_weight=NaN", "finite"),
        ("threat_weight=1,5", "such as 1.5"),
    ] {
        tropism(&["run", MASS, "--set", setting]).assert_fails(2, &[phrase]);
    }
}

#[test]
fn a_file_that_is_not_an_arena_is_named() {
    tropism(&["run", "gone.ron"]).assert_fails(1, &["gone.ron", "does not exist"]);
    for command in ["run", "stats"] {
        tropism(&[command, "behaviours/mass/cell.ron"]).assert_fails(1, &["cell.ron is a behaviour", "needs an arena"]);
        tropism(&[command, "samples/checks/mass.ron"]).assert_fails(1, &["is a check", "tropism test"]);
    }
    let folder = Folder::with(&[("arenas/pit.ron", "Arena()"), ("bots/bot.ron", "Behaviour()")]);
    folder.tropism(&["run", "."]).assert_fails(1, &[". is a folder", "choose from `arenas/pit.ron`\n"]);
    folder.tropism(&["run", "bots"]).assert_fails(1, &["bots is a folder", "starts with `Arena(`"]);
}

#[test]
fn seconds_go_by_the_arenas_tick_rate() {
    let folder = Folder::with(&[("pit.ron", "Arena(tick_rate: 10)")]);
    assert_eq!(folder.tropism(&["run", "pit.ron", "--seconds", "2.5", "--json"]).lines()[0]["ticks"], 25);
    folder.tropism(&["run", "pit.ron", "--seconds", "NaN"]).assert_fails(2, &["from 0 to 86400"]);
    folder.tropism(&["run", "pit.ron", "--seconds", "1", "--ticks", "1"]).assert_fails(2, &["cannot be used with"]);
}
