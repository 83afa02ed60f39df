use tropism::Files;
use tropism_sandbox::{Arena, Sandbox};

use crate::support::*;

#[test]
fn all_mistakes_come_at_once_each_on_its_line() {
    let sections = r#"
        bonds: Box(size: (100, 100)),
        shrink: (over: 10, to: 2),
        kinds: {
            "orc": (attributes: { "rage": 1 }, colour: "red"),
            "chief": (like: "ork"),
            "mage": (behaviour: "missing.ron"),
            "scout": (behaviour: "seeker.ron", params: { "sped": 1 }),
            "snake": (like: "snake"),
            "imp": (radius: "3 * self.rag"),
            "elf": (speed: "rage"),
            "bat": (speed: "(1 + 2"),
        },
        spawns: { "orcs": (kind: "orc", count: "self.rage") },
        player: (kind: "orc", controls: { "Jump": (key: "Space", action: "jump") }),
        effects: {
            "a": (by: "orc", on: Actoin("a")),
            "b": (by: "orc", on: Always, do: Damage(who: Target)),
            "c": (by: "goblin", on: Always),
        },
        eating: (eaters: "orc", food: [])"#;
    let expected = [
        (2, "did you mean `bounds`"),
        (3, "from 0.01 to 1"),
        (5, "`red` is not a colour"),
        (6, "did you mean `orc`"),
        (7, "`missing.ron` does not exist"),
        (8, "did you mean `speed`"),
        (9, "cycle"),
        (10, "did you mean `rage`"),
        (11, "write `self.rage`"),
        (12, "expected `)`"),
        (14, "`self` means nothing here"),
        (15, "`Space` is not a key"),
        (17, "did you mean `Action`"),
        (18, "needs `amount`"),
        (19, "no kind or tag called `goblin`"),
        (21, "has no `mass`"),
    ];
    let problems = load(sections, &[]).unwrap_err();
    assert_eq!(problems.len(), expected.len(), "{problems}");
    for (problem, (line, words)) in problems.iter().zip(expected) {
        assert!(problem.place.line == line && problem.to_string().contains(words), "wanted {words:?} in\n{problem}");
    }
}

#[test]
fn a_behaviours_mistakes_are_reported_in_its_own_file() {
    let problems = load(r#"kinds: { "a": (behaviour: "bad.ron") }, sed: 1"#, &[("bad.ron", "Behaviour(sensess: {})")]);
    let files: Vec<String> = problems.unwrap_err().iter().map(|problem| problem.place.file.clone()).collect();
    assert_eq!(files, ["arena.ron", "bad.ron"]);
}

#[test]
fn the_manuals_first_example_runs() {
    let manual = files(&[]).read("docs/arenas.md").unwrap();
    let example = manual.split("```").nth(1).and_then(|block| block.strip_prefix("ron")).unwrap();
    let files = files(&[("arenas/a.ron", example), ("behaviours/ogre.ron", SEEKER)]);
    let mut sandbox = Sandbox::new(&Arena::load(&files, "arenas/a.ron").unwrap(), 1);
    run(&mut sandbox, 5);
    assert_eq!(sandbox.bodies().count(), 4);
}

#[test]
fn extreme_numbers_are_refused_or_survived() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut survived = 0;
    for name in ["survival", "robots", "ball", "dodge", "squad"].repeat(20) {
        let path = format!("samples/arenas/{name}.ron");
        let mut text = files(&[]).read(&path).unwrap();
        for _ in 0..3 {
            let starts: Vec<usize> = text.match_indices(' ').map(|(at, _)| at + 1).collect();
            let numbers = starts.into_iter().filter(|&at| text[at..].starts_with(|next: char| next.is_ascii_digit()));
            let start = random.choice(numbers.collect::<Vec<_>>()).unwrap();
            let length = text[start..].find(|next: char| !next.is_ascii_digit() && next != '.').unwrap();
            text.replace_range(
                start..start + length,
                random.choice(["0", "-1", "0.0000001", "999999", "3e38"]).unwrap(),
            );
        }
        let Ok(arena) = Arena::load(&files(&[(&path, &text)]), &path) else { continue };
        let mut sandbox = Sandbox::new(&arena, 1);
        let ticks = if sandbox.bodies().count() > 1000 { 1 } else { 90 };
        run(&mut sandbox, ticks);
        assert!(sandbox.bodies().all(|body| at(body).is_finite() && body.radius().is_finite()), "{text}");
        survived += 1;
    }
    assert!(survived > 15, "only {survived} loaded");
}

#[test]
fn an_action_that_would_silently_do_nothing_is_a_warning() {
    let sections = r#"
        kinds: { "ogre": (behaviour: "ogre.ron"), "hero": (script: Do("wave")) },
        effects: { "slam": (by: "ogre", on: Action("slamm")), "later": (by: "ogre", on: Action("roar")) }"#;
    let arena = arena_with(sections, &[("ogre.ron", r#"Behaviour(actions: { "slam": (when: "true") })"#)]);
    let warnings: Vec<String> = arena.warnings().into_iter().map(|warning| warning.message).collect();
    assert_eq!(warnings, ["no effect answers the action `wave`", "nothing fires the action `slamm`"]);
}

#[test]
fn a_sensed_tag_that_no_kind_has_is_a_warning_if_it_looks_like_a_slip() {
    let warnings = |tags: &str, deer: &str| {
        let wolf = format!(r#"Behaviour(senses: {{ "prey": Nearest(tag: {tags}) }})"#);
        let sections = format!(
            r#"kinds: {{ "deer": ({deer}),
            "wolf": (tags: "wolf", behaviour: "wolf.ron"), "cub": (behaviour: "cub.ron") }}"#
        );
        arena_with(&sections, &[("wolf.ron", &wolf), ("cub.ron", r#"Behaviour(extends: "wolf.ron")"#)]).warnings()
    };
    for (tags, deer, tag, hint) in [
        (r#"["wolf", "deer"]"#, "", "deer", r#"add `tags: "deer"` to the kind `deer`"#),
        (r#"["wolf", "dear"]"#, r#"tags: "deer""#, "dear", "did you mean `deer`?"),
        (r#"["wolf", "dear"]"#, "", "dear", r#"did you mean `deer`? If so, a kind's name is not a tag"#),
        (r#""rabbit""#, "", "rabbit", r#"add `tags: "rabbit"` to the kind that"#),
    ] {
        let found = warnings(tags, deer);
        assert_eq!((found.len(), found[0].place.line), (1, 2), "{found}");
        assert_eq!(found[0].message, format!("`wolf` senses the tag `{tag}`, which no kind has"));
        assert!(found.to_string().contains(hint), "{found}");
    }
    assert_eq!(warnings(r#"["deer", "rabbit"]"#, r#"tags: "deer""#).to_string(), "");
}
