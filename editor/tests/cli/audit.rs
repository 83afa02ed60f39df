//! `tropism audit`

use glam::Vec2;

use crate::support::*;

/// Three rooms in a row. The first door is `door` wide, and the second too narrow for anyone.
fn project(door: u32, steering: &str) -> Folder {
    let arena = format!(
        r#"Arena(
            bounds: Box(size: (900, 300)),
            walls: {{
                "a": (through: [(300, 0), (300, 150)], thickness: 0), "b": (through: [(300, {}), (300, 300)], thickness: 0),
                "c": (through: [(600, 0), (600, 150)], thickness: 0), "d": (through: [(600, 162), (600, 300)], thickness: 0),
            }},
            kinds: {{ "hen": (tags: "hen", radius: 10, behaviour: "hen.ron") }},
            spawns: {{ "hens": (kind: "hen", at: (100, 100)) }},
            collision: (among: "hen"),
        )"#,
        150 + door
    );
    let hen = format!(r#"Behaviour(steering: {{ "roam": Wander(), {steering} }}, motion: Velocity(max_speed: 100))"#);
    Folder::with(&[("yard.ron", &arena), ("hen.ron", &hen)])
}

fn marks(folder: &Folder) -> Vec<(String, Vec2, String)> {
    let reply = folder.tropism(&["audit", "yard.ron", "--json", "--map", "map.png"]);
    assert_eq!(reply.code, 1, "{}", reply.err);
    let text = |json: &serde_json::Value| json.as_str().unwrap().to_owned();
    serde_json::from_str::<serde_json::Value>(&reply.out).unwrap()["marks"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| (text(&it["trouble"]), vector(&it["at"]), text(&it["recording"])))
        .collect()
}

#[test]
fn it_marks_the_door_that_is_too_narrow_and_nothing_else() {
    let folder = project(140, "");
    let [(trouble, at, recording)] = &marks(&folder)[..] else { panic!("{:?}", marks(&folder)) };
    assert!(trouble == "unreachable" && at.distance(Vec2::new(600.0, 156.0)) < 40.0, "{trouble} {at}");
    assert_eq!(folder.tropism(&["replay", recording]).code, 0);
    assert!(folder.read("map.png").starts_with(b"\x89PNG"));
    folder.write("yard.ron", folder.text("yard.ron").replace("(600, 162)", "(600, 290)").as_bytes());
    let reply = folder.tropism(&["audit", "yard.ron"]);
    assert_eq!(reply.code, 0, "{}", reply.out);
    assert_says(&reply.out, &["hen reaches 75 of 75 places"]);
    folder.tropism(&["audit", "yard.ron", "--kind", "hem"]).assert_fails(2, &["did you mean `hen`"]);
}

#[test]
fn it_finds_where_a_bot_shies_from_a_door_and_where_a_crowd_blocks_one() {
    for (steering, wanted) in
        [(r#""shy": Separate(target: "(300, 161)", range: 60, weight: 5)"#, "sticks"), ("", "jams")]
    {
        let marks = marks(&project(22, steering));
        let is_it =
            |(trouble, at, _): &(String, Vec2, _)| trouble == wanted && at.distance(Vec2::new(300.0, 161.0)) < 90.0;
        assert!(marks.iter().any(is_it), "{wanted}: {marks:?}");
    }
}
