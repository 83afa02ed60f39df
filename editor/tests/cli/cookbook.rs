//! The cookbook's recipes are the files beside it, and do what it says.

use crate::support::*;

/// For each recipe, a change that takes its point away.
const SABOTAGE: [(&str, &str, &str); 9] = [
    ("sentry", r#"until: "left_at.distance > leash","#, r#"until: "left_at.distance > 9 * leash","#),
    ("archer", r#""near": 150, "far": 250"#, r#""near": 1, "far": 5"#),
    ("charger", "lasts: 0.7", "lasts: 0.1"),
    ("coward", "then 80", "then 30"),
    ("brawler", "slots: 2", "slots: 5"),
    ("lookout", "range: 700", "range: 10"),
    ("stalker", "2 * ramp(20)", "0.9 * ramp(20)"),
    ("companion", "(50, 0), (90, 1)", "(250, 0), (290, 1)"),
    ("bird", r#""along": Align(target: "mates")"#, r#""along": Align(target: "mates", weight: -1)"#),
];

fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/docs/{path}")).unwrap().replace("\r\n", "\n")
}

#[test]
fn each_recipe_is_on_the_page_and_passes_a_check_that_can_fail() {
    let page = read("cookbook.md");
    assert_eq!(page.matches("```ron").count(), SABOTAGE.len());
    for (name, sound, broken) in SABOTAGE {
        let paths = ["behaviours", "arenas", "checks"].map(|folder| format!("{folder}/{name}.ron"));
        let folder = Folder::with(&[("arenas/room.ron", &read("cookbook/arenas/room.ron"))]);
        paths.iter().for_each(|path| folder.write(path, read(&format!("cookbook/{path}")).as_bytes()));
        let recipe = read(&format!("cookbook/{}", paths[0]));
        assert!(page.contains(&format!("```ron\n{recipe}```")), "the page's {name} differs");
        let reply = folder.tropism(&["test", "checks"]);
        assert_eq!(reply.code, 0, "{}", reply.out);

        assert!(recipe.contains(sound));
        folder.write(&paths[0], recipe.replace(sound, broken).as_bytes());
        assert_says(&folder.tropism(&["test", "checks"]).out, &["FAILED"]);
    }
}
