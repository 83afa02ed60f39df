use std::io::Write;

use base64::Engine;
use flate2::write::{GzEncoder, ZlibEncoder};
use glam::Vec2;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use tropism::level::Blocks;
use tropism_maps::{Image, Options};

use crate::support::*;

pub fn packed(ids: &[u32], compression: &str) -> String {
    let bytes: Vec<u8> = ids.iter().flat_map(|id| id.to_le_bytes()).collect();
    let (mut packed, level) = (Vec::new(), flate2::Compression::fast());
    match compression {
        "zlib" => ZlibEncoder::new(&mut packed, level).write_all(&bytes).unwrap(),
        "gzip" => GzEncoder::new(&mut packed, level).write_all(&bytes).unwrap(),
        "zstd" => packed = compress_to_vec(bytes.as_slice(), CompressionLevel::Fastest),
        _ => packed = bytes,
    }
    base64::engine::general_purpose::STANDARD.encode(packed)
}

#[test]
fn every_encoding_gives_the_same_walls() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..20 {
        let (columns, rows) = (random.u32(1..12), random.u32(1..12));
        let mut id = |_| if random.bool() { 0 } else { random.u32(1..10) | random.u32(0..16) << 28 };
        let ids: Vec<u32> = (0..columns * rows).map(&mut id).collect();
        let row = |ids: &[u32]| ids.iter().map(|&id| if id == 0 { '.' } else { '#' }).collect::<String>();
        let expected = ids.chunks(columns as usize).map(row).collect::<Vec<_>>().join("/");

        let csv = ids.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        let element = |&id: &u32| if id == 0 { "<tile/>".to_owned() } else { format!(r#"<tile gid="{id}"></tile>"#) };
        let elements: String = ids.iter().map(element).collect();
        let (mut xml, mut json) =
            (vec![format!(r#"encoding="csv">{csv}"#), format!(">{elements}")], vec![format!("[{csv}]")]);
        for compression in ["", "zlib", "gzip", "zstd"] {
            let text = packed(&ids, compression);
            xml.push(format!("encoding=\"base64\" compression=\"{compression}\">\n  {text}\n"));
            json.push(format!(r#""{text}", "encoding": "base64", "compression": "{compression}""#));
        }
        for data in xml {
            let text = tmx([columns, rows], "", &format!(r#"<layer name="Walls"><data {data}</data></layer>"#));
            assert_eq!(picture(&load_tmx(&text, &guess()).unwrap()), expected, "{text}");
        }
        for data in json {
            let text = format!(
                r#"{{"orientation": "orthogonal", "width": {columns}, "height": {rows}, "tilewidth": 8, "tileheight": 4,
                "layers": [{{"type": "tilelayer", "name": "Walls", "data": {data}}}]}}"#
            );
            assert_eq!(picture(&load(&[("a.json", &text)], &guess()).unwrap()), expected, "{text}");
        }
    }
}

#[test]
fn xml_and_json_give_the_same_map() {
    let map = load(&[("maps/a.tmx", CRYPT_TMX)], &guess()).unwrap();
    assert_same(&map, &load(&[("maps/a.tmj", CRYPT_TMJ)], &guess()).unwrap());
    assert_solid(&map, &[[5.0, 5.0], [18.0, 12.0], [55.0, 25.0], [21.0, 26.0]], &[[12.0, 18.0], [24.0, 29.0]]);
    assert_eq!((blocks_at(&map, [42.5, 13.7]), cost_at(&map, [35.0, 15.0])), (Blocks::WALKING | Blocks::SHOTS, 3.0));
    assert_eq!(map.solid, ["Inside/Walls"]);
    assert_eq!(map.images, [Image { path: "maps/art/stone.png".into(), transparent: Some([255, 0, 255]) }]);
    let flipped = map.art[7];
    assert_eq!((flipped.source, flipped.opacity), ([13, 1, 10, 10], 0.5));
    assert_eq!(flipped.corners, points([[20.0, 10.0], [10.0, 10.0], [10.0, 20.0], [20.0, 20.0]]));
}

#[test]
fn scale_multiplies_everything() {
    let plain = load_tmx(CRYPT_TMX, &guess()).unwrap();
    let large = load_tmx(CRYPT_TMX, &Options { scale: Some(4.0), ..guess() }).unwrap();
    let mut random = fastrand::Rng::with_seed(3);
    for at in (0..500).map(|_| Vec2::new(random.f32() * 60.0, random.f32() * 40.0)) {
        assert_eq!(blocks_at(&plain, at.into()), blocks_at(&large, (at * 4.0).into()));
    }
    assert_eq!((large.bounds.1, large.tile), (plain.bounds.1 * 4.0, plain.tile * 4.0));
    assert_eq!(
        (large.objects[2].at, large.art[3].corners[2]),
        (plain.objects[2].at * 4.0, plain.art[3].corners[2] * 4.0)
    );
}

#[test]
fn a_layer_is_named_by_itself_its_path_or_its_group() {
    let inner = format!(r#"<group name="In">{}</group>"#, layer("B", "0,1,0"));
    let layers = format!(r#"<group name="Out">{}{inner}</group>{}"#, layer("A", "1,0,0"), layer("B", "0,0,1"));
    let text = tmx([3, 1], "", &layers);
    for (name, expected) in [("A", "#.."), ("B", ".##"), ("Out/In/B", ".#."), ("In", ".#."), ("Out", "##.")] {
        let map = load_tmx(&text, &solid(&[name])).unwrap();
        assert_eq!((picture(&map).as_str(), map.pieces.len()), (expected, 1), "{name}");
    }
    let options = Options { solid: Some(vec!["Out".into()]), ..ruled(&[("In", PIT)]) };
    assert_eq!(picture(&load_tmx(&text, &options).unwrap()), "#o.");
}

#[test]
fn offsets_add_up_and_a_hidden_layer_still_blocks() {
    let walls = edited(&layer("COLLISION", "1,0"), "<layer", r#"<layer offsetx="3" offsety="-2""#);
    let map =
        load_tmx(&tmx([2, 1], "", &format!(r#"<group offsetx="4" visible="0">{walls}</group>"#)), &guess()).unwrap();
    assert_solid(&map, &[[7.5, -1.5], [16.5, 7.5]], &[[6.5, 5.0], [10.0, 8.5]]);
    assert!(map.art.is_empty() && map.images.is_empty());
}

#[test]
fn an_infinite_map_reaches_as_far_as_its_tiles() {
    let chunks = r#"<layer name="Walls"><data encoding="csv">
        <chunk x="0" y="0" width="2" height="2">0,1,0,0</chunk><chunk x="-2" y="-2" width="2" height="2">0,0,1,1</chunk>
        </data></layer><layer name="Empty"><data encoding="csv"/></layer>"#;
    let text = edited(&tmx([30, 20], "", chunks), "<map", r#"<map infinite="1""#);
    let map = load_tmx(&text, &guess()).unwrap();
    assert_eq!(map.bounds, (Vec2::new(-20.0, -10.0), Vec2::new(20.0, 10.0)));
    assert_eq!((picture(&map).as_str(), map.art[0].corners[0]), ("##../...#", map.bounds.0));
    let json = r#"{"orientation": "orthogonal", "infinite": true, "tilewidth": 10, "tileheight": 10, "layers": [
        {"type": "tilelayer", "name": "Walls", "chunks": [{"x": -2, "y": -1, "width": 4, "height": 2, "data": [1,1,0,0,0,0,0,1]}]}]}"#;
    assert_eq!(load(&[("a.tmj", json)], &guess()).unwrap().pieces, map.pieces);
    assert_refused(load_tmx(&edited(&text, r#"x="-2""#, r#"x="-2147483648""#), &guess()), &["2147483650 × 2", "4096"]);
}

#[test]
fn properties_of_layers_and_tiles_say_what_is_blocked() {
    let tiles = format!(
        r#"<tile id="1">{}</tile><tile id="2">{}</tile><tile id="3" type="Lava"/>"#,
        property("solid", "false"),
        property("Blocks", "sight,shots")
    );
    let rock = edited(&layer("Rock", "1,2,3,0,0"), "<data", &format!("{}<data", property("solid", "true")));
    let text = tmx([5, 1], &tiles, &format!("{rock}{}", layer("Walls", "0,0,0,1,4")));
    let map = load_tmx(&text, &guess()).unwrap();
    assert_eq!((picture(&map).as_str(), blocks_at(&map, [25.0, 5.0])), ("#.o##", Blocks::SIGHT | Blocks::SHOTS));
    assert_eq!(picture(&load_tmx(&text, &solid(&[])).unwrap()), "#.o..");
    assert_eq!(picture(&load_tmx(&text, &ruled(&[("Rock", costing(2.0)), ("Lava", PIT)])).unwrap()), "22o#o");
}

#[test]
fn the_topmost_cost_counts() {
    let text = tmx([3, 1], "", &[layer("A", "1,1,1"), layer("B", "0,1,1"), layer("C", "0,0,1")].concat());
    let options =
        Options { solid: Some(vec![]), ..ruled(&[("A", costing(3.0)), ("B", costing(2.0)), ("C", costing(3.0))]) };
    assert_eq!(picture(&load_tmx(&text, &options).unwrap()), "323");
}

#[test]
fn floors_add_up_and_all_else_stops_walking() {
    let text =
        tmx([4, 1], "", &[layer("Ground", "1,1,0,0"), layer("Bridge", "0,0,1,0"), layer("Walls", "1,0,0,0")].concat());
    let slow_floor = tropism_maps::Rule { cost: 2.0, ..FLOOR };
    let map = load_tmx(&text, &ruled(&[("Ground", FLOOR), ("Bridge", slow_floor)])).unwrap();
    assert_eq!((picture(&map).as_str(), blocks_at(&map, [35.0, 5.0])), ("#.2o", Blocks::WALKING));
    assert_refused(load_tmx(&tmx([1, 1], "", &layer("G", "0")), &ruled(&[("G", FLOOR)])), &["nowhere to stand"]);
}

#[test]
fn art_follows_the_order_of_drawing() {
    let image =
        r#"<imagelayer name="Sky" offsetx="5"><image source="../sky.png" width="40" height="30"/></imagelayer>"#;
    let text = edited(
        &tmx([2, 2], "", &format!("{image}{}", layer("Walls", "1,2,4,0"))),
        "<map",
        r#"<map renderorder="left-up""#,
    );
    let map = load(&[("a/b/c.tmx", &text)], &guess()).unwrap();
    let sources: Vec<_> = map.art.iter().map(|sprite| sprite.source).collect();
    assert_eq!(sources, [[0, 0, 40, 30], [0, 10, 10, 10], [10, 0, 10, 10], [0, 0, 10, 10]]);
    assert_eq!((map.images[0].path.as_str(), map.art[0].corners[2]), ("a/sky.png", Vec2::new(45.0, 30.0)));
}

#[test]
fn a_tile_that_is_in_no_tileset_still_fills_its_cell() {
    let map = load_tmx(&tmx([2, 1], "", &layer("Walls", "77,0")), &guess()).unwrap();
    assert_eq!((picture(&map).as_str(), map.art.len()), ("#.", 0));
    assert!(map.warnings[0].contains("no tileset"));
}
