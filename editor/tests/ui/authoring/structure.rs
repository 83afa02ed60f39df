//! Adding, renaming and removing; curves; completion.

use std::collections::BTreeMap;

use super::*;
use crate::support::*;
use tropism::{Behaviour, Query};
use tropism_documents::{Style, highlight};
use tropism_editor::documents::catalogue::{self, Form};
use tropism_editor::documents::syntax::{Key, Lineage};
use tropism_editor::documents::{Rewrite, Space, curves};

fn rename(file: &str, keys: &[&str], to: &str) -> Edit {
    Edit::Rename { file: file.to_owned(), keys: Key::path(keys), to: to.to_owned() }
}

#[test]
fn a_rename_reaches_every_use_and_nothing_else() {
    let folder = Folder::yard();
    let child = r#"Behaviour(extends: "animal.ron", doc: "speed", // speed
        params: { "@": 70 }, functions: { "f(speed)": "speed" },
        values: { "a": "self.speed + (let speed = @; speed) + sum(speed in near('hen'): speed.x) + f(@)" })"#;
    folder.write(CHILD, child.replace('@', "speed"));
    folder.edit(ARENA, "fox.ron\"", "fox.ron\", params: { \"speed\": 80 }");
    let expected = [
        (CHILD, child.replace('@', "pace")),
        (PARENT, folder.edited(PARENT, "\"speed\"", "\"pace\"")),
        (ARENA, folder.edited(ARENA, "\"speed\"", "\"pace\"")),
    ];
    let mut bench = folder.open("");
    bench.apply(Command::Edit(rename(CHILD, &["params", "speed"], "pace")));
    expected.iter().for_each(|(path, text)| assert_eq!(read(&folder, path), *text, "{}", said(&bench)));
    for taken in ["hunger", "ramp", "two words"] {
        assert!(bench.documents.try_edit(&rename(CHILD, &["params", "pace"], taken)).is_err(), "{taken}");
    }
}

#[test]
fn every_name_in_the_guard_and_the_archer_can_be_renamed_and_back() {
    rename_all(include_str!("../../../../behaviours/stealth/guard.ron"));
    rename_all(include_str!("../../../../behaviours/dungeon/archer.ron"));
}

fn rename_all(text: &str) {
    let parent = include_str!("../../../../behaviours/dungeon/monster.ron");
    let files = BTreeMap::from(
        [("bot.ron", text), ("monster.ron", parent)].map(|(path, text)| (path.to_owned(), text.to_owned())),
    );
    let lineage = Lineage::load(&files, "bot.ron").unwrap();
    for section in ["uses", "senses", "memory", "states", "actions", "values"] {
        for name in lineage.names(&Key::path(&[section])) {
            let mut rewrite = Rewrite::new(&files, &[]);
            rewrite.apply(&rename("bot.ron", &[section, &name], "fresh")).unwrap();
            let problems = Behaviour::load_from(&rewrite, "bot.ron").err().map(|it| it.to_string()).unwrap_or_default();
            // The archer's parts take that sense by its name, so the editor refuses.
            let is_needed = name == "target" && text.contains("monster.ron");
            assert!(
                if is_needed { problems.contains("needs `target`") } else { problems.is_empty() },
                "{name}: {problems}"
            );
            if rewrite.apply(&rename("bot.ron", &[section, "fresh"], &name)).is_ok() {
                assert!(rewrite.texts().is_empty(), "{name}");
            }
        }
    }
}

