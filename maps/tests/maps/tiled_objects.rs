use tropism::level::{Blocks, Shape};
use tropism_maps::{Map, Options, Outline};

use crate::support::*;

fn read(layer: &str, objects: &str, options: &Options) -> Map {
    load_tmx(&tmx([9, 9], "", &format!(r#"<objectgroup name="{layer}">{objects}</objectgroup>"#)), options).unwrap()
}

#[test]
fn every_shape_is_listed_and_blocks_in_a_solid_layer() {
    let objects = r#"<object id="1" name="pillar" type="Stone" x="10" y="10" width="20" height="10" rotation="90"/>
        <object x="40" y="0" width="10" height="10"><ellipse/></object>
        <object x="0" y="50"><polyline points="0,0 20,0"/></object>
        <object x="70" y="70"><point/></object>
        <object x="60" y="20" width="20" height="20"><text>Fish &amp; chips</text></object>
        <object x="30" y="60" rotation="45"><polygon points="0,0 10,0 10,10 0,10"/></object>"#;
    let map = read("Obstacles", objects, &guess());
    let outside = [[15.0, 15.0], [40.5, 0.5], [70.0, 70.0], [70.0, 30.0], [38.0, 61.0]];
    assert_solid(&map, &[[5.0, 25.0], [45.0, 0.5], [10.0, 50.0], [30.0, 73.0]], &outside);
    let pillar = &map.objects[0];
    assert_eq!(
        (pillar.class.as_str(), pillar.layer.as_str(), pillar.at.to_array()),
        ("Stone", "Obstacles", [5.0, 20.0])
    );
    assert_eq!(pillar.outline, Outline::Area(points([[10.0, 10.0], [10.0, 30.0], [0.0, 30.0], [0.0, 10.0]]).into()));
    assert_eq!(map.objects[2].outline, Outline::Line(points([[0.0, 50.0], [20.0, 50.0]]).into()));
    assert_eq!((&map.objects[3].outline, map.objects.len()), (&Outline::Point, 6));
    assert_eq!(named(&map, "pillar").blocks, Blocks::ALL);
    assert!(read("Obstacles", objects, &solid(&[])).pieces.is_empty());
    assert_eq!(read("Other", objects, &ruled(&[("Stone", PIT)])).pieces[0].blocks, Blocks::WALKING);
}

#[test]
fn a_door_is_a_named_piece_that_may_start_open() {
    let objects = format!(
        r#"<object id="4" class="DOOR" width="10" height="10"/>
        <object id="5" name="gate" type="door" x="10" width="10" height="10">{}</object>
        <object id="6" name="hatch" type="door"><point/></object>"#,
        property("opened", "true")
    );
    let map = read("Things", &objects, &solid(&[]));
    assert_solid(&map, &[[5.0, 5.0]], &[[15.0, 5.0]]);
    assert_eq!(
        (named(&map, "door_4").is_on, named(&map, "gate").is_on, named(&map, "gate").blocks),
        (true, false, Blocks::ALL)
    );
    assert!(map.warnings[0].contains("`hatch` is only a point"));
    assert_eq!(
        named(&read("Things", &objects, &Options { solid: Some(vec![]), ..ruled(&[("door", PIT)]) }), "gate").blocks,
        Blocks::WALKING
    );
}

#[test]
fn no_two_pieces_share_a_name() {
    let objects = ["a", "a", "a_2", "a"].map(|name| format!(r#"<object name="{name}" width="1" height="1"/>"#));
    let map = read("Walls", &objects.concat(), &guess());
    assert_eq!(map.pieces.iter().map(|piece| piece.name.as_str()).collect::<Vec<_>>(), ["a", "a_3", "a_2", "a_4"]);
    assert_eq!(map.warnings.len(), 1);
}

#[test]
fn a_link_is_a_line_or_a_reference_and_never_a_wall() {
    let objects = format!(
        r#"<object id="1" type="Ladder" x="5" y="5"><polyline points="0,0 0,30"/></object>
        <object id="2" name="leap" type="jump" x="5" y="5"><polyline points="0,0 30,0"/></object>
        <object id="3" type="link">{}<polyline points="1,1 2,2"/></object>
        <object id="4" type="teleporter" x="40" y="40" width="10" height="10">
        <properties><property name="to" type="object" value="5"/></properties></object>
        <object id="5" type="teleporter" x="80" y="70"><point/></object>
        <object id="6" name="stray" type="teleporter"/>"#,
        property("both_ways", "true")
    );
    let map = read("Walls", &objects, &guess());
    for (name, from, to, both_ways) in [
        ("ladder_1", [5.0, 5.0], [5.0, 35.0], true),
        ("leap", [5.0, 5.0], [35.0, 5.0], false),
        ("link_3", [1.0, 1.0], [2.0, 2.0], true),
        ("teleporter_4", [45.0, 45.0], [80.0, 70.0], false),
    ] {
        assert_eq!(named(&map, name).shape, Shape::Link { from, to, both_ways });
    }
    assert_eq!((map.pieces.len(), map.objects.len()), (4, 6));
    assert!(map.warnings[0].contains("made of `stray`:"), "{:?}", map.warnings);
}

#[test]
fn objects_can_be_the_floor() {
    let map = read("Rooms", r#"<object name="hall" width="20" height="10"/>"#, &ruled(&[("Rooms", FLOOR)]));
    assert_eq!([blocks_at(&map, [15.0, 5.0]), blocks_at(&map, [25.0, 5.0])], [Blocks::NOTHING, Blocks::WALKING]);
}

#[test]
fn a_cost_that_is_the_games_own_is_ignored_with_a_warning() {
    let map =
        read("Shop", &format!(r#"<object width="9" height="9">{}</object>"#, property("cost", "3 gems")), &solid(&[]));
    assert!(map.pieces.is_empty() && map.warnings[0].contains("`3 gems`"));
}

#[test]
fn tile_objects_are_drawn_from_the_top_down() {
    let map =
        read("O", r#"<object gid="2" y="50"/><object gid="1" y="20"/><object gid="3" visible="0"/>"#, &solid(&[]));
    assert_eq!(map.art.iter().map(|sprite| sprite.corners[0].y).collect::<Vec<_>>(), [10.0, 40.0]);
}
