use serde_json::{Value as Json, json};

use crate::support::*;

const MISSPELT: &str = "Behaviour(\n    params: { \"speed\": 1 },\n    motion: Heading(speed: \"sped\"),\n)";

#[test]
fn every_sample_is_free_of_errors_and_warnings() {
    let reply = tropism(&["check", "behaviours", "samples/arenas"]);
    assert_eq!((reply.code, reply.err.as_str()), (0, ""), "{}", reply.out);
    assert_says(&reply.out, &["no problems"]);
}

#[test]
fn a_problem_has_its_place_its_line_and_a_hint() {
    let reply = Folder::with(&[("bot.ron", MISSPELT)]).tropism(&["check", "bot.ron"]);
    let expected = r#"bot.ron:3:29: error: nothing is called `sped`
    3 |     motion: Heading(speed: "sped"),
      |                             ^^^^
      = hint: did you mean `speed`?

Checked 1 file: 1 error, 0 warnings
"#;
    assert_eq!((reply.code, reply.out.as_str()), (1, expected));
}

#[test]
fn a_place_is_the_same_whatever_ends_the_lines() {
    for line_end in ["\n", "\r\n", "\r"] {
        let text = format!("// A comment.\n{MISSPELT}").replace('\n', line_end);
        assert_says(&Folder::with(&[("bot.ron", &text)]).tropism(&["check", "bot.ron"]).out, &["bot.ron:4:29: error"]);
    }
}

#[test]
fn each_kind_of_mistake_is_named() {
    let mistakes = [
        ("Behaviour(sences: {})", "did you mean `senses`?"),
        ("Behavour()", "expected `Behaviour`"),
        (r#"Behaviour(params: { "a": 1, "a": 2 })"#, "duplicate"),
        (r#"Behaviour(steering: { "go": "1 + 1" })"#, "wrong type"),
        (r#"Behaviour(params: { "a": NaN })"#, "finite"),
        (r#"Behaviour(params: { "a": 1e99 })"#, "finite"),
        (r#"Behaviour(values: { "a": "b", "b": "a" })"#, "cycle"),
        (r#"Behaviour(extends: "bot.ron")"#, "cycle"),
        (r#"Behaviour(extends: "gone.ron")"#, "parent file \"gone.ron\""),
        ("", "empty"),
        (r#"Arena(kinds: { "ogre": () }, spawns: { "all": (kind: "orge") })"#, "did you mean `ogre`?"),
        (r#"Arena(kinds: { "ogre": (behaviour: "gone.ron") })"#, "gone.ron"),
        ("Arna()", "expected `Arena`"),
    ];
    for (text, phrase) in mistakes {
        let reply = Folder::with(&[("bot.ron", text)]).tropism(&["check", "."]);
        assert_eq!(reply.code, 1, "{text}");
        assert_says(&reply.out, &["bot.ron:1:", phrase]);
    }
}

#[test]
fn all_problems_come_at_once_and_a_parents_only_once() {
    let child = r#"Behaviour(extends: "base.ron")"#;
    let arena = r#"Arena(bonds: Circle(radius: 9), kinds: { "bot": (behaviour: "bots/a.ron") })"#;
    let folder =
        Folder::with(&[("bots/base.ron", MISSPELT), ("bots/a.ron", child), ("bots/b.ron", child), ("pit.ron", arena)]);
    let reply = folder.tropism(&["check", ".", "bots/a.ron", "--json"]);
    let report: Json = serde_json::from_str(&reply.out).unwrap();
    assert_eq!((reply.code, &report["ok"], &report["errors"]), (1, &json!(false), &json!(2)));
    assert_eq!(report["files"], json!(["bots/a.ron", "bots/b.ron", "bots/base.ron", "pit.ron"]));
    let first = json!({
        "severity": "error", "file": "bots/base.ron", "line": 3, "column": 29, "message": "nothing is called `sped`",
        "hint": "did you mean `speed`?", "excerpt": "    motion: Heading(speed: \"sped\"),",
    });
    assert_eq!((&report["problems"][0], &report["problems"][1]["file"]), (&first, &json!("pit.ron")));
}

#[test]
fn a_warning_does_not_fail_the_check() {
    let arena = r#"Arena(kinds: { "mime": (script: [Do("wave")]) })"#;
    let reply = Folder::with(&[("pit.ron", arena)]).tropism(&["check", "pit.ron"]);
    assert_eq!(reply.code, 0);
    assert_says(&reply.out, &["warning: no effect answers", "0 errors, 1 warning"]);
}

#[test]
fn a_folder_may_hold_other_files() {
    let others = ["notes.txt", ".bot.ron", ".git/old.ron", "target/built.ron"].map(|path| (path, "rubbish("));
    let folder =
        Folder::with(&[&others[..], &[("bot.ron", "Behaviour()"), ("video.ron", "Window(width: 9)")]].concat());
    let reply = folder.tropism(&["check", "."]);
    assert_eq!((reply.code, reply.out.as_str()), (0, "Checked 1 file: no problems\n"));
    assert_says(&reply.err, &["skipped video.ron"]);
    assert_eq!(folder.tropism(&["check", "video.ron"]).code, 1);
}

#[test]
fn checking_nothing_is_not_a_pass() {
    let folder = Folder::with(&[("empty/notes.txt", "")]);
    for (path, phrase) in [("empty", "no behaviours or arenas"), ("gone.ron", "does not exist")] {
        let reply = folder.tropism(&["check", path]);
        assert_eq!(reply.code, 1);
        assert_says(&reply.out, &[path, phrase]);
    }
}
