//! Bots that keep a route from step to step.

use fastrand::Rng;
use glam::Vec2;
use tropism::level::{Blocks, Piece, Shape, Tiles};
use tropism::record::{Options, Recording};
use tropism::{Value, Wall, World};

use crate::levels::{block, level, link};
use crate::support::{Game, scattered};

const TRAVELLER: &str = r#"
    globals: { "goal": Vector }, steering: { "go": Travel(target: "goal") }, motion: Velocity(max_speed: 200),
    values: { "short": "falls_short", "left": "route_left" },
"#;

fn placed(body: &str, pieces: &[Piece], at: [f32; 2], radius: f32) -> Game {
    let mut game = Game::new(body);
    game.set_level(&level(pieces)).unwrap();
    game.set_radius(1, radius).unwrap();
    game.place(1, at);
    game
}

pub fn traveller(pieces: &[Piece], at: [f32; 2], radius: f32) -> Game {
    placed(TRAVELLER, pieces, at, radius)
}

fn route(game: &Game, id: u64) -> Vec<[f32; 2]> {
    game.intent(id).unwrap().route().collect()
}

#[track_caller]
fn assert_at(game: &Game, place: [f32; 2]) {
    assert!(game.at(1).distance(place.into()) < 1.0, "it is at {}, not {place:?}", game.at(1));
}

/// A wall down the middle, with a doorway near and another far.
fn two_doorways() -> Vec<Piece> {
    let wall = |from: f32, to: f32| block("", [0.0, from], [10.0, to]);
    let door = |name, from: f32| Piece { is_on: false, ..block(name, [0.0, from], [10.0, from + 40.0]) };
    vec![wall(-300.0, 20.0), door("near", 20.0), wall(60.0, 200.0), door("far", 200.0), wall(240.0, 300.0)]
}

#[test]
fn a_bot_turns_to_another_door_when_one_shuts_and_waits_when_both_do() {
    let mut game = traveller(&two_doorways(), [-200.0, 0.0], 10.0);
    game.set_global("goal", [100.0, 0.0]).unwrap();
    let deepest = |game: &Game| route(game, 1).iter().map(|at| at[1] as i32).max().unwrap();
    game.run(10);
    assert!(deepest(&game) < 60);
    game.switch_piece("near", true).unwrap();
    game.advance();
    assert!(deepest(&game) > 200);
    game.switch_piece("far", true).unwrap();
    game.run(120);
    assert_at(&game, [-10.0, 0.0]);
    assert_eq!(game.value("short"), Value::Bool(true));
    game.remove_pieces(&["near"]).unwrap();
    game.run(120);
    assert_at(&game, [100.0, 0.0]);
    assert!(game.value("short") == Value::Bool(false) && game.number("left") < 1.0);
}

#[test]
fn a_change_leaves_alone_the_routes_that_it_cannot_touch() {
    let mut game = traveller(&two_doorways(), [-200.0, 0.0], 10.0);
    game.set_global("goal", [100.0, 0.0]).unwrap();
    game.run(10);
    // With so small a budget, a bot that wants a plan has to wait for it, which shows.
    game.set_planning_budget(1000).unwrap();
    let mut plans_after = |name, is_on| {
        game.switch_piece(name, is_on).unwrap();
        game.why().steering.terms[0].is_planning
    };
    assert_eq!([plans_after("far", true), plans_after("far", false), plans_after("near", true)], [false, false, true]);
}

#[test]
fn every_goal_inside_overlapping_walls_is_approached() {
    let walls = [-30.0, 0.0, 30.0].map(|x| Wall { from: [x, -100.0], to: [x, 100.0], radius: 16.0 });
    for (x, y) in (-5..=5).flat_map(|x| (-3..=3).map(move |y| (x as f32 * 8.0, y as f32 * 35.0))) {
        let mut game = traveller(&[], [-200.0, 30.0], 10.0);
        game.set_walls(&walls).unwrap();
        game.set_global("goal", [x, y]).unwrap();
        game.run(200);
        let (miss, nearest_side) = (game.at(1).distance(Vec2::new(x, y)), 56.0 - x.abs());
        assert!(miss < nearest_side + 1.0 && game.intent(1).unwrap().falls_short(), "{miss} from ({x}, {y})");
    }
}

