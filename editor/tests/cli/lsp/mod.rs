//! `tropism lsp`. `.ci/editors` tries it through real clients.

mod client;

use serde_json::{Value as Json, json};

use self::client::{Client, PROJECT, position};
use crate::support::*;

const PARENT: &str = "behaviours/animal.ron";
const CHILD: &str = "behaviours/fox.ron";
const ARENA: &str = "arenas/yard.ron";

const FILES: [(&str, &str); 3] = [
    (
        PARENT,
        r#"Behaviour(
    reads: { "hp": 100 },
    params: { "speed": (value: 60, range: (10, 200), doc: "How fast <b>it</b> runs") },
    functions: { "closeness(thing, reach)": "1 - thing.distance / reach" },
    senses: {
        // Whatever it would eat.
        "prey": Nearest(tag: "hen", every: 1),
    },
    uses: { "daze": "tropism:stun" },
    states: {
        "chase": (weight: "closeness(prey, 300) * self.hp", steering: { "pounce": Seek(target: "prey") }),
        "rest": (weight: 1, steering: { "pounce": Wander() }),
    },
    motion: Heading(speed: "speed"),
)
"#,
    ),
    (
        CHILD,
        r#"Behaviour(
    extends: "animal.ron",
    doc: "🦊", params: { "speed": 90 },
    states: { "chase": (when: "prey.distance < speed and state != 'rest'", steering: { "pounce": (weight: 2) }) },
)
"#,
    ),
    (
        ARENA,
        r#"Arena(
    params: { "flock": 3 },
    kinds: {
        "bird": (tags: "hen"),
        "fox": (behaviour: "../behaviours/fox.ron", attributes: { "hp": 50 }, params: { "speed": 70 }),
    },
    spawns: { "hens": (kind: "bird", count: "flock"), "foxes": (kind: "fox") },
)
"#,
    ),
];

/// The project as it is, and with a formula half typed and a bracket missing in the child.
fn whole_and_broken() -> [Client; 2] {
    let mut clients = [Client::new(&FILES), Client::new(&FILES)];
    clients[1].type_in(CHILD, &FILES[1].1.replace("!= 'rest'", "!= (").replace("}) },\n)", "}) },"));
    clients
}

fn labels(items: &Json) -> Vec<&str> {
    items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap()).collect()
}

