//! Parts, orders and presets, from the command line.

use serde_json::json;

use crate::support::*;

const WOLF: &str = r#"Behaviour(
    uses: { "told": "tropism:orders" },
    params: { "power": 1 },
    presets: { "easy": {}, "hard": { "power": 5 } },
    senses: { "target": Nearest(tag: "hen") },
    states: { "bite": (is: "tropism:attack", with: { "strike": "snap", "range": 900, "wind_up_time": 0.2 }) },
    actions: { "snap": (with: { "target": "target", "power": "power" }) },
)"#;

const YARD: &str = r#"Arena(
    params: { "wolves": 1 },
    presets: { "hard": { "wolves": 2 } },
    kinds: { "wolf": (behaviour: "wolf.ron"), "hen": (tags: "hen", attributes: { "hp": 1000 }) },
    spawns: { "wolves": (kind: "wolf", count: "wolves", at: (100, 100)), "hen": (kind: "hen", at: (300, 100)) },
    effects: { "snap": (by: "wolf", on: Action("snap"), do: Damage(amount: "action.power")) },
)"#;

fn project() -> Folder {
    Folder::with(&[("wolf.ron", WOLF), ("yard.ron", YARD)])
}

/// In three seconds, each wolf bites three times.
fn damage(folder: &Folder, options: &[&str]) -> f32 {
    let reply = folder.tropism(&[&["stats", "yard.ron", "--seconds", "3", "--json"], options].concat());
    number(&reply.lines()[0]["statistics"]["wolf.damage_dealt"])
}

#[test]
fn a_preset_reaches_the_arena_and_its_behaviours_in_each_command() {
    let folder = project();
    let played =
        [&[][..], &["--preset", "hard"], &["--preset", "hard", "--set", "wolves=3"]].map(|it| damage(&folder, it));
    assert_eq!(played, [3.0, 30.0, 45.0]);
    folder.tropism(&["run", "yard.ron", "--preset", "hrad"]).assert_fails(2, &["`hard`"]);

    let compared = folder.tropism(&[
        "compare",
        "yard.ron",
        "easy",
        "hard",
        "--presets",
        "--seconds",
        "3",
        "--seeds",
        "2",
        "--json",
    ]);
    let rows = compared.lines()[0]["statistics"].clone();
    let row = rows.as_array().unwrap().iter().find(|it| it["statistic"] == "wolf.damage_dealt").unwrap();
    assert_eq!([number(&row["before"]), number(&row["after"])], [3.0, 30.0]);

    let swept =
        folder.tropism(&["sweep", "yard.ron", "--vary", "preset=easy,hard", "--seconds", "3", "--seeds", "1"]).out;
    let swept = swept.replace("easy,hard", "");
    let cells: Vec<Vec<&str>> = swept.lines().map(|line| line.split(',').collect()).collect();
    let column = cells[0].iter().position(|it| *it == "wolf.damage_dealt").unwrap();
    assert_eq!([[cells[1][0], cells[1][column]], [cells[2][0], cells[2][column]]], [["easy", "3"], ["hard", "30"]]);

    for (preset, code) in [("easy", 1), ("hard", 0)] {
        let expect = r#"{ "hurts": Statistic(name: "wolf.damage_dealt", at_least: 30) }"#;
        folder.write(
            "hurts.ron",
            format!(r#"Check(arena: "yard.ron", preset: "{preset}", seconds: 3, expect: {expect})"#).as_bytes(),
        );
        assert_eq!(folder.tropism(&["test", "hurts.ron"]).code, code);
    }
}

#[test]
fn set_writes_a_param_of_a_part_and_of_an_arena() {
    let folder = project();
    assert_eq!(folder.tropism(&["set", "yard.ron", "wolves=4", "bite.recover_time=9"]).code, 0);
    assert_eq!(damage(&folder, &[]), 4.0);
    assert_eq!(folder.tropism(&["set", "wolf.ron", "bite.range=10"]).code, 0);
    assert_eq!(damage(&folder, &[]), 0.0);
}

#[test]
fn decide_names_the_innermost_state_and_takes_orders() {
    let scene = |orders| {
        let entities =
            json!([{ "id": 1, "pos": [0, 0], "orders": orders }, { "id": 2, "pos": [50, 0], "tags": ["hen"] }]);
        project()
            .pipe(&["decide", "wolf.ron", "-"], json!({ "agents": [1], "entities": entities }).to_string())
            .lines()
            .remove(0)
    };
    let alone = scene(json!([]));
    assert_eq!((&alone["state"], &alone["states"]), (&json!("bite.wind_up"), &json!(["bite", "bite.wind_up"])));
    let told = scene(json!([{ "name": "go", "with": { "place": [0, 300] } }, { "name": "hold" }]));
    assert_eq!((&told["state"], &told["orders"]), (&json!("told.go"), &json!(["go", "hold"])));
    assert_eq!(vector(&told["velocity"]).to_array(), [0.0, 100.0]);
}

#[test]
fn an_export_holds_orders_and_presets() {
    let folder = project();
    let reply = folder.tropism(&[
        "export",
        "wolf.ron",
        "-o",
        "b.tropism",
        "--also",
        "b.rs",
        "--also",
        "b.md",
        "--also",
        "b.csv",
    ]);
    assert_eq!(reply.code, 0, "{}", reply.err);
    assert_says(&folder.text("b.rs"), &["\"hard\"", "\"hold\"", "\"bite.wind_up\"", "\"place\""]);
    assert_says(&folder.text("b.md"), &["hard", "hold", "bite.wind_up"]);
    assert_says(&folder.text("b.csv"), &["wolf (hard),5"]);
}
