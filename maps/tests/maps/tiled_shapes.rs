//! Collision shapes on tiles.

use tropism::level::Shape;

use crate::support::*;

/// The first tile, with these collision shapes.
fn shaped(objects: &str) -> String {
    format!(r#"<tile id="0"><objectgroup>{objects}</objectgroup></tile>"#)
}

const NEAR_CORNER: &str = r#"<object x="0" y="2" width="2" height="2"/>"#;

#[test]
fn a_shape_follows_each_of_the_eight_flips() {
    // By the bits for horizontal, vertical and diagonal.
    let places = [[1.0, 3.0], [3.0, 1.0], [1.0, 7.0], [3.0, 9.0], [9.0, 3.0], [7.0, 1.0], [9.0, 7.0], [7.0, 9.0]];
    for (flips, place) in places.into_iter().enumerate() {
        let text = tmx([1, 1], &shaped(NEAR_CORNER), &layer("Any", &(flips << 29 | 1).to_string()));
        let others: Vec<_> = places.into_iter().filter(|&other| other != place).collect();
        assert_solid(&load_tmx(&text, &guess()).unwrap(), &[place], &others);
    }
}

#[test]
fn every_kind_of_shape_blocks_where_it_is_drawn() {
    for (object, inside, outside) in [
        (r#"<object x="2" y="2" width="6" height="6"><ellipse/></object>"#, [5.0, 2.2], [2.5, 2.5]),
        (r#"<object x="0" y="4" width="10" height="2"><ellipse/></object>"#, [0.5, 5.0], [0.5, 4.1]),
        (r#"<object x="5" y="0"><polygon points="0,0 5,10 -5,10"/></object>"#, [5.0, 2.0], [1.0, 2.0]),
        (r#"<object x="1" y="1"><polyline points="0,0 8,0 8,8"/></object>"#, [9.0, 5.0], [7.0, 3.0]),
        (r#"<object x="5" y="0" width="8" height="2" rotation="90"/>"#, [4.0, 7.0], [7.0, 1.0]),
    ] {
        let map = load_tmx(&tmx([2, 1], &shaped(object), &layer("Walls", "1,2")), &guess()).unwrap();
        assert_solid(&map, &[inside, [10.5, 0.5]], &[outside]);
    }
}

#[test]
fn a_shape_that_fills_its_cell_joins_the_grid() {
    let text = tmx([3, 1], &shaped(r#"<object width="10" height="10"/>"#), &layer("Walls", "1,2,2684354561"));
    let map = load_tmx(&text, &guess()).unwrap();
    assert!(matches!(&map.pieces[..], [piece] if matches!(piece.shape, Shape::Tiles(_))));
    assert_eq!(picture(&map), "###");
}

#[test]
fn shapes_block_in_any_layer_only_while_solid_is_unsaid() {
    let text = tmx([2, 1], &shaped(NEAR_CORNER), &[layer("A", "1,0"), layer("B", "0,1")].concat());
    assert_solid(&load_tmx(&text, &guess()).unwrap(), &[[1.0, 3.0], [11.0, 3.0]], &[]);
    assert_solid(&load_tmx(&text, &solid(&["B"])).unwrap(), &[[11.0, 3.0]], &[[1.0, 3.0]]);
    assert_solid(&load_tmx(&text, &ruled(&[("A", FLOOR)])).unwrap(), &[[1.0, 3.0]], &[[5.0, 5.0]]);
}

#[test]
fn a_shape_may_have_a_cost_in_place_of_blocking() {
    let puddle = format!(r#"<object x="5" width="5" height="10">{}</object>"#, property("cost", "4"));
    let text = tmx([1, 1], &shaped(&format!("{NEAR_CORNER}{puddle}")), &layer("Any", "1"));
    let map = load_tmx(&text, &guess()).unwrap();
    assert_solid(&map, &[[1.0, 3.0]], &[[7.0, 5.0]]);
    assert_eq!([cost_at(&map, [7.0, 5.0]), cost_at(&map, [3.0, 5.0])], [4.0, 1.0]);
}

#[test]
fn an_oversize_tile_stands_on_its_cell_and_moves_by_its_offset() {
    let tiles = r#"<tileoffset x="2" y="-1"/><tile id="0"><image source="tree.png" width="20" height="40"/>
        <objectgroup><object x="0" y="0" width="4" height="4"/></objectgroup></tile>"#;
    let read = |id: u32, tiles| load_tmx(&tmx([1, 1], tiles, &layer("Any", &id.to_string())), &guess()).unwrap();
    let upright = read(1, tiles);
    assert_solid(&upright, &[[2.5, -30.5], [5.5, -27.5]], &[[1.5, -29.0], [5.0, 5.0]]);
    assert_eq!(upright.art[0].corners, points([[2.0, -31.0], [22.0, -31.0], [22.0, 9.0], [2.0, 9.0]]));
    let turned_clockwise = read(0xA000_0001, tiles);
    assert_solid(&turned_clockwise, &[[41.5, -10.5]], &[[2.5, -10.5]]);
    assert_eq!(turned_clockwise.art[0].corners, points([[42.0, -11.0], [42.0, 9.0], [2.0, 9.0], [2.0, -11.0]]));

    let fitted = r#"<tileset tilerendersize="grid" fillmode="preserve-aspect-fit""#;
    let map = load_tmx(&edited(&tmx([1, 1], tiles, &layer("Any", "1")), "<tileset", fitted), &guess()).unwrap();
    assert_eq!(map.art[0].corners, points([[3.0, -0.25], [8.0, -0.25], [8.0, 9.75], [3.0, 9.75]]));
}

#[test]
fn a_tile_object_scales_flips_and_turns_its_shapes() {
    let text = |more: &str| {
        let object =
            format!(r#"<objectgroup name="O"><object x="50" y="50" width="20" height="40" {more}/></objectgroup>"#);
        tmx([9, 9], &shaped(NEAR_CORNER), &object)
    };
    let read = |text: &str| load_tmx(text, &guess()).unwrap();
    assert_solid(&read(&text(r#"gid="1""#)), &[[50.5, 18.5], [53.5, 25.5]], &[[54.5, 22.0], [52.0, 26.5]]);
    assert_solid(&read(&text(r#"gid="2147483649""#)), &[[68.0, 22.0]], &[[52.0, 22.0]]);
    assert_solid(&read(&text(r#"gid="1" rotation="90""#)), &[[78.0, 52.0]], &[[52.0, 22.0]]);
    let centred = read(&edited(&text(r#"gid="1""#), "<tileset", r#"<tileset objectalignment="center""#));
    assert_solid(&centred, &[[42.0, 42.0]], &[[52.0, 22.0]]);
    assert_eq!(centred.objects[0].at.to_array(), [50.0, 50.0]);
}

#[test]
fn tilesets_and_templates_may_be_in_either_format() {
    let tsx = format!(
        r#"<tileset tilewidth="10" tileheight="10" columns="1"><image source="x.png"/>{}</tileset>"#,
        shaped(NEAR_CORNER)
    );
    let tsj = r#"{"tilewidth": 10, "tileheight": 10, "tiles": [{"id": 0, "type": "Crate",
        "objectgroup": {"objects": [{"x": 6, "y": 6, "width": 4, "height": 4}]}}]}"#;
    let tx = r#"<template><tileset firstgid="1" source="../sets/b.tsj"/><object name="box" gid="1" width="20" height="20"/></template>"#;
    let tj = r#"{"object": {"type": "door", "width": 4, "height": 4, "ellipse": true,
        "properties": [{"name": "open", "type": "bool", "value": true}]}}"#;
    let text = format!(
        r#"<map orientation="orthogonal" width="2" height="1" tilewidth="10" tileheight="10">
        <tileset firstgid="1" source="sets/a.tsx"/><tileset firstgid="50" source="sets\b.tsj"/>{}<objectgroup name="O">
        <object id="1" template="parts/box.tx" x="100" y="20"/><object id="2" template="parts/door.tj" x="200"/>
        <object id="3" template="parts/door.tj" x="300" width="20">{}</object></objectgroup></map>"#,
        layer("Any", "1,50"),
        property("open", "false")
    );
    let files = [
        ("m/a.tmx", text.as_str()),
        ("m/sets/a.tsx", &tsx),
        ("m/sets/b.tsj", tsj),
        ("m/parts/box.tx", tx),
        ("m/parts/door.tj", tj),
    ];
    let map = load(&files, &guess()).unwrap();
    let (inside, outside) = (
        [[1.0, 3.0], [18.0, 8.0], [116.0, 16.0], [318.0, 2.0]],
        [[11.0, 3.0], [102.0, 6.0], [202.0, 2.0], [300.5, 0.2]],
    );
    assert_solid(&map, &inside, &outside);
    assert_eq!((map.objects[0].name.as_str(), map.objects[0].class.as_str()), ("box", "Crate"));
    assert_eq!(map.sources.iter().map(|source| source.path()).collect::<Vec<_>>(), files.map(|(path, _)| path));
    assert_eq!(map.images[0].path, "m/sets/x.png");
    assert_refused(load(&files[..2], &guess()), &["m/a.tmx", "m/sets/b.tsj", "no such file"]);
    assert_refused(load(&files[..3], &guess()), &["object 1", "m/parts/box.tx", "no such file"]);
}
