//! `stats`, `sweep`, `compare`, `tournament` and `tune`, on a race whose outcome can be worked out.

use crate::support::*;
use serde_json::Value as Json;
use tropism_editor::lab::Table;

const RUNNER: &str = r#"Behaviour(
    params: { "speed": (value: 100, range: (0, 200)), "unused": 0 },
    steering: { "go": "(1, 0)" },
    motion: Heading(speed: "speed"),
)"#;

/// Each side scores the distance that it runs, and up to 100 by luck.
const RACE: &str = r#"Arena(
    tick_rate: 10,
    kinds: {
        "home": (team: 1, tags: "racer", behaviour: "runner.ron"),
        "away": (team: 2, tags: "racer", behaviour: "rival.ron"),
    },
    spawns: { "home": (kind: "home", at: (50, 100), facing: (1, 0)), "away": (kind: "away", at: (50, 300), facing: (1, 0)) },
    effects: {
        "run": (by: "racer", on: Always, do: Score(points: "self.moving * dt")),
        "luck": (by: "racer", on: Spawn, do: Score(points: "random(0, 100)")),
    },
)"#;

fn race() -> Folder {
    let child = |speed| format!(r#"Behaviour(extends: "runner.ron", params: {{ "speed": {speed} }})"#);
    let others = [("rival.ron", 100), ("quick.ron", 160), ("slow.ron", 40)].map(|(path, speed)| (path, child(speed)));
    let folder = Folder::with(&[("runner.ron", RUNNER), ("race.ron", RACE)]);
    others.iter().for_each(|(path, text)| folder.write(path, text.as_bytes()));
    folder
}

fn call(folder: &Folder, words: &str) -> Reply {
    folder.tropism(&words.split(' ').chain(["--seconds", "1"]).collect::<Vec<_>>())
}

fn table(csv: &str) -> Table {
    Table::from_csv(csv).unwrap().unwrap()
}

const SWEEP: &str =
    "sweep race.ron --vary runner.speed=0..200:3 --vary unused=-0.1..0.2:4 --seeds 2 --measure x=last(home:self.pos.x)";

#[test]
fn a_sweep_has_a_row_for_each_setting_and_seed_whatever_the_threads() {
    let folder = race();
    let csv = call(&folder, &format!("{SWEEP} --threads 1")).out;
    assert_eq!(call(&folder, &format!("{SWEEP} --threads 5")).out, csv);
    assert!(csv.starts_with("runner.speed,unused,seed,x,score.1,win.1,"), "{csv}");
    let rows = table(&csv).rows;
    let first: Vec<_> = rows.iter().take(8).map(|row| (row.settings[1], row.seed)).collect();
    assert_eq!((rows.len(), first), (24, [-0.1, 0.0, 0.1, 0.2].iter().flat_map(|&it| [(it, 1), (it, 2)]).collect()));
    assert!(rows.iter().all(|row| (row.values[0].unwrap() - 50.0 - f64::from(row.settings[0])).abs() < 0.01));

    let alone = &call(&folder, "stats race.ron --seed 2 --set runner.speed=200 --json").lines()[0];
    assert!((rows[23].values[1].unwrap() - alone["statistics"]["score.1"].as_f64().unwrap()).abs() < 1e-5);
}

#[test]
fn shards_add_up_to_the_whole() {
    let folder = race();
    let shards: Vec<String> = (1..=5).map(|shard| call(&folder, &format!("{SWEEP} --shard {shard}/5")).out).collect();
    assert_eq!(shards.iter().map(|csv| table(csv).rows.len()).collect::<Vec<_>>(), [5, 5, 5, 5, 4]);
    let mut whole = table(&shards[4]);
    whole.merge(table(&shards[..4].concat())).unwrap();
    assert_eq!((whole.to_csv(), whole.missing_rows()), (call(&folder, SWEEP).out, 0));
    assert!(whole.merge(table(&call(&folder, &format!("{SWEEP} --set rival.speed=1")).out)).is_err());
}

#[test]
fn a_stopped_sweep_carries_on_unless_its_files_have_changed() {
    let (folder, command) = (race(), format!("{SWEEP} -o out.csv"));
    let csv = call(&folder, SWEEP).out;
    // The first row is marked, to show that it is not run again, and the last is cut short.
    let marked = csv.replacen(",1,50,", ",1,12345,", 1);
    let stopped = &marked[..marked.match_indices('\n').nth(3).unwrap().0 + 9];
    folder.write("out.csv.unfinished", stopped.as_bytes());
    assert_says(&call(&folder, &command).err, &["Carrying on from 3 rows"]);
    assert!(folder.read("out.csv") == marked.as_bytes() && marked != csv);

    folder.write("out.csv.unfinished", stopped.as_bytes());
    folder.write("runner.ron", format!("{RUNNER} // edited").as_bytes());
    assert_says(&call(&folder, &command).err, &["starts over"]);
    assert!(!String::from_utf8(folder.read("out.csv")).unwrap().contains("12345,"));
}

#[test]
fn a_sweep_survives_a_spreadsheet() {
    let folder = race();
    folder.write("=race.ron", RACE.replace("\"runner.ron\"", "\"@runner.ron\"").as_bytes());
    folder.write("@runner.ron", RUNNER.as_bytes());
    let csv = call(&folder, "sweep =race.ron --vary speed=0.5..1:2 --seeds 1").out;
    assert_says(&csv, &[",'@runner.kills,", ",'=race.ron,"]);
    let (header, rows) = csv.split_once('\n').unwrap();
    let rows = rows.replace(',', ";").replace('.', ",").replace(",ron", ".ron");
    let resaved = format!("\u{FEFF}sep=;\r\n{}\r\n;;;\r\n{rows}", header.replace(',', ";"));
    assert_eq!((table(&resaved), table(&csv).recipe.arena.as_str()), (table(&csv), "=race.ron"));
    assert_says(&Table::from_csv(&csv.replace("\n1,1,", "\nfast,1,")).unwrap_err(), &["line 3", "`speed` is `fast`"]);
}

#[test]
fn wrong_calls_say_what_is_wrong() {
    let folder = race();
    for (words, phrase) in [
        ("sweep race.ron --vary sped=0..1:2", "did you mean `speed`?"),
        ("sweep race.ron --vary speed=0..1", "FROM..TO:STEPS"),
        ("sweep race.ron --vary speed=0..1:2 --shard 0/2", "from 1 to N"),
        ("sweep race.ron --vary speed=0..1:2 -o runner.ron", ".ron file"),
        ("sweep race.ron --vary speed=0..1:1000 --seeds 100000", "at most"),
        ("stats race.ron --use hme=quick.ron", "did you mean `home`?"),
        ("stats race.ron --measure x=max(sped)", "did you mean `speed`?"),
        ("tune race.ron --vary unused --target win.1=1", "needs a range"),
        ("compare race.ron quick.ron slow.ron", "say which kind"),
        ("compare race.ron runner.ron quick.ron --stat runner.kills", "did you mean `tested.kills`?"),
        ("compare race.ron runner.ron quick.ron --stat rivl.kills", "did you mean `rival.kills`?"),
    ] {
        call(&folder, words).assert_fails(2, &[phrase]);
    }
}

#[test]
fn a_comparison_tells_a_difference_from_noise() {
    let folder = race();
    folder.write("jumpy.ron", br#"Behaviour(extends: "runner.ron", motion: Heading(speed: "random(50, 150)"))"#);
    let score = |after: &str| -> Json {
        call(&folder, &format!("compare race.ron runner.ron {after} --stat tested.score --json")).lines()[0]["statistics"][0].clone()
    };
    let [quick, jumpy, same] = ["quick.ron", "jumpy.ron", "rival.ron"].map(score);
    assert_eq!([&quick, &jumpy, &same].map(|it| it["finding"].as_str().unwrap()), ["higher", "noise", "same"]);
    // Pairing takes all the luck of the score out.
    assert!((0..2).all(|end| (number(&quick["change"]["interval"][end]) - 60.0).abs() < 0.01), "{quick}");
}

#[test]
fn a_tournament_ranks_the_quickest_first() {
    let folder = race();
    let league = &call(&folder, "tournament race.ron slow.ron quick.ron runner.ron --json").lines()[0]["standings"];
    assert_eq!([0, 1, 2].map(|place| league[place]["name"].as_str().unwrap()), ["quick", "runner", "slow"]);
    assert_eq!((number(&league[0]["against"][2]), number(&league[2]["against"][0])), (1.0, 0.0));
    assert_eq!(league[0]["wins"]["runs"], 80);
    let all = &call(&folder, "tournament race.ron --by score --use away=quick.ron --json").lines()[0]["standings"];
    assert_eq!([0, 1].map(|place| all[place]["name"].as_str().unwrap()), ["quick", "runner"]);
}

#[test]
fn tuning_finds_the_speed_that_wins_three_in_ten() {
    let folder = race();
    let tune =
        |more: &str| call(&folder, &format!("tune race.ron --use away=slow.ron --seeds 200 --write --json {more}"));
    let (before, reply) = (folder.read("slow.ron"), tune("--vary slow.speed=0..20 --target slow.win=90%"));
    assert_eq!((reply.code, folder.read("slow.ron")), (1, before));

    let reply = tune("--vary slow.speed --target slow.win=30%");
    assert_eq!(reply.code, 0, "{}{}", reply.out, reply.err);
    let proposal: Json = serde_json::from_str(&reply.out).unwrap();
    // A handicap of d wins (1 - d / 100)² / 2 of the time, which is 30% at 22.5.
    let speed = number(&proposal["changes"][0]["to"]);
    assert!((speed - 77.5).abs() < 8.0 && proposal["fresh"]["runs"] == 400, "{proposal}");
    assert_says(&String::from_utf8(folder.read("slow.ron")).unwrap(), &[&format!("\"speed\": {speed}")]);
}

#[test]
fn a_recording_has_the_statistics_of_its_run() {
    let (folder, arena) = (Folder::with(&[]), format!("{ROOT}/samples/arenas/stealth.ron"));
    folder.tropism(&["run", &arena, "--ticks", "120", "--record", "run.trec"]);
    let measure = ["--json", "--measure", "pace=mean(guard: self.speed)"];
    let direct = folder.tropism(&[&["stats", &arena, "--ticks", "120"][..], &measure].concat()).lines();
    assert_eq!(folder.tropism(&[&["stats", "run.trec", "--map", "map.png"][..], &measure].concat()).lines(), direct);
    assert!(number(&direct[0]["statistics"]["pace"]) > 20.0);
    assert_eq!(image::load_from_memory(&folder.read("map.png")).unwrap().width(), 768);
}

#[test]
fn noise_whose_interval_leaves_out_zero_is_explained() {
    let (folder, measures) = (race(), "--measure a=last(home:speed) --measure b=max(home:speed)");
    let compare = |more: &str| call(&folder, &format!("compare race.ron runner.ron quick.ron {measures} {more}")).out;
    assert_says(&compare("--seeds 3 --stat a"), &["only noise", "zero for `a`, but so few seeds", "More seeds"]);
    assert_says(&compare("--seeds 6 --stat a --stat b"), &["zero for `a`, `b`, but among 2 statistics"]);
    let settled = compare("--seeds 12 --stat a --stat b");
    assert!(settled.contains("higher") && !settled.contains("More seeds"), "{settled}");
}

#[test]
fn a_sweep_to_a_file_prints_the_means_at_each_setting() {
    let sweep = "sweep race.ron --vary runner.speed=0..200:3 --seeds 2 --measure x=last(home:self.pos.x) -o out.csv";
    let printed = call(&race(), sweep).out;
    let rows: Vec<Vec<&str>> = printed.lines().map(|line| line.split_whitespace().take(3).collect()).collect();
    let expected = [["runner.speed", "runs", "x"], ["0", "2", "50"], ["100", "2", "150"], ["200", "2", "250"]];
    assert_eq!(rows[..4], expected, "{printed}");
    assert_says(&printed, &["score.1", "`tropism out.csv` plots"]);
}
