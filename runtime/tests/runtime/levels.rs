//! What pieces are, and what each kind blocks.

use tropism::level::{Blocks, Hindrance, Level, Piece, Shape, Tiles};
use tropism::{Bounds, Value, Wall, World};

use crate::support::{Game, assert_near};

pub fn ring([x, y]: [f32; 2], [right, bottom]: [f32; 2]) -> Vec<[f32; 2]> {
    vec![[x, y], [right, y], [right, bottom], [x, bottom]]
}

pub fn block(name: &str, min: [f32; 2], max: [f32; 2]) -> Piece {
    Piece { name: name.to_owned(), shape: Shape::Polygon(vec![ring(min, max)]), ..Piece::default() }
}

pub fn link(name: &str, from: [f32; 2], to: [f32; 2], both_ways: bool) -> Piece {
    Piece { name: name.to_owned(), shape: Shape::Link { from, to, both_ways }, ..Piece::default() }
}

pub fn level(pieces: &[Piece]) -> Level {
    Level {
        bounds: Some(Bounds::Box { min: [-300.0; 2], max: [300.0; 2] }),
        pieces: pieces.to_vec(),
        ..Level::default()
    }
}

fn world(pieces: &[Piece]) -> World {
    let mut world = World::new(0);
    world.set_level(&level(pieces)).unwrap();
    world
}

#[test]
fn a_piece_blocks_only_what_it_says() {
    let lines = r#"values: { "sight": "line_of_sight(self, (99, 0))", "shot": "line_of_fire(self, (99, 0))",
        "walk": "can_walk(self, (99, 0))", "way": "reachable((99, 0))", "wall": "exists(wall_distance(self, (1, 0), 99))" }"#;
    for (blocks, open) in [
        (Blocks::WALKING, [true, true, false, false, true]),
        (Blocks::SIGHT, [false, true, true, true, false]),
        (Blocks::WALKING | Blocks::SHOTS, [true, false, false, false, true]),
    ] {
        let mut game = Game::new(lines);
        game.set_level(&level(&[Piece { blocks, ..block("", [40.0, -300.0], [60.0, 300.0]) }])).unwrap();
        assert_eq!(
            ["sight", "shot", "walk", "way", "wall"].map(|name| game.value(name)),
            open.map(Value::Bool),
            "{blocks:?}"
        );
    }
}

#[test]
fn a_hole_in_a_polygon_is_open_ground_that_is_shut_off() {
    let shape = Shape::Polygon(vec![ring([-100.0; 2], [100.0; 2]), ring([-50.0; 2], [50.0; 2])]);
    let world = world(&[Piece { shape, ..Piece::default() }]);
    let ground = world.ground();
    assert_eq!([0.0, 70.0, 120.0].map(|x| ground.is_solid([x, 0.0], Blocks::ALL)), [false, true, false]);
    assert_eq!(ground.hindrance([200.0, 0.0], [0.0; 2], 5.0), Some(Hindrance::Apart));
    assert_eq!(ground.open_place([60.0, 0.0], 5.0), [45.0, 0.0]);
}

#[test]
fn floors_join_into_one_area_with_nowhere_to_stand_beyond_it() {
    let floor =
        |min, max| Piece { shape: Shape::Floor(vec![ring(min, max)]), blocks: Blocks::WALKING, ..Piece::default() };
    // One pair shares part of a side, and the other overlaps.
    let world = world(&[
        floor([0.0; 2], [100.0, 20.0]),
        floor([80.0, 20.0], [100.0, 100.0]),
        floor([0.0, 90.0], [95.0, 110.0]),
    ]);
    let ground = world.ground();
    assert_near(ground.route([5.0, 10.0], [5.0, 100.0], 2.0).unwrap().length, 228.0, 4.0);
    assert!(
        ground.is_solid([40.0, 50.0], Blocks::WALKING)
            && ground.is_clear([5.0, 10.0], [5.0, 100.0], 0.0, Blocks::SIGHT)
    );
}

