use glam::Vec2;
use tropism::level::Blocks;
use tropism_maps::{Error, Map, Options, Outline, from_rows, is_map};

use crate::support::*;

fn typed(rows: &str, options: &Options) -> Result<Map, Error> {
    from_rows(&rows.split('/').map(str::to_owned).collect::<Vec<_>>(), options)
}

#[test]
fn a_typed_grid_has_walls_rules_and_markers() {
    let options = Options { scale: Some(40.0), ..ruled(&[("~", costing(3.0)), ("P", PIT)]) };
    let map = typed("####/A ~P/#.é7/", &options).unwrap();
    assert_eq!(picture(&map), "####/..3o/#...");
    assert_eq!((map.bounds.1, map.tile), (Vec2::new(160.0, 120.0), Vec2::splat(40.0)));
    let markers: Vec<_> = map.objects.iter().map(|object| (object.name.as_str(), object.at.to_array())).collect();
    assert_eq!(markers, [("A", [20.0, 60.0]), ("é", [100.0, 100.0]), ("7", [140.0, 100.0])]);
    assert_eq!(map.objects[0].outline, Outline::Point);
    assert_eq!((map.pieces.len(), map.solid), (3, vec!["#".to_owned()]));
}

#[test]
fn solid_replaces_the_usual_characters_with_a_warning() {
    let map = typed("#X.", &solid(&["X"])).unwrap();
    assert_eq!(picture(&map), ".#.");
    assert!(map.warnings[0].contains("`#` is open"));
    assert_eq!(picture(&typed("..", &guess()).unwrap()), "..");
}

#[test]
fn a_floor_is_exactly_its_cells_and_markers_stand_on_it() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let (columns, rows) = (random.usize(1..9), random.usize(1..9));
        let mut row = |_| (0..columns).map(|_| random.choice(['.', '.', ' ', 'A']).unwrap()).collect::<String>();
        let text = format!("{}/{}", ".".repeat(columns), (0..rows).map(&mut row).collect::<Vec<_>>().join("/"));
        let map = typed(&text, &ruled(&[(".", FLOOR)])).unwrap();
        assert_eq!(picture(&map), text.replace(' ', "o").replace('A', "."));
    }
}

#[test]
fn a_faulty_grid_is_refused_with_its_place() {
    assert_refused(typed("###/##", &guess()), &["row 2 has 2 cells", "3 wide"]);
    assert_refused(typed("../.~", &guess()), &["row 2, column 2", "`~`", "`layers`"]);
    assert_refused(typed("", &guess()), &["no rows"]);
    assert_refused(typed(&"#".repeat(4097), &guess()), &["4097 × 1", "4096"]);
    assert_refused(typed("#", &ruled(&[("~", PIT)])), &["`layers` names `~`", "`#`"]);
}

#[test]
fn faulty_options_are_refused() {
    for scale in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_refused(typed("#", &Options { scale: Some(scale), ..guess() }), &["`scale`"]);
    }
    assert_refused(typed("#", &ruled(&[("#", costing(0.0))])), &["cost of `#`"]);
    assert_refused(typed("#", &Options { solid: Some(vec!["#".into()]), ..ruled(&[("#", PIT)]) }), &["two rules"]);
    assert_refused(typed("#", &Options { part: Some("A".into()), ..guess() }), &["only an LDtk project"]);
}

#[test]
fn moving_ai_swamp_is_open_and_its_water_stops_only_walking() {
    let map = load(&[("a.map", MARSH)], &guess()).unwrap();
    assert_eq!(picture(&map), "..##/#.o.");
    assert_eq!((blocks_at(&map, [2.5, 1.5]), map.pieces.len()), (Blocks::WALKING, 2));
    let map = load(&[("a.map", MARSH)], &ruled(&[("S", costing(2.0)), ("T", PIT)])).unwrap();
    assert_eq!(picture(&map), "..##/o2o.");
}

#[test]
fn a_faulty_moving_ai_map_is_refused_with_its_line() {
    let read = |old, new| load(&[("a.map", &edited(MARSH, old, new))], &guess());
    assert_refused(read("height 2", "height 3"), &["a.map", "height of 3", "2 rows"]);
    assert_refused(read("height 2", "height 1"), &["height of 1", "2 rows"]);
    assert_refused(read("height 2", "height 99999999999"), &["4096"]);
    assert_refused(read("width 4", "width four"), &["line 3", "`four`"]);
    assert_refused(read("width 4\n", ""), &["width and height"]);
    assert_refused(read("TSW.", "TSW"), &["line 6 has 3 cells"]);
    assert_refused(read("TSW.", "TSWx"), &["line 6, column 4", "`x`"]);
    assert_refused(read("type octile", "{"), &["line 1", "`type octile`"]);
}

#[test]
fn a_file_is_known_by_its_ending() {
    assert!(["a.tmx", "b/a.TMJ", "a.json", "a.ldtk", "a.map"].into_iter().all(is_map));
    assert!(!["a.tsx", "a.ldtkl", "a.ron", "map", "a.map/b"].into_iter().any(is_map));
    for (path, cause) in [("a.tsx", "tileset"), ("a.tj", "template"), ("a.ldtkl", "`part`"), ("a.png", "`.tmx`")] {
        assert_refused(load(&[(path, "")], &guess()), &[path, cause]);
    }
}

#[test]
fn the_disk_gives_more_room_to_maps_than_to_other_files() {
    use tropism_text::{Disk, Files};
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str, bytes: u64| {
        let path = folder.path().join(name);
        std::fs::write(&path, vec![b' '; 2 << 20]).unwrap();
        std::fs::File::options().write(true).open(&path).unwrap().set_len(bytes).unwrap();
        Disk.read(path.to_str().unwrap()).map(|text| text.len()).map_err(|error| error.to_string())
    };
    assert_eq!(read("a.TSX", 2 << 20), Ok(2 << 20));
    assert!(read("a.ron", 2 << 20).unwrap_err().contains("1024 KiB"));
    assert!(read("a.tmx", 257 << 20).unwrap_err().contains("256 MiB"));
}
