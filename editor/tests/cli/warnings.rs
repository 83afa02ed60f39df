//! Mistakes that load, and files with several mistakes. What is expected of a line stands at its end, after `//!`.

use serde_json::Value as Json;

use crate::support::*;

/// `check` says just what the files' marks expect. Returns its exit code.
#[track_caller]
fn check(files: &[(&str, &str)], asked: &str) -> i32 {
    let reply = Folder::with(files).tropism(&["check", asked, "--json"]);
    let json: Json = serde_json::from_str(&reply.out).unwrap();
    let mut said = json["problems"].as_array().unwrap().clone();
    for (path, text) in files {
        for (number, line) in (1..).zip(text.lines()) {
            for words in line.split(" //! ").skip(1) {
                let is_it = |it: &Json| {
                    it["file"].as_str().unwrap().ends_with(path)
                        && it["line"] == number
                        && format!("{} {}", it["message"].as_str().unwrap(), it["hint"].as_str().unwrap_or(""))
                            .contains(words)
                };
                let at =
                    said.iter().position(is_it).unwrap_or_else(|| panic!("{path}:{number} lacks {words:?}: {said:#?}"));
                said.remove(at);
            }
        }
    }
    assert!(said.is_empty(), "{said:#?}");
    reply.code
}

#[track_caller]
fn only_warns(files: &[(&str, &str)]) {
    assert_eq!(check(files, "."), 0);
}

const OWL: &str = r#"Behaviour(
    params: { "patience": 2, "max_speed": 90 },
    senses: { "mouse": Nearest(tag: "mouse") },
    states: { "swoop": (when: "exists(mouse)", weight: "patience", steering: { "dive": Seek(target: "mouse") }), "perch": () },
    motion: Heading(speed: "max_speed"),
)"#;

#[test]
fn a_near_miss_in_an_override() {
    let child = r#"Behaviour(extends: "owl.ron",
        params: { "patiense": 3, //! did you mean `patience`
            "min_speed": 5 },
        states: {
            "swoop": (steering: { "diev": Seek(target: "mouse", weight: "min_speed") }), //! did you mean `dive`
            "prech": (when: "age > 1", weight: 2), //! did you mean `perch`
        })"#;
    let arena = r#"Arena(kinds: { "badger": (attributes: { "stamina": 5 }) }, spawns: { "all": (kind: "badger") })"#;
    let variant = r#"Arena(extends: "wood.ron", kinds: {
        "bagder": (radius: 30), //! did you mean `badger`
        "badger_cub": (radius: 5),
    })"#;
    let weary = r#"Arena(extends: "wood.ron", kinds: {
        "badger": (attributes: { "stamnia": 1 }), //! did you mean `stamina`
    })"#;
    only_warns(&[
        ("owl.ron", OWL),
        ("child.ron", child),
        ("wood.ron", arena),
        ("variant.ron", variant),
        ("weary.ron", weary),
    ]);
}

#[test]
fn a_near_miss_between_files() {
    let bot = r#"Behaviour(
        reads: { "couarge": 0, //! did you mean `courage`
            "only_in_the_game": 0 },
        globals: { "day_lenght": 0 }, //! did you mean `day_length`
        senses: { "mate": Nearest(tag: "stag"),
            "noise": Nearest(from: Heard(event: "gunshots")) }, //! did you mean `gunshot`
        states: { "graze": (), "bolt": (weight: "2 + self.couarge + day_lenght + self.only_in_the_game",
            when: "exists(noise) or mate.state == 'blot'") }, //! did you mean `bolt`
        actions: { "butt": (with: { "tagret": "mate" }) }, //! did you mean `target`
    )"#;
    let arena = r#"Arena(globals: { "day_length": 9 },
        kinds: { "stag": (tags: "stag", behaviour: "stag.ron", attributes: { "courage": 1, "hp": 5 }) },
        spawns: { "herd": (kind: "stag", count: 2) },
        effects: { "hunt": (by: "stag", on: Every(3), do: Emit(event: "gunshot", range: 500)),
            "rut": (by: "stag", on: Action("butt"), do: Damage(amount: 1)) })"#;
    let expectation = r#"Check(arena: "moor.ron", seconds: 1, expect: {
        "apart": Never(that: "any(near('satg', 10))"), //! did you mean `stag`
        "together": Always(that: "any(near('stag', 9000))"),
    })"#;
    only_warns(&[("stag.ron", bot), ("moor.ron", arena), ("apart.ron", expectation)]);
}

#[test]
fn a_constant_that_makes_no_sense() {
    only_warns(&[(
        "bot.ron",
        r#"Behaviour(
            params: { "odds": 30 },
            senses: {
                "a": All(tag: "hen", within: -50), //! below 0
                "b": All(tag: "hen", cone: 1.57), //! write 90
                "c": All(tag: "hen", cone: "pi / 2"), //! radians
                "d": All(tag: "hen, fox"), //! ["hen", "fox"]
                "e": All(tag: ["hen", "fox"], cone: 5, within: 0),
                "f": All(from: "e", cone: "60 + 30 * sin(time * 2 * pi)"),
            },
            actions: {
                "cluck": (chance: 25), //! write 0.25
                "flap": (chance: "odds"), //! write 0.3
                "peck": (chance: 1, when: "any(a) or any(b) or any(c) or any(d) or any(f)"),
            })"#,
    )]);
}

