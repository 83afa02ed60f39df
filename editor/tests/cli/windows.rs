//! Habits of Windows and of its users. `.ci/games windows` runs these there too.

use crate::support::*;

const FOX: &str = r#"(params: { "speed": 1 }, steering: { "roam": Meander(weight: "speed") })"#;

#[test]
fn a_path_in_a_file_may_have_backslashes() {
    let cub = r#"(extends: "..\\kin\\fox.ron", params: { "speed": 2 })"#;
    let folder = Folder::with(&[("kin/fox.ron", FOX), ("young/cub.ron", cub)]);
    let reply = folder.tropism(&["export", "young/cub.ron", "-o", "bots.tropism"]);
    assert_eq!(reply.code, 0, "{}", reply.err);
    let bundle = tropism::Bundle::read(&folder.read("bots.tropism")).unwrap();
    assert_eq!(bundle.behaviours().next().unwrap().1.sources().count(), 2);
}

#[test]
fn a_file_is_saved_while_a_game_has_it_open() {
    let folder = Folder::with(&[("fox.ron", FOX)]);
    let export = || folder.tropism(&["export", "fox.ron", "-o", "bots.tropism"]).code;
    assert_eq!(export(), 0);
    let before = folder.read("bots.tropism");
    let _open = ["fox.ron", "bots.tropism"].map(|path| std::fs::File::open(folder.path(path)).unwrap());
    assert_eq!((folder.tropism(&["set", "fox.ron", "speed=7"]).code, export()), (0, 0));
    assert!(folder.text("fox.ron").contains('7') && folder.read("bots.tropism") != before);
}

#[test]
fn a_name_in_other_capitals_never_costs_a_file() {
    let folder = Folder::with(&[("fox.ron", FOX), ("cub.ron", r#"(extends: "Fox.ron")"#)]);
    let is_one_file = folder.path("Fox.ron").exists();
    assert_eq!(folder.tropism(&["check", "cub.ron"]).code == 0, is_one_file);
    assert_ne!(folder.tropism(&["export", "fox.ron", "-o", "Fox.RON"]).code, 0);
    assert_eq!(folder.text("fox.ron"), FOX);
    if is_one_file {
        let reply = folder.tropism(&["export", "fox.ron", "Fox.ron", "cub.ron", "-o", "bots.tropism"]);
        assert_eq!(reply.code, 0, "{}", reply.err);
        assert_eq!(tropism::Bundle::read(&folder.read("bots.tropism")).unwrap().behaviours().count(), 2);
    }
}
