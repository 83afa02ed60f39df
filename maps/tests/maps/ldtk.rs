use glam::Vec2;
use serde_json::{Value, json};
use tropism::level::{Blocks, Shape};
use tropism_maps::{Error, Map, Options, Outline};

use crate::support::*;

fn keep(options: &Options, change: impl FnOnce(&mut Value)) -> Result<Map, Error> {
    let mut project: Value = serde_json::from_str(KEEP).unwrap();
    change(&mut project);
    load(&[("maps/a.ldtk", &project.to_string())], options)
}

fn part(name: &str, options: Options) -> Options {
    Options { part: Some(name.to_owned()), ..options }
}

fn hall(options: Options) -> String {
    picture(&keep(&part("Hall", options), |_| {}).unwrap())
}

#[test]
fn a_world_has_its_levels_in_place_and_nowhere_to_walk_between_them() {
    let map = keep(&guess(), |_| {}).unwrap();
    assert_eq!((map.bounds, map.tile), ((Vec2::new(0.0, -10.0), Vec2::new(65.0, 20.0)), Vec2::splat(10.0)));
    assert_solid(&map, &[[5.0, 5.0], [64.0, -5.0]], &[[15.0, 5.0], [55.0, -5.0]]);
    // The second is in the half of the yard's last cell that lies beyond it.
    assert_eq!([blocks_at(&map, [40.0, 0.0]), blocks_at(&map, [66.0, -5.0])], [Blocks::WALKING; 2]);
    assert_eq!(map.solid, ["Terrain.stone"]);
    assert!(matches!(&map.warnings[..], [warning] if warning.contains("`Terrain.water`")));
    assert_same(&map, &load(&[("maps/a.json", KEEP)], &guess()).unwrap());
}

#[test]
fn layers_values_groups_and_entities_can_be_named() {
    for name in ["stone", "Terrain.stone", "Terrain.1", "walls", "Terrain.walls"] {
        assert_eq!(hall(solid(&[name])), "#../..#", "{name}");
    }
    assert_eq!(hall(solid(&["Terrain"])), "##./..#");
    assert_eq!(hall(solid(&["Rugs", "Guard"])), "..#/#.#");
    assert_eq!(hall(ruled(&[("water", PIT), ("Rugs", costing(2.0))])), "#o2/..#");
    assert_eq!(hall(Options { solid: Some(vec!["Terrain".into()]), ..ruled(&[("water", costing(4.0))]) }), "#4./..#");
    assert_eq!(blocks_at(&keep(&ruled(&[("water", FLOOR)]), |_| {}).unwrap(), [25.0, 5.0]), Blocks::WALKING);
    assert_refused(keep(&solid(&["Terrain.stne"]), |_| {}), &["did you mean `Terrain.stone`"]);
}

#[test]
fn a_sole_int_grid_is_solid_but_one_of_two_must_be_named() {
    let unnamed = |project: &mut Value| project["defs"]["layers"][1]["intGridValuesGroups"] = json!([]);
    let map = keep(&part("Hall", guess()), unnamed).unwrap();
    assert_eq!((picture(&map).as_str(), &map.solid[..]), ("##./..#", &["Terrain".to_owned()][..]));
    let two = keep(&guess(), |project| {
        unnamed(project);
        project["defs"]["layers"][2]["__type"] = json!("IntGrid");
        project["levels"][0]["layerInstances"][2]["intGridCsv"] = json!([0, 0, 0, 0, 0, 0]);
    });
    assert_refused(two, &["what is solid", "`Terrain`", "`Terrain.water`", "`Rugs`"]);
}

#[test]
fn entities_become_objects_doors_and_links() {
    let map = keep(&guess(), |_| {}).unwrap();
    assert_solid(&map, &[[20.5, 10.5], [29.5, 19.5]], &[[19.5, 15.0], [25.0, 9.5]]);
    assert!(named(&map, "door_a").is_on);
    let guard = &map.objects[1];
    assert_eq!((guard.name.as_str(), guard.class.as_str(), guard.at.to_array()), ("Odo", "Guard", [5.0, 15.0]));
    assert_eq!(guard.outline, Outline::Line(points([[5.0, 15.0], [15.0, 15.0], [25.0, 5.0]]).into()));
    assert_eq!(
        named(&map, "teleporter_c").shape,
        Shape::Link { from: [15.0, 15.0], to: [55.0, -5.0], both_ways: false }
    );
    assert!(!named(&load(&[("a.ldtk", &edited(KEEP, "false", "true"))], &guess()).unwrap(), "door_a").is_on);
}

