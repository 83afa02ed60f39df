use fastrand::Rng;
use glam::Vec2;
use tropism::{Bounds, Value, Wall};

use crate::support::{Game, assert_near, scattered};

const TRAVELLER: &str = r#"
    globals: { "goal": Vector }, steering: { "go": Travel(target: "goal") }, motion: Velocity(max_speed: 200),
    values: { "can": "reachable(goal)", "far": "travel_distance(self, goal)" },
"#;

fn wall(from: [f32; 2], to: [f32; 2]) -> Wall {
    Wall { from, to, radius: 2.0 }
}

fn gap(wall: &Wall, point: Vec2) -> f32 {
    let (from, along) = (Vec2::from(wall.from), Vec2::from(wall.to) - Vec2::from(wall.from));
    point.distance(from + along * ((point - from).dot(along) / along.length_squared()).clamp(0.0, 1.0)) - wall.radius
}

fn traveller(walls: &[Wall], goal: [f32; 2], radius: f32) -> Game {
    let mut game = Game::new(TRAVELLER);
    game.set_bounds(Some(Bounds::Box { min: [-300.0; 2], max: [300.0; 2] })).unwrap();
    game.set_walls(walls).unwrap();
    game.set_radius(1, radius).unwrap();
    game.set_global("goal", goal).unwrap();
    game
}

#[test]
fn a_doorway_lets_through_only_those_that_fit() {
    let walls = [wall([50.0, -300.0], [50.0, 100.0]), wall([50.0, 130.0], [50.0, 300.0])];
    let slim = traveller(&walls, [100.0, 0.0], 10.0);
    assert_near(slim.number("far"), 255.0, 10.0);
    assert_eq!(slim.why().destination, Some([100.0, 0.0]));
    let mut broad = traveller(&walls, [100.0, 0.0], 14.0);
    assert_eq!(broad.value("can"), Value::Bool(false));
    broad.run(90);
    assert!(
        broad.intent(1).unwrap().falls_short() && broad.at(1).distance(Vec2::new(34.0, 0.0)) < 1.0,
        "{}",
        broad.at(1)
    );
}

#[test]
fn a_place_inside_a_wall_or_outside_the_bounds_cannot_be_reached() {
    let walls = [wall([50.0, -20.0], [50.0, 20.0])];
    let can = |goal| traveller(&walls, goal, 5.0).value("can").is_true();
    assert_eq!([[51.0, 0.0], [301.0, 0.0], [53.0, 0.0]].map(can), [false, false, true]);
}

#[test]
fn a_traveller_stops_beside_a_target_that_is_in_a_wall_or_out_of_bounds() {
    for (goal, beside) in [([51.0, 0.0], [57.0, 0.0]), ([400.0, 400.0], [295.0, 295.0])] {
        let mut game = traveller(&[wall([50.0, -20.0], [50.0, 20.0])], goal, 5.0);
        game.run(200);
        assert!(game.at(1).distance(beside.into()) < 1.0, "it ends at {}", game.at(1));
    }
}

#[test]
fn among_random_walls_a_traveller_arrives_without_touching_one() {
    let (mut arrivals, mut detours) = (0, 0);
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let goal = scattered(&mut random, 560.0);
        let mut random_wall = |_| {
            let from = scattered(&mut random, 500.0);
            wall(from, (Vec2::from(from) + Vec2::from(scattered(&mut random, 300.0))).into())
        };
        let is_apart = |wall: &Wall| gap(wall, Vec2::ZERO) > 9.0 && gap(wall, goal.into()) > 9.0;
        let walls: Vec<Wall> = (0..24).map(&mut random_wall).filter(is_apart).collect();
        let mut game = traveller(&walls, goal, 8.0);
        let Some(far) = game.value("far").number() else { continue };
        for place in game.watch((far / 200.0 * 60.0 * 1.1) as usize + 40, |game| game.at(1)) {
            assert!(walls.iter().all(|wall| gap(wall, place) > 6.0), "seed {seed} touches a wall at {place}");
        }
        assert!(game.at(1).distance(goal.into()) < 1.0, "seed {seed} ends at {}, not {goal:?}", game.at(1));
        arrivals += 1;
        detours += usize::from(far > Vec2::from(goal).length() * 1.1);
    }
    assert!(arrivals >= 50 && detours >= 20, "{arrivals} arrivals, {detours} detours");
}

#[test]
fn each_bot_follows_the_route_that_the_game_gave_it() {
    let mut game =
        Game::new(r#"reads: { "route": Path }, steering: { "patrol": FollowPath(path: "self.route", reach: 5) }"#);
    game.bot(2, [0.0; 2]);
    let corners = vec![[20.0, 0.0], [100.0, 0.0], [100.0, 100.0]];
    game.set(1, "route", Value::Path(corners.clone()));
    let mut goals = game.watch(240, |game| game.intent(1).unwrap().destination().unwrap());
    goals.dedup();
    assert_eq!(goals[..4], [corners[0], corners[1], corners[2], corners[0]]);
    assert_eq!(game.at(2), Vec2::ZERO);
}
