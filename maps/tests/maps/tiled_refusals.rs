use crate::support::*;
use crate::tiled_layers::packed;

#[test]
fn a_map_that_does_not_say_what_is_solid_lists_its_layers() {
    let door = r#"<objectgroup name="Things"><object type="door" width="5" height="5"/></objectgroup>"#;
    let text = tmx([1, 1], "", &[&layer("Grass", "1"), &layer("Stone", "1"), door].concat());
    for options in [guess(), ruled(&[("Grass", costing(2.0))])] {
        assert_refused(load_tmx(&text, &options), &["a.tmx", "`Grass`, `Stone`, `Things`", "solid: \"", "--solid"]);
    }
    assert_refused(load_tmx(&text, &solid(&["Stoen"])), &["`Stoen`", "did you mean `Stone`?", "`Grass`"]);
    assert_refused(load_tmx(&text, &ruled(&[("Lava", PIT)])), &["`layers` names `Lava`", "`Grass`"]);
}

#[test]
fn other_orientations_are_refused_by_name() {
    for orientation in ["isometric", "staggered", "hexagonal", "oblique"] {
        for (path, text) in [("a.tmx", CRYPT_TMX), ("a.tmj", CRYPT_TMJ)] {
            assert_refused(load(&[(path, &edited(text, "orthogonal", orientation))], &guess()), &[path, orientation]);
        }
    }
}

#[test]
fn a_fault_is_named_with_its_place() {
    let read = |old, new| load_tmx(&edited(CRYPT_TMX, old, new), &guess());
    assert_refused(read(r#"opacity="0.5""#, r#"opacity="half""#), &["line 14", "`opacity`", "`half`"]);
    assert_refused(read("</group>", "</grope>"), &["line 23", "XML is damaged"]);
    assert_refused(read("</map>", ""), &["ends inside the `map`"]);
    assert_refused(read("1,0,0,0,0,0,\n", ""), &["layer `Inside/Walls`", "18 of its 24 tiles"]);
    assert_refused(read("2147483650", "x"), &["tile 8", "`x`"]);
    assert_refused(read("zlib", "gzip"), &["layer `Mud`", "gzip data is damaged"]);
    assert_refused(read("zlib", "zstd"), &["zstd data is damaged"]);
    assert_refused(read("zlib", "lzma"), &["`lzma`"]);
    assert_refused(read("zlib\">", "zlib\">!"), &["base64 data is damaged"]);
    assert_refused(read("base64", "base32"), &["`base32`"]);
    assert_refused(read("walking, shots", "wakling"), &["object 3 (`altar`)", "did you mean `walking`"]);
    assert_refused(read(r#"name="blocks""#, r#"name="solid""#), &["`solid` must be true or false"]);
    assert_refused(read("10,0 10,5", "10;0"), &["`points`", "`10;0`"]);
    assert_refused(read(r#"x="50""#, r#"x="NaN""#), &["object 1 (`gate`)", "from the origin"]);
    assert_refused(read(r#"tileheight="10" inf"#, "inf"), &["`tileheight`"]);
}

#[test]
fn a_file_that_is_not_a_map_says_so() {
    let json = |text: &str| load(&[("a.json", text)], &guess());
    assert_refused(json(r#"{"name": "package"}"#), &["not a Tiled map"]);
    assert_refused(json(r#"{"type": "tileset"}"#), &["`tileset`"]);
    assert_refused(json(r#"{"layers": [{"properties": {"solid": true}}]}"#), &["line 1", "Tiled 1.2"]);
    assert_refused(json(&CRYPT_TMJ[..300]), &["JSON is damaged", "line 5"]);
    assert_refused(load_tmx("<html/>", &guess()), &["not a Tiled map", "`html`"]);
    assert_refused(load_tmx(" \n", &guess()), &["empty"]);
}

#[test]
fn a_map_past_a_limit_is_refused() {
    let read = |size, tiles: &str, layers: &str| load_tmx(&tmx(size, tiles, layers), &guess());
    assert_refused(read([4097, 1], "", ""), &["4097 × 1", "4096"]);
    assert_refused(read([u32::MAX, u32::MAX], "", ""), &["4096"]);
    assert_refused(read([4096, 4096], "", &layer("A", "1").repeat(17)), &["tiles in all its layers"]);
    assert_refused(read([1, 1], "", &"<group/>".repeat(10_001)), &["10000 layers"]);
    assert_refused(read([1, 1], "", &layer(&"a".repeat(257), "1")), &["256 characters"]);
    for (depth, cause) in [(40, "32 deep"), (100_000, "64 deep")] {
        assert_refused(read([1, 1], "", &["<group>".repeat(depth), "</group>".repeat(depth)].concat()), &[cause]);
    }
    assert_refused(load(&[("a.tmj", &r#"{"layers": ["#.repeat(100_000))], &guess()), &["recursion limit"]);

    for compression in ["zlib", "gzip", "zstd"] {
        let data = packed(&vec![1; 1 << 18], compression);
        let bomb =
            format!(r#"<layer name="A"><data encoding="base64" compression="{compression}">{data}</data></layer>"#);
        assert_refused(read([2, 2], "", &bomb), &["more than its 4 tiles"]);
    }
    let many = format!(
        r#"<tile id="0"><objectgroup>{}</objectgroup></tile>"#,
        r#"<object width="1" height="1"/>"#.repeat(101)
    );
    assert_refused(read([100, 100], &many, &layer("A", &"1,".repeat(10_000))), &["1000000 pieces"]);
}
