//! A map in any format. The text after a NUL is every tileset, template or level that it refers to.
#![no_main]

use std::io;

use tropism::Files;
use tropism::level::{Blocks, Shape};
use tropism_fuzz::loaded;
use tropism_maps::{Map, Options, Rule};

struct Pair<'a> {
    path: &'a str,
    map: &'a str,
    other: &'a str,
}

impl Files for Pair<'_> {
    fn read(&self, path: &str) -> io::Result<String> {
        Ok(if path == self.path { self.map } else { self.other }.to_owned())
    }
}

fn check(map: &Map) {
    assert!(map.bounds.0.cmple(map.bounds.1).all() && map.bounds.1.is_finite());
    assert!(map.objects.iter().all(|object| object.at.is_finite()));
    assert!(map.art.iter().all(|sprite| (sprite.image as usize) < map.images.len()));
    for piece in &map.pieces {
        assert!(piece.cost > 0.0 && (piece.is_on || !piece.name.is_empty()));
        match &piece.shape {
            Shape::Tiles(tiles) => assert_eq!(tiles.filled.len() % tiles.columns as usize, 0),
            Shape::Polygon(rings) | Shape::Floor(rings) => {
                assert!(rings[0].len() >= 3 && rings[0].as_flattened().iter().all(|number| number.is_finite()));
            }
            _ => {}
        }
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (map, other) = text.split_once('\0').unwrap_or((text, ""));
    let floor = Rule { blocks: Blocks::NOTHING, cost: 2.0, is_floor: true };
    let name = if map.starts_with('<') {
        "Mud"
    } else if map.starts_with('{') {
        "water"
    } else {
        "."
    };
    let ruled = Options { solid: Some(Vec::new()), layers: vec![(name.to_owned(), floor)], ..Options::default() };
    let path = if map.starts_with(['<', '{']) { "map.json" } else { "map.map" };
    let rows: Vec<String> = map.lines().map(str::to_owned).collect();
    for options in [Options::default(), ruled] {
        loaded(tropism_maps::read(&Pair { path, map, other }, path, &options)).inspect(check);
        loaded(tropism_maps::from_rows(&rows, &options)).inspect(check);
    }
});