#[test]
fn a_route_goes_round_dear_ground_only_if_that_is_cheaper() {
    let furthest_aside = |cost: f32| {
        let world = world(&[Piece { blocks: Blocks::NOTHING, cost, ..block("", [-50.0, -100.0], [50.0, 100.0]) }]);
        let route = world.ground().route([-150.0, 0.0], [150.0, 0.0], 5.0).unwrap();
        route.points.iter().map(|at| at[1].abs() as u32).max().unwrap()
    };
    assert_eq!(furthest_aside(1.5), 0);
    assert!((100..104).contains(&furthest_aside(3.0)));
}

#[test]
fn a_route_goes_out_of_its_way_for_a_road() {
    let world = world(&[Piece { blocks: Blocks::NOTHING, cost: 0.2, ..block("", [-280.0, 60.0], [280.0, 80.0]) }]);
    let route = world.ground().route([-250.0, 0.0], [250.0, 0.0], 5.0).unwrap();
    assert!(route.points.iter().filter(|at| at[1] > 60.0).count() >= 2 && route.length < 640.0, "{route:?}");
}

#[test]
fn a_place_that_cannot_be_reached_says_why() {
    let walls = [block("", [0.0, -300.0], [10.0, -10.0]), block("", [0.0, 10.0], [10.0, 300.0])];
    let why =
        |more: &[Piece], to, radius| world(&[&walls[..], more].concat()).ground().hindrance([-100.0, 50.0], to, radius);
    let (beyond, door) = ([100.0, 50.0], block("door", [0.0, -10.0], [10.0, 10.0]));
    assert_eq!(why(&[], beyond, 9.0), None);
    assert_eq!(why(&[], [400.0, 0.0], 9.0), Some(Hindrance::OutOfBounds));
    assert_eq!(why(&[], [5.0, 99.0], 9.0), Some(Hindrance::Solid));
    assert_eq!(why(&[door], beyond, 9.0), Some(Hindrance::Shut("door".to_owned())));
    let ladder = Piece { is_on: false, ..link("ladder", [-50.0, 99.0], [50.0, 99.0], false) };
    assert_eq!(why(&[ladder], beyond, 11.0), Some(Hindrance::LinkOff("ladder".to_owned())));
    assert!(matches!(why(&[], beyond, 11.0), Some(Hindrance::TooNarrow([x, y])) if x.abs() < 10.0 && y.abs() < 2.0));
}

#[test]
fn a_level_file_reads_back_whole_and_a_damaged_one_is_refused() {
    let tiles = Tiles { origin: [1.0, 2.0], size: [3.0, 4.0], columns: 2, filled: vec![true, false, false, true] };
    let level =
        level(&[Piece { shape: Shape::Tiles(tiles), ..Piece::default() }, link("up", [0.0; 2], [9.0; 2], true)]);
    let bytes = level.to_bytes();
    assert_eq!(Level::read(&bytes), Ok(level));
    for length in 0..bytes.len() {
        assert!(Level::read(&bytes[..length]).unwrap_err().to_string().starts_with("the level cannot be read: it is"));
    }
}

#[test]
fn a_mistaken_piece_is_refused_by_name_and_changes_nothing() {
    let door = block("door", [0.0; 2], [9.0; 2]);
    let mut world = world(std::slice::from_ref(&door));
    let before = world.snapshot();
    let wall = Shape::Wall(Wall { from: [0.0; 2], to: [f32::NAN; 2], radius: 1.0 });
    for (pieces, cause) in [
        (vec![door.clone(), door.clone()], "two pieces are called `door`"),
        (vec![Piece { cost: -1.0, ..door.clone() }], "the piece `door` must cost more than 0"),
        (vec![Piece { shape: wall, ..door.clone() }], "must be finite"),
        (vec![Piece { shape: Shape::Polygon(vec![vec![[0.0; 2]]]), ..door.clone() }], "needs 3 points"),
        (vec![link("", [0.0; 2], [1.0; 2], true)], "needs a name"),
    ] {
        for result in [world.set_level(&level(&pieces)), world.set_pieces(&pieces)] {
            let message = result.unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
    assert!(world.switch_piece("dor", false).unwrap_err().to_string().contains("`door`"));
    assert!(world.remove_pieces(&["door", "gate"]).is_err());
    assert_eq!(world.snapshot(), before);
}