#[test]
fn what_can_never_act() {
    let bot = r#"Behaviour(
        params: { "spare": 1 }, //! nothing uses the param
        senses: { "unread": Nearest(tag: "rock") }, //! nothing uses the sense
        memory: { "grudge": (start: 0), //! nothing sets
            "birthplace": (start: "self.pos") },
        states: { "idle": (weight: 2, steering: { "home": Seek(target: "birthplace", weight: "1 + grudge") }),
            "sulk": (weight: 1), //! can never be taken
            "rage": (weight: 0), //! can never be taken
            "run": (weight: 3, cooldown: 1) })"#;
    let arena = r#"Arena(bounds: Box(size: (100, 100)), kinds: { "rock": (tags: "rock"), "bot": (behaviour: "bot.ron") },
        spawns: { "bot": (kind: "bot"),
            "rock": (kind: "rock", at: (500, 50)) }, //! outside
        effects: { "kick": (by: "bot", on: Touch("rock"), do: Damage(amount: 1)) }) //! `hp`"#;
    only_warns(&[("bot.ron", bot), ("quarry.ron", arena)]);
}

#[test]
fn what_a_parent_leaves_for_its_children_is_no_mistake_even_if_it_is_checked_alone() {
    let parent = r#"Behaviour(
        params: { "reach": 30,
            "forgotten": 1 }, //! nothing uses
        senses: { "foe": Nearest(tag: "foe") },
        memory: { "anger": (start: 0) },
        states: { "stand": (weight: "1 + anger"), "strike": (weight: 0) })"#;
    let child = r#"Behaviour(extends: "../base.ron",
        states: { "strike": (weight: 2, when: "foe.distance < reach", set: { "anger": "1" }) })"#;
    let files = [("behaviours/base.ron", parent), ("behaviours/orcs/orc.ron", child)];
    for asked in [".", "behaviours/base.ron", "behaviours/orcs/orc.ron", "behaviours/orcs/../base.ron"] {
        assert_eq!(check(&files, asked), 0);
    }
}

#[test]
fn an_arena_can_leave_things_for_its_children_too() {
    let base = r#"Arena(kinds: { "crate": () }, effects: { "rot": (by: "crate", on: Every(1), do: Damage(amount: 1, who: Self)) },
        spawns: { "near": (kind: "crate", at: (1500, 900)),
            "far": (kind: "crate", at: Near(point: (5000, 5), within: 9)) }) //! outside"#;
    let child =
        r#"Arena(extends: "base.ron", bounds: Box(size: (2000, 2000)), kinds: { "crate": (attributes: { "hp": 5 }) })"#;
    only_warns(&[("base.ron", base), ("large.ron", child)]);
}

#[test]
fn a_lost_quote_is_one_mistake() {
    for line in
        [r#""chase: (when: "age > 1"),"#, r#"chase": (when: "age > 1"),"#, r#""chase": (when: "age > 1, then: "eat"),"#]
    {
        let text = format!("Behaviour(states: {{\n{line} //! quote\n\"eat\": (when: \"age > 2\"),\n}})");
        assert_eq!(check(&[("bot.ron", &text)], "."), 1);
    }
}

#[test]
fn an_oddity_can_be_marked_as_meant() {
    only_warns(&[(
        "bot.ron",
        r#"Behaviour(params: {
            "read_by_the_game": 1, // meant
            // Meant: the menu
            // shows it.
            "difficulty": 2,
            "spare": 3, // meantime, unused //! nothing uses
        })"#,
    )]);
    assert_eq!(check(&[("bot.ron", "Behaviour(values: { \"a\": \"b\" }) // meant //! `b`")], "."), 1);
}

#[test]
fn several_mistakes_are_reported_at_once_each_with_its_cause() {
    let text = "Behaviour(
        params: { \"a\": 1 \"b\": 2 }, //! comma
        values: { \"c\": \"a +\", //! formula
            \"d\": \"b * nonsense\" }, //! `nonsense`
        steering: { \"go\": Sek(target: \"(0, 0)\") }, //! `Seek`
        motion: Heading(turn: PerFrame(0,15)), //! 0.15
    \u{3000}facing: \"(1, 0)\", //! full-width space
    )";
    assert_eq!(check(&[("bot.ron", text)], "."), 1);
}

#[test]
fn all_valid_ron_is_read_and_lines_keep_their_numbers() {
    let text = "#![type = \"a[0]\"]\nBehaviour(doc: \"one \\\n two\",\n    motion: Heading(speed: 1.5f32),\n    facing: \"nope\", //! `nope`\n)";
    assert_eq!(check(&[("bot.ron", text)], "."), 1);
}