#[test]
fn a_bot_tells_the_game_of_a_link_until_it_is_across_and_takes_none_backward() {
    let pieces = [block("", [0.0, -300.0], [40.0, 300.0]), link("jump", [-5.0, 100.0], [45.0, 100.0], false)];
    let mut game = traveller(&pieces, [-100.0, 0.0], 10.0);
    game.set_global("goal", [100.0, 0.0]).unwrap();
    while game.intent(1).unwrap().crossing().is_none() {
        assert!(game.tick() < 100 && game.at(1).x < -9.0);
        game.advance();
    }
    let got_on_at = game.at(1).into();
    for _ in 0..5 {
        game.place(1, got_on_at);
        game.advance();
    }
    let (name, to) = game.intent(1).unwrap().crossing().map(|it| (it.link.to_owned(), it.to)).unwrap();
    assert!(name == "jump" && Vec2::from(to).distance(Vec2::new(50.0, 100.0)) < 0.5);
    game.place(1, to);
    assert!(game.ticks_when(90, |game| game.intent(1).unwrap().crossing().is_some()).is_empty());
    assert_at(&game, [100.0, 0.0]);
    game.set_global("goal", [-100.0, 0.0]).unwrap();
    game.run(90);
    assert_at(&game, [50.0, 0.0]);
}

#[test]
fn a_bot_walks_away_from_its_goal_to_take_a_teleporter() {
    let mut game =
        traveller(&[Piece { cost: 0.0, ..link("pad", [280.0, 0.0], [-250.0, 0.0], true) }], [-200.0, 0.0], 10.0);
    game.set_global("goal", [250.0, 0.0]).unwrap();
    game.advance();
    assert_eq!(route(&game, 1), [[-250.0, 0.0], [280.0, 0.0], [250.0, 0.0]]);
}