#[test]
fn art_runs_from_the_background_to_the_first_layer() {
    let map =
        keep(&guess(), |project| project["levels"][0]["layerInstances"][1]["__pxTotalOffsetY"] = json!(-3)).unwrap();
    assert_eq!(
        map.images.iter().map(|image| image.path.as_str()).collect::<Vec<_>>(),
        ["maps/art/sky.png", "maps/art/keep.png"]
    );
    assert_eq!(
        map.art.iter().map(|sprite| sprite.source).collect::<Vec<_>>(),
        [[0, 0, 15, 10], [0, 10, 10, 10], [20, 0, 10, 10]]
    );
    assert_eq!((map.art[0].corners[2], map.art[2].opacity), (Vec2::new(30.0, 20.0), 0.5));
    assert_eq!(map.art[2].corners, points([[10.0, -3.0], [0.0, -3.0], [0.0, 7.0], [10.0, 7.0]]));
    assert_solid(&map, &[[5.0, 6.0]], &[[5.0, 8.0]]);
    let hidden = keep(&guess(), |project| project["levels"][0]["layerInstances"][1]["visible"] = json!(false));
    assert_eq!(hidden.unwrap().art.len(), 2);
}

#[test]
fn one_level_starts_at_the_origin() {
    let map = keep(&part("Yard", guess()), |_| {}).unwrap();
    assert_eq!(map.bounds, (Vec2::ZERO, Vec2::new(15.0, 10.0)));
    assert_solid(&map, &[[14.0, 5.0]], &[[5.0, 5.0], [16.0, 5.0]]);
    assert_refused(keep(&part("Yrad", guess()), |_| {}), &["did you mean `Yard`", "`Hall`"]);
}

#[test]
fn linear_layouts_put_levels_end_to_end() {
    for (layout, wall, far) in
        [("LinearHorizontal", [42.0, 5.0], [45.0, 20.0]), ("LinearVertical", [12.0, 25.0], [30.0, 30.0])]
    {
        let map = keep(&guess(), |project| {
            project["worldLayout"] = json!(layout);
            for level in project["levels"].as_array_mut().unwrap() {
                (level["worldX"], level["worldY"]) = (json!(-1), json!(-1));
            }
        });
        let map = map.unwrap();
        assert_eq!(map.bounds, (Vec2::ZERO, far.into()));
        assert_solid(&map, &[wall], &[[wall[0] - 5.0, wall[1]]]);
    }
}

#[test]
fn another_depth_is_moved_clear_and_links_follow_it() {
    let map = keep(&guess(), |project| project["levels"][1]["worldDepth"] = json!(-1)).unwrap();
    assert_solid(&map, &[[5.0, 5.0], [62.0, 281.0]], &[[55.0, 281.0]]);
    assert!(matches!(named(&map, "teleporter_c").shape, Shape::Link { to: [55.0, 281.0], .. }));
    assert!(map.warnings[0].contains("depth -1 are moved by 286"));
}

#[test]
fn one_of_several_worlds_must_be_chosen() {
    let split = |project: &mut Value| {
        let levels = std::mem::replace(&mut project["levels"], json!([]));
        project["worlds"] = json!([
            {"identifier": "Day", "worldLayout": "GridVania", "levels": levels},
            {"identifier": "Night", "worldLayout": "Free", "levels": [levels[1]]},
        ]);
    };
    assert_refused(keep(&guess(), split), &["2 worlds", "`Day`, `Night`", "`part`"]);
    assert_same(&keep(&part("Day", guess()), split).unwrap(), &keep(&guess(), |_| {}).unwrap());
    assert_refused(keep(&part("Yard", guess()), split), &["`Day/Yard`, `Night/Yard`"]);
    assert_eq!(keep(&part("Night/Yard", guess()), split).unwrap().bounds.0, Vec2::ZERO);
}

#[test]
fn levels_may_have_files_of_their_own() {
    let mut project: Value = serde_json::from_str(KEEP).unwrap();
    let level = project["levels"][0].to_string();
    project["levels"][0]["layerInstances"] = Value::Null;
    project["levels"][0]["externalRelPath"] = json!("a/Hall.ldtkl");
    let files = [("maps/a.ldtk", &*project.to_string()), ("maps/a/Hall.ldtkl", &level)];
    let map = load(&files, &guess()).unwrap();
    assert_same(&map, &keep(&guess(), |_| {}).unwrap());
    assert_eq!(map.sources.len(), 2);
    assert_refused(load(&files[..1], &guess()), &["level `Hall`", "maps/a/Hall.ldtkl", "no such file"]);
    assert!(load(&files[..1], &part("Yard", guess())).is_ok());
}

#[test]
fn a_faulty_project_is_refused_with_the_place() {
    let set = |pointer: &str, value| keep(&guess(), |project| *project.pointer_mut(pointer).unwrap() = value);
    assert_refused(
        set("/levels/1/layerInstances/1/intGridCsv", json!([1])),
        &["level `Yard`: layer `Terrain`", "1 values"],
    );
    assert_refused(set("/levels/1/layerInstances/1/__gridSize", json!(0)), &["grid size"]);
    assert_refused(set("/levels/1/layerInstances/1/__cWid", json!(u32::MAX)), &["4096"]);
    assert_refused(set("/levels/1/worldX", json!(50_000)), &["4096", "`part`"]);
    assert_refused(set("/levels", json!([])), &["no level"]);
    assert_refused(set("/levels/0/pxWid", json!("wide")), &["maps/a.ldtk", "LDtk project", "column"]);
    assert_refused(
        set("/levels/0/layerInstances/0/entityInstances/1/fieldInstances/1/__value", json!(3)),
        &["`Guard`", "`round`"],
    );
}
