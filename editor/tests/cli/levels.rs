//! Maps on the command line.

use serde_json::json;
use tropism::level::{Blocks, Level};

use crate::support::*;

/// Two layers, neither of which says that it is solid.
const MAP: &str = r#"<map orientation="orthogonal" width="5" height="3" tilewidth="16" tileheight="16">
 <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="1" columns="1"><image source="t.png" width="16" height="16"/></tileset>
 <layer name="Grass" width="5" height="3"><data encoding="csv">1,1,1,1,1,1,1,1,1,1,1,1,1,1,1</data></layer>
 <layer name="Hedge &quot;A&quot;" width="5" height="3"><data encoding="csv">0,0,1,0,0,0,0,1,0,0,0,0,0,0,0</data></layer>
</map>"#;
const HEDGE: &str = "Hedge \"A\"";

#[test]
fn a_project_for_a_map_runs_records_and_exports_its_level() {
    let folder = Folder::with(&[("art/the park.tmx", MAP)]);
    let new = ["new", "game", "--level", "art/the park.tmx"];
    folder.tropism(&new).assert_fails(1, &["Grass", "--solid"]);
    assert!(!folder.path("game").exists());
    assert_eq!(folder.tropism(&[&new[..], &["--solid", HEDGE]].concat()).code, 0);
    assert_says(&folder.tropism(&["check", "game"]).out, &["no problems"]);

    let run = folder.tropism(&["run", "game/arenas/level.ron", "--ticks", "300", "--record", "run.trec", "--json"]);
    assert!(number(&run.lines()[0]["stats"]["effects"]["collect"]) > 20.0, "{}", run.out);
    let export = ["export", "game", "-o", "out/bots.tropism"];
    assert_says(&folder.tropism(&export).out, &["level.level"]);
    let mut world = tropism::World::new(0);
    world.set_level(&Level::read(&folder.read("out/level.level")).unwrap()).unwrap();
    assert_eq!([24.0, 40.0].map(|y| world.ground().is_solid([40.0, y], Blocks::ALL)), [true, false]);
    folder.write("out/level.level", b"the game's own");
    folder.tropism(&export).assert_fails(1, &["no export wrote"]);

    std::fs::remove_dir_all(folder.path("art")).unwrap();
    let bench = tropism_editor::workbench::Workbench::open(Some(&folder.path("run.trec"))).unwrap();
    assert!(bench.session.scene().unwrap().arena().map().is_some());
}

#[test]
fn a_scene_names_a_map_from_the_current_folder() {
    let bot = r#"Behaviour(steering: { "go": Travel(target: (72, 8)) }, values: { "far": "travel_distance(self, (72, 8))" })"#;
    let folder = Folder::with(&[("art/park.tmx", MAP), ("bot.ron", bot)]);
    let decide = |level| {
        let scene = json!({"agents": [1], "entities": [{"id": 1, "pos": [8, 8], "radius": 4}], "level": level});
        folder.write("scenes/scene.json", scene.to_string().as_bytes());
        folder.tropism(&["decide", "bot.ron", "scenes/scene.json"])
    };
    let line = &decide(json!({"file": "art/park.tmx", "solid": HEDGE})).lines()[0];
    assert!((89.0..92.0).contains(&number(&line["values"]["far"])) && vector(&line["velocity"]).y > 70.0, "{line}");
    assert_eq!(line["routes"]["go"]["falls_short"], false);
    decide(json!({"file": "art/park.tmx", "solid": "Gras"})).assert_fails(1, &["art/park.tmx", "did you mean `Grass`"]);
}