#[test]
fn it_reports_what_check_does_and_follows_typing_across_files() {
    let slips = FILES[1].1.replace(r#"90 },"#, r#"90 }, facing: "pray","#).replace("< speed", "< 狼");
    let mut client = Client::new(&[FILES[0], (CHILD, &slips), FILES[2]]);
    let checked: Json = serde_json::from_str(&client.folder.tropism(&["check", "--json", PROJECT]).out).unwrap();
    let problems = checked["problems"].as_array().unwrap();
    let mut told = client.wait_for(CHILD, problems.len());
    told.sort_by_key(|it| it["range"]["start"]["line"].as_u64());
    assert_eq!(Vec::from_iter(told.iter().map(|it| client.cut(CHILD, &it["range"]).replace('"', ""))), ["pray", "狼"]);
    for (told, problem) in told.iter().zip(problems) {
        assert!(told["message"].as_str().unwrap().starts_with(problem["message"].as_str().unwrap()));
        assert_eq!(told["severity"] == 1, problem["severity"] == "error");
    }
    client.type_in(CHILD, FILES[1].1);
    client.wait_for(CHILD, 0);
    client.type_in(PARENT, &FILES[0].1.replace("prey", "quarry"));
    assert_says(&client.wait_for(CHILD, 1)[0].to_string(), &["nothing is called `prey`"]);
}

#[test]
fn it_notices_a_save_by_another_program() {
    let mut client = Client::new(&[FILES[0], (CHILD, &FILES[1].1.replace("< speed", "< pace"))]);
    client.wait_for(CHILD, 1);
    let mended = FILES[0].1.replace("    senses", "    values: { \"pace\": 1 },\n    senses");
    client.folder.write(&format!("{PROJECT}/{PARENT}"), mended.as_bytes());
    client.wait_for(CHILD, 0);
}

#[test]
fn a_quick_fix_mends_a_near_miss_or_marks_a_warning_as_meant() {
    let mut client = Client::new(&FILES);
    let everything = json!({ "range": { "start": position(""), "end": { "line": 99, "character": 0 } } });
    let slips = [
        ("prey.distance", "prey.distnace"),
        ("< speed", "< sped"),
        ("when:", "wehn:"),
        ("'rest'", "'rset'"),
        ("\"speed\": 90", "\"sped\": 90"),
    ];
    for (right, wrong) in slips {
        client.type_in(CHILD, &FILES[1].1.replace(right, wrong));
        let fixes = client.ask("codeAction", CHILD, "", everything.clone());
        client.edit_all(&fixes[0]["edit"]);
        assert_eq!(client.text(CHILD), FILES[1].1);
    }
    client.type_in(CHILD, &FILES[1].1.replace("\"speed\": 90", "\"sped\": 90"));
    client.wait_for(CHILD, 1);
    let fixes = client.ask("codeAction", CHILD, "", everything);
    client.edit_all(&fixes[1]["edit"]);
    client.wait_for(CHILD, 0);
}

#[test]
fn it_completes_settings_terms_names_and_members_in_a_file_that_is_cut_short() {
    let mut client = Client::new(&FILES);
    for (typed, wanted, unwanted) in [
        ("sta", "states", "weight"),
        ("steering: { \"go\": Pur", "Pursue", "Seek"),
        ("steering: { \"go\": Arrive(", "slow_within", "states"),
        ("values: { \"v\": \"1 + spe", "speed", "prey"),
        ("values: { \"v\": \"prey.", "hp", "closeness"),
        ("values: { \"v\": \"daze.", "time", "distance"),
        ("values: { \"v\": \"state == '", "chase", "speed"),
        ("senses: { \"s\": All(tag: \"", "hen", "speed"),
    ] {
        client.type_in(CHILD, &format!("Behaviour(extends: \"animal.ron\", doc: \"🦊\", {typed}"));
        let items = client.ask("completion", CHILD, &format!("{typed}|"), json!({}));
        assert!(
            labels(&items).contains(&wanted) && !labels(&items).contains(&unwanted),
            "{typed}: {:?}",
            labels(&items)
        );
    }
}

#[test]
fn hovering_tells_the_doc_unit_range_default_and_where_a_value_comes_from() {
    for mut client in whole_and_broken() {
        let mut hover = |path, marked| {
            client.ask("hover", path, marked, json!({}))["contents"]["value"].as_str().expect(marked).to_owned()
        };
        let speed = hover(CHILD, "< spe|ed");
        assert_says(&speed, &["How fast \\<b\\>it"]);
        assert_says(&speed.replace('\\', ""), &["\"speed\": 90", "from 10 to 200", "overrides `60` in animal.ron"]);
        let mut plain = |path, marked| hover(path, marked).replace('\\', "");
        assert_says(
            &plain(CHILD, "pr|ey.distance"),
            &["Nearest(tag", "Whatever it would eat", "inherited from animal.ron"],
        );
        assert_says(&plain(PARENT, "eve|ry"), &["in seconds"]);
        assert_says(&plain(PARENT, "Heading(sp|eed"), &["Without it: 10 * body_radius"]);
        assert_says(&plain(PARENT, "Se|ek"), &["Seek(target"]);
    }
}

#[test]
fn a_signature_follows_the_caret_through_unclosed_brackets() {
    let mut client = Client::new(&FILES);
    for (typed, name, input) in [
        ("values: { \"v\": \"clamp(length((1, 2)), ", "clamp(", "low"),
        ("values: { \"v\": \"closeness(prey, (1 + ", "closeness(", "reach"),
        ("steering: { \"go\": Arrive(target: \"prey\", stop_within: ", "Arrive(", "stop_within"),
    ] {
        client.type_in(CHILD, &format!("Behaviour(extends: \"animal.ron\", {typed}"));
        let help = client.ask("signatureHelp", CHILD, &format!("{typed}|"), json!({}));
        let (signature, active) = (&help["signatures"][0], help["activeParameter"].as_u64().expect(typed) as usize);
        let (label, start) =
            (signature["label"].as_str().unwrap(), signature["parameters"][active]["label"][0].as_u64().unwrap());
        assert!(label.starts_with(name) && label[start as usize..].starts_with(input), "{help}");
    }
}

#[test]
fn definitions_and_references_cross_files_and_tell_namesakes_apart() {
    for mut client in whole_and_broken() {
        let mut places = |method, path, marked| {
            let found = client.ask(method, path, marked, json!({}));
            client.places(&found)
        };
        assert_eq!(places("definition", CHILD, "pr|ey."), ["animal.ron:7 prey"]);
        assert_eq!(places("definition", CHILD, "< sp|eed"), ["fox.ron:3 speed"]);
        assert_eq!(places("definition", CHILD, "\"sp|eed\""), ["animal.ron:3 speed"]);
        assert_eq!(places("definition", CHILD, "anim|al.ron"), ["animal.ron:1 Behaviour"]);
        assert_eq!(places("definition", PARENT, "\"h|en\""), ["yard.ron:4 hen"]);
        assert_eq!(places("definition", PARENT, "self.h|p"), ["animal.ron:2 hp"]);
        assert_eq!(places("definition", ARENA, "\"sp|eed\""), ["fox.ron:3 speed"]);
        let speeds =
            ["animal.ron:14 speed", "animal.ron:3 speed", "fox.ron:3 speed", "fox.ron:4 speed", "yard.ron:5 speed"];
        assert_eq!(places("references", CHILD, "< sp|eed"), speeds);
        assert_eq!(places("references", CHILD, "pou|nce"), ["animal.ron:11 pounce", "fox.ron:4 pounce"]);
        assert_eq!(places("references", ARENA, "\"h|p\""), ["animal.ron:11 hp", "animal.ron:2 hp", "yard.ron:5 hp"]);
    }
}

#[test]
fn a_part_of_the_library_opens_as_a_copy() {
    let mut client = Client::new(&FILES);
    client.type_in(CHILD, &FILES[1].1.replace("< speed", "< daze.time"));
    let found = client.ask("definition", CHILD, "daze.ti|me", json!({}));
    assert!(found[0]["uri"].as_str().unwrap().ends_with(".home/library/stun.ron"), "{found}");
    let line = found[0]["range"]["start"]["line"].as_u64().unwrap() as usize;
    assert_says(client.folder.text(".home/library/stun.ron").lines().nth(line).unwrap(), &["\"time\":"]);
}

#[test]
fn a_rename_reaches_every_file_or_says_why_not() {
    for mut client in whole_and_broken() {
        let before = [PARENT, CHILD, ARENA].map(|path| client.text(path)).concat();
        for (path, marked, to) in [
            (CHILD, "pr|ey.", "quarry"),
            (ARENA, "\"h|en\"", "duck"),
            (ARENA, "kind: \"bi|rd", "fowl"),
            (ARENA, "fl|ock", "brood"),
        ] {
            let edit = client.ask("rename", path, marked, json!({ "newName": to }));
            client.edit_all(&edit);
        }
        let expected = before
            .replace("prey", "quarry")
            .replace("\"hen\"", "\"duck\"")
            .replace("bird", "fowl")
            .replace("flock", "brood");
        assert_eq!([PARENT, CHILD, ARENA].map(|path| client.text(path)).concat(), expected);
        let mut refusal =
            |marked, to| client.ask("rename", PARENT, marked, json!({ "newName": to }))["message"].to_string();
        assert_says(&refusal("\"qua|rry", "speed"), &["already means something"]);
        assert_says(&refusal("\"qua|rry", "a b"), &["cannot be a name"]);
    }
    let [_, mut client] = whole_and_broken();
    client.type_in(CHILD, &FILES[1].1.replace("'rest'", "'rest' +"));
    assert_says(
        &client.ask("rename", PARENT, "\"re|st", json!({ "newName": "nap" })).to_string(),
        &["fox.ron may use `rest`"],
    );
}

#[test]
fn the_outline_nests_and_names_in_formulas_are_coloured_by_what_they_are() {
    for mut client in whole_and_broken() {
        let outline = client.ask("documentSymbol", CHILD, "", json!({}));
        let chase = &outline[1]["children"][0];
        assert_eq!([&outline[1]["name"], &chase["name"], &chase["children"][0]["name"]], ["states", "chase", "pounce"]);
        let data = client.ask("semanticTokens/full", CHILD, "", json!({}));
        let (mut line, mut column, mut kinds) = (0, 0, Vec::new());
        for token in data["data"].as_array().unwrap().chunks(5) {
            let [down, across, length, kind] = [0, 1, 2, 3].map(|part| token[part].as_u64().unwrap());
            (line, column) = (line + down, across + if down == 0 { column } else { 0 });
            let range = json!({ "start": { "line": line, "character": column }, "end": { "line": line, "character": column + length } });
            kinds.push((client.cut(CHILD, &range), kind));
        }
        // Property, variable, parameter and keyword, in the legend.
        for (word, kind) in [("params", 5), ("prey", 8), ("distance", 5), ("speed", 9), ("and", 3)] {
            assert!(kinds.contains(&(word.to_owned(), kind)), "{word} in {kinds:?}");
        }
    }
}

#[test]
fn it_formats_as_fmt_does_and_takes_changes_by_range() {
    let mut client = Client::new(&FILES);
    client.type_in(
        PARENT,
        &FILES[0].1.replace("    reads: {", "reads:{").replace("\"speed\"),\n)\n", "\"speed\"))").replace('\n', "\r\n"),
    );
    let edits = client.ask("formatting", PARENT, "", json!({}));
    client.edit(PARENT, &edits);
    assert_eq!(client.text(PARENT), FILES[0].1.replace('\n', "\r\n"));

    client.type_in(CHILD, FILES[1].1);
    let at = position(&FILES[1].1[..FILES[1].1.find("90").unwrap()]);
    let change = json!({ "range": { "start": at, "end": at }, "text": "1" });
    client.send(json!({ "method": "textDocument/didChange", "params": { "textDocument": { "uri": client.uri(CHILD) }, "contentChanges": [change] } }));
    assert_says(&client.ask("hover", CHILD, "< sp|eed", json!({})).to_string(), &["190"]);
}

#[test]
fn it_leaves_other_programs_files_alone() {
    let foreign = [
        ("assets/level.scn.ron", "(resources: {}, entities: { 1: (components: { \"a::B\": (x: 1) }) })"),
        ("assets/behaviours/tree.ron", "Sequence([Wait(1), Say('x')])"),
        ("assets/behaviours/unnamed.ron", "(root: Selector, children: [])"),
        ("assets/check.ron", "Checks(strict: true, depth: 3)"),
    ];
    let mut client = Client::new(&[&foreign[..], &[("misspelt.ron", "Behavour(params: {})")]].concat());
    for (path, text) in foreign {
        client.type_in(path, text);
        for method in ["completion", "hover", "formatting", "documentSymbol", "semanticTokens/full"] {
            assert_eq!(client.ask(method, path, "", json!({})), Json::Null, "{method} in {path}");
        }
    }
    client.wait_for("misspelt.ron", 1);
    assert_eq!(Vec::from_iter(client.diagnostics.keys()), ["misspelt.ron"]);
}

#[test]
fn a_malformed_message_gets_an_error_and_never_ends_the_server() {
    let mut client = Client::unstarted(&FILES);
    assert_eq!(client.call("textDocument/hover", json!({}))["error"]["code"], -32002);
    client.call("initialize", json!({ "rootUri": client.uri("") }));
    let deep = "[".repeat(100_000);
    let bodies = [
        ("{ not json", -32700),
        (&deep, -32700),
        ("[]", -32600),
        (r#"{ "id": 1 }"#, -32600),
        (r#"{ "id": 1, "method": "nonsense" }"#, -32601),
        (r#"{ "id": 1, "method": "textDocument/hover", "params": 3 }"#, -32602),
        (
            r#"{ "id": 1, "method": "textDocument/hover", "params": { "textDocument": { "uri": "x" }, "position": { "line": -1 } } }"#,
            -32602,
        ),
    ];
    for (body, code) in bodies {
        client.send(body);
        assert_eq!(client.response()["error"]["code"], code, "{:.40}", body);
    }
    let frames: [&[u8]; 4] = [
        b"hello\r\n\r\n{}",
        b"Content-Length: many\r\n\r\n{}",
        b"Content-Length: 99999999999999\r\n\r\n",
        b"Content-Length: 2\r\n\r\n\xff\xfe{}",
    ];
    for frame in frames {
        client.write(frame);
        assert_eq!(client.response()["error"]["code"], -32700);
        assert!(client.ask("hover", CHILD, "pr|ey", json!({}))["contents"].is_object());
    }
    client.send(json!({ "method": "textDocument/didChange", "params": { "textDocument": { "uri": client.uri("unopened.ron") } } }));
    assert_eq!(client.call("shutdown", Json::Null)["result"], Json::Null);
    client.send(json!({ "method": "exit" }));
    assert_eq!(client.server.wait().unwrap().code(), Some(0));
}

#[test]
fn no_place_in_a_damaged_file_upsets_it() {
    let (mut client, mut random) = (Client::new(&FILES), fastrand::Rng::with_seed(1));
    let methods = [
        "completion",
        "hover",
        "signatureHelp",
        "definition",
        "references",
        "prepareRename",
        "rename",
        "documentSymbol",
        "formatting",
        "semanticTokens/full",
        "codeAction",
        "inlayHint",
    ];
    for round in 0..120 {
        let (path, whole) = FILES[round % 3];
        let mut letters = Vec::from_iter(whole.chars());
        for _ in 0..random.usize(..4) {
            let at = random.usize(..letters.len());
            letters.splice(
                at..letters.len().min(at + random.usize(..9)),
                random.choice("\"'(){.,:\\狼\r\n".chars().collect::<Vec<_>>()),
            );
        }
        client.type_in(path, &String::from_iter(&letters));
        for method in methods.repeat(3) {
            let at = json!({ "line": random.u32(..=letters.iter().filter(|it| **it == '\n').count() as u32 + 1), "character": random.u32(..100) });
            let params = json!({ "textDocument": { "uri": client.uri(path) }, "position": at, "range": { "start": position(""), "end": at }, "newName": "fresh" });
            let response = client.call(&format!("textDocument/{method}"), params);
            assert!(
                response.get("result").is_some() || response["error"]["code"] == -32803,
                "{method} at {at} in {}",
                client.text(path)
            );
        }
    }
}
