#![expect(clippy::disallowed_methods, reason = "the sign of a zero is of no account in a measurement")]

use glam::Vec2;
use tropism::Value;

use crate::street::{Street, doorway};
use crate::support::{Game, assert_near};

const CAR: &str = "max_speed: 20, acceleration: 6, braking: 12, turning_radius: 4, grip: 10";

/// It starts at the origin, and faces along +x.
fn vehicle(term: &str, more: &str, blocks: &[[[f32; 2]; 2]]) -> Street {
    let body = format!(r#"steering: {{ "go": {term} }}, motion: Drive({CAR}, {more})"#);
    let mut street =
        Street::new(&body.replace("ROUTE", "path((0, 0), (100, 0), (100, 60), (50, 20), (0, 60))"), blocks);
    street.add(Vec2::ZERO, Vec2::ZERO);
    street
}

fn nose(game: &Game) -> Vec2 {
    game.entity(0).unwrap().facing.into()
}

/// Holds each step to what a car can do.
fn drive(street: &mut Street, seconds: f32, mut is_over: impl FnMut(&Street) -> bool) -> f32 {
    let (mut facing, mut speed) = (nose(street), street.velocity(0).dot(nose(street)));
    street.until(seconds, |street| {
        let (turn, now) = (facing.angle_to(nose(street)) / street.dt, street.velocity(0).dot(nose(street)));
        let noise = 1e-3 / street.dt;
        assert!(
            turn.abs() <= speed.abs() / 4.0 + noise && (turn * speed).abs() <= 10.0 + 20.0 * noise,
            "{turn} at {speed}"
        );
        assert!((now - speed).abs() / street.dt <= 12.1 && street.velocity(0).perp_dot(nose(street)).abs() < 0.01);
        (facing, speed) = (nose(street), now);
        is_over(street)
    })
}

#[test]
fn it_reaches_any_point_however_near_with_or_without_reverse() {
    let goals = [[60.0, 0.0], [0.0, 3.0], [-2.0, 0.0], [-30.0, 0.0], [1.0, -5.0], [-3.0, 3.0], [30.0, 40.0]];
    for (goal, rate) in goals.into_iter().flat_map(|goal| [(goal, 20.0), (goal, 60.0), (goal, 240.0)]) {
        for more in ["", "reverse_speed: 0", "min_speed: 3"] {
            let mut street = vehicle(r#"Arrive(target: "self.goal", stop_within: 0.3)"#, more, &[]);
            street.dt = 1.0 / rate;
            street.send(0, goal);
            let seconds = drive(&mut street, 25.0, |street| street.at(0).distance(goal.into()) < 0.7);
            assert!(seconds.is_finite(), "to {goal:?} at {rate} Hz with {more:?}: {}", street.at(0));
            street.wait(15.0);
            let speed = street.velocity(0).length();
            assert!(
                if more.starts_with("min") {
                    speed > 2.9
                } else {
                    speed == 0.0 && street.at(0).distance(goal.into()) < 0.7
                },
                "{goal:?} {rate} {more}: {speed}"
            );
        }
    }
}

#[test]
fn it_turns_round_in_a_street_narrower_than_its_circle_and_finds_a_door() {
    let sides = [[[-50.0, -4.0], [50.0, -2.5]], [[-50.0, 2.5], [50.0, 4.0]]];
    let door = doorway(3.0).map(|block| block.map(|[x, y]| [x + 10.0, y + 12.0]));
    for (blocks, goal) in [(sides, [-30.0, 0.0]), (door, [20.0, 0.0])] {
        let mut street = vehicle(r#"Travel(target: "self.goal", clearance: 1)"#, "", &blocks);
        street.send(0, goal);
        let seconds = drive(&mut street, 30.0, |street| street.at(0).distance(goal.into()) < 1.0);
        assert!(seconds.is_finite() && street.in_wall < 0.15, "{goal:?}: at {}, {}", street.at(0), street.in_wall);
    }
}

#[test]
fn on_a_path_it_brakes_for_bends_and_keeps_near_the_line() {
    let corners = [[0.0, 0.0], [100.0, 0.0], [100.0, 60.0], [50.0, 20.0], [0.0, 60.0]].map(Vec2::from);
    let off = |at: Vec2| {
        let gap = |leg: usize| {
            let (from, along) = (corners[leg], corners[(leg + 1) % 5] - corners[leg]);
            at.distance(from + along * ((at - from).dot(along) / along.length_squared()).clamp(0.0, 1.0))
        };
        (0..5).map(gap).fold(f32::MAX, f32::min)
    };
    let mut street = vehicle(r#"FollowPath(path: "ROUTE")"#, "", &[]);
    let (mut passed, mut fastest, mut furthest) = (0, 0.0_f32, 0.0_f32);
    let seconds = drive(&mut street, 90.0, |street| {
        let (at, speed) = (street.at(0), street.velocity(0).length());
        (fastest, furthest) = (fastest.max(speed), furthest.max(off(at)));
        if at.distance(corners[(passed + 1) % 5]) < 6.0 {
            assert!(speed < 12.0, "{speed} at {at}");
            passed += 1;
        }
        passed == 10
    });
    assert!(
        seconds < 65.0 && fastest > 19.0 && furthest < 5.0,
        "{passed} in {seconds} s, up to {fastest}, and off by {furthest}"
    );

    let mut street = vehicle(r#"FollowPath(path: "ROUTE", repeat: false, side: 3)"#, "", &[]);
    street.wait(4.0);
    assert_near(street.at(0).y, 3.0, 0.2);
    street.wait(40.0);
    assert!(street.is_still() && street.at(0).distance(corners[4]) < 4.0, "{}", street.at(0));
}

#[test]
fn a_path_can_be_started_from_its_first_point() {
    for (motion, from_start) in ["Velocity()", "Drive()"].into_iter().flat_map(|it| [(it, true), (it, false)]) {
        let term =
            format!(r#"FollowPath(path: "path((-20, 5), (0, 5), (20, 5))", repeat: false, from_start: {from_start})"#);
        let mut street = Street::new(&format!(r#"steering: {{ "go": {term} }}, motion: {motion}"#), &[]);
        street.add(Vec2::ZERO, Vec2::ZERO);
        let mut least = 0.0_f32;
        let seconds = street.until(40.0, |street| {
            least = least.min(street.at(0).x);
            street.at(0).x > 19.0
        });
        assert!(seconds.is_finite() && (least < -17.0) == from_start, "{motion}: {least}");
    }
}

#[test]
fn its_pedals_drive_a_car_with_other_physics() {
    let mut street = vehicle(r#"FollowPath(path: "ROUTE")"#, "", &[]);
    let (mut at, mut angle, mut speed, mut wheel, dt) = (Vec2::ZERO, 0.0_f32, 0.0_f32, 0.0, street.dt);
    let mut waiting = vec![[100.0, 0.0], [100.0, 60.0], [50.0, 20.0], [0.0, 60.0]];
    for _ in 0..1200 {
        street.world.step(dt).unwrap();
        let [throttle, steering] = street.intent(0).unwrap().pedals().unwrap();
        assert!(throttle.abs() <= 1.0 && steering.abs() <= 1.0);
        // A stronger engine, drag, and a wheel that lags.
        wheel += (steering - wheel) * dt / 0.1;
        speed += (throttle * if throttle * speed < 0.0 { 14.0 } else { 9.0 } - 0.1 * speed) * dt;
        angle += wheel * speed / 3.5 * dt;
        at += Vec2::from_angle(angle) * speed * dt;
        street.set_motion(0, at.into(), (Vec2::from_angle(angle) * speed).into()).unwrap();
        street.set_facing(0, Vec2::from_angle(angle).into()).unwrap();
        waiting.retain(|&corner| at.distance(corner.into()) > 6.0);
    }
    assert!(waiting.is_empty(), "{waiting:?}");
    assert_eq!(Game::new("").intent(1).unwrap().pedals(), None);
}

#[test]
fn a_shot_at_the_intercept_meets_its_target() {
    let mut game = Game::new(
        r#"params: { "v": 1 }, senses: { "foe": Nearest(tag: "foe") }, values: { "aim": "intercept(foe, v)" }"#,
    );
    game.thing(2, "foe", [0.0; 2]);
    let at = Vec2::new(100.0, 20.0);
    for (velocity, speed, can) in [
        ([0.0, 50.0], 200.0, true),
        ([-50.0, 0.0], 50.0, true),
        ([-90.0, 0.0], 30.0, true),
        ([60.0, 0.0], 50.0, false),
        ([0.0, 90.0], 30.0, false),
    ] {
        game.set_motion(2, at.into(), velocity).unwrap();
        game.set_bot_param(1, "v", speed).unwrap();
        match game.value("aim") {
            Value::Vector(aim) => {
                let there = at + Vec2::from(velocity) * Vec2::from(aim).length() / speed;
                assert!(can && there.distance(aim.into()) < 0.01);
            }
            _ => assert!(!can),
        }
    }
}

#[test]
fn with_nothing_in_its_way_avoidance_does_not_change_how_it_drives() {
    let [plain, careful] = ["", r#"avoidance: (of: "others")"#].map(|avoidance| {
        let mut street = Street::new(
            &format!(r#"steering: {{ "go": Seek(target: "self.goal") }}, motion: Drive({CAR}), {avoidance}"#),
            &[],
        );
        street.add(Vec2::ZERO, [-300.0, 1.0]);
        street.wait(10.0);
        street.at(0)
    });
    assert!(plain.x < -80.0 && plain.distance(careful) < 0.1, "{plain}, {careful}");
}

#[test]
fn one_that_cannot_slow_laps_a_path_without_circling() {
    for least in [5.0, 10.0, 15.0] {
        let term = r#"FollowPath(path: "path((0, 0), (200, 0), (200, 120), (0, 120), (0, 0))", from_start: true)"#;
        let mut street = vehicle(term, &format!("min_speed: {least}"), &[]);
        let (mut facing, mut turned) = (nose(&street), 0.0);
        let seconds = drive(&mut street, 60.0, |street| {
            (facing, turned) = (nose(street), turned + facing.angle_to(nose(street)));
            street.at(0).x < 50.0 && street.at(0).y > 80.0
        });
        assert!(seconds < 35.0 && turned.abs() < 4.5, "at {least}: {seconds} s, turning by {turned}");
    }
}
