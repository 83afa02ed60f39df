#![expect(clippy::disallowed_methods, reason = "the sign of a zero is of no account in a measurement")]

use glam::Vec2;
use tropism::{Spawn, World};

use crate::street::{RADIUS, Street, doorway, ranks};
use crate::support::{assert_near, scattered};

const SPACING: f32 = 1.4;
const SHAPES: [&str; 6] =
    ["Line", "Column", "Column(abreast: 3)", "Wedge", "Ring", "[(0, 0), (0, 2), (-2, 0), (-2, 2), (-4, 1)]"];

fn band(shape: &str, avoids: bool, blocks: &[[[f32; 2]; 2]]) -> Street {
    let avoidance = if avoids { r#"avoidance: (of: "others"),"# } else { "" };
    let body = format!(
        r#"steering: {{ "march": Formation(target: "self.goal", shape: {shape}) }}, {avoidance}
           motion: Velocity(max_speed: "self.top", acceleration: 6), actions: {{ "done": (when: "has_settled") }}"#
    );
    Street::new(&body, blocks)
}

fn is_done(street: &Street) -> bool {
    street.intents().all(|intent| intent.actions().count() == 1)
}

/// The distances between all pairs, in order, which are the same however the shape is turned and filled.
fn outline(places: &[Vec2]) -> Vec<f32> {
    let mut distances =
        Vec::from_iter(places.iter().enumerate().flat_map(|(index, a)| places[..index].iter().map(|b| a.distance(*b))));
    distances.sort_by(f32::total_cmp);
    distances
}

fn distortion(places: &[Vec2], ideal: &[Vec2]) -> f32 {
    outline(places).into_iter().zip(outline(ideal)).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

fn ideal(shape: &str, count: usize) -> Vec<Vec2> {
    let place = |index: usize| {
        let (at, hand) = (index as f32, if index.is_multiple_of(2) { -1.0 } else { 1.0 });
        match shape {
            "Line" | "Column" => Vec2::X * at * SPACING,
            "Column(abreast: 3)" => Vec2::new((index / 3) as f32, (index % 3) as f32) * SPACING,
            "Wedge" => Vec2::new(-1.0, hand).normalize() * index.div_ceil(2) as f32 * SPACING,
            "Ring" => {
                let step = std::f32::consts::TAU / count as f32;
                Vec2::from_angle(at * step) * SPACING / Vec2::from_angle(step).distance(Vec2::X)
            }
            _ if index < 5 => Vec2::from([[0.0, 0.0], [0.0, 2.0], [-2.0, 0.0], [-2.0, 2.0], [-4.0, 1.0]][index]),
            _ => Vec2::new(-4.0 - (at - 4.0) * SPACING, 1.0),
        }
    };
    (0..count).map(place).collect()
}

#[track_caller]
fn assert_formed(street: &Street, shape: &str, within: f32) {
    let places = street.places();
    let distortion = distortion(&places, &ideal(shape, places.len()));
    assert!(distortion < within, "{shape} is out by {distortion}: {places:?}");
}

#[test]
fn each_shape_files_through_a_door_forms_up_again_and_comes_to_rest() {
    for shape in SHAPES {
        let mut street = band(shape, true, &doorway(1.3));
        ranks(7, 3, -25.0, -1.5).for_each(|at| _ = street.add(at + Vec2::Y * 4.0, [25.0, 3.0]));
        street.wait(12.0);
        assert_formed(&street, shape, 0.4);
        let seconds = 12.0 + street.until(90.0, is_done);
        assert_formed(&street, shape, 0.1);
        street.wait(1.0);
        let middle = street.places().iter().sum::<Vec2>() / 7.0;
        assert!(
            seconds < 75.0 && street.is_still() && middle.distance(street.goals[0]) < 4.5,
            "{shape}: {seconds} s, to {middle}"
        );
        assert!(street.overlap < 0.02 && street.in_wall < 0.02, "{shape}");
    }
}

#[test]
fn places_are_dealt_so_that_no_ways_cross() {
    let mut random = fastrand::Rng::with_seed(1);
    for shape in SHAPES.into_iter().flat_map(|shape| [shape; 5]) {
        let mut street = band(shape, false, &[]);
        ranks(12, 4, 0.0, 5.0)
            .for_each(|at| _ = street.add(at + Vec2::from(scattered(&mut random, 4.0)), [200.0, 50.0]));
        street.run(2);
        let why = |id| street.explain(id, street.dt).unwrap();
        let ways = Vec::from_iter(
            (0..12).map(|id| (street.at(id), Vec2::from(why(id).destination.unwrap()))).filter(|way| way.1.x < 100.0),
        );
        let straddles = |(from, to): (Vec2, Vec2), (a, b): (Vec2, Vec2)| {
            // The places have moved on a little since they were dealt.
            let [a, b] = [a, b].map(|end| (to - from).normalize().perp_dot(end - from));
            a.min(b) < -0.2 && a.max(b) > 0.2
        };
        assert_eq!(ways.len(), 11);
        let crossed = ways.iter().find_map(|&a| Some((a, ways.iter().find(|&&b| straddles(a, b) && straddles(b, a))?)));
        assert_eq!(crossed, None, "{shape}");
    }
}

#[test]
fn it_keeps_its_slowest_members_pace_and_closes_up_when_that_one_dies() {
    let mut street = band("Wedge", true, &[]);
    ranks(7, 3, 0.0, -1.5).for_each(|at| _ = street.add(at, [200.0, 0.0]));
    street.set(4, "top", 0.7);
    for (top, dying) in [(0.7, 4), (1.4, 1), (1.4, 0)] {
        street.wait(20.0);
        assert_formed(&street, "Wedge", 0.2);
        street.intents().for_each(|it| assert_near(Vec2::from(it.velocity()).length(), 0.9 * top, 0.03));
        street.despawn(dying).unwrap();
    }
    assert!(street.overlap < 0.02);
}

#[test]
fn it_wheels_without_collapsing_even_with_no_avoidance() {
    for shape in SHAPES {
        let mut street = band(shape, false, &[]);
        ranks(7, 3, 0.0, -1.5).for_each(|at| _ = street.add(at, [200.0, 0.0]));
        street.wait(15.0);
        (0..7).for_each(|id| street.send(id, [20.0, 200.0]));
        let (mut nearest, mut worst) = (f32::MAX, 0.0_f32);
        street.until(25.0, |street| {
            nearest = nearest.min(outline(&street.places())[0]);
            worst = worst.max(distortion(&street.places(), &ideal(shape, 7)));
            false
        });
        assert!(
            nearest > 2.0 * RADIUS && (worst < 0.5 || !["Line", "Wedge", "Ring"].contains(&shape)),
            "{shape}: {nearest}, {worst}"
        );
        assert_formed(&street, shape, 0.2);
        assert!(street.velocity(3).normalize().y > 0.99);
    }
}

#[test]
fn followers_form_on_a_leader_and_other_teams_and_goals_form_apart() {
    let mut street = Street::new(r#"steering: { "escort": Formation(target: "chief", shape: Ring(radius: 3)) }"#, &[]);
    ranks(5, 5, -6.0, -1.5).for_each(|at| _ = street.add(at, Vec2::ZERO));
    street.spawn(9, Spawn { tags: &["chief"], velocity: [1.0, 0.5], ..Spawn::default() }).unwrap();
    street.wait(10.0);
    street.places().iter().for_each(|at| assert_near(at.distance(street.at(9)), 3.0, 0.1));
    assert_near(outline(&street.places())[0], 3.53, 0.1);

    let mut street = band("Column", false, &[]);
    ranks(6, 6, 0.0, -5.0).for_each(|at| _ = street.add(at, [100.0, if at.y < -5.0 { -50.0 } else { 50.0 }]));
    [4, 5].into_iter().for_each(|id| street.set_team(id, 2).unwrap());
    street.wait(20.0);
    street.places().chunks(2).for_each(|pair| assert_near(pair[0].distance(pair[1]), SPACING, 0.1));
}

#[test]
fn a_save_in_mid_march_goes_on_alike() {
    let mut street = band("Wedge", true, &doorway(1.3));
    ranks(5, 3, -5.0, -1.5).for_each(|at| _ = street.add(at, [15.0, 3.0]));
    street.wait(5.0);
    let mut restored = street.clone();
    restored.world = World::from_snapshot(&street.snapshot()).unwrap();
    assert_eq!(restored.watch(300, |game| game.intent_hash()), street.watch(300, |game| game.intent_hash()));
}

#[test]
fn written_places_are_measured_from_the_leader() {
    for shape in ["[(-2, -2), (-2, 2)]", "[(0, 0), (-2, -2), (-2, 2)]"] {
        let mut street =
            Street::new(&format!(r#"steering: {{ "escort": Formation(target: "chief", shape: {shape}) }}"#), &[]);
        street.thing(9, "chief", [0.0, 0.0]);
        [[-6.0, -1.0], [-6.0, 1.0], [-9.0, 2.0]].into_iter().for_each(|at| _ = street.add(at, at));
        street.wait(15.0);
        for place in [[-2.0, -2.0], [-2.0, 2.0], [-2.0 - SPACING, 2.0]] {
            assert!(street.places().iter().any(|at| at.distance(place.into()) < 0.1), "{shape}: {:?}", street.places());
        }
    }
}

#[test]
fn a_slip_in_a_shape_is_named_and_too_little_spacing_still_arrives() {
    for (shape, said) in
        [(r#""Wedge""#, "write `shape: Wedge`"), ("[(0, 0, 0)]", "error"), ("[]", "at least one place")]
    {
        let term = format!(r#"steering: {{ "go": Formation(target: "(0, 0)", shape: {shape}) }}"#);
        let problems = crate::support::try_behaviour(&term).unwrap_err().to_string();
        assert!(problems.contains(said), "{problems}");
    }
    let mut street = band("Line, spacing: 0", true, &[]);
    [-1.0, 0.0, 1.0].into_iter().for_each(|y| _ = street.add([0.0, y], [20.0, 0.0]));
    assert!(street.until(30.0, is_done).is_finite() && street.at(0).x > 19.0, "{:?}", street.places());
}
