//! Each mistake is written with `»` where it must be reported, beside what the report must say.

use fastrand::Rng;
use tropism::{Behaviour, Spawn, World};

use crate::support::{DT, family, try_behaviour};

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let mut failures = Vec::new();
    for (marked, expected) in cases {
        let column = "Behaviour(".len() + marked.chars().take_while(|&c| c != '»').count() + 1;
        let report = try_behaviour(&marked.replace('»', "")).err().unwrap_or_default();
        let text = report.to_string();
        if report.len() != 1 || !text.starts_with(&format!("bot.ron:1:{column}:")) || !text.contains(expected) {
            failures.push(format!("{marked}\nshould say \"{expected}\" at column {column}, but says:\n{text}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn a_misspelt_name_suggests_the_right_one() {
    check(&[
        (r#"»stering: {}"#, "did you mean `steering`?"),
        (r#"»Params: {}"#, "`params`"),
        (r#"steering: { "a": »Seak(target: (0, 0)) }"#, "did you mean `Seek`?"),
        (r#"steering: { "a": Seek(target: (0, 0), »wieght: 2) }"#, "did you mean `weight`?"),
        (r#"params: { "speed": 1 }, values: { "a": "2 * »sped" }"#, "did you mean `speed`?"),
        (r#"values: { "a": "»lenght(self.vel)" }"#, "did you mean `length`?"),
        (r#"reads: { "health": 1 }, values: { "a": "self.»helth" }"#, "did you mean `health`?"),
        (r#"values: { "a": "self.»mana" }"#, "list it under `reads`"),
        (r#"states: { "chase": (when: "state == »'chace'") }"#, "did you mean `chase`?"),
        (r#"states: { "a": (lasts: 1, then: »"chace"), "chase": () }"#, "did you mean `chase`?"),
        (r#"states: { "a": (claim: »"turn") }"#, "there is no claim called `turn`"),
    ]);
}

#[test]
fn each_kind_of_mistake_is_named() {
    check(&[
        (r#"params: { "a": 1, »"a": 2 }"#, "duplicate key"),
        (r#"params: { "a": 1 }, values: { »"a": 2 }"#, "already the name of a param"),
        (r#"params: { "a": »"fast" }"#, "expected a number"),
        (r#"params: { "a": »NaN }"#, "not a finite number"),
        (r#"params: { "a": »1e99 }"#, "not a finite number"),
        (r#"values: { "a": "1 + »true" }"#, "wrong type"),
        (r#"steering: { "a": "»3" }"#, "wrong type"),
        (r#"senses: { "s": All(tag: "x") }, values: { "a": "»s.distance" }"#, "is a list"),
        (r#"values: { "a": "b", "b": "»a" }"#, "cycle: `a` -> `b` -> `a`"),
        (r#"functions: { "f(x)": "»f(x)" }"#, "cycle"),
        (r#"values: { "a": "»clamp()" }"#, "write `clamp("),
        (r#"values: { "a": "»it.pos" }"#, "there is none here"),
        (r#"states: { "a": (then: »"a") }"#, "never ends"),
        (r#"curves: { "c": [(5, 0), (»1, 1)] }"#, "out of order"),
        (r#"format: »99"#, "from a newer Tropism"),
        (r#"extends: »"gone.ron""#, "does not exist"),
        (r#"extends: »"bot.ron""#, "cycle"),
        (r#"states: { »"a": Remove }"#, "no parent file has it"),
    ]);
}

#[test]
fn a_slip_of_syntax_gets_its_cause() {
    check(&[
        (r#"params: { "a": 1 »"b": 2 }"#, "a comma is missing"),
        (r#"states: { "a": (lasts: 1»weight: 2) }"#, "a comma is missing"),
        (r#"states: { "a": (lasts: 1.5»s) }"#, "numbers take no units, such as `s`"),
        (r#"params: { "a": 3 »m/s, "b": 1 }"#, "numbers take no units, such as `m/s`"),
        (r#"params: { "a": 5»% }"#, "5% is 0.05"),
        ("»# hi\n doc: \"a\"", "write `//`"),
        ("doc: \"a\", »# it's so\n", "write `//`"),
        ("params: { \"a\": 1 »# hi\n }", "write `//`"),
        (r#"params: { "a": 1»,5 }"#, "decimal comma"),
        (r#"doc: »“hello”"#, "curly quote"),
        (r#"values: { "a": "1 +»" }"#, "the formula ends"),
        (r#"values: { "a": "1 < 2 »< 3" }"#, "cannot be chained"),
        (r#"values: { "a": "time »= 1" }"#, "compare with `==`"),
    ]);
    let first_line = Behaviour::parse("bot.ron", "# hi\nBehaviour()").err().unwrap_or_default().to_string();
    assert!(first_line.starts_with("bot.ron:1:1: error: `#` does not start a comment"), "{first_line}");
}

#[test]
fn all_of_a_files_problems_come_at_once_each_with_its_line() {
    let child = "Behaviour(\n    extends: \"base.ron\",\n    parms: {},\n    values: { \"a\": \"1 + nope\" },\n)";
    let problems = family(&[("child.ron", child), ("base.ron", "Behaviour(motion: Heading(sped: 1))")]).unwrap_err();
    let places: Vec<String> = problems.iter().map(|problem| problem.place.to_string()).collect();
    assert_eq!(places, ["base.ron:1:27", "child.ron:3:5", "child.ron:4:25"]);
    let shown = problems[2].to_string();
    assert!(
        shown.contains("    4 |     values: { \"a\": \"1 + nope\" },\n      |                         ^^^^\n"),
        "{shown}"
    );
}

#[test]
fn files_that_would_explode_are_refused_or_stay_small() {
    let doubling: String = (1..60).map(|n| format!(r#""f{n}(x)": "f{0}(x + 1) + f{0}(x * 2)","#, n - 1)).collect();
    let chain: String = (0..480).map(|n| format!(r#""v{n}": "v{} + 1","#, n + 1)).collect();
    for body in [
        format!(r#"functions: {{ "f0(x)": "x", {doubling} }}, values: {{ "a": "f59(time)" }}"#),
        format!(r#"values: {{ "a": "{}1{}" }}"#, "(".repeat(5000), ")".repeat(5000)),
        format!(r#"values: {{ "a": "{}1" }}"#, "time + ".repeat(20_000)),
        format!("doc: {}{}", "[".repeat(100_000), "]".repeat(100_000)),
        format!(r#"values: {{ {chain} "v480": "time" }}"#),
    ] {
        assert!(try_behaviour(&body).is_err(), "{}", &body[..60]);
    }
    let greedy = r#"values: { "a": "sum(a in numbers(0, 1, 1e30): sum(b in numbers(a, 1, 1e30): sum(c in disc(b, 1e30): c.x)))" }"#;
    assert!(crate::support::Game::new(greedy).value("a").number().is_some());
}

#[test]
fn mangled_files_never_panic_and_those_that_load_run() {
    let text: Vec<char> = format!("Behaviour({})", crate::determinism::BUSY).chars().collect();
    let words = [
        "\"", "(", ")", "{", ",", "it", "self", "é", "-", "0", "1e38", "nothing", " ", "'", ".", "\\", "target",
        "crowd", "??", "\n",
    ];
    let (mut random, mut loaded) = (Rng::with_seed(1), 0);
    for _ in 0..1500 {
        let (at, mut changed) = (random.usize(..text.len()), text.clone());
        let end = (at..text.len()).find(|&end| !text[end].is_alphanumeric()).unwrap_or(at);
        let start = (0..at).rev().find(|&start| !text[start].is_alphanumeric()).map_or(0, |start| start + 1);
        changed.splice(start..end, words[random.usize(..words.len())].chars());
        match Behaviour::parse("bot.ron", &String::from_iter(changed)) {
            Err(problems) => assert!(problems.to_string().starts_with("bot.ron:")),
            Ok(behaviour) => {
                let mut world = World::new(0);
                let behaviour = Some(world.add_behaviour(&behaviour));
                (0..3).for_each(|id| world.spawn(id, Spawn { tags: &["bot"], behaviour, ..Spawn::default() }).unwrap());
                (0..3).for_each(|_| world.step(DT).unwrap());
                world.explain(0, DT).unwrap();
                loaded += 1;
            }
        }
    }
    assert!(loaded > 50, "only {loaded} loaded");
}