#[test]
fn a_field_that_is_weighed_into_a_route_keeps_it_from_the_guards() {
    let nearest = |cost: &str| {
        let body = format!(
            r#"senses: {{ "guards": All(tag: "guard") }}, motion: Velocity(max_speed: 200),
               fields: {{ "danger": {{ "near": Around(target: "guards", curve: [(0, 20), (100, 0)]) }} }},
               steering: {{ "go": Travel(target: (250, 0){cost}) }}"#
        );
        let mut game = placed(&body, &[block("", [-20.0, 60.0], [20.0, 300.0])], [-250.0, 0.0], 10.0);
        game.thing(2, "guard", [0.0, -5.0]);
        let gaps = game.watch(260, |game| game.at(1).distance(game.at(2)) as u32);
        assert_at(&game, [250.0, 0.0]);
        gaps.into_iter().min().unwrap()
    };
    let (bold, wary) = (nearest(""), nearest(r#", cost: "danger""#));
    assert!(bold < 10 && wary > 90, "{bold}, {wary}");
}

const PATROL: &str = r#"reads: { "route": Path }, motion: Velocity(max_speed: 200),
    steering: { "patrol": FollowPath(path: "self.route", repeat: false) }"#;

fn visited(game: &mut Game, path: &[[f32; 2]], within: f32) -> usize {
    game.set(1, "route", Value::Path(path.to_vec()));
    let trail = game.watch(400, |game| game.at(1));
    path.iter().filter(|&&point| trail.iter().any(|at| at.distance(point.into()) < within)).count()
}

#[test]
fn a_new_path_is_followed_from_its_start() {
    let mut game = placed(PATROL, &[], [0.0; 2], 10.0);
    assert_eq!(visited(&mut game, &[[0.0; 2], [50.0, 0.0], [100.0, 0.0]], 21.0), 3);
    assert_eq!(
        visited(&mut game, &[[100.0, 50.0], [200.0, 100.0], [100.0, 200.0], [0.0, 200.0], [-99.0, 200.0]], 21.0),
        5
    );
}

#[test]
fn a_patrol_carries_on_past_a_point_in_the_rock() {
    let mut game = placed(PATROL, &[block("", [50.0, 50.0], [200.0, 200.0])], [0.0; 2], 10.0);
    assert_eq!(visited(&mut game, &[[0.0; 2], [120.0, 90.0], [250.0, 0.0]], 72.0), 3);
    assert!(game.at(1).distance(Vec2::new(250.0, 0.0)) < 6.0);
}

#[test]
fn avoiding_walls_does_not_keep_a_traveller_out_of_a_corridor() {
    let body = r#"steering: { "walls": AvoidWalls(weight: 2), "go": Travel(target: (200, 100)) }"#;
    let pieces = [block("", [0.0, -300.0], [150.0, -16.0]), block("", [0.0, 16.0], [150.0, 300.0])];
    let mut game = placed(body, &pieces, [-100.0, -90.0], 11.0);
    assert!(game.ticks_when(500, |game| game.ground().is_solid(game.at(1).into(), Blocks::ALL)).is_empty());
    assert_at(&game, [200.0, 100.0]);
}

/// Many chasers among pillars, on a budget so small that a search is nearly always under way.
fn busy_game() -> Game {
    let mut random = Rng::with_seed(3);
    let filled = (0..900).map(|tile| tile % 2 == 1 && tile / 30 % 2 == 1 && random.u8(..4) > 0).collect();
    let shape = Shape::Tiles(Tiles { origin: [-300.0; 2], size: [20.0; 2], columns: 30, filled });
    let mut game = traveller(&[two_doorways(), vec![Piece { shape, ..Piece::default() }]].concat(), [-290.0; 2], 4.0);
    for id in 2..60 {
        game.bot(id, scattered(&mut random, 560.0));
        game.set_radius(id, if id % 7 == 0 { 6.0 } else { 4.0 }).unwrap();
    }
    game.set_planning_budget(4000).unwrap();
    game
}

fn play(game: &mut Game) -> u64 {
    let tick = game.tick();
    game.set_global("goal", [200.0 - tick.min(200) as f32 * 0.7, 150.0]).unwrap();
    game.switch_piece("near", tick % 40 > 20 && tick < 200).unwrap();
    if tick.is_multiple_of(25) {
        game.set_pieces(&[block("crate", [-90.0, tick as f32 % 100.0], [-60.0, 130.0])]).unwrap();
    }
    game.advance();
    game.intent_hash()
}

#[test]
fn on_a_small_budget_bots_wait_their_turn_and_all_arrive() {
    let mut game = busy_game();
    let planned = |game: &Game| (1..60).filter(|&id| !route(game, id).is_empty()).count();
    play(&mut game);
    assert!(planned(&game) < 15);
    (0..700).for_each(|_| _ = play(&mut game));
    assert_eq!((1..60).filter(|&id| game.at(id).distance(Vec2::new(60.0, 150.0)) > 1.0).count(), 0);
}

#[test]
fn routes_and_searches_under_way_survive_a_snapshot_and_a_recording() {
    let mut game = busy_game();
    game.start_recording(Options { keyframe_every: 17, ..Options::default() });
    let (snapshots, hashes): (Vec<_>, Vec<_>) = (0..200).map(|_| (game.snapshot(), play(&mut game))).unzip();
    for tick in (0..160).step_by(7) {
        let mut restored = Game { world: World::from_snapshot(&snapshots[tick]).unwrap(), ..game.clone() };
        assert!(restored.snapshot() == snapshots[tick]);
        assert_eq!(
            (0..40).map(|_| play(&mut restored)).collect::<Vec<_>>(),
            hashes[tick..tick + 40],
            "from tick {tick}"
        );
    }
    let verdict = Recording::read(&game.recording()).unwrap().verify().unwrap();
    assert_eq!((verdict.ticks, verdict.differing), (200, vec![]));
}
