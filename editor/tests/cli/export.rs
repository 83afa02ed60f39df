use serde_json::{Value as Json, json};
use tropism::Bundle;

use crate::support::{Folder, ROOT, assert_says};

const BASE: &str = r#"Behaviour(
    doc: "Guards.", reads: { "max_hp": 100 },
    params: { "speed": (value: 0.1, range: (0, 9)), "brave": true },
    senses: { "foe": Nearest(tag: "player") },
    steering: { "go": Seek(target: "foe", weight: "speed") },
    actions: { "hit": (when: "brave", with: { "whom": "foe" }) },
)"#;
const FAST: &str = r#"Behaviour(extends: "base.ron", params: { "speed": -5 })"#;

fn project() -> Folder {
    Folder::with(&[("bots/base.ron", BASE), ("bots/fast.ron", FAST)])
}

#[track_caller]
fn export(folder: &Folder, arguments: &str) {
    let reply = folder.tropism(&["export"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>());
    assert_eq!(reply.code, 0, "{}", reply.err);
}

fn also(folder: &Folder, file: &str) -> String {
    export(folder, &format!("bots -o out.tropism --also {file}"));
    String::from_utf8(folder.read(file)).unwrap()
}

#[test]
fn the_same_files_give_the_same_bytes_however_they_are_named() {
    let (folder, other) = (project(), project());
    other.write("bots/base.ron", format!("\u{feff}{}", BASE.replace('\n', "\r\n")).as_bytes());
    export(&folder, "bots -o new/folder/a");
    export(&other, "bots/fast.ron ./bots/../bots bots/base.ron -o b");
    assert_eq!(folder.read("new/folder/a"), other.read("b"));
    assert!(Bundle::read(&other.read("b")).unwrap().behaviours().map(|(name, _)| name).eq(["base", "fast"]));
}

#[test]
fn an_arena_stands_for_the_behaviours_that_it_runs() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.tropism(&["export", &format!("{ROOT}/samples/arenas/robots.ron"), "-o", "out"]).code, 0);
    let bundle = Bundle::read(&folder.read("out")).unwrap();
    assert!(["robot", "zombie"].iter().all(|wanted| bundle.behaviours().any(|(name, _)| name == *wanted)));
}

#[test]
fn a_failed_export_changes_no_file() {
    let folder = project();
    export(&folder, "bots -o out");
    let before = folder.read("out");
    folder.write("bots/fast.ron", FAST.replace("-5", "7").as_bytes());
    folder.write("taken.csv/file", b"");
    let refuse = |more: &[&str], code, phrase| {
        folder.tropism(&[&["export", "bots"], more].concat()).assert_fails(code, &[phrase])
    };
    refuse(&["-o", "out", "--also", "taken.csv"], 1, "cannot write taken.csv");
    refuse(&["-o", "out", "--also", "out.txt"], 2, "must end in one of");
    refuse(&["-o", "out", "--also", "a.json", "--also", "./a.json"], 1, "named twice");
    refuse(&["-o", "wolves.h"], 2, "add `--also wolves.h`");
    refuse(&["-o", "main.cpp"], 2, "a bundle is binary, not a .cpp file");
    refuse(&["-o", "bots/base.ron"], 1, "would overwrite a behaviour");
    folder.write("bots/main.rs", b"fn main() {}");
    refuse(&["-o", "out", "--also", "bots/main.rs"], 1, "a file that no export wrote");
    folder.write("bots/broken.ron", b"Behaviour(sneses: {})");
    refuse(&["-o", "out"], 1, "bots/broken.ron:1:11");
    assert_eq!((folder.read("out"), folder.read("bots/base.ron")), (before, BASE.into()));
    assert_eq!(std::fs::read_dir(folder.command(&[]).get_current_dir().unwrap()).unwrap().count(), 3);
}

#[test]
fn json_and_csv_have_inherited_values() {
    let folder = project();
    assert_eq!(also(&folder, "p.csv"), "behaviour,speed,brave\r\nbase,0.1,true\r\nfast,-5,true\r\n");
    let data: Json = serde_json::from_str(&also(&folder, "p.json")).unwrap();
    let fast = &data["behaviours"]["fast"];
    assert_eq!(data["behaviours"]["base"]["params"]["speed"]["value"], json!(0.1));
    assert_eq!(fast["params"]["speed"], json!({ "value": -5, "range": [0, 9], "doc": "" }));
    assert_eq!(fast["definition"]["senses"], json!({ "foe": { "Nearest": { "tag": "player" } } }));
    assert_eq!(fast["actions"]["hit"]["with"], json!({ "whom": "entity" }));
    let schema: Json = serde_json::from_str(&also(&folder, "p.schema.json")).unwrap();
    assert_eq!(schema["$defs"]["behaviour"]["required"], json!(fast.as_object().unwrap().keys().collect::<Vec<_>>()));
}

#[test]
fn the_contract_comes_as_a_page_and_as_constants() {
    let folder = project();
    let row = "| attribute | `max_hp` | number | 100 | `set_attribute` | `base`, `fast` |";
    assert_says(&also(&folder, "bots.md"), &[row, "| `hit` | `whom` (entity) |"]);
    assert_says(&also(&folder, "bots.md"), &["*Through* is the call", "*Targets* are", "| `destination` |", "radians"]);
    assert_says(&also(&folder, "bots.rs"), &["pub mod attributes {", "pub const MAX_HP: &str = \"max_hp\";"]);
    assert_says(&also(&folder, "bots.h"), &["static const char BOTS_TAG_PLAYER[] = \"player\";"]);
    assert_says(&also(&folder, "bots.cs"), &["namespace Bots", "public const string Hit = \"hit\";"]);
    assert_says(&also(&folder, "bots.ts"), &["export const Behaviours = {", "Fast: \"fast\","]);
}

#[test]
fn a_designers_text_stays_text() {
    let folder = Folder::with(&[("bots/=1+1,x.ron", include_str!("../../../runtime/bindings/tests/awkward.ron"))]);
    assert_says(&also(&folder, "a.csv"), &["\r\n\"'=1+1,x\","]);
    assert_says(&also(&folder, "a.md"), &[r"&lt;script> \| \[a\](http\://b) \# c"]);
    assert_says(&also(&folder, "a.h"), &[r#"A_TAG_A_B_2[] = "a_b";"#, r#"= "q\042\134\012*/\077\077/";"#]);
    assert_says(&also(&folder, "a.cs"), &[r#"Tags_2 = "tags";"#, r#"N3u00e9 = "3\u00e9";"#]);
}