#[test]
fn removing_marks_what_is_inherited_and_refuses_what_is_used() {
    let folder = Folder::yard();
    let mut bench = folder.open("");
    let remove = |keys: &[&str]| Command::Edit(Edit::Remove { file: CHILD.to_owned(), keys: Key::path(keys) });
    bench.apply(remove(&["senses", "prey"]));
    assert!(said(&bench).starts_with("Cannot remove prey: in animal.ron, line"), "{}", said(&bench));
    bench.apply(remove(&["states", "chase", "steering", "drift"]));
    assert!(read(&folder, CHILD).contains(r#""chase": (steering: { "drift": Remove }),"#));
    assert!(why(&bench).steering.terms.iter().all(|term| term.formula.name != "drift"));
}

#[test]
fn everything_in_the_palette_loads_as_it_is_offered() {
    let folder = Folder::yard();
    let bench = folder.open("");
    let lineage = bench.documents.lineage(CHILD).unwrap();
    let attempt = |item| {
        Form::new(item, &lineage, &bench.documents.tags())
            .edit(&lineage)
            .and_then(|edit| bench.documents.try_edit(&edit))
    };
    let items = catalogue::items();
    let failures: Vec<_> = items.iter().filter_map(|item| Some((&item.title, attempt(item).err()?))).collect();
    assert_eq!(failures, []);
}

#[test]
fn a_curve_is_drawn_as_the_runtime_works_it_out() {
    let folder = Folder::yard();
    let written = r#"curves: { "a": [(0, 1), (20, -2), (20, 3), ("speed", 0)], "b": Linear(from: 50, to: 10),
        "c": Power(2.5, 0, 60), "d": Logistic(middle: 30, width: -20), "e": Bell(30, 10), "f": Step(at: 25) }, params:"#;
    folder.edit(CHILD, "params:", written);
    let mut bench = folder.open("");
    step(&mut bench, 1);
    let lineage = bench.documents.lineage(CHILD).unwrap();
    let mut ask =
        |formula: &str| Query::new(formula).evaluate(game(&bench).world(), why(&bench).id, 0.1).unwrap().number();
    let all = curves::all(&lineage);
    assert_eq!(all.len(), 8);
    for curve in all.iter().filter(|curve| curve.keys[0].text() == "curves") {
        let shape = curve.shape(&mut ask).unwrap();
        for x in [-5.0, 12.0, 25.0, 41.0, 90.0] {
            let real = ask(&format!("{}({x})", curve.names()[0])).unwrap();
            assert!((shape.at(x) - real).abs() < 1e-4, "{:?} at {x}", curve.names());
        }
    }
    let inputs = [0, 1].map(|at| ask(&all[at].input().unwrap().0).unwrap().round());
    assert_eq!(inputs, [1599.0, 201.0]);
}

#[test]
fn completion_knows_where_it_is_in_a_half_typed_file() {
    let folder = Folder::yard();
    let bench = folder.open("");
    let cases = [
        (r#"values: { "x": "1 + kee"#, "keenness"),
        (r#"values: { "x": "prey.dis"#, "distance"),
        (r#"steering: { "x": Purs"#, "Pursue"),
        (r#"steering: { "x": Pursue(target: "prey", lo"#, "look_ahead"),
        (r#"senses: { "x": Nearest(tag: "h"#, "hen"),
        (r#"states: { "x": (then: "r"#, "rest"),
        ("mem", "memory"),
    ];
    for (typed, first) in cases {
        let text = format!("Behaviour(extends: \"animal.ron\", {typed}");
        assert_eq!(
            bench.documents.completions(CHILD, &text, text.len()).choices.first().map(|it| it.name.as_str()),
            Some(first)
        );
    }
}

#[test]
fn a_rename_reaches_the_checks_that_can_only_mean_it() {
    const CHECK: &str = "checks/yard.ron";
    let check = |[param, sense, state, action]: [&str; 4]| {
        format!(
            r#"Check(arena: "../arenas/yard.ron", doc: "speed", set: {{ "fox.{param}": 9 }},
            measures: {{ "far": "max(fox: {sense}.distance + self.speed)" }}, expect: {{
                "chase": Always(when: "state == '{state}' and since({action}) < 1", that: "self.speed <= {param}"),
                "keen": Statistic(name: "fox.state.{state}", at_least: 0),
                "loud": Statistic(name: "fox.action.{action}", at_least: 0),
            }})"#
        )
    };
    let folder = Folder::yard();
    folder.write(CHECK, check(["speed", "prey", "chase", "bark"]));
    let mut bench = folder.open("");
    for (keys, to) in [
        (["params", "speed"], "pace"),
        (["senses", "prey"], "fox"),
        (["senses", "fox"], "meal"),
        (["states", "chase"], "hunt"),
        (["actions", "bark"], "yip"),
    ] {
        bench.apply(Command::Edit(rename(CHILD, &keys, to)));
    }
    assert_eq!(
        (read(&folder, CHECK), bench.documents.library().error_count()),
        (check(["pace", "meal", "hunt", "yip"]), 0)
    );

    folder.write("behaviours/hen.ron", r#"Behaviour(params: { "pace": 1 }, motion: Heading(speed: "pace"))"#);
    folder.edit(ARENA, "tags: \"hen\"", "tags: \"hen\", behaviour: \"../behaviours/hen.ron\"");
    let texts = folder.open("").documents.try_edit(&rename(CHILD, &["params", "pace"], "gait")).unwrap();
    assert!(texts.contains_key(PARENT) && !texts.contains_key(CHECK));
}

#[test]
fn a_shared_name_is_renamed_in_every_behaviour_arena_and_check() {
    let files = |[tag, attribute, event, action]: [&str; 4]| {
        let wolf = format!(
            r#"Behaviour(doc: "pack vigour howl bite", reads: {{ "{attribute}": 0 }}, senses: {{ "mate": Nearest(tag: ["{tag}"]) }},
            actions: {{ "{action}": (when: "mate.{attribute} > 1 and since({action}) > 1", shout: (event: "{event}", range: 9)) }})"#
        );
        let deer = format!(
            r#"Behaviour(senses: {{ "noise": Nearest(from: Heard(event: "{event}")) }},
            actions: {{ "bolt": (when: "exists(noise) or any(near('{tag}', 50)) or any(heard('{event}'))") }})"#
        );
        let arena = format!(
            r#"Arena(kinds: {{ "deer": (behaviour: "deer.ron"),
                "wolf": (tags: "{tag}", behaviour: "wolf.ron", attributes: {{ "{attribute}": 5, "max_{attribute}": 9 }}) }},
            spawns: {{ "all": (kind: ["wolf", "deer"]) }}, globals: {{ "fit": "count('{tag}' where {attribute} > 2)" }},
            effects: {{ "maul": (by: "{tag}", on: Action("{action}"), when: "self.{attribute} > 0", cost: {{ "{attribute}": 1 }},
                do: [Change(attribute: "{attribute}", by: 2), Emit(event: "{event}", range: 5)]) }})"#
        );
        let check = format!(
            r#"Check(arena: "wood.ron", seconds: 1, measures: {{ "top": "max({tag}: self.{attribute})" }}, expect: {{
                "fit": Always(who: "{tag}", that: "self.{attribute} >= 0"), "keen": Statistic(name: "wolf.action.{action}", at_least: 0) }})"#
        );
        [("wolf.ron", wolf), ("deer.ron", deer), ("wood.ron", arena), ("fit.ron", check)]
    };
    let (folder, old, new) =
        (Folder::empty(), ["pack", "vigour", "howl", "bite"], ["canine", "energy", "call", "snap"]);
    files(old).iter().for_each(|(path, text)| folder.write(path, text));
    let mut bench = folder.open("");
    assert_eq!(bench.documents.library().problems(), []);
    for ((space, name), to) in [Space::Tag, Space::Attribute, Space::Event, Space::Action].into_iter().zip(old).zip(new)
    {
        bench.apply(Command::Edit(Edit::RenameShared { space, name: name.to_owned(), to: to.to_owned() }));
    }
    files(new).iter().for_each(|(path, text)| assert_eq!(read(&folder, path), *text, "{}", said(&bench)));
    let clash = Edit::RenameShared { space: Space::Action, name: "snap".to_owned(), to: "bolt".to_owned() };
    assert!(bench.documents.try_edit(&clash).is_err());
}

#[test]
fn a_broken_file_keeps_its_colours_outline_and_completion() {
    let folder = Folder::yard();
    let text = r#"Behaviour(extends: "animal.ron", params: { "zeal": 1 "greed": }, values: { "mood": "zeal + " } states: { "nap": () })"#;
    folder.write(CHILD, text);
    let bench = folder.open("");
    assert!(bench.documents.library().error_count() >= 3, "{:?}", bench.documents.library().problems());
    assert_eq!(bench.documents.lineage(CHILD).unwrap().names(&Key::path(&["states"])), ["chase", "rest", "nap"]);
    let styles = highlight(text);
    let style_of = |word: &str| styles.iter().find(|(bytes, _)| text[bytes.clone()] == *word).map(|it| it.1);
    assert_eq!(["\"nap\"", "1", "+"].map(style_of), [Style::Label, Style::Number, Style::Plain].map(Some));
    let offered = bench.documents.completions(CHILD, text, text.find("al + ").unwrap()).choices;
    assert_eq!(offered[0].name, "zeal");
}
