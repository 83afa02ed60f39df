//! Writes small maps, and asks what is at a point of the result.

use std::collections::BTreeMap;

use glam::Vec2;
use tropism::level::{Blocks, Piece, Shape};
use tropism_maps::{Error, Map, Options, Rule};

pub const CRYPT_TMX: &str = include_str!("../fixtures/crypt.tmx");
pub const CRYPT_TMJ: &str = include_str!("../fixtures/crypt.tmj");
pub const KEEP: &str = include_str!("../fixtures/keep.ldtk");
pub const MARSH: &str = include_str!("../fixtures/marsh.map");

pub const FLOOR: Rule = Rule { blocks: Blocks::NOTHING, cost: 1.0, is_floor: true };
pub const PIT: Rule = Rule { blocks: Blocks::WALKING, cost: 1.0, is_floor: false };

pub fn costing(cost: f32) -> Rule {
    Rule { blocks: Blocks::NOTHING, cost, is_floor: false }
}

pub fn guess() -> Options {
    Options::default()
}

pub fn solid(names: &[&str]) -> Options {
    Options { solid: Some(names.iter().map(|&name| name.to_owned()).collect()), ..guess() }
}

pub fn ruled(rules: &[(&str, Rule)]) -> Options {
    Options { layers: rules.iter().map(|&(name, rule)| (name.to_owned(), rule)).collect(), ..guess() }
}

/// The first file is the map.
pub fn load(files: &[(&str, &str)], options: &Options) -> Result<Map, Error> {
    let texts: BTreeMap<String, String> = files.iter().map(|&(path, text)| (path.into(), text.into())).collect();
    tropism_maps::read(&texts, files[0].0, options)
}

pub fn load_tmx(text: &str, options: &Options) -> Result<Map, Error> {
    load(&[("a.tmx", text)], options)
}

/// A map of 10-pixel tiles, whose one tileset has nine tiles and holds `tiles`.
pub fn tmx([columns, rows]: [u32; 2], tiles: &str, layers: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="{columns}" height="{rows}" tilewidth="10" tileheight="10">
        <tileset firstgid="1" name="set" tilewidth="10" tileheight="10" tilecount="9" columns="3">
        <image source="set.png"/>{tiles}</tileset>{layers}</map>"#
    )
}

pub fn layer(name: &str, csv: &str) -> String {
    format!(r#"<layer name="{name}"><data encoding="csv">{csv}</data></layer>"#)
}

pub fn property(name: &str, value: &str) -> String {
    format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#)
}

#[track_caller]
pub fn edited(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "{old}");
    text.replace(old, new)
}

#[track_caller]
pub fn assert_refused(result: Result<Map, Error>, phrases: &[&str]) {
    let message = result.map(|_| ()).expect_err("it should be refused").to_string();
    assert!(phrases.iter().all(|phrase| message.contains(phrase)), "{message}");
}

#[track_caller]
pub fn assert_same(a: &Map, b: &Map) {
    assert_eq!((a.bounds, a.tile, &a.pieces, &a.objects), (b.bounds, b.tile, &b.pieces, &b.objects));
    assert_eq!((&a.art, &a.images, &a.solid, &a.warnings), (&b.art, &b.images, &b.solid, &b.warnings));
}

#[track_caller]
pub fn assert_solid(map: &Map, inside: &[[f32; 2]], outside: &[[f32; 2]]) {
    inside.iter().for_each(|&at| assert_eq!(blocks_at(map, at), Blocks::ALL, "at {at:?}"));
    outside.iter().for_each(|&at| assert_eq!(blocks_at(map, at), Blocks::NOTHING, "at {at:?}"));
}

pub fn named<'a>(map: &'a Map, name: &str) -> &'a Piece {
    map.pieces.iter().find(|piece| piece.name == name).expect(name)
}

pub fn points<const N: usize>(points: [[f32; 2]; N]) -> [Vec2; N] {
    points.map(Vec2::from)
}

pub fn blocks_at(map: &Map, at: [f32; 2]) -> Blocks {
    let (floors, others): (Vec<_>, Vec<_>) = map.pieces.iter().partition(|it| matches!(it.shape, Shape::Floor(_)));
    let is_on_floor = floors.is_empty() || floors.iter().any(|floor| covers(floor, at));
    let beyond = if is_on_floor { Blocks::NOTHING } else { floors[0].blocks };
    others.iter().filter(|piece| covers(piece, at)).fold(beyond, |all, piece| all | piece.blocks)
}

pub fn cost_at(map: &Map, at: [f32; 2]) -> f32 {
    map.pieces.iter().rfind(|piece| piece.cost != 1.0 && covers(piece, at)).map_or(1.0, |piece| piece.cost)
}

/// The middle of each tile, with `/` between rows: `#` blocks all, `o` blocks less, and a digit is a cost.
pub fn picture(map: &Map) -> String {
    let count = ((map.bounds.1 - map.bounds.0) / map.tile).round().as_uvec2();
    let symbol = |column: u32, row: u32| {
        let at = (map.bounds.0 + (Vec2::new(column as f32, row as f32) + 0.5) * map.tile).into();
        match (blocks_at(map, at), cost_at(map, at)) {
            (Blocks::ALL, _) => '#',
            (Blocks::NOTHING, 1.0) => '.',
            (Blocks::NOTHING, cost) => char::from_digit(cost as u32, 10).unwrap(),
            _ => 'o',
        }
    };
    let rows: Vec<String> = (0..count.y).map(|row| (0..count.x).map(|column| symbol(column, row)).collect()).collect();
    rows.join("/")
}

fn covers(piece: &Piece, at: [f32; 2]) -> bool {
    let at = Vec2::from(at);
    let is_inside = match &piece.shape {
        Shape::Tiles(tiles) => {
            let cell = ((at - Vec2::from(tiles.origin)) / Vec2::from(tiles.size)).floor();
            let is_within = cell.x >= 0.0 && cell.y >= 0.0 && cell.x < tiles.columns as f32;
            is_within && tiles.filled.get(cell.y as usize * tiles.columns as usize + cell.x as usize) == Some(&true)
        }
        Shape::Polygon(rings) | Shape::Floor(rings) => {
            let edges = rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
            let crosses = |(a, b): &(&[f32; 2], &[f32; 2])| {
                (a[1] > at.y) != (b[1] > at.y) && at.x < a[0] + (at.y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
            };
            edges.filter(crosses).count() % 2 == 1
        }
        Shape::Wall(wall) => {
            let (from, along) = (Vec2::from(wall.from), Vec2::from(wall.to) - Vec2::from(wall.from));
            let part = ((at - from).dot(along) / (along.length_squared() + 1e-9)).clamp(0.0, 1.0);
            at.distance(from + along * part) <= wall.radius + 1e-3
        }
        _ => false,
    };
    piece.is_on && is_inside
}
